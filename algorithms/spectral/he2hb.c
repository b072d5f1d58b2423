/* A Hermitian matrix to a band: QR of each panel below the band, applied from both sides. The rest
 * of the matrix is only multiplied with each panel; its updates wait until several panels have
 * gathered. */
#include "algorithms/spectral/he2hb.h"

#include "algorithms/qr.h"
#include "algorithms/scalars.h"
#include "algorithms/spectral/sums.h"
#include "algorithms/update.h"

/* A tile of the copy: all rows from its diagonal down. */
struct column {
    struct view view;
    struct scope scope;
};

struct reducer {
    struct graph *graph;
    const struct blocking *blocking;
    int64_t order; /* padded with zeros to whole panels */
    struct axis axis;
    struct column *columns;
    struct sums sums;
    struct view exchanged;
    struct task_position position;
};

/* Columns j, within one tile, from their diagonal to row `end`. The next tasks write there. */
static struct view enter_columns(struct reducer *r, struct span j, int64_t end)
{
    const int64_t index = j.start / r->blocking->column, start = index * r->blocking->column;
    r->position.column = j.start;
    return at(r->columns[index].view, span(j.start - start, end - start),
              span(j.start - start, j.end - start));
}

static void load(struct reducer *r, struct view a, struct view factor)
{
    const struct axis axis = regular(a.rows, r->blocking->column);
    FOR_SPANS(j, axis) {
        const struct view column = enter_columns(r, j, a.rows);
        lacpy(r->graph, LOWER, at(a, span(j.start, a.rows), j), column);
        symmetrize(r->graph, true, LOWER, rows_at(column, span(0, column.cols)));
        apply(r->graph, ENTRY_MULTIPLY, factor, column);
        end_step(r->graph);
    }
}

/* Returns A Y, for the part of A from row and column `start` on. */
static struct view multiply(struct reducer *r, int64_t start, struct view y)
{
    const int64_t width = r->blocking->column;
    r->sums.first = start / width;
    FOR_SPANS_IN(j, r->axis, start, r->order)
        task_band_product(
            r->graph, enter_columns(r, j, r->order), rows_at(y, span(j.start - start, y.rows)),
            has_earlier_terms(&r->sums, j.start / width), sum_of(&r->sums, j.start / width, start));
    r->position.column = start;
    return add_up(r->graph, &r->sums, start);
}

static void update_rest(struct reducer *r, int64_t start, struct view pairs)
{
    HINT(r->graph, .at_output = true);
    FOR_SPANS_IN(j, r->axis, start, r->order) {
        const struct view column = enter_columns(r, j, r->order),
                          below = rows_at(pairs, span(j.start - start, pairs.rows)),
                          exchanged = at(r->exchanged, j, span(0, pairs.cols));
        task_exchange_pairs(r->graph, rows_at(below, span(0, column.cols)), exchanged);
        update(r->graph, -1, below, adjoint(exchanged), 1, column);
    }
}

static void reduce_block(struct reducer *r, struct span block, struct view tau)
{
    struct graph *graph = r->graph;
    const struct scope scope = scope_open(graph);
    const int64_t rows = r->order - block.start, width = 2 * length_of(block);
    const struct view pairs = workspace(graph, precision_of(tau), rows, width, rows, width),
                      products = workspace(graph, precision_of(tau), rows, BAND, rows, BAND),
                      t = workspace(graph, precision_of(tau), BAND, BAND, BAND, BAND);
    for (int64_t k = 0; k < length_of(block); k += BAND) {
        const struct span panel = span(block.start + k, block.start + k + BAND),
                          below = span(k + BAND, rows);
        const struct view vt = rows_at(products, below),
                          columns = enter_columns(r, panel, r->order),
                          factors = rows_at(columns, span(BAND, columns.rows));
        r->position.step = panel.start;
        if (k > 0)
            task_update_panel(graph, at(pairs, span(k, rows), span(0, 2 * k)), columns);
        factor_panel(graph, pow(epsilon_of(precision_of(t)), 2), factors, t);
        task_unpack_panel(graph, factors, t, rows_at(tau, panel), vt,
                          at(pairs, below, span(2 * k, 2 * k + BAND)));
        task_band_pair(graph, multiply(r, panel.end, vt), vt,
                       at(pairs, below, span(0, 2 * below.start)));
    }
    update_rest(r, block.end, rows_at(pairs, span(length_of(block), rows)));
    end_step(graph);
    scope_close(graph, scope);
}

static void store(struct reducer *r, struct span j, struct view band, struct view panels)
{
    const struct axis axis = cols_of(band);
    FOR_SPANS_IN(some, axis, j.start, min64(j.end, band.cols))
        task_extract_band(r->graph, enter_columns(r, some, some.end + BAND), cols_at(band, some));
    j.end = min64(j.end, panels.cols);
    if (j.start < j.end) {
        const struct view column = enter_columns(r, j, panels.rows + BAND);
        lacpy(r->graph, LOWER, rows_at(column, span(BAND, column.rows)),
              at(panels, span(j.start, panels.rows), j));
    }
}

void he2hb(struct graph *graph, const struct blocking *blocking, struct view a, struct view factor,
           struct view band, struct view panels, struct view tau)
{
    const enum precision p = precision_of(a);
    const int64_t n = round_up(a.rows, BAND), width = blocking->column;
    const struct scope scope = scope_open(graph);
    struct reducer r = {
        graph,
        blocking,
        n,
        regular(n, width),
        scope_memory(graph, divide_up(n, width), sizeof *r.columns),
        make_sums(graph, p, span(0, n), graph->plan->parallel_tasks, divide_up(n, width), width),
        dealt(graph, workspace(graph, p, n, 2 * blocking->deferred, width, 2 * blocking->deferred),
              0, 1, 0),
        {.rows = n,
         .cols = n,
         .entry_size = entry_size(p),
         .tile_cols = width,
         .triangle = true,
         .distributed = graph->distributed}};
    if (!r.columns)
        return;
    FOR_SPANS_BACKWARD(j, r.axis) { /* so that each can go back when it is done */
        const int64_t rows = n + BAND - j.start;
        r.columns[j.start / width].scope = scope_open(graph);
        r.columns[j.start / width].view = dealt(
            graph, workspace(graph, p, rows, length_of(j), rows, width), j.start / width, 0, 0);
    }
    HINT(graph, .position = &r.position);
    load(&r, a, factor);
    const struct axis blocks = regular(n, blocking->deferred);
    FOR_SPANS(j, r.axis) {
        if (graph->distributed) /* tiles travel whole, so they leave out the finished rows */
            r.sums = make_sums(graph, p, span(j.start, n), r.sums.count, r.sums.end, width);
        FOR_SPANS_IN(block, blocks, j.start, min64(j.end, n - BAND))
            reduce_block(&r, block, tau);
        store(&r, j, band, panels);
        scope_close(graph, r.columns[j.start / width].scope);
    }
    scope_close(graph, scope);
}
