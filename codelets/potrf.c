/* potrf: the Cholesky factorization of a diagonal tile. */
#include "codelets/codelet.h"

static void run(const struct device *dev, const struct args *x, const struct block b[])
{
    blas_potrf(dev, b[0], x->row);
}

void task_potrf(tegula_sequence *seq, struct view a, int64_t offset)
{
    static const struct kernel potrf = {
        {.name = "potrf",
         .class = PANEL,
         .failure = "the leading minor of order %lld is not positive definite"},
        run};
    submit_task(seq, &(struct task){.kernel = &potrf,
                                    .args = {.row = offset},
                                    .flops = volume(a.rows, a.rows, a.rows) / 3,
                                    .steps = (double)a.rows,
                                    .step = a.col,
                                    .operands = {{a, READ_WRITE}}});
}
