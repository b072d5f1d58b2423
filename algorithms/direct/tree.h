/* The assembly tree: which pivots are eliminated together in a front, and where its update goes. */
#ifndef TEGULA_ALGORITHMS_DIRECT_TREE_H
#define TEGULA_ALGORITHMS_DIRECT_TREE_H

#include "algorithms/direct/pattern.h"
#include "codelets/fronts/steps.h"
#include "scheduler/model/fronts.h"

/* The fronts are in postorder. */
struct tree {
    int32_t n, count;
    int32_t *parents, *pivots, *rests; /* of each front */
    int32_t *fronts;                   /* of each vertex */
    int32_t *order;                    /* the vertices, front by front */
};

bool tree_create(struct graph *graph, const struct adjacency *g, const int32_t order[],
                 struct tree *tree);
void tree_destroy(struct tree *tree);

/* Sets the rest of the tree anew, after vertices have been given to ancestors of their fronts. */
bool tree_follow_moves(struct graph *graph, const struct adjacency *g, struct tree *tree);

/* Walks from each vertex's earlier neighbours up to its own front. It is a row of each front on the
 * way, whose cursor moves on; unless `rows` is NULL, that gets its place in the order. The fronts
 * may have any numbers by which children come first. */
bool find_rows(struct graph *graph, const struct adjacency *g, const struct tree *tree,
               int64_t cursors[], int32_t rows[]);

double front_flops(bool is_lu, double k, double r);
struct tree_figures figures_of(struct graph *graph, const struct tree *tree, bool is_lu,
                               enum precision precision);

#endif
