/* Over ranks, pivots are taken a tile at a time. Their own rows are then the top of the column, and
 * after the swaps among themselves each is exchanged with at most one row further down. So the
 * ranks' exchanges are independent of each other. */
#include "algorithms/swaps.h"

#include "algorithms/workspace.h"
#include "tiles/share.h"

struct swaps {
    bool backward;
    struct view pivots;
    int64_t first;
};

/* Which ranks' tiles repeat down a column, counted from the top's. */
static int64_t count_owners(struct view a)
{
    const struct grid_of_cuts tiles = rows_of(a).grid[0];
    return min64(row_period(a), divide_up(tiles.phase + a.rows, tiles.period));
}

/* With the rows of the k-th of those. */
static void exchange(struct graph *graph, struct swaps s, struct view top, struct view a, int64_t k)
{
    const struct grid_of_cuts tiles = rows_of(a).grid[0];
    const bool has_rest = tiles.phase + top.rows < tiles.period;
    const int64_t start =
        k == 0 && has_rest ? top.rows : (k ? k : row_period(a)) * tiles.period - tiles.phase;
    const struct cyclic_rows cyclic = {tiles.period, (tiles.phase + start) % tiles.period,
                                       row_period(a)};
    if (start < a.rows)
        task_exchange(graph, s.backward, s.pivots, s.first, top, start,
                      cyclic_part(rows_at(a, span(start, a.rows)), cyclic));
}

/* Each rank exchanges with a copy of the top. Then the copies meet in pairs, each time with the
 * rows that have changed. */
static void exchange_by_tree(struct graph *graph, struct swaps s, struct view a, struct view copies)
{
    const int64_t height = s.pivots.rows, owners = count_owners(a),
                  spacing = rows_of(copies).grid[0].period;
    const struct view top = rows_at(a, span(0, height));
    const struct cyclic_rows tiles = {rows_of(a).grid[0].period, rows_of(a).grid[0].phase,
                                      row_period(a)};
    spread(graph, top, a);
    for (int64_t k = 1; k < owners; k++) {
        const struct view copy = rows_at(copies, span(k * spacing, k * spacing + height));
        give_to(graph, copy, owner_at(a, k * tiles.run - tiles.phase, 0));
        task_entrywise(graph, (struct entry_rule){ENTRY_COPY, .region.uplo = GENERAL}, top, copy);
        exchange(graph, s, copy, a, k);
    }
    exchange(graph, s, top, a, 0);
    for (int64_t distance = 1; distance < owners; distance *= 2)
        for (int64_t k = 0, other = distance; other < owners;
             k += 2 * distance, other += 2 * distance)
            task_merge_exchanges(graph, s.pivots, s.first, tiles, span(other, other + distance),
                                 rows_at(copies, span(other * spacing, other * spacing + height)),
                                 k ? rows_at(copies, span(k * spacing, k * spacing + height))
                                   : top);
}

/* Without copies, the top visits the ranks in turn. */
static void swap_in_column(struct graph *graph, struct swaps s, struct view a, struct view copies)
{
    const struct view top = rows_at(a, span(0, s.pivots.rows));
    if (!s.backward)
        task_laswp(graph, false, s.pivots, s.first, s.first, top);
    if (copies.storage)
        exchange_by_tree(graph, s, a, copies);
    for (int64_t k = 0; k < count_owners(a) && !copies.storage; k++)
        exchange(graph, s, top, a, k);
    if (s.backward)
        task_laswp(graph, true, s.pivots, s.first, s.first, top);
}

/* They lie as A does, since rows are swapped as they are stored. */
static struct view room_for_copies(struct graph *graph, int64_t height, struct view a)
{
    const struct axis rows = regular(count_owners(a) * height, height);
    return a.transposed ? transpose(workspace_on(graph, precision_of(a), cols_of(a), rows))
                        : workspace_on(graph, precision_of(a), rows, cols_of(a));
}

/* The pivots are one tile, and A begins with their rows. */
static void swap_over_ranks(struct graph *graph, struct swaps s, struct view a)
{
    const struct scope scope = scope_open(graph);
    const struct axis cols = cols_of(a);
    const struct view copies = is_on_grid(graph, a) && count_owners(a) > 2
                                   ? room_for_copies(graph, s.pivots.rows, a)
                                   : NO_INPUT;
    const bool skips = prepare_own_tasks(graph, s.pivots, a);
    HINT(graph, .at_output = skips);
    FOR_SPANS(j, cols)
        if (!skips || owns_part_of(cols_at(a, j)))
            swap_in_column(graph, s, cols_at(a, j),
                           copies.storage && skips ? cols_at(copies, j) : NO_INPUT);
    scope_close(graph, scope);
}

void swap_rows(struct graph *graph, bool backward, struct view pivots, int64_t first,
               int64_t origin, struct view a)
{
    if (pivots.rows == 0 || a.cols == 0)
        return;
    if (row_period(a) == 1) {
        const struct axis cols = cols_of(a);
        const bool skips = prepare_own_tasks(graph, pivots, a);
        HINT(graph, .at_output = skips);
        FOR_SPANS(j, cols)
            if (!skips || owns_part_of(cols_at(a, j)))
                task_laswp(graph, backward, pivots, first, origin, cols_at(a, j));
        return;
    }
    a = rows_at(a, span(first - origin, a.rows));
    a.conjugated = false;
    const struct axis d = merge(rows_of(pivots), rows_of(a));
    for (struct span left = span(0, d.length); length_of(left) > 0;) {
        const struct span k = take_span(&d, backward, &left);
        swap_over_ranks(graph, (struct swaps){backward, rows_at(pivots, k), first + k.start},
                        rows_at(a, span(k.start, a.rows)));
    }
}
