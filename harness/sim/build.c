#include "harness/sim/build.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/interrupt.h"
#include "harness/base/output.h"
#include "harness/base/path.h"
#include "harness/base/pool.h"
#include "harness/sim/roll/roll.h"
#include "harness/sim/tools.h"

enum { MAX_UNITS = 8, MAX_READINGS = 4 };

// The copy of the RTL lies this deep, so that an include of "../x" finds nothing from there, and is
// looked for beside the original.
#define RTL_COPY "_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_"

static bool copy_source(const char *folder, const weft_source *source, weft_error *error) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, source->name);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    if (!weft_make_directories(path, error))
        return false;
    *slash = '/';

    // Some editors begin a file with a byte order mark, which Verilator does not read.
    size_t skipped = source->bytes >= 3 && memcmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    fwrite(source->text + skipped, 1, source->bytes - skipped, output.stream);
    return weft_output_commit(&output, error);
}

static bool link_rtl(const char *folder, const char *original, weft_error *error) {
    char copy[2 * PATH_MAX], to_copy[2 * PATH_MAX], to_original[2 * PATH_MAX], real[PATH_MAX];
    snprintf(copy, sizeof copy, "%s/" RTL_COPY, folder);
    snprintf(to_copy, sizeof to_copy, "%s/rtl", folder);
    snprintf(to_original, sizeof to_original, "%s/" WEFT_ORIGINAL_RTL, folder);
    return weft_make_directories(copy, error) &&
           ((realpath(original, real) && symlink(real, to_original) == 0 &&
             symlink(RTL_COPY, to_copy) == 0) ||
            weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: cannot link to %s: %s", folder, original,
                      strerror(errno)));
}

const char *weft_engine_name(weft_array array) {
    return weft_dataflow_names()[array.dataflow];
}

const char *weft_instruction_flags(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        return "-mavx2 -mbmi -mbmi2";
#endif
    return "";
}

// Verilator pads or cuts a port of another width, and can make an error of that only in all files
// at once. So this wraps it, and picks out the warnings about the instance of an outside engine.
static const char port_check[] =
    "VERILATE := sh -c '\"$$@\" -Wwarn-WIDTH 2>said || { cat said >&2; exit 1; }; "
    "! sed -n \"s,^%Warning-WIDTH[A-Z]*: rtl/engine/weft_engine.sv[0-9:]*,"
    "%Error: a port has another width than in docs/engines.md:,p\" said | grep .' sh $(VERILATE)\n";

// Traces, probes and coverage count on each of Verilator's statements running in every cycle.
static bool rolls(const weft_build *build) {
    return !build->quick && !build->covered && !build->spec->traced && !build->spec->probed;
}

static bool write_settings(const weft_build *build, const char *folder, weft_error *error) {
    const int cores = weft_core_count(), units = cores < MAX_UNITS ? cores : MAX_UNITS;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/Makefile", folder);
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    const weft_model_spec *spec = build->spec;
    fprintf(output.stream,
            "ROWS := %d\nCOLUMNS := %d\nTRACED := %d\nUNITS := %d\n"
            "RUNTIME := ../runtime-%016" PRIx64 "\n",
            spec->array.rows, spec->array.columns, spec->traced, units, build->runtime_key);
    fprintf(output.stream, "DATAFLOW := %d\nBANKS := %d\n",
            weft_hardware_code(spec->array.dataflow), spec->array.banks);
    const weft_outside_engine *outside = weft_outside_engine_of(spec->array.dataflow);
    if (outside)
        fprintf(output.stream, "ENGINE := -I" WEFT_OUTSIDE_COPY " -DWEFT_OUTSIDE_ENGINE=%s%s\n",
                outside->top, outside->drains_wide ? " -DWEFT_OUTSIDE_DRAINS_WIDE" : "");
    const weft_array array = weft_with_defaults(spec->array);
    fprintf(output.stream,
            "SIZES := -GIntersectWindow=%d -GIntersectDepth=%d -GBufferBytes=%d -GBusBytes=%d\n",
            array.window, array.depth, array.buffer_bytes, array.bus_bytes);
    fprintf(output.stream, "PROBED := %d\n", spec->probed);
    fprintf(output.stream, "COVERED := %d\nOPTIMISE = %s %s\n", build->covered,
            build->quick     ? "-O0"
            : build->covered ? "-O1"
            : rolls(build)   ? "$(FOR_SPEED)"
                             : "$(FOR_DEBUGGING)",
            weft_instruction_flags());
    fputs("SOURCES :=", output.stream);
    for (size_t i = 0; i < build->sources->count; i++)
        if (weft_is_compiled(&build->sources->files[i]))
            fprintf(output.stream, " %s", build->sources->files[i].name);
    fputs("\ninclude " WEFT_MODEL_FOLDER "/model.mk\n", output.stream);
    if (outside)
        fputs(port_check, output.stream);
    return weft_output_commit(&output, error);
}

