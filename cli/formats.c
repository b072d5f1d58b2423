#include "cli/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct format {
    const char *ending, *mode; /* zlib's T writes without compression */
    bool (*write)(gzFile, const struct dense *);
} formats[] = {
    {".mtx", "wbT", mtx_write}, {".mtx.gz", "wb1", mtx_write}, {".npy", "wbT", npy_write}};

bool read_matrix(const char *path, struct dense *a, struct problem *problem)
{
    struct source source;
    *a = (struct dense){0};
    *problem = (struct problem){0};
    if (!source_open(&source, path, problem))
        return false;
    const bool read = source_skip(&source, NPY_MAGIC) ? npy_read(&source, a) : mtx_read(&source, a);
    source_close(&source);
    if (read && !problem->status)
        return true;
    dense_free(a);
    return false;
}

static const struct format *format_of(const char *path, struct problem *problem)
{
    for (size_t f = 0; f < sizeof formats / sizeof *formats; f++) {
        const size_t length = strlen(path), ending = strlen(formats[f].ending);
        if (length >= ending && strcasecmp(path + length - ending, formats[f].ending) == 0)
            return &formats[f];
    }
    refuse(problem, BAD_INPUT, "%s: an output's name must end in .mtx, .mtx.gz or .npy", path);
    return NULL;
}

static bool cannot_write(const char *path, int cause, struct problem *problem)
{
    const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == ENOMEM;
    return refuse(problem, full ? NO_RESOURCES : BAD_INPUT, "cannot write %s: %s", path,
                  strerror(cause));
}

/* A new file beside the one that it will replace. Links are followed, and permissions kept. */
struct draft {
    char target[PATH_MAX], path[PATH_MAX + 8];
    int descriptor;
};

static bool open_draft(const char *path, struct draft *draft, struct problem *problem)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return refuse(problem, BAD_INPUT, "cannot write %s: it is not a regular file", path);
    if (exists && access(path, W_OK) != 0)
        return cannot_write(path, errno, problem);
    if (!realpath(path, draft->target) &&
        snprintf(draft->target, sizeof draft->target, "%s", path) >= PATH_MAX)
        return cannot_write(path, ENAMETOOLONG, problem);
    snprintf(draft->path, sizeof draft->path, "%s.XXXXXX", draft->target);
    draft->descriptor = mkstemp(draft->path);
    if (draft->descriptor < 0)
        return cannot_write(path, errno, problem);
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(draft->descriptor, exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE & ~mask);
    return true;
}

bool check_output(const char *path, struct problem *problem)
{
    struct draft draft = {0};
    if (!format_of(path, problem) || !open_draft(path, &draft, problem))
        return false;
    close(draft.descriptor);
    unlink(draft.path);
    return true;
}

bool write_matrix(const char *path, const struct dense *a, struct problem *problem)
{
    struct draft draft = {0};
    const struct format *format = format_of(path, problem);
    if (!format || !open_draft(path, &draft, problem))
        return false;
    gzFile file = gzdopen(dup(draft.descriptor), format->mode);
    bool written = file && gzbuffer(file, 1 << 18) == 0 && format->write(file, a);
    written = gzclose(file) == Z_OK && written && fsync(draft.descriptor) == 0 &&
              rename(draft.path, draft.target) == 0;
    const int cause = errno;
    close(draft.descriptor);
    if (!written)
        unlink(draft.path);
    return written || cannot_write(path, cause, problem);
}
