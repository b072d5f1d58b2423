/* trsm: a triangular solve with many right-hand sides. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_trsm(dev, x->side, x->uplo, x->diag, x->alpha, b[0], b[1]);
}

void task_trsm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct view a, struct view b)
{
    static const struct kernel trsm = {{.name = "trsm", .class = SOLVE}, run};
    submit_task(seq,
                &(struct task){.kernel = &trsm,
                               .args = {.side = side, .uplo = uplo, .diag = diag, .alpha = alpha},
                               .flops = volume(b.rows, b.cols, a.rows),
                               .steps = (double)a.rows,
                               .step = a.col,
                               .operands = {{a, READ}, {b, READ_WRITE}}});
}
