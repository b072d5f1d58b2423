/* A = Q R for a tall block. One round of Cholesky QR is R = chol(A^H A) and Q = A R^-1; it loses
 * the square of A's condition number. If its Q is nearly orthogonal, a second round makes it so to
 * working precision. Otherwise Householder reflectors start over from A, which is still intact. */
#include "algorithms/qr.h"
#include "algorithms/workspace.h"

void orthogonalize(struct graph *graph, struct view a, struct view r)
{
    const struct view q = workspace_like(graph, a), second = workspace_like(graph, r);
    struct gate safe = gate_open(graph, FORGIVING);
    laset(graph, GENERAL, 0, 0, r);
    rank_k(graph, true, UPPER, 1, adjoint(a), 0, r);
    potrf(graph, adjoint(r));
    lacpy(graph, GENERAL, a, q);
    trsm(graph, RIGHT, UPPER, NON_UNIT, 1, r, q);
    rank_k(graph, true, UPPER, 1, adjoint(q), 0, second);
    check_bound(graph, nearly_orthogonal(a.cols), second);

    gate_branch(graph, &safe, IF_PASSED);
    potrf(graph, adjoint(second));
    trmm(graph, LEFT, UPPER, NON_UNIT, 1, second, r);
    lacpy(graph, GENERAL, q, a);
    trsm(graph, RIGHT, UPPER, NON_UNIT, 1, second, a);

    gate_branch(graph, &safe, IF_FAILED);
    lacpy(graph, GENERAL, a, q);
    const struct qr qr = geqrf(graph, q, choose_tree(graph, q));
    lacpy(graph, UPPER, rows_at(q, span(0, a.cols)), r);
    ungqr(graph, q, &qr, a);
    gate_close(graph, &safe);
}
