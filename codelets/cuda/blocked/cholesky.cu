/* Cholesky's factorization, in which a panel first receives the product of all those before it; and
 * solves with a triangle. */
#include "codelets/cuda/blocked/copies.cuh"
#include "codelets/cuda/blocked/panel.cuh"

namespace
{

/* The panel begins on the diagonal, at column `offset`. What lies above that means nothing. */
template <typename T>
__global__ void __launch_bounds__(PANEL_THREADS)
    cholesky_panel_kernel(members panel, int offset, Notes *notes)
{
    constexpr int WIDTH = Group<T>::WIDTH;
    __shared__ T beside[WIDTH][PANEL], columns[2][PANEL + WIDTH];
    follow_last_kernel();
    const Columns<T> a(panel);
    Group<T> g(a, (panel.rows + PANEL - 1) / PANEL * PANEL);
    int failure = 0;
#pragma unroll 1
    for (int first = 0; first < panel.cols; first += WIDTH) {
        g.load(first);
        __syncthreads();
        if (own_thread() < first)
            FOR_GROUP(j)
                beside[j][own_thread()] = conjugate(a(first + j, own_thread()));
        __syncthreads();
        g.catch_up(first, [&](int k, int j) { return beside[j][k]; });
#pragma unroll 1
        for (int k = first; k < min(first + WIDTH, panel.cols); k++) {
            T *column = columns[k % 2], l[OWN_ROWS];
            if (g.row(0) < PANEL)
                FOR_EACH(r, g.RUN)
                    column[g.row(r)] = g.at[0][r];
            __syncthreads();
            const Real<T> pivot = real_part(column[k]), inverse = inverse_root(pivot),
                          rough = pivot * inverse,
                          root = fma(fma(-rough, rough, pivot), inverse / 2, rough);
            failure = failure || (pivot > 0 && isfinite(pivot)) ? failure : k + 1;
            FOR_OWN_ROWS(r)
                l[r] = times(inverse, g.at[0][r]);
            g.eliminate(l, [&](int j) { return times(inverse, conjugate(column[k + j])); });
            FOR_EACH(r, g.RUN)
                l[r] = g.row(r) == k ? as_entry<T>(root) : l[r];
            g.write(k, l);
        }
    }
    if (failure && own_thread() == 0)
        fail(notes, offset + failure);
}

void factor(Chunk &c, members l, int n)
{
    for (int first = 0; first < n; first += PANEL) {
        const members panel = c.part(l, first, first, n - first, min(PANEL, n - first)),
                      left = c.part(l, first, 0, n - first, first);
        if (first > 0)
            multiply(c, c.run.precision,
                     {left, adjoint_of(corner(left, panel.cols, first)), panel, {-1, 0}, {1, 0}});
        c.launch(IN_PRECISION(c.run.precision, cholesky_panel_kernel), 1,
                 threads_for_panel(padded(panel.rows)), panel, first, c.notes);
    }
}

void store_factor(Chunk &c, members l)
{
    const members a = c.run.operand[GIVEN], f = c.run.operand[FACTORS];
    if (f.data && c.run.options & COPIES_REST)
        copy(c, storing(a, f));
    Copy how = storing(l, f, LOWER);
    how.rest = (c.run.options & (CLEARS_REST | COPIES_REST)) == CLEARS_REST ? Copy::ZEROS
                                                                            : Copy::UNTOUCHED;
    copy(c, how);
}

} // namespace

void blocked_cholesky(Chunk &c)
{
    const members a = c.run.operand[GIVEN], result = c.run.operand[RESULT];
    const int n = a.rows;
    if (c.run.options & ONLY_COPIES)
        return copy(c, loading(c, a, c.run.operand[FACTORS],
                               c.run.options & COPIES_REST ? GENERAL : LOWER));
    const members whole = c.take(n, padded(n)), l = corner(whole, n, n),
                  x = c.take(n, result.data ? result.cols : 0);
    Copy load = loading(c, a, whole, LOWER);
    load.rest = result.data ? Copy::ZEROS : Copy::UNTOUCHED;
    copy(c, load);
    if (!(c.run.options & IS_FACTORED))
        factor(c, l, n);
    copy(c, loading_sides(c, x));
    store_factor(c, l);
    solve_triangle(c, l, LOWER, NON_UNIT, x);
    solve_triangle(c, adjoint_of(l), UPPER, NON_UNIT, x);
    copy(c, storing(x, result));
}

void blocked_substitution(Chunk &c)
{
    const members a = c.run.operand[GIVEN], result = c.run.operand[RESULT];
    const enum uplo uplo = c.run.options & IS_UPPER ? UPPER : LOWER;
    const enum diag diag = c.run.options & HAS_UNIT_DIAGONAL ? UNIT : NON_UNIT;
    const members whole = c.take(a.rows, padded(a.rows)), t = corner(whole, a.rows, a.rows),
                  x = c.take(a.rows, result.cols);
    Copy loads[] = {loading(c, a, whole, uplo), loading_sides(c, x)};
    loads[1].alpha = c.run.alpha;
    for (Copy how : loads) {
        how.not_finite = how.looks_at_all ? how.not_finite : 0;
        copy(c, how);
    }
    if (diag == NON_UNIT)
        refuse_singular(c, t);
    solve_triangle(c, t, uplo, diag, x);
    copy(c, {x, result});
}
