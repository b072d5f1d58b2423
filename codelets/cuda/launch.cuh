/* What the kernels share: a checked launch, and arithmetic in each of the four precisions. */
#ifndef TEGULA_CODELETS_CUDA_LAUNCH_CUH
#define TEGULA_CODELETS_CUDA_LAUNCH_CUH

#include "codelets/cuda/kernels.h"

#include <cuda_runtime.h>

constexpr int WARP = 32;

template <typename... Parameters, typename... Arguments>
static int launch(void (*kernel)(Parameters...), dim3 grid, dim3 threads, void *stream,
                  Arguments... arguments)
{
    cudaLaunchConfig_t config = {};
    config.gridDim = grid;
    config.blockDim = threads;

    config.stream = static_cast<cudaStream_t>(stream);
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/* For blocks that wait for each other: none starts until all are resident. If the process has only
 * a part of the GPU, as under MPS, that may be cudaErrorCooperativeLaunchTooLarge. */
template <typename... Parameters, typename... Arguments>
static int launch_together(void (*kernel)(Parameters...), dim3 blocks, unsigned threads,
                           size_t shared_bytes, void *stream, Arguments... arguments)
{
    cudaLaunchAttribute together = {};
    together.id = cudaLaunchAttributeCooperative;
    together.val.cooperative = 1;
    const cudaLaunchConfig_t config = {
        blocks, threads, shared_bytes, static_cast<cudaStream_t>(stream), &together, 1};
    const cudaError_t error = cudaLaunchKernelEx(&config, kernel, arguments...);
    if (error == cudaErrorCooperativeLaunchTooLarge)
        cudaGetLastError();
    return error;
}

/* For a kernel that calls follow_last_kernel before it touches global memory. From Hopper on, it is
 * set up while the one before it in the stream still runs. */
template <typename... Parameters, typename... Arguments>
static int launch_early(void (*kernel)(Parameters...), dim3 blocks, unsigned threads, bool allowed,
                        void *stream, Arguments... arguments)
{
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {blocks, threads, 0, static_cast<cudaStream_t>(stream),
                                       &early, allowed};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ inline void follow_last_kernel()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

static inline unsigned blocks_for(int64_t items, int64_t per_block, int64_t most = INT32_MAX)
{
    return static_cast<unsigned>(min64(divide_up(items, per_block), most));
}

/* Aligned like its parts only, as C's complex types are. */
template <typename Real> struct Complex {
    Real re, im;
};

template <typename Real> __host__ __device__ inline void assign(Real &x, struct number z)
{
    x = static_cast<Real>(z.re);
}

template <typename Real> __host__ __device__ inline void assign(Complex<Real> &x, struct number z)
{
    x = {static_cast<Real>(z.re), static_cast<Real>(z.im)};
}

template <typename T> struct RealOf {
    using type = T;
};

template <typename Real> struct RealOf<Complex<Real>> {
    using type = Real;
};

template <typename T> using Real = typename RealOf<T>::type;
template <typename T> constexpr bool IS_COMPLEX = sizeof(T) > sizeof(Real<T>);

template <typename T> __device__ T as_entry(Real<T> x)
{
    if constexpr (IS_COMPLEX<T>)
        return {x, 0};
    else
        return x;
}

template <typename T> __device__ Real<T> real_part(T z)
{
    if constexpr (IS_COMPLEX<T>)
        return z.re;
    else
        return z;
}

template <typename To, typename From> __device__ To converted(From z)
{
    if constexpr (IS_COMPLEX<To>)
        return {static_cast<Real<To>>(z.re), static_cast<Real<To>>(z.im)};
    else
        return static_cast<To>(z);
}

template <typename Real> __device__ struct number widened(Real x)
{
    return number(x, 0);
}

template <typename Real> __device__ struct number widened(Complex<Real> x)
{
    return number(x.re, x.im);
}

template <typename T> __device__ T narrowed(struct number z)
{
    T x;
    assign(x, z);
    return x;
}

template <typename T> __device__ bool is_extreme(T x)
{
    return is_extreme(widened(x),
                      sizeof(typename RealOf<T>::type) == sizeof(float) ? FLOAT : DOUBLE);
}

template <typename T> __device__ T quotient(T a, T b)
{
    return narrowed<T>(quotient(widened(a), widened(b)));
}

template <typename Real> __device__ inline Complex<Real> operator*(Complex<Real> a, Complex<Real> b)
{
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename Real> __device__ inline Complex<Real> operator+(Complex<Real> a, Complex<Real> b)
{
    return {a.re + b.re, a.im + b.im};
}

template <typename Real> __device__ inline Complex<Real> operator-(Complex<Real> a, Complex<Real> b)
{
    return {a.re - b.re, a.im - b.im};
}

template <typename Real> __device__ inline Real without_imaginary_part(Real a)
{
    return a;
}

template <typename Real> __device__ inline Complex<Real> without_imaginary_part(Complex<Real> a)
{
    return {a.re, 0};
}

/* x - a b */
template <typename Real> __device__ inline Real minus_product(Real x, Real a, Real b)
{
    return x - a * b;
}

template <typename Real>
__device__ inline Complex<Real> minus_product(Complex<Real> x, Complex<Real> a, Complex<Real> b)
{
    return {x.re - a.re * b.re + a.im * b.im, x.im - a.re * b.im - a.im * b.re};
}

template <typename Real> __device__ inline Real conjugate(Real a)
{
    return a;
}

template <typename Real> __device__ inline Complex<Real> conjugate(Complex<Real> a)
{
    return {a.re, -a.im};
}

template <typename Real> __device__ inline Real reciprocal(Real a)
{
    return 1 / a;
}

/* Scaled, so that the square of the modulus cannot overflow. */
template <typename Real> __device__ inline Complex<Real> reciprocal(Complex<Real> a)
{
    const Real scale = fabs(a.re) + fabs(a.im);
    const Real re = a.re / scale, im = a.im / scale, divisor = (re * re + im * im) * scale;
    return {re / divisor, -im / divisor};
}

__device__ inline float inverse_root(float x)
{
    const float guess = rsqrtf(x);
    return fmaf(fmaf(-x * guess, guess, 1), guess / 2, guess);
}

__device__ inline double inverse_root(double x)
{
    return rsqrt(x);
}

/* Within each group of LANES lanes. */
template <int LANES = WARP, typename Real> __device__ inline Real from_lane(Real x, int lane)
{
    return __shfl_sync(~0U, x, lane, LANES);
}

template <int LANES = WARP, typename Real>
__device__ inline Complex<Real> from_lane(Complex<Real> x, int lane)
{
    return {from_lane<LANES>(x.re, lane), from_lane<LANES>(x.im, lane)};
}

template <typename Real> __device__ inline Real from_opposite(Real x, int distance)
{
    return __shfl_xor_sync(~0U, x, distance);
}

template <typename Real>
__device__ inline Complex<Real> from_opposite(Complex<Real> x, int distance)
{
    return {from_opposite(x.re, distance), from_opposite(x.im, distance)};
}

/* Past this multiprocessor's cache, for what another block may have written. */
template <typename Real> __device__ inline Real fresh(const Real &x)
{
    return __ldcg(&x);
}

template <typename Real> __device__ inline Complex<Real> fresh(const Complex<Real> &x)
{
    return {__ldcg(&x.re), __ldcg(&x.im)};
}

/* For what nobody writes while the kernel runs, so that its load may pass stores. */
template <typename Real> __device__ inline Real read_only(const Real &x)
{
    return __ldg(&x);
}

template <typename Real> __device__ inline Complex<Real> read_only(const Complex<Real> &x)
{
    return {__ldg(&x.re), __ldg(&x.im)};
}

/* x + a b */
template <typename Real> __device__ inline Real plus_product(Real x, Real a, Real b)
{
    return x + a * b;
}

template <typename Real>
__device__ inline Complex<Real> plus_product(Complex<Real> x, Complex<Real> a, Complex<Real> b)
{
    return {x.re + a.re * b.re - a.im * b.im, x.im + a.re * b.im + a.im * b.re};
}

template <typename Real> __device__ inline Real times(Real a, Real x)
{
    return a * x;
}

template <typename Real> __device__ inline Complex<Real> times(Real a, Complex<Real> x)
{
    return {a * x.re, a * x.im};
}

/* Over each group of LANES lanes. All of them get the same bits. */
template <int LANES = WARP, typename Real> __device__ inline Real sum_in_warp(Real x)
{
#pragma unroll
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        x += __shfl_xor_sync(~0U, x, distance);
    return x;
}

template <int LANES = WARP, typename Real>
__device__ inline Complex<Real> sum_in_warp(Complex<Real> x)
{
    return {sum_in_warp<LANES>(x.re), sum_in_warp<LANES>(x.im)};
}

__device__ inline int max_in_warp(int x)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0U, x);
#else
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x = max(x, __shfl_xor_sync(~0U, x, distance));
    return x;
#endif
}

/* Without a branch. */
template <typename T> __device__ inline T chosen(bool first, T a, T b)
{
    return first ? a : b;
}

/* Calls `work` with a value of the C++ type of a precision. */
template <typename Work> static int in_precision(enum precision precision, Work work)
{
    switch (precision) {
    case FLOAT:
        return work(float());
    case DOUBLE:
        return work(double());
    case COMPLEX_FLOAT:
        return work(Complex<float>());
    default:
        return work(Complex<double>());
    }
}

/* A block in its own type, with steps that may be negative. */
template <typename T> struct Strided {
    T *data;
    int64_t down, across;

    Strided() = default;

    explicit Strided(struct block a)
        : data(reinterpret_cast<T *>(a.data)), down(a.transposed ? a.ld : 1),
          across(a.transposed ? 1 : a.ld)
    {
    }

    __host__ __device__ T &operator()(int64_t i, int64_t j) const
    {
        return data[i * down + j * across];
    }
};

/* An upper triangular system is lower when read from the end. */
template <typename T> static void reverse_system(Strided<T> &t, Strided<T> &b, int64_t order)
{
    t.data = &t(order - 1, order - 1);
    b.data = &b(order - 1, 0);
    t.down = -t.down;
    t.across = -t.across;
    b.down = -b.down;
}

#endif
