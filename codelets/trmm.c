/* trmm: the product with a triangle. */
#include "codelets/codelet.h"

struct trmm {
    enum uplo uplo;
    enum diag diag;
    double complex alpha;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct trmm *x = args;
    blas_trmm(dev, LEFT, x->uplo, x->diag, x->alpha, b[0], b[1]);
}

void task_trmm(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
               struct view a, struct view b)
{
    static struct kernel trmm = {{.name = "trmm", .class = UPDATE, .lane = BULK}, .run = run};
    submit_task(graph, &(struct task){.kernel = &trmm,
                                      ARGS(trmm, uplo, diag, alpha),
                                      .flops = volume(b.rows, b.cols, a.rows),
                                      .step = a.col,
                                      OPERANDS({a, READ}, {b, READ_WRITE})});
}
