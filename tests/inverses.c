/* Inverses, condition numbers and determinants. */
#include "tests/support/arrays.h"

#include <lapacke.h>

enum { N = 45 };

static void assert_inverse(struct array x, struct array a)
{
    assert_solves(op('T', a), converted(x.precision, op('T', x)), identity('Z', a.rows));
}

static struct array inverse_of(struct array a)
{
    const struct array f = op('N', a), x = identity('Z', a.rows);
    assert_success(LAPACKE_zgesv(LAPACK_COL_MAJOR, (int)a.rows, (int)a.rows, f.data, (int)f.ld,
                                 test_memory((size_t)a.rows * sizeof(int)), x.data, (int)x.ld));
    return x;
}

static void trtri_lauum_and_potri(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU")
            FOR_LETTERS(diag, "NU") {
                describe("%c %c %c", p, uplo, diag);
                const struct array a = random_dominant(p, N), t = triangle(uplo, 'N', a),
                                   spd = random_positive_definite(p, N);
                spoil_other_triangle(a, uplo);
                const struct array x[] = {copy_of(a), copy_of(a),   copy_of(a),
                                          copy_of(a), copy_of(spd), copy_of(spd)};
                tegula_matrix *tiles = wrap(x[5], 19, 11);
                assert_success(TYPED(p, tegula_, trtri, uplo, diag, N, x[0].data, a.ld));
                assert_success(tegula_trtri(NULL, uplo, diag, wrap(x[1], 19, 11)));
                assert_success(TYPED(p, tegula_, lauum, uplo, N, x[2].data, a.ld));
                assert_success(tegula_lauum(NULL, uplo, wrap(x[3], 19, 11)));
                assert_success(TYPED(p, tegula_, potrf, uplo, N, x[4].data, a.ld));
                assert_success(TYPED(p, tegula_, potri, uplo, N, x[4].data, a.ld));
                assert_success(tegula_potrf(NULL, uplo, tiles));
                assert_success(tegula_potri(NULL, uplo, tiles));
                unwrap();
                for (int level = 0; level < 2; level++) {
                    assert_inverse(converted(p, triangle(uplo, diag, x[level])),
                                   triangle(uplo, diag, a));
                    assert_true(diag == 'N' || get(x[level], 20, 20) == get(a, 20, 20));
                    assert_untouched(x[level], a, uplo);
                    assert_close(converted(p, mirror(uplo, 'C', x[2 + level])),
                                 uplo == 'L' ? product(op('C', t), t) : product(t, op('C', t)), N);
                    assert_untouched(x[2 + level], a, uplo);
                    assert_inverse(converted(p, mirror(uplo, 'C', x[4 + level])), spd);
                }
            }
}

static void getri(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, N, N), x = copy_of(a);
        int ipiv[N];
        assert_success(
            TYPED(p, LAPACKE_, getrf_work, LAPACK_COL_MAJOR, N, N, x.data, (int)x.ld, ipiv));
        assert_success(TYPED(p, tegula_, getri, N, x.data, x.ld, ipiv));
        assert_inverse(x, a);
        for (int incremental = 0; incremental < 2; incremental++) {
            const struct array y = copy_of(a);
            tegula_matrix *tiles = wrap(y, 19, 11);
            tegula_lu *lu = NULL;
            assert_success((incremental ? tegula_getrf_incpiv : tegula_getrf)(NULL, tiles, &lu));
            assert_success(tegula_getri(NULL, tiles, lu));
            assert_success(tegula_lu_destroy(lu));
            unwrap();
            assert_inverse(y, a);
        }
    }
}

static void singular_triangles(void)
{
    const struct array a = random_dominant('D', N);
    int ipiv[N];
    double rcond = 1, logdet = 0, sign = 1;
    for (int k = 0; k < N; k++)
        ipiv[k] = k + 1;
    set(a, 33, 33, 0), set(a, 40, 40, 0);
    const struct array x = copy_of(a);
    set_number("tile", 16);
    assert_refused(tegula_dtrtri('U', 'N', N, x.data, x.ld), 34, "singular");
    assert_status(tegula_dpotri('L', N, x.data, x.ld), 34);
    assert_status(tegula_dgetri(N, x.data, x.ld, ipiv), 34);
    assert_untouched(x, a, 0);
    assert_status(tegula_trtri(NULL, 'L', 'N', wrap(x, 16, 16)), 34);
    assert_success(tegula_dtrcon('O', 'U', 'N', N, a.data, a.ld, &rcond));
    assert_success(tegula_dgelogdet(N, a.data, a.ld, ipiv, &logdet, &sign));
    assert_true(rcond == 0 && logdet == -INFINITY && sign == 0);
    assert_success(tegula_dgecon('1', 0, NULL, 1, 0, &rcond));
    assert_success(tegula_dgelogdet(0, NULL, 1, NULL, &logdet, &sign));
    assert_true(rcond == 1 && logdet == 0 && sign == 1);
    assert_success(tegula_dgecon('1', 3, a.data, a.ld, 0, &rcond));
    assert_true(rcond == 0);
    assert_refused(tegula_dgecon('F', 3, a.data, a.ld, 1, &rcond), -1, "norm is 'F'");
    assert_refused(tegula_dpocon('L', 3, a.data, a.ld, -1, &rcond), -5, "anorm");
}

static double norm_in(char norm, struct array a)
{
    return one_norm(norm == 'I' ? op('T', a) : a);
}

/* The estimate of |A^-1| is a lower bound, and seldom far off. */
static void assert_estimates(double rcond, char norm, struct array a)
{
    const double ratio = rcond * norm_in(norm, a) * norm_in(norm, inverse_of(a));
    assert_below(0.99, ratio);
    assert_below(ratio, 3);
}

