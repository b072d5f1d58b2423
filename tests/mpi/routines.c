/* Every family of tile-level routines, on distributed matrices. */
#include "tests/mpi/ranks.h"
#include "tests/support/sparse.h"
#include "tests/support/spectra.h"
#include "tests/support/steering.h"

#include <lapacke.h>

enum { N = 53, M = 85, NRHS = 11, TILE = 10 };

#define ON_RANKS(a) distributed(a, TILE, TILE)
#define FOR_TWO_PRECISIONS(p) FOR_LETTERS(p, "DC")

static void cholesky(void)
{
    FOR_PRECISIONS(p) {
        const char uplo = single_letter(p) ? 'U' : 'L';
        const struct array a = random_positive_definite(p, N), b = random_array(p, N, NRHS),
                           given = copy_of(a), local = copy_of(a);
        spoil_other_triangle(given, uplo);
        tegula_matrix *A = ON_RANKS(given), *B = ON_RANKS(b);
        tegula_sequence *seq = NULL;
        double logdet = 0, rcond = 0, expected = 0;
        assert_success(tegula_sequence_create(&seq));
        tegula_posv(seq, uplo, A, B);
        tegula_pologdet(seq, A, &logdet);
        tegula_pocon(seq, uplo, A, one_norm(a), &rcond);
        tegula_potri(seq, uplo, A);
        assert_success(tegula_sequence_destroy(seq));
        const struct array inverse = converted(p, mirror(uplo, 'C', collected(A)));
        assert_solves(a, collected(B), b);
        assert_solves(a, inverse, identity(p, N));
        assert_untouched(collected(A), given, uplo);
        assert_success(
            TYPED(p, LAPACKE_, potrf_work, LAPACK_COL_MAJOR, 'L', N, local.data, (int)local.ld));
        for (int i = 0; i < N; i++)
            expected += 2 * log(creal(get(local, i, i)));
        assert_below(fabs(logdet / expected - 1), 1e-5);
        assert_below(fabs(log(rcond * one_norm(a) * one_norm(inverse))), 1);
    }
}

static void check_lu(char p, bool incremental, int64_t mb)
{
    const struct array a = random_array(p, N, N), b = random_array(p, N, NRHS);
    tegula_matrix *A = distributed(a, mb, TILE), *B = ON_RANKS(b), *C = distributed(b, 7, 4);
    tegula_lu *lu = NULL;
    double rcond = 0;
    describe("%c, incremental %d, tiles of %d rows", p, incremental, (int)mb);
    assert_success((incremental ? tegula_gesv_incpiv : tegula_gesv)(NULL, A, &lu, B));
    assert_success(tegula_getrs(NULL, 'C', A, lu, C));
    assert_success(tegula_gecon(NULL, 'O', A, lu, one_norm(a), &rcond));
    assert_success(tegula_getri(NULL, A, lu));
    assert_success(tegula_lu_destroy(lu));
    const struct array inverse = collected(A);
    assert_solves(a, collected(B), b);
    assert_solves(op('C', a), collected(C), b);
    assert_solves(op('C', a), converted(p, op('C', inverse)), identity(p, N));
    assert_below(fabs(log(rcond * one_norm(a) * one_norm(inverse))), 2);
}

static void both_lus(void)
{
    check_lu('D', false, TILE);
    check_lu('C', false, 16);
    check_lu('Z', true, TILE);
    check_lu('S', true, 16);
}

