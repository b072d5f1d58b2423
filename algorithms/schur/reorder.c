/* Selected eigenvalues travel up the diagonal in groups. The host moves a group to the top of a
 * window, and the next window ends there (Kressner, 2006). */
#include "algorithms/schur/routines.h"
#include "algorithms/schur/sylvester.h"
#include "codelets/schur/windows.h"

/* Returns where the group now ends, or -1 if it cannot go on. `*rows` may lose its first. */
static int64_t move_in_window(struct graph *graph, struct schur s, bool selected[],
                              struct span *rows, bool *is_complete)
{
    const int64_t before = rows->start > 0;
    const struct mirror copy =
        mirror_of(graph, at(s.t, *rows, span(rows->start - before, rows->end)));
    if (!copy.block.data)
        return -1;
    const int64_t cut = before && entry_get(&copy.block, 0, 0).re != 0,
                  order = length_of(*rows) - cut;
    const struct mirror u = mirror_of_zeros(graph, precision_of(s.t), order, order);
    if (!u.block.data)
        return -1;
    rows->start += cut;
    const int count = reorder_window(part(copy.block, cut, before + cut, order, order),
                                     selected + rows->start, u.block);
    lacpy(graph, GENERAL,
          at(copy.view, span(cut, copy.view.rows), span(before + cut, copy.view.cols)),
          at(s.t, *rows, *rows));
    transform_beside(graph, s, u.view, &(struct window){(int)rows->start, (int)rows->end}, 1);
    for (int64_t k = 0; k < order; k++)
        selected[rows->start + k] = k < count;
    *is_complete = count >= 0;
    return count < 0 ? -1 : rows->start + count;
}

bool reorder(struct graph *graph, struct schur s, bool selected[], bool *is_complete)
{
    const int64_t n = s.t.rows,
                  width = schur_blocking_for(graph->plan, precision_of(s.t), n).reordering;
    const struct block diagonals = fetch_diagonals(graph, s.t).block;
    *is_complete = true;
    if (!diagonals.data)
        return false;
    for (int64_t done = 0, next = 0; next < n;) {
        int64_t count = 0, end = 0;
        for (; next < n && (count < width / 2 - 2 || cuts_pair(diagonals, next)); next++)
            count += selected[next], end = selected[next] ? next + 1 : end;
        while (end > done + count) {
            const struct scope scope = scope_open(graph);
            end = move_in_window(graph, s, selected, &(struct span){max64(done, end - width), end},
                                 is_complete);
            scope_close(graph, scope);
        }
        if (end < 0)
            return !*is_complete;
        done += count;
    }
    return true;
}

bool *selection_with_pairs(struct graph *graph, struct block diagonals, const int select[],
                           int64_t *count)
{
    const int64_t n = diagonals.rows;
    bool *selected = diagonals.data ? scope_memory(graph, n + 1, sizeof *selected) : NULL;
    *count = 0;
    for (int64_t k = 0; k < n && selected; k++) {
        selected[k] = select[k] || (cuts_pair(diagonals, k) && select[k - 1]) ||
                      (cuts_pair(diagonals, k + 1) && select[k + 1]);
        *count += selected[k];
    }
    return selected;
}

/* T11 X - X T22, or its adjoint. */
static struct sylvester separation_of(struct view t, struct block diagonals, int64_t m,
                                      bool adjoins)
{
    const struct span first = span(0, m), second = span(m, t.rows);
    return (struct sylvester){
        {triangle_at(t, diagonals, first, adjoins), triangle_at(t, diagonals, second, adjoins)},
        .sign = -1};
}

/* The inverse of the norm of the spectral projector, and the separation of the two blocks, which is
 * estimated by inverse iteration. A solution that overflows stands for 0. */
static void estimate_conditions(struct graph *graph, struct view t, int64_t m, struct conditions *c)
{
    enum { SOLVES = 4 };
    const struct block diagonals = fetch_diagonals(graph, t).block;
    if (m == 0 || m == t.rows || !diagonals.data) {
        c->of_mean = 1, c->separation = norm_now(graph, ONE_NORM, whole_matrix(t));
        return;
    }
    const struct view x = in_one_tile(graph, at(t, span(0, m), span(m, t.cols)));
    struct gate quiet = gate_open(graph, FORGIVING);
    for (int k = 0; k <= (c->wants_separation ? SOLVES : 0); k++) {
        if (k == 1)
            entrywise(graph, (struct entry_rule){ENTRY_RANDOM, .region.uplo = GENERAL}, NO_INPUT,
                      x);
        if (k > 0)
            scale(graph, region_of(GENERAL, WITH_DIAGONAL),
                  1 / norm_now(graph, FROBENIUS_NORM, whole_matrix(x)), x);
        solve_triangular_sylvester(graph, separation_of(t, diagonals, m, k > 0 && k % 2 == 0), x);
        const double size = norm_now(graph, FROBENIUS_NORM, whole_matrix(x));
        *(k ? &c->separation : &c->of_mean) = isfinite(size) ? 1 / hypot(k == 0, size) : 0;
    }
    gate_close(graph, &quiet);
}

void trsen(struct graph *graph, const int select[], struct view t, struct view q,
           struct eigenvalues values, int64_t *count, struct conditions *conditions)
{
    const struct schur s = {triangle_copy(graph, t), in_one_tile(graph, q)};
    const double factor = scale_into_range(graph, s.t, 2);
    bool *selected =
        factor > 0 ? selection_with_pairs(graph, fetch_diagonals(graph, s.t).block, select, count)
                   : NULL;
    bool is_complete = false;
    if (!selected || !reorder(graph, s, selected, &is_complete))
        return;
    if (conditions && is_complete) {
        estimate_conditions(graph, s.t, *count, conditions);
        conditions->separation /= factor;
    }
    deliver_eigenvalues(graph, fetch_diagonals(graph, s.t).block, factor, values);
    unscale(graph, factor, s.t);
    lacpy(graph, UPPER, s.t, t);
    if (t.rows > 1 && !is_complex(precision_of(t)))
        lacpy(graph, UPPER, rows_at(s.t, span(1, t.rows)), rows_at(t, span(1, t.rows)));
    if (q.storage)
        lacpy(graph, GENERAL, s.z, q);
    if (!is_complete)
        fail_with(graph, UNORDERED, 1);
}
