/* A solve through several groups of fronts in one launch. A block takes a strip of a front's rows,
 * and waits for the strips that it needs, which have earlier tickets. Each front counts its
 * finished strips. Those with pivots finish in order: before the others going forward, and after
 * them going backward. In a large front each also mails its unknowns to the next, which so need not
 * wait for that count and its fence. */
#include "codelets/cuda/front_team.cuh"
#include "codelets/cuda/mailbox.cuh"
#include "codelets/cuda/progress.cuh"

namespace
{

/* Each thread has so many columns of one row in a square of a strip's side. */
constexpr int OWN = FRONT_STRIP * FRONT_STRIP / TILE_THREADS, PARTS = FRONT_STRIP / OWN,
              AT_ONCE = 4;

/* What the whole block last saw of a counter. */
struct Watch {
    int *counter;
    int seen = 0;

    __device__ void wait_for(int progress)
    {
        __shared__ int found;
        if (seen >= progress)
            return;
        __syncthreads();
        if (threadIdx.x == 0) {
            await(*counter, progress, seen);
            found = seen;
        }
        __syncthreads();
        seen = found;
    }
};

template <typename T> struct Fronts {
#include "codelets/fronts/team.h"

    struct Shared {
        T triangle[FRONT_STRIP * (FRONT_STRIP + 1) /
                   2]; /* by rows, with reciprocals on its diagonal */
        T x[FRONT_STRIP], sums[PARTS][FRONT_STRIP];
    };

    const front_work *w;
    const Route &route;
    Shared &shared;
    const front *f;
    panel p;
    front_factor factor;
    int column, top, height, pivots; /* the last three are the strip's */
    T *v;
    int *progress;
    Letter<T> *mail; /* of a large front's strip with pivots */

    __device__ __forceinline__ T from_mail(int strip, int row) const
    {
        T z;
        while (!mail[row].read(z, strip + 1)) {
        }
        return z;
    }

    __device__ __forceinline__ void wait_for_front(int32_t number) const
    {
        const front *other = front_at(w, number);
        if (number >= route.start && number < route.groups[route.count - 1].end)
            Watch{route.progress_of(*w, number, column)}.wait_for(
                count_strips(other->pivots + other->rest));
    }

    /* On or below the diagonal. There are zeros beyond the panel. */
    __device__ __forceinline__ T factor_at(int i, int j) const
    {
        if (i >= p.k + p.r || j >= p.k)
            return T{};
        const T *at = i >= p.k               ? rest_at(p, factor, j) + (i - p.k)
                      : factor.is_transposed ? &ENTRY(p, j, i)
                                             : &ENTRY(p, i, j);
        return conjugate_if(factor.is_conjugated, read_only(*at));
    }

    __device__ __forceinline__ void load_square(int first_row, int first_col,
                                                T (&entries)[OWN]) const
    {
#pragma unroll
        for (int c = 0; c < OWN; c++)
            entries[c] = factor_at(first_row + threadIdx.x % FRONT_STRIP,
                                   first_col + threadIdx.x / FRONT_STRIP * OWN + c);
    }

    __device__ __forceinline__ T &in_triangle(int i, int j) const
    {
        return shared.triangle[i * (i + 1) / 2 + j];
    }

    __device__ __forceinline__ void load_triangle() const
    {
        const int i = threadIdx.x % FRONT_STRIP, first = threadIdx.x / FRONT_STRIP * OWN;
        T entries[OWN];
        load_square(top, top, entries);
#pragma unroll
        for (int c = 0; c < OWN; c++)
            if (first + c <= i)
                in_triangle(i, first + c) = entries[c];
        if (i >= first && i < first + OWN)
            in_triangle(i, i) =
                factor.is_unit || i >= pivots ? NUMBER(1) : reciprocal(in_triangle(i, i));
    }

    /* Finds the unknowns from `first` on. Each lane solves for all of them by itself, because a
     * shuffle takes longer. A lane has x less the sum for two rows. */
    template <bool IS_FORWARD>
    __device__ __forceinline__ void substitute(int first, T (&x)[2], T (&sums)[2]) const
    {
        const auto in_turn = [first](int c) { return first + (IS_FORWARD ? c : AT_ONCE - 1 - c); };
        const auto entry = [this](int later, int j) {
            return IS_FORWARD ? in_triangle(later, j) : in_triangle(j, later);
        };
        const T own = first < WARP ? x[0] - sums[0] : x[1] - sums[1];
        T known[AT_ONCE];
#pragma unroll
        for (int c = 0; c < AT_ONCE; c++) {
            known[c] = from_lane(own, in_turn(c) % WARP);
#pragma unroll
            for (int earlier = 0; earlier < c; earlier++)
                known[c] =
                    minus_product(known[c], entry(in_turn(c), in_turn(earlier)), known[earlier]);
            known[c] = known[c] * in_triangle(in_turn(c), in_turn(c));
        }
#pragma unroll
        for (int h = 0; h < 2; h++) {
            const int row = threadIdx.x + h * WARP;
            T sum = sums[h];
#pragma unroll
            for (int c = 0; c < AT_ONCE; c++) {
                sum = plus_product(sum, entry(row, in_turn(c)), known[c]);
                x[h] = chosen(row == in_turn(c), known[c], x[h]);
            }
            sums[h] = chosen(IS_FORWARD ? row >= first + AT_ONCE : row < first, sum, T{});
        }
    }

    /* By the first warp, from x less so many of the sums. Then the strip is finished, after so many
     * others. */
    template <bool IS_FORWARD> __device__ __forceinline__ void finish(int parts, int others) const
    {
        __syncthreads();
        if (threadIdx.x >= WARP)
            return;
        const int rows[] = {static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.x) + WARP},
                  steps = ((IS_FORWARD || pivots == 0 ? pivots : height) + AT_ONCE - 1) / AT_ONCE;
        T x[2], sums[2] = {};
#pragma unroll
        for (int h = 0; h < 2; h++) {
            for (int part = 0; part < parts; part++)
                sums[h] = sums[h] + shared.sums[part][rows[h]];
            x[h] = shared.x[rows[h]] - sums[h], sums[h] = T{};
        }
#pragma unroll 2
        for (int step = 0; step < steps; step++)
            substitute<IS_FORWARD>(AT_ONCE * (IS_FORWARD ? step : steps - 1 - step), x, sums);
#pragma unroll
        for (int h = 0; h < 2; h++) {
            if (mail)
                mail[rows[h]].send(x[h] - sums[h], top / FRONT_STRIP + 1);
            if (rows[h] < height)
                v[top + rows[h]] = x[h] - sums[h];
        }
        __syncwarp();
        if (threadIdx.x == 0) {
            int seen = 0;
            await(*progress, mail ? others : 0, seen);
            count_up(*progress);
        }
    }

