/* A = L L^H, a column of tiles at a time: factor the diagonal tile, solve below it, and subtract
 * that column's outer product from the rest. */
#include "algorithms/algorithms.h"
#include "scheduler/gate.h"

void potrf(tegula_sequence *seq, struct view a)
{
    const struct axis d = diagonal_of(a);
    seq->on_triangle = true;
    FOR_SPANS(k, d) {
        task_potrf(seq, at(a, k, k), k.start);
        FOR_SPANS_IN(i, d, k.end, a.rows)
            task_trsm(seq, RIGHT, UPPER, NON_UNIT, 1, adjoint(at(a, k, k)), at(a, i, k));
        FOR_SPANS_IN(j, d, k.end, a.cols) {
            task_rank_k(seq, true, LOWER, -1, at(a, j, k), 1, at(a, j, j));
            FOR_SPANS_IN(i, d, j.end, a.rows)
                task_gemm(seq, -1, at(a, i, k), adjoint(at(a, j, k)), 1, at(a, i, j));
        }
        end_step(seq);
    }
    seq->on_triangle = false;
}

void potrs(tegula_sequence *seq, struct view l, struct view b)
{
    trsm(seq, LEFT, LOWER, NON_UNIT, 1, l, b);
    trsm(seq, LEFT, UPPER, NON_UNIT, 1, adjoint(l), b);
}

void posv(tegula_sequence *seq, struct view a, struct view b)
{
    struct gate *factored = gate_open(seq, false);
    potrf(seq, a);
    gate_branch(seq, factored, false);
    potrs(seq, a, b);
    gate_close(seq, factored);
}
