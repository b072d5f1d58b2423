/* codelets/batch/ for a GPU. A small member has part of a warp, and a larger one a block. Its
 * workspace lies in shared memory if it fits. */
#include "codelets/cuda/launch.cuh"
#include "codelets/schur/taylor.h"
#include "codelets/schur/triangles.h"

#include <cfloat>
#include <type_traits>

namespace
{

/* Its threads stand in `depth` layers of `lanes`. With several layers it is the whole block. */
struct team {
    int lane, lanes, layer, depth;
    unsigned mask;
    char *words; /* for its warps' results */
};

/* These seldom go round twice, so unrolling would only make the kernels larger. */
#define FOR_LANES(t, j, first, end)                                                                \
    _Pragma("unroll 1") for (int j = (first) + (t).lane; j < (end); j += (t).lanes)
#define FOR_TEAM(t, i, first, end)                                                                 \
    _Pragma("unroll 1") for (int i = (first) + (t).lane + (t).layer * (t).lanes, i##_end = (end);  \
                             i < i##_end; i += (t).lanes * (t).depth)
#define FOR_BLOCK(t, i, rows, j, cols)                                                             \
    FOR_LANES(t, j, 0, cols)                                                                       \
        for (int i = (t).layer; i < (rows); i += (t).depth)

__device__ inline void barrier(const team &t)
{
    if (t.depth > 1)
        __syncthreads();
    else
        __syncwarp(t.mask);
}

__device__ inline bool is_leader(const team &t)
{
    return t.lane == 0 && t.layer == 0;
}

/* All threads get the same bits. `join` combines another value and place with a thread's own. */
template <typename Real, typename Join>
__device__ inline Real reduce(const team &t, Real x, int *place, Join join)
{
    const auto among_lanes = [&](int lanes) {
        for (int distance = lanes / 2; distance > 0; distance /= 2) {
            const Real other = __shfl_xor_sync(t.mask, x, distance);
            join(x, other, place ? __shfl_xor_sync(t.mask, *place, distance) : 0);
        }
    };
    among_lanes(min(t.lanes, WARP));
    if (t.depth == 1)
        return x;
    const int warps = t.lanes * t.depth / WARP, warp = static_cast<int>(threadIdx.x) / WARP;
    Real *values = reinterpret_cast<Real *>(t.words);
    int *places = reinterpret_cast<int *>(values + WARP);
    if (threadIdx.x % WARP == 0) {
        values[warp] = x;
        places[warp] = place ? *place : 0;
    }
    __syncthreads();
    x = values[threadIdx.x % warps];
    if (place)
        *place = places[threadIdx.x % warps];
    __syncthreads();
    among_lanes(warps);
    return x;
}

/* Among equals the lowest place wins. */
template <typename Real> __device__ inline Real largest_in_team(const team &t, Real x, int *place)
{
    return reduce(t, x, place, [place](Real &own, Real other, int where) {
        if (place && (other > own || (other == own && where < *place)))
            *place = where;
        own = other > own ? other : own;
    });
}

template <typename Real> __device__ inline Real sum_in_team(const team &t, Real x)
{
    return reduce(t, x, nullptr, [](Real &own, Real other, int) { own += other; });
}

__device__ inline float power_of_two_in(float x)
{
    return __int_as_float(__float_as_int(x) & 0x7F800000);
}

__device__ inline double power_of_two_in(double x)
{
    return __hiloint2double(__double2hiint(x) & 0x7FF00000, 0);
}

#define STEP static __device__ __forceinline__
#define ABS fabs
#define SQRT sqrt
#define INVERSE_ROOT inverse_root

/* With LANES, a real member has at most so many rows and columns, and as many threads. */
#define IN_REGISTERS(statement)                                                                    \
    if constexpr (LANES > 0)                                                                       \
        if (m->team.lanes == LANES)                                                                \
            statement;

template <typename T, typename OFFSET, int LANES> struct Methods {
    using REAL = typename RealOf<T>::type;
    static constexpr bool IS_COMPLEX = sizeof(T) > sizeof(REAL), IS_SINGLE = sizeof(REAL) == 4;
    static constexpr REAL EPSILON = IS_SINGLE ? FLT_EPSILON / 2 : DBL_EPSILON / 2,
                          LEAST_REAL = IS_SINGLE ? FLT_MIN : DBL_MIN,
                          MOST_REAL = IS_SINGLE ? FLT_MAX : DBL_MAX;

    STEP T complex_of(REAL re, REAL im)
    {
        if constexpr (IS_COMPLEX)
            return {re, im};
        else
            return re;
    }

    STEP REAL real_of(T z)
    {
        if constexpr (IS_COMPLEX)
            return z.re;
        else
            return z;
    }

    STEP REAL imaginary_of(T z)
    {
        if constexpr (IS_COMPLEX)
            return z.im;
        else
            return 0;
    }

#include "codelets/batch/methods.h"
#include "codelets/cuda/in_registers.cuh"
};

/* The last serves for a block's shared memory too, more slowly. */
enum place { IN_WARP, IN_BLOCK, IN_MEMORY };
constexpr int MOST_THREADS = 512, THREADS_OF_SMALL_TEAMS = 64;

template <typename T, batch_method METHOD, place PLACE, int LANES = 0>
__global__ void __launch_bounds__(PLACE == IN_WARP ? THREADS_OF_SMALL_TEAMS : MOST_THREADS)
    batch_kernel(const __grid_constant__ struct batch_run run, struct batch_shape shape, T *memory,
                 int64_t *info)
{
    using M = Methods<T, std::conditional_t<PLACE == IN_MEMORY, int64_t, int>, LANES>;
    extern __shared__ double shared[];
    shape.lanes = LANES > 0 ? LANES : shape.lanes;
    const int thread = static_cast<int>(threadIdx.x),
              own = PLACE == IN_WARP ? thread / shape.lanes : 0,
              teams = PLACE == IN_WARP ? static_cast<int>(blockDim.x) / shape.lanes : 1;
    const floor_plan f = floor_plan_of(&run, shape.depth);
    T *workspace = PLACE == IN_MEMORY && memory
                       ? memory + blockIdx.x * f.entries
                       : reinterpret_cast<T *>(shared) + own * static_cast<int>(f.entries);
    if (PLACE != IN_WARP)
        __builtin_assume(shape.depth > 1);
    const team t = {thread % shape.lanes,
                    shape.lanes,
                    PLACE == IN_WARP ? 0 : thread / shape.lanes,
                    PLACE == IN_WARP ? 1 : shape.depth,
                    PLACE == IN_WARP && LANES < WARP
                        ? ~0U >> (WARP - shape.lanes) << own * shape.lanes % WARP
                        : ~0U,
                    reinterpret_cast<char *>(workspace + f.partial_sums)};
    auto m = M::member_in(workspace, f, t, &run);
    for (m.index = static_cast<int64_t>(blockIdx.x) * teams + own; m.index < run.count;
         m.index += static_cast<int64_t>(gridDim.x) * teams)
        if (M::work_on(&m, METHOD) && is_leader(t) && info)
            *info = 1;
}

/* Kernels exist only where they gain, since each costs time to build. */
template <typename T, batch_method METHOD>
auto kernel_for(const struct batch_run *run, struct batch_shape shape)
{
    if constexpr ((METHOD == BY_LU || METHOD == BY_QR) && std::is_floating_point_v<T>)
        if (shape.depth == 1 && shape.lanes >= WARP / 2 && run->operand[GIVEN].rows <= shape.lanes)
            return shape.lanes == WARP ? batch_kernel<T, METHOD, IN_WARP, WARP>
                                       : batch_kernel<T, METHOD, IN_WARP, WARP / 2>;
    if constexpr (METHOD == EIGENPAIRS || METHOD == SINGULAR_TRIPLETS)
        if (shape.depth > 1 && !shape.memory)
            return batch_kernel<T, METHOD, IN_BLOCK>;
    if constexpr (METHOD != PRODUCTS)
        if (shape.depth > 1)
            return batch_kernel<T, METHOD, IN_MEMORY>;
    return batch_kernel<T, METHOD, IN_WARP>;
}

template <typename T, batch_method METHOD>
int launch_method(void *stream, const struct batch_run *run, struct batch_shape shape, void *memory,
                  int64_t *info)
{
    const auto kernel = kernel_for<T, METHOD>(run, shape);
    constexpr int WITHOUT_ASKING = 48 << 10;
    if (shape.shared_bytes > WITHOUT_ASKING)
        if (const int error = cudaFuncSetAttribute(
                kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shape.most_shared_bytes))
            return error;
    const cudaLaunchConfig_t config = {static_cast<unsigned>(shape.blocks),
                                       static_cast<unsigned>(shape.threads),
                                       static_cast<size_t>(shape.shared_bytes),
                                       static_cast<cudaStream_t>(stream),
                                       nullptr,
                                       0};
    return cudaLaunchKernelEx(&config, kernel, *run, shape, static_cast<T *>(memory), info);
}

int power_of_two_from(int64_t least, int most)
{
    int power = 1;
    while (power < least && power < most)
        power *= 2;
    return power;
}

} // namespace

/* A lane has a column. Layers share its rows where a warp would be too few for the memory. */
struct batch_shape batch_shape_for(const struct batch_run *run, int multiprocessors,
                                   int most_shared_bytes)
{
    const int64_t size = entry_size(run->precision);
    const floor_plan alone = floor_plan_of(run, 1);
    const struct members c = run->operand[RESULT];
    const int width = run->method == PRODUCTS ? (c.down < c.across ? c.rows : c.cols) : alone.cols;
    batch_shape s = {
        power_of_two_from(width, WARP), 1, THREADS_OF_SMALL_TEAMS, most_shared_bytes, 0, 0, 0};
    const int64_t teams = s.threads / s.lanes;
    if ((width <= WARP || run->method == PRODUCTS) &&
        teams * alone.entries * size <= most_shared_bytes / 3) {
        s.shared_bytes = teams * alone.entries * size;
        s.blocks = blocks_for(run->count, teams);
        return s;
    }
    s.lanes = static_cast<int>(max64(WARP, power_of_two_from(width, MOST_THREADS / 2)));
    s.depth =
        static_cast<int>(max64(2, power_of_two_from(alone.rows / 32, MOST_THREADS / s.lanes)));
    s.threads = s.lanes * s.depth;
    const int64_t entries = floor_plan_of(run, s.depth).entries;
    if (entries * size <= most_shared_bytes) {
        s.shared_bytes = entries * size;
        s.blocks = blocks_for(run->count, 1);
        return s;
    }
    constexpr int64_t MOST_MEMORY = 1024 * MEBIBYTE;
    s.blocks =
        max64(1, min64(min64(run->count, 4 * multiprocessors), MOST_MEMORY / (entries * size)));
    s.memory = s.blocks * entries;
    return s;
}

int launch_batch(void *stream, const struct batch_run *run, struct batch_shape shape, void *memory,
                 int64_t *info)
{
    return in_precision(run->precision, [&](auto zero) {
        using T = decltype(zero);
        decltype(&launch_batch) const launchers[] = {
            launch_method<T, BY_CHOLESKY>,     launch_method<T, BY_LU>,
            launch_method<T, BY_SUBSTITUTION>, launch_method<T, BY_QR>,
            launch_method<T, EIGENPAIRS>,      launch_method<T, SINGULAR_TRIPLETS>,
            launch_method<T, SCHUR_FORMS>,     launch_method<T, EXPONENTIALS>,
            launch_method<T, PRODUCTS>};
        static_assert(sizeof launchers / sizeof *launchers == PRODUCTS + 1);
        return launchers[run->method](stream, run, shape, memory, info);
    });
}
