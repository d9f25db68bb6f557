#include "harness/sim/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/hash.h"
#include "harness/base/interrupt.h"
#include "harness/base/output.h"
#include "harness/base/pool.h"
#include "harness/sim/simulate.h"

enum { LOCK_POLL_MICROSECONDS = 50000, LOG_BYTES = 1 << 20, QUOTED_LINES = 12 };

// Size and date stand for the version, which takes far longer to ask for.
static bool hash_program(uint64_t *key, const char *folder, size_t length, const char *name) {
    char path[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, name);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
        return false;
    *key = weft_hash_number(weft_hash_number(*key, status.st_size), status.st_mtim.tv_sec);
    return true;
}

static bool hash_from_path(uint64_t *key, const char *name) {
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        size_t length = strcspn(folder, ":");
        if (hash_program(key, folder, length, name))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

bool weft_hash_tools(uint64_t *key, weft_error *error) {
    static const char *const tools[] = {"verilator", "g++"};
    for (size_t i = 0; i < sizeof tools / sizeof *tools; i++)
        if (!hash_from_path(key, tools[i]))
            return weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                             "%s is not on the PATH; `make deps` installs it", tools[i]);
    // `verilator` is a script, which starts this program.
    const char *root = getenv("VERILATOR_ROOT");
    if (!root || !hash_program(key, root, strlen(root), "bin/verilator_bin"))
        hash_from_path(key, "verilator_bin");
    return true;
}

static bool make_cache(weft_error *error) {
    return weft_make_directories(weft_cache_directory(), error) ||
           weft_fail_at(error, "model cache (WEFT_CACHE moves it)");
}

bool weft_workshop_in_cache(weft_workshop *workshop, char folder[PATH_MAX], int lock,
                            weft_error *error) {
    return make_cache(error) &&
           (weft_workshop_make(workshop, folder, weft_cache_directory(), lock, error) ||
            weft_fail_at(error, "model cache (WEFT_CACHE moves it)"));
}

// It polls, as a signal that is held back would not end a wait.
int weft_lock_stem(const char *stem, weft_error *error) {
    if (!make_cache(error))
        return -1;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s.lock", stem);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            return lock;
        if (errno != EWOULDBLOCK || weft_is_interrupted())
            break;
        usleep(LOCK_POLL_MICROSECONDS);
    }
    weft_fail(error, WEFT_EXIT_ENVIRONMENT, "model cache (WEFT_CACHE moves it): %s: %s", path,
              strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

void weft_unlock_stem(int lock) {
    flock(lock, LOCK_UN); // closing is not enough if another thread has forked
    close(lock);
}

// The lines from the first error on, as warnings may come before it.
static char *first_errors(char *log) {
    char *start = strstr(log, "%Error");
    // The linker gives its reasons without that word, before the compiler's driver sums them up.
    if (!start && strstr(log, "error: ld returned"))
        start = strstr(log, "ld: ");
    start = start ? start : strstr(log, "error: ");
    start = start ? start : log;
    while (start > log && start[-1] != '\n')
        start--;
    char *end = start;
    for (int line = 0; line < QUOTED_LINES && *end; line++) {
        if (line > 0 && strncmp(end, "make: ", strlen("make: ")) == 0)
            break;
        end = strchrnul(end, '\n');
        end += *end != '\0';
    }
    end -= end > start && end[-1] == '\n';
    *end = '\0';
    return start;
}

static bool fail_with_log(const char *subject, int log, weft_error *error) {
    char *text = malloc(LOG_BYTES);
    if (!text)
        return weft_fail_no_memory(error);
    ssize_t bytes = pread(log, text, LOG_BYTES - 1, 0);
    text[bytes > 0 ? bytes : 0] = '\0';
    weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s does not build:\n%s", subject, first_errors(text));
    free(text);
    return false;
}

static bool run_named(weft_workshop *workshop, const char *tool, char *const *arguments,
                      const char *subject, weft_error *error) {
    // In memory, so that the tools can still say that the disk is full.
    const int log = memfd_create("build.log", MFD_CLOEXEC);
    int status = 0;
    const int failure = log < 0 || fcntl(log, F_SETFL, O_APPEND) != 0
                            ? errno
                            : weft_workshop_run(workshop, arguments, log, &status);
    const bool ok = failure ? weft_fail(error, WEFT_EXIT_ENVIRONMENT, "cannot run %s: %s", tool,
                                        strerror(failure))
                            : status == 0 || fail_with_log(subject, log, error);
    if (log >= 0)
        close(log);
    return ok;
}

bool weft_run_tool(weft_workshop *workshop, char *const *arguments, const char *subject,
                   weft_error *error) {
    return run_named(workshop, *arguments, arguments, subject, error);
}

bool weft_run_make(weft_workshop *workshop, const char *target, const char *subject,
                   weft_error *error) {
    char jobs[32];
    snprintf(jobs, sizeof jobs, "-j%d", weft_core_count());
    // A make that started this program must not pass its flags and variables on.
    char *const arguments[] = {"env",      "MAKEFLAGS=", "MAKELEVEL=",   "LC_ALL=C", "make",
                               "--silent", jobs,         (char *)target, NULL};
    return run_named(workshop, "make", arguments, subject, error);
}

// The line of a source starts with S, and ends with its path in quotes. Newer Verilators put a
// quoted hash before that.
const char *weft_listed_source(char *line) {
    char *end = strrchr(line, '"');
    if (*line != 'S' || !end)
        return NULL;
    *end = '\0';
    const char *start = strrchr(line, '"');
    return start ? start + 1 : NULL;
}
