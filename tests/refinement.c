/* Solves from factors in single precision: inside the checked solve, and under LAPACK's names. */
#include "tests/support/files.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"
#include "tests/support/spectra.h"

#include <float.h>

enum { N = 70 };
enum spectrum { CLUSTERED, GEOMETRIC, ONE_SMALL, SCALED_ROWS, SPECTRA };

/* Its signs are mixed unless it is to be definite. Scaled rows have a geometric spectrum. */
static struct array of_condition(char p, bool is_definite, enum spectrum spectrum, double condition)
{
    const struct array d = filled(p, N, N, 0);
    for (int64_t k = 0; k < N; k++) {
        const double power = spectrum == CLUSTERED   ? k >= N / 2
                             : spectrum == ONE_SMALL ? k == N - 1
                                                     : (double)k / (N - 1);
        set(d, k, k, pow(condition, -power) * (is_definite || k % 2 ? 1 : -1));
    }
    const struct array a = converted(p, mirror('L', 'C', rotated(p, d)));
    for (int64_t j = 0; j < N && spectrum == SCALED_ROWS; j++)
        for (int64_t i = 0; i < N; i++)
            set(a, i, j,
                get(a, i, j) * ldexp(1, is_definite ? (int)(i % 7 + j % 7) : (int)(i * 5 % 21)));
    return a;
}

/* Normwise, with every row scaled to length 1, from sums in a higher precision. */
static double backward_error(struct array a, struct array x, struct array b)
{
    double worst = 0;
    for (int64_t j = 0; j < x.cols; j++) {
        double error = 0, size = 0;
        for (int64_t i = 0; i < a.rows; i++) {
            long double complex r = get(b, i, j);
            double length = 0;
            for (int64_t k = 0; k < a.cols; k++) {
                r -= (long double complex)get(a, i, k) * get(x, k, j);
                length += creal(get(a, i, k) * conj(get(a, i, k)));
            }
            error = hypot(error, (double)cabsl(r) / sqrt(length));
            size = hypot(size, cabs(get(x, i, j)));
        }
        worst = error > 0 ? fmax(worst, error / size) : worst + error;
    }
    return worst;
}

struct answer {
    int status;
    tegula_solve_report report;
    struct array x;
};

static struct answer solve(const char *emulation, char structure, char trans, int options,
                           struct array a, struct array b)
{
    struct answer r = {.x = copy_of(b)};
    assert_success(tegula_set("emulation", emulation));
    r.status = TYPED(a.precision, tegula_, solve, structure, 'U', trans, options, a.rows, b.cols,
                     a.data, a.ld, NULL, 1, r.x.data, r.x.ld, &r.report);
    return r;
}

static bool is_from_single(struct answer r)
{
    return r.report.method == TEGULA_BY_SINGLE_LU || r.report.method == TEGULA_BY_SINGLE_CHOLESKY;
}

/* Returns whether the factors in single precision gave the answer. */
static bool assert_as_good(char structure, int options, struct array a, struct array b)
{
    const struct answer plain = solve("off", structure, 'N', options, a, b),
                        refined = solve("always", structure, 'N', options, a, b);
    assert_false(is_from_single(plain));
    assert_int_equal(refined.status, plain.status);
    if (plain.status) {
        assert_untouched(refined.x, b, 0);
        return false;
    }
    assert_int_equal(refined.report.rcond < DBL_EPSILON, plain.report.rcond < DBL_EPSILON);
    assert_below(backward_error(a, refined.x, b), 2 * backward_error(a, plain.x, b) + 1e-300);
    return is_from_single(refined);
}

static struct {
    char precision, structure;
    enum spectrum spectrum;
    int exponent;
} now;

/* One column has a random solution, and the other a random right-hand side. */
static void check_condition(void)
{
    const char p = now.precision;
    const struct array a = of_condition(p, now.structure == 'P', now.spectrum,
                                        pow(10, now.exponent)),
                       b = converted(p, product(a, random_array(p, N, 2)));
    for (int64_t i = 0; i < N; i++)
        set(b, i, 1, random_uniform());
    const bool refines = assert_as_good(now.structure, 0, a, b);
    if (now.exponent <= 4)
        assert_true(refines);
    assert_as_good(now.structure, TEGULA_EQUILIBRATE | TEGULA_ESTIMATE_RCOND, a, b);
}

