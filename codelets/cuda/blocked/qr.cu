/* Householder QR, its Q, and least squares. */
#include "codelets/cuda/blocked/copies.cuh"
#include "codelets/cuda/blocked/panel.cuh"
#include "codelets/cuda/blocked/reflectors.cuh"

namespace
{

/* A panel's vectors, from the row of its first column on. */
template <typename T> struct Vectors {
    Columns<T> v;
    int shift;

    /* What lies on and above their ones is something else. */
    __device__ void mask(int i, int k, T &z) const
    {
        z = i > k + shift ? z : as_entry<T>(i == k + shift);
    }

    __device__ void load(Tile<T> &t, int row, int col) const
    {
        t.load_left(v.from(row, col));
        if (row <= PANEL)
            t.change_left([&](int i, int k, T &z) { mask(row + i, col + k, z); });
    }

    /* Makes the top their products with X. Its first `own` columns are theirs from `col` on. */
    __device__ void gather(Top<T> &top, int rows, Columns<T> x, int cols, int col = 0,
                           int own = 0) const
    {
        top.gather(
            [&](Tile<T> &t, int row) {
                t.load_left_transposed(v.from(row, 0));
                t.load_right(&x(row, 0), x.ld, cols);
                if (row <= PANEL) {
                    t.change_left([&](int k, int i, T &z) { mask(row + i, k, z); });
                    t.change_right([&](int i, int j, T &z) {
                        if (j < own)
                            mask(row + i, col + j, z);
                    });
                }
                t.change_left([](int, int, T &z) { z = conjugate(z); });
            },
            rows);
    }
};

template <typename T> __device__ Vectors<T> vectors_of(const Reflectors &q, int first)
{
    return {Columns<T>(q.v).from(first, first), q.shift};
}

template <typename T> struct alignas(16) Exchange {
    T sums[PANEL_WARPS][Group<T>::WIDTH], row[Group<T>::WIDTH][2]; /* apart, as in LU */
};

/* Makes the reflector of the group's first column, whose diagonal entry is in row k, and applies
 * its adjoint to the others. One sum gives that column's length and its products with them. */
template <typename T> __device__ T reflect_group(Group<T> &g, Exchange<T> &exchange, int k)
{
    constexpr int WIDTH = Group<T>::WIDTH;
    const int own = own_lane() % WIDTH;
    T products[WIDTH] = {}, v[OWN_ROWS];
    FOR_OWN_ROWS(r) {
        v[r] = r >= g.RUN || g.row(r) > k ? g.at[0][r] : T();
        FOR_GROUP(j)
            products[j] = plus_product(products[j], conjugate(v[r]), g.at[j][r]);
    }
    T sum = sum_each<WIDTH>(products);
    if (own_lane() % (WARP / WIDTH) == 0)
        exchange.sums[own_warp()][own_lane() / (WARP / WIDTH)] = sum;
    FOR_EACH(r, g.RUN)
        if (g.row(r) == k)
            FOR_GROUP(j)
                exchange.row[j][0] = g.at[j][r];
    __syncthreads();
    sum = T();
    FOR_EACH(e, PANEL_WARPS * WIDTH / WARP) {
        const int warp = own_lane() / WIDTH + e * (WARP / WIDTH);
        sum = sum + (warp < all_warps() ? exchange.sums[warp][own] : T());
    }
    for (int distance = WIDTH; distance < WARP; distance *= 2)
        sum = sum + from_opposite(sum, distance);
    const Reflector<T> h(exchange.row[0][0], from_lane(real_part(sum), 0));
    const T loss = conjugate(h.tau) * plus_product(exchange.row[own][0], conjugate(h.scale), sum);
    T kept[OWN_ROWS];
    FOR_OWN_ROWS(r)
        kept[r] = v[r] = h.scale * v[r];
    FOR_EACH(r, g.RUN) {
        v[r] = g.row(r) == k ? as_entry<T>(1) : v[r];
        kept[r] = g.row(r) > k ? v[r] : g.row(r) == k ? as_entry<T>(h.beta) : g.at[0][r];
    }
    g.write(k, kept);
    g.eliminate(v, [&](int j) { return from_lane(loss, j); });
    return h.tau;
}

/* Between two groups, one product gives the Gram matrix's columns for the last, and what the next
 * needs to catch up. */
template <typename T>
__global__ void __launch_bounds__(PANEL_THREADS)
    qr_panel_kernel(const __grid_constant__ Reflectors q, int offset, int cols)
{
    constexpr int WIDTH = Group<T>::WIDTH;
    __shared__ Top<T> top;
    __shared__ Exchange<T> exchanges[2];
    follow_last_kernel();
    const Columns<T> a = Columns<T>(q.v).from(offset, offset);
    const Vectors<T> v = {a, 0};
    const int rows = q.v.rows - offset, lane = own_lane();
    Group<T> g(a, rows);
    T own_tau = {};
#pragma unroll 1
    for (int first = 0; first < cols; first += WIDTH) {
        const int next = first + WIDTH;
        g.load(first);
        g.catch_up(
            first, [&](int k, int j) { return top.strip[WIDTH + j][k]; },
            [&](int k, T(&column)[OWN_ROWS]) {
                FOR_EACH(r, g.RUN)
                    v.mask(g.row(r), k, column[r]);
            });
#pragma unroll 1
        for (int k = first; k < next; k++) {
            const T tau = reflect_group(g, exchanges[k % 2], k);
            own_tau = lane == k ? tau : own_tau;
        }
        __syncthreads();
        v.gather(top, rows, a.from(0, first), min(2 * WIDTH, PANEL - first), first, WIDTH);
#pragma unroll 1
        for (int j = own_warp(); j < WIDTH; j += all_warps()) {
            Columns<T>(q.gram)(lane, offset + first + j) = top.strip[j][lane];
            top.triangle[lane][first + j] = conjugate(top.strip[j][lane]);
        }
        if (next < cols)
            top.substitute(WIDTH, 2 * WIDTH, next, true,
                           [&](T z) { return conjugate(own_tau) * z; });
    }
    if (own_thread() < PANEL)
        Columns<T>(q.tau)(offset + lane, 0) = own_tau;
}

template <typename T>
__global__ void __launch_bounds__(STRIP_THREADS) gram_kernel(const __grid_constant__ Reflectors q)
{
    __shared__ Top<T> top;
    follow_last_kernel();
    const int col = own_block() * STRIP, first = col / PANEL * PANEL;
    const Vectors<T> v = vectors_of<T>(q, first);
    v.gather(top, q.v.rows - first, v.v.from(0, col - first), STRIP, col - first, STRIP);
    top.store(Columns<T>(q.gram).from(0, col), STRIP);
}

/* Applies the reflectors from `start` to `end`, or their adjoint, to a strip of X. */
template <typename T>
__global__ void __launch_bounds__(STRIP_THREADS)
    reflect_kernel(const __grid_constant__ Reflectors q, int start, int end, bool is_adjoint,
                   bool is_identity, members sides)
{
    __shared__ Top<T> top;
    follow_last_kernel();
    const int col = (static_cast<int>(gridDim.x) - 1 - own_block()) * STRIP,
              cols = min(STRIP, sides.cols - col),
              panels = ((is_identity ? min(end, col + cols) : end) - start + PANEL - 1) / PANEL;
#pragma unroll 1
    for (int step = 0; step < panels; step++) {
        const int first = start + PANEL * (is_adjoint ? step : panels - 1 - step),
                  order = min(PANEL, end - first), rows = q.v.rows - first;
        const Vectors<T> v = vectors_of<T>(q, first);
        const Columns<T> x = Columns<T>(sides).from(first, col), gram(q.gram);
        const T given = own_lane() < order ? Columns<T>(q.tau)(first + own_lane(), 0) : T(),
                tau = is_adjoint ? conjugate(given) : given;
        top.load_triangle(gram.from(0, first), is_adjoint, is_adjoint);
        v.gather(top, rows, x, cols);
        top.substitute(0, cols, order, is_adjoint, [&](T z) { return tau * z; });
        top.subtract([&](Tile<T> &t, int i, int k) { v.load(t, i, k); }, x, 0, rows, cols);
        __syncthreads();
    }
}

void reflect(Chunk &c, const Reflectors &q, int start, int end, bool is_adjoint, bool is_identity,
             members x)
{
    c.launch(IN_PRECISION(c.run.precision, reflect_kernel), divide_up(x.cols, STRIP),
             threads_for_strip(q.v.rows - start), q, start, end, is_adjoint, is_identity, x);
}

/* Columns of V after its padding are reflected too. */
void factor(Chunk &c, const Reflectors &q, int n)
{
    for (int first = 0; first < q.count; first += PANEL) {
        c.launch(IN_PRECISION(c.run.precision, qr_panel_kernel), 1,
                 threads_for_panel(q.v.rows - first), q, first, min(PANEL, n - first));
        reflect(c, q, first, min(first + PANEL, q.count), true, false,
                c.from(q.v, 0, first + PANEL));
    }
}

/* Scaling a column has changed only that column of R. */
void store_factors(Chunk &c, const Reflectors &q, members sizes)
{
    const members f = c.run.operand[FACTORS];
    Copy r = storing(q.v, f, UPPER);
    r.up = sizes;
    r.rest = c.run.options & CLEARS_REST ? Copy::ZEROS : Copy::UNTOUCHED;
    copy(c, r);
    if (f.data && r.rest == Copy::UNTOUCHED) {
        Copy v = storing(c.from(q.v, 1, 0), c.from(f, 1, 0), LOWER);
        v.rest = Copy::UNTOUCHED;
        copy(c, v);
    }
    copy(c, storing(q.tau, c.run.operand[LIST]));
}

/* For a tall A: least squares, or the shortest solution of A^H X = B. */
void solve(Chunk &c, members all, members sizes)
{
    const members result = c.run.operand[RESULT];
    const int n = c.run.operand[GIVEN].cols, top = min(n, result.rows);
    const bool is_shortest = c.run.options & OF_TRANSPOSE;
    const members r = corner(all, n, n), x = c.from(all, 0, padded(n));
    const Reflectors q =
        reflectors_in(c, is_shortest ? corner(all, all.rows, padded(n)) : all, n, 0);
    Copy load = loading_sides(c, x);
    load.from.rows = is_shortest ? n : load.from.rows;
    load.down = is_shortest ? transpose_of(sizes) : measure_columns(c, load.from);
    copy(c, load);
    factor(c, q, n);
    store_factors(c, q, sizes);
    refuse_singular(c, r);
    if (is_shortest) {
        solve_triangle(c, adjoint_of(r), LOWER, NON_UNIT, x);
        apply_q(c, q, x);
        return copy(c, storing(x, result));
    }
    solve_triangle(c, r, UPPER, NON_UNIT, x);
    Copy unknowns = storing(x, corner(result, top, result.cols)),
         residual = storing(c.from(x, top, 0), c.from(result, top, 0));
    unknowns.up = residual.up = load.down;
    unknowns.down = transpose_of(sizes);
    copy(c, unknowns);
    copy(c, residual);
}

} // namespace

