/* Our own CUDA kernels. Each function launches on the stream and returns CUDA's status. */
#ifndef TEGULA_CODELETS_CUDA_KERNELS_H
#define TEGULA_CODELETS_CUDA_KERNELS_H

#include "codelets/band.h"
#include "codelets/batch/run.h"
#include "codelets/bisection.h"
#include "codelets/entry_rules.h"
#include "codelets/guarded_solve.h"
#include "codelets/residual.h"
#include "codelets/residues.h"
#include "codelets/secular.h"
#include "codelets/sparse.h"
#include "scheduler/model/member_limits.h"

#ifdef __cplusplus
extern "C" {
#endif

int launch_entrywise(void *stream, const struct entrywise *e);
int launch_entrywise_batch(void *stream, const struct entrywise *first, const struct batch *batch);

/* With more than one slab, `parts` has an accumulator for each in each column. */
int reduction_slabs(const struct reduction *r);
int launch_reduce(void *stream, const struct reduction *r, void *parts);

int launch_trti2(void *stream, enum diag diag, struct block l, struct block inverse);
int launch_check_diagonal(void *stream, const struct diagonal_check *check, int64_t *info);

/* B = alpha T^-1 B by substitution. */
enum { SUBSTITUTION_ORDER = 128 }; /* of T, at most */
int launch_substitute(void *stream, enum uplo uplo, enum diag diag, struct number alpha,
                      struct block t, struct block b);

/* X = T^-1 X, for one or two columns. The mailbox is zero at first. */
int64_t trsv_mailbox_bytes(struct block x);
int launch_trsv(void *stream, enum uplo uplo, enum diag diag, struct block t, struct block x,
                void *mailbox);

/* Nothing is transposed. A smaller A cannot keep it busy. */
enum { GEMV_ROWS = 16384, GEMV_COLS = 128 };
int launch_gemv(void *stream, int multiprocessors, struct number alpha, struct block a,
                struct block x, struct number beta, struct block y);

int launch_residual(void *stream, const struct residual *r);

/* sums[0] is as high as A and has a column per SYMV_COLS of its columns; sums[1] has a row per
 * column of A and a column per SYMV_ROWS of its rows. */
enum { SYMV_ROWS = 256, SYMV_COLS = 64 };
int launch_symv(void *stream, const struct two_sided *s, const struct block sums[2]);

/* For a stack of `rows` rows. `moves` has room for four integers per pivot, and `buffer` for two
 * entries per pivot in as many columns as the first function says. */
int64_t interchange_buffer_columns(struct block stack);
int launch_interchange(void *stream, const struct interchanges *swaps, struct block stack,
                       int64_t rows, void *moves, void *buffer);

/* What the current GPU allows the two base cases of getrf. */
struct lu_limits {
    int most_blocks, threads;
    int64_t cluster_rows;
};
int find_lu_strip_limits(enum precision precision, struct lu_limits *limits);
int64_t find_lu_cluster_rows(enum precision precision);

/* A plain panel that is being factored strip by strip. The mailbox is workspace that is zero at
 * first; a cluster needs none. */
struct lu_panel {
    struct block a;
    int *pivots;
    void *mailbox;
    struct lu_limits limits;
};

enum { LU_STRIP_WIDTH = 16, LU_STRIP_ROW_BYTES = 128, LU_MAILBOX_BYTES = 54 << 10 };
#define LU_STRIP_COLUMNS(entry_bytes) ((entry_bytes) > 8 ? LU_STRIP_WIDTH / 2 : LU_STRIP_WIDTH)
#define LU_CLUSTER_COLUMNS(entry_bytes) (2 * LU_STRIP_COLUMNS(entry_bytes))

/* Each factors at most that many columns from `first` on, below the diagonal, and swaps rows across
 * the whole panel. */
int launch_lu_strip(void *stream, const struct lu_panel *panel, int64_t first, int64_t width);
int launch_lu_cluster(void *stream, const struct lu_panel *panel, int64_t first, int64_t width);

/* Factors the lower triangle at the top of a block, and solves for the rows below it. If there
 * are any, its columns are a multiple of 64. `counters` are zero before and after. */
enum { CHOLESKY_ROWS = 1 << 17, COUNTER_BYTES = 9 << 10 }; /* at most; at least */
int launch_cholesky(void *stream, struct block a, void *counters);

/* A plain panel that gets its Householder QR strip by strip. The mailbox is zero at first. */
struct qr_panel {
    struct block a, t;
    void *mailbox;
    int multiprocessors, shared_bytes; /* of the GPU, and that a block may have */
    double negligible;
};

enum { QR_MAILBOX_BYTES_PER_ENTRY_BYTE = 2 * 65 * 128 * 2 };

/* Factors at most qr_strip_width columns from `first` on, and writes their part of T's diagonal. */
int64_t qr_strip_width(const struct qr_panel *panel);
int launch_qr_strip(void *stream, const struct qr_panel *panel, int64_t first, int64_t width);

enum { SIGNED_LU_ORDER = 32 }; /* at most */
int launch_signed_lu(void *stream, struct block a, struct block signs);

int launch_latrs(void *stream, const struct guarded_solve *solve);

/* `counters` are one integer more than there are sweeps, zero at first. */
int launch_chase(void *stream, int multiprocessors, const struct chase *chase, void *counters);

/* `blocks` is workspace of so many entries, in the precision of the arithmetic. `counters` are so
 * many integers, zero at first. */
int64_t sweep_block_entries(struct block v);
int64_t sweep_counters(struct block v, struct block c);
int launch_apply_sweeps(void *stream, bool adjoint, struct block v, struct block c,
                        struct block blocks, void *counters);

/* `work` has leaf_work doubles for each. */
int launch_solve_leaves(void *stream, const struct leaves *leaves, void *work);
int launch_merge_rows(void *stream, const struct merge *merge, enum merge_phase phase,
                      int64_t first, int64_t count);
int launch_bisect(void *stream, const struct bisection *b);
int launch_merge_matrix(void *stream, const struct merge *merge, int64_t row, int64_t col,
                        struct block part);

/* On the current GPU. The launchers take its answer as `early`. */
bool can_launch_early(void);

/* For CSR, `carries` has an entry for each chunk and column. Slices take no guard. */
int launch_spmv(void *stream, bool early, const struct sparse_product *product, void *carries);
int launch_copy_indexed(void *stream, const struct indexed_copy *copy);

/* `counters` are zeros, twice as many bytes as an entry for each row and one more. */
int launch_sptrsv(void *stream, const struct sparse_solve *solve, void *counters);

/* A product must be in slices, and a step needs a sum. */
int launch_vector_pass(void *stream, int multiprocessors, bool early,
                       const struct vector_pass *pass);
int launch_scalar_work(void *stream, const struct scalar_work *work);

/* How a run's members are dealt out to threads. */
struct batch_shape {
    int lanes, depth, threads, most_shared_bytes;
    int64_t blocks, shared_bytes;
    int64_t memory; /* entries of workspace, if shared memory is too small */
};

struct batch_shape batch_shape_for(const struct batch_run *run, int multiprocessors,
                                   int most_shared_bytes);
int launch_batch(void *stream, const struct batch_run *run, struct batch_shape shape, void *memory,
                 int64_t *info);

/* The same in blocks, for at most so many members. Each needs blocked_bytes of `memory`. */
enum { BLOCKED_MEMBERS = 65535 };
struct blocked_gpu {
    int multiprocessors, shared_bytes; /* that a block may have */
    bool early;
};

int64_t blocked_bytes(const struct batch_run *run);
int launch_blocked(void *stream, struct blocked_gpu gpu, const struct batch_run *run, void *memory,
                   int64_t *info);

/* ---- codelets/residues.h. A piece of a stack holds the vectors' terms from `first` on. */

/* The lengths of every vector, for one slice of the terms after another. */
enum { SLICE_TERMS = 512 };
struct sliced_lengths {
    struct lengths *whole, *clipped;
    int slices, vectors, terms;
};

/* Sets those from `slice` on: the whole ones, or given all of those the clipped ones. */
int launch_measure(void *stream, struct block piece, int slice, bool clips,
                   const struct sliced_lengths *lengths);
int launch_find_units(void *stream, const struct basis *basis, const struct sliced_lengths *lengths,
                      double *units);
int launch_convert(void *stream, const struct basis *basis, struct block piece, int64_t first,
                   int64_t terms, const struct planes *out);

/* The planes' products from (row, col) on, side by side, without tensor cores. */
int launch_plane_sums(void *stream, int planes, const struct residue_product *p, int64_t row,
                      int64_t col, struct block sums);

/* Finishes the part of C from (row, col) on, given the planes' products side by side. */
int launch_recombine(void *stream, const struct basis *basis, const struct residue_product *product,
                     int64_t row, int64_t col, struct block sums);

/* The whole product in one launch, if the present GPU has the code for that. The workspace must be
 * aligned to 16 bytes. */
bool can_fuse_residues(void);
int64_t fused_workspace_bytes(const struct basis *basis, struct block c, int multiprocessors);
int launch_gemm_int8(void *stream, int multiprocessors, const struct basis *basis,
                     const struct residue_product *product, void *workspace);

#ifdef __cplusplus
}
#endif

#endif
