/* Tegula's sparse matrices: their factors, their solvers and their modes. tegula.h includes this.
 */
#ifndef TEGULA_SPARSE_H
#define TEGULA_SPARSE_H

#ifndef TEGULA_H
#error "Include tegula.h instead."
#endif

/* ---- Sparse matrices
 *
 * One never changes. It has its own copy of the entries, and keeps another on a GPU that has room.
 */
typedef struct tegula_sparse tegula_sparse;

/* The type of the caller's indices, which count from 0. */
typedef enum { TEGULA_INT32 = 4, TEGULA_INT64 = 8 } tegula_index;

/* Row i has the entries from starts[i] up to starts[i + 1], and starts[0] is 0. The arrays may lie
 * in any kind of memory. Entries may be unsorted, and duplicates are summed. */
int tegula_sparse_from_csr(tegula_sparse **A, tegula_precision precision, int64_t m, int64_t n,
                           tegula_index index, const void *starts, const void *cols,
                           const void *values);

/* The same from `count` coordinates. */
int tegula_sparse_from_coo(tegula_sparse **A, tegula_precision precision, int64_t m, int64_t n,
                           int64_t count, tegula_index index, const void *rows, const void *cols,
                           const void *values);

/* The 5-point and 7-point stencils: 4 or 6 on the diagonal, and -1 for each neighbour in a grid
 * whose x runs fastest. They are positive definite. */
int tegula_sparse_laplacian_2d(tegula_sparse **A, tegula_precision precision, int64_t nx,
                               int64_t ny);
int tegula_sparse_laplacian_3d(tegula_sparse **A, tegula_precision precision, int64_t nx,
                               int64_t ny, int64_t nz);

/* Waits for the tasks that use it. Its solvers stay valid. NULL is ignored. */
int tegula_sparse_destroy(tegula_sparse *A);

/* The precision, m, n and the number of stored entries. Each returns 0 for NULL. */
tegula_precision tegula_sparse_precision(const tegula_sparse *A);
int64_t tegula_sparse_rows(const tegula_sparse *A);
int64_t tegula_sparse_cols(const tegula_sparse *A);
int64_t tegula_sparse_entries(const tegula_sparse *A);

/* Y = alpha op(A) X + beta Y. The first transposed product makes A's transpose, which is kept. */
int tegula_spmv(tegula_sequence *seq, tegula_trans trans, tegula_complex_double alpha,
                tegula_sparse *A, tegula_matrix *X, tegula_complex_double beta, tegula_matrix *Y);

/* ---- Factors of a square sparse matrix
 *
 * They are Cholesky's if A is Hermitian to rounding and definite, L D L^H or L D L^T if it is
 * otherwise Hermitian or symmetric, and else L U. They lie on a GPU if that has room and is the
 * quicker. One thread at a time may use them. All these calls block, and refuse a distributed
 * matrix. They may return: */
enum {
    TEGULA_STRUCTURALLY_SINGULAR = 1, /* no values in the places of A's non-zeros would do */
    TEGULA_NUMERICALLY_SINGULAR = 2,  /* to working precision, after scaling */
    TEGULA_NOT_FINITE = 3,            /* A or B holds NaN or Inf, or X overflows */
    TEGULA_NOT_CONVERGED = 4          /* the answer cannot be made accurate */
};

typedef struct tegula_factors tegula_factors;

/* Orders A, and finds what its factors will cost. It makes none yet. A's values guide the choice of
 * pivots, so they should be typical. */
int tegula_factors_create(tegula_factors **F, tegula_sparse *A);

/* Factors A, which has the pattern that F was created for. F keeps it, for checking solutions.
 * Factors that the memory cannot hold are refused at once. */
int tegula_factors_compute(tegula_factors *F, tegula_sparse *A);

/* Solves op(A) X = B, and refines X until its backward error is a few eps. X is not B. */
int tegula_factors_solve(tegula_factors *F, tegula_trans trans, tegula_matrix *B, tegula_matrix *X);

