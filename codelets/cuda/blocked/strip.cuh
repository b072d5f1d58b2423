/* A block of threads applies a panel of 32 columns to a strip of 16. It finds the strip's top,
 * which says how much of each of the panel's columns the strip loses, and then subtracts that
 * product. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_STRIP_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_STRIP_CUH

#include "codelets/cuda/blocked/tile.cuh"

constexpr int STRIP_THREADS = 512, COLUMNS_OF_WARP = 4;

inline int threads_for_strip(int rows)
{
    return rows <= 64 ? 64 : rows <= 256 ? 128 : rows <= 768 ? 256 : STRIP_THREADS;
}

/* In shared memory, by columns. Their lengths keep a warp's reads in different banks. */
template <typename T> struct alignas(16) Top {
    static constexpr int LD = PANEL + 64 / sizeof(T);
    T strip[STRIP][LD], triangle[PANEL][PANEL + 1];

    /* From a block, of which it may take the transpose or the conjugate. */
    __device__ void load_triangle(Columns<T> a, bool transposes = false, bool conjugates = false)
    {
        constexpr int AHEAD = 4;
#pragma unroll 1
        for (int k = AHEAD * own_warp(); k < PANEL; k += AHEAD * all_warps()) {
            T z[AHEAD];
            FOR_EACH(e, AHEAD)
                z[e] = a(own_lane(), k + e);
            FOR_EACH(e, AHEAD)
                (transposes ? triangle[own_lane()][k + e] : triangle[k + e][own_lane()]) =
                    conjugates ? conjugate(z[e]) : z[e];
        }
    }

    /* Solves with the triangle of that order for some of the strip's columns, whose other rows
     * become zero. A lane has a row, and divided(x) divides by its diagonal entry. */
    template <typename Divide>
    __device__ void substitute(int first, int end, int order, bool is_lower, Divide divided)
    {
        const int lane = own_lane();
        __syncthreads();
#pragma unroll 1
        for (int j = first + COLUMNS_OF_WARP * own_warp(); j < end;
             j += COLUMNS_OF_WARP * all_warps()) {
            T x[COLUMNS_OF_WARP];
#pragma unroll
            for (int c = 0; c < COLUMNS_OF_WARP; c++)
                x[c] = strip[j + c][lane];
#pragma unroll 1
            for (int step = 0; step < order; step++) {
                const int k = is_lower ? step : order - 1 - step;
                const T entry = triangle[k][lane];
                const bool is_later = is_lower ? lane > k : lane < k;
#pragma unroll
                for (int c = 0; c < COLUMNS_OF_WARP; c++) {
                    const T found = from_lane(divided(x[c]), k);
                    if (is_later)
                        x[c] = minus_product(x[c], entry, found);
                }
            }
#pragma unroll
            for (int c = 0; c < COLUMNS_OF_WARP; c++)
                strip[j + c][lane] = lane < order ? divided(x[c]) : T();
        }
        __syncthreads();
    }

    /* Stores the top in X's first rows. */
    __device__ void store(Columns<T> x, int cols) const
    {
#pragma unroll 1
        for (int j = own_warp(); j < cols; j += all_warps())
            x(own_lane(), j) = strip[j][own_lane()];
    }

    /* Some rows of X lose the panel times the top. load_left(tile, i, k) loads from there on. */
    template <typename Load>
    __device__ void subtract(Load load_left, Columns<T> x, int first, int end, int cols) const
    {
#pragma unroll 1
        for (int row = first + PANEL * own_warp(); row < end; row += PANEL * all_warps()) {
            Tile<T> t;
            t.load(x.from(row, 0), cols);
#pragma unroll 2
            for (int k = 0; k < PANEL; k += Tile<T>::TERMS) {
                load_left(t, row, k);
                t.load_right(&strip[0][k], LD, cols);
                t.change_right([](int, int, T &z) { z = negated(z); });
                t.add_terms();
            }
            t.store(x.from(row, 0), cols);
        }
    }

    /* Makes the top a product of so many terms, of which load(tile, k) loads some. The warps add
     * their parts in turn, so that the sums repeat. */
    template <typename Load> __device__ void gather(Load load, int terms)
    {
        constexpr int TERMS = Tile<T>::TERMS;
        Tile<T> t;
#pragma unroll 1
        for (int k = TERMS * own_warp(); k < terms; k += TERMS * all_warps()) {
            load(t, k);
            t.add_terms();
        }
#pragma unroll 1
        for (int warp = 0; warp < all_warps() && TERMS * warp < terms; warp++) {
            if (warp == own_warp())
                FOR_EACH(c, t.EACH)
                    FOR_EACH(r, t.EACH) {
                        T &sum = strip[t.col(c)][t.row(r)];
                        sum = (warp ? sum : T()) + converted<T>(t.at[r][c]);
                    }
            __syncthreads();
        }
    }
};

#endif
