/* Tegula: linear algebra on CPU cores and GPUs.
 *
 * Routines come at two levels. The array level (tegula_dpotrf) blocks and works on the
 * caller's column-major arrays. The tile level (tegula_potrf) works on tegula_matrix objects and
 * can overlap many calls in one task graph. Any thread may call; the library never prints, exits
 * or aborts on its own. */
#ifndef TEGULA_H
#define TEGULA_H

#include <stddef.h>
#include <stdint.h>

/* Of this header. tegula_get has the library's. */
#define TEGULA_VERSION_MAJOR 0
#define TEGULA_VERSION_MINOR 2
#define TEGULA_VERSION_PATCH 0

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> tegula_complex_float;
typedef std::complex<double> tegula_complex_double;
extern "C" {
#else
typedef float _Complex tegula_complex_float;
typedef double _Complex tegula_complex_double;
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Status
 *
 * 0 is success. -i means that the i-th argument is bad and nothing was touched. +i is LAPACK's
 * info, described with each routine. The rest have names. */
enum {
    TEGULA_SUCCESS = 0,
    TEGULA_ERROR_MEMORY = -100,   /* too little host or GPU memory */
    TEGULA_ERROR_DEVICE = -101,   /* a GPU failed, or holds an array but is not in use */
    TEGULA_ERROR_CLUSTER = -102,  /* the ranks disagree, or MPI cannot be used */
    TEGULA_ERROR_SETTING = -103,  /* a setting has a bad value or can no longer change */
    TEGULA_ERROR_CALLBACK = -104, /* the caller's tile function returned non-zero */
    TEGULA_ERROR_STATE = -105,    /* the call is not allowed here or now */
    TEGULA_ERROR_SYSTEM = -106,   /* a file, a folder or the runtime could not be set up */
    TEGULA_ERROR_CANCELLED = -107 /* the caller has set its cancel flag */
};

/* This thread's last failure, as a sentence that names the cause; "" if there was none. */
const char *tegula_last_error(void);

/* ---- Flags
 *
 * Their values are LAPACK's letters, and every spelling that LAPACK takes works. */
typedef enum {
    TEGULA_FLOAT = 'S',
    TEGULA_DOUBLE = 'D',
    TEGULA_COMPLEX_FLOAT = 'C',
    TEGULA_COMPLEX_DOUBLE = 'Z'
} tegula_precision;

/* TEGULA_GENERAL, the whole matrix, is allowed only where a routine says so. */
typedef enum { TEGULA_LOWER = 'L', TEGULA_UPPER = 'U', TEGULA_GENERAL = 'G' } tegula_uplo;
typedef enum { TEGULA_NO_TRANS = 'N', TEGULA_TRANS = 'T', TEGULA_CONJ_TRANS = 'C' } tegula_trans;
typedef enum { TEGULA_LEFT = 'L', TEGULA_RIGHT = 'R' } tegula_side;
typedef enum { TEGULA_NON_UNIT = 'N', TEGULA_UNIT = 'U' } tegula_diag;
typedef enum {
    TEGULA_MAX_NORM = 'M',
    TEGULA_ONE_NORM = 'O',
    TEGULA_INF_NORM = 'I',
    TEGULA_FROBENIUS_NORM = 'F'
} tegula_norm;
typedef enum {
    TEGULA_NO_VECTORS = 'N',
    TEGULA_VECTORS = 'V',
    TEGULA_TRIDIAGONAL_VECTORS = 'I', /* stedc and hseqr only */
    TEGULA_ALL_VECTORS = 'A',         /* these three are the SVD's */
    TEGULA_ECONOMY_VECTORS = 'S',
    TEGULA_OVERWRITING_VECTORS = 'O'
} tegula_job;
typedef enum {
    TEGULA_ALL_VALUES = 'A',
    TEGULA_VALUE_RANGE = 'V',
    TEGULA_INDEX_RANGE = 'I'
} tegula_range;
typedef enum { TEGULA_VECT_Q = 'Q', TEGULA_VECT_P = 'P' } tegula_vect;
typedef enum { TEGULA_READ = 'R', TEGULA_WRITE = 'W', TEGULA_READ_WRITE = 'B' } tegula_access;

/* ---- Set-up
 *
 * All of it is optional: the first call that needs the runtime starts it. */

/* Starts the runtime now. Does nothing if it is running. */
int tegula_init(void);

/* Waits for all submitted work, brings every matrix's entries home and stops the runtime.
 * Matrices and sequences stay valid, and the next call starts it again. */
int tegula_finalize(void);

/* Changes a setting; a NULL value restores the default. The default is the environment variable
 * TEGULA_<KEY>, and without that the one below.
 *
 *   key         value                                      default            changes
 *   cpus        CPU workers; 0 leaves the work to GPUs     all that we and    before start-up
 *                                                          the BLAS may use
 *   gpus        GPUs to use at most                        all                before start-up
 *   gpu_memory  cap per GPU, in MiB                        what is free       at any time
 *   tile        tile size, even for small problems         automatic          at any time
 *   trace       folder for an execution trace, which       none               before start-up
 *               finalize, or else exit, writes
 *   cuda_path   folders, separated by colons, where        none               before a GPU is
 *               cuBLAS and cuSOLVER are looked for first                      first used
 *   verbose     1 prints one line per call on stderr       0                  at any time
 *   emulation   off; auto, for products in 8-bit or 16-bit auto               at any time
 *               pieces and solves by refinement, where
 *               that is faster and as accurate; always,
 *               or always-cublas, at any size, for tests */
int tegula_set(const char *key, const char *value);

/* Copies a setting into value[size] as text; "" stands for automatic. These can be read too:
 *
 *   version       such as "0.2.0"
 *   features      what was built in
 *   hardware      one line per device found, with the reason why a GPU is not used
 *   gflops        the rate in double precision that the cost model expects of them all
 *   cpu_gflops    the cores' part of that
 *   host_memory   the MiB that the machine, or this process's container, has
 *   host_room     the MiB of that which the process can still take, also within `ulimit -v`
 *   gpu_room      the MiB of matrices that each GPU in use can take now, or 0
 *   trace_folder  where the current or last trace goes */
int tegula_get(const char *key, char *value, size_t size);

/* Reads a count that has been growing since the process began:
 *
 *   cpu_tasks, gpu_tasks          tasks that have run
 *   bytes_to_gpu, bytes_from_gpu  copies of tiles
 *   bytes_sent                    the same to other ranks
 *   flops                         the arithmetic of those tasks, roughly; a GPU's counts when it
 *                                 is launched
 *   emulated_tasks, emulated_flops  those that were products in 8-bit or 16-bit pieces
 *   sparse_flops                  the arithmetic of sparse factorizations, counted as each begins
 *   thread_writes                 tasks that this thread has submitted to write in the caller's
 *                                 arrays. A failed call that adds none has touched no array. */
int tegula_statistic(const char *name, int64_t *value);

/* The calls that this thread makes from now on stop soon after *flag has become non-zero, and fail
 * with TEGULA_ERROR_CANCELLED. Another thread or a signal handler may set it. It must last until
 * their wait. NULL is no flag. Calls across ranks ignore it. */
void tegula_set_cancel_flag(const volatile int *flag);

/* The calls that this thread makes from now on follow the work on `stream`, a cudaStream_t, and do
 * not wait for the rest of the GPU. NULL, as at first, stands for all streams; CUDA's default one
 * is cudaStreamLegacy. tegula_batch.h says which calls then return at once. */
void tegula_set_stream(void *stream);

/* What Tegula would do with a call, and what it would cost. Times are right to a factor of about 2.
 */
typedef struct {
    double seconds;
    double lapack_seconds; /* that a threaded LAPACK would take on the cores */
    double flops;
    int64_t workspace; /* bytes, beyond the arguments */
    int64_t tile_rows, tile_cols;
    int gpus;      /* that would do most of the work; 0 if the cores would */
    int fits_gpus; /* 1 if those can hold all of it at once */
    /* 1 if NVIDIA's libraries are known to be slower: on one such matrix, and on a stack of them */
    int leads, leads_in_stacks;
} tegula_plan;

/* Plans a call of the array level, such as "getrf", on an m x n matrix that lies where `a` points;
 * NULL is host memory. k counts the right-hand sides, the columns of a product's second factor or
 * the vectors that are wanted; it is 0 if there are none. Nothing is computed, and nothing is
 * started. */
int tegula_estimate(const char *routine, tegula_precision precision, int64_t m, int64_t n,
                    int64_t k, const void *a, tegula_plan *plan);

/* ---- Sequences
 *
 * A tile-level call takes a sequence first. With one, the call only submits tasks, and calls on
 * the same matrices overlap until tegula_sequence_wait. With NULL it blocks.
 *
 * A failure, a bad argument included, cancels the later calls of its own sequence. What those
 * would have written is undefined, also for other sequences, which go on and are not told. A failed
 * sequence stays failed. One thread at a time may use a sequence. */
typedef struct tegula_sequence tegula_sequence;

int tegula_sequence_create(tegula_sequence **seq);

/* Waits for the calls submitted so far, and returns the status of the earliest that failed. */
int tegula_sequence_wait(tegula_sequence *seq);

/* Waits, frees the sequence and returns the wait's status. NULL is ignored. */
int tegula_sequence_destroy(tegula_sequence *seq);

/* ---- Matrices
 *
 * An m x n matrix is cut into mb x nb tiles; 0 for mb or nb is automatic. Operands whose tilings
 * differ work together, though equal ones are fastest. A call's output may not overlap its other
 * operands. Tiles may stay on the GPU between calls, so the caller touches wrapped memory only
 * between an acquire and a release, or after destroying the matrix. */
typedef struct tegula_matrix tegula_matrix;

/* For mb, with an nb of 0: the automatic tiles that the array level takes for partial pivoting, QR
 * or LQ. Those run faster on them than on square ones. Across ranks they stand for 0. */
enum { TEGULA_TILES_FOR_LU = -201, TEGULA_TILES_FOR_QR = -202, TEGULA_TILES_FOR_LQ = -203 };

/* A matrix of zeros in storage of its own. */
int tegula_matrix_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                         int64_t mb, int64_t nb);