/* The last column of the first matrix doubles at each step of LU. */
static void checked_solves(void)
{
    const struct array growing = identity('D', M);
    for (int j = 0; j < M; j++)
        for (int i = j + 1; i < M; i++)
            set(growing, i, j, -1), set(growing, j, M - 1, 1);
    const struct array cases[] = {growing, random_array('C', M, M),
                                  random_positive_definite('Z', M)};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const struct array a = cases[k], b = random_array(a.precision, M, 3);
        tegula_matrix *A = ON_RANKS(a), *B = ON_RANKS(b), *X = ON_RANKS(a);
        assert_success(tegula_solve(NULL, "GGP"[k], 'L', 'N', 0, A, NULL, B, NULL));
        assert_success(tegula_invert(NULL, "GGP"[k], 'L', 0, A, X, NULL));
        assert_solves(a, collected(B), b);
        assert_solves(op('C', a), converted(a.precision, op('C', collected(X))),
                      identity(a.precision, M));
    }
    tegula_matrix *A = ON_RANKS(growing);
    assert_refused(
        tegula_solve(NULL, 'G', 'L', 'N', 0, A, A, ON_RANKS(random_array('D', M, 1)), NULL), M + 3,
        "");
}

/* The last two matrices are too large for single precision. */
static void mixed_solvers(void)
{
    FOR_LETTERS(p, "DZ")
        for (int k = 0; k < 4; k++) {
            const struct array plain = random_positive_definite(p, N), b = random_array(p, N, 3),
                               a = converted(p, combination(k < 2 ? 1 : 1e50, plain, 0, plain));
            tegula_matrix *A = ON_RANKS(a), *B = ON_RANKS(b), *X = distributed_like(b, 7, 2);
            int64_t iter = 0;
            assert_success(k % 2 ? tegula_posv_mixed(NULL, 'L', A, B, X, &iter)
                                 : tegula_gesv_mixed(NULL, A, NULL, B, X, &iter));
            assert_true(k < 2 ? iter > 0 : iter == -2);
            assert_solves(a, collected(X), b);
        }
}

static void pivots_are_lapacks(void)
{
    static const int shapes[][2] = {{M, N}, {N, M}, {N, N}};
    for (int s = 0; s < COUNT_OF(shapes); s++) {
        const int m = shapes[s][0], n = shapes[s][1];
        const struct array a = random_array('D', m + 3, n + 4),
                           theirs = copy_of(block_of(a, 3, 4, m, n)),
                           b = random_array('D', m, NRHS);
        tegula_matrix *A = NULL, *B = ON_RANKS(b);
        tegula_lu *lu = NULL, *rebuilt = NULL;
        int ours[N], expected[N];
        assert_success(tegula_matrix_view(&A, ON_RANKS(a), 3, 4, m, n));
        assert_success(tegula_getrf(NULL, until_test_ends(A), &lu));
        assert_success(tegula_lu_copy_pivots(NULL, lu, ours));
        assert_success(
            LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, m, n, theirs.data, (int)theirs.ld, expected));
        assert_memory_equal(ours, expected, sizeof ours);
        assert_close(collected(A), theirs, N);
        assert_success(tegula_lu_create_from_pivots(&rebuilt, m, N, ours));
        assert_success(tegula_laswp(NULL, 'N', rebuilt, B));
        const struct array swapped = copy_of(b);
        LAPACKE_dlaswp_work(LAPACK_COL_MAJOR, NRHS, swapped.data, (int)swapped.ld, 1, N, ours, 1);
        assert_same(collected(B), swapped);
        assert_success(tegula_laswp(NULL, 'T', lu, B));
        assert_success(tegula_lu_destroy(lu));
        assert_success(tegula_lu_destroy(rebuilt));
        assert_same(collected(B), b);
    }
}

static void check_qr(char p, int64_t m, int64_t n, int64_t mb, int64_t nb)
{
    const struct array a = random_array(p, m, n), c = random_array(p, m, NRHS);
    tegula_matrix *A = distributed(a, mb, nb), *Q = distributed_like(filled(p, m, m, 0), mb, nb),
                  *C = distributed(c, 7, 6);
    tegula_qr *qr = NULL;
    describe("%c %d x %d", p, (int)m, (int)n);
    assert_success(tegula_geqrf(NULL, A, &qr));
    assert_success(tegula_ungqr(NULL, A, qr, Q));
    assert_success(tegula_unmqr(NULL, 'L', 'C', A, qr, C));
    assert_success(tegula_qr_destroy(qr));
    const struct array q = collected(Q);
    assert_close(a, product(q, triangle('U', 'N', collected(A))), m);
    assert_close(identity(p, m), product(op('C', q), q), m);
    assert_close(collected(C), product(op('C', q), c), m);
}

