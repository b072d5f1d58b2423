/* LU with partial and with incremental pivoting. */
#include "tests/support/memories.h"

#include <lapacke.h>

static int *new_pivots(int64_t count)
{
    return test_memory((size_t)count * sizeof(int));
}

static void assert_factors(struct array f, const int *ipiv, struct array a)
{
    const int64_t k = min64(a.rows, a.cols);
    const struct array lu = product(triangle('L', 'U', block_of(f, 0, 0, a.rows, k)),
                                    triangle('U', 'N', block_of(f, 0, 0, k, a.cols)));
    for (int64_t i = 0; i < k; i++)
        assert_in_range(ipiv[i], i + 1, a.rows);
    LAPACKE_zlaswp_work(LAPACK_COL_MAJOR, (int)a.cols, lu.data, (int)lu.ld, 1, (int)k, ipiv, -1);
    assert_close(a, lu, k);
}

/* A panel and a check per step; right of it a swap, a solve and the updates; below it a swap. */
static int64_t getrf_tasks(int64_t tiles)
{
    int64_t count = 0;
    for (int64_t rest = 0; rest < tiles; rest++)
        count += 2 + 2 * rest + rest * rest + (rest > 0);
    return count;
}

static void getrf_over_shapes_and_tiles(void)
{
    static const int64_t cases[][3] = {{1, 1, 4},     {9, 9, 1},     {50, 50, 64}, {101, 101, 24},
                                       {130, 45, 16}, {45, 130, 16}, {60, 1, 1},   {330, 330, 160}};
    FOR_PRECISIONS(p) {
        for (int c = 0; c < COUNT_OF(cases); c++) {
            const int64_t m = cases[c][0], n = cases[c][1];
            describe("%c %d x %d, tile %d", p, (int)m, (int)n, (int)cases[c][2]);
            const struct array a = random_array(p, m, n), f = copy_of(a), theirs = copy_of(a);
            int *ipiv = new_pivots(n), *expected = new_pivots(n);
            set_number("tile", cases[c][2]);
            const struct tally before = tasks_so_far();
            assert_success(TYPED(p, tegula_, getrf, m, n, f.data, f.ld, ipiv));
            if (m == n)
                assert_tasks(before, getrf_tasks(divide_up(n, cases[c][2])));
            assert_factors(f, ipiv, a);
            assert_untouched(f, a, 'G');
            assert_success(TYPED(p, LAPACKE_, getrf_work, LAPACK_COL_MAJOR, (int)m, (int)n,
                                 theirs.data, (int)theirs.ld, expected));
            if (!single_letter(
                    p)) /* in single precision rounding can break a near tie either way */
                assert_memory_equal(ipiv, expected, (size_t)n * sizeof(int));
        }
    }
}

static void solves_are_interchangeable_with_lapacks(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(trans, "NTC") {
            const struct array a = random_array(p, 53, 53), b = random_array(p, 53, 19);
            const struct array ours = copy_of(a), theirs = copy_of(a), x = copy_of(b),
                               y = copy_of(b);
            int *ipiv = new_pivots(53);
            assert_success(TYPED(p, tegula_, getrf, 53, 53, ours.data, ours.ld, ipiv));
            assert_success(TYPED(p, LAPACKE_, getrs_work, LAPACK_COL_MAJOR, trans, 53, 19,
                                 ours.data, (int)ours.ld, ipiv, x.data, (int)x.ld));
            assert_success(TYPED(p, LAPACKE_, getrf_work, LAPACK_COL_MAJOR, 53, 53, theirs.data,
                                 (int)theirs.ld, ipiv));
            assert_success(TYPED(p, tegula_, getrs, trans, 53, 19, theirs.data, theirs.ld, ipiv,
                                 y.data, y.ld));
            assert_solves(op(trans, a), x, b);
            assert_solves(op(trans, a), y, b);
        }
}

static int gesv(bool incremental, struct array a, int *ipiv, struct array b)
{
    if (incremental)
        return TYPED(a.precision, tegula_, gesv_incpiv, a.rows, b.cols, a.data, a.ld, NULL, b.data,
                     b.ld);
    return TYPED(a.precision, tegula_, gesv, a.rows, b.cols, a.data, a.ld, ipiv, b.data, b.ld);
}

