/* reduce: a tile's share of a norm or a determinant. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_reduce(dev, (struct reduction){x->variant, x->rule.region, false, b[0], b[1]});
}

static void run_merge(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_reduce(dev, (struct reduction){
                         .kind = x->variant, .merges = true, .in = transposed(b[0]), .out = b[1]});
}

void task_reduce(tegula_sequence *seq, enum reduction_kind kind, struct region region,
                 struct view a, struct view accumulators)
{
    static const struct kernel reduce = {{.name = "reduce", .class = STREAM}, run};
    submit_task(seq, &(struct task){.kernel = &reduce,
                                    .args = {.variant = kind, .rule.region = region},
                                    .step = a.col,
                                    .operands = {{a, READ}, {accumulators, READ_WRITE}}});
}

void task_merge(tegula_sequence *seq, enum reduction_kind kind, struct view accumulators,
                struct view total)
{
    static const struct kernel merge = {{.name = "reduce", .class = STREAM}, run_merge};
    submit_task(seq, &(struct task){.kernel = &merge,
                                    .args = {.variant = kind},
                                    .operands = {{accumulators, READ}, {total, READ_WRITE}}});
}
