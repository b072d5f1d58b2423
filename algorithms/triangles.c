/* Solves and products with a triangle, over rows of tiles. From the right they are their adjoints.
 */
#include "algorithms/algorithms.h"

/* Solves row k, and eliminates it from the rows that are left. */
static void eliminate(tegula_sequence *seq, enum uplo uplo, enum diag diag, double complex alpha,
                      struct view a, struct view b, struct span k, struct span left)
{
    const struct axis rows = merge(rows_of(a), rows_of(b)), cols = cols_of(b);
    FOR_SPANS(j, cols) {
        task_trsm(seq, LEFT, uplo, diag, alpha, at(a, k, k), at(b, k, j));
        FOR_SPANS_IN(i, rows, left.start, left.end)
            task_gemm(seq, -1, at(a, i, k), at(b, k, j), alpha, at(b, i, j));
    }
    end_step(seq);
}

void trsm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
          double complex alpha, struct view a, struct view b)
{
    if (alpha == 0) {
        laset(seq, GENERAL, 0, 0, b);
        return;
    }
    if (side == RIGHT) {
        trsm(seq, LEFT, flip(uplo), diag, conj(alpha), adjoint(a), adjoint(b));
        return;
    }
    const struct axis d = merge(diagonal_of(a), rows_of(b));
    if (uplo == LOWER) {
        FOR_SPANS(k, d)
            eliminate(seq, uplo, diag, k.start == 0 ? alpha : 1, a, b, k, span(k.end, b.rows));
    } else {
        FOR_SPANS_BACKWARD(k, d)
            eliminate(seq, uplo, diag, k.end == b.rows ? alpha : 1, a, b, k, span(0, k.start));
    }
}

/* Adds row k's terms to the rows that have begun their sums, and then begins its own. */
static void spread_row(tegula_sequence *seq, enum uplo uplo, enum diag diag, double complex alpha,
                       struct view a, struct view b, struct span k, struct span begun)
{
    const struct axis rows = merge(rows_of(a), rows_of(b)), cols = cols_of(b);
    FOR_SPANS(j, cols) {
        FOR_SPANS_IN(i, rows, begun.start, begun.end)
            task_gemm(seq, alpha, at(a, i, k), at(b, k, j), 1, at(b, i, j));
        task_trmm(seq, uplo, diag, alpha, at(a, k, k), at(b, k, j));
    }
    end_step(seq);
}

void trmm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
          double complex alpha, struct view a, struct view b)
{
    const struct axis d = merge(diagonal_of(a), side == LEFT ? rows_of(b) : cols_of(b));
    if (alpha == 0) {
        laset(seq, GENERAL, 0, 0, b);
    } else if (side == RIGHT) {
        trmm(seq, LEFT, flip(uplo), diag, conj(alpha), adjoint(a), adjoint(b));
    } else if (uplo == LOWER) {
        FOR_SPANS_BACKWARD(k, d)
            spread_row(seq, uplo, diag, alpha, a, b, k, span(k.end, b.rows));
    } else {
        FOR_SPANS(k, d)
            spread_row(seq, uplo, diag, alpha, a, b, k, span(0, k.start));
    }
}
