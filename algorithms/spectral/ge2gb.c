/* A square matrix to an upper band: QR of a panel of columns, then LQ of the rows on its right.
 * With Y = A^H V T for the first and X = A U S for the second, the rest becomes A - V Y^H - X U^H.
 * Those updates wait until several panels have gathered, as A - L R^H with L = [V X ...] and R = [Y
 * U ...]. */
#include "algorithms/spectral/ge2gb.h"

#include "algorithms/qr.h"
#include "algorithms/scalars.h"
#include "algorithms/spectral/sums.h"
#include "algorithms/update.h"
#include "algorithms/workspace.h"

struct reducer {
    struct graph *graph;
    struct view a; /* padded with zeros to whole panels */
    struct axis axis;
    int64_t width;
    struct sums sums;
    struct view gathered; /* a tile for each of A's, for what it gives to Y and to the row panel */
    struct view band;
    const struct two_stage_q *q, *p;
    struct task_position position;
};

/* Its tall workspace has A's rows from the block's first on. */
struct block_of_panels {
    struct span span;
    struct view left, right, row_panels, vt, t, inner;
};

/* Rows `start` on of such workspace, counted as in A. */
static struct view below(const struct block_of_panels *b, struct view tall, int64_t start,
                         struct span cols)
{
    return at(tall, span(start - b->span.start, tall.rows), cols);
}

/* The panel at `start`, of A or of A^H, loses the first `terms` updates. */
static void update_panel(struct graph *graph, const struct block_of_panels *b, struct view down,
                         struct view across, int64_t start, int64_t terms, struct view panel)
{
    if (terms > 0)
        task_gemm(graph, -1, at(down, span(down.rows - panel.rows, down.rows), span(0, terms)),
                  adjoint(rows_at(below(b, across, start, span(0, terms)), span(0, BAND))), 1,
                  panel);
}

/* So does its product with V T, whose rows are the last of both. */
static void update_product(struct graph *graph, const struct block_of_panels *b, struct view down,
                           struct view across, struct view vt, int64_t terms, struct view product)
{
    const struct view inner = rows_at(b->inner, span(0, terms));
    if (terms == 0)
        return;
    task_gemm(graph, 1,
              adjoint(at(across, span(across.rows - vt.rows, across.rows), span(0, terms))), vt, 0,
              inner);
    task_gemm(graph, -1, at(down, span(down.rows - product.rows, down.rows), span(0, terms)), inner,
              1, product);
}

/* Returns V T. */
static struct view factor_columns(struct reducer *r, const struct block_of_panels *b, struct span k)
{
    const int64_t terms = 2 * (k.start - b->span.start);
    const struct view panel = at(r->a, span(k.start, r->a.rows), k),
                      vt = below(b, b->vt, k.start, span(0, BAND));
    update_panel(r->graph, b, b->left, b->right, k.start, terms, panel);
    factor_panel(r->graph, pow(epsilon_of(precision_of(panel)), 2), panel, b->t);
    task_unpack_panel(r->graph, panel, b->t, rows_at(r->q->tau, k), vt,
                      below(b, b->left, k.start, span(terms, terms + BAND)));
    task_store_triangle(r->graph, LOWER, adjoint(rows_at(panel, span(0, BAND))),
                        cols_at(r->band, k));
    return vt;
}

/* Sets Y, and returns the adjoint of the row panel. */
static struct view multiply_columns(struct reducer *r, const struct block_of_panels *b,
                                    struct span k, struct view vt)
{
    const int64_t done = k.start - b->span.start;
    const struct span rest = span(k.end, r->a.rows), first = span(0, BAND),
                      second = span(BAND, BAND + BAND);
    const struct view y = below(b, b->right, k.end, span(2 * done, 2 * done + BAND)),
                      rows = below(b, b->row_panels, k.end, span(done, done + BAND));
    FOR_SPANS_IN(j, r->axis, k.end, r->a.cols) {
        r->position.column = j.start;
        task_gemm(r->graph, 1, adjoint(at(r->a, span(k.start, r->a.rows), j)), vt, 0,
                  at(r->gathered, j, first));
        lacpy(r->graph, GENERAL, adjoint(at(r->a, k, j)), at(r->gathered, j, second));
    }
    r->position.column = k.start;
    task_gather(r->graph, at(r->gathered, rest, first), y);
    task_gather(r->graph, at(r->gathered, rest, second), rows);
    update_product(r->graph, b, b->right, b->left, vt, 2 * done, y);
    return rows;
}

