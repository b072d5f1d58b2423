/* trtri inverts a lower triangle L in place, and lauum replaces it by L^H L. */
#include "codelets/codelet.h"

struct trtri {
    enum diag diag;
};

static void run_trtri(const struct device *dev, const void *args, const struct block b[])
{
    const struct trtri *x = args;
    const struct block inverse = scratch(dev, b->precision, b->rows, b->rows);
    const struct region lower = {.uplo = LOWER,
                                 .diagonal = x->diag == UNIT ? WITHOUT_DIAGONAL : WITH_DIAGONAL};
    blas_set(dev, GENERAL, 0, 1, inverse);
    blas_trsm(dev, RIGHT, LOWER, x->diag, 1, b[0], inverse);
    blas_entrywise(dev, (struct entrywise){{ENTRY_COPY, .region = lower}, inverse, b[0], NULL});
    scratch_free(dev, inverse);
}

void task_trtri(struct graph *graph, enum diag diag, struct view a)
{
    static struct kernel trtri = {{.name = "trtri", .class = SOLVE, .lane = URGENT},
                                  .run = run_trtri};
    submit_task(graph, &(struct task){.kernel = &trtri,
                                      ARGS(trtri, diag),
                                      .flops = volume(a.rows, a.rows, a.rows) / 3,
                                      .serial_steps = (double)a.rows,
                                      .step = a.col,
                                      OPERANDS({a, READ_WRITE})});
}

static void run_lauum(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    const struct block l = scratch(dev, b->precision, b->rows, b->rows);
    blas_triangle(dev, LOWER, NON_UNIT, b[0], l);
    blas_rank_k(dev, true, LOWER, 1, adjoined(l), 0, b[0]);
    scratch_free(dev, l);
}

void task_lauum(struct graph *graph, struct view a)
{
    static struct kernel lauum = {{.name = "lauum", .class = UPDATE, .lane = BULK},
                                  .run = run_lauum};
    submit_task(graph, &(struct task){.kernel = &lauum,
                                      .flops = volume(a.rows, a.rows, a.rows) / 3,
                                      .step = a.col,
                                      OPERANDS({a, READ_WRITE})});
}
