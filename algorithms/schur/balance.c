/* Each step depends on the one before, so the host takes them, if a look at the norms finds any. */
#include "algorithms/schur/balance.h"

#include "algorithms/scaling.h"
#include "algorithms/schur/routines.h"
#include "codelets/schur/windows.h"

/* False if the call has failed, too. */
static bool needs_balance(struct graph *graph, bool scales, struct view a)
{
    const struct scope scope = scope_open(graph);
    const struct structured beside = {a, region_of(GENERAL, WITHOUT_DIAGONAL), false};
    const struct view norms[] = {column_lengths(graph, beside),
                                 column_lengths(graph, transposed_matrix(beside))};
    const double *of_cols = fetch_rows(graph, norms, 2);
    bool is_needed = false;
    for (int64_t k = 0; k < a.cols && of_cols; k++) {
        const double smaller = fmin(of_cols[k], of_cols[a.cols + k]),
                     larger = fmax(of_cols[k], of_cols[a.cols + k]);
        is_needed |= smaller == 0 || (scales && larger >= 2 * smaller);
    }
    scope_close(graph, scope);
    return is_needed;
}

/* From LAPACK's format, of which the job says what counts. Factors that lie within `ignored` of
 * each other are left out, and then returned. */
static struct view decode(struct graph *graph, char job, struct block scale, double ignored,
                          struct balance *b)
{
    const struct mirror pivots = mirror_of_zeros(graph, INTEGER, scale.rows, 1),
                        factors = mirror_of_zeros(graph, DOUBLE, scale.rows, 1);
    double least = INFINITY, most = 0;
    for (int64_t k = 0; k < scale.rows && factors.block.data; k++) {
        const bool is_inside = k >= b->range.start && k < b->range.end;
        const struct number given = entry_get(&scale, k, 0),
                            factor = is_inside ? given : number(1, 0);
        entry_put(&pivots.block, k, 0, is_inside ? number((double)k + 1, 0) : given);
        entry_put(&factors.block, k, 0, factor);
        least = fmin(least, factor.re), most = fmax(most, factor.re);
    }
    const bool scales = (job == 'S' || job == 'B') && (least != 1 || most != 1);
    b->pivots =
        (job == 'P' || job == 'B') && length_of(b->range) < scale.rows ? pivots.view : NO_INPUT;
    b->factors = scales && most > ignored * least ? factors.view : NO_INPUT;
    return scales && !b->factors.storage ? factors.view : NO_INPUT;
}

bool balance_by(struct graph *graph, char job, struct view a, struct view scale, struct balance *b)
{
    const double MILD = 8;
    *b = (struct balance){.range = span(0, a.rows)};
    if (scale.storage)
        laset(graph, GENERAL, 1, 1, scale);
    if (job == 'N' || a.rows == 0 || !needs_balance(graph, job != 'P', a))
        return true;
    const struct mirror found = mirror_of_zeros(graph, real_precision(precision_of(a)), a.rows, 1);
    const struct scope scope = scope_open(graph);
    const struct mirror copy = mirror_of(graph, a);
    if (copy.block.data) {
        const struct window rest = balance_matrix(job, copy.block, found.block);
        b->range = span(rest.start, rest.end);
        lacpy(graph, GENERAL, copy.view, a);
    }
    scope_close(graph, scope);
    if (!copy.block.data)
        return false;
    const struct view needless = decode(graph, job, found.block, scale.storage ? 0 : MILD, b);
    if (needless.storage) {
        apply(graph, ENTRY_MULTIPLY, needless, a);
        apply(graph, ENTRY_DIVIDE, transpose(needless), a);
    }
    if (scale.storage)
        lacpy(graph, GENERAL, found.view, scale);
    return true;
}

void unbalance(struct graph *graph, const struct balance *b, enum side side, struct view v)
{
    const struct span above = span(0, b->range.start), below = span(b->range.end, v.rows);
    if (b->factors.storage)
        apply(graph, side == RIGHT ? ENTRY_MULTIPLY : ENTRY_DIVIDE, b->factors, v);
    if (b->pivots.storage && length_of(above) > 0)
        laswp(graph, true, rows_at(b->pivots, above), 0, v);
    if (b->pivots.storage && length_of(below) > 0)
        laswp(graph, false, rows_at(b->pivots, below), below.start, v);
}

void gebal(struct graph *graph, char job, struct view a, struct span *range, struct view scale)
{
    struct balance b;
    if (fetch_largest(graph, a, 1, &(double){0}) && balance_by(graph, job, a, scale, &b))
        *range = b.range;
}

void gebak(struct graph *graph, char job, enum side side, struct span range, struct view scale,
           struct view v)
{
    const struct block given = mirror_of(graph, scale).block;
    struct balance b = {.range = range};
    for (int64_t k = 0; k < given.rows && given.data && (job == 'P' || job == 'B'); k++) {
        const double row = entry_get(&given, k, 0).re;
        if ((k < range.start || k >= range.end) && !(row >= 1 && row <= (double)v.rows))
            graph_agree(graph,
                        set_error(-6, "scale[%lld] is %g, but must name a row", (long long)k, row));
    }
    if (!given.data || is_abandoned(graph) || v.cols == 0)
        return;
    decode(graph, job, given, 0, &b);
    const struct view copy = in_one_tile(graph, v);
    unbalance(graph, &b, side, copy);
    lacpy(graph, GENERAL, copy, v);
}
