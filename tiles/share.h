/* A rank's share of the work on a distributed matrix. Every rank normally looks at every task. With
 * these, an algorithm first spreads the tasks' inputs, and then each rank submits only its own. */
#ifndef TEGULA_TILES_SHARE_H
#define TEGULA_TILES_SHARE_H

#include "tiles/view.h"

/* Whether the graph is distributed, and each rank has the tiles of C where some rows cross some
 * columns. The functions below need such a C. */
bool is_on_grid(const struct graph *graph, struct view c);

int owner_at(struct view c, int64_t row, int64_t col);
bool owns_part_of(struct view c);

/* For a loop over C's columns: its tiles, or on a grid all at once, since the ranks divide them. */
struct axis columns_to_take(const struct graph *graph, struct view c);

/* Sends each tile of A, or of its cyclic part, to the ranks that own a part of C. All of those, and
 * the owners of A, must call it. */
void spread(struct graph *graph, struct view a, struct view c);

/* Drops the other ranks' copies of C's tiles. That must go with any writing which they do not see.
 */
void forget_copies(struct graph *graph, struct view c);

/* Both, before tasks that each read A and write some tiles of C. If it returns true, a rank may
 * skip those of which it owns no tile, and the tasks need the hint `at_output`. It takes any C, and
 * does nothing for one tile, or for tiles in common with A. */
bool prepare_own_tasks(struct graph *graph, struct view a, struct view c);

bool have_common_tiles(struct view a, struct view c);

/* Some rows or columns of tiles, as spans of a view. */
struct picks {
    int64_t count;
    struct span *spans;
};

/* Where this rank has tiles in a triangle of C, or in all of it. It lasts as long as the scope. */
struct own_tiles {
    struct picks rows, cols;
};

struct own_tiles own_tiles_of(struct graph *graph, enum uplo uplo, struct view c);

/* The rows of tiles in the cyclic part of a view. */
struct picks cyclic_picks(struct graph *graph, struct view a);

/* For C = A B on that triangle, sends each tile of A and B to the ranks that need it. A's rows of
 * tiles must be C's, and B's columns too. On a triangle B is the mirror image of A's first rows. */
void spread_factors(struct graph *graph, enum uplo uplo, struct view a, struct view b,
                    struct view c);

/* A local matrix made of those tiles of A, which this rank owns or has been sent. NULL picks all.
 * It serves under the hint `is_local`, until a tile is spread again or its copies are dropped. */
struct view picked(struct graph *graph, struct view a, const struct picks *rows,
                   const struct picks *cols);

/* A's columns go in bands if the ranks' GPUs cannot hold them all. This is the one that begins at
 * `first`, if its tasks reach so many rows. */
struct span band_from(const struct graph *graph, struct view a, int64_t first, int64_t rows);

// NOLINTBEGIN(bugprone-macro-parentheses): `band` is being declared
#define FOR_BANDS(band, graph, a, rows)                                                            \
    for (struct span band = span(0, 0);                                                            \
         band.end < (a).cols && (band = band_from(graph, a, band.end, rows), true);)
// NOLINTEND(bugprone-macro-parentheses)

#endif
