#include "algorithms/emulation.h"

#include "algorithms/workspace.h"
#include "codelets/moduli.h"

/* In a tile of planes, which bounds a task's time and the pieces in which they are freed. */
enum { MOST_VECTORS = 16384 };

static bool is_forced(const struct graph *graph)
{
    return graph->plan->emulation >= EMULATE_ALWAYS;
}

/* In a distributed graph all ranks must answer alike, since their steps follow from it. The
 * products themselves are local. */
static bool can_multiply(const struct graph *graph, struct view c)
{
    if (graph->distributed)
        return c.storage->is_grid;
    return !integer_products_are_refused &&
           (!graph->hints.is_local || is_forced(graph) || count_gpus(graph->context.machine) > 0);
}

static bool is_allowed(const struct graph *graph, struct view c)
{
    return graph->plan->emulation != EMULATE_NEVER && !is_single(precision_of(c)) &&
           can_multiply(graph, c) && !graph->hints.stays_native && !is_abandoned(graph) &&
           c.rows > 0 && c.cols > 0;
}

/* As large as one rank's part of it. */
static struct view part_of(const struct graph *graph, struct view c)
{
    if (!graph->distributed)
        return c;
    const int64_t down = min64(row_period(c), graph->plan->ranks);
    return at(c, span(0, divide_up(c.rows, down)),
              span(0, divide_up(c.cols, graph->plan->ranks / down)));
}

/* Each column of tiles may have a guard of its own. */
static struct product_shape shape_of(bool is_guarded, struct view c, int64_t terms)
{
    const struct axis cols = cols_of(c);
    return (struct product_shape){precision_of(c),
                                  is_guarded,
                                  c.rows,
                                  c.cols,
                                  terms,
                                  min64(c.rows, rows_of(c).grid[0].period) *
                                      min64(c.cols, cols.grid[0].period),
                                  .waits = count_spans(&cols) - 1};
}

static int64_t bytes_of_planes(struct view c, int64_t vectors, int64_t terms)
{
    return vectors * plane_length(terms) * basis_for(is_complex(precision_of(c)), true)->planes;
}

/* What the GPUs must hold of a matrix, if it is not there for good. */
static int64_t bytes_to_hold(struct view a, struct view counted)
{
    const struct layout *l = &a.storage->layout;
    return a.storage->needs_its_gpu || a.storage == counted.storage
               ? 0
               : l->rows * l->cols * entry_size(l->precision);
}

/* Tasks run in any order, so all planes of the call so far may be there at once. Ranks are at most
 * three steps apart. */
static bool has_room(struct graph *graph, struct view a, struct view b, struct view c,
                     int64_t bytes)
{
    const struct plan *plan = graph->plan;
    const int64_t halves = graph->hints.on_triangle ? 2 : 1;
    if (plan->ranks)
        return has_room_for_planes(plan, 3 * bytes,
                                   min64(plan->gpu_bytes / halves, plan->band_bytes) / plan->ranks);
    return has_room_for_planes(plan, bytes + graph->bytes_of_planes,
                               bytes_to_hold(a, c) + bytes_to_hold(b, c) +
                                   bytes_to_hold(c, NO_INPUT) / halves);
}

bool is_emulated(struct graph *graph, bool is_guarded, struct view a, struct view b, struct view c)
{
    if (!is_allowed(graph, c) || a.cols == 0)
        return false;
    const struct view part = part_of(graph, c);
    return is_forced(graph) ||
           (gains_by_emulation(graph->plan,
                               shape_of(is_guarded, part, min64(a.cols, MOST_TERMS))) &&
            has_room(graph, a, b, c,
                     bytes_of_planes(
                         c, graph->distributed ? part.rows + part.cols : a.rows + b.cols, a.cols)));
}

bool choose_emulation(struct graph *graph, bool is_guarded, struct view a, struct view b,
                      bool passing, struct view c)
{
    if (graph->distributed || !is_emulated(graph, is_guarded, a, b, c))
        return false;
    graph->bytes_of_planes += bytes_of_planes(c, a.rows + (passing ? 0 : b.cols), a.cols);
    return true;
}

static struct grid_of_cuts finest_grid(struct axis axis)
{
    struct grid_of_cuts finest = axis.grid[0];
    for (int g = 1; g < axis.grids; g++)
        finest = axis.grid[g].period < finest.period ? axis.grid[g] : finest;
    return finest;
}

