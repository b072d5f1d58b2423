/* A block of threads solves with a whole triangle for one strip. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_TRIANGLE_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_TRIANGLE_CUH

#include "codelets/cuda/blocked/strip.cuh"
#include "codelets/cuda/lu_strip.cuh"

/* In the workspace. Which triangle it is, is said of the matrix that is solved with. */
struct Triangle {
    members a;
    bool is_lower, is_unit, transposes;
};

template <typename T>
__device__ void solve_strip(Top<T> &top, const Triangle &t, Columns<T> x, int cols)
{
    const Columns<T> a(t.a);
    const int n = t.a.rows, panels = (n + PANEL - 1) / PANEL, lane = own_lane();
#pragma unroll 1
    for (int step = 0; step < panels; step++) {
        const int first = PANEL * (t.is_lower ? step : panels - 1 - step),
                  order = min(PANEL, n - first);
        const T given = a(first + lane, first + lane), pivot = t.is_unit || lane >= order
                                                                   ? as_entry<T>(1)
                                                               : t.a.conjugated ? conjugate(given)
                                                                                : given;
#pragma unroll 1
        for (int j = all_warps() - 1 - own_warp(); j < cols; j += all_warps())
            top.strip[j][lane] = x(first + lane, j);
        top.load_triangle(a.from(first, first), t.transposes, t.a.conjugated);
        const Divisor<T> divisor(pivot);
        top.substitute(0, cols, order, t.is_lower, [&](T z) { return divisor.quotient(z); });
        if (lane < order)
            top.store(x.from(first, 0), cols);
        top.subtract(
            [&](Tile<T> &tile, int i, int k) {
                if (t.transposes)
                    tile.load_left_transposed(a.from(first + k, i));
                else
                    tile.load_left(a.from(i, first + k));
                if (t.a.conjugated)
                    tile.change_left([](int, int, T &z) { z = conjugate(z); });
            },
            x, t.is_lower ? first + PANEL : 0, t.is_lower ? n : first, cols);
        __syncthreads();
    }
}

#endif
