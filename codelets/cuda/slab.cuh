/* For a panel in one cooperative launch, in which each block of threads has a slab of rows. */
#ifndef TEGULA_CODELETS_CUDA_SLAB_CUH
#define TEGULA_CODELETS_CUDA_SLAB_CUH

#include "codelets/cuda/launch.cuh"

#include <cooperative_groups.h>

struct Slab {
    int rows, height; /* of all, and of each */

    __device__ int start() const
    {
        return blockIdx.x * height;
    }

    __device__ int end() const
    {
        return min(rows, start() + height);
    }
};

/* Calls use(i, sum) for each of the block's rows, with the sum of a(i, j) x(j) for j below `count`.
 * `partial` has an entry for each thread. */
template <int THREADS, typename T, typename X, typename Use>
__device__ void multiply_slab(Slab slab, T *partial, Strided<T> a, int count, X x, Use use)
{
    constexpr int AT_ONCE = sizeof(T) > 8 ? 4 : 8, ROWS = 128;
    const int height = min(slab.height, ROWS), groups = THREADS / height,
              group = threadIdx.x / height, end = slab.end();
    for (int top = slab.start(); top < end; top += height) {
        const int i = top + threadIdx.x % height;
        T sum = T();
        for (int j = i < end && group < groups ? group : count; j < count; j += AT_ONCE * groups) {
            T entries[AT_ONCE], factors[AT_ONCE];
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++) {
                const bool is_inside = j + k * groups < count;
                entries[k] = is_inside ? a(i, j + k * groups) : T();
                factors[k] = is_inside ? x(j + k * groups) : T();
            }
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++)
                sum = plus_product(sum, entries[k], factors[k]);
        }
        partial[threadIdx.x] = sum;
        __syncthreads();
        if (group == 0 && i < end) {
#pragma unroll 4
            for (int g = 1; g < groups; g++)
                sum = sum + partial[g * height + threadIdx.x];
            use(i, sum);
        }
        __syncthreads();
    }
}

/* The kernel's first parameter is its Slab. Where the process has only a part of the GPU, fewer
 * blocks take higher slabs. */
template <typename Kernel, typename... Arguments>
static int launch_on_slabs(Kernel kernel, int threads, int rows, int most_blocks, void *stream,
                           Arguments... arguments)
{
    int error = cudaErrorCooperativeLaunchTooLarge;
    for (; error == cudaErrorCooperativeLaunchTooLarge && most_blocks > 0; most_blocks /= 2) {
        const Slab slab = {
            rows, static_cast<int>(max64(WARP, round_up(divide_up(rows, most_blocks), 16)))};
        error = launch_together(kernel, blocks_for(rows, slab.height), threads, 0, stream, slab,
                                arguments...);
    }
    return error;
}

#endif
