#include "algorithms/reflectors.h"

#include "algorithms/update.h"
#include "algorithms/workspace.h"
#include "tiles/share.h"

/* Of one panel or several. `t` has each one's T on its diagonal, and V^H V above that. The products
 * take V's rows below its triangle. */
struct block_reflector {
    struct view top, t;
    int64_t panel; /* the width of one */
    struct multiplier below, below_adjoint;
};

static struct block_reflector prepare(struct graph *graph, struct view v, struct view t,
                                      int64_t panel, struct view c)
{
    const struct span rest = span(v.cols, v.rows);
    const struct multiplier below_adjoint = multiplier_for(graph, adjoint(rows_at(v, rest)), c);
    return (struct block_reflector){rows_at(v, span(0, v.cols)), t, panel,
                                    multiplier_for(graph, rows_at(v, rest), c), below_adjoint};
}

/* W = T W or T^H W for the T of all panels, by substitution, which is more accurate than
 * to form that T. */
static void multiply_by_t(struct graph *graph, bool adjoint_q, const struct block_reflector *q,
                          struct view w)
{
    const struct axis panels = regular(w.rows, q->panel);
    const struct view t = adjoint_q ? adjoint(q->t) : q->t;
    for (struct span left = span(0, w.rows); length_of(left) > 0;) {
        const struct span k = take_span(&panels, !adjoint_q, &left),
                          done = adjoint_q ? span(0, k.start) : span(k.end, w.rows);
        if (length_of(done) > 0)
            update(graph, -1, at(t, k, done), rows_at(w, done), 1, rows_at(w, k));
        trmm(graph, LEFT, adjoint_q ? LOWER : UPPER, NON_UNIT, 1, at(t, k, k), rows_at(w, k));
    }
}

/* One column of tiles, around W = V^H C. */
static void reflect(struct graph *graph, bool adjoint_q, const struct block_reflector *q,
                    struct view c)
{
    const int64_t width = q->top.cols;
    const struct task_position position = position_of(graph, q->top.col, c);
    const struct scope scope = scope_open(graph);
    const struct view top = rows_at(c, span(0, width)), rest = rows_at(c, span(width, c.rows)),
                      w = workspace(graph, precision_of(c), width, c.cols, width, c.cols);
    HINT(graph, .position = &position);
    lacpy(graph, GENERAL, top, w);
    trmm(graph, LEFT, UPPER, UNIT, 1, adjoint(q->top), w);
    update_by(graph, 1, &q->below_adjoint, rest, 1, w);
    multiply_by_t(graph, adjoint_q, q, w);
    update_by(graph, -1, &q->below, w, 1, rest);
    trmm(graph, LEFT, LOWER, UNIT, 1, q->top, w);
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), -1, w, 1, top);
    scope_close(graph, scope);
}

/* Whether each column of C's cyclic part lies on one rank, beside which V and T then go. */
static bool goes_by_shares(const struct graph *graph, struct view v, struct cyclic_rows cyclic,
                           struct view c)
{
    const struct grid_of_cuts tiles = rows_of(c).grid[0];
    return is_on_grid(graph, c) && has_several_rows(transpose(c)) && have_same_rows(v, c) &&
           (cyclic.stride < 2 ? row_period(c) == 1 || !has_several_rows(c)
                              : cyclic.stride == row_period(c) && cyclic.run == tiles.period &&
                                    cyclic.phase == tiles.phase);
}

static void apply_to_share(struct graph *graph, bool adjoint_q, struct view v,
                           struct cyclic_rows cyclic, struct view t, struct view c)
{
    const struct scope scope = scope_open(graph);
    const struct view top = rows_at(c, span(0, 1));
    const struct picks rows = cyclic_picks(graph, cyclic_part(c, cyclic)),
                       cols = own_tiles_of(graph, GENERAL, top).cols;
    spread(graph, t, top);
    spread(graph, cyclic_part(v, cyclic), top);
    if (cols.count > 0) {
        const struct view own_v = picked(graph, v, &rows, NULL),
                          own_t = picked(graph, t, NULL, NULL),
                          own_c = picked(graph, c, &rows, &cols);
        HINT(graph, .is_local = true);
        if (t.rows < t.cols)
            apply_joined_panels(graph, adjoint_q, own_v, own_t, own_c);
        else
            apply_reflectors(graph, adjoint_q, own_v, (struct cyclic_rows){0}, own_t, own_c);
    }
    forget_copies(graph, c);
    scope_close(graph, scope);
}

