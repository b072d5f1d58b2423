/* A few eigenpairs and singular triplets of sparse matrices. */
#include "tests/support/sparse.h"

#include <lapacke.h>

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* LAPACK's, of those that are wanted. With a B they come from B x = A x / w, for a definite A + B.
 */
static double *expected_values(struct array a, struct array b, char which, double shift, int count)
{
    const int n = (int)a.rows;
    const struct array left = converted('Z', b.data ? b : a),
                       right = converted('Z', b.data ? combination(1, a, 1, b) : identity('Z', n));
    double *w = test_memory((size_t)n * sizeof *w);
    assert_success(LAPACKE_zhegv(LAPACK_COL_MAJOR, 1, 'N', 'L', n, left.data, (int)left.ld,
                                 right.data, (int)right.ld, w));
    for (int k = 0; k < n && b.data; k++)
        w[k] = 1 / fabs(w[k]) - 1;
    for (int k = 0; k < count; k++) {
        for (int j = k + 1; j < n; j++) {
            const double own = w[k], other = w[j];
            if (which == 'L'   ? other < own
                : which == 'H' ? other > own
                : which == 'M' ? fabs(other) > fabs(own)
                               : fabs(other - shift) < fabs(own - shift))
                w[k] = other, w[j] = own;
        }
    }
    qsort(w, (size_t)count, sizeof *w, ascending);
    return w;
}

static void assert_pairs(struct array a, struct array b, const double expected[], const double w[],
                         struct array v)
{
    const struct array values = filled('Z', v.cols, v.cols, 0), bv = b.data ? product(b, v) : v;
    const double eps = epsilon(a.precision);
    for (int k = 0; k < v.cols; k++) {
        set(values, k, k, w[k]);
        assert_below(fabs(w[k] - expected[k]), 300 * eps * (one_norm(a) + fabs(w[k])));
    }
    assert_below(one_norm(combination(1, product(a, v), -1, product(bv, values))),
                 300 * eps * (one_norm(a) + one_norm(values)) * one_norm(v));
    assert_close(converted(a.precision, product(op('C', v), bv)), identity('Z', v.cols), a.rows);
}

static void assert_modes(struct array a, struct array b, char which, double shift, int count)
{
    const struct array v = filled(a.precision, a.rows, count, NAN);
    double *w = test_memory((size_t)count * sizeof *w);
    describe("%c, order %d, %d of %c", a.precision, (int)a.rows, count, which);
    assert_success(tegula_sparse_modes(sparse_of(a), b.data ? sparse_of(b) : NULL, which, shift, 0,
                                       w, wrap(v, 0, 0)));
    unwrap();
    assert_pairs(a, b, expected_values(a, b, which, shift, count), w, v);
}

#define NO_MASS ((struct array){0})

/* Of a cube, whose values repeat three and six times; or of so many free paths. */
static struct array stiffness(char p, int side, int paths)
{
    const int n = paths ? paths * side : side * side * side;
    const struct array a = filled(p, n, n, 0);
    for (int i = 0; i < n; i++) {
        for (int step = 1; step < (paths ? 2 : n); step *= side) {
            const int place = i / step % side;
            set(a, i, i, get(a, i, i) + (paths ? (place > 0) + (place < side - 1) : 2));
            if (place > 0)
                set(a, i, i - step, -1), set(a, i - step, i, -1);
        }
    }
    return a;
}

static struct array lumped_mass(char p, int64_t n, bool is_singular)
{
    const struct array b = identity(p, n);
    for (int i = 0; i < n; i++)
        set(b, i, i, is_singular && i % 3 ? 0 : 1 + i % 5);
    return b;
}

static void each_part_of_the_spectrum(void)
{
    FOR_PRECISIONS(p) {
        const struct array k = convection_diffusion(p, 11, 0), mass = lumped_mass(p, 121, false),
                           indefinite =
                               converted(p, mirror('L', 'C', random_sparse(p, 120, 120, 5)));
        FOR_LETTERS(which, "LHMN") {
            assert_modes(k, mass, which, 1.3, 4);
            assert_modes(indefinite, NO_MASS, which, 0.1, 5);
        }
        assert_modes(convection_diffusion(p, 3, 0), NO_MASS, 'L', 0, 9);
    }
}

static void none_is_missed(void)
{
    FOR_PRECISIONS(p) {
        const struct array cube = stiffness(p, 6, 0), bodies = stiffness(p, 15, 7),
                           diagonal = lumped_mass(p, 100, false);
        assert_modes(cube, NO_MASS, 'L', 0, 18);
        assert_modes(cube, NO_MASS, 'H', 0, 8);
        assert_modes(bodies, NO_MASS, 'L', 0, 9);
        assert_modes(bodies, lumped_mass(p, 105, false), 'L', 0, 16);
        assert_modes(bodies, NO_MASS, 'N', 0, 8);
        assert_modes(diagonal, NO_MASS, 'N', 1, 25);
        assert_modes(cube, lumped_mass(p, 216, true), 'L', 0, 7);
    }
}

