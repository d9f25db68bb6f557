#include "harness/sim/wave/fst.h"

#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/spool.h"
#include "harness/sim/workshop.h"

#define CONVERTER "vcd2fst"

// The converter seeks in its output and writes a second file beside it, so it gets a folder.
struct weft_fst {
    char folder[PATH_MAX], path[PATH_MAX + 16];
    weft_workshop workshop;
    int input; // a socket, as writing to a dead pipe would end this process
    pid_t converter;
};

// Returns 0, or an errno.
static int start_converter(weft_fst *fst) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    fst->input = ends[0];
    char *const arguments[] = {CONVERTER, "--vcdname=-", "--fstname", fst->path, NULL};
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure) {
        failure =
            posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) ||
                    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)
                ? ENOMEM
                : posix_spawnp(&fst->converter, CONVERTER, &actions, NULL, arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    return failure;
}

weft_fst *weft_fst_open(weft_error *error) {
    weft_fst *fst = calloc(1, sizeof *fst);
    if (!fst) {
        weft_fail_no_memory(error);
        return NULL;
    }
    fst->input = -1;
    if (!weft_workshop_make(&fst->workshop, fst->folder, NULL, -1, error)) {
        free(fst);
        return NULL;
    }
    snprintf(fst->path, sizeof fst->path, "%s/trace.fst", fst->folder);
    const int failure = start_converter(fst);
    if (!failure)
        return fst;
    weft_fail(error, WEFT_EXIT_ENVIRONMENT,
              "cannot run " CONVERTER ", which `make deps` installs with GTKWave: %s",
              strerror(failure));
    weft_fst_free(fst);
    return NULL;
}

bool weft_fst_write(weft_fst *fst, const char *text, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t sent = send(fst->input, text + done, bytes - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool end_converter(weft_fst *fst) {
    int status = -1;
    if (fst->input >= 0) {
        shutdown(fst->input, SHUT_WR); // closing is not enough if another thread has forked
        close(fst->input);
    }
    while (fst->converter > 0 && waitpid(fst->converter, &status, 0) < 0 && errno == EINTR)
        continue;
    fst->input = -1;
    fst->converter = 0;
    return status == 0;
}

// A whole file is a chain of blocks, each a type byte and a length, that ends with the hierarchy.
// Or it is one block that holds them all, packed.
bool weft_fst_is_whole(FILE *file) {
    enum { HIERARCHY = 4, HIERARCHY_LZ4 = 6, HIERARCHY_LZ4_TWICE = 7, PACKED = 254 };
    int last = EOF;
    for (int type; (type = getc(file)) != EOF; last = type) {
        uint64_t length;
        if (fread(&length, sizeof length, 1, file) != 1 || be64toh(length) <= sizeof length ||
            be64toh(length) > INT64_MAX || // it would lead backwards
            fseeko(file, (off_t)(be64toh(length) - sizeof length - 1), SEEK_CUR) != 0 ||
            getc(file) == EOF)
            return false;
    }
    return last == HIERARCHY || last == HIERARCHY_LZ4 || last == HIERARCHY_LZ4_TWICE ||
           last == PACKED;
}

bool weft_fst_finish(weft_fst *fst, FILE *stream, weft_error *error) {
    FILE *file = end_converter(fst) ? fopen(fst->path, "rbe") : NULL;
    const bool ok = file && weft_fst_is_whole(file) && weft_spool_copy(file, stream);
    if (file)
        fclose(file);
    return ok ||
           weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                     CONVERTER " left no whole file in %s; TMPDIR moves that folder", fst->folder);
}

void weft_fst_free(weft_fst *fst) {
    if (!fst)
        return;
    end_converter(fst);
    weft_workshop_close(&fst->workshop);
    free(fst);
}
