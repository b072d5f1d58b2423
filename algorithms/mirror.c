#include "algorithms/mirror.h"

#include "scheduler/graph/fetch.h"

struct mirror mirror_of_zeros(struct graph *graph, enum precision precision, int64_t rows,
                              int64_t cols)
{
    const struct view all = workspace(graph, precision, max64(1, rows), max64(1, cols), rows, cols);
    struct mirror m = {at(all, span(0, rows), span(0, cols)),
                       {NULL, rows, cols, max64(1, rows), .precision = precision}};
    if (!is_abandoned(graph)) {
        all.storage->tiles->blank = false;
        m.block.data = all.storage->tiles->home.data;
        m.block.ld = all.storage->tiles->home.ld;
    }
    return m;
}

struct mirror mirror_of(struct graph *graph, struct view a)
{
    struct mirror m = mirror_of_zeros(graph, precision_of(a), a.rows, a.cols);
    if (a.rows == 0 || a.cols == 0)
        return m;
    const struct scope scope = scope_open(graph);
    const struct view tile = workspace(graph, precision_of(a), a.rows, a.cols, a.rows, a.cols);
    lacpy(graph, GENERAL, a, tile);
    if (is_abandoned(graph) ||
        !fetch_tile(graph, tile.storage->tiles, &m.view.storage->tiles->home))
        m.block.data = NULL;
    scope_close(graph, scope);
    return m;
}

void copy_diagonal(struct graph *graph, bool sets, struct view a, struct view d)
{
    const struct axis tiles = merge(diagonal_of(a), rows_of(d));
    FOR_SPANS(k, tiles)
        task_copy_diagonal(graph, sets, at(a, k, k), rows_at(d, k));
}

struct mirror mirror_of_diagonal(struct graph *graph, struct view a)
{
    const struct view d = workspace(graph, precision_of(a), a.rows, 1, a.rows, 1);
    copy_diagonal(graph, false, a, d);
    return mirror_of(graph, d);
}

double norm_now(struct graph *graph, enum norm which, struct structured a)
{
    const struct scope scope = scope_open(graph);
    const struct view result = scalar_workspace(graph, DOUBLE);
    double complex value = NAN;
    norm(graph, which, a, result);
    fetch(graph, result, &value);
    scope_close(graph, scope);
    return creal(value);
}

void fail_with(struct graph *graph, enum singularity meaning, int64_t info)
{
    task_check_diagonal(graph, meaning, scalar_workspace(graph, DOUBLE), info - 1);
}

bool fetch_largest(struct graph *graph, struct view a, int64_t info, double *largest)
{
    *largest = norm_now(graph, MAX_NORM, whole_matrix(a));
    if (!isfinite(*largest))
        fail_with(graph, NOT_FINITE, info);
    return isfinite(*largest);
}

double scale_into_range(struct graph *graph, struct view a, int64_t info)
{
    const int reach = is_single(precision_of(a)) ? 32 : 320;
    double largest = 0;
    if (!fetch_largest(graph, a, info, &largest))
        return 0;
    const int exponent = largest > 0 ? ilogb(largest) : 0;
    const double factor = ldexp(1, (int)(max64(-reach, min64(exponent, reach)) - exponent));
    scale(graph, region_of(GENERAL, WITH_DIAGONAL), factor, a);
    return factor;
}

void check_range(struct graph *graph, struct view a, int64_t info)
{
    task_check_diagonal(graph, OVERFLOWED, unit_factor_of(graph, whole_matrix(a)), info - 1);
}

void unscale(struct graph *graph, double factor, struct view a)
{
    scale(graph, region_of(GENERAL, WITH_DIAGONAL), 1 / factor, a);
}
