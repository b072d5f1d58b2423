/* What codelets/fronts/team.h needs on a GPU, where a team is a block of threads. */
#ifndef TEGULA_CODELETS_CUDA_FRONT_TEAM_CUH
#define TEGULA_CODELETS_CUDA_FRONT_TEAM_CUH

#include "codelets/cuda/fronts.h"
#include "codelets/cuda/launch.cuh"

constexpr int MOST_THREADS = 512, TILE_THREADS = 256;

#define GENERIC static __device__ __forceinline__
#define NARROWED(z) narrowed<T>(z)
#define WIDENED(x) widened(x)
#define FOR_RANGE(i, start, end, own, all)                                                         \
    for (int i = (start) + static_cast<int>(own), i##_end = (end); i < i##_end; i += (all))
#define FOR_TEAM(i, start, end) FOR_RANGE(i, start, end, threadIdx.x, blockDim.x)
#define FOR_COLUMNS(j, start, end) FOR_RANGE(j, start, end, threadIdx.x / WARP, blockDim.x / WARP)
#define FOR_LANES(i, start, end) FOR_RANGE(i, start, end, threadIdx.x % WARP, WARP)
#define inner_update(w, f) (reinterpret_cast<T *>((w)->on[OF_OTHERS].data) + (f)->update)

/* Sizes are not negative, so their bits have their order. */
__device__ inline void note_size(double *place, double size)
{
    if (size > fresh(*place))
        atomicMax(reinterpret_cast<long long *>(place), __double_as_longlong(size));
}

/* This block's front, and the first row or column of its strip. */
struct Strip {
    const front *f;
    int start;

    __device__ Strip(const front_work &w, int64_t first)
    {
        const int32_t *index = reinterpret_cast<const int32_t *>(w.on[OF_INDEX].data),
                      *pair = index + w.task.forest.strips + 2 * (first + blockIdx.x);
        f = reinterpret_cast<const front *>(index) + pair[0];
        start = pair[1] * FRONT_STRIP;
    }
};

#define KERNEL(name, threads)                                                                      \
    template <typename T>                                                                          \
    __global__ void __launch_bounds__(threads)                                                     \
        name(const __grid_constant__ front_work w, int64_t first)

/* Few fronts need many threads each to fill the GPU, and many are best left to a warp each. */
inline unsigned threads_for(int64_t fronts, int64_t useful)
{
    constexpr int64_t FILLING = 1 << 18;
    return static_cast<unsigned>(
        round_up(max64(1, min64(min64(useful, MOST_THREADS), FILLING / fronts)), WARP));
}

/* FORWARD, BACKWARD or DELIVER on a group's lowest levels. If there are others, they are a sweep's
 * counters, in which FORWARD tells which fronts it has finished. */
int solve_by_levels(void *stream, const front_work &work, int64_t levels);

#endif
