/* LU factorizations, with partial or with incremental pivoting. */
#ifndef TEGULA_ALGORITHMS_LU_H
#define TEGULA_ALGORITHMS_LU_H

#include "algorithms/lu_incpiv.h"

enum pivoting { PARTIAL, INCREMENTAL };

/* `pivots` is NO_INPUT unless the caller brings them. The other side data is workspace of its
 * scope. */
struct lu getrf(struct graph *graph, enum pivoting pivoting, struct view a, struct view pivots);

/* The same, and then getrs unless A is singular. */
struct lu gesv(struct graph *graph, enum pivoting pivoting, struct view a, struct view pivots,
               struct view b);

/* B = A^-1 B, A^-T B or A^-H B after either, as `trans` is N, T or C. */
void getrs(struct graph *graph, int trans, struct view a, const struct lu *lu, struct view b);

/* Its first half: B = L^-1 P B, or that product's transpose or adjoint times B. */
void eliminate_by_lu(struct graph *graph, int trans, struct view a, const struct lu *lu,
                     struct view b);

/* X = A^-1 after partial pivoting, in fewer and larger steps than getri's. */
void solve_for_inverse(struct graph *graph, struct view a, const struct lu *lu, struct view x);

/* A = A^-1 after either. */
void getri(struct graph *graph, enum if_singular if_singular, struct view a, const struct lu *lu);

/* The k-th pivot's row, counted from 1, changes places with row first + k, counted from 0. */
void laswp(struct graph *graph, bool backward, struct view pivots, int64_t first, struct view a);

#endif
