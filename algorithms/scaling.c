#include "algorithms/scaling.h"

#include "algorithms/scalars.h"

struct column_sizes column_sizes(struct graph *graph, struct structured a)
{
    const struct view sizes = column_accumulators(graph, SIZES, a);
    return (struct column_sizes){word_of(sizes, 0), word_of(sizes, 1)};
}

struct view column_lengths(struct graph *graph, struct structured a)
{
    const struct view lengths = one_tile(graph, DOUBLE, 1, a.view.cols);
    if (a.view.rows > 0)
        apply(graph, ENTRY_ROOT_OF_SQUARES,
              in_one_tile(graph, column_accumulators(graph, SQUARES, a)), lengths);
    return lengths;
}

void to_balancing_factors(struct graph *graph, enum precision precision, int root,
                          struct view sizes)
{
    entrywise(graph,
              (struct entry_rule){ENTRY_BALANCING_FACTOR,
                                  {.uplo = GENERAL},
                                  .alpha.re = is_single(precision) ? 0x1p110 : 0x1p990,
                                  .seed = (uint64_t)root},
              NO_INPUT, sizes);
}

/* Either factor alone might take X out of range. */
void unscale_solution(struct graph *graph, struct view a_factor, struct view b_factors,
                      int64_t x_rows, struct view b)
{
    apply(graph, ENTRY_DIVIDE, b_factors, rows_at(b, span(x_rows, b.rows)));
    apply(graph, ENTRY_RECIPROCAL, NO_INPUT, b_factors);
    apply(graph, ENTRY_MULTIPLY, a_factor, b_factors);
    apply(graph, ENTRY_MULTIPLY, b_factors, rows_at(b, span(0, x_rows)));
}

/* Cores would take these passes for what lies in host memory, and hold the GPU up. */
static bool is_all_resident(struct graph *graph, struct view a)
{
    const struct task_position position = position_of(graph, 0, a);
    return is_resident(graph, &position);
}

struct rescaled rescale_extremes(struct graph *graph, enum side side, struct view c)
{
    HINT(graph, .stays_on_gpu = is_all_resident(graph, c));
    const struct view a = side == LEFT ? c : transpose(c),
                      factors = column_sizes(graph, whole_matrix(a)).largest;
    entrywise(graph,
              (struct entry_rule){ENTRY_RANGE_FACTOR,
                                  {.uplo = GENERAL},
                                  .alpha.re = largest_number(precision_of(a)) / HEADROOM,
                                  .beta.re = least_safe(precision_of(a))},
              NO_INPUT, factors);
    apply(graph, ENTRY_MULTIPLY, factors, joined(graph, a));
    return (struct rescaled){joined(graph, a), factors};
}

void undo_rescaling(struct graph *graph, enum uplo uplo, struct rescaled c)
{
    HINT(graph, .stays_on_gpu = is_all_resident(graph, c.vectors));
    entrywise(graph, (struct entry_rule){ENTRY_DIVIDE, .region.uplo = uplo}, c.factors, c.vectors);
}