    __device__ __forceinline__ void add_to_strip(const int32_t *places, int row, T z) const
    {
        const int i = placed(places, p.k, row) - top;
        if (i >= 0 && i < height)
            shared.x[i] = shared.x[i] + z;
    }

    /* With exchanges any of the pivots' rows may come to this strip. */
    __device__ __forceinline__ void gather_strip() const
    {
        const int32_t *places = pivots > 0 ? places_for(w, f, false) : nullptr,
                      *origins = origins_for(w, f, false);
        const int start = places ? 0 : top, end = max(places ? p.k : 0, top + height);
        const T *b = column_of(w, OF_SIDES, column);
        FOR_TEAM(i, 0, FRONT_STRIP)
            shared.x[i] = T{};
        __syncthreads();
        FOR_TEAM(i, start, min(end, p.k))
            add_to_strip(places, i, rescaled(w, false, origins[i], b[origins[i]]));
        for (int32_t c = f->child; c != NO_FRONT; c = front_at(w, c)->sibling) {
            const front *child = front_at(w, c);
            const int32_t *rows = list_at(w, w->task.forest.places + child->places);
            const T *from = vector_of(w, child, column) + child->pivots;
            if (child->rest == 0)
                continue;
            const bool is_short = child->rest <= 2 * TILE_THREADS;
            const int first = is_short ? 0 : places_before(rows, child->rest, start),
                      last = is_short ? child->rest : places_before(rows, child->rest, end);
            wait_for_front(c);
            __syncthreads();
            FOR_TEAM(i, first, last)
                add_to_strip(places, rows[i], fresh(from[i]));
        }
    }

