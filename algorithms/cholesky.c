/* A = L L^H, a column of tiles at a time: factor the diagonal tile, solve below it, and subtract
 * that column's outer product from the rest. Where a step fuses several columns, the rest beyond
 * them gets their products together. */
#include "algorithms/algorithms.h"
#include "algorithms/emulation.h"
#include "algorithms/update.h"

/* One step's columns. Halving them keeps the products between them deep. */
static void factor_step(struct graph *graph, bool of_pencil, struct view a, struct span step)
{
    const struct axis d = diagonal_of(a), rows = rows_of(a);
    const struct span k = first_half(&d, step), later = span(k.end, step.end),
                      below = span(k.end, a.rows);
    if (length_of(later) > 0) {
        factor_step(graph, of_pencil, a, k);
        update_by_cholesky(graph, at(a, below, k), at(a, below, later));
        factor_step(graph, of_pencil, a, later);
        return;
    }
    task_potrf(graph, of_pencil, at(a, k, k), k.start + (of_pencil ? a.rows : 0));
    FOR_SPANS_IN(i, rows, below.start, below.end)
        task_trsm(graph, RIGHT, UPPER, NON_UNIT, 1, adjoint(at(a, k, k)), at(a, i, k));
}

static void factor(struct graph *graph, bool of_pencil, struct view a)
{
    graph->on_triangle = true;
    for (struct span beyond = span(0, a.rows); length_of(beyond) > 0;) {
        const struct axis steps = fused_panels(graph, false, diagonal_of(a), at(a, beyond, beyond));
        const struct span step = take_span(&steps, false, &beyond);
        const int64_t planes = graph->bytes_of_planes;
        factor_step(graph, of_pencil, a, step);
        graph->bytes_of_planes = planes; /* all that follows waits for the step's own products */
        update_by_cholesky(graph, at(a, beyond, step), at(a, beyond, beyond));
        end_step(graph);
    }
    graph->on_triangle = false;
}

void potrf(struct graph *graph, struct view a)
{
    factor(graph, false, a);
}

void potrf_of_pencil(struct graph *graph, struct view b)
{
    factor(graph, true, b);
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
