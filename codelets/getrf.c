/* getrf: the LU factorization of a panel with partial pivoting. laswp: its row interchanges. */
#include "codelets/codelet.h"
#include "codelets/stack.h"

static void run_getrf(const struct device *dev, const struct args *x, const struct block b[])
{
    const struct block panel = stack_open(dev, b[1]);
    blas_getrf(dev, panel, b[0], x->row);
    stack_close(dev, panel, b[1]);
}

void task_getrf(tegula_sequence *seq, struct view a, struct view pivots, int64_t offset)
{
    static const struct kernel getrf = {{.name = "getrf", .class = PANEL}, run_getrf};
    const int64_t k = min64(a.rows, a.cols);
    submit_task(seq,
                &(struct task){.kernel = &getrf,
                               .args = {.row = offset},
                               .flops = volume(max64(a.rows, a.cols), k, k) - volume(k, k, k) / 3,
                               .steps = 10 * (double)k,
                               .step = a.col,
                               .operands = {{pivots, WRITE}, {a, READ_WRITE}}});
}

static void run_laswp(const struct device *dev, const struct args *x, const struct block b[])
{
    const struct block pivots = stack_open(dev, b[0]);
    blas_interchange(dev, (struct interchanges){pivots, x->col, x->row, .backward = x->variant},
                     b[1]);
    stack_drop(dev, pivots, b[0]);
}

void task_laswp(tegula_sequence *seq, bool backward, struct view pivots, int64_t first,
                int64_t origin, struct view a)
{
    static const struct kernel laswp = {{.name = "laswp", .class = STREAM}, run_laswp};
    submit_task(seq, &(struct task){.kernel = &laswp,
                                    .args = {.variant = backward, .row = origin, .col = first},
                                    .step = first,
                                    .operands = {{pivots, READ}, {a, READ_WRITE}}});
}

static void run_exchange(const struct device *dev, const struct args *x, const struct block b[])
{
    struct block both = b[1];
    both.below = &b[2];
    blas_interchange(
        dev, (struct interchanges){b[0], x->row, x->row, x->variant, b[1].rows, x->col, x->comb},
        both);
}

void task_exchange(tegula_sequence *seq, bool backward, struct view pivots, int64_t first,
                   struct view top, struct view below)
{
    static const struct kernel laswp = {{.name = "laswp", .class = STREAM}, run_exchange};
    submit_task(
        seq, &(struct task){.kernel = &laswp,
                            .args = {.variant = backward,
                                     .row = first,
                                     .col = below.row - top.row,
                                     .comb = below.comb},
                            .step = first,
                            .operands = {{pivots, READ}, {top, READ_WRITE}, {below, READ_WRITE}}});
}
