/* Each group takes the updates of earlier ones, and factors its fronts. A large front gets the
 * dense algorithms. */
#include "algorithms/direct/elimination.h"

#include "algorithms/pivoting/elimination.h"
#include "algorithms/update.h"
#include "codelets/fronts/tasks.h"
#include "scheduler/graph/fetch.h"

#include <stdlib.h>

static struct tile_size size_of_scales(const struct fronts *f)
{
    const struct view tile = f->kept.tiles[SCALES_TILE];
    return (struct tile_size){DOUBLE, tile.rows, tile.cols};
}

bool fronts_create(struct graph *graph, const struct analysis *analysis, struct fronts *f)
{
    const enum precision precision = analysis->figures.precision;
    const int64_t n = analysis->tree.n;
    const struct scope scope = scope_open(graph);
    int64_t length = 0;
    fronts_destroy(graph, f);
    const int32_t *index = arrange(graph, analysis, &f->arrangement, &length);
    struct tile_size *sizes =
        index ? scope_memory(graph, PANEL_TILES + f->arrangement.count, sizeof *sizes) : NULL;
    if (!sizes)
        return false;
    sizes[INDEX_TILE] = run_of(INTEGER, length);
    sizes[PIVOTS_TILE] = run_of(INTEGER, 2 * n);
    sizes[SCALES_TILE] = (struct tile_size){DOUBLE, n, 1 + analysis->is_lu};
    sizes[VECTORS_TILE] = run_of(precision, f->arrangement.forest.vector_length);
    for (int32_t g = 0; g < f->arrangement.count; g++) {
        const struct front_group *group = &f->arrangement.groups[g].fronts;
        sizes[PANEL_TILES + g] =
            group->is_alone
                ? (struct tile_size){precision, group->panel_entries / group->alone.pivots,
                                     group->alone.pivots}
                : run_of(precision, group->panel_entries);
    }
    const struct tile_size values = run_of(precision, f->arrangement.value_count);
    f->scales = lasting_memory(graph, (1 + analysis->is_lu) * n, sizeof(double));
    f->values = lasting_memory(graph, values.rows * values.cols, (size_t)entry_size(precision));
    if (f->scales && f->values &&
        kept_create(graph, &f->kept, sizes, PANEL_TILES + f->arrangement.count)) {
        const struct view lent = lent_tile(graph, sizes[INDEX_TILE], index),
                          tile = f->kept.tiles[INDEX_TILE];
        if (lent.storage)
            lacpy(graph, GENERAL, lent, tile);
        if (!mirror_of(graph, at(tile, span(0, 1), span(0, 1))).block.data)
            kept_destroy(graph, &f->kept);
    }
    scope_close(graph, scope);
    return f->kept.tiles;
}

void fronts_destroy(struct graph *graph, struct fronts *f)
{
    kept_destroy(graph, &f->kept);
    arrangement_destroy(&f->arrangement);
    free(f->scales);
    free(f->values);
    f->scales = f->values = NULL;
}

void submit_on_group(struct graph *graph, const struct fronts *f, int32_t group,
                     struct front_task task, struct view on[FRONT_OPERANDS])
{
    task.forest = f->arrangement.forest;
    task.group = f->arrangement.groups[group].fronts;
    task.sign = f->sign;
    on[OF_INDEX] = f->kept.tiles[INDEX_TILE];
    on[OF_PIVOTS] = task.forest.kind == CHOLESKY_FACTORS || task.step == ASSEMBLE
                        ? NO_INPUT
                        : f->kept.tiles[PIVOTS_TILE];
    on[OF_SCALES] = task.step >= FORWARD ? f->kept.tiles[SCALES_TILE] : NO_INPUT;
    on[OF_PANELS] = task.step >= FORWARD ? NO_INPUT : f->kept.tiles[PANEL_TILES + group];
    struct swept_group swept[MOST_SWEPT];
    const struct front_route *route = task.step == FORWARD || task.step == BACKWARD
                                          ? &f->arrangement.groups[group].route
                                          : &(struct front_route){0};
    for (int k = 0; k < route->groups; k++)
        swept[k] = (struct swept_group){&f->arrangement.groups[group + k].fronts,
                                        f->kept.tiles[PANEL_TILES + group + k]};
    task_fronts(graph, &task, on, route, swept);
}

