/* Whatever goes wrong on one rank, all return the same status, and the next call works. */
#include "tests/mpi/ranks.h"

static void not_positive_definite(void)
{
    const struct array a = identity('D', 100), b = random_array('D', 100, 40);
    set(a, 69, 69, -1);
    tegula_matrix *B = distributed(b, 32, 8);
    assert_refused(tegula_potrf(NULL, 'L', distributed(a, 32, 32)), 70, "order 70");
    assert_status(tegula_posv(NULL, 'U', distributed(a, 32, 32), B), 70);
    assert_same(collected(B), b);
    assert_status(tegula_potrf(NULL, 'L', distributed(filled('D', 2, 2, 1), 1, 1)), 2);
    assert_status(tegula_potrf(NULL, 'L', distributed(filled('Z', 2, 2, NAN), 1, 1)), 1);
}

static void singular(void)
{
    static const int columns[] = {1, 14, 137};
    for (int c = 0; c < COUNT_OF(columns); c++) {
        const struct array a = random_array('D', 137, 137), b = random_array('D', 137, 40);
        for (int i = 0; i < 137; i++)
            set(a, i, columns[c] - 1, 0);
        tegula_matrix *A = distributed(a, 32, 32), *B = distributed(b, 32, 8);
        assert_status(tegula_gesv(NULL, A, NULL, B), columns[c]);
        assert_true(isfinite(one_norm(collected(A))));
        assert_status(tegula_gesv_incpiv(NULL, distributed(a, 32, 32), NULL, B), columns[c]);
        assert_status(tegula_gels(NULL, 'N', distributed(a, 32, 32), B), columns[c]);
        assert_same(collected(B), b);
    }
}

static void hard_cases(void)
{
    const struct array anti = filled('D', 12, 12, 0), b = random_array('D', 12, 1);
    tegula_matrix *X = distributed(b, 4, 4),
                  *Y = distributed(from_rows('D', 2, 1, (double[]){2, 0}), 1, 1),
                  *C = distributed(filled('D', 5, 5, NAN), 2, 2);
    tegula_lu *lu = NULL;
    int pivots[8];
    double norm = 0;
    for (int i = 0; i < 12; i++)
        set(anti, i, 11 - i, 1);
    assert_success(tegula_gesv_incpiv(NULL, distributed(anti, 4, 4), NULL, X));
    assert_solves(anti, collected(X), b);
    assert_success(tegula_getrf(NULL, distributed(filled('D', 8, 8, NAN), 3, 3), &lu) ||
                   tegula_lu_copy_pivots(NULL, lu, pivots) || tegula_lu_destroy(lu));
    for (int i = 0; i < 8; i++)
        assert_in_range(pivots[i], 1, 8);
    assert_success(tegula_gels(NULL, 'N', distributed(filled('D', 1, 2, 1), 1, 1), Y));
    assert_close(collected(Y), filled('D', 2, 1, 1), 2);
    assert_success(tegula_gemm(NULL, 'N', 'N', 1, distributed(filled('D', 5, 0, 0), 2, 2),
                               distributed(filled('D', 0, 5, 0), 2, 2), 0, C));
    assert_true(one_norm(collected(C)) == 0);
    assert_success(tegula_lange(
        NULL, 'F', distributed(from_rows('D', 1, 2, (double[]){3e200, 4e200}), 1, 1), &norm));
    assert_below(fabs(norm / 5e200 - 1), 1e-15);
}

static void ranks_that_own_nothing(void)
{
    for (int n = 0; n <= 3; n += 3) {
        const struct array a = random_positive_definite('D', n), b = random_array('D', n, 3);
        tegula_matrix *X[] = {distributed(b, 64, 64), distributed(b, 64, 64),
                              distributed(b, 64, 64)};
        assert_success(tegula_posv(NULL, 'L', distributed(a, 64, 64), X[0]) ||
                       tegula_gesv(NULL, distributed(a, 64, 64), NULL, X[1]) ||
                       tegula_gels(NULL, 'N', distributed(a, 64, 64), X[2]));
        for (int k = 0; k < COUNT_OF(X) && n > 0; k++)
            assert_solves(a, collected(X[k]), b);
    }
}

