/* C = Q C or Q^H C for Q = I - V T V^H: unmqr after geqrt, and tpmqrt after tpqrt. */
#include "codelets/codelet.h"
#include "codelets/stack.h"
#include "codelets/strips.h"

struct application {
    bool adjoint;
    enum uplo shape; /* of V, after tpqrt */
};

static void multiply_by_t(const struct device *dev, bool adjoint, struct block t, struct block w)
{
    blas_quick_trmm(dev, adjoint ? LOWER : UPPER, NON_UNIT, adjoint ? adjoined(t) : t, w);
}

static void reflect_strip(const struct device *dev, const void *args, const struct block b[],
                          int64_t start, int64_t end)
{
    const bool adjoint = ((const struct application *)args)->adjoint;
    const struct block v = b[0], t = b[1], c = b[2].below ? b[2] : col_part(b[2], start, end);
    const int64_t k = t.rows, m = stack_rows(c);
    const struct block w = scratch(dev, c.precision, k, c.cols);
    const struct block v1 = v.rows >= k ? part(v, 0, 0, k, k) : scratch(dev, c.precision, k, k);
    if (v.rows < k)
        stack_gather(dev, LOWER, v, v1);
    stack_gather(dev, GENERAL, c, w);
    blas_quick_trmm(dev, UPPER, UNIT, adjoined(v1), w);
    stack_inner_product(dev, v, c, k, m, 1, w);
    multiply_by_t(dev, adjoint, t, w);
    stack_subtract_product(dev, v, w, k, m, c);
    blas_quick_trmm(dev, LOWER, UNIT, v1, w);
    stack_subtract(dev, w, c);
    if (v.rows < k)
        scratch_free(dev, v1);
    scratch_free(dev, w);
}

static void run_unmqr(const struct device *dev, const void *args, const struct block b[])
{
    enum { NARROWEST = 8, WIDEST = 256 };
    const int64_t cols = b[2].cols;
    take_strips(dev,
                (struct strips){reflect_strip, args, b, cols,
                                b[2].below ? cols : even_strips(dev, cols, NARROWEST, WIDEST)});
}

void task_unmqr(struct graph *graph, bool adjoint, struct view v, struct view t, struct view c)
{
    static struct kernel unmqr = {{.name = "unmqr", .class = UPDATE, .lane = BULK},
                                  .run = run_unmqr};
    submit_task(graph, &(struct task){.kernel = &unmqr,
                                      ARGS(application, adjoint, GENERAL),
                                      .flops = volume(4 * c.rows - t.rows, t.rows, c.cols),
                                      .step = v.col,
                                      OPERANDS({v, READ}, {t, READ}, {c, READ_WRITE})});
}

/* Here V is the identity on top of b[0], whose lower part holds other reflectors if it is a
 * triangle. */
static void run_tpmqrt(const struct device *dev, const void *args, const struct block b[])
{
    const struct application *x = args;
    const struct block t = b[1], top = b[2], bottom = b[3];
    const int64_t m = stack_rows(bottom);
    const struct block w = scratch(dev, t.precision, t.rows, top.cols);
    const struct block v = x->shape == UPPER ? scratch(dev, t.precision, m, t.rows) : b[0];
    if (x->shape == UPPER) {
        blas_set(dev, LOWER, 0, 0, v);
        stack_gather(dev, UPPER, b[0], v);
    }
    stack_gather(dev, GENERAL, top, w);
    stack_inner_product(dev, v, bottom, 0, m, 1, w);
    multiply_by_t(dev, x->adjoint, t, w);
    stack_subtract_product(dev, v, w, 0, m, bottom);
    stack_subtract(dev, w, top);
    if (x->shape == UPPER)
        scratch_free(dev, v);
    scratch_free(dev, w);
}

void task_tpmqrt(struct graph *graph, bool adjoint, enum uplo shape, struct view v, struct view t,
                 struct view top, struct view bottom)
{
    static struct kernel tpmqrt = {{.name = "tpmqrt", .class = UPDATE, .lane = BULK},
                                   .run = run_tpmqrt};
    submit_task(graph, &(struct task){.kernel = &tpmqrt,
                                      ARGS(application, adjoint, shape),
                                      .flops = volume(4 * v.rows + t.rows, t.rows, top.cols),
                                      .step = v.col,
                                      OPERANDS({v, READ}, {t, READ}, {top, READ_WRITE},
                                               {bottom, READ_WRITE})});
}