    __device__ __forceinline__ void go_forward() const
    {
        Watch own = {progress};
        const int first = threadIdx.x / FRONT_STRIP * OWN;
        T sum = {};
        gather_strip();
        for (int left = 0; left < min(top, p.k); left += FRONT_STRIP) {
            T entries[OWN];
            load_square(top, left, entries);
            if (mail && left + FRONT_STRIP == top) {
                const T known = from_mail(left / FRONT_STRIP, first + threadIdx.x % OWN);
#pragma unroll
                for (int c = 0; c < OWN; c++)
                    sum = plus_product(sum, entries[c], from_lane(known, c));
                break;
            }
            own.wait_for(left / FRONT_STRIP + 1);
#pragma unroll
            for (int c = 0; c < OWN; c++)
                sum = plus_product(sum, entries[c], fresh(v[min(left + first + c, p.k - 1)]));
        }
        shared.sums[first / OWN][threadIdx.x % FRONT_STRIP] = sum;
        finish<true>(PARTS, top / FRONT_STRIP);
    }

    /* Of a 2 x 2 pivot across a border, the lower strip divides both entries. */
    __device__ __forceinline__ T divided(int i) const
    {
        const int j = i - begins_pair(p, i - 1);
        if (!begins_pair(p, j))
            return v[i] * invert_pivot(p, i);
        if (i == j && i == top + FRONT_STRIP - 1)
            return T{};
        struct inverse d = invert_pair(p, j, ENTRY(p, j, j + 1));
        T pair[] = {v[j], v[j + 1]};
        exchange(&d.above, &d.below);
        multiply_pair(d, &pair[0], &pair[1]);
        if (j < top)
            v[j] = pair[0];
        return i == j ? pair[0] : pair[1];
    }

    __device__ __forceinline__ void gather_known_strip() const
    {
        const int i = top + threadIdx.x;
        const bool is_own = threadIdx.x < height;
        const T *from = v + i;
        if (is_own && i >= p.k) {
            const front *parent = front_at(w, f->parent);
            from = vector_of(w, parent, column) +
                   placed(places_for(w, parent, true), parent->pivots,
                          list_at(w, w->task.forest.places + f->places)[i - p.k]);
        }
        if (pivots < height)
            wait_for_front(f->parent);
        if (threadIdx.x < FRONT_STRIP)
            shared.x[threadIdx.x] = !is_own                                         ? T{}
                                    : i < p.k && w->task.forest.kind == LDL_FACTORS ? divided(i)
                                                                                    : fresh(*from);
    }

    /* Lanes 2 c and 2 c + 1 get the sum of entry c. */
    GENERIC T sum_each(T (&sums)[OWN])
    {
#pragma unroll
        for (int half = OWN / 2; half > 0; half /= 2) {
            const bool is_upper = threadIdx.x & 2 * half;
#pragma unroll
            for (int c = 0; c < OWN / 2; c++)
                if (c < half)
                    sums[c] = chosen(is_upper, sums[c + half], sums[c]) +
                              from_opposite(chosen(is_upper, sums[c], sums[c + half]), 2 * half);
        }
        return sums[0] + from_opposite(sums[0], 1);
    }