/* The same, tiled to conform to `model`. */
int tegula_matrix_create_like(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                              const tegula_matrix *model);

/* A matrix that lives in the caller's column-major array: malloc, pinned, managed or GPU memory. */
int tegula_matrix_wrap(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                       int64_t mb, int64_t nb, void *a, int64_t lda);

/* Returns the address of tile (i, j), counted from 0, and sets its leading dimension. */
typedef void *tegula_address_function(int64_t i, int64_t j, int64_t *ld, void *user);

/* A matrix whose tiles lie wherever `address` says. It is asked once per tile, during this call.
 * mb and nb must be positive. */
int tegula_matrix_wrap_tiles(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                             int64_t mb, int64_t nb, tegula_address_function *address, void *user);

/* The m x n part of `parent` that begins at (row, col), counted from 0. It shares the parent's
 * entries and may outlive it. */
int tegula_matrix_view(tegula_matrix **A, tegula_matrix *parent, int64_t row, int64_t col,
                       int64_t m, int64_t n);

/* Waits for the tasks pending on the matrix, leaves its entries in wrapped memory and frees it.
 * NULL is ignored. */
int tegula_matrix_destroy(tegula_matrix *A);

/* The precision, m, n, mb and nb. Each returns 0 for NULL. */
tegula_precision tegula_matrix_precision(const tegula_matrix *A);
int64_t tegula_matrix_rows(const tegula_matrix *A);
int64_t tegula_matrix_cols(const tegula_matrix *A);
int64_t tegula_matrix_tile_rows(const tegula_matrix *A);
int64_t tegula_matrix_tile_cols(const tegula_matrix *A);

/* Waits for the tasks pending on A and brings its entries to the wrapped memory, which the caller
 * may then use as `access` says. Calls on A or on views of the same storage are refused until the
 * release. */
int tegula_matrix_acquire(tegula_matrix *A, tegula_access access);
int tegula_matrix_release(tegula_matrix *A);

/* Works on the m x n block that begins at (row, col) of a matrix and lies column-major at `a`.
 * Several threads call it at once. A result other than 0 fails the sequence with
 * TEGULA_ERROR_CALLBACK. It may use the array level, but not the tile level. */
typedef int tegula_tile_function(int64_t row, int64_t col, int64_t m, int64_t n, void *a,
                                 int64_t lda, void *user);

/* Non-zero on a thread that is inside a tile function or one of the library's own kernels. */
int tegula_in_task(void);

/* Has `fill` write every entry of A, tile by tile, in host memory. */
int tegula_fill(tegula_sequence *seq, tegula_matrix *A, tegula_tile_function *fill, void *user);

/* Copy between A and a column-major array of A's precision and size, in any kind of memory. The
 * array belongs to the sequence until the wait. */
int tegula_copy_from_array(tegula_sequence *seq, const void *a, int64_t lda, tegula_matrix *A);
int tegula_copy_to_array(tegula_sequence *seq, tegula_matrix *A, void *a, int64_t lda);

/* ---- The array level
 *
 * Routines have the arguments and the output format of their LAPACK or BLAS namesakes, by value,
 * less workspace and info. A matrix may lie in malloc, pinned, managed or GPU memory; a call on
 * GPU or managed memory first waits for the work pending on that device, or on the stream of
 * tegula_set_stream. Entries that LAPACK leaves alone stay bit for bit. Below, each tile-level call
 * is followed by its array-level forms, and A^H is the conjugate transpose. At the tile level
 * LAPACK's complex names (unmqr, herk) serve real matrices too. */

/* ---- Checked solves
 *
 * These measure the backward error of their answer against the original matrix. Where that is more
 * than rounding explains, they refine the answer, or start over with the rows and columns scaled,
 * and then with QR. A large system may first be tried with factors in single precision. They block
 * until all that is settled, in a sequence too. They return
 *
 *   i       if pivot i is zero, or the leading minor of order i is not positive definite or is NaN;
 *   n + 1   if A holds NaN or Inf;
 *   n + 2   if the result overflows;
 *   n + 3   if the factors are spoilt, and A has been overwritten. */

/* All but the first are given by the triangle `uplo`. The last is zero outside it. */
typedef enum {
    TEGULA_ANY_MATRIX = 'G',
    TEGULA_POSITIVE_DEFINITE = 'P',
    TEGULA_HERMITIAN = 'H',
    TEGULA_SYMMETRIC = 'S',
    TEGULA_TRIANGULAR = 'T'
} tegula_structure;

/* `options` is 0, or a sum of these. */
enum {
    TEGULA_EQUILIBRATE = 1,    /* scale from the start, and give the scaled matrix's rcond */
    TEGULA_ESTIMATE_RCOND = 2, /* even where it is clearly above eps */
    TEGULA_INCREMENTAL_PIVOTING = 4
};

typedef enum {
    TEGULA_BY_LU = 'L',
    TEGULA_BY_LU_INCPIV = 'I',
    TEGULA_BY_CHOLESKY = 'C',
    TEGULA_BY_SUBSTITUTION = 'S',
    TEGULA_BY_QR = 'Q',
    TEGULA_BY_LDL = 'D',
    TEGULA_BY_SINGLE_LU = 'l', /* these two refine from factors in single precision */
    TEGULA_BY_SINGLE_CHOLESKY = 'c'
} tegula_method;

/* Set after a success, in host memory. `report` may be NULL. */
typedef struct {
    tegula_method method; /* that gave the answer */
    int refinements;
    double backward_error; /* an estimate, for the worst column */
    double rcond; /* below eps, the answer may have no correct digits. Where a cheap test shows it
                     to be above, it is only a lower bound */
} tegula_solve_report;

/* Overwrites B with the solution of op(A) X = B; after a failure B is unchanged. A column of B that
 * is not finite spoils no other. F is n x n workspace, or NULL for the library's own. A is only
 * read, unless it is given as F too: that saves the copy, but then nothing can be mended. */
int tegula_solve(tegula_sequence *seq, tegula_structure structure, tegula_uplo uplo,
                 tegula_trans trans, int options, tegula_matrix *A, tegula_matrix *F,
                 tegula_matrix *B, tegula_solve_report *report);
int tegula_ssolve(tegula_structure structure, tegula_uplo uplo, tegula_trans trans, int options,
                  int64_t n, int64_t nrhs, const float *a, int64_t lda, float *f, int64_t ldf,
                  float *b, int64_t ldb, tegula_solve_report *report);
int tegula_dsolve(tegula_structure structure, tegula_uplo uplo, tegula_trans trans, int options,
                  int64_t n, int64_t nrhs, const double *a, int64_t lda, double *f, int64_t ldf,
                  double *b, int64_t ldb, tegula_solve_report *report);
int tegula_csolve(tegula_structure structure, tegula_uplo uplo, tegula_trans trans, int options,
                  int64_t n, int64_t nrhs, const tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *f, int64_t ldf, tegula_complex_float *b, int64_t ldb,
                  tegula_solve_report *report);
int tegula_zsolve(tegula_structure structure, tegula_uplo uplo, tegula_trans trans, int options,
                  int64_t n, int64_t nrhs, const tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *f, int64_t ldf, tegula_complex_double *b, int64_t ldb,
                  tegula_solve_report *report);

/* Sets all of X to the inverse of A. X may be A, as F may above. */
int tegula_invert(tegula_sequence *seq, tegula_structure structure, tegula_uplo uplo, int options,
                  tegula_matrix *A, tegula_matrix *X, tegula_solve_report *report);
int tegula_sinvert(tegula_structure structure, tegula_uplo uplo, int options, int64_t n,
                   const float *a, int64_t lda, float *x, int64_t ldx, tegula_solve_report *report);
int tegula_dinvert(tegula_structure structure, tegula_uplo uplo, int options, int64_t n,
                   const double *a, int64_t lda, double *x, int64_t ldx,
                   tegula_solve_report *report);
int tegula_cinvert(tegula_structure structure, tegula_uplo uplo, int options, int64_t n,
                   const tegula_complex_float *a, int64_t lda, tegula_complex_float *x, int64_t ldx,
                   tegula_solve_report *report);
int tegula_zinvert(tegula_structure structure, tegula_uplo uplo, int options, int64_t n,
                   const tegula_complex_double *a, int64_t lda, tegula_complex_double *x,
                   int64_t ldx, tegula_solve_report *report);

/* ---- Cholesky */

/* Factors a Hermitian positive definite A, given by one triangle, as L L^H or U^H U in place.
 * Returns i if the leading minor of order i is not positive definite, or is NaN. */
int tegula_potrf(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A);
int tegula_spotrf(tegula_uplo uplo, int64_t n, float *a, int64_t lda);
int tegula_dpotrf(tegula_uplo uplo, int64_t n, double *a, int64_t lda);
int tegula_cpotrf(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zpotrf(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda);

/* Overwrites B with the solution of A X = B, given potrf's factor. */
int tegula_potrs(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B);
int tegula_spotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda, float *b,
                  int64_t ldb);
int tegula_dpotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                  double *b, int64_t ldb);
int tegula_cpotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                  int64_t lda, tegula_complex_float *b, int64_t ldb);
int tegula_zpotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                  int64_t lda, tegula_complex_double *b, int64_t ldb);

/* potrf, then potrs. If the factorization fails, B is unchanged. */
int tegula_posv(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B);
int tegula_sposv(tegula_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b,
                 int64_t ldb);
