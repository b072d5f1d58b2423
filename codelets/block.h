/* A block is what a kernel's body sees of an operand. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_BLOCK_H
#define TEGULA_CODELETS_BLOCK_H

#include "scheduler/base/common.h"

#ifdef __CUDACC__
#define ANYWHERE static inline __host__ __device__
#else
#define ANYWHERE static inline
#endif

/* Among a GPU's block of threads. A core works alone. */
ANYWHERE void block_barrier(void)
{
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
}

enum side { LEFT = 'L', RIGHT = 'R' };
enum diag { NON_UNIT = 'N', UNIT = 'U' };

/* Column-major memory, seen transposed or conjugated. Sizes are those after the transposition. */
struct block {
    char *data;
    int64_t rows, cols, ld;
    enum precision precision;
    bool transposed, conjugated;
    const struct block *below; /* the rest of an operand that is a stack of tiles */
};

static inline enum uplo flip(enum uplo uplo)
{
    return uplo == LOWER ? UPPER : uplo == UPPER ? LOWER : GENERAL;
}

static inline struct block transposed(struct block a)
{
    const int64_t rows = a.rows;
    a.rows = a.cols;
    a.cols = rows;
    a.transposed = !a.transposed;
    return a;
}

static inline struct block adjoined(struct block a)
{
    a.conjugated = is_complex(a.precision) && !a.conjugated;
    return transposed(a);
}

/* Bytes from an entry to the one below it, and to the one on its right. */
static inline int64_t row_stride(struct block a)
{
    return entry_size(a.precision) * (a.transposed ? a.ld : 1);
}

static inline int64_t col_stride(struct block a)
{
    return row_stride(transposed(a));
}

static inline struct block part(struct block a, int64_t row, int64_t col, int64_t rows,
                                int64_t cols)
{
#ifndef __clang_analyzer__ /* which would conclude that any block may lack data */
    if (a.data)
#endif
        a.data += row * row_stride(a) + col * col_stride(a);
    a.rows = rows;
    a.cols = cols;
    a.below = NULL;
    return a;
}

/* Rows, or columns, from `start` up to `end`. */
static inline struct block row_part(struct block a, int64_t start, int64_t end)
{
    return part(a, start, 0, end - start, a.cols);
}

static inline struct block col_part(struct block a, int64_t start, int64_t end)
{
    return part(a, 0, start, a.rows, end - start);
}

/* The diagonal of a plain square block, as a column. */
static inline struct block diagonal_part(struct block a)
{
    a.ld++;
    return transposed(row_part(a, 0, 1));
}

#endif