/* Spans of at most `depth`, which are whole tiles where they can be. */
static struct axis deepened(struct axis axis, int64_t depth)
{
    const struct grid_of_cuts grid = finest_grid(axis);
    if (grid.period > depth)
        return regular(axis.length, depth);
    return (struct axis){axis.length, 1, {{depth / grid.period * grid.period, grid.phase}}};
}

struct axis fused_panels(struct graph *graph, bool is_guarded, struct axis panels, struct view c)
{
    if (!is_allowed(graph, c))
        return panels;
    if (is_forced(graph))
        return deepened(panels, min64(3 * finest_grid(panels).period, MOST_TERMS));
    c = part_of(graph, c);
    const int64_t depth = depth_for_emulation(graph->plan, shape_of(is_guarded, c, 0));
    return depth > 0 && has_room(graph, c, c, c, bytes_of_planes(c, c.rows + c.cols, depth))
               ? deepened(panels, depth)
               : panels;
}

/* The tests get several runs from small tiles. */
struct axis runs_of(const struct graph *graph, struct axis terms)
{
    const int64_t depth =
        is_forced(graph) ? min64(3 * finest_grid(terms).period, MOST_TERMS) : MOST_TERMS;
    if (terms.length <= depth)
        return regular(terms.length, depth);
    const int64_t even = divide_up(terms.length, divide_up(terms.length, depth));
    return regular(terms.length, min64(depth, plane_length(even)));
}

static bool arrives_from_host(struct view a)
{
    return a.storage->wraps && !a.storage->needs_its_gpu;
}

/* Floating point begins with the first tiles, but integers only when all of the first run is there.
 */
bool repays_its_upload(struct graph *graph, struct view a, struct view b, struct view c)
{
    const int64_t vectors = (arrives_from_host(a) ? a.rows : 0) +
                            (arrives_from_host(b) && b.storage != a.storage ? b.cols : 0);
    if (is_forced(graph) || vectors == 0 || !is_emulated(graph, true, a, b, c))
        return true;
    struct product_shape run = shape_of(true, c, min64(a.cols, MOST_TERMS));
    run.arriving = vectors * run.terms * entry_size(precision_of(c)) / divide_up(a.cols, run.terms);
    run.arriving *= b.storage == a.storage ? 2 : 1; /* a triangle has half the work */
    return gains_by_emulation(graph->plan, run);
}

bool is_worth_its_planes(struct graph *graph, struct view c)
{
    return is_forced(graph) ||
           (is_allowed(graph, c) &&
            gains_much_by_emulation(graph->plan, shape_of(true, c, min64(c.rows, MOST_TERMS))));
}

struct axis fused_terms(struct graph *graph, struct view a, struct view b, struct view c)
{
    const struct axis terms = merge(cols_of(a), rows_of(b));
    return is_emulated(graph, true, a, b, c) ? runs_of(graph, terms) : terms;
}

struct planes_of_factor convert_factor(struct graph *graph, struct view vectors, bool is_guarded)
{
    struct planes_of_factor x = {basis_for(is_complex(precision_of(vectors)), is_guarded),
                                 merge(cols_of(vectors), regular(vectors.cols, MOST_VECTORS)),
                                 workspace_along(graph, DOUBLE, cols_of(vectors)), NULL};
    const int64_t height = x.basis->planes * plane_length(vectors.rows) / entry_size(INTEGER);
    x.planes = scope_memory(graph, count_spans(&x.vectors), sizeof *x.planes);
    struct view *next = x.planes;
    FOR_SPANS_IN(j, x.vectors, 0, next ? vectors.cols : 0) {
        *next = workspace(graph, INTEGER, height, length_of(j), height, length_of(j));
        task_residues(graph, x.basis, cols_at(vectors, j),
                      (struct residues){*next++, rows_at(x.units, j), false});
    }
    return x;
}

struct residues residues_at(const struct planes_of_factor *x, struct span vectors, bool conjugated)
{
    const struct view *planes = x->planes;
    struct span within = vectors;
    for (; within.start >= planes->cols; planes++)
        within = span(within.start - planes->cols, within.end - planes->cols);
    return (struct residues){cols_at(*planes, within), rows_at(x->units, vectors), conjugated};
}