static void qr(void)
{
    check_qr('D', M, N, TILE, TILE);
    check_qr('C', 31, N, TILE, TILE);
    check_qr('Z', M, 7, TILE, TILE);
    check_qr('S', N, 31, 16, TILE);
    check_qr('D', 170, 35, 16, 16);
}

static void factor_three_ways(char p, int64_t tile)
{
    const struct array a = random_positive_definite(p, M), g = random_array(p, M, M),
                       b = random_array(p, M, 2);
    tegula_matrix *X = distributed(b, tile, tile), *Y = distributed(b, tile, tile);
    assert_success(tegula_posv(NULL, complex_letter(p) ? 'U' : 'L', distributed(a, tile, tile), X));
    assert_success(tegula_gesv(NULL, distributed(g, tile, tile), NULL, Y));
    assert_solves(a, collected(X), b);
    assert_solves(g, collected(Y), b);
    check_qr(p, M, N, tile, tile);
}

static void factorizations_in_bands(void)
{
    plan_bands_of(sizeof(double) * M * 25);
    factor_three_ways('D', TILE);
    plan_bands_of(1);
    pivots_are_lapacks();
}

/* Planes are never sent, and a distribution that is no grid stays in floating point. */
static void each_rank_emulates_its_own_products(void)
{
    const char *rule = getenv("DISTRIBUTION");
    int64_t before = 0, after = 0;
    assert_success(tegula_statistic("emulated_tasks", &before));
    assert_success(tegula_set("emulation", "always"));
    factor_three_ways('D', 12);
    factor_three_ways('Z', 16);
    assert_success(tegula_statistic("emulated_tasks", &after));
    assert_success(tegula_set("emulation", NULL));
    assert_true(after > before || (rule && strchr("sw", *rule)));
}

static void least_squares(void)
{
    FOR_TWO_PRECISIONS(p)
    {
        for (int wide = 0; wide < 2; wide++) {
            const struct array a = random_array(p, wide ? N : M, wide ? M : N),
                               b = random_array(p, M, 3), f = copy_of(a), x = copy_of(b);
            tegula_matrix *B = ON_RANKS(b);
            assert_success(tegula_gels(NULL, 'N', ON_RANKS(a), B));
            assert_success(TYPED(p, LAPACKE_, gels, LAPACK_COL_MAJOR, 'N', (int)a.rows, (int)a.cols,
                                 3, f.data, (int)f.ld, x.data, (int)x.ld));
            assert_close(block_of(collected(B), 0, 0, a.cols, 3), block_of(x, 0, 0, a.cols, 3), M);
        }
    }
}

static void orthogonalize(void)
{
    for (int dependent = 0; dependent < 2; dependent++) {
        const struct array a = random_array('D', M, 17);
        for (int i = 0; i < M && dependent; i++)
            set(a, i, 15, get(a, i, 2));
        tegula_matrix *A = ON_RANKS(a), *R = distributed_like(filled('D', 17, 17, 0), TILE, TILE);
        assert_success(tegula_orthogonalize(NULL, A, R));
        const struct array q = collected(A);
        assert_close(a, product(q, collected(R)), M);
        assert_close(identity('D', 17), product(op('C', q), q), M);
    }
}

