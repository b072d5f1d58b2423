/* The tile kernels of the eigensolver and the SVD, in the order of their stages */
#ifndef TEGULA_CODELETS_SPECTRAL_H
#define TEGULA_CODELETS_SPECTRAL_H

#include "codelets/tasks.h"

/* ---- he2hb.c: dense to band. Two-sided updates A -= V W^H + W V^H wait in a matrix of pairs
 * [V1 W1 V2 W2 ...], each BAND wide. */

/* Subtracts them from a panel. Both begin at its diagonal block. */
void task_update_panel(struct graph *graph, struct view pairs, struct view panel);

/* Given the factors of the panel below that block. */
void task_unpack_panel(struct graph *graph, struct view panel, struct view t, struct view tau,
                       struct view vt, struct view v);

/* X = A Y, or X += A Y, for what a column of a Hermitian A holds from its diagonal block down. That
 * block has both triangles. */
void task_band_product(struct graph *graph, struct view a, struct view y, bool adds, struct view x);

/* Sets the W that `pairs` ends with, given X = A V T for the A that the earlier pairs are due to.
 */
void task_band_pair(struct graph *graph, struct view x, struct view vt, struct view pairs);

/* [W1 V1 W2 V2 ...] */
void task_exchange_pairs(struct graph *graph, struct view pairs, struct view exchanged);

/* ---- band_copies.c */

/* Copies the band from columns that begin on the diagonal, and go on BAND rows past it. */
void task_extract_band(struct graph *graph, struct view a, struct view band);

/* Copies a column of tiles into one, in a single task. */
void task_gather(struct graph *graph, struct view stack, struct view to);

/* Copies the triangle `uplo` of a square into BAND columns of a two-sided band: a lower one onto
 * the diagonal, and an upper one below that. */
void task_store_triangle(struct graph *graph, enum uplo uplo, struct view square, struct view band);

/* ---- hb2st.c: band to tridiagonal or bidiagonal, as codelets/band.h describes. */

/* The views begin at the first sweep's column. V has one for each sweep, and so has U unless the
 * band is Hermitian; then it has no storage. */
void task_chase(struct graph *graph, struct span waves, struct view band, struct view v,
                struct view u);

/* C = Q C or Q^H C, for the product Q of some sweeps' reflectors. V and C begin in the first's row.
 */
void task_apply_sweeps(struct graph *graph, bool adjoint, struct view v, struct view c);

/* ---- merge.c: divide and conquer, as codelets/secular.h describes. */

/* The views become its blocks. Vectors that are not wanted have no rows. */
void task_solve_leaves(struct graph *graph, struct leaves leaves, struct view t,
                       struct view spectrum, const struct view vectors[2]);

/* Each is a column of tiles, and the plan a single one. */
struct merge_tables {
    enum vectors kind; /* not the left ones */
    double epsilon;
    struct view coupling, halves[2], plan, roots, weights, spectrum;
};

/* DEFLATE includes SORT, and takes all rows. */
void task_merge_phase(struct graph *graph, enum merge_phase phase,
                      const struct merge_tables *tables, struct span rows);

/* C = Q M, or C += Q M, for the part of the merge matrix that begins at (row, col). */
void task_merge_product(struct graph *graph, const struct merge_tables *tables, bool left,
                        struct view q, int64_t row, int64_t col, bool adds, struct view c);

/* As codelets/bisection.h says, for a bidiagonal T. */
void task_bisect(struct graph *graph, bool single, struct view t, struct view values);

/* ---- heevd.c: a whole small problem in one stage. A, from its lower triangle, becomes
 * the vectors or is destroyed. It may fail. */
void task_heevd(struct graph *graph, bool vectors, struct view a, struct view w);

/* A = U diag(s) VT for plain square tiles, and A is destroyed. U and VT may both be without
 * storage. */
void task_gesdd(struct graph *graph, struct view a, struct view s, struct view u, struct view vt);

#endif
