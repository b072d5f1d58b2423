/* A datum is one tile as StarPU sees it: a home in memory and, once used, a handle. */
#ifndef TEGULA_SCHEDULER_DATUM_H
#define TEGULA_SCHEDULER_DATUM_H

#include "scheduler/memory_kind.h"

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
    int owner;
    struct copies *copies; /* route.c's */
    void *_Atomic handle;
    _Atomic bool written; /* since it was last sent home */
    _Atomic bool leaving;
    LIST_ENTRY(datum) registered;

    /* residency.c's: the pending jobs' claims in the order of submission, and the GPUs that may
     * hold it. */
    TAILQ_HEAD(, claim) claims;
    LIST_ENTRY(datum) tenancy[MAX_GPUS];
    unsigned gpus;
};

static inline int64_t buffer_bytes(const struct buffer *b)
{
    return b->rows * b->cols * b->entry_size;
}

/* These need the runtime to be entered. */

/* The handle, registered on first use. */
void *datum_handle(struct datum *datum);

unsigned datum_home_node(const struct datum *datum);

/* Has the datum copied home as soon as the tasks submitted so far have written it. */
void datum_send_home(struct datum *datum);

/* Waits for the tasks submitted so far that write it, and for its entries to be home. */
void datum_wait_home(struct datum *datum);

/* Waits for all its tasks and drops the copies elsewhere, after bringing the entries home or not.
 */
void datum_unregister(struct datum *datum, bool bring_home);
void datum_unregister_all(bool bring_home);

#endif
