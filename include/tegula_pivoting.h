/* Tegula's factorizations whose pivots reveal an inertia or a rank. tegula.h includes this. */
#ifndef TEGULA_PIVOTING_H
#define TEGULA_PIVOTING_H

#ifndef TEGULA_H
#error "Include tegula.h instead."
#endif

/* All of these look at their pivots, so they block, in a sequence too: they wait for its earlier
 * calls first. They refuse a distributed matrix. Matrices and tau may lie in any kind of memory;
 * all else lies on the host. Pivots count from 1. */

/* ---- Symmetric and Hermitian matrices that need not be definite
 *
 * A = L D L^T or U D U^T, or for the he routines with adjoints. D has 1 x 1 and 2 x 2 blocks. The
 * factorizations return i if the 1 x 1 block i is exactly zero, having finished; n + 1 if A holds
 * NaN or Inf, having written nothing; and n + 2 if the factors have overflowed. */

/* In the storage of LAPACK's sytrf. The entries of L are at most about 3, or 10 on a GPU, but in
 * the rare step where only a pivot that this storage cannot express would keep them so. */
int tegula_sytrf(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *ipiv);
int tegula_ssytrf(tegula_uplo uplo, int64_t n, float *a, int64_t lda, int *ipiv);
int tegula_dsytrf(tegula_uplo uplo, int64_t n, double *a, int64_t lda, int *ipiv);
int tegula_csytrf(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda, int *ipiv);
int tegula_zsytrf(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda, int *ipiv);
int tegula_hetrf(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *ipiv);
int tegula_chetrf(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda, int *ipiv);
int tegula_zhetrf(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda, int *ipiv);

/* In that of LAPACK's sytrf_rook, where they always are. */
int tegula_sytrf_rook(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *ipiv);
int tegula_ssytrf_rook(tegula_uplo uplo, int64_t n, float *a, int64_t lda, int *ipiv);
int tegula_dsytrf_rook(tegula_uplo uplo, int64_t n, double *a, int64_t lda, int *ipiv);
int tegula_csytrf_rook(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda,
                       int *ipiv);
int tegula_zsytrf_rook(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda,
                       int *ipiv);
int tegula_hetrf_rook(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *ipiv);
int tegula_chetrf_rook(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda,
                       int *ipiv);
int tegula_zhetrf_rook(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda,
                       int *ipiv);

/* The same on the lower triangle, with pivots from the first k rows alone, and entries of L that
 * are at most about 10. It eliminates `done` of them. The others find no such pivot, and come first
 * in the rest of A, which becomes the Schur complement. */
int tegula_sytrf_partial(tegula_sequence *seq, int64_t k, tegula_matrix *A, int *ipiv,
                         int64_t *done);
int tegula_ssytrf_partial(int64_t n, int64_t k, float *a, int64_t lda, int *ipiv, int64_t *done);
int tegula_dsytrf_partial(int64_t n, int64_t k, double *a, int64_t lda, int *ipiv, int64_t *done);
int tegula_csytrf_partial(int64_t n, int64_t k, tegula_complex_float *a, int64_t lda, int *ipiv,
                          int64_t *done);
int tegula_zsytrf_partial(int64_t n, int64_t k, tegula_complex_double *a, int64_t lda, int *ipiv,
                          int64_t *done);
int tegula_hetrf_partial(tegula_sequence *seq, int64_t k, tegula_matrix *A, int *ipiv,
                         int64_t *done);
int tegula_chetrf_partial(int64_t n, int64_t k, tegula_complex_float *a, int64_t lda, int *ipiv,
                          int64_t *done);
int tegula_zhetrf_partial(int64_t n, int64_t k, tegula_complex_double *a, int64_t lda, int *ipiv,
                          int64_t *done);

/* B = A^-1 B, from factors in either storage. It returns i, with B unchanged, if block i is zero.
 */
int tegula_sytrs(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
                 tegula_matrix *B);
