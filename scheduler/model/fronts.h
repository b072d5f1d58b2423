/* The planner's part for sparse factorizations, and for the choice between those and iterations. */
#ifndef TEGULA_SCHEDULER_MODEL_FRONTS_H
#define TEGULA_SCHEDULER_MODEL_FRONTS_H

#include "scheduler/model/plan.h"

/* Of a tree of fronts. */
struct tree_figures {
    enum precision precision;
    double fronts, flops;                          /* as for real entries */
    double entries, panel_entries, update_entries; /* of the factors; as they are stored; summed */
    double live_entries;                           /* the most that updates have at once */
    double depth;                                  /* the launches on its longest path */
};

/* With their workspace. */
double bytes_of_factors(const struct tree_figures *tree);

struct front_plan {
    enum executor_kind executor;
    int ordinal; /* of the GPU that keeps the factors, or -1 */
    int gpus;
    double seconds, solve_seconds;
    double bytes;
    bool fits;
};

/* `host_room` is the bytes that the host has left. */
struct front_plan front_plan_for(const struct machine *machine, struct settings settings,
                                 const struct tree_figures *tree, double host_room);

/* How fronts are gathered into tasks. One goes alone if it has more pivots than the widest, or if
 * it has over the least flops and its subtree is heavier than the heaviest. */
struct front_blocking {
    int64_t widest;
    double least_flops, heaviest;
    double entries;       /* of the small fronts that come before the next large ones */
    double swept_entries; /* of the panels that one task of a solve reads */
};

struct front_blocking front_blocking_for(const struct plan *plan, const struct tree_figures *tree);

int host_threads_in(const struct machine *machine);

/* For a matrix with so many entries: by least fill or by dissection, with the rest of the analysis.
 */
double ordering_seconds(const struct machine *machine, double entries, bool dissects);

/* Of a product with it, and so many passes over vectors. */
double iteration_seconds(const struct machine *machine, enum precision precision, double rows,
                         double entries, double passes);

#endif
