/* Matrices that algorithms make for themselves. They are zero at first, belong to the innermost
 * scope, and go back when their last task has ended. One that only a GPU uses takes no host memory.
 * If there is no memory the sequence is abandoned, and the view serves only to be ignored. */
#ifndef TEGULA_ALGORITHMS_WORKSPACE_H
#define TEGULA_ALGORITHMS_WORKSPACE_H

#include "algorithms/algorithms.h"

struct view workspace(struct graph *graph, enum precision precision, int64_t rows, int64_t cols,
                      int64_t mb, int64_t nb);

/* Workspace of one tile: zeros, or a copy. NO_INPUT stays so. */
struct view one_tile(struct graph *graph, enum precision precision, int64_t rows, int64_t cols);
struct view in_one_tile(struct graph *graph, struct view a);

/* Of A's precision and size, with tiles that end where A's do. */
struct view workspace_like(struct graph *graph, struct view a);

/* The same, with A's entries. */
struct view workspace_copy(struct graph *graph, struct view a);

/* With tiles that end where the axes' first grids do. */
struct view workspace_on(struct graph *graph, enum precision precision, struct axis rows,
                         struct axis cols);

/* Of A's size and with tiles of the size of A's, in one array if the plan joins views. It is not
 * zero at first, and its scope ends only with all tasks so far. */
struct view joinable_workspace(struct graph *graph, enum precision precision, struct view a);

/* A column whose tiles end where the axis's first grid does. */
struct view workspace_along(struct graph *graph, enum precision precision, struct axis axis);

/* Cuts at every multiple of `period`. */
struct axis regular(int64_t length, int64_t period);

/* A itself if its tiles end only at multiples of mb rows and nb columns, and otherwise a copy whose
 * tiles do; 0 allows any. put_back undoes that for a view that was written. */
struct view aligned(struct graph *graph, struct view a, int64_t mb, int64_t nb);
void put_back(struct graph *graph, struct view copy, struct view a);

/* Fixes the owner of one tile of new workspace. */
void give_to(struct graph *graph, struct view tile, int rank);

/* Fixes the owners of new workspace: tile (i, j) goes to rank first + i down + j across, in turn.
 */
struct view dealt(struct graph *graph, struct view a, int64_t first, int down, int across);

/* For vectors of this order, which are numbers `first` on of `of_all` that the workers share. */
struct view vector_workspace(struct graph *graph, enum precision precision, int64_t order,
                             int64_t count, int64_t of_all, int64_t first);

/* One tile, on that rank if the graph is distributed. */
struct view workspace_on_rank(struct graph *graph, enum precision precision, int64_t rows,
                              int64_t cols, int rank);

#endif