static void gesv_in_every_memory(void)
{
    set_number("tile", 20);
    FOR_LETTERS(memory, memories())
        FOR_PRECISIONS(p) {
            for (int incremental = 0; incremental < 2; incremental++) {
                const struct array a = random_array(p, 75, 75), b = random_array(p, 75, 3),
                                   x = placed(memory, b);
                const struct tally before = tasks_so_far();
                assert_success(gesv(incremental, placed(memory, a), new_pivots(75), x));
                assert_ran_as_placed(before);
                assert_solves(a, fetched(x), b);
            }
        }
}

static void incremental_over_tiles(void)
{
    static const int64_t cases[][2] = {{1, 4}, {7, 1}, {50, 64}, {101, 40}, {300, 140}};
    FOR_PRECISIONS(p) {
        for (int c = 0; c < COUNT_OF(cases); c++) {
            const int64_t n = cases[c][0], t = divide_up(n, cases[c][1]);
            const struct array a = random_array(p, n, n), f = copy_of(a), b = random_array(p, n, 5);
            tegula_lu *lu = NULL;
            set_number("tile", cases[c][1]);
            const struct tally before = tasks_so_far();
            assert_success(TYPED(p, tegula_, getrf_incpiv, n, n, f.data, f.ld, &lu));
            assert_tasks(before,
                         t * (t + 1) * (2 * t + 1) / 6 + 2 * t - 1); /* and the checks and copies */
            FOR_LETTERS(trans, "NTC") {
                describe("%c %c n %d", p, trans, (int)n);
                const struct array x = copy_of(b);
                set_number("tile", trans == 'C' ? 33 : cases[c][1]);
                assert_success(
                    TYPED(p, tegula_, getrs_incpiv, trans, n, 5, f.data, f.ld, lu, x.data, x.ld));
                assert_solves(op(trans, a), x, b);
            }
            assert_success(tegula_lu_destroy(lu));
        }
    }
}

/* In a wide A = [A1 A2] the eliminations give U = [U1 U2] with U1^-1 U2 = A1^-1 A2. In a tall one,
 * a column that is the sum of two others stays so in U. */
static void incremental_on_rectangles(void)
{
    const struct array wide = random_array('D', 37, 90), f = copy_of(wide);
    const struct array tall = random_array('D', 90, 37);
    tegula_lu *lu = NULL;
    set_number("tile", 20);
    assert_success(tegula_dgetrf_incpiv(37, 90, f.data, f.ld, &lu));
    assert_success(tegula_lu_destroy(lu));
    const struct array x = block_of(f, 0, 37, 37, 53);
    assert_success(LAPACKE_dtrtrs_work(LAPACK_COL_MAJOR, 'U', 'N', 'N', 37, 53, f.data, (int)f.ld,
                                       x.data, (int)x.ld));
    assert_solves(block_of(wide, 0, 0, 37, 37), x, block_of(wide, 0, 37, 37, 53));
    for (int64_t i = 0; i < 90; i++)
        set(tall, i, 36, get(tall, i, 2) + get(tall, i, 25));
    const int info = tegula_dgetrf_incpiv(90, 37, tall.data, tall.ld, &lu);
    assert_true(info == 0 || info == 37);
    assert_success(tegula_lu_destroy(lu));
    const struct array u = triangle('U', 'N', block_of(tall, 0, 0, 37, 37));
    assert_close(block_of(u, 0, 36, 37, 1),
                 combination(1, block_of(u, 0, 2, 37, 1), 1, block_of(u, 0, 25, 37, 1)), 90);
}

