// What every build in the model cache needs: the tools' identity, a lock, and a tool's errors.
#ifndef WEFT_SIM_TOOLS_H
#define WEFT_SIM_TOOLS_H

#include <stdint.h>

#include "harness/sim/workshop.h"

// Adds Verilator and g++ to `key`. Fails if one is not on the PATH.
bool weft_hash_tools(uint64_t *key, weft_error *error);

// weft_workshop_make() in the cache.
bool weft_workshop_in_cache(weft_workshop *workshop, char folder[PATH_MAX], int lock,
                            weft_error *error);
// Waits for the lock of a stem in the cache, and returns it; or -1.
int weft_lock_stem(const char *stem, weft_error *error);
void weft_unlock_stem(int lock);

// If the tool fails, the message is "SUBJECT does not build:", and then its first errors.
bool weft_run_tool(weft_workshop *workshop, char *const *arguments, const char *subject,
                   weft_error *error);
// The same for make, on every core.
bool weft_run_make(weft_workshop *workshop, const char *target, const char *subject,
                   weft_error *error);

// Verilator's list of its files, in a build's folder. Unlike its file for make, this one leaves no
// doubt about a path with a space.
#define WEFT_FILE_LIST "generated/Vweft__verFiles.dat"
// The path in a line of that list, or NULL unless Verilator read that file. It cuts the line.
const char *weft_listed_source(char *line);

#endif
