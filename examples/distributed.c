/* Solves a positive definite system that no rank holds in full.
 *
 *     cc distributed.c $(pkg-config --cflags --libs tegula_mpi) -lm
 *     mpirun -n 4 --bind-to none ./a.out [N [weighted]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tegula_mpi.h>

/* Each rank is asked for its own tiles only. */
static int covariance(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                      void *user)
{
    (void)user;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++)
            ((double *)a)[i + j * lda] = exp(-fabs((double)(row + i - col - j)) / 10);
    return 0;
}

int main(int argc, char *argv[])
{
    const int64_t n = argc > 1 ? strtoll(argv[1], NULL, 10) : 1500;
    tegula_matrix *A = NULL, *X = NULL, *B = NULL;
    tegula_sequence *seq = NULL;
    double error = 0;
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    /* All ranks get the same status, so all take the same branch. */
    int failed = tegula_mpi_init(MPI_COMM_WORLD) ||
                 (argc > 2 ? tegula_mpi_matrix_create_weighted(&A, TEGULA_DOUBLE, n, n, 0, 0)
                           : tegula_mpi_matrix_create(&A, TEGULA_DOUBLE, n, n, 0, 0, 0, 0)) ||
                 tegula_matrix_create_like(&X, TEGULA_DOUBLE, n, 1, A) ||
                 tegula_matrix_create_like(&B, TEGULA_DOUBLE, n, 1, A) ||
                 tegula_sequence_create(&seq);
    if (!failed) {
        tegula_fill(seq, A, covariance, NULL);
        tegula_random(seq, 1, X);
        tegula_gemm(seq, TEGULA_NO_TRANS, TEGULA_NO_TRANS, 1, A, X, 0, B);
        tegula_posv(seq, TEGULA_LOWER, A, B);
        tegula_geadd(seq, TEGULA_NO_TRANS, -1, X, 1, B);
        tegula_lange(seq, TEGULA_MAX_NORM, B, &error);
        failed = tegula_sequence_destroy(seq) != 0;
    }
    if (rank == 0 && failed)
        fprintf(stderr, "%s\n", tegula_last_error());
    else if (rank == 0)
        printf("largest error in x: %.1e\n", error);

    tegula_matrix_destroy(A);
    tegula_matrix_destroy(X);
    tegula_matrix_destroy(B);
    tegula_mpi_finalize();
    MPI_Finalize();
    return failed || !(error < 1e-10);
}