int tegula_dposv(tegula_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda, double *b,
                 int64_t ldb);
int tegula_cposv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                 tegula_complex_float *b, int64_t ldb);
int tegula_zposv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                 tegula_complex_double *b, int64_t ldb);

/* ---- LU
 *
 * Partial pivoting gives LAPACK's factors and pivots. Incremental pivoting (_incpiv) pivots between
 * two tiles at a time: it is less stable, and its L is good only for this library's routines.
 * Both return i if U(i, i) is exactly zero, having finished the factorization. */

/* The pivots and other side data of one factorization. The call that makes it sets it to NULL if it
 * returns a negative status. */
typedef struct tegula_lu tegula_lu;

/* Waits for the tasks that use it. NULL is ignored. */
int tegula_lu_destroy(tegula_lu *lu);

/* Gives LAPACK's pivots, of which an m x n matrix has min(m, n). Partial pivoting only. */
int tegula_lu_copy_pivots(tegula_sequence *seq, const tegula_lu *lu, int *ipiv);

/* From `count` of LAPACK's pivots, for a matrix of m rows. */
int tegula_lu_create_from_pivots(tegula_lu **lu, int64_t m, int64_t count, const int *ipiv);

/* Factors any A as P L U in place. */
int tegula_getrf(tegula_sequence *seq, tegula_matrix *A, tegula_lu **lu);
int tegula_sgetrf(int64_t m, int64_t n, float *a, int64_t lda, int *ipiv);
int tegula_dgetrf(int64_t m, int64_t n, double *a, int64_t lda, int *ipiv);
int tegula_cgetrf(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda, int *ipiv);
int tegula_zgetrf(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda, int *ipiv);
int tegula_getrf_incpiv(tegula_sequence *seq, tegula_matrix *A, tegula_lu **lu);
int tegula_sgetrf_incpiv(int64_t m, int64_t n, float *a, int64_t lda, tegula_lu **lu);
int tegula_dgetrf_incpiv(int64_t m, int64_t n, double *a, int64_t lda, tegula_lu **lu);
int tegula_cgetrf_incpiv(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                         tegula_lu **lu);
int tegula_zgetrf_incpiv(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                         tegula_lu **lu);

/* Overwrites B with the solution of op(A) X = B, given the factors. */
int tegula_getrs(tegula_sequence *seq, tegula_trans trans, tegula_matrix *A, const tegula_lu *lu,
                 tegula_matrix *B);
int tegula_sgetrs(tegula_trans trans, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                  const int *ipiv, float *b, int64_t ldb);
int tegula_dgetrs(tegula_trans trans, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                  const int *ipiv, double *b, int64_t ldb);
int tegula_cgetrs(tegula_trans trans, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                  int64_t lda, const int *ipiv, tegula_complex_float *b, int64_t ldb);
int tegula_zgetrs(tegula_trans trans, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                  int64_t lda, const int *ipiv, tegula_complex_double *b, int64_t ldb);
int tegula_getrs_incpiv(tegula_sequence *seq, tegula_trans trans, tegula_matrix *A,
                        const tegula_lu *lu, tegula_matrix *B);
int tegula_sgetrs_incpiv(tegula_trans trans, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                         const tegula_lu *lu, float *b, int64_t ldb);
int tegula_dgetrs_incpiv(tegula_trans trans, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                         const tegula_lu *lu, double *b, int64_t ldb);
int tegula_cgetrs_incpiv(tegula_trans trans, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                         int64_t lda, const tegula_lu *lu, tegula_complex_float *b, int64_t ldb);
int tegula_zgetrs_incpiv(tegula_trans trans, int64_t n, int64_t nrhs,
                         const tegula_complex_double *a, int64_t lda, const tegula_lu *lu,
                         tegula_complex_double *b, int64_t ldb);

/* That solve without U: B = op(L^-1 P^T) B, after either kind of pivoting. */
int tegula_trsmpl(tegula_sequence *seq, tegula_trans trans, tegula_matrix *A, const tegula_lu *lu,
                  tegula_matrix *B);

/* getrf, then getrs. If A is singular, B is unchanged. `lu` may be NULL. */
int tegula_gesv(tegula_sequence *seq, tegula_matrix *A, tegula_lu **lu, tegula_matrix *B);
int tegula_sgesv(int64_t n, int64_t nrhs, float *a, int64_t lda, int *ipiv, float *b, int64_t ldb);
int tegula_dgesv(int64_t n, int64_t nrhs, double *a, int64_t lda, int *ipiv, double *b,
                 int64_t ldb);
int tegula_cgesv(int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda, int *ipiv,
                 tegula_complex_float *b, int64_t ldb);
int tegula_zgesv(int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda, int *ipiv,
                 tegula_complex_double *b, int64_t ldb);
int tegula_gesv_incpiv(tegula_sequence *seq, tegula_matrix *A, tegula_lu **lu, tegula_matrix *B);
int tegula_sgesv_incpiv(int64_t n, int64_t nrhs, float *a, int64_t lda, tegula_lu **lu, float *b,
                        int64_t ldb);
int tegula_dgesv_incpiv(int64_t n, int64_t nrhs, double *a, int64_t lda, tegula_lu **lu, double *b,
                        int64_t ldb);
int tegula_cgesv_incpiv(int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                        tegula_lu **lu, tegula_complex_float *b, int64_t ldb);
int tegula_zgesv_incpiv(int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                        tegula_lu **lu, tegula_complex_double *b, int64_t ldb);

/* Interchanges A's rows as partial pivoting did, or with a transposing `trans` undoes that. */
int tegula_laswp(tegula_sequence *seq, tegula_trans trans, const tegula_lu *lu, tegula_matrix *A);
int tegula_slaswp(int64_t n, float *a, int64_t lda, int64_t k1, int64_t k2, const int *ipiv,
                  int64_t incx);
int tegula_dlaswp(int64_t n, double *a, int64_t lda, int64_t k1, int64_t k2, const int *ipiv,
                  int64_t incx);
int tegula_claswp(int64_t n, tegula_complex_float *a, int64_t lda, int64_t k1, int64_t k2,
                  const int *ipiv, int64_t incx);
int tegula_zlaswp(int64_t n, tegula_complex_double *a, int64_t lda, int64_t k1, int64_t k2,
                  const int *ipiv, int64_t incx);

/* ---- Solves in mixed precision
 *
 * X = A^-1 B in double precision, by refinement from factors in single. Then A is unchanged, and
 * *iter counts the steps. Otherwise they are gesv or posv, with its result and its factors in A,
 * and *iter says why: -1 if B has no columns, -2 if an entry of A is too large, -3 if there were no
 * factors, and -31 if the steps did not converge. They block, in a sequence too. `lu` may be NULL.
 */

int tegula_gesv_mixed(tegula_sequence *seq, tegula_matrix *A, tegula_lu **lu, tegula_matrix *B,
                      tegula_matrix *X, int64_t *iter);
int tegula_dsgesv(int64_t n, int64_t nrhs, double *a, int64_t lda, int *ipiv, const double *b,
                  int64_t ldb, double *x, int64_t ldx, int64_t *iter);
int tegula_zcgesv(int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda, int *ipiv,
                  const tegula_complex_double *b, int64_t ldb, tegula_complex_double *x,
                  int64_t ldx, int64_t *iter);

int tegula_posv_mixed(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B,
                      tegula_matrix *X, int64_t *iter);
int tegula_dsposv(tegula_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
                  const double *b, int64_t ldb, double *x, int64_t ldx, int64_t *iter);
int tegula_zcposv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *b, int64_t ldb, tegula_complex_double *x,
                  int64_t ldx, int64_t *iter);

/* ---- QR, LQ and least squares
 *
 * The array level has LAPACK's format. The tile level leaves R, or L, where LAPACK does, and
 * reflectors that only its own routines can read. `trans` may not be TEGULA_TRANS for a complex
 * matrix; for a real one that and TEGULA_CONJ_TRANS are the same. */

/* The side data of one QR or LQ factorization, made and destroyed like a tegula_lu. A routine that
 * takes it may be given only the first k columns of A (after LQ, rows), and then uses the first k
 * reflectors. */
typedef struct tegula_qr tegula_qr;
int tegula_qr_destroy(tegula_qr *qr);

/* Factors any A as Q R, or as L Q, in place. At the array level a reflector, which is as long as a
 * column of A (for LQ, a row), may have at most 2^31 - 4 entries. */
int tegula_geqrf(tegula_sequence *seq, tegula_matrix *A, tegula_qr **qr);
int tegula_sgeqrf(int64_t m, int64_t n, float *a, int64_t lda, float *tau);
int tegula_dgeqrf(int64_t m, int64_t n, double *a, int64_t lda, double *tau);
int tegula_cgeqrf(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *tau);
int tegula_zgeqrf(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *tau);
int tegula_gelqf(tegula_sequence *seq, tegula_matrix *A, tegula_qr **qr);
int tegula_sgelqf(int64_t m, int64_t n, float *a, int64_t lda, float *tau);
int tegula_dgelqf(int64_t m, int64_t n, double *a, int64_t lda, double *tau);
int tegula_cgelqf(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *tau);
int tegula_zgelqf(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *tau);

/* The same with the caller's reduction. Each panel is cut into domains of `domain` square tiles,
 * whose triangles the tree joins. 0 is one domain, which leaves LAPACK's reflectors in A; 1 with
 * the flat tree is PLASMA's tile QR. */
typedef enum { TEGULA_FLAT_TREE = 'F', TEGULA_BINARY_TREE = 'B' } tegula_tree;
int tegula_geqrf_tree(tegula_sequence *seq, tegula_tree tree, int64_t domain, tegula_matrix *A,
                      tegula_qr **qr);
