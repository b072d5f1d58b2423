/* P A P^T = L D L^H, or with L^T, in the form that solves need. */
#ifndef TEGULA_ALGORITHMS_PIVOTING_LDL_H
#define TEGULA_ALGORITHMS_PIVOTING_LDL_H

#include "algorithms/pivoting/elimination.h"

/* All of it lies in the caller's scope. */
struct ldl {
    struct elimination e; /* whose A is L, with a unit diagonal that is not stored */
    struct mirror d;      /* D's diagonal, and the one below */
    struct view swaps;
    struct view inverse; /* the three diagonals of D^-1, each entry in its own row */
    int64_t zero;        /* the first pivot that is, counted from 1 */
};

/* From A's lower triangle. False if the call has failed, or D has overflowed. */
bool factor_ldl(struct graph *graph, bool hermitian, struct view a, struct ldl *f);

/* X = A^-1 X, or A^-H X */
void solve_by_ldl(struct graph *graph, const struct ldl *f, bool adjoint_a, struct view x);

void ldl_rcond(struct graph *graph, const struct ldl *f, double a_norm, struct view rcond);

/* Turns an elimination whose rows are in order into that form. */
bool take_d_out(struct graph *graph, struct ldl *f);

/* The counts of positive, negative and zero eigenvalues. */
void count_inertia(struct graph *graph, const struct ldl *f, int64_t counts[3]);

#endif
