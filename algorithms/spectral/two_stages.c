/* The second stage chases each column's bulge down the band; codelets/band.h has its terms. */
#include "algorithms/spectral/two_stages.h"

#include "algorithms/emulation.h"
#include "algorithms/qr.h"
#include "algorithms/workspace.h"

struct two_stage_q make_two_stage_q(struct graph *graph, enum precision precision, int64_t order,
                                    int64_t offset, bool wanted)
{
    const struct blocking b = blocking_for(graph->plan, precision, order);
    const int64_t below = max64(0, order - offset),
                  height = graph->distributed ? 4 * b.height : b.height;
    struct two_stage_q q = {
        .tau = workspace(graph, precision, round_up(order, BAND), 1, b.reflectors, 1)};
    if (wanted) {
        q.panels = workspace(graph, precision, below, below, height, b.reflectors);
        q.sweeps = dealt(
            graph, workspace(graph, precision, order, max64(0, order - 1), height, b.reflectors), 0,
            0, 1);
    }
    return q;
}

void keep_panels_in(const struct graph *graph, struct two_stage_q *q, struct view vectors)
{
    const struct blocking b = blocking_for(graph->plan, precision_of(vectors), vectors.cols);
    if (!b.results_lend_room[vectors.storage->needs_its_gpu])
        return;
    const struct span all = span(0, q->panels.rows);
    const struct view stored = at(vectors.transposed ? adjoint(vectors) : vectors, all, all);
    const struct grid_of_cuts down = rows_of(stored).grid[0], across = cols_of(stored).grid[0];
    const int64_t width = cols_of(q->panels).grid[0].period;
    if (across.phase == 0 && across.period <= min64(4 * width, all.end - 1) &&
        2 * min64(down.period, across.period) >= width)
        q->panels = stored;
}

struct view band_workspace(struct graph *graph, enum precision precision, int64_t order,
                           int64_t rows)
{
    return dealt(graph,
                 workspace(graph, precision, rows, order + BAND, rows,
                           blocking_for(graph->plan, precision, order).band),
                 0, 0, 0);
}

/* The reflectors begin at the first sweep's row, and the band at its column. */
static void chase_sweeps(struct graph *graph, const struct blocking *b, struct view band,
                         const struct view reflectors[2])
{
    const struct axis sweeps = regular(reflectors->cols, b->sweeps);
    FOR_SPANS(s, sweeps) {
        const struct span rows = span(s.start, reflectors->rows);
        const struct axis waves =
            regular(count_hops(length_of(rows), length_of(s) - 1) + length_of(s) - 1, b->waves);
        FOR_SPANS(w, waves)
            task_chase(graph, w, cols_at(band, span(s.start, band.cols)),
                       at(reflectors[0], rows, s), at(reflectors[1], rows, s));
    }
}

/* A rank's tiles do not follow each other in memory, so each task of the chase would copy them. */
static struct view gathered_band(struct graph *graph, struct view band)
{
    const struct view whole = workspace_on_rank(graph, precision_of(band), band.rows, band.cols, 0);
    lacpy(graph, GENERAL, band, whole);
    return whole;
}

/* Its rank keeps the reflectors no longer than it needs them. */
void chase_band(struct graph *graph, struct view band, struct view v, struct view u, struct view t)
{
    const int64_t n = band.cols - BAND, diagonal = band.rows - BAND_ROWS;
    const struct blocking b = blocking_for(graph->plan, precision_of(band), n);
    const struct axis axis = regular(n - 1, b.reflectors);
    band = graph->distributed ? gathered_band(graph, band) : band;
    FOR_SPANS(j, axis) {
        const struct scope scope = scope_open(graph);
        struct view made[2] = {0};
        for (int side = 0; side <= (diagonal > 0); side++)
            made[side] = dealt(graph,
                               workspace(graph, precision_of(band), n - j.start, length_of(j),
                                         cols_of(band).grid[0].period, b.reflectors),
                               0, 0, 0);
        chase_sweeps(graph, &b, cols_at(band, span(j.start, band.cols)), made);
        const struct task_position first =
            position_of(graph, 0, made[0]); /* or else they would pile up */
        HINT(graph, .position = &first);
        for (int side = 0; side < 2; side++)
            if ((side ? u : v).storage)
                lacpy(graph, GENERAL, made[side], at(side ? u : v, span(j.start, n), j));
        end_step(graph);
        scope_close(graph, scope);
    }
    lacpy(graph, GENERAL, transpose(at(band, span(diagonal, diagonal + 2), span(0, n))),
          rows_at(t, span(0, n)));
}

void deliver_diagonals(struct graph *graph, struct view t, struct view factor, struct view d,
                       struct view e)
{
    apply(graph, ENTRY_DIVIDE, factor, t);
    lacpy(graph, GENERAL, at(t, span(0, d.rows), span(0, 1)), d);
    lacpy(graph, GENERAL, at(t, span(0, e.rows), span(1, 2)), e);
}

static void apply_some_sweeps(struct graph *graph, bool adjoint_q, struct view v, struct span s,
                              struct view c)
{
    const struct axis cols = cols_of(c);
    const struct span rows = span(s.start, c.rows);
    FOR_SPANS(j, cols)
        task_apply_sweeps(graph, adjoint_q, at(v, rows, s), at(c, rows, j));
    end_step(graph);
}

/* Their planes would take up to half as much again as all other workspace. */
static void apply_panels(struct graph *graph, bool adjoint_q, const struct two_stage_q *q,
                         struct view c)
{
    if (q->panels.rows == 0)
        return;
    const struct scope scope = scope_open(graph);
    const struct qr qr = qr_from_tau(graph, q->panels, rows_at(q->tau, span(0, q->panels.cols)));
    HINT(graph, .stays_native = !is_worth_its_planes(graph, c));
    unmqr(graph, LEFT, adjoint_q, q->panels, &qr,
          rows_at(c, span(c.rows - q->panels.rows, c.rows)));
    scope_close(graph, scope);
}

void apply_two_stage_q(struct graph *graph, bool adjoint_q, const struct two_stage_q *q,
                       struct view c)
{
    const struct axis sweeps = cols_of(q->sweeps);
    if (adjoint_q) {
        apply_panels(graph, true, q, c);
        FOR_SPANS(s, sweeps)
            apply_some_sweeps(graph, true, q->sweeps, s, c);
    } else {
        FOR_SPANS_BACKWARD(s, sweeps)
            apply_some_sweeps(graph, false, q->sweeps, s, c);
        apply_panels(graph, false, q, c);
    }
}

void multiply_by_q(struct graph *graph, enum side side, bool adjoint_q, const struct two_stage_q *q,
                   struct view c)
{
    c = side == LEFT ? c : adjoint(c);
    const struct view copy = vector_workspace(graph, precision_of(c), c.rows, c.cols, c.cols, 0);
    lacpy(graph, GENERAL, c, copy);
    apply_two_stage_q(graph, adjoint_q == (side == LEFT), q, copy);
    lacpy(graph, GENERAL, copy, c);
}
