/* How some rows of a sparse matrix lie in two tiles, one of integers and one of values. This header
 * is C and CUDA C++. */
#ifndef TEGULA_TILES_SPARSE_SHAPE_H
#define TEGULA_TILES_SPARSE_SHAPE_H

#include "scheduler/base/common.h"

/* CSR's integers are the rows' starts, the columns, and the first row of each chunk. A chunk is so
 * many steps of a walk that takes either an entry or the end of a row, so that all are equal work.
 *
 * SELL-P's are the starts of slices of SLICE rows, and the columns. A slice is column-major and as
 * wide as its longest row; padding has the column -1. */
enum { CHUNK_STEPS = 2048, SLICE = 32 };

/* Cores sum over so many rows at once, and add those sums almost exactly. So blocks that begin at
 * multiples of it give the same sums however many they are. */
enum { ROWS_AT_ONCE = 128 };

struct sparse_shape {
    bool sliced;
    int64_t rows, entries;      /* padding counts */
    int64_t own;                /* a column from this one on is a ghost: another block's */
    int64_t cols_at, chunks_at; /* among the integers */
    int64_t integers;
};

static inline int64_t count_chunks(int64_t rows, int64_t entries)
{
    return divide_up(rows + entries, CHUNK_STEPS);
}

static inline struct sparse_shape sparse_shape(bool sliced, int64_t rows, int64_t own,
                                               int64_t entries)
{
    const int64_t cols_at = round_up((sliced ? divide_up(rows, SLICE) : rows) + 1, SLICE),
                  chunks_at = cols_at + entries;
    const struct sparse_shape shape = {sliced,
                                       rows,
                                       entries,
                                       own,
                                       cols_at,
                                       chunks_at,
                                       chunks_at + (sliced ? 0 : count_chunks(rows, entries) + 1)};
    return shape;
}

#endif
