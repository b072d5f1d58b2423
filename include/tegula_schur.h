/* Tegula's nonsymmetric eigenproblems, and its functions of matrices. tegula.h includes this. */
#ifndef TEGULA_SCHUR_H
#define TEGULA_SCHUR_H

#ifndef TEGULA_H
#error "Include tegula.h instead."
#endif

/* All of these look at intermediate results, so they block, in a sequence too: they wait for its
 * earlier calls first. They refuse a distributed matrix. Matrices, eigenvalues, tau and gebal's
 * scale may lie in any kind of memory; all else lies on the host. Unless one says otherwise, it
 * returns 1 if a matrix holds NaN or Inf, having written nothing, and n if the QR iteration does
 * not converge.
 *
 * A Schur form T is upper triangular. A real one has a 2 x 2 block on its diagonal for each pair of
 * complex eigenvalues, with equal diagonal entries. The first of a pair has the positive imaginary
 * part. Its eigenvector is then column j plus i times column j + 1, and the second's is the
 * conjugate. */

typedef enum {
    TEGULA_NO_BALANCE = 'N',
    TEGULA_PERMUTE = 'P',
    TEGULA_SCALE = 'S',
    TEGULA_PERMUTE_AND_SCALE = 'B'
} tegula_balance;
typedef enum { TEGULA_EIGENVALUES_ONLY = 'E', TEGULA_SCHUR_FORM = 'S' } tegula_schur_job;
typedef enum {
    TEGULA_LEFT_VECTORS = 'L',
    TEGULA_RIGHT_VECTORS = 'R',
    TEGULA_BOTH_SIDES = 'B'
} tegula_sides;
typedef enum {
    TEGULA_EVERY_VECTOR = 'A',
    TEGULA_BACK_TRANSFORMED = 'B',
    TEGULA_SELECTED_VECTORS = 'S'
} tegula_how_many;
typedef enum {
    TEGULA_NO_CONDITION = 'N',
    TEGULA_CONDITION_OF_VALUES = 'E',
    TEGULA_CONDITION_OF_SUBSPACE = 'V',
    TEGULA_BOTH_CONDITIONS = 'B'
} tegula_sense;
typedef enum { TEGULA_UNSORTED = 'N', TEGULA_SORTED = 'S' } tegula_sort;
typedef enum { TEGULA_CONTINUOUS = 'C', TEGULA_DISCRETE = 'D' } tegula_time;

/* ---- Eigenvalues and the Schur form */

/* A V = V W, and U^H A = W U^H for the left vectors. Each vector has the length 1, and its largest
 * entry is real. A is unchanged. Vectors that are not wanted may be NULL. */
int tegula_geev(tegula_sequence *seq, tegula_job jobvl, tegula_job jobvr, tegula_matrix *A,
                tegula_complex_double *w, tegula_matrix *VL, tegula_matrix *VR);
int tegula_sgeev(tegula_job jobvl, tegula_job jobvr, int64_t n, const float *a, int64_t lda,
                 float *wr, float *wi, float *vl, int64_t ldvl, float *vr, int64_t ldvr);
int tegula_dgeev(tegula_job jobvl, tegula_job jobvr, int64_t n, const double *a, int64_t lda,
                 double *wr, double *wi, double *vl, int64_t ldvl, double *vr, int64_t ldvr);
int tegula_cgeev(tegula_job jobvl, tegula_job jobvr, int64_t n, const tegula_complex_float *a,
                 int64_t lda, tegula_complex_float *w, tegula_complex_float *vl, int64_t ldvl,
                 tegula_complex_float *vr, int64_t ldvr);
int tegula_zgeev(tegula_job jobvl, tegula_job jobvr, int64_t n, const tegula_complex_double *a,
                 int64_t lda, tegula_complex_double *w, tegula_complex_double *vl, int64_t ldvl,
                 tegula_complex_double *vr, int64_t ldvr);

/* Whether an eigenvalue belongs at the top. It is called on the caller's thread, and must not call
 * Tegula. A real matrix's pair is selected if either of it is. */
typedef int tegula_sselect(const float *wr, const float *wi);
typedef int tegula_dselect(const double *wr, const double *wi);
typedef int tegula_cselect(const tegula_complex_float *w);
typedef int tegula_zselect(const tegula_complex_double *w);

/* A = VS T VS^H, where T overwrites A. If it is sorted, the sdim selected eigenvalues come first.
 * It returns n + 1 if some are too close to be swapped, and n + 2 if rounding has changed which are
 * selected; T and VS are a Schur form even so. */
int tegula_gees(tegula_sequence *seq, tegula_job jobvs, tegula_sort sort, tegula_zselect *select,
                tegula_matrix *A, int64_t *sdim, tegula_complex_double *w, tegula_matrix *VS);
