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
    for (int j = COLUMNS_OF_WARP * own_warp(); j < cols; j += COLUMNS_OF_WARP * all_warps()) {
        T rising[COLUMNS_OF_WARP], sinking[COLUMNS_OF_WARP];
#pragma unroll
        for (int c = 0; c < COLUMNS_OF_WARP; c++) {
            rising[c] = j + c < cols ? a(source, j + c) : T();
            sinking[c] = j + c < cols ? a(lane, j + c) : T();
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

/* Until a panel is done its rows stay where they are. Each only notes the place that the
 * interchanges would have taken it to. */
template <typename T> struct Pivoting {
    static constexpr int WIDTH = Group<T>::WIDTH, ROW_BITS = 12;
    struct alignas(16) Offer {
        T row[WIDTH];
        Candidate candidate;
    };
    Offer offers[2][PANEL_WARPS];
    Moves moves;

    /* Among equals the first place wins, as in LAPACK. */
    __device__ const Offer &choose(const Group<T> &g, const int (&places)[OWN_ROWS], int k,
                                   int rows)
    {
        Candidate own[OWN_ROWS], best = nobody();
        FOR_OWN_ROWS(r) {
            own[r] = candidate(own_row(r) < rows ? g.at[r][0] : T(),
                               places[r] << ROW_BITS | own_thread());
            best = places[r] >= k ? better(best, own[r]) : best;
        }
        best = best_in_warp(best);
        Offer &offer = offers[k % 2][own_warp()];
        FOR_OWN_ROWS(r)
            if (own[r].row == best.row)
                FOR_GROUP(j)
                    offer.row[j] = g.at[r][j];
        if (own_lane() == 0)
            offer.candidate = best;
        __syncthreads();
        if (all_warps() > 1)
            best = best_in_warp(own_lane() < all_warps() ? offers[k % 2][own_lane()].candidate
                                                         : nobody());
        return offers[k % 2][(best.row & ((1 << ROW_BITS) - 1)) / WARP];
    }
};

/* The panel begins on the diagonal, at column `offset`. */
template <typename T>
__global__ void __launch_bounds__(PANEL_THREADS)
    lu_panel_kernel(members panel, int offset, members pivots, members moves, Notes *notes)
{
    constexpr int WIDTH = Group<T>::WIDTH;
    __shared__ Top<T> top;
    __shared__ Pivoting<T> pivoting;
    follow_last_kernel();
    const Columns<T> a(panel);
    const int rows = (panel.rows + PANEL - 1) / PANEL * PANEL, lane = own_lane();
    int places[OWN_ROWS], *sources = pivoting.moves.source;
    FOR_OWN_ROWS(r)
        places[r] = own_row(r);
    for (int first = 0; first < panel.cols; first += WIDTH) {
        Group<T> g(a.from(0, first), rows);
        if (first > 0) {
            __syncthreads();
            for (int j = own_warp(); j < WIDTH; j += all_warps()) {
                top.strip[j][lane] = lane < first ? a(sources[lane], first + j) : T();
                top.triangle[lane][first - WIDTH + j] = a(sources[first - WIDTH + j], lane);
            }
            top.substitute(0, WIDTH, first, true, [](T z) { return z; });
            g.catch_up(rows, first, a, [&](int k, int j) { return top.strip[j][k]; });
            FOR_OWN_ROWS(r)
                if (places[r] < first)
                    FOR_GROUP(j)
                        g.at[r][j] = top.strip[j][places[r]];
        }
#pragma unroll 1
        for (int k = first; k < first + WIDTH; k++) {
            const auto &offer = pivoting.choose(g, places, k, panel.rows);
            const int place = offer.candidate.row >> Pivoting<T>::ROW_BITS;
            const bool is_zero = offer.candidate.size == 0;
            const Divisor<T> divisor(offer.row[0]);
            T l[OWN_ROWS];
            FOR_OWN_ROWS(r) {
                if (places[r] == place)
                    sources[k] = own_row(r);
                places[r] = places[r] == place ? k : places[r] == k ? place : places[r];
                l[r] = places[r] > k && !is_zero ? divisor.quotient(g.at[r][0]) : T();
                if (own_row(r) < rows)
                    a(own_row(r), k) = places[r] > k ? l[r] : g.at[r][0];
            }
            if (own_thread() == 0 && k < panel.rows && k < panel.cols) {
                Matrix<int>(pivots).put(offset + k, 0, offset + place + 1);
                if (is_zero)
                    fail(notes, offset + k + 1);
            }
            g.eliminate(l, [&](int j) { return offer.row[j]; });
        }
    }
    __syncthreads();
    FOR_OWN_ROWS(r)
        if (places[r] < PANEL)
            sources[places[r]] = own_row(r);
    if (own_thread() < PANEL)
        pivoting.moves.destination[lane] = places[0];
    __syncthreads();
    if (own_thread() < PANEL) {
        own_member<int>(moves)[lane] = sources[lane];
        own_member<int>(moves)[PANEL + lane] = places[0];
    }
    move_rows(pivoting.moves, a, PANEL, [](int, T) {});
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
    top.subtract(l, x, PANEL, rest.rows, cols);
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
            if (own_row(r) < pivots.rows)
                z[r] = x(backward ? own_row(r) : order[own_row(r)], j);
        __syncthreads();
        FOR_OWN_ROWS(r)
            if (own_row(r) < pivots.rows)
                x(backward ? order[own_row(r)] : own_row(r), j) = z[r];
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
    if (c.run.options & IS_CHECKED)
        return solve_checked(c);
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
