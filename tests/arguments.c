/* Bad arguments and settings, and sizes of zero. */
#include "tests/support/arrays.h"
#include "tests/support/processes.h"

static void array_arguments(void)
{
    const struct array a = random_positive_definite('D', 4), b = random_array('D', 4, 2);
    const struct array f = copy_of(a), x = copy_of(b);
    assert_refused(tegula_dpotrf('X', 4, f.data, f.ld), -1,
                   "tegula_dpotrf: argument 1: uplo is 'X'");
    assert_refused(tegula_dpotrf(0, 4, f.data, f.ld), -1, "uplo is 0");
    assert_refused(tegula_dpotrf('L', -1, f.data, f.ld), -2, "n is -1");
    assert_refused(tegula_dpotrf('L', 4, NULL, f.ld), -3, "a is NULL");
    assert_refused(tegula_dpotrf('L', 4, f.data, 3), -4, "lda is 3, but must be at least 4");
    assert_refused(tegula_dpotrf('L', 0, f.data, 0), -4, "lda is 0");
    assert_refused(tegula_dpotrf('L', 4, f.data, INT64_MAX), -4, "no memory is that large");
    assert_refused(tegula_dposv('L', 4, -2, f.data, f.ld, x.data, x.ld), -3, "nrhs");
    assert_refused(tegula_dposv('L', 4, 2, f.data, f.ld, NULL, x.ld), -6, "b is NULL");
    assert_refused(tegula_dpotrs('L', 4, 2, f.data, f.ld, x.data, 1), -7, "ldb");
    assert_refused(tegula_dposv('Q', -1, -1, NULL, 0, NULL, 0), -1, "uplo");
    assert_untouched(f, a, 0);
    assert_untouched(x, b, 0);
    assert_success(tegula_dposv('u', 4, 2, f.data, f.ld, x.data, x.ld));
    assert_solves(a, x, b);
}

static void sizes_of_zero(void)
{
    const struct array a = random_positive_definite('Z', 5), f = copy_of(a),
                       b = random_array('Z', 5, 3), x = copy_of(b);
    for (int tiled = 0; tiled < 2; tiled++) {
        assert_success(tegula_set("tile", tiled ? "2" : NULL));
        const struct tally before = tasks_so_far();
        assert_success(tegula_zposv('L', 0, 3, f.data, f.ld, x.data, x.ld));
        assert_success(tegula_zposv('L', 0, 3, NULL, 1, NULL, 1));
        assert_success(tegula_zpotrs('L', 5, 0, f.data, f.ld, NULL, 5));
        assert_success(tegula_potrf(NULL, 'U', wrap(block_of(f, 0, 0, 0, 0), 0, 0)));
        assert_tasks(before, 0);
    }
    assert_untouched(f, a, 0);
    assert_untouched(x, b, 0);
}

static void tile_arguments(void)
{
    tegula_matrix *a = wrap(identity('D', 6), 2, 2);
    assert_refused(tegula_potrf(NULL, 'G', a), -2, "uplo");
    assert_refused(tegula_potrf(NULL, 'L', NULL), -3, "A is NULL");
    assert_refused(tegula_potrf(NULL, 'L', wrap(random_array('D', 6, 5), 2, 2)), -3,
                   "must be square");
    assert_refused(tegula_posv(NULL, 'L', a, wrap(random_array('D', 5, 1), 2, 2)), -4,
                   "B is 5 x 1, but must be 6 x 1");
    assert_refused(tegula_posv(NULL, 'L', a, wrap(random_array('S', 6, 1), 2, 2)), -4, "precision");
    assert_refused(tegula_posv(NULL, 'L', a, a), -4, "overlaps argument 3");
    assert_refused(tegula_fill(NULL, a, NULL, NULL), -3, "fill is NULL");
    assert_refused(tegula_copy_to_array(NULL, a, &(double){0}, 5), -4, "lda");
}

