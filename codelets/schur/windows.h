/* The work on a window of a Hessenberg matrix that has been fetched to the host. It is bound by
 * latency, and so suits a core. The blocks are plain. */
#ifndef TEGULA_CODELETS_SCHUR_WINDOWS_H
#define TEGULA_CODELETS_SCHUR_WINDOWS_H

#include "codelets/schur/steps.h"

struct deflation {
    int deflated, shift_count;
    struct number *shifts; /* the caller's room for one in each row; the best come first */
};

/* Aggressive early deflation. H is a square, perhaps with the column before it, and becomes U^H H U
 * unless nothing deflates. Returns 0, or an error. */
int deflate_window(struct block h, struct block u, struct deflation *result);

/* Moves the selected eigenvalues of the triangle T to its top, and returns their count; or -1 if
 * two blocks were too close to be swapped. T becomes U^H T U in either case. U is given as zeros.
 */
enum { LARGEST_WINDOW = 256 };
int reorder_window(struct block t, const bool selected[], struct block u);

/* LAPACK's gebal. `scale` is a real column. Returns the rows that are not isolated. */
struct window balance_matrix(char job, struct block a, struct block scale);

#endif
