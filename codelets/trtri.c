/* trtri inverts a lower triangle L in place, and lauum replaces it by L^H L. */
#include "codelets/codelet.h"

struct trtri {
    enum diag diag;
};

/* [A 0; B C]^-1 has -C^-1 B A^-1 in its corner. */
static void invert(const struct device *dev, enum diag diag, struct block l, struct block room)
{
    const int64_t n = l.rows, half = round_up(n / 2, dev->adapter->trti2_order);
    if (dev->worker->status)
        return;
    if (n <= dev->adapter->trti2_order) {
        const struct block inverse = part(room, 0, 0, n, n);
        const struct region lower = {.uplo = LOWER,
                                     .diagonal = diag == UNIT ? WITHOUT_DIAGONAL : WITH_DIAGONAL};
        dev->adapter->trti2(dev, diag, l, inverse);
        blas_entrywise(dev, (struct entrywise){{ENTRY_COPY, .region = lower}, inverse, l, NULL});
        return;
    }
    const struct block a = part(l, 0, 0, half, half), b = part(l, half, 0, n - half, half),
                       c = part(l, half, half, n - half, n - half);
    blas_trsm(dev, RIGHT, LOWER, diag, -1, a, b);
    blas_trsm(dev, LEFT, LOWER, diag, 1, c, b);
    invert(dev, diag, a, room);
    invert(dev, diag, c, room);
}

static void run_trtri(const struct device *dev, const void *args, const struct block b[])
{
    const struct trtri *x = args;
    const int64_t order = dev->adapter->trti2_order;
    const struct block room = scratch(dev, b->precision, order, order);
    invert(dev, x->diag, b[0], room);
    scratch_free(dev, room);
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
