/* All that is found of a sparse matrix before any arithmetic, and that serves for other values too.
 */
#ifndef TEGULA_ALGORITHMS_DIRECT_ANALYSIS_H
#define TEGULA_ALGORITHMS_DIRECT_ANALYSIS_H

#include "algorithms/direct/tree.h"

struct analysis {
    struct pattern pattern;
    struct traits traits; /* of the values that it was made for */
    bool is_lu;
    bool is_provisional; /* those were not finite, or were structurally singular */
    int32_t unmatched;   /* the row that showed the latter, counted from 1; or 0 */
    int32_t *matched;    /* each vertex's column, or NULL if that is its row */
    double *scales;      /* the matching's, for the rows and for L U the columns; or NULL */
    struct adjacency adjacency;
    struct tree tree;
    struct tree_figures figures;
    int64_t delayed;
};

bool analyse(struct graph *graph, const struct machine *machine, const struct whole_rows *a,
             struct analysis *analysis);

/* After vertices have been given to later fronts. */
bool analysis_follow_moves(struct graph *graph, struct analysis *analysis);

void analysis_destroy(struct analysis *x);

#endif