static void settle(struct graph *graph, const struct fronts *f, int32_t g, struct view exchanges)
{
    submit_on_group(graph, f, g, (struct front_task){.step = SETTLE},
                    (struct view[FRONT_OPERANDS]){[OF_VALUES] = exchanges});
}

/* Returns the exchanges as SETTLE takes them. */
static struct view factor_symmetric(struct graph *graph, bool hermitian, struct view top)
{
    const struct mirror list = mirror_of_zeros(graph, INTEGER, top.rows, 1);
    struct elimination e;
    if (!begin_elimination(graph, top,
                           (struct pivoted_panel){ROOK, hermitian, .eligible = (int)top.rows,
                                                  .is_tentative = true},
                           &e))
        return list.view;
    while (eliminate_panel(graph, &e)) {
    }
    order_rows(graph, &e, false);
    for (int j = 0; j < top.rows; j++)
        ((int *)list.block.data)[j] =
            j >= e.done ? j + 1 : (e.pairs[j] ? -1 : 1) * (e.swaps[j] + 1);
    return list.view;
}

static void eliminate_alone(struct graph *graph, const struct fronts *f, int32_t g, struct view u)
{
    const struct forest *forest = &f->arrangement.forest;
    const struct view panel = f->kept.tiles[PANEL_TILES + g];
    const int64_t k = panel.cols, r = f->arrangement.groups[g].fronts.alone.rest;
    const struct view top = rows_at(panel, span(0, k)), l = rows_at(panel, span(k, k + r));
    if (forest->kind == CHOLESKY_FACTORS) {
        task_potrf(graph, panel, 0);
        if (r > 0)
            update_by_cholesky(graph, l, u);
    } else if (forest->kind == LU_FACTORS) {
        const struct view exchanges = one_tile(graph, INTEGER, k, 1),
                          beside = rows_at(panel, span(k + r, panel.rows));
        task_getrf(graph, top, exchanges, 0);
        settle(graph, f, g, exchanges);
        if (r == 0)
            return;
        task_trsm(graph, RIGHT, UPPER, NON_UNIT, 1, top, l);
        task_trsm(graph, RIGHT, UPPER, UNIT, 1, transpose(top), beside);
        update(graph, -1, l, transpose(beside), 1, u);
    } else {
        settle(graph, f, g, factor_symmetric(graph, forest->hermitian, top));
        if (r == 0)
            return;
        task_trsm(graph, RIGHT, UPPER, UNIT, 1, mirrored(forest->hermitian, top), l);
        const struct view undivided = in_one_tile(graph, l);
        submit_on_group(graph, f, g, (struct front_task){.step = DIVIDE},
                        (struct view[FRONT_OPERANDS]){0});
        update_symmetric(graph, forest->hermitian, l, undivided, u);
    }
}

/* They outlast the scope. */
static struct view make_updates(struct graph *graph, const struct front_group *group,
                                enum precision precision)
{
    const struct tile_size size =
        group->is_alone ? (struct tile_size){precision, group->alone.rest, group->alone.rest}
                        : run_of(precision, group->outer_entries);
    const struct view tile =
        group->outer_entries ? one_tile(graph, precision, size.rows, size.cols) : NO_INPUT;
    if (!tile.storage || is_abandoned(graph))
        return NO_INPUT;
    storage_retain(tile.storage);
    prefer_huge_pages(tile);
    return tile;
}

static void let_go(struct graph *graph, struct view *updates)
{
    if (updates->storage)
        storage_release_after_tasks(graph, updates->storage);
    *updates = NO_INPUT;
}