static void tile_level_with_unequal_tilings(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, 61, 61), b = random_array(p, 61, 9), f = copy_of(a);
        const struct array x[] = {copy_of(b), copy_of(b), copy_of(b), copy_of(b), copy_of(b)};
        tegula_matrix *partial = wrap(f, 25, 14), *incremental = wrap(copy_of(a), 18, 27);
        tegula_sequence *seq = NULL;
        tegula_lu *lu[3] = {NULL};
        int *ipiv = new_pivots(61);
        assert_success(tegula_sequence_create(&seq));
        assert_success(tegula_getrf(seq, partial, &lu[0]));
        assert_success(tegula_getrs(seq, 'T', partial, lu[0], wrap(x[0], 11, 4)));
        assert_success(tegula_lu_copy_pivots(seq, lu[0], ipiv));
        assert_success(tegula_gesv_incpiv(seq, incremental, &lu[1], wrap(x[1], 7, 9)));
        assert_success(tegula_getrs_incpiv(seq, 'C', incremental, lu[1], wrap(x[2], 61, 2)));
        assert_success(tegula_lu_destroy(lu[1]));
        assert_success(tegula_gesv(seq, wrap(copy_of(a), 32, 8), NULL, wrap(x[3], 16, 16)));
        assert_success(tegula_sequence_destroy(seq));
        assert_success(tegula_lu_create_from_pivots(&lu[2], 61, 61, ipiv));
        tegula_matrix *swapped = wrap(x[4], 10, 10);
        assert_success(tegula_laswp(NULL, 'N', lu[0], swapped));
        assert_success(tegula_laswp(NULL, 'T', lu[2], swapped));
        assert_success(tegula_lu_destroy(lu[0]));
        assert_success(tegula_lu_destroy(lu[2]));
        unwrap();
        assert_factors(f, ipiv, a);
        assert_solves(op('T', a), x[0], b);
        assert_solves(a, x[1], b);
        assert_solves(op('C', a), x[2], b);
        assert_solves(a, x[3], b);
        assert_untouched(x[4], b, 0);
    }
}

static void laswp_like_lapacks(void)
{
    static const int increments[] = {1, -1, 2, -3, 0};
    int ipiv[900];
    for (int k = 0; k < COUNT_OF(ipiv); k++)
        ipiv[k] = 1 + (int)random_below(300); /* above or below their own row, and often the same */
    FOR_PRECISIONS(p) {
        for (int c = 0; c < COUNT_OF(increments); c++) {
            const struct array a = random_array(p, 300, 21), expected = copy_of(a);
            set_number("tile", c % 2 ? 7 : 200);
            assert_success(TYPED(p, tegula_, laswp, 21, a.data, a.ld, 4, 290, ipiv, increments[c]));
            for (int k = 0; k <= 290 - 4 && increments[c]; k++) {
                const int row = increments[c] > 0 ? 3 + k : 289 - k,
                          other = ipiv[3 + (row - 3) * abs(increments[c])] - 1;
                for (int64_t j = 0; j < 21; j++) {
                    const double complex saved = get(expected, row, j);
                    set(expected, row, j, get(expected, other, j));
                    set(expected, other, j, saved);
                }
            }
            assert_untouched(a, expected, 0);
        }
    }
}

/* More than a GPU takes in one batch. */
static void many_interchanges(void)
{
    enum { M = 40000, N = 70 };
    const struct array a = random_array('D', M, N), expected = copy_of(a);
    int *ipiv = new_pivots(M);
    for (int k = 0; k < M; k++)
        ipiv[k] = 1 + k + (int)random_below(M - k);
    set_number("tile", 15000);
    assert_success(tegula_dlaswp(N, a.data, a.ld, 1, M, ipiv, 1));
    LAPACKE_dlaswp_work(LAPACK_COL_MAJOR, N, expected.data, (int)expected.ld, 1, M, ipiv, 1);
    assert_same(a, expected);
}

static void a_few_right_hand_sides_in_gpu_memory(void)
{
    enum { N = 450 };
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, N, N), f = placed('G', a);
        int *ipiv = new_pivots(N);
        assert_success(TYPED(p, tegula_, getrf, N, N, f.data, f.ld, ipiv));
        for (int k = 0; k < 12; k++) {
            const char trans = "NTC"[k % 3];
            const struct array b = random_array(p, N, 1 + k / 3), x = placed("GH"[k % 2], b);
            describe("%c %c, %d columns", p, trans, (int)b.cols);
            assert_success(
                TYPED(p, tegula_, getrs, trans, N, b.cols, f.data, f.ld, ipiv, x.data, x.ld));
            assert_solves(op(trans, a), fetched(x), b);
        }
    }
}

