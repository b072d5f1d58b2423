/* Products of 8 x 8 blocks with a warp's columns of C, which stay in its registers */
#ifndef TEGULA_CODELETS_CUDA_SMALL_PRODUCTS_CUH
#define TEGULA_CODELETS_CUDA_SMALL_PRODUCTS_CUH

#include "codelets/cuda/launch.cuh"

#include <type_traits>

constexpr int SIDE = 8, QUAD = 4;

/* 8 rows of 16 real columns, or of 8 complex ones. Lane 4 g + t has rows 2 t and 2 t + 1 of the
 * columns g and g + 8: the layout of a tensor core's result, which can be its next operand as it
 * lies. */
template <typename T> struct Fragment {
    static constexpr int COLUMNS = std::is_floating_point_v<T> ? 2 : 1;
    T at[COLUMNS][2];
};

template <typename T> struct alignas(2 * sizeof(T) > 16 ? 16 : 2 * sizeof(T)) Pair {
    T first, second;
};

#if __CUDA_ARCH__ >= 900
template <typename T>
constexpr bool ON_TENSOR_CORES = sizeof(typename RealOf<T>::type) == sizeof(double);
#else
template <typename T> constexpr bool ON_TENSOR_CORES = false;
#endif

__device__ inline void mma(double &c0, double &c1, double &c2, double &c3, double a0, double a1,
                           double a2, double a3, double b0, double b1)
{
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(a0), "d"(a2), "d"(a1), "d"(a3), "d"(b0), "d"(b1));
}

/* C(i, :) += sum of B(k, i) X(k, :), where this lane has B(2 t, g) and B(2 t + 1, g). */
__device__ inline void add_product(Fragment<double> &c, const Fragment<double> &x, Pair<double> b)
{
    mma(c.at[0][0], c.at[0][1], c.at[1][0], c.at[1][1], x.at[0][0], x.at[0][1], x.at[1][0],
        x.at[1][1], b.first, b.second);
}

/* The imaginary parts stand in for the second 8 columns. */
__device__ inline void add_product(Fragment<Complex<double>> &c, const Fragment<Complex<double>> &x,
                                   Pair<Complex<double>> b)
{
    auto &[c0, c1] = c.at[0];
    const auto &[x0, x1] = x.at[0];
    mma(c0.re, c1.re, c0.im, c1.im, x0.re, x1.re, x0.im, x1.im, b.first.re, b.second.re);
    mma(c0.re, c1.re, c0.im, c1.im, -x0.im, -x1.im, x0.re, x1.re, b.first.im, b.second.im);
}

/* Y = B^T X, for up to COUNT fragments of X. B has zeros from its last row to a fragment's end. The
 * rows of Y that it has no columns for are of no use. */
template <int COUNT, int N, typename T>
__device__ inline void multiply_fragments(Fragment<T> (&y)[N], const Fragment<T> *x, const T *b,
                                          int ld, int rows, int cols)
{
    constexpr int COLUMNS = Fragment<T>::COLUMNS;
    const int g = static_cast<int>(threadIdx.x) % WARP / QUAD,
              t = static_cast<int>(threadIdx.x) % QUAD;
    const auto pair = [=](int q, int j) {
        return *reinterpret_cast<const Pair<T> *>(b + min(j, cols - 1) * ld + q * SIDE + 2 * t);
    };
#pragma unroll
    for (int k = 0; k < N; k++)
        y[k] = {};
    if constexpr (ON_TENSOR_CORES<T>) {
#pragma unroll
        for (int e = 0; e < COUNT * N; e++)
            if (e / N * SIDE < rows)
                add_product(y[e % N], x[e / N], pair(e / N, e % N * SIDE + g));
    } else {
#pragma unroll
        for (int k = 0; k < N; k++) {
#pragma unroll 1
            for (int holder = 0; holder < QUAD; holder++) {
                Fragment<T> sums = {};
#pragma unroll
                for (int e = 0; e < COUNT * 2 * COLUMNS; e++) {
                    const int q = e / (2 * COLUMNS), i = e / COLUMNS % 2, c = e % COLUMNS;
                    if (q * SIDE >= rows)
                        continue;
                    const Pair<T> own = pair(q, k * SIDE + 2 * holder + i);
                    sums.at[c][i] =
                        plus_product(plus_product(sums.at[c][i], own.first, x[q].at[c][0]),
                                     own.second, x[q].at[c][1]);
                }
#pragma unroll
                for (int e = 0; e < 2 * COLUMNS; e++)
                    y[k].at[e / 2][e % 2] =
                        chosen(t == holder, sum_in_warp<QUAD>(sums.at[e / 2][e % 2]),
                               y[k].at[e / 2][e % 2]);
            }
        }
    }
}

/* X += Y (U^T X) on COUNT fragments. U is column-major, and Y row-major. */
template <int COUNT, typename T>
__device__ inline void add_low_rank(Fragment<T> *x, const T *u, const T *y)
{
    const int g = static_cast<int>(threadIdx.x) % WARP / QUAD,
              t = static_cast<int>(threadIdx.x) % QUAD;
    const auto pair = [](const T *at) { return *reinterpret_cast<const Pair<T> *>(at); };
    if constexpr (ON_TENSOR_CORES<T>) {
        Fragment<T> w = {};
#pragma unroll
        for (int q = 0; q < COUNT; q++)
            add_product(w, x[q], pair(u + (g * COUNT + q) * SIDE + 2 * t));
#pragma unroll
        for (int q = 0; q < COUNT; q++)
            add_product(x[q], w, pair(y + (q * SIDE + g) * SIDE + 2 * t));
    } else {
        constexpr int COLUMNS = Fragment<T>::COLUMNS;
        T w[SIDE][COLUMNS] = {};
#pragma unroll
        for (int k = 0; k < COUNT * SIDE * COLUMNS; k++) {
            const int q = k / COLUMNS / SIDE, j = k / COLUMNS % SIDE, c = k % COLUMNS;
            const Pair<T> b = pair(u + (j * COUNT + q) * SIDE + 2 * t);
            w[j][c] = plus_product(plus_product(w[j][c], b.first, x[q].at[c][0]), b.second,
                                   x[q].at[c][1]);
        }
#pragma unroll
        for (int k = 0; k < SIDE * COLUMNS; k++)
            w[k / COLUMNS][k % COLUMNS] = sum_in_warp<QUAD>(w[k / COLUMNS][k % COLUMNS]);
#pragma unroll
        for (int k = 0; k < COUNT * SIDE * COLUMNS; k++) {
            const int q = k / COLUMNS / SIDE, i = k / COLUMNS % SIDE / QUAD,
                      j = k / COLUMNS % QUAD * 2, c = k % COLUMNS;
            const Pair<T> b = pair(y + (q * SIDE + 2 * t + i) * SIDE + j);
            x[q].at[c][i] =
                plus_product(plus_product(x[q].at[c][i], b.first, w[j][c]), b.second, w[j + 1][c]);
        }
    }
}

#endif
