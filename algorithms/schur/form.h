/* A = Z T Z^H, and the steps on the way there. Each waits for the host again and again, so T and Z
 * are one tile each, and their tasks take any part of it. A function that returns false has failed
 * the call, or found it failed. */
#ifndef TEGULA_ALGORITHMS_SCHUR_FORM_H
#define TEGULA_ALGORITHMS_SCHUR_FORM_H

#include "algorithms/mirror.h"
#include "codelets/schur/tasks.h"
#include "scheduler/model/blocking.h"

struct schur {
    struct view t, z; /* Z is NO_INPUT if it is not wanted */
};

/* A copy of the upper Hessenberg part, or of the triangle that stands for a Schur form. */
struct view hessenberg_copy(struct graph *graph, struct view a);
struct view triangle_copy(struct graph *graph, struct view a);

/* The three diagonals in the middle of a Hessenberg matrix, on the host. Entry k of the outer two
 * lies between rows k and k + 1. */
enum { BELOW, DIAGONAL, ABOVE };
struct mirror fetch_diagonals(struct graph *graph, struct view t);

/* These take those of a Schur form. Whether rows k - 1 and k are a 2 x 2 block: */
bool cuts_pair(struct block diagonals, int64_t k);
struct number eigenvalue_at(struct block diagonals, int64_t k);

/* Near the middle of a range of at least three rows, where that cuts no pair. */
int64_t middle_of(struct block diagonals, struct span range);

/* A complex column, or the real and the imaginary parts. Either may be NO_INPUT. */
struct eigenvalues {
    struct view w, imaginary;
};

/* They are divided by the factor. */
void deliver_eigenvalues(struct graph *graph, struct block diagonals, double factor,
                         struct eigenvalues to);

/* T has had the similarity U within a window on its diagonal, or several side by side. This gives
 * it to the rest of T, and to Z. */
void transform_beside(struct graph *graph, struct schur s, struct view u,
                      const struct window windows[], int count);

/* ---- hessenberg.c: within a range, in LAPACK's format. Q is given as zeros. */

void reduce_to_hessenberg(struct graph *graph, struct span range, struct view a, struct view tau);
void form_hessenberg_q(struct graph *graph, struct span range, struct view a, struct view tau,
                       struct view q);

/* Both, with zeros in place of the reflectors. */
void to_hessenberg(struct graph *graph, struct span range, struct schur s);

/* ---- iteration.c: from a Hessenberg matrix in range to T; or without `wants_t`, and without Z, to
 * its diagonal blocks alone. */

bool iterate_to_schur(struct graph *graph, bool wants_t, struct schur s);

/* ---- reorder.c: moves the selected eigenvalues of a T in range to the top, in their order. It
 * spoils `selected`, in which both of a pair are alike. `*is_complete` is false if a swap has been
 * refused. */

bool reorder(struct graph *graph, struct schur s, bool selected[], bool *is_complete);

/* ---- gees.c: of any matrix, in workspace of the caller's scope. */

bool schur_form(struct graph *graph, struct view a, bool wants_z, struct schur *s);

#endif
