/* codelets/schur/ on a GPU. */
#include "codelets/cuda/launch.cuh"
#include "codelets/cuda/schur_kernels.h"
#include "codelets/schur/triangles.h"

#define GENERIC template <typename T> static __device__ __forceinline__
#define NARROWED(z) narrowed<T>(z)
#define WIDENED(x) widened(x)
#define LANES WARP
#define SYNCHRONIZE_LANES() __syncwarp()
#include "codelets/schur/bulges.h"

namespace
{

template <typename T, bool IS_SHARED>
__global__ void __launch_bounds__(CHAIN_BULGES *WARP)
    bulges_kernel(const __grid_constant__ bulges b, block h, block u, char *memory)
{
    extern __shared__ double shared[];
    void *own = IS_SHARED ? static_cast<void *>(shared)
                          : memory + blockIdx.x * bytes_for_chain(&b, sizeof(T) > sizeof(double));
    chase_chain(&b, blockIdx.x, &h, &u, static_cast<T *>(own), threadIdx.x, blockDim.x);
}

template <typename T>
int launch_as(void *stream, const bulges &b, block h, block u, void *memory, int most_bytes)
{
    const auto kernel = memory ? bulges_kernel<T, false> : bulges_kernel<T, true>;
    const size_t bytes = memory ? 0 : bytes_for_chain(&b, is_complex(h.precision));
    const cudaLaunchConfig_t config = {blocks_for(b.count, b.per_chain),
                                       CHAIN_BULGES * WARP,
                                       bytes,
                                       static_cast<cudaStream_t>(stream),
                                       nullptr,
                                       0};
    if (const int error =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes))
        return error;
    return cudaLaunchKernelEx(&config, kernel, b, h, u, static_cast<char *>(memory));
}

constexpr int TRANSFORM_WARPS = 8;

/* A block takes WARP * PER_LANE columns of one window into shared memory, and so works in place.
 * Each warp then makes some of their rows. */
template <typename T, int PER_LANE>
__global__ void __launch_bounds__(TRANSFORM_WARPS *WARP)
    transform_kernel(const __grid_constant__ transformation all, Strided<T> u, int apart,
                     Strided<T> c, bool conjugated)
{
    constexpr int WIDTH = WARP * PER_LANE, LD = WIDTH + 1, ROWS = sizeof(T) > 8 ? 6 : 12;
    extern __shared__ double shared[];
    T *const slab = reinterpret_cast<T *>(shared);
    const auto w = all.windows[blockIdx.y];
    const int first = w.first + blockIdx.x * WIDTH, width = min(WIDTH, w.end - first),
              lane = threadIdx.x % WARP;
    if (width <= 0)
        return;
    u.data = &u(0, blockIdx.y * apart);
    c.data = &c(w.start, first);
#pragma unroll 6
    for (int e = threadIdx.x; e < w.order * WIDTH; e += TRANSFORM_WARPS * WARP) {
        const int i = c.down == 1 ? e % w.order : e / WIDTH,
                  j = c.down == 1 ? e / w.order : e % WIDTH;
        const T z = j < width ? c(i, j) : T();
        slab[i * LD + j] = conjugated ? z : conjugate(z);
    }
    __syncthreads();
    for (int top = threadIdx.x / WARP * ROWS; top < w.order; top += TRANSFORM_WARPS * ROWS) {
        T sums[ROWS][PER_LANE] = {}; /* the conjugates */
        const T *__restrict__ columns[ROWS];
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            columns[i] = &u(0, min(top + i, w.order - 1));
#pragma unroll 4
        for (int k = 0; k < w.order; k++)
#pragma unroll
            for (int i = 0; i < ROWS; i++)
#pragma unroll
                for (int j = 0; j < PER_LANE; j++)
                    sums[i][j] =
                        plus_product(sums[i][j], columns[i][k], slab[k * LD + j * WARP + lane]);
#pragma unroll
        for (int j = 0; j < PER_LANE; j++)
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                if (top + i < w.order && j * WARP + lane < width)
                    c(top + i, j * WARP + lane) = conjugated ? sums[i][j] : conjugate(sums[i][j]);
    }
}

template <typename T, int PER_LANE>
int transform_as(void *stream, const transformation &all, block u, block c, int widest)
{
    const auto kernel = transform_kernel<T, PER_LANE>;
    constexpr int BYTES = LARGEST_TRANSFORMATION * (WARP * PER_LANE + 1) * sizeof(T);
    const cudaLaunchConfig_t config = {
        {blocks_for(widest, WARP * PER_LANE), static_cast<unsigned>(all.count)},
        TRANSFORM_WARPS * WARP,
        BYTES,
        static_cast<cudaStream_t>(stream),
        nullptr,
        0};
    if (const int error =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES))
        return error;
    return cudaLaunchKernelEx(&config, kernel, all, Strided<T>(u), static_cast<int>(u.rows),
                              Strided<T>(c), c.conjugated);
}

__global__ void __launch_bounds__(SCHUR_TEAM)
    step_kernel(const __grid_constant__ schur_step s, int64_t *info)
{
    __shared__ struct number shared[SCHUR_TEAM];
    if (take_schur_step(&s, blockIdx.x, {static_cast<int>(threadIdx.x), SCHUR_TEAM, shared}) &&
        info)
        *info = 1;
}

} // namespace

int launch_bulges(void *stream, const struct bulges *bulges, struct block h, struct block u,
                  void *memory, int shared_bytes)
{
    return (is_complex(h.precision)
                ? launch_as<Complex<double>>
                : launch_as<double>)(stream, *bulges, h, u, memory, shared_bytes);
}

int launch_transform(void *stream, const struct transformation *given, struct block u,
                     struct block c, int multiprocessors)
{
    int widest = 1, columns = 0;
    for (int k = 0; k < given->count; k++) {
        widest = max(widest, given->windows[k].end - given->windows[k].first);
        columns += given->windows[k].end - given->windows[k].first;
    }
    return in_precision(c.precision, [&](auto entry) {
        using T = decltype(entry);
        if constexpr (sizeof(T) <= sizeof(double))
            if (columns > WARP * multiprocessors)
                return transform_as<T, 2>(stream, *given, u, c, widest);
        return transform_as<T, 1>(stream, *given, u, c, widest);
    });
}

int launch_schur_step(void *stream, const struct schur_step *step, int64_t *info)
{
    return launch(step_kernel, blocks_for(teams_for(step), 1), SCHUR_TEAM, stream, *step, info);
}
