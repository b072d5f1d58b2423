/* Tegula: dense linear algebra on CPU cores and GPUs.
 *
 * Every routine comes at two levels. The array level (tegula_dpotrf) blocks and works on the
 * caller's column-major arrays. The tile level (tegula_potrf) works on tegula_matrix objects and
 * can overlap many calls in one task graph. Any thread may call; the library never prints, exits
 * or aborts on its own. */
#ifndef TEGULA_H
#define TEGULA_H

#include <stddef.h>
#include <stdint.h>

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
    TEGULA_ERROR_CLUSTER = -102,  /* another rank failed */
    TEGULA_ERROR_SETTING = -103,  /* a setting has a bad value or can no longer change */
    TEGULA_ERROR_CALLBACK = -104, /* the caller's tile function returned non-zero */
    TEGULA_ERROR_STATE = -105,    /* the call is not allowed here or now */
    TEGULA_ERROR_SYSTEM = -106    /* a file, a folder or the runtime could not be set up */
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
 *   cpus        CPU workers; 0 leaves the work to GPUs     all that we may    before start-up
 *   gpus        GPUs to use at most                        all                before start-up
 *   gpu_memory  cap per GPU, in MiB                        what is free       at any time
 *   tile        tile size, even for small problems         automatic          at any time
 *   trace       folder for an execution trace, which       none               before start-up
 *               finalize, or else exit, writes
 *   verbose     1 prints one line per call on stderr       0                  at any time */
int tegula_set(const char *key, const char *value);

/* Copies a setting into value[size] as text; "" stands for automatic. These can be read too:
 *
 *   version       such as "0.1.0"
 *   features      what was built in
 *   hardware      one line per device found, with the reason why a GPU is not used
 *   host_memory   the MiB that the machine, or this process's container, has
 *   trace_folder  where the current or last trace goes */
int tegula_get(const char *key, char *value, size_t size);

/* Reads a count that has been growing since the process began: "cpu_tasks", "gpu_tasks",
 * "bytes_to_gpu" or "bytes_from_gpu". */
int tegula_statistic(const char *name, int64_t *value);

/* ---- Sequences
 *
 * A tile-level call takes a sequence first. With one, the call only submits tasks, and calls on
 * the same matrices overlap until tegula_sequence_wait. With NULL it blocks.
 *
 * A failure, a bad argument included, cancels the later calls of its own sequence and no other.
 * What the cancelled calls would have written is undefined. A failed sequence stays failed. One
 * thread at a time may use a sequence. */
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
 * operands. Tiles stay on the GPU between calls, so the caller touches wrapped memory only between
 * an acquire and a release, or after destroying the matrix. */
typedef struct tegula_matrix tegula_matrix;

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

/* Each returns 0 for NULL. */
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

/* Has `fill` write every entry of A, tile by tile, in host memory. */
int tegula_fill(tegula_sequence *seq, tegula_matrix *A, tegula_tile_function *fill, void *user);

/* Copy between A and a column-major array of A's precision and size, in any kind of memory. The
 * array belongs to the sequence, and to this one call, until the wait. */
int tegula_copy_from_array(tegula_sequence *seq, const void *a, int64_t lda, tegula_matrix *A);
int tegula_copy_to_array(tegula_sequence *seq, tegula_matrix *A, void *a, int64_t lda);

/* ---- The array level
 *
 * Routines have the arguments and the output format of their LAPACK or BLAS namesakes, by value,
 * less workspace and info. A matrix may lie in malloc, pinned, managed or GPU memory; a call on
 * GPU or managed memory first waits for the work pending on that device. Entries that LAPACK
 * leaves alone stay bit for bit. Below, each tile-level call is followed by its array-level
 * forms, and A^H is the conjugate transpose. */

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

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
