/* With A = Q [R; 0], the least-squares solution of A X = B is R^-1 times the top of Q^H B, and the
 * shortest solution of A^H X = B is Q [R^-H B; 0]. */
#include "algorithms/qr.h"
#include "algorithms/scalars.h"
#include "algorithms/scaling.h"

static void solve(struct graph *graph, bool shortest, struct view a, const struct qr *qr,
                  struct view b)
{
    const struct span top = span(0, a.cols);
    if (shortest) {
        trsm(graph, LEFT, LOWER, NON_UNIT, 1, adjoint(rows_at(a, top)), rows_at(b, top));
        laset(graph, GENERAL, 0, 0, rows_at(b, span(a.cols, a.rows)));
        unmqr(graph, LEFT, false, a, qr, b);
    } else {
        unmqr(graph, LEFT, true, a, qr, b);
        trsm(graph, LEFT, UPPER, NON_UNIT, 1, rows_at(a, top), rows_at(b, top));
    }
}

void geqrs(struct graph *graph, bool shortest, struct view a, const struct qr *qr, struct view b)
{
    struct gate full_rank = if_regular(graph, DEFICIENT_RANK, a);
    solve(graph, shortest, a, qr, b);
    gate_close(graph, &full_rank);
}

/* Scales A away from overflow and underflow, given its largest entry or each column's. That becomes
 * the factor. */
static void bring_into_range(struct graph *graph, struct view largest, struct view a)
{
    const double least = least_safe(precision_of(a));
    entrywise(graph, (struct entry_rule){ENTRY_SAFE_FACTOR, {.uplo = GENERAL}, .alpha.re = least},
              NO_INPUT, largest);
    apply(graph, ENTRY_MULTIPLY, largest, a);
}

static void factor_and_solve(struct graph *graph, bool shortest, struct view a,
                             struct view a_factor, const struct qr *qr, struct view b)
{
    const struct view given = shortest ? rows_at(b, span(0, a.cols)) : b;
    bring_into_range(graph, a_factor, a);
    geqrf_into(graph, a, qr);
    const struct view b_factors = column_sizes(graph, whole_matrix(given)).largest;
    struct gate full_rank = if_regular(graph, DEFICIENT_RANK, a);
    bring_into_range(graph, b_factors, given);
    solve(graph, shortest, a, qr, b);
    unscale_solution(graph, a_factor, b_factors, shortest ? a.rows : a.cols, b);
    gate_close(graph, &full_rank);
}

/* As in LAPACK, a matrix of zeros is no failure: its solution is zero. */
void gels(struct graph *graph, bool shortest, struct view a, struct reduction_tree tree,
          struct view b)
{
    if (b.cols == 0)
        return;
    const struct qr qr =
        make_qr(graph, a, tree); /* now, so that a lack of memory touches nothing */
    const struct view largest = scalar_workspace(graph, DOUBLE);
    norm(graph, MAX_NORM, whole_matrix(a), largest);
    struct gate zero = gate_on_zero(graph, largest);
    gate_branch(graph, &zero, IF_FAILED);
    laset(graph, GENERAL, 0, 0, b);
    gate_branch(graph, &zero, IF_PASSED);
    factor_and_solve(graph, shortest, a, largest, &qr, b);
    gate_close(graph, &zero);
}
