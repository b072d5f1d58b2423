#include "algorithms/pivoting/elimination.h"

#include "algorithms/pivoting/routines.h"
#include "scheduler/model/blocking.h"

#include <stdlib.h>

struct view room_for_elimination(struct graph *graph, struct view a)
{
    if (!graph->plan->on_gpus && !a.transposed && !has_several_rows(a) &&
        !has_several_rows(transpose(a)))
        return a;
    const struct view copy = one_tile(graph, precision_of(a), a.rows, a.cols);
    lacpy(graph, LOWER, a, copy);
    return copy;
}

bool begin_elimination(struct graph *graph, struct view a, struct pivoted_panel rule,
                       struct elimination *e)
{
    *e = (struct elimination){a,
                              rule,
                              0,
                              scope_memory(graph, a.rows + 1, sizeof(int)),
                              scope_memory(graph, a.rows + 1, sizeof(bool)),
                              scope_memory(graph, a.rows + 1, sizeof(int)),
                              false};
    return !is_abandoned(graph);
}

void update_symmetric(struct graph *graph, bool hermitian, struct view l, struct view w,
                      struct view c)
{
    if (l.cols > 0 && c.cols > 0)
        task_gemmt(graph, pivoting_blocking_for(graph->plan, precision_of(c), c.rows).strip, l,
                   mirrored(hermitian, rows_at(w, span(0, c.cols))), c);
}

static void follow_pivots(struct elimination *e, const int pivots[], int count)
{
    for (int k = 0; k < count; k++) {
        e->swaps[e->done + k] = (int)e->done + abs(pivots[k]) - 1;
        e->pairs[e->done + k] = pivots[k] < 0 && !(k > 0 && e->pairs[e->done + k - 1]);
        e->applied[e->done + k] = (int)e->done + count;
    }
    e->done += count;
}

/* Returns the count of its pivots, whose W it leaves. */
static int64_t take_panel(struct graph *graph, struct elimination *e, struct pivoted_panel panel,
                          struct view a, struct view w)
{
    const struct view pivots = one_tile(graph, INTEGER, panel.width + 2, 1);
    task_pivoted_panel(graph, panel, a, w, pivots);
    const int *found = (const int *)mirror_of(graph, pivots).block.data,
              count = found ? found[pivots.rows - 1] : 0;
    follow_pivots(e, found, count);
    return count;
}

/* Tentative panels in A, which is the first columns of the rest and has all their exchanges.
 * Returns false if one has found few pivots. */
static bool take_window(struct graph *graph, struct elimination *e, int64_t eligible, struct view a,
                        struct view w)
{
    const struct scope scope = scope_open(graph);
    struct span taken = span(0, 0);
    bool goes_well = true;
    while (goes_well && a.cols - taken.end >= (a.cols < a.rows ? eligible : 1)) {
        struct pivoted_panel panel = e->rule;
        panel.eligible = (int)min64(eligible, a.cols - taken.end);
        panel.width = (int)min64(width_for_eligible((int)eligible), panel.eligible);
        const struct view own =
            at(w, span(taken.end, a.rows), span(taken.end, taken.end + panel.width + 1));
        taken =
            span(taken.end, taken.end + take_panel(graph, e, panel, trailing(a, taken.end), own));
        const struct span below = span(taken.end, a.rows), beside = span(taken.end, a.cols);
        if (length_of(taken) > 0 && length_of(beside) > 0)
            task_gemm(graph, -1, at(a, below, taken),
                      mirrored(panel.hermitian, at(w, beside, taken)), 1, at(a, below, beside));
        goes_well = 4 * length_of(taken) >= panel.width;
    }
    scope_close(graph, scope);
    return goes_well;
}

/* C -= L W^H */
struct loss {
    struct view l, w, c;
};

/* It is not on the critical path, though it has the same tile as that. */
static void update_beyond(struct graph *graph, bool hermitian, struct loss loss)
{
    if (loss.c.cols == 0)
        return;
    struct task_position position = position_of(graph, 0, loss.c);
    position.tile_cols = 1;
    HINT(graph, .position = &position);
    update_symmetric(graph, hermitian, loss.l, loss.w, loss.c);
}

/* Until one goes badly. Each window is factored in a copy, so that meanwhile the columns beyond it
 * can lose the one before. */
static void take_windows(struct graph *graph, struct elimination *e, struct pivoting_blocking sizes)
{
    const struct scope scope = scope_open(graph);
    const int64_t rows = e->a.rows - e->done, width = min64(sizes.window, rows);
    struct view rooms[2][2];
    for (int k = 0; k < 2 * (1 + (width < rows)); k++)
        rooms[k / 2][k % 2] = one_tile(graph, precision_of(e->a), rows, width + 1);
    struct loss late = {0};
    for (int k = 0, goes_well = true; goes_well && e->done < e->a.rows; k = !k) {
        const struct view a = trailing(e->a, e->done);
        const struct span window = span(0, min64(width, a.rows)), rest = span(window.end, a.rows);
        const struct view l = at(rooms[k][0], span(0, a.rows), window), w = rooms[k][1];
        lacpy(graph, GENERAL, cols_at(a, window), l);
        update_beyond(graph, e->rule.hermitian, late);
        goes_well = take_window(graph, e, sizes.eligible, l, w);
        lacpy(graph, GENERAL, l, cols_at(a, window));
        const struct span taken = span(0, a.rows - (e->a.rows - e->done)),
                          next = span(rest.start,
                                      goes_well ? min64(taken.end + width, a.rows) : a.rows),
                          beyond = span(next.end, a.rows);
        update_symmetric(graph, e->rule.hermitian, at(l, rest, taken), at(w, rest, taken),
                         at(a, rest, next));
        late = (struct loss){at(l, beyond, taken), at(w, beyond, taken), at(a, beyond, beyond)};
    }
    scope_close(graph, scope);
}

