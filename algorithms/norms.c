/* Norms and determinants: each column is reduced down its tiles, and then the columns are merged.
 */
#include "algorithms/norms.h"

#include "algorithms/scalars.h"

struct view accumulators(struct graph *graph, int64_t count, int64_t per_tile)
{
    return workspace(graph, DOUBLE, ACCUMULATOR_WORDS, count, ACCUMULATOR_WORDS, per_tile);
}

void reduce_columns(struct graph *graph, enum reduction_kind kind, struct view a,
                    struct region region, struct view sums)
{
    const struct axis rows = rows_of(a), cols = merge(cols_of(a), cols_of(sums));
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows) {
            const struct region here = {region.uplo, region.diagonal, i.start, j.start};
            if (reaches(region, i, j))
                task_reduce(graph, kind, here, at(a, i, j), cols_at(sums, j));
        }
    }
}

static void merge_columns(struct graph *graph, enum reduction_kind kind, struct view sums,
                          struct view total)
{
    const struct axis cols = cols_of(sums);
    FOR_SPANS(j, cols)
        task_merge(graph, kind, cols_at(sums, j), total);
}

struct view column_accumulators(struct graph *graph, enum reduction_kind kind, struct structured a)
{
    a.view = joined(graph, a.view);
    const struct view sums = accumulators(graph, a.view.cols, cols_of(a.view).grid[0].period);
    reduce_columns(graph, kind, a.view, a.region, sums);
    if (a.mirrored)
        reduce_columns(graph, kind, transpose(a.view),
                       region_of(flip(a.region.uplo), WITHOUT_DIAGONAL), sums);
    return sums;
}

void reduce(struct graph *graph, enum reduction_kind kind, enum reduction_kind across,
            struct structured a, struct view total)
{
    const struct scope scope = scope_open(graph);
    merge_columns(graph, across, column_accumulators(graph, kind, a), total);
    scope_close(graph, scope);
}

void norm(struct graph *graph, enum norm which, struct structured a, struct view result)
{
    const struct view total = accumulators(graph, 1, 1);
    a = which == INFINITY_NORM ? transposed_matrix(a) : a;
    if (which == FROBENIUS_NORM) {
        reduce(graph, SQUARES, SQUARES, a, total);
        apply(graph, ENTRY_ROOT_OF_SQUARES, total, result);
    } else {
        reduce(graph, which == MAX_NORM ? LARGEST : SUM, LARGEST, a, total);
        lacpy(graph, GENERAL, word_of(total, 0), result);
    }
}

struct view unit_factor_of(struct graph *graph, struct structured a)
{
    const struct view total = accumulators(graph, 1, 1), factor = word_of(total, 0);
    a.mirrored = false; /* which would change nothing */
    reduce(graph, LARGEST, LARGEST, a, total);
    apply(graph, ENTRY_UNIT_FACTOR, NO_INPUT, factor);
    return factor;
}

void argmax(struct graph *graph, struct view a, struct view row, struct view col)
{
    const struct view total = accumulators(graph, 1, 1);
    reduce(graph, LARGEST, LARGEST, whole_matrix(a), total);
    entrywise(graph,
              (struct entry_rule){ENTRY_AFFINE, {.uplo = GENERAL}, number(1, 0), number(-1, 0), 0},
              NO_INPUT, total);
    lacpy(graph, GENERAL, word_of(total, 1), row);
    lacpy(graph, GENERAL, word_of(total, 2), col);
}

static struct view multiply_diagonal(struct graph *graph, struct view a)
{
    const struct view total = accumulators(graph, 1, 1);
    reduce(graph, DETERMINANT, DETERMINANT, diagonal_matrix(a), total);
    return total;
}

void cholesky_log_determinant(struct graph *graph, struct view l, struct view result)
{
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), 2, word_of(multiply_diagonal(graph, l), 0), 0,
          result);
}

/* Incremental pivoting has pivots for each tile of L, which count from that tile's top. */
static void count_swaps(struct graph *graph, struct view a, const struct lu *lu, struct view total)
{
    if (!lu->nb) {
        reduce(graph, SWAPS, SWAPS, whole_matrix(lu->pivots), total);
        return;
    }
    const struct axis d = regular(a.rows, lu->nb);
    FOR_SPANS(k, d)
        FOR_SPANS_IN(i, d, k.start, a.rows)
            task_reduce(graph, SWAPS, region_of(GENERAL, WITH_DIAGONAL), pivots_at(lu, i, k),
                        total);
}

void lu_log_determinant(struct graph *graph, struct view a, const struct lu *lu, struct view result,
                        struct view sign)
{
    const struct view total = multiply_diagonal(graph, a);
    count_swaps(graph, a, lu, total);
    lacpy(graph, GENERAL, word_of(total, 0), result);
    apply(graph, ENTRY_PHASE, total, sign);
}

bool count_up_to(struct graph *graph, struct view values, double bound, int64_t *count)
{
    const struct view flags = workspace_like(graph, values), total = accumulators(graph, 1, 1);
    double complex sum = 0;
    lacpy(graph, GENERAL, values, flags);
    entrywise(graph, (struct entry_rule){ENTRY_AT_MOST, {.uplo = GENERAL}, .alpha.re = bound},
              NO_INPUT, flags);
    reduce(graph, SUM, SUM, whole_matrix(flags), total);
    const bool fetched = fetch(graph, word_of(total, 0), &sum);
    *count = (int64_t)creal(sum);
    return fetched;
}
