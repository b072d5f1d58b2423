/* The choice of tile size, from the problem and the machine. */
#ifndef TEGULA_TILES_TILING_H
#define TEGULA_TILES_TILING_H

#include "scheduler/placement.h"

struct tiling {
    int64_t mb, nb;
    bool small; /* too small for the runtime to pay off: calls may run on the caller's thread */
};

/* What a routine would like its tiles to be. */
enum tile_shape {
    SQUARE,
    DEEP,  /* square, for a graph with no critical path, where deeper products win */
    LARGE, /* square, for kernels with a cost per tile that only size makes up for */
    UNCUT, /* one tile where that fits, for a single pass over a matrix in GPU memory */
    TALL,  /* a multiple of their width high, for routines that work on whole columns */
};

struct problem {
    enum precision precision;
    int64_t rows, cols;
    enum tile_shape shape;
};

/* Follows the tile setting if there is one. Otherwise, unless the problem is small, it enters the
 * runtime if *entered is false, and leaves the leaving to the caller. */
int choose_tiling(struct problem problem, struct tiling *tiling, bool *entered);

struct tiling tiling_for(const struct machine *machine, struct problem problem);

/* The side of the square tiles for `ranks` such machines. */
int64_t cluster_tile_for(const struct machine *machine, int ranks, struct problem problem);

/* Whether the GPUs together are faster than all the cores. */
bool gpus_lead(const struct machine *machine, enum precision precision);

#endif
