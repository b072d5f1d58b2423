#include "tiles/share.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/route.h"

bool is_on_grid(const struct graph *graph, struct view c)
{
    return graph->distributed && !is_abandoned(graph) && c.storage->is_grid && c.rows > 0 &&
           c.cols > 0;
}

static struct datum *datum_at(struct view a, int64_t row, int64_t col)
{
    return first_tile(at(a, span(row, row + 1), span(col, col + 1)), &row, &col);
}

int owner_at(struct view c, int64_t row, int64_t col)
{
    return datum_at(c, row, col)->owner;
}

/* Its first tiles, after which the owners repeat. */
static struct view pattern_of(struct view c)
{
    const struct grid_of_cuts down = rows_of(c).grid[0], across = cols_of(c).grid[0];
    return at(c, span(0, min64(c.rows, row_period(c) * down.period - down.phase)),
              span(0, min64(c.cols, row_period(transpose(c)) * across.period - across.phase)));
}

/* An entry of C that this rank holds, if there is any. */
static bool find_own_entry(struct view c, int64_t *row, int64_t *col)
{
    const struct axis rows = rows_of(pattern_of(c)), cols = cols_of(pattern_of(c));
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows) {
            if (owner_at(c, i.start, j.start) == cluster()->rank) {
                *row = i.start, *col = j.start;
                return true;
            }
        }
    }
    return false;
}

bool owns_part_of(struct view c)
{
    return find_own_entry(c, &(int64_t){0}, &(int64_t){0});
}

static void address_owners(struct view c)
{
    const struct axis rows = rows_of(pattern_of(c)), cols = cols_of(pattern_of(c));
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            route_address(owner_at(c, i.start, j.start));
}

static bool is_taken(struct cyclic_rows cyclic, struct span i)
{
    return cyclic.stride < 2 || (i.start + cyclic.phase) / cyclic.run % cyclic.stride == 0;
}

/* To those that have been addressed. */
static void send_tiles(struct graph *graph, struct view a)
{
    const struct axis rows = rows_of(a), cols = cols_of(a);
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            if (is_taken(a.cyclic, i))
                route_spread(&graph->context, datum_at(a, i.start, j.start));
    route_clear_addresses();
}

void spread(struct graph *graph, struct view a, struct view c)
{
    address_owners(c);
    send_tiles(graph, a);
}

void forget_copies(struct graph *graph, struct view c)
{
    route_forget_between(&graph->context, c.storage->tiles, c.storage->mt * c.storage->nt,
                         datum_at(c, 0, 0), datum_at(c, c.rows - 1, c.cols - 1));
}

bool have_common_tiles(struct view a, struct view c)
{
    if (a.storage != c.storage)
        return false;
    const struct buffer *first[] = {&datum_at(a, 0, 0)->home, &datum_at(c, 0, 0)->home},
                        *last[] = {&datum_at(a, a.rows - 1, a.cols - 1)->home,
                                   &datum_at(c, c.rows - 1, c.cols - 1)->home};
    return first[0]->i <= last[1]->i && first[1]->i <= last[0]->i && first[0]->j <= last[1]->j &&
           first[1]->j <= last[0]->j;
}

bool prepare_own_tasks(struct graph *graph, struct view a, struct view c)
{
    if (!is_on_grid(graph, c) || !(has_several_rows(c) || has_several_rows(transpose(c))) ||
        have_common_tiles(a, c))
        return false;
    spread(graph, a, c);
    forget_copies(graph, c);
    return true;
}

struct axis columns_to_take(const struct graph *graph, struct view c)
{
    return is_on_grid(graph, c) ? (struct axis){c.cols, 1, {{c.cols, 0}}} : cols_of(c);
}

static struct picks room_for_picks(struct graph *graph, struct axis axis)
{
    const int64_t count = divide_up(axis.grid[0].phase + axis.length, axis.grid[0].period);
    return (struct picks){0, scope_memory(graph, count, sizeof(struct span))};
}

/* Of a column of entries. */
static struct picks own_rows(struct graph *graph, struct view column)
{
    const struct axis rows = rows_of(column);
    struct picks own = room_for_picks(graph, rows);
    FOR_SPANS(i, rows)
        if (owner_at(column, i.start, 0) == cluster()->rank)
            own.spans[own.count++] = i;
    return own;
}

struct picks cyclic_picks(struct graph *graph, struct view a)
{
    const struct axis rows = rows_of(a);
    struct picks part = room_for_picks(graph, rows);
    FOR_SPANS(i, rows)
        if (is_taken(a.cyclic, i))
            part.spans[part.count++] = i;
    return part;
}

