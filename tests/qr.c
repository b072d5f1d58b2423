/* QR, LQ, least squares and orthogonalization. */
#include "tests/support/memories.h"

#include <lapacke.h>

static char adjoint_letter(char p)
{
    return complex_letter(p) ? 'C' : 'T';
}

/* A = Q R, where Q has orthonormal columns. */
static void assert_qr(struct array q, struct array r, struct array a)
{
    assert_close(identity(a.precision, q.cols), product(op('C', q), q), a.rows);
    assert_close(a, product(q, r), max64(a.rows, a.cols));
}

static struct array upper_factor(struct array f)
{
    return triangle('U', 'N', block_of(f, 0, 0, min64(f.rows, f.cols), f.cols));
}

/* LAPACK forms Q from our reflectors, and so do we. */
static void check_geqrf(struct array a, char memory)
{
    const char p = a.precision;
    const int m = (int)a.rows, n = (int)a.cols, k = m < n ? m : n;
    const struct array there = placed(memory, a), tau = filled(p, k, 1, NAN),
                       q = filled(p, m, k, 0);
    for (int j = 0; j < k; j++)
        set(q, j, j, 1);
    const struct tally before = tasks_so_far();
    assert_success(TYPED(p, tegula_, geqrf, m, n, there.data, there.ld, tau.data));
    assert_ran_as_placed(before);
    const struct array f = fetched(there);
    assert_untouched(f, a, 'G');
    assert_success(TYPED_PAIR(p, LAPACKE_, ormqr, unmqr, LAPACK_COL_MAJOR, 'L', 'N', m, k, k,
                              f.data, (int)f.ld, tau.data, q.data, (int)q.ld));
    assert_qr(q, upper_factor(f), a);
    assert_success(TYPED_PAIR(p, tegula_, orgqr, ungqr, m, k, k, there.data, there.ld, tau.data));
    assert_close(block_of(fetched(there), 0, 0, m, k), q, m);
}

static void check_gelqf(struct array a)
{
    const char p = a.precision;
    const int m = (int)a.rows, n = (int)a.cols, k = m < n ? m : n;
    const struct array f = copy_of(a), tau = filled(p, k, 1, NAN),
                       q = block_of(identity(p, n), 0, 0, k, n);
    assert_success(TYPED(p, tegula_, gelqf, m, n, f.data, f.ld, tau.data));
    assert_success(TYPED_PAIR(p, LAPACKE_, ormlq, unmlq, LAPACK_COL_MAJOR, 'R', 'N', k, n, k,
                              f.data, (int)f.ld, tau.data, q.data, (int)q.ld));
    assert_qr(op('C', q), upper_factor(op('C', f)), converted(p, op('C', a)));
    assert_success(TYPED_PAIR(p, tegula_, orglq, unglq, k, n, k, f.data, f.ld, tau.data));
    assert_close(block_of(f, 0, 0, k, n), q, n);
}

static void factors_in_lapacks_format(void)
{
    static const int64_t cases[][3] = {{1, 1, 4},     {7, 6, 1},     {50, 30, 64},   {101, 101, 24},
                                       {130, 45, 16}, {45, 130, 16}, {340, 170, 150}};
    FOR_PRECISIONS(p) {
        for (int c = 0; c < COUNT_OF(cases); c++) {
            describe("%c %d x %d, tile %d", p, (int)cases[c][0], (int)cases[c][1],
                     (int)cases[c][2]);
            set_number("tile", cases[c][2]);
            check_geqrf(random_array(p, cases[c][0], cases[c][1]), 'H');
            check_gelqf(random_array(p, cases[c][1], cases[c][0]));
        }
        set_number("tile", 20);
        FOR_LETTERS(memory, memories())
            check_geqrf(random_array(p, 90, 50), memory);
    }
}

