/* Products and solves with a triangle. */
#include "algorithms/latrs.h"
#include "api/operands.h"
#include "api/vectors.h"

struct triangle {
    enum uplo stored, uplo; /* before and after the transposition */
    int trans;
    enum diag diag;
};

/* Three arguments in a row. */
static struct triangle check_triangle(struct call *call, int position, tegula_uplo uplo,
                                      tegula_trans trans, tegula_diag diag)
{
    const enum uplo stored = check_uplo(call, position, uplo);
    const int op = check_trans(call, position + 1, trans);
    return (struct triangle){stored, op == 'N' ? stored : flip(stored), op,
                             check_diag(call, position + 2, diag)};
}

int tile_trsm(struct call *call, tegula_side side, tegula_uplo uplo, tegula_trans trans,
              tegula_diag diag, double complex alpha, tegula_matrix *A, tegula_matrix *B)
{
    const enum side from = check_side(call, 2, side);
    const struct triangle t = check_triangle(call, 3, uplo, trans, diag);
    const struct view a = call_matrix(call, 7, "A", A, READ);
    check_scalar(call, 6, "alpha", alpha, false);
    check_square(call, 7, "A", a);
    const struct view b = call_matrix(call, 8, "B", B, READ_WRITE);
    check_shape(call, 8, "B", b, from == LEFT ? a.rows : b.rows, from == LEFT ? b.cols : a.rows);
    return RUN(call, (is_named(call, "trsm") ? trsm : trmm), from, t.uplo, t.diag, alpha,
               through(t.trans, a), b);
}
SAME_ENTRY(tile_trmm, tile_trsm)

int array_trsm(struct call *call, tegula_side side, tegula_uplo uplo, tegula_trans trans,
               tegula_diag diag, int64_t m, int64_t n, double complex alpha, const void *a,
               int64_t lda, void *b, int64_t ldb)
{
    const enum side from = check_side(call, 1, side);
    const struct triangle t = check_triangle(call, 2, uplo, trans, diag);
    const int64_t order = from == LEFT ? m : n;
    check_sizes(call, 5, m, n);
    call_tiles(call, order, order, from == LEFT ? n : m, gpus_of(a));
    const struct view A = call_array(call, 8, "a", a, order, order, lda, READ),
                      B = call_array(call, 10, "b", b, m, n, ldb, READ_WRITE);
    call_triangle(call, t.stored, t.diag, A);
    call->ignores_inputs = alpha == 0;
    return RUN(call, (is_named(call, "trsm") ? trsm : trmm), from, t.uplo, t.diag, alpha,
               through(t.trans, A), B);
}
SAME_ENTRY(array_trmm, array_trsm)

int array_trsv(struct call *call, tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n,
               const void *a, int64_t lda, void *x, int64_t incx)
{
    const struct triangle t = check_triangle(call, 1, uplo, trans, diag);
    check_size(call, 4, "n", n);
    call_tiles(call, n, n, 1, gpus_of(a));
    const struct view A = call_array(call, 5, "a", a, n, n, lda, READ);
    const struct vector X = call_vector(call, 7, "x", x, n, incx, READ_WRITE);
    call_triangle(call, t.stored, t.diag, A);
    if (call_start(call)) {
        const struct view result = vector_open(&call->graph, X);
        trsm(&call->graph, LEFT, t.uplo, t.diag, 1, through(t.trans, A), result);
        vector_close(&call->graph, result, X);
    }
    return call_close(call);
}

static int run_latrs(struct call *call, struct triangle t, struct view a, double complex shift,
                     struct view x, int position, void *scale)
{
    const struct view scales = call_reals(call, position, "scale", scale, x.cols, WRITE);
    return RUN(call, latrs, t.uplo, t.diag, through(t.trans, a), shift, x, scales);
}

int tile_latrs(struct call *call, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
               tegula_matrix *A, double complex shift, tegula_matrix *X, double *scale)
{
    const struct triangle t = check_triangle(call, 2, uplo, trans, diag);
    const struct view a = call_matrix(call, 5, "A", A, READ);
    check_square(call, 5, "A", a);
    check_scalar(call, 6, "shift", shift, false);
    const struct view x = call_matrix(call, 7, "X", X, READ_WRITE);
    check_shape(call, 7, "X", x, a.rows, x.cols);
    return run_latrs(call, t, a, shift, x, 8, scale);
}

int array_latrs(struct call *call, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                int64_t n, int64_t nrhs, const void *a, int64_t lda, double complex shift, void *x,
                int64_t ldx, void *scale)
{
    const struct triangle t = check_triangle(call, 1, uplo, trans, diag);
    check_size(call, 4, "n", n);
    check_size(call, 5, "nrhs", nrhs);
    call_tiles(call, n, n, nrhs, gpus_of(a));
    const struct view A = call_array(call, 6, "a", a, n, n, lda, READ),
                      X = call_array(call, 9, "x", x, n, nrhs, ldx, READ_WRITE);
    call_triangle(call, t.stored, t.diag, A);
    return run_latrs(call, t, A, shift, X, 11, scale);
}
