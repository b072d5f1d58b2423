/* Tegula's routines on batches of matrices. tegula.h includes this. */
#ifndef TEGULA_BATCH_H
#define TEGULA_BATCH_H

#ifndef TEGULA_H
#error "Include tegula.h instead."
#endif

/* ---- Batches
 *
 * Each does to `count` members what its namesake does to one matrix. Member k of an array begins k
 * strides after the first, and ends before the next; an input's stride may also be 0, which gives
 * all members the same one. Any array may lie in any kind of memory, ipiv, tau and info too.
 *
 * info, unless it is NULL, gets a status for each member: 0, LAPACK's info, min(m, n) + 1 for a
 * member with NaN or Inf, or min(m, n) + 3 if its iteration has not converged. A member that fails
 * does no harm to the others. What it would have overwritten is unchanged, but for LU's factors and
 * the B of trsm; its other outputs are undefined. The call returns 1 if any has failed.
 *
 * After tegula_set_stream, a call whose arrays all lie in one GPU's memory, info among them, only
 * launches its work on that stream and returns 0; so does gemm, which has no info. Once Tegula has
 * started, such a call can be captured in a CUDA graph. */

int tegula_spotrf_batch(tegula_uplo uplo, int64_t n, float *a, int64_t lda, int64_t stride_a,
                        int64_t count, int *info);
int tegula_dpotrf_batch(tegula_uplo uplo, int64_t n, double *a, int64_t lda, int64_t stride_a,
                        int64_t count, int *info);
int tegula_cpotrf_batch(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda,
                        int64_t stride_a, int64_t count, int *info);
int tegula_zpotrf_batch(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda,
                        int64_t stride_a, int64_t count, int *info);

int tegula_spotrs_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                        int64_t stride_a, float *b, int64_t ldb, int64_t stride_b, int64_t count,
                        int *info);
int tegula_dpotrs_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                        int64_t stride_a, double *b, int64_t ldb, int64_t stride_b, int64_t count,
                        int *info);
int tegula_cpotrs_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                        int64_t lda, int64_t stride_a, tegula_complex_float *b, int64_t ldb,
                        int64_t stride_b, int64_t count, int *info);
int tegula_zpotrs_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                        int64_t lda, int64_t stride_a, tegula_complex_double *b, int64_t ldb,
                        int64_t stride_b, int64_t count, int *info);

int tegula_sposv_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda,
                       int64_t stride_a, float *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_dposv_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
                       int64_t stride_a, double *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_cposv_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_float *a,
                       int64_t lda, int64_t stride_a, tegula_complex_float *b, int64_t ldb,
                       int64_t stride_b, int64_t count, int *info);
int tegula_zposv_batch(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_double *a,
                       int64_t lda, int64_t stride_a, tegula_complex_double *b, int64_t ldb,
                       int64_t stride_b, int64_t count, int *info);

int tegula_sgetrf_batch(int64_t m, int64_t n, float *a, int64_t lda, int64_t stride_a, int *ipiv,
                        int64_t stride_ipiv, int64_t count, int *info);
int tegula_dgetrf_batch(int64_t m, int64_t n, double *a, int64_t lda, int64_t stride_a, int *ipiv,
                        int64_t stride_ipiv, int64_t count, int *info);
int tegula_cgetrf_batch(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                        int64_t stride_a, int *ipiv, int64_t stride_ipiv, int64_t count, int *info);
int tegula_zgetrf_batch(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                        int64_t stride_a, int *ipiv, int64_t stride_ipiv, int64_t count, int *info);

/* These two fail a member whose k-th pivot is zero, or names no row, with the status k. */
int tegula_sgetrs_batch(tegula_trans trans, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                        int64_t stride_a, const int *ipiv, int64_t stride_ipiv, float *b,
                        int64_t ldb, int64_t stride_b, int64_t count, int *info);
int tegula_dgetrs_batch(tegula_trans trans, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                        int64_t stride_a, const int *ipiv, int64_t stride_ipiv, double *b,
                        int64_t ldb, int64_t stride_b, int64_t count, int *info);
int tegula_cgetrs_batch(tegula_trans trans, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                        int64_t lda, int64_t stride_a, const int *ipiv, int64_t stride_ipiv,
                        tegula_complex_float *b, int64_t ldb, int64_t stride_b, int64_t count,
                        int *info);
