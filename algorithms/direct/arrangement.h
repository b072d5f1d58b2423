/* The fronts of a tree as tasks take them: in groups, with their places in tiles, and their index.
 */
#ifndef TEGULA_ALGORITHMS_DIRECT_ARRANGEMENT_H
#define TEGULA_ALGORITHMS_DIRECT_ARRANGEMENT_H

#include "algorithms/direct/analysis.h"
#include "algorithms/direct/sweeps.h"

struct arrangement {
    struct forest forest;
    int32_t count;
    struct group_of_fronts *groups; /* each after its sources */
    int32_t *sources;
    struct front_level *levels;
    int32_t *vertices; /* of each pivot */
    int32_t *slots;    /* where each of A's entries goes among the values, or NO_ENTRY */
    int32_t value_count;
};

/* Returns the index, in the scope, with room for a whole tile of `length`. */
int32_t *arrange(struct graph *graph, const struct analysis *analysis, struct arrangement *out,
                 int64_t *length);
void arrangement_destroy(struct arrangement *x);

#endif