static void blas(void)
{
    FOR_TWO_PRECISIONS(p)
    {
        const char uplo = p == 'D' ? 'L' : 'U';
        const struct array a = random_dominant(p, N), b = random_array(p, N, 24),
                           x = block_of(b, 0, 0, N, 1), whole = mirror(uplo, 'C', a);
        tegula_matrix *A = ON_RANKS(a), *B = distributed(b, TILE, 8), *C = ON_RANKS(b),
                      *X = ON_RANKS(x), *Y = ON_RANKS(x), *S = ON_RANKS(a);
        assert_success(tegula_gemm(NULL, 'C', 'N', 2, A, B, -1, C));
        assert_close(collected(C), combination(2, product(op('C', a), b), -1, b), N);
        assert_success(tegula_hemm(NULL, 'L', uplo, 1, A, B, 0, C));
        assert_success(tegula_hemm(NULL, 'L', uplo, 1, A, X, 0, Y));
        assert_close(collected(C), product(whole, b), N);
        assert_close(collected(Y), product(whole, x), N);
        assert_success(tegula_herk(NULL, uplo, 'N', 1, B, 0, S));
        assert_success(tegula_her2k(NULL, uplo, 'N', 1, B, B, 1, S));
        assert_close(converted(p, mirror(uplo, 'C', collected(S))),
                     combination(3, product(b, op('C', b)), 0, a), N);
        assert_success(tegula_trmm(NULL, 'L', uplo, 'N', 'N', 1, A, B));
        assert_close(collected(B), product(triangle(uplo, 'N', a), b), N);
        assert_success(tegula_trsm(NULL, 'L', uplo, 'N', 'N', 1, A, B));
        assert_close(collected(B), b, N);
        assert_success(tegula_geadd(NULL, 'C', 1, A, 0, S));
        assert_same(collected(S), op('C', a));
    }
}

static void norms_and_entries(void)
{
    const struct array a = filled('Z', M, N, 0);
    tegula_matrix *A = distributed_like(a, TILE, TILE), *single = NULL;
    int64_t row = 0, col = 0;
    assert_success(tegula_zrandom(7, M, N, a.data, a.ld));
    assert_success(tegula_random(NULL, 7, A));
    assert_same(collected(A), a);
    FOR_LETTERS(which, "MOIF") {
        double value = 0;
        assert_success(tegula_lange(NULL, which, A, &value));
        assert_below(
            fabs(value / LAPACKE_zlange(LAPACK_COL_MAJOR, which, M, N, a.data, (int)a.ld) - 1),
            1e-14);
    }
    assert_success(tegula_argmax(NULL, A, &row, &col));
    assert_below(fabs(cabs(get(a, row, col)) -
                      LAPACKE_zlange(LAPACK_COL_MAJOR, 'M', M, N, a.data, (int)a.ld)),
                 1e-15);
    assert_success(tegula_matrix_create_like(&single, 'C', M, N, A));
    assert_success(tegula_convert(NULL, A, until_test_ends(single)));
    assert_int_equal(tegula_mpi_matrix_owner(single, M - 1, N - 1),
                     tegula_mpi_matrix_owner(A, M - 1, N - 1));
    assert_same(collected(single), converted('C', a));
}

static void eigenproblems(void)
{
    enum { ORDER = 290, SIDE = 48 };
    FOR_TWO_PRECISIONS(p)
    {
        const struct array a = random_hermitian(p, ORDER), b = random_positive_definite(p, ORDER),
                           reference = reference_values(a), w = filled('D', ORDER, 1, 0),
                           spoilt = copy_of(a);
        tegula_matrix *A = distributed(a, SIDE, SIDE),
                      *Z = distributed_like(filled(p, ORDER, ORDER, 0), SIDE, 20),
                      *B = distributed(b, SIDE, SIDE);
        int64_t found = 0;
        use_tile(p == 'D' ? 0 : 64);
        assert_success(tegula_heevx(NULL, 'V', 'V', 'U', A, 1, 2, 0, 0, &found, w.data, Z));
        assert_true(found > 0 && creal(get(w, 0, 0)) > 1);
        assert_eigenpairs(a, block_of(w, 0, 0, found, 1),
                          block_of(collected(Z), 0, 0, ORDER, found));
        assert_success(tegula_heevd(NULL, 'V', 'L', A = distributed(a, SIDE, SIDE), w.data));
        assert_values(converted(real_letter(p), w), reference, 0);
        assert_eigenpairs(a, w, collected(A));
        assert_success(tegula_hegvd(NULL, 1, 'V', 'L', A = distributed(a, SIDE, SIDE), B, w.data));
        assert_close(converted(p, product(a, collected(A))),
                     scaled_columns(product(b, collected(A)), w), ORDER);
        set(spoilt, ORDER - 1, 0, NAN);
        assert_refused(tegula_heevd(NULL, 'N', 'L', distributed(spoilt, SIDE, SIDE), w.data), 1,
                       "NaN or Inf");
        assert_status(tegula_hegvd(NULL, 1, 'V', 'L', A,
                                   distributed(filled(p, ORDER, ORDER, 0), SIDE, SIDE), w.data),
                      ORDER + 1);
    }
}

