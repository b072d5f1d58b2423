/* The checked solve and inverse. */
#include "tests/support/memories.h"

#include <float.h>

static tegula_solve_report report;

/* `f` has no data for the library's own workspace. */
static int solve(char structure, char uplo, char trans, int options, struct array a, struct array f,
                 struct array b)
{
    return TYPED(a.precision, tegula_, solve, structure, uplo, trans, options, a.rows, b.cols,
                 a.data, a.ld, f.data, f.ld, b.data, b.ld, &report);
}

static int solve_general(char trans, int options, struct array a, struct array b)
{
    return solve('G', 0, trans, options, a, (struct array){0}, b);
}

static int invert(char structure, char uplo, int options, struct array a, struct array x)
{
    return TYPED(a.precision, tegula_, invert, structure, uplo, options, a.rows, a.data, a.ld,
                 x.data, x.ld, &report);
}

/* Partial pivoting doubles its last columns at each step, though it is well conditioned. */
static struct array wilkinson(char p, int64_t n, int64_t growing)
{
    const struct array a = identity(p, n);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            if (i > j && j < n - growing)
                set(a, i, j, -1);
            else if (j >= n - growing)
                set(a, i, j, i == j || i < n - growing);
    return a;
}

static struct array whole_of(char structure, char uplo, struct array a)
{
    return structure == 'G'   ? op('N', a)
           : structure == 'T' ? triangle(uplo, 'N', a)
                              : mirror(uplo, structure == 'S' ? 'T' : 'C', a);
}

static struct array sample(char p, char structure, char uplo, int64_t n)
{
    const struct array a = structure == 'P'   ? random_positive_definite(p, n)
                           : structure == 'T' ? random_dominant(p, n)
                                              : random_array(p, n, n);
    if (structure != 'G')
        spoil_other_triangle(a, uplo);
    return a;
}

static void every_structure_and_transposition(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(structure, "GPHST")
            FOR_LETTERS(trans, "NTC")
                FOR_LETTERS(workspace, "OFA") { /* the library's own, the caller's, or A */
                    const char uplo = "LU"[random_below(2)],
                               memory = memories()[random_below(strlen(memories()))];
                    const int64_t n = 1 + (int64_t)random_below(45),
                                  nrhs = (int64_t)random_below(6),
                                  tile = (int64_t[]){0, 7, 16}[random_below(3)];
                    const int options = (int)random_below(8);
                    describe("%c %c %c %c %c n %d nrhs %d tile %d options %d", p, structure, uplo,
                             trans, workspace, (int)n, (int)nrhs, (int)tile, options);
                    use_tile(tile);
                    const struct array given = sample(p, structure, uplo, n),
                                       whole = whole_of(structure, uplo, given),
                                       b = random_array(p, n, nrhs), a = placed(memory, given),
                                       x = placed(memory, b),
                                       other = placed(memory, filled(p, n, n, NAN));
                    const struct array f = workspace == 'O'   ? (struct array){0}
                                           : workspace == 'F' ? other
                                                              : a;
                    assert_success(solve(structure, uplo, trans, options, a, f, x));
                    assert_solves(op(trans, whole), fetched(x), b);
                    assert_below(report.backward_error, 40 * sqrt((double)n) * epsilon(p));
                    assert_true(report.rcond > 0 && report.rcond <= 1.001);
                    assert_int_equal(report.method, structure == 'P'                        ? 'C'
                                                    : structure == 'T'                      ? 'S'
                                                    : options & TEGULA_INCREMENTAL_PIVOTING ? 'I'
                                                                                            : 'L');
                    if (workspace != 'A')
                        assert_untouched(fetched(a), given, 0);
                    const struct array again = placed(memory, given),
                                       inverse = workspace == 'A' ? again : other;
                    assert_success(invert(structure, uplo, options, again, inverse));
                    assert_solves(op('T', whole), converted(p, op('T', fetched(inverse))),
                                  identity(p, n));
                }
}

/* A GPU solves for it in strips of rows. */
static void an_inverse_of_some_size(void)
{
    enum { N = 1100 };
    use_tile(0);
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, N, N), b = random_array(p, N, 2),
                           inverse = placed(memories()[strlen(memories()) - 1], a);
        assert_success(invert('G', 0, 0, inverse, inverse));
        assert_solves(a, converted(p, product(fetched(inverse), b)), b);
    }
}

