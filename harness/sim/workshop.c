#include "harness/sim/workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/interrupt.h"
#include "harness/base/output.h"

enum { POLL_MICROSECONDS = 10000, PASSED = 4, FIRST_SPARE_DESCRIPTOR = 10 };

// A process of its own, so that it works after SIGKILL too. SIGTERM lets a compiler remove its
// temporary files; SIGKILL is for a tool that stays, and for the janitor itself.
static char janitor_script[] = "trap '' HUP INT TERM\n"
                               "read -r _\n"
                               "kill -s TERM 0\n"
                               "timeout -s KILL 2 cat <&3\n"
                               "rm -rf -- \"$1\"\n"
                               "kill -s KILL 0\n";

// The child gets `passed` as its descriptors 0 to 3, with /dev/null for -1. A `group` of 0 is a new
// one. Returns 0, or an errno.
static int spawn(pid_t *child, char *const *arguments, const char *folder, pid_t group,
                 const int passed[PASSED]) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, terminate;
    sigemptyset(&none);
    sigemptyset(&terminate);
    sigaddset(&terminate, SIGTERM);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &terminate);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);

    int failure = posix_spawn_file_actions_addchdir_np(&actions, folder), spare[PASSED];
    for (int to = 0; to < PASSED; to++) {
        // By way of a high number, or placing one descriptor could overwrite another.
        spare[to] = fcntl(passed[to], F_DUPFD_CLOEXEC, FIRST_SPARE_DESCRIPTOR);
        if (!failure)
            failure = passed[to] < 0
                          ? posix_spawn_file_actions_addopen(&actions, to, "/dev/null", O_RDWR, 0)
                          : posix_spawn_file_actions_adddup2(&actions, spare[to], to);
    }
    if (!failure)
        failure = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environ);
    for (int to = 0; to < PASSED; to++)
        if (spare[to] >= 0)
            close(spare[to]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool weft_workshop_open(weft_workshop *workshop, const char *folder, int lock, weft_error *error) {
    *workshop = (weft_workshop){.folder = folder};
    int lifeline[2] = {-1, -1}, presence[2] = {-1, -1};
    char *const arguments[] = {"/bin/sh", "-c", janitor_script, "sh", (char *)folder, NULL};
    // The janitor writes nothing, so its standard output can hold the lock.
    const int failure = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline) != 0 ||
                                pipe2(presence, O_CLOEXEC) != 0
                            ? errno
                            : spawn(&workshop->janitor, arguments, ".", 0,
                                    (int[PASSED]){lifeline[0], lock, -1, presence[0]});
    close(lifeline[0]);
    close(presence[0]);
    workshop->lifeline = lifeline[1];
    workshop->presence = presence[1];
    if (failure) {
        close(workshop->lifeline);
        close(workshop->presence);
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "cannot run sh: %s", strerror(failure));
    }
    return true;
}

bool weft_workshop_make(weft_workshop *workshop, char folder[PATH_MAX], const char *parent,
                        int lock, weft_error *error) {
    parent = parent ? parent : getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char real[PATH_MAX];
    if (!realpath(parent, real) || snprintf(folder, PATH_MAX, "%s/weft-XXXXXX", real) >= PATH_MAX ||
        !mkdtemp(folder))
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "cannot make a folder in %s: %s", parent,
                         strerror(errno));
    if (weft_workshop_open(workshop, folder, lock, error))
        return true;
    rmdir(folder);
    return false;
}

int weft_workshop_run(weft_workshop *workshop, char *const *arguments, int log, int *status) {
    workshop->holds_interrupts |= weft_interrupts_hold();
    pid_t child = 0;
    const int failure = spawn(&child, arguments, workshop->folder, workshop->janitor,
                              (int[PASSED]){-1, log, log, workshop->presence});
    if (failure)
        return failure;
    pid_t ended;
    while ((ended = waitpid(child, status, WNOHANG)) == 0 && !weft_is_interrupted())
        usleep(POLL_MICROSECONDS);
    if (ended != 0)
        return ended < 0 ? errno : 0;
    kill(child, SIGKILL); // the janitor ends its children
    waitpid(child, status, 0);
    return EINTR;
}

void weft_workshop_close(weft_workshop *workshop) {
    close(workshop->presence);
    shutdown(workshop->lifeline, SHUT_WR); // closing is not enough if another thread has forked
    close(workshop->lifeline);
    while (waitpid(workshop->janitor, NULL, 0) < 0 && errno == EINTR)
        continue;
    weft_remove_folder(workshop->folder); // in case the janitor was killed
    if (workshop->holds_interrupts)
        weft_interrupts_release();
}
