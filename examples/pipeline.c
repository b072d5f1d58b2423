/* Inverts a positive definite matrix and measures A A^-1 - I, all in one sequence. The calls only
 * submit, so they overlap, and no matrix leaves the GPU. To watch: TEGULA_TRACE=trace ./pipeline */
#include <stdio.h>
#include <tegula.h>

int main(void)
{
    const int64_t n = 1500;
    tegula_sequence *seq = NULL;
    tegula_matrix *a = NULL, *inverse = NULL, *residual = NULL;
    double error = 1;
    int status = tegula_sequence_create(&seq) ||
                 tegula_matrix_create(&a, TEGULA_DOUBLE, n, n, 0, 0) ||
                 tegula_matrix_create_like(&inverse, TEGULA_DOUBLE, n, n, a) ||
                 tegula_matrix_create_like(&residual, TEGULA_DOUBLE, n, n, a);
    if (!status) {
        /* A failure cancels the calls after it, so the wait is the one place to check. */
        tegula_random_positive_definite(seq, 42, a);
        tegula_lacpy(seq, TEGULA_LOWER, a, inverse);
        tegula_potrf(seq, TEGULA_LOWER, inverse);
        tegula_trtri(seq, TEGULA_LOWER, TEGULA_NON_UNIT, inverse);
        tegula_lauum(seq, TEGULA_LOWER, inverse);
        tegula_laset(seq, TEGULA_GENERAL, 0, 1, residual);
        tegula_symm(seq, TEGULA_RIGHT, TEGULA_LOWER, 1, inverse, a, -1, residual);
        tegula_lange(seq, TEGULA_MAX_NORM, residual, &error);
        status = tegula_sequence_wait(seq);
    }
    if (status)
        fprintf(stderr, "%s\n", tegula_last_error());
    else
        printf("largest entry of A inv(A) - I: %.1e\n", error);
    tegula_matrix_destroy(a);
    tegula_matrix_destroy(inverse);
    tegula_matrix_destroy(residual);
    tegula_sequence_destroy(seq);
    return status || !(error < 1e-12);
}
