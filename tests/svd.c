/* gesvd, gesdd and gelsd; gebrd and its factors. */
#include "tests/support/memories.h"
#include "tests/support/spectra.h"

#include <lapacke.h>

static void check_gesdd(struct array a, char job, char memory)
{
    const char p = a.precision;
    const int64_t m = a.rows, n = a.cols, k = min64(a.rows, a.cols);
    const struct array copy = placed(memory, a),
                       s = placed(memory, filled(real_letter(p), k, 1, NAN)),
                       u = placed(memory, filled(p, m, job == 'A' ? m : k, NAN)),
                       vt = placed(memory, filled(p, job == 'A' ? n : k, n, NAN));
    assert_success(TYPED(p, tegula_, gesdd, job, m, n, copy.data, copy.ld, s.data, u.data, u.ld,
                         vt.data, vt.ld));
    assert_singular_values(fetched(s), a);
    assert_untouched(fetched(copy), a, 'G');
    if (job != 'N')
        assert_svd(a, fetched(s), fetched(job == 'O' && m >= n ? copy : u),
                   fetched(job == 'O' && m < n ? copy : vt));
}

static void gesdd_over_shapes_and_jobs(void)
{
    static const int64_t cases[][3] = {{0, 3, 8},     {3, 0, 0},      {1, 1, 0},    {1, 9, 4},
                                       {9, 1, 0},     {2, 2, 1},      {17, 19, 2},  {64, 64, 0},
                                       {65, 65, 16},  {66, 63, 20},   {30, 140, 0}, {130, 130, 64},
                                       {150, 129, 0}, {200, 200, 128}};
    int count = 0;
    FOR_PRECISIONS(p) {
        for (int c = 0; c < COUNT_OF(cases); c++, count++) {
            const char job = "SAONS"[count % 5];
            describe("%c %c, %d x %d, tile %d", p, job, (int)cases[c][0], (int)cases[c][1],
                     (int)cases[c][2]);
            use_tile(cases[c][2]);
            check_gesdd(random_array(p, cases[c][0], cases[c][1]), job,
                        memories()[count % strlen(memories())]);
        }
    }
}

static void in_the_librarys_own_tiles(void)
{
    check_gesdd(random_array('D', 600, 600), 'S', 'H');
    check_gesdd(random_array('C', 2000, 140), 'O', 'H');
    check_gesdd(random_array('S', 390, 450), 'A', 'H');
}

static struct array of_rank(char p, int64_t m, int64_t n, int64_t rank)
{
    return converted(p, product(random_array(p, m, rank), random_array(p, rank, n)));
}

static void hard_matrices(void)
{
    enum { N = 90 };
    FOR_LETTERS(p, "DC") {
        const struct array g = filled(p, N, N, 0), r = random_array(p, N, N);
        for (int64_t k = 0; k < N; k++)
            set(g, k, k, pow(10, -16.0 * (double)k / (N - 1)));
        const double huge = single_letter(p) ? 0x1p120 : 0x1p1010;
        const struct array cases[] = {filled(p, N, N, 0),
                                      filled(p, 70, N, 0),
                                      identity(p, N),
                                      g,
                                      filled(p, N, 80, 1),
                                      of_rank(p, N, N, 1),
                                      of_rank(p, 75, N, 40),
                                      rotated(p, g),
                                      rotated(p, identity(p, N)),
                                      product(product(g, r), g),
                                      combination(huge, r, 0, r),
                                      combination(1 / huge, r, 0, r)};
        for (int c = 0; c < COUNT_OF(cases); c++) {
            describe("%c, case %d", p, c);
            use_tile(c % 2 ? 24 : 0);
            check_gesdd(converted(p, cases[c]), 'A', 'H');
        }
    }
}

static void random_bidiagonal(void)
{
    const char p = random_below(4) ? 'D' : 'S';
    const int64_t n = 2 + (int64_t)random_below(60),
                  tile = random_below(2) ? 0 : 5 + (int64_t)random_below(30);
    const int styles[] = {(int)random_below(AWKWARD_STYLES), (int)random_below(AWKWARD_STYLES)};
    const struct array b = filled(p, n, n, 0);
    for (int64_t k = 0; k < 2 * n - 1; k++)
        set(b, k / 2, (k + 1) / 2, awkward_entry(styles[k % 2]));
    describe("%c, n %d, tile %d, styles %d and %d", p, (int)n, (int)tile, styles[0], styles[1]);
    use_tile(tile);
    check_gesdd(b, 'S', 'H');
}

