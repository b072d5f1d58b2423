/* Solves A x = b on plain arrays, as one would with LAPACK.
 *
 *     cc solve.c $(pkg-config --cflags --libs tegula) -lm */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tegula.h>

int main(void)
{
    const int64_t n = 1000;
    double *a = malloc(sizeof *a * n * n), *b = calloc(n, sizeof *b), error = 0;
    int *pivots = malloc(sizeof *pivots * n);
    int status = a && b && pivots ? tegula_drandom(1, n, n, a, n) : TEGULA_ERROR_MEMORY;

    /* The row sums, so that the solution is all ones. */
    for (int64_t k = 0; k < n * n && !status; k++)
        b[k % n] += a[k];

    if (!status)
        status = tegula_dgesv(n, 1, a, n, pivots, b, n);

    for (int64_t i = 0; i < n && !status; i++)
        error = fmax(error, fabs(b[i] - 1));
    if (status)
        fprintf(stderr, "status %d: %s\n", status, tegula_last_error());
    else
        printf("largest error: %.1e\n", error);
    free(a);
    free(b);
    free(pivots);
    return status || !(error < 1e-8);
}
