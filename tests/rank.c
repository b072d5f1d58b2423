/* pstrf, geqp3 and gelsy. */
#include "tests/support/memories.h"
#include "tests/support/spectra.h"

#include <float.h>
#include <lapacke.h>

static struct array anywhere(struct array a)
{
    return placed(memories()[random_below(strlen(memories()))], a);
}

static struct array in_order(struct array a, const int order[])
{
    const struct array b = copy_of(a);
    for (int64_t e = 0; e < a.rows * a.cols; e++)
        set(b, e % a.rows, e / a.rows, get(a, e % a.rows, order[e / a.rows] - 1));
    return b;
}

static struct array of_rank(char p, int64_t m, int64_t n, int64_t rank)
{
    return converted(p, product(random_array(p, m, rank), random_array(p, rank, n)));
}

static void pstrf_stops_at_the_rank(void)
{
    static const int64_t cases[][3] = {{0, 0, 0},  {1, 1, 0},   {9, 0, 0},     {23, 23, 4},
                                       {23, 8, 4}, {30, 11, 5}, {170, 170, 0}, {170, 70, 0}};
    FOR_PRECISIONS(p) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            const int64_t n = cases[k][0];
            const char uplo = "LU"[k % 2];
            const struct array x = random_array(p, n, cases[k][1] == n ? 2 * n : cases[k][1]),
                               a = converted(p, product(x, op('C', x))), half = copy_of(a);
            int order[170];
            int64_t rank = -1;
            describe("%c, case %d", p, k);
            use_tile(cases[k][2]);
            spoil_other_triangle(half, uplo);
            const struct array f = anywhere(half);
            assert_status(
                TYPED(p, tegula_, pstrf, uplo, n, f.data, f.ld, order, &rank, k % 3 ? -1 : 1e-4),
                cases[k][1] < n);
            assert_int_equal(rank, cases[k][1]);
            assert_untouched(fetched(f), half, uplo);
            const struct array l = op(uplo == 'L' ? 'N' : 'C', triangle(uplo, 'N', fetched(f)));
            if (rank > 0)
                assert_close(converted(p, product(l, op('C', l))),
                             in_order(op('C', in_order(a, order)), order), n);
            for (int64_t i = 1; i < n; i++)
                assert_true(creal(get(l, i, i)) <= creal(get(l, i - 1, i - 1)));
        }
    }
}

enum kind { RANDOM, FALLING, KAHAN, REPEATED, DUMMIES, GRADED, ORTHOGONAL, ZEROS, KINDS };

static struct array hard_columns(char p, enum kind kind, int64_t m, int64_t n)
{
    const struct array x = random_array(p, m, n), a = copy_of(x);
    const double digits = single_letter(p) ? 6 : 15, range = single_letter(p) ? 66 : 600;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < m; i++) {
            const double complex entries[] = {
                get(x, i, j),
                get(x, i, j) * pow(10, -digits * (double)i / (double)min64(m, n)),
                pow(0.93, (double)i) * (i == j  ? 1
                                        : i < j ? -sqrt(1 - 0.93 * 0.93)
                                                : 0),
                j % 5 == 3 ? 0 : get(x, i, j % 7),
                j == 0 || i % (2 + j / 4 % 3) == j % 4,
                get(x, i, j) * pow(10, range * ((double)(j * 11 % n) / (double)n - 0.5)),
                i == j,
                0};
            set(a, i, j, entries[kind]);
        }
    }
    return kind == FALLING || kind == ORTHOGONAL ? converted(p, product(random_unitary(p, m), a))
                                                 : a;
}

static double length_below(struct array r, int64_t first, int64_t j)
{
    double length = 0;
    for (int64_t i = first; i <= j && i < r.rows; i++)
        length = hypot(length, cabs(get(r, i, j)));
    return length;
}

/* Each column is right by its own length, and after the fixed ones each pivot was the longest. */
static void check_geqp3(struct array a, int order[], int64_t fixed)
{
    const char p = a.precision;
    const int64_t m = a.rows, n = a.cols, k = min64(m, n);
    const struct array there = anywhere(a), tau = filled(p, k, 1, NAN);
    assert_success(TYPED(p, tegula_, geqp3, m, n, there.data, there.ld, order, tau.data));
    const struct array f = fetched(there), q = converted('Z', block_of(f, 0, 0, m, k)),
                       r = triangle('U', 'N', block_of(f, 0, 0, k, n)),
                       expected = in_order(a, order);
    assert_success(LAPACKE_zungqr(LAPACK_COL_MAJOR, (int)m, (int)k, (int)k, q.data, (int)q.ld,
                                  converted('Z', tau).data));
    const struct array error = combination(1, product(q, r), -1, expected);
    for (int64_t j = 0; j < n; j++) {
        assert_true(one_norm(block_of(error, 0, j, m, 1)) <=
                    THRESHOLD * (double)m * epsilon(p) * length_below(r, 0, j));
        for (int64_t i = fixed; i < min64(j, k); i += 1 + n / 40)
            assert_below(length_below(r, i, j), cabs(get(r, i, i)) * (1 + sqrt(epsilon(p)) / 8) +
                                                    (single_letter(p) ? FLT_MIN : DBL_MIN));
    }
}

static void each_pivot_is_the_longest_column(void)
{
    static const int64_t shapes[][3] = {{31, 31, 6},   {60, 17, 8}, {9, 70, 5},
                                        {140, 130, 0}, {1, 5, 0},   {6, 1, 0}};
    FOR_PRECISIONS(p) {
        for (enum kind kind = RANDOM; kind < KINDS; kind++) {
            for (int k = 0; k < COUNT_OF(shapes); k++) {
                describe("%c, kind %d, shape %d", p, kind, k);
                use_tile(shapes[k][2]);
                check_geqp3(hard_columns(p, kind, shapes[k][0], shapes[k][1]), (int[140]){0}, 0);
            }
        }
    }
}