static void awkward_bidiagonal_matrices(void)
{
    for (int k = 0; k < 200; k++)
        run_step(random_bidiagonal);
}

static void each_side_has_its_job(void)
{
    const struct array a = random_array('Z', 80, 70), s = filled('D', 70, 1, 0),
                       u = filled('Z', 80, 80, 0), vt = filled('Z', 70, 70, 0);
    struct array copy = copy_of(a);
    use_tile(32);
    assert_success(
        tegula_zgesvd('A', 'O', 80, 70, copy.data, copy.ld, s.data, u.data, u.ld, NULL, 1));
    assert_svd(a, s, u, block_of(copy, 0, 0, 70, 70));
    assert_success(
        tegula_gesvd(NULL, 'N', 'S', wrap(copy_of(a), 30, 17), s.data, NULL, wrap(vt, 20, 50)));
    unwrap();
    assert_close(product(op('C', a), a),
                 product(scaled_columns(scaled_columns(op('C', vt), s), s), vt), 80);
    assert_success(
        tegula_gesdd(NULL, 'O', wrap(copy = copy_of(a), 25, 25), s.data, NULL, wrap(vt, 25, 25)));
    unwrap();
    assert_svd(a, s, copy, vt);
}

/* On cores they hold reflectors on the way, whatever they held before. */
static void outputs_in_tiles_of_their_own(void)
{
    enum { N = 170 };
    use_tile(64);
    FOR_LETTERS(p, "DZ") {
        for (int64_t m = N - 20; m <= N + 20; m += 20) {
            const int64_t k = min64(m, N);
            const struct array a = random_array(p, m, N), s = filled('D', k, 1, NAN),
                               u = filled(p, m, k, NAN), vt = filled(p, k, N, NAN);
            describe("%c, %d rows", p, (int)m);
            assert_success(tegula_gesdd(NULL, 'S', wrap(copy_of(a), 50, 50), s.data,
                                        wrap(u, 33, 70), wrap(vt, 90, 41)));
            unwrap();
            assert_svd(a, s, u, vt);
        }
    }
}

static void failures(void)
{
    const struct array a = random_array('D', 9, 4), b = random_array('D', 9, 1), u = copy_of(a);
    double s[4] = {7};
    int64_t rank = -1;
    assert_refused(tegula_dgesdd('V', 9, 4, a.data, a.ld, s, NULL, 1, NULL, 1), -1, "job is 'V'");
    assert_refused(tegula_dgesvd('O', 'O', 9, 4, a.data, a.ld, s, NULL, 1, NULL, 1), -2,
                   "only one");
    assert_refused(tegula_dgesdd('S', 9, 4, a.data, a.ld, s, u.data, u.ld, NULL, 4), -9,
                   "vt is NULL");
    assert_refused(tegula_gesdd(NULL, 'A', wrap(a, 4, 4), s, wrap(u, 4, 4), NULL), -5,
                   "must be 9 x 9");
    assert_refused(tegula_dgelsd(9, 4, 1, a.data, a.ld, b.data, b.ld, s, NAN, &rank), -9,
                   "rcond is NaN");
    assert_refused(tegula_dgelsd(4, 9, 1, a.data, 4, b.data, 4, s, 0, &rank), -7, "ldb is 4");
    unwrap();
    for (int64_t tile = 0; tile <= 2; tile += 2) {
        use_tile(tile);
        set(u, 8, 3, tile ? NAN : INFINITY);
        const struct array given = copy_of(u), b_given = copy_of(b);
        assert_refused(tegula_dgesdd('N', 9, 4, u.data, u.ld, s, NULL, 1, NULL, 1), 1,
                       "NaN or Inf");
        assert_refused(tegula_dgelsd(9, 4, 1, u.data, u.ld, b.data, b.ld, NULL, 0, &rank), 1,
                       "NaN or Inf");
        assert_untouched(u, given, 0);
        assert_untouched(b, b_given, 0);
        assert_true(s[0] == 7 && rank == 0);
    }
}

