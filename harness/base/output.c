#include "harness/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/path.h"

#define DESCRIPTORS "/proc/self/fd"

// Standard output or error, if it is this file; or -1. Renaming over it would cut the stream off.
static int standard_descriptor(const struct stat *file) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return descriptor;
    }
    return -1;
}

// Unlike realpath(), this also follows a link to a file that is not there yet.
static char *follow_links(const char *path) {
    char *target = strdup(path);
    while (target) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0)
            break;
        char *next = weft_path_beside(target, link);
        free(target);
        target = next;
    }
    return target;
}

// Gives the open file `unnamed` a name beside the target, or creates one there if that is -1.
// Returns its descriptor. Not mkstemp(), whose files ignore the umask.
static int name_temporary(weft_output *output, int unnamed) {
    static atomic_uint serial;
    char link[64];
    snprintf(link, sizeof link, DESCRIPTORS "/%d", unnamed);
    for (;;) {
        char name[64];
        snprintf(name, sizeof name, ".weft-%ld-%u.part", (long)getpid(), serial++);
        char *temporary = weft_path_beside(output->target, name);
        if (!temporary)
            break;
        int descriptor = -1;
        if (unnamed < 0)
            descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        else if (linkat(AT_FDCWD, link, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0)
            descriptor = unnamed;
        if (descriptor >= 0) {
            output->temporary = temporary;
            return descriptor;
        }
        free(temporary);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

// A file without a name goes away with a process that is killed. Not all file systems have them.
static int open_temporary(weft_output *output) {
    output->target = follow_links(output->path);
    char *folder = output->target ? weft_path_beside(output->target, ".") : NULL;
    if (!folder)
        return -1;
    const int unnamed =
        access(DESCRIPTORS, X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    free(folder);
    return unnamed >= 0 ? unnamed : name_temporary(output, -1);
}

static int open_descriptor(weft_output *output) {
    struct stat old;
    if (stat(output->path, &old) != 0)
        return errno == ENOENT && *output->path ? open_temporary(output) : -1;

    const int standard = standard_descriptor(&old);
    if (standard >= 0) {
        fflush(stdout);
        return fcntl(standard, F_DUPFD_CLOEXEC, 0);
    }
    if (!S_ISREG(old.st_mode) || old.st_nlink == 0)
        return open(output->path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    if (access(output->path, W_OK) != 0)
        return -1;
    const int descriptor = open_temporary(output);
    if (descriptor >= 0)
        (void)fchmod(descriptor, old.st_mode & 0777); // some file systems have no modes
    return descriptor;
}

static bool fail_to_write(weft_output *output, int cause, weft_error *error) {
    weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: cannot write: %s", output->path, strerror(cause));
    weft_output_discard(output);
    return false;
}

bool weft_output_open(weft_output *output, const char *path, weft_error *error) {
    *output = (weft_output){.path = strdup(path)};
    if (!output->path)
        return weft_fail_no_memory(error);
    const int descriptor = open_descriptor(output);
    if (descriptor < 0)
        return fail_to_write(output, errno, error);
    output->stream = fdopen(descriptor, "w");
    if (!output->stream) {
        close(descriptor);
        return fail_to_write(output, ENOMEM, error);
    }
    return true;
}

bool weft_output_commit(weft_output *output, weft_error *error) {
    // After an earlier write failed, errno normally still holds its cause.
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_to_write(output, errno ? errno : EIO, error);
    const int descriptor = fileno(output->stream);
    if (output->target &&
        (fsync(descriptor) != 0 || (!output->temporary && name_temporary(output, descriptor) < 0)))
        return fail_to_write(output, errno, error);

    FILE *stream = output->stream;
    output->stream = NULL;
    if (fclose(stream) != 0 ||
        (output->temporary && rename(output->temporary, output->target) != 0))
        return fail_to_write(output, errno, error);
    free(output->temporary);
    output->temporary = NULL;
    weft_output_discard(output);
    return true;
}

void weft_output_discard(weft_output *output) {
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    free(output->path);
    *output = (weft_output){0};
}

// Returns 0, or the cause of the failure.
static int make_directory(const char *path) {
    if (mkdir(path, 0777) == 0)
        return 0;
    const int cause = errno;
    struct stat existing;
    if (stat(path, &existing) != 0)
        return cause;
    return S_ISDIR(existing.st_mode) ? 0 : ENOTDIR;
}

bool weft_output_save(const char *path, const void *bytes, size_t count, weft_error *error) {
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    fwrite(bytes, 1, count, output.stream);
    return weft_output_commit(&output, error);
}

bool weft_make_directories(const char *path, weft_error *error) {
    char *prefix = strdup(path);
    if (!prefix)
        return weft_fail_no_memory(error);
    int cause = 0;
    for (char *at = prefix; *at && !cause; at++) {
        if (*at == '/' && at != prefix) {
            *at = '\0';
            cause = make_directory(prefix);
            *at = '/';
        }
    }
    free(prefix);
    if (!cause)
        cause = make_directory(path);
    return !cause || weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: cannot make the folder: %s", path,
                               strerror(cause));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void weft_remove_folder(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