static void matrix_arguments(void)
{
    tegula_matrix *a = NULL, *parent = wrap(identity('D', 6), 2, 2);
    assert_refused(tegula_matrix_create(NULL, 'D', 1, 1, 0, 0), -1, "A is NULL");
    assert_refused(tegula_matrix_create(&a, 'Q', 1, 1, 0, 0), -2, "precision");
    assert_refused(tegula_matrix_create(&a, 'D', 1, -1, 0, 0), -4, "n is -1");
    assert_refused(tegula_matrix_create(&a, 'D', 1, 1, -3, 0), -5, "mb is -3");
    assert_refused(tegula_matrix_create(&a, 'Z', INT64_MAX, INT64_MAX, 64, 64), TEGULA_ERROR_MEMORY,
                   "no memory");
    assert_refused(tegula_matrix_create(&a, 'D', 4000000, 4000000, 0, 0), TEGULA_ERROR_MEMORY,
                   "4000000 x 4000000");
    assert_refused(tegula_matrix_create_like(&a, 'D', 1, 1, NULL), -5, "model");
    assert_refused(tegula_matrix_wrap(&a, 'D', 2, 2, 0, 0, NULL, 2), -7, "a is NULL");
    assert_refused(tegula_matrix_wrap(&a, 'D', 1, 1, 0, 0, (char *)test_memory(16) + 1, 1), -7,
                   "not aligned");
    assert_refused(tegula_matrix_view(&a, parent, 7, 0, 0, 0), -3, "row is 7");
    assert_refused(tegula_matrix_view(&a, parent, 2, 2, 4, 5), -6, "from 0 to 4");
    assert_null(a);
    assert_success(tegula_matrix_destroy(NULL));
    assert_int_equal(tegula_matrix_rows(NULL), 0);
}

static void the_header_has_the_librarys_version(void)
{
    char header[16], library[16];
    snprintf(header, sizeof header, "%d.%d.%d", TEGULA_VERSION_MAJOR, TEGULA_VERSION_MINOR,
             TEGULA_VERSION_PATCH);
    assert_success(tegula_get("version", library, sizeof library));
    assert_string_equal(header, library);
}

static void settings(void)
{
    char text[16];
    int64_t count = 0;
    assert_refused(tegula_set("tile", "0"), TEGULA_ERROR_SETTING, "tile is \"0\"");
    assert_refused(tegula_set("tile", "-4"), TEGULA_ERROR_SETTING, "from 1 to");
    assert_refused(tegula_set("tile", "12x"), TEGULA_ERROR_SETTING, "whole number");
    assert_refused(tegula_set("tiles", "4"), -1, "no setting");
    assert_refused(tegula_set(NULL, "4"), -1, "key is NULL");
    assert_refused(tegula_get("hardware", text, 2), -3, "size is 2");
    set_number("gpu_memory", 100);
    assert_success(tegula_get("gpu_room", text, sizeof text));
    assert_in_range(strtoll(text, NULL, 10), gpu_is_present() ? 50 : 0, gpu_is_present() ? 100 : 0);
    assert_refused(tegula_statistic("fish", &count), -1, "no statistic");
    assert_success(tegula_set("tile", "48"));
    assert_success(tegula_get("tile", text, sizeof text));
    assert_string_equal(text, "48");
    assert_success(tegula_set("tile", NULL));
    assert_success(tegula_get("tile", text, sizeof text));
    assert_string_equal(text, "");
    assert_success(tegula_init());
    assert_refused(tegula_set("cpus", "77"), TEGULA_ERROR_SETTING, "tegula_finalize");
}

static void variables(void)
{
    static const char *const bad[] = {"TEGULA_TILE=0",         "TEGULA_TILE=-1",
                                      "TEGULA_CPUS=many",      "TEGULA_GPUS=-1",
                                      "TEGULA_GPU_MEMORY=8GB", "TEGULA_VERBOSE=yes"};
    for (int b = 0; b < COUNT_OF(bad); b++) {
        const struct result r = shell("%s scenario solve", bad[b]);
        char name[32] = "";
        memcpy(name, bad[b], strcspn(bad[b], "="));
        assert_exits(r, 1);
        assert_contains(r.err, name);
    }
    assert_contains(shell("TEGULA_TILE=32 TEGULA_CPUS=0 TEGULA_GPUS=0 scenario solve").err,
                    "no GPU can be used");
    assert_contains(shell("TEGULA_TILE=32 TEGULA_GPUS=0 TEGULA_VERBOSE=1 scenario solve").err,
                    "tegula: dposv n=100 tile=32 seconds=");
}

static int solve(void)
{
    REQUIRE(solves_a_system(100));
    return 0;
}

