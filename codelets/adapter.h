/* The table through which kernels' bodies reach a device. cpu/ and cuda/ each fill one in.
 *
 * blas.c has already made each output plain, neither transposed nor conjugated, and dealt with
 * empty blocks. A triangle is named as it appears after the block's transposition. */
#ifndef TEGULA_CODELETS_ADAPTER_H
#define TEGULA_CODELETS_ADAPTER_H

#include "codelets/band.h"
#include "codelets/batch/run.h"
#include "codelets/bisection.h"
#include "codelets/entry_rules.h"
#include "codelets/guarded_solve.h"
#include "codelets/pivoting/steps.h"
#include "codelets/residual.h"
#include "codelets/residues.h"
#include "codelets/schur/steps.h"
#include "codelets/secular.h"
#include "codelets/sparse.h"
#include "scheduler/base/error.h"
#include "scheduler/runtime/kernel.h"

#include <complex.h>

struct taylor_sums;
struct front_sweep;
struct front_work;

struct device {
    const struct adapter *adapter;
    struct worker *worker;
};

struct adapter {
    /* Workspace, usable by what is launched between the two calls. NULL if there is no room. */
    void *(*allocate)(const struct device *, int64_t bytes);
    void (*release)(const struct device *, void *);

    void (*entrywise)(const struct device *, const struct entrywise *);
    void (*entrywise_batch)(const struct device *, const struct entrywise *, const struct batch *);
    void (*reduce)(const struct device *, const struct reduction *);
    void (*interchange)(const struct device *, const struct interchanges *, struct block stack);
    void (*check_diagonal)(const struct device *, const struct diagonal_check *);

    void (*gemm)(const struct device *, double complex alpha, struct block a, struct block b,
                 double complex beta, struct block c);
    /* The same, but no sum of more than about a thousand terms is formed in one run. */
    void (*long_gemm)(const struct device *, double complex alpha, struct block a, struct block b,
                      double complex beta, struct block c);
    void (*residual)(const struct device *, const struct residual *);
    void (*symv)(const struct device *, const struct two_sided *);
    void (*rank_k)(const struct device *, bool hermitian, enum uplo, double complex alpha,
                   struct block a, double complex beta, struct block c);
    void (*trsm)(const struct device *, enum side, enum uplo, enum diag, double complex alpha,
                 struct block a, struct block b);
    /* The largest triangle that trsm gets, unless it solves for so few columns with alpha = 1. */
    int64_t trsm_order, trsv_columns;
    void (*trmm)(const struct device *, enum side, enum uplo, enum diag, double complex alpha,
                 struct block a, struct block b);
    int64_t full_trmm_order[2]; /* up to which gemm is quicker, in double and in single */

    /* The vectors are the columns of the stack. */
    void (*residues)(const struct device *, const struct basis *, struct block stack,
                     const struct planes *);
    void (*residue_product)(const struct device *, const struct basis *,
                            const struct residue_product *);

    /* Writes the lower triangle of `inverse`, for an L of that order at most. */
    void (*trti2)(const struct device *, enum diag, struct block l, struct block inverse);
    int64_t trti2_order;

    /* These take plain blocks. potrf returns its info as scratch, unless the diagonal shows any
     * failure. */
    struct block (*potrf)(const struct device *, enum uplo, struct block a);
    /* The same for the first columns of any lower triangle, if it returns true. It may be NULL. */
    bool (*potrf_panel)(const struct device *, struct block a);
    void (*getrf)(const struct device *, struct block a, struct block pivots);
    void (*signed_lu)(const struct device *, struct block a, struct block signs);
    void (*geqrt)(const struct device *, double negligible, struct block a, struct block t);

    void (*latrs)(const struct device *, const struct guarded_solve *);

    /* The eigensolver's, on plain blocks but for a stack V; codelets/spectral.h says what they do.
     */
    void (*chase)(const struct device *, const struct chase *);
    void (*apply_sweeps)(const struct device *, bool adjoint, struct block v, struct block c);
    void (*solve_leaves)(const struct device *, const struct leaves *);
    void (*merge_rows)(const struct device *, const struct merge *, enum merge_phase, int64_t first,
                       int64_t count);
    void (*merge_matrix)(const struct device *, const struct merge *, int64_t row, int64_t col,
                         struct block part);
    void (*bisect)(const struct device *, const struct bisection *);

    /* The Schur form's, as codelets/schur/steps.h says. */
    void (*hessenberg)(const struct device *, const struct hessenberg_panel *);
    void (*bulges)(const struct device *, const struct bulges *, struct block h, struct block u);
    void (*transform)(const struct device *, const struct transformation *, struct block u,
                      struct block c);
    void (*schur_step)(const struct device *, const struct schur_step *);
    void (*taylor_sums)(const struct device *, const struct taylor_sums *);

    /* Those of codelets/pivoting/steps.h. */
    void (*pivoted_panel)(const struct device *, const struct pivoted_panel *);
    void (*column_step)(const struct device *, const struct column_step *);

    /* The worker's info, if it has one, becomes 1 if any member fails. */
    void (*batch)(const struct device *, const struct batch_run *);

    /* The sparse solvers', as codelets/sparse.h says. */
    void (*spmv)(const struct device *, const struct sparse_product *);
    void (*sptrsv)(const struct device *, const struct sparse_solve *);
    void (*copy_indexed)(const struct device *, const struct indexed_copy *);
    void (*vector_pass)(const struct device *, const struct vector_pass *);
    void (*scalar_work)(const struct device *, const struct scalar_work *);

    /* The multifrontal method's, as codelets/fronts/steps.h says. */
    void (*fronts)(const struct device *, const struct front_work *);
    void (*front_sweep)(const struct device *, const struct front_sweep *);
};

/* The type of a member, for the operations that have files of their own. */
#define OPERATION(name) __typeof__(*(struct adapter){0}.name)

/* NULL, with the worker's status set, if the device cannot be prepared. */
const struct adapter *cpu_adapter(struct worker *worker);
const struct adapter *cuda_adapter(struct worker *worker);

/* A scalar in the form that a BLAS routine of some precision reads through a pointer. */
union scalar {
    _Alignas(16) double complex z;
    float complex c;
};

static inline union scalar scalar(enum precision precision, double complex value)
{
    return is_single(precision) ? (union scalar){.c = (float complex)value}
                                : (union scalar){.z = value};
}

#define SCALAR(block, value) ((const union scalar[]){scalar((block).precision, value)})

/* BLAS's letter for how a block relates to its memory. */
static inline char op_of(struct block a)
{
    return (char)(!a.transposed ? 'N' : a.conjugated ? 'C' : 'T');
}

/* The block as it lies in memory, and the name there of one of its triangles. */
static inline struct block stored(struct block a)
{
    a.conjugated = false;
    return a.transposed ? transposed(a) : a;
}

static inline enum uplo stored_uplo(struct block a, enum uplo uplo)
{
    return a.transposed ? flip(uplo) : uplo;
}

/* Whether a block is a column that the vector routines can take, with vector_step between entries.
 */
static inline bool is_vector(struct block a)
{
    return a.cols == 1 && !a.conjugated;
}

static inline int vector_step(struct block a)
{
    return a.transposed ? (int)a.ld : 1;
}

static inline struct number number_of(double complex z)
{
    return number(creal(z), cimag(z));
}

#endif
