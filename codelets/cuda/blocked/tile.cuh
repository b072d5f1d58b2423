/* A warp's 32 x 16 entries of a product. The factors come straight from memory, through the cache.
 * Hopper's tensor cores form the sums in double precision, for single too: that is as quick as its
 * other units, and more accurate. Elsewhere shuffles do what a tensor core would. */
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

/* A lane has four of its rows and columns, and of the factors one term in four. Its rows and its
 * terms come in runs of RUN neighbours. */
template <typename T, int RUN = Piece<T>::LENGTH> struct Tile {
    static constexpr int EACH = 4,
                         AHEAD = sizeof(T) > 8   ? 1
                                 : IS_COMPLEX<T> ? 2
                                                 : 4,
                         TERMS = 4 * AHEAD;
    Sum<T> at[EACH][EACH] = {};
    T left[AHEAD][EACH], right[AHEAD][2];

    __device__ static int row(int r)
    {
        return (r / RUN * 8 + own_lane() / 4) * RUN + r % RUN;
    }

    __device__ static int col(int c)
    {
        return own_lane() % 4 * 2 + c % 2 + c / 2 * 8;
    }

    __device__ static int term(int d)
    {
        return (d / RUN * 4 + own_lane() % 4) * RUN + d % RUN;
    }

    __device__ static int right_col(int h)
    {
        return own_lane() / 4 + 8 * h;
    }

    /* The next three load TERMS terms of a factor. */
    __device__ void load_left(Columns<T> a)
    {
        FOR_EACH(d, AHEAD)
            FOR_EACH(p, EACH / RUN) {
                const Piece<T> piece = piece_at(&a(row(0), term(d)) + 8 * RUN * p);
                FOR_EACH(e, RUN)
                    left[d][p * RUN + e] = piece.at[e];
            }
    }

    __device__ void load_left_transposed(Columns<T> a)
    {
        FOR_EACH(r, EACH)
            FOR_EACH(p, AHEAD / RUN) {
                const Piece<T> piece = piece_at(&a(term(0), row(r)) + 4 * RUN * p);
                FOR_EACH(e, RUN)
                    left[p * RUN + e][r] = piece.at[e];
            }
    }

    /* The last column stands in for those that B lacks. */
    __device__ void load_right(const T *b, int ld, int cols)
    {
        FOR_EACH(h, 2)
            FOR_EACH(p, AHEAD / RUN) {
                const Piece<T> piece =
                    piece_at(b + (term(0) + min(right_col(h), cols - 1) * ld) + 4 * RUN * p);
                FOR_EACH(e, RUN)
                    right[p * RUN + e][h] = piece.at[e];
            }
    }

    /* Calls change(i, k, entry) for this lane's of the left factor. */
    template <typename Change> __device__ void change_left(Change change)
    {
        FOR_EACH(d, AHEAD)
            FOR_EACH(r, EACH)
                change(row(r), term(d), left[d][r]);
    }

    template <typename Change> __device__ void change_right(Change change)
    {
        FOR_EACH(d, AHEAD)
            FOR_EACH(h, 2)
                change(term(d), right_col(h), right[d][h]);
    }

    __device__ void add_terms()
    {
#if __CUDA_ARCH__ == 900
        FOR_EACH(d, AHEAD)
            FOR_EACH(e, 4) {
                const int r = e & 2, c = e % 2 * 2;
                mma(at[r][c], at[r][c + 1], at[r + 1][c], at[r + 1][c + 1],
                    converted<Sum<T>>(left[d][r]), converted<Sum<T>>(left[d][r + 1]),
                    converted<Sum<T>>(right[d][c / 2]));
            }
#else
#pragma unroll 1
        for (int k = 0; k < 4; k++)
            FOR_EACH(d, AHEAD) {
                T x[EACH];
                FOR_EACH(r, EACH)
                    x[r] = from_lane(left[d][r], own_lane() / 4 * 4 + k);
                FOR_EACH(c, EACH) {
                    const T y = from_lane(right[d][c / 2], col(c % 2) * 4 + k);
                    FOR_EACH(r, EACH)
                        at[r][c] = plus_product(at[r][c], x[r], y);
                }
            }
#endif
    }

    __device__ void load(Columns<T> x, int cols)
    {
        FOR_EACH(c, EACH)
            FOR_EACH(p, EACH / RUN) {
                const Piece<T> piece = piece_at(&x(row(0), min(col(c), cols - 1)) + 8 * RUN * p);
                FOR_EACH(e, RUN)
                    at[p * RUN + e][c] = converted<Sum<T>>(piece.at[e]);
            }
    }

    __device__ void store(Columns<T> x, int cols) const
    {
        FOR_EACH(c, EACH)
            FOR_EACH(p, EACH / RUN) {
                Piece<T> piece;
                FOR_EACH(e, RUN)
                    piece.at[e] = converted<T>(at[p * RUN + e][c]);
                if (col(c) < cols)
                    piece_at(&x(row(0), col(c)) + 8 * RUN * p) = piece;
            }
    }
};

#endif
