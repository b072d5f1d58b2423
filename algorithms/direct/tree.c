#include "algorithms/direct/tree.h"

#include <stdlib.h>
#include <string.h>

/* Liu's elimination tree, with path compression. */
static void etree(const struct adjacency *g, const int32_t order[], const int32_t places[],
                  int32_t ancestors[], int32_t parents[])
{
    for (int32_t i = 0; i < g->n; i++) {
        parents[i] = ancestors[i] = NO_FRONT;
        for (int32_t k = g->starts[order[i]]; k < g->starts[order[i] + 1]; k++) {
            for (int32_t j = places[g->neighbours[k]], next = 0; j != NO_FRONT && j < i; j = next) {
                next = ancestors[j];
                ancestors[j] = i;
                parents[j] = next == NO_FRONT ? i : parents[j];
            }
        }
    }
}

/* Each node's place in a postorder. Children come before parents, so the sizes of the subtrees
 * tell. */
static void post(int32_t n, const int32_t parents[], int32_t sizes[], int32_t places[])
{
    fill_list(sizes, n, 1);
    for (int32_t j = 0; j < n; j++)
        if (parents[j] != NO_FRONT)
            sizes[parents[j]] += sizes[j];
    for (int32_t j = n - 1, of_roots = n; j >= 0; j--) {
        int32_t *end = parents[j] == NO_FRONT ? &of_roots : &sizes[parents[j]];
        places[j] = *end - 1;
        *end -= sizes[j];
        sizes[j] = places[j]; /* from now on, the end of the room for its children */
    }
}

static int32_t find_root(int32_t ancestors[], int32_t j)
{
    while (ancestors[j] != j)
        j = ancestors[j] = ancestors[ancestors[j]];
    return j;
}

/* The entries below each diagonal one of L, by Gilbert, Ng and Peyton's method. */
static void counts(const struct adjacency *g, const struct tree *t, int32_t work[])
{
    const int64_t n = g->n;
    int32_t *firsts = work, *latest_firsts = work + n, *last_leaves = work + 2 * n,
            *ancestors = work + 3 * n;
    fill_list(work, 3 * n, -1);
    for (int32_t j = 0; j < n; j++) {
        ancestors[j] = j;
        t->rests[j] = firsts[j] == -1;
        for (int32_t k = j; k != NO_FRONT && firsts[k] == -1; k = t->parents[k])
            firsts[k] = j;
    }
    for (int32_t j = 0; j < n; j++) {
        for (int32_t k = g->starts[t->order[j]]; k < g->starts[t->order[j] + 1]; k++) {
            const int32_t i = t->fronts[g->neighbours[k]];
            if (i < j || firsts[j] <= latest_firsts[i])
                continue;
            t->rests[j]++;
            if (last_leaves[i] != -1)
                t->rests[find_root(ancestors, last_leaves[i])]--;
            latest_firsts[i] = firsts[j];
            last_leaves[i] = j;
        }
        if (t->parents[j] != NO_FRONT)
            t->rests[ancestors[j] = t->parents[j]]--;
    }
    for (int32_t j = 0; j < n; t->rests[j++]--)
        if (t->parents[j] != NO_FRONT)
            t->rests[t->parents[j]] += t->rests[j];
}

/* Drops the fronts that have no pivots. A vertex or a child of one goes on to its parent. */
static void drop_empty_fronts(struct tree *t, int32_t numbers[])
{
    int32_t count = 0;
    for (int32_t f = 0; f < t->count; f++)
        numbers[f] = t->pivots[f] > 0 ? count++ : NO_FRONT;
    for (int32_t f = t->count - 1; f >= 0; f--)
        if (t->pivots[f] == 0 && t->parents[f] != NO_FRONT)
            numbers[f] = numbers[t->parents[f]];
    for (int32_t f = 0; f < t->count; f++) {
        if (t->pivots[f] == 0)
            continue;
        t->parents[numbers[f]] = t->parents[f] == NO_FRONT ? NO_FRONT : numbers[t->parents[f]];
        t->rests[numbers[f]] = t->rests[f];
        t->pivots[numbers[f]] = t->pivots[f];
    }
    for (int32_t v = 0; v < t->n; v++)
        t->fronts[v] = numbers[t->fronts[v]];
    t->count = count;
}

/* A child joins its parent where the zeros that this adds cost less than its own front: a few
 * entries in any case, and the extend-add of its update. Unless it `relaxes`, it adds none. */
static void amalgamate(struct tree *t, bool relaxes, double zeros[], int32_t numbers[])
{
    const double FEW_ZEROS = 32, PER_UPDATE_ENTRY = 1.0 / 16, MOST_SHARE = 0.08;
    for (int32_t f = 0; f < t->count; f++) {
        const int32_t parent = t->parents[f];
        if (parent == NO_FRONT)
            continue;
        const double k = t->pivots[f], r = t->rests[f], both = k + t->pivots[parent],
                     added = k * (t->pivots[parent] + t->rests[parent] - r),
                     all = relaxes ? zeros[f] + zeros[parent] + added : 0;
        if (!relaxes ? added > 0
                     : all > FEW_ZEROS && (added > PER_UPDATE_ENTRY * r * r ||
                                           all > MOST_SHARE * both * (both / 2 + t->rests[parent])))
            continue;
        if (relaxes)
            zeros[parent] = all;
        t->pivots[parent] += t->pivots[f];
        t->pivots[f] = 0;
    }
    drop_empty_fronts(t, numbers);
}

