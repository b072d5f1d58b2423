#include "algorithms/direct/analysis.h"

#include "algorithms/direct/matching.h"
#include "algorithms/direct/ordering.h"
#include "algorithms/direct/scaling.h"

#include <stdlib.h>
#include <string.h>

/* In a matrix whose largest entries are about 1. */
static bool is_weak(const struct whole_rows *a, const struct analysis *x, int32_t i)
{
    const int32_t k = x->pattern.diagonals[i];
    return k == NO_ENTRY ||
           x->scales[i] * size_at(a, k) * x->scales[x->is_lu * (int64_t)a->n + i] < 1.0 / 16;
}

/* Finds a matching if some diagonal entry would make a poor pivot. */
static bool match_if_needed(struct graph *graph, const struct whole_rows *a, struct analysis *x)
{
    const int64_t n = a->n;
    if (!(x->scales = lasting_memory(graph, (1 + x->is_lu) * n, sizeof(double))))
        return false;
    for (int64_t k = 0; k < (1 + x->is_lu) * n; k++)
        x->scales[k] = 1;
    x->is_provisional = equilibrate_rows(graph, a, x->scales, x->scales + x->is_lu * n) != 0;
    int32_t i = 0;
    while (i < n && !is_weak(a, x, i))
        i++;
    if (i < n && !x->is_provisional && (x->matched = lasting_memory(graph, n, sizeof(int32_t))))
        x->unmatched = match_rows(graph, a, x->matched, x->scales, x->scales + x->is_lu * n);
    if (x->unmatched) {
        free(x->matched);
        x->matched = NULL;
        x->is_provisional = true;
    }
    return !is_abandoned(graph);
}

/* A symmetric matrix keeps its columns. Instead the matching's cycles are cut into pairs, and a
 * vertex with a weak diagonal waits for its partner (Duff and Pralet, 2005). The odd one out of a
 * cycle waits for its successor. Returns the partners. */
static int32_t *pair_up(struct graph *graph, const struct whole_rows *a, const struct analysis *x)
{
    int32_t *partners = scope_list(graph, a->n);
    if (!partners)
        return NULL;
    fill_list(partners, a->n, NO_ENTRY);
    for (int32_t v = 0; v < a->n; v++) {
        if (partners[v] != NO_ENTRY)
            continue;
        int32_t last = v; /* a strong one, if there is any */
        for (int32_t u = x->matched[v]; u != v; u = x->matched[u])
            last = is_weak(a, x, u) ? last : u;
        for (int32_t u = x->matched[last]; partners[u] == NO_ENTRY; u = x->matched[x->matched[u]]) {
            partners[u] = x->matched[u];
            if (partners[x->matched[u]] == NO_ENTRY)
                partners[x->matched[u]] = u;
        }
    }
    return partners;
}

static bool wait_for_partners(struct graph *graph, const struct whole_rows *a,
                              const int32_t partners[], struct analysis *x)
{
    int32_t *fronts = x->tree.fronts;
    for (int sweep = 0; sweep < 2; sweep++)
        for (int32_t v = 0; v < a->n; v++)
            if (fronts[partners[v]] > fronts[v] && is_weak(a, x, v))
                fronts[v] = fronts[partners[v]];
    return analysis_follow_moves(graph, x);
}

/* Keeps the new tree if it is the first, or the quicker. */
static bool try_order(struct graph *graph, const struct machine *machine, enum ordering how,
                      struct analysis *x, double *seconds)
{
    const struct scope scope = scope_open(graph);
    int32_t *order = scope_list(graph, x->adjacency.n);
    struct tree tree = {0};
    if (order && order_vertices(graph, &x->adjacency, how, host_threads_in(machine), order) &&
        tree_create(graph, &x->adjacency, order, &tree)) {
        const struct tree_figures figures =
            figures_of(graph, &tree, x->is_lu, x->figures.precision);
        const double own =
            front_plan_for(machine, (struct settings){.tile = AUTOMATIC}, &figures, INFINITY)
                .seconds;
        if (own < *seconds) {
            const struct tree worse = x->tree;
            x->tree = tree, x->figures = figures, *seconds = own;
            tree = worse;
        }
    }
    tree_destroy(&tree);
    scope_close(graph, scope);
    return !is_abandoned(graph);
}

/* On few cores least fill is several times quicker to find, and on surfaces and circuits it is as
 * sparse. Elsewhere dissection can save about half of the factorization. Its tree also has a third
 * of the height, and its search is shared among threads. */
static bool choose_order(struct graph *graph, const struct machine *machine, struct analysis *x)
{
    const double entries = x->pattern.starts[x->pattern.n],
                 dissecting = ordering_seconds(machine, entries, true);
    double seconds = INFINITY;
    const enum ordering first = likeliest_ordering(
        graph, &x->adjacency, dissecting < 1.6 * ordering_seconds(machine, entries, false));
    return try_order(graph, machine, first, x, &seconds) &&
           (first != LEAST_FILL || seconds <= 2 * dissecting + 1e-3 ||
            try_order(graph, machine, MULTILEVEL, x, &seconds));
}

bool analyse(struct graph *graph, const struct machine *machine, const struct whole_rows *a,
             struct analysis *x)
{
    const struct scope scope = scope_open(graph);
    *x = (struct analysis){.figures.precision = a->values.precision};
    if (!pattern_create(graph, a, &x->pattern))
        return false;
    x->traits = traits_of(host_threads_in(machine), a, &x->pattern);
    x->is_lu = !x->traits.is_hermitian && !x->traits.is_symmetric;
    x->is_provisional = !x->traits.is_finite;
    if (x->traits.is_finite && !(x->traits.is_hermitian && x->traits.sign) &&
        !match_if_needed(graph, a, x))
        return false;
    const int32_t *partners = x->matched && !x->is_lu ? pair_up(graph, a, x) : NULL;
    if (!x->is_lu) {
        free(x->matched);
        x->matched = NULL;
    }
    const bool is_done = adjacency_create(graph, &x->pattern, x->matched, &x->adjacency) &&
                         choose_order(graph, machine, x) &&
                         (!partners || wait_for_partners(graph, a, partners, x));
    scope_close(graph, scope);
    return is_done && !is_abandoned(graph);
}

bool analysis_follow_moves(struct graph *graph, struct analysis *x)
{
    if (!tree_follow_moves(graph, &x->adjacency, &x->tree))
        return false;
    x->figures = figures_of(graph, &x->tree, x->is_lu, x->figures.precision);
    return !is_abandoned(graph);
}

void analysis_destroy(struct analysis *x)
{
    pattern_destroy(&x->pattern);
    adjacency_destroy(&x->adjacency);
    tree_destroy(&x->tree);
    free(x->matched);
    free(x->scales);
    *x = (struct analysis){0};
}
