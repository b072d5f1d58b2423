/* A program that knows only LAPACK: dgesv N solves a random system of that order. It prints the
 * seconds in dgesv, the seconds spent on making and checking the system, and the scaled residual.
 */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *ipiv, double *b,
            const int *ldb, int *info);

static double now(void)
{
    struct timespec t;
    timespec_get(&t, TIME_UTC);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* Uniform in (-0.5, 0.5), by SplitMix64. */
static double entry(uint64_t k)
{
    k = (k + 1) * 0x9E3779B97F4A7C15U;
    k = (k ^ k >> 30) * 0xBF58476D1CE4E5B9U;
    k = (k ^ k >> 27) * 0x94D049BB133111EBU;
    return (double)(int64_t)((k ^ k >> 31) >> 11) * 0x1p-53 - 0.5;
}

/* |b - A x| / (|A| |x| n eps) in the one norm, where b is all ones. `r` is workspace. */
static double scaled_residual(size_t n, const double *x, double *r)
{
    double a_norm = 0, x_norm = 0, r_norm = 0;
    for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++) {
            const double a = entry(i + j * n);
            r[i] = (j ? r[i] : 1) - a * x[j];
            sum += fabs(a);
        }
        a_norm = fmax(a_norm, sum);
        x_norm += fabs(x[j]);
    }
    for (size_t i = 0; i < n; i++)
        r_norm += fabs(r[i]);
    return r_norm / (a_norm * x_norm * (double)n * DBL_EPSILON);
}

int main(int argc, char **argv)
{
    const double begun = now();
    const int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0, one = 1;
    const size_t size = n > 0 ? (size_t)n : 0;
    double *a = size ? malloc(size * (size + 2) * sizeof *a) : NULL;
    if (!a) {
        fputs("dgesv N needs a positive N whose matrix fits in memory\n", stderr);
        return 2;
    }
    double *x = a + size * size;
    for (size_t k = 0; k < size * (size + 1); k++)
        a[k] = k < size * size ? entry(k) : 1;

    int info = 0;
    const double started = now();
    dgesv_(&n, &one, a, &n, (int *)(x + size), x, &n, &info);
    const double seconds = now() - started, residual = scaled_residual(size, x, a);
    free(a);
    printf("%.3f %.3f %.1e\n", seconds, now() - begun - seconds, residual);
    return info || !(residual < 30);
}
