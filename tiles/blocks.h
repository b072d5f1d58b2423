/* ScaLAPACK's local arrays, when their blocks are too small to serve as tiles. The matrix then has
 * large tiles of its own, which each call fills from the arrays and empties into them again. What
 * one rank holds of a tile is a rectangle of its array, and is called a fragment. */
#ifndef TEGULA_TILES_BLOCKS_H
#define TEGULA_TILES_BLOCKS_H

#include "tiles/distribution.h"
#include "tiles/view.h"

struct block_cyclic {
    struct grid grid;
    int64_t mb, nb;
    char *data; /* this rank's array in host memory; with NULL it gets one of zeros */
    int64_t ld;
};

/* A matrix on the squarest grid, with `blocks` set. Errors are as for storage_create. */
struct storage *blocks_wrap(const struct layout *layout, struct block_cyclic arrays, int *status);

const struct block_cyclic *blocks_layout(const struct storage *storage);

/* How many of the matrix's rows before `end` this rank holds, or of its columns. */
int64_t blocks_held(const struct block_cyclic *arrays, bool of_columns, int64_t end);

/* For the tiles that this part of a plain view touches. */
void blocks_to_tiles(struct graph *graph, enum uplo part, struct view a);
void tiles_to_blocks(struct graph *graph, enum uplo part, struct view a);

/* Where the part of a block at these rows and columns of the matrix lies, for tasks under the hint
 * `is_local`. It has no storage if that is another rank's. It must lie within one tile. */
struct view block_in_place(struct graph *graph, const struct storage *storage, struct span i,
                           struct span j);

/* Waits for the tasks on the arrays, and takes them back from StarPU. */
int blocks_take_back(const struct storage *storage);

#endif
