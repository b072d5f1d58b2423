/* Symmetric elimination with pivoting, on the lower triangle of one tile. The host follows each
 * panel's pivots. */
#ifndef TEGULA_ALGORITHMS_PIVOTING_ELIMINATION_H
#define TEGULA_ALGORITHMS_PIVOTING_ELIMINATION_H

#include "algorithms/mirror.h"
#include "codelets/pivoting/tasks.h"

struct elimination {
    struct view a;
    struct pivoted_panel rule; /* its `eligible` counts from A's first row; if that is all of them,
                                  it may allow tentative panels */
    int64_t done;
    int *swaps;       /* the row that each step has exchanged its own with */
    bool *pairs;      /* whether a step is the first of a 2 x 2 pivot */
    int *applied;     /* the end of the steps whose exchanges each column has had */
    bool has_stalled; /* so the next panel searches whole columns */
};

/* A itself on cores, if it is such a tile; otherwise a copy of its lower triangle. A GPU spoils the
 * other triangle, to save launches. */
struct view room_for_elimination(struct graph *graph, struct view a);

/* Its lists lie in the scope's memory. False if the call has failed, as for those below. */
bool begin_elimination(struct graph *graph, struct view a, struct pivoted_panel rule,
                       struct elimination *e);

/* Takes a panel or several tentative ones, and updates the rest unless that has stopped short in
 * Cholesky. False too if there is no more to take. */
bool eliminate_panel(struct graph *graph, struct elimination *e);

/* C -= L W^H on the lower triangle, in strips. A GPU spoils the other triangle. */
void update_symmetric(struct graph *graph, bool hermitian, struct view l, struct view w,
                      struct view c);

/* Gives each column the exchanges of all steps; or as in LAPACK's sytrf only those up to its own.
 */
void order_rows(struct graph *graph, const struct elimination *e, bool as_sytrf);

void exchange_in_list(const int swaps[], int64_t count, int list[]);

/* As a column, each plus the offset. laswp counts from 1. */
struct view swaps_for_tasks(struct graph *graph, const int swaps[], int64_t count, int64_t offset);

#endif
