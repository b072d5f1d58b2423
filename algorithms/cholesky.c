/* A = L L^H, a column of tiles at a time: factor the diagonal tile, solve below it, and subtract
 * that column's outer product from the rest. Where a step fuses several columns, the rest beyond
 * them gets their products together. */
#include "algorithms/algorithms.h"
#include "algorithms/emulation.h"
#include "algorithms/update.h"
#include "tiles/share.h"

/* Halving the columns keeps the products between them deep. */
static void factor_columns(struct graph *graph, struct view a, struct span step)
{
    const struct axis d = diagonal_of(a), rows = rows_of(a);
    const struct span k = first_half(&d, step), later = span(k.end, step.end),
                      below = span(k.end, a.rows);
    if (length_of(later) > 0) {
        factor_columns(graph, a, k);
        update_by_cholesky(graph, at(a, below, k), at(a, below, later));
        factor_columns(graph, a, later);
        return;
    }
    if (!has_several_rows(at(a, span(k.start, a.rows), k))) {
        task_potrf(graph, at(a, span(k.start, a.rows), k), k.start);
        return;
    }
    task_potrf(graph, at(a, k, k), k.start);
    const bool skips = prepare_own_tasks(graph, at(a, k, k), at(a, below, k));
    if (skips && !owns_part_of(at(a, below, k)))
        return;
    HINT(graph, .at_output = skips);
    FOR_SPANS_IN(i, rows, below.start, below.end)
        if (!skips || owns_part_of(at(a, i, k)))
            task_trsm(graph, RIGHT, UPPER, NON_UNIT, 1, adjoint(at(a, k, k)), at(a, i, k));
}

static void factor_step(struct graph *graph, struct view a, struct span step)
{
    HINT(graph, .are_awaited = true);
    factor_columns(graph, a, step);
}

/* A ends with the band. */
static void factor_band(struct graph *graph, struct view a, int64_t first)
{
    const struct view band = at(a, span(first, a.rows), span(first, a.cols));
    FOR_STEPS(step, left, first, fused_panels(graph, false, diagonal_of(a), band)) {
        update_by_cholesky(graph, at(a, span(first, a.rows), step), band);
        end_step(graph);
    }
    for (struct span beyond = span(first, a.cols); length_of(beyond) > 0; end_step(graph)) {
        const struct axis steps =
            fused_panels(graph, false, diagonal_of(a), trailing(a, beyond.start));
        const struct span step = take_span(&steps, false, &beyond);
        const int64_t rest =
            step.end + apart_columns(graph, length_of(step), trailing(a, step.end));
        factor_step(graph, a, step);
        update_by_cholesky(graph, at(a, span(step.end, a.rows), step),
                           at(a, span(step.end, a.rows), span(step.end, rest)));
        if (rest < a.cols)
            update_by_cholesky(graph, joined(graph, at(a, span(rest, a.rows), step)),
                               joined(graph, trailing(a, rest)));
    }
}

void potrf(struct graph *graph, struct view a)
{
    HINT(graph, .on_triangle = true);
    FOR_BANDS(band, graph, a, a.rows - band.end)
    factor_band(graph, cols_at(a, span(0, band.end)), band.start);
}

void potrs(struct graph *graph, struct view l, struct view b)
{
    trsm(graph, LEFT, LOWER, NON_UNIT, 1, l, b);
    trsm(graph, LEFT, UPPER, NON_UNIT, 1, adjoint(l), b);
}

void posv(struct graph *graph, struct view a, struct view b)
{
    struct gate factored = gate_open(graph, STRICT);
    potrf(graph, a);
    gate_branch(graph, &factored, IF_PASSED);
    potrs(graph, a, b);
    gate_close(graph, &factored);
}

FAMILY(cholesky, "potrf posv", CHOLESKY, .flops = n * n * (n / 3 + 2 * k), .steps = 1.3 * n,
       .needs_company = true);
FAMILY(cholesky_solve, "potrs", CHOLESKY, .flops = 2 * n * n * k, .steps = n);