/* Singular values that fall evenly, on a log scale, from 1 to 1 / condition. */
static struct array with_condition(char p, int64_t m, int64_t n, double condition)
{
    const struct array factors[] = {random_array(p, m, n), random_array(p, n, n)},
                       tau = filled(p, n, 1, 0), d = identity('Z', n);
    for (int k = 0; k < 2; k++) {
        const struct array f = factors[k];
        assert_success(TYPED(p, LAPACKE_, geqrf, LAPACK_COL_MAJOR, (int)f.rows, (int)n, f.data,
                             (int)f.ld, tau.data));
        assert_success(TYPED_PAIR(p, LAPACKE_, orgqr, ungqr, LAPACK_COL_MAJOR, (int)f.rows, (int)n,
                                  (int)n, f.data, (int)f.ld, tau.data));
    }
    for (int64_t k = 1; k < n; k++)
        set(d, k, k, pow(condition, -(double)k / (double)(n - 1)));
    return converted(p, product(product(factors[0], d), factors[1]));
}

static struct array awkward(char p, int kind)
{
    const struct array a = random_array(p, 90, 40);
    const double large = single_letter(p) ? 1e30 : 1e250;
    for (int64_t i = 0; i < 90; i++)
        set(a, i, 0, 0), set(a, i, 17, 0);
    if (kind < 3)
        return kind == 0   ? a
               : kind == 1 ? filled(p, 90, 40, 0)
                           : converted(p, triangle('U', 'N', random_array(p, 90, 40)));
    if (kind < 5)
        return converted(p,
                         combination(kind == 3 ? large : 1 / large, random_array(p, 90, 40), 0, a));
    return with_condition(p, 90, 40, pow(10, 1.5 * (kind - 4)));
}

enum { AWKWARD_KINDS = 16 };

static void zero_columns_triangles_and_ill_conditioning(void)
{
    FOR_PRECISIONS(p) {
        for (int kind = 0; kind < AWKWARD_KINDS; kind++) {
            for (int64_t tile = 16; tile <= 64; tile *= 4) {
                describe("%c kind %d tile %d", p, kind, (int)tile);
                set_number("tile", tile);
                check_geqrf(awkward(p, kind), 'H');
            }
        }
    }
}

static void orthogonal_at_any_condition(void)
{
    FOR_PRECISIONS(p) {
        for (int kind = 0; kind < AWKWARD_KINDS; kind++) {
            describe("%c kind %d", p, kind);
            const char memory = memories()[(size_t)kind % strlen(memories())];
            const struct array a = awkward(p, kind), q = placed(memory, a),
                               r = filled(p, 40, 40, NAN);
            set_number("tile", kind % 2 ? 16 : 50);
            assert_success(TYPED(p, tegula_, orthogonalize, 90, 40, q.data, q.ld, r.data, r.ld));
            assert_qr(fetched(q), r, a);
            assert_same(r, triangle('U', 'N', r));
        }
    }
    const struct array a = random_array('Z', 200, 9), q = copy_of(a), r = filled('Z', 9, 9, NAN);
    assert_success(tegula_orthogonalize(NULL, wrap(q, 30, 4), wrap(r, 5, 5)));
    unwrap();
    assert_qr(q, r, a);
    for (int k = 0; k < 9; k++) /* Cholesky's sign, not Householder's */
        assert_true(creal(get(r, k, k)) > 0);
}

static void orthogonalizes_a_matrix_of_rank_one(void)
{
    const struct array q = filled('D', 2500, 1300, 1), r = filled('D', 1300, 1300, 0);
    assert_success(tegula_dorthogonalize(q.rows, q.cols, q.data, q.ld, r.data, r.ld));
    const struct array error = combination(1, product(op('C', q), q), -1, identity('D', q.cols));
    assert_below(
        LAPACKE_zlange(LAPACK_COL_MAJOR, 'M', (int)q.cols, (int)q.cols, error.data, (int)error.ld),
        3e-13);
}

/* A repeated column rules Cholesky QR out. On a GPU the height decides how the strips are cut. */
static void high_panels_by_householder(void)
{
    FOR_PRECISIONS(p)
        for (int64_t m = 300; m < 300000; m *= 9) {
            describe("%c %d", p, (int)m);
            const struct array a = random_array(p, m, 70);
            for (int64_t i = 0; i < m; i++)
                set(a, i, 5, get(a, i, 2));
            set_number("tile", m);
            check_geqrf(a, 'H');
        }
}

