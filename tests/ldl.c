/* sytrf, hetrf and all that uses their factors. */
#include "tests/support/memories.h"
#include "tests/support/spectra.h"

#include <lapacke.h>
#include <unistd.h>

/* The sy routine, or for a complex matrix that is mirrored by 'C' the he one. */
#define MIRRORED(p, trans, prefix, name, ...)                                                      \
    ((trans) == 'C' ? TYPED_PAIR(p, prefix, sy##name, he##name, __VA_ARGS__)                       \
                    : TYPED(p, prefix, sy##name, __VA_ARGS__))

enum kind { DENSE, ZERO_DIAGONAL, SADDLE, INTERIOR_POINT, GRADED, CHAIN, KINDS };

/* CHAIN's entries grow along the subdiagonal, so that a bounded pivot lies far from the first row.
 */
static double complex entry_of(enum kind kind, int64_t n, int64_t i, int64_t j, double complex x,
                               double span)
{
    const int64_t primal = n - n / 3;
    switch (kind) {
    case ZERO_DIAGONAL:
        return i == j ? 0 : x;
    case SADDLE:
        return (i < n / 2) != (j < n / 2) ? x : 0;
    case INTERIOR_POINT:
        return i >= primal ? (j < primal ? x : 0)
               : i == j    ? pow(span, (i % 2 ? -1 : 1) * fabs(random_uniform()))
                           : 0;
    case GRADED:
        return x * pow(span, -(double)(i * 7 % n + j * 7 % n) / (double)(4 * n));
    case CHAIN:
        return i == j + 1 ? pow(8, (double)(j % 3)) : 0;
    default:
        return x;
    }
}

/* Of an even order they are regular. */
static struct array symmetric_matrix(char p, char trans, enum kind kind, int64_t n)
{
    const struct array a = random_array(p, n, n);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            set(a, i, j, entry_of(kind, n, i, j, get(a, i, j), single_letter(p) ? 1e10 : 1e30));
    return converted(p, mirror('L', trans, a));
}

struct factors {
    char uplo, trans;
    struct array f;
    int *pivots;
};

static struct factors factored(char uplo, char trans, bool by_rook, struct array a, int status)
{
    const struct array half = copy_of(a);
    spoil_other_triangle(half, uplo);
    const struct array f = placed(memories()[random_below(strlen(memories()))], half);
    int *pivots = test_memory((size_t)(a.rows + 1) * sizeof *pivots);
    const int found =
        by_rook
            ? MIRRORED(a.precision, trans, tegula_, trf_rook, uplo, f.rows, f.data, f.ld, pivots)
            : MIRRORED(a.precision, trans, tegula_, trf, uplo, f.rows, f.data, f.ld, pivots);
    assert_true(found == status || (status < 0 && found >= 0 && found <= a.rows));
    assert_untouched(fetched(f), half, uplo);
    return (struct factors){uplo, trans, f, pivots};
}

static double largest_entry(struct array a)
{
    double largest = 0;
    for (int64_t e = 0; e < a.rows * a.cols; e++)
        largest = fmax(largest, cabs(get(a, e % a.rows, e / a.rows)));
    return largest;
}

/* Solves with the factors here and in LAPACK, and converts them there and back. */
static void check_factors(struct array a, struct factors f, bool by_rook)
{
    const char p = a.precision;
    const int n = (int)a.rows;
    const struct array b = random_array(p, n, 3), ours = copy_of(b), theirs = copy_of(b),
                       kept = fetched(f.f), e = filled(p, n, 1, NAN);
    assert_success(MIRRORED(p, f.trans, tegula_, trs, f.uplo, n, 3, f.f.data, f.f.ld, f.pivots,
                            ours.data, ours.ld));
    assert_success(by_rook
                       ? MIRRORED(p, f.trans, LAPACKE_, trs_rook_work, LAPACK_COL_MAJOR, f.uplo, n,
                                  3, kept.data, (int)kept.ld, f.pivots, theirs.data, (int)theirs.ld)
                       : MIRRORED(p, f.trans, LAPACKE_, trs_work, LAPACK_COL_MAJOR, f.uplo, n, 3,
                                  kept.data, (int)kept.ld, f.pivots, theirs.data, (int)theirs.ld));
    assert_solves(a, ours, b);
    assert_solves(a, theirs, b);
    assert_success(TYPED(p, tegula_, syconv, f.uplo, 'C', n, f.f.data, f.f.ld, f.pivots, e.data));
    if (by_rook)
        assert_below(largest_entry(triangle(f.uplo, 'U', fetched(f.f))),
                     complex_letter(p) ? 8.1 : 3.001);
    assert_success(TYPED(p, tegula_, syconv, f.uplo, 'R', n, f.f.data, f.f.ld, f.pivots, e.data));
    assert_untouched(fetched(f.f), kept, 0);
}

static void factors_solve_here_and_in_lapack(void)
{
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 4 * KINDS; k++) {
            const char trans = "CT"[random_below(2)];
            const struct array a =
                symmetric_matrix(p, trans, k / 4, k % 5 ? 2 + 2 * (int64_t)random_below(15) : 150);
            describe("%c %c, case %d, order %d", p, trans, k, (int)a.rows);
            use_tile(k % 5 ? 1 + (int64_t)random_below(7) : 0);
            check_factors(a, factored("LU"[k % 2], trans, k & 2, a, 0), k & 2);
        }
    }
}

static void large_matrices_on_a_gpu(void)
{
    need_real_cuda();
    FOR_PRECISIONS(p) {
        const struct array a = symmetric_matrix(p, 'C', complex_letter(p) ? SADDLE : DENSE,
                                                single_letter(p) ? 1500 : 4700);
        const struct factors f = factored('L', 'C', true, a, 0);
        const struct array b = random_array(p, a.rows, 1), x = copy_of(b);
        assert_success(MIRRORED(p, 'C', tegula_, trs, 'L', a.rows, 1, f.f.data, f.f.ld, f.pivots,
                                x.data, x.ld));
        assert_solves(a, x, b);
    }
}

static void lapacks_own_factors_are_taken(void)
{
    FOR_PRECISIONS(p) {
        FOR_LETTERS(uplo, "LU") {
            const struct array a = symmetric_matrix(p, 'C', ZERO_DIAGONAL, 30), f = copy_of(a);
            int pivots[30];
            assert_success(MIRRORED(p, 'C', LAPACKE_, trf, LAPACK_COL_MAJOR, uplo, 30, f.data,
                                    (int)f.ld, pivots));
            check_factors(a, (struct factors){uplo, 'C', f, pivots}, false);
        }
    }
}

static void assert_inertia(struct array a, int64_t positive, int64_t negative)
{
    const struct factors f = factored("LU"[random_below(2)], 'C', random_below(2), a, -1);
    int64_t counts[3] = {-1, -1, -1};
    assert_success(TYPED_PAIR(a.precision, tegula_, syinertia, heinertia, f.uplo, a.rows, f.f.data,
                              f.f.ld, f.pivots, &counts[0], &counts[1], &counts[2]));
    assert_int_equal(counts[0], positive);
    assert_int_equal(counts[1], negative);
    assert_int_equal(counts[2], a.rows - positive - negative);
}

static void the_inertia_is_that_of_the_eigenvalues(void)
{
    enum { N = 36 };
    FOR_PRECISIONS(p) {
        use_tile(5);
        for (enum kind kind = DENSE; kind <= ZERO_DIAGONAL; kind++) {
            const struct array a = symmetric_matrix(p, 'C', kind, N), w = reference_values(a),
                               scaled = copy_of(a);
            int64_t negative = 0;
            for (int64_t k = 0; k < N; k++)
                negative += creal(get(w, k, 0)) < 0;
            for (int e = 0; e < N * N; e++)
                set(scaled, e % N, e / N,
                    get(a, e % N, e / N) *
                        ldexp(1, -(single_letter(p) ? 3 : 20) * (e % N % 7 + e / N % 7)));
            assert_inertia(a, N - negative, negative);
            assert_inertia(scaled, N - negative, negative);
        }
        assert_inertia(symmetric_matrix(p, 'C', SADDLE, N), N / 2, N / 2);
        assert_inertia(symmetric_matrix(p, 'C', CHAIN, N), N / 2, N / 2);
        assert_inertia(symmetric_matrix(p, 'C', INTERIOR_POINT, N), N - N / 3, N / 3);
    }
}

static void a_singular_matrix_has_its_zero_eigenvalues(void)
{
    enum { N = 40 };
    FOR_PRECISIONS(p) {
        const struct array d = filled(p, N, N, 0), saddle = filled(p, N, N, 0),
                           c = product(random_array(p, N / 2, 13), random_array(p, 13, N / 2));
        for (int k = 0; k < 31; k++)
            set(d, k, k, k < 11 ? -1 - k : 1 + random_uniform());
        for (int e = 0; e < N * N / 4; e++)
            set(saddle, N / 2 + e % (N / 2), e / (N / 2), get(c, e % (N / 2), e / (N / 2)));
        assert_inertia(rotated(p, d), 20, 11);
        assert_inertia(d, 20, 11);
        assert_inertia(converted(p, mirror('L', 'C', saddle)), 13, 13);
        assert_inertia(symmetric_matrix(p, 'C', SADDLE, N + 1), N / 2, N / 2);
        assert_inertia(filled(p, 7, 7, 0), 0, 0);
        assert_inertia(filled(p, 7, 7, -1), 0, 1);
    }
}

static void failures_are_reported(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = symmetric_matrix(p, 'T', DENSE, 12), b = filled(p, 12, 1, 1),
                           singular = identity(p, 12);
        int pivots[12];
        set(a, 9, 2, NAN);
        set(singular, 4, 4, 0);
        const struct array before = copy_of(a);
        assert_refused(TYPED(p, tegula_, sysv, 'L', 12, 1, a.data, a.ld, pivots, b.data, b.ld), 13,
                       "NaN or Inf");
        assert_untouched(a, before, 0);
        assert_refused(
            TYPED(p, tegula_, sysv, 'U', 12, 1, singular.data, singular.ld, pivots, b.data, b.ld),
            5, "singular");
        assert_refused(
            TYPED(p, tegula_, sytrs, 'U', 12, 1, singular.data, singular.ld, pivots, b.data, b.ld),
            5, "singular");
        pivots[11] = -12;
        assert_refused(
            TYPED(p, tegula_, sytrs, 'L', 12, 1, singular.data, singular.ld, pivots, b.data, b.ld),
            -6, "ipiv[11]");
        assert_same(b, filled(p, 12, 1, 1));
    }
}

