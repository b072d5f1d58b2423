/* A = Q R by Householder reflectors, a panel at a time. A step is a list of eliminations: one for
 * each domain, which leaves a triangle at its top, then one for each edge of the tree, which folds
 * a triangle into another. Each is applied to the columns on its right. */
#include "algorithms/qr.h"

#include "algorithms/emulation.h"
#include "algorithms/family.h"
#include "algorithms/reflectors.h"
#include "algorithms/scaling.h"
#include "algorithms/workspace.h"
#include "tiles/share.h"

/* `rows` are factored by themselves if `top` is empty, and otherwise folded into it. */
struct elimination {
    struct span top, rows, cols;
    enum uplo shape;
    struct cyclic_rows cyclic; /* of `rows` */
    struct view t;
};

/* With one-tile domains on a flat tree, squares are folded in directly, as PLASMA does. */
static bool folds_squares(struct reduction_tree tree)
{
    return tree.domain == 1 && !tree.binary;
}

static int64_t count_domains(const struct qr *qr, int64_t rows)
{
    return min64(divide_up(rows, qr->height),
                 qr->tree.interleave ? qr->tree.interleave : INT64_MAX);
}

static int64_t count_eliminations(const struct qr *qr, int64_t rows)
{
    const int64_t domains = count_domains(qr, rows);
    return folds_squares(qr->tree) ? domains : max64(0, 2 * domains - 1);
}

/* The domains that edge number `edge` joins. A binary tree has its edges level by level. */
static void find_edge(struct reduction_tree tree, int64_t domains, int64_t edge, int64_t *into,
                      int64_t *from)
{
    int64_t distance = 1;
    for (int64_t pairs = 0;
         tree.binary && edge >= (pairs = divide_up(domains - distance, 2 * distance));
         distance *= 2)
        edge -= pairs;
    *into = tree.binary ? 2 * distance * edge : 0;
    *from = tree.binary ? *into + distance : edge + 1;
}

static struct elimination elimination(const struct qr *qr, int64_t rows, struct span k,
                                      int64_t index)
{
    const int64_t domains = count_domains(qr, rows - k.start),
                  factored = folds_squares(qr->tree) ? 1 : domains;
    const int64_t height = qr->height;
    int64_t into = 0, from = index;
    if (index >= factored)
        find_edge(qr->tree, domains, index - factored, &into, &from);
    struct elimination e = {
        .cols = k, .shape = index >= factored && !folds_squares(qr->tree) ? UPPER : GENERAL};
    e.rows.start = k.start + from * height;
    e.rows.end = min64(rows, e.rows.start + (e.shape == UPPER ? length_of(k) : height));
    if (index < factored && qr->tree.interleave) {
        e.rows.end = rows;
        e.cyclic = (struct cyclic_rows){height, 0, qr->tree.interleave};
    }
    if (index >= factored)
        e.top = span(k.start + into * height, k.start + into * height + length_of(k));
    else /* the last domain may be lower than the panel is wide */
        e.cols.end = min64(k.end, k.start + length_of(e.rows));
    e.t = at(qr->t, span(index * qr->nb, index * qr->nb + length_of(e.cols)), e.cols);
    return e;
}

static void apply_fold(struct graph *graph, bool adjoint_q, const struct elimination *e,
                       struct view v, struct view top, struct view bottom)
{
    const struct axis cols = cols_of(top);
    const bool skips = has_several_rows(transpose(top)) && is_on_grid(graph, top) &&
                       !have_common_tiles(v, top) && prepare_own_tasks(graph, v, bottom);
    if (skips) {
        spread(graph, e->t, bottom);
        forget_copies(graph, top);
    }
    HINT(graph, .at_output = skips);
    FOR_SPANS(j, cols)
        if (!skips || owns_part_of(cols_at(top, j)) || owns_part_of(cols_at(bottom, j)))
            task_tpmqrt(graph, adjoint_q, e->shape, v, e->t, cols_at(top, j), cols_at(bottom, j));
}

