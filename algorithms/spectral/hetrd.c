#include "algorithms/spectral/hetrd.h"

#include "algorithms/norms.h"
#include "algorithms/qr.h"
#include "algorithms/spectral/he2hb.h"
#include "algorithms/workspace.h"

struct view hetrd_scaled(struct graph *graph, struct view a, struct view factor,
                         const struct two_stage_q *q)
{
    const int64_t n = a.rows;
    const struct blocking b = blocking_for(graph->plan, precision_of(a), n);
    const struct view t = dealt(graph, workspace(graph, DOUBLE, n, 2, n, 2), 0, 0, 0);
    const struct scope scope = scope_open(graph);
    const struct view band = band_workspace(graph, precision_of(a), n, BAND_ROWS);
    he2hb(graph, &b, a, factor, cols_at(band, span(0, n)), q->panels, q->tau);
    chase_band(graph, band, q->sweeps, NO_INPUT, t);
    scope_close(graph, scope);
    return t;
}

void hetrd(struct graph *graph, struct view a, struct view d, struct view e,
           const struct two_stage_q *q)
{
    if (a.rows == 0)
        return;
    const struct view factor = unit_factor_of(graph, hermitian_matrix(a));
    struct gate finite = if_regular(graph, NOT_FINITE, factor);
    const struct view t = hetrd_scaled(graph, a, factor, q);
    deliver_diagonals(graph, t, factor, d, e);
    gate_close(graph, &finite);
}

static struct view reversed_rows(struct graph *graph, struct view a)
{
    const struct view copy = workspace_like(graph, a);
    reverse(graph, a, copy);
    return copy;
}

/* The lower triangle holds a QR factorization's reflectors, a row down. The upper one holds the
 * same with rows and columns in reverse. */
void unmtr_with_tau(struct graph *graph, enum side side, enum uplo uplo, bool adjoint_q,
                    struct view a, struct view tau, struct view c)
{
    const struct span head = span(0, a.rows - 1), tail = span(1, a.rows);
    c = side == LEFT ? c : adjoint(c);
    adjoint_q = adjoint_q == (side == LEFT);
    if (uplo == LOWER) {
        unmqr_with_tau(graph, LEFT, adjoint_q, at(a, tail, head), tau, rows_at(c, tail));
        return;
    }
    const struct view v = workspace_like(graph, at(a, head, head)),
                      rows = reversed_rows(graph, rows_at(c, head));
    const struct scope scope = scope_open(graph);
    reverse(graph, transpose(reversed_rows(graph, at(a, head, tail))), transpose(v));
    scope_close(graph, scope);
    unmqr_with_tau(graph, LEFT, adjoint_q, v, reversed_rows(graph, tau), rows);
    reverse(graph, rows, rows_at(c, head));
}
