/* What PLASMA's routines are made of. Functions on a sequence return Tegula's status. Those that
 * give an object give NULL if they fail, which the call that gets it then refuses. */
#ifndef TEGULA_COMPAT_PLASMA_LAYER_H
#define TEGULA_COMPAT_PLASMA_LAYER_H

#include <plasma/core_blas.h>
#include <stdbool.h>
#include <tegula.h>

#define flag(value) ((int)lapack_const(value))

/* ---- setup.c */

/* PLASMA's status for Tegula's. It also prints the cause, if errors are enabled. */
int status_of(int status);

/* What a workspace stands for. It belongs to no descriptor, since programs free those with free().
 */
struct plasma_factors {
    tegula_lu *lu;
    tegula_qr *qr;
    const PLASMA_desc *made_for; /* which may be gone */
    struct plasma_factors *next;
};

void clear_factors(struct plasma_factors *f);
int make_workspace(int m, int n, PLASMA_desc **desc, int **ipiv);

/* ---- layout.c */

/* All the memory of a descriptor. `matrix` is NULL if it could not be opened. */
struct whole {
    PLASMA_desc layout;
    tegula_matrix *matrix;
    bool is_copy;
};

/* `other_copies` is the sum of copied_bytes over those that are open. */
void open_whole(struct whole *w, const PLASMA_desc *A, int64_t other_copies);
int close_whole(struct whole *w);
int64_t copied_bytes(const struct whole *w);

/* ---- sequences.c. A sequence borrows the caller's memory until its wait. */

/* A sequence for one blocking call. The second waits, and returns the first failure as PLASMA's
 * status. */
PLASMA_sequence *open_sequence(void);
int close_sequence(PLASMA_sequence *s, int status);

/* Records what an asynchronous call has returned. */
int submitted(PLASMA_sequence *s, PLASMA_request *request, int status);

tegula_sequence *queue_of(PLASMA_sequence *s);

/* Waits for this thread's other sequences that have borrowed `memory`, or anything if that is NULL.
 * PLASMA orders all of a thread's calls, whatever their sequences. */
void settle_others(const PLASMA_sequence *s, const void *memory);

tegula_matrix *matrix_of(PLASMA_sequence *s, const PLASMA_desc *A);

/* A view, and a matrix of its own in the model's precision, that last until the wait. */
tegula_matrix *part_of(PLASMA_sequence *s, tegula_matrix *A, int64_t i, int64_t j, int64_t m,
                       int64_t n);
tegula_matrix *temporary(PLASMA_sequence *s, const tegula_matrix *model, int64_t m, int64_t n,
                         int64_t tile);

/* Where a task may leave a numerical failure, which the wait reports. */
int *info_for(PLASMA_sequence *s);

/* Where to keep the factorization whose pivots are on their way to `ipiv`; and that one, if there
 * is any. */
tegula_lu **lu_for(PLASMA_sequence *s, const int *ipiv);
tegula_lu *pending_lu(PLASMA_sequence *s, const int *ipiv);

/* Where Tegula puts real results that the wait hands on, in the precision of `type`: `count` of
 * them, or as many as it puts in *found if that is asked for. */
double *results_for(PLASMA_sequence *s, void *results, PLASMA_enum type, int count,
                    int64_t **found);

/* Has the wait hand on the count of the last such results. */
void report_count(PLASMA_sequence *s, int *count);

/* Where to keep a reduction until the wait. */
tegula_reduction **reduction_for(PLASMA_sequence *s);

/* Memory that lasts until the wait. */
void *memory_for(PLASMA_sequence *s, size_t bytes);

/* ---- factors.c */

/* Between A and a column-major array of its size. */
int copy_array(PLASMA_sequence *s, bool to_tiles, const PLASMA_desc *A, void *a, int lda);

int factor_lu(PLASMA_sequence *s, bool solves, const PLASMA_desc *A, int *ipiv,
              const PLASMA_desc *B);
