/* (A - shift I) X = B diag(scale) by substitution. Each of the at most n + 1 terms that an entry
 * sums is kept below a part of the largest number, by scaling its column whenever a new entry of X
 * demands. */
#include "algorithms/latrs.h"

#include "algorithms/norms.h"
#include "algorithms/update.h"
#include "algorithms/workspace.h"

/* With many columns, blocks of this order leave most of the work to gemm. */
enum { MANY_COLUMNS = 16, BLOCK = 128 };

struct solver {
    struct graph *graph;
    struct guarded_solve solve;
    struct view a, largest; /* a row, for A's columns */
};

/* For one column of tiles. */
static void solve_step(const struct solver *s, struct span k, struct view factors, struct view x,
                       struct view scales)
{
    const struct span above = span(0, k.start), below = span(k.end, x.rows),
                      left = s->solve.uplo == LOWER ? below : above;
    task_latrs(s->graph, s->solve, at(s->a, k, k), cols_at(s->largest, k), factors, rows_at(x, k));
    apply(s->graph, ENTRY_MULTIPLY, factors, rows_at(x, above));
    apply(s->graph, ENTRY_MULTIPLY, factors, rows_at(x, below));
    apply(s->graph, ENTRY_MULTIPLY, factors, scales);
    update(s->graph, -1, at(s->a, left, k), rows_at(x, k), 1, rows_at(x, left));
    end_step(s->graph);
}

static void solve_columns(const struct solver *s, struct axis d, struct view x, struct view result)
{
    struct graph *graph = s->graph;
    const struct scope scope = scope_open(graph);
    const struct view sizes = accumulators(graph, x.cols, x.cols), scales = word_of(sizes, 0),
                      factors = workspace(graph, DOUBLE, 1, x.cols, 1, x.cols);
    reduce_columns(graph, LARGEST, x, region_of(GENERAL, WITH_DIAGONAL), sizes);
    entrywise(
        graph,
        (struct entry_rule){ENTRY_RANGE_FACTOR, {.uplo = GENERAL}, .alpha.re = s->solve.limit},
        NO_INPUT, scales);
    apply(graph, ENTRY_MULTIPLY, scales, x);
    if (s->solve.uplo == LOWER) {
        FOR_SPANS(k, d)
            solve_step(s, k, factors, x, scales);
    } else {
        FOR_SPANS_BACKWARD(k, d)
            solve_step(s, k, factors, x, scales);
    }
    lacpy(graph, GENERAL, transpose(scales), result);
    scope_close(graph, scope);
}

void latrs(struct graph *graph, enum uplo uplo, enum diag diag, struct view a, double complex shift,
           struct view x, struct view scales)
{
    if (a.rows == 0) {
        laset(graph, GENERAL, 1, 1, scales);
        return;
    }
    const struct scope scope = scope_open(graph);
    const struct view sizes = accumulators(graph, a.cols, cols_of(a).grid[0].period);
    const double limit = largest_number(precision_of(a)) / 4 / (double)(a.rows + 1);
    const struct solver s = {
        graph, {uplo, diag, number_of(shift), .limit = limit}, a, word_of(sizes, 0)};
    const struct axis cols = cols_of(x),
                      d = merge(merge(diagonal_of(a), cols_of(sizes)), rows_of(x));
    reduce_columns(graph, LARGEST, a, region_of(uplo, WITHOUT_DIAGONAL), sizes);
    FOR_SPANS(j, cols)
        solve_columns(&s, x.cols < MANY_COLUMNS ? d : merge(d, regular(a.rows, BLOCK)),
                      cols_at(x, j), rows_at(scales, j));
    scope_close(graph, scope);
}
