/* Graded matrices, equal entries and small singular values, on both sides of the sizes at which a
 * path changes. */
#include "tests/support/memories.h"
#include "tests/support/spectra.h"

#include <float.h>
#include <lapacke.h>

enum kind { GRADED, GRADED_UPWARD, ONES, THREE_BLOCKS, SPARSE_LAPLACIAN, KINDS };

static struct array hard_hermitian(char p, int64_t n, enum kind kind)
{
    const struct array a = kind <= GRADED_UPWARD ? random_hermitian(p, n) : filled(p, n, n, 0);
    const double step = (single_letter(p) ? -12.0 : -150.0) / (double)(n - 1);
    for (int64_t j = 0; j < n && kind != SPARSE_LAPLACIAN; j++)
        for (int64_t i = 0; i < n; i++) {
            const double depth = (double)(kind == GRADED ? i + j : 2 * (n - 1) - i - j);
            set(a, i, j,
                kind <= GRADED_UPWARD                    ? get(a, i, j) * pow(10, step * depth)
                : kind == ONES || 3 * i / n == 3 * j / n ? 1
                                                         : 0.3);
        }
    for (int64_t edge = 0; kind == SPARSE_LAPLACIAN && edge < 3 * n / 4; edge++) {
        const int64_t i = (int64_t)random_below((uint64_t)n),
                      j = (int64_t)random_below((uint64_t)n);
        set(a, i, i, get(a, i, i) + 1), set(a, j, j, get(a, j, j) + 1);
        set(a, i, j, get(a, i, j) - 1), set(a, j, i, get(a, j, i) - 1);
    }
    return a;
}

/* A = U diag(W) V^H, and U and V are unitary, as far as a few random vectors show. Whole products
 * would take minutes on these subnormal numbers. */
static void assert_factors(struct array a, struct array u, struct array w, struct array v)
{
    const struct array x = random_array('Z', a.cols, 4), y = product(op('C', v), x);
    const double unit = (double)a.cols * epsilon(a.precision) * one_norm(x);
    assert_below(one_norm(combination(1, product(scaled_columns(u, w), y), -1, product(a, x))) /
                     (one_norm(a) * unit),
                 THRESHOLD);
    assert_below(one_norm(combination(1, product(v, y), -1, x)) / unit, THRESHOLD);
    assert_below(one_norm(combination(1, product(op('C', u), product(u, x)), -1, x)) / unit,
                 THRESHOLD);
}

static struct {
    char precision;
    int64_t n;
    enum kind kind;
} current;

static void check_decompositions(void)
{
    const char p = current.precision, memory = placement_has_gpu() ? 'G' : 'H';
    const int64_t n = current.n;
    const bool is_small = n < 500;
    describe("%c, order %d, kind %d", p, (int)n, current.kind);
    const struct array a = hard_hermitian(p, n, current.kind), z = placed(memory, a),
                       w = placed(memory, filled(real_letter(p), n, 1, NAN));
    assert_success(TYPED_PAIR(p, tegula_, syevd, heevd, 'V', 'L', n, z.data, z.ld, w.data));
    if (is_small)
        assert_eigenpairs(a, fetched(w), fetched(z));
    else
        assert_factors(a, fetched(z), fetched(w), fetched(z));
    if (current.kind == GRADED_UPWARD || current.kind == SPARSE_LAPLACIAN)
        return;
    const struct array u = placed(memory, a);
    assert_success(
        TYPED(p, tegula_, gesdd, 'O', n, n, u.data, u.ld, w.data, NULL, 1, z.data, z.ld));
    if (is_small)
        assert_svd(a, fetched(w), fetched(u), fetched(z));
    else
        assert_factors(a, fetched(u), fetched(w), op('C', fetched(z)));
    const struct array q = placed(memory, a);
    assert_success(TYPED(p, tegula_, orthogonalize, n, n, q.data, q.ld, z.data, z.ld));
    if (is_small)
        assert_orthonormal(p, fetched(q));
    else
        assert_factors(identity(p, n), fetched(q), filled(p, n, 1, 1), fetched(q));
}

static void check_orders(const char *precisions, int64_t n)
{
    use_tile(0);
    FOR_LETTERS(p, precisions)
        for (enum kind kind = GRADED; kind < KINDS; kind++) {
            current.precision = p, current.n = n, current.kind = kind;
            run_step(check_decompositions);
        }
}

