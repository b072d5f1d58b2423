/* With A = Q [R; 0], the least-squares solution of A X = B is R^-1 times the top of Q^H B, and the
 * shortest solution of A^H X = B is Q [R^-H B; 0]. */
#include "algorithms/norms.h"
#include "algorithms/qr.h"
#include "algorithms/workspace.h"
#include "scheduler/gate.h"

#include <float.h>

static void solve(tegula_sequence *seq, bool shortest, struct view a, const struct qr *qr,
                  struct view b)
{
    const struct span top = span(0, a.cols);
    if (shortest) {
        trsm(seq, LEFT, LOWER, NON_UNIT, 1, adjoint(rows_at(a, top)), rows_at(b, top));
        laset(seq, GENERAL, 0, 0, rows_at(b, span(a.cols, a.rows)));
        unmqr(seq, LEFT, false, a, qr, b);
    } else {
        unmqr(seq, LEFT, true, a, qr, b);
        trsm(seq, LEFT, UPPER, NON_UNIT, 1, rows_at(a, top), rows_at(b, top));
    }
}

/* Opens the branch that runs if R is regular. */
static struct gate *if_full_rank(tegula_sequence *seq, struct view a)
{
    struct gate *gate = gate_open(seq, false);
    check_diagonal(seq, DEFICIENT_RANK, a);
    gate_branch(seq, gate, false);
    return gate;
}

void geqrs(tegula_sequence *seq, bool shortest, struct view a, const struct qr *qr, struct view b)
{
    struct gate *full_rank = if_full_rank(seq, a);
    solve(seq, shortest, a, qr, b);
    gate_close(seq, full_rank);
}

/* Scales A, whose largest entry is given, away from overflow and underflow. That becomes the
 * factor. */
static void bring_into_range(tegula_sequence *seq, struct view largest, struct view a)
{
    const double least = is_single(precision_of(a)) ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON;
    entrywise(seq, (struct entry_rule){ENTRY_SAFE_FACTOR, {.uplo = GENERAL}, .alpha.re = least},
              NO_INPUT, largest);
    apply(seq, ENTRY_MULTIPLY, largest, a);
}

static void factor_and_solve(tegula_sequence *seq, bool shortest, struct view a,
                             struct view a_factor, const struct qr *qr, struct view b)
{
    const struct view top = rows_at(b, span(0, a.cols)), given = shortest ? top : b,
                      x = shortest ? b : top;
    const struct view b_factor = scalar_workspace(seq);
    bring_into_range(seq, a_factor, a);
    geqrf_into(seq, a, qr);
    norm(seq, MAX_NORM, whole_matrix(given), b_factor);
    struct gate *full_rank = if_full_rank(seq, a);
    bring_into_range(seq, b_factor, given);
    solve(seq, shortest, a, qr, b);
    apply(seq, ENTRY_MULTIPLY, a_factor, x);
    apply(seq, ENTRY_DIVIDE, b_factor, b);
    gate_close(seq, full_rank);
}

/* As in LAPACK, a matrix of zeros is no failure: its solution is zero. */
void gels(tegula_sequence *seq, bool shortest, struct view a, struct reduction_tree tree,
          struct view b)
{
    if (b.cols == 0)
        return;
    const struct qr qr = make_qr(seq, a, tree); /* now, so that a lack of memory touches nothing */
    const struct view largest = scalar_workspace(seq);
    norm(seq, MAX_NORM, whole_matrix(a), largest);
    struct gate *zero = gate_open(seq, true);
    check_diagonal(seq, ZERO_DIAGONAL, largest);
    gate_branch(seq, zero, true);
    laset(seq, GENERAL, 0, 0, b);
    gate_branch(seq, zero, false);
    factor_and_solve(seq, shortest, a, largest, &qr, b);
    gate_close(seq, zero);
}
