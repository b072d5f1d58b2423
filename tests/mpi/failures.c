/* Whatever goes wrong on one rank, all return the same status, and the next call works. */
#include "algorithms/scalars.h"
#include "api/operands.h"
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
    assert_success(tegula_getrf(NULL, distributed(filled('D', 8, 8, NAN), 3, 3), &lu));
    assert_success(tegula_lu_copy_pivots(NULL, lu, pivots));
    assert_success(tegula_lu_destroy(lu));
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
        assert_success(tegula_posv(NULL, 'L', distributed(a, 64, 64), X[0]));
        assert_success(tegula_gesv(NULL, distributed(a, 64, 64), NULL, X[1]));
        assert_success(tegula_gels(NULL, 'N', distributed(a, 64, 64), X[2]));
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
    assert_success(tegula_mpi_matrix_create(&large, 'D', 200000, 100, 2000, 100, 0, 0));
    assert_success(tegula_matrix_create_like(&R, 'D', 100, 100, large));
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

/* The entries have different owners, and every rank must take the same way. */
static void fetch_and_nested_gates(void)
{
    for (int taken = 0; taken < 4; taken++) {
        tegula_matrix *flags = distributed(
                          from_rows('D', 2, 2, (double[]){taken & 2, 0, 7, taken & 1}), 1, 1),
                      *marks = distributed(filled('D', 4, 4, 0), 1, 1);
        double complex value = 0;
        struct call call;
        struct graph *graph = &call.graph;
        call_open(&call, NULL, "test");
        const struct view f = call_matrix(&call, 2, "flags", flags, READ),
                          m = call_matrix(&call, 3, "marks", marks, READ_WRITE);
        assert_true(call_start(&call));
        struct gate outer = gate_on_zero(graph, at(f, span(0, 1), span(0, 1)));
        for (int high = 0; high <= 2; high += 2) {
            gate_branch(graph, &outer, high ? IF_PASSED : IF_FAILED);
            struct gate inner = gate_on_zero(graph, at(f, span(1, 2), span(1, 2)));
            for (int low = 0; low < 2; low++) {
                gate_branch(graph, &inner, low ? IF_PASSED : IF_FAILED);
                laset(graph, GENERAL, 1, 1, rows_at(m, span(high + low, high + low + 1)));
            }
            gate_close(graph, &inner);
        }
        gate_close(graph, &outer);
        const bool has_value = fetch(graph, at(f, span(1, 2), span(0, 1)), &value);
        assert_success(call_close(&call));
        assert_true(has_value && value == 7);
        const struct array result = collected(marks);
        for (int k = 0; k < 16; k++)
            assert_true(get(result, k % 4, k / 4) == (k % 4 == taken));
    }
}

static const struct test tests[] = {
    RANKS_TEST(not_positive_definite),
    RANKS_TEST(singular),
    RANKS_TEST(hard_cases),
    RANKS_TEST(ranks_that_own_nothing),
    RANKS_TEST(a_mistake_on_one_rank),
    RANKS_TEST(no_memory_on_one_rank),
    RANKS_TEST(pivots_that_point_upwards),
    RANKS_TEST(fetch_and_nested_gates),
    {0},
};

const struct suite mpi_failures_suite = {"failures on ranks", tests, NULL};
