/* Sylvester's equation with two Schur forms, each within one tile. */
#ifndef TEGULA_ALGORITHMS_SCHUR_SYLVESTER_H
#define TEGULA_ALGORITHMS_SCHUR_SYLVESTER_H

#include "algorithms/schur/form.h"

struct quasi_triangle {
    struct view t; /* lower if it is transposed */
    struct block diagonals;
};

/* A diagonal block of T, or its adjoint. */
struct quasi_triangle triangle_at(struct view t, struct block diagonals, struct span range,
                                  bool adjoins);

/* A X + sign X B = C, or if it is discrete A X B + sign X = C. steps.h has the last two, and
 * a `least` of 0 is the rounding error of the triangles' entries. */
struct sylvester {
    struct quasi_triangle side[2];
    double sign;
    bool is_discrete;
    double least, negligible;
};

/* X overwrites C. A task reports info 1 if it has had to raise a pivot. */
void solve_triangular_sylvester(struct graph *graph, struct sylvester equation, struct view c);

/* All of a Schur form, or its adjoint. False if the call has failed. */
bool take_triangle(struct graph *graph, struct view t, bool adjoins, struct quasi_triangle *side);

#endif
