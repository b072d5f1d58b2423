/* The tile kernels. Each function submits one task on views that are not empty and, unless it says
 * otherwise, lie within one tile. */
#ifndef TEGULA_CODELETS_TASKS_H
#define TEGULA_CODELETS_TASKS_H

#include "codelets/adapter.h"
#include "codelets/batch/run.h"
#include "scheduler/graph/graph.h"
#include "tiles/view.h"

#include <complex.h>

/* Where a task that writes `out` lies in an algorithm that stands at column `step`. */
struct task_position position_of(const struct graph *graph, int64_t step, struct view out);

/* C = alpha A B + beta C */
void task_gemm(struct graph *graph, double complex alpha, struct view a, struct view b,
               double complex beta, struct view c);

/* C = alpha A A^H + beta C on a triangle, or with A^T if not `hermitian`. */
void task_rank_k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                 struct view a, double complex beta, struct view c);

/* The view as a single tile, if its tiles lie in one array where the tasks run; otherwise as it is.
 * That saves tasks, of which each then waits for all the tiles. */
struct view joined(const struct graph *graph, struct view a);

/* codelets/residual.h */
void task_residual(struct graph *graph, struct region region, struct view a, struct view x,
                   struct view y);

/* B = alpha A^-1 B, or alpha B A^-1 */
void task_trsm(struct graph *graph, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct view a, struct view b);

/* A guarded solve, whose blocks these views become. */
void task_latrs(struct graph *graph, struct guarded_solve solve, struct view a, struct view largest,
                struct view factors, struct view x);

/* A = L L^H, or the first columns of that. Info counts from `offset`. */
void task_potrf(struct graph *graph, struct view a, int64_t offset);

/* B = alpha A B */
void task_trmm(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
               struct view a, struct view b);

/* C = alpha A B + beta C for a symmetric or Hermitian A given by a triangle. */
void task_symm(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
               struct view a, struct view b, double complex beta, struct view c);

/* Adds to y what the block (i, j) of such an A and its mirror image add to alpha A x. All three are
 * whole and plain. */
void task_symv(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
               struct view a, struct span i, struct span j, struct view x, struct view y);

/* C = W + W^H + beta C on a triangle, with W = alpha A B^H; or with transposes. */
void task_rank_2k(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                  struct view a, struct view b, double complex beta, struct view c);

/* On the lower triangle L: L^-1, and L^H L. */
void task_trtri(struct graph *graph, enum diag diag, struct view a);
void task_lauum(struct graph *graph, struct view a);

/* P A = L U for a column of tiles. The pivots are a column of integers, and count from offset + 1.
 */
void task_getrf(struct graph *graph, struct view a, struct view pivots, int64_t offset);

/* LAPACK's QR of one tile, by the kernels for batches. */
void task_geqrf(struct graph *graph, struct view a, struct view tau);

/* Applies `struct interchanges` to a column of tiles. */
void task_laswp(struct graph *graph, bool backward, struct view pivots, int64_t first,
                int64_t origin, struct view a);

/* Only those between `top`, the pivots' own rows from `first` on, and a cyclic part of the rows
 * that begin `gap` further down. */
void task_exchange(struct graph *graph, bool backward, struct view pivots, int64_t first,
                   struct view top, int64_t gap, struct view below);

/* Both are such a top, after different exchanges. `to` takes the rows whose pivots point into those
 * runs of the column's tiles. */
void task_merge_exchanges(struct graph *graph, struct view pivots, int64_t first,
                          struct cyclic_rows tiles, struct span runs, struct view from,
                          struct view to);

/* Incremental pivoting. The height of `side`, which takes the rest of L, is the inner block size.
 * With `trans` 'T' or 'C' the last two apply their elimination's transpose or adjoint. */
void task_tstrf(struct graph *graph, struct view u, struct view a, struct view side,
                struct view pivots);
void task_ssssm(struct graph *graph, int trans, struct view l, struct view side, struct view pivots,
                struct view top, struct view bottom);
void task_gessm(struct graph *graph, int trans, struct view l, struct view pivots, struct view a);

/* QR. All operands but T and tau may be columns of tiles, and a panel is not wide. `shape` is UPPER
 * for a triangle on a triangle, and GENERAL for a triangle on a square. cholqr may fail. */