static void large_matrices_on_a_gpu(void)
{
    need_real_cuda();
    for (enum kind kind = RANDOM; kind <= GRADED; kind++) {
        describe("kind %d", kind);
        check_geqp3(hard_columns("DZS"[kind % 3], kind, kind == REPEATED ? 60 : 900,
                                 kind == REPEATED ? 5000 : 700),
                    (int[5000]){0}, 0);
    }
}

/* So long that a thread of the GPU takes each row. */
static void very_long_columns_are_exchanged(void)
{
    FOR_PRECISIONS(p)
        check_geqp3(random_array(p, 66000, 6), (int[6]){0}, 0);
}

static void fixed_columns_come_first(void)
{
    FOR_PRECISIONS(p) {
        int order[20] = {[3] = 1, [11] = 7, [19] = -1}, many[6] = {0, 1, 1, 1, 0, 1};
        use_tile(6);
        check_geqp3(hard_columns(p, GRADED, 25, 20), order, 3);
        assert_true(order[0] == 4 && order[1] == 12 && order[2] == 20);
        check_geqp3(random_array(p, 3, 6), many, 3);
        assert_true(many[0] == 2 && many[3] == 6);
    }
}

static void gelsy_finds_the_shortest_solution(void)
{
    static const int64_t cases[][4] = {{30, 12, 12, 5}, {30, 20, 9, 6},    {11, 27, 11, 4},
                                       {14, 27, 6, 0},  {130, 100, 70, 0}, {5, 4, 0, 0}};
    FOR_PRECISIONS(p) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            const int64_t m = cases[k][0], n = cases[k][1];
            const double size = k != 1 ? 1 : single_letter(p) ? 0x1p-90 : 0x1p-900;
            const struct array a = of_rank(p, m, n, cases[k][2]),
                               b = random_array(p, max64(m, n), 2), expected = converted('Z', b),
                               spoilt = converted('Z', a),
                               f = anywhere(converted(p, combination(size, a, 0, a))),
                               x = anywhere(b);
            int64_t rank = -1;
            describe("%c, case %d", p, k);
            use_tile(cases[k][3]);
            assert_success(TYPED(p, tegula_, gelsy, m, n, 2, f.data, f.ld, x.data, x.ld,
                                 (int[100]){0}, 1e-5F, &rank));
            assert_int_equal(rank, cases[k][2]);
            assert_success(LAPACKE_zgelsd(LAPACK_COL_MAJOR, (int)m, (int)n, 2, spoilt.data,
                                          (int)spoilt.ld, expected.data, (int)expected.ld,
                                          (double[100]){0}, 1e-5, &(int){0}));
            const struct array found = block_of(fetched(x), 0, 0, n, 2);
            if (rank == 0)
                assert_true(one_norm(found) == 0);
            else
                assert_close(converted(p, combination(size, found, 0, found)),
                             block_of(expected, 0, 0, n, 2), 10 * n);
        }
    }
}

static void nan_is_found_before_any_writing(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_positive_definite(p, 9), b = filled(p, 9, 1, 1);
        int order[9] = {0};
        int64_t rank = 0;
        set(a, 7, 3, NAN);
        const struct array before = copy_of(a);
        assert_refused(TYPED(p, tegula_, pstrf, 'L', 9, a.data, a.ld, order, &rank, -1), 2,
                       "NaN or Inf");
        assert_refused(TYPED(p, tegula_, geqp3, 9, 9, a.data, a.ld, order, b.data), 1,
                       "NaN or Inf");
        assert_refused(
            TYPED(p, tegula_, gelsy, 9, 9, 1, a.data, a.ld, b.data, b.ld, order, 0, &rank), 1,
            "NaN or Inf");
        assert_untouched(a, before, 0);
        assert_same(b, filled(p, 9, 1, 1));
        assert_memory_equal(order, (int[9]){0}, sizeof order);
    }
}

static void they_take_matrices(void)
{
    const struct array a = of_rank('D', 26, 19, 7), f = copy_of(a),
                       gram = converted('D', product(op('T', a), a)), spoilt = copy_of(a),
                       b = converted('D', product(a, random_array('D', 19, 1))), x = copy_of(b);
    int of_qr[19] = {0}, of_cholesky[19];
    int64_t ranks[2] = {0};
    double tau[19];
    assert_success(tegula_geqp3(NULL, wrap(f, 7, 4), of_qr, tau));
    assert_status(tegula_pstrf(NULL, 'U', wrap(gram, 6, 6), of_cholesky, &ranks[0], 1e-9), 1);
    assert_success(
        tegula_gelsy(NULL, wrap(spoilt, 8, 8), wrap(x, 5, 1), (int[19]){0}, 1e-9, &ranks[1]));
    unwrap();
    assert_true(ranks[0] == 7 && ranks[1] == 7);
    assert_memory_equal(of_qr, of_cholesky, 7 * sizeof(int));
    assert_solves(a, block_of(x, 0, 0, 19, 1), b);
}

const struct suite rank_suite = {
    "rank",
    (const struct test[]){EVERYWHERE(pstrf_stops_at_the_rank),
                          ON_EACH_DEVICE(each_pivot_is_the_longest_column),
                          STREAMS_TEST(large_matrices_on_a_gpu),
                          STREAMS_TEST(very_long_columns_are_exchanged),
                          ON_EACH_DEVICE(fixed_columns_come_first),
                          EVERYWHERE(gelsy_finds_the_shortest_solution),
                          ON_EACH_DEVICE(nan_is_found_before_any_writing),
                          ON_EACH_DEVICE(they_take_matrices),
                          {0}},
    NULL};