static void applies_lapacks_reflectors(void)
{
    enum { ORDER = 50, K = 37, OTHER = 21 };
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(side, "LR")
            FOR_LETTERS(trans, complex_letter(p) ? "NC" : "NT") {
                describe("%c %c %c", p, side, trans);
                const int m = side == 'L' ? ORDER : OTHER, n = side == 'L' ? OTHER : ORDER;
                const struct array v = random_array(p, ORDER, K), w = random_array(p, K, ORDER),
                                   tau = filled(p, K, 1, 0);
                const struct array c = random_array(p, m, n), expected = copy_of(c);
                assert_success(TYPED(p, LAPACKE_, geqrf, LAPACK_COL_MAJOR, ORDER, K, v.data,
                                     (int)v.ld, tau.data));
                assert_success(TYPED_PAIR(p, tegula_, ormqr, unmqr, side, trans, m, n, K, v.data,
                                          v.ld, tau.data, c.data, c.ld));
                assert_success(TYPED_PAIR(p, LAPACKE_, ormqr, unmqr, LAPACK_COL_MAJOR, side, trans,
                                          m, n, K, v.data, (int)v.ld, tau.data, expected.data,
                                          (int)c.ld));
                assert_close(c, expected, ORDER);
                assert_success(TYPED(p, LAPACKE_, gelqf, LAPACK_COL_MAJOR, K, ORDER, w.data,
                                     (int)w.ld, tau.data));
                assert_success(TYPED_PAIR(p, tegula_, ormlq, unmlq, side, trans, m, n, K, w.data,
                                          w.ld, tau.data, c.data, c.ld));
                assert_success(TYPED_PAIR(p, LAPACKE_, ormlq, unmlq, LAPACK_COL_MAJOR, side, trans,
                                          m, n, K, w.data, (int)w.ld, tau.data, expected.data,
                                          (int)c.ld));
                assert_close(c, expected, ORDER);
            }
}

static struct array lapacks_solution(char trans, struct array a, struct array b)
{
    const struct array f = copy_of(a), x = copy_of(b);
    assert_success(TYPED(a.precision, LAPACKE_, gels, LAPACK_COL_MAJOR, trans, (int)a.rows,
                         (int)a.cols, (int)b.cols, f.data, (int)f.ld, x.data, (int)x.ld));
    return block_of(x, 0, 0, trans == 'N' ? a.cols : a.rows, b.cols);
}

static void check_tree(char p, bool lq, char tree, int64_t domain, int64_t m, int64_t n)
{
    describe("%c lq %d tree %c domain %d, %d x %d", p, lq, tree, (int)domain, (int)m, (int)n);
    const char turn =
        lq ? 'C' : 'N'; /* between the matrices here and the views that are factored */
    const int64_t k = min64(m, n);
    const struct array a = random_array(p, m, n), f = converted(p, op(turn, a)),
                       q = converted(p, op(turn, filled(p, m, k, NAN)));
    const struct array b = random_array(p, m, 3), x = copy_of(b), y = copy_of(b),
                       c = random_array(p, 5, m), cq = copy_of(c);
    tegula_matrix *factors = wrap(f, 8, 8);
    tegula_qr *qr = NULL;
    assert_success((lq ? tegula_gelqf_tree : tegula_geqrf_tree)(NULL, tree, domain, factors, &qr));
    assert_success((lq ? tegula_unglq : tegula_ungqr)(NULL, factors, qr, wrap(q, 11, 13)));
    assert_success(
        (lq ? tegula_unmlq : tegula_unmqr)(NULL, 'R', turn, factors, qr, wrap(cq, 3, 20)));
    for (int shortest = 0; shortest < 2 && m >= n; shortest++)
        assert_success((lq ? tegula_gelqs : tegula_geqrs)(NULL, shortest != lq ? 'C' : 'N', factors,
                                                          qr, wrap(shortest ? y : x, 8, 2)));
    assert_success(tegula_qr_destroy(qr));
    unwrap();
    assert_qr(op(turn, q), upper_factor(op(turn, f)), a);
    assert_close(block_of(cq, 0, 0, 5, k), product(c, op(turn, q)), m);
    if (m >= n) {
        assert_close(block_of(x, 0, 0, n, 3), lapacks_solution('N', a, b), m);
        assert_close(y, lapacks_solution(adjoint_letter(p), a, b), m);
    }
}