void find_gram_matrices(Chunk &c, const Reflectors &q)
{
    c.launch(IN_PRECISION(c.run.precision, gram_kernel), divide_up(q.count, STRIP),
             threads_for_strip(q.v.rows), q);
}

void apply_q(Chunk &c, const Reflectors &q, members x, bool is_identity)
{
    reflect(c, q, 0, q.count, false, is_identity, x);
}

void blocked_qr(Chunk &c)
{
    const members a = c.run.operand[GIVEN], result = c.run.operand[RESULT];
    const bool factors = !(c.run.options & IS_FACTORED),
               solves = result.data && c.run.operand[SIDES].data;
    const members all = c.take(a.rows, padded(a.cols) + (solves ? result.cols : 0));
    Copy load = loading(c, a, corner(all, all.rows, padded(a.cols)), factors ? GENERAL : LOWER);
    load.down = factors ? measure_columns(c, a) : members();
    copy(c, load);
    if (solves)
        return solve(c, all, load.down);
    const Reflectors q = reflectors_in(c, all, min(a.rows, a.cols), 0);
    if (factors) {
        factor(c, q, a.cols);
        store_factors(c, q, load.down);
    } else {
        copy(c, {c.run.operand[LIST], q.tau});
        find_gram_matrices(c, q);
    }
    Copy identity = {members(), c.take(a.rows, result.data ? result.cols : 0)};
    identity.extends_by_ones = true;
    copy(c, identity);
    apply_q(c, q, identity.to, true);
    copy(c, storing(identity.to, result));
}
