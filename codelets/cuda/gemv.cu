/* y = alpha A x + beta y for a high A that is not transposed, in one launch. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int WARPS = 32, EACH = 4; /* columns in flight */

/* Of a lane. A warp reads up to 1 KiB of a column. */
template <typename T> constexpr int ROWS = 32 / sizeof(T);

template <typename T> struct Product {
    Strided<T> a, x, y;
    int rows, cols, height; /* the last, of a block of threads */
    T alpha, beta;
    bool reads_y;
};

template <typename Real> __device__ Real read_once(const Real &x)
{
    return __ldcs(&x);
}

template <typename Real> __device__ Complex<Real> read_once(const Complex<Real> &x)
{
    return {read_once(x.re), read_once(x.im)};
}

/* From (i, j) on, for a lane that has `rows` rows left. */
template <int COUNT, typename T>
__device__ void add_columns(const Product<T> &p, int i, int rows, int j, T (&sums)[ROWS<T>])
{
    const T *column = p.a.data + i + j * p.a.across;
    T entries[COUNT][ROWS<T>];
#pragma unroll
    for (int e = 0; e < COUNT; e++, column += WARPS * p.a.across)
#pragma unroll
        for (int r = 0; r < ROWS<T>; r++)
            entries[e][r] = r * WARP < rows ? read_once(column[r * WARP]) : T();
#pragma unroll
    for (int e = 0; e < COUNT; e++)
#pragma unroll
        for (int r = 0; r < ROWS<T>; r++)
            sums[r] = sums[r] + entries[e][r] * p.x.data[j + e * WARPS];
}

/* The warps take the columns in turn. */
template <typename T> __global__ void __launch_bounds__(WARP *WARPS) gemv_kernel(Product<T> p)
{
    __shared__ T of_warp[WARPS][ROWS<T> * WARP];
    const int lane = static_cast<int>(threadIdx.x), warp = static_cast<int>(threadIdx.y),
              top = static_cast<int>(blockIdx.x) * p.height, height = min(p.height, p.rows - top);

    T sums[ROWS<T>] = {};
    int j = warp;
    for (; j + (EACH - 1) * WARPS < p.cols; j += EACH * WARPS)
        add_columns<EACH>(p, top + lane, height - lane, j, sums);
    for (; j < p.cols; j += WARPS)
        add_columns<1>(p, top + lane, height - lane, j, sums);
#pragma unroll
    for (int r = 0; r < ROWS<T>; r++)
        of_warp[warp][r * WARP + lane] = sums[r];
    __syncthreads();
    const int i = warp * WARP + lane;
    if (i >= height)
        return;
    T sum = T();
    for (int w = 0; w < WARPS; w++)
        sum = sum + of_warp[w][i];
    p.y(top + i, 0) = p.reads_y ? p.alpha * sum + p.beta * p.y(top + i, 0) : p.alpha * sum;
}

} // namespace

int launch_gemv(void *stream, int multiprocessors, struct number alpha, struct block a,
                struct block x, struct number beta, struct block y)
{
    return in_precision(y.precision, [&](auto zero) {
        using T = decltype(zero);
        /* A multiprocessor holds one block, and they should all be busy to the end. */
        const int64_t waves = divide_up(a.rows, int64_t{multiprocessors} * ROWS<T> * WARP),
                      height =
                          round_up(divide_up(a.rows, waves * multiprocessors), 128 / sizeof(T));
        Product<T> p = {Strided<T>(a),
                        Strided<T>(x),
                        Strided<T>(y),
                        static_cast<int>(a.rows),
                        static_cast<int>(a.cols),
                        static_cast<int>(height),
                        zero,
                        zero,
                        beta.re != 0 || beta.im != 0};
        assign(p.alpha, alpha);
        assign(p.beta, beta);
        return launch(gemv_kernel<T>, blocks_for(a.rows, height), dim3(WARP, WARPS), stream, p);
    });
}
