/* A block of threads applies a panel of 32 columns to a strip of 16. It finds the strip's top,
 * which says how much of each of the panel's columns the strip loses, and then subtracts that
 * product. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_STRIP_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_STRIP_CUH

#include "codelets/cuda/blocked/tile.cuh"

constexpr int STRIP_THREADS = 256, COLUMNS_OF_WARP = 4;

inline int threads_for_strip(int rows)
{
    return rows <= 64 ? 64 : rows <= 256 ? STRIP_THREADS / 2 : STRIP_THREADS;
}

/* In shared memory, by columns. Their lengths keep a warp's reads in different banks. */
template <typename T> struct alignas(16) Top {
    T triangle[PANEL][PANEL + 1], strip[STRIP][PANEL + 4];

    /* entry(i, k) gives the triangle's. */
    template <typename Entry> __device__ void load_triangle(Entry entry)
    {
#pragma unroll 8
        for (int k = own_warp(); k < PANEL; k += all_warps())
            triangle[k][own_lane()] = entry(own_lane(), k);
    }

    /* Solves with the triangle of that order for some of the strip's columns, whose other rows
     * become zero. A lane has a row, and divided(x) divides by its diagonal entry. */
    template <typename Divide>
    __device__ void substitute(int first, int end, int order, bool is_lower, Divide divided)
    {
        const int lane = own_lane();
        __syncthreads();
        for (int j = first + COLUMNS_OF_WARP * own_warp(); j < end;
             j += COLUMNS_OF_WARP * all_warps()) {
            T x[COLUMNS_OF_WARP];
#pragma unroll
            for (int c = 0; c < COLUMNS_OF_WARP; c++)
                x[c] = strip[j + c][lane];
#pragma unroll 2
            for (int step = 0; step < order; step++) {
                const int k = is_lower ? step : order - 1 - step;
                const T entry = triangle[k][lane];
#pragma unroll
                for (int c = 0; c < COLUMNS_OF_WARP; c++) {
                    const T found = from_lane(divided(x[c]), k);
                    if (is_lower ? lane > k : lane < k)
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
        for (int j = own_warp(); j < cols; j += all_warps())
            x(own_lane(), j) = strip[j][own_lane()];
    }

    /* Some rows of X lose the product of panel(i, k) and the top. */
    template <typename Panel>
    __device__ void subtract(Panel panel, Columns<T> x, int first, int end, int cols) const
    {
        for (int row = first + PANEL * own_warp(); row < end; row += PANEL * all_warps()) {
            Tile<T> t;
            t.each([&](int i, int j, Sum<T> &sum) {
                sum = converted<Sum<T>>(j < cols ? x(row + i, j) : T());
            });
            t.add_product(
                PANEL, [&](int i, int k) { return panel(row + i, k); },
                [&](int k, int j) { return T() - strip[j][k]; });
            t.each([&](int i, int j, Sum<T> &sum) {
                if (j < cols)
                    x(row + i, j) = converted<T>(sum);
            });
        }
    }

    /* Makes the top the panel's adjoint times x(i, j). The warps add their parts in turn, so that
     * the sums repeat. */
    template <typename Panel, typename X> __device__ void gather(Panel panel, X x, int rows)
    {
        Tile<T> t;
        for (int row = PANEL * own_warp(); row < rows; row += PANEL * all_warps())
            t.add_product(
                PANEL, [&](int k, int i) { return conjugate(panel(row + i, k)); },
                [&](int i, int j) { return x(row + i, j); });
        for (int warp = 0; warp < all_warps() && PANEL * warp < rows; warp++) {
            if (warp == own_warp())
                t.each([&](int k, int j, Sum<T> &sum) {
                    strip[j][k] = warp ? strip[j][k] + converted<T>(sum) : converted<T>(sum);
                });
            __syncthreads();
        }
    }
};

#endif
