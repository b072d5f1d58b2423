/* A warp's 32 x 16 entries of a product. The factors come straight from memory, through the cache.
 * Hopper's tensor cores form the sums in double precision, for single too: that is as quick as its
 * other units, and more accurate. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_TILE_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_TILE_CUH

#include "codelets/cuda/blocked/chunk.cuh"

#include <type_traits>

#if __CUDA_ARCH__ == 900
template <typename T> using Sum = std::conditional_t<IS_COMPLEX<T>, Complex<double>, double>;

__device__ inline void mma(double &c0, double &c1, double &c2, double &c3, double a0, double a1,
                           double b)
{
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(a0), "d"(a1), "d"(b));
}

template <typename Z> __device__ void mma(Z &c0, Z &c1, Z &c2, Z &c3, Z a0, Z a1, Z b)
{
    mma(c0.re, c1.re, c2.re, c3.re, a0.re, a1.re, b.re);
    mma(c0.im, c1.im, c2.im, c3.im, a0.re, a1.re, b.im);
    mma(c0.re, c1.re, c2.re, c3.re, a0.im, a1.im, -b.im);
    mma(c0.im, c1.im, c2.im, c3.im, a0.im, a1.im, b.re);
}
#else
template <typename T> using Sum = T;
#endif

template <typename To, typename From> __device__ To converted(From z)
{
    if constexpr (IS_COMPLEX<To>)
        return {static_cast<Real<To>>(z.re), static_cast<Real<To>>(z.im)};
    else
        return static_cast<To>(z);
}

template <typename T> struct Tile {
    static constexpr int EACH = 4;
    Sum<T> at[EACH][EACH] = {};

    __device__ static int row(int r)
    {
        return own_lane() / 4 + 8 * r;
    }

    __device__ static int col(int c)
    {
        return own_lane() % 4 * 2 + c % 2 + c / 2 * 8;
    }

    /* Calls work(i, j, sum) for this lane's entries. */
    template <typename Work> __device__ void each(Work work)
    {
#pragma unroll
        for (int e = 0; e < EACH * EACH; e++)
            work(row(e % EACH), col(e / EACH), at[e % EACH][e / EACH]);
    }

    /* The functions a(i, k) and b(k, j) must be zero from there up to a multiple of 16 terms. */
    template <typename A, typename B> __device__ void add_product(int terms, A a, B b)
    {
#if __CUDA_ARCH__ == 900
        constexpr int AHEAD = sizeof(T) > 8 ? 1 : IS_COMPLEX<T> ? 2 : 4;
#pragma unroll 1
        for (int first = 0; first < terms; first += 4 * AHEAD) {
            T x[AHEAD][EACH], y[AHEAD][2];
#pragma unroll
            for (int d = 0; d < AHEAD; d++) {
                const int k = first + 4 * d + own_lane() % 4;
#pragma unroll
                for (int r = 0; r < EACH; r++)
                    x[d][r] = a(row(r), k);
                y[d][0] = b(k, row(0));
                y[d][1] = b(k, row(1));
            }
#pragma unroll
            for (int e = 0; e < 4 * AHEAD; e++) {
                const int d = e / 4, r = e & 2, c = e % 2 * 2;
                mma(at[r][c], at[r][c + 1], at[r + 1][c], at[r + 1][c + 1],
                    converted<Sum<T>>(x[d][r]), converted<Sum<T>>(x[d][r + 1]),
                    converted<Sum<T>>(y[d][c / 2]));
            }
        }
#else
#pragma unroll 2
        for (int k = 0; k < terms; k++) {
            T x[EACH], y[EACH];
#pragma unroll
            for (int e = 0; e < EACH; e++) {
                x[e] = a(row(e), k);
                y[e] = b(k, col(e));
            }
#pragma unroll
            for (int e = 0; e < EACH * EACH; e++)
                at[e / EACH][e % EACH] =
                    plus_product(at[e / EACH][e % EACH], x[e / EACH], y[e % EACH]);
        }
#endif
    }
};

#endif
