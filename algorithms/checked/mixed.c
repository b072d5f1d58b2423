#include "algorithms/checked/mixed.h"

#include "algorithms/checked/equilibrate.h"
#include "algorithms/checked/refinement.h"
#include "algorithms/scalars.h"

enum { OUT_OF_RANGE = -2, NO_FACTORS = -3, NO_CONVERGENCE = -31 };

/* LAPACK's test, with a factor of two to spare for the parts of a complex entry. */
static bool has_small_residuals(struct graph *graph, const struct square_system *s, double norm,
                                struct view x)
{
    const struct view r = workspace_like(graph, x);
    lacpy(graph, GENERAL, s->b, r);
    multiply_by_system(graph, s, false, -1, s->a, x, 1, r);
    const struct column_sizes of_r = column_sizes(graph, whole_matrix(r));
    const double *largest = fetch_rows(
        graph,
        (struct view[]){of_r.largest, of_r.sum, column_sizes(graph, whole_matrix(x)).largest}, 3);
    bool are_small = largest;
    for (int64_t j = 0; j < x.cols && are_small; j++)
        are_small =
            largest[x.cols + j] < INFINITY &&
            largest[j] <= largest[2 * x.cols + j] * norm * sqrt((double)x.rows) * DBL_EPSILON / 4;
    return are_small;
}

static int64_t try_in_single(struct graph *graph, struct factorization f, struct view x)
{
    const struct square_system *s = f.system;
    const struct column_sizes sizes = column_sizes(graph, transposed_matrix(loaded_matrix(&f)));
    struct gate factored = factor_in_single(graph, &f);
    const struct survey survey = fetch_survey(graph, sizes);
    struct refinement r = {0};
    gate_branch(graph, &factored, IF_PASSED);
    if (survey.most <= FLT_MAX)
        r = solve_by_refinement(graph, &f, NO_INPUT, takes_lu(s) ? INFINITY : 0, x);
    gate_close(graph, &factored);
    if (survey.most > FLT_MAX)
        return OUT_OF_RANGE;
    if (!r.has_factors)
        return NO_FACTORS;
    return r.has_converged && has_small_residuals(graph, s, survey.norm, x) ? r.steps
                                                                            : NO_CONVERGENCE;
}

struct mixed_outcome solve_mixed(struct graph *graph, const struct square_system *s,
                                 struct view pivots, struct view x)
{
    struct mixed_outcome o = {0, {.pivots = pivots}};
    if (takes_lu(s) && !pivots.storage)
        o.lu.pivots = workspace_along(graph, INTEGER, cols_of(s->a));
    if (s->a.rows == 0)
        return o;
    o.iter = -1;
    if (x.cols > 0) {
        const struct scope scope = scope_open(graph);
        lacpy(graph, GENERAL, s->b, x);
        o.iter = try_in_single(
            graph,
            (struct factorization){
                s, s->a, .method = takes_lu(s) ? TEGULA_BY_LU : TEGULA_BY_CHOLESKY, .lu = o.lu},
            x);
        scope_close(graph, scope);
    }
    if (o.iter >= 0)
        return o;
    lacpy(graph, GENERAL, s->b, x);
    if (takes_lu(s))
        gesv(graph, PARTIAL, s->a, o.lu.pivots, x);
    else
        posv(graph, s->a, x);
    return o;
}

FAMILY(mixed_lu, "sgesv cgesv gesv_mixed", TALL_LU, .flops = n * n * (2 * n / 3 + 2 * k),
       .steps = 8 * n, .workspace = n * n / 2, .lapack_passes = 4);
FAMILY(mixed_cholesky, "sposv cposv posv_mixed", CHOLESKY, .flops = n * n * (n / 3 + 2 * k),
       .steps = 2 * n, .workspace = n * n / 2);
