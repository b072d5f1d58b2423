/* The QR factorization of a panel, as reflectors V and a triangle T with Q = I - V T V^H. geqrt
 * takes a stack of tiles, tpqrt a triangle on top of a square or another triangle, and larft forms
 * T for reflectors that come with LAPACK's tau. */
#include "codelets/codelet.h"
#include "codelets/stack.h"

static void run_geqrt(const struct device *dev, const struct args *x, const struct block b[])
{
    (void)x;
    const struct block panel = stack_open(dev, b[1]);
    blas_geqrt(dev, panel, b[0]);
    stack_close(dev, panel, b[1]);
}

void task_geqrt(tegula_sequence *seq, struct view a, struct view t)
{
    static const struct kernel geqrt = {{.name = "geqrt", .class = PANEL}, run_geqrt};
    submit_task(seq, &(struct task){.kernel = &geqrt,
                                    .flops = volume(3 * a.rows - t.rows, t.rows, a.cols),
                                    .steps = 25 * (double)t.rows,
                                    .step = a.col,
                                    .operands = {{t, WRITE}, {a, READ_WRITE}}});
}

/* The zeros of the triangles stay zero, so the stacked pair's reflectors have the right shape. */
static void run_tpqrt(const struct device *dev, const struct args *x, const struct block b[])
{
    const int64_t n = b[0].rows;
    const struct block pair = scratch(dev, b[0].precision, n + stack_rows(b[2]), n);
    const struct block top = row_part(pair, 0, n), bottom = row_part(pair, n, pair.rows);
    blas_set(dev, GENERAL, 0, 0, pair);
    stack_gather(dev, UPPER, b[1], top);
    stack_gather(dev, x->uplo, b[2], bottom);
    blas_geqrt(dev, pair, b[0]);
    stack_scatter(dev, UPPER, top, b[1], NULL);
    stack_scatter(dev, x->uplo, bottom, b[2], NULL);
    scratch_free(dev, pair);
}

void task_tpqrt(tegula_sequence *seq, enum uplo shape, struct view r, struct view a, struct view t)
{
    static const struct kernel tpqrt = {{.name = "tpqrt", .class = PANEL}, run_tpqrt};
    submit_task(seq, &(struct task){.kernel = &tpqrt,
                                    .args = {.uplo = shape},
                                    .flops = volume(3 * a.rows + 2 * a.cols, a.cols, a.cols),
                                    .steps = 25 * (double)a.cols,
                                    .step = a.col,
                                    .operands = {{t, WRITE}, {r, READ_WRITE}, {a, READ_WRITE}}});
}

static void run_larft(const struct device *dev, const struct args *x, const struct block b[])
{
    (void)x;
    const struct block v = stack_open(dev, b[0]);
    blas_larft(dev, v, b[1], b[2]);
    stack_drop(dev, v, b[0]);
}

void task_larft(tegula_sequence *seq, struct view v, struct view tau, struct view t)
{
    static const struct kernel larft = {{.name = "larft", .class = SOLVE}, run_larft};
    submit_task(seq, &(struct task){.kernel = &larft,
                                    .flops = volume(v.rows + v.cols, v.cols, v.cols),
                                    .steps = (double)v.cols,
                                    .step = v.col,
                                    .operands = {{v, READ}, {tau, READ}, {t, WRITE}}});
}

static void run_tau(const struct device *dev, const struct args *x, const struct block b[])
{
    (void)x;
    blas_copy(dev, GENERAL, diagonal_part(b[0]), b[1]);
}

void task_extract_tau(tegula_sequence *seq, struct view t, struct view tau)
{
    static const struct kernel extract = {{.name = "lacpy", .class = STREAM}, run_tau};
    submit_task(seq, &(struct task){.kernel = &extract, .operands = {{t, READ}, {tau, WRITE}}});
}