static void check_gelsd(struct array a, int64_t expected_rank, bool with_values, double b_scale)
{
    const char p = a.precision;
    const int64_t m = a.rows, n = a.cols, longer = max64(m, n);
    const struct array r = random_array(p, longer, 3),
                       b = converted(p, combination(b_scale, r, 0, r)), x = copy_of(b),
                       copy = copy_of(a), s = filled(real_letter(p), min64(a.rows, a.cols), 1, NAN),
                       theirs = converted('Z', b), their_a = converted('Z', a);
    const double rcond = 50 * epsilon(p);
    int64_t rank = -1;
    assert_success(TYPED(p, tegula_, gelsd, m, n, 3, copy.data, copy.ld, x.data, x.ld,
                         with_values ? s.data : NULL, rcond, &rank));
    assert_int_equal(rank, expected_rank);
    if (with_values)
        assert_singular_values(s, a);
    assert_success(LAPACKE_zgelsd(LAPACK_COL_MAJOR, (int)m, (int)n, 3, their_a.data,
                                  (int)their_a.ld, theirs.data, (int)theirs.ld,
                                  filled('D', longer, 1, 0).data, rcond, &(int){0}));
    if (rank > 0)
        assert_close(block_of(x, 0, 0, n, 3), block_of(theirs, 0, 0, n, 3), 20 * longer);
    else
        assert_true(one_norm(block_of(x, 0, 0, n, 3)) == 0);
}

static void least_squares_of_any_rank(void)
{
    FOR_PRECISIONS(p) {
        const struct array repeated = random_array(p, 110, 70);
        const double tiny = single_letter(p) ? 0x1p-110 : 0x1p-1000;
        for (int64_t i = 0; i < repeated.rows; i++) {
            set(repeated, i, 69, get(repeated, i, 3));
            set(repeated, i, 20, 0);
        }
        describe("%c", p);
        use_tile(single_letter(p) ? 0 : 24);
        check_gelsd(repeated, 68, false, 1);
        check_gelsd(converted(p, op('C', repeated)), 68, true, 1);
        check_gelsd(converted(p, combination(tiny, repeated, 0, repeated)), 68, true, tiny);
        check_gelsd(of_rank(p, 40, 40, 7), 7, false, 1);
        check_gelsd(random_array(p, 50, 20), 20, true, 1);
        check_gelsd(random_array(p, 20, 50), 20, false, 1);
        check_gelsd(filled(p, 6, 9, 0), 0, true, 1);
    }
}

static void full_rank_costs_only_a_qr(void)
{
    const struct array a = random_array('D', 300, 200), b = random_array('D', 300, 1),
                       x = copy_of(b), y = copy_of(b), copy = copy_of(a);
    int64_t flops[3], rank = 0;
    use_tile(50);
    assert_success(tegula_statistic("flops", &flops[0]));
    assert_success(tegula_gels(NULL, 'N', wrap(copy, 50, 50), wrap(x, 50, 50)));
    assert_success(tegula_statistic("flops", &flops[1]));
    assert_success(tegula_gelsd(NULL, wrap(a, 50, 50), wrap(y, 50, 50), NULL, 1e-12, &rank));
    assert_success(tegula_statistic("flops", &flops[2]));
    unwrap();
    assert_int_equal(rank, 200);
    assert_close(y, x, 300);
    assert_below((double)(flops[2] - flops[1]), 1.2 * (double)(flops[1] - flops[0]));
}

