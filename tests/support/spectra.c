#include "tests/support/spectra.h"

#include <lapacke.h>

static struct array hermitian_part(char precision, struct array a)
{
    return converted(precision, combination(0.5, a, 0.5, op('C', a)));
}

struct array random_hermitian(char precision, int64_t n)
{
    return hermitian_part(precision, random_array(precision, n, n));
}

struct array random_unitary(char precision, int64_t order)
{
    const int n = (int)order;
    const struct array q = converted('Z', random_array(precision, n, n)),
                       tau = filled('Z', n, 1, 0);
    assert_success(LAPACKE_zgeqrf(LAPACK_COL_MAJOR, n, n, q.data, (int)q.ld, tau.data));
    assert_success(LAPACKE_zungqr(LAPACK_COL_MAJOR, n, n, n, q.data, (int)q.ld, tau.data));
    return q;
}

struct array similar(char precision, struct array a)
{
    const struct array q = random_unitary(precision, a.rows);
    return product(product(q, a), op('C', q));
}

struct array rotated(char precision, struct array a)
{
    return hermitian_part(precision, similar(precision, a));
}

struct array reference_values(struct array a)
{
    const struct array copy = converted('Z', a), w = filled('D', a.rows, 1, 0);
    assert_success(
        LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', (int)a.rows, copy.data, (int)copy.ld, w.data));
    return w;
}

struct array scaled_columns(struct array z, struct array w)
{
    const struct array result = converted('Z', z);
    for (int64_t j = 0; j < z.cols; j++)
        for (int64_t i = 0; i < z.rows; i++)
            set(result, i, j, get(z, i, j) * creal(get(w, j, 0)));
    return result;
}

void assert_eigenpairs(struct array a, struct array w, struct array z)
{
    const double unit = (double)max64(1, a.rows) * epsilon(z.precision), norm = one_norm(a);
    const double residual = one_norm(combination(1, product(a, z), -1, scaled_columns(z, w)));
    assert_below(residual == 0 ? 0 : residual / norm / unit, THRESHOLD);
    assert_orthonormal(z.precision, z);
}

void assert_values(struct array w, struct array reference, int64_t first)
{
    const int64_t n = reference.rows;
    for (int64_t i = 0; i < w.rows; i++) {
        const double norm = fmax(cabs(get(reference, 0, 0)), cabs(get(reference, n - 1, 0))),
                     error = cabs(get(w, i, 0) - get(reference, first + i, 0));
        assert_below(error == 0 ? 0 : error / norm / ((double)n * epsilon(w.precision)), THRESHOLD);
        assert_true(i == 0 || creal(get(w, i - 1, 0)) <= creal(get(w, i, 0)));
    }
}

struct array applied(char side, char trans, struct array q, struct array c)
{
    return side == 'L' ? product(op(trans, q), c) : product(c, op(trans, q));
}

double awkward_entry(int style)
{
    const double x = random_uniform(), digit = (double)random_below(3);
    return style == 0   ? x
           : style == 1 ? digit
           : style == 2 ? digit + 1e-14 * x
           : style == 3 ? x * pow(10, -(double)random_below(20))
           : style == 4 ? x * pow(10, -(double)random_below(300))
           : style == 5 ? 1
                        : 1e-8 * x;
}

static struct array reference_singular_values(struct array a)
{
    const struct array copy = converted('Z', a), s = filled('D', min64(a.rows, a.cols), 1, 0);
    assert_success(LAPACKE_zgesdd(LAPACK_COL_MAJOR, 'N', (int)a.rows, (int)a.cols, copy.data,
                                  (int)copy.ld, s.data, NULL, 1, NULL, 1));
    return s;
}

void assert_singular_values(struct array s, struct array a)
{
    const struct array reference = reference_singular_values(a);
    for (int64_t k = 0; k < s.rows; k++) {
        const double value = creal(get(s, k, 0)), error = fabs(value - creal(get(reference, k, 0)));
        assert_true(value >= 0 && (k == 0 || value <= creal(get(s, k - 1, 0))));
        assert_below(error == 0 ? 0
                                : error / creal(get(reference, 0, 0)) /
                                      ((double)max64(a.rows, a.cols) * epsilon(a.precision)),
                     THRESHOLD);
    }
}

void assert_orthonormal(char precision, struct array q)
{
    assert_below(one_norm(combination(1, product(op('C', q), q), -1, identity('Z', q.cols))) /
                     ((double)max64(1, q.rows) * epsilon(precision)),
                 THRESHOLD);
}

void assert_svd(struct array a, struct array s, struct array u, struct array vt)
{
    const int64_t k = min64(a.rows, a.cols);
    const double error = one_norm(combination(
        1, product(scaled_columns(block_of(u, 0, 0, u.rows, k), s), block_of(vt, 0, 0, k, vt.cols)),
        -1, a));
    assert_below(error == 0
                     ? 0
                     : error / one_norm(a) / ((double)max64(a.rows, a.cols) * epsilon(a.precision)),
                 THRESHOLD);
    assert_orthonormal(a.precision, u);
    assert_orthonormal(a.precision, op('C', vt));
}
