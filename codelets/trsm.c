/* trsm: a triangular solve with many right-hand sides. */
#include "codelets/codelet.h"

struct trsm {
    enum side side;
    enum uplo uplo;
    enum diag diag;
    double complex alpha;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct trsm *x = args;
    blas_trsm(dev, x->side, x->uplo, x->diag, x->alpha, b[0], b[1]);
}

void task_trsm(struct graph *graph, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct view a, struct view b)
{
    static struct kernel trsm = {{.name = "trsm", .class = SOLVE, .lane = URGENT}, .run = run};
    submit_task(graph, &(struct task){.kernel = &trsm,
                                      ARGS(trsm, side, uplo, diag, alpha),
                                      .flops = volume(b.rows, b.cols, a.rows),
                                      .serial_steps = (double)a.rows,
                                      .step = a.col,
                                      OPERANDS({a, READ}, {b, READ_WRITE})});
}
