#include "tiles/view.h"

#include "scheduler/machine/host.h"

#include <stdlib.h>

struct axis rows_of(struct view a)
{
    const struct tiling t = a.storage->layout.tiling;
    const int64_t period = a.is_joined ? max64(1, a.storage->layout.rows + a.storage->layout.cols)
                           : a.transposed ? t.nb
                                          : t.mb;
    return (struct axis){.length = a.rows, .grids = 1, .grid = {{period, a.row % period}}};
}

struct axis cols_of(struct view a)
{
    return rows_of(transpose(a));
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Where there is no room for another grid, the last becomes fine enough to cut where both would. */
static void add_grid(struct axis *axis, struct grid_of_cuts grid)
{
    if (axis->grids < MAX_GRIDS) {
        axis->grid[axis->grids++] = grid;
        return;
    }
    struct grid_of_cuts *last = &axis->grid[MAX_GRIDS - 1];
    last->period =
        common_divisor(common_divisor(last->period, grid.period), llabs(last->phase - grid.phase));
    last->phase %= last->period;
}

struct axis merge(struct axis a, struct axis b)
{
    a.length = min64(a.length, b.length);
    for (int g = 0; g < b.grids; g++) {
        int same = 0;
        while (same < a.grids &&
               (a.grid[same].period != b.grid[g].period || a.grid[same].phase != b.grid[g].phase))
            same++;
        if (same == a.grids)
            add_grid(&a, b.grid[g]);
    }
    return a;
}

struct axis diagonal_of(struct view a)
{
    return merge(rows_of(a), cols_of(a));
}

struct span span_after(const struct axis *axis, int64_t start, int64_t bound)
{
    for (int g = 0; g < axis->grids; g++)
        bound = min64(bound, start + axis->grid[g].period -
                                 (start + axis->grid[g].phase) % axis->grid[g].period);
    return span(start, bound);
}

struct span span_before(const struct axis *axis, int64_t end, int64_t bound)
{
    for (int g = 0; g < axis->grids && end > bound; g++)
        bound = max64(bound, end - 1 - (end - 1 + axis->grid[g].phase) % axis->grid[g].period);
    return span(bound, end);
}

struct span take_span(const struct axis *axis, bool last, struct span *range)
{
    const struct span taken = last ? span_before(axis, range->end, range->start)
                                   : span_after(axis, range->start, range->end);
    *range = last ? span(range->start, taken.start) : span(taken.end, range->end);
    return taken;
}

int64_t count_spans(const struct axis *axis)
{
    int64_t count = 0;
    FOR_SPANS(s, *axis)
        count++;
    return count;
}

bool has_several_rows(struct view c)
{
    const struct grid_of_cuts tiles = rows_of(c).grid[0];
    return tiles.phase + c.rows > tiles.period;
}

bool have_same_rows(struct view a, struct view b)
{
    return merge(rows_of(a), rows_of(b)).grids == 1 ||
           !(has_several_rows(a) || has_several_rows(b));
}

struct span first_half(const struct axis *axis, struct span range)
{
    const int64_t cut =
        span_before(axis, range.start + length_of(range) / 2 + 1, range.start).start;
    return cut > range.start ? span(range.start, cut) : span_after(axis, range.start, range.end);
}

struct datum *first_tile(struct view a, int64_t *row, int64_t *col)
{
    const struct tiling t = a.storage->layout.tiling;
    a = a.transposed ? transpose(a) : a;
    *row = a.row % t.mb;
    *col = a.col % t.nb;
    return storage_tile(a.storage, a.row / t.mb, a.col / t.nb);
}

bool views_overlap(struct view a, struct view b)
{
    b = a.transposed == b.transposed ? b : transpose(b);
    return a.storage == b.storage && max64(a.row, b.row) < min64(a.row + a.rows, b.row + b.rows) &&
           max64(a.col, b.col) < min64(a.col + a.cols, b.col + b.cols);
}

void prefer_huge_pages(struct view tile)
{
    host_prefer_huge_pages(tile.storage->own_memory, tile.storage->own_bytes);
}
