/* A block of a symmetric matrix times a vector, and its mirror image times another, in one pass. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int WARPS = 8, ROWS_EACH = SYMV_ROWS / WARP;
static_assert(SYMV_ROWS == WARP * WARPS, "a thread finishes a row");

template <typename Real> __device__ Real sum_over_warp(Real x)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x += __shfl_xor_sync(~0U, x, distance);
    return x;
}

template <typename Real> __device__ Complex<Real> sum_over_warp(Complex<Real> x)
{
    return {sum_over_warp(x.re), sum_over_warp(x.im)};
}

/* Each block of threads leaves the sums of its rows and of its columns as a column of these. */
template <typename T> struct Pass {
    Strided<T> a, x[2], sums[2];
    int rows, cols;
    enum uplo uplo;
    bool hermitian;
};

template <typename T> __global__ void __launch_bounds__(SYMV_ROWS) pass_kernel(Pass<T> p)
{
    __shared__ T of_warp[WARPS][SYMV_ROWS];
    const int me = static_cast<int>(threadIdx.x), lane = me % WARP, warp = me / WARP;
    const int top = static_cast<int>(blockIdx.x) * SYMV_ROWS,
              left = static_cast<int>(blockIdx.y) * SYMV_COLS;
    T x[ROWS_EACH], row_sums[ROWS_EACH] = {};
#pragma unroll
    for (int e = 0; e < ROWS_EACH; e++)
        x[e] = top + lane + e * WARP < p.rows ? p.x[1](top + lane + e * WARP, 0) : T();
    for (int j = left + warp; j < left + SYMV_COLS && j < p.cols; j += WARPS) {
        const int first = p.uplo == LOWER ? j : 0, end = p.uplo == UPPER ? j + 1 : p.rows;
        const T factor = p.x[0](j, 0);
        T entries[ROWS_EACH], column_sum = T();
#pragma unroll
        for (int e = 0, i = top + lane; e < ROWS_EACH; e++, i += WARP)
            entries[e] = i >= first && i < end ? p.a.data[i + j * p.a.across] : T();
#pragma unroll
        for (int e = 0, i = top + lane; e < ROWS_EACH; e++, i += WARP) {
            if (p.uplo != GENERAL && i == j)
                row_sums[e] =
                    row_sums[e] +
                    (p.hermitian ? without_imaginary_part(entries[e]) : entries[e]) * factor;
            else if (i >= first && i < end) {
                row_sums[e] = row_sums[e] + entries[e] * factor;
                column_sum = column_sum + (p.hermitian ? conjugate(entries[e]) : entries[e]) * x[e];
            }
        }
        column_sum = sum_over_warp(column_sum);
        if (lane == 0)
            p.sums[1](j, blockIdx.x) = column_sum;
    }
#pragma unroll
    for (int e = 0; e < ROWS_EACH; e++)
        of_warp[warp][lane + e * WARP] = row_sums[e];
    __syncthreads();
    T sum = T();
    for (int w = 0; w < WARPS; w++)
        sum = sum + of_warp[w][me];
    if (top + me < p.rows)
        p.sums[0](top + me, blockIdx.y) = sum;
}

template <typename T>
__global__ void add_kernel(T alpha, Strided<T> sums, int rows, int count, Strided<T> y)
{
    __shared__ T of_warp[WARPS][WARP];
    const int i = static_cast<int>(blockIdx.x * WARP + threadIdx.x);
    T sum = T();
    for (int k = static_cast<int>(threadIdx.y); k < count && i < rows; k += WARPS)
        sum = sum + sums(i, k);
    of_warp[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y > 0 || i >= rows)
        return;
    for (int w = 1; w < WARPS; w++)
        sum = sum + of_warp[w][threadIdx.x];
    y(i, 0) = y(i, 0) + alpha * sum;
}

} // namespace

int launch_symv(void *stream, const struct two_sided *s, const struct block sums[2])
{
    return in_precision(s->a.precision, [&](auto alpha) {
        using T = decltype(alpha);
        const Pass<T> p = {Strided<T>(s->a),
                           {Strided<T>(s->x[0]), Strided<T>(s->x[1])},
                           {Strided<T>(sums[0]), Strided<T>(sums[1])},
                           static_cast<int>(s->a.rows),
                           static_cast<int>(s->a.cols),
                           s->uplo,
                           s->hermitian};
        assign(alpha, s->alpha);
        int status = launch(pass_kernel<T>,
                            dim3(blocks_for(p.rows, SYMV_ROWS), blocks_for(p.cols, SYMV_COLS)),
                            SYMV_ROWS, stream, p);
        for (int k = 0; k < 2 && !status; k++)
            status = launch(add_kernel<T>, blocks_for(sums[k].rows, WARP), dim3(WARP, WARPS),
                            stream, alpha, p.sums[k], static_cast<int>(sums[k].rows),
                            static_cast<int>(sums[k].cols), Strided<T>(s->y[k]));
        return status;
    });
}
