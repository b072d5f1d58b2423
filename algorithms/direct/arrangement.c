#include "algorithms/direct/arrangement.h"

#include <stdlib.h>
#include <string.h>

struct builder {
    struct graph *graph;
    const struct analysis *analysis;
    struct arrangement *out;
    struct tree tree; /* with the fronts numbered group by group */
    int32_t *turns;   /* of each front: an odd one goes alone, and those of an even one together */
    int32_t *groups;  /* of each front */
    int32_t *index;
    struct front *fronts;
    int64_t strips, levels; /* that are listed so far */
};

/* A front comes in the first turn of its kind that follows its children's. When the small ones have
 * grown too many, all later fronts wait for the turns so far. Returns their count. */
static int32_t give_turns(const struct builder *b, double subtrees[], int32_t turns[])
{
    const struct tree *t = &b->analysis->tree;
    const struct front_blocking sizes = front_blocking_for(b->graph->plan, &b->analysis->figures);
    double entries = 0;
    int32_t first = 0, end = 0;
    for (int32_t f = 0; f < t->count; f++) {
        const double k = t->pivots[f], r = t->rests[f],
                     flops = front_flops(b->analysis->is_lu, k, r), own = (k + r) * (k + r);
        subtrees[f] += flops;
        const bool is_alone = k > (double)sizes.widest || own > sizes.entries ||
                              (flops > sizes.least_flops && subtrees[f] > sizes.heaviest);
        if (!is_alone && (entries += own) > sizes.entries)
            first = end, entries = own;
        turns[f] = (int32_t)max64(turns[f], first) + is_alone;
        end = (int32_t)max64(end, round_up(turns[f] + 1, 2));
        if (t->parents[f] == NO_FRONT)
            continue;
        subtrees[t->parents[f]] += subtrees[f];
        turns[t->parents[f]] = (int32_t)max64(turns[t->parents[f]], turns[f] + is_alone);
    }
    return end;
}

static bool renumber(struct builder *b)
{
    const struct tree *old = &b->analysis->tree;
    const int64_t count = old->count;
    double *subtrees = scope_memory(b->graph, count, sizeof *subtrees);
    int32_t *lists = scope_list(b->graph, 10 * count + old->n + 3);
    if (!subtrees || !lists)
        return false;
    b->tree = (struct tree){old->n,          old->count,        lists,
                            lists + count,   lists + 2 * count, lists + 8 * count,
                            b->out->vertices};
    b->turns = lists + 3 * count, b->groups = lists + 4 * count;
    int32_t *turns = lists + 5 * count, *numbers = lists + 6 * count, *firsts = lists + 7 * count,
            *starts = b->tree.fronts + old->n;
    const int32_t turn_count = give_turns(b, subtrees, turns);
    for (int32_t f = 0; f < count; f++)
        starts[turns[f] + 1]++;
    counts_to_starts(starts, turn_count);
    for (int32_t f = 0; f < count; f++)
        numbers[f] = starts[turns[f] + 1]++;
    for (int32_t f = 0; f < count; f++) {
        b->tree.parents[numbers[f]] =
            old->parents[f] == NO_FRONT ? NO_FRONT : numbers[old->parents[f]];
        b->tree.pivots[numbers[f]] = old->pivots[f];
        b->tree.rests[numbers[f]] = old->rests[f];
        b->turns[numbers[f]] = turns[f];
    }
    for (int32_t f = 0, first = 0; f < count; first += b->tree.pivots[f++]) {
        firsts[f] = first;
        b->out->count += f == 0 || b->turns[f] % 2 || b->turns[f] != b->turns[f - 1];
        b->groups[f] = b->out->count - 1;
    }
    for (int32_t k = 0; k < old->n; k++) {
        const int32_t v = old->order[k], f = b->tree.fronts[v] = numbers[old->fronts[v]];
        b->tree.order[firsts[f]++] = v;
    }
    return true;
}

/* Returns the index's length. */
static int64_t divide_index(const struct builder *b)
{
    const struct tree *t = &b->tree;
    struct forest *f = &b->out->forest;
    int64_t rests = 0, strips = 0;
    for (int32_t k = 0; k < t->count; k++) {
        rests += t->rests[k];
        strips += count_strips(t->pivots[k] + t->rests[k]);
    }
    const int64_t entries = b->analysis->pattern.starts[t->n];
    *f = (struct forest){.order = t->n,
                         .vector_length = t->n + rests,
                         .places = t->count * (int64_t)(sizeof(struct front) / sizeof(int32_t))};
    f->starts = f->places + rests;
    f->origins = f->starts + t->n + 1;
    f->rows = f->origins + 2 * (int64_t)t->n;
    f->strips = f->rows + entries;
    return f->strips + 6 * strips;
}

