/* A = Q H Q^H. A panel gives its reflectors V, their T, and Y = A V T; then the rest of A loses
 * Y V^H, and is reflected from the left. */
#include "algorithms/schur/routines.h"

static void take_panel(struct graph *graph, struct span panel, int64_t end, struct view a,
                       struct view tau)
{
    const struct scope scope = scope_open(graph);
    const int64_t width = length_of(panel);
    const struct span active = span(panel.start, end), below = span(panel.start + 1, end);
    const struct view v = one_tile(graph, precision_of(a), length_of(below), width),
                      y = one_tile(graph, precision_of(a), length_of(below), width),
                      t = one_tile(graph, precision_of(a), width, width);
    task_lahr2(graph, at(a, active, active), v, t, y);
    task_gemm(graph, -1, y, adjoint(rows_at(v, span(width - 1, v.rows))), 1,
              at(a, below, span(panel.end, end)));
    task_unmqr(graph, true, v, t, at(a, below, span(panel.end, a.cols)));
    task_unmqr(graph, true, v, t, adjoint(at(a, span(0, below.start), below)));
    task_extract_tau(graph, t, rows_at(tau, panel));
    scope_close(graph, scope);
}

/* A GPU's pool reuses the panels' workspace only after a wait. All of it would be as large as A. */
void reduce_to_hessenberg(struct graph *graph, struct span range, struct view a, struct view tau)
{
    int64_t spent = 0; /* bytes */
    const struct axis panels =
        regular(a.cols, schur_blocking_for(graph->plan, precision_of(a), a.rows).panel);
    FOR_SPANS_IN(panel, panels, range.start, range.end - 1) {
        take_panel(graph, panel, range.end, a, tau);
        spent += 2 * (range.end - panel.start) * length_of(panel) * entry_size(precision_of(a));
        if (spent >= 128 * MEBIBYTE) {
            await_workspace(graph);
            spent = 0;
        }
    }
}

void form_hessenberg_q(struct graph *graph, struct span range, struct view a, struct view tau,
                       struct view q)
{
    const struct axis panels =
        regular(a.cols, schur_blocking_for(graph->plan, precision_of(a), a.rows).reflectors);
    laset(graph, GENERAL, 0, 1, q);
    for (struct span rest = span(range.start, range.end - 1); length_of(rest) > 0;) {
        const struct scope scope = scope_open(graph);
        const struct span panel = take_span(&panels, true, &rest),
                          below = span(panel.start + 1, range.end);
        const struct view t = one_tile(graph, precision_of(a), length_of(panel), length_of(panel));
        task_larft(graph, at(a, below, panel), rows_at(tau, panel), t);
        task_unmqr(graph, false, at(a, below, panel), t, at(q, below, below));
        scope_close(graph, scope);
    }
}

void to_hessenberg(struct graph *graph, struct span range, struct schur s)
{
    const int64_t n = s.t.rows;
    const struct view tau = one_tile(graph, precision_of(s.t), n, 1);
    reduce_to_hessenberg(graph, range, s.t, tau);
    if (s.z.storage)
        form_hessenberg_q(graph, range, s.t, tau, s.z);
    laset(graph, LOWER, 0, 0, rows_at(s.t, span(min64(2, n), n)));
}

void gehrd(struct graph *graph, struct span range, struct view a, struct view tau)
{
    const struct view h = in_one_tile(graph, a),
                      own_tau = one_tile(graph, precision_of(a), tau.rows, 1);
    const double factor = scale_into_range(graph, h, 1);
    if (factor == 0 || a.rows < 2)
        return;
    reduce_to_hessenberg(graph, range, h, own_tau);
    unscale(graph, factor, rows_at(h, span(0, 1)));
    scale(graph, region_of(UPPER, WITH_DIAGONAL), 1 / factor, rows_at(h, span(1, h.rows)));
    lacpy(graph, GENERAL, rows_at(h, span(0, 1)), rows_at(a, span(0, 1)));
    lacpy(graph, UPPER, rows_at(h, span(1, h.rows)), rows_at(a, span(1, h.rows)));
    lacpy(graph, LOWER, at(h, span(range.start + 1, range.end), span(range.start, range.end)),
          at(a, span(range.start + 1, range.end), span(range.start, range.end)));
    lacpy(graph, GENERAL, own_tau, tau);
}

void unghr(struct graph *graph, struct span range, struct view a, struct view tau)
{
    const struct view q = one_tile(graph, precision_of(a), a.rows, a.cols);
    form_hessenberg_q(graph, range, in_one_tile(graph, a), in_one_tile(graph, tau), q);
    lacpy(graph, GENERAL, q, a);
}
