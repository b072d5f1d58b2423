/* Shortest augmenting paths. An entry's cost is minus its exponent, so the arithmetic is exact. */
#include "algorithms/direct/matching.h"

#include <inttypes.h>

enum { FREE = -1, UNUSABLE = INT16_MAX, UNSEEN = -1, SETTLED = -2 };

struct matching {
    const struct whole_rows *a;
    int16_t *costs;
    int64_t *row_duals, *col_duals, *distances;
    int32_t *cols, *rows;  /* that each row, and each column, is matched with */
    int32_t *from;         /* the row from which the search has reached a column */
    int32_t *heap, *where; /* the columns by their distances; a column's place among them */
    int32_t *seen;
    int32_t heap_count, seen_count;
};

static int64_t slack_of(const struct matching *m, int32_t i, int32_t k)
{
    return m->costs[k] - m->row_duals[i] - m->col_duals[m->a->cols[k]];
}

static void put_in_heap(struct matching *m, int32_t place, int32_t col)
{
    m->where[m->heap[place] = col] = place;
}

static void raise_in_heap(struct matching *m, int32_t place, int32_t col)
{
    for (; place > 0 && m->distances[m->heap[(place - 1) / 2]] > m->distances[col];
         place = (place - 1) / 2)
        put_in_heap(m, place, m->heap[(place - 1) / 2]);
    put_in_heap(m, place, col);
}

static int32_t take_nearest(struct matching *m)
{
    const int32_t nearest = m->heap[0], last = m->heap[--m->heap_count];
    int32_t place = 0;
    for (int32_t child = 1; child < m->heap_count; place = child, child = 2 * child + 1) {
        child += child + 1 < m->heap_count &&
                 m->distances[m->heap[child + 1]] < m->distances[m->heap[child]];
        put_in_heap(m, place, m->heap[child]);
    }
    raise_in_heap(m, place, last);
    m->where[nearest] = SETTLED;
    return nearest;
}

/* Returns the nearest free column so far. */
static int32_t scan_row(struct matching *m, int32_t i, int64_t distance, int32_t end)
{
    for (int32_t k = m->a->starts[i]; k < m->a->starts[i + 1]; k++) {
        const int32_t j = m->a->cols[k];
        const int64_t own = distance + slack_of(m, i, k);
        if (m->costs[k] == UNUSABLE || (m->where[j] != UNSEEN && own >= m->distances[j]) ||
            (end != FREE && own >= m->distances[end]))
            continue;
        m->distances[j] = own;
        m->from[j] = i;
        if (m->rows[j] == FREE) {
            end = j;
            continue;
        }
        if (m->where[j] == UNSEEN)
            m->seen[m->seen_count++] = j;
        raise_in_heap(m, m->where[j] == UNSEEN ? m->heap_count++ : m->where[j], j);
    }
    return end;
}

static bool augment(struct matching *m, int32_t root)
{
    m->heap_count = m->seen_count = 0;
    int32_t end = scan_row(m, root, 0, FREE);
    while (m->heap_count > 0 && (end == FREE || m->distances[m->heap[0]] < m->distances[end])) {
        const int32_t j = take_nearest(m);
        end = scan_row(m, m->rows[j], m->distances[j], end);
    }
    if (end == FREE)
        return false;
    m->row_duals[root] += m->distances[end];
    for (int32_t k = 0; k < m->seen_count; k++) {
        const int32_t j = m->seen[k];
        const int64_t gain = m->where[j] == SETTLED ? m->distances[end] - m->distances[j] : 0;
        m->col_duals[j] -= gain;
        m->row_duals[m->rows[j]] += gain;
        m->where[j] = UNSEEN;
    }
    for (int32_t j = end; j != FREE;) {
        const int32_t i = m->rows[j] = m->from[j], earlier = m->cols[i];
        m->cols[i] = j;
        j = earlier;
    }
    return true;
}

/* With the least duals that leave no slack negative. */
static void set_costs(struct matching *m)
{
    const struct whole_rows *a = m->a;
    for (int32_t j = 0; j < a->n; j++)
        m->col_duals[j] = m->row_duals[j] = UNUSABLE;
    for (int32_t i = 0; i < a->n; i++) {
        for (int32_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            m->costs[k] =
                (int16_t)(size_at(a, k) > 0 ? -ilogb(fmin(size_at(a, k), DBL_MAX)) : UNUSABLE);
            m->row_duals[i] = min64(m->row_duals[i], m->costs[k]);
        }
        for (int32_t k = a->starts[i]; k < a->starts[i + 1]; k++)
            m->col_duals[a->cols[k]] =
                min64(m->col_duals[a->cols[k]], m->costs[k] - m->row_duals[i]);
    }
}

static void match_greedily(struct matching *m, bool on_diagonal)
{
    for (int32_t i = 0; i < m->a->n; i++) {
        for (int32_t k = m->a->starts[i]; k < m->a->starts[i + 1] && m->cols[i] == FREE; k++) {
            const int32_t j = m->a->cols[k];
            if ((j == i || !on_diagonal) && m->rows[j] == FREE && m->costs[k] != UNUSABLE &&
                slack_of(m, i, k) == 0)
                m->rows[m->cols[i] = j] = i;
        }
    }
}

static void set_scales(const struct matching *m, double of_rows[], double of_cols[])
{
    const int64_t reach = is_single(m->a->values.precision) ? 60 : 400;
    for (int32_t i = 0; i < m->a->n; i++)
        if (imaxabs(m->row_duals[i]) > reach || imaxabs(m->col_duals[i]) > reach)
            return;
    for (int32_t i = 0; i < m->a->n; i++) {
        of_rows[i] = ldexp(1, (int)m->row_duals[i]);
        of_cols[i] = ldexp(1, (int)(of_rows == of_cols ? (m->row_duals[i] + m->col_duals[i]) / 2
                                                       : m->col_duals[i]));
    }
}

int32_t match_rows(struct graph *graph, const struct whole_rows *a, int32_t matched[],
                   double of_rows[], double of_cols[])
{
    const int64_t n = a->n;
    int16_t *costs = scope_memory(graph, a->starts[n], sizeof *costs);
    int64_t *wide = scope_memory(graph, 3 * n, sizeof *wide);
    int32_t *lists = scope_list(graph, 5 * n);
    if (!costs || !wide || !lists)
        return 0;
    struct matching m = {
        a,     costs,     wide,          wide + n,      wide + 2 * n,         matched,
        lists, lists + n, lists + 2 * n, lists + 3 * n, .seen = lists + 4 * n};
    fill_list(matched, n, FREE);
    fill_list(m.rows, n, FREE);
    fill_list(m.where, n, UNSEEN);
    set_costs(&m);
    match_greedily(&m, true);
    match_greedily(&m, false);
    for (int32_t i = 0; i < n; i++) {
        graph_agree(graph, check_cancel_flag(&graph->context));
        if (is_abandoned(graph) || (matched[i] == FREE && !augment(&m, i)))
            return i + 1;
    }
    set_scales(&m, of_rows, of_cols);
    return 0;
}
