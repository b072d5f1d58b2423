/* LAPACK's drivers for the SVD, and for least squares by it. */
#include "compat/lapack/dispatch.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int gesvd(enum prefix p, void *const x[])
{
    if (INT(9) < 1 || INT(11) < 1 || INT(13) < smaller(INT(3), INT(4)) * (has_two_parts(p) ? 3 : 5))
        return REFUSED;
    return TYPED(gesvd, LETTER(1), LETTER(2), INT(3), INT(4), x[5], INT(6), x[7], x[8], INT(9),
                 x[10], INT(11));
}

static int gesdd(enum prefix p, void *const x[])
{
    if (INT(8) < 1 || INT(10) < 1)
        return REFUSED;
    return TYPED(gesdd, LETTER(1), INT(2), INT(3), x[4], INT(5), x[6], x[7], INT(8), x[9], INT(10));
}

/* As LAPACK documents it. */
static struct workspace gesdd_workspace(enum prefix p, void *const x[])
{
    const int64_t k = smaller(INT(2), INT(3)), longer = larger(INT(2), INT(3));
    const bool real = !has_two_parts(p);
    int64_t least = real ? 4 * k * k + 6 * k + longer : k * k + 2 * k + longer;
    if (is_letter(LETTER(1), 'N'))
        least = real ? 3 * k + larger(longer, 7 * k) : 2 * k + longer;
    else if (is_letter(LETTER(1), 'O'))
        least = real ? 3 * k + larger(longer, 5 * k * k + 4 * k) : 2 * k * k + 2 * k + longer;
    else if (is_letter(LETTER(1), 'S'))
        least = real ? 4 * k * k + 7 * k : k * k + 3 * k;
    return (struct workspace){{12}, {larger(1, least)}};
}

/* gelsd and gelss begin with the same twelve arguments. */
static bool lacks_workspace(void *const x[])
{
    return INT(12) < 3 * smaller(INT(1), INT(2));
}

static int solve(enum prefix p, void *const x[], void *a, int64_t lda, double rcond)
{
    int64_t rank = 0;

    const int status =
        TYPED(gelsd, INT(1), INT(2), INT(3), a, lda, x[6], INT(7), x[8], rcond, &rank);
    if (status >= 0)
        *(integer *)x[10] = (integer)rank;
    return status;
}

static int gelsd(enum prefix p, void *const x[])
{
    return lacks_workspace(x) ? REFUSED : solve(p, x, x[4], INT(5), REAL(9));
}

/* It also leaves the right singular vectors in A, and takes an rcond of 0 as it is. */
static int gelss(enum prefix p, void *const x[])
{
    const int64_t m = INT(1), n = INT(2), ld = larger(1, m);
    const double given = REAL(9), rcond = given < 0 ? (p == S || p == C ? FLT_EPSILON : DBL_EPSILON)
                                          : given > 0 ? given
                                                      : FLT_MIN;
    if (m < 0 || n < 0 || INT(5) < ld || INT(7) < larger(ld, n) || INT(3) < 0 || !(given < 1) ||
        lacks_workspace(x))
        return REFUSED;
    char *copy = malloc((size_t)(ld * n + 1) * bytes_in_entry(p));
    for (size_t j = 0, size = bytes_in_entry(p); j < (size_t)n && copy; j++)
        memcpy(copy + j * (size_t)ld * size, (char *)x[4] + j * (size_t)INT(5) * size,
               (size_t)m * size);
    const int status = copy ? solve(p, x, copy, ld, rcond) : REFUSED;
    free(copy);
    return status ? status
                  : TYPED(gesvd, TEGULA_NO_VECTORS, TEGULA_OVERWRITING_VECTORS, m, n, x[4], INT(5),
                          x[8], NULL, 1, NULL, 1);
}

/* The complex ones have rwork before info. */
#define EXPORT_DRIVER(name, real_count, complex_count, ...)                                        \
    EXPORT_REAL(name, real_count, name, __VA_ARGS__, .passes = SPECTRAL_PASSES,                    \
                .info = (real_count))                                                              \
    EXPORT_COMPLEX(name, complex_count, name, __VA_ARGS__, .passes = SPECTRAL_PASSES,              \
                   .info = (complex_count))

EXPORT_DRIVER(gesvd, 14, 15, {3, 4, 4}, .lwork = 13)
EXPORT_DRIVER(gesdd, 14, 15, {2, 3, 3}, .workspace = gesdd_workspace)
EXPORT_DRIVER(gelsd, 14, 15, {1, 2, 2}, .lwork = 12)
EXPORT_DRIVER(gelss, 13, 14, {1, 2, 2}, .lwork = 12)
