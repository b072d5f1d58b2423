/* LU at the array level. */
#include "api/lu.h"

#include <inttypes.h>

/* Partial pivoting gives `ipiv`, and incremental pivoting `lu`. */
static int getrf_on_arrays(struct call *call, enum pivoting pivoting, int64_t m, int64_t n, void *a,
                           int64_t lda, int *ipiv, tegula_lu **lu)
{
    clear_lu(lu);
    check_size(call, 1, "m", m);
    check_pivot_range(call, 1, m);
    check_size(call, 2, "n", n);
    call_tiles(call, m, n, 0, gpus_of(a));
    const struct view A = call_array(call, 3, "a", a, m, n, lda, READ_WRITE);
    call_require(call, pivoting == PARTIAL || lu, 5, "lu is NULL");
    run_getrf(call, pivoting, A,
              pivoting == PARTIAL ? call_pivots(call, 5, ipiv, min64(m, n), WRITE).pivots
                                  : NO_INPUT,
              NULL, lu);
    return close_with_lu(call, lu);
}

static int gesv_on_arrays(struct call *call, enum pivoting pivoting, int64_t n, int64_t nrhs,
                          void *a, int64_t lda, int *ipiv, tegula_lu **lu, void *b, int64_t ldb)
{
    clear_lu(lu);
    check_size(call, 1, "n", n);
    check_size(call, 2, "nrhs", nrhs);
    call_tiles(call, n, n, nrhs, gpus_of(a));
    const struct view A = call_array(call, 3, "a", a, n, n, lda, READ_WRITE);
    const struct view pivots =
        pivoting == PARTIAL ? call_pivots(call, 5, ipiv, n, WRITE).pivots : NO_INPUT;
    const struct view B = call_sides(call, 6, b, n, nrhs, ldb);
    run_getrf(call, pivoting, A, pivots, &B, lu);
    return close_with_lu(call, lu);
}

static int getrs_on_arrays(struct call *call, enum pivoting pivoting, tegula_trans trans, int64_t n,
                           int64_t nrhs, const void *a, int64_t lda, const int *ipiv,
                           const tegula_lu *lu, void *b, int64_t ldb)
{
    const int op = check_trans(call, 1, trans);
    check_size(call, 2, "n", n);
    check_size(call, 3, "nrhs", nrhs);
    call_tiles(call, n, n, nrhs, gpus_of(a));
    const struct view A = call_array(call, 4, "a", a, n, n, lda, READ);
    const struct lu partial =
        pivoting == PARTIAL ? call_pivots(call, 6, ipiv, n, READ) : (struct lu){0};
    const struct lu *factors = pivoting == PARTIAL ? &partial : call_lu(call, 6, lu, A);
    const struct view B = call_sides(call, 7, b, n, nrhs, ldb);
    return RUN(call, getrs, op, A, factors, B);
}

/* LAPACK is not told the number of rows: it is the highest that the pivots name. */
int array_laswp(struct call *call, int64_t n, void *a, int64_t lda, int64_t k1, int64_t k2,
                const int *ipiv, int64_t incx)
{
    const int64_t count = k1 < 1 || k2 < k1 || incx == 0 ? 0 : k2 - k1 + 1,
                  step = incx < 0 ? -max64(incx, -INT64_MAX) : max64(1, incx);
    check_size(call, 1, "n", n);
    call_require(call, lda >= 1, 3, "lda is %" PRId64 ", but must be at least 1", lda);
    call_require(call, k1 >= 1, 4, "k1 is %" PRId64 ", but must be at least 1", k1);
    call_require(call, k2 <= min64(lda, INT32_MAX), 5,
                 "k2 is %" PRId64 ", beyond the leading dimension", k2);
    check_host_pointer(call, 6, "ipiv", ipiv, count);
    call_require(call, step <= INT32_MAX, 7, "incx is out of range");
    const int *first = count > 0 && !call->status ? ipiv + k1 - 1 : NULL;
    check_pivots(call, 6, first, count, step, lda);
    int64_t rows = count > 0 ? k2 : 0;
    for (int64_t k = 0; k < count && first; k++)
        rows = max64(rows, first[k * step]);
    const struct view A = call_array(call, 2, "a", a, rows, n, lda, READ_WRITE);
    const struct view pivots = transpose(
        call_wrap(call, 6, (struct layout){INTEGER, 1, count, call->tiling}, first, step, READ));
    return RUN(call, laswp, incx < 0, pivots, k1 - 1, A);
}

int array_getrf(struct call *call, int64_t m, int64_t n, void *a, int64_t lda, int *ipiv)
{
    return getrf_on_arrays(call, PARTIAL, m, n, a, lda, ipiv, NULL);
}

int array_getrf_incpiv(struct call *call, int64_t m, int64_t n, void *a, int64_t lda,
                       tegula_lu **lu)
{
    return getrf_on_arrays(call, INCREMENTAL, m, n, a, lda, NULL, lu);
}

int array_getrs(struct call *call, tegula_trans trans, int64_t n, int64_t nrhs, const void *a,
                int64_t lda, const int *ipiv, void *b, int64_t ldb)
{
    return getrs_on_arrays(call, PARTIAL, trans, n, nrhs, a, lda, ipiv, NULL, b, ldb);
}

int array_getrs_incpiv(struct call *call, tegula_trans trans, int64_t n, int64_t nrhs,
                       const void *a, int64_t lda, const tegula_lu *lu, void *b, int64_t ldb)
{
    return getrs_on_arrays(call, INCREMENTAL, trans, n, nrhs, a, lda, NULL, lu, b, ldb);
}

int array_gesv(struct call *call, int64_t n, int64_t nrhs, void *a, int64_t lda, int *ipiv, void *b,
               int64_t ldb)
{
    return gesv_on_arrays(call, PARTIAL, n, nrhs, a, lda, ipiv, NULL, b, ldb);
}

int array_gesv_incpiv(struct call *call, int64_t n, int64_t nrhs, void *a, int64_t lda,
                      tegula_lu **lu, void *b, int64_t ldb)
{
    return gesv_on_arrays(call, INCREMENTAL, n, nrhs, a, lda, NULL, lu, b, ldb);
}