static void assert_singular(struct array a, int64_t tile, int info)
{
    set_number("tile", tile);
    for (int incremental = 0; incremental < 2; incremental++) {
        describe("%c tile %d incremental %d", a.precision, (int)tile, incremental);
        const struct array f = copy_of(a), b = random_array(a.precision, a.rows, 2), x = copy_of(b);
        int *ipiv = new_pivots(a.rows);
        assert_refused(gesv(incremental, f, ipiv, x), info, "exactly zero");
        assert_untouched(x, b, 0);
        assert_true(isfinite(one_norm(f)));
        if (!incremental)
            assert_factors(f, ipiv, a);
    }
}

static void singular_matrices(void)
{
    static const int columns[] = {1, 14, 137};
    FOR_PRECISIONS(p) {
        for (int c = 0; c < COUNT_OF(columns); c++) {
            const struct array a = random_array(p, 137, 137);
            for (int64_t i = 0; i < 137; i++)
                set(a, i, columns[c] - 1, 0);
            assert_singular(a, 32, columns[c]);
            assert_singular(a, 200, columns[c]);
        }
        for (int64_t tile = 1; tile <= 3; tile++) {
            const struct array ones = filled(p, 3, 3, 1);
            int ipiv[3];
            assert_singular(from_rows(p, 2, 2, (double[]){0, 1, 0, 0}), tile, 1);
            assert_singular(ones, tile, 2);
            assert_status(TYPED(p, tegula_, getrf, 3, 3, ones.data, ones.ld, ipiv), 2);
            assert_memory_equal(ipiv, ((int[]){1, 2, 3}), sizeof ipiv);
        }
    }
}

static void not_a_number(void)
{
    FOR_PRECISIONS(p) {
        for (int64_t tile = 3; tile <= 8; tile += 5) {
            const struct array x = filled(p, 8, 1, 1);
            int ipiv[8] = {0};
            set_number("tile", tile);
            assert_success(gesv(false, filled(p, 8, 8, NAN), ipiv, x));
            assert_success(gesv(true, filled(p, 8, 8, NAN), NULL, x));
            for (int i = 0; i < 8; i++)
                assert_in_range(ipiv[i], 1, 8);
            assert_true(isnan(one_norm(x)));
        }
    }
}

/* One NaN is not lost, and subnormal pivots are divided by. */
static void extreme_entries(void)
{
    set_number("tile", 32);
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, 70, 70), x = filled(p, 70, 1, 1);
        const double tiny = single_letter(p) ? 0x1p-140 : 0x1p-1060;
        const struct array column = from_rows(p, 3, 1, (double[]){tiny, -4 * tiny, 2 * tiny});
        set(a, 41, 17, NAN);
        assert_success(gesv(false, a, new_pivots(70), x));
        assert_true(isnan(one_norm(x)));
        assert_success(TYPED(p, tegula_, getrf, 3, 1, column.data, column.ld, new_pivots(1)));
        assert_true(get(column, 1, 0) == -0.25 && get(column, 2, 0) == -0.5);
    }
}

/* More rows than the GPU's panel kernel keeps in shared memory. */
static void check_tall_panel(char p, int64_t rows, int64_t cols, int64_t tile)
{
    describe("%c %d x %d", p, (int)rows, (int)cols);
    const struct array a = random_array(p, rows, cols), f = copy_of(a);
    const double largest = complex_letter(p) ? 1.4143 : 1; /* pivots are chosen by |re| + |im| */
    int *ipiv = new_pivots(cols);
    set_number("tile", tile);
    assert_success(TYPED(p, tegula_, getrf, a.rows, a.cols, f.data, f.ld, ipiv));
    assert_factors(f, ipiv, a);
    for (int64_t k = 0; k < a.rows * a.cols; k++)
        assert_true(k % a.rows <= k / a.rows || cabs(get(f, k % a.rows, k / a.rows)) <= largest);
}

/* More rows than a GPU caches, then more tiles than it swaps in one launch. */
static void very_tall_panels(void)
{
    FOR_PRECISIONS(p) {
        check_tall_panel(p, 70001, 20, 30000);
        check_tall_panel(p, 9000, 40, 9000);
        check_tall_panel(p, 8192, 70, 3000);
        check_tall_panel(p, 1500, 50, 20);
    }
}