static void apply_to(struct graph *graph, bool adjoint_q, const struct elimination *e,
                     struct view a, struct view c)
{
    if (length_of(e->top) == 0)
        apply_reflectors(graph, adjoint_q, at(a, e->rows, e->cols), e->cyclic, e->t,
                         rows_at(c, e->rows));
    else
        apply_fold(graph, adjoint_q, e, at(a, e->rows, e->cols), rows_at(c, e->top),
                   rows_at(c, e->rows));
}

/* Takes the panels that are applied together to C's columns from `first` on. Only those of one
 * domain can be joined. */
static struct span take_panels(struct graph *graph, const struct qr *qr, bool last,
                               struct span *left, struct view c, int64_t first)
{
    const struct axis panels = regular(left->end, qr->nb);
    const struct view rest =
        at(c, span(last ? left->end : left->start, c.rows), span(min64(first, c.cols), c.cols));
    const struct axis fused = count_eliminations(qr, c.rows) == 1 && !qr->tree.interleave
                                  ? fused_panels(graph, true, panels, rest)
                                  : panels;
    return take_span(fused.grid[0].period > qr->nb ? &fused : &panels, last, left);
}

static void apply_fused(struct graph *graph, bool adjoint_q, struct view v, const struct qr *qr,
                        struct span step, struct view c)
{
    const struct span below = span(step.start, v.rows);
    if (c.cols > 0)
        apply_joined_panels(graph, adjoint_q, at(v, below, step), at(qr->t, span(0, qr->nb), step),
                            rows_at(c, below));
}

/* Q^H of a step is its eliminations from first to last, and Q the reverse. */
static void apply_step(struct graph *graph, bool adjoint_q, struct view v, const struct qr *qr,
                       struct span step, struct view c)
{
    const int64_t count = count_eliminations(qr, v.rows - step.start);
    if (length_of(step) > qr->nb) {
        apply_fused(graph, adjoint_q, v, qr, step, c);
        return;
    }
    for (int64_t index = 0; index < count; index++) {
        const struct elimination e =
            elimination(qr, v.rows, step, adjoint_q ? index : count - 1 - index);
        apply_to(graph, adjoint_q, &e, v, c);
    }
}

/* Where it works, Cholesky QR is several times faster on a GPU than reflecting each column. */
void factor_panel(struct graph *graph, double negligible, struct view panel, struct view t)
{
    const int64_t aspect = panel.cyclic.stride > 1 ? 2 : 1;
    if (panel.cols < graph->plan->cholesky_qr ||
        panel.rows < aspect * panel.cols * max64(1, panel.cyclic.stride)) {
        task_geqrt(graph, negligible, panel, t);
        return;
    }
    struct gate attempt = gate_open(graph, FORGIVING);
    task_cholqr(graph, panel, t);
    gate_branch(graph, &attempt, IF_FAILED);
    task_geqrt(graph, negligible, panel, t);
    gate_close(graph, &attempt);
}

struct reduction_tree choose_tree(const struct graph *graph, struct view a)
{
    /* Each rank factors its own tiles of a panel, if the panels begin where those do. */
    const struct axis rows = rows_of(a);
    if (row_period(a) > 1)
        return (struct reduction_tree){1, true,
                                       rows.grid[0].period == cols_of(a).grid[0].period &&
                                               rows.grid[0].phase == 0
                                           ? row_period(a)
                                           : 0};
    /* Columns of tiles run side by side anyway; domains make up for too few of them. */
    const int64_t nb = cols_of(a).grid[0].period, mt = divide_up(a.rows, nb),
                  nt = max64(1, divide_up(a.cols, nb));
    const int64_t domains = min64(graph->plan->most_domains, mt / (4 * nt));
    const int64_t highest = max64(1, HIGHEST_DOMAIN / nb);
    if (domains < 2 || nt >= graph->plan->most_domains)
        return a.rows <= HIGHEST_DOMAIN ? ONE_DOMAIN : (struct reduction_tree){highest, true, 0};
    return (struct reduction_tree){min64(divide_up(mt, domains), highest), true, 0};
}

