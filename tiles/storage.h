/* The entries of a matrix as a grid of tiles, each with its own address. */
#ifndef TEGULA_TILES_STORAGE_H
#define TEGULA_TILES_STORAGE_H

#include "scheduler/data/datum.h"
#include "scheduler/graph/graph.h"

struct layout {
    enum precision precision;
    int64_t rows, cols;
    struct tiling tiling;
};

struct storage {
    struct resource resource; /* first, for workspace */
    struct release release;
    struct layout layout;
    int64_t mt, nt;
    struct datum *tiles;
    struct datum **borrowed; /* in their place, the tiles of a local part of another matrix */
    int64_t skipped[2];      /* rows and columns of tiles, before the first of those */
    void *own_memory;
    size_t own_bytes;
    unsigned gpus;      /* a bit per ordinal whose GPU or managed memory it lies in */
    bool needs_its_gpu; /* some of that is not managed memory */
    _Atomic int references, acquisitions;
    int holders, held_for; /* hold.c's */

    /* A distributed matrix has the epoch of its cluster, and a hash of its layout and owners. */
    unsigned epoch;
    uint64_t owners;
    int64_t period[2]; /* of the owners, in tiles: down and across */
    bool is_grid;      /* each rank's tiles are where some rows of them cross some columns */

    /* blocks.c's, if the entries belong in small blocks elsewhere. */
    struct blocks *blocks;
    void (*free_blocks)(struct storage *);

    bool is_one_array;
    bool wraps;           /* the caller's memory */
    struct bytes wrapped; /* from the first to the last entry of that */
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
                                   int argument, unsigned *awaited, int *status);
struct storage *storage_wrap_tiles(const struct layout *layout,
                                   const struct distribution *distribution,
                                   tegula_address_function *address, void *user, int argument,
                                   int *status);

/* A matrix of zeros that belongs to the graph's scope. In a distributed call its tiles are
 * UNCLAIMED, and have no memory yet. */
struct storage *storage_create_workspace(struct graph *graph, const struct layout *layout,
                                         int *status);

/* Workspace that is one array on the plan's GPU, with any entries; or NULL if there is no room. */
struct storage *storage_create_on_gpu(struct graph *graph, const struct layout *layout);

/* The last release waits for the tasks on the storage and frees it. */
void storage_retain(struct storage *storage);
void storage_release(struct storage *storage);

/* The same without waiting, for storage whose tasks are all the graph's. */
void storage_release_after_tasks(struct graph *graph, struct storage *storage);

/* Waits for the caller's pending work on the GPUs that the storage lies on, but for those with
 * a bit in `awaited`. Wrapping does so too, and adds their bits if it is given any. */
int storage_synchronize(const struct storage *storage, unsigned awaited);

/* Fails if the storage lies on a GPU that the runtime, which must be entered, does not use. */
int storage_check_gpus(const struct storage *storage);

static inline struct bytes bytes_spanned(const struct buffer *b)
{
    const int64_t entries = b->rows > 0 && b->cols > 0 ? (b->cols - 1) * b->ld + b->rows : 0;
    return (struct bytes){(uintptr_t)b->data,
                          (uintptr_t)b->data + (uintptr_t)(entries * b->entry_size)};
}

static inline struct datum *storage_tile(const struct storage *storage, int64_t i, int64_t j)
{
    return storage->borrowed
               ? storage
                     ->borrowed[i - storage->skipped[0] + (j - storage->skipped[1]) * storage->mt]
               : &storage->tiles[i + j * storage->mt];
}

#endif
