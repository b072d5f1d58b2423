/* The QR factorization of a panel, as reflectors V and a triangle T with Q = I - V T V^H. geqrt
 * takes a stack of tiles, tpqrt a triangle on top of a square or another triangle, and larft forms
 * T for reflectors that come with LAPACK's tau. */
#include "codelets/codelet.h"
#include "codelets/stack.h"

static void run_geqrt(const struct device *dev, const void *negligible, const struct block b[])
{
    const struct block panel = stack_open(dev, b[1]);
    blas_geqrt(dev, *(const double *)negligible, panel, b[0]);
    stack_close(dev, panel, b[1]);
}

void task_geqrt(struct graph *graph, double negligible, struct view a, struct view t)
{
    static struct kernel geqrt = {{.name = "geqrt", .class = PANEL, .lane = URGENT},
                                  .run = run_geqrt};
    submit_task(graph, &(struct task){.kernel = &geqrt,
                                      .args = &negligible,
                                      .args_size = sizeof negligible,
                                      .flops = volume(3 * a.rows - t.rows, t.rows, a.cols),
                                      .serial_steps = 25 * (double)t.rows,
                                      .step = a.col,
                                      OPERANDS({t, WRITE}, {a, READ_WRITE})});
}

static void run_geqrf(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    const struct block tau = stack_open(dev, b[0]);
    blas_factor_alone(dev, BY_QR, b[1], tau);
    stack_close(dev, tau, b[0]);
}

void task_geqrf(struct graph *graph, struct view a, struct view tau)
{
    static struct kernel geqrf = {{.name = "geqrf", .class = PANEL, .lane = URGENT},
                                  .run = run_geqrf};
    submit_task(graph, &(struct task){.kernel = &geqrf,
                                      .flops = volume(3 * max64(a.rows, a.cols) - tau.rows,
                                                      tau.rows, tau.rows) *
                                               2 / 3,
                                      OPERANDS({tau, WRITE}, {a, READ_WRITE})});
}

struct tpqrt {
    enum uplo shape;
};

/* The zeros of the triangles stay zero, so the stacked pair's reflectors have the right shape. */
static void run_tpqrt(const struct device *dev, const void *args, const struct block b[])
{
    const struct tpqrt *x = args;
    const int64_t n = b[0].rows;
    const struct block pair = scratch(dev, b[0].precision, n + stack_rows(b[2]), n);
    const struct block top = row_part(pair, 0, n), bottom = row_part(pair, n, pair.rows);
    blas_set(dev, GENERAL, 0, 0, pair);
    stack_gather(dev, UPPER, b[1], top);
    stack_gather(dev, x->shape, b[2], bottom);
    blas_geqrt(dev, 0, pair, b[0]);
    stack_scatter(dev, UPPER, top, b[1], NULL);
    stack_scatter(dev, x->shape, bottom, b[2], NULL);
    scratch_free(dev, pair);
}

void task_tpqrt(struct graph *graph, enum uplo shape, struct view r, struct view a, struct view t)
{
    static struct kernel tpqrt = {{.name = "tpqrt", .class = PANEL, .lane = URGENT},
                                  .run = run_tpqrt};
    submit_task(graph, &(struct task){.kernel = &tpqrt,
                                      ARGS(tpqrt, shape),
                                      .flops = volume(3 * a.rows + 2 * a.cols, a.cols, a.cols),
                                      .serial_steps = 25 * (double)a.cols,
                                      .step = a.col,
                                      OPERANDS({t, WRITE}, {r, READ_WRITE}, {a, READ_WRITE})});
}

static void run_larft(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    const struct block v = stack_open(dev, b[0]);
    blas_larft(dev, v, b[1], b[2]);
    stack_drop(dev, v, b[0]);
}

void task_larft(struct graph *graph, struct view v, struct view tau, struct view t)
{
    static struct kernel larft = {{.name = "larft", .class = SOLVE, .lane = URGENT},
                                  .run = run_larft};
    submit_task(graph, &(struct task){.kernel = &larft,
                                      .flops = volume(v.rows + v.cols, v.cols, v.cols),
                                      .serial_steps = (double)v.cols,
                                      .step = v.col,
                                      OPERANDS({v, READ}, {tau, READ}, {t, WRITE})});
}

static void run_tau(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    blas_copy(dev, GENERAL, diagonal_part(b[0]), b[1]);
}

void task_extract_tau(struct graph *graph, struct view t, struct view tau)
{
    static struct kernel extract = {{.name = "tau", .class = STREAM, .lane = URGENT},
                                    .run = run_tau};
    submit_task(graph, &(struct task){.kernel = &extract, OPERANDS({t, READ}, {tau, WRITE})});
}
