/* LU with incremental pivoting: each step factors its diagonal tile alone, then pairs the resulting
 * U with each tile below in turn, pivoting within the pair. No task touches more than two tiles of
 * a column. */
#include "algorithms/lu_incpiv.h"
#include "algorithms/family.h"
#include "algorithms/workspace.h"

struct view pivots_at(const struct lu *lu, struct span i, struct span k)
{
    return at(lu->pivots, span(i.start, i.start + length_of(k)),
              span(k.start / lu->nb, k.start / lu->nb + 1));
}

static struct view side_at(const struct lu *lu, struct span i, struct span k)
{
    const int64_t inner = rows_of(lu->side).grid[0].period, row = i.start / lu->nb * inner;
    return at(lu->side, span(row, row + inner), k);
}

static struct lu make_side_data(struct graph *graph, struct view a)
{
    const int64_t nb = max64(1, min64(min64(rows_of(a).grid[0].period, cols_of(a).grid[0].period),
                                      max64(a.rows, a.cols)));
    const int64_t inner = min64(nb, max64(16, min64(nb / 8, 1024))), mt = divide_up(a.rows, nb),
                  k = min64(a.rows, a.cols);
    return (struct lu){workspace(graph, INTEGER, mt * nb, divide_up(k, nb), nb, 1),
                       workspace(graph, precision_of(a), mt * inner, k, inner, nb), nb};
}

struct lu getrf_incpiv(struct graph *graph, struct view whole)
{
    const struct lu lu = make_side_data(graph, whole);
    const struct scope scope = scope_open(graph);
    const struct view a = aligned(graph, whole, lu.nb, lu.nb);
    const struct axis d = regular(min64(a.rows, a.cols), lu.nb);
    /* gessm reads L from a copy, so that tstrf need not wait to write U in the same tile. */
    const struct view copies = workspace(graph, precision_of(a), lu.nb, d.length, lu.nb, lu.nb);
    FOR_SPANS(k, d) {
        const struct span top = span_after(&d, k.start, a.rows),
                          own = span_after(&d, k.start, a.cols);
        const struct view l = at(copies, span(0, length_of(k)), k);
        task_getrf(graph, at(a, top, own), pivots_at(&lu, k, k), 0);
        if (own.end < a.cols)
            lacpy(graph, GENERAL, at(a, k, k), l);
        FOR_SPANS_IN(j, d, own.end, a.cols)
            task_gessm(graph, 'N', l, pivots_at(&lu, k, k), at(a, k, j));
        FOR_SPANS_IN(i, d, top.end, a.rows) {
            task_tstrf(graph, at(a, k, k), at(a, i, k), side_at(&lu, i, k), pivots_at(&lu, i, k));
            FOR_SPANS_IN(j, d, own.end, a.cols)
                task_ssssm(graph, 'N', at(a, i, k), side_at(&lu, i, k), pivots_at(&lu, i, k),
                           at(a, k, j), at(a, i, j));
        }
        task_check_diagonal(graph, ZERO_PIVOT, at(a, k, k), k.start);
        end_step(graph);
    }
    put_back(graph, a, whole);
    scope_close(graph, scope);
    return lu;
}

static void eliminate_pair(struct graph *graph, int trans, struct view a, const struct lu *lu,
                           struct span i, struct span k, struct view b)
{
    const struct axis cols = cols_of(b);
    FOR_SPANS(j, cols) {
        if (i.start == k.start)
            task_gessm(graph, trans, at(a, k, k), pivots_at(lu, k, k), at(b, k, j));
        else
            task_ssssm(graph, trans, at(a, i, k), side_at(lu, i, k), pivots_at(lu, i, k),
                       at(b, k, j), at(b, i, j));
    }
}

void eliminate_incpiv(struct graph *graph, int trans, struct view factors, const struct lu *lu,
                      struct view whole)
{
    const struct scope scope = scope_open(graph);
    const struct view a = aligned(graph, factors, lu->nb, lu->nb),
                      b = aligned(graph, whole, lu->nb, 0);
    const struct axis d = regular(a.rows, lu->nb);
    if (trans == 'N') {
        FOR_SPANS(k, d) {
            FOR_SPANS_IN(i, d, k.start, a.rows)
                eliminate_pair(graph, trans, a, lu, i, k, b);
            end_step(graph);
        }
    } else {
        FOR_SPANS_BACKWARD(k, d) {
            for (struct span i = span_before(&d, a.rows, k.start); i.start < i.end;
                 i = span_before(&d, i.start, k.start))
                eliminate_pair(graph, trans, a, lu, i, k, b);
            end_step(graph);
        }
    }
    put_back(graph, b, whole);
    scope_close(graph, scope);
}

FAMILY(incremental_lu, "getrf_incpiv gesv_incpiv getrs_incpiv", LARGE,
       .flops = m * n * fmin(m, n) * 0.75 + 2 * n * n * k, .steps = 14 * fmin(m, n),
       .workspace = m * n / 4);
