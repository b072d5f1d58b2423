/* expm, sqrtm and logm, and the equations of Sylvester and Lyapunov. */
#include "tests/support/schur.h"

enum function { EXP, EXP_IN_BATCH, SQRT, LOG };

static struct array function_of(enum function f, struct array a, int status)
{
    const char p = a.precision;
    const struct array x = placed(memories()[random_below(strlen(memories()))], a);
    assert_status(f == EXP ? TYPED(p, tegula_, expm, x.rows, x.data, x.ld)
                  : f == EXP_IN_BATCH
                      ? TYPED(p, tegula_, expm_batch, x.rows, x.data, x.ld, 0, 1, NULL)
                  : f == SQRT ? TYPED(p, tegula_, sqrtm, x.rows, x.data, x.ld)
                              : TYPED(p, tegula_, logm, x.rows, x.data, x.ld),
                  f == EXP_IN_BATCH ? status > 0 : status);
    return fetched(x);
}

/* By a long series of a small multiple, in double precision. */
static struct array reference_exponential(struct array a)
{
    const int halvings = (int)fmax(0, ceil(log2(one_norm(a))));
    struct array sum = identity('Z', a.rows);
    for (int k = 22; k > 0; k--)
        sum = combination(1, identity('Z', a.rows), ldexp(1, -halvings) / k, product(a, sum));
    for (int k = 0; k < halvings; k++)
        sum = product(sum, sum);
    return sum;
}

static struct array with_norm(char p, int64_t n, double norm)
{
    const struct array a = random_array(p, n, n);
    return converted(p, combination(norm / one_norm(a), a, 0, a));
}

static void exponentials_agree_with_the_series(void)
{
    static const int64_t orders[] = {1, 2, 4, 13, 32, 45};
    static const double norms[] = {5, 1e-9, 1, 20, 0.3, 30};
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 2 * COUNT_OF(orders); k++) {
            const struct array a = with_norm(p, orders[k / 2], norms[k / 2]);
            describe("%c, case %d", p, k);
            use_tile(k % 4 ? 0 : 11);
            assert_close(function_of(k % 2, a, 0), reference_exponential(a),
                         2 + (int64_t)norms[k / 2]);
        }
    }
}

static void a_large_norm_does_not_overscale(void)
{
    FOR_PRECISIONS(p) {
        for (enum function f = EXP; f <= EXP_IN_BATCH; f++) {
            const double e = exp(1), large = single_letter(p) ? 1e30 : 1e200;
            const struct array
                x = function_of(f, from_rows(p, 2, 2, (const double[]){1, 1e9, 0, -1}), 0),
                y = function_of(f, from_rows(p, 2, 2, (const double[]){0, 1e9, -1e-9, 0}), 0),
                stiff =
                    function_of(f, from_rows(p, 2, 2, (const double[]){-large, 0, large, -1}), 0);
            assert_below(cabs(get(x, 0, 0) / e - 1) + cabs(get(x, 1, 1) * e - 1) +
                             cabs(get(x, 0, 1) / (1e9 * sinh(1)) - 1),
                         30 * epsilon(p));
            assert_below(cabs(get(y, 0, 0) / cos(1) - 1) +
                             cabs(get(y, 1, 0) / (-1e-9 * sin(1)) - 1),
                         100 * epsilon(p));
            assert_close(stiff, from_rows('Z', 2, 2, (const double[]){0, 0, 1 / e, 1 / e}), 10);
            assert_same(function_of(f, filled(p, 5, 5, 0), 0), identity('Z', 5));
        }
    }
}

static void an_overflow_or_nan_is_reported(void)
{
    FOR_PRECISIONS(p) {
        for (enum function f = EXP; f <= LOG; f++) {
            const struct array spoilt = identity(p, 3);
            set(spoilt, 2, 0, NAN);
            assert_untouched(function_of(f, spoilt, 1), spoilt, 0);
            if (f < SQRT)
                function_of(f, filled(p, 3, 3, 400), 6);
        }
    }
}

static void roots_and_logarithms_invert_their_functions(void)
{
    static const int64_t orders[] = {1, 2, 7, 24, 75};
    FOR_PRECISIONS(p) {
        for (int k = 0; k < COUNT_OF(orders); k++) {
            const int64_t n = orders[k];
            const struct array logarithm = with_norm(p, n, 1 + sqrt((double)n)),
                               a = converted(p, reference_exponential(logarithm));
            describe("%c, order %d", p, (int)n);
            use_tile(k == 3 ? 8 : 0);
            assert_close(function_of(LOG, a, 0), logarithm, 4 * n);
            assert_close(function_of(SQRT, a, 0),
                         reference_exponential(combination(0.5, logarithm, 0, logarithm)), 4 * n);
        }
    }
}

