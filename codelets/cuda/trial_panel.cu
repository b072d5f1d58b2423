/* A panel by a posteriori pivoting (Duff, Hogg and Lopez, 2020), so that no column waits for the
 * whole GPU. One block takes pivots among the eligible rows, in shared memory. The other rows then
 * follow in a copy, as a front's rest does, and A gets the columns before the first that has made L
 * too large. */
#include "codelets/cuda/front_team.cuh"
#include "codelets/cuda/pivoting_kernels.h"

namespace
{

/* L and W have their rows in the order that all the pivots leave. */
template <typename T> struct Trial {
    front_work as_front;
    T *a, *l, *w, *saved; /* the last is the eligible square as it was */
    int64_t lda, ld;
    int rows, eligible, width;
    int *taken, *kept, *exchanges, *origins;
};

template <typename T> struct Fronts {
#include "codelets/fronts/team.h"

#include "codelets/fronts/pivot_block.h"

#include "codelets/cuda/front_squares.cuh"

    GENERIC panel panel_at(const Trial<T> &t, T *a, int64_t ld, int k)
    {
        return {a, ld, k, t.rows - k, t.as_front.task.forest.hermitian, t.exchanges, nullptr};
    }

    GENERIC T symmetric_entry(panel p, int i, int j)
    {
        return conjugate_if(p.hermitian && i < j, ENTRY(p, max(i, j), min(i, j)));
    }

    /* A pair's determinant must not overflow, nor its inverse. */
    GENERIC bool is_in_range(double size)
    {
        const double most = sizeof(typename RealOf<T>::type) == sizeof(float) ? 0x1p50 : 0x1p400;
        return size > 1 / most && size < most;
    }

    /* Bunch and Kaufman's. Returns its order, or 0 if the column is too large or too small. */
    GENERIC int choose_pivot(panel p, int j)
    {
        const double own = size_of(NARROWED(diagonal_entry(p, j)));
        const pick first = search_column(p, true, j, j);
        int partner = j, order = 1;
        if (!is_in_range(fmax(own, first.size)))
            return 0;
        if (own < PIVOT_ALPHA * first.size) {
            const double other = size_of(NARROWED(diagonal_entry(p, first.row))),
                         second = search_column(p, true, j, first.row).size;
            if (!is_in_range(second))
                return 0;
            if (own * second < PIVOT_ALPHA * first.size * first.size)
                partner = first.row, order = other < PIVOT_ALPHA * second ? 2 : 1;
        }
        if (order == 2 && threadIdx.x == 0)
            p.exchanges[j] = -(j + 1);
        exchange_rows(p, true, j + order - 1, partner, 1);
        return order;
    }

    /* L = W D^-1 in some rows, where L has D with each pair's entry above the diagonal. */
    GENERIC void divide_and_check(const Trial<T> &t, panel l, panel w, int start, int end)
    {
        FOR_COLUMNS(j, 0, l.k) {
            if (begins_pair(l, j - 1))
                continue;
            const bool is_pair = begins_pair(l, j);
            const struct inverse d = is_pair ? invert_pair(l, j, ENTRY(l, j, j + 1))
                                             : inverse{invert_pivot(l, j), {}, {}, {}};
            FOR_LANES(i, max(start, j + 1 + is_pair), end) {
                T x = ENTRY(w, i, j), y = is_pair ? ENTRY(w, i, j + 1) : T{};
                multiply_pair(d, &x, &y);
                ENTRY(l, i, j) = x;
                if (is_pair)
                    ENTRY(l, i, j + 1) = y;
                if (!(size_of(x) <= LARGEST_MULTIPLIER && size_of(y) <= LARGEST_MULTIPLIER) &&
                    j < fresh(*t.kept))
                    atomicMin(t.kept, j);
            }
        }
    }

    GENERIC void take_pivots(const Trial<T> &t, T *room, int *exchanges)
    {
        const panel a = panel_at(t, t.a, t.lda, t.eligible);
        panel p = panel_at(t, room, t.eligible | 1, t.eligible);
        p.exchanges = exchanges;
        FOR_COLUMNS(j, 0, p.k) {
#pragma unroll 5
            FOR_LANES(i, j, p.k)
                t.saved[i + j * t.ld] = ENTRY(p, i, j) = read_only(ENTRY(a, i, j));
        }
        __syncthreads();
        int taken = 0;
        for (int order = 0; taken < t.width && (order = choose_pivot(p, taken)) > 0;
             taken += order) {
            if (order == 2)
                eliminate_pair(p, taken);
            else
                eliminate_column(p, true, taken, 0);
            __syncthreads();
        }
        if (threadIdx.x == 0)
            *t.taken = *t.kept = taken;
        panel l = panel_at(t, t.l, t.ld, taken);
        FOR_TEAM(i, 0, p.k) {
            t.origins[i] = origin_of(exchanges, taken, i);
            if (i >= taken)
                continue;
            t.exchanges[i] = exchanges[i];
            ENTRY(l, i, i) = NARROWED(diagonal_entry(p, i));
            if (begins_pair(p, i))
                ENTRY(l, i, i + 1) = ENTRY(p, i + 1, i), ENTRY(l, i + 1, i) = T{};
        }
        FOR_COLUMNS(j, 0, taken) {
            FOR_LANES(i, j, taken)
                t.w[i + j * t.ld] = ENTRY(p, i, j);
        }
        __syncthreads();
        l.exchanges = exchanges;
        divide_and_check(t, l, p, 0, taken);
    }

    /* The row that the first exchanges bring to a place. */
    GENERIC int origin_of(const int *exchanges, int count, int place)
    {
        for (int j = count - 1; j >= 0; j--) {
            const int other = abs(exchanges[j]) - 1;
            place = place == j ? other : place == other ? j : place;
        }
        return place;
    }

    /* Its rest is solved for in L, and then moves to W. */
    GENERIC void follow_pivots(const Trial<T> &t, T *room)
    {
        const panel a = panel_at(t, t.a, t.lda, 0), l = panel_at(t, t.l, t.ld, *t.taken),
                    w = panel_at(t, t.w, t.ld, l.k);
        const int start = l.k + blockIdx.x * FRONT_STRIP, end = min(start + FRONT_STRIP, t.rows),
                  i = start + threadIdx.x % FRONT_STRIP, row = i < t.eligible ? t.origins[i] : i,
                  part = threadIdx.x / FRONT_STRIP;
        if (start >= end)
            return;
#pragma unroll 8
        FOR_RANGE(j, 0, i < end ? l.k : 0, part, TILE_THREADS / FRONT_STRIP)
        {
            const int col = read_only(t.origins[j]);
            ENTRY(l, i, j) = conjugate_if(a.hermitian && row < col,
                                          read_only(ENTRY(a, max(row, col), min(row, col))));
        }
        __syncthreads();
        solve_for_strip(&t.as_front, l, false, start - l.k, room);
        copy_row(l, i, w, i, i < end ? l.k : 0);
        __syncthreads();
        divide_and_check(t, l, w, start, end);
    }

    /* Its first entries, by the threads that have the same place in their strips. */
    GENERIC void copy_row(panel from, int source, panel to, int i, int count)
    {
        constexpr int PARTS = TILE_THREADS / FRONT_STRIP, AT_ONCE = 8;
        for (int first = threadIdx.x / FRONT_STRIP; first < count; first += AT_ONCE * PARTS) {
            T entries[AT_ONCE];
#pragma unroll
            for (int e = 0; e < AT_ONCE; e++)
                entries[e] = ENTRY(from, source, min(first + e * PARTS, count - 1));
#pragma unroll
            for (int e = 0; e < AT_ONCE; e++)
                if (first + e * PARTS < count)
                    ENTRY(to, i, first + e * PARTS) = entries[e];
        }
    }

    /* A column that an exchange has displaced comes from among the kept ones. */
    GENERIC void keep(const Trial<T> &t, const pivoted_panel &given, int *origins, int *exchanges)
    {
        const int kept = *t.kept, i = blockIdx.x * FRONT_STRIP + threadIdx.x % FRONT_STRIP;
        const panel a = panel_at(t, t.a, t.lda, 0), l = panel_at(t, t.l, t.ld, *t.taken),
                    saved = panel_at(t, t.saved, t.ld, 0);
        FOR_TEAM(j, 0, l.k)
            exchanges[j] = t.exchanges[j];
        __syncthreads();
        FOR_TEAM(j, 0, t.eligible)
            origins[j] = origin_of(exchanges, kept, j);
        __syncthreads();
        FOR_RANGE(j, kept, i < t.rows ? min(i + 1, t.eligible) : 0, threadIdx.x / FRONT_STRIP,
                  TILE_THREADS / FRONT_STRIP)
        {
            if (i < t.eligible)
                ENTRY(a, i, j) = symmetric_entry(saved, origins[i], origins[j]);
            else if (origins[j] != j)
                ENTRY(a, i, j) = ENTRY(a, i, origins[j]);
        }
        int source = i;
        for (int j = kept; j < l.k && i < t.eligible; j++) {
            const int other = abs(exchanges[j]) - 1;
            source = source == j ? other : source == other ? j : source;
        }
        __syncthreads();
        copy_row(l, source, a, i, i < t.rows ? min(kept, i + 1) : 0);
        copy_row(panel_at(t, t.w, t.ld, 0), source,
                 panel_at(t, reinterpret_cast<T *>(given.w.data), given.w.ld, 0), i,
                 i < t.rows && i >= kept ? kept : 0);
        __syncthreads();
        int *const pivots = reinterpret_cast<int *>(given.pivots.data);
        if (threadIdx.x < FRONT_STRIP && i < kept) {
            pivots[i] = begins_pair(l, i - 1) ? -exchanges[i] : exchanges[i];
            if (begins_pair(l, i - 1))
                ENTRY(a, i, i - 1) = ENTRY(l, i - 1, i);
        }
        if (blockIdx.x == 0 && threadIdx.x == 0)
            pivots[given.pivots.rows - 1] = kept;
    }
};

template <typename T>
__global__ void __launch_bounds__(MOST_THREADS, 1) pivots_kernel(const __grid_constant__ Trial<T> t)
{
    extern __shared__ double shared[];
    __shared__ int exchanges[WIDEST_PIVOTED_PANEL + 1];
    Fronts<T>::take_pivots(t, reinterpret_cast<T *>(shared), exchanges);
}

template <typename T>
__global__ void __launch_bounds__(TILE_THREADS, sizeof(T) > 8 ? 1 : 2)
    follow_kernel(const __grid_constant__ Trial<T> t)
{
    __shared__ T room[FRONT_STRIP * (FRONT_STRIP + 1) / 2];
    Fronts<T>::follow_pivots(t, room);
}

template <typename T>
__global__ void __launch_bounds__(TILE_THREADS)
    keep_kernel(const __grid_constant__ Trial<T> t, const __grid_constant__ pivoted_panel given)
{
    __shared__ int origins[WIDEST_PIVOTED_PANEL], exchanges[WIDEST_PIVOTED_PANEL + 1];
    Fronts<T>::keep(t, given, origins, exchanges);
}

/* The last pivots would have too little choice. */
template <typename T>
Trial<T> trial_for(const pivoted_panel &given, block memory, int *lists, int bytes)
{
    Trial<T> t = {};
    t.as_front.task.forest.kind = LDL_FACTORS, t.as_front.task.forest.hermitian = given.hermitian;
    t.a = reinterpret_cast<T *>(given.a.data), t.lda = given.a.ld,
    t.rows = static_cast<int>(given.a.rows);
    t.l = reinterpret_cast<T *>(memory.data), t.ld = memory.ld;
    t.w = t.l + (given.width + 1) * t.ld, t.saved = t.w + (given.width + 1) * t.ld;
    t.taken = lists, t.kept = lists + 1, t.exchanges = lists + 2,
    t.origins = t.exchanges + given.eligible;
    for (t.eligible = given.eligible;
         t.eligible * (t.eligible | 1) * static_cast<int>(sizeof(T)) > bytes;)
        t.eligible--;
    t.width = min(given.width, t.eligible < t.rows ? width_for_eligible(t.eligible) : t.eligible);
    return t;
}

} // namespace

int launch_trial_panel(void *stream, const struct pivoted_panel *panel, struct block memory,
                       int *lists, int shared_bytes)
{
    constexpr int RESERVED = 2048;
    return in_precision(panel->a.precision, [&](auto entry) {
        using T = decltype(entry);
        const Trial<T> t = trial_for<T>(*panel, memory, lists, shared_bytes - RESERVED);
        const unsigned strips = blocks_for(t.rows, FRONT_STRIP);
        const cudaLaunchConfig_t config = {1,
                                           MOST_THREADS,
                                           t.eligible * (t.eligible | 1) * sizeof(T),
                                           static_cast<cudaStream_t>(stream),
                                           nullptr,
                                           0};
        int status = cudaFuncSetAttribute(
            pivots_kernel<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes - RESERVED);
        status = status ? status : cudaLaunchKernelEx(&config, pivots_kernel<T>, t);
        status = status ? status : launch(follow_kernel<T>, strips, TILE_THREADS, stream, t);
        return status ? status : launch(keep_kernel<T>, strips, TILE_THREADS, stream, t, *panel);
    });
}
