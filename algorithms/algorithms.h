/* The algorithms. Each submits its tasks on views whose sizes the caller has checked. */
#ifndef TEGULA_ALGORITHMS_ALGORITHMS_H
#define TEGULA_ALGORITHMS_ALGORITHMS_H

#include "algorithms/family.h"
#include "codelets/tasks.h"
#include "scheduler/graph/gate.h"

/* ---- cholesky.c: A = L L^H on the lower triangle; B = A^-1 B given L; and both. */

void potrf(struct graph *graph, struct view a);
void potrs(struct graph *graph, struct view l, struct view b);
void posv(struct graph *graph, struct view a, struct view b);

/* ---- products.c and triangles.c: the BLAS, with transpositions in the views. */

void gemm(struct graph *graph, double complex alpha, struct view a, struct view b,
          double complex beta, struct view c);
void symm(struct graph *graph, bool hermitian, enum side side, enum uplo uplo, double complex alpha,
          struct view a, struct view b, double complex beta, struct view c);
void rank_k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
            struct view a, double complex beta, struct view c);
void rank_2k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
             struct view a, struct view b, double complex beta, struct view c);
void trsm(struct graph *graph, enum side side, enum uplo uplo, enum diag diag, double complex alpha,
          struct view a, struct view b);
void trmm(struct graph *graph, enum side side, enum uplo uplo, enum diag diag, double complex alpha,
          struct view a, struct view b);

/* trsm from the left, as a part of another algorithm's step. */
void solve_within_step(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
                       struct view a, struct view b);

/* ---- inverses.c: on the lower triangle L, in place: L^-1, L^H L, and both in turn. */

/* LAPACK leaves a singular matrix as it is, which takes a look at the whole diagonal first. Without
 * that, an inverse can begin while the factorization is still running. */
enum if_singular { UNDEFINED, UNCHANGED };

void trtri(struct graph *graph, enum if_singular if_singular, enum diag diag, struct view a);
void lauum(struct graph *graph, struct view a);
void potri(struct graph *graph, enum if_singular if_singular, struct view a);

/* ---- entrywise.c */

/* Applies a rule to B. Its input A is like B, or a row or a column to scale by, or a parameter in
 * one tile, or NO_INPUT. */
void entrywise(struct graph *graph, struct entry_rule rule, struct view a, struct view b);
#define NO_INPUT ((struct view){0})

/* The same on all of B, for an operation without constants. */
void apply(struct graph *graph, enum entry_operation operation, struct view a, struct view b);

void lacpy(struct graph *graph, enum uplo uplo, struct view a, struct view b);
void laset(struct graph *graph, enum uplo uplo, double complex off_diagonal,
           double complex diagonal, struct view a);
void scale(struct graph *graph, struct region region, double complex alpha, struct view a);

/* B = alpha A + beta B */
void geadd(struct graph *graph, struct region region, double complex alpha, struct view a,
           double complex beta, struct view b);

/* B = A in B's precision. Fails with info 1 if an entry is too large for that. */
void convert(struct graph *graph, struct view a, struct view b);

/* Mirrors the triangle `given` onto the other. */
void symmetrize(struct graph *graph, bool hermitian, enum uplo given, struct view a);

/* B = A upside down */
void reverse(struct graph *graph, struct view a, struct view b);

void check_diagonal(struct graph *graph, enum singularity meaning, struct view a);

/* Opens a gate on that check, and its branch for a diagonal without zeros. */
struct gate if_regular(struct graph *graph, enum singularity meaning, struct view a);

void check_bound(struct graph *graph, struct entry_rule rule, struct view a);

/* Calls the functions on each tile that reaches into `uplo`. */
void map(struct graph *graph, enum uplo uplo, enum access access, struct view a,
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

static inline struct view mirrored(bool hermitian, struct view a)
{
    return hermitian ? adjoint(a) : transpose(a);
}

/* The view through one of BLAS's letters N, T and C. */
static inline struct view through(int trans, struct view a)
{
    return trans == 'N' ? a : trans == 'T' ? transpose(a) : adjoint(a);
}

#endif