static void negative_eigenvalues_need_the_complex_routine(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = converted(
            p, similar(real_letter(p),
                       from_rows('D', 3, 3, (const double[]){-4, 1, 2, 0, -1, 1, 0, 0, 9})));
        const int status = complex_letter(p) ? 0 : 4;
        const struct array root = function_of(SQRT, a, status),
                           logarithm = function_of(LOG, a, status);
        if (status) {
            assert_contains(tegula_last_error(), "negative eigenvalue");
            assert_same(root, a);
            continue;
        }
        assert_close(converted(p, product(root, root)), a, 3);
        assert_close(converted(p, reference_exponential(logarithm)), a, 10);
        assert_same_spectrum(
            reference_spectrum(root),
            converted('Z', combination(I, from_rows('D', 3, 1, (const double[]){2, 1, 0}), 1,
                                       from_rows('D', 3, 1, (const double[]){0, 0, 3}))),
            100 * epsilon(p));
    }
}

static void singular_matrices_are_reported(void)
{
    FOR_PRECISIONS(p) {
        const struct array projector =
                               from_rows(p, 3, 3, (const double[]){1, 1, 0, 0, 0, 0, 0, 0, 0}),
                           nilpotent = from_rows(p, 2, 2, (const double[]){0, 1, 0, 0});
        assert_same(function_of(SQRT, projector, 5), projector);
        assert_contains(tegula_last_error(), "singular");
        function_of(SQRT, nilpotent, 4);
        assert_close(converted(p, reference_exponential(function_of(LOG, projector, 5))), projector,
                     30);
    }
}

static void a_logarithm_near_the_identity_keeps_its_digits(void)
{
    const struct array x = function_of(
        LOG, from_rows('D', 2, 2, (const double[]){1 + 0x1p-40, 1e6, 0, 1 - 0x1p-40}), 0);
    assert_below(cabs(get(x, 0, 0) / log1p(0x1p-40) - 1) + cabs(get(x, 0, 1) / 1e6 - 1), 1e-14);
}

static void equations_are_solved(void)
{
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 6; k++) {
            const int64_t m = k < 3 ? 19 : 50, n = k % 3 ? m : 11;
            const struct array a = random_array(p, m, m),
                               b = k % 3 ? converted(p, op('C', a)) : random_array(p, n, n),
                               c = random_array(p, m, n),
                               there = placed(memories()[k % strlen(memories())], c);
            describe("%c, case %d", p, k);
            use_tile(k < 3 ? 8 : 0);
            assert_success(k % 3 ? TYPED(p, tegula_, lyapunov, "CD"[k % 3 - 1], n, a.data, a.ld,
                                         there.data, there.ld)
                                 : TYPED(p, tegula_, sylvester, m, n, a.data, a.ld, b.data, b.ld,
                                         there.data, there.ld));
            const struct array x = fetched(there),
                               left = k % 3 == 2 ? combination(1, x, -1, product(product(a, x), b))
                                                 : combination(1, product(a, x), 1, product(x, b));
            const double size = k % 3 == 2 ? one_norm(a) * one_norm(b) : one_norm(a) + one_norm(b);
            assert_below(one_norm(combination(1, left, -1, c)) / (size * one_norm(x) * epsilon(p)),
                         THRESHOLD);
        }
    }
}

static void a_singular_equation_is_reported(void)
{
    const struct array a = identity('D', 3), b = converted('D', combination(-1, a, 0, a)),
                       c = random_array('D', 3, 3);
    assert_refused(tegula_dsylvester(3, 3, a.data, a.ld, b.data, b.ld, copy_of(c).data, c.ld), 5,
                   "singular");
    assert_refused(tegula_dlyapunov('D', 3, a.data, a.ld, c.data, c.ld), 5, "singular");
    assert_true(isfinite(one_norm(c)) && one_norm(c) > 1e10);
}

static void the_functions_take_matrices(void)
{
    const struct array a = with_norm('D', 30, 2), x = copy_of(a), c = identity('D', 30);
    tegula_matrix *X = wrap(x, 8, 8), *C = wrap(c, 7, 12);
    assert_success(tegula_expm(NULL, X));
    assert_success(tegula_sqrtm(NULL, X));
    assert_success(tegula_sylvester(NULL, X, X, C));
    assert_success(tegula_lyapunov(NULL, 'C', X, wrap(random_array('D', 30, 30), 9, 9)));
    assert_success(tegula_logm(NULL, X));
    unwrap();
    assert_close(x, combination(0.5, a, 0, a), 60);
    assert_close(c, combination(0.5, reference_exponential(combination(-0.5, a, 0, a)), 0, a), 60);
}

const struct suite functions_suite = {
    "functions",
    (const struct test[]){EVERYWHERE(exponentials_agree_with_the_series),
                          ON_EACH_DEVICE(a_large_norm_does_not_overscale),
                          ON_EACH_DEVICE(an_overflow_or_nan_is_reported),
                          EVERYWHERE(roots_and_logarithms_invert_their_functions),
                          ON_EACH_DEVICE(negative_eigenvalues_need_the_complex_routine),
                          ON_EACH_DEVICE(singular_matrices_are_reported),
                          ON_EACH_DEVICE(a_logarithm_near_the_identity_keeps_its_digits),
                          EVERYWHERE(equations_are_solved),
                          ON_EACH_DEVICE(a_singular_equation_is_reported),
                          ON_EACH_DEVICE(the_functions_take_matrices),
                          {0}},
    NULL};
