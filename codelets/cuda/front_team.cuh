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

__device__ inline pick better(pick a, pick b)
{
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

__device__ inline pick best_in_team(pick own)
{
    __shared__ pick of_warps[MOST_THREADS / WARP];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        own = better(own, {from_opposite(own.size, distance), from_opposite(own.row, distance)});
    if (threadIdx.x % WARP == 0)
        of_warps[threadIdx.x / WARP] = own;
    __syncthreads();
    for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
        own = better(own, of_warps[warp]);
    __syncthreads();
    return own;
}

/* A front, and the first row or column of a strip. */
struct Strip {
    int32_t number;
    const front *f;
    int start;

    __device__ Strip(const front_work &w, int64_t place)
    {
        const int32_t *index = reinterpret_cast<const int32_t *>(w.on[OF_INDEX].data),
                      *pair = index + w.task.forest.strips + 2 * place;
        number = pair[0];
        f = reinterpret_cast<const front *>(index) + number;
        start = pair[1] * FRONT_STRIP;
    }
};

/* Few fronts need many threads each to fill the GPU, and many are best left to a warp each. */
inline unsigned threads_for(int64_t fronts, int64_t useful)
{
    constexpr int64_t FILLING = 1 << 18;
    return static_cast<unsigned>(
        round_up(max64(1, min64(min64(useful, MOST_THREADS), FILLING / fronts)), WARP));
}

/* Where the fronts of a solve have their panels, and may count their finished strips. */
struct Route {
    int32_t start, count; /* of the fronts, and of the groups */
    int *progress;
    struct {
        int32_t end, ld; /* the second is 0 unless it is alone */
        char *panels;
    } groups[MOST_SWEPT];

    void add(const front_group &g, block panels)
    {
        start = count > 0 ? start : g.start;
        groups[count++] = {g.end, static_cast<int32_t>(g.is_alone ? panels.ld : 0), panels.data};
    }

    __device__ int *progress_of(const front_work &w, int32_t number, int column) const
    {
        return progress + (number - start) * w.task.columns + column;
    }

    __device__ int group_of(Strip s) const
    {
        int low = 0;
        for (int high = count - 1; low < high;) {
            const int middle = (low + high) / 2;
            if (groups[middle].end <= s.number)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    template <typename Panel> __device__ Panel located(const front_work &w, Strip s, Panel p) const
    {
        const auto own = groups[group_of(s)];
        p.a = reinterpret_cast<decltype(p.a)>(own.panels) + s.f->panel;
        p.ld = own.ld ? own.ld : panel_height(w.task.forest.kind, s.f);
        return p;
    }
};

/* FORWARD, BACKWARD or DELIVER on one level's fronts. */
int solve_level(void *stream, const front_work &work, const Route &route, front_level level);

#endif