/* Rows 2 and 5 have their only large entries beyond the first k, so they must wait. */
static void the_leading_part_leaves_its_schur_complement(void)
{
    enum { N = 30, K = 17 };
    FOR_PRECISIONS(p) {
        const struct array a = symmetric_matrix(p, 'C', DENSE, N);
        int pivots[N], order[N];
        int64_t done = 0;
        for (int e = 0; e < N * N; e++)
            if ((e % N == 2 || e % N == 5 || e / N == 2 || e / N == 5) && e % N < K && e / N < K)
                set(a, e % N, e / N, 0);
        const struct array f = copy_of(a), permuted = copy_of(a);
        use_tile(4);
        assert_success(MIRRORED(p, 'C', tegula_, trf_partial, N, K, f.data, f.ld, pivots, &done));
        assert_in_range(done, K - 6, K - 2);
        for (int k = 0; k < N; k++)
            order[k] = k;
        for (int k = 0; k < done; k++) {
            const int row = order[abs(pivots[k]) - 1];
            assert_true(row < K && row != 2 && row != 5);
            order[abs(pivots[k]) - 1] = order[k], order[k] = row;
        }
        for (int e = 0; e < N * N; e++)
            set(permuted, e % N, e / N, get(a, order[e % N], order[e / N]));
        const int64_t rest = N - done;
        const struct array top = converted('Z', block_of(permuted, 0, 0, done, done)),
                           x = converted('Z', block_of(permuted, 0, done, done, rest));
        assert_success(LAPACKE_zgesv(LAPACK_COL_MAJOR, (int)done, (int)rest, top.data, (int)top.ld,
                                     order, x.data, (int)x.ld));
        assert_close(converted(p, mirror('L', 'C', block_of(f, done, done, rest, rest))),
                     combination(1, block_of(permuted, done, done, rest, rest), -1,
                                 product(block_of(permuted, done, 0, rest, done), x)),
                     4 * (int64_t)N);
    }
}