// The tools name the copies, and the user knows the files by their own folder.
static void name_originals(const char *folder, weft_error *error) {
    const weft_error copy = *error;
    const char *rest = copy.message;
    FILE *stream = fmemopen(error->message, sizeof error->message - 1, "w");
    if (!stream)
        return;
    for (const char *found; (found = strstr(rest, WEFT_OUTSIDE_COPY));
         rest = found + strlen(WEFT_OUTSIDE_COPY))
        fprintf(stream, "%.*s%s", (int)(found - rest), rest, folder);
    fputs(rest, stream);
    fclose(stream);
    error->message[sizeof error->message - 1] = '\0';
}

static bool run_make(const weft_build *build, weft_workshop *workshop, const char *target,
                     weft_error *error) {
    const weft_model_spec *spec = build->spec;
    const weft_outside_engine *outside = weft_outside_engine_of(spec->array.dataflow);
    const char *rtl = spec->rtl_directory ? spec->rtl_directory : weft_home(WEFT_HOME_RTL);
    char subject[PATH_MAX + 64];
    snprintf(subject, sizeof subject, "the %dx%d model of %s", spec->array.rows,
             spec->array.columns, outside ? outside->folder : rtl);
    if (weft_run_make(workshop, target, subject, error))
        return true;
    if (outside && strstr(error->message, "%Error")) {
        name_originals(outside->folder, error);
        error->status = WEFT_EXIT_BAD_INPUT;
    }
    return false;
}

static bool lay_out(const weft_build *build, const char *folder, weft_error *error) {
    weft_remove_folder(folder);
    bool ok = link_rtl(folder, build->sources->rtl_folder, error);
    for (size_t i = 0; ok && i < build->sources->count; i++)
        ok = copy_source(folder, &build->sources->files[i], error);
    return ok && write_settings(build, folder, error);
}

// Verilator reads the outside files where they lie. What it read is known only if they were the
// same before and after, so a wrong guess at them, or an edit meanwhile, makes it read again.
static bool verilate(const weft_build *build, weft_workshop *workshop, weft_outside *outside,
                     weft_error *error) {
    const char *rtl = build->sources->rtl_folder;
    weft_outside_examine(outside, rtl);
    for (int reading = 0; reading < MAX_READINGS; reading++) {
        const uint64_t before = outside->state;
        if (!lay_out(build, workshop->folder, error) ||
            !run_make(build, workshop, build->only_reads ? "generated" : "verilated", error) ||
            !weft_outside_list(outside, workshop->folder, error))
            return false;
        weft_outside_examine(outside, rtl);
        if (build->only_reads || outside->count == 0 || outside->state == before)
            return true;
    }
    return weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                     "%s includes a file that keeps changing while the model is built", rtl);
}

void weft_library_path(const char *stem, const weft_outside *outside, char *library) {
    if (outside->count == 0)
        snprintf(library, PATH_MAX, "%s.so", stem);
    else
        snprintf(library, PATH_MAX, "%s-%016" PRIx64 ".so", stem, outside->contents);
}

static bool publish(const char *folder, const char *library, weft_error *error) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/model.so", folder);
    return rename(path, library) == 0 ||
           weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", library, strerror(errno));
}

static bool compile(const weft_build *build, weft_workshop *workshop, weft_outside *outside,
                    weft_error *error) {
    char generated[2 * PATH_MAX];
    snprintf(generated, sizeof generated, "%s/generated", workshop->folder);
    const bool rolled = rolls(build) && weft_roll(generated, *weft_instruction_flags() != '\0');
    if (run_make(build, workshop, "model.so", error))
        return true;
    // RTL may hold C++ of its own, which rolling can break.
    if (!rolled || weft_is_interrupted())
        return false;
    fputs("weft: building it again from Verilator's own code, which simulates slower\n", stderr);
    return verilate(build, workshop, outside, error) &&
           run_make(build, workshop, "model.so", error);
}

bool weft_build_model(const weft_build *build, weft_outside *outside, char *library,
                      weft_error *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s.build", build->stem);
    weft_workshop workshop;
    if (!weft_workshop_open(&workshop, folder, build->lock, error))
        return false;
    bool ok = verilate(build, &workshop, outside, error);
    weft_library_path(build->stem, outside, library);
    if (ok && !build->only_reads && access(library, F_OK) != 0) {
        ok = compile(build, &workshop, outside, error);
        weft_library_path(build->stem, outside, library);
        ok = ok && publish(folder, library, error);
    }
    weft_workshop_close(&workshop);
    return ok;
}