static void the_reduction_and_latrs(void)
{
    const struct array a = random_hermitian('D', M), d = filled('D', M, 1, 0), e = copy_of(d),
                       t = random_dominant('D', M), b = random_array('D', M, NRHS);
    tegula_matrix *Z = ON_RANKS(a), *X = ON_RANKS(b);
    tegula_reduction *reduction = NULL;
    assert_success(tegula_hetrd(NULL, 'L', Z, d.data, e.data, &reduction));
    assert_success(tegula_stedc(NULL, 'I', M, d.data, e.data, Z));
    assert_success(tegula_unmtr(NULL, 'L', 'N', reduction, Z));
    assert_success(tegula_reduction_destroy(reduction));
    assert_eigenpairs(a, d, collected(Z));
    assert_success(tegula_latrs(NULL, 'U', 'N', 'N', ON_RANKS(t), 0, X, e.data));
    assert_same(block_of(e, 0, 0, NRHS, 1), filled('D', NRHS, 1, 1));
    assert_solves(triangle('U', 'N', t), collected(X), b);
}

static void svd_and_least_squares(void)
{
    enum { ROWS = 170, COLS = 140, SIDE = 32 };
    FOR_TWO_PRECISIONS(p)
    {
        const int64_t m = p == 'D' ? ROWS : COLS, n = ROWS + COLS - m;
        const struct array a = converted(p,
                                         product(random_array(p, m, 30), random_array(p, 30, n))),
                           s = filled('D', COLS, 1, 0), b = filled(p, ROWS, 1, 0),
                           shortest = product(op('C', a), random_array(p, m, 1)),
                           image = product(a, shortest);
        tegula_matrix *U = distributed_like(filled(p, m, COLS, 0), SIDE, SIDE),
                      *VT = distributed_like(filled(p, COLS, n, 0), SIDE, 20), *B = NULL;
        int64_t rank = 0;
        assert_success(tegula_gesdd(NULL, 'S', distributed(a, SIDE, SIDE), s.data, U, VT));
        assert_svd(a, s, collected(U), collected(VT));
        for (int64_t i = 0; i < m; i++)
            set(b, i, 0, get(image, i, 0));
        assert_success(tegula_gelsd(NULL, distributed(a, SIDE, SIDE),
                                    B = distributed(b, SIDE, SIDE), NULL, 1e-5, &rank));
        assert_int_equal(rank, 30);
        assert_close(block_of(collected(B), 0, 0, n, 1), shortest, ROWS);
    }
}

/* Rank k gives a share of the rows that grows with k, so the first of several gives none. */
static tegula_sparse *sparse_on_ranks(struct array a)
{
    const int64_t shares = max64(1, (int64_t)rank_count * (rank_count - 1)),
                  first = a.rows * my_rank * (my_rank - 1) / shares,
                  rows =
                      rank_count > 1 ? a.rows * (my_rank + 1) * my_rank / shares - first : a.rows;
    int64_t *starts = test_memory((size_t)(1 + rows * (1 + a.cols)) * sizeof *starts),
            *cols = starts + rows + 1;
    const struct array values = filled(a.precision, rows * a.cols, 1, 0);
    tegula_sparse *A = NULL;
    for (int64_t i = 0, count = 0; i < rows; starts[++i] = count) {
        for (int64_t j = 0; j < a.cols; j++) {
            cols[count] = j;
            set(values, count, 0, get(a, first + i, j));
            count += get(a, first + i, j) != 0;
        }
    }
    assert_success(tegula_mpi_sparse_from_csr(&A, a.precision, rows, a.cols, TEGULA_INT64, starts,
                                              cols, values.data));
    assert_int_equal(tegula_sparse_entries(A), tegula_sparse_entries(sparse_of(a)));
    return sparse_until_test_ends(A);
}

