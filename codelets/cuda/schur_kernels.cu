/* codelets/schur/ on a GPU. */
#include "codelets/cuda/schur_kernels.h"
#include "codelets/cuda/small_products.cuh"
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
__global__ void __launch_bounds__(CHAIN_BULGES *WARP, 1)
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

/* U lies in shared memory. A warp has some columns of one window in its registers, and so works in
 * place. So many `parts` of warps have the same columns, and share out their new rows. */
template <typename T>
__global__ void __launch_bounds__(TRANSFORM_WARPS *WARP, sizeof(T) > 8 ? 1 : 2)
    transform_kernel(const __grid_constant__ transformation all, Strided<T> u, int apart,
                     Strided<T> c, bool conjugated, int parts)
{
    constexpr int COLUMNS = Fragment<T>::COLUMNS, COUNT = LARGEST_TRANSFORMATION / SIDE,
                  EACH = 2 * COLUMNS, AT_ONCE = 3;
    extern __shared__ __align__(16) double shared[];
    T *const b = reinterpret_cast<T *>(shared);
    const auto w = all.windows[blockIdx.y];
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, g = lane / QUAD,
              t = lane % QUAD, ld = transformation_ld(w.order),
              first = w.first + blockIdx.x * (TRANSFORM_WARPS / parts) * SIDE * COLUMNS,
              col = first + warp / parts * SIDE * COLUMNS + g;
    if (first >= w.end)
        return;
    c.data = &c(w.start, col);
    Fragment<T> x[COUNT];
#pragma unroll
    for (int e = 0; e < COUNT * EACH; e++) {
        const int i = e / EACH * SIDE + 2 * t + e % 2, j = e % EACH / 2 * SIDE;
        x[e / EACH].at[j / SIDE][e % 2] = i < w.order && col + j < w.end ? c(i, j) : T();
    }
#pragma unroll 2
    for (int j = warp; j < w.order; j += TRANSFORM_WARPS) {
        T own[LARGEST_TRANSFORMATION / WARP];
#pragma unroll
        for (int i = 0; i < LARGEST_TRANSFORMATION; i += WARP)
            own[i / WARP] =
                i + lane < w.order ? read_only(u(i + lane, blockIdx.y * apart + j)) : T();
#pragma unroll
        for (int i = 0; i < LARGEST_TRANSFORMATION; i += WARP)
            if (i + lane < ld)
                b[j * ld + i + lane] = conjugated ? own[i / WARP] : conjugate(own[i / WARP]);
    }
    __syncthreads();
    for (int top = warp % parts * AT_ONCE * SIDE; top < w.order; top += parts * AT_ONCE * SIDE) {
        Fragment<T> y[AT_ONCE];
        multiply_fragments<COUNT>(y, x, b + top * ld, ld, w.order, w.order - top);
#pragma unroll
        for (int e = 0; e < AT_ONCE * EACH; e++) {
            const int i = top + e / EACH * SIDE + 2 * t + e % 2, j = e % EACH / 2 * SIDE;
            if (i < w.order && col + j < w.end)
                c(i, j) = y[e / EACH].at[j / SIDE][e % 2];
        }
    }
}

__global__ void __launch_bounds__(SCHUR_TEAM)
    step_kernel(const __grid_constant__ schur_step s, int64_t *info)
{
    __shared__ struct number shared[SCHUR_TEAM];
    if (take_schur_step(&s, blockIdx.x, {static_cast<int>(threadIdx.x), SCHUR_TEAM, shared}) &&
        info)
        *info = 1;
}

constexpr int SUM_THREADS = 256;

/* A column has so many real numbers. */
template <typename T>
__global__ void __launch_bounds__(SUM_THREADS)
    sums_kernel(const __grid_constant__ taylor_sums sums, int64_t length)
{
    using Real = typename RealOf<T>::type;
    Real *columns[TAYLOR_SUMS];
    for (int k = 0; k < TAYLOR_SUMS; k++)
        columns[k] = reinterpret_cast<Real *>(reinterpret_cast<T *>(sums.blocks[k].data) +
                                              blockIdx.x * sums.blocks[k].ld);
    for (int64_t i = blockIdx.y * SUM_THREADS + threadIdx.x; i < length;
         i += gridDim.y * SUM_THREADS)
        ADD_UP_POWERS(Real, sums.factors, columns, i);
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
                     struct block c, int multiprocessors, int shared_bytes)
{
    int widest = 1, columns = 0;
    for (int k = 0; k < given->count; k++) {
        widest = max(widest, given->windows[k].end - given->windows[k].first);
        columns += given->windows[k].end - given->windows[k].first;
    }
    return in_precision(c.precision, [&](auto entry) {
        using T = decltype(entry);
        constexpr int MOST_COLUMNS = TRANSFORM_WARPS * SIDE * Fragment<T>::COLUMNS;
        int parts = 1;
        while (parts < QUAD && 2 * parts * columns <= MOST_COLUMNS * multiprocessors)
            parts *= 2;
        const cudaLaunchConfig_t config = {
            {blocks_for(widest, MOST_COLUMNS / parts), static_cast<unsigned>(given->count)},
            TRANSFORM_WARPS * WARP,
            static_cast<size_t>(bytes_for_transformation(u)),
            static_cast<cudaStream_t>(stream),
            nullptr,
            0};
        if (const int error = cudaFuncSetAttribute(
                transform_kernel<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes))
            return error;
        return static_cast<int>(cudaLaunchKernelEx(&config, transform_kernel<T>, *given,
                                                   Strided<T>(u), static_cast<int>(u.rows),
                                                   Strided<T>(c), c.conjugated, parts));
    });
}

int launch_schur_step(void *stream, const struct schur_step *step, int64_t *info)
{
    return launch(step_kernel, blocks_for(teams_for(step), 1), SCHUR_TEAM, stream, *step, info);
}

int launch_taylor_sums(void *stream, const struct taylor_sums *sums)
{
    const block a = sums->blocks[0];
    const int64_t length = a.rows * (1 + is_complex(a.precision));
    return in_precision(a.precision, [&](auto entry) {
        return launch(sums_kernel<decltype(entry)>,
                      dim3(blocks_for(a.cols, 1), blocks_for(length, SUM_THREADS, 64)), SUM_THREADS,
                      stream, *sums, length);
    });
}