static void check_reduction(char p, int64_t m, int64_t n)
{
    const int64_t k = min64(m, n);
    const struct array a = random_array(p, m, n), given = copy_of(a), d = filled('D', k, 2, 0),
                       b = filled('D', m, n, 0),
                       factors[] = {filled(p, m, m, NAN), filled(p, n, n, NAN)};
    tegula_reduction *reduction = NULL;
    assert_success(
        tegula_gebrd(NULL, wrap(given, 50, 30), d.data, block_of(d, 0, 1, k, 1).data, &reduction));
    assert_success(tegula_ungbr(NULL, 'Q', reduction, wrap(factors[0], 40, 40)));
    assert_success(tegula_ungbr(NULL, 'P', reduction, wrap(factors[1], 33, 64)));
    unwrap();
    assert_untouched(given, a, 0);
    for (int64_t i = 0; i < 2 * k - 1; i++)
        set(b, (i + (m < n)) / 2, (i + (m >= n)) / 2, get(d, i / 2, i % 2));
    assert_close(a, product(product(factors[0], b), factors[1]), max64(m, n));
    for (int c = 0; c < 8; c++) {
        const char vect = "QP"[c / 4], side = "LR"[c / 2 % 2], trans = "NC"[c % 2];
        const struct array q = op(vect == 'Q' ? 'N' : 'C', factors[c / 4]),
                           x = random_array(p, side == 'L' ? q.rows : 5, side == 'L' ? 5 : q.rows),
                           expected = applied(side, trans, q, x);
        assert_orthonormal(p, q);
        assert_success(tegula_unmbr(NULL, vect, side, trans, reduction, wrap(x, 40, 40)));
        unwrap();
        assert_close(x, expected, q.rows);
    }
    assert_refused(tegula_ungtr(NULL, reduction, wrap(factors[0], 40, 40)), -2, "from gebrd");
    assert_success(tegula_reduction_destroy(reduction));
}

static void reductions_and_their_factors(void)
{
    check_reduction('D', 1, 1);
    check_reduction('Z', 100, 100);
    check_reduction('C', 70, 95);
    use_tile(32);
    check_reduction('S', 140, 131);
}

static void lapacks_reflectors(void)
{
    use_tile(8);
    for (int c = 0; c < 24; c++) {
        const char p = "DC"[c % 2], vect = "QP"[c / 2 % 2], side = "LR"[c / 4 % 2],
                   trans = "NC"[(c + c / 8) / 2 % 2];
        const int m = 20, n = 13 + 7 * (c / 8), order = vect == 'Q' ? m : n, k = m + n - order;
        const struct array a = random_array(p, m, n), de = filled(real_letter(p), m, 2, 0),
                           tau = filled(p, m, 2, 0),
                           x = random_array(p, side == 'L' ? order : 3, side == 'L' ? 3 : order),
                           theirs = copy_of(x);
        const void *scalars = block_of(tau, 0, vect == 'P', m, 1).data;
        describe("%c %c %c %c, n %d", p, vect, side, trans, n);
        assert_success(TYPED(p, LAPACKE_, gebrd, LAPACK_COL_MAJOR, m, n, a.data, (int)a.ld, de.data,
                             block_of(de, 0, 1, m, 1).data, tau.data,
                             block_of(tau, 0, 1, m, 1).data));
        assert_success(TYPED_PAIR(p, LAPACKE_, ormbr_work, unmbr_work, LAPACK_COL_MAJOR, vect, side,
                                  (char)(p == 'D' && trans == 'C' ? 'T' : trans), (int)x.rows,
                                  (int)x.cols, k, a.data, (int)a.ld, scalars, theirs.data,
                                  (int)theirs.ld, filled(p, 99, 1, 0).data, 99));
        assert_success(TYPED_PAIR(p, tegula_, ormbr, unmbr, vect, side, trans, x.rows, x.cols, k,
                                  a.data, a.ld, scalars, x.data, x.ld));
        assert_close(x, theirs, order);
    }
}

static void beyond_the_gpus_memory(void)
{
    set_number("gpu_memory", 16);
    check_gesdd(random_array('D', 900, 900), 'S', 'H');
}

const struct suite svd_suite = {"svd",
                                (const struct test[]){EVERYWHERE(gesdd_over_shapes_and_jobs),
                                                      EVERYWHERE(in_the_librarys_own_tiles),
                                                      ON_EACH_DEVICE(hard_matrices),
                                                      CPU_TEST(awkward_bidiagonal_matrices),
                                                      STREAMS_TEST(awkward_bidiagonal_matrices),
                                                      ON_EACH_DEVICE(each_side_has_its_job),
                                                      CPU_TEST(outputs_in_tiles_of_their_own),
                                                      ON_EACH_DEVICE(failures),
                                                      ON_EACH_DEVICE(least_squares_of_any_rank),
                                                      ON_EACH_DEVICE(full_rank_costs_only_a_qr),
                                                      ON_EACH_DEVICE(reductions_and_their_factors),
                                                      ON_EACH_DEVICE(lapacks_reflectors),
                                                      GPU_TEST(beyond_the_gpus_memory),
                                                      {0}},
                                NULL};
