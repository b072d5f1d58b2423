/* A datum is one tile as the executors see it: a home in memory, and what each keeps about it. */
#ifndef TEGULA_SCHEDULER_DATA_DATUM_H
#define TEGULA_SCHEDULER_DATA_DATUM_H

#include "scheduler/machine/memory_kind.h"

#include <sys/queue.h>

/* One copy of a tile, column-major. */
struct buffer {
    char *data;
    int64_t rows, cols, ld, entry_size;
    struct memory memory;
    int i, j; /* its place in its matrix, for traces */
};

/* Owners beside the ranks: a local matrix has its own entries on every rank, and a tile of
 * workspace goes to the rank that uses it first. */
enum { EVERY_RANK = -1, UNCLAIMED = -2 };

struct datum {
    struct buffer home; /* on a rank that is not the owner, only a place for garbage */
    bool owns_home;     /* route.c has allocated it, for a tile that this rank claimed */
    _Atomic bool blank; /* workspace that no task has had yet: zeros that need not be copied */
    int owner;
    struct copies *copies;     /* route.c's */
    struct streamed *streamed; /* the streams executor's, during one call */
    int64_t last_writer;       /* the journal's */

    /* handle.c's, while StarPU knows it. */
    void *_Atomic handle;
    _Atomic bool written; /* since it was last sent home */
    LIST_ENTRY(datum) registered;

    /* release.c's. */
    struct release *release;
    STAILQ_ENTRY(datum) idle;

    /* residency.c's: the pending jobs' claims in the order of submission, and the GPUs that may
     * hold it. */
    TAILQ_HEAD(, claim) claims;
    LIST_ENTRY(datum) resident[MAX_GPUS];
    unsigned gpus;
    bool leaving; /* it is listed to be written home */
    TAILQ_ENTRY(datum) departure;
};

static inline int64_t buffer_bytes(const struct buffer *b)
{
    return b->rows * b->cols * b->entry_size;
}

/* The layout of a copy. cuBLAS's fastest kernels need columns that begin at multiples of 16 bytes.
 */
static inline int64_t compact_ld(const struct buffer *b)
{
    return round_up(b->rows, 16 / b->entry_size);
}

static inline int64_t compact_bytes(const struct buffer *b)
{
    return compact_ld(b) * b->cols * b->entry_size;
}

struct use {
    struct datum *datum;
    enum access access;
};

#endif