static void any_condition_gives_the_same_status_and_error(void)
{
    FOR_LETTERS(p, "DZ")
        FOR_LETTERS(structure, "GP")
            for (now.spectrum = 0; now.spectrum < SPECTRA; now.spectrum++)
                for (now.exponent = 0; now.exponent <= 17; now.exponent += p == 'D' ? 1 : 4) {
                    now.precision = p;
                    now.structure = structure;
                    describe("%c %c, spectrum %d, 1e%d", p, structure, now.spectrum, now.exponent);
                    run_step(check_condition);
                }
}

static void every_structure_and_transposition(void)
{
    FOR_LETTERS(p, "DZ")
        FOR_LETTERS(structure, "GPHS")
            FOR_LETTERS(trans, "NTC") {
                const int64_t n = 1 + (int64_t)random_below(60);
                const char memory = memories()[random_below(strlen(memories()))];
                const struct array a = structure == 'P' ? random_positive_definite(p, n)
                                                        : random_array(p, n, n),
                                   whole = structure == 'G'
                                               ? a
                                               : mirror('U', structure == 'S' ? 'T' : 'C', a),
                                   b = random_array(p, n, (int64_t)random_below(6));
                describe("%c %c %c %c n %d", p, structure, trans, memory, (int)n);
                use_tile(random_below(2) ? 16 : 0);
                if (structure != 'G')
                    spoil_other_triangle(a, 'U');
                const struct answer r =
                    solve("always", structure, trans, (int)random_below(4), placed(memory, a), b);
                assert_success(r.status);
                assert_true(is_from_single(r));
                assert_solves(op(trans, whole), r.x, b);
            }
}

/* In single precision the first is regular, and the second definite. */
static void rounding_gives_no_verdict(void)
{
    const double third = 1.0 / 3;
    const struct array singular = from_rows('D', 2, 2, (double[]){1, third, third, third * third}),
                       indefinite =
                           from_rows('D', 2, 2, (double[]){1, 1 + 5e-8, 1 + 5e-8, 1 + 9e-8}),
                       b = from_rows('D', 2, 1, (double[]){1, third});
    assert_false(assert_as_good('G', 0, singular, b));
    assert_false(assert_as_good('P', 0, indefinite, b));
    assert_true(assert_as_good('G', 0, indefinite, b)); /* on which plain refinement diverges */
    assert_int_equal(solve("always", 'P', 'N', 0, indefinite, b).status, 2);
    assert_false(assert_as_good('P', 0, from_rows('D', 2, 2, (double[]){1, 1, 1, 1 + 1e-10}), b));
}

static void the_ends_of_the_range(void)
{
    static const double scales[] = {1e-290, 1e-44, 1e-30, 1e30, 1e40, 1e290};
    const struct array a = random_dominant('D', N), b = random_array('D', N, 3);
    for (int k = 0; k < COUNT_OF(scales); k++) {
        const struct array scaled = converted('D', combination(scales[k], a, 0, a)),
                           sides = converted('D', combination(scales[k], b, 0, b));
        describe("scale %g", scales[k]);
        const struct answer answers[] = {solve("always", 'G', 'N', 0, a, sides),
                                         solve("always", 'G', 'N', 0, scaled, b)};
        assert_true(is_from_single(answers[0]));
        assert_solves(a, answers[0].x, sides);
        assert_solves(scaled, answers[1].x, b);
    }
    for (int64_t i = 0; i < N; i++)
        set(b, i, 0, 0);
    assert_true(assert_as_good('G', 0, a, b));
    set(b, 1, 2, NAN);
    assert_solves(a, block_of(solve("always", 'G', 'N', 0, a, b).x, 0, 1, N, 1),
                  block_of(b, 0, 1, N, 1));
    set(a, 1, 2, NAN);
    assert_false(assert_as_good('G', 0, a, b));
}

/* `uplo` is 0 for LU. */
static int solve_mixed(char uplo, struct array a, int *ipiv, struct array b, struct array x,
                       int64_t *iter)
{
    if (uplo)
        return a.precision == 'D' ? tegula_dsposv(uplo, a.rows, b.cols, a.data, a.ld, b.data, b.ld,
                                                  x.data, x.ld, iter)
                                  : tegula_zcposv(uplo, a.rows, b.cols, a.data, a.ld, b.data, b.ld,
                                                  x.data, x.ld, iter);
    return a.precision == 'D'
               ? tegula_dsgesv(a.rows, b.cols, a.data, a.ld, ipiv, b.data, b.ld, x.data, x.ld, iter)
               : tegula_zcgesv(a.rows, b.cols, a.data, a.ld, ipiv, b.data, b.ld, x.data, x.ld,
                               iter);
}