/* They are the factors of the first columns. */
static void the_first_reflectors_alone(void)
{
    FOR_LETTERS(tree, "FB") {
        for (int64_t domain = 0; domain <= 2; domain++) {
            const int64_t m = 43, k = 11;
            const struct array a = random_array('Z', m, 21), f = copy_of(a),
                               q = filled('Z', m, m, NAN);
            tegula_qr *qr = NULL;
            assert_success(tegula_geqrf_tree(NULL, tree, domain, wrap(f, 8, 8), &qr));
            unwrap();
            const struct array first = copy_of(block_of(f, 0, 0, m, k));
            assert_success(tegula_ungqr(NULL, wrap(first, 5, 5), qr, wrap(q, 8, 8)));
            assert_refused(tegula_ungqr(NULL, wrap(copy_of(q), 8, 8), qr, wrap(f, 8, 8)), -3,
                           "another size");
            assert_success(tegula_qr_destroy(qr));
            unwrap();
            assert_qr(q, triangle('U', 'N', first), block_of(a, 0, 0, m, k));
        }
    }
}

static void every_tree(void)
{
    static const int64_t shapes[][2] = {{83, 21}, {19, 30}, {43, 5}};
    FOR_PRECISIONS(p)
        FOR_LETTERS(tree, "FB")
            for (int64_t domain = 0; domain <= 3; domain++)
                for (int s = 0; s < 2 * COUNT_OF(shapes); s++)
                    check_tree(p, s % 2, tree, domain, shapes[s / 2][0], shapes[s / 2][1]);
}

static void views_that_begin_inside_a_tile(void)
{
    const struct array whole = random_array('C', 80, 60),
                       a = converted('C', block_of(whole, 5, 3, 70, 41)),
                       q = filled('C', 70, 41, 0);
    tegula_matrix *view = NULL;
    tegula_qr *qr = NULL;
    assert_success(tegula_matrix_view(&view, wrap(whole, 24, 16), 5, 3, 70, 41));
    assert_success(tegula_geqrf(NULL, view, &qr));
    assert_success(tegula_ungqr(NULL, view, qr, wrap(q, 16, 16)));
    assert_refused(tegula_unglq(NULL, view, qr, wrap(copy_of(q), 0, 0)), -3,
                   "from a QR factorization");
    assert_success(tegula_qr_destroy(qr));
    assert_success(tegula_matrix_destroy(view));
    unwrap();
    assert_qr(q, upper_factor(block_of(whole, 5, 3, 70, 41)), a);
}

static void check_gels(char p, char trans, int64_t m, int64_t n, double a_scale, double b_scale)
{
    describe("%c %c %d x %d, scales %g %g", p, trans, (int)m, (int)n, a_scale, b_scale);
    const struct array plain_a = random_array(p, m, n), plain_b = random_array(p, max64(m, n), 3);
    const struct array a = converted(p, combination(a_scale, plain_a, 0, plain_a)),
                       b = converted(p, combination(b_scale, plain_b, 0, plain_b));
    const struct array expected = lapacks_solution(trans, a, b), f = copy_of(a), x = copy_of(b);
    assert_success(TYPED(p, tegula_, gels, trans, m, n, 3, f.data, f.ld, x.data, x.ld));
    assert_close(block_of(x, 0, 0, expected.rows, 3), expected, max64(m, n));
}

