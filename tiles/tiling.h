/* The choice of tile size, and with it of the executor, from the problem and the machine. */
#ifndef TEGULA_TILES_TILING_H
#define TEGULA_TILES_TILING_H

#include "scheduler/machine/memory_kind.h"
#include "scheduler/model/executor.h"

struct tiling {
    int64_t mb, nb;
    enum executor_kind executor; /* the one that the tiles were chosen for */
};

/* What a routine would like its tiles to be. */
enum tile_shape {
    SQUARE,
    CHOLESKY,      /* square; in GPU memory, one tile or whole columns of the lower triangle */
    DEEP,          /* square, for a graph with no critical path, where deeper products win */
    LARGE,         /* square, for kernels with a cost per tile that only size makes up for */
    ONE_PASS,      /* for a product or a solve with a vector: one tile, in GPU memory */
    SPECTRAL,      /* square, for a routine that works on a copy in tiles of its own */
    SPECTRAL_PAIR, /* the same, with two sets of vectors */
    TALL_LU,       /* a multiple of their width high, for routines that work on whole columns */
    TALL_QR,
};

/* On a GPU, so many right-hand sides are solved for faster one at a time. */
enum { FEW_VECTORS = 3 };

struct problem {
    enum precision precision;
    int64_t rows, cols;
    enum tile_shape shape;
    bool on_gpu; /* the matrix lies in GPU memory */
};

/* Follows the tile setting if there is one. Otherwise, unless the problem is small, it enters the
 * runtime if *entered is false, and leaves the leaving to the caller. */
int choose_tiling(struct problem problem, struct tiling *tiling, bool *entered);

/* Whether there is a GPU, and nobody wants to see the tasks in StarPU. The runtime must be entered.
 */
bool streams_are_allowed(void);

/* A few long vectors would have far too many tiles if those were square. */
static inline bool are_long_vectors(int64_t rows, int64_t cols)
{
    return cols <= 32 && rows > 1 << 16;
}

struct tiling tiling_for_vectors(struct tiling square, struct problem problem);

/* So would many short right-hand sides, in the tiles of their matrix. */
struct tiling tiling_for_sides(struct tiling of_matrix, int64_t rows);

/* For StarPU. */
struct tiling tiling_for(const struct machine *machine, struct problem problem);

/* The side of the square tiles for `ranks` such machines. */
int64_t cluster_tile_for(const struct machine *machine, int ranks, struct problem problem);

#endif
