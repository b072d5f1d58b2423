/* Emulation is never less accurate: on awkward matrices, its error against sums in twice the
 * precision is within twice that of floating point. */
#include "tests/support/emulation.h"

#include <lapacke.h>

enum kind {
    UNIFORM,
    POSITIVE,
    GRADED_ROWS,
    GRADED_COLUMNS,
    GRADED_BOTH,
    RANDOM_EXPONENTS,
    BANDED,
    TRIANGULAR,
    HUGE_IN_EACH_ROW,
    BARELY_FLAT, /* the large entries of the two factors meet as seldom as the guard allows */
    KINDS
};

enum { N = 96, TILE = 24 };

/* The stand-in's sums are not the tensor cores'. */
static const char *emulated_precisions(void)
{
    return is_real_cuda() && gpu_splits() ? "DZSC" : "DZ";
}

static double grade(char p, int64_t i, int64_t count)
{
    return pow(single_letter(p) ? 1e15 : 1e100, 2.0 * (double)(i * 37 % count) / (double)count - 1);
}

static double weight_of(enum kind kind, int64_t i, int64_t j, struct array a)
{
    switch (kind) {
    case GRADED_ROWS:
        return grade(a.precision, i, a.rows);
    case GRADED_COLUMNS:
        return grade(a.precision, j, a.cols);
    case GRADED_BOTH:
        return sqrt(grade(a.precision, i, a.rows)) * sqrt(grade(a.precision, j, a.cols));
    case RANDOM_EXPONENTS:
        return ldexp(1, ((int)random_below(200) - 100) / (single_letter(a.precision) ? 2 : 1));
    case BANDED:
        return llabs(i - j) <= 30;
    case TRIANGULAR:
        return i >= j;
    case HUGE_IN_EACH_ROW:
        return j == (i * 7 + 3) % a.cols ? 1e12 : 1;
    case BARELY_FLAT:
        return (a.rows < a.cols ? j : i + 4) % 8 < 5 ? 1 : 1e-3;
    default:
        return 1;
    }
}

static struct array of_kind(char p, enum kind kind, int64_t rows, int64_t cols)
{
    const struct array a = random_array(p, rows, cols);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++) {
            const double complex z = get(a, i, j);
            set(a, i, j,
                weight_of(kind, i, j, a) * (kind == POSITIVE      ? z + complex_of(1, 1)
                                            : kind == BARELY_FLAT ? z / cabs(z) + z / 50
                                                                  : z));
        }
    return a;
}

struct long_sum {
    double head, tail;
};

static void add_product(struct long_sum *s, double x, double y)
{
    const volatile double term = x * y; /* which must not be fused into the sum */
    const double sum = s->head + term, added = sum - s->head;
    s->tail += (s->head - (sum - added)) + (term - added) + fma(x, y, -term);
    s->head = sum;
}

/* Entry (i, j) of |A B + C - result|, and of |A| |B|. */
static double error_at(struct array a, struct array b, double complex c, double complex result,
                       int64_t i, int64_t j, double *magnitude)
{
    struct long_sum re = {creal(c), 0}, im = {cimag(c), 0};
    *magnitude = 0;
    for (int64_t k = 0; k <= a.cols; k++) {
        const double complex x = k < a.cols ? get(a, i, k) : -1,
                             y = k < a.cols ? get(b, k, j) : result;
        add_product(&re, creal(x), creal(y));
        add_product(&re, -cimag(x), cimag(y));
        add_product(&im, creal(x), cimag(y));
        add_product(&im, cimag(x), creal(y));
        *magnitude += k < a.cols ? cabs(x) * cabs(y) : 0;
    }
    return hypot(re.head + re.tail, im.head + im.tail);
}

/* The largest, relative to |A| |B| + |C|. C may be absent. */
static double entrywise_error(struct array a, struct array b, struct array c, struct array result)
{
    double worst = 0, magnitude = 0;
    for (int64_t j = 0; j < b.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            const double complex old = c.data ? get(c, i, j) : 0;
            const double error = error_at(a, b, old, get(result, i, j), i, j, &magnitude);
            assert_true(isfinite(error));
            worst = error > 0 ? fmax(worst, error / (magnitude + cabs(old))) : worst;
        }
    return worst;
}

typedef double error_of(struct array a, struct array b);

/* Returns the least share that a body emulated. */
static double assert_as_accurate(error_of *error, struct array a, struct array b)
{
    double least = 1;
    assert_success(tegula_set("emulation", "off"));
    const double native = error(a, b);
    FOR_EACH_BODY()
    {
        const struct share before = share_so_far();
        const double emulated = error(a, b);
        assert_below(emulated, 2 * native + 1e-300);
        least = fmin(least, emulated_since(before));
    }
    return least;
}

