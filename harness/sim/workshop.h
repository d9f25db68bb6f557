// A folder and the tools that run in it. Neither outlasts this process, however it ends.
#ifndef WEFT_SIM_WORKSHOP_H
#define WEFT_SIM_WORKSHOP_H

#include <limits.h>
#include <sys/types.h>

#include "harness/base/error.h"

typedef struct {
    const char *folder;
    pid_t janitor; // leads the tools' process group
    int lifeline;  // once this is shut, the janitor ends the tools and removes the folder
    int presence;  // a pipe that every tool inherits, so that the janitor sees the last one go
    bool holds_interrupts;
} weft_workshop;

// The caller makes the folder. The janitor keeps `lock`, if that is not -1, open until it has
// cleaned up.
bool weft_workshop_open(weft_workshop *workshop, const char *folder, int lock, weft_error *error);
// Makes a new one in `parent`, or for NULL in $TMPDIR, and opens that. `folder` takes its absolute
// path, and must last as long.
bool weft_workshop_make(weft_workshop *workshop, char folder[PATH_MAX], const char *parent,
                        int lock, weft_error *error);
// Runs a command with its output in `log`. Returns 0, or an errno: EINTR after an interrupt.
int weft_workshop_run(weft_workshop *workshop, char *const *arguments, int log, int *status);
// Cleans up. Then an interrupt that came meanwhile ends the process, unless a caller holds it back.
void weft_workshop_close(weft_workshop *workshop);

#endif
