#include "algorithms/workspace.h"

#include "scheduler/model/blocking.h"
#include "tiles/share.h"

struct view workspace(struct graph *graph, enum precision precision, int64_t rows, int64_t cols,
                      int64_t mb, int64_t nb)
{
    static struct storage nothing = {
        .layout = {.precision = DOUBLE, .tiling = {.mb = INT32_MAX, .nb = INT32_MAX}},
        .period = {1, 1}};
    const struct layout layout = {precision, rows, cols, {.mb = max64(1, mb), .nb = max64(1, nb)}};
    int status = 0;
    struct storage *storage =
        is_abandoned(graph) ? NULL : storage_create_workspace(graph, &layout, &status);
    if (!is_abandoned(graph))
        graph_agree(graph, status);
    return (struct view){.storage = storage ? storage : &nothing, .rows = rows, .cols = cols};
}

/* Where an axis begins within its first tile, unless it ends there too. */
static int64_t phase_of(struct axis axis)
{
    return axis.grid[0].phase + axis.length > axis.grid[0].period ? axis.grid[0].phase : 0;
}

struct view workspace_on(struct graph *graph, enum precision precision, struct axis rows,
                         struct axis cols)
{
    const struct span i = span(phase_of(rows), phase_of(rows) + rows.length),
                      j = span(phase_of(cols), phase_of(cols) + cols.length);
    return at(workspace(graph, precision, i.end, j.end, rows.grid[0].period, cols.grid[0].period),
              i, j);
}

void give_to(struct graph *graph, struct view tile, int rank)
{
    graph_deal(graph, first_tile(tile, &(int64_t){0}, &(int64_t){0}), rank);
}

struct view workspace_like(struct graph *graph, struct view a)
{
    const struct view like = workspace_on(graph, precision_of(a), rows_of(a), cols_of(a));
    if (a.storage->epoch && !is_abandoned(graph)) { /* its tiles will be claimed beside A's */
        like.storage->period[0] = row_period(a);
        like.storage->period[1] = row_period(transpose(a));
    }
    if (is_on_grid(graph, a) && has_several_rows(a) && has_several_rows(transpose(a))) {
        const struct axis rows = rows_of(a), cols = cols_of(a);
        FOR_SPANS(j, cols)
            FOR_SPANS(i, rows)
                give_to(graph, at(like, i, j), owner_at(a, i.start, j.start));
        like.storage->is_grid = true;
        like.storage->period[0] = min64(like.storage->period[0], like.storage->mt);
        like.storage->period[1] = min64(like.storage->period[1], like.storage->nt);
    }
    return like;
}

struct view joinable_workspace(struct graph *graph, enum precision precision, struct view a)
{
    const struct axis rows = rows_of(a), cols = cols_of(a);
    const struct layout layout = {
        precision, a.rows, a.cols, {.mb = rows.grid[0].period, .nb = cols.grid[0].period}};
    struct storage *storage = graph->plan->joins_views && !is_abandoned(graph)
                                  ? storage_create_on_gpu(graph, &layout)
                                  : NULL;
    return storage ? view_of(storage) : workspace_on(graph, precision, rows, cols);
}

struct view workspace_copy(struct graph *graph, struct view a)
{
    const struct view copy = workspace_like(graph, a);
    lacpy(graph, GENERAL, a, copy);
    return copy;
}

struct view workspace_along(struct graph *graph, enum precision precision, struct axis axis)
{
    return workspace_on(graph, precision, axis, regular(1, 1));
}

struct axis regular(int64_t length, int64_t period)
{
    return (struct axis){.length = length, .grids = 1, .grid = {{period, 0}}};
}

static bool cuts_only_at(struct axis axis, int64_t multiple)
{
    const int64_t period = axis.grid[0].period, phase = axis.grid[0].phase;
    return multiple == 0 || phase + axis.length <= period ||
           (period % multiple == 0 && phase % multiple == 0);
}

struct view aligned(struct graph *graph, struct view a, int64_t mb, int64_t nb)
{
    if (cuts_only_at(rows_of(a), mb) && cuts_only_at(cols_of(a), nb))
        return a;
    const struct view copy =
        workspace(graph, precision_of(a), a.rows, a.cols, mb ? mb : rows_of(a).grid[0].period,
                  nb ? nb : cols_of(a).grid[0].period);
    lacpy(graph, GENERAL, a, copy);
    return copy;
}

void put_back(struct graph *graph, struct view copy, struct view a)
{
    if (copy.storage != a.storage)
        lacpy(graph, GENERAL, copy, a);
}

struct view dealt(struct graph *graph, struct view a, int64_t first, int down, int across)
{
    for (int64_t j = 0; j < a.storage->nt; j++)
        for (int64_t i = 0; i < a.storage->mt; i++)
            graph_deal(graph, storage_tile(a.storage, i, j), first + i * down + j * across);
    return a;
}

struct view workspace_on_rank(struct graph *graph, enum precision precision, int64_t rows,
                              int64_t cols, int rank)
{
    return dealt(graph, workspace(graph, precision, rows, cols, rows, cols), max64(0, rank), 0, 0);
}

struct view vector_workspace(struct graph *graph, enum precision precision, int64_t order,
                             int64_t count, int64_t of_all, int64_t first)
{
    const int64_t width = vectors_in_tile(graph->plan, precision, order, of_all);
    return dealt(graph, workspace(graph, precision, order, count, order, width), first / width, 0,
                 1);
}

struct view one_tile(struct graph *graph, enum precision precision, int64_t rows, int64_t cols)
{
    return workspace(graph, precision, rows, cols, rows, cols);
}

struct view in_one_tile(struct graph *graph, struct view a)
{
    if (!a.storage)
        return a;
    const struct view copy = one_tile(graph, precision_of(a), a.rows, a.cols);
    lacpy(graph, GENERAL, a, copy);
    return copy;
}