static void gels_like_lapacks(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(trans, complex_letter(p) ? "NC" : "NT") {
            const double tiny = single_letter(p) ? 0x1p-118 : 0x1p-1000,
                         huge = single_letter(p) ? 0x1p127 : 0x1p1023;
            const double scales[][2] = {{1, 1}, {tiny, tiny}, {huge, huge}, {tiny, 0x1p-40}};
            for (int s = 0; s < COUNT_OF(scales); s++) {
                check_gels(p, trans, 70, 29, scales[s][0], scales[s][1]);
                check_gels(p, trans, 29, 70, scales[s][0], scales[s][1]);
            }
        }
}

static void gels_in_corners(void)
{
    FOR_PRECISIONS(p) {
        for (int64_t tile = 1; tile <= 8; tile *= 8) {
            const struct array row = filled(p, 1, 2, 1), x = from_rows(p, 2, 1, (double[]){2, NAN});
            const struct array a = random_array(p, 12, 6), b = random_array(p, 12, 2),
                               y = copy_of(b), zeros = filled(p, 12, 6, 0);
            set_number("tile", tile);
            assert_success(TYPED(p, tegula_, gels, 'N', 1, 2, 1, row.data, row.ld, x.data, x.ld));
            assert_close(x, filled(p, 2, 1, 1), 2);
            for (int64_t i = 0; i < 12; i++)
                set(a, i, 3, 0);
            assert_refused(TYPED(p, tegula_, gels, 'N', 12, 6, 2, a.data, a.ld, y.data, y.ld), 4,
                           "full rank");
            assert_untouched(y, b, 0);
            assert_success(
                TYPED(p, tegula_, gels, 'N', 12, 6, 2, zeros.data, zeros.ld, y.data, y.ld));
            assert_true(one_norm(y) == 0);
        }
    }
}

static void automatic_tiles_and_trees(void)
{
    static const int64_t shapes[][2] = {{100, 60}, {900, 500}, {6000, 40}, {40, 6000}};
    for (int s = 0; s < COUNT_OF(shapes); s++) {
        const int64_t m = shapes[s][0], n = shapes[s][1];
        const struct array a = random_array('D', m, n), b = random_array('D', max64(m, n), 2),
                           x = copy_of(b);
        check_gels('D', 'N', m, n, 1, 1);
        assert_success(tegula_gels(NULL, 'N', wrap(copy_of(a), 0, 0), wrap(x, 0, 0)));
        unwrap();
        assert_close(block_of(x, 0, 0, n, 2), lapacks_solution('N', a, b), max64(m, n));
    }
}

/* Panels this wide are applied by update(). */
static void wide_panels(void)
{
    const struct array v = random_array('D', 1300, 1024), tau = filled('D', 1024, 1, 0),
                       c = random_array('D', 1300, 1024), expected = copy_of(c);
    set_number("tile", 1024);
    assert_success(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, 1300, 1024, v.data, (int)v.ld, tau.data));
    assert_success(tegula_dormqr('L', 'N', 1300, 1024, 1024, v.data, v.ld, tau.data, c.data, c.ld));
    assert_success(LAPACKE_dormqr(LAPACK_COL_MAJOR, 'L', 'N', 1300, 1024, 1024, v.data, (int)v.ld,
                                  tau.data, expected.data, (int)c.ld));
    assert_close(c, expected, 1300);

    for (int lq = 0; lq < 2; lq++) {
        const int64_t m = 2100, n = 2060;
        const struct array a = random_array('C', m, n), x = random_array('C', n, 2),
                           b = converted('C', product(a, x)),
                           f = converted('C', op(lq ? 'C' : 'N', a));
        assert_success(tegula_cgels(lq ? 'C' : 'N', f.rows, f.cols, 2, f.data, f.ld, b.data, b.ld));
        assert_solves(a, block_of(b, 0, 0, n, 2), converted('C', product(a, x)));
    }
}