static void graded_and_equal_entries(void)
{
    check_orders(precisions_to_test(), 200);
}

static void graded_and_equal_entries_of_large_orders(void)
{
    check_orders("SD", 700);
    check_orders("S", 2000);
    check_orders("SC", 2200);
    check_orders("SD", 3100);
}

static int64_t fit(struct array a, struct array b, double rcond)
{
    const struct array copy = copy_of(a);
    int64_t rank = -1;
    assert_success(TYPED(a.precision, tegula_, gelsd, a.rows, a.cols, b.cols, copy.data, copy.ld,
                         b.data, b.ld, NULL, rcond, &rank));
    return rank;
}

static void a_regression_keeps_its_small_coefficients(void)
{
    static const double coefficients[] = {1e-5, 1, 2, 3};
    const struct array a = filled('S', 1000, 4, 1);
    for (int64_t i = 0; i < a.rows; i++) {
        set(a, i, 0, 1e6 + 9e5 * random_uniform());
        set(a, i, 1, (double)random_below(10));
        set(a, i, 2, (double)random_below(2));
    }
    for (int tile = 0; tile <= 300; tile += 300) {
        const struct array b = converted('S', product(a, from_rows('D', 4, 1, coefficients)));
        use_tile(tile);
        assert_int_equal(fit(a, b, FLT_EPSILON), 4);
        for (int j = 0; j < 4; j++)
            assert_below(cabs(get(b, j, 0) / coefficients[j] - 1), 1e-3);
    }
}

static void a_tiny_value_above_the_cutoff_counts(void)
{
    for (int64_t n = 2; n <= 3; n++) { /* the third column is zero */
        const struct array a = filled('D', 600, n, 0), b = filled('D', 600, 1, 1);
        set(a, 0, 0, 1), set(a, 1, 1, 1e-20);
        assert_int_equal(fit(a, b, 1e-30), 2);
        assert_below(cabs(get(b, 0, 0) - 1) + cabs(get(b, 1, 0) / 1e20 - 1), 1e-14);
    }
}

static void bidiagonal_values_keep_their_relative_accuracy(void)
{
    for (int round = 0; round < 24; round++) {
        const int64_t n = 2 + (int64_t)random_below(90);
        const struct array b = filled('D', n, n, 0), d = filled('D', n, 1, 0), e = copy_of(d),
                           s = copy_of(d);
        for (int64_t k = 0; k < 2 * n - 1; k++) {
            const double x = round % 4 == 0 && k % 2
                                 ? 0
                                 : pow(10, -(double)random_below(2 + 40 / (uint64_t)n * 3));
            set(b, k / 2, (k + 1) / 2, x), set(k % 2 ? e : d, k / 2, 0, x);
        }
        describe("round %d, order %d", round, (int)n);
        use_tile(round % 3 ? 0 : 16);
        assert_success(LAPACKE_dbdsqr(LAPACK_COL_MAJOR, 'U', (int)n, 0, 0, 0, d.data, e.data, NULL,
                                      1, NULL, 1, NULL, 1));
        assert_success(tegula_dgesdd('N', n, n, b.data, b.ld, s.data, NULL, 1, NULL, 1));
        for (int64_t k = 0; k < n; k++)
            assert_below(cabs(get(s, k, 0) / get(d, k, 0) - 1),
                         THRESHOLD * (double)n * DBL_EPSILON);
    }
}

/* Columns of any scale, one of them repeated, with a cut-off far below eps. */
static void the_rank_and_the_residual_are_lapacks(void)
{
    for (int round = 0; round < 40; round++) {
        const char p = "DZ"[round % 2];
        const int64_t n = 2 + (int64_t)random_below(60), m = n + (int64_t)random_below(40);
        const struct array a = random_array(p, m, n), b = random_array(p, m, 1), x = copy_of(b),
                           theirs = converted('Z', b);
        const int64_t zero = (int64_t)random_below((uint64_t)n);
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < m; i++)
                set(a, i, j, j == zero ? 0 : get(a, i, j) * pow(10, -11.0 * (double)j / (double)n));
        describe("round %d, %d x %d", round, (int)m, (int)n);
        use_tile(round % 3 ? 0 : 16);
        int rank = 0;
        assert_success(LAPACKE_zgelsd(LAPACK_COL_MAJOR, (int)m, (int)n, 1, converted('Z', a).data,
                                      (int)a.ld, theirs.data, (int)theirs.ld,
                                      filled('D', n, 1, 0).data, 1e-15, &rank));
        assert_int_equal(fit(a, x, 1e-15), rank);
        assert_below(one_norm(combination(1, product(a, block_of(x, 0, 0, n, 1)), -1,
                                          product(a, block_of(theirs, 0, 0, n, 1)))),
                     1e-3 * one_norm(b));
    }
}

