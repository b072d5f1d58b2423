/* Reading a value back, where an algorithm's control flow must know it. */
#ifndef TEGULA_SCHEDULER_GRAPH_FETCH_H
#define TEGULA_SCHEDULER_GRAPH_FETCH_H

#include "scheduler/graph/graph.h"

/* Waits for the tasks that write the datum, and for no others, and copies `count` of its entries,
 * from (row, col) down, to `entries`. All ranks get the same. False on all of them if there is no
 * such value, because the call has failed or its branch is not taken: the algorithm should then
 * stop. */
bool fetch_entries(struct graph *graph, struct datum *datum, int64_t row, int64_t col,
                   int64_t count, void *entries);

/* The same for all of it. */
bool fetch_tile(struct graph *graph, struct datum *datum, const struct buffer *to);

#endif
