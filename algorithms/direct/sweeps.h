/* The order in which a solve takes the fronts. */
#ifndef TEGULA_ALGORITHMS_DIRECT_SWEEPS_H
#define TEGULA_ALGORITHMS_DIRECT_SWEEPS_H

#include "algorithms/direct/pattern.h"
#include "codelets/fronts/steps.h"

struct group_of_fronts {
    struct front_group fronts;
    struct span sources;      /* the groups whose updates it takes, in the arrangement's list */
    int32_t last_user;        /* of its own updates */
    struct front_route route; /* of the sweep that begins with it, if one does */
};

/* Divides the groups into sweeps of about so many entries at most. Their strips are added to the
 * `listed` pairs. */
bool list_sweeps(struct graph *graph, double most_entries, struct group_of_fronts groups[],
                 int32_t count, const struct front fronts[], int32_t pairs[], int64_t *listed);

#endif