/* For small blocks, and where tiles come and go, the products would be too many tasks; then one
 * kernel keeps W to itself. */
void apply_reflectors(struct graph *graph, bool adjoint_q, struct view v, struct cyclic_rows cyclic,
                      struct view t, struct view c)
{
    if (goes_by_shares(graph, v, cyclic, c)) {
        apply_to_share(graph, adjoint_q, v, cyclic, t, c);
        return;
    }
    const struct axis cols = cols_of(c);
    const struct task_position position = position_of(graph, v.col, c);
    const bool by_products =
        v.cols >= graph->plan->wide_panel && cyclic.stride < 2 && is_resident(graph, &position);
    const struct scope scope = scope_open(graph);
    const struct block_reflector q =
        by_products ? prepare(graph, v, t, v.cols, c) : (struct block_reflector){0};
    const int64_t apart =
        by_products || cyclic.stride > 1 ? c.cols : apart_columns(graph, v.cols, c);
    FOR_SPANS_IN(j, cols, 0, apart) {
        if (by_products && length_of(j) >= graph->plan->wide_panel)
            reflect(graph, adjoint_q, &q, cols_at(c, j));
        else
            task_unmqr(graph, adjoint_q, cyclic_part(v, cyclic), t,
                       cyclic_part(cols_at(c, j), cyclic));
    }
    if (apart < c.cols)
        task_unmqr(graph, adjoint_q, v, t, joined(graph, cols_at(c, span(apart, c.cols))));
    scope_close(graph, scope);
}

/* Fails if reflectors of different panels are far from orthogonal, as when a few rows dwarf the
 * rest. Together they would then have over twice the error. */
static struct view join_panels(struct graph *graph, struct view v, struct view of_each,
                               struct task_position position)
{
    HINT(graph, .position = &position);
    const struct axis panels = regular(v.cols, of_each.rows);
    const struct view t = workspace(graph, precision_of(v), v.cols, v.cols, v.cols, of_each.rows);
    FOR_SPANS(k, panels) {
        const struct span before = span(0, k.start), rest = span(k.end, v.rows);
        const struct view above = at(t, before, k);
        lacpy(graph, UPPER, at(of_each, span(0, length_of(k)), k), at(t, k, k));
        if (k.start == 0)
            continue;
        lacpy(graph, GENERAL, adjoint(at(v, k, before)), above);
        trmm(graph, RIGHT, LOWER, UNIT, 1, at(v, k, k), above);
        update(graph, 1, adjoint(at(v, rest, before)), at(v, rest, k), 1, above);
        check_bound(graph,
                    (struct entry_rule){ENTRY_FLAG_BEYOND, {.uplo = GENERAL}, .alpha.re = 0.25},
                    above);
    }
    return t;
}

static void apply_in_turn(struct graph *graph, bool adjoint_q, struct view v, struct view of_each,
                          struct view c)
{
    const struct axis panels = regular(v.cols, of_each.rows), cols = cols_of(c);
    for (struct span left = span(0, v.cols); length_of(left) > 0;) {
        const struct span k = take_span(&panels, !adjoint_q, &left), below = span(k.start, v.rows);
        FOR_SPANS(j, cols)
            task_unmqr(graph, adjoint_q, at(v, below, k), at(of_each, span(0, length_of(k)), k),
                       at(c, below, j));
    }
}

void apply_joined_panels(struct graph *graph, bool adjoint_q, struct view v, struct view of_each,
                         struct view c)
{
    if (goes_by_shares(graph, v, (struct cyclic_rows){0}, c)) {
        apply_to_share(graph, adjoint_q, v, (struct cyclic_rows){0}, of_each, c);
        return;
    }
    if (graph->distributed) {
        apply_in_turn(graph, adjoint_q, v, of_each, c);
        return;
    }
    const struct axis cols = cols_of(c);
    const struct scope scope = scope_open(graph);
    struct gate joined = gate_open(graph, FORGIVING);
    const struct view t = join_panels(graph, v, of_each, position_of(graph, v.col, c));
    const struct block_reflector q = prepare(graph, v, t, of_each.rows, c);
    gate_branch(graph, &joined, IF_PASSED);
    FOR_SPANS(j, cols)
        reflect(graph, adjoint_q, &q, cols_at(c, j));
    gate_branch(graph, &joined, IF_FAILED);
    apply_in_turn(graph, adjoint_q, v, of_each, c);
    gate_close(graph, &joined);
    scope_close(graph, scope);
}
