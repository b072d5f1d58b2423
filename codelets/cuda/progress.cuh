/* A counter through which one block tells others how far it has come */
#ifndef TEGULA_CODELETS_CUDA_PROGRESS_CUH
#define TEGULA_CODELETS_CUDA_PROGRESS_CUH

#include <climits>
#include <cuda/atomic>

constexpr int FINISHED = INT_MAX;

/* After a barrier of the threads whose writes it covers. */
__device__ inline void announce(int &counter, int progress)
{
    cuda::atomic_ref<int, cuda::thread_scope_device>(counter).store(progress,
                                                                    cuda::memory_order_release);
}

/* Likewise, where several blocks each add one. */
__device__ inline void count_up(int &counter)
{
    cuda::atomic_ref<int, cuda::thread_scope_device>(counter).fetch_add(1,
                                                                        cuda::memory_order_release);
}

/* `seen` is what the last wait for that counter found. */
__device__ inline void await(int &counter, int progress, int &seen)
{
    while (seen < progress)
        seen = cuda::atomic_ref<int, cuda::thread_scope_device>(counter).load(
            cuda::memory_order_acquire);
}

/* The next number, for the whole block. One that has a number is running. */
__device__ inline int take_ticket(int &counter)
{
    __shared__ int ticket;
    __syncthreads();
    if (threadIdx.x == 0)
        ticket = atomicAdd(&counter, 1);
    __syncthreads();
    return ticket;
}

#endif
