/* Divide and conquer. A large merge has a launch per phase, and a warp per row. A leaf has a block
 * of threads. */
#include "codelets/cuda/launch.cuh"
#include "codelets/leaf.h"

namespace
{

constexpr int THREADS = 256, LEAF_THREADS = 2 * LARGEST_LEAF, COLUMNS_PER_BLOCK = 16;

__global__ void __launch_bounds__(THREADS) rows_kernel(struct merge merge, enum merge_phase phase,
                                                       int team_size, int64_t first, int64_t count)
{
    const int64_t index = (blockIdx.x * int64_t{THREADS} + threadIdx.x) / team_size;
    if (index < count)
        merge_row(&merge, phase, {static_cast<int>(threadIdx.x) % team_size, team_size},
                  first + index);
}

__global__ void __launch_bounds__(THREADS)
    matrix_kernel(struct merge merge, int64_t row, int64_t col, struct block part)
{
    const int64_t i = blockIdx.x * int64_t{THREADS} + threadIdx.x,
                  first = blockIdx.y * int64_t{COLUMNS_PER_BLOCK};
    for (int64_t j = first; j < first + COLUMNS_PER_BLOCK && j < part.cols && i < part.rows; j++)
        entry_put(&part, i, j, number(merge_entry(&merge, row + i, col + j), 0));
}

__global__ void __launch_bounds__(LEAF_THREADS) leaves_kernel(struct leaves leaves, double *work)
{
    solve_leaf(&leaves, blockIdx.x * leaves.order, {static_cast<int>(threadIdx.x), LEAF_THREADS},
               work + blockIdx.x * leaf_work(leaves.order));
}

/* The small values' warps lie together, and leave most multiprocessors to other work. */
__global__ void __launch_bounds__(THREADS) bisect_kernel(struct bisection b)
{
    const int64_t k = (blockIdx.x * int64_t{THREADS} + threadIdx.x) / WARP;
    if (k < b.order)
        bisect(&b, {static_cast<int>(threadIdx.x) % WARP, WARP}, k);
}

} // namespace

int launch_bisect(void *stream, const struct bisection *b)
{
    return launch(bisect_kernel, blocks_for(b->order * WARP, THREADS), THREADS, stream, *b);
}

int launch_solve_leaves(void *stream, const struct leaves *leaves, void *work)
{
    return launch(leaves_kernel, blocks_for(leaves->spectrum.rows, leaves->order), LEAF_THREADS,
                  stream, *leaves, static_cast<double *>(work));
}

int launch_merge_rows(void *stream, const struct merge *merge, enum merge_phase phase,
                      int64_t first, int64_t count)
{
    const int team_size = phase <= DEFLATE ? 1 : WARP;
    return launch(rows_kernel, blocks_for(count * team_size, THREADS), THREADS, stream, *merge,
                  phase, team_size, first, count);
}

int launch_merge_matrix(void *stream, const struct merge *merge, int64_t row, int64_t col,
                        struct block part)
{
    return launch(matrix_kernel,
                  dim3(blocks_for(part.rows, THREADS), blocks_for(part.cols, COLUMNS_PER_BLOCK)),
                  THREADS, stream, *merge, row, col, part);
}
