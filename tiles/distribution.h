/* Rules for who owns a tile. Each `state` is named beside its function. */
#ifndef TEGULA_TILES_DISTRIBUTION_H
#define TEGULA_TILES_DISTRIBUTION_H

#include "tiles/storage.h"

struct grid {
    int p, q;
    bool column_major;
    int first_row, first_col; /* the place of tile (0, 0)'s owner */
};

/* The grid that is closest to square, and not tall. */
struct grid squarest_grid(int ranks);
int owner_on_grid(int64_t i, int64_t j, void *grid);

int owner_as_in(int64_t i, int64_t j, void *storage);

/* A grid whose columns hold ranks of like speed, and take columns of tiles in proportion to that.
 */
struct weighting {
    int p;
    int *ranks;   /* the fastest first, and column by column */
    int *columns; /* the grid's, for each column of tiles */
};

/* False if there is no memory. The two arrays are the caller's to free either way. */
bool weigh(struct weighting *weighting, const double speeds[], int ranks, int64_t nt);
int owner_by_weight(int64_t i, int64_t j, void *weighting);

/* Sets the periods and the hash of a new distributed matrix's owners, and returns the hash. */
uint64_t describe_owners(struct storage *storage);

#endif