static int multiply(int64_t n, const void *x, void *y, void *user)
{
    const struct array *a = user, own = {a->precision, n, 1, n, y},
                       given = {a->precision, n, 1, n, (void *)x};
    for (int64_t i = 0; i < n; i++) {
        double complex sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum += get(*a, i, j) * get(given, j, 0);
        set(own, i, 0, sum);
    }
    return 0;
}

static void an_operator_without_a_matrix(void)
{
    FOR_PRECISIONS(p) {
        struct array a = stiffness(p, 5, 0);
        const struct array v = filled(p, 125, 8, NAN);
        double w[8];
        assert_success(tegula_operator_modes(multiply, NULL, &a, 'H', 0, 0, w, wrap(v, 0, 0)));
        unwrap();
        assert_pairs(a, NO_MASS, expected_values(a, NO_MASS, 'H', 0, 8), w, v);
    }
}

static void singular_triplets(void)
{
    enum { COUNT = 4 };
    FOR_PRECISIONS(p) {
        FOR_LETTERS(which, "HL") {
            const int m = which == 'H' ? 130 : 30, n = 160 - m;
            const struct array a = random_sparse(p, m, n, 8), u = filled(p, m, COUNT, NAN),
                               v = filled(p, n, COUNT, NAN), values = filled('Z', COUNT, COUNT, 0),
                               copy = converted('Z', a);
            double s[COUNT], all[30];
            assert_success(
                tegula_sparse_triplets(sparse_of(a), which, 0, s, wrap(u, 0, 0), wrap(v, 0, 0)));
            unwrap();
            assert_success(LAPACKE_zgesdd(LAPACK_COL_MAJOR, 'N', m, n, copy.data, (int)copy.ld, all,
                                          NULL, 1, NULL, 1));
            for (int k = 0; k < COUNT; k++) {
                set(values, k, k, s[k]);
                assert_below(fabs(s[k] - all[which == 'H' ? k : 30 - COUNT + k]),
                             100 * epsilon(p) * all[0]);
            }
            assert_close(converted(p, product(a, v)), product(u, values), 160);
            assert_close(converted(p, product(op('C', a), u)), product(v, values), 160);
        }
    }
}

static void refusals(void)
{
    const struct array k = convection_diffusion('D', 4, 0), one_mass = filled('D', 16, 16, 0);
    tegula_sparse *A = sparse_of(k);
    tegula_matrix *V = wrap(filled('D', 16, 3, 0), 0, 0);
    double w[17];
    set(one_mass, 0, 0, 1);
    assert_refused(tegula_sparse_modes(NULL, NULL, 'L', 0, 0, w, V), -1, "A is NULL");
    assert_refused(
        tegula_sparse_modes(sparse_of(convection_diffusion('D', 4, 1)), NULL, 'L', 0, 0, w, V), -1,
        "not symmetric");
    assert_refused(tegula_sparse_modes(A, sparse_of(one_mass), 'L', 0, 0, w, V), -2, "lower rank");
    assert_refused(tegula_sparse_modes(A, NULL, 'X', 0, 0, w, V), -3, "which");
    assert_refused(tegula_sparse_modes(A, NULL, 'L', 0, -1, w, V), -5, "tolerance");
    assert_refused(tegula_sparse_modes(A, NULL, 'L', 0, 0, w, wrap(filled('D', 16, 17, 0), 0, 0)),
                   -7, "only 16");
    set(k, 2, 2, NAN);
    assert_refused(tegula_sparse_modes(sparse_of(k), NULL, 'L', 0, 0, w, V), TEGULA_NOT_FINITE,
                   "NaN");
    assert_refused(
        tegula_sparse_triplets(sparse_of(k), 'H', 0, w, wrap(filled('D', 16, 3, 0), 0, 0), V),
        TEGULA_NOT_FINITE, "NaN");
}

const struct suite modes_suite = {"modes",
                                  (const struct test[]){TEST(each_part_of_the_spectrum),
                                                        STREAMS_TEST(each_part_of_the_spectrum),
                                                        TEST(none_is_missed),
                                                        STREAMS_TEST(none_is_missed),
                                                        TEST(an_operator_without_a_matrix),
                                                        TEST(singular_triplets),
                                                        ON_EACH_DEVICE(singular_triplets),
                                                        TEST(refusals),
                                                        {0}},
                                  NULL};
