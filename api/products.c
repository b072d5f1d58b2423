/* The BLAS products: general, symmetric and Hermitian, of matrices and of vectors. */
#include "api/operands.h"
#include "api/vectors.h"

static bool is_hermitian(const struct call *call)
{
    return call->name[0] == 'h';
}

/* A complex rank update transposes its operands in its own way only. */
static int check_rank_trans(struct call *call, int position, bool hermitian, tegula_trans trans)
{
    if (!is_complex(call->precision))
        return check_trans(call, position, trans);
    return check_flag(call, position, "trans", (int)trans, hermitian ? "NC" : "NT");
}

int tile_gemm(struct call *call, tegula_trans transa, tegula_trans transb, double complex alpha,
              tegula_matrix *A, tegula_matrix *B, double complex beta, tegula_matrix *C)
{
    const int op_a = check_trans(call, 2, transa), op_b = check_trans(call, 3, transb);
    const struct view a = through(op_a, call_matrix(call, 5, "A", A, READ));
    check_scalar(call, 4, "alpha", alpha, false);
    const struct view b = through(op_b, call_matrix(call, 6, "B", B, READ));
    check_shape(call, 6, "op(B)", b, a.cols, b.cols);
    check_scalar(call, 7, "beta", beta, false);
    const struct view c = call_matrix(call, 8, "C", C, READ_WRITE);
    check_shape(call, 8, "C", c, a.rows, b.cols);
    return RUN(call, gemm, alpha, a, b, beta, c);
}

int tile_symm(struct call *call, tegula_side side, tegula_uplo uplo, double complex alpha,
              tegula_matrix *A, tegula_matrix *B, double complex beta, tegula_matrix *C)
{
    const enum side from = check_side(call, 2, side);
    const enum uplo triangle = check_uplo(call, 3, uplo);
    const struct view a = call_matrix(call, 5, "A", A, READ);
    check_scalar(call, 4, "alpha", alpha, false);
    check_square(call, 5, "A", a);
    const struct view b = call_matrix(call, 6, "B", B, READ);
    check_shape(call, 6, "B", b, from == LEFT ? a.rows : b.rows, from == LEFT ? b.cols : a.rows);
    check_scalar(call, 7, "beta", beta, false);
    const struct view c = call_matrix(call, 8, "C", C, READ_WRITE);
    check_shape(call, 8, "C", c, b.rows, b.cols);
    return RUN(call, symm, is_hermitian(call), from, triangle, alpha, a, b, beta, c);
}
SAME_ENTRY(tile_hemm, tile_symm)

/* A rank-2k update has B, which moves the later arguments on by one. */
int tile_syr2k(struct call *call, tegula_uplo uplo, tegula_trans trans, double complex alpha,
               tegula_matrix *A, tegula_matrix *B, double complex beta, tegula_matrix *C)
{
    const bool hermitian = is_hermitian(call), has_b = strchr(call->name, '2');
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const struct view given = call_matrix(call, 5, "A", A, READ);
    const int op = check_rank_trans(call, 3, hermitian, trans);
    check_scalar(call, 4, "alpha", alpha, hermitian && !has_b);
    const struct view a = through(op, given),
                      b = has_b ? through(op, call_matrix(call, 6, "B", B, READ)) : a;
    check_shape(call, 6, "op(B)", b, a.rows, a.cols);
    check_scalar(call, 6 + has_b, "beta", beta, hermitian);
    const struct view c = call_matrix(call, 7 + has_b, "C", C, READ_WRITE);
    check_shape(call, 7 + has_b, "C", c, a.rows, a.rows);
    const bool started = call_start(call);
    if (started && has_b)
        rank_2k(&call->graph, hermitian, triangle, alpha, a, b, beta, c);
    else if (started)
        rank_k(&call->graph, hermitian, triangle, alpha, a, beta, c);
    return call_close(call);
}
SAME_ENTRY(tile_her2k, tile_syr2k)

int array_gemm(struct call *call, tegula_trans transa, tegula_trans transb, int64_t m, int64_t n,
               int64_t k, double complex alpha, const void *a, int64_t lda, const void *b,
               int64_t ldb, double complex beta, void *c, int64_t ldc)
{
    const int op_a = check_trans(call, 1, transa), op_b = check_trans(call, 2, transb);
    check_sizes(call, 3, m, n);
    check_size(call, 5, "k", k);
    call_tiles(call, m, k, n, gpus_of(a) & gpus_of(b) & gpus_of(c));
    const struct view A = call_array_through(call, 7, "a", op_a, a, m, k, lda),
                      B = call_array_through(call, 9, "b", op_b, b, k, n, ldb);
    const struct view C = call_array(call, 12, "c", c, m, n, ldc, READ_WRITE);
    call->ignores_inputs = alpha == 0;
    return RUN(call, gemm, alpha, A, B, beta, C);
}