struct qr make_qr(struct graph *graph, struct view a, struct reduction_tree tree)
{
    const int64_t tile = cols_of(a).grid[0].period;
    struct qr qr = {tree,
                    max64(1, min64(min64(tile, graph->plan->widest_panel), min64(a.rows, a.cols))),
                    min64(tree.domain, INT32_MAX) * tile,
                    {0}};
    qr.t = workspace(graph, precision_of(a), count_eliminations(&qr, a.rows) * qr.nb,
                     min64(a.rows, a.cols), qr.nb, qr.nb);
    return qr;
}

/* The columns that hold the reflectors, each panel within one column of tiles. */
static struct view reflectors(struct graph *graph, struct view a, const struct qr *qr)
{
    return aligned(graph, cols_at(a, span(0, min64(a.cols, qr->t.cols))), 0, qr->nb);
}

/* Factors panel k of V, and applies it to two sets of columns: V's up to `end`, and the others. */
static void factor_and_apply(struct graph *graph, struct view v, const struct qr *qr, struct span k,
                             int64_t end, struct view others)
{
    for (int64_t index = 0; index < count_eliminations(qr, v.rows - k.start); index++) {
        const struct elimination e = elimination(qr, v.rows, k, index);
        if (length_of(e.top) == 0)
            factor_panel(graph, 0, cyclic_part(at(v, e.rows, e.cols), e.cyclic), e.t);
        else
            task_tpqrt(graph, e.shape, at(v, e.top, k), at(v, e.rows, k), e.t);
        apply_to(graph, true, &e, v, cols_at(v, span(e.cols.end, end)));
        apply_to(graph, true, &e, v, others);
    }
}

/* Scaling a column changes only that column of R. */
static void unscale_r(struct graph *graph, struct view factors, struct view a, struct span j)
{
    const int64_t top = min64(j.start, a.rows);
    if (!factors.storage || length_of(j) == 0)
        return;
    undo_rescaling(graph, GENERAL, (struct rescaled){at(a, span(0, top), j), cols_at(factors, j)});
    undo_rescaling(
        graph, UPPER,
        (struct rescaled){at(a, span(top, min64(j.end, a.rows)), j), cols_at(factors, j)});
}

/* Q^H of V's first columns, on C. */
static void apply_adjoint(struct graph *graph, struct view v, const struct qr *qr, int64_t count,
                          struct view c)
{
    for (struct span left = span(0, count); length_of(left) > 0;) {
        apply_step(graph, true, v, qr, take_panels(graph, qr, false, &left, c, 0), c);
        end_step(graph);
    }
}

/* A's columns have been multiplied by `factors`, unless that is NO_INPUT. In GPU memory that is
 * undone at the end. Columns that must go home are done two steps behind, where no update reads
 * them any more. */
static void factor_scaled(struct graph *graph, struct view a, struct view factors,
                          const struct qr *qr)
{
    const struct view v = reflectors(graph, a, qr), others = cols_at(a, span(v.cols, a.cols));
    const struct axis panels = regular(v.cols, qr->nb);
    struct span earlier = span(0, 0), last = earlier;
    for (struct span left = span(0, 0); left.start < v.cols;) {
        if (length_of(left) == 0) { /* the earlier bands' steps pass over the next */
            left = band_from(graph, v, left.start, v.rows);
            apply_adjoint(graph, v, qr, left.start, cols_at(v, left));
        }
        const struct span step = take_panels(graph, qr, false, &left, a, left.start);
        if (length_of(step) <= qr->nb) {
            factor_and_apply(graph, v, qr, step, left.end, others);
        } else {
            FOR_SPANS_IN(k, panels, step.start, step.end)
                factor_and_apply(graph, v, qr, k, step.end, cols_at(others, span(0, 0)));
            apply_fused(graph, true, v, qr, step, cols_at(v, left));
            apply_fused(graph, true, v, qr, step, others);
        }
        if (!a.storage->needs_its_gpu) {
            unscale_r(graph, factors, v, earlier);
            earlier = last;
            last = step;
        }
        end_step(graph);
    }
    unscale_r(graph, factors, v, span(earlier.start, v.cols));
    unscale_r(graph, factors, a, span(v.cols, a.cols));
    put_back(graph, v, cols_at(a, span(0, v.cols)));
}

