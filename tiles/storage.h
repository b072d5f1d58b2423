/* The entries of a matrix as a grid of tiles, each with its own address. */
#ifndef TEGULA_TILES_STORAGE_H
#define TEGULA_TILES_STORAGE_H

#include "scheduler/datum.h"
#include "scheduler/sequence.h"
#include "tiles/tiling.h"

struct layout {
    enum precision precision;
    int64_t rows, cols;
    struct tiling tiling;
};

struct storage {
    struct keepsake keepsake; /* first, for storage that a sequence releases */
    struct layout layout;
    int64_t mt, nt;
    struct datum *tiles;
    void *own_memory;
    size_t own_bytes;
    unsigned gpus;      /* a bit per ordinal whose GPU or managed memory it lies in */
    bool needs_its_gpu; /* some of that is not managed memory */
    _Atomic int references, acquisitions;

    /* A distributed matrix has the epoch of its cluster, and a hash of its layout and owners. */
    unsigned epoch;
    uint64_t owners;
    int64_t period[2]; /* of the owners, in tiles: down and across */
    bool wraps;        /* the caller's memory */
};

/* Who owns each tile: a rank, or UNCLAIMED. NULL stands for a local matrix. */
struct distribution {
    int (*owner)(int64_t i, int64_t j, void *state);
    void *state;
};

/* Each returns NULL after setting the thread's error and *status. `argument` is the position to
 * blame for a bad address. Only this rank's tiles get memory, or are asked for their address. */
struct storage *storage_create(const struct layout *layout, const struct distribution *distribution,
                               int *status);
struct storage *storage_wrap_array(const struct layout *layout, void *array, int64_t ld,
                                   int argument, int *status);
struct storage *storage_wrap_tiles(const struct layout *layout,
                                   const struct distribution *distribution,
                                   tegula_address_function *address, void *user, int argument,
                                   int *status);

/* The last release waits for the tasks on the storage and frees it. */
void storage_retain(struct storage *storage);
void storage_release(struct storage *storage);

/* Has the sequence release the storage when its tasks are done. */
void storage_give_to(tegula_sequence *seq, struct storage *storage);

static inline struct datum *storage_tile(const struct storage *storage, int64_t i, int64_t j)
{
    return &storage->tiles[i + j * storage->mt];
}

#endif
