/* Solves on a GPU, a level of the trees at a time. A block takes a front. */
#include "codelets/cuda/front_team.cuh"
#include "codelets/cuda/progress.cuh"

namespace
{

template <typename T> struct Fronts {
#include "codelets/fronts/team.h"

    /* The first warp solves with so many pivots, in its registers. */
    static constexpr int CHUNK = sizeof(T) > 8 ? 8 : 16;

    GENERIC void solve_chunk(panel p, front_factor factor, bool is_forward, int first, T *v)
    {
        const int count = min(CHUNK, p.k - first), lane = threadIdx.x;
        if (lane < WARP) {
            const int own = first + min(is_forward ? lane : max(0, count - 1 - lane), count - 1);
            T entries[CHUNK], x = v[own], sum = {};
#pragma unroll
            for (int c = 0; c < CHUNK; c++)
                entries[c] = c >= lane || lane >= count ? T{}
                             : is_forward               ? triangle_at(p, factor, own, first + c)
                                          : triangle_at(p, factor, first + count - 1 - c, own);
            const T d = factor.is_unit ? NUMBER(1) : reciprocal(triangle_at(p, factor, own, own));
#pragma unroll
            for (int c = 0; c < CHUNK; c++) {
                const T known = from_lane((x - sum) * d, c);
                sum = c < lane ? plus_product(sum, entries[c], known) : sum;
            }
            if (lane < count)
                v[own] = (x - sum) * d;
        }
        __syncthreads();
    }

    GENERIC void substitute_forward(panel p, front_factor factor, T *v)
    {
        for (int first = 0; first < p.k; first += CHUNK) {
            const int end = min(first + CHUNK, p.k);
            solve_chunk(p, factor, true, first, v);
            FOR_TEAM(i, end, p.k + p.r) {
                const bool is_across = factor.is_transposed && i < p.k;
                const T *row = is_across ? &ENTRY(p, 0, i) : rest_at(p, factor, 0) + (i - p.k);
                T sum = {};
#pragma unroll
                for (int c = 0; c < CHUNK; c++)
                    if (first + c < end)
                        sum = plus_product(sum, row[(first + c) * (is_across ? 1 : p.ld)],
                                           v[first + c]);
                v[i] = v[i] - sum;
            }
            __syncthreads();
        }
    }

    GENERIC void substitute_backward(panel p, front_factor factor, T *v)
    {
        constexpr int AT_ONCE = 4;
        FOR_COLUMNS(batch, 0, p.r > 0 ? (p.k + AT_ONCE - 1) / AT_ONCE : 0) {
            const int first = batch * AT_ONCE, lane = threadIdx.x % WARP;
            T sums[AT_ONCE] = {}, own = {};
#pragma unroll 2
            FOR_LANES(i, 0, p.r) {
#pragma unroll
                for (int c = 0; c < AT_ONCE; c++)
                    sums[c] =
                        plus_product(sums[c],
                                     conjugate_if(factor.is_conjugated,
                                                  rest_at(p, factor, min(first + c, p.k - 1))[i]),
                                     v[p.k + i]);
            }
#pragma unroll
            for (int c = 0; c < AT_ONCE; c++)
                own = chosen(lane == c, sum_in_warp(sums[c]), own);
            if (lane < min(AT_ONCE, p.k - first))
                v[first + lane] = v[first + lane] - own;
        }
        __syncthreads();
        for (int first = (p.k - 1) / CHUNK * CHUNK; first >= 0; first -= CHUNK) {
            solve_chunk(p, factor, false, first, v);
            FOR_TEAM(j, 0, first) {
                T sum = {};
#pragma unroll
                for (int c = 0; c < CHUNK; c++)
                    if (first + c < p.k)
                        sum = plus_product(sum, triangle_at(p, factor, first + c, j), v[first + c]);
                v[j] = v[j] - sum;
            }
            __syncthreads();
        }
    }
};

template <typename T, bool IS_FORWARD>
__global__ void __launch_bounds__(MOST_THREADS, sizeof(T) > 8 ? 1 : 2)
    level_kernel(const __grid_constant__ front_work w, const __grid_constant__ Route route,
                 int64_t first)
{
    using F = Fronts<T>;
    const Strip s(w, first + blockIdx.x);
    const auto p = route.located(w, s, F::panel_of(&w, s.f));
    const int column = blockIdx.y;
    if constexpr (IS_FORWARD) {
        F::gather_sides(&w, s.f, column);
        if (!w.task.group.is_alone)
            F::substitute_forward(p, factor_to_solve(&w.task), F::vector_of(&w, s.f, column));
        if (route.progress && threadIdx.x == 0)
            *route.progress_of(w, s.number, column) = FINISHED;
    } else {
        if (w.task.step == BACKWARD)
            F::gather_known(&w, s.f, p, column);
        if (!w.task.group.is_alone)
            F::substitute_backward(p, factor_to_solve(&w.task), F::vector_of(&w, s.f, column));
        if (!w.task.group.is_alone || w.task.step == DELIVER)
            F::deliver(&w, s.f, column);
    }
}

} // namespace

int solve_level(void *stream, const front_work &w, const Route &route, front_level l)
{
    return in_precision(w.on[OF_VECTORS].precision, [&](auto entry) {
        using T = decltype(entry);
        return launch(w.task.step == FORWARD ? level_kernel<T, true> : level_kernel<T, false>,
                      dim3(static_cast<unsigned>(l.fronts), static_cast<unsigned>(w.task.columns)),
                      threads_for(l.fronts * w.task.columns, 2 * int64_t{l.tallest}), stream, w,
                      route, l.start);
    });
}
