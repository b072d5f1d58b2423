/* A block of threads solves with a whole triangle for one strip. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_TRIANGLE_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_TRIANGLE_CUH

#include "codelets/cuda/blocked/strip.cuh"
#include "codelets/cuda/lu_strip.cuh"

template <typename T>
__device__ void solve_strip(Top<T> &top, Matrix<T> a, int n, bool is_lower, bool is_unit,
                            Columns<T> x, int cols)
{
    const int panels = (n + PANEL - 1) / PANEL, lane = own_lane();
    for (int step = 0; step < panels; step++) {
        const int first = PANEL * (is_lower ? step : panels - 1 - step),
                  order = min(PANEL, n - first);
        const T pivot = is_unit || lane >= order ? as_entry<T>(1) : a(first + lane, first + lane);
        top.load_triangle([&](int i, int k) { return a(first + i, first + k); });
        for (int j = own_warp(); j < STRIP; j += all_warps())
            top.strip[j][lane] = j < cols ? x(first + lane, j) : T();
        const Divisor<T> divisor(pivot);
        top.substitute(0, cols, order, is_lower, [&](T z) { return divisor.quotient(z); });
        if (lane < order)
            top.store(x.from(first, 0), cols);
        top.subtract([&](int i, int k) { return a(i, first + k); }, x, is_lower ? first + PANEL : 0,
                     is_lower ? n : first, cols);
        __syncthreads();
    }
}

#endif
