/* codelets/pivoting/ on a GPU. The panel is one cooperative launch. */
#include "codelets/cuda/pivoting_kernels.h"
#include "codelets/cuda/slab.cuh"

namespace
{

constexpr int THREADS = 512, WARPS = THREADS / WARP;

/* All lanes get it. Among equals the lowest row wins. */
__device__ finding best_in_warp(finding f)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        const double largest = from_opposite(f.largest, distance);
        const int row = from_opposite(f.row, distance);
        f.beyond = fmax(f.beyond, from_opposite(f.beyond, distance));
        if (largest > f.largest || (largest == f.largest && row < f.row))
            f.largest = largest, f.row = row;
    }
    return f;
}

#define GENERIC static __device__ __forceinline__
#define NARROWED(z) narrowed<T>(z)
#define WIDENED(x) widened(x)
#define FRESH(x) fresh(x)
#define FOR_OWN_ROWS(team, i)                                                                      \
    for (int i = (team).slab.start() + threadIdx.x; i < (team).slab.end(); i += THREADS)
#define IN_OWN_ROW(team, i)                                                                        \
    if ((i) >= (team).slab.start() && (i) < (team).slab.end() &&                                   \
        ((i) - (team).slab.start()) % THREADS == threadIdx.x)
#define FOR_IN_BLOCK(j, count) for (int j = threadIdx.x; j < (count); j += THREADS)
#define FOR_IN_ALL(i, rows, j, cols)                                                               \
    for (unsigned e = blockIdx.x * THREADS + threadIdx.x;                                          \
         e < static_cast<unsigned>((rows) * (cols)); e += gridDim.x * THREADS)                     \
        if (const int i = e % (rows), j = e / (rows); i >= 0 && j >= 0)

template <typename T> struct Panel {
    struct panel_team {
        Slab slab;
        T *partial;
        finding *of_warps, *posts;
    };

    GENERIC void meet(panel_team)
    {
        cooperative_groups::this_grid().sync();
    }

    /* Each of the first threads has something, and all get the best. */
    GENERIC finding best_in_block(finding own, int count, finding *of_warps)
    {
        const int warps = min(WARPS, (count + WARP - 1) / WARP);
        if (threadIdx.x < warps * WARP) {
            own = best_in_warp(own);
            if (threadIdx.x % WARP == 0)
                of_warps[threadIdx.x / WARP] = own;
        }
        __syncthreads();
        own = of_warps[0];
        for (int k = 1; k < warps; k++) {
            own.beyond = fmax(own.beyond, of_warps[k].beyond);
            if (of_warps[k].largest > own.largest)
                own.largest = of_warps[k].largest, own.row = of_warps[k].row;
        }
        return own;
    }

    /* Searches take turns at two sets of posts, since a slow block may still be reading the last.
     */
    GENERIC finding agree(panel_team t, int search, finding own)
    {
        finding *const posts = t.posts + search % 2 * gridDim.x;
        own = best_in_block(own, t.slab.height, t.of_warps);
        if (threadIdx.x == 0)
            posts[blockIdx.x] = own;
        meet(t);
        const finding &other = posts[min(threadIdx.x, gridDim.x - 1)];
        if (threadIdx.x < gridDim.x + WARP)
            own = {fresh(other.largest), fresh(other.beyond), fresh(other.row)};
        return best_in_block(own, gridDim.x, t.of_warps + WARPS);
    }

    GENERIC void subtract_columns(panel_team t, T *l, int64_t ld, int count, const T *factors,
                                  T *column)
    {
        Strided<T> a;
        a.data = l, a.down = 1, a.across = ld;
        multiply_slab<THREADS>(
            t.slab, t.partial, a, count, [&](int k) { return factors[k]; },
            [&](int i, T sum) { column[i] = column[i] - sum; });
    }

#include "codelets/pivoting/panel.h"
};

template <typename T>
__global__ void __launch_bounds__(THREADS)
    panel_kernel(Slab slab, const __grid_constant__ pivoted_panel given, T *memory, int64_t ld,
                 finding *posts)
{
    __shared__ typename Panel<T>::panel_tables tables;
    __shared__ T partial[THREADS];
    __shared__ finding of_warps[2 * WARPS];
    Panel<T>::factor_pivoted_panel({slab, partial, of_warps, posts}, &given, &tables, memory, ld);
}

__global__ void column_kernel(const __grid_constant__ column_step s)
{
    const int64_t j = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (j < s.a.cols)
        take_column_step(&s, j);
}

} // namespace

int launch_pivoted_panel(void *stream, const struct pivoted_panel *panel, int multiprocessors,
                         struct block memory, struct finding *posts)
{
    return in_precision(panel->a.precision, [&](auto entry) {
        using T = decltype(entry);
        return launch_on_slabs(panel_kernel<T>, THREADS, static_cast<int>(panel->a.rows),
                               min(multiprocessors, THREADS), stream, *panel,
                               reinterpret_cast<T *>(memory.data), memory.ld, posts);
    });
}

int launch_column_step(void *stream, const struct column_step *step)
{
    return launch(column_kernel, blocks_for(step->a.cols, WARP), WARP, stream, *step);
}
