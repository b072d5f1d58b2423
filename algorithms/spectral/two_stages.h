/* What the reductions to tridiagonal and to bidiagonal form share: their second stage, and their Q
 */
#ifndef TEGULA_ALGORITHMS_SPECTRAL_TWO_STAGES_H
#define TEGULA_ALGORITHMS_SPECTRAL_TWO_STAGES_H

#include "codelets/spectral.h"

/* The panels' reflectors in LAPACK's format, which act on its last rows; and then the sweeps'.
 * Without storage it stands for a Q that is not wanted. */
struct two_stage_q {
    struct view panels, tau, sweeps;
};

/* Workspace of the caller's scope, for a Q whose panels begin at row `offset`. If Q is not wanted
 * it has only tau. */
struct two_stage_q make_two_stage_q(struct graph *graph, enum precision precision, int64_t order,
                                    int64_t offset, bool wanted);

/* Until the vectors arrive, their square can hold the panels, which saves n² / 2 entries. It does
 * if it lies where those are made, in several tiles that are about as large as theirs. */
void keep_panels_in(const struct graph *graph, struct two_stage_q *q, struct view vectors);

/* For a matrix of this order, on the rank that will chase it. */
struct view band_workspace(struct graph *graph, enum precision precision, int64_t order,
                           int64_t rows);

/* Chases the band, and sets the sweeps of V, and of U if the band is two-sided. The result goes to
 * T's two columns. */
void chase_band(struct graph *graph, struct view band, struct view v, struct view u, struct view t);

/* Sets d and e to the columns of T over the scalar. */
void deliver_diagonals(struct graph *graph, struct view t, struct view factor, struct view d,
                       struct view e);

/* C = Q C or Q^H C, for a C from vector_workspace. */
void apply_two_stage_q(struct graph *graph, bool adjoint_q, const struct two_stage_q *q,
                       struct view c);

/* The same for any C, and from the right too. */
void multiply_by_q(struct graph *graph, enum side side, bool adjoint_q, const struct two_stage_q *q,
                   struct view c);

#endif
