/* check: tests of a tile's entries whose only outcome is LAPACK's info. */
#include "codelets/codelet.h"

static void run_zero(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_check_diagonal(dev, (struct diagonal_check){ZERO, b[0], x->row, NULL});
}

void task_check_diagonal(tegula_sequence *seq, enum singularity meaning, struct view a,
                         int64_t offset)
{
    static const struct kernel kernels[] = {
        [ZERO_PIVOT] = {{"check", STREAM, "the matrix is singular: pivot %lld is exactly zero",
                         true},
                        run_zero},
        [ZERO_DIAGONAL] = {{"check", STREAM,
                            "the matrix is singular: diagonal entry %lld of its triangle is zero",
                            false},
                           run_zero},
        [DEFICIENT_RANK] = {{"check", STREAM,
                             "the matrix does not have full rank: diagonal entry %lld of its "
                             "triangular factor is zero",
                             true},
                            run_zero},
    };
    submit_task(seq, &(struct task){.kernel = &kernels[meaning],
                                    .args = {.row = offset},
                                    .step = a.col,
                                    .operands = {{a, READ}}});
}

static void run_bound(const struct device *dev, const struct args *x, const struct block b[])
{
    const struct block flag = blas_flag(dev, x->rule, b[0]);
    scratch_free(dev, flag);
}

void task_check_bound(tegula_sequence *seq, struct entry_rule rule, struct view a)
{
    static const struct kernel check = {
        {"check", STREAM,
         "an entry is too large for the precision that it is converted to (info %lld)", false},
        run_bound};
    submit_task(
        seq, &(struct task){
                 .kernel = &check, .args = {.rule = rule}, .step = a.col, .operands = {{a, READ}}});
}
