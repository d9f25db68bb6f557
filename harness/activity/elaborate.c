#include "harness/activity/elaborate.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/hash.h"
#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/sim/home.h"
#include "harness/sim/tools.h"
#include "harness/sim/workshop.h"

typedef struct {
    char text[2 * PATH_MAX];
} path;

static path inside(const char *folder, const char *name) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%.*s/%s", PATH_MAX, folder, name);
    return joined;
}

static path parent_of(const char *child) {
    path parent;
    snprintf(parent.text, sizeof parent.text, "%.*s", (int)(strrchr(child, '/') - child), child);
    return parent;
}

static path scripts_folder(void) {
    return inside(parent_of(weft_home(WEFT_HOME_RTL)).text, "scripts");
}

// Python's environment: beside the program that `make` built, or in an installation's lib.
static path tools_folder(void) {
    const char *chosen = getenv("WEFT_ACTIVITY");
    path tools;
    if (chosen && *chosen)
        return realpath(chosen, tools.text) ? tools : inside(chosen, ".");
    if (*WEFT_SOURCE_DIR)
        return inside(parent_of(WEFT_PROGRAM).text, "venv/activity");
    tools = parent_of(weft_home(WEFT_HOME_RTL));
    return inside(parent_of(parent_of(tools.text).text).text, "lib/weft-activity");
}

bool weft_activity_find_tools(weft_error *error) {
    const path tools = tools_folder();
    glob_t found;
    const bool is_there =
        glob(inside(tools.text, "lib/*/site-packages/pyslang").text, 0, NULL, &found) == 0;
    globfree(&found);
    if (is_there)
        return true;
    return weft_fail(
        error, WEFT_EXIT_ENVIRONMENT,
        "counting activity needs Yosys and slang, which %s lacks. Run `%s` in Weft's "
        "sources, or install %s in a Python environment and name that in WEFT_ACTIVITY",
        tools.text, *WEFT_SOURCE_DIR ? "make activity" : "make install-activity",
        inside(scripts_folder().text, "requirements/activity.txt").text);
}

static bool write_signals(const weft_vcd *vcd, const char *folder, weft_error *error) {
    weft_output output;
    if (!weft_output_open(&output, inside(folder, "signals.txt").text, error))
        return false;
    for (const weft_vcd_signal *signal = vcd->signals; signal < vcd->signals + vcd->signal_count;
         signal++)
        fprintf(output.stream, "%" PRIu32 " %" PRIu32 " %s%s\n", vcd->nets[signal->net].first,
                vcd->nets[signal->net].width, signal->name, signal->scope);
    return weft_output_commit(&output, error);
}

// One argument a line, which Python's argparse reads.
static bool write_arguments(const weft_activity_design *design, const char *folder,
                            weft_error *error) {
    char base[PATH_MAX];
    if (!realpath(design->base ? design->base : ".", base))
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "cannot find the present folder: %s",
                         strerror(errno));
    const struct {
        const char *name, *const *values;
    } flags[] = {
        {"base", (const char *[]){base, NULL}},
        {"top", (const char *[]){design->top, NULL}},
        {"scope", (const char *[]){design->scope, NULL}},
        {"clock", (const char *[]){design->clock, NULL}},
        {"source", design->sources},
        {"include", design->includes},
        {"define", design->defines},
        {"parameter", design->parameters},
        {"ram", design->rams},
    };
    weft_output output;
    if (!weft_output_open(&output, inside(folder, "arguments.txt").text, error))
        return false;
    for (size_t flag = 0; flag < sizeof flags / sizeof *flags; flag++)
        for (const char *const *value = flags[flag].values; value && *value; value++) {
            if (strpbrk(*value, "\r\n")) {
                weft_output_discard(&output);
                return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--%s cannot hold a line break",
                                 flags[flag].name);
            }
            fprintf(output.stream, "--%s=%s\n", flags[flag].name, *value);
        }
    fputs(design->is_own_model ? "--own-model\n" : "", output.stream);
    return weft_output_commit(&output, error);
}

