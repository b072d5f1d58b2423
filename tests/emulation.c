/* Products in 8-bit integers: that they are the right ones on any shape, and when they are chosen.
 */
#include "scheduler/model/emulation.h"
#include "codelets/moduli.h"
#include "tests/support/emulation.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"

static void check_gemm(char p, char transa, char transb, const int64_t size[3], double complex beta)
{
    const int64_t m = size[0], n = size[1], k = size[2];
    const struct array a = transa == 'N' ? flat_array(p, m, k) : flat_array(p, k, m),
                       b = transb == 'N' ? flat_array(p, k, n) : flat_array(p, n, k),
                       old = random_array(p, m, n),
                       c = beta == 0 ? filled(p, m, n, NAN) : copy_of(old), given = copy_of(c);
    const double complex alpha = random_scalar(p);
    const struct share before = share_so_far();
    describe("%c %c%c, %d x %d x %d", p, transa, transb, (int)m, (int)n, (int)k);
    assert_success(tegula_gemm(NULL, transa, transb, alpha, wrap(a, 2 * m / 3 + 1, k / 4 + 3),
                               wrap(b, k / 5 + 7, 300), beta, wrap(c, 150, n / 2 + 170)));
    unwrap();
    assert_close(c, combination(alpha, product(op(transa, a), op(transb, b)), beta, old), 1);
    assert_untouched(c, given, 'G');
    assert_below(0.9, emulated_since(before));
}

static void products_of_any_shape_and_tiling(void)
{
    static const int64_t sizes[][3] = {{1, 1, 1}, {3, 5, 17}, {31, 9, 700}, {131, 259, 19}};
    FOR_EACH_BODY()
    FOR_LETTERS(p, "DZ")
        for (int s = 0; s < COUNT_OF(sizes); s++)
            for (int k = s < 3 ? 0 : 7; k < 9; k++)
                check_gemm(p, "NTC"[k / 3], "NTC"[k % 3], sizes[s], k % 2 ? 0 : random_scalar(p));
}

/* More blocks than the GPU runs at once, more terms than a run has, and more than one part of C. */
static void large_products(void)
{
    static const int64_t sizes[][3] = {{2400, 2200, 300}, {6000, 1100, 200}, {130, 300, 9000}};
    FOR_EACH_BODY()
    FOR_LETTERS(p, "DZ")
        for (int s = 0; s < COUNT_OF(sizes); s++) {
            const int64_t m = sizes[s][0], n = sizes[s][1], k = sizes[s][2];
            const struct array a = flat_array(p, m, k), b = flat_array(p, k, n),
                               c = filled(p, m, n, NAN), x = random_array(p, n, 1);
            const struct share before = share_so_far();
            assert_success(
                tegula_gemm(NULL, 'N', 'N', 1, wrap(a, m, k), wrap(b, k, n), 0, wrap(c, m, n)));
            unwrap();
            assert_close(product(c, x), product(a, product(b, x)), 1);
            assert_below(0.99, emulated_since(before));
        }
}

static void triangles(void)
{
    FOR_EACH_BODY()
    FOR_LETTERS(p, "DZ")
        FOR_LETTERS(uplo, "LU")
            FOR_LETTERS(mirror_by, "TC") {
                const int64_t n = placement_has_gpu() ? 700 : 45, k = 37;
                const bool plain = uplo == 'L';
                const struct array a = plain ? flat_array(p, n, k) : flat_array(p, k, n),
                                   x = plain ? a : op(mirror_by, a), old = random_array(p, n, n),
                                   c = copy_of(old);
                const struct share before = share_so_far();
                describe("%c %c %c", p, uplo, mirror_by);
                assert_success((mirror_by == 'C' ? tegula_herk : tegula_syrk)(
                    NULL, uplo, plain ? 'N' : mirror_by, -2, wrap(a, n - 5, n - 9), 0.5,
                    wrap(c, n - 5, n - 5)));
                unwrap();
                assert_close(triangle(uplo, 'N', c),
                             triangle(uplo, 'N',
                                      combination(-2, product(x, op(mirror_by, x)), 0.5,
                                                  mirror(uplo, mirror_by, old))),
                             1);
                assert_untouched(c, old, uplo);
                assert_below(0.9, emulated_since(before));
            }
}

