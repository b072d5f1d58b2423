/* Fronts are factored on a GPU a level of the trees at a time. A block takes a front, or a strip.
 */
#include "codelets/cuda/front_team.cuh"

namespace
{

constexpr int MEASURED_ROWS = 4096;

__device__ pick better(pick a, pick b)
{
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

__device__ pick best_in_team(pick own)
{
    __shared__ pick of_warps[MOST_THREADS / WARP];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        own = better(own, {from_opposite(own.size, distance), from_opposite(own.row, distance)});
    if (threadIdx.x % WARP == 0)
        of_warps[threadIdx.x / WARP] = own;
    __syncthreads();
    for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
        own = better(own, of_warps[warp]);
    __syncthreads();
    return own;
}

template <typename T> struct Fronts {
#include "codelets/fronts/team.h"

#include "codelets/fronts/pivot_block.h"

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

    /* Entry (j, row) of what multiplies L's rest from the right: L^H, D L^H or U. */
    GENERIC T right_factor(const front_work *w, panel p, int j, int row)
    {
        const front_factor upper = factor_of(&w->task.forest, true);
        const T *x = rest_at(p, upper, j) + row, own = conjugate_if(upper.is_conjugated, *x);
        if (w->task.forest.kind != LDL_FACTORS)
            return own;
        T sum = NARROWED(diagonal_entry(p, j)) * own;
        if (begins_pair(p, j))
            sum = sum + conjugate_if(p.hermitian, ENTRY(p, j, j + 1) * x[p.ld]);
        else if (begins_pair(p, j - 1))
            sum = sum + ENTRY(p, j - 1, j) * conjugate_if(p.hermitian, x[-p.ld]);
        return sum;
    }

    /* A square of a strip's side, of which each thread has 4 x 4 entries. */
    GENERIC void update_square(const front_work *w, panel p, panel u, int top, int left)
    {
        constexpr int DEPTH = 16, SIDE = 16, OWN = FRONT_STRIP / SIDE;
        __shared__ T lefts[DEPTH][FRONT_STRIP], rights[DEPTH][FRONT_STRIP];
        const int row = threadIdx.x % SIDE, col = threadIdx.x / SIDE;
        T sums[OWN][OWN] = {};
        for (int first = 0; first < p.k; first += DEPTH) {
#pragma unroll
            for (int e = 0; e < DEPTH * FRONT_STRIP; e += TILE_THREADS) {
                const int i = threadIdx.x % FRONT_STRIP, j = (e + threadIdx.x) / FRONT_STRIP;
                const bool is_there = first + j < p.k;
                lefts[j][i] = is_there && top + i < p.r ? ENTRY(p, p.k + top + i, first + j) : T{};
                rights[j][i] =
                    is_there && left + i < p.r ? right_factor(w, p, first + j, left + i) : T{};
            }
            __syncthreads();
#pragma unroll 4
            for (int j = 0; j < min(DEPTH, p.k - first); j++)
#pragma unroll
                for (int e = 0; e < OWN * OWN; e++)
                    sums[e % OWN][e / OWN] =
                        plus_product(sums[e % OWN][e / OWN], lefts[j][row + e % OWN * SIDE],
                                     rights[j][col + e / OWN * SIDE]);
            __syncthreads();
        }
#pragma unroll
        for (int e = 0; e < OWN * OWN; e++) {
            const int i = top + row + e % OWN * SIDE, j = left + col + e / OWN * SIDE;
            if (i < p.r && j < p.r && (i >= j || w->task.forest.kind == LU_FACTORS))
                ENTRY(u, i, j) = ENTRY(u, i, j) - sums[e % OWN][e / OWN];
        }
    }
};

KERNEL(assemble_kernel, TILE_THREADS)
{
    const Strip s(w, first);
    const int width = FRONT_STRIP / gridDim.y, start = s.start + blockIdx.y * width,
              end = min(start + width, s.f->pivots + s.f->rest);
    if (start < end)
        Fronts<T>::assemble(&w, s.f, start, end);
}

KERNEL(pivots_kernel, MOST_THREADS)
{
    const Strip s(w, first);
    const auto p = Fronts<T>::panel_of(&w, s.f);
    if (w.task.step == SETTLE) {
        Fronts<T>::take_exchanges(&w, s.f);
        return;
    }
    Fronts<T>::factor_pivot_block(&w, p);
    if (p.exchanges)
        Fronts<T>::settle_pivots(&w, p);
}

/* L U has a block for each of its two rests. */
KERNEL(rest_kernel, FRONT_STRIP)
{
    const Strip s(w, first);
    const auto p = Fronts<T>::panel_of(&w, s.f);
    const int row = s.start + threadIdx.x;
    if (row >= p.r)
        return;
    if (w.task.step != DIVIDE && blockIdx.y == gridDim.y - 1)
        Fronts<T>::permute_rest(&w, p, s.start, row + 1);
    if (w.task.step == ELIMINATE)
        Fronts<T>::solve_for_row(&w, p, blockIdx.y, row);
    if (w.task.step != SETTLE && w.task.forest.kind == LDL_FACTORS)
        Fronts<T>::divide_rest(p, s.start, row + 1);
}

KERNEL(update_kernel, TILE_THREADS)
{
    const Strip s(w, first);
    const int r = s.f->rest, end = w.task.forest.kind == LU_FACTORS ? r : s.start + 1;
    for (int left = blockIdx.y * FRONT_STRIP; left < end && s.start < r;
         left += gridDim.y * FRONT_STRIP)
        Fronts<T>::update_square(&w, Fronts<T>::panel_of(&w, s.f), Fronts<T>::update_of(&w, s.f),
                                 s.start, left);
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
    int status = 0;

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

    void take(const front_level &l)
    {
        const front_step step = w.task.step;
        if (step == ELIMINATE)
            assemble(l);
        if (step == ELIMINATE || step == SETTLE)
            run(pivots_kernel<T>, l.start, l.fronts, 1,
                threads_for(l.fronts, int64_t{l.widest} * WARP / 4));
        run(rest_kernel<T>, l.start, l.strips,
            1 + (step == ELIMINATE && w.task.forest.kind == LU_FACTORS), FRONT_STRIP);
        if (step == ELIMINATE)
            run(update_kernel<T>, l.start, l.strips, splits_for(l), TILE_THREADS);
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
        else
            for (int64_t k = 0; k < group.level_count; k++)
                take(group.levels[k]);
        return status;
    }
};

} // namespace

int launch_fronts(void *stream, const struct front_work *work)
{
    if (work->task.step >= FORWARD && work->task.step <= DELIVER)
        return solve_by_levels(stream, *work, work->task.group.level_count);
    return in_precision(work->on[work->task.step == MEASURE ? OF_SIDES : OF_PANELS].precision,
                        [&](auto entry) {
                            return Launcher<decltype(entry)>{stream, *work}.all();
                        });
}