static void reflectors_past_the_limit(void)
{
    const int64_t m = (int64_t)1 << 31;
    float a[1] = {0}, tau[1] = {0}, c[1] = {0};
    assert_refused(tegula_sgeqrf(m, 1, a, m, tau), -1, "too long");
    assert_refused(tegula_sgelqf(1, m, a, 1, tau), -2, "too long");
    assert_refused(tegula_sgels('N', m, 1, 1, a, m, c, m), -2, "too long");
    assert_refused(tegula_sormqr('L', 'N', m, 1, 1, a, m, tau, c, m), -3, "too long");
    assert_refused(tegula_sorgqr(m, 1, 1, a, m, tau), -1, "too long");
}

static void bad_arguments(void)
{
    const struct array a = random_array('Z', 4, 3), f = copy_of(a), tau = filled('Z', 3, 1, 0);
    assert_refused(tegula_zgeqrf(4, 3, f.data, f.ld, NULL), -5, "tau is NULL");
    assert_refused(tegula_zunmqr('L', 'T', 4, 1, 3, f.data, f.ld, tau.data, f.data, f.ld), -2,
                   "letters NC");
    assert_refused(tegula_zunmqr('R', 'N', 4, 2, 3, f.data, f.ld, tau.data, f.data, f.ld), -5,
                   "k is 3");
    assert_refused(tegula_zungqr(3, 4, 3, f.data, f.ld, tau.data), -2, "n must be");
    assert_refused(tegula_zgels('N', 3, 4, 1, f.data, f.ld, tau.data, 3), -8, "ldb");
    assert_refused(tegula_zorthogonalize(3, 4, f.data, f.ld, tau.data, 4), -2, "n is 4");
    assert_success(tegula_zgeqrf(0, 2, f.data, f.ld, NULL));
    assert_success(tegula_zgelqf(2, 0, f.data, f.ld, NULL));
    assert_success(tegula_zorthogonalize(4, 0, f.data, f.ld, NULL, 1));
    assert_success(tegula_zgels('N', 4, 3, 0, f.data, f.ld, NULL, 4));
    assert_untouched(f, a, 0);
}

static void tau_serves_the_array_level(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, 50, 21), f = copy_of(a), tau = filled(p, 21, 1, NAN);
        tegula_qr *qr = NULL;
        assert_success(tegula_geqrf_tree(NULL, TEGULA_FLAT_TREE, 1, wrap(copy_of(a), 8, 8), &qr));
        assert_refused(tegula_qr_copy_tau(NULL, qr, tau.data), -2, "one domain");
        tegula_qr_destroy(qr);
        assert_success(tegula_geqrf_tree(NULL, TEGULA_FLAT_TREE, 0, wrap(f, 8, 8), &qr));
        assert_success(tegula_qr_copy_tau(NULL, qr, tau.data));
        tegula_qr_destroy(qr);
        unwrap();
        const struct array r = triangle('U', 'N', block_of(f, 0, 0, 21, 21));
        assert_success(TYPED_PAIR(p, tegula_, orgqr, ungqr, 50, 21, 21, f.data, f.ld, tau.data));
        assert_close(a, product(f, r), 50);
    }
}

static const struct test tests[] = {
    ON_EACH_DEVICE(tau_serves_the_array_level),
    EVERYWHERE(factors_in_lapacks_format),
    EVERYWHERE(zero_columns_triangles_and_ill_conditioning),
    EVERYWHERE(orthogonal_at_any_condition),
    GPU_TEST(orthogonalizes_a_matrix_of_rank_one),
    STREAMS_TEST(orthogonalizes_a_matrix_of_rank_one),
    GPU_TEST(high_panels_by_householder),
    EVERYWHERE(applies_lapacks_reflectors),
    EVERYWHERE(every_tree),
    ON_EACH_DEVICE(the_first_reflectors_alone),
    ON_EACH_DEVICE(views_that_begin_inside_a_tile),
    EVERYWHERE(gels_like_lapacks),
    EVERYWHERE(gels_in_corners),
    TEST(automatic_tiles_and_trees),
    ON_EACH_DEVICE(wide_panels),
    TEST(reflectors_past_the_limit),
    TEST(bad_arguments),
    {0},
};

const struct suite qr_suite = {"qr", tests, NULL};