int tegula_gelqf_tree(tegula_sequence *seq, tegula_tree tree, int64_t domain, tegula_matrix *A,
                      tegula_qr **qr);

/* Gives LAPACK's tau, in A's precision and in host memory, after a QR factorization with one
 * domain. */
int tegula_qr_copy_tau(tegula_sequence *seq, const tegula_qr *qr, void *tau);

/* C = op(Q) C, or C op(Q). */
int tegula_unmqr(tegula_sequence *seq, tegula_side side, tegula_trans trans, tegula_matrix *A,
                 const tegula_qr *qr, tegula_matrix *C);
int tegula_sormqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const float *a, int64_t lda, const float *tau, float *c, int64_t ldc);
int tegula_dormqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const double *a, int64_t lda, const double *tau, double *c, int64_t ldc);
int tegula_cunmqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_float *a, int64_t lda, const tegula_complex_float *tau,
                  tegula_complex_float *c, int64_t ldc);
int tegula_zunmqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_double *a, int64_t lda, const tegula_complex_double *tau,
                  tegula_complex_double *c, int64_t ldc);
int tegula_unmlq(tegula_sequence *seq, tegula_side side, tegula_trans trans, tegula_matrix *A,
                 const tegula_qr *qr, tegula_matrix *C);
int tegula_sormlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const float *a, int64_t lda, const float *tau, float *c, int64_t ldc);
int tegula_dormlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const double *a, int64_t lda, const double *tau, double *c, int64_t ldc);
int tegula_cunmlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_float *a, int64_t lda, const tegula_complex_float *tau,
                  tegula_complex_float *c, int64_t ldc);
int tegula_zunmlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_double *a, int64_t lda, const tegula_complex_double *tau,
                  tegula_complex_double *c, int64_t ldc);

/* Forms Q's first columns after QR, or its first rows after LQ. The tile level fills the matrix Q
 * with them; the array level overwrites A. */
int tegula_ungqr(tegula_sequence *seq, tegula_matrix *A, const tegula_qr *qr, tegula_matrix *Q);
int tegula_sorgqr(int64_t m, int64_t n, int64_t k, float *a, int64_t lda, const float *tau);
int tegula_dorgqr(int64_t m, int64_t n, int64_t k, double *a, int64_t lda, const double *tau);
int tegula_cungqr(int64_t m, int64_t n, int64_t k, tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *tau);
int tegula_zungqr(int64_t m, int64_t n, int64_t k, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *tau);
int tegula_unglq(tegula_sequence *seq, tegula_matrix *A, const tegula_qr *qr, tegula_matrix *Q);
int tegula_sorglq(int64_t m, int64_t n, int64_t k, float *a, int64_t lda, const float *tau);
int tegula_dorglq(int64_t m, int64_t n, int64_t k, double *a, int64_t lda, const double *tau);
int tegula_cunglq(int64_t m, int64_t n, int64_t k, tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *tau);
int tegula_zunglq(int64_t m, int64_t n, int64_t k, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *tau);

/* Solves op(A) X = B: in the least-squares sense if op(A) is tall, and for the shortest X if it is
 * wide. B has max(m, n) rows; the right-hand sides and then X are at its top. Below a least-squares
 * solution are entries whose 2-norm is the residual's. Returns i, with B unchanged, if the i-th
 * diagonal entry of the triangular factor is zero. A is overwritten, and scaled first if its
 * entries are extreme; an A of zeros gives X = 0. No column of B affects another, by its size or by
 * a NaN. */
int tegula_gels(tegula_sequence *seq, tegula_trans trans, tegula_matrix *A, tegula_matrix *B);
int tegula_sgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, float *a, int64_t lda,
                 float *b, int64_t ldb);
int tegula_dgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, double *a, int64_t lda,
                 double *b, int64_t ldb);
int tegula_cgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, tegula_complex_float *a,
                 int64_t lda, tegula_complex_float *b, int64_t ldb);
int tegula_zgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, tegula_complex_double *a,
                 int64_t lda, tegula_complex_double *b, int64_t ldb);

/* The same without scaling, given the QR factors of a tall A or the LQ factors of a wide one. */
int tegula_geqrs(tegula_sequence *seq, tegula_trans trans, tegula_matrix *A, const tegula_qr *qr,
                 tegula_matrix *B);
int tegula_gelqs(tegula_sequence *seq, tegula_trans trans, tegula_matrix *A, const tegula_qr *qr,
                 tegula_matrix *B);

/* Overwrites a tall A with Q and sets the n x n R, zeros below included, so that A = Q R. Q's
 * columns are orthonormal to working precision at any condition number. Needs room for a copy of A.
 */
int tegula_orthogonalize(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *R);
int tegula_sorthogonalize(int64_t m, int64_t n, float *a, int64_t lda, float *r, int64_t ldr);
int tegula_dorthogonalize(int64_t m, int64_t n, double *a, int64_t lda, double *r, int64_t ldr);
int tegula_corthogonalize(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                          tegula_complex_float *r, int64_t ldr);
int tegula_zorthogonalize(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                          tegula_complex_double *r, int64_t ldr);

/* ---- Hermitian eigenproblems
 *
 * A is given by a triangle, which is destroyed; the other is neither read nor, unless vectors
 * overwrite it, changed. Eigenvalues come in ascending order, right to a small multiple of eps |A|.
 * They and `found` may lie in any kind of memory, and at the tile level they are doubles that are
 * valid after the wait. All return 1, having written nothing but found = 0, if a matrix holds NaN
 * or Inf. */

/* All n eigenvalues. With TEGULA_VECTORS, orthonormal eigenvectors overwrite A. */
int tegula_heevd(tegula_sequence *seq, tegula_job job, tegula_uplo uplo, tegula_matrix *A,
                 double *w);
int tegula_ssyevd(tegula_job job, tegula_uplo uplo, int64_t n, float *a, int64_t lda, float *w);
int tegula_dsyevd(tegula_job job, tegula_uplo uplo, int64_t n, double *a, int64_t lda, double *w);
int tegula_cheevd(tegula_job job, tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda,
                  float *w);
int tegula_zheevd(tegula_job job, tegula_uplo uplo, int64_t n, tegula_complex_double *a,
                  int64_t lda, double *w);

/* All, those in (vl, vu], or numbers il to iu, counted from 1. w and Z need room for as many as are
 * found, and the rest of them is unchanged; Z may be NULL without vectors. TEGULA_VALUE_RANGE
 * blocks until the eigenvalues are known, and refuses a Z with too few columns then. */
int tegula_heevx(tegula_sequence *seq, tegula_job job, tegula_range range, tegula_uplo uplo,
                 tegula_matrix *A, double vl, double vu, int64_t il, int64_t iu, int64_t *found,
                 double *w, tegula_matrix *Z);
int tegula_ssyevx(tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n, float *a,
                  int64_t lda, float vl, float vu, int64_t il, int64_t iu, int64_t *found, float *w,
                  float *z, int64_t ldz);
int tegula_dsyevx(tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n, double *a,
                  int64_t lda, double vl, double vu, int64_t il, int64_t iu, int64_t *found,
                  double *w, double *z, int64_t ldz);
int tegula_cheevx(tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                  tegula_complex_float *a, int64_t lda, float vl, float vu, int64_t il, int64_t iu,
                  int64_t *found, float *w, tegula_complex_float *z, int64_t ldz);
int tegula_zheevx(tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                  tegula_complex_double *a, int64_t lda, double vl, double vu, int64_t il,
                  int64_t iu, int64_t *found, double *w, tegula_complex_double *z, int64_t ldz);

/* The same two for A x = w B x, A B x = w x or B A x = w x, as itype is 1, 2 or 3. B must be
 * positive definite, and becomes potrf's factor. Z^H B Z = I, or for the third type Z^H B^-1 Z = I.
 * They return n + i, with A unchanged, if B's leading minor of order i is not positive definite. */
int tegula_hegvd(tegula_sequence *seq, int64_t itype, tegula_job job, tegula_uplo uplo,
                 tegula_matrix *A, tegula_matrix *B, double *w);
int tegula_ssygvd(int64_t itype, tegula_job job, tegula_uplo uplo, int64_t n, float *a, int64_t lda,
                  float *b, int64_t ldb, float *w);
int tegula_dsygvd(int64_t itype, tegula_job job, tegula_uplo uplo, int64_t n, double *a,
                  int64_t lda, double *b, int64_t ldb, double *w);
int tegula_chegvd(int64_t itype, tegula_job job, tegula_uplo uplo, int64_t n,
                  tegula_complex_float *a, int64_t lda, tegula_complex_float *b, int64_t ldb,
                  float *w);
int tegula_zhegvd(int64_t itype, tegula_job job, tegula_uplo uplo, int64_t n,
                  tegula_complex_double *a, int64_t lda, tegula_complex_double *b, int64_t ldb,
                  double *w);
int tegula_hegvx(tegula_sequence *seq, int64_t itype, tegula_job job, tegula_range range,
                 tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B, double vl, double vu,
                 int64_t il, int64_t iu, int64_t *found, double *w, tegula_matrix *Z);
int tegula_ssygvx(int64_t itype, tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                  float *a, int64_t lda, float *b, int64_t ldb, float vl, float vu, int64_t il,
                  int64_t iu, int64_t *found, float *w, float *z, int64_t ldz);
int tegula_dsygvx(int64_t itype, tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                  double *a, int64_t lda, double *b, int64_t ldb, double vl, double vu, int64_t il,
                  int64_t iu, int64_t *found, double *w, double *z, int64_t ldz);
int tegula_chegvx(int64_t itype, tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                  tegula_complex_float *a, int64_t lda, tegula_complex_float *b, int64_t ldb,
                  float vl, float vu, int64_t il, int64_t iu, int64_t *found, float *w,
                  tegula_complex_float *z, int64_t ldz);