static void arrays_that_overlap(void)
{
    enum { N = 12, HALF = N / 2 };
    FOR_PRECISIONS(p) {
        const struct array given = random_dominant(p, N), a = copy_of(given),
                           b = random_array(p, N, N);
        const void *corner = block_of(a, HALF - 1, HALF - 1, 1, 1).data;
        assert_refused(TYPED(p, tegula_, gemm, 'N', 'N', N, N, N, 1, a.data, a.ld, b.data, b.ld, 0,
                             a.data, a.ld),
                       -12, "overlaps argument 7");
        assert_refused(TYPED(p, tegula_, gemm, 'N', 'T', HALF, HALF, HALF, 1, b.data, b.ld, corner,
                             a.ld, 0, a.data, a.ld),
                       -12, "overlaps argument 9");
        assert_refused(TYPED(p, tegula_, geadd, 'T', N, N, 1, a.data, a.ld, 1, a.data, a.ld), -8,
                       "overlaps argument 5");
        assert_refused(TYPED(p, tegula_, lacpy, 'G', HALF, HALF, corner, a.ld, a.data, a.ld), -6,
                       "overlaps argument 4");
        assert_refused(
            TYPED(p, tegula_, gemv, 'N', N, N, 1, b.data, b.ld, a.data, a.ld, 0, a.data, 1), -10,
            "overlaps argument 7");
        assert_refused(TYPED(p, tegula_, trsv, 'U', 'T', 'N', N, a.data, a.ld, a.data, 1), -7,
                       "overlaps argument 5");
        assert_refused(TYPED(p, tegula_, posv, 'L', N, 1, a.data, a.ld, a.data, a.ld), -6,
                       "overlaps argument 4");
        assert_untouched(a, given, 0);
    }
}

static void matrices_that_wrap_one_array(void)
{
    const struct array given = random_array('D', 12, 12), a = copy_of(given);
    tegula_matrix *A = wrap(a, 0, 0), *B = wrap(random_array('D', 12, 12), 0, 0);
    assert_refused(tegula_gemm(NULL, 'N', 'N', 1, A, B, 0, wrap(a, 5, 5)), -8,
                   "overlaps argument 5");
    assert_refused(tegula_lacpy(NULL, 'G', wrap(block_of(a, 0, 0, 6, 6), 0, 0),
                                wrap(block_of(a, 5, 5, 6, 6), 0, 0)),
                   -4, "overlaps argument 3");
    assert_success(tegula_gemm(NULL, 'N', 'N', 1, A, wrap(a, 5, 5), 0, B));
    unwrap();
    assert_untouched(a, given, 0);
}

static void arrays_that_only_seem_to(void)
{
    enum { N = 12, HALF = N / 2 };
    set_number("tile", 5);
    FOR_PRECISIONS(p) {
        const struct array given = random_dominant(p, N), top = block_of(given, 0, 0, HALF, HALF);
        struct array a = copy_of(given), below = block_of(a, HALF, 0, HALF, HALF);
        assert_success(TYPED(p, tegula_, gemm, 'N', 'N', HALF, HALF, HALF, 1, a.data, a.ld, a.data,
                             a.ld, 0, below.data, a.ld));
        assert_close(below, product(top, top), HALF);

        a = copy_of(given);
        assert_success(TYPED(p, tegula_, lacpy, 'G', N, N, a.data, a.ld, a.data, a.ld));
        assert_success(TYPED(p, tegula_, geadd, 'N', N, N, 1, a.data, a.ld, 1, a.data, a.ld));
        assert_success(TYPED(p, tegula_, gemm, 'N', 'N', N, N, N, 0, a.data, a.ld, a.data, a.ld, 2,
                             a.data, a.ld));
        assert_same(a, combination(4, given, 0, given));

        a = copy_of(given);
        const struct array x =
            block_of(a, 0, N - 1, N, 1); /* a unit lower triangle leaves it free */
        assert_success(TYPED(p, tegula_, trsv, 'L', 'T', 'U', N, a.data, a.ld, x.data, 1));
        assert_solves(op('T', triangle('L', 'U', given)), x, block_of(given, 0, N - 1, N, 1));
    }
}

static const struct test tests[] = {
    TEST(arrays_that_overlap),
    TEST(matrices_that_wrap_one_array),
    ON_EACH_DEVICE(arrays_that_only_seem_to),
    TEST(array_arguments),
    TEST(sizes_of_zero),
    TEST(tile_arguments),
    TEST(matrix_arguments),
    TEST(the_header_has_the_librarys_version),
    TEST(settings),
    TEST(variables),
    {0},
};
static const struct scenario scenarios[] = {{"solve", solve}, {0}};

const struct suite arguments_suite = {"arguments", tests, scenarios};
