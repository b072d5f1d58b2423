/* Products in single precision on a GPU's tensor cores: that they are the right ones on any shape,
 * and as accurate as floating point. */
#include "tests/support/emulation.h"
#include "tests/support/memories.h"

static void force_splitting(void)
{
    if (!gpu_splits())
        skip();
}

/* The three are taken in halves, in bfloats and as they are. */
enum { EVEN, SPARSE, WILD, FORMATS };

static struct array factor_for(int format, char p, int64_t rows, int64_t cols)
{
    const struct array a = flat_array(p, rows, cols);
    for (int64_t j = 0; j < cols && format == SPARSE; j++)
        for (int64_t i = j % 2; i < rows; i += 2)
            set(a, i, j, 0);
    if (format == WILD) { /* too far apart to be scaled together */
        set(a, 0, 0, 1e10);
        set(a, rows - 1, 0, 1e-13);
        set(a, 0, cols - 1, 1e-13);
    }
    return a;
}

static void check_gemm(char p, int format, const char trans[2], const int64_t size[3],
                       double complex beta)
{
    const int64_t m = size[0], n = size[1], k = size[2];
    const struct array a = trans[0] == 'N' ? factor_for(format, p, m, k)
                                           : factor_for(format, p, k, m),
                       b = trans[1] == 'N' ? flat_array(p, k, n) : flat_array(p, n, k),
                       old = random_array(p, m, n), given = beta == 0 ? filled(p, m, n, NAN) : old,
                       c = placed('G', given);
    const struct array left = placed('G', a), right = placed('G', b);
    const double complex alpha = random_scalar(p);
    const struct share before = share_so_far();
    describe("%c %.2s, format %d, %d x %d x %d", p, trans, format, (int)m, (int)n, (int)k);
    assert_success(TYPED(p, tegula_, gemm, trans[0], trans[1], m, n, k, alpha, left.data, left.ld,
                         right.data, right.ld, beta, c.data, c.ld));
    const struct array exact =
        combination(alpha, product(op(trans[0], a), op(trans[1], b)), beta, old);
    assert_close(fetched(c), exact, 1);
    if (m > 1) /* which the first row must not hide */
        assert_close(block_of(fetched(c), 1, 0, m - 1, n), block_of(exact, 1, 0, m - 1, n), 1);
    assert_untouched(fetched(c), given, 'G');
    assert_below(0.9, emulated_since(before));
}

static void products_of_any_shape(void)
{
    static const int64_t sizes[][3] = {{1, 1, 1}, {3, 5, 17}, {31, 9, 701}, {259, 131, 130}};
    force_splitting();
    FOR_LETTERS(p, "SC")
        for (int s = 0; s < COUNT_OF(sizes); s++)
            for (int k = 0; k < 9; k++)
                check_gemm(p, (k + k / 3) % FORMATS, (char[]){"NTC"[k / 3], "NTC"[k % 3]}, sizes[s],
                           k % 2 ? 0 : random_scalar(p));
}

/* More blocks than the GPU runs at once, and more terms than a part has. */
static void large_products(void)
{
    static const int64_t sizes[][3] = {{2400, 1300, 600}, {130, 300, 9000}};
    need_real_cuda();
    force_splitting();
    FOR_LETTERS(p, "SC")
        for (int k = 0; k < COUNT_OF(sizes) * FORMATS; k++)
            check_gemm(p, k % FORMATS, "NN", sizes[k / FORMATS], 0.5);
}

static void check_triangle(char p, char uplo, char mirror_by, int64_t n, int64_t k)
{
    const bool plain = uplo == 'L';
    const struct array a = plain ? flat_array(p, n, k) : flat_array(p, k, n),
                       x = plain ? a : op(mirror_by, a), old = random_array(p, n, n),
                       c = copy_of(old);
    const struct share before = share_so_far();
    describe("%c %c %c", p, uplo, mirror_by);
    assert_success((mirror_by == 'C' ? tegula_herk : tegula_syrk)(
        NULL, uplo, plain ? 'N' : mirror_by, -2, wrap(a, n + k, n + k), 0.5, wrap(c, n, n)));
    unwrap();
    assert_close(
        converted(p, triangle(uplo, 'N', c)),
        triangle(uplo, 'N',
                 combination(-2, product(x, op(mirror_by, x)), 0.5, mirror(uplo, mirror_by, old))),
        1);
    assert_untouched(c, old, uplo);
    assert_below(0.9, emulated_since(before));
}

/* Under a cap the workspace holds only a part at a time. */
static void triangles_whole_and_in_parts(void)
{
    force_splitting();
    for (int capped = 0; capped < 2; capped++) {
        if (capped)
            set_number("gpu_memory", 100);
        FOR_LETTERS(p, is_real_cuda() ? "SC" : "S")
            FOR_LETTERS(uplo, "LU")
                FOR_LETTERS(mirror_by, p == 'C' ? "TC" : "T")
                    check_triangle(p, uplo, mirror_by, 530, 270);
    }
}