int tegula_zhegvx(int64_t itype, tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                  tegula_complex_double *a, int64_t lda, tegula_complex_double *b, int64_t ldb,
                  double vl, double vu, int64_t il, int64_t iu, int64_t *found, double *w,
                  tegula_complex_double *z, int64_t ldz);

/* Overwrites A's triangle with that of the standard problem, given potrf's factor in B: L^-1 A L^-H
 * for the first type and L^H A L for the others, where L may be U^H. It does not look for NaN. */
int tegula_hegst(tegula_sequence *seq, int64_t itype, tegula_uplo uplo, tegula_matrix *A,
                 tegula_matrix *B);
int tegula_ssygst(int64_t itype, tegula_uplo uplo, int64_t n, float *a, int64_t lda, const float *b,
                  int64_t ldb);
int tegula_dsygst(int64_t itype, tegula_uplo uplo, int64_t n, double *a, int64_t lda,
                  const double *b, int64_t ldb);
int tegula_chegst(int64_t itype, tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *b, int64_t ldb);
int tegula_zhegst(int64_t itype, tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *b, int64_t ldb);

/* Overwrites the diagonal d of a real symmetric tridiagonal matrix with its eigenvalues. e has the
 * n - 1 entries beside it, and is destroyed. TEGULA_TRIDIAGONAL_VECTORS sets the n x n Z to the
 * eigenvectors, and TEGULA_VECTORS multiplies Z by them. */
int tegula_stedc(tegula_sequence *seq, tegula_job job, int64_t n, double *d, double *e,
                 tegula_matrix *Z);
int tegula_sstedc(tegula_job job, int64_t n, float *d, float *e, float *z, int64_t ldz);
int tegula_dstedc(tegula_job job, int64_t n, double *d, double *e, double *z, int64_t ldz);
int tegula_cstedc(tegula_job job, int64_t n, float *d, float *e, tegula_complex_float *z,
                  int64_t ldz);
int tegula_zstedc(tegula_job job, int64_t n, double *d, double *e, tegula_complex_double *z,
                  int64_t ldz);

/* The Q, and after gebrd the P, of one reduction, made and destroyed like a tegula_lu. It is as
 * large as the matrix, and does not need that. */
typedef struct tegula_reduction tegula_reduction;
int tegula_reduction_destroy(tegula_reduction *reduction);

/* A = Q T Q^H, where T is real and tridiagonal, with the diagonal d and e beside it. A is
 * unchanged. `reduction` may be NULL. */
int tegula_hetrd(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, double *d, double *e,
                 tegula_reduction **reduction);

/* C = op(Q) C, or C op(Q). The array level takes the reflectors of LAPACK's hetrd. */
int tegula_unmtr(tegula_sequence *seq, tegula_side side, tegula_trans trans,
                 const tegula_reduction *reduction, tegula_matrix *C);
int tegula_sormtr(tegula_side side, tegula_uplo uplo, tegula_trans trans, int64_t m, int64_t n,
                  const float *a, int64_t lda, const float *tau, float *c, int64_t ldc);
int tegula_dormtr(tegula_side side, tegula_uplo uplo, tegula_trans trans, int64_t m, int64_t n,
                  const double *a, int64_t lda, const double *tau, double *c, int64_t ldc);
int tegula_cunmtr(tegula_side side, tegula_uplo uplo, tegula_trans trans, int64_t m, int64_t n,
                  const tegula_complex_float *a, int64_t lda, const tegula_complex_float *tau,
                  tegula_complex_float *c, int64_t ldc);
int tegula_zunmtr(tegula_side side, tegula_uplo uplo, tegula_trans trans, int64_t m, int64_t n,
                  const tegula_complex_double *a, int64_t lda, const tegula_complex_double *tau,
                  tegula_complex_double *c, int64_t ldc);

/* Fills the matrix Q with Q's first columns. */
int tegula_ungtr(tegula_sequence *seq, const tegula_reduction *reduction, tegula_matrix *Q);

/* ---- The singular value decomposition
 *
 * A is m x n, k is min(m, n), and A is destroyed unless a routine says otherwise. The k singular
 * values descend, and are right to a small multiple of eps times the largest. They and `rank` are
 * delivered, and NaN and Inf reported, as for eigenproblems. */

/* A = U diag(s) V^H, where VT is V^H. Each job asks for none of U's columns or of VT's rows, for
 * all, for the first k, or for those to overwrite A, which only one may. A matrix that is not used
 * may be NULL. */
int tegula_gesvd(tegula_sequence *seq, tegula_job jobu, tegula_job jobvt, tegula_matrix *A,
                 double *s, tegula_matrix *U, tegula_matrix *VT);
int tegula_sgesvd(tegula_job jobu, tegula_job jobvt, int64_t m, int64_t n, float *a, int64_t lda,
                  float *s, float *u, int64_t ldu, float *vt, int64_t ldvt);
int tegula_dgesvd(tegula_job jobu, tegula_job jobvt, int64_t m, int64_t n, double *a, int64_t lda,
                  double *s, double *u, int64_t ldu, double *vt, int64_t ldvt);
int tegula_cgesvd(tegula_job jobu, tegula_job jobvt, int64_t m, int64_t n, tegula_complex_float *a,
                  int64_t lda, float *s, tegula_complex_float *u, int64_t ldu,
                  tegula_complex_float *vt, int64_t ldvt);
int tegula_zgesvd(tegula_job jobu, tegula_job jobvt, int64_t m, int64_t n, tegula_complex_double *a,
                  int64_t lda, double *s, tegula_complex_double *u, int64_t ldu,
                  tegula_complex_double *vt, int64_t ldvt);

/* The same with one job. With TEGULA_OVERWRITING_VECTORS, U overwrites A unless m < n; then VT
 * does. */
int tegula_gesdd(tegula_sequence *seq, tegula_job job, tegula_matrix *A, double *s,
                 tegula_matrix *U, tegula_matrix *VT);
int tegula_sgesdd(tegula_job job, int64_t m, int64_t n, float *a, int64_t lda, float *s, float *u,
                  int64_t ldu, float *vt, int64_t ldvt);
int tegula_dgesdd(tegula_job job, int64_t m, int64_t n, double *a, int64_t lda, double *s,
                  double *u, int64_t ldu, double *vt, int64_t ldvt);
int tegula_cgesdd(tegula_job job, int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                  float *s, tegula_complex_float *u, int64_t ldu, tegula_complex_float *vt,
                  int64_t ldvt);
int tegula_zgesdd(tegula_job job, int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                  double *s, tegula_complex_double *u, int64_t ldu, tegula_complex_double *vt,
                  int64_t ldvt);

/* The shortest X that minimizes |B - A X|, for an A of any rank; B is as for gels. Singular values
 * up to rcond times the largest count as zero. An rcond outside (0, 1) stands for eps / 2, as in
 * LAPACK, which rounding may exceed: max(m, n) eps is safer. s and rank may be NULL. Without s, an
 * A that clearly has full rank costs only a QR factorization. It blocks until the rank is known. */
int tegula_gelsd(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B, double *s, double rcond,
                 int64_t *rank);
int tegula_sgelsd(int64_t m, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b, int64_t ldb,
                  float *s, float rcond, int64_t *rank);
int tegula_dgelsd(int64_t m, int64_t n, int64_t nrhs, double *a, int64_t lda, double *b,
                  int64_t ldb, double *s, double rcond, int64_t *rank);
int tegula_cgelsd(int64_t m, int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *b, int64_t ldb, float *s, float rcond, int64_t *rank);
int tegula_zgelsd(int64_t m, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *b, int64_t ldb, double *s, double rcond, int64_t *rank);

/* A = Q B P^H, where B is real and bidiagonal, with the diagonal d and e beside it: above, or below
 * if m < n. A is unchanged. `reduction` may be NULL. */
int tegula_gebrd(tegula_sequence *seq, tegula_matrix *A, double *d, double *e,
                 tegula_reduction **reduction);

/* C = op(Q) C or C op(Q), or the same with P. The array level takes the reflectors of LAPACK's
 * gebrd. */
int tegula_unmbr(tegula_sequence *seq, tegula_vect vect, tegula_side side, tegula_trans trans,
                 const tegula_reduction *reduction, tegula_matrix *C);
int tegula_sormbr(tegula_vect vect, tegula_side side, tegula_trans trans, int64_t m, int64_t n,
                  int64_t k, const float *a, int64_t lda, const float *tau, float *c, int64_t ldc);
int tegula_dormbr(tegula_vect vect, tegula_side side, tegula_trans trans, int64_t m, int64_t n,
                  int64_t k, const double *a, int64_t lda, const double *tau, double *c,
                  int64_t ldc);
int tegula_cunmbr(tegula_vect vect, tegula_side side, tegula_trans trans, int64_t m, int64_t n,
                  int64_t k, const tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *tau, tegula_complex_float *c, int64_t ldc);
int tegula_zunmbr(tegula_vect vect, tegula_side side, tegula_trans trans, int64_t m, int64_t n,
                  int64_t k, const tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *tau, tegula_complex_double *c, int64_t ldc);

/* Fills the matrix Q with the first columns of Q, or with the first rows of P^H. */
int tegula_ungbr(tegula_sequence *seq, tegula_vect vect, const tegula_reduction *reduction,
                 tegula_matrix *Q);

/* ---- BLAS
 *
 * At the tile level alpha and beta are double complex in every precision, and an imaginary part is
 * refused where the routine takes a real scalar. A vector there is a matrix of one column, which
 * takes the vector kernels. A beta of 0 ignores C's entries, and an alpha of 0 those of A and B. */