/* Programs count with such products. The largest here need all 53 bits, or cancel to nothing. */
static void whole_numbers_stay_exact(void)
{
    enum { N = 9, K = 64, LARGEST = 1 << 23 };
    FOR_EACH_BODY()
    FOR_LETTERS(p, "DZ") {
        const struct array a = filled(p, N, K, 0), b = filled(p, K, N, 0), c = filled(p, N, N, 0);
        for (int k = 0; k < N * K; k++) {
            const int i = k / K, sign = i < 3 ? 1 : i < 6 ? 1 - k % 2 * 2 : -1;
            set(a, i, k % K,
                sign * complex_of(LARGEST - (double)random_below(i % 3 ? 999 : 1), 3 - i));
            set(b, k % K, i,
                complex_of(LARGEST - (double)random_below(i % 2 ? 9999 : 1), -LARGEST));
        }
        const struct share before = share_so_far();
        assert_success(
            tegula_gemm(NULL, 'N', 'N', 1, wrap(a, N, K), wrap(b, K, N), 0, wrap(c, N, N)));
        unwrap();
        assert_same(c, product(a, b));
        assert_int_equal(share_so_far().emulated_tasks - before.emulated_tasks, 1);
        assert_below(0.99, emulated_since(before));
    }
}

static void check_solvers(char p, char uplo, char trans, int64_t n)
{
    const struct array spd = random_positive_definite(p, n), general = random_array(p, n, n),
                       b = random_array(p, n, 20);
    struct array f = copy_of(spd), x = copy_of(b);
    struct share before = share_so_far();
    assert_success(tegula_posv(NULL, uplo, wrap(f, 16, 16), wrap(x, 16, 16)));
    unwrap();
    assert_solves(spd, x, b);
    assert_below(0.3, emulated_since(before));

    tegula_lu *lu = NULL;
    tegula_matrix *F = wrap(copy_of(general), 48, 16);
    before = share_so_far();
    assert_success(tegula_getrf(NULL, F, &lu));
    assert_success(tegula_getrs(NULL, trans, F, lu, wrap(x = copy_of(b), 21, 11)));
    tegula_lu_destroy(lu);
    unwrap();
    assert_solves(op(trans, general), x, b);
    assert_below(0, emulated_since(before));
}

static void factorizations_fuse_their_panels(void)
{
    FOR_EACH_BODY()
    FOR_LETTERS(p, "DZ")
        for (int k = 0; k < 2; k++) {
            describe("%c, case %d", p, k);
            check_solvers(p, "LU"[k], "NC"[k], 101 - 5 * k);
        }
}

static void reflectors_are_joined(void)
{
    static const int64_t sizes[][2] = {{150, 71}, {70, 100}};
    set_number("tile", 16);
    FOR_EACH_BODY()
    FOR_LETTERS(p, "DZ")
        for (int s = 0; s < COUNT_OF(sizes); s++) {
            const int64_t m = sizes[s][0], n = sizes[s][1], k = min64(m, n);
            const struct array a = random_array(p, m, n), f = copy_of(a), tau = filled(p, k, 1, 0),
                               c = copy_of(a);
            const struct share before = share_so_far();
            describe("%c, %d x %d", p, (int)m, (int)n);
            assert_success(TYPED(p, tegula_, geqrf, m, n, f.data, f.ld, tau.data));
            for (int back = 0; back < 2; back++) {
                assert_success(TYPED_PAIR(p, tegula_, ormqr, unmqr, 'L',
                                          back       ? 'N'
                                          : p == 'Z' ? 'C'
                                                     : 'T',
                                          m, n, k, f.data, f.ld, tau.data, c.data, c.ld));
                assert_close(c, back ? a : triangle('U', 'N', f), m);
            }
            assert_below(0, emulated_since(before));
        }
}