static void eliminate_group(struct graph *graph, const struct fronts *f, int32_t g,
                            struct view values, struct view updates[])
{
    const struct group_of_fronts *groups = f->arrangement.groups, *own = &groups[g];
    const struct scope scope = scope_open(graph);
    struct task_position position = position_of(graph, 0, f->kept.tiles[PANEL_TILES + g]);
    position.tile_row = g; /* which spreads the groups over streams and GPUs */
    HINT(graph, .position = &position);
    updates[g] = make_updates(graph, &own->fronts, precision_of(values));
    struct view on[FRONT_OPERANDS] = {[OF_VALUES] = values, [OF_UPDATES] = updates[g]};
    for (int64_t k = own->sources.start; k < own->sources.end; k++) {
        const int32_t s = f->arrangement.sources[k];
        const struct front_group *source = &groups[s].fronts;
        on[OF_OTHERS] = updates[s];
        submit_on_group(
            graph, f, g,
            (struct front_task){ASSEMBLE, .source = {source->start, source->end, source->is_alone},
                                .begins = k == own->sources.start},
            on);
        if (groups[s].last_user == g)
            let_go(graph, &updates[s]);
    }
    on[OF_OTHERS] = NO_INPUT;
    if (!own->fronts.is_alone || length_of(own->sources) == 0)
        submit_on_group(
            graph, f, g,
            (struct front_task){own->fronts.is_alone ? ASSEMBLE : ELIMINATE, .begins = true}, on);
    if (own->fronts.is_alone && !is_abandoned(graph))
        eliminate_alone(graph, f, g, updates[g]);
    scope_close(graph, scope);
}

static void survey(struct graph *graph, const struct fronts *f, struct span groups,
                   struct view sizes, struct view details)
{
    for (int64_t g = groups.start; g < groups.end; g++)
        submit_on_group(graph, f, (int32_t)g, (struct front_task){.step = SURVEY},
                        (struct view[FRONT_OPERANDS]){[OF_SIZES] = sizes, [OF_DETAILS] = details});
}

/* Where a look costs nothing, Cholesky stops at the first group that fails. */
bool eliminate_fronts(struct graph *graph, const struct fronts *f, double sizes[SURVEY_SIZES])
{
    const int32_t count = f->arrangement.count, at_once = graph->plan->fetch_is_free ? 1 : count;
    const struct scope scope = scope_open(graph);
    const struct view scales = lent_tile(graph, size_of_scales(f), f->scales),
                      values = lent_tile(graph,
                                         run_of(precision_of(f->kept.tiles[PANEL_TILES]),
                                                f->arrangement.value_count),
                                         f->values),
                      found = one_tile(graph, DOUBLE, SURVEY_SIZES, 1);
    struct view *updates = scope_memory(graph, count, sizeof *updates);
    bool is_sound = scales.storage && values.storage && updates;
    sizes[WORST_PIVOT] = 0;
    for (int32_t first = 0; first < count && is_sound && sizes[WORST_PIVOT] < INFINITY;
         first += at_once) {
        struct gate factored = gate_open(graph, FORGIVING);
        for (int32_t g = first; g < first + at_once && !is_abandoned(graph); g++)
            eliminate_group(graph, f, g, values, updates);
        gate_branch(graph, &factored, IF_FAILED);
        laset(graph, GENERAL, INFINITY, INFINITY, found);
        gate_close(graph, &factored);
        if (first == 0)
            lacpy(graph, GENERAL, scales, f->kept.tiles[SCALES_TILE]);
        survey(graph, f, span(first, first + at_once), found, NO_INPUT);
        is_sound = !is_abandoned(graph) &&
                   fetch_entries(graph, found.storage->tiles, 0, 0, SURVEY_SIZES, sizes);
    }
    for (int32_t g = 0; g < count && updates; g++)
        let_go(graph, &updates[g]);
    scope_close(graph, scope);
    return is_sound;
}

struct block pivot_details(struct graph *graph, const struct fronts *f)
{
    const struct view details = one_tile(graph, DOUBLE, f->arrangement.forest.order, PIVOT_DETAILS);
    survey(graph, f, span(0, f->arrangement.count), one_tile(graph, DOUBLE, SURVEY_SIZES, 1),
           details);
    return mirror_of(graph, details).block;
}
