/* The inverse of a lower triangle L, and L^H L. Both sweep down the diagonal as potrf does, so the
 * three overlap when they follow each other. */
#include "algorithms/algorithms.h"

void trtri(tegula_sequence *seq, enum diag diag, struct view a)
{
    const struct axis d = diagonal_of(a);
    FOR_SPANS(k, d) {
        if (diag == NON_UNIT)
            task_check_diagonal(seq, ZERO_DIAGONAL, at(a, k, k), k.start);
        FOR_SPANS_IN(i, d, k.end, a.rows) {
            task_trsm(seq, RIGHT, LOWER, diag, -1, at(a, k, k), at(a, i, k));
            FOR_SPANS_IN(j, d, 0, k.start)
                task_gemm(seq, 1, at(a, i, k), at(a, k, j), 1, at(a, i, j));
        }
        FOR_SPANS_IN(j, d, 0, k.start)
            task_trsm(seq, LEFT, LOWER, diag, 1, at(a, k, k), at(a, k, j));
        task_trtri(seq, diag, at(a, k, k));
        end_step(seq);
    }
}

void lauum(tegula_sequence *seq, struct view a)
{
    const struct axis d = diagonal_of(a);
    FOR_SPANS(k, d) {
        FOR_SPANS_IN(j, d, 0, k.start) {
            task_rank_k(seq, true, LOWER, 1, adjoint(at(a, k, j)), 1, at(a, j, j));
            FOR_SPANS_IN(i, d, j.end, k.start)
                task_gemm(seq, 1, adjoint(at(a, k, i)), at(a, k, j), 1, at(a, i, j));
        }
        FOR_SPANS_IN(j, d, 0, k.start)
            task_trmm(seq, UPPER, NON_UNIT, 1, adjoint(at(a, k, k)), at(a, k, j));
        task_lauum(seq, at(a, k, k));
        end_step(seq);
    }
}