/* The counts of a Hermitian A's positive, negative and zero eigenvalues. This also works if A was
 * found numerically singular. */
int tegula_factors_inertia(tegula_factors *F, int64_t *positive, int64_t *negative, int64_t *zero);

/* det A = sign exp(logdet) */
int tegula_factors_logdet(tegula_factors *F, double *logdet, tegula_complex_double *sign);

/* Before the factors are computed, it has what is expected of them. */
typedef struct {
    tegula_method method;
    int gpus;        /* 0 if the cores do the work */
    int64_t entries; /* in L, and for L U in U too, with the zeros that fronts are padded with */
    int64_t bytes;   /* of the factors and their workspace */
    int64_t fronts;
    int64_t delayed; /* pivots that were put off to a later front, to be stable */
    double flops;
    double seconds;        /* that the plan expects a factorization to take */
    double backward_error; /* of the last solve's worst column */
} tegula_factors_report;

int tegula_factors_describe(const tegula_factors *F, tegula_factors_report *report);

/* NULL is ignored. */
int tegula_factors_destroy(tegula_factors *F);

/* ---- Modes: a few eigenpairs or singular triplets
 *
 * As many are found as V has columns. They block, refuse a distributed matrix, and may return the
 * statuses of the factors. The values lie on the host. A tolerance of 0 asks for all the accuracy
 * that the precision has. */
typedef enum {
    TEGULA_LOWEST = 'L',
    TEGULA_HIGHEST = 'H',
    TEGULA_LARGEST = 'M', /* in modulus */
    TEGULA_NEAREST = 'N'  /* to the shift */
} tegula_which;

/* A V = B V diag(w) and V^H B V = I, for a Hermitian A. B is NULL for the identity, or Hermitian
 * and positive semidefinite; it must be definite for the highest and the largest. w ascends. Each
 * pair has |A v - w B v| <= tolerance (|A| + |w| |B|) |v|. Where A is factored, as it is as a rule,
 * its inertia proves that none was missed. */
int tegula_sparse_modes(tegula_sparse *A, tegula_sparse *B, tegula_which which, double shift,
                        double tolerance, double *w, tegula_matrix *V);

/* A V = U diag(s), for the highest or the lowest singular values of any A. s descends. They come
 * from A^H A, so those below sqrt(eps) |A| have few correct digits. */
int tegula_sparse_triplets(tegula_sparse *A, tegula_which which, double tolerance, double *s,
                           tegula_matrix *U, tegula_matrix *V);

/* ---- Solvers
 *
 * A solver has a square operator, its settings, and what the last solve found. It keeps the
 * preconditioners and the factors that it has made. One thread at a time may use it. */
typedef struct tegula_solver tegula_solver;

/* `method` is as for tegula_solver_set. */
int tegula_solver_create(tegula_solver **solver, tegula_sparse *A, const char *method);

/* For a dense A, which is read at each solve and must last as long as the solver. */
int tegula_solver_create_dense(tegula_solver **solver, tegula_matrix *A, const char *method);

/* Sets y = A x, for two vectors of n entries in host memory. It may be called on any thread, but
 * one call at a time, and as a tegula_tile_function otherwise. */
typedef int tegula_operator_function(int64_t n, const void *x, void *y, void *user);

/* The same in the memory of the current CUDA device. It launches its work on `stream`, a
 * cudaStream_t, and must not wait for it. */
typedef int tegula_cuda_operator_function(int64_t n, const void *x, void *y, void *user,
                                          void *stream);

/* For an operator that has no matrix. `cuda` may be NULL. */
int tegula_solver_create_operator(tegula_solver **solver, tegula_precision precision, int64_t n,
                                  tegula_operator_function *cpu,
                                  tegula_cuda_operator_function *cuda, void *user,
                                  const char *method);

