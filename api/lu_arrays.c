/* LU at the array level. */
#include "api/lu.h"

#include <inttypes.h>

static enum tile_shape shape_for(enum pivoting pivoting)
{
    return pivoting == PARTIAL ? TALL_LU : LARGE;
}

/* Partial pivoting gives `ipiv`, and incremental pivoting `lu`. */
static int array_getrf(enum pivoting pivoting, enum precision precision, int64_t m, int64_t n,
                       void *a, int64_t lda, int *ipiv, tegula_lu **lu)
{
    struct call call;
    clear_lu(lu);
    call_open_array(&call, precision, pivoting == PARTIAL ? "getrf" : "getrf_incpiv");
    check_size(&call, 1, "m", m);
    check_pivot_range(&call, 1, m);
    check_size(&call, 2, "n", n);
    call_tiles(&call, shape_for(pivoting), m, n, lies_on_gpu(a));
    const struct view A = call_array(&call, 3, "a", a, m, n, lda, READ_WRITE);
    call_require(&call, pivoting == PARTIAL || lu, 5, "lu is NULL");
    run_getrf(&call, pivoting, A,
              pivoting == PARTIAL ? call_pivots(&call, 5, ipiv, min64(m, n), WRITE).pivots
                                  : NO_INPUT,
              NULL, lu);
    return close_with_lu(&call, lu);
}

static int array_gesv(enum pivoting pivoting, enum precision precision, int64_t n, int64_t nrhs,
                      void *a, int64_t lda, int *ipiv, tegula_lu **lu, void *b, int64_t ldb)
{
    struct call call;
    clear_lu(lu);
    call_open_array(&call, precision, pivoting == PARTIAL ? "gesv" : "gesv_incpiv");
    check_size(&call, 1, "n", n);
    check_size(&call, 2, "nrhs", nrhs);
    call_tiles(&call, shape_for(pivoting), n, max64(n, nrhs), lies_on_gpu(a));
    const struct view A = call_array(&call, 3, "a", a, n, n, lda, READ_WRITE);
    const struct view pivots =
        pivoting == PARTIAL ? call_pivots(&call, 5, ipiv, n, WRITE).pivots : NO_INPUT;
    const struct view B = call_sides(&call, 6, b, n, nrhs, ldb);
    run_getrf(&call, pivoting, A, pivots, &B, lu);
    return close_with_lu(&call, lu);
}

static int array_getrs(enum pivoting pivoting, enum precision precision, tegula_trans trans,
                       int64_t n, int64_t nrhs, const void *a, int64_t lda, const int *ipiv,
                       const tegula_lu *lu, void *b, int64_t ldb)
{
    struct call call;
    call_open_array(&call, precision, pivoting == PARTIAL ? "getrs" : "getrs_incpiv");
    const int op = check_trans(&call, 1, trans);
    check_size(&call, 2, "n", n);
    check_size(&call, 3, "nrhs", nrhs);
    const bool on_gpu = lies_on_gpu(a);
    const enum tile_shape shape = on_gpu && nrhs <= FEW_VECTORS ? ONE_PASS : SQUARE;
    call_tiles(&call, pivoting == PARTIAL ? shape : LARGE, n, max64(n, nrhs), on_gpu);
    const struct view A = call_array(&call, 4, "a", a, n, n, lda, READ);
    const struct lu partial =
        pivoting == PARTIAL ? call_pivots(&call, 6, ipiv, n, READ) : (struct lu){0};
    const struct lu *factors = pivoting == PARTIAL ? &partial : call_lu(&call, 6, lu, A);
    const struct view B = call_sides(&call, 7, b, n, nrhs, ldb);
    if (call_start(&call))
        getrs(&call.graph, op, A, factors, B);
    return call_close(&call);
}