void geqrf_into(struct graph *graph, struct view a, const struct qr *qr)
{
    factor_scaled(graph, a, NO_INPUT, qr);
}

struct qr geqrf(struct graph *graph, struct view a, struct reduction_tree tree)
{
    const struct qr qr = make_qr(graph, a, tree);
    factor_scaled(graph, a, rescale_extremes(graph, LEFT, a).factors, &qr);
    return qr;
}

void extract_tau(struct graph *graph, const struct qr *qr, struct view tau)
{
    const struct axis d = merge(regular(tau.rows, qr->nb), rows_of(tau));
    FOR_SPANS(k, d)
        task_extract_tau(graph,
                         at(qr->t, span(k.start % qr->nb, k.start % qr->nb + length_of(k)), k),
                         rows_at(tau, k));
}

struct qr qr_from_tau(struct graph *graph, struct view a, struct view tau)
{
    const struct qr qr = make_qr(graph, a, ONE_DOMAIN);
    const struct view v = reflectors(graph, a, &qr), scalars = aligned(graph, tau, qr.nb, 0);
    const struct axis d = regular(v.cols, qr.nb);
    FOR_SPANS(k, d)
        task_larft(graph, at(v, span(k.start, v.rows), k), rows_at(scalars, k),
                   elimination(&qr, v.rows, k, 0).t);
    return qr;
}

/* Q is the product of all eliminations, first to last. If C began as the identity, a step changes
 * nothing on its left. */
static void apply_q(struct graph *graph, struct view v, const struct qr *qr, bool was_identity,
                    struct view c)
{
    for (struct span left = span(0, v.cols); length_of(left) > 0;) {
        const struct span k = take_panels(graph, qr, true, &left, c, was_identity ? left.end : 0);
        apply_step(graph, false, v, qr, k,
                   cols_at(c, span(was_identity ? min64(k.start, c.cols) : 0, c.cols)));
        end_step(graph);
    }
}

void unmqr(struct graph *graph, enum side side, bool adjoint_q, struct view a, const struct qr *qr,
           struct view c)
{
    if (side == RIGHT) {
        unmqr(graph, LEFT, !adjoint_q, a, qr, adjoint(c));
        return;
    }
    const struct view v = reflectors(graph, a, qr);
    if (!adjoint_q) {
        apply_q(graph, v, qr, false, c);
        return;
    }
    apply_adjoint(graph, v, qr, v.cols, c);
}

void ungqr(struct graph *graph, struct view a, const struct qr *qr, struct view q)
{
    laset(graph, GENERAL, 0, 1, joined(graph, q));
    apply_q(graph, reflectors(graph, a, qr), qr, true, q);
}

void geqrf_with_tau(struct graph *graph, struct view a, struct view tau)
{
    if (max64(a.rows, a.cols) <= graph->plan->qr_at_once && joined(graph, a).is_joined) {
        task_geqrf(graph, joined(graph, a), tau);
        return;
    }
    const struct qr qr = geqrf(graph, a, ONE_DOMAIN);
    extract_tau(graph, &qr, tau);
}

void unmqr_with_tau(struct graph *graph, enum side side, bool adjoint_q, struct view a,
                    struct view tau, struct view c)
{
    const struct qr qr = qr_from_tau(graph, a, tau);
    unmqr(graph, side, adjoint_q, a, &qr, c);
}

void ungqr_with_tau(struct graph *graph, struct view a, struct view tau)
{
    const struct view v = workspace_copy(graph, cols_at(a, span(0, tau.rows)));
    const struct qr qr = qr_from_tau(graph, v, tau);
    ungqr(graph, v, &qr, a);
}

FAMILY(qr, "geqrf gelqf orgqr ungqr orglq unglq gels orthogonalize", TALL_QR,
       .flops = 2 * fmin(m, n) * (m * n - fmin(m, n) * fmin(m, n) / 3) + 4 * m * n * k,
       .steps = 10 * fmin(m, n), .lapack_passes = 16);
FAMILY(qr_product, "ormqr unmqr ormlq unmlq ormtr unmtr ormbr unmbr", SQUARE,
       .flops = (4 * m - 2 * n) * n * k, .steps = n);