static void right_hand_sides_are_independent(void)
{
    static const double sides[] = {1e200, 1e-150, NAN, 1e200, 1e-150, 1};
    const struct array a = filled('D', 2, 1, 1);
    for (int k = 0; k < 4; k++) {
        const struct array b = from_rows('D', 2, 3, sides), copy = copy_of(a);
        use_tile(k / 2);
        if (k % 2)
            assert_int_equal(fit(a, b, -1), 1);
        else
            assert_success(tegula_dgels('N', 2, 1, 3, copy.data, copy.ld, b.data, b.ld));
        assert_below(cabs(get(b, 0, 0) / 1e200 - 1) + cabs(get(b, 0, 1) / 1e-150 - 1), 1e-14);
        assert_true(isnan(creal(get(b, 0, 2))));
    }
}

static void a_huge_column_beyond_the_first_panel(void)
{
    FOR_PRECISIONS(p) {
        const int64_t m = 90, n = 70;
        const double scale = (single_letter(p) ? FLT_MAX : DBL_MAX) / sqrt((double)m) * 0.99;
        const struct array plain = random_array(p, m, n), tau = filled(p, n, 1, 0);
        for (int64_t i = 0; i < m; i++)
            set(plain, i, 0, 1), set(plain, i, n - 1, i % 9 ? 1 : -1);
        const struct array a = copy_of(plain), r = copy_of(plain);
        for (int64_t i = 0; i < m; i++)
            set(a, i, n - 1, get(a, i, n - 1) * scale);
        use_tile(32);
        assert_success(TYPED(p, tegula_, geqrf, m, n, r.data, r.ld, tau.data));
        assert_success(TYPED(p, tegula_, geqrf, m, n, a.data, a.ld, tau.data));
        for (int64_t i = 0; i < n; i++)
            set(a, i, n - 1, get(a, i, n - 1) / scale);
        const struct array ours = triangle('U', 'N', block_of(a, 0, 0, n, n));
        assert_close(converted(p, product(op('C', ours), ours)), product(op('C', plain), plain), m);
    }
}

static void a_call_in_gpu_memory_repeats_to_the_bit(void)
{
    const struct array a = random_hermitian('S', 4200);
    struct array first[2];
    use_tile(0);
    for (int k = 0; k < 3; k++) {
        const struct array z = placed('G', a), r = placed('G', a),
                           w = placed('G', filled('S', a.rows, 1, 0));
        assert_success(tegula_sgeqrf(a.rows, a.rows, r.data, r.ld, filled('S', a.rows, 1, 0).data));
        assert_success(tegula_ssyevd('N', 'L', a.rows, z.data, z.ld, w.data));
        if (k == 0)
            first[0] = fetched(w), first[1] = fetched(r);
        assert_untouched(fetched(w), first[0], 0);
        assert_untouched(fetched(r), first[1], 0);
    }
}

static const struct test tests[] = {
    ON_EACH_DEVICE(graded_and_equal_entries),
    {"graded_and_equal_entries_of_large_orders", graded_and_equal_entries_of_large_orders,
     BY_POLICY},
    ON_EACH_DEVICE(a_regression_keeps_its_small_coefficients),
    ON_EACH_DEVICE(a_tiny_value_above_the_cutoff_counts),
    ON_EACH_DEVICE(bidiagonal_values_keep_their_relative_accuracy),
    ON_EACH_DEVICE(the_rank_and_the_residual_are_lapacks),
    ON_EACH_DEVICE(right_hand_sides_are_independent),
    ON_EACH_DEVICE(a_huge_column_beyond_the_first_panel),
    {"a_call_in_gpu_memory_repeats_to_the_bit", a_call_in_gpu_memory_repeats_to_the_bit, BY_POLICY},
    {0},
};

const struct suite hard_inputs_suite = {"hard_inputs", tests, NULL};
