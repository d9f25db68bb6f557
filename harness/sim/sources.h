// The files that a model is built from, read once, so that what is hashed is what is compiled.
#ifndef WEFT_SIM_SOURCES_H
#define WEFT_SIM_SOURCES_H

#include <stddef.h>
#include <stdint.h>

#include "golden/job/outside.h"
#include "harness/base/error.h"
#include "harness/sim/home.h"

#define WEFT_OUTSIDE_COPY "rtl/_engine" // where a build has an outside engine's files

typedef struct {
    char *name; // under "rtl/" or "harness/"; a plain word to make and to a shell
    char *text; // with a terminator
    size_t bytes;
} weft_source;

typedef struct {
    const char *rtl_folder;
    weft_source *files; // the RTL's packages, its other files by name, any probes, the wrapper
    size_t count;
    size_t rtl_count; // with the probes
} weft_sources;

// `rtl_directory` is NULL for the project's own. The `dataflow` adds its probes if it is
// `probed`, and its RTL if it is an outside engine. Free the sources after a failure too.
bool weft_sources_read(weft_sources *sources, const char *rtl_directory, weft_dataflow dataflow,
                       bool probed, weft_error *error);
// Drops the modules of other dataflows that this one does not use, so that an edit to them costs it
// no build.
void weft_sources_keep(weft_sources *sources, weft_dataflow dataflow);
// The files in an outside engine's folder whose names have one of the `endings`, which end with
// NULL.
bool weft_sources_read_engine(weft_sources *sources, const char *folder, const char *const *endings,
                              weft_error *error);
// Whether a file is compiled, and not only included.
bool weft_is_compiled(const weft_source *file);
// Its path within an outside engine's folder, or NULL if it is not from there.
const char *weft_outside_name(const weft_source *file);
void weft_sources_free(weft_sources *sources);

// Sets a bit for each built-in dataflow whose sources in a copy of the RTL are not Weft's own.
bool weft_edited_dataflows(const char *rtl_directory, unsigned *edited, weft_error *error);

// Tells copies of the RTL apart, by the files that they include or load too. It covers the outside
// engines.
bool weft_rtl_hash(const char *rtl_directory, uint64_t *hash, weft_error *error);

#endif