/* Leaves those that reach into the lower triangle. */
static void trim(struct picks *rows, struct picks *cols)
{
    for (; rows->count > 0 && rows->spans->start < cols->spans->start; rows->count--)
        rows->spans++;
    while (cols->count > 0 && (rows->count == 0 || cols->spans[cols->count - 1].start >
                                                       rows->spans[rows->count - 1].start))
        cols->count--;
}

struct own_tiles own_tiles_of(struct graph *graph, enum uplo uplo, struct view c)
{
    int64_t row = 0, col = 0;
    if (!find_own_entry(c, &row, &col))
        return (struct own_tiles){0};
    struct own_tiles own = {own_rows(graph, cols_at(c, span(col, col + 1))),
                            own_rows(graph, transpose(rows_at(c, span(row, row + 1))))};
    if (uplo != GENERAL)
        trim(uplo == LOWER ? &own.rows : &own.cols, uplo == LOWER ? &own.cols : &own.rows);
    return own;
}

/* Row i of A serves that row of C, and on a triangle the column too. */
static void spread_rows(struct graph *graph, enum uplo uplo, struct view a, struct view c)
{
    const struct axis rows = rows_of(c), terms = cols_of(a);
    const int me = cluster()->rank;
    int64_t row = 0, col = 0;
    const bool has_part = find_own_entry(c, &row, &col);
    FOR_SPANS(i, rows) {
        const struct span column = span(min64(i.start, c.cols), min64(i.end, c.cols));
        const bool is_mirrored = uplo != GENERAL && length_of(column) > 0;
        bool concerns_me = has_part && (owner_at(c, i.start, col) == me ||
                                        (is_mirrored && owner_at(c, row, i.start) == me));
        FOR_SPANS(k, terms)
            concerns_me = concerns_me || owner_at(a, i.start, k.start) == me;
        if (!concerns_me)
            continue;
        address_owners(
            at(c, i, span(uplo == UPPER ? column.start : 0, uplo == LOWER ? column.end : c.cols)));
        if (is_mirrored)
            address_owners(at(c, uplo == LOWER ? span(i.start, c.rows) : span(0, i.end), column));
        send_tiles(graph, rows_at(a, i));
    }
}

void spread_factors(struct graph *graph, enum uplo uplo, struct view a, struct view b,
                    struct view c)
{
    spread_rows(graph, uplo, a, c);
    if (uplo == GENERAL)
        spread_rows(graph, GENERAL, transpose(b), transpose(c));
}

static struct span extent_of(const struct picks *picks, int64_t offset)
{
    struct span extent = span(offset + picks->spans->start, offset + picks->spans->start);
    for (int64_t k = 0; k < picks->count; k++)
        extent.end += length_of(picks->spans[k]);
    return extent;
}

/* Its first tile keeps its place in the matrix, and the others close up to it. */
struct view picked(struct graph *graph, struct view a, const struct picks *rows,
                   const struct picks *cols)
{
    a.cyclic = (struct cyclic_rows){0};
    if (a.transposed) {
        const struct view plain = picked(graph, transpose(a), cols, rows);
        return transpose(plain);
    }
    const struct picks down = rows ? *rows : cyclic_picks(graph, a),
                       across = cols ? *cols : cyclic_picks(graph, transpose(a));
    const struct span i = extent_of(&down, a.row), j = extent_of(&across, a.col);
    const struct tiling t = a.storage->layout.tiling;
    struct storage *part = scope_memory(graph, 1, sizeof *part);
    *part = (struct storage){
        .layout = {precision_of(a), i.end, j.end, t},
        .mt = down.count,
        .nt = across.count,
        .borrowed = scope_memory(graph, down.count * across.count, sizeof(struct datum *)),
        .skipped = {i.start / t.mb, j.start / t.nb},
        .period = {1, 1}};
    for (int64_t k = 0; k < down.count * across.count; k++)
        part->borrowed[k] = route_copy_here(
            datum_at(a, down.spans[k % down.count].start, across.spans[k / down.count].start));
    const struct view local = at(view_of(part), i, j);
    return a.conjugated ? transpose(adjoint(local)) : local;
}

struct span band_from(const struct graph *graph, struct view a, int64_t first, int64_t rows)
{
    const struct axis cols = cols_of(a);
    const int64_t width = graph->plan->band_bytes / entry_size(precision_of(a)) / max64(1, rows);
    if (!graph->distributed || width >= a.cols - first)
        return span(first, a.cols);
    const int64_t end = span_before(&cols, first + width + 1, first).start;
    return end > first ? span(first, end) : span_after(&cols, first, a.cols);
}
