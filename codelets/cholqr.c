/* cholqr: geqrt's result for a tall panel by two rounds of Cholesky QR, which are nearly all gemm,
 * and then Householder reconstruction (Ballard and others, 2014). If the first round does not come
 * close to orthogonal, it reports failure and leaves the panel as it was. So it does if the panel
 * may be a triangle already, which reflectors keep exactly. */
#include "codelets/codelet.h"
#include "codelets/stack.h"

/* The upper triangle of R = Q^H Q, with zeros below. */
static void gram(const struct device *dev, struct block q, struct block r)
{
    blas_set(dev, GENERAL, 0, 0, r);
    blas_rank_k(dev, true, UPPER, 1, adjoined(q), 0, r);
}

static void scale_by(const struct device *dev, struct block factors, struct block a)
{
    blas_entrywise(dev,
                   (struct entrywise){{ENTRY_MULTIPLY, .region.uplo = UPPER}, factors, a, NULL});
}

/* Given Q = q r2^-1 and R = r, with Q - [S; 0] = V U for signs S: T = -U S V1^-H, and R becomes S
 * R. */
static void reconstruct(const struct device *dev, struct block q, struct block r2, struct block r,
                        struct block t)
{
    const int64_t n = q.cols;
    const struct block top = row_part(q, 0, n), signs = scratch(dev, q.precision, n, 1);
    blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, r2, top);
    blas_signed_lu(dev, top, signs);
    blas_quick_trmm(dev, UPPER, NON_UNIT, top, r2);
    blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, r2, row_part(q, n, q.rows));
    blas_triangle(dev, UPPER, NON_UNIT, top, t);
    scale_by(dev, transposed(signs), t);
    blas_trsm(dev, RIGHT, UPPER, UNIT, -1, adjoined(top), t);
    scale_by(dev, signs, r);
    blas_copy(dev, UPPER, r, top);
    scratch_free(dev, signs);
}

/* LAPACK does not reflect a single real entry. */
static void drop_last_reflector(const struct device *dev, struct block square, struct block t)
{
    const int64_t last = t.cols - 1;
    blas_set(dev, GENERAL, 0, 0, col_part(t, last, t.cols));
    blas_entrywise(dev, (struct entrywise){{ENTRY_AFFINE, {.uplo = GENERAL}, .alpha.re = -1},
                                           .out = part(square, last, last, 1, 1)});
}

static void factor(const struct device *dev, struct block a, struct block t)
{
    const int64_t n = a.cols;
    const struct block q = scratch(dev, a.precision, stack_rows(a), n);
    const struct block r1 = scratch(dev, q.precision, n, n), r2 = scratch(dev, q.precision, n, n);
    stack_gather(dev, GENERAL, a, q);
    gram(dev, q, r1);
    blas_try_potrf(dev, adjoined(r1));
    blas_trsm(dev, RIGHT, UPPER, NON_UNIT, 1, r1, q);
    gram(dev, q, r2);
    const struct entrywise tests[] = {
        {nearly_orthogonal(n), .out = r2},
        {{ENTRY_FLAG_ZERO, .region.uplo = GENERAL}, .out = part(q, 1, 0, q.rows > 1, 1)}};
    const struct block flag = blas_flag(dev, tests, COUNT_OF(tests));
    info_is_final(dev->worker);
    blas_try_potrf(dev, adjoined(r2));
    blas_quick_trmm(dev, UPPER, NON_UNIT, r2, r1);
    reconstruct(dev, q, r2, r1, t);
    if (q.rows == n && !is_complex(q.precision))
        drop_last_reflector(dev, q, t);
    stack_scatter(dev, GENERAL, q, a, (int *)flag.data);
    scratch_free(dev, flag);
    scratch_free(dev, r2);
    scratch_free(dev, r1);
    scratch_free(dev, q);
}

/* A panel that is nearly square is seldom conditioned well enough for single precision. */
static void run(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    const int64_t m = stack_rows(b[1]), n = b[1].cols;
    if (!is_single(b[1].precision) || m >= 2 * n) {
        factor(dev, b[1], b[0]);
        return;
    }
    const enum precision twice = double_precision(b[1].precision);
    const struct block a = scratch(dev, twice, m, n), t = scratch(dev, twice, n, n);
    stack_gather(dev, GENERAL, b[1], a);
    factor(dev, a, t);
    stack_scatter(dev, GENERAL, a, b[1], NULL);
    blas_copy(dev, GENERAL, t, b[0]);
    scratch_free(dev, t);
    scratch_free(dev, a);
}

void task_cholqr(struct graph *graph, struct view a, struct view t)
{
    static struct kernel cholqr = {
        {.name = "cholqr",
         .class = PANEL,
         .lane = URGENT,
         .failure = "the panel is too ill-conditioned for Cholesky QR (info %lld)"},
        .run = run};
    submit_task(graph, &(struct task){.kernel = &cholqr,
                                      .flops = 4 * volume(a.rows + a.cols, a.cols, a.cols),
                                      .serial_steps = 12 * (double)a.cols,
                                      .step = a.col,
                                      OPERANDS({t, WRITE}, {a, READ_WRITE})});
}
