/* Scaling a system's rows and columns by powers of two, so that their units do not matter. */
#ifndef TEGULA_ALGORITHMS_CHECKED_EQUILIBRATE_H
#define TEGULA_ALGORITHMS_CHECKED_EQUILIBRATE_H

#include "algorithms/checked/system.h"

/* What the sizes of some columns say. All is zero if the call has failed. */
struct survey {
    bool is_finite;
    double least, most; /* of the columns' largest entries, apart from zeros */
    double norm;        /* the largest sum */
};

struct survey fetch_survey(struct graph *graph, struct column_sizes sizes);

/* Whether they are unlike each other, or near an end of the range. */
bool needs_scaling(struct survey s, enum precision precision);

/* Scales F, and sets its `rows` and `cols` where it needs them. Returns the survey of its columns
 * then. `spread` gets the ratio of the largest to the least factor of the unknowns. */
struct survey equilibrate(struct graph *graph, struct factorization *f, double *spread);

#endif
