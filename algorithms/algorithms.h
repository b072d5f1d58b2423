/* The algorithms. Each submits its tasks on views whose sizes the caller has checked. */
#ifndef TEGULA_ALGORITHMS_ALGORITHMS_H
#define TEGULA_ALGORITHMS_ALGORITHMS_H

#include "codelets/tasks.h"
#include "scheduler/cluster/route.h"

/* ---- cholesky.c: A = L L^H on the lower triangle; B = A^-1 B given L; and both. */

void potrf(tegula_sequence *seq, struct view a);
void potrs(tegula_sequence *seq, struct view l, struct view b);
void posv(tegula_sequence *seq, struct view a, struct view b);

/* ---- products.c and triangles.c: the BLAS, with transpositions in the views. */

void gemm(tegula_sequence *seq, double complex alpha, struct view a, struct view b,
          double complex beta, struct view c);
void symm(tegula_sequence *seq, bool hermitian, enum side side, enum uplo uplo,
          double complex alpha, struct view a, struct view b, double complex beta, struct view c);
void rank_k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
            struct view a, double complex beta, struct view c);
void rank_2k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
             struct view a, struct view b, double complex beta, struct view c);
void trsm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
          double complex alpha, struct view a, struct view b);
void trmm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
          double complex alpha, struct view a, struct view b);

/* ---- inverses.c: on the lower triangle L, in place: L^-1, and L^H L. */

void trtri(tegula_sequence *seq, enum diag diag, struct view a);
void lauum(tegula_sequence *seq, struct view a);

/* ---- entrywise.c */

/* Applies a rule to B. Its input A is like B, or a parameter in one tile, or NO_INPUT. */
void entrywise(tegula_sequence *seq, struct entry_rule rule, struct view a, struct view b);
#define NO_INPUT ((struct view){0})

/* The same on all of B, for an operation without constants. */
void apply(tegula_sequence *seq, enum entry_operation operation, struct view a, struct view b);

void lacpy(tegula_sequence *seq, enum uplo uplo, struct view a, struct view b);
void laset(tegula_sequence *seq, enum uplo uplo, double complex off_diagonal,
           double complex diagonal, struct view a);
void scale(tegula_sequence *seq, struct region region, double complex alpha, struct view a);

/* B = alpha A + beta B */
void geadd(tegula_sequence *seq, struct region region, double complex alpha, struct view a,
           double complex beta, struct view b);

/* B = A upside down */
void reverse(tegula_sequence *seq, struct view a, struct view b);

void check_diagonal(tegula_sequence *seq, enum singularity meaning, struct view a);
void check_bound(tegula_sequence *seq, struct entry_rule rule, struct view a);

/* Calls the functions on each tile that reaches into `uplo`. */
void map(tegula_sequence *seq, enum uplo uplo, enum access access, struct view a,
         struct tile_functions functions);

/* Whether the block at rows i and columns j has entries in a region. */
static inline bool reaches(struct region region, struct span i, struct span j)
{
    const int64_t strict = region.diagonal == WITHOUT_DIAGONAL;
    const bool lower = i.end - strict > j.start, upper = j.end - strict > i.start;
    if (region.diagonal == ONLY_DIAGONAL)
        return lower && upper;
    return region.uplo == LOWER ? lower : region.uplo != UPPER || upper;
}

static inline struct region region_of(enum uplo uplo, enum on_diagonal diagonal)
{
    return (struct region){.uplo = uplo, .diagonal = diagonal};
}

/* The view through one of BLAS's letters N, T and C. */
static inline struct view through(int trans, struct view a)
{
    return trans == 'N' ? a : trans == 'T' ? transpose(a) : adjoint(a);
}

#endif
