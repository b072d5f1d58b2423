/* gemm: the product of two general tiles. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_gemm(dev, x->alpha, b[0], b[1], x->beta, b[2]);
}

void task_gemm(tegula_sequence *seq, double complex alpha, struct view a, struct view b,
               double complex beta, struct view c)
{
    static const struct kernel gemm = {{.name = "gemm", .class = UPDATE}, run};
    submit_task(seq, &(struct task){
                         .kernel = &gemm,
                         .args = {.alpha = alpha, .beta = beta},
                         .flops = 2 * volume(c.rows, c.cols, a.cols),
                         .step = a.col,
                         .operands = {{a, READ}, {b, READ}, {c, beta == 0 ? WRITE : READ_WRITE}}});
}
