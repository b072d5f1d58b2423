/* Norms and determinants: each column is reduced down its tiles, and then the columns are merged.
 */
#include "algorithms/norms.h"

#include "algorithms/workspace.h"

struct view accumulators(tegula_sequence *seq, int64_t count, int64_t per_tile)
{
    return workspace(seq, DOUBLE, ACCUMULATOR_WORDS, count, ACCUMULATOR_WORDS, per_tile);
}

static void reduce_columns(tegula_sequence *seq, enum reduction_kind kind, struct view a,
                           struct region region, struct view sums)
{
    const struct axis rows = rows_of(a), cols = merge(cols_of(a), cols_of(sums));
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows) {
            const struct region here = {region.uplo, region.diagonal, i.start, j.start};
            if (reaches(region, i, j))
                task_reduce(seq, kind, here, at(a, i, j), cols_at(sums, j));
        }
    }
}

static void merge_columns(tegula_sequence *seq, enum reduction_kind kind, struct view sums,
                          struct view total)
{
    const struct axis cols = cols_of(sums);
    FOR_SPANS(j, cols)
        task_merge(seq, kind, cols_at(sums, j), total);
}

void reduce(tegula_sequence *seq, enum reduction_kind kind, enum reduction_kind across,
            struct structured a, struct view total)
{
    const struct view sums = accumulators(seq, a.view.cols, cols_of(a.view).grid[0].period);
    reduce_columns(seq, kind, a.view, a.region, sums);
    if (a.mirrored)
        reduce_columns(seq, kind, transpose(a.view),
                       region_of(flip(a.region.uplo), WITHOUT_DIAGONAL), sums);
    merge_columns(seq, across, sums, total);
}

void norm(tegula_sequence *seq, enum norm which, struct structured a, struct view result)
{
    const struct view total = accumulators(seq, 1, 1);
    if (which == INFINITY_NORM) {
        a.view = transpose(a.view);
        a.region.uplo = flip(a.region.uplo);
    }
    if (which == FROBENIUS_NORM) {
        reduce(seq, SQUARES, SQUARES, a, total);
        apply(seq, ENTRY_ROOT_OF_SQUARES, total, result);
    } else {
        reduce(seq, which == MAX_NORM ? LARGEST : SUM, LARGEST, a, total);
        lacpy(seq, GENERAL, word_of(total, 0), result);
    }
}

static struct view multiply_diagonal(tegula_sequence *seq, struct view a)
{
    const struct view total = accumulators(seq, 1, 1);
    reduce(seq, DETERMINANT, DETERMINANT,
           (struct structured){a, region_of(GENERAL, ONLY_DIAGONAL), false}, total);
    return total;
}

void cholesky_log_determinant(tegula_sequence *seq, struct view l, struct view result)
{
    geadd(seq, region_of(GENERAL, WITH_DIAGONAL), 2, word_of(multiply_diagonal(seq, l), 0), 0,
          result);
}

/* Incremental pivoting has pivots for each tile of L, which count from that tile's top. */
static void count_swaps(tegula_sequence *seq, struct view a, const struct lu *lu, struct view total)
{
    if (!lu->nb) {
        reduce(seq, SWAPS, SWAPS, whole_matrix(lu->pivots), total);
        return;
    }
    const struct axis d = regular(a.rows, lu->nb);
    FOR_SPANS(k, d)
        FOR_SPANS_IN(i, d, k.start, a.rows)
            task_reduce(seq, SWAPS, region_of(GENERAL, WITH_DIAGONAL), pivots_at(lu, i, k), total);
}

void lu_log_determinant(tegula_sequence *seq, struct view a, const struct lu *lu,
                        struct view result, struct view sign)
{
    const struct view total = multiply_diagonal(seq, a);
    count_swaps(seq, a, lu, total);
    lacpy(seq, GENERAL, word_of(total, 0), result);
    apply(seq, ENTRY_PHASE, total, sign);
}