static void sparse_products(void)
{
    const struct array a = random_sparse('C', M, N, 3), x = random_array('C', N, 2),
                       y = random_array('C', M, 2);
    tegula_sparse *A = sparse_on_ranks(a), *bad = NULL;
    tegula_matrix *X = ON_RANKS(x), *Y = ON_RANKS(y);
    double complex dots[2];
    assert_success(tegula_spmv(NULL, 'N', 2, A, X, I, Y));
    assert_success(tegula_spmv(NULL, 'C', 1, A, Y, 0, X));
    assert_success(tegula_dot(NULL, X, X, dots));
    const struct array expected = combination(2, product(a, x), I, y),
                       back = product(op('C', a), expected);
    assert_close(collected(Y), expected, 10);
    assert_close(collected(X), back, 10);
    assert_below(cabs(dots[1] / get(product(op('C', back), back), 1, 1) - 1), 1e-5);
    assert_refused(tegula_mpi_sparse_from_csr(&bad, 'D', 1, rank_count - 1, TEGULA_INT32,
                                              (int[]){0, 1}, &my_rank, (double[]){1}),
                   -7, "cols[0]");
}

static void iterations_are_those_of_one_rank(void)
{
    static const char *const cases[][2] = {{"cg", "preconditioner=jacobi"},
                                           {"bicgstab", "preconditioner=none"},
                                           {"idr", "preconditioner=jacobi side=left"},
                                           {"gmres", "preconditioner=block-jacobi block_size=1"},
                                           {"cg", "preconditioner=ic0"}};
    const struct array a = convection_diffusion('D', 6, 0), b = random_array('D', a.rows, 1),
                       zeros = filled('D', a.rows, 1, 0);
    tegula_sparse *A = sparse_on_ranks(a);
    for (int k = 0; k < COUNT_OF(cases); k++) {
        tegula_solver *all = solver_for(A, cases[k][0], cases[k][1]),
                      *one = solver_for(sparse_of(a), cases[k][0], cases[k][1]);
        const struct array x = copy_of(zeros);
        tegula_matrix *X = k % 2 ? wrap(x, 0, 0) : ON_RANKS(x);
        assert_success(tegula_solver_solve(all, ON_RANKS(b), X));
        assert_success(tegula_solver_solve(one, wrap(b, 0, 0), wrap(copy_of(zeros), 0, 0)));
        unwrap();
        assert_below(true_residual(a, k % 2 ? x : collected(X), b), 1e-8);
        assert_true(k == 4 || solver_number(all, "iterations") == solver_number(one, "iterations"));
    }
    set(a, 33, 33, 0);
    assert_refused(tegula_solver_solve(solver_for(sparse_on_ranks(a), "idr", "preconditioner=ilu0"),
                                       ON_RANKS(b), ON_RANKS(zeros)),
                   1, "row 34");
}

static const struct test tests[] = {
    RANKS_TEST(cholesky),
    RANKS_TEST(both_lus),
    RANKS_TEST(checked_solves),
    RANKS_TEST(mixed_solvers),
    RANKS_TEST(pivots_are_lapacks),
    RANKS_TEST(qr),
    RANKS_TEST(factorizations_in_bands),
    RANKS_TEST(each_rank_emulates_its_own_products),
    RANKS_TEST(least_squares),
    RANKS_TEST(orthogonalize),
    RANKS_TEST(blas),
    RANKS_TEST(norms_and_entries),
    RANKS_TEST(eigenproblems),
    RANKS_TEST(the_reduction_and_latrs),
    RANKS_TEST(svd_and_least_squares),
    RANKS_TEST(sparse_products),
    RANKS_TEST(iterations_are_those_of_one_rank),
    {0},
};

const struct suite mpi_routines_suite = {"routines on ranks", tests, NULL};