static double error_of_gemm(struct array a, struct array b)
{
    const struct array old = block_of(a, 0, 0, a.rows, b.cols),
                       c = filled(a.precision, a.rows, b.cols, 0), sum = copy_of(old);
    for (int beta = 0; beta < 2; beta++)
        assert_success(tegula_gemm(NULL, 'N', 'N', 1, wrap(a, 32, 256), wrap(b, 256, 32), beta,
                                   wrap(beta ? sum : c, 32, 32)));
    unwrap();
    return fmax(entrywise_error(a, b, (struct array){0}, c), entrywise_error(a, b, old, sum));
}

static void products(void)
{
    FOR_LETTERS(p, emulated_precisions())
        for (enum kind kind = 0; kind < KINDS; kind++) {
            const enum kind of_b = kind == GRADED_ROWS      ? GRADED_COLUMNS
                                   : kind == GRADED_COLUMNS ? GRADED_ROWS
                                                            : kind;
            describe("%c, kind %d", p, kind);
            const double share = assert_as_accurate(error_of_gemm, of_kind(p, kind, 32, 600),
                                                    of_kind(p, of_b, 600, 32));
            assert_int_equal(share > 0.9,
                             single_letter(p) || kind <= GRADED_ROWS || kind == BARELY_FLAT);
        }
}

static double error_of_long_sums(struct array a, struct array b)
{
    const struct array c = filled(a.precision, a.rows, b.cols, 0);
    assert_success(tegula_gemm(NULL, 'N', 'N', 1, wrap(a, a.rows, a.cols), wrap(b, b.rows, b.cols),
                               0, wrap(c, c.rows, c.cols)));
    unwrap();
    return entrywise_error(block_of(a, 0, 0, 16, a.cols), block_of(b, 0, 0, b.rows, 16),
                           (struct array){0}, c);
}

/* Tensor cores truncate, which such sums would show. C is as large as any that the plan splits. */
static void long_sums_of_positive_terms(void)
{
    enum { SIDE = 1536 };
    need_real_cuda();
    if (!gpu_splits())
        skip();
    FOR_LETTERS(p, "SC")
        for (int64_t terms = 128; terms <= 8192; terms *= 4) {
            describe("%c, %d terms", p, (int)terms);
            assert_as_accurate(error_of_long_sums, of_kind(p, POSITIVE, SIDE, terms),
                               of_kind(p, POSITIVE, terms, SIDE));
        }
}

static double error_of_lu(struct array a, struct array unused)
{
    const struct array f = copy_of(a), permuted = copy_of(a);
    int pivots[N];
    (void)unused;
    assert_below(-1, TYPED(a.precision, tegula_, getrf, N, N, f.data, f.ld, pivots));
    TYPED(a.precision, LAPACKE_, laswp_work, LAPACK_COL_MAJOR, N, permuted.data, (int)permuted.ld,
          1, N, pivots, 1);
    return entrywise_error(triangle('L', 'U', f), triangle('U', 'N', f), (struct array){0},
                           permuted);
}

static double error_of_qr(struct array a, struct array unused)
{
    const struct array f = copy_of(a), tau = filled(a.precision, N, 1, 0);
    double worst = 0, magnitude = 0;
    (void)unused;
    assert_success(TYPED(a.precision, tegula_, geqrf, N, N, f.data, f.ld, tau.data));
    const struct array r = triangle('U', 'N', f);
    assert_success(TYPED_PAIR(a.precision, tegula_, orgqr, ungqr, N, N, N, f.data, f.ld, tau.data));
    for (int64_t j = 0; j < N; j++) {
        double error = 0, norm = 0;
        for (int64_t i = 0; i < N; i++) {
            error = hypot(error, error_at(f, r, 0, get(a, i, j), i, j, &magnitude));
            norm = hypot(norm, cabs(get(a, i, j)));
        }
        assert_true(isfinite(error));
        worst = fmax(worst, error / norm);
    }
    return worst;
}

static void lu_and_qr(void)
{
    set_number("tile", TILE);
    FOR_LETTERS(p, emulated_precisions())
        for (enum kind kind = 0; kind < KINDS; kind++) {
            const struct array a = of_kind(p, kind, N, N);
            describe("%c, kind %d", p, kind);
            assert_as_accurate(error_of_lu, a, a);
            assert_as_accurate(error_of_qr, a, a);
        }
}