/* C = alpha op(A) op(B) + beta C */
int tegula_gemm(tegula_sequence *seq, tegula_trans transa, tegula_trans transb,
                tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B,
                tegula_complex_double beta, tegula_matrix *C);
int tegula_sgemm(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                 float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
                 float *c, int64_t ldc);
int tegula_dgemm(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                 double alpha, const double *a, int64_t lda, const double *b, int64_t ldb,
                 double beta, double *c, int64_t ldc);
int tegula_cgemm(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                 tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                 const tegula_complex_float *b, int64_t ldb, tegula_complex_float beta,
                 tegula_complex_float *c, int64_t ldc);
int tegula_zgemm(tegula_trans transa, tegula_trans transb, int64_t m, int64_t n, int64_t k,
                 tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                 const tegula_complex_double *b, int64_t ldb, tegula_complex_double beta,
                 tegula_complex_double *c, int64_t ldc);
int tegula_sgemv(tegula_trans trans, int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                 const float *x, int64_t incx, float beta, float *y, int64_t incy);
int tegula_dgemv(tegula_trans trans, int64_t m, int64_t n, double alpha, const double *a,
                 int64_t lda, const double *x, int64_t incx, double beta, double *y, int64_t incy);
int tegula_cgemv(tegula_trans trans, int64_t m, int64_t n, tegula_complex_float alpha,
                 const tegula_complex_float *a, int64_t lda, const tegula_complex_float *x,
                 int64_t incx, tegula_complex_float beta, tegula_complex_float *y, int64_t incy);
int tegula_zgemv(tegula_trans trans, int64_t m, int64_t n, tegula_complex_double alpha,
                 const tegula_complex_double *a, int64_t lda, const tegula_complex_double *x,
                 int64_t incx, tegula_complex_double beta, tegula_complex_double *y, int64_t incy);

/* C = alpha A B + beta C, or alpha B A + beta C, for a symmetric or Hermitian A given by a
 * triangle. */
int tegula_symm(tegula_sequence *seq, tegula_side side, tegula_uplo uplo,
                tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B,
                tegula_complex_double beta, tegula_matrix *C);
int tegula_ssymm(tegula_side side, tegula_uplo uplo, int64_t m, int64_t n, float alpha,
                 const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c,
                 int64_t ldc);
int tegula_dsymm(tegula_side side, tegula_uplo uplo, int64_t m, int64_t n, double alpha,
                 const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c,
                 int64_t ldc);
int tegula_csymm(tegula_side side, tegula_uplo uplo, int64_t m, int64_t n,
                 tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                 const tegula_complex_float *b, int64_t ldb, tegula_complex_float beta,
                 tegula_complex_float *c, int64_t ldc);
int tegula_zsymm(tegula_side side, tegula_uplo uplo, int64_t m, int64_t n,
                 tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                 const tegula_complex_double *b, int64_t ldb, tegula_complex_double beta,
                 tegula_complex_double *c, int64_t ldc);
int tegula_ssymv(tegula_uplo uplo, int64_t n, float alpha, const float *a, int64_t lda,
                 const float *x, int64_t incx, float beta, float *y, int64_t incy);
int tegula_dsymv(tegula_uplo uplo, int64_t n, double alpha, const double *a, int64_t lda,
                 const double *x, int64_t incx, double beta, double *y, int64_t incy);
int tegula_csymv(tegula_uplo uplo, int64_t n, tegula_complex_float alpha,
                 const tegula_complex_float *a, int64_t lda, const tegula_complex_float *x,
                 int64_t incx, tegula_complex_float beta, tegula_complex_float *y, int64_t incy);
int tegula_zsymv(tegula_uplo uplo, int64_t n, tegula_complex_double alpha,
                 const tegula_complex_double *a, int64_t lda, const tegula_complex_double *x,
                 int64_t incx, tegula_complex_double beta, tegula_complex_double *y, int64_t incy);
int tegula_hemm(tegula_sequence *seq, tegula_side side, tegula_uplo uplo,
                tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B,
                tegula_complex_double beta, tegula_matrix *C);
int tegula_chemm(tegula_side side, tegula_uplo uplo, int64_t m, int64_t n,
                 tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                 const tegula_complex_float *b, int64_t ldb, tegula_complex_float beta,
                 tegula_complex_float *c, int64_t ldc);
int tegula_zhemm(tegula_side side, tegula_uplo uplo, int64_t m, int64_t n,
                 tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                 const tegula_complex_double *b, int64_t ldb, tegula_complex_double beta,
                 tegula_complex_double *c, int64_t ldc);
int tegula_chemv(tegula_uplo uplo, int64_t n, tegula_complex_float alpha,
                 const tegula_complex_float *a, int64_t lda, const tegula_complex_float *x,
                 int64_t incx, tegula_complex_float beta, tegula_complex_float *y, int64_t incy);
int tegula_zhemv(tegula_uplo uplo, int64_t n, tegula_complex_double alpha,
                 const tegula_complex_double *a, int64_t lda, const tegula_complex_double *x,
                 int64_t incx, tegula_complex_double beta, tegula_complex_double *y, int64_t incy);

/* C = alpha op(A) op(A)^T + beta C on a triangle; herk has ^H, and real scalars. */
int tegula_syrk(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans,
                tegula_complex_double alpha, tegula_matrix *A, tegula_complex_double beta,
                tegula_matrix *C);
int tegula_ssyrk(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k, float alpha,
                 const float *a, int64_t lda, float beta, float *c, int64_t ldc);
int tegula_dsyrk(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k, double alpha,
                 const double *a, int64_t lda, double beta, double *c, int64_t ldc);
int tegula_csyrk(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                 tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                 tegula_complex_float beta, tegula_complex_float *c, int64_t ldc);
int tegula_zsyrk(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                 tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                 tegula_complex_double beta, tegula_complex_double *c, int64_t ldc);
int tegula_herk(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans,
                tegula_complex_double alpha, tegula_matrix *A, tegula_complex_double beta,
                tegula_matrix *C);
int tegula_cherk(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k, float alpha,
                 const tegula_complex_float *a, int64_t lda, float beta, tegula_complex_float *c,
                 int64_t ldc);
int tegula_zherk(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k, double alpha,
                 const tegula_complex_double *a, int64_t lda, double beta, tegula_complex_double *c,
                 int64_t ldc);

/* C = W + W^T + beta C on a triangle, where W = alpha op(A) op(B)^T; her2k has ^H, and a real beta.
 */
int tegula_syr2k(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans,
                 tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B,
                 tegula_complex_double beta, tegula_matrix *C);
int tegula_ssyr2k(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k, float alpha,
                  const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c,
                  int64_t ldc);
int tegula_dsyr2k(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k, double alpha,
                  const double *a, int64_t lda, const double *b, int64_t ldb, double beta,
                  double *c, int64_t ldc);
int tegula_csyr2k(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                  tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *b, int64_t ldb, tegula_complex_float beta,
                  tegula_complex_float *c, int64_t ldc);
int tegula_zsyr2k(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                  tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *b, int64_t ldb, tegula_complex_double beta,
                  tegula_complex_double *c, int64_t ldc);
int tegula_her2k(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans,
                 tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B,
                 tegula_complex_double beta, tegula_matrix *C);
int tegula_cher2k(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                  tegula_complex_float alpha, const tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *b, int64_t ldb, float beta, tegula_complex_float *c,
                  int64_t ldc);
int tegula_zher2k(tegula_uplo uplo, tegula_trans trans, int64_t n, int64_t k,
                  tegula_complex_double alpha, const tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *b, int64_t ldb, double beta,
                  tegula_complex_double *c, int64_t ldc);

/* B = alpha op(A) B, or alpha B op(A), for a triangular A. */
int tegula_trmm(tegula_sequence *seq, tegula_side side, tegula_uplo uplo, tegula_trans trans,
                tegula_diag diag, tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B);
int tegula_strmm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, float alpha, const float *a, int64_t lda, float *b,
                 int64_t ldb);
int tegula_dtrmm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, double alpha, const double *a, int64_t lda, double *b,
                 int64_t ldb);
int tegula_ctrmm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, tegula_complex_float alpha, const tegula_complex_float *a,
                 int64_t lda, tegula_complex_float *b, int64_t ldb);
int tegula_ztrmm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, tegula_complex_double alpha, const tegula_complex_double *a,
                 int64_t lda, tegula_complex_double *b, int64_t ldb);

/* The same with the inverse of op(A). */
int tegula_trsm(tegula_sequence *seq, tegula_side side, tegula_uplo uplo, tegula_trans trans,
                tegula_diag diag, tegula_complex_double alpha, tegula_matrix *A, tegula_matrix *B);
int tegula_strsm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, float alpha, const float *a, int64_t lda, float *b,
                 int64_t ldb);
int tegula_dtrsm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, double alpha, const double *a, int64_t lda, double *b,
                 int64_t ldb);
int tegula_ctrsm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, tegula_complex_float alpha, const tegula_complex_float *a,
                 int64_t lda, tegula_complex_float *b, int64_t ldb);
int tegula_ztrsm(tegula_side side, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 int64_t m, int64_t n, tegula_complex_double alpha, const tegula_complex_double *a,
                 int64_t lda, tegula_complex_double *b, int64_t ldb);
int tegula_strsv(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n, const float *a,
                 int64_t lda, float *x, int64_t incx);
int tegula_dtrsv(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n, const double *a,
                 int64_t lda, double *x, int64_t incx);
int tegula_ctrsv(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n,
                 const tegula_complex_float *a, int64_t lda, tegula_complex_float *x, int64_t incx);
int tegula_ztrsv(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n,
                 const tegula_complex_double *a, int64_t lda, tegula_complex_double *x,
                 int64_t incx);