int array_symm(struct call *call, tegula_side side, tegula_uplo uplo, int64_t m, int64_t n,
               double complex alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
               double complex beta, void *c, int64_t ldc)
{
    const enum side from = check_side(call, 1, side);
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const int64_t order = from == LEFT ? m : n;
    check_sizes(call, 3, m, n);
    call_tiles(call, order, order, from == LEFT ? n : m, gpus_of(a));
    const struct view A = call_array(call, 6, "a", a, order, order, lda, READ),
                      B = call_array(call, 8, "b", b, m, n, ldb, READ);
    const struct view C = call_array(call, 11, "c", c, m, n, ldc, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, A);
    call->ignores_inputs = alpha == 0;
    return RUN(call, symm, is_hermitian(call), from, triangle, alpha, A, B, beta, C);
}
SAME_ENTRY(array_hemm, array_symm)

/* All four rank updates. */
static int update_array(struct call *call, bool has_b, tegula_uplo uplo, tegula_trans trans,
                        int64_t n, int64_t k, double complex alpha, const void *a, int64_t lda,
                        const void *b, int64_t ldb, double complex beta, void *c, int64_t ldc)
{
    const bool hermitian = is_hermitian(call);
    const enum uplo triangle = check_uplo(call, 1, uplo);
    const int op = check_rank_trans(call, 2, hermitian, trans);
    check_size(call, 3, "n", n);
    check_size(call, 4, "k", k);
    call_tiles(call, n, k, has_b ? k : 0, gpus_of(a));
    const struct view A = call_array_through(call, 6, "a", op, a, n, k, lda);
    const struct view B = has_b ? call_array_through(call, 8, "b", op, b, n, k, ldb) : A;
    const struct view C = call_array(call, has_b ? 11 : 9, "c", c, n, n, ldc, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, C);
    call->ignores_inputs = alpha == 0;
    const bool started = call_start(call);
    if (started && has_b)
        rank_2k(&call->graph, hermitian, triangle, alpha, A, B, beta, C);
    else if (started)
        rank_k(&call->graph, hermitian, triangle, alpha, A, beta, C);
    return call_close(call);
}

int array_gemv(struct call *call, tegula_trans trans, int64_t m, int64_t n, double complex alpha,
               const void *a, int64_t lda, const void *x, int64_t incx, double complex beta,
               void *y, int64_t incy)
{
    const int op = check_trans(call, 1, trans);
    check_sizes(call, 2, m, n);
    call_tiles(call, m, n, 1, gpus_of(a));
    const struct view A = through(op, call_array(call, 5, "a", a, m, n, lda, READ));
    const struct vector X = call_vector(call, 7, "x", x, A.cols, incx, READ),
                        Y = call_vector(call, 10, "y", y, A.rows, incy, READ_WRITE);
    call->ignores_inputs = alpha == 0;
    if (call_start(call) && m > 0 && n > 0) { /* the BLAS leaves y alone then */
        const struct view result = vector_open(&call->graph, Y);
        gemm(&call->graph, alpha, A, vector_open(&call->graph, X), beta, result);
        vector_close(&call->graph, result, Y);
    }
    return call_close(call);
}

int array_symv(struct call *call, tegula_uplo uplo, int64_t n, double complex alpha, const void *a,
               int64_t lda, const void *x, int64_t incx, double complex beta, void *y, int64_t incy)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    call_tiles(call, n, n, 1, gpus_of(a));
    const struct view A = call_array(call, 4, "a", a, n, n, lda, READ);
    const struct vector X = call_vector(call, 6, "x", x, n, incx, READ),
                        Y = call_vector(call, 9, "y", y, n, incy, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, A);
    call->ignores_inputs = alpha == 0;
    if (call_start(call)) {
        const struct view result = vector_open(&call->graph, Y);
        symm(&call->graph, is_hermitian(call), LEFT, triangle, alpha, A,
             vector_open(&call->graph, X), beta, result);
        vector_close(&call->graph, result, Y);
    }
    return call_close(call);
}
SAME_ENTRY(array_hemv, array_symv)

int tile_syrk(struct call *call, tegula_uplo uplo, tegula_trans trans, double complex alpha,
              tegula_matrix *A, double complex beta, tegula_matrix *C)
{
    return tile_syr2k(call, uplo, trans, alpha, A, NULL, beta, C);
}
SAME_ENTRY(tile_herk, tile_syrk)

int array_syrk(struct call *call, tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
               double complex alpha, const void *a, int64_t lda, double complex beta, void *c,
               int64_t ldc)
{
    return update_array(call, false, uplo, trans, n, k, alpha, a, lda, NULL, 0, beta, c, ldc);
}

int array_herk(struct call *call, tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
               double alpha, const void *a, int64_t lda, double beta, void *c, int64_t ldc)
{
    return update_array(call, false, uplo, trans, n, k, alpha, a, lda, NULL, 0, beta, c, ldc);
}

int array_syr2k(struct call *call, tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                double complex alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
                double complex beta, void *c, int64_t ldc)
{
    return update_array(call, true, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

int array_her2k(struct call *call, tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                double complex alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
                double beta, void *c, int64_t ldc)
{
    return update_array(call, true, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