static int fail_on_rank(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                        void *user)
{
    (void)row, (void)col, (void)m, (void)n, (void)a, (void)lda;
    return my_rank == *(const int *)user;
}

static void a_mistake_on_one_rank(void)
{
    const bool last = my_rank == rank_count - 1;
    const struct array a = random_positive_definite('D', 40);
    tegula_matrix *A = distributed(a, 8, 8), *made = A;
    tegula_sequence *seq = NULL;
    int owner = tegula_mpi_matrix_owner(A, 39, 39);
    assert_refused(tegula_potrf(NULL, last ? 'X' : 'L', A), -2, "uplo");
    assert_refused(tegula_potrf(NULL, 'L', last ? NULL : A), -3, "NULL");
    assert_refused(tegula_mpi_scatter(NULL, 0, NULL, 40, A), -3, "NULL");
    assert_refused(tegula_mpi_matrix_create(&made, 'D', last ? -1 : 9, 9, 0, 0, 0, 0), -3,
                   "negative");
    assert_refused(tegula_matrix_create_like(&made, 'D', 9, 9, last ? NULL : A), -5, "NULL");
    assert_null(made);
    if (rank_count > 1) {
        assert_refused(tegula_potrf(NULL, last ? 'U' : 'L', A), TEGULA_ERROR_CLUSTER, "differ");
        assert_refused(tegula_random(NULL, last, A), TEGULA_ERROR_CLUSTER, "differ");
        assert_refused(tegula_pocon(NULL, 'L', A, 1 + last, &(double){0}), TEGULA_ERROR_CLUSTER,
                       "differ");
        assert_refused(tegula_mpi_matrix_create(&made, 'D', 9, 9, last ? 3 : 4, 4, 0, 0),
                       TEGULA_ERROR_CLUSTER, "differ");
    }
    assert_success(tegula_sequence_create(&seq));
    assert_status(tegula_lascal(seq, last ? 'X' : 'G', 2, A), -2);
    tegula_potrf(seq, 'L', A);
    assert_status(tegula_sequence_wait(seq), -2);
    assert_status(tegula_sequence_destroy(seq), -2);
    assert_same(collected(A), a);
    assert_refused(tegula_map(NULL, 'G', 'R', A, fail_on_rank, NULL, &owner), TEGULA_ERROR_CALLBACK,
                   "returned 1");
    assert_success(tegula_potrf(NULL, 'L', A));
}

static void no_memory_on_one_rank(void)
{
    tegula_matrix *A = NULL, *large = NULL, *R = NULL;
    assert_success(tegula_mpi_matrix_create(&large, 'D', 200000, 100, 2000, 100, 0, 0) ||
                   tegula_matrix_create_like(&R, 'D', 100, 100, large));
    if (my_rank == rank_count - 1)
        setenv("SLURM_MEM_PER_NODE", "1", 1);
    const int creating = tegula_mpi_matrix_create(&A, 'D', 4000, 4000, 0, 0, 0, 0);
    const int needing_workspace =
        tegula_orthogonalize(NULL, until_test_ends(large), until_test_ends(R));
    unsetenv("SLURM_MEM_PER_NODE");
    assert_status(creating, TEGULA_ERROR_MEMORY);
    assert_refused(needing_workspace, TEGULA_ERROR_MEMORY, "no memory");
    assert_null(A);
    assert_success(tegula_potrf(NULL, 'L', distributed(identity('D', 20), 4, 4)));
}

static void pivots_that_point_upwards(void)
{
    tegula_lu *lu = NULL;
    assert_success(tegula_lu_create_from_pivots(&lu, 3, 3, (int[]){3, 1, 3}));
    assert_refused(tegula_laswp(NULL, 'N', lu, distributed(identity('D', 3), 1, 1)), -3,
                   "points above");
    assert_success(tegula_lu_destroy(lu));
}

static const struct test tests[] = {
    RANKS_TEST(not_positive_definite),
    RANKS_TEST(singular),
    RANKS_TEST(hard_cases),
    RANKS_TEST(ranks_that_own_nothing),
    RANKS_TEST(a_mistake_on_one_rank),
    RANKS_TEST(no_memory_on_one_rank),
    RANKS_TEST(pivots_that_point_upwards),
    {0},
};

const struct suite mpi_failures_suite = {"failures on ranks", tests, NULL};