int tegula_sgees(tegula_job jobvs, tegula_sort sort, tegula_sselect *select, int64_t n, float *a,
                 int64_t lda, int64_t *sdim, float *wr, float *wi, float *vs, int64_t ldvs);
int tegula_dgees(tegula_job jobvs, tegula_sort sort, tegula_dselect *select, int64_t n, double *a,
                 int64_t lda, int64_t *sdim, double *wr, double *wi, double *vs, int64_t ldvs);
int tegula_cgees(tegula_job jobvs, tegula_sort sort, tegula_cselect *select, int64_t n,
                 tegula_complex_float *a, int64_t lda, int64_t *sdim, tegula_complex_float *w,
                 tegula_complex_float *vs, int64_t ldvs);
int tegula_zgees(tegula_job jobvs, tegula_sort sort, tegula_zselect *select, int64_t n,
                 tegula_complex_double *a, int64_t lda, int64_t *sdim, tegula_complex_double *w,
                 tegula_complex_double *vs, int64_t ldvs);

/* ---- Their steps, with LAPACK's formats. ilo and ihi count from 1, and the matrix is triangular
 * outside those rows. */

/* Isolates eigenvalues by a permutation, and scales each row and its column to like norms. */
int tegula_gebal(tegula_sequence *seq, tegula_balance job, tegula_matrix *A, int64_t *ilo,
                 int64_t *ihi, double *scale);
int tegula_sgebal(tegula_balance job, int64_t n, float *a, int64_t lda, int64_t *ilo, int64_t *ihi,
                  float *scale);
int tegula_dgebal(tegula_balance job, int64_t n, double *a, int64_t lda, int64_t *ilo, int64_t *ihi,
                  double *scale);
int tegula_cgebal(tegula_balance job, int64_t n, tegula_complex_float *a, int64_t lda, int64_t *ilo,
                  int64_t *ihi, float *scale);
int tegula_zgebal(tegula_balance job, int64_t n, tegula_complex_double *a, int64_t lda,
                  int64_t *ilo, int64_t *ihi, double *scale);

/* Turns m eigenvectors of the balanced matrix into those of A. */
int tegula_gebak(tegula_sequence *seq, tegula_balance job, tegula_side side, int64_t ilo,
                 int64_t ihi, const double *scale, tegula_matrix *V);
int tegula_sgebak(tegula_balance job, tegula_side side, int64_t n, int64_t ilo, int64_t ihi,
                  const float *scale, int64_t m, float *v, int64_t ldv);
int tegula_dgebak(tegula_balance job, tegula_side side, int64_t n, int64_t ilo, int64_t ihi,
                  const double *scale, int64_t m, double *v, int64_t ldv);
int tegula_cgebak(tegula_balance job, tegula_side side, int64_t n, int64_t ilo, int64_t ihi,
                  const float *scale, int64_t m, tegula_complex_float *v, int64_t ldv);
int tegula_zgebak(tegula_balance job, tegula_side side, int64_t n, int64_t ilo, int64_t ihi,
                  const double *scale, int64_t m, tegula_complex_double *v, int64_t ldv);

/* A = Q H Q^H, with Q's reflectors below the Hessenberg matrix H. tau is a column of n - 1. */
int tegula_gehrd(tegula_sequence *seq, int64_t ilo, int64_t ihi, tegula_matrix *A,
                 tegula_matrix *tau);
int tegula_sgehrd(int64_t n, int64_t ilo, int64_t ihi, float *a, int64_t lda, float *tau);
int tegula_dgehrd(int64_t n, int64_t ilo, int64_t ihi, double *a, int64_t lda, double *tau);
int tegula_cgehrd(int64_t n, int64_t ilo, int64_t ihi, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *tau);
int tegula_zgehrd(int64_t n, int64_t ilo, int64_t ihi, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *tau);

/* Overwrites those with Q. */
int tegula_unghr(tegula_sequence *seq, int64_t ilo, int64_t ihi, tegula_matrix *A,
                 tegula_matrix *tau);
int tegula_sorghr(int64_t n, int64_t ilo, int64_t ihi, float *a, int64_t lda, const float *tau);
int tegula_dorghr(int64_t n, int64_t ilo, int64_t ihi, double *a, int64_t lda, const double *tau);
int tegula_cunghr(int64_t n, int64_t ilo, int64_t ihi, tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *tau);
int tegula_zunghr(int64_t n, int64_t ilo, int64_t ihi, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *tau);

/* The eigenvalues of H, and with TEGULA_SCHUR_FORM its T, which overwrites it. Z gets H's Schur
 * vectors if compz is 'I', and is multiplied by them if it is 'V'. */
