/* P A = L U with partial pivoting, a column of tiles at a time: factor the panel; then, in each
 * later column, swap rows, solve for U's tile and update the tiles below. Every row that a step
 * swaps goes to or comes from the step's top tile. */
#include "algorithms/lu.h"

#include "algorithms/workspace.h"

/* One tile's pivots, on a column of tiles that is spread over ranks. The pivots' own rows visit
 * each rank as a packed buffer: they bring the rows that go there, and take those that leave. The
 * visits may come in any order after the swaps among those rows themselves, as long as no pivot
 * points upwards. */
static void swap_by_visits(tegula_sequence *seq, bool backward, struct view pivots, int64_t first,
                           struct view a)
{
    const struct view top = rows_at(a, span(0, pivots.rows));
    const struct axis rows = rows_of(a);
    const int64_t mb = rows.grid[0].period;
    int64_t visits = 0;
    if (!backward)
        task_laswp(seq, false, pivots, first, first, top);
    FOR_SPANS_IN(i, rows, top.rows, a.rows) {
        const struct comb comb = {mb, (rows.grid[0].phase + i.start) % mb, row_period(a)};
        if (visits++ < comb.stride)
            task_exchange(seq, backward, pivots, first, top,
                          combed(rows_at(a, span(i.start, a.rows)), comb));
    }
    if (backward)
        task_laswp(seq, true, pivots, first, first, top);
}

static void swap_rows(tegula_sequence *seq, bool backward, struct view pivots, int64_t first,
                      int64_t origin, struct view a)
{
    if (row_period(a) == 1) {
        task_laswp(seq, backward, pivots, first, origin, a);
        return;
    }
    a = rows_at(a, span(first - origin, a.rows));
    const struct axis steps = merge(rows_of(pivots), rows_of(a));
    if (backward) {
        FOR_SPANS_BACKWARD(k, steps)
            swap_by_visits(seq, true, rows_at(pivots, k), first + k.start,
                           rows_at(a, span(k.start, a.rows)));
    } else {
        FOR_SPANS(k, steps)
            swap_by_visits(seq, false, rows_at(pivots, k), first + k.start,
                           rows_at(a, span(k.start, a.rows)));
    }
}

void getrf(tegula_sequence *seq, struct view a, struct view pivots)
{
    const struct axis d = merge(diagonal_of(a), rows_of(pivots)), rows = rows_of(a),
                      cols = cols_of(a);
    FOR_SPANS(k, d) {
        const struct span below = span(k.start, a.rows);
        task_getrf(seq, at(a, below, k), rows_at(pivots, k), k.start);
        FOR_SPANS_IN(j, cols, k.end, a.cols) {
            swap_rows(seq, false, rows_at(pivots, k), k.start, k.start, at(a, below, j));
            task_trsm(seq, LEFT, LOWER, UNIT, 1, at(a, k, k), at(a, k, j));
            FOR_SPANS_IN(i, rows, k.end, a.rows)
                task_gemm(seq, -1, at(a, i, k), at(a, k, j), 1, at(a, i, j));
        }
        task_check_diagonal(seq, ZERO_PIVOT, at(a, k, k), k.start);
        end_step(seq);
    }
    /* L's columns take the later steps' swaps last, when nothing reads them any more. */
    FOR_SPANS(j, d) {
        if (j.end < d.length)
            swap_rows(seq, false, rows_at(pivots, span(j.end, d.length)), j.end, j.end,
                      at(a, span(j.end, a.rows), j));
        end_step(seq);
    }
}

void laswp(tegula_sequence *seq, bool backward, struct view pivots, int64_t first, struct view a)
{

    const struct axis cols = cols_of(a);
    FOR_SPANS(j, cols) {
        if (pivots.rows > 0)
            swap_rows(seq, backward, pivots, first, 0, cols_at(a, j));
        end_step(seq);
    }
}

void eliminate_by_lu(tegula_sequence *seq, int trans, struct view a, const struct lu *lu,
                     struct view b)
{
    if (lu->nb) {
        eliminate_incpiv(seq, trans, a, lu, b);
    } else if (trans == 'N') {
        laswp(seq, false, lu->pivots, 0, b);
        trsm(seq, LEFT, LOWER, UNIT, 1, a, b);
    } else {
        trsm(seq, LEFT, UPPER, UNIT, 1, through(trans, a), b);
        laswp(seq, true, lu->pivots, 0, b);
    }
}

void getrs(tegula_sequence *seq, int trans, struct view a, const struct lu *lu, struct view b)
{
    if (trans == 'N')
        eliminate_by_lu(seq, trans, a, lu, b);
    trsm(seq, LEFT, trans == 'N' ? UPPER : LOWER, NON_UNIT, 1, through(trans, a), b);
    if (trans != 'N')
        eliminate_by_lu(seq, trans, a, lu, b);
}

/* A^-1 = U^-1 L^-1 P, so its adjoint is the eliminations' adjoint times U^-H. */
void getri(tegula_sequence *seq, struct view a, const struct lu *lu)
{
    const struct view l = workspace_like(seq, a);
    lacpy(seq, LOWER, a, l);
    trtri(seq, NON_UNIT, adjoint(a));
    scale(seq, region_of(LOWER, WITHOUT_DIAGONAL), 0, a);
    eliminate_by_lu(seq, 'C', l, lu, adjoint(a));
}