static void describe_fronts(const struct builder *b)
{
    const struct tree *t = &b->tree;
    struct front *fronts = b->fronts;
    int64_t places = 0;
    for (int32_t f = 0, first = 0; f < t->count; places += t->rests[f], first += t->pivots[f++])
        fronts[f] = (struct front){t->pivots[f], t->rests[f], first,           t->parents[f],
                                   NO_FRONT,     NO_FRONT,    .places = places};
    for (int32_t f = t->count - 1; f >= 0; f--) {
        fronts[f].is_outer = b->turns[f] % 2;
        if (t->parents[f] == NO_FRONT)
            continue;
        struct front *parent = &fronts[t->parents[f]];
        const bool is_inner = b->groups[f] == b->groups[t->parents[f]];
        fronts[f].sibling = parent->child;
        parent->child = f;
        parent->inner_children += is_inner;
        if (!is_inner && t->rests[f] > 0)
            fronts[f].is_outer = parent->is_outer = parent->is_open = true;
    }
}

static void fill_groups(const struct builder *b)
{
    const enum factor_kind kind = b->analysis->is_lu ? LU_FACTORS : LDL_FACTORS;
    for (int32_t f = 0; f < b->tree.count; f++) {
        struct front_group *g = &b->out->groups[b->groups[f]].fronts;
        struct front *own = &b->fronts[f];
        int64_t *updates = own->is_outer ? &g->outer_entries : &g->inner_entries;
        g->start = g->end ? g->start : f;
        g->end = f + 1;
        g->is_alone = b->turns[f] % 2;
        own->is_open = own->is_open || g->is_alone;
        own->panel = g->panel_entries;
        own->update = *updates;
        g->panel_entries += panel_height(kind, own) * own->pivots;
        *updates += (int64_t)own->rest * own->rest;
        g->flops += front_flops(b->analysis->is_lu, own->pivots, own->rest);
        g->alone = *own;
    }
}

static void list_sources(const struct builder *b)
{
    struct group_of_fronts *groups = b->out->groups;
    for (int32_t g = 0, count = 0; g < b->out->count; g++) {
        groups[g].sources.start = count;
        groups[g].last_user = g;
        for (int32_t f = groups[g].fronts.start; f < groups[g].fronts.end; f++) {
            for (int32_t c = b->fronts[f].child; c != NO_FRONT; c = b->fronts[c].sibling) {
                if (groups[b->groups[c]].last_user != g && b->fronts[c].rest > 0)
                    groups[b->out->sources[count++] = b->groups[c]].last_user = g;
            }
        }
        groups[g].sources.end = count;
    }
}

/* Lists the strips of a group's fronts in the levels that those have, unless that is NO_FRONT. */
static void list_strips(struct builder *b, const struct front_group *g, const int32_t of_fronts[],
                        struct front_level levels[], int64_t count)
{
    int32_t *pairs = b->index + b->out->forest.strips;
    for (int32_t f = g->start; f < g->end; f++) {
        const int32_t rows = b->fronts[f].pivots + b->fronts[f].rest;
        if (of_fronts[f] == NO_FRONT)
            continue;
        struct front_level *l = &levels[of_fronts[f]];
        l->fronts++;
        l->strips += count_strips(rows);
        l->widest = (int32_t)max64(l->widest, b->fronts[f].pivots);
        l->tallest = (int32_t)max64(l->tallest, rows);
    }
    for (struct front_level *l = levels; l < levels + count; l++) {
        l->start = b->strips;
        b->strips += l->strips;
        l->strips = l->fronts;
        l->fronts = 0;
    }
    for (int32_t f = g->start; f < g->end; f++) {
        for (int32_t s = 0;
             of_fronts[f] != NO_FRONT && s < count_strips(b->fronts[f].pivots + b->fronts[f].rest);
             s++) {
            struct front_level *l = &levels[of_fronts[f]];
            const int64_t place = l->start + (s == 0 ? l->fronts++ : l->strips++);
            pairs[2 * place] = f;
            pairs[2 * place + 1] = s;
        }
    }
}

static void list_levels(struct builder *b, struct front_group *g, int32_t heights[])
{
    for (int32_t f = g->start; f < g->end; f++) {
        const int32_t parent = b->fronts[f].parent;
        g->level_count = max64(g->level_count, heights[f] + 1);
        if (parent != NO_FRONT && parent < g->end)
            heights[parent] = (int32_t)max64(heights[parent], heights[f] + 1);
    }
    g->levels = b->out->levels + b->levels;
    list_strips(b, g, heights, b->out->levels + b->levels, g->level_count);
    b->levels += g->level_count;
    for (int32_t f = g->start; f < g->end; f++)
        heights[f] = b->fronts[f].is_open ? 0 : NO_FRONT;
    list_strips(b, g, heights, &g->open, 1);
}

/* Counts the entries of each panel's column, or with `lists` lists them. Each gets the pivot of its
 * other index for now; that is negated, and less by one, if it belongs to U's rest. */