bool eliminate_panel(struct graph *graph, struct elimination *e)
{
    const struct view a = trailing(e->a, e->done);
    const struct pivoting_blocking sizes =
        pivoting_blocking_for(graph->plan, precision_of(a), a.rows);
    struct pivoted_panel panel = e->rule;
    panel.eligible -= (int)e->done;
    panel.width = (int)min64(sizes.panel, panel.eligible);
    if (panel.width <= 0)
        return false;
    if (panel.is_tentative && sizes.window > 0 && !e->has_stalled) {
        take_windows(graph, e, sizes);
        e->has_stalled = true;
        return !is_abandoned(graph);
    }
    panel.is_tentative = e->has_stalled = false;
    const struct scope scope = scope_open(graph);
    const struct view w = one_tile(graph, precision_of(a), a.rows, panel.width + 1);
    const int64_t count = take_panel(graph, e, panel, a, w);
    const struct span taken = span(0, count), rest = span(count, a.rows);
    const bool goes_on = count >= (panel.rule == LARGEST_DIAGONAL ? panel.width : 1);
    if (goes_on)
        update_symmetric(graph, panel.hermitian, at(a, rest, taken), at(w, rest, taken),
                         at(a, rest, rest));
    scope_close(graph, scope);
    return goes_on;
}

struct view swaps_for_tasks(struct graph *graph, const int swaps[], int64_t count, int64_t offset)
{
    const struct mirror list = mirror_of_zeros(graph, INTEGER, count, 1);
    for (int64_t k = 0; k < count && list.block.data; k++)
        ((int *)list.block.data)[k] = swaps[k] + (int)offset;
    return list.view;
}

void order_rows(struct graph *graph, const struct elimination *e, bool as_sytrf)
{
    const struct mirror bounds = mirror_of_zeros(graph, INTEGER, 2, e->done);
    if (!bounds.block.data || e->done == 0)
        return;
    for (int j = 0; j < e->done; j++) {
        const int wanted = as_sytrf ? j + 1 + e->pairs[j] : (int)e->done;
        entry_put(&bounds.block, 0, j, number((double)min64(wanted, e->applied[j]), 0));
        entry_put(&bounds.block, 1, j, number((double)max64(wanted, e->applied[j]), 0));
        e->applied[j] = wanted;
    }
    task_column_step(graph, (struct column_step){STAIRCASE, .backward = as_sytrf},
                     cols_at(e->a, span(0, e->done)), swaps_for_tasks(graph, e->swaps, e->done, 0),
                     bounds.view);
}

void exchange_in_list(const int swaps[], int64_t count, int list[])
{
    for (int64_t k = 0; k < count; k++) {
        const int own = list[k];
        list[k] = list[swaps[k]];
        list[swaps[k]] = own;
    }
}

void pstrf(struct graph *graph, struct view a, double tolerance, int order[], int64_t *rank)
{
    const int64_t n = a.rows;
    const struct view l = room_for_elimination(graph, a);
    struct elimination e;
    if (!isfinite(norm_now(graph, MAX_NORM,
                           (struct structured){l, region_of(LOWER, REAL_DIAGONAL), false}))) {
        fail_with(graph, NOT_FINITE, 2);
        return;
    }
    const struct block diagonal = mirror_of_diagonal(graph, l).block;
    double largest = 0;
    for (int64_t k = 0; k < n && diagonal.data; k++)
        largest = fmax(largest, entry_get(&diagonal, k, 0).re);
    tolerance = tolerance < 0 ? (double)n * epsilon_of(precision_of(a)) / 2 * largest : tolerance;
    if (!begin_elimination(
            graph, l, (struct pivoted_panel){LARGEST_DIAGONAL, true, .eligible = (int)n, tolerance},
            &e))
        return;
    while (eliminate_panel(graph, &e)) {
    }
    order_rows(graph, &e, false);
    laset(graph, LOWER, 0, 0, trailing(l, e.done));
    if (l.storage != a.storage)
        lacpy(graph, LOWER, l, a);
    *rank = e.done;
    for (int k = 0; k < n; k++)
        order[k] = k + 1;
    exchange_in_list(e.swaps, e.done, order);
    if (e.done < n)
        fail_with(graph, NOT_DEFINITE, 1);
}

FAMILY(indefinite, "sytrf hetrf sytrf_rook hetrf_rook sytrf_partial hetrf_partial sysv hesv pstrf",
       ITERATED, .flops = n * n * (n / 3 + 2 * k), .steps = 16 * n, .workspace = n * n,
       .lapack_passes = 12);
