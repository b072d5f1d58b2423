/* Tells all ranks whether any has failed, by tasks on a tile of one flag. */
#ifndef TEGULA_SCHEDULER_GRAPH_VOTE_H
#define TEGULA_SCHEDULER_GRAPH_VOTE_H

#include "scheduler/graph/graph.h"

/* Each of the marked ranks raises the flag, if it takes the current branch. The flag belongs to the
 * scope. */
struct datum *vote_raise(struct graph *graph, const bool ranks[]);

/* Each rank reports a failure to the current gate if the flag is up. */
void vote_report(struct graph *graph, struct datum *flag);

#endif