static void check_mixed(char uplo, struct array given, bool refines)
{
    const char p = given.precision, memory = memories()[random_below(strlen(memories()))];
    const struct array a = placed(memory, given), b = random_array(p, N, 3),
                       x = filled(p, N, 3, NAN), again = copy_of(b);
    int ipiv[N];
    int64_t iter = 0;
    assert_success(solve_mixed(uplo, a, ipiv, b, x, &iter));
    assert_solves(given, x, b);
    assert_int_equal(iter > 0, refines);
    if (refines) {
        assert_untouched(fetched(a), given, 0);
        return;
    }
    assert_success(
        uplo ? TYPED(p, tegula_, potrs, uplo, N, 3, a.data, a.ld, again.data, again.ld)
             : TYPED(p, tegula_, getrs, 'N', N, 3, a.data, a.ld, ipiv, again.data, again.ld));
    assert_solves(given, again, b);
}

static void lapacks_mixed_solvers(void)
{
    FOR_LETTERS(p, "DZ")
        for (int k = 0; k < 3; k++) {
            const struct array a = of_condition(p, true, GEOMETRIC, 1e3);
            describe("%c, case %d", p, k);
            use_tile(k == 2 ? 0 : 24);
            check_mixed("\0LU"[k], a, true);
            check_mixed("\0LU"[k], converted(p, combination(1e50, a, 0, a)), false);
            check_mixed("\0LU"[k], of_condition(p, true, GEOMETRIC, 1e13), false);
        }
}

static void mixed_solvers_say_why_they_fall_back(void)
{
    const struct array b = random_array('D', N, 1), x = copy_of(b),
                       single = random_array('S', N, N);
    int ipiv[N];
    int64_t iter = 0;
    assert_refused(solve_mixed(0, filled('D', N, N, 1), ipiv, b, x, &iter), 2, "singular");
    assert_int_equal(iter, -3);
    assert_refused(solve_mixed('L', filled('D', N, N, 0x1p200), NULL, b, x, &iter), 2,
                   "not positive definite");
    assert_int_equal(iter, -2);
    assert_success(solve_mixed(0, of_condition('D', false, GEOMETRIC, 1e14), ipiv, b, x, &iter));
    assert_int_equal(iter, -31);
    assert_refused(solve_mixed(0, identity('D', N), ipiv, b, x, NULL), -10, "iter");
    assert_refused(solve_mixed(0, identity('D', N), ipiv, b, b, &iter), -8, "overlap");
    assert_refused(tegula_posv_mixed(NULL, 'L', wrap(single, 0, 0), NULL, NULL, &iter), -3,
                   "double precision");
}

static void mixed_solvers_on_tiles(void)
{
    const struct array a = of_condition('Z', true, CLUSTERED, 100), b = random_array('Z', N, 20),
                       x[] = {copy_of(b), copy_of(b)};
    tegula_matrix *A = wrap(a, 16, 16), *B = wrap(b, 21, 8);
    tegula_lu *lu = NULL;
    int64_t iter[2] = {0};
    assert_success(tegula_gesv_mixed(NULL, A, &lu, B, wrap(x[0], 30, 7), &iter[0]));
    assert_success(tegula_posv_mixed(NULL, 'U', A, B, wrap(x[1], 16, 16), &iter[1]));
    assert_non_null(lu);
    tegula_lu_destroy(lu);
    unwrap();
    for (int k = 0; k < 2; k++) {
        assert_in_range(iter[k], 1, 4);
        assert_solves(a, x[k], b);
    }
}

static void the_command_says_what_ran(void)
{
    write_text("a.csv", "4,1,0.1\n2,3,1\n0.3,1,5\n");
    const struct result r = shell("TEGULA_VERBOSE=1 TEGULA_EMULATION=always tegula solve a.csv");
    assert_exits(r, 0);
    assert_contains(r.err, " factors=single refinements=");
    assert_contains(r.out, "single precision");
    assert_below(0, json_number(shell("TEGULA_EMULATION=always tegula solve a.csv --json").out,
                                "refinements"));
}

static const struct test tests[] = {
    TEST(any_condition_gives_the_same_status_and_error),
    STREAMS_TEST(any_condition_gives_the_same_status_and_error),
    EVERYWHERE(every_structure_and_transposition),
    ON_EACH_DEVICE(rounding_gives_no_verdict),
    ON_EACH_DEVICE(the_ends_of_the_range),
    EVERYWHERE(lapacks_mixed_solvers),
    ON_EACH_DEVICE(mixed_solvers_say_why_they_fall_back),
    ON_EACH_DEVICE(mixed_solvers_on_tiles),
    TEST(the_command_says_what_ran),
    {0},
};

const struct suite refinement_suite = {"refinement", tests, NULL};