    __device__ __forceinline__ void go_backward() const
    {
        Watch own = {progress};
        const int row = threadIdx.x % FRONT_STRIP, strips = count_strips(p.k + p.r),
                  next = top / FRONT_STRIP + 1;
        const bool cuts_pair = pivots == FRONT_STRIP && begins_pair(p, top + FRONT_STRIP - 1);
        T sums[OWN] = {};
        gather_known_strip();
        for (int s = strips - 1; s * FRONT_STRIP > top && pivots > 0; s--) {
            T entries[OWN];
            load_square(s * FRONT_STRIP, top, entries);
            const bool is_mailed = mail && s == next && s < count_strips(p.k) && !cuts_pair;
            if (!is_mailed)
                own.wait_for(strips - min(s, count_strips(p.k)));
            const T known =
                is_mailed ? from_mail(s, row) : fresh(v[min(s * FRONT_STRIP + row, p.k + p.r - 1)]);
#pragma unroll
            for (int c = 0; c < OWN; c++)
                sums[c] = plus_product(sums[c], entries[c], known);
        }
        const T sum = sum_each(sums);
        if (row % 2 == 0)
            shared.sums[row / WARP][threadIdx.x / FRONT_STRIP * OWN + row % WARP / 2] = sum;
        if (threadIdx.x == FRONT_STRIP - 1 && cuts_pair)
            shared.x[row] = fresh(v[top + row]);
        finish<false>(FRONT_STRIP / WARP, strips - next);
        if (top == 0) {
            __syncthreads();
            deliver(w, f, column);
        }
    }
};

template <typename T, bool IS_FORWARD>
__global__ void __launch_bounds__(TILE_THREADS, sizeof(T) > 8 ? 1 : 3)
    sweep_kernel(const __grid_constant__ front_work w, const __grid_constant__ Route route,
                 int64_t start, int64_t end, int *tickets, Letter<T> *mail)
{
    using F = Fronts<T>;
    __shared__ typename F::Shared shared;
    const int columns = static_cast<int>(w.task.columns), ticket = take_ticket(*tickets),
              column = ticket % columns;
    const Strip s(w, IS_FORWARD ? start + ticket / columns : end - 1 - ticket / columns);
    const auto p = route.located(w, s, F::panel_of(&w, s.f));
    const int group = route.group_of(s);
    const F strip = {&w,
                     route,
                     shared,
                     s.f,
                     p,
                     factor_to_solve(&w.task),
                     column,
                     s.start,
                     min(FRONT_STRIP, p.k + p.r - s.start),
                     max(0, min(FRONT_STRIP, p.k - s.start)),
                     F::vector_of(&w, s.f, column),
                     route.progress_of(w, s.number, column),
                     route.groups[group].ld && s.start < p.k
                         ? mail + (group * columns + column) * FRONT_STRIP
                         : nullptr};
    if (strip.pivots > 0)
        strip.load_triangle();
    if constexpr (IS_FORWARD)
        strip.go_forward();
    else
        strip.go_backward();
}

int take_strips(void *stream, const front_work &w, const Route &route, const int64_t range[2],
                int *tickets, void *mail)
{
    return in_precision(w.on[OF_VECTORS].precision, [&](auto entry) {
        using T = decltype(entry);
        return launch(w.task.step == FORWARD ? sweep_kernel<T, true> : sweep_kernel<T, false>,
                      static_cast<unsigned>((range[1] - range[0]) * w.task.columns), TILE_THREADS,
                      stream, w, route, range[0], range[1], tickets,
                      static_cast<Letter<T> *>(mail));
    });
}

} // namespace

int launch_front_sweep(void *stream, const struct front_sweep *sweep, void *zeros)
{
    int *const tickets = static_cast<int *>(zeros) + words_of_mail(sweep), status = 0;
    const int crowded = sweep->route.crowded;
    front_work work = sweep->work;
    Route route = {0, 0, tickets + 1, {}};
    work.task.group = {};
    for (int k = 0; k < sweep->route.groups; k++)
        route.add(*sweep->groups[k].fronts, sweep->groups[k].panels);
    for (int k = 0; k <= crowded && !status; k++) {
        const int level = work.task.step == FORWARD ? k : crowded - k;
        const int64_t *range = &sweep->route.starts[level];
        if (level < crowded)
            status = solve_level(stream, work, route,
                                 {range[0], range[1] - range[0], 0, 0, FRONT_STRIP});
        else if (range[1] > range[0])
            status = take_strips(stream, work, route, range, tickets, zeros);
    }
    return status;
}
