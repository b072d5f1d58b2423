/* The reductions of reduction.h, a block of threads per column or per slab of one. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int THREADS = 128;

__device__ struct accumulator combined_in_block(enum reduction_kind kind, struct accumulator mine)
{
    __shared__ struct accumulator partial[THREADS];
    const unsigned me = threadIdx.x;
    partial[me] = mine;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (me < half)
            partial[me] = combined(kind, partial[me], partial[me + half]);
    }
    return partial[me]; /* the first thread's is the whole */
}

__global__ void __launch_bounds__(THREADS)
    reduce_kernel(struct reduction r, struct accumulator *parts)
{
    struct accumulator sum = accumulator(0, 0, 0);
    for (int64_t i = blockIdx.y * THREADS + threadIdx.x; i < r.in.rows; i += gridDim.y * THREADS)
        sum = combined(r.kind, sum, contribution(&r, i, blockIdx.x));
    sum = combined_in_block(r.kind, sum);
    if (threadIdx.x == 0 && parts)
        parts[blockIdx.x * gridDim.y + blockIdx.y] = sum;
    else if (threadIdx.x == 0)
        accumulate(&r, blockIdx.x, sum);
}

/* The columns of a transposed block lie side by side in memory, so a thread takes a slab of one. */
__global__ void __launch_bounds__(THREADS)
    across_kernel(struct reduction r, struct accumulator *parts)
{
    const int64_t j = blockIdx.x * int64_t{THREADS} + threadIdx.x;
    if (j >= r.out.cols)
        return;
    struct accumulator sum = accumulator(0, 0, 0);
    for (int64_t i = blockIdx.y; i < r.in.rows; i += gridDim.y)
        sum = combined(r.kind, sum, contribution(&r, i, j));
    if (parts)
        parts[j * gridDim.y + blockIdx.y] = sum;
    else
        accumulate(&r, j, sum);
}

__global__ void __launch_bounds__(THREADS)
    slabs_kernel(struct reduction r, unsigned slabs, const struct accumulator *parts)
{
    struct accumulator sum = accumulator(0, 0, 0);
    for (unsigned k = threadIdx.x; k < slabs; k += THREADS)
        sum = combined(r.kind, sum, parts[blockIdx.x * slabs + k]);
    sum = combined_in_block(r.kind, sum);
    if (threadIdx.x == 0)
        accumulate(&r, blockIdx.x, sum);
}

} // namespace

static bool goes_across(const struct reduction *r)
{
    return r->in.transposed && r->out.cols >= THREADS;
}

/* A few long columns would leave most of the GPU idle. */
int reduction_slabs(const struct reduction *r)
{
    constexpr int64_t SHORTEST_SLAB = 4096, SHORTEST_ACROSS = 32, BLOCKS = 2048;
    const int64_t slabs = goes_across(r)
                              ? min64(r->in.rows / SHORTEST_ACROSS, BLOCKS * THREADS / r->out.cols)
                              : min64(r->in.rows / SHORTEST_SLAB, BLOCKS / r->out.cols);
    return slabs > 3 ? static_cast<int>(slabs) : 1;
}

int launch_reduce(void *stream, const struct reduction *r, void *parts)
{
    const unsigned columns = static_cast<unsigned>(r->out.cols), slabs = reduction_slabs(r);
    const int status = launch(goes_across(r) ? across_kernel : reduce_kernel,
                              dim3(goes_across(r) ? blocks_for(columns, THREADS) : columns, slabs),
                              THREADS, stream, *r, static_cast<struct accumulator *>(parts));
    return status || !parts ? status
                            : launch(slabs_kernel, columns, THREADS, stream, *r, slabs,
                                     static_cast<const struct accumulator *>(parts));
}
