/* The operations of entry_rules.h, a thread per entry. */
#include "codelets/cuda/launch.cuh"

namespace
{

/* A block of threads covers squares of the output, so a transposed input is read in whole lines
 * too. */
constexpr int SIDE = 32, LINES_AT_ONCE = 8, MOST_BLOCKS_ACROSS = 65535;

__global__ void __launch_bounds__(SIDE *LINES_AT_ONCE)
    entrywise_kernel(struct entrywise e, int64_t length, int64_t lines)
{
    const int64_t k = blockIdx.x * int64_t{SIDE} + threadIdx.x;
    for (int64_t first = blockIdx.y * int64_t{SIDE}; first < lines && k < length;
         first += gridDim.y * int64_t{SIDE})
        for (int64_t line = first + threadIdx.y; line < first + SIDE && line < lines;
             line += LINES_AT_ONCE)
            entrywise_apply(&e, e.out.transposed ? line : k, e.out.transposed ? k : line);
}

__global__ void check_diagonal_kernel(struct diagonal_check check, int order, int64_t *info)
{
    __shared__ int first;
    if (threadIdx.x == 0)
        first = order;
    __syncthreads();
    for (int k = static_cast<int>(threadIdx.x); k < order; k += static_cast<int>(blockDim.x))
        if (is_defective(&check, k))
            atomicMin(&first, k);
    __syncthreads();
    if (threadIdx.x == 0 && first < order)
        *info = check.offset + first + 1;
}

__global__ void trti2_kernel(struct block l, enum diag diag, struct block inverse)
{
    invert_column(&l, diag, &inverse, threadIdx.x);
}

} // namespace

int launch_entrywise(void *stream, const struct entrywise *e)
{
    const int64_t length = e->out.transposed ? e->out.cols : e->out.rows;
    const int64_t lines = e->out.transposed ? e->out.rows : e->out.cols;
    return launch(entrywise_kernel,
                  dim3(blocks_for(length, SIDE), blocks_for(lines, SIDE, MOST_BLOCKS_ACROSS)),
                  dim3(SIDE, LINES_AT_ONCE), stream, *e, length, lines);
}

int launch_trti2(void *stream, enum diag diag, struct block l, struct block inverse)
{
    return launch(trti2_kernel, 1, static_cast<unsigned>(l.rows), stream, l, diag, inverse);
}

int launch_check_diagonal(void *stream, const struct diagonal_check *check, int64_t *info)
{
    return launch(check_diagonal_kernel, 1, 256, stream, *check,
                  static_cast<int>(min64(check->a.rows, check->a.cols)), info);
}