/* Overwrites B with the X of (op(A) - shift I) X = B diag(scale), for a triangular A. Each column's
 * scale, in any kind of memory, is a power of two up to 1 that keeps all from overflowing. If it is
 * 0, the matrix is singular or too nearly so, and that column of X is a vector that it takes to
 * zero. */
int tegula_latrs(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans, tegula_diag diag,
                 tegula_matrix *A, tegula_complex_double shift, tegula_matrix *X, double *scale);
int tegula_slatrs(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n, int64_t nrhs,
                  const float *a, int64_t lda, float shift, float *x, int64_t ldx, float *scale);
int tegula_dlatrs(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n, int64_t nrhs,
                  const double *a, int64_t lda, double shift, double *x, int64_t ldx,
                  double *scale);
int tegula_clatrs(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n, int64_t nrhs,
                  const tegula_complex_float *a, int64_t lda, tegula_complex_float shift,
                  tegula_complex_float *x, int64_t ldx, float *scale);
int tegula_zlatrs(tegula_uplo uplo, tegula_trans trans, tegula_diag diag, int64_t n, int64_t nrhs,
                  const tegula_complex_double *a, int64_t lda, tegula_complex_double shift,
                  tegula_complex_double *x, int64_t ldx, double *scale);

/* ---- Entry by entry
 *
 * lacpy, laset, lascal and map take TEGULA_GENERAL as well as a triangle. */

/* B = A */
int tegula_lacpy(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B);
int tegula_slacpy(tegula_uplo uplo, int64_t m, int64_t n, const float *a, int64_t lda, float *b,
                  int64_t ldb);
int tegula_dlacpy(tegula_uplo uplo, int64_t m, int64_t n, const double *a, int64_t lda, double *b,
                  int64_t ldb);
int tegula_clacpy(tegula_uplo uplo, int64_t m, int64_t n, const tegula_complex_float *a,
                  int64_t lda, tegula_complex_float *b, int64_t ldb);
int tegula_zlacpy(tegula_uplo uplo, int64_t m, int64_t n, const tegula_complex_double *a,
                  int64_t lda, tegula_complex_double *b, int64_t ldb);

/* Sets the diagonal to beta and the other entries to alpha. */
int tegula_laset(tegula_sequence *seq, tegula_uplo uplo, tegula_complex_double alpha,
                 tegula_complex_double beta, tegula_matrix *A);
int tegula_slaset(tegula_uplo uplo, int64_t m, int64_t n, float alpha, float beta, float *a,
                  int64_t lda);
int tegula_dlaset(tegula_uplo uplo, int64_t m, int64_t n, double alpha, double beta, double *a,
                  int64_t lda);
int tegula_claset(tegula_uplo uplo, int64_t m, int64_t n, tegula_complex_float alpha,
                  tegula_complex_float beta, tegula_complex_float *a, int64_t lda);
int tegula_zlaset(tegula_uplo uplo, int64_t m, int64_t n, tegula_complex_double alpha,
                  tegula_complex_double beta, tegula_complex_double *a, int64_t lda);

/* A = alpha A */
int tegula_lascal(tegula_sequence *seq, tegula_uplo uplo, tegula_complex_double alpha,
                  tegula_matrix *A);
int tegula_slascal(tegula_uplo uplo, int64_t m, int64_t n, float alpha, float *a, int64_t lda);
int tegula_dlascal(tegula_uplo uplo, int64_t m, int64_t n, double alpha, double *a, int64_t lda);
int tegula_clascal(tegula_uplo uplo, int64_t m, int64_t n, tegula_complex_float alpha,
                   tegula_complex_float *a, int64_t lda);
int tegula_zlascal(tegula_uplo uplo, int64_t m, int64_t n, tegula_complex_double alpha,
                   tegula_complex_double *a, int64_t lda);

/* B = alpha op(A) + beta B, where B is m x n. */
int tegula_geadd(tegula_sequence *seq, tegula_trans trans, tegula_complex_double alpha,
                 tegula_matrix *A, tegula_complex_double beta, tegula_matrix *B);
int tegula_sgeadd(tegula_trans trans, int64_t m, int64_t n, float alpha, const float *a,
                  int64_t lda, float beta, float *b, int64_t ldb);
int tegula_dgeadd(tegula_trans trans, int64_t m, int64_t n, double alpha, const double *a,
                  int64_t lda, double beta, double *b, int64_t ldb);
int tegula_cgeadd(tegula_trans trans, int64_t m, int64_t n, tegula_complex_float alpha,
                  const tegula_complex_float *a, int64_t lda, tegula_complex_float beta,
                  tegula_complex_float *b, int64_t ldb);
int tegula_zgeadd(tegula_trans trans, int64_t m, int64_t n, tegula_complex_double alpha,
                  const tegula_complex_double *a, int64_t lda, tegula_complex_double beta,
                  tegula_complex_double *b, int64_t ldb);

/* The same for `count` pairs, in one launch. Matrix k begins k strides after the first, and ends
 * before the next. */
int tegula_sgeadd_batch(tegula_trans trans, int64_t m, int64_t n, float alpha, const float *a,
                        int64_t lda, int64_t stride_a, float beta, float *b, int64_t ldb,
                        int64_t stride_b, int64_t count);
int tegula_dgeadd_batch(tegula_trans trans, int64_t m, int64_t n, double alpha, const double *a,
                        int64_t lda, int64_t stride_a, double beta, double *b, int64_t ldb,
                        int64_t stride_b, int64_t count);
int tegula_cgeadd_batch(tegula_trans trans, int64_t m, int64_t n, tegula_complex_float alpha,
                        const tegula_complex_float *a, int64_t lda, int64_t stride_a,
                        tegula_complex_float beta, tegula_complex_float *b, int64_t ldb,
                        int64_t stride_b, int64_t count);
int tegula_zgeadd_batch(tegula_trans trans, int64_t m, int64_t n, tegula_complex_double alpha,
                        const tegula_complex_double *a, int64_t lda, int64_t stride_a,
                        tegula_complex_double beta, tegula_complex_double *b, int64_t ldb,
                        int64_t stride_b, int64_t count);

/* Mirrors the triangle `uplo` onto the other, so that A = A^T (TEGULA_TRANS) or A = A^H
 * (TEGULA_CONJ_TRANS). */
int tegula_symmetrize(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans, tegula_matrix *A);
int tegula_ssymmetrize(tegula_uplo uplo, tegula_trans trans, int64_t n, float *a, int64_t lda);
int tegula_dsymmetrize(tegula_uplo uplo, tegula_trans trans, int64_t n, double *a, int64_t lda);
int tegula_csymmetrize(tegula_uplo uplo, tegula_trans trans, int64_t n, tegula_complex_float *a,
                       int64_t lda);
int tegula_zsymmetrize(tegula_uplo uplo, tegula_trans trans, int64_t n, tegula_complex_double *a,
                       int64_t lda);

/* B = A in B's precision, which must be complex if A's is. Returns 1 if an entry is too large for
 * it. */
int tegula_convert(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B);
int tegula_slag2d(int64_t m, int64_t n, const float *a, int64_t lda, double *b, int64_t ldb);
int tegula_dlag2s(int64_t m, int64_t n, const double *a, int64_t lda, float *b, int64_t ldb);
int tegula_clag2z(int64_t m, int64_t n, const tegula_complex_float *a, int64_t lda,
                  tegula_complex_double *b, int64_t ldb);
int tegula_zlag2c(int64_t m, int64_t n, const tegula_complex_double *a, int64_t lda,
                  tegula_complex_float *b, int64_t ldb);

/* Fills A with real and imaginary parts that are uniform in (-0.5, 0.5). An entry depends on the
 * seed and its position in A alone: not on A's size, its tiles or the device. */
int tegula_random(tegula_sequence *seq, uint64_t seed, tegula_matrix *A);
int tegula_srandom(uint64_t seed, int64_t m, int64_t n, float *a, int64_t lda);
int tegula_drandom(uint64_t seed, int64_t m, int64_t n, double *a, int64_t lda);
int tegula_crandom(uint64_t seed, int64_t m, int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zrandom(uint64_t seed, int64_t m, int64_t n, tegula_complex_double *a, int64_t lda);

/* The same, but Hermitian and with n added to the diagonal. Both triangles are set. */
int tegula_random_positive_definite(tegula_sequence *seq, uint64_t seed, tegula_matrix *A);
int tegula_srandom_positive_definite(uint64_t seed, int64_t n, float *a, int64_t lda);
int tegula_drandom_positive_definite(uint64_t seed, int64_t n, double *a, int64_t lda);
int tegula_crandom_positive_definite(uint64_t seed, int64_t n, tegula_complex_float *a,
                                     int64_t lda);
int tegula_zrandom_positive_definite(uint64_t seed, int64_t n, tegula_complex_double *a,
                                     int64_t lda);

/* A tegula_tile_function for a block in the memory of the current CUDA device. It launches its work
 * on `stream`, a cudaStream_t, and must not wait for it. */
typedef int tegula_cuda_tile_function(int64_t row, int64_t col, int64_t m, int64_t n, void *a,
                                      int64_t lda, void *user, void *stream);

/* Calls `cpu`, or `cuda` if that is not NULL and a GPU takes the task, on each tile that reaches
 * into `uplo`. With TEGULA_WRITE the function must set all of the tile's entries within `uplo`. */
int tegula_map(tegula_sequence *seq, tegula_uplo uplo, tegula_access access, tegula_matrix *A,
               tegula_tile_function *cpu, tegula_cuda_tile_function *cuda, void *user);

/* The same, with a name for its tasks in traces: up to 31 printable ASCII characters, without
 * quotes or backslashes. Each name takes a little memory for good. */
int tegula_map_named(tegula_sequence *seq, tegula_uplo uplo, tegula_access access, tegula_matrix *A,
                     tegula_tile_function *cpu, tegula_cuda_tile_function *cuda, void *user,
                     const char *name);

/* ---- Columns, rows and the diagonal
 *
 * D is one column. Results may lie in any kind of memory, and are valid after the wait. */

/* x^H y for each column x of X and that of Y. */
int tegula_dot(tegula_sequence *seq, tegula_matrix *X, tegula_matrix *Y,
               tegula_complex_double *results);

/* The norm of each column, as a matrix of its own: TEGULA_FROBENIUS_NORM is its length. */
int tegula_column_norms(tegula_sequence *seq, tegula_norm norm, tegula_matrix *A, double *results);

/* Exchanges the entries of two matrices, or views, of one size. */
int tegula_swap(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B);

/* Copy between A's diagonal and D. */
int tegula_get_diagonal(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *D);
int tegula_set_diagonal(tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A);

/* A = diag(D) A, and A = A diag(D). */
int tegula_scale_rows(tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A);
int tegula_scale_columns(tegula_sequence *seq, tegula_matrix *D, tegula_matrix *A);

/* ---- Norms
 *
 * Here and below, results go to host memory; at the tile level they are valid after the wait. A
 * norm overflows only if its value does, and is NaN if an entry is. */

/* Of a general matrix. */
int tegula_lange(tegula_sequence *seq, tegula_norm norm, tegula_matrix *A, double *result);
int tegula_slange(tegula_norm norm, int64_t m, int64_t n, const float *a, int64_t lda,
                  float *result);
int tegula_dlange(tegula_norm norm, int64_t m, int64_t n, const double *a, int64_t lda,
                  double *result);
int tegula_clange(tegula_norm norm, int64_t m, int64_t n, const tegula_complex_float *a,
                  int64_t lda, float *result);
int tegula_zlange(tegula_norm norm, int64_t m, int64_t n, const tegula_complex_double *a,
                  int64_t lda, double *result);

/* Of a symmetric or Hermitian matrix given by a triangle. */
int tegula_lansy(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_matrix *A,
                 double *result);
int tegula_slansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const float *a, int64_t lda,
                  float *result);
