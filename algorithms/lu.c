/* P A = L U with partial pivoting, a column of tiles at a time: factor the panel; then, in each
 * later column, swap rows, solve for U's tile and update the tiles below. Every row that a step
 * swaps goes to or comes from the step's top tile. */
#include "algorithms/lu.h"

#include "algorithms/emulation.h"
#include "algorithms/family.h"
#include "algorithms/swaps.h"
#include "algorithms/update.h"
#include "algorithms/workspace.h"
#include "tiles/share.h"

/* Applies the factored columns k to later ones, which may have had their swaps already. */
static void eliminate(struct graph *graph, struct view a, struct view pivots, struct span k,
                      struct span later)
{
    const struct axis cols = columns_to_take(graph, a);
    const struct span below = span(k.start, a.rows), rest = span(k.end, a.rows);
    const struct scope scope = scope_open(graph);
    const struct multiplier l = multiplier_for(graph, at(a, rest, k), at(a, rest, later));
    FOR_SPANS_IN(j, cols, later.start, later.end) {
        if (pivots.storage)
            swap_rows(graph, false, rows_at(pivots, k), k.start, k.start, at(a, below, j));
        solve_within_step(graph, LOWER, UNIT, 1, at(a, k, k), at(a, k, j));
        update_by(graph, -1, &l, at(a, k, j), 1, at(a, rest, j));
    }
    scope_close(graph, scope);
}

/* Gives L's columns j the swaps of later ones. */
static void catch_up(struct graph *graph, struct view a, struct view pivots, struct span j,
                     struct span later)
{
    if (length_of(later) > 0)
        swap_rows(graph, false, rows_at(pivots, later), later.start, later.start,
                  at(a, span(later.start, a.rows), j));
}

/* A panel at a time, or in halves if the product between those is emulated. */
static void factor_columns(struct graph *graph, struct view a, struct view pivots,
                           const struct axis *d, struct span step)
{
    const struct span half = first_half(d, step), other = span(half.end, step.end),
                      below = span(half.end, a.rows),
                      k = is_emulated(graph, true, at(a, below, half), at(a, half, other),
                                      at(a, below, other))
                              ? half
                              : span_after(d, step.start, step.end),
                      later = span(k.end, step.end);
    if (length_of(later) == 0) {
        task_getrf(graph, at(a, span(k.start, a.rows), k), rows_at(pivots, k), k.start);
        return;
    }
    factor_columns(graph, a, pivots, d, k);
    eliminate(graph, a, pivots, k, later);
    factor_columns(graph, a, pivots, d, later);
    catch_up(graph, a, pivots, k, later);
}

/* Whether one task is quicker than steps for the part from the diagonal entry `first` on. */
static bool ends_at_once(const struct graph *graph, struct view a, int64_t first)
{
    return max64(a.rows, a.cols) - first <= graph->plan->lu_at_once && joined(graph, a).is_joined;
}

static void factor_step(struct graph *graph, struct view a, struct view pivots,
                        const struct axis *d, struct span step)
{
    HINT(graph, .are_awaited = true);
    if (ends_at_once(graph, a, step.start))
        task_getrf(graph, joined(graph, at(a, span(step.start, a.rows), step)),
                   rows_at(pivots, step), step.start);
    else
        factor_columns(graph, a, pivots, d, step);
}

/* On streams the last quarter of the steps leaves the GPU time to spare. So in each of them a few
 * of L's columns, from `first` on, take the swaps so far. Returns the first that has not. */
static int64_t catch_up_early(struct graph *graph, struct view a, struct view pivots,
                              const struct axis *d, struct span step, int64_t first,
                              int64_t **swapped)
{
    enum { PART = 4 };
    if (!joined(graph, a).is_joined || step.end == d->length ||
        PART * (d->length - step.end) > d->length)
        return first;
    FOR_SPANS_IN(j, *d, first, step.start) {
        if (j.start >= first + PART * length_of(step))
            return j.start;
        catch_up(graph, a, pivots, j, span(**swapped, step.end));
        *(*swapped)++ = step.end;
    }
    return max64(first, step.start);
}