int tegula_ssytrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                  const int *ipiv, float *b, int64_t ldb);
int tegula_dsytrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                  const int *ipiv, double *b, int64_t ldb);
int tegula_csytrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                  int64_t lda, const int *ipiv, tegula_complex_float *b, int64_t ldb);
int tegula_zsytrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                  int64_t lda, const int *ipiv, tegula_complex_double *b, int64_t ldb);
int tegula_hetrs(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
                 tegula_matrix *B);
int tegula_chetrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                  int64_t lda, const int *ipiv, tegula_complex_float *b, int64_t ldb);
int tegula_zhetrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                  int64_t lda, const int *ipiv, tegula_complex_double *b, int64_t ldb);

/* sytrf, and then sytrs unless that has failed. */
int tegula_sysv(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *ipiv,
                tegula_matrix *B);
int tegula_ssysv(tegula_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda, int *ipiv,
                 float *b, int64_t ldb);
int tegula_dsysv(tegula_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda, int *ipiv,
                 double *b, int64_t ldb);
int tegula_csysv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                 int *ipiv, tegula_complex_float *b, int64_t ldb);
int tegula_zsysv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                 int *ipiv, tegula_complex_double *b, int64_t ldb);
int tegula_hesv(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *ipiv,
                tegula_matrix *B);
int tegula_chesv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                 int *ipiv, tegula_complex_float *b, int64_t ldb);
int tegula_zhesv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                 int *ipiv, tegula_complex_double *b, int64_t ldb);

/* As pocon, from factors in either storage. */
int tegula_sycon(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
                 double anorm, double *rcond);
int tegula_ssycon(tegula_uplo uplo, int64_t n, const float *a, int64_t lda, const int *ipiv,
                  float anorm, float *rcond);
int tegula_dsycon(tegula_uplo uplo, int64_t n, const double *a, int64_t lda, const int *ipiv,
                  double anorm, double *rcond);
int tegula_csycon(tegula_uplo uplo, int64_t n, const tegula_complex_float *a, int64_t lda,
                  const int *ipiv, float anorm, float *rcond);
int tegula_zsycon(tegula_uplo uplo, int64_t n, const tegula_complex_double *a, int64_t lda,
                  const int *ipiv, double anorm, double *rcond);
int tegula_hecon(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
                 double anorm, double *rcond);
int tegula_checon(tegula_uplo uplo, int64_t n, const tegula_complex_float *a, int64_t lda,
                  const int *ipiv, float anorm, float *rcond);
int tegula_zhecon(tegula_uplo uplo, int64_t n, const tegula_complex_double *a, int64_t lda,
                  const int *ipiv, double anorm, double *rcond);

typedef enum { TEGULA_CONVERT = 'C', TEGULA_REVERT = 'R' } tegula_way;

/* From factors in either storage to a triangle L with P A P^T = L D L^T, and back; Hermitian ones
 * too. D's diagonal stays on A's. Its other entries go to the n entries of e, in their columns'
 * places. */
int tegula_syconv(tegula_sequence *seq, tegula_uplo uplo, tegula_way way, tegula_matrix *A,
                  const int *ipiv, void *e);
int tegula_ssyconv(tegula_uplo uplo, tegula_way way, int64_t n, float *a, int64_t lda,
                   const int *ipiv, float *e);
int tegula_dsyconv(tegula_uplo uplo, tegula_way way, int64_t n, double *a, int64_t lda,
                   const int *ipiv, double *e);
int tegula_csyconv(tegula_uplo uplo, tegula_way way, int64_t n, tegula_complex_float *a,
                   int64_t lda, const int *ipiv, tegula_complex_float *e);
int tegula_zsyconv(tegula_uplo uplo, tegula_way way, int64_t n, tegula_complex_double *a,
                   int64_t lda, const int *ipiv, tegula_complex_double *e);

