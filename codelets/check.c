/* check: tests of a tile's entries whose only outcome is LAPACK's info. */
#include "codelets/codelet.h"

struct check {
    int64_t offset;
};

static void run_zero(const struct device *dev, const void *args, const struct block b[])
{
    const struct check *x = args;
    blas_check_diagonal(dev, (struct diagonal_check){ZERO, b[0], x->offset, NULL});
}

// clang-format off
#define CHECK(finishes, text) {{.name = "check", .class = STREAM, .lane = URGENT, .failure = (text), \
    .finishes_anyway = (finishes)}, .run = run_zero}
// clang-format on

void task_check_diagonal(struct graph *graph, enum singularity meaning, struct view a,
                         int64_t offset)
{
    static struct kernel kernels[] = {
        [ZERO_PIVOT] = CHECK(true, "the matrix is singular: pivot %lld is exactly zero"),
        [ZERO_DIAGONAL] =
            CHECK(true, "the matrix is singular: diagonal entry %lld of its triangle is zero"),
        [DEFICIENT_RANK] = CHECK(true, "the matrix does not have full rank: diagonal entry %lld of "
                                       "its triangular factor is zero"),
        [NOT_DEFINITE] =
            CHECK(true, "the matrix lacks full rank, or is not positive semidefinite (info %lld)"),
        [UNORDERED] =
            CHECK(true, "some eigenvalues are too close to be put in that order (info %lld)"),
        [NEARLY_SINGULAR] = CHECK(true, "the matrix is singular, or nearly so: the result may be "
                                        "inaccurate, or none may exist (info %lld)"),
        [SINGULAR_EQUATION] = CHECK(true, "the equation is singular, or nearly so: the solution is "
                                          "that of a nearby one (info %lld)"),
        [OVERFLOWED] = CHECK(true, "the result has overflowed (info %lld)"),
        [NOT_FINITE] = CHECK(false, "a matrix is not finite: it holds NaN or Inf (info %lld)"),
        [NOT_CONVERGED] = CHECK(false, "the QR iteration has not converged (info %lld)"),
        [NOT_REAL] = CHECK(false, "the matrix has a negative eigenvalue, so the result is not "
                                  "real: call the complex routine (info %lld)"),
    };
    submit_task(graph, &(struct task){.kernel = &kernels[meaning],
                                      ARGS(check, offset),
                                      .step = a.col,
                                      OPERANDS({a, READ})});
}

static void run_bound(const struct device *dev, const void *rule, const struct block b[])
{
    const struct block flag =
        blas_flag(dev, &(struct entrywise){*(const struct entry_rule *)rule, .out = b[0]}, 1);
    scratch_free(dev, flag);
}

void task_check_bound(struct graph *graph, struct entry_rule rule, struct view a)
{
    static struct kernel check = {
        {.name = "check",
         .class = STREAM,
         .lane = URGENT,
         .failure = "an entry is too large for the precision that it is converted to (info %lld)"},
        .run = run_bound};
    submit_task(graph, &(struct task){.kernel = &check,
                                      .args = &rule,
                                      .args_size = sizeof rule,
                                      .step = a.col,
                                      OPERANDS({a, READ})});
}
