/* Fronts are factored on a GPU a level of the trees at a time. A block takes a front, or a strip.
 */
#include "codelets/cuda/front_team.cuh"

namespace
{

constexpr int MEASURED_ROWS = 4096;

template <typename T> struct Fronts {
#include "codelets/fronts/team.h"

#include "codelets/fronts/pivot_block.h"

#include "codelets/cuda/front_squares.cuh"

    /* A row x of the rest becomes x F^-T, for the other factor F. */
    GENERIC void solve_for_row(const front_work *w, panel p, bool is_upper, int row)
    {
        constexpr int AT_ONCE = 8;
        const front_factor other = factor_of(&w->task.forest, !is_upper);
        T *x = rest_at(p, factor_of(&w->task.forest, is_upper), 0) + row, sums[AT_ONCE];
        for (int first = 0; first < p.k; first += AT_ONCE) {
#pragma unroll
            for (int c = 0; c < AT_ONCE; c++)
                sums[c] = x[min(first + c, p.k - 1) * p.ld];
#pragma unroll 4
            for (int j = 0; j < first; j++) {
                const T known = x[j * p.ld];
#pragma unroll
                for (int c = 0; c < AT_ONCE; c++)
                    sums[c] = minus_product(sums[c], known,
                                            triangle_at(p, other, min(first + c, p.k - 1), j));
            }
#pragma unroll
            for (int c = 0; c < AT_ONCE; c++) {
                if (first + c >= p.k)
                    break;
#pragma unroll
                for (int j = 0; j < c; j++)
                    sums[c] = minus_product(sums[c], sums[j],
                                            triangle_at(p, other, first + c, first + j));
                if (!other.is_unit)
                    sums[c] = sums[c] * reciprocal(triangle_at(p, other, first + c, first + c));
                x[(first + c) * p.ld] = sums[c];
            }
        }
    }

    GENERIC void copy_pivots(const front_work *w, panel from, panel to)
    {
#pragma unroll 2
        FOR_COLUMNS(j, 0, from.k) {
            FOR_LANES(i, w->task.forest.kind == LU_FACTORS ? 0 : j, from.k)
                ENTRY(to, i, j) = ENTRY(from, i, j);
        }
        __syncthreads();
    }

    /* In `room`, if that has so many rows and columns. */
    GENERIC void factor_pivots(const front_work *w, panel p, T *room, int most)
    {
        if (p.k > most) {
            factor_pivot_block(w, p);
            return;
        }
        panel near = p;
        near.a = room, near.ld = p.k | 1;
        copy_pivots(w, p, near);
        factor_pivot_block(w, near);
        __syncthreads();
        copy_pivots(w, near, p);
    }

    /* Each strip of the pivots is the rest of those before it. */
    GENERIC void factor_by_strips(const front_work *w, panel p, T *room, int most)
    {
        const int side = min(most, FRONT_STRIP);
        for (int top = 0; top < p.k; top += side) {
            panel before = p, own = p;
            own.a = &ENTRY(p, top, top);
            before.k = top, before.r = own.k = min(side, p.k - top);
            if (top > 0) {
                solve_for_strip(w, before, false, 0, room);
                update_square(w, before, own, 0, 0, room);
                __syncthreads();
            }
            factor_pivots(w, own, room, most);
        }
    }
};

#define KERNEL(name, threads)                                                                      \
    template <typename T>                                                                          \
    __global__ void __launch_bounds__(threads)                                                     \
        name(const __grid_constant__ front_work w, int64_t first)

KERNEL(assemble_kernel, TILE_THREADS)
{
    const Strip s(w, first + blockIdx.x);
    const int width = FRONT_STRIP / gridDim.y, start = s.start + blockIdx.y * width,
              end = min(start + width, s.f->pivots + s.f->rest);
    if (start < end)
        Fronts<T>::assemble(&w, s.f, start, end);
}

KERNEL(pivots_kernel, MOST_THREADS)
{
    const Strip s(w, first + blockIdx.x);
    const auto p = Fronts<T>::panel_of(&w, s.f);
    if (w.task.step == SETTLE) {
        Fronts<T>::take_exchanges(&w, s.f);
        return;
    }
    Fronts<T>::factor_pivot_block(&w, p);
    if (p.exchanges)
        Fronts<T>::settle_pivots(&w, p);
}

/* Its shared memory has a square of order `most`. */
template <typename T, bool EXCHANGES>
__global__ void __launch_bounds__(EXCHANGES ? MOST_THREADS : TILE_THREADS)
    wide_pivots_kernel(const __grid_constant__ front_work w, int64_t first, int most)
{
    extern __shared__ double shared[];
    const auto p = Fronts<T>::panel_of(&w, Strip(w, first + blockIdx.x).f);
    if constexpr (EXCHANGES) {
        Fronts<T>::factor_pivots(&w, p, reinterpret_cast<T *>(shared), most);
        Fronts<T>::settle_pivots(&w, p);
    } else {
        Fronts<T>::factor_by_strips(&w, p, reinterpret_cast<T *>(shared), most);
    }
}

/* L U has a block for each of its two rests. */
template <typename T, bool IS_WIDE>
__global__ void __launch_bounds__(IS_WIDE ? TILE_THREADS : FRONT_STRIP,
                                  (IS_WIDE ? 2 : 12) / (sizeof(T) > 8 ? 2 : 1))
    rest_kernel(const __grid_constant__ front_work w, int64_t first)
{
    const Strip s(w, first + blockIdx.x);
    const auto p = Fronts<T>::panel_of(&w, s.f);
    const int end = min(s.start + FRONT_STRIP, p.r);
    if (s.start >= end)
        return;
    if (w.task.step != DIVIDE && blockIdx.y == gridDim.y - 1)
        Fronts<T>::permute_rest(&w, p, s.start, end);
    if constexpr (IS_WIDE) {
        __shared__ T room[FRONT_STRIP * (FRONT_STRIP + 1) / 2];
        __syncthreads();
        Fronts<T>::solve_for_strip(&w, p, blockIdx.y, s.start, room);
    } else if (w.task.step == ELIMINATE && s.start + threadIdx.x < end) {
        Fronts<T>::solve_for_row(&w, p, blockIdx.y, s.start + threadIdx.x);
    }
    if (w.task.step != SETTLE && w.task.forest.kind == LDL_FACTORS)
        Fronts<T>::divide_rest(p, s.start, end);
}

KERNEL(update_kernel, TILE_THREADS)
{
    __shared__ T room[2 * Fronts<T>::DEPTH * FRONT_STRIP];
    const Strip s(w, first + blockIdx.x);
    const int r = s.f->rest, end = w.task.forest.kind == LU_FACTORS ? r : s.start + 1;
    for (int left = blockIdx.y * FRONT_STRIP; left < end && s.start < r;
         left += gridDim.y * FRONT_STRIP)
        Fronts<T>::update_square(&w, Fronts<T>::panel_of(&w, s.f), Fronts<T>::update_of(&w, s.f),
                                 s.start, left, room);
}

KERNEL(survey_kernel, MOST_THREADS)
{
    Fronts<T>::survey_front(&w, Fronts<T>::front_at(&w, static_cast<int32_t>(first + blockIdx.x)));
}

KERNEL(measure_kernel, TILE_THREADS)
{
    const int64_t start = first + int64_t{blockIdx.x} * MEASURED_ROWS, end = start + MEASURED_ROWS;
    Fronts<T>::measure_rows(
        &w, blockIdx.y, static_cast<int>(start),
        static_cast<int>(end < w.task.forest.order ? end : w.task.forest.order));
}

unsigned splits_for(const front_level &level)
{
    constexpr int64_t FILLING = 4096, MOST = 8;
    unsigned splits = 1;
    while (splits < MOST && level.strips * splits < FILLING)
        splits *= 2;
    return splits;
}

template <typename T> struct Launcher {
    void *stream;
    const front_work &w;
    int shared_bytes, status = 0;

    void run(void (*kernel)(front_work, int64_t), int64_t first, int64_t blocks, int64_t each,
             unsigned threads)
    {
        if (!status && blocks > 0)
            status =
                launch(kernel, dim3(static_cast<unsigned>(blocks), static_cast<unsigned>(each)),
                       threads, stream, w, first);
    }

    void assemble(const front_level &l)
    {
        run(assemble_kernel<T>, l.start, l.strips, splits_for(l),
            l.tallest > FRONT_STRIP ? TILE_THREADS : TILE_THREADS / 2);
    }

    /* Many fronts are better left with little shared memory each. */
    void factor_wide_pivots(const front_level &l)
    {
        constexpr int MANY = 512, RESERVED = 1024;
        const bool exchanges = w.task.forest.kind != CHOLESKY_FACTORS;
        const auto kernel = exchanges ? wide_pivots_kernel<T, true> : wide_pivots_kernel<T, false>;
        const auto bytes_for = [](int order) {
            return order * (order | 1) * static_cast<int>(sizeof(T));
        };
        int most = exchanges && l.fronts < MANY ? l.widest : FRONT_STRIP;
        while (bytes_for(most) > shared_bytes - RESERVED)
            most--;
        const cudaLaunchConfig_t config = {static_cast<unsigned>(l.fronts),
                                           exchanges && l.fronts < MANY ? unsigned{MOST_THREADS}
                                                                        : unsigned{TILE_THREADS},
                                           static_cast<size_t>(bytes_for(most)),
                                           static_cast<cudaStream_t>(stream),
                                           nullptr,
                                           0};
        if (!status)
            status = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          shared_bytes - RESERVED);
        if (!status)
            status = cudaLaunchKernelEx(&config, kernel, w, l.start, most);
    }

