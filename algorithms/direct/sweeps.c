#include "algorithms/direct/sweeps.h"

enum { MANY_FRONTS = 1024, TINY_ENTRIES = 4096, TINY_ROWS = 512 };

/* A front and its subtree within the sweep. */
struct subtree {
    int32_t height;
    bool is_large;
};

/* Returns how many of the lowest levels have many tiny subtrees. */
static int32_t measure_subtrees(const struct front fronts[], struct span all,
                                struct subtree trees[])
{
    int32_t counts[MOST_CROWDED] = {0}, crowded = 0;
    for (int64_t f = all.start; f < all.end; f++) {
        const int64_t rows = fronts[f].pivots + fronts[f].rest, parent = fronts[f].parent;
        trees[f].is_large |= rows > TINY_ROWS || rows * fronts[f].pivots > TINY_ENTRIES;
        if (!trees[f].is_large && trees[f].height < MOST_CROWDED)
            counts[trees[f].height]++;
        if (parent != NO_FRONT && parent < all.end) {
            trees[parent].height = (int32_t)max64(trees[parent].height, trees[f].height + 1);
            trees[parent].is_large |= trees[f].is_large;
        }
    }
    while (crowded < MOST_CROWDED && counts[crowded] >= MANY_FRONTS)
        crowded++;
    return crowded;
}

/* Counts the strips that come in each turn, or with `pairs` lists them. In a level those with
 * pivots come first, since they are slow and the others wait for them. */
static void sort_strips(const struct front fronts[], struct span all, const struct subtree trees[],
                        int32_t crowded, int32_t starts[], int32_t pairs[])
{
    for (int64_t f = all.start; f < all.end; f++) {
        const bool is_whole = !trees[f].is_large && trees[f].height < crowded;
        for (int32_t s = 0; s < (is_whole ? 1 : count_strips(fronts[f].pivots + fronts[f].rest));
             s++) {
            const int64_t turn = is_whole ? trees[f].height
                                          : crowded + 2 * (int64_t)trees[f].height +
                                                (s >= count_strips(fronts[f].pivots)),
                          place = starts[turn + 1]++;
            if (pairs)
                pairs[2 * place] = (int32_t)f, pairs[2 * place + 1] = s;
        }
    }
}

static void find_route(struct graph *graph, const struct front fronts[], struct span all,
                       struct subtree trees[], int32_t pairs[], int64_t *listed,
                       struct front_route *route)
{
    const struct scope scope = scope_open(graph);
    const int32_t crowded = measure_subtrees(fronts, all, trees);
    int32_t turns = 0;
    for (int64_t f = all.start; f < all.end; f++)
        turns = (int32_t)max64(turns, crowded + 2 * (trees[f].height + 1));
    int32_t *starts = scope_list(graph, turns + 2);
    if (starts) {
        sort_strips(fronts, all, trees, crowded, starts, NULL);
        counts_to_starts(starts, turns);
        sort_strips(fronts, all, trees, crowded, starts, pairs + 2 * *listed);
        route->crowded = crowded;
        for (int32_t k = 0; k <= crowded; k++)
            route->starts[k] = *listed + starts[k];
        route->starts[crowded + 1] = *listed += starts[turns];
    }
    scope_close(graph, scope);
}

bool list_sweeps(struct graph *graph, double most_entries, struct group_of_fronts groups[],
                 int32_t count, const struct front fronts[], int32_t pairs[], int64_t *listed)
{
    struct subtree *trees =
        scope_memory(graph, count > 0 ? groups[count - 1].fronts.end : 0, sizeof *trees);
    for (int32_t first = 0, end = 0; first < count && trees; first = end) {
        double entries = (double)groups[end++].fronts.panel_entries;
        while (end < count && end - first < MOST_SWEPT &&
               (entries += (double)groups[end].fronts.panel_entries) <= most_entries)
            end++;
        groups[first].route.groups = end - first;
        find_route(graph, fronts, span(groups[first].fronts.start, groups[end - 1].fronts.end),
                   trees, pairs, listed, &groups[first].route);
    }
    return !is_abandoned(graph);
}