static struct result benchmark(const char *emulation, const char *option)
{
    return shell(
        "TEGULA_VERBOSE=1 TEGULA_EMULATION=%s tegula-bench potrf -n 96 --tile 16 --runs 0 %s",
        emulation, option);
}

static void the_setting_is_checked_and_reported(void)
{
    char value[16];
    assert_refused(tegula_set("emulation", "on"), TEGULA_ERROR_SETTING,
                   "must be off, auto, always");
    assert_success(tegula_set("emulation", "off"));
    assert_success(tegula_get("emulation", value, sizeof value));
    assert_string_equal(value, "off");
    assert_success(tegula_set("emulation", ""));
    assert_success(tegula_get("emulation", value, sizeof value));
    assert_string_equal(value, "auto");
    const struct result text = benchmark("always", "");
    assert_contains(text.out, "% emulated");
    assert_contains(text.err, " emulated=");
    assert_below(0.5, json_number(benchmark("always", "--json").out, "emulated"));
    assert_below(json_number(benchmark("auto", "--json").out, "emulated"), 1e-9);
}

static struct machine card(double rate, double integer_rate, double residue_time, double bandwidth)
{
    return (struct machine){2, .device[1] = {1,
                                             {rate},
                                             bandwidth,
                                             .link = 25e9,
                                             .integer_rate = integer_rate,
                                             .residue_time = residue_time}};
}

static struct product_shape shape_of(bool is_guarded, int64_t rows, int64_t cols, int64_t terms)
{
    return (struct product_shape){DOUBLE, is_guarded, rows, cols, terms, .tile = 4 * MEBIBYTE};
}

static void the_model_wants_depth_and_size(void)
{
    const struct machine h100 = card(47e12, 1500e12, 1.3e-12, 2.3e12),
                         gaming = card(0.9e12, 330e12, 20e-12, 0.7e12),
                         old = card(7e12, 0, 0, 0.6e12);
    const struct product_shape large = shape_of(true, 32768, 32768, 0);
    assert_int_equal(paying_depth(&h100, large), 4096);
    assert_int_equal(paying_depth(&h100, shape_of(false, 32768, 32768, 0)), 8192);
    assert_int_equal(paying_depth(&h100, shape_of(false, 16384, 16384, 0)), 4096);
    assert_int_equal(paying_depth(&h100, shape_of(true, 131072, 8192, 0)), 0);
    assert_int_equal(paying_depth(&h100, shape_of(true, 8192, 8192, 0)), 0);
    assert_int_equal(paying_depth(&gaming, large), 4096);
    assert_in_range(paying_depth(&gaming, shape_of(true, 8192, 8192, 0)), 256, 2048);
    assert_int_equal(paying_depth(&old, large), 0);
    assert_int_equal(paying_depth(&(struct machine){.devices = 1}, large), 0);

    assert_false(emulation_pays(&h100, shape_of(true, 32768, 2048, 2048)));
    assert_false(emulation_pays(&h100, shape_of(true, 8192, 8192, 512)));
    assert_true(emulation_pays(&gaming, shape_of(true, 8192, 8192, 512)));
    assert_false(emulation_pays(&h100, shape_of(true, 65536, 16, 8192)));
    const struct product_shape cube = shape_of(true, 8192, 8192, 8192);
    struct product_shape hindered[] = {cube, cube, cube};
    hindered[0].tile = 65536;
    hindered[1].waits = 7;
    hindered[2].arriving = 1024 * MEBIBYTE;
    assert_true(emulation_pays(&h100, cube));
    assert_false(emulation_pays_well(&h100, cube));
    assert_true(emulation_pays_well(&gaming, cube));
    for (int k = 0; k < COUNT_OF(hindered); k++)
        assert_false(emulation_pays(&h100, hindered[k]));
}