int tegula_dlansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const double *a, int64_t lda,
                  double *result);
int tegula_clansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_float *a,
                  int64_t lda, float *result);
int tegula_zlansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_double *a,
                  int64_t lda, double *result);
int tegula_lanhe(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_matrix *A,
                 double *result);
int tegula_clanhe(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_float *a,
                  int64_t lda, float *result);
int tegula_zlanhe(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_double *a,
                  int64_t lda, double *result);

/* Of a triangle or a trapezoid. */
int tegula_lantr(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_diag diag,
                 tegula_matrix *A, double *result);
int tegula_slantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const float *a, int64_t lda, float *result);
int tegula_dlantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const double *a, int64_t lda, double *result);
int tegula_clantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const tegula_complex_float *a, int64_t lda, float *result);
int tegula_zlantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const tegula_complex_double *a, int64_t lda, double *result);

/* The position, counted from 0, of the first NaN or else the first entry of the largest modulus, in
 * column-major order. It is (-1, -1) in an empty matrix. */
int tegula_argmax(tegula_sequence *seq, tegula_matrix *A, int64_t *row, int64_t *col);
int tegula_sargmax(int64_t m, int64_t n, const float *a, int64_t lda, int64_t *row, int64_t *col);
int tegula_dargmax(int64_t m, int64_t n, const double *a, int64_t lda, int64_t *row, int64_t *col);
int tegula_cargmax(int64_t m, int64_t n, const tegula_complex_float *a, int64_t lda, int64_t *row,
                   int64_t *col);
int tegula_zargmax(int64_t m, int64_t n, const tegula_complex_double *a, int64_t lda, int64_t *row,
                   int64_t *col);

/* ---- Inverses
 *
 * They return i if the i-th diagonal entry of the triangle is zero. The array level then leaves A
 * unchanged; the tile level, which begins before the factorization has ended, leaves it undefined.
 */

/* Inverts a triangle in place. */
int tegula_trtri(tegula_sequence *seq, tegula_uplo uplo, tegula_diag diag, tegula_matrix *A);
int tegula_strtri(tegula_uplo uplo, tegula_diag diag, int64_t n, float *a, int64_t lda);
int tegula_dtrtri(tegula_uplo uplo, tegula_diag diag, int64_t n, double *a, int64_t lda);
int tegula_ctrtri(tegula_uplo uplo, tegula_diag diag, int64_t n, tegula_complex_float *a,
                  int64_t lda);
int tegula_ztrtri(tegula_uplo uplo, tegula_diag diag, int64_t n, tegula_complex_double *a,
                  int64_t lda);

/* Overwrites a triangle with that of L^H L, or of U U^H. */
int tegula_lauum(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A);
int tegula_slauum(tegula_uplo uplo, int64_t n, float *a, int64_t lda);
int tegula_dlauum(tegula_uplo uplo, int64_t n, double *a, int64_t lda);
int tegula_clauum(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zlauum(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda);

/* Overwrites potrf's factor with that triangle of the inverse. */
int tegula_potri(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A);
int tegula_spotri(tegula_uplo uplo, int64_t n, float *a, int64_t lda);
int tegula_dpotri(tegula_uplo uplo, int64_t n, double *a, int64_t lda);
int tegula_cpotri(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda);
int tegula_zpotri(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda);

/* Overwrites LU factors, of either kind, with the inverse. Needs room for a copy of L. */
int tegula_getri(tegula_sequence *seq, tegula_matrix *A, const tegula_lu *lu);
int tegula_sgetri(int64_t n, float *a, int64_t lda, const int *ipiv);
int tegula_dgetri(int64_t n, double *a, int64_t lda, const int *ipiv);
int tegula_cgetri(int64_t n, tegula_complex_float *a, int64_t lda, const int *ipiv);
int tegula_zgetri(int64_t n, tegula_complex_double *a, int64_t lda, const int *ipiv);

/* ---- Condition numbers and determinants
 *
 * rcond estimates 1 / (|A| |A^-1|) in the one or the infinity norm, and is 0 for a singular matrix.
 * anorm is that norm of the matrix before it was factored. */

/* From potrf's factor. */
int tegula_pocon(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, double anorm,
                 double *rcond);
int tegula_spocon(tegula_uplo uplo, int64_t n, const float *a, int64_t lda, float anorm,
                  float *rcond);
int tegula_dpocon(tegula_uplo uplo, int64_t n, const double *a, int64_t lda, double anorm,
                  double *rcond);
int tegula_cpocon(tegula_uplo uplo, int64_t n, const tegula_complex_float *a, int64_t lda,
                  float anorm, float *rcond);
int tegula_zpocon(tegula_uplo uplo, int64_t n, const tegula_complex_double *a, int64_t lda,
                  double anorm, double *rcond);

/* From LU factors. `lu` may be NULL after partial pivoting. */
int tegula_gecon(tegula_sequence *seq, tegula_norm norm, tegula_matrix *A, const tegula_lu *lu,
                 double anorm, double *rcond);
int tegula_sgecon(tegula_norm norm, int64_t n, const float *a, int64_t lda, float anorm,
                  float *rcond);
int tegula_dgecon(tegula_norm norm, int64_t n, const double *a, int64_t lda, double anorm,
                  double *rcond);
int tegula_cgecon(tegula_norm norm, int64_t n, const tegula_complex_float *a, int64_t lda,
                  float anorm, float *rcond);
int tegula_zgecon(tegula_norm norm, int64_t n, const tegula_complex_double *a, int64_t lda,
                  double anorm, double *rcond);

/* Of a triangle. */
int tegula_trcon(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_diag diag,
                 tegula_matrix *A, double *rcond);
int tegula_strcon(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t n, const float *a,
                  int64_t lda, float *rcond);
int tegula_dtrcon(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t n, const double *a,
                  int64_t lda, double *rcond);
int tegula_ctrcon(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t n,
                  const tegula_complex_float *a, int64_t lda, float *rcond);
int tegula_ztrcon(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t n,
                  const tegula_complex_double *a, int64_t lda, double *rcond);

/* The natural logarithm of the determinant, from potrf's factor in either triangle. */
int tegula_pologdet(tegula_sequence *seq, tegula_matrix *A, double *logdet);
int tegula_spologdet(int64_t n, const float *a, int64_t lda, float *logdet);
int tegula_dpologdet(int64_t n, const double *a, int64_t lda, double *logdet);
int tegula_cpologdet(int64_t n, const tegula_complex_float *a, int64_t lda, float *logdet);
int tegula_zpologdet(int64_t n, const tegula_complex_double *a, int64_t lda, double *logdet);

/* From LU factors: the determinant is sign exp(logdet), with |sign| = 1; or 0 and -Inf if singular.
 */
int tegula_gelogdet(tegula_sequence *seq, tegula_matrix *A, const tegula_lu *lu, double *logdet,
                    tegula_complex_double *sign);
int tegula_sgelogdet(int64_t n, const float *a, int64_t lda, const int *ipiv, float *logdet,
                     float *sign);
int tegula_dgelogdet(int64_t n, const double *a, int64_t lda, const int *ipiv, double *logdet,
                     double *sign);
int tegula_cgelogdet(int64_t n, const tegula_complex_float *a, int64_t lda, const int *ipiv,
                     float *logdet, tegula_complex_float *sign);
int tegula_zgelogdet(int64_t n, const tegula_complex_double *a, int64_t lda, const int *ipiv,
                     double *logdet, tegula_complex_double *sign);

#include "tegula_batch.h"
#include "tegula_pivoting.h"
#include "tegula_schur.h"
#include "tegula_sparse.h"

/* ---- For Tegula's other libraries */

/* How libtegula_mpi of the same release hooks in. A program has no use for it. */
const struct tegula_bridge *tegula_get_bridge(void);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
