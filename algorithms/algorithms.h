/* The algorithms. Each submits its tasks on views whose sizes the caller has checked. */
#ifndef TEGULA_ALGORITHMS_ALGORITHMS_H
#define TEGULA_ALGORITHMS_ALGORITHMS_H

#include "codelets/tasks.h"

/* A = L L^H on the lower triangle; B = A^-1 B given L; and both. */
void potrf(tegula_sequence *seq, struct view a);
void potrs(tegula_sequence *seq, struct view l, struct view b);
void posv(tegula_sequence *seq, struct view a, struct view b);

/* B = alpha A^-1 B, or alpha B A^-1 */
void trsm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
          double complex alpha, struct view a, struct view b);

/* B = A within `uplo` */
void lacpy(tegula_sequence *seq, enum uplo uplo, struct view a, struct view b);

/* Calls the functions on each tile that reaches into `uplo`. */
void map(tegula_sequence *seq, enum uplo uplo, enum access access, struct view a,
         struct tile_functions functions);

/* Whether the block at rows i and columns j has entries in a triangle. */
static inline bool reaches(enum uplo uplo, struct span i, struct span j)
{
    return uplo == LOWER ? i.end > j.start : uplo != UPPER || j.end > i.start;
}

#endif
