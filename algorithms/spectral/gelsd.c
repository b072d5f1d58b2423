/* With T = Q R for the tall one of A and A^H, the problem is one for R or R^H. If R has full rank,
 * which a condition estimate may show, a triangular solve ends it. Otherwise R = U S V^H, and X = V
 * S^-1 U^H B over the singular values that count; for R^H, U and V change places. */
#include "algorithms/spectral/svd.h"

#include "algorithms/scalars.h"
#include "algorithms/scaling.h"
#include "algorithms/spectral/gebrd.h"

/* How far the estimates may be from the true condition numbers. */
static const double MARGIN = 10;

/* Divide and conquer cannot tell the vectors of smaller values apart. */
static const double LEAST_PARTED = 0x1p-120;

/* The condition number in the 2-norm is at most the geometric mean of those in the other two. */
static bool has_full_rank(struct graph *graph, struct view r, double rcond)
{
    double mean = 1;
    for (int k = 0; k < 2; k++) {
        const struct view estimate = scalar_workspace(graph, DOUBLE);
        double complex value = 0;
        trcon(graph, k ? INFINITY_NORM : ONE_NORM, UPPER, NON_UNIT, r, estimate);
        mean *= fetch(graph, estimate, &value) ? sqrt(creal(value)) : 0;
    }
    return mean > MARGIN * rcond;
}

/* Rounding may give a singular R a last value that counts. */
static int64_t find_rank(struct graph *graph, struct view r, struct view values, double rcond)
{
    const int64_t n = r.cols;
    const struct view rows[] = {transpose(values), column_sizes(graph, diagonal_matrix(r)).largest};
    const double *s = fetch_rows(graph, rows, 2);
    bool is_full = s && s[n - 1] > rcond * s[0];
    for (int64_t k = 0; k < n && is_full; k++)
        is_full = s[n + k] > 0;
    int64_t rank = is_full ? n : 0;
    while (s && rank < n - 1 && s[rank] > fmax(rcond, LEAST_PARTED) * s[0])
        rank++;
    return rank;
}

/* C = R^+ C, or its adjoint's, unless R has full rank. Returns the rank. */
static int64_t solve_by_svd(struct graph *graph, struct view r, bool is_wide, double rcond,
                            struct view factor, struct view s, struct view c)
{
    const struct view one = constant(graph, DOUBLE, 1);
    const struct sides both = {c.cols > 0, c.cols > 0};
    const struct bidiagonal_factors f = make_bidiagonal_factors(graph, r, both);
    const struct view b = gebrd_square(graph, (struct scaled_square){UPPER, r, one}, &f);
    const struct spectrum spectrum =
        bidiagonal_values(graph, precision_of(r), both, FOR_SMALL_ONES, b);
    bisect_small_values(graph, b, &spectrum);
    if (s.storage)
        lacpy(graph, GENERAL, unscaled_values(graph, precision_of(s), &spectrum, factor), s);
    const struct span kept = span(0, find_rank(graph, r, spectrum.values, rcond));
    if (kept.end == 0)
        laset(graph, GENERAL, 0, 0, c);
    if (c.cols == 0 || kept.end == 0 || kept.end == r.cols)
        return kept.end;
    const struct view y = rows_at(workspace_like(graph, c), kept);
    multiply_by_q(graph, LEFT, true, is_wide ? &f.p.square : &f.q.square, c);
    struct scope scope = scope_open(graph);
    gemm(graph, 1, adjoint(vectors_of(graph, &spectrum, !is_wide, kept)), c, 0, y);
    scope_close(graph, scope);
    apply(graph, ENTRY_DIVIDE, rows_at(spectrum.values, kept), y);
    scope = scope_open(graph);
    gemm(graph, 1, vectors_of(graph, &spectrum, is_wide, kept), y, 0, c);
    scope_close(graph, scope);
    multiply_by_q(graph, LEFT, false, is_wide ? &f.q.square : &f.p.square, c);
    return kept.end;
}

/* Values alone are cheap in one stage, and then enough if they show that R has full rank. */
static bool shows_full_rank(struct graph *graph, struct view r, double rcond, struct view factor,
                            struct view s)
{
    if (!s.storage)
        return has_full_rank(graph, r, rcond);
    if (!blocking_for(graph->plan, precision_of(r), r.cols).has_one_stage_svd)
        return false;
    struct gate attempt = gate_open(graph, FORGIVING);
    const struct view values =
        svd_in_one_stage(graph, (struct scaled_square){UPPER, r, NO_INPUT}, false).values;
    gate_branch(graph, &attempt, IF_PASSED);
    const bool is_full = find_rank(graph, r, values, rcond) == r.cols;
    apply(graph, ENTRY_DIVIDE, factor, values);
    lacpy(graph, GENERAL, values, s);
    gate_close(graph, &attempt);
    return is_full;
}

/* For A and B that have been multiplied by their factors. */
static int64_t solve_scaled(struct graph *graph, struct view a, const struct qr *qr, double rcond,
                            struct view a_factor, struct view s, struct view b)
{
    const bool is_wide = a.rows < a.cols;
    const struct view t = is_wide ? adjoint(a) : a, r = rows_at(t, span(0, t.cols)),
                      top = rows_at(b, span(0, t.cols));
    geqrf_into(graph, t, qr);
    if (!is_wide)
        unmqr(graph, LEFT, true, t, qr, b);
    const int64_t rank = shows_full_rank(graph, r, rcond, a_factor, s)
                             ? t.cols
                             : solve_by_svd(graph, r, is_wide, rcond, a_factor, s, top);
    if (rank == t.cols)
        trsm(graph, LEFT, is_wide ? LOWER : UPPER, NON_UNIT, 1, is_wide ? adjoint(r) : r, top);
    if (is_wide) {
        laset(graph, GENERAL, 0, 0, rows_at(b, span(t.cols, b.rows)));
        unmqr(graph, LEFT, false, t, qr, b);
    }
    return rank;
}

void gelsd(struct graph *graph, struct view a, struct view b, double rcond, struct view s,
           struct view rank)
{
    const struct view given = rows_at(b, span(0, a.rows)), t = a.rows < a.cols ? adjoint(a) : a;
    if (rank.storage)
        laset(graph, GENERAL, 0, 0, rank);
    if (t.cols == 0) {
        laset(graph, GENERAL, 0, 0, rows_at(b, span(0, a.cols)));
        return;
    }
    const struct qr qr = make_qr(graph, t, choose_tree(graph, t));
    const struct view a_factor = unit_factor_of(graph, whole_matrix(a)),
                      b_factors = column_sizes(graph, whole_matrix(given)).largest;
    to_balancing_factors(graph, DOUBLE, 1, b_factors);
    struct gate finite = if_regular(graph, NOT_FINITE, a_factor);
    apply(graph, ENTRY_MULTIPLY, a_factor, a);
    apply(graph, ENTRY_MULTIPLY, b_factors, given);
    const double found = (double)solve_scaled(graph, a, &qr, rcond, a_factor, s, b);
    unscale_solution(graph, a_factor, b_factors, a.cols, b);
    if (rank.storage)
        laset(graph, GENERAL, found, found, rank);
    gate_close(graph, &finite);
}
