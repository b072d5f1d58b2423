/* LU with partial pivoting, and the solves with its factors. */
#include "codelets/cuda/blocked/copies.cuh"
#include "codelets/cuda/blocked/panel.cuh"
#include "codelets/cuda/blocked/pivots.cuh"
#include "codelets/cuda/lu_strip.cuh"

namespace
{

/* All that a panel's interchanges do: where each of its first 32 rows comes from, and where the
 * row goes that was there. */
struct Moves {
    int source[PANEL], destination[PANEL];
};

/* Gives the new top to keep(j, entry) too. */
template <typename T, typename Keep>
__device__ void move_rows(const Moves &moves, Columns<T> a, int cols, Keep keep)
{
    const int lane = own_lane(), source = moves.source[lane], destination = moves.destination[lane];
#pragma unroll 1
    for (int j = COLUMNS_OF_WARP * own_warp(); j < cols; j += COLUMNS_OF_WARP * all_warps()) {
        T rising[COLUMNS_OF_WARP], sinking[COLUMNS_OF_WARP];
#pragma unroll
        for (int c = 0; c < COLUMNS_OF_WARP; c++) {
            rising[c] = a(source, min(j + c, cols - 1));
            sinking[c] = a(lane, min(j + c, cols - 1));
        }
        __syncwarp();
#pragma unroll
        for (int c = 0; c < COLUMNS_OF_WARP; c++) {
            keep(j + c, rising[c]);
            if (j + c < cols && source != lane)
                a(lane, j + c) = rising[c];
            if (j + c < cols && destination >= PANEL)
                a(destination, j + c) = sinking[c];
        }
    }
}

/* BLAS's |re| + |im|, as the words of an integer that sorts like it. NaN is the largest, so that it
 * shows in the factors. */
struct Size {
    unsigned high, low;
};

__device__ Size size_in_words(float x)
{
    return {__float_as_uint(x) & INT32_MAX, 0};
}

__device__ Size size_in_words(double x)
{
    return {static_cast<unsigned>(__double2hiint(x)) & INT32_MAX,
            static_cast<unsigned>(__double2loint(x))};
}

template <typename R> __device__ Size size_in_words(Complex<R> z)
{
    return size_in_words(fabs(z.re) + fabs(z.im));
}

/* A row's tag has its place above its number, and counts down, so that the first among equals has
 * the largest. A tag of 0 is no row. */
constexpr int ROW_BITS = 12;

struct alignas(16) Claim {
    Size size;
    unsigned tag;
};

__device__ unsigned largest_in_warp(unsigned x)
{
    return static_cast<unsigned>(max_in_warp(static_cast<int>(x ^ 1U << 31))) ^ 1U << 31;
}

template <bool HAS_LOW, int COUNT> __device__ Claim best_claim(const Claim (&claims)[COUNT])
{
    Claim best = {};
    FOR_EACH(r, COUNT)
        best.size.high = max(best.size.high, claims[r].size.high);
    best.size.high = largest_in_warp(best.size.high);
    if (HAS_LOW) {
        FOR_EACH(r, COUNT)
            if (claims[r].size.high == best.size.high)
                best.size.low = max(best.size.low, claims[r].size.low);
        best.size.low = largest_in_warp(best.size.low);
    }
    FOR_EACH(r, COUNT)
        if (claims[r].size.high == best.size.high && claims[r].size.low == best.size.low)
            best.tag = max(best.tag, claims[r].tag);
    best.tag = largest_in_warp(best.tag);
    return best;
}

/* Until a panel is done its rows stay where they are. Each only notes the place that the
 * interchanges would have taken it to. */
template <typename T> struct alignas(16) Election {
    static constexpr bool HAS_LOW = sizeof(Real<T>) > 4;
    Claim claims[PANEL_WARPS];
    T rows[Group<T>::WIDTH][PANEL_WARPS]; /* apart, or the registers would be regrouped for it */

    /* Among the rows whose places are k or later. Each warp leaves its best in `rows`. */
    __device__ Claim hold(const Group<T> &g, const int (&places)[OWN_ROWS], int k)
    {
        Claim own[OWN_ROWS];
        FOR_OWN_ROWS(r)
            own[r] = places[r] < k
                         ? Claim()
                         : Claim{size_in_words(g.at[0][r]),
                                 ~static_cast<unsigned>(places[r] << ROW_BITS | g.row(r))};
        const Claim best = best_claim<HAS_LOW>(own);
        FOR_OWN_ROWS(r)
            if (own[r].tag == best.tag && best.tag)
                FOR_GROUP(j)
                    rows[j][own_warp()] = g.at[j][r];
        if (own_lane() == 0)
            claims[own_warp()] = best;
        __syncthreads();
        if (all_warps() == 1)
            return best;
        const Claim others[] = {own_lane() < all_warps() ? claims[own_lane()] : Claim()};
        return best_claim<HAS_LOW>(others);
    }
};

/* A pivot whose square is in range has a plain reciprocal. */
template <typename T> __device__ void divide(T (&column)[OWN_ROWS], T pivot, Size size)
{
    constexpr unsigned LEAST = sizeof(Real<T>) == 4 ? 0x22000000 : 0x20100000,
                       MOST = 0x7F000000 - LEAST;
    if (size.high > LEAST && size.high < MOST) {
        const T inverse = IS_COMPLEX<T> ? times(1 / squared_modulus(pivot), conjugate(pivot))
                                        : as_entry<T>(1 / real_part(pivot));
        FOR_OWN_ROWS(r)
            column[r] = column[r] * inverse;
    } else if (size.high | size.low) {
        const Divisor<T> divisor(pivot);
        FOR_OWN_ROWS(r)
            column[r] = divisor.quotient(column[r]);
    }
}

/* The panel begins on the diagonal, at column `offset`. Lane k of each warp keeps step k's pivot,
 * and the row in which that lies. */
template <typename T>
__global__ void __launch_bounds__(PANEL_THREADS)
    lu_panel_kernel(members panel, int offset, members pivots, members moves, Notes *notes)
{
    constexpr int WIDTH = Group<T>::WIDTH;
    __shared__ Top<T> top;
    __shared__ Election<T> elections[2];
    __shared__ Moves made;
    follow_last_kernel();
    const Columns<T> a(panel);
    const int lane = own_lane(), steps = min(panel.rows, panel.cols);
    Group<T> g(a, (panel.rows + PANEL - 1) / PANEL * PANEL);
    int places[OWN_ROWS], source = 0, pivot = 0, zero = 0;
    FOR_OWN_ROWS(r)
        places[r] = g.row(r);
#pragma unroll 1
    for (int first = 0; first < panel.cols; first += WIDTH) {
        g.load(first);
        if (first > 0) {
            __syncthreads();
            if (own_warp() == 0)
                FOR_GROUP(j)
                    top.strip[j][lane] = a(source, first + j);
            if (own_warp() == all_warps() - 1)
                FOR_GROUP(j)
                    top.triangle[lane][first - WIDTH + j] =
                        a(from_lane(source, first - WIDTH + j), lane);
            top.substitute(0, WIDTH, first, true, [](T z) { return z; });
            g.catch_up(first, [&](int k, int j) { return top.strip[j][k]; });
            FOR_OWN_ROWS(r)
                if (places[r] < first)
                    FOR_GROUP(j)
                        g.at[j][r] = top.strip[j][places[r]];
        }
#pragma unroll 1
        for (int k = first; k < first + WIDTH; k++) {
            const Claim best = elections[k % 2].hold(g, places, k);
            const int place = ~best.tag >> ROW_BITS, row = ~best.tag & ((1 << ROW_BITS) - 1);
            const auto u = [&](int j) { return elections[k % 2].rows[j][row / (WARP * OWN_ROWS)]; };
            T l[OWN_ROWS], kept[OWN_ROWS];
            FOR_OWN_ROWS(r) {
                places[r] = places[r] == place ? k : places[r] == k ? place : places[r];
                l[r] = places[r] > k ? g.at[0][r] : T();
            }
            divide(l, u(0), best.size);
            FOR_OWN_ROWS(r)
                kept[r] = places[r] > k ? l[r] : g.at[0][r];
            g.write(k, kept);
            g.eliminate(l, u);
            source = lane == k ? row : source;
            pivot = lane == k ? place : pivot;
            zero = zero || best.size.high | best.size.low ? zero : k + 1;
        }
    }
    if (own_thread() < steps)
        Matrix<int>(pivots).put(offset + lane, 0, offset + min(pivot + 1, panel.rows));
    if (own_thread() == 0 && zero > 0 && zero <= steps)
        fail(notes, offset + zero);
    FOR_OWN_ROWS(r) {
        if (places[r] < PANEL)
            made.source[places[r]] = g.row(r);
        if (g.row(r) < PANEL)
            made.destination[g.row(r)] = places[r];
    }
    __syncthreads();
    if (own_thread() < PANEL) {
        own_member<int>(moves)[lane] = made.source[lane];
        own_member<int>(moves)[PANEL + lane] = made.destination[lane];
    }
    move_rows(made, a, PANEL, [](int, T) {});
}

/* A block for each strip beside the panel at column `first`. Those on its left only swap rows. */
template <typename T>
__global__ void __launch_bounds__(STRIP_THREADS)
    lu_strip_kernel(members rest, int first, members moves)
{
    __shared__ Top<T> top;
    follow_last_kernel();
    const int col = own_block() * STRIP + (own_block() * STRIP < first ? 0 : PANEL),
              cols = min(STRIP, rest.cols - col);
    const Columns<T> l = Columns<T>(rest).from(0, first), x = Columns<T>(rest).from(0, col);
    if (col > first)
        top.load_triangle(l);
    move_rows(*reinterpret_cast<const Moves *>(own_member<int>(moves)), x, cols,
              [&](int j, T z) { top.strip[j][own_lane()] = z; });
    if (col < first)
        return;
    top.substitute(0, cols, PANEL, true, [](T z) { return z; });
    top.store(x, cols);
    top.subtract([&](Tile<T> &t, int i, int k) { t.load_left(l.from(i, k)); }, x, PANEL, rest.rows,
                 cols);
}

template <typename T>
__global__ void __launch_bounds__(PANEL_THREADS)
    interchange_kernel(members pivots, bool backward, members sides, Notes *notes)
{
    __shared__ short order[2 * BLOCKED_ROWS];
    follow_last_kernel();
    const Columns<T> x(sides);
    if (const int wrong = find_order(pivots, order))
        fail(notes, wrong);
    for (int j = own_block() * STRIP; j < min((own_block() + 1) * STRIP, sides.cols); j++) {
        T z[OWN_ROWS] = {};
        FOR_OWN_ROWS(r)
            if (const int i = own_thread() + r * all_threads(); i < pivots.rows)
                z[r] = x(backward ? i : order[i], j);
        __syncthreads();
        FOR_OWN_ROWS(r)
            if (const int i = own_thread() + r * all_threads(); i < pivots.rows)
                x(backward ? order[i] : i, j) = z[r];
    }
}

void interchange(Chunk &c, members pivots, bool backward, members x)
{
    c.launch(IN_PRECISION(c.run.precision, interchange_kernel), divide_up(x.cols, STRIP),
             threads_for_panel(x.rows), pivots, backward, x, c.notes);
}

void solve_by_factors(Chunk &c, members lu, members pivots, members x)
{
    const bool transposes = c.run.options & OF_TRANSPOSE;
    const members a = transposes ? transpose_of(lu) : lu;
    if (!transposes)
        interchange(c, pivots, false, x);
    solve_triangle(c, a, LOWER, transposes ? NON_UNIT : UNIT, x);
    solve_triangle(c, a, UPPER, transposes ? UNIT : NON_UNIT, x);
    if (transposes)
        interchange(c, pivots, true, x);
    refuse_singular(c, lu);
}

} // namespace