int tegula_hseqr(tegula_sequence *seq, tegula_schur_job job, tegula_job compz, int64_t ilo,
                 int64_t ihi, tegula_matrix *H, tegula_complex_double *w, tegula_matrix *Z);
int tegula_shseqr(tegula_schur_job job, tegula_job compz, int64_t n, int64_t ilo, int64_t ihi,
                  float *h, int64_t ldh, float *wr, float *wi, float *z, int64_t ldz);
int tegula_dhseqr(tegula_schur_job job, tegula_job compz, int64_t n, int64_t ilo, int64_t ihi,
                  double *h, int64_t ldh, double *wr, double *wi, double *z, int64_t ldz);
int tegula_chseqr(tegula_schur_job job, tegula_job compz, int64_t n, int64_t ilo, int64_t ihi,
                  tegula_complex_float *h, int64_t ldh, tegula_complex_float *w,
                  tegula_complex_float *z, int64_t ldz);
int tegula_zhseqr(tegula_schur_job job, tegula_job compz, int64_t n, int64_t ilo, int64_t ihi,
                  tegula_complex_double *h, int64_t ldh, tegula_complex_double *w,
                  tegula_complex_double *z, int64_t ldz);

/* The eigenvectors of T, in m of the mm columns; those that are back-transformed multiply the Schur
 * vectors that VL and VR hold. Each has a largest |re| + |im| of 1. `select` has a flag for each
 * eigenvalue, and is needed only for TEGULA_SELECTED_VECTORS. */
int tegula_trevc(tegula_sequence *seq, tegula_sides side, tegula_how_many howmny, const int *select,
                 tegula_matrix *T, tegula_matrix *VL, tegula_matrix *VR, int64_t *m);
int tegula_strevc(tegula_sides side, tegula_how_many howmny, const int *select, int64_t n,
                  const float *t, int64_t ldt, float *vl, int64_t ldvl, float *vr, int64_t ldvr,
                  int64_t mm, int64_t *m);
int tegula_dtrevc(tegula_sides side, tegula_how_many howmny, const int *select, int64_t n,
                  const double *t, int64_t ldt, double *vl, int64_t ldvl, double *vr, int64_t ldvr,
                  int64_t mm, int64_t *m);
int tegula_ctrevc(tegula_sides side, tegula_how_many howmny, const int *select, int64_t n,
                  const tegula_complex_float *t, int64_t ldt, tegula_complex_float *vl,
                  int64_t ldvl, tegula_complex_float *vr, int64_t ldvr, int64_t mm, int64_t *m);
int tegula_ztrevc(tegula_sides side, tegula_how_many howmny, const int *select, int64_t n,
                  const tegula_complex_double *t, int64_t ldt, tegula_complex_double *vl,
                  int64_t ldvl, tegula_complex_double *vr, int64_t ldvr, int64_t mm, int64_t *m);

/* Moves the m selected eigenvalues to the top of T, and updates Q if compq is 'V'. As `job` says, s
 * gets the reciprocal condition number of their mean, and sep an estimate of their separation from
 * the others; otherwise these may be NULL. It returns 1 if some are too close to be swapped, with s
 * and sep 0, and 2 for NaN or Inf. */
int tegula_trsen(tegula_sequence *seq, tegula_sense job, tegula_job compq, const int *select,
                 tegula_matrix *T, tegula_matrix *Q, tegula_complex_double *w, int64_t *m,
                 double *s, double *sep);
int tegula_strsen(tegula_sense job, tegula_job compq, const int *select, int64_t n, float *t,
                  int64_t ldt, float *q, int64_t ldq, float *wr, float *wi, int64_t *m, float *s,
                  float *sep);
int tegula_dtrsen(tegula_sense job, tegula_job compq, const int *select, int64_t n, double *t,
                  int64_t ldt, double *q, int64_t ldq, double *wr, double *wi, int64_t *m,
                  double *s, double *sep);
int tegula_ctrsen(tegula_sense job, tegula_job compq, const int *select, int64_t n,
                  tegula_complex_float *t, int64_t ldt, tegula_complex_float *q, int64_t ldq,
                  tegula_complex_float *w, int64_t *m, float *s, float *sep);
int tegula_ztrsen(tegula_sense job, tegula_job compq, const int *select, int64_t n,
                  tegula_complex_double *t, int64_t ldt, tegula_complex_double *q, int64_t ldq,
                  tegula_complex_double *w, int64_t *m, double *s, double *sep);

