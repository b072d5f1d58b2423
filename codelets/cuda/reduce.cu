/* The reductions of reduction.h, a block of threads per column. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int THREADS = 128;

__global__ void __launch_bounds__(THREADS) reduce_kernel(struct reduction r)
{
    __shared__ struct accumulator partial[THREADS];
    const unsigned me = threadIdx.x;
    struct accumulator sum = accumulator(0, 0, 0);
    for (int64_t i = me; i < r.in.rows; i += THREADS)
        sum = combined(r.kind, sum, contribution(&r, i, blockIdx.x));
    partial[me] = sum;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (me < half)
            partial[me] = combined(r.kind, partial[me], partial[me + half]);
    }
    if (me == 0)
        accumulate(&r, blockIdx.x, partial[0]);
}

} // namespace

int launch_reduce(void *stream, const struct reduction *r)
{
    return launch(reduce_kernel, static_cast<unsigned>(r->out.cols), THREADS, stream, *r);
}