void task_geqrt(struct graph *graph, double negligible, struct view a, struct view t);
void task_cholqr(struct graph *graph, struct view a, struct view t);
void task_unmqr(struct graph *graph, bool adjoint, struct view v, struct view t, struct view c);
void task_tpqrt(struct graph *graph, enum uplo shape, struct view r, struct view a, struct view t);
void task_tpmqrt(struct graph *graph, bool adjoint, enum uplo shape, struct view v, struct view t,
                 struct view top, struct view bottom);
void task_larft(struct graph *graph, struct view v, struct view tau, struct view t);
void task_extract_tau(struct graph *graph, struct view t, struct view tau);

/* Applies a rule to B. A is its input, or has no storage. */
void task_entrywise(struct graph *graph, struct entry_rule rule, struct view a, struct view b);

/* Adds each column of A to its accumulator, and adds a row of accumulators to a single one. */
void task_reduce(struct graph *graph, enum reduction_kind kind, struct region region, struct view a,
                 struct view accumulators);
void task_merge(struct graph *graph, enum reduction_kind kind, struct view accumulators,
                struct view total);

/* Adds X^H Y, column by column, to a row of accumulators. */
void task_dot(struct graph *graph, struct view x, struct view y, struct view accumulators);

void task_swap(struct graph *graph, struct view a, struct view b);

/* Copies a plain square A's diagonal to the column D, or with `sets` from it. */
void task_copy_diagonal(struct graph *graph, bool sets, struct view a, struct view d);

/* Each column of A and of B holds a matrix, with that leading dimension. B's is rows x cols, and
 * becomes alpha op(A) + beta B. */
struct batched_sum {
    int trans;
    int64_t rows, cols, lda, ldb;
    struct number alpha, beta;
};

void task_geadd_batch(struct graph *graph, struct batched_sum sum, struct view a, struct view b);

/* Fails at the first zero on A's diagonal. NOT_FINITE is for the result of ENTRY_UNIT_FACTOR.
 * Those before it let their own call finish. */
enum singularity {
    ZERO_PIVOT,
    ZERO_DIAGONAL,
    DEFICIENT_RANK,
    NOT_DEFINITE,
    UNORDERED,
    NEARLY_SINGULAR,
    SINGULAR_EQUATION,
    OVERFLOWED,
    NOT_FINITE,
    NOT_CONVERGED,
    NOT_REAL
};
void task_check_diagonal(struct graph *graph, enum singularity meaning, struct view a,
                         int64_t offset);

/* Fails with info 1 where a rule sets its flag. */
void task_check_bound(struct graph *graph, struct entry_rule rule, struct view a);

/* The rule that passes the upper triangle of an n x n Q^H Q only if it is within 1/2 of the
 * identity in norm. One more round of Cholesky QR then makes Q orthogonal to working precision. */
static inline struct entry_rule nearly_orthogonal(int64_t n)
{
    return (struct entry_rule){
        ENTRY_FLAG_BEYOND, {.uplo = UPPER}, number(0.5 / (double)n, 0), number(1, 0), 0};
}

struct tile_functions {
    tegula_tile_function *cpu;
    tegula_cuda_tile_function *cuda; /* may be NULL */
    void *user;
    const char *name; /* of its tasks */
};
enum { LONGEST_TASK_NAME = 31 };

/* Calls the caller's function on A, which begins at (row, col).
 */
void task_map(struct graph *graph, struct tile_functions functions, enum access access, int64_t row,
              int64_t col, struct view a);

/* ---- Products in 8-bit integers, as codelets/residues.h says */

/* A column of integers for each vector's planes, and a column with all their units. */
struct residues {
    struct view planes, units;
    bool conjugated;
};

/* The vectors are the columns of a stack. */
void task_residues(struct graph *graph, const struct basis *basis, struct view vectors,
                   struct residues out);

/* Fails if a vector of either stack of units must stay in floating point. */
void task_check_units(struct graph *graph, struct view of_a, struct view of_b);

struct integer_product {
    const struct basis *basis;
    int64_t terms;
    double complex alpha, beta;
    enum uplo uplo; /* of C */
    bool hermitian;
};

void task_gemm_int8(struct graph *graph, struct integer_product rule, struct residues a,
                    struct residues b, struct view c);

/* Each column of a view is a member. A role that is not played has NO_INPUT. */
void task_batch(struct graph *graph, const struct batch_run *members, double flops,
                const struct view views[ROLES], const enum access accesses[ROLES]);

#endif
