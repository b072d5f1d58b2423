#include "algorithms/scalars.h"

#include "scheduler/graph/fetch.h"

struct view scalar_workspace(struct graph *graph, enum precision precision)
{
    return workspace(graph, precision, 1, 1, 1, 1);
}

struct view constant(struct graph *graph, enum precision precision, double complex value)
{
    const struct view scalar = scalar_workspace(graph, precision);
    laset(graph, GENERAL, value, value, scalar);
    return scalar;
}

struct gate gate_on_zero(struct graph *graph, struct view scalar)
{
    const struct gate gate = gate_open(graph, FORGIVING);
    check_diagonal(graph, ZERO_DIAGONAL, scalar);
    return gate;
}

bool fetch(struct graph *graph, struct view scalar, double complex *value)
{
    union {
        float single[2];
        double twice[2];
        int32_t narrow;
        int64_t wide;
    } entry = {.twice = {0}};
    int64_t row = 0, col = 0;
    struct datum *tile = is_abandoned(graph) ? NULL : first_tile(scalar, &row, &col);
    if (!tile || !fetch_entries(graph, tile, row, col, 1, &entry))
        return false;
    const struct block block = {
        .data = (char *)&entry, .precision = precision_of(scalar), .conjugated = scalar.conjugated};
    const struct number z = entry_get(&block, 0, 0);
    *value = __builtin_complex(z.re, z.im);
    return true;
}

const double *fetch_rows(struct graph *graph, const struct view rows[], int count)
{
    const int64_t length = rows->cols, total = count * length;
    const struct view all = workspace_on_rank(graph, DOUBLE, total, 1, 0);
    double *values = scope_memory(graph, total, sizeof *values);
    for (int k = 0; k < count; k++)
        lacpy(graph, GENERAL, transpose(rows[k]), rows_at(all, span(k * length, (k + 1) * length)));
    return !is_abandoned(graph) && fetch_entries(graph, all.storage->tiles, 0, 0, total, values)
               ? values
               : NULL;
}