/* Of the steps that begin with `left`. */
static struct axis steps_for(struct graph *graph, struct view a, const struct axis *d,
                             struct span left)
{
    return ends_at_once(graph, a, left.start)
               ? regular(d->length, d->length)
               : fused_panels(graph, true, *d, trailing(a, left.start));
}

static void advance(struct graph *graph, struct view a, struct view pivots, const struct axis *d,
                    struct span step)
{
    factor_step(graph, a, pivots, d, step);
    const struct span rest =
        span(step.end + apart_columns(graph, length_of(step),
                                      at(a, span(step.start, a.rows), span(step.end, a.cols))),
             a.cols);
    eliminate(graph, a, pivots, step, span(step.end, rest.start));
    if (length_of(rest) > 0)
        eliminate(graph, joined(graph, a), pivots, step, rest);
    FOR_SPANS_IN(k, *d, step.start, step.end)
        task_check_diagonal(graph, ZERO_PIVOT, at(a, k, k), k.start);
}

/* L's columns take the later steps' swaps last, when nothing reads them any more. */
static void factor_locally(struct graph *graph, struct view a, struct view pivots,
                           const struct axis *d)
{
    int64_t *swapped = scope_memory(graph, count_spans(d), sizeof *swapped), *next = swapped,
            *next_early = swapped, early = 0;
    if (!swapped)
        return;
    FOR_STEPS(step, left, d->length, steps_for(graph, a, d, left)) {
        advance(graph, a, pivots, d, step);
        FOR_SPANS_IN(k, *d, step.start, step.end)
            *next++ = step.end;
        early = catch_up_early(graph, a, pivots, d, step, early, &next_early);
    }
    FOR_SPANS(j, *d)
        catch_up(graph, a, pivots, j, span(*swapped++, d->length));
}

/* The earlier bands' steps pass over this one first. L takes each step's swaps at once, so that
 * their messages travel while there is other work. */
static void factor_band(struct graph *graph, struct view a, struct view pivots,
                        const struct axis *d, struct span band)
{
    const int64_t done = min64(band.start, d->length);
    laswp(graph, false, rows_at(pivots, span(0, done)), 0, cols_at(a, band));
    FOR_STEPS(step, left, done,
              fused_panels(graph, true, *d, at(a, span(left.start, a.rows), band))) {
        eliminate(graph, a, NO_INPUT, step, band);
        end_step(graph);
    }
    a = cols_at(a, span(0, band.end));
    for (struct span left = span(done, min64(band.end, d->length)); length_of(left) > 0;) {
        const struct span step =
            take_span((struct axis[]){steps_for(graph, a, d, left)}, false, &left);
        advance(graph, a, pivots, d, step);
        catch_up(graph, a, pivots, span(0, step.start), step);
        end_step(graph);
    }
}

static void getrf_partial(struct graph *graph, struct view a, struct view pivots)
{
    const struct axis d = merge(diagonal_of(a), rows_of(pivots));
    if (!graph->distributed)
        factor_locally(graph, a, pivots, &d);
    else
        FOR_BANDS(band, graph, a, a.rows)
    factor_band(graph, a, pivots, &d, band);
}

struct lu getrf(struct graph *graph, enum pivoting pivoting, struct view a, struct view pivots)
{
    if (pivoting == INCREMENTAL)
        return getrf_incpiv(graph, a);
    struct axis diagonal = cols_of(a);
    diagonal.length = min64(a.rows, a.cols);
    pivots = pivots.storage ? pivots : workspace_along(graph, INTEGER, diagonal);
    getrf_partial(graph, a, pivots);
    return (struct lu){.pivots = pivots};
}