static bool fail_with_log(int log, int status, weft_error *error) {
    const bool is_bad_input = WIFEXITED(status) && WEXITSTATUS(status) == WEFT_EXIT_BAD_INPUT;
    char text[sizeof error->message - 64];
    const off_t excess = lseek(log, 0, SEEK_END) - (off_t)sizeof text + 1;
    ssize_t bytes = pread(log, text, sizeof text - 1, excess > 0 && !is_bad_input ? excess : 0);
    while (bytes > 0 && text[bytes - 1] == '\n')
        bytes--;
    text[bytes > 0 ? bytes : 0] = '\0';
    return is_bad_input
               ? weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", text)
               : weft_fail(error, WEFT_EXIT_ENVIRONMENT, "the elaboration failed:\n%s", text);
}

static bool run_script(weft_workshop *workshop, weft_error *error) {
    path python = inside(tools_folder().text, "bin/python");
    char *modules = weft_text("PYTHONPATH=%s", scripts_folder().text);
    char *yosys = weft_text("WEFT_YOSYS=%s", tools_folder().text);
    char *const arguments[] = {"env", modules, yosys,      "PYTHONUTF8=1",   python.text,
                               "-B",  "-m",    "activity", "@arguments.txt", NULL};
    const int log = memfd_create("elaboration.log", MFD_CLOEXEC);
    int status = 0;
    const int failure = !modules || !yosys ? ENOMEM
                        : log < 0 || fcntl(log, F_SETFL, O_APPEND) != 0
                            ? errno
                            : weft_workshop_run(workshop, arguments, log, &status);
    const bool ok = failure ? weft_fail(error, WEFT_EXIT_ENVIRONMENT, "cannot run %s: %s",
                                        python.text, strerror(failure))
                            : status == 0 || fail_with_log(log, status, error);
    if (log >= 0)
        close(log);
    free(modules);
    free(yosys);
    return ok;
}

// The plan moves to `kept`, if that is not NULL.
static bool make_plan(const char *kept, const weft_activity_design *design, const weft_vcd *vcd,
                      weft_activity_plan *plan, weft_error *error) {
    char folder[PATH_MAX];
    weft_workshop workshop;
    if (!weft_workshop_make(&workshop, folder, kept ? parent_of(kept).text : NULL, -1, error))
        return false;
    const path made = inside(folder, "plan.json");
    const bool ok = write_signals(vcd, folder, error) && write_arguments(design, folder, error) &&
                    run_script(&workshop, error) &&
                    weft_activity_plan_read(plan, made.text, error) &&
                    (!kept || rename(made.text, kept) == 0 ||
                     weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", kept, strerror(errno)));
    weft_workshop_close(&workshop);
    return ok;
}

// Of all that a plan follows from, besides the design.
static uint64_t key_of(const weft_vcd *vcd) {
    static const char *const patterns[] = {"activity/*.py", "yosys.py", "requirements/activity.txt",
                                           "requirements/yosys.txt", NULL};
    uint64_t key = 0;
    for (const char *const *pattern = patterns; *pattern; pattern++) {
        glob_t found = {0};
        glob(inside(scripts_folder().text, *pattern).text, 0, NULL, &found);
        for (size_t index = 0; index < found.gl_pathc; index++)
            weft_hash_file(&key, found.gl_pathv[index]);
        globfree(&found);
    }
    for (const weft_vcd_signal *signal = vcd->signals; signal < vcd->signals + vcd->signal_count;
         signal++)
        key = weft_hash_number(weft_hash_text(weft_hash_text(key, signal->scope), signal->name),
                               vcd->nets[signal->net].first);
    return key;
}

bool weft_elaborate(const weft_activity_design *design, const weft_vcd *vcd,
                    weft_activity_plan *plan, weft_error *error) {
    if (!design->cache_stem)
        return make_plan(NULL, design, vcd, plan, error);
    char kept[2 * PATH_MAX], other[sizeof kept + 16];
    snprintf(kept, sizeof kept, "%s-%016" PRIx64 ".activity", design->cache_stem, key_of(vcd));
    // Layers that run side by side wait for one elaboration.
    snprintf(other, sizeof other, "%s.lock", kept);
    const int lock = open(other, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    const bool is_kept = access(kept, F_OK) == 0;
    if (!is_kept)
        fprintf(stderr, "Elaborating %s for --activity, once\n", design->top);
    const bool ok = is_kept ? weft_activity_plan_read(plan, kept, error)
                            : make_plan(kept, design, vcd, plan, error);
    if (lock >= 0)
        weft_unlock_stem(lock);
    return ok;
}
