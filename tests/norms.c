/* Norms and the largest entry. */
#include "tests/support/arrays.h"

#include <float.h>
#include <lapacke.h>

static double reference(char norm, struct array a)
{
    const struct array z = op('N', a);
    return LAPACKE_zlange(LAPACK_COL_MAJOR, norm, (int)z.rows, (int)z.cols, z.data, (int)z.ld);
}

static void assert_norms(struct array entry_points, double tile_level, double expected)
{
    assert_below(fabs(creal(get(entry_points, 0, 0)) / expected - 1),
                 THRESHOLD * epsilon(entry_points.precision));
    assert_below(fabs(tile_level / expected - 1), THRESHOLD * DBL_EPSILON);
}

static struct array real_result(char p)
{
    return filled(single_letter(p) ? 'S' : 'D', 1, 1, -1);
}

static void every_norm_of_every_structure(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(norm, "M1oIFe")
            FOR_LETTERS(uplo, "LU") {
                describe("%c %c %c", p, norm, uplo);
                const struct array a = norm == 'o' ? random_array(p, 22, 150)
                                                   : random_array(p, 150, 22),
                                   s = random_array(p, 37, 37), r = real_result(p);
                double value = -1;
                assert_success(
                    TYPED(p, tegula_, lange, norm, a.rows, a.cols, a.data, a.ld, r.data));
                assert_success(tegula_lange(NULL, norm, wrap(a, 140, 13), &value));
                assert_norms(r, value, reference(norm, a));
                unwrap();
                spoil_other_triangle(a, uplo);
                spoil_other_triangle(s, uplo);
                FOR_LETTERS(diag, "NU") {
                    assert_success(TYPED(p, tegula_, lantr, norm, uplo, diag, a.rows, a.cols,
                                         a.data, a.ld, r.data));
                    assert_success(tegula_lantr(NULL, norm, uplo, diag, wrap(a, 9, 13), &value));
                    assert_norms(r, value, reference(norm, triangle(uplo, diag, a)));
                }
                assert_success(TYPED(p, tegula_, lansy, norm, uplo, 37, s.data, s.ld, r.data));
                assert_success(tegula_lansy(NULL, norm, uplo, wrap(s, 9, 13), &value));
                assert_norms(r, value, reference(norm, mirror(uplo, 'T', s)));
                assert_success(
                    TYPED_PAIR(p, tegula_, lansy, lanhe, norm, uplo, 37, s.data, s.ld, r.data));
                assert_success(tegula_lanhe(NULL, norm, uplo, wrap(s, 9, 13), &value));
                assert_norms(r, value, reference(norm, mirror(uplo, 'C', s)));
                unwrap();
            }
}

static double norm_of(char norm, struct array a)
{
    const struct array r = real_result(a.precision);
    assert_success(TYPED(a.precision, tegula_, lange, norm, a.rows, a.cols, a.data, a.ld, r.data));
    return creal(get(r, 0, 0));
}

static void extremes(void)
{
    for (int64_t tile = 1; tile <= 2; tile++) {
        set_number("tile", tile);
        assert_below(fabs(norm_of('F', from_rows('D', 1, 2, (double[]){3e200, 4e200})) / 5e200 - 1),
                     4 * DBL_EPSILON);
        assert_below(
            fabs(norm_of('F', from_rows('D', 2, 1, (double[]){3e-200, 4e-200})) / 5e-200 - 1),
            4 * DBL_EPSILON);
        assert_below(fabs(norm_of('M', filled('Z', 1, 2, 3e300 + 4e300 * I)) / 5e300 - 1),
                     4 * DBL_EPSILON);
        assert_true(norm_of('F', from_rows('S', 1, 2, (double[]){FLT_MIN, 0})) == FLT_MIN);
        FOR_PRECISIONS(p)
            FOR_LETTERS(norm, "MOIF") {
                assert_true(
                    isnan(norm_of(norm, from_rows(p, 2, 2, (double[]){1, NAN, INFINITY, 2}))));
                assert_true(isinf(
                    norm_of(norm, from_rows(p, 2, 2, (double[]){INFINITY, 1, -INFINITY, 2}))));
                assert_true(norm_of(norm, filled(p, 0, 3, 1)) == 0);
            }
    }
}

static void assert_argmax(struct array a, int64_t row, int64_t col)
{
    int64_t at[4] = {9, 9, 9, 9};
    assert_success(
        TYPED(a.precision, tegula_, argmax, a.rows, a.cols, a.data, a.ld, &at[0], &at[1]));
    assert_success(tegula_argmax(NULL, wrap(a, 9, 13), &at[2], &at[3]));
    unwrap();
    assert_true(at[0] == row && at[1] == col && at[2] == row && at[3] == col);
}

static void the_largest_entry(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, 37, 40);
        set(a, 2, 35, 3), set(a, 30, 20, -3), set(a, 33, 20, 3);
        assert_argmax(a, 30, 20);
        set(a, 1, 39, NAN), set(a, 36, 38, NAN);
        assert_argmax(a, 36, 38);
        assert_argmax(filled(p, 20, 20, 0), 0, 0);
        assert_argmax(filled(p, 0, 20, 0), -1, -1);
    }
}

static const struct test tests[] = {EVERYWHERE(every_norm_of_every_structure),
                                    EVERYWHERE(extremes),
                                    EVERYWHERE(the_largest_entry),
                                    {0}};

const struct suite norms_suite = {"norms", tests, NULL};