void laswp(struct graph *graph, bool backward, struct view pivots, int64_t first, struct view a)
{
    const struct axis steps =
        row_period(a) > 1 ? rows_of(pivots) : regular(pivots.rows, max64(1, pivots.rows));
    for (struct span left = span(0, pivots.rows); length_of(left) > 0; end_step(graph)) {
        const struct span k = take_span(&steps, backward, &left);
        swap_rows(graph, backward, rows_at(pivots, k), first + k.start, 0, a);
    }
}

void eliminate_by_lu(struct graph *graph, int trans, struct view a, const struct lu *lu,
                     struct view b)
{
    if (lu->nb) {
        eliminate_incpiv(graph, trans, a, lu, b);
    } else if (trans == 'N') {
        laswp(graph, false, lu->pivots, 0, b);
        trsm(graph, LEFT, LOWER, UNIT, 1, a, b);
    } else {
        trsm(graph, LEFT, UPPER, UNIT, 1, through(trans, a), b);
        laswp(graph, true, lu->pivots, 0, b);
    }
}

void getrs(struct graph *graph, int trans, struct view a, const struct lu *lu, struct view b)
{
    if (trans == 'N')
        eliminate_by_lu(graph, trans, a, lu, b);
    trsm(graph, LEFT, trans == 'N' ? UPPER : LOWER, NON_UNIT, 1, through(trans, a), b);
    if (trans != 'N')
        eliminate_by_lu(graph, trans, a, lu, b);
}

struct lu gesv(struct graph *graph, enum pivoting pivoting, struct view a, struct view pivots,
               struct view b)
{
    struct gate factored = gate_open(graph, STRICT);
    const struct lu lu = getrf(graph, pivoting, a, pivots);
    gate_branch(graph, &factored, IF_PASSED);
    getrs(graph, 'N', a, &lu, b);
    gate_close(graph, &factored);
    return lu;
}

/* L^-1 is lower too, so each strip of its rows ends with the diagonal. */
void solve_for_inverse(struct graph *graph, struct view a, const struct lu *lu, struct view x)
{
    enum { STRIPS = 8, LOWEST = 512 };
    const struct axis strips = regular(a.rows, round_up(divide_up(a.rows, STRIPS), LOWEST));
    laset(graph, GENERAL, 0, 1, x);
    FOR_SPANS(k, strips) {
        const struct span left = span(0, k.end), below = span(k.end, a.rows);
        trsm(graph, LEFT, LOWER, UNIT, 1, at(a, k, k), at(x, k, left));
        update(graph, -1, at(a, below, k), at(x, k, left), 1, at(x, below, left));
    }
    trsm(graph, LEFT, UPPER, NON_UNIT, 1, a, x);
    laswp(graph, true, lu->pivots, 0, transpose(x));
}

/* A^-1 = U^-1 L^-1 P, so its adjoint is the eliminations' adjoint times U^-H. */
void getri(struct graph *graph, enum if_singular if_singular, struct view a, const struct lu *lu)
{
    struct gate regular = if_singular == UNCHANGED ? if_regular(graph, ZERO_DIAGONAL, a) : NO_GATE;
    const struct view l = workspace_like(graph, a);
    lacpy(graph, LOWER, a, l);
    trtri(graph, UNDEFINED, NON_UNIT, adjoint(a));
    scale(graph, region_of(LOWER, WITHOUT_DIAGONAL), 0, a);
    eliminate_by_lu(graph, 'C', l, lu, adjoint(a));
    gate_close(graph, &regular);
}

FAMILY(lu, "getrf gesv", TALL_LU,
       .flops = fmin(m, n) * (m * n - fmin(m, n) * fmin(m, n) / 3) + 2 * n * n * k,
       .steps = 7 * fmin(m, n), .lapack_passes = 4);
FAMILY(lu_solve, "getrs", request->gpus &&k <= FEW_VECTORS ? ONE_PASS : SQUARE,
       .flops = 2 * n * n * k, .steps = n);
