/* potrf: the Cholesky factorization of a diagonal tile, with the solve for any rows below it. */
#include "codelets/codelet.h"

struct potrf {
    int64_t offset;
};

static void run(const struct device *dev, const void *args, const struct block b[])
{
    const struct potrf *x = args;
    blas_potrf(dev, b[0], x->offset);
}

void task_potrf(struct graph *graph, struct view a, int64_t offset)
{
    static struct kernel potrf = {
        {.name = "potrf",
         .class = PANEL,
         .lane = URGENT,
         .failure = "the leading minor of order %lld is not positive definite"},
        .run = run};
    submit_task(graph, &(struct task){.kernel = &potrf,
                                      ARGS(potrf, offset),
                                      .flops = volume(3 * a.rows - 2 * a.cols, a.cols, a.cols) / 3,
                                      .serial_steps = (double)a.cols,
                                      .step = a.col,
                                      OPERANDS({a, READ_WRITE})});
}
