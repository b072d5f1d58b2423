/* The routines that are more than one of Tegula's, or that keep side data. */
#include "compat/plasma/layer.h"

#include <stdlib.h>

int copy_array(PLASMA_sequence *s, bool to_tiles, const PLASMA_desc *A, void *a, int lda)
{
    tegula_matrix *tiles = matrix_of(s, A), *array = NULL;
    if (tiles && lda >= 1)
        array = matrix_of(s, &(PLASMA_desc){.mat = a,
                                            .dtyp = A->dtyp,
                                            .mb = (int)tegula_matrix_tile_rows(tiles),
                                            .nb = (int)tegula_matrix_tile_cols(tiles),
                                            .lm = A->m,
                                            .ln = A->n,
                                            .m = A->m,
                                            .n = A->n,
                                            .ld = lda});
    return tegula_lacpy(queue_of(s), TEGULA_GENERAL, to_tiles ? array : tiles,
                        to_tiles ? tiles : array);
}

/* The wait copies the pivots out. */
int factor_lu(PLASMA_sequence *s, bool solves, const PLASMA_desc *A, int *ipiv,
              const PLASMA_desc *B)
{
    settle_others(s, ipiv);
    tegula_lu **lu = ipiv ? lu_for(s, ipiv) : NULL;
    return !lu      ? -1
           : solves ? tegula_gesv(queue_of(s), matrix_of(s, A), lu, matrix_of(s, B))
                    : tegula_getrf(queue_of(s), matrix_of(s, A), lu);
}

int solve_by_mixed_lu(PLASMA_sequence *s, const PLASMA_desc *A, int *ipiv, const PLASMA_desc *B,
                      const PLASMA_desc *X, int *iter)
{
    int64_t count = 0;
    settle_others(s, ipiv);
    tegula_lu **lu = ipiv && iter ? lu_for(s, ipiv) : NULL;
    const int status = lu ? tegula_gesv_mixed(queue_of(s), matrix_of(s, A), lu, matrix_of(s, B),
                                              matrix_of(s, X), &count)
                          : -1;
    return with_count(status, count, iter);
}

int solve_by_mixed_cholesky(PLASMA_sequence *s, PLASMA_enum uplo, const PLASMA_desc *A,
                            const PLASMA_desc *B, const PLASMA_desc *X, int *iter)
{
    int64_t count = 0;
    const int status = tegula_posv_mixed(queue_of(s), flag(uplo), matrix_of(s, A), matrix_of(s, B),
                                         matrix_of(s, X), iter ? &count : NULL);
    return with_count(status, count, iter);
}

int solve_with_checks(PLASMA_sequence *s, PLASMA_enum trans, const PLASMA_desc *A,
                      const PLASMA_desc *B, const PLASMA_desc *X, int *iter)
{
    tegula_solve_report report = {0};
    int status = tegula_lacpy(queue_of(s), TEGULA_GENERAL, matrix_of(s, B), matrix_of(s, X));
    if (!status)
        status = tegula_solve(queue_of(s), TEGULA_ANY_MATRIX, TEGULA_LOWER, flag(trans), 0,
                              matrix_of(s, A), NULL, matrix_of(s, X), &report);
    return with_count(status, report.refinements, iter);
}

const tegula_lu *pivots_of(PLASMA_sequence *s, const PLASMA_desc *A, const int *ipiv)
{
    settle_others(s, ipiv);
    const tegula_lu *pending = pending_lu(s, ipiv);
    tegula_lu **lu = pending || !A ? NULL : lu_for(s, NULL);
    return lu && tegula_lu_create_from_pivots(lu, A->m, A->m, ipiv) == 0 ? *lu : pending;
}

/* Columns move as the rows of a transposed copy. */
static int apply_pivots(PLASMA_sequence *s, bool columns, tegula_trans trans, const tegula_lu *lu,
                        tegula_matrix *A)
{
    if (!columns)
        return tegula_laswp(queue_of(s), trans, lu, A);
    tegula_matrix *copy = temporary(s, A, tegula_matrix_cols(A), tegula_matrix_rows(A), 0);
    int status = tegula_geadd(queue_of(s), TEGULA_TRANS, 1, A, 0, copy);
    status = status ? status : tegula_laswp(queue_of(s), trans, lu, copy);
    return status ? status : tegula_geadd(queue_of(s), TEGULA_TRANS, 1, copy, 0, A);
}