static void auto_needs_room_for_the_planes(void)
{
    enum { N = 8192 };
    const struct array a = flat_array('D', N, N), x = random_array('D', N, 1),
                       there = placed('G', a), c = placed('G', a);
    assert_success(tegula_set("emulation", "auto"));
    for (int capped = 0; capped < 2; capped++) {
        if (capped)
            set_number("gpu_memory", 1000);
        const struct share before = share_so_far();
        assert_success(tegula_dgemm('N', 'N', N, N, N, 1 + capped, there.data, there.ld, there.data,
                                    there.ld, 0, c.data, c.ld));
        assert_close(product(fetched(c), x),
                     combination(1 + capped, product(a, product(a, x)), 0, x), 1);
        assert_int_equal(emulated_since(before) > 0, !capped);
    }
}

static void forget_the_refusal(void *unused)
{
    (void)unused;
    integer_products_are_refused = false;
}

static void a_card_that_refuses_integers_gets_floating_point(void)
{
    FOR_EACH_BODY()
    {
        const struct array a = flat_array('D', 131, 131), c = filled('D', 131, 131, NAN);
        const struct share before = share_so_far();
        on_test_end(forget_the_refusal, NULL);
        integer_products_are_refused = true;
        assert_success(
            tegula_dgemm('N', 'N', 131, 131, 131, 1, a.data, a.ld, a.data, a.ld, 0, c.data, c.ld));
        assert_close(c, product(a, a), 131);
        assert_true(emulated_since(before) == 0);
    }
}

/* With no setting. The residual comes from the matrix of the same seed, by a product that is never
 * emulated. */
static void large_factorizations_are_emulated_by_the_plan(void)
{
    const int64_t n = 32768;
    need_real_cuda();
    const struct array a = large_gpu_array('D', n, n);
    FOR_LETTERS(method, "CLQ") {
        const struct array b = random_array('D', n, 1), x = copy_of(b), r = copy_of(b);
        int *pivots = test_memory((size_t)n * sizeof(int));
        describe("method %c", method);
        assert_success(method == 'C' ? tegula_drandom_positive_definite(1, n, a.data, n)
                                     : tegula_drandom(1, n, n, a.data, n));
        const struct share before = share_so_far();
        assert_success(method == 'C'   ? tegula_dposv('L', n, 1, a.data, n, x.data, n)
                       : method == 'L' ? tegula_dgesv(n, 1, a.data, n, pivots, x.data, n)
                                       : tegula_dgels('N', n, n, 1, a.data, n, x.data, n));
        assert_below(0.5, emulated_since(before));
        assert_success(method == 'C' ? tegula_drandom_positive_definite(1, n, a.data, n)
                                     : tegula_drandom(1, n, n, a.data, n));
        double norm = 0;
        assert_success(tegula_dlange('O', n, n, a.data, n, &norm));
        assert_success(tegula_dgemv('N', n, n, -1, a.data, n, x.data, 1, 1, r.data, 1));
        assert_below(one_norm(r) / (norm * one_norm(x) * sqrt((double)n) * epsilon('D')),
                     THRESHOLD);
    }
}

static const struct test tests[] = {
    EVERYWHERE(products_of_any_shape_and_tiling),
    GPU_TEST(large_products),
    STREAMS_TEST(large_products),
    ON_EACH_DEVICE(triangles),
    ON_EACH_DEVICE(whole_numbers_stay_exact),
    EVERYWHERE(factorizations_fuse_their_panels),
    ON_EACH_DEVICE(reflectors_are_joined),
    GPU_TEST(a_card_that_refuses_integers_gets_floating_point),
    TEST(the_setting_is_checked_and_reported),
    TEST(the_model_wants_depth_and_size),
    {"large_factorizations_are_emulated_by_the_plan", large_factorizations_are_emulated_by_the_plan,
     BY_POLICY},
    GPU_TEST(auto_needs_room_for_the_planes),
    {0},
};

const struct suite emulation_suite = {"emulation", tests, NULL};
