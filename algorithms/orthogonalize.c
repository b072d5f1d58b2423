/* A = Q R for a tall block. One round of Cholesky QR is R = chol(A^H A) and Q = A R^-1; it loses
 * the square of A's condition number. If its Q is nearly orthogonal, a second round makes it so to
 * working precision. Otherwise Householder reflectors start over from A, which is still intact. */
#include "algorithms/qr.h"
#include "algorithms/workspace.h"
#include "scheduler/gate.h"

void orthogonalize(tegula_sequence *seq, struct view a, struct view r)
{
    const struct view q = workspace_like(seq, a), second = workspace_like(seq, r);
    struct gate *safe = gate_open(seq, true);
    laset(seq, GENERAL, 0, 0, r);
    rank_k(seq, true, UPPER, 1, adjoint(a), 0, r);
    potrf(seq, adjoint(r));
    lacpy(seq, GENERAL, a, q);
    trsm(seq, RIGHT, UPPER, NON_UNIT, 1, r, q);
    rank_k(seq, true, UPPER, 1, adjoint(q), 0, second);
    check_bound(seq, nearly_orthogonal(a.cols), second);

    gate_branch(seq, safe, false);
    potrf(seq, adjoint(second));
    trmm(seq, LEFT, UPPER, NON_UNIT, 1, second, r);
    lacpy(seq, GENERAL, q, a);
    trsm(seq, RIGHT, UPPER, NON_UNIT, 1, second, a);

    gate_branch(seq, safe, true);
    lacpy(seq, GENERAL, a, q);
    const struct qr qr = geqrf(seq, q, choose_tree(seq, q));
    lacpy(seq, UPPER, rows_at(q, span(0, a.cols)), r);
    ungqr(seq, q, &qr, a);
    gate_close(seq, safe);
}
