/* gemm: the product of two general tiles. */
#include "codelets/codelet.h"

struct gemm {
    double complex alpha, beta;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct gemm *x = args;
    blas_gemm(dev, x->alpha, b[0], b[1], x->beta, b[2]);
}

void task_gemm(struct graph *graph, double complex alpha, struct view a, struct view b,
               double complex beta, struct view c)
{
    static struct kernel gemm = {{.name = "gemm", .class = UPDATE, .lane = BULK}, .run = run};
    submit_task(
        graph, &(struct task){.kernel = &gemm,
                              ARGS(gemm, alpha, beta),
                              .flops = 2 * volume(c.rows, c.cols, a.cols),
                              .step = a.col,
                              OPERANDS({a, READ}, {b, READ}, {c, beta == 0 ? WRITE : READ_WRITE})});
}
