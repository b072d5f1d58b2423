#include "tests/mpi/ranks.h"

int my_rank, rank_count;

static void destroy(void *A)
{
    tegula_matrix_destroy(A);
}

tegula_matrix *until_test_ends(tegula_matrix *A)
{
    on_test_end(destroy, A);
    return A;
}

static int scrambled_owner(int64_t i, int64_t j, void *user)
{
    (void)user;
    return (int)((i * i * 7 + j * 5 + i * j + i / 2) % rank_count);
}

tegula_matrix *distributed_like(struct array a, int64_t mb, int64_t nb)
{
    const char *rule = getenv("DISTRIBUTION");
    tegula_matrix *A = NULL;
    if (rule && *rule == 'w')
        assert_success(tegula_mpi_matrix_create_weighted(&A, a.precision, a.rows, a.cols, mb, nb));
    else if (rule && *rule == 's')
        assert_success(tegula_mpi_matrix_create_custom(&A, a.precision, a.rows, a.cols, mb, nb,
                                                       scrambled_owner, NULL));
    else
        assert_success(tegula_mpi_matrix_create(&A, a.precision, a.rows, a.cols, mb, nb,
                                                rule ? *rule - '0' : 0, 0));
    return until_test_ends(A);
}

tegula_matrix *distributed(struct array a, int64_t mb, int64_t nb)
{
    tegula_matrix *A = distributed_like(a, mb, nb);
    assert_success(tegula_copy_from_array(NULL, a.data, a.ld, A));
    return A;
}

struct array collected(tegula_matrix *A)
{
    const struct array a =
        filled((char)tegula_matrix_precision(A), tegula_matrix_rows(A), tegula_matrix_cols(A), NAN);
    assert_success(tegula_copy_to_array(NULL, A, a.data, a.ld));
    return a;
}

int64_t bytes_sent_by_all(void)
{
    int64_t bytes = 0;
    assert_success(tegula_statistic("bytes_sent", &bytes));
    MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return bytes;
}

int run_on_ranks(void)
{
    int level = 0;
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* or the other ranks would wait for one that has failed */
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    assert_success(tegula_mpi_init(MPI_COMM_WORLD));
    const int failures = run_suite(&mpi_matrices_suite) + run_suite(&mpi_routines_suite) +
                         run_suite(&mpi_failures_suite);
    return MPI_Finalize() || failures;
}