/* op(A) X + isgn X op(B) = scale C, for two Schur forms and an isgn of 1 or -1. X overwrites C, and
 * the scale is 1 unless X would overflow. It returns 1 if the equation is nearly singular, with the
 * solution of a nearby one, and 2 for NaN or Inf, or if no scale helps. */
int tegula_trsyl(tegula_sequence *seq, tegula_trans trana, tegula_trans tranb, int64_t isgn,
                 tegula_matrix *A, tegula_matrix *B, tegula_matrix *C, double *scale);
int tegula_strsyl(tegula_trans trana, tegula_trans tranb, int64_t isgn, int64_t m, int64_t n,
                  const float *a, int64_t lda, const float *b, int64_t ldb, float *c, int64_t ldc,
                  float *scale);
int tegula_dtrsyl(tegula_trans trana, tegula_trans tranb, int64_t isgn, int64_t m, int64_t n,
                  const double *a, int64_t lda, const double *b, int64_t ldb, double *c,
                  int64_t ldc, double *scale);
int tegula_ctrsyl(tegula_trans trana, tegula_trans tranb, int64_t isgn, int64_t m, int64_t n,
                  const tegula_complex_float *a, int64_t lda, const tegula_complex_float *b,
                  int64_t ldb, tegula_complex_float *c, int64_t ldc, float *scale);
int tegula_ztrsyl(tegula_trans trana, tegula_trans tranb, int64_t isgn, int64_t m, int64_t n,
                  const tegula_complex_double *a, int64_t lda, const tegula_complex_double *b,
                  int64_t ldb, tegula_complex_double *c, int64_t ldc, double *scale);

/* ---- Functions and equations. The result overwrites the last matrix. For a result of n rows they
 * may also return:
 *
 *     n + 1  a real matrix has a negative eigenvalue, so its root or logarithm needs the complex
 *            routine; nothing is written
 *     n + 2  the matrix or the equation is singular, or nearly so; the result is written, but
 *            may be inaccurate, or stand for one that does not exist
 *     n + 3  the result has overflowed */

int tegula_expm(tegula_sequence *seq, tegula_matrix *A);
int tegula_sexpm(int64_t n, float *a, int64_t lda);
int tegula_dexpm(int64_t n, double *a, int64_t lda);
int tegula_cexpm(int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zexpm(int64_t n, tegula_complex_double *a, int64_t lda);

/* The principal ones. A negative eigenvalue counts as lying just above the real axis. */
int tegula_sqrtm(tegula_sequence *seq, tegula_matrix *A);
int tegula_ssqrtm(int64_t n, float *a, int64_t lda);
int tegula_dsqrtm(int64_t n, double *a, int64_t lda);
int tegula_csqrtm(int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zsqrtm(int64_t n, tegula_complex_double *a, int64_t lda);

int tegula_logm(tegula_sequence *seq, tegula_matrix *A);
int tegula_slogm(int64_t n, float *a, int64_t lda);
int tegula_dlogm(int64_t n, double *a, int64_t lda);
int tegula_clogm(int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zlogm(int64_t n, tegula_complex_double *a, int64_t lda);

/* A X + X B = C, where X is m x n. */
int tegula_sylvester(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B, tegula_matrix *C);
int tegula_ssylvester(int64_t m, int64_t n, const float *a, int64_t lda, const float *b,
                      int64_t ldb, float *c, int64_t ldc);
int tegula_dsylvester(int64_t m, int64_t n, const double *a, int64_t lda, const double *b,
                      int64_t ldb, double *c, int64_t ldc);
int tegula_csylvester(int64_t m, int64_t n, const tegula_complex_float *a, int64_t lda,
                      const tegula_complex_float *b, int64_t ldb, tegula_complex_float *c,
                      int64_t ldc);
int tegula_zsylvester(int64_t m, int64_t n, const tegula_complex_double *a, int64_t lda,
                      const tegula_complex_double *b, int64_t ldb, tegula_complex_double *c,
                      int64_t ldc);

/* A X + X A^H = C in continuous time, and X - A X A^H = C in discrete time. */
int tegula_lyapunov(tegula_sequence *seq, tegula_time time, tegula_matrix *A, tegula_matrix *C);
int tegula_slyapunov(tegula_time time, int64_t n, const float *a, int64_t lda, float *c,
                     int64_t ldc);
int tegula_dlyapunov(tegula_time time, int64_t n, const double *a, int64_t lda, double *c,
                     int64_t ldc);
int tegula_clyapunov(tegula_time time, int64_t n, const tegula_complex_float *a, int64_t lda,
                     tegula_complex_float *c, int64_t ldc);
int tegula_zlyapunov(tegula_time time, int64_t n, const tegula_complex_double *a, int64_t lda,
                     tegula_complex_double *c, int64_t ldc);

#endif