    /* Wide kernels take longer over each front, but far less over a wide one. */
    void take(const front_level &l)
    {
        const front_step step = w.task.step;
        const bool is_wide =
            step == ELIMINATE && l.widest > 16 && int64_t{l.widest} * l.widest > l.fronts / 4;
        if (step == ELIMINATE)
            assemble(l);
        if (is_wide)
            factor_wide_pivots(l);
        else if (step == ELIMINATE || step == SETTLE)
            run(pivots_kernel<T>, l.start, l.fronts, 1,
                threads_for(l.fronts, int64_t{l.widest} * WARP / 4));
        run(is_wide ? rest_kernel<T, true> : rest_kernel<T, false>, l.start, l.strips,
            1 + (step == ELIMINATE && w.task.forest.kind == LU_FACTORS),
            is_wide ? TILE_THREADS : FRONT_STRIP);
        if (step == ELIMINATE)
            run(update_kernel<T>, l.start, l.strips, splits_for(l), TILE_THREADS);
    }

    void solve()
    {
        const front_group &g = w.task.group;
        Route route = {};
        route.add(g, w.on[OF_PANELS]);
        for (int64_t k = 0; k < g.level_count && !status; k++)
            status = solve_level(stream, w, route,
                                 g.levels[w.task.step == FORWARD ? k : g.level_count - 1 - k]);
    }

    int all()
    {
        const front_group &group = w.task.group;
        const int64_t fronts = group.end - group.start;
        if (w.task.step == ASSEMBLE)
            assemble(group.open);
        else if (w.task.step == SURVEY)
            run(survey_kernel<T>, group.start, fronts, 1, group.is_alone ? MOST_THREADS : WARP);
        else if (w.task.step == MEASURE)
            run(measure_kernel<T>, 0, divide_up(w.task.forest.order, MEASURED_ROWS), w.task.columns,
                TILE_THREADS);
        else if (w.task.step >= FORWARD)
            solve();
        else
            for (int64_t k = 0; k < group.level_count; k++)
                take(group.levels[k]);
        return status;
    }
};

} // namespace

int launch_fronts(void *stream, const struct front_work *work, int shared_bytes)
{
    return in_precision(work->on[work->task.step == MEASURE ? OF_SIDES : OF_PANELS].precision,
                        [&](auto entry) {
                            return Launcher<decltype(entry)>{stream, *work, shared_bytes}.all();
                        });
}
