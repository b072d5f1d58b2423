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
void blas_set(const struct device *dev, enum uplo uplo, double complex off_diagonal,
              double complex diagonal, struct block a);
void blas_check_diagonal(const struct device *dev, struct diagonal_check check);
void blas_reduce(const struct device *dev, struct reduction r);
void blas_interchange(const struct device *dev, struct interchanges swaps, struct block stack);

/* Copies a triangle and sets the rest to zero. */
void blas_triangle(const struct device *dev, enum uplo uplo, enum diag diag, struct block from,
                   struct block to);

/* Applies rules that set a flag. Returns the flag, as scratch, and reports it as the worker's info.
 */
struct block blas_flag(const struct device *dev, const struct entrywise tests[], int count);

/* C = alpha A B + beta C. If A has no columns, beta must be 1. */
void blas_gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
               double complex beta, struct block c);

/* The same for V^H V, of reflectors. Their terms may be all alike, and then the error of a
 * sum that is formed in one run grows with its length, which costs Q its orthogonality. */
void blas_long_gemm(const struct device *dev, double complex alpha, struct block a, struct block b,
                    double complex beta, struct block c);

/* C = alpha A A^H + beta C on a triangle, or with A^T if not `hermitian`. */
void blas_rank_k(const struct device *dev, bool hermitian, enum uplo uplo, double complex alpha,
                 struct block a, double complex beta, struct block c);

/* B = alpha A^-1 B, or alpha B A^-1 */
void blas_trsm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct block a, struct block b);

/* B = alpha A B, or alpha B A */
void blas_trmm(const struct device *dev, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct block a, struct block b);

/* B = A B, where NaN or Inf may spread down a column: it multiplies by the zeros too if a full
 * product is quicker. */
void blas_quick_trmm(const struct device *dev, enum uplo uplo, enum diag diag, struct block a,
                     struct block b);

/* LU or QR in place, as a batch of one in blocks. It reports nothing. */
void blas_factor_alone(const struct device *dev, enum batch_method method, struct block a,
                       struct block list);

/* A = L L^H on the lower triangle, or its first columns. A failure sets the worker's info, counted
 * from `offset`. */
void blas_potrf(const struct device *dev, struct block a, int64_t offset);

/* The same for a caller that checks the outcome in its own way. */
void blas_try_potrf(const struct device *dev, struct block a);

/* The adapter's `transform`, by products. */
void blas_transform(const struct device *dev, const struct transformation *all, struct block u,
                    struct block whole);

/* The rest take plain blocks. */

/* P A = L U. The pivots are a column, and count from offset + 1. */
void blas_getrf(const struct device *dev, struct block a, struct block pivots, int64_t offset);

/* A - S = L U without pivoting, where each of the signs S makes its pivot larger. */
void blas_signed_lu(const struct device *dev, struct block a, struct block signs);

/* A = (I - V T V^H) R with V and R in A, which is not wide, and zeros below T's diagonal.
 * What a column has below the diagonal may count as zero if its length is subnormal or
 * `negligible`. */
void blas_geqrt(const struct device *dev, double negligible, struct block a, struct block t);

/* The T of the reflectors below A's diagonal, given LAPACK's column tau. */
void blas_larft(const struct device *dev, struct block a, struct block tau, struct block t);

#endif