void factor_by_lu(Chunk &c, members a, int m, int n, members pivots)
{
    const members moves = c.take(INTEGER, 2 * PANEL, 1);
    for (int first = 0; first < min(m, n); first += PANEL) {
        c.launch(IN_PRECISION(c.run.precision, lu_panel_kernel), 1,
                 threads_for_panel(a.rows - first),
                 c.part(a, first, first, m - first, min(PANEL, n - first)), first, pivots, moves,
                 c.notes);
        c.launch(IN_PRECISION(c.run.precision, lu_strip_kernel), divide_up(a.cols - PANEL, STRIP),
                 threads_for_strip(a.rows - first), c.from(a, first, 0), first, moves);
    }
}

void blocked_lu(Chunk &c)
{
    const members a = c.run.operand[GIVEN], result = c.run.operand[RESULT],
                  list = c.run.operand[LIST];
    const int m = a.rows, n = a.cols, order = min(m, n), sides = result.data ? result.cols : 0;
    const bool factors = !(c.run.options & IS_FACTORED),
               solves_along = factors && !(c.run.options & OF_TRANSPOSE);
    const members all = c.take(m, padded(n) + sides), whole = corner(all, all.rows, padded(n)),
                  lu = corner(all, m, n), x = c.from(all, 0, padded(n)),
                  pivots = list.data ? list : corner(c.take(INTEGER, order, 1), order, 1);
    copy(c, loading(c, a, whole));
    copy(c, loading_sides(c, x));
    if (factors)
        factor_by_lu(c, solves_along ? all : whole, m, n, pivots);
    Copy keep = storing(lu, c.run.operand[FACTORS]);
    keep.spares_from = order + NOT_FINITE_MEMBER;
    copy(c, keep);
    if (solves_along)
        solve_triangle(c, lu, UPPER, NON_UNIT, x);
    else if (sides > 0)
        solve_by_factors(c, lu, pivots, x);
    copy(c, storing(x, result));
}