/* LAPACK is not told the number of rows: it is the highest that the pivots name. */
static int array_laswp(enum precision precision, int64_t n, void *a, int64_t lda, int64_t k1,
                       int64_t k2, const int *ipiv, int64_t incx)
{
    struct call call;
    call_open_array(&call, precision, "laswp");
    const int64_t count = k1 < 1 || k2 < k1 || incx == 0 ? 0 : k2 - k1 + 1,
                  step = incx < 0 ? -max64(incx, -INT64_MAX) : max64(1, incx);
    check_size(&call, 1, "n", n);
    call_require(&call, lda >= 1, 3, "lda is %" PRId64 ", but must be at least 1", lda);
    call_require(&call, k1 >= 1, 4, "k1 is %" PRId64 ", but must be at least 1", k1);
    call_require(&call, k2 <= min64(lda, INT32_MAX), 5,
                 "k2 is %" PRId64 ", beyond the leading dimension", k2);
    check_host_pointer(&call, 6, "ipiv", ipiv, count);
    call_require(&call, step <= INT32_MAX, 7, "incx is out of range");
    const int *first = count > 0 && !call.status ? ipiv + k1 - 1 : NULL;
    check_pivots(&call, 6, first, count, step, lda);
    int64_t rows = count > 0 ? k2 : 0;
    for (int64_t k = 0; k < count && first; k++)
        rows = max64(rows, first[k * step]);
    const struct view A = call_array(&call, 2, "a", a, rows, n, lda, READ_WRITE);
    const struct view pivots = transpose(
        call_wrap(&call, 6, (struct layout){INTEGER, 1, count, call.tiling}, first, step, READ));
    if (call_start(&call))
        laswp(&call.graph, incx < 0, pivots, k1 - 1, A);
    return call_close(&call);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T and R are types
#define DEFINE_GETRF(function, name, P, T, R)                                                      \
    int function(int64_t m, int64_t n, T *a, int64_t lda, int *ipiv)                               \
    {                                                                                              \
        return array_getrf(PARTIAL, P, m, n, a, lda, ipiv, NULL);                                  \
    }
IN_ALL_PRECISIONS(DEFINE_GETRF, getrf)

#define DEFINE_GETRF_INCPIV(function, name, P, T, R)                                               \
    int function(int64_t m, int64_t n, T *a, int64_t lda, tegula_lu **lu)                          \
    {                                                                                              \
        return array_getrf(INCREMENTAL, P, m, n, a, lda, NULL, lu);                                \
    }
IN_ALL_PRECISIONS(DEFINE_GETRF_INCPIV, getrf_incpiv)

#define DEFINE_GETRS(function, name, P, T, R)                                                      \
    int function(tegula_trans trans, int64_t n, int64_t nrhs, const T *a, int64_t lda,             \
                 const int *ipiv, T *b, int64_t ldb)                                               \
    {                                                                                              \
        return array_getrs(PARTIAL, P, trans, n, nrhs, a, lda, ipiv, NULL, b, ldb);                \
    }
IN_ALL_PRECISIONS(DEFINE_GETRS, getrs)

#define DEFINE_GETRS_INCPIV(function, name, P, T, R)                                               \
    int function(tegula_trans trans, int64_t n, int64_t nrhs, const T *a, int64_t lda,             \
                 const tegula_lu *lu, T *b, int64_t ldb)                                           \
    {                                                                                              \
        return array_getrs(INCREMENTAL, P, trans, n, nrhs, a, lda, NULL, lu, b, ldb);              \
    }
IN_ALL_PRECISIONS(DEFINE_GETRS_INCPIV, getrs_incpiv)

#define DEFINE_GESV(function, name, P, T, R)                                                       \
    int function(int64_t n, int64_t nrhs, T *a, int64_t lda, int *ipiv, T *b, int64_t ldb)         \
    {                                                                                              \
        return array_gesv(PARTIAL, P, n, nrhs, a, lda, ipiv, NULL, b, ldb);                        \
    }
IN_ALL_PRECISIONS(DEFINE_GESV, gesv)

#define DEFINE_GESV_INCPIV(function, name, P, T, R)                                                \
    int function(int64_t n, int64_t nrhs, T *a, int64_t lda, tegula_lu **lu, T *b, int64_t ldb)    \
    {                                                                                              \
        return array_gesv(INCREMENTAL, P, n, nrhs, a, lda, NULL, lu, b, ldb);                      \
    }
IN_ALL_PRECISIONS(DEFINE_GESV_INCPIV, gesv_incpiv)

#define DEFINE_LASWP(function, name, P, T, R)                                                      \
    int function(int64_t n, T *a, int64_t lda, int64_t k1, int64_t k2, const int *ipiv,            \
                 int64_t incx)                                                                     \
    {                                                                                              \
        return array_laswp(P, n, a, lda, k1, k2, ipiv, incx);                                      \
    }
IN_ALL_PRECISIONS(DEFINE_LASWP, laswp)
// NOLINTEND(bugprone-macro-parentheses)
