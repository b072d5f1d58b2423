/* BLAS and LAPACK on blocks, for kernels' bodies: any precision, either device. Any block may be an
 * adjoint. After a failure of the worker they all do nothing. */
#ifndef TEGULA_CODELETS_BLAS_H
#define TEGULA_CODELETS_BLAS_H

#include "codelets/adapter.h"

/* Uninitialized workspace. */
struct block scratch(const struct device *dev, enum precision precision, int64_t rows,
                     int64_t cols);
void scratch_free(const struct device *dev, struct block a);

void blas_entrywise(const struct device *dev, struct entrywise e);
void blas_copy(const struct device *dev, enum uplo uplo, struct block from, struct block to);
void blas_add(const struct device *dev, double complex alpha, struct block a, double complex beta,
              struct block b);
void blas_set(const struct device *dev, enum uplo uplo, double complex off_diagonal,
              double complex diagonal, struct block a);
void blas_check_diagonal(const struct device *dev, struct diagonal_check check);

/* C = alpha A B + beta C */
void blas_gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
               double complex beta, struct block c);

/* C = alpha A A^H + beta C on a triangle, or with A^T if not `hermitian`. */
void blas_rank_k(const struct device *dev, bool hermitian, enum uplo uplo, double complex alpha,
                 struct block a, double complex beta, struct block c);

/* B = alpha A^-1 B, or alpha B A^-1 */
void blas_trsm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct block a, struct block b);

/* A = L L^H on the lower triangle. A failure sets the worker's info, counted from `offset`. */
void blas_potrf(const struct device *dev, struct block a, int64_t offset);

static inline struct number number_of(double complex z)
{
    return number(creal(z), cimag(z));
}

#endif
