#include "algorithms/pivoting/ldl.h"

enum { BEFORE, OWN, AFTER };

static void invert_pair(const struct ldl *f, int64_t k, const struct block *inverse)
{
    const struct number below = entry_get(&f->d.block, k, 1), size = number(larger_part(below), 0),
                        a = quotient(entry_get(&f->d.block, k, 0), size),
                        c = quotient(entry_get(&f->d.block, k + 1, 0), size),
                        b = quotient(below, size),
                        above = f->e.rule.hermitian ? conjugate_of(b) : b,
                        divisor = real_times(size.re, less_product(product_of(a, c), b, above));
    entry_put(inverse, k, OWN, quotient(c, divisor));
    entry_put(inverse, k, AFTER, quotient(real_times(-1, above), divisor));
    entry_put(inverse, k + 1, BEFORE, quotient(real_times(-1, b), divisor));
    entry_put(inverse, k + 1, OWN, quotient(a, divisor));
}

bool take_d_out(struct graph *graph, struct ldl *f)
{
    const struct view l = f->e.a, below = at(l, span(1, l.rows), span(0, l.rows - 1));
    const struct view both = one_tile(graph, precision_of(l), l.rows, 2);
    copy_diagonal(graph, false, l, cols_at(both, span(0, 1)));
    copy_diagonal(graph, false, below, at(both, span(0, below.rows), span(1, 2)));
    f->d = mirror_of(graph, both);
    const struct mirror inverse = mirror_of_zeros(graph, COMPLEX_DOUBLE, l.rows, 3),
                        kept = mirror_of_zeros(graph, precision_of(l), below.rows, 1);
    if (!f->d.block.data || is_abandoned(graph))
        return false;
    f->zero = 0;
    for (int64_t k = 0; k < l.rows; k++) {
        const bool is_single = !f->e.pairs[k] && !(k > 0 && f->e.pairs[k - 1]);
        if (f->e.rule.hermitian)
            entry_put(&f->d.block, k, 0, number(entry_get(&f->d.block, k, 0).re, 0));
        if (k > 0 && f->e.pairs[k - 1])
            invert_pair(f, k - 1, &inverse.block);
        if (!f->e.pairs[k] && k < below.rows) {
            entry_put(&kept.block, k, 0, entry_get(&f->d.block, k, 1));
            entry_put(&f->d.block, k, 1, number(0, 0));
        }
        if (is_single)
            entry_put(&inverse.block, k, OWN, quotient(number(1, 0), entry_get(&f->d.block, k, 0)));
        if (is_single && !f->zero && larger_part(entry_get(&f->d.block, k, 0)) == 0)
            f->zero = k + 1;
    }
    copy_diagonal(graph, true, below, kept.view);
    f->inverse = inverse.view;
    f->swaps = swaps_for_tasks(graph, f->e.swaps, l.rows, 1);
    return true;
}

bool factor_ldl(struct graph *graph, bool hermitian, struct view a, struct ldl *f)
{
    if (!begin_elimination(
            graph, a,
            (struct pivoted_panel){ROOK, hermitian, .eligible = (int)a.rows, .is_tentative = true},
            &f->e))
        return false;
    while (eliminate_panel(graph, &f->e)) {
    }
    order_rows(graph, &f->e, false);
    return f->e.done == a.rows && take_d_out(graph, f);
}

static void divide_by_d(struct graph *graph, const struct ldl *f, struct view x)
{
    const struct scope scope = scope_open(graph);
    const struct span upper = span(0, x.rows - 1), lower = span(1, x.rows);
    const struct view from[] = {workspace_copy(graph, rows_at(x, upper)), x,
                                workspace_copy(graph, rows_at(x, lower))};
    const struct span to[] = {lower, span(0, x.rows), upper};
    for (int k = BEFORE; k <= AFTER; k++)
        apply(graph, ENTRY_MULTIPLY, at(f->inverse, to[k], span(k, k + 1)), from[k]);
    for (int k = BEFORE; k <= AFTER; k += 2)
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL), 1, from[k], 1, rows_at(x, to[k]));
    scope_close(graph, scope);
}

/* A complex symmetric matrix's adjoint is its conjugate. */
void solve_by_ldl(struct graph *graph, const struct ldl *f, bool adjoint_a, struct view x)
{
    const bool conjugates = x.conjugated || (adjoint_a && !f->e.rule.hermitian);
    const struct scope scope = scope_open(graph);
    x.conjugated = x.conjugated != (adjoint_a && !f->e.rule.hermitian);
    const struct view y = conjugates ? workspace_copy(graph, x) : x;
    laswp(graph, false, f->swaps, 0, y);
    trsm(graph, LEFT, LOWER, UNIT, 1, f->e.a, y);
    divide_by_d(graph, f, y);
    trsm(graph, LEFT, UPPER, UNIT, 1, mirrored(f->e.rule.hermitian, f->e.a), y);
    laswp(graph, true, f->swaps, 0, y);
    put_back(graph, y, x);
    scope_close(graph, scope);
}

static void solve_for_estimate(struct graph *graph, const void *factors, bool adjoint_a,
                               struct view x)
{
    solve_by_ldl(graph, factors, adjoint_a, x);
}

void ldl_rcond(struct graph *graph, const struct ldl *f, double a_norm, struct view rcond)
{
    if (f->zero)
        laset(graph, GENERAL, 0, 0, rcond);
    else
        rcond_by_solves(graph, f->e.a, solve_for_estimate, f, a_norm, rcond);
}

/* A pivot is zero if it is no more than the rounding errors of the sum that it came from. So a
 * small eigenvalue that a badly scaled matrix defines well keeps its sign. */
void count_inertia(struct graph *graph, const struct ldl *f, int64_t counts[3])
{
    enum { POSITIVE, NEGATIVE, NEITHER };
    const struct block *d = &f->d.block;
    const struct view sums = one_tile(graph, DOUBLE, 2, d->rows);
    task_column_step(graph, (struct column_step){.operation = SIZES_OF_SUMS}, transpose(f->e.a),
                     f->d.view, sums);
    const struct block sizes = mirror_of(graph, sums).block;
    const double noise = (48 + 8 * sqrt((double)d->rows)) *
                         epsilon_of(d->precision); /* thrice the most that we have seen */
    for (int64_t k = 0; k < d->rows && sizes.data; k += 1 + f->e.pairs[k]) {
        const int64_t last = k + f->e.pairs[k];
        const bool is_coupled =
            last > k && modulus(entry_get(d, k, 1)) > noise * entry_get(&sizes, 1, last).re;
        counts[POSITIVE] += is_coupled, counts[NEGATIVE] += is_coupled;
        for (int64_t i = k; i <= last && !is_coupled; i++) {
            const double pivot = entry_get(d, i, 0).re;
            counts[fabs(pivot) <= noise * entry_get(&sizes, 0, i).re ? NEITHER
                   : pivot > 0                                       ? POSITIVE
                                                                     : NEGATIVE]++;
        }
    }
}
