#include "tests/support/schur.h"

#include <lapacke.h>

struct array room_for_values(char precision, int64_t n)
{
    return filled(precision, n, complex_letter(precision) ? 1 : 2, NAN);
}

struct array complex_values(struct array w)
{
    const struct array there = fetched(w), values = filled('Z', w.rows, 1, 0);
    for (int64_t k = 0; k < w.rows; k++)
        set(values, k, 0, get(there, k, 0) + (w.cols > 1 ? I * get(there, k, 1) : 0));
    return values;
}

struct array franks_matrix(char precision, int64_t n)
{
    const struct array a = filled(precision, n, n, 0);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < min64(n, j + 2); i++)
            set(a, i, j, (double)(n - max64(i, j)));
    return a;
}

struct array badly_scaled(struct array a, double spread)
{
    const struct array b = copy_of(a);
    const int reach = ilogb(spread);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            set(b, i, j, get(a, i, j) * ldexp(1, reach * (int)(i % 3 - j % 3)));
    return b;
}

static double complex hard_entry(int kind, struct array random, int64_t i, int64_t j)
{
    const int64_t n = random.rows;
    const double complex x = get(random, i, j);
    const bool single = single_letter(random.precision);
    switch (kind) {
    case 1: /* a cyclic shift */
        return i == (j + 1) % n;
    case 2: /* Jordan blocks */
    case 3:
        return 2 * (i == j) + (j == i + 1);
    case 4:
        return 0;
    case 5:
        return i == j;
    case 6:
        return i >= j ? x : 0;
    case 7: /* skew */
        return x - conj(get(random, j, i));
    case 8:
        return x * (single ? 1e35 : 1e300);
    case 9:
        return x * (single ? 1e-30 : 1e-290);
    case 10: /* exchanges that are weakly coupled, on which Francis's shifts stall */
        return (i == (j ^ 1)) + 1e-5 * (j % 2 == 1 && i == (j + 1) % n);
    case 11: /* graded */
        return x * pow(single ? 1e-12 : 1e-60, (double)(i + j) / (double)n);
    case 12: /* one pair, repeated */
        return j == (i ^ 1) ? (double)(i - j) : j > i ? x : 0;
    case 13: /* reducible, with isolated rows and columns */
        return i == j || (i % 4 != 1 && j % 5 != 2) ? x : 0;
    default:
        return x;
    }
}

struct array hard_matrix(char precision, int kind, int64_t n)
{
    const struct array random = random_array(precision, n, n), a = filled(precision, n, n, 0);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            set(a, i, j, hard_entry(kind, random, i, j));
    return kind == 3 || kind == 12 ? converted(precision, similar(precision, a))
           : kind == 14 ? converted(precision, similar(precision, hard_matrix(precision, 1, n)))
           : kind == 15 ? franks_matrix(precision, n)
           : kind == 16 ? badly_scaled(a, single_letter(precision) ? 1e9 : 1e100)
                        : a;
}

void assert_triangular(struct array t, struct array w)
{
    for (int64_t j = 0; j < t.cols; j++) {
        const bool is_first = !complex_letter(t.precision) && cimag(get(w, j, 0)) > 0;
        for (int64_t i = j + 1 + is_first; i < t.rows; i++)
            assert_true(get(t, i, j) == 0);
        assert_true(creal(get(t, j, j)) == creal(get(w, j, 0)));
        if (!is_first)
            continue;
        const double above = creal(get(t, j, j + 1)), below = creal(get(t, j + 1, j));
        assert_true(get(w, j + 1, 0) == conj(get(w, j, 0)) && (above < 0) != (below < 0));
        assert_below(fabs(sqrt(fabs(above)) * sqrt(fabs(below)) / cimag(get(w, j, 0)) - 1),
                     4 * epsilon(t.precision));
    }
}

static struct array near_one(struct array a, struct array model)
{
    return combination(one_norm(model) > 0 ? ldexp(1, -ilogb(one_norm(model))) : 1, a, 0, a);
}

void assert_similar(struct array a, struct array t, struct array z)
{
    const struct array unit = near_one(a, a),
                       back = product(product(z, near_one(t, a)), op('C', z));
    assert_orthonormal(a.precision, z);
    assert_true(one_norm(combination(1, back, -1, unit)) <=
                THRESHOLD * (double)a.rows * epsilon(a.precision) * one_norm(unit));
}

struct array complex_vectors(struct array w, struct array v)
{
    const struct array there = fetched(v), whole = converted('Z', there);
    for (int64_t j = 0; j < v.cols && !complex_letter(v.precision); j++) {
        for (int64_t i = 0; i < v.rows && cimag(get(w, j, 0)) > 0; i++) {
            set(whole, i, j, get(there, i, j) + I * get(there, i, j + 1));
            set(whole, i, j + 1, conj(get(whole, i, j)));
        }
    }
    return whole;
}

void assert_eigenvectors(char side, struct array a, struct array w, struct array v)
{
    const struct array unit = op(side == 'L' ? 'C' : 'N', near_one(a, a)), values = near_one(w, a),
                       residual = product(unit, v);
    const double rounding = one_norm(unit) * (double)a.rows * epsilon(a.precision) + 1e-300;
    for (int64_t j = 0; j < v.cols; j++) {
        const double complex value = side == 'L' ? conj(get(values, j, 0)) : get(values, j, 0);
        const struct array column = block_of(v, 0, j, v.rows, 1);
        const double error =
            one_norm(combination(1, block_of(residual, 0, j, v.rows, 1), -value, column));
        assert_true(one_norm(column) > 0.5);
        assert_below(error / rounding, THRESHOLD);
    }
}

void assert_normalized(char precision, struct array v)
{
    for (int64_t j = 0; j < v.cols; j++) {
        double squares = 0, largest = 0, largest_real = 0;
        for (int64_t i = 0; i < v.rows; i++) {
            const double size = cabs(get(v, i, j));
            squares += size * size;
            largest = fmax(largest, size);
            largest_real = cimag(get(v, i, j)) == 0 ? fmax(largest_real, size) : largest_real;
        }
        assert_below(fabs(squares - 1) + 1 - largest_real / largest,
                     THRESHOLD * epsilon(precision));
    }
}

void assert_same_spectrum(struct array w, struct array expected, double tolerance)
{
    const struct array left = copy_of(expected);
    for (int64_t k = 0; k < w.rows; k++) {
        int64_t nearest = 0;
        for (int64_t i = 0; i < left.rows; i++)
            nearest =
                cabs(get(left, i, 0) - get(w, k, 0)) < cabs(get(left, nearest, 0) - get(w, k, 0))
                    ? i
                    : nearest;
        assert_below(cabs(get(left, nearest, 0) - get(w, k, 0)), tolerance);
        set(left, nearest, 0, INFINITY);
    }
}

struct array reference_spectrum(struct array a)
{
    const struct array copy = converted('Z', a), w = filled('Z', a.rows, 1, 0);
    assert_success(LAPACKE_zgeev(LAPACK_COL_MAJOR, 'N', 'N', (int)a.rows, copy.data, (int)copy.ld,
                                 w.data, NULL, 1, NULL, 1));
    return w;
}