/* The counts of A's positive, negative and zero eigenvalues, from factors in either storage. A
 * pivot counts as zero if it is within the rounding errors of its own elimination, so a small
 * eigenvalue of a badly scaled matrix keeps its sign. It returns 1 if the factors hold NaN or Inf.
 */
int tegula_heinertia(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
                     int64_t *positive, int64_t *negative, int64_t *zero);
int tegula_ssyinertia(tegula_uplo uplo, int64_t n, const float *a, int64_t lda, const int *ipiv,
                      int64_t *positive, int64_t *negative, int64_t *zero);
int tegula_dsyinertia(tegula_uplo uplo, int64_t n, const double *a, int64_t lda, const int *ipiv,
                      int64_t *positive, int64_t *negative, int64_t *zero);
int tegula_cheinertia(tegula_uplo uplo, int64_t n, const tegula_complex_float *a, int64_t lda,
                      const int *ipiv, int64_t *positive, int64_t *negative, int64_t *zero);
int tegula_zheinertia(tegula_uplo uplo, int64_t n, const tegula_complex_double *a, int64_t lda,
                      const int *ipiv, int64_t *positive, int64_t *negative, int64_t *zero);

/* ---- Rank */

/* Cholesky for a semidefinite matrix: P^T A P = L L^H or U^H U, where column k of P is column
 * piv[k] of the identity. It stops at the first pivot that is at most tol, or if that is negative n
 * eps / 2 times the first. The rest of the triangle is then zero, and it returns 1. For NaN or Inf
 * it returns 2, having written nothing. */
int tegula_pstrf(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, int *piv, int64_t *rank,
                 double tol);
int tegula_spstrf(tegula_uplo uplo, int64_t n, float *a, int64_t lda, int *piv, int64_t *rank,
                  float tol);
int tegula_dpstrf(tegula_uplo uplo, int64_t n, double *a, int64_t lda, int *piv, int64_t *rank,
                  double tol);
int tegula_cpstrf(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda, int *piv,
                  int64_t *rank, float tol);
int tegula_zpstrf(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda, int *piv,
                  int64_t *rank, double tol);

/* A P = Q R in geqrf's format, where column k of A P was column jpvt[k]. Those whose jpvt is not 0
 * at first are put in front. After them R's diagonal never grows in size by more than a tie, which
 * is sqrt(eps) / 16 of it. tau has min(m, n) entries of A's precision. It returns 1 if A holds NaN
 * or Inf, and 2 if a column's length overflows, having written nothing. */
int tegula_geqp3(tegula_sequence *seq, tegula_matrix *A, int *jpvt, void *tau);
int tegula_sgeqp3(int64_t m, int64_t n, float *a, int64_t lda, int *jpvt, float *tau);
int tegula_dgeqp3(int64_t m, int64_t n, double *a, int64_t lda, int *jpvt, double *tau);
int tegula_cgeqp3(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda, int *jpvt,
                  tegula_complex_float *tau);
int tegula_zgeqp3(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda, int *jpvt,
                  tegula_complex_double *tau);

/* As gelsd, by geqp3. The rank is the order of R's largest leading triangle whose condition is
 * estimated to be below 1 / rcond. A is overwritten. It returns 1 for NaN or Inf, and 2 if X
 * overflows. */
int tegula_gelsy(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B, int *jpvt, double rcond,
                 int64_t *rank);
int tegula_sgelsy(int64_t m, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b, int64_t ldb,
                  int *jpvt, float rcond, int64_t *rank);
int tegula_dgelsy(int64_t m, int64_t n, int64_t nrhs, double *a, int64_t lda, double *b,
                  int64_t ldb, int *jpvt, double rcond, int64_t *rank);
int tegula_cgelsy(int64_t m, int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *b, int64_t ldb, int *jpvt, float rcond, int64_t *rank);
int tegula_zgelsy(int64_t m, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *b, int64_t ldb, int *jpvt, double rcond, int64_t *rank);

#endif