static void pivot_growth_is_mended(void)
{
    static const int64_t orders[] = {12, 20, 30, 45, 60, 100, 140};
    FOR_PRECISIONS(p)
        for (int k = 0; k < COUNT_OF(orders); k++)
            FOR_LETTERS(trans, "NC") {
                const int64_t n = orders[k];
                describe("%c %c n %d", p, trans, (int)n);
                use_tile(k % 2 ? 32 : 0);
                const struct array a = wilkinson(p, n, 1), exact = random_array(p, n, 2),
                                   x = converted(p, product(op(trans, a), exact)),
                                   inverse = copy_of(a);
                assert_success(solve_general(trans, 0, a, x));
                assert_close(x, exact, n);
                assert_true(report.rcond > epsilon(p));
                assert_success(invert('G', 0, 0, a, inverse));
                assert_solves(a, inverse, identity(p, n));
                if (n == 100)
                    assert_int_equal(report.method, TEGULA_BY_QR);
            }
}

/* Two columns that grow alike cancel to an exact zero. */
static void growth_is_not_taken_for_singularity(void)
{
    FOR_PRECISIONS(p) {
        use_tile(32);
        const struct array a = wilkinson(p, 70, 2), b = random_array(p, 70, 1), x = copy_of(b);
        assert_status(TYPED(p, tegula_, getrf, 70, 70, copy_of(a).data, a.ld, (int[70]){0}), 70);
        assert_success(solve_general('N', 0, a, x));
        assert_solves(a, x, b);
    }
}

static void growth_is_noticed_without_the_original(void)
{
    FOR_PRECISIONS(p)
        for (int64_t n = 100; n <= 140; n += 40) {
            use_tile(n == 100 ? 0 : 32);
            const struct array a = wilkinson(p, n, 1), c = copy_of(a), b = random_array(p, n, 1),
                               x = copy_of(b);
            assert_refused(solve('G', 0, 'N', 0, a, a, x), (int)n + 3, "pivot growth");
            assert_untouched(x, b, 0);
            assert_refused(invert('G', 0, 0, c, c), (int)n + 3, "pivot growth");
        }
}

/* In the first, partial pivoting alone takes the pivot that gives x = (0, 1). */
static void the_units_of_the_equations_do_not_matter(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(workspace, "OA") {
            const struct array a = from_rows(p, 2, 2, (double[]){2, 0x1p70, 1, 1}),
                               x = from_rows(p, 2, 1, (double[]){0x1p70, 2});
            assert_success(solve('G', 0, 'N', 0, a, workspace == 'A' ? a : (struct array){0}, x));
            assert_close(x, filled(p, 2, 1, 1), 1);
            use_tile(16);
            const struct array m = random_dominant(p, 40), exact = random_array(p, 40, 1);
            for (int64_t i = 0; i < 40; i++) {
                const double unit = ldexp(1, (int)random_below(160) - 80);
                for (int64_t j = 0; j < 40; j++)
                    set(m, i, j, unit * get(m, i, j));
            }
            const struct array y = converted(p, product(m, exact));
            assert_success(solve('G', 0, 'N', TEGULA_EQUILIBRATE, m,
                                 workspace == 'A' ? m : (struct array){0}, y));
            assert_close(y, exact, 40);
            assert_true(report.rcond > 1e-3);
            use_tile(0);
        }
}

static void the_ends_of_the_range(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(structure, "GP")
            for (int huge = 0; huge < 2; huge++) {
                const double unit =
                    single_letter(p) ? (huge ? 0x1p124 : 0x1p-135) : (huge ? 0x1p1020 : 0x1p-1040);
                describe("%c %c %g", p, structure, unit);
                const struct array a = from_rows(p, 2, 2,
                                                 (double[]){4 * unit, unit, unit, 3 * unit}),
                                   x = from_rows(p, 2, 1, (double[]){5 * unit, 4 * unit});
                assert_success(solve(structure, 'L', 'N', 0, a, (struct array){0}, x));
                assert_close(x, filled(p, 2, 1, 1), 1);
            }
}