/* Applied together, their panels would have 1.3 to 2.6 times the error. */
static void qr_keeps_the_panels_of_graded_rows_apart(void)
{
    set_number("tile", TILE);
    FOR_LETTERS(p, "DZ") {
        const struct array a = of_kind(p, GRADED_ROWS, N, N);
        assert_success(tegula_set("emulation", "off"));
        const double native = error_of_qr(a, a);
        FOR_EACH_BODY()
        assert_below(error_of_qr(a, a), 1.1 * native);
    }
}

static double error_of_cholesky(struct array a, struct array unused)
{
    const struct array f = copy_of(a);
    double worst = 0, magnitude = 0;
    (void)unused;
    assert_success(TYPED(a.precision, tegula_, potrf, 'L', N, f.data, f.ld));
    const struct array l = triangle('L', 'N', f), u = op('C', l);
    for (int64_t j = 0; j < N; j++)
        for (int64_t i = j; i < N; i++)
            worst = fmax(worst, error_at(l, u, 0, get(a, i, j), i, j, &magnitude) /
                                    sqrt(creal(get(a, i, i))) / sqrt(creal(get(a, j, j))));
    return worst;
}

/* Of points in a square: exponential, Gaussian and nearly singular, or that with graded variances.
 */
static struct array covariance(char p, int kind)
{
    const struct array points = random_array('Z', N, 1), a = filled(p, N, N, 0);
    for (int64_t j = 0; j < N; j++)
        for (int64_t i = 0; i < N; i++) {
            const double complex apart = get(points, i, 0) - get(points, j, 0);
            const double r = cabs(apart),
                         x = kind ? exp(-2 * r * r) + (i == j) * 450 * epsilon(p) : exp(-10 * r);
            set(a, i, j,
                x * (complex_letter(p) ? cexp(complex_of(0, creal(apart))) : 1) *
                    (kind == 2 ? sqrt(grade(p, i, N)) * sqrt(grade(p, j, N)) : 1));
        }
    return a;
}

static void cholesky_needs_no_guard(void)
{
    set_number("tile", TILE);
    FOR_LETTERS(p, emulated_precisions())
        for (int kind = 0; kind < 3 + KINDS; kind++) {
            const struct array x = of_kind(p, (enum kind)max64(0, kind - 3), N, (int64_t)2 * N),
                               a = kind < 3 ? covariance(p, kind)
                                            : converted(p, product(x, op('C', x)));
            for (int64_t i = 0; i < N; i++)
                set(a, i, i,
                    creal(get(a, i, i)) * (kind < 3 ? 1 : 1 + (single_letter(p) ? 1e-3 : 1e-10)));
            describe("%c, kind %d", p, kind);
            assert_below(0.2, assert_as_accurate(error_of_cholesky, a, a));
        }
}

/* Each entry is the same number, or no number, as without emulation. */
static void extremes_stay_in_floating_point(void)
{
    static const double values[] = {NAN, INFINITY, -INFINITY, 1e300, 1e-300, 5e-324};
    FOR_LETTERS(p, "DZ")
        for (int k = 0; k < 2 * COUNT_OF(values); k++) {
            const struct array x[] = {flat_array(p, 20, 20), flat_array(p, 20, 20)},
                               native = filled(p, 20, 20, 0), c = copy_of(native);
            for (int t = 0; t < (isfinite(values[k / 2]) ? 20 : 1); t++)
                set(x[k % 2], k % 2 ? t : 7, k % 2 ? 7 : t, values[k / 2] * (1 + t % 3));
            describe("%c, case %d", p, k);
            for (int on = 0; on < 2; on++) {
                assert_success(tegula_set("emulation", on ? "always" : "off"));
                assert_success(tegula_gemm(NULL, 'N', 'N', 1, wrap(x[0], 20, 20),
                                           wrap(x[1], 20, 20), 0, wrap(on ? c : native, 20, 20)));
                unwrap();
            }
            assert_untouched(c, native, 0);
        }
}

static const struct test tests[] = {
    ON_EACH_DEVICE(products),
    GPU_TEST(long_sums_of_positive_terms),
    CPU_TEST(lu_and_qr),
    GPU_TEST(lu_and_qr),
    ON_EACH_DEVICE(qr_keeps_the_panels_of_graded_rows_apart),
    CPU_TEST(cholesky_needs_no_guard),
    GPU_TEST(cholesky_needs_no_guard),
    ON_EACH_DEVICE(extremes_stay_in_floating_point),
    {0},
};

const struct suite emulation_errors_suite = {"emulation_errors", tests, NULL};
