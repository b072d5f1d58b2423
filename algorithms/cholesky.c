/* A = L L^H, a column of tiles at a time: factor the diagonal tile, solve below it, and subtract
 * that column's outer product from the rest. Where a step fuses several columns, the rest beyond
 * them gets their products together. */
#include "algorithms/algorithms.h"
#include "algorithms/emulation.h"
#include "algorithms/update.h"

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
    task_potrf(graph, at(a, k, k), k.start);
    FOR_SPANS_IN(i, rows, below.start, below.end)
        task_trsm(graph, RIGHT, UPPER, NON_UNIT, 1, adjoint(at(a, k, k)), at(a, i, k));
}

static void factor_step(struct graph *graph, struct view a, struct span step)
{
    HINT(graph, .are_awaited = true);
    factor_columns(graph, a, step);
}

void potrf(struct graph *graph, struct view a)
{
    HINT(graph, .on_triangle = true);
    FOR_STEPS(step, beyond, a.rows,
              fused_panels(graph, false, diagonal_of(a), at(a, beyond, beyond))) {
        factor_step(graph, a, step);
        const struct span rest = span(
            beyond.start + apart_columns(graph, length_of(step), at(a, beyond, beyond)), a.rows);
        update_by_cholesky(graph, at(a, beyond, step),
                           at(a, beyond, span(beyond.start, rest.start)));
        if (length_of(rest) > 0)
            update_by_cholesky(graph, joined(graph, at(a, rest, step)),
                               joined(graph, at(a, rest, rest)));
        end_step(graph);
    }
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
