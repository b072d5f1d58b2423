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
            T entries[CHUNK], x = v[own];
#pragma unroll
            for (int c = 0; c < CHUNK; c++)
                entries[c] = c >= lane || lane >= count ? T{}
                             : is_forward               ? triangle_at(p, factor, own, first + c)
                                          : triangle_at(p, factor, first + count - 1 - c, own);
            const T d = factor.is_unit ? NUMBER(1) : reciprocal(triangle_at(p, factor, own, own));
#pragma unroll
            for (int c = 0; c < CHUNK; c++) {
                const T known = from_lane(x * d, c);
                x = c < lane ? minus_product(x, entries[c], known) : x;
            }
            if (lane < count)
                v[own] = x * d;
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
                T sum = v[i];
#pragma unroll
                for (int c = 0; c < CHUNK; c++)
                    if (first + c < end)
                        sum = minus_product(sum, row[(first + c) * (is_across ? 1 : p.ld)],
                                            v[first + c]);
                v[i] = sum;
            }
            __syncthreads();
        }
    }

    GENERIC void substitute_backward(panel p, front_factor factor, T *v)
    {
        FOR_COLUMNS(j, 0, p.r > 0 ? p.k : 0) {
            const T *column = rest_at(p, factor, j);
            T sum = {};
#pragma unroll 8
            FOR_LANES(i, 0, p.r)
                sum = plus_product(sum, conjugate_if(factor.is_conjugated, column[i]), v[p.k + i]);
            sum = sum_in_warp(sum);
            if (threadIdx.x % WARP == 0)
                v[j] = v[j] - sum;
        }
        __syncthreads();
        for (int first = (p.k - 1) / CHUNK * CHUNK; first >= 0; first -= CHUNK) {
            solve_chunk(p, factor, false, first, v);
            FOR_TEAM(j, 0, first) {
                T sum = v[j];
#pragma unroll
                for (int c = 0; c < CHUNK; c++)
                    if (first + c < p.k)
                        sum =
                            minus_product(sum, triangle_at(p, factor, first + c, j), v[first + c]);
                v[j] = sum;
            }
            __syncthreads();
        }
    }
};

KERNEL(forward_kernel, MOST_THREADS)
{
    const front *f = Strip(w, first).f;
    Fronts<T>::gather_sides(&w, f, blockIdx.y);
    if (!w.task.group.is_alone)
        Fronts<T>::substitute_forward(Fronts<T>::panel_of(&w, f), factor_to_solve(&w.task),
                                      Fronts<T>::vector_of(&w, f, blockIdx.y));
    if (int *progress = reinterpret_cast<int *>(w.on[OF_OTHERS].data); progress && threadIdx.x == 0)
        progress[(f - Fronts<T>::front_at(&w, w.task.group.start)) * w.task.columns + blockIdx.y] =
            FINISHED;
}

KERNEL(backward_kernel, MOST_THREADS)
{
    const front *f = Strip(w, first).f;
    if (w.task.step == BACKWARD)
        Fronts<T>::gather_known(&w, f, blockIdx.y);
    if (!w.task.group.is_alone)
        Fronts<T>::substitute_backward(Fronts<T>::panel_of(&w, f), factor_to_solve(&w.task),
                                       Fronts<T>::vector_of(&w, f, blockIdx.y));
    if (!w.task.group.is_alone || w.task.step == DELIVER)
        Fronts<T>::deliver(&w, f, blockIdx.y);
}

} // namespace

int solve_by_levels(void *stream, const front_work &w, int64_t levels)
{
    return in_precision(w.on[OF_PANELS].precision, [&](auto entry) {
        using T = decltype(entry);
        int status = 0;
        for (int64_t k = 0; k < levels && !status; k++) {
            const front_level &l =
                w.task.group.levels[w.task.step == BACKWARD ? levels - 1 - k : k];
            status = launch(
                w.task.step == FORWARD ? forward_kernel<T> : backward_kernel<T>,
                dim3(static_cast<unsigned>(l.fronts), static_cast<unsigned>(w.task.columns)),
                threads_for(l.fronts * w.task.columns, 2 * int64_t{l.tallest}), stream, w, l.start);
        }
        return status;
    });
}
