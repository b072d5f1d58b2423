/* Solves and products with a triangle, over rows of tiles. From the right they are their adjoints.
 */
#include "algorithms/algorithms.h"
#include "algorithms/emulation.h"
#include "algorithms/update.h"
#include "tiles/share.h"

static void solve_row(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
                      struct view a, struct view b)
{
    const struct axis cols = cols_of(b);
    const bool skips = prepare_own_tasks(graph, a, b);
    HINT(graph, .at_output = skips);
    FOR_SPANS(j, cols)
        if (!skips || owns_part_of(cols_at(b, j)))
            task_trsm(graph, LEFT, uplo, diag, alpha, a, cols_at(b, j));
}

void solve_within_step(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
                       struct view a, struct view b)
{
    const struct axis d = merge(diagonal_of(a), rows_of(b));
    for (struct span left = span(0, b.rows); length_of(left) > 0; alpha = 1) {
        const struct span k = take_span(&d, uplo == UPPER, &left);
        solve_row(graph, uplo, diag, alpha, at(a, k, k), rows_at(b, k));
        update(graph, -1, at(a, left, k), rows_at(b, k), alpha, rows_at(b, left));
    }
}

/* Solves rows k, and eliminates them from the rows that are left. */
static void eliminate(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
                      struct view a, struct view b, struct span k, struct span left)
{
    const struct axis cols = columns_to_take(graph, b);
    const struct scope scope = scope_open(graph);
    const struct multiplier m = multiplier_for(graph, at(a, left, k), rows_at(b, left));
    FOR_SPANS(j, cols) {
        solve_within_step(graph, uplo, diag, alpha, at(a, k, k), at(b, k, j));
        update_by(graph, -1, &m, at(b, k, j), alpha, at(b, left, j));
    }
    scope_close(graph, scope);
    end_step(graph);
}

void trsm(struct graph *graph, enum side side, enum uplo uplo, enum diag diag, double complex alpha,
          struct view a, struct view b)
{
    if (alpha == 0) {
        laset(graph, GENERAL, 0, 0, b);
        return;
    }
    if (side == RIGHT) {
        trsm(graph, LEFT, flip(uplo), diag, conj(alpha), adjoint(a), adjoint(b));
        return;
    }
    a = b.cols <= FEW_VECTORS ? joined(graph, a) : a;
    const struct axis d = merge(diagonal_of(a), rows_of(b));
    for (struct span left = span(0, b.rows); length_of(left) > 0; alpha = 1) {
        const struct axis steps = fused_panels(graph, true, d, rows_at(b, left));
        const struct span k = take_span(&steps, uplo == UPPER, &left);
        eliminate(graph, uplo, diag, alpha, a, b, k, left);
    }
}

/* Adds row k's terms to the rows that have begun their sums, and then begins its own. */
static void spread_row(struct graph *graph, enum uplo uplo, enum diag diag, double complex alpha,
                       struct view a, struct view b, struct span k, struct span begun)
{
    const struct axis cols = cols_of(b);
    FOR_SPANS(j, cols) {
        update(graph, alpha, at(a, begun, k), at(b, k, j), 1, at(b, begun, j));
        task_trmm(graph, uplo, diag, alpha, at(a, k, k), at(b, k, j));
    }
    end_step(graph);
}

void trmm(struct graph *graph, enum side side, enum uplo uplo, enum diag diag, double complex alpha,
          struct view a, struct view b)
{
    const struct axis d = merge(diagonal_of(a), side == LEFT ? rows_of(b) : cols_of(b));
    if (alpha == 0) {
        laset(graph, GENERAL, 0, 0, b);
    } else if (side == RIGHT) {
        trmm(graph, LEFT, flip(uplo), diag, conj(alpha), adjoint(a), adjoint(b));
    } else if (uplo == LOWER) {
        FOR_SPANS_BACKWARD(k, d)
            spread_row(graph, uplo, diag, alpha, a, b, k, span(k.end, b.rows));
    } else {
        FOR_SPANS(k, d)
            spread_row(graph, uplo, diag, alpha, a, b, k, span(0, k.start));
    }
}

FAMILY(triangle, "trsm trmm latrs", SQUARE, .flops = n * n * k, .steps = n);
