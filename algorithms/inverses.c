/* The inverse of a lower triangle L, and L^H L. Both sweep down the diagonal as potrf does, so the
 * three overlap when they follow each other. */
#include "algorithms/algorithms.h"
#include "algorithms/update.h"

static void invert(struct graph *graph, enum diag diag, struct view a)
{
    const struct axis d = diagonal_of(a);
    HINT(graph, .on_triangle = true);
    FOR_SPANS(k, d) {
        const struct span before = span(0, k.start), after = span(k.end, a.rows);
        if (diag == NON_UNIT)
            task_check_diagonal(graph, ZERO_DIAGONAL, at(a, k, k), k.start);
        FOR_SPANS_IN(i, d, k.end, a.rows)
            task_trsm(graph, RIGHT, LOWER, diag, -1, at(a, k, k), at(a, i, k));
        update(graph, 1, at(a, after, k), at(a, k, before), 1, at(a, after, before));
        FOR_SPANS_IN(j, d, 0, k.start)
            task_trsm(graph, LEFT, LOWER, diag, 1, at(a, k, k), at(a, k, j));
        task_trtri(graph, diag, at(a, k, k));
        end_step(graph);
    }
}

void trtri(struct graph *graph, enum if_singular if_singular, enum diag diag, struct view a)
{
    struct gate regular = if_singular == UNCHANGED && diag == NON_UNIT
                              ? if_regular(graph, ZERO_DIAGONAL, a)
                              : NO_GATE;
    invert(graph, diag, a);
    gate_close(graph, &regular);
}

void lauum(struct graph *graph, struct view a)
{
    const struct axis d = diagonal_of(a);
    HINT(graph, .on_triangle = true);
    FOR_SPANS(k, d) {
        const struct span before = span(0, k.start);
        update_triangle(graph, true, LOWER, 1, adjoint(at(a, k, before)), 1, at(a, before, before));
        FOR_SPANS_IN(j, d, 0, k.start)
            task_trmm(graph, UPPER, NON_UNIT, 1, adjoint(at(a, k, k)), at(a, k, j));
        task_lauum(graph, at(a, k, k));
        end_step(graph);
    }
}

void potri(struct graph *graph, enum if_singular if_singular, struct view a)
{
    struct gate regular = if_singular == UNCHANGED ? if_regular(graph, ZERO_DIAGONAL, a) : NO_GATE;
    invert(graph, NON_UNIT, a);
    lauum(graph, a);
    gate_close(graph, &regular);
}

FAMILY(inverse, "trtri lauum potri getri", SQUARE, .flops = n * n * n * 2 / 3, .steps = 2 * n);