static void sort_entries(const struct builder *b, const int32_t of_rows[], const int32_t of_cols[],
                         bool lists)
{
    const struct pattern *p = &b->analysis->pattern;
    int32_t *starts = b->index + b->out->forest.starts, *rows = b->index + b->out->forest.rows;
    for (int32_t v = 0; v < p->n; v++) {
        const struct front *own = &b->fronts[b->tree.fronts[v]];
        const int32_t i = of_rows[v], end = b->analysis->is_lu ? own->first + own->pivots : i + 1;
        for (int32_t k = p->starts[v]; k < p->starts[v + 1]; k++) {
            const int32_t j = of_cols[p->cols[k]], slot = j < end              ? starts[j + 1]++
                                                          : b->analysis->is_lu ? starts[i + 1]++
                                                                               : NO_ENTRY;
            if (lists && (b->out->slots[k] = slot) != NO_ENTRY)
                rows[slot] = j < end ? i : -j - 1;
        }
    }
}

static bool list_entries(const struct builder *b)
{
    const int32_t n = b->tree.n, *matched = b->analysis->matched;
    int32_t *of_rows = scope_list(b->graph, 2 * (int64_t)n),
            *origins = b->index + b->out->forest.origins;
    if (!of_rows)
        return false;
    for (int32_t k = 0; k < n; k++) {
        const int32_t v = b->tree.order[k];
        of_rows[origins[k] = v] = k;
        of_rows[n + (origins[n + k] = matched ? matched[v] : v)] = k;
    }
    sort_entries(b, of_rows, of_rows + n, false);
    counts_to_starts(b->index + b->out->forest.starts, n);
    sort_entries(b, of_rows, of_rows + n, true);
    b->out->value_count = b->index[b->out->forest.starts + n];
    return true;
}

/* Turns the pivots that its entries' rows and its children's are named by into places in a front.
 */
static void find_places(const struct builder *b, const struct front *f, int32_t local[])
{
    const struct forest *forest = &b->out->forest;
    int32_t *places = b->index + forest->places, *rows = b->index + forest->rows;
    for (int32_t k = 0; k < f->pivots; k++)
        local[f->first + k] = k;
    for (int32_t k = 0; k < f->rest; k++)
        local[places[f->places + k]] = f->pivots + k;
    for (int32_t e = b->index[forest->starts + f->first];
         e < b->index[forest->starts + f->first + f->pivots]; e++)
        rows[e] = rows[e] >= 0 ? local[rows[e]] : f->rest + local[-rows[e] - 1];
    for (int32_t c = f->child; c != NO_FRONT; c = b->fronts[c].sibling)
        for (int64_t k = b->fronts[c].places; k < b->fronts[c].places + b->fronts[c].rest; k++)
            places[k] = local[places[k]];
}

static bool fill_index(struct builder *b)
{
    const struct tree *t = &b->tree;
    int64_t *cursors = scope_memory(b->graph, t->count, sizeof *cursors);
    int32_t *work = scope_list(b->graph, t->n);
    if (!cursors || !work)
        return false;
    describe_fronts(b);
    fill_groups(b);
    list_sources(b);
    for (int32_t g = 0; g < b->out->count; g++)
        list_levels(b, &b->out->groups[g].fronts, work);
    for (int32_t f = 0; f < t->count; f++)
        cursors[f] = b->fronts[f].places;
    if (!find_rows(b->graph, &b->analysis->adjacency, t, cursors,
                   b->index + b->out->forest.places) ||
        !list_entries(b))
        return false;
    for (int32_t f = 0; f < t->count; f++)
        find_places(b, &b->fronts[f], work);
    return true;
}

int32_t *arrange(struct graph *graph, const struct analysis *analysis, struct arrangement *out,
                 int64_t *length)
{
    const struct tree *t = &analysis->tree;
    struct builder b = {graph, analysis, .out = out};
    *out = (struct arrangement){
        .sources = lasting_memory(graph, t->count, sizeof *out->sources),
        .levels = lasting_memory(graph, t->count, sizeof *out->levels),
        .vertices = lasting_memory(graph, t->n, sizeof *out->vertices),
        .slots = lasting_memory(graph, analysis->pattern.starts[t->n], sizeof *out->slots)};
    if (!out->sources || !out->levels || !out->vertices || !out->slots || !renumber(&b) ||
        !(out->groups = lasting_memory(graph, out->count, sizeof *out->groups)))
        return NULL;
    const struct tile_size room = run_of(INTEGER, divide_index(&b));
    b.fronts = scope_memory(graph, room.rows * room.cols, sizeof(int32_t));
    if (!(b.index = (int32_t *)b.fronts) || !fill_index(&b) ||
        !list_sweeps(graph, front_blocking_for(graph->plan, &analysis->figures).swept_entries,
                     out->groups, out->count, b.fronts, b.index + out->forest.strips, &b.strips))
        return NULL;
    *length = out->forest.strips + 2 * b.strips;
    return b.index;
}

void arrangement_destroy(struct arrangement *x)
{
    free(x->groups);
    free(x->sources);
    free(x->levels);
    free(x->vertices);
    free(x->slots);
    *x = (struct arrangement){0};
}