static void matrices_are_solved_and_their_condition_estimated(void)
{
    enum { N = 34 };
    FOR_LETTERS(trans, "CT") {
        const struct array a = symmetric_matrix('Z', trans, DENSE, N), f = copy_of(a),
                           b = random_array('Z', N, N), x = copy_of(b), inverse = identity('Z', N);
        tegula_matrix *F = wrap(f, 9, 9);
        int pivots[N];
        double rcond = 0;
        assert_success(
            (trans == 'C' ? tegula_hesv : tegula_sysv)(NULL, 'U', F, pivots, wrap(x, 5, 7)));
        assert_success((trans == 'C' ? tegula_hetrs : tegula_sytrs)(NULL, 'U', F, pivots,
                                                                    wrap(inverse, 9, 9)));
        assert_success((trans == 'C' ? tegula_hecon : tegula_sycon)(NULL, 'U', F, pivots,
                                                                    one_norm(a), &rcond));
        unwrap();
        assert_solves(a, x, b);
        const double ratio = rcond * one_norm(a) * one_norm(inverse);
        assert_true(ratio > 0.999 && ratio < 4);
    }
}

static void the_checked_solve_takes_it_where_it_is_quicker(void)
{
    enum { N = 1000 };
    FOR_LETTERS(trans, "NC") {
        const struct array a = symmetric_matrix('C', 'T', SADDLE, N), b = random_array('C', N, 1),
                           x = copy_of(b);
        tegula_solve_report report;
        tegula_plan plan;
        assert_success(tegula_estimate("solve", 'C', N, N, 1, NULL, &plan));
        assert_success(
            tegula_csolve('S', 'U', trans, 0, N, 1, a.data, a.ld, NULL, 1, x.data, x.ld, &report));
        assert_solves(converted('C', op(trans, a)), x, b);
        assert_true(report.method == TEGULA_BY_LDL || report.method == TEGULA_BY_LU);
        if (plan.gpus == 0 && sysconf(_SC_NPROCESSORS_ONLN) <= 4)
            assert_int_equal(report.method, TEGULA_BY_LDL);
    }
}

const struct suite ldl_suite = {
    "ldl",
    (const struct test[]){EVERYWHERE(factors_solve_here_and_in_lapack),
                          STREAMS_TEST(large_matrices_on_a_gpu),
                          ON_EACH_DEVICE(lapacks_own_factors_are_taken),
                          ON_EACH_DEVICE(the_inertia_is_that_of_the_eigenvalues),
                          ON_EACH_DEVICE(a_singular_matrix_has_its_zero_eigenvalues),
                          ON_EACH_DEVICE(failures_are_reported),
                          ON_EACH_DEVICE(the_leading_part_leaves_its_schur_complement),
                          ON_EACH_DEVICE(matrices_are_solved_and_their_condition_estimated),
                          TEST(the_checked_solve_takes_it_where_it_is_quicker),
                          {0}},
    NULL};