int interchange(PLASMA_sequence *s, bool columns, const PLASMA_desc *A, int k1, int k2,
                const int *ipiv, int incx)
{
    const int count = !A ? 0 : columns ? A->n : A->m;
    if (!A || !ipiv || k1 < 1 || k2 > count)
        return -1;
    settle_others(s, ipiv);
    if (pending_lu(s, ipiv))
        PLASMA_Sequence_Wait(s);
    if (incx == 0 || k2 < k1)
        return 0;
    int *pivots = malloc((size_t)k2 * sizeof *pivots);
    for (int k = 1; pivots && k <= k2; k++)
        pivots[k - 1] = k < k1 ? k : ipiv[k1 - 1 + (int64_t)(k - k1) * llabs(incx)];
    tegula_lu **lu = lu_for(s, NULL);
    const int status =
        pivots ? tegula_lu_create_from_pivots(lu, count, k2, pivots) : TEGULA_ERROR_MEMORY;
    free(pivots);
    return status || !lu ? status
                         : apply_pivots(s, columns, incx > 0 ? 'N' : 'T', *lu, matrix_of(s, A));
}

int add_triangle(PLASMA_sequence *s, PLASMA_enum uplo, PLASMA_enum trans, double complex alpha,
                 const PLASMA_desc *A, double complex beta, const PLASMA_desc *B)
{
    tegula_matrix *b = matrix_of(s, B), *sum = b ? temporary(s, b, B->m, B->n, 0) : NULL;
    int status = tegula_lacpy(queue_of(s), flag(uplo), b, sum);
    status =
        status ? status : tegula_geadd(queue_of(s), flag(trans), alpha, matrix_of(s, A), beta, sum);
    return status ? status : tegula_lacpy(queue_of(s), flag(uplo), sum, b);
}

/* One workspace may serve one factorization after another. */
static struct plasma_factors *renewed(const PLASMA_desc *workspace)
{
    struct plasma_factors *f = workspace ? workspace->factors : NULL;
    if (f)
        clear_factors(f);
    return f;
}

const tegula_lu *lu_of(const PLASMA_desc *L)
{
    return L && L->factors ? L->factors->lu : NULL;
}

const tegula_qr *qr_of(const PLASMA_desc *T)
{
    return T && T->factors ? T->factors->qr : NULL;
}

int factor_incpiv(PLASMA_sequence *s, bool solves, const PLASMA_desc *A, const PLASMA_desc *L,
                  const PLASMA_desc *B)
{
    struct plasma_factors *f = renewed(L);
    return !f       ? -1
           : solves ? tegula_gesv_incpiv(queue_of(s), matrix_of(s, A), &f->lu, matrix_of(s, B))
                    : tegula_getrf_incpiv(queue_of(s), matrix_of(s, A), &f->lu);
}

int factor_qr(PLASMA_sequence *s, bool lq, const PLASMA_desc *A, const PLASMA_desc *T)
{
    struct plasma_factors *f = renewed(T);
    return f ? (lq ? tegula_gelqf : tegula_geqrf)(queue_of(s), matrix_of(s, A), &f->qr) : -1;
}

int least_squares(PLASMA_sequence *s, PLASMA_enum trans, const PLASMA_desc *A, const PLASMA_desc *T,
                  const PLASMA_desc *B)
{
    const bool wide = A && A->m < A->n;
    const int status = factor_qr(s, wide, A, T);
    return status ? status
                  : (wide ? tegula_gelqs : tegula_geqrs)(queue_of(s), flag(trans), matrix_of(s, A),
                                                         qr_of(T), matrix_of(s, B));
}

static int add_to_diagonal(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                           void *state)
{
    const double *numbers = state; /* the two parts of the bump, and the type */
    const int parts = numbers[2] >= PlasmaComplexFloat ? 2 : 1;
    for (int64_t k = row > col ? row : col; k < row + m && k < col + n; k++) {
        for (int part = 0; part < parts; part++) {
            const int64_t index = (k - row + (k - col) * lda) * parts + part;
            if (numbers[2] == PlasmaRealFloat || numbers[2] == PlasmaComplexFloat)
                ((float *)a)[index] += (float)numbers[part];
            else
                ((double *)a)[index] += numbers[part];
        }
    }
    return 0;
}

int random_symmetric(PLASMA_sequence *s, char trans, double complex bump, const PLASMA_desc *A,
                     unsigned long long seed)
{
    tegula_matrix *matrix = matrix_of(s, A);
    double *numbers = memory_for(s, 3 * sizeof *numbers);
    if (!matrix || !numbers)
        return -1;
    numbers[0] = creal(bump), numbers[1] = cimag(bump), numbers[2] = A->dtyp;
    int status = tegula_random(queue_of(s), seed, matrix);
    if (!status)
        status = tegula_symmetrize(queue_of(s), TEGULA_LOWER, trans, matrix);
    return status ? status
                  : tegula_map(queue_of(s), TEGULA_LOWER, TEGULA_READ_WRITE, matrix,
                               add_to_diagonal, NULL, numbers);
}
