/* The triangular equation is halved until it is small, so that nearly
 * all its work is products (Jonsson and Kagstrom, 2002). */
#include "algorithms/schur/sylvester.h"

#include "algorithms/schur/routines.h"

struct quasi_triangle triangle_at(struct view t, struct block diagonals, struct span range,
                                  bool adjoins)
{
    const struct view own = at(t, range, range);
    return (struct quasi_triangle){adjoins ? adjoint(own) : own,
                                   row_part(diagonals, range.start, range.end)};
}

static enum uplo uplo_of(struct quasi_triangle a)
{
    return a.t.transposed ? LOWER : UPPER;
}

/* Takes the solved half of X's rows, or columns, out of the other half. */
static void eliminate_half(struct graph *graph, const struct sylvester *e, bool of_cols,
                           struct span known, struct span unknown, struct span across,
                           struct view c)
{
    const struct scope scope = scope_open(graph);
    const struct view own = of_cols ? adjoint(e->side[1].t) : e->side[0].t,
                      other = of_cols ? adjoint(e->side[0].t) : e->side[1].t,
                      all = of_cols ? adjoint(c) : c, x = at(all, known, across),
                      y = e->is_discrete ? one_tile(graph, precision_of(c), x.rows, x.cols) : x;
    if (e->is_discrete)
        task_gemm(graph, 1, x, at(other, across, across), 0, y);
    task_gemm(graph, of_cols && !e->is_discrete ? -e->sign : -1, at(own, unknown, known), y, 1,
              at(all, unknown, across));
    scope_close(graph, scope);
}

static void solve_part(struct graph *graph, const struct sylvester *e, int64_t leaf,
                       struct span rows, struct span cols, struct view c)
{
    if (length_of(rows) <= leaf && length_of(cols) <= leaf) {
        task_schur_step(graph,
                        (struct schur_step){SYLVESTER,
                                            {uplo_of(e->side[0]), uplo_of(e->side[1])},
                                            e->is_discrete,
                                            .sign = e->sign,
                                            .least = e->least,
                                            .negligible = e->negligible},
                        at(e->side[0].t, rows, rows), at(e->side[1].t, cols, cols),
                        at(c, rows, cols));
        return;
    }
    const bool of_cols = length_of(cols) > length_of(rows),
               backward = (uplo_of(e->side[of_cols]) == UPPER) != of_cols;
    const struct span all = of_cols ? cols : rows;
    const int64_t middle = middle_of(e->side[of_cols].diagonals, all);
    const struct span halves[] = {span(all.start, middle), span(middle, all.end)},
                      first = halves[backward], second = halves[!backward];
    solve_part(graph, e, leaf, of_cols ? rows : first, of_cols ? first : cols, c);
    eliminate_half(graph, e, of_cols, first, second, of_cols ? rows : cols, c);
    solve_part(graph, e, leaf, of_cols ? rows : second, of_cols ? second : cols, c);
}

void solve_triangular_sylvester(struct graph *graph, struct sylvester e, struct view c)
{
    const enum precision precision = precision_of(c);
    const int64_t leaf = schur_blocking_for(graph->plan, precision, c.rows).sylvester;
    if (c.rows == 0 || c.cols == 0)
        return;
    if (e.least == 0) {
        const double a = norm_now(graph, MAX_NORM, whole_matrix(e.side[0].t)),
                     b = norm_now(graph, MAX_NORM, whole_matrix(e.side[1].t));
        e.least = fmax(DBL_MIN, epsilon_of(precision) * (e.is_discrete ? 1 : fmax(a, b)));
    }
    solve_part(graph, &e, e.is_discrete ? max64(2, leaf / 2) : leaf, span(0, c.rows),
               span(0, c.cols), c);
}

bool take_triangle(struct graph *graph, struct view t, bool adjoins, struct quasi_triangle *side)
{
    const struct block diagonals = fetch_diagonals(graph, t).block;
    *side = triangle_at(t, diagonals, span(0, t.rows), adjoins);
    return diagonals.data;
}

void trsyl(struct graph *graph, struct view a, bool adjoins_a, struct view b, bool adjoins_b,
           int sign, struct view c, double *scaled_by)
{
    const struct view t[] = {triangle_copy(graph, a), triangle_copy(graph, b)},
                      x = one_tile(graph, precision_of(c), c.rows, c.cols);
    struct sylvester e = {.sign = sign};
    double largest = 0;
    *scaled_by = 1;
    for (int k = 0; k < 3; k++)
        if (!fetch_largest(graph, k < 2 ? t[k] : c, 2, &largest) ||
            (k < 2 && !take_triangle(graph, t[k], k ? adjoins_b : adjoins_a, &e.side[k])))
            return;
    const double least = least_safe(precision_of(c)) / fmin(largest, 1);
    for (bool is_last = false;; is_last = true) {
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL), *scaled_by, c, 0, x);
        solve_triangular_sylvester(graph, e, x);
        if (isfinite(norm_now(graph, MAX_NORM, whole_matrix(x))))
            break;
        if (is_last || least >= 1) {
            graph_agree(graph, set_error(2, "the solution is too large to be scaled into range"));
            return;
        }
        *scaled_by = ldexp(1, ilogb(least));
    }
    lacpy(graph, GENERAL, x, c);
}
