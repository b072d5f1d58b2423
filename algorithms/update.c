/* C = alpha A B + beta C, a task for each tile of C and each term of its sum. The factorizations,
 * the solves and the BLAS all send their products here, so this is the place for a faster one. */
#include "algorithms/algorithms.h"

void update(struct graph *graph, double complex alpha, struct view a, struct view b,
            double complex beta, struct view c)
{
    const struct axis rows = merge(rows_of(a), rows_of(c)), cols = merge(cols_of(b), cols_of(c)),
                      terms = merge(cols_of(a), rows_of(b));
    FOR_SPANS(k, terms)
        FOR_SPANS(j, cols)
            FOR_SPANS(i, rows)
                task_gemm(graph, alpha, at(a, i, k), at(b, k, j), k.start == 0 ? beta : 1,
                          at(c, i, j));
}

void update_triangle(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                     struct view a, double complex beta, struct view c)
{
    const struct axis d = merge(diagonal_of(c), rows_of(a)), terms = cols_of(a);
    FOR_SPANS(k, terms) {
        const double complex keep = k.start == 0 ? beta : 1;
        FOR_SPANS(j, d) {
            const struct span rest = uplo == LOWER ? span(j.end, c.rows) : span(0, j.start);
            task_rank_k(graph, hermitian, uplo, alpha, at(a, j, k), keep, at(c, j, j));
            update(graph, alpha, at(a, rest, k), mirrored(hermitian, at(a, j, k)), keep,
                   at(c, rest, j));
        }
    }
}