static void check_conditions(char p, char norm, double scale)
{
    describe("%c %c scale %g", p, norm, scale);
    const char uplo = norm == 'I' ? 'U' : 'L', diag = scale == 1 && norm == 'I' ? 'U' : 'N';
    const struct array plain = random_array(p, N, N), gram = random_positive_definite(p, N),
                       r = filled(single_letter(p) ? 'S' : 'D', 1, 1, -1);
    const struct array a = converted(p, combination(scale, plain, 0, plain)),
                       spd = converted(p, combination(scale, gram, 0, gram));
    const struct array f = copy_of(a), l = copy_of(spd);
    tegula_matrix *tiles = wrap(copy_of(a), 19, 11);
    tegula_lu *lu = NULL;
    double rcond[3] = {0};
    int ipiv[N];
    assert_success(TYPED(p, LAPACKE_, getrf_work, LAPACK_COL_MAJOR, N, N, f.data, (int)f.ld, ipiv));
    assert_success(TYPED(p, LAPACKE_, potrf_work, LAPACK_COL_MAJOR, uplo, N, l.data, (int)l.ld));
    assert_success(TYPED(p, tegula_, gecon, norm, N, f.data, f.ld, norm_in(norm, a), r.data));
    assert_estimates(creal(get(r, 0, 0)), norm, plain);
    assert_success(TYPED(p, tegula_, pocon, uplo, N, l.data, l.ld, one_norm(spd), r.data));
    assert_estimates(creal(get(r, 0, 0)), norm, gram);
    assert_success(TYPED(p, tegula_, trcon, norm, uplo, 'N', N, l.data, l.ld, r.data));
    assert_estimates(creal(get(r, 0, 0)), norm, triangle(uplo, 'N', l));
    assert_success(tegula_getrf_incpiv(NULL, tiles, &lu));
    assert_success(tegula_gecon(NULL, norm, tiles, lu, norm_in(norm, a), &rcond[0]));
    assert_success(tegula_lu_destroy(lu));
    assert_success(tegula_pocon(NULL, uplo, wrap(l, 19, 11), one_norm(spd), &rcond[1]));
    assert_success(tegula_trcon(NULL, norm, uplo, diag, wrap(l, 19, 11), &rcond[2]));
    unwrap();
    assert_estimates(rcond[0], norm, plain);
    assert_estimates(rcond[1], norm, gram);
    assert_estimates(rcond[2], norm, triangle(uplo, diag, l));
}

static void condition_numbers(void)
{
    set_number("tile", 24);
    FOR_PRECISIONS(p)
        FOR_LETTERS(norm, "OI") {
            check_conditions(p, norm, 1);
            check_conditions(p, norm, single_letter(p) ? 0x1p-110 : 0x1p-1000);
        }
}

static double complex determinant(struct array a)
{
    const struct array f = op('N', a);
    double complex value = 1;
    int ipiv[N];
    assert_success(LAPACKE_zgetrf(LAPACK_COL_MAJOR, N, N, f.data, (int)f.ld, ipiv));
    for (int k = 0; k < N; k++)
        value *= get(f, k, k) * (ipiv[k] == k + 1 ? 1 : -1);
    return value;
}

static void determinants(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p) {
        const double tolerance = 1e4 * epsilon(p);
        for (int method = 0; method < 6; method++) { /* thrice each, to meet both signs */
            const struct array a = random_array(p, N, N), f = copy_of(a),
                               r = filled(single_letter(p) ? 'S' : 'D', 1, 1, 0),
                               s = filled(p, 1, 1, 0);
            tegula_matrix *tiles = wrap(copy_of(a), 19, 19);
            tegula_lu *lu = NULL;
            double complex sign = 0;
            double logdet = 0;
            int ipiv[N];
            assert_success(TYPED(p, tegula_, getrf, N, N, f.data, f.ld, ipiv));
            assert_success(TYPED(p, tegula_, gelogdet, N, f.data, f.ld, ipiv, r.data, s.data));
            assert_success((method % 2 ? tegula_getrf_incpiv : tegula_getrf)(NULL, tiles, &lu));
            assert_success(tegula_gelogdet(NULL, tiles, lu, &logdet, &sign));
            assert_success(tegula_lu_destroy(lu));
            assert_below(cabs(get(s, 0, 0) * cexp(get(r, 0, 0)) / determinant(a) - 1), tolerance);
            assert_below(cabs(sign * exp(logdet) / determinant(a) - 1), tolerance);
        }
        const struct array spd = random_positive_definite(p, N), l = copy_of(spd),
                           r = filled(single_letter(p) ? 'S' : 'D', 1, 1, 0);
        double logdet = 0;
        assert_success(TYPED(p, tegula_, potrf, 'U', N, l.data, l.ld));
        assert_success(TYPED(p, tegula_, pologdet, N, l.data, l.ld, r.data));
        assert_success(tegula_pologdet(NULL, wrap(l, 19, 11), &logdet));
        assert_below(fabs(logdet - log(creal(determinant(spd)))) +
                         fabs(creal(get(r, 0, 0)) - logdet),
                     tolerance);
        unwrap();
    }
}

static const struct test tests[] = {
    EVERYWHERE(trtri_lauum_and_potri), EVERYWHERE(getri),        ON_EACH_DEVICE(singular_triangles),
    EVERYWHERE(condition_numbers),     EVERYWHERE(determinants), {0},
};

const struct suite inverses_suite = {"inverses", tests, NULL};