/* The members lie side by side, and all share B. */
static void batches(void)
{
    enum { M = 70, N = 37, K = 140, COUNT = 5 };
    force_splitting();
    FOR_LETTERS(p, "SC") {
        const struct array a = flat_array(p, K, (int64_t)M * COUNT), b = flat_array(p, K, N),
                           old = random_array(p, M, (int64_t)N * COUNT),
                           there[] = {placed('G', a), placed('G', b), placed('G', old)};
        const struct share before = share_so_far();
        assert_success(TYPED(p, tegula_, gemm_batch, 'C', 'N', M, N, K, 2, there[0].data, a.ld,
                             a.ld * M, there[1].data, b.ld, 0, -1, there[2].data, old.ld,
                             old.ld * N, COUNT));
        const struct array c = fetched(there[2]);
        for (int64_t k = 0; k < COUNT; k++)
            assert_close(block_of(c, 0, k * N, M, N),
                         combination(2, product(op('C', block_of(a, 0, k * M, K, M)), b), -1,
                                     block_of(old, 0, k * N, M, N)),
                         1);
        assert_int_equal(share_so_far().emulated_tasks - before.emulated_tasks, 1);
    }
}

static struct array multiplied(struct array a, struct array b)
{
    const struct array c = filled(a.precision, a.rows, b.cols, NAN);
    assert_success(tegula_gemm(NULL, 'N', 'N', 1, wrap(a, a.rows, a.cols), wrap(b, b.rows, b.cols),
                               0, wrap(c, c.rows, c.cols)));
    unwrap();
    return c;
}

/* Programs count with such products, and select with them. */
static void whole_numbers_and_the_identity_stay_exact(void)
{
    enum { N = 200 };
    force_splitting();
    FOR_LETTERS(p, "SC") {
        const struct array a = filled(p, N, N, 0), b = random_array(p, N, N);
        for (int k = 0; k < N * N; k++) {
            set(a, k / N, k % N,
                complex_of(1 + (double)random_below(99), -1 - (double)random_below(99)));
            set(b, k / N, k % N, get(b, k / N, k % N) * ldexp(1, (int)random_below(160) - 140));
        }
        assert_same(multiplied(a, a), product(a, a));
        const struct array c = multiplied(identity(p, N), b);
        for (int k = 0; k < N * N; k++)
            assert_true(get(c, k / N, k % N) == get(b, k / N, k % N));
    }
}

static void extremes_are_those_of_floating_point(void)
{
    static const double values[] = {NAN, INFINITY, -INFINITY, 1e36, 1e-36, 1e-42};
    enum { N = 130 };
    force_splitting();
    for (int k = 0; k < 2 * COUNT_OF(values); k++) {
        const struct array x[] = {flat_array('S', N, N), flat_array('S', N, N)};
        for (int t = 0; t < (isfinite(values[k / 2]) ? N : 1); t++)
            set(x[k % 2], k % 2 ? t : 7, k % 2 ? 7 : t, values[k / 2] * (1 + t % 3));
        const struct array c = multiplied(x[0], x[1]), exact = product(x[0], x[1]);
        describe("case %d", k);
        for (int e = 0; e < N * N; e++) {
            const double ours = creal(get(c, e / N, e % N)),
                         theirs = creal(get(exact, e / N, e % N)),
                         size = (k % 2 ? e % N : e / N) == 7 ? fabs(values[k / 2]) : 1;
            assert_int_equal(isfinite(ours) != 0, isfinite(size) != 0);
            assert_true(!isfinite(size) ||
                        fabs(ours - theirs) < N * (8 * epsilon('S') * size + 0x1p-149));
        }
    }
}

/* The residual of a solve by Cholesky, LU or QR. */
static double error_of_factors(char method, struct array a, struct array x)
{
    const int64_t n = a.rows;
    const char p = a.precision;
    const struct array f = placed('G', a), y = copy_of(x);
    int *pivots = test_memory((size_t)n * sizeof *pivots);
    assert_success(
        method == 'P'   ? TYPED(p, tegula_, posv, 'L', n, x.cols, f.data, f.ld, y.data, y.ld)
        : method == 'L' ? TYPED(p, tegula_, gesv, n, x.cols, f.data, f.ld, pivots, y.data, y.ld)
                        : TYPED(p, tegula_, gels, 'N', n, n, x.cols, f.data, f.ld, y.data, y.ld));
    return solve_residual(a, y, x);
}

static void the_plan_splits_large_factorizations(void)
{
    enum { N = 9000 };
    need_real_cuda();
    force_splitting();
    const struct array general = random_array('S', N, N), definite = copy_of(general),
                       b = random_array('S', N, 8);
    for (int64_t j = 0; j < N; j++)
        for (int64_t i = 0; i <= j; i++)
            set(definite, i, j, i == j ? sqrt(N) : get(definite, j, i));
    FOR_LETTERS(method, "PLQ") {
        const struct array a = method == 'P' ? definite : general;
        describe("%c", method);
        assert_success(tegula_set("emulation", "off"));
        const double native = error_of_factors(method, a, b);
        assert_success(tegula_set("emulation", "auto"));
        const struct share before = share_so_far();
        assert_below(error_of_factors(method, a, b), 2 * native);
        assert_below(0.3, emulated_since(before));
    }
}

static const struct test tests[] = {
    STREAMS_TEST(products_of_any_shape),
    STREAMS_TEST(large_products),
    GPU_TEST(triangles_whole_and_in_parts),
    STREAMS_TEST(batches),
    GPU_TEST(whole_numbers_and_the_identity_stay_exact),
    GPU_TEST(extremes_are_those_of_floating_point),
    STREAMS_TEST(the_plan_splits_large_factorizations),
    {0},
};

const struct suite split_suite = {"split", tests, NULL};