/* Sets U and X. */
static void factor_rows(struct reducer *r, const struct block_of_panels *b, struct span k,
                        struct view panel)
{
    const int64_t terms = 2 * (k.start - b->span.start) + BAND;
    const struct span own = span(terms, terms + BAND), rest = span(k.end, r->a.rows);
    const struct view us = below(b, b->vt, k.end, span(0, BAND)), x = below(b, b->left, k.end, own);
    update_panel(r->graph, b, b->right, b->left, k.start, terms, panel);
    factor_panel(r->graph, pow(epsilon_of(precision_of(panel)), 2), panel, b->t);
    task_unpack_panel(r->graph, panel, b->t, rows_at(r->p->tau, k), us,
                      below(b, b->right, k.end, own));
    task_store_triangle(r->graph, UPPER, rows_at(panel, span(0, BAND)), cols_at(r->band, k));
    r->sums.first = k.end / r->width;
    FOR_SPANS_IN(j, r->axis, k.end, r->a.cols) {
        r->position.column = j.start;
        task_gemm(r->graph, 1, at(r->a, rest, j), rows_at(us, span(j.start - k.end, j.end - k.end)),
                  has_earlier_terms(&r->sums, j.start / r->width),
                  sum_of(&r->sums, j.start / r->width, k.end));
    }
    r->position.column = k.start;
    lacpy(r->graph, GENERAL, add_up(r->graph, &r->sums, k.end), x);
    update_product(r->graph, b, b->left, b->right, us, terms, x);
}

/* `from` begins on the diagonal of the panels, in column `start`. */
static void keep_panels(struct graph *graph, struct view from, int64_t start, struct view panels)
{
    const struct view kept =
        at(panels, span(start, panels.rows), span(start, min64(start + from.cols, panels.cols)));
    if (kept.cols > 0)
        lacpy(graph, LOWER, at(from, span(0, kept.rows), span(0, kept.cols)), kept);
}

static struct view block_workspace(const struct reducer *r, struct span block, int64_t rows,
                                   int64_t cols)
{
    return dealt(r->graph, workspace(r->graph, precision_of(r->a), rows, cols, rows, cols),
                 block.start / r->width, 0, 0);
}

static void reduce_block(struct reducer *r, struct span block)
{
    const struct scope scope = scope_open(r->graph);
    const int64_t n = r->a.rows, rows = n - block.start, width = length_of(block);
    const struct block_of_panels b = {block,
                                      block_workspace(r, block, rows, 2 * width),
                                      block_workspace(r, block, rows, 2 * width),
                                      block_workspace(r, block, rows, width),
                                      block_workspace(r, block, rows, BAND),
                                      block_workspace(r, block, BAND, BAND),
                                      block_workspace(r, block, 2 * width, BAND)};
    const struct axis panels = regular(n, BAND);
    FOR_SPANS_IN(k, panels, block.start, block.end) {
        r->position.step = r->position.column = k.start;
        const struct view vt = factor_columns(r, &b, k);
        if (k.end < n)
            factor_rows(r, &b, k, multiply_columns(r, &b, k, vt));
    }
    keep_panels(r->graph, at(r->a, span(block.start, n), block), block.start, r->q->panels);
    keep_panels(r->graph, below(&b, b.row_panels, block.start + BAND, span(0, width)), block.start,
                r->p->panels);
    FOR_SPANS_IN(j, r->axis, block.end, n) {
        r->position.column = j.start;
        update(r->graph, -1, below(&b, b.left, block.end, span(0, 2 * width)),
               adjoint(rows_at(b.right, span(j.start - block.start, j.end - block.start))), 1,
               at(r->a, span(block.end, n), j));
    }
    end_step(r->graph);
    scope_close(r->graph, scope);
}

void ge2gb(struct graph *graph, enum uplo uplo, struct view a, struct view factor, struct view band,
           const struct two_stage_q *q, const struct two_stage_q *p)
{
    const enum precision precision = precision_of(a);
    const struct blocking blocking = blocking_for(graph->plan, precision, a.rows);
    const int64_t n = round_up(a.rows, BAND), width = blocking.general_column;
    const struct scope scope = scope_open(graph);
    struct reducer r = {
        graph,
        dealt(graph, workspace(graph, precision, n, n, n, width), 0, 0, 1),
        regular(n, width),
        width,
        make_sums(graph, precision, span(0, n), graph->plan->parallel_tasks, divide_up(n, width),
                  0),
        dealt(graph, workspace(graph, precision, n, BAND + BAND, width, BAND + BAND), 0, 1, 0),
        band,
        q,
        p,
        {0}};
    const struct view copy = at(r.a, span(0, a.rows), span(0, a.cols));
    const struct axis blocks = merge(r.axis, regular(n, blocking.deferred));
    lacpy(graph, uplo, a, copy);
    apply(graph, ENTRY_MULTIPLY, factor, copy);
    r.position = position_of(graph, 0, r.a);
    HINT(graph, .position = &r.position);
    FOR_SPANS(block, blocks)
        reduce_block(&r, block);
    scope_close(graph, scope);
}