static void failures_name_their_cause(void)
{
    FOR_PRECISIONS(p)
        for (int options = 0; options < 2; options++) {
            use_tile(options ? 0 : 2);
            const struct array b = filled(p, 3, 1, 1), x = copy_of(b), none = {0},
                               spoilt = identity(p, 3), tiny = identity(p, 3);
            assert_refused(solve_general('N', options, filled(p, 3, 3, 1), x), 2,
                           "pivot 2 is exactly zero");
            assert_refused(solve_general('N', options, filled(p, 3, 3, 0), x), 1, "singular");
            assert_refused(solve('P', 'U', 'N', options, filled(p, 3, 3, 1), none, x), 2,
                           "positive definite");
            assert_refused(solve('T', 'U', 'N', options, filled(p, 3, 3, 0), none, x), 1,
                           "singular");
            set(spoilt, 2, 1, options ? NAN : INFINITY);
            assert_refused(solve_general('N', options, spoilt, x), 4, "NaN or Inf");
            set(tiny, 1, 1, single_letter(p) ? 0x1p-140 : 0x1p-1050);
            assert_refused(solve_general('N', options, tiny, x), 5, "overflows");
            assert_refused(invert('G', 0, options, tiny, copy_of(tiny)), 5, "overflows");
            assert_untouched(x, b, 0);
            assert_refused(solve('X', 0, 'N', 0, tiny, none, x), -1, "structure");
            assert_refused(solve_general('N', 8, tiny, x), -4, "options");
            assert_refused(solve('G', 0, 'N', 0, tiny, spoilt, spoilt), -11, "overlaps");
        }
}

static void a_spoilt_column_spoils_no_other(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = wilkinson(p, 60, 1), b = random_array(p, 60, 3), x = copy_of(b);
        set(x, 5, 1, NAN);
        assert_success(solve_general('N', 0, a, x));
        for (int64_t j = 0; j < 3; j += 2)
            assert_solves(a, block_of(x, 0, j, 60, 1), block_of(b, 0, j, 60, 1));
        assert_true(isnan(creal(get(x, 59, 1))));
    }
}

static void ill_conditioning_is_reported(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = identity(p, 3);
        set(a, 1, 1, 0x1p-60);
        assert_success(solve_general('N', 0, a, filled(p, 3, 1, 1)));
        assert_below(fabs(report.rcond / 0x1p-60 - 1), 1e-3);
        assert_success(solve_general('N', TEGULA_EQUILIBRATE, a, filled(p, 3, 1, 1)));
        assert_below(fabs(report.rcond - 1), 1e-3);
    }
}

static void on_tiles_in_a_sequence(void)
{
    const struct array a = wilkinson('D', 90, 1), b = random_array('D', 90, 5), x = copy_of(b),
                       inverse = copy_of(a);
    tegula_sequence *seq = NULL;
    tegula_matrix *A = wrap(a, 32, 16);
    assert_success(tegula_sequence_create(&seq));
    assert_success(tegula_solve(seq, 'G', 0, 'T', 0, A, NULL, wrap(x, 20, 2), &report));
    assert_success(tegula_invert(seq, 'G', 0, 0, A, wrap(inverse, 24, 24), NULL));
    assert_success(tegula_sequence_destroy(seq));
    unwrap();
    assert_solves(op('T', a), x, b);
    assert_solves(a, inverse, identity('D', 90));
}

const struct suite checked_suite = {
    "checked",
    (const struct test[]){EVERYWHERE(every_structure_and_transposition),
                          ON_EACH_DEVICE(an_inverse_of_some_size),
                          EVERYWHERE(pivot_growth_is_mended),
                          ON_EACH_DEVICE(growth_is_not_taken_for_singularity),
                          ON_EACH_DEVICE(growth_is_noticed_without_the_original),
                          ON_EACH_DEVICE(the_units_of_the_equations_do_not_matter),
                          ON_EACH_DEVICE(the_ends_of_the_range),
                          ON_EACH_DEVICE(failures_name_their_cause),
                          ON_EACH_DEVICE(a_spoilt_column_spoils_no_other),
                          ON_EACH_DEVICE(ill_conditioning_is_reported),
                          EVERYWHERE(on_tiles_in_a_sequence),
                          {0}},
    NULL};
