/* trmm: the product with a triangle. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_trmm(dev, LEFT, x->uplo, x->diag, x->alpha, b[0], b[1]);
}

void task_trmm(tegula_sequence *seq, enum uplo uplo, enum diag diag, double complex alpha,
               struct view a, struct view b)
{
    static const struct kernel trmm = {{.name = "trmm", .class = UPDATE}, run};
    submit_task(seq, &(struct task){.kernel = &trmm,
                                    .args = {.uplo = uplo, .diag = diag, .alpha = alpha},
                                    .flops = volume(b.rows, b.cols, a.rows),
                                    .step = a.col,
                                    .operands = {{a, READ}, {b, READ_WRITE}}});
}
