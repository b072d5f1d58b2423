/* Our own CUDA kernels. Each function launches on the stream and returns CUDA's status. */
#ifndef TEGULA_CODELETS_CUDA_KERNELS_H
#define TEGULA_CODELETS_CUDA_KERNELS_H

#include "codelets/entrywise.h"

#ifdef __cplusplus
extern "C" {
#endif

int launch_entrywise(void *stream, const struct entrywise *e);
int launch_reduce(void *stream, const struct reduction *r);
int launch_check_diagonal(void *stream, const struct diagonal_check *check, int64_t *info);

/* B = alpha T^-1 B by substitution, a thread per column of B. Meant for a small T. */
int launch_substitute(void *stream, enum uplo uplo, enum diag diag, struct number alpha,
                      struct block t, struct block b);

/* For a stack of `rows` rows. `moves` has room for four integers per pivot, and `buffer` for two
 * rows. */
int launch_interchange(void *stream, const struct interchanges *swaps, struct block stack,
                       int64_t rows, void *moves, void *buffer);

/* A plain panel that is being factored strip by strip. The mailbox is workspace that is
 * zero at first, as are the last two members. */
struct lu_panel {
    struct block a;
    int *pivots;
    void *mailbox;
    int most_blocks;
    int threads;
};

enum { LU_STRIP_WIDTH = 16, LU_STRIP_ROW_BYTES = 128, LU_MAILBOX_BYTES = 54 << 10 };
#define LU_STRIP_COLUMNS(entry_bytes)                                                              \
    ((entry_bytes) > 8 ? LU_STRIP_WIDTH / 2 : LU_STRIP_WIDTH) /* at most */

/* Factors the columns from `first` on, below the diagonal, and swaps rows across the whole panel.
 */
int launch_lu_strip(void *stream, struct lu_panel *panel, int64_t first, int64_t width);

enum { SIGNED_LU_ORDER = 32 }; /* at most */
int launch_signed_lu(void *stream, struct block a, struct block signs);

#ifdef __cplusplus
}
#endif

#endif
