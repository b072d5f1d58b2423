/* The multifrontal factorization itself, and the tiles that it leaves. */
#ifndef TEGULA_ALGORITHMS_DIRECT_ELIMINATION_H
#define TEGULA_ALGORITHMS_DIRECT_ELIMINATION_H

#include "algorithms/direct/arrangement.h"

/* The panels of each group follow. */
enum { INDEX_TILE, PIVOTS_TILE, SCALES_TILE, VECTORS_TILE, PANEL_TILES };

/* The factors of S = sign R A C, for diagonal matrices of scales. */
struct fronts {
    struct arrangement arrangement;
    struct kept kept;
    double sign;
    double *scales;
    void *values; /* S's */
};

/* Any earlier ones are destroyed. */
bool fronts_create(struct graph *graph, const struct analysis *analysis, struct fronts *fronts);
void fronts_destroy(struct graph *graph, struct fronts *fronts);

/* Submits a step on one group, or on the sweep that begins there. `on` has the operands that are
 * not the factors' own. */
void submit_on_group(struct graph *graph, const struct fronts *fronts, int32_t group,
                     struct front_task task, struct view on[FRONT_OPERANDS]);

/* From the scales, the values and the forest's kind. It waits for SURVEY's sizes. */
bool eliminate_fronts(struct graph *graph, const struct fronts *fronts, double sizes[SURVEY_SIZES]);

/* SURVEY's, in the scope. The block has no data if the call has failed. */
struct block pivot_details(struct graph *graph, const struct fronts *fronts);

static inline double detail(const struct block *details, int64_t pivot, int which)
{
    return entry_get(details, pivot, which).re;
}

#endif