/* It keeps the order within each front. */
static void sort_by_fronts(struct tree *t, int32_t work[])
{
    int32_t *old = work, *next = work + t->n;
    memcpy(old, t->order, (size_t)t->n * sizeof *old);
    for (int32_t f = 0, first = 0; f < t->count; first += t->pivots[f++])
        next[f] = first;
    for (int32_t k = 0; k < t->n; k++)
        t->order[next[t->fronts[old[k]]]++] = old[k];
}

bool tree_create(struct graph *graph, const struct adjacency *g, const int32_t order[],
                 struct tree *t)
{
    const int64_t n = g->n;
    const struct scope scope = scope_open(graph);
    int32_t *lists = lasting_memory(graph, 5 * n, sizeof *lists), *work = scope_list(graph, 4 * n);
    double *zeros = scope_memory(graph, n, sizeof *zeros);
    *t = (struct tree){.parents = lists};
    if (!lists || !work || !zeros)
        return false;
    *t = (struct tree){g->n, g->n, lists, lists + n, lists + 2 * n, lists + 3 * n, lists + 4 * n};
    int32_t *parents = work + n, *places = work + 2 * n;
    for (int32_t k = 0; k < n; k++)
        t->fronts[order[k]] = k;
    etree(g, order, t->fronts, work, parents);
    post(g->n, parents, work, places);
    for (int32_t k = 0; k < n; k++) {
        t->fronts[t->order[places[k]] = order[k]] = places[k];
        t->parents[places[k]] = parents[k] == NO_FRONT ? NO_FRONT : places[parents[k]];
    }
    counts(g, t, work);
    fill_list(t->pivots, n, 1);
    amalgamate(t, false, zeros, work);
    amalgamate(t, true, zeros, work);
    sort_by_fronts(t, work);
    scope_close(graph, scope);
    return true;
}

void tree_destroy(struct tree *t)
{
    free(t->parents);
    *t = (struct tree){0};
}

bool find_rows(struct graph *graph, const struct adjacency *g, const struct tree *t,
               int64_t cursors[], int32_t rows[])
{
    int32_t *marks = scope_list(graph, t->count); /* the last row of each front, counted from 1 */
    for (int32_t i = 0; i < t->n && marks; i++) {
        const int32_t v = t->order[i], own = t->fronts[v];
        for (int32_t k = g->starts[v]; k < g->starts[v + 1]; k++) {
            for (int32_t f = t->fronts[g->neighbours[k]]; f < own && marks[f] <= i;
                 f = t->parents[f]) {
                marks[f] = i + 1;
                if (rows)
                    rows[cursors[f]] = i;
                cursors[f]++;
            }
        }
    }
    return marks;
}

bool tree_follow_moves(struct graph *graph, const struct adjacency *g, struct tree *t)
{
    int32_t *work = scope_list(graph, 2 * (int64_t)t->n);
    int64_t *rests = scope_memory(graph, t->count, sizeof *rests);
    if (!work || !rests)
        return false;
    fill_list(t->pivots, t->count, 0);
    for (int32_t v = 0; v < t->n; v++)
        t->pivots[t->fronts[v]]++;
    drop_empty_fronts(t, work);
    sort_by_fronts(t, work);
    if (!find_rows(graph, g, t, rests, NULL))
        return false;
    for (int32_t f = 0; f < t->count; f++)
        t->rests[f] = (int32_t)rests[f];
    return true;
}

double front_flops(bool is_lu, double k, double r)
{
    return (is_lu ? 2 : 1) * k * (k * k / 3 + r * (k + r));
}

struct tree_figures figures_of(struct graph *graph, const struct tree *t, bool is_lu,
                               enum precision precision)
{
    const double CHILD = 1.0 / 64; /* of a level */
    struct tree_figures all = {precision, .fronts = t->count};
    struct {
        double updates, depth, children;
    } *below = scope_memory(graph, t->count, sizeof *below);
    double live = 0;
    for (int32_t f = 0; f < t->count && below; f++) {
        const double k = t->pivots[f], r = t->rests[f],
                     depth = below[f].depth + 1 + CHILD * below[f].children;
        all.flops += front_flops(is_lu, k, r);
        all.entries += is_lu ? k * (k + 2 * r) : k * ((k + 1) / 2 + r);
        all.panel_entries += k * (k + (is_lu ? 2 : 1) * r);
        all.update_entries += r * r;
        all.live_entries = fmax(all.live_entries, live + r * r);
        all.depth = fmax(all.depth, depth);
        live += r * r - below[f].updates;
        if (t->parents[f] == NO_FRONT)
            continue;
        below[t->parents[f]].updates += r * r;
        below[t->parents[f]].children++;
        below[t->parents[f]].depth = fmax(below[t->parents[f]].depth, depth);
    }
    return all;
}