/* tegula_sparse_modes for a Hermitian operator, of V's precision and height. */
int tegula_operator_modes(tegula_operator_function *cpu, tegula_cuda_operator_function *cuda,
                          void *user, tegula_which which, double shift, double tolerance, double *w,
                          tegula_matrix *V);

/* NULL is ignored. */
int tegula_solver_destroy(tegula_solver *solver);

// clang-format off
/* Changes a setting; a NULL value restores the default, which is the first of a list.
 *
 *   method          auto, cg, minres, bicgstab, idr or gmres; or direct, for the factors above
 *   preconditioner  auto, none, jacobi, block-jacobi, ilu0 or ic0; the last three need a sparse A
 *   side            right or left; CG and MINRES have neither
 *   tolerance       on |b - A x| / |b| in the 2-norm; 1e-8, or 1e-5 in single precision
 *   max_iterations  for each right-hand side; by default 10 n, and at least 10000, for each attempt
 *   s               IDR's; 4
 *   restart         GMRES's; 30
 *   block_size      of block-jacobi, up to 32; 6
 *
 * auto factors a sparse A at once if that is quick and no tolerance is set. Otherwise it takes CG
 * for a Hermitian A and else BiCGSTAB, with Jacobi, and factors if that fails or is too slow. It
 * never factors if a preconditioner, a limit or an observer is set, or the factors would not fit.
 * Then it goes on with stronger iterations, and comes back to those that stalled. A method that is
 * named is tried on any matrix. An answer from factors is judged by its backward error, not by the
 * tolerance. */
int tegula_solver_set(tegula_solver *solver, const char *key, const char *value);

/* Copies a setting into value[size] as text, or one of the last solve's results:
 *
 *   iterations           the most that a right-hand side took; in BiCGSTAB one has two products
 *   residual             the largest |b - A x| / |b|, computed anew from x
 *   reason               "converged", or why the first that failed did. It begins with one of:
 *                        iteration limit, breakdown, stagnation, divergence, NaN, stopped,
 *                        unsymmetric matrix, indefinite matrix, indefinite preconditioner, no pivot,
 *                        no factors
 *   used_method          these two are what auto came to
 *   used_preconditioner
 *   used_factors         cholesky, ldl, lu or none
 *   factor_entries       how many entries those have */
// clang-format on
int tegula_solver_get(const tegula_solver *solver, const char *key, char *value, size_t size);

/* Makes the preconditioner "callback": functions that set y = M^-1 x. `cuda` may be NULL. */
int tegula_solver_set_preconditioner(tegula_solver *solver, tegula_operator_function *cpu,
                                     tegula_cuda_operator_function *cuda, void *user);

/* Hears of each iteration, counted from 1, and of the method's own estimate of its relative
 * residual. It runs on the caller's thread, up to 48 iterations late, and may use the array level
 * but not the tile level. A result other than 0 stops the solve. */
typedef int tegula_progress_function(int64_t iteration, double residual, void *user);

/* `progress` may be NULL. */
int tegula_solver_set_progress(tegula_solver *solver, tegula_progress_function *progress,
                               void *user);

/* Sees the n entries of the present x, in host memory, after each iteration; in GMRES, after each
 * restart. It runs as an operator's function does, and a result other than 0 fails the call. It
 * slows an iteration on the GPU much. */
typedef int tegula_observer_function(int64_t n, const void *x, void *user);

/* `observer` may be NULL. */
int tegula_solver_set_observer(tegula_solver *solver, tegula_observer_function *observer,
                               void *user);

/* Solves A X = B, column by column, from the guess in X. It blocks. Returns j if column j is the
 * first to miss the tolerance; X then has the best that was found, never worse than the guess.
 * That is by the residual; but where CG is cut short it is the last iterate, whose error is least.
 */
int tegula_solver_solve(tegula_solver *solver, tegula_matrix *B, tegula_matrix *X);

#endif