/* These block, and then hand on a count of steps. */
int solve_by_mixed_lu(PLASMA_sequence *s, const PLASMA_desc *A, int *ipiv, const PLASMA_desc *B,
                      const PLASMA_desc *X, int *iter);
int solve_by_mixed_cholesky(PLASMA_sequence *s, PLASMA_enum uplo, const PLASMA_desc *A,
                            const PLASMA_desc *B, const PLASMA_desc *X, int *iter);
int solve_with_checks(PLASMA_sequence *s, PLASMA_enum trans, const PLASMA_desc *A,
                      const PLASMA_desc *B, const PLASMA_desc *X, int *iter);

static inline int with_count(int status, int64_t count, int *iter)
{
    if (iter)
        *iter = (int)count;
    return status;
}

int factor_incpiv(PLASMA_sequence *s, bool solves, const PLASMA_desc *A, const PLASMA_desc *L,
                  const PLASMA_desc *B);
int factor_qr(PLASMA_sequence *s, bool lq, const PLASMA_desc *A, const PLASMA_desc *T);
int least_squares(PLASMA_sequence *s, PLASMA_enum trans, const PLASMA_desc *A, const PLASMA_desc *T,
                  const PLASMA_desc *B);
int interchange(PLASMA_sequence *s, bool columns, const PLASMA_desc *A, int k1, int k2,
                const int *ipiv, int incx);
int add_triangle(PLASMA_sequence *s, PLASMA_enum uplo, PLASMA_enum trans, double complex alpha,
                 const PLASMA_desc *A, double complex beta, const PLASMA_desc *B);
int random_symmetric(PLASMA_sequence *s, char trans, double complex bump, const PLASMA_desc *A,
                     unsigned long long seed);

const tegula_lu *pivots_of(PLASMA_sequence *s, const PLASMA_desc *A, const int *ipiv);
const tegula_lu *lu_of(const PLASMA_desc *L);
const tegula_qr *qr_of(const PLASMA_desc *T);

/* ---- unpivoted.c */

int factor_unpivoted(PLASMA_sequence *s, const PLASMA_desc *A);

/* ---- formats.c */

/* An m x n matrix in one of PlasmaCM, PlasmaRM and the four formats of tiles. */
struct layout {
    PLASMA_enum format;
    int64_t entry_size, m, n, mb, nb;
};

/* In place, once the thread's calls so far have ended. */
int rearrange(PLASMA_sequence *s, void *a, bool transposes, struct layout from, struct layout to);

/* ---- decompositions.c. Values, D and E are real. Vectors that have no descriptor are
 * column-major. */

int select_eigenpairs(PLASMA_sequence *s, PLASMA_enum jobz, PLASMA_enum range, PLASMA_enum uplo,
                      const PLASMA_desc *A, double vl, double vu, int il, int iu, int *found,
                      void *W, void *Q, int LDQ);
int solve_pencil(PLASMA_sequence *s, int itype, PLASMA_enum jobz, PLASMA_enum uplo,
                 const PLASMA_desc *A, const PLASMA_desc *B, void *W, const PLASMA_desc *Q);
int reduce_to_tridiagonal(PLASMA_sequence *s, PLASMA_enum jobz, PLASMA_enum uplo,
                          const PLASMA_desc *A, void *D, void *E, void *Q, int LDQ);

/* PLASMA gives all of U and VT, or none. 0 for a bad job. */
tegula_job svd_job(PLASMA_enum job);
int decompose(PLASMA_sequence *s, PLASMA_enum jobu, PLASMA_enum jobvt, const PLASMA_desc *A,
              void *values, void *U, int LDU, void *VT, int LDVT);
int reduce_to_bidiagonal(PLASMA_sequence *s, PLASMA_enum jobq, PLASMA_enum jobpt,
                         const PLASMA_desc *A, void *D, void *E, void *Q, int LDQ, void *PT,
                         int LDPT);

#endif
