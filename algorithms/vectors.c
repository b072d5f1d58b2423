#include "algorithms/vectors.h"

#include "algorithms/workspace.h"

void dot_columns(struct graph *graph, struct view x, struct view y, struct view results)
{
    const struct view sums = accumulators(graph, x.cols, cols_of(x).grid[0].period);
    const struct axis rows = merge(rows_of(x), rows_of(y)),
                      cols = merge(merge(cols_of(x), cols_of(y)), cols_of(sums));
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows)
            task_dot(graph, at(x, i, j), at(y, i, j), cols_at(sums, j));
        end_step(graph);
    }
    lacpy(graph, GENERAL, rows_at(sums, span(0, 2)), results);
}

void column_norms(struct graph *graph, enum norm which, struct view a, struct view results)
{
    const enum reduction_kind kind = which == FROBENIUS_NORM ? SQUARES
                                     : which == ONE_NORM     ? SUM
                                                             : LARGEST;
    const struct view sums = column_accumulators(graph, kind, whole_matrix(a));
    const struct axis cols = merge(cols_of(sums), rows_of(results));
    if (which != FROBENIUS_NORM)
        lacpy(graph, GENERAL, word_of(sums, 0), transpose(results));
    else
        FOR_SPANS(j, cols)
            apply(graph, ENTRY_ROOT_OF_SQUARES, cols_at(sums, j), transpose(rows_at(results, j)));
}

void swap(struct graph *graph, struct view a, struct view b)
{
    const struct axis rows = merge(rows_of(a), rows_of(b)), cols = merge(cols_of(a), cols_of(b));
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows)
            task_swap(graph, at(a, i, j), at(b, i, j));
        end_step(graph);
    }
}

static void copy_diagonal(struct graph *graph, bool sets, struct view a, struct view d)
{
    const struct axis axis = merge(diagonal_of(a), rows_of(d));
    FOR_SPANS(k, axis)
        task_copy_diagonal(graph, sets, at(a, k, k), rows_at(d, k));
}

void get_diagonal(struct graph *graph, struct view a, struct view d)
{
    copy_diagonal(graph, false, a, d);
}

void set_diagonal(struct graph *graph, struct view d, struct view a)
{
    copy_diagonal(graph, true, a, d);
}