int tegula_zgetrs_batch(tegula_trans trans, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                        int64_t lda, int64_t stride_a, const int *ipiv, int64_t stride_ipiv,
                        tegula_complex_double *b, int64_t ldb, int64_t stride_b, int64_t count,
                        int *info);

int tegula_sgetri_batch(int64_t n, float *a, int64_t lda, int64_t stride_a, const int *ipiv,
                        int64_t stride_ipiv, int64_t count, int *info);
int tegula_dgetri_batch(int64_t n, double *a, int64_t lda, int64_t stride_a, const int *ipiv,
                        int64_t stride_ipiv, int64_t count, int *info);
int tegula_cgetri_batch(int64_t n, tegula_complex_float *a, int64_t lda, int64_t stride_a,
                        const int *ipiv, int64_t stride_ipiv, int64_t count, int *info);
int tegula_zgetri_batch(int64_t n, tegula_complex_double *a, int64_t lda, int64_t stride_a,
                        const int *ipiv, int64_t stride_ipiv, int64_t count, int *info);

int tegula_sgesv_batch(int64_t n, int64_t nrhs, float *a, int64_t lda, int64_t stride_a, int *ipiv,
                       int64_t stride_ipiv, float *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_dgesv_batch(int64_t n, int64_t nrhs, double *a, int64_t lda, int64_t stride_a, int *ipiv,
                       int64_t stride_ipiv, double *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_cgesv_batch(int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                       int64_t stride_a, int *ipiv, int64_t stride_ipiv, tegula_complex_float *b,
                       int64_t ldb, int64_t stride_b, int64_t count, int *info);
int tegula_zgesv_batch(int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                       int64_t stride_a, int *ipiv, int64_t stride_ipiv, tegula_complex_double *b,
                       int64_t ldb, int64_t stride_b, int64_t count, int *info);

int tegula_sgeqrf_batch(int64_t m, int64_t n, float *a, int64_t lda, int64_t stride_a, float *tau,
                        int64_t stride_tau, int64_t count, int *info);
int tegula_dgeqrf_batch(int64_t m, int64_t n, double *a, int64_t lda, int64_t stride_a, double *tau,
                        int64_t stride_tau, int64_t count, int *info);
int tegula_cgeqrf_batch(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                        int64_t stride_a, tegula_complex_float *tau, int64_t stride_tau,
                        int64_t count, int *info);
int tegula_zgeqrf_batch(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                        int64_t stride_a, tegula_complex_double *tau, int64_t stride_tau,
                        int64_t count, int *info);

int tegula_sorgqr_batch(int64_t m, int64_t n, int64_t k, float *a, int64_t lda, int64_t stride_a,
                        const float *tau, int64_t stride_tau, int64_t count, int *info);
int tegula_dorgqr_batch(int64_t m, int64_t n, int64_t k, double *a, int64_t lda, int64_t stride_a,
                        const double *tau, int64_t stride_tau, int64_t count, int *info);
int tegula_cungqr_batch(int64_t m, int64_t n, int64_t k, tegula_complex_float *a, int64_t lda,
                        int64_t stride_a, const tegula_complex_float *tau, int64_t stride_tau,
                        int64_t count, int *info);
int tegula_zungqr_batch(int64_t m, int64_t n, int64_t k, tegula_complex_double *a, int64_t lda,
                        int64_t stride_a, const tegula_complex_double *tau, int64_t stride_tau,
                        int64_t count, int *info);

/* It leaves A as it is. A member of zeros lacks full rank, and so fails. */
int tegula_sgels_batch(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, const float *a,
                       int64_t lda, int64_t stride_a, float *b, int64_t ldb, int64_t stride_b,
                       int64_t count, int *info);
int tegula_dgels_batch(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, const double *a,
                       int64_t lda, int64_t stride_a, double *b, int64_t ldb, int64_t stride_b,
                       int64_t count, int *info);
int tegula_cgels_batch(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs,
                       const tegula_complex_float *a, int64_t lda, int64_t stride_a,
                       tegula_complex_float *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_zgels_batch(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs,
                       const tegula_complex_double *a, int64_t lda, int64_t stride_a,
                       tegula_complex_double *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);

int tegula_ssyevd_batch(tegula_job job, tegula_uplo uplo, int64_t n, float *a, int64_t lda,
                        int64_t stride_a, float *w, int64_t stride_w, int64_t count, int *info);
int tegula_dsyevd_batch(tegula_job job, tegula_uplo uplo, int64_t n, double *a, int64_t lda,
                        int64_t stride_a, double *w, int64_t stride_w, int64_t count, int *info);
int tegula_cheevd_batch(tegula_job job, tegula_uplo uplo, int64_t n, tegula_complex_float *a,
                        int64_t lda, int64_t stride_a, float *w, int64_t stride_w, int64_t count,
                        int *info);
int tegula_zheevd_batch(tegula_job job, tegula_uplo uplo, int64_t n, tegula_complex_double *a,
                        int64_t lda, int64_t stride_a, double *w, int64_t stride_w, int64_t count,
                        int *info);

/* The job is N, S or A. It leaves A as it is. */
int tegula_sgesdd_batch(tegula_job job, int64_t m, int64_t n, const float *a, int64_t lda,
                        int64_t stride_a, float *s, int64_t stride_s, float *u, int64_t ldu,
                        int64_t stride_u, float *vt, int64_t ldvt, int64_t stride_vt, int64_t count,
                        int *info);
int tegula_dgesdd_batch(tegula_job job, int64_t m, int64_t n, const double *a, int64_t lda,
                        int64_t stride_a, double *s, int64_t stride_s, double *u, int64_t ldu,
                        int64_t stride_u, double *vt, int64_t ldvt, int64_t stride_vt,
                        int64_t count, int *info);
int tegula_cgesdd_batch(tegula_job job, int64_t m, int64_t n, const tegula_complex_float *a,
                        int64_t lda, int64_t stride_a, float *s, int64_t stride_s,
                        tegula_complex_float *u, int64_t ldu, int64_t stride_u,
                        tegula_complex_float *vt, int64_t ldvt, int64_t stride_vt, int64_t count,
                        int *info);
int tegula_zgesdd_batch(tegula_job job, int64_t m, int64_t n, const tegula_complex_double *a,
                        int64_t lda, int64_t stride_a, double *s, int64_t stride_s,
                        tegula_complex_double *u, int64_t ldu, int64_t stride_u,
                        tegula_complex_double *vt, int64_t ldvt, int64_t stride_vt, int64_t count,
                        int *info);

/* A member with a zero on its diagonal has that place for its status. */
int tegula_strsm_batch(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                       int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                       int64_t stride_a, float *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_dtrsm_batch(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                       int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                       int64_t stride_a, double *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_ctrsm_batch(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                       int64_t m, int64_t n, tegula_complex_float alpha,
                       const tegula_complex_float *a, int64_t lda, int64_t stride_a,
                       tegula_complex_float *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);
int tegula_ztrsm_batch(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                       int64_t m, int64_t n, tegula_complex_double alpha,
                       const tegula_complex_double *a, int64_t lda, int64_t stride_a,
                       tegula_complex_double *b, int64_t ldb, int64_t stride_b, int64_t count,
                       int *info);

int tegula_sgemm_batch(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                       float alpha, const float *a, int64_t lda, int64_t stride_a, const float *b,
                       int64_t ldb, int64_t stride_b, float beta, float *c, int64_t ldc,
                       int64_t stride_c, int64_t count);
int tegula_dgemm_batch(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                       double alpha, const double *a, int64_t lda, int64_t stride_a,
                       const double *b, int64_t ldb, int64_t stride_b, double beta, double *c,
                       int64_t ldc, int64_t stride_c, int64_t count);
int tegula_cgemm_batch(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                       tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                       int64_t stride_a, const tegula_complex_float *b, int64_t ldb,
                       int64_t stride_b, tegula_complex_float beta, tegula_complex_float *c,
                       int64_t ldc, int64_t stride_c, int64_t count);
int tegula_zgemm_batch(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                       tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                       int64_t stride_a, const tegula_complex_double *b, int64_t ldb,
                       int64_t stride_b, tegula_complex_double beta, tegula_complex_double *c,
                       int64_t ldc, int64_t stride_c, int64_t count);

/* For orders up to 64, and right vectors. These and the values are complex in all precisions. */
int tegula_sgeev_batch(tegula_job jobvr, int64_t n, const float *a, int64_t lda, int64_t stride_a,
                       tegula_complex_float *w, int64_t stride_w, tegula_complex_float *vr,
                       int64_t ldvr, int64_t stride_vr, int64_t count, int *info);
int tegula_dgeev_batch(tegula_job jobvr, int64_t n, const double *a, int64_t lda, int64_t stride_a,
                       tegula_complex_double *w, int64_t stride_w, tegula_complex_double *vr,
                       int64_t ldvr, int64_t stride_vr, int64_t count, int *info);
int tegula_cgeev_batch(tegula_job jobvr, int64_t n, const tegula_complex_float *a, int64_t lda,
                       int64_t stride_a, tegula_complex_float *w, int64_t stride_w,
                       tegula_complex_float *vr, int64_t ldvr, int64_t stride_vr, int64_t count,
                       int *info);
int tegula_zgeev_batch(tegula_job jobvr, int64_t n, const tegula_complex_double *a, int64_t lda,
                       int64_t stride_a, tegula_complex_double *w, int64_t stride_w,
                       tegula_complex_double *vr, int64_t ldvr, int64_t stride_vr, int64_t count,
                       int *info);

/* A member whose exponential overflows is overwritten too, and has the status n + 3. */
int tegula_sexpm_batch(int64_t n, float *a, int64_t lda, int64_t stride_a, int64_t count,
                       int *info);
int tegula_dexpm_batch(int64_t n, double *a, int64_t lda, int64_t stride_a, int64_t count,
                       int *info);
int tegula_cexpm_batch(int64_t n, tegula_complex_float *a, int64_t lda, int64_t stride_a,
                       int64_t count, int *info);
int tegula_zexpm_batch(int64_t n, tegula_complex_double *a, int64_t lda, int64_t stride_a,
                       int64_t count, int *info);

/* ---- Batches in any layout, for bindings to array libraries */

/* Entry (i, j) of member k lies i down + j across + k next entries after the first. No step is
 * negative. An operand that is left out is all zeros. */
typedef struct {
    void *data;
    int64_t rows, cols, down, across, next;
    int64_t conjugated; /* 1 if its conjugate is meant */
} tegula_members;

/* The operands are a, b, f, x, vt and a list, which is one column. Any output may be left out, but
 * for the values, and one may begin where an input does.
 *
 *     "potrf"  f = L, of a's lower triangle; x = a^-1 b
 *     "getrf"  f = L and U; the list has the pivots; x = a^-1 b
 *     "trsm"   x = a^-1 b, of a's lower triangle
 *     "geqrf"  f = the top of R and the reflectors; the list is tau; x = the first columns of Q,
 *              or with b the top of what gels leaves in it, for an a that is not wide
 *     "heevd"  the list has the eigenvalues of a's lower triangle, and x the vectors
 *     "gesdd"  the list has the singular values; a = x diag(list) vt
 *     "geev"   the list has the eigenvalues and x the right vectors, both complex; or without x,
 *              a = vt^H f vt is the Schur form
 *     "expm"   x = exp(a)
 *     "gemm"   x = a b
 *
 * In the first three, b is the identity if it is left out. The options may be combined. */
enum {
    TEGULA_BATCH_FACTORED = 1,   /* a and the list are the results of potrf, getrf or geqrf */
    TEGULA_BATCH_TRANSPOSED = 2, /* getrf solves with a^T, and geqrf with a^H */
    TEGULA_BATCH_UNIT = 4,       /* trsm takes ones for the diagonal */
    TEGULA_BATCH_UPPER = 8,      /* trsm takes the upper triangle */
    /* getrf gives x alone, from equilibrated rows. The status is n + 3 where x may be inaccurate,
     * which tegula_dsolve can mend; and n + 4, with x in place, where a is nearly singular. */
    TEGULA_BATCH_CHECKED = 16,
    TEGULA_BATCH_FINITE = 32,     /* NaN or Inf fails a member even where it is not used */
    TEGULA_BATCH_CLEAR_REST = 64, /* f has zeros beside potrf's L or geqrf's R */
    TEGULA_BATCH_COPY_REST = 128, /* f has a's entries beside potrf's L */
    TEGULA_BATCH_IF_FASTER = 256, /* it returns 2 at once if a call for each member is quicker */
    TEGULA_BATCH_WAITS = 512      /* it returns with its results in place, whatever the stream */
};

int tegula_batch(const char *routine, int options, tegula_precision precision, int64_t count,
                 const tegula_members *operands, int *info);

#endif