/* The strip kernel's blocks wait for each other, so they must not start until there is room for
 * all. */
static void a_tall_panel_beside_another_kernel(void)
{
    check_tall_panel('D', 40000, 20, 40000); /* loading a kernel may wait for those that run */
    occupy_gpu();
    check_tall_panel('D', 40000, 20, 40000);
}

static void a_zero_tile_is_no_failure(void)
{
    set_number("tile", 20);
    FOR_PRECISIONS(p) {
        const struct array a = filled(p, 60, 60, 0), b = random_array(p, 60, 2), x = copy_of(b);
        for (int64_t i = 0; i < 60; i++)
            set(a, i, 59 - i, 1 + (double)i);
        assert_success(gesv(true, copy_of(a), NULL, x));
        assert_solves(a, x, b);
    }
}

static void automatic_tiles(void)
{
    for (int c = 0; c < 4; c++) {
        const int64_t n = c < 2 ? 100 : 900;
        const struct array a = random_array('D', n, n), b = random_array('D', n, 2), x = copy_of(b);
        assert_success(gesv(c % 2, copy_of(a), new_pivots(n), x));
        assert_solves(a, x, b);
    }
}

static void bad_arguments(void)
{
    const struct array a = identity('D', 3), b = filled('D', 3, 1, 1);
    tegula_lu *lu = NULL;
    assert_refused(tegula_dgetrf(-1, 3, a.data, a.ld, new_pivots(3)), -1, "m is -1");
    assert_refused(tegula_dgetrf(3, 3, a.data, a.ld, NULL), -5, "ipiv is NULL");
    assert_refused(tegula_dgetrs('N', 3, 1, a.data, a.ld, (int[]){1, 4, 3}, b.data, b.ld), -6,
                   "pivot 2 is 4");
    assert_refused(tegula_dlaswp(1, b.data, 3, 1, 2, (int[]){1, 0}, 1), -6, "pivot 2 is 0");
    assert_refused(tegula_dgetrs_incpiv('N', 3, 1, a.data, a.ld, NULL, b.data, b.ld), -6,
                   "lu is NULL");
    assert_success(tegula_dgetrf(0, 5, NULL, 1, NULL));
    assert_success(tegula_dgesv(0, 3, NULL, 1, NULL, NULL, 1));
    assert_success(tegula_dgesv_incpiv(0, 3, NULL, 1, NULL, NULL, 1));
    assert_success(tegula_dgetrf_incpiv(3, 3, a.data, a.ld, &lu));
    assert_refused(tegula_dgetrs_incpiv('N', 2, 1, a.data, a.ld, lu, b.data, b.ld), -6,
                   "another size");
    assert_refused(tegula_sgetrs_incpiv('N', 3, 1, a.data, a.ld, lu, b.data, b.ld), -6,
                   "another precision");
    assert_refused(tegula_lu_copy_pivots(NULL, lu, new_pivots(3)), -2, "incremental");
    assert_success(tegula_lu_destroy(lu));
}

static const struct test tests[] = {
    EVERYWHERE(getrf_over_shapes_and_tiles),
    EVERYWHERE(solves_are_interchangeable_with_lapacks),
    EVERYWHERE(gesv_in_every_memory),
    EVERYWHERE(incremental_over_tiles),
    ON_EACH_DEVICE(incremental_on_rectangles),
    EVERYWHERE(tile_level_with_unequal_tilings),
    ON_EACH_DEVICE(laswp_like_lapacks),
    ON_EACH_DEVICE(many_interchanges),
    GPU_TEST(a_few_right_hand_sides_in_gpu_memory),
    STREAMS_TEST(a_few_right_hand_sides_in_gpu_memory),
    EVERYWHERE(singular_matrices),
    EVERYWHERE(not_a_number),
    ON_EACH_DEVICE(extreme_entries),
    ON_EACH_DEVICE(very_tall_panels),
    EVERYWHERE(a_zero_tile_is_no_failure),
    GPU_TEST(a_tall_panel_beside_another_kernel),
    STREAMS_TEST(a_tall_panel_beside_another_kernel),
    TEST(automatic_tiles),
    TEST(bad_arguments),
    {0},
};

const struct suite lu_suite = {"lu", tests, NULL};
