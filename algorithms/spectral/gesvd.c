/* A = Q B P^H and B = X S Y^T, so U = Q X and V = P Y. */
#include "algorithms/spectral/svd.h"

#include "algorithms/family.h"
#include "algorithms/norms.h"
#include "algorithms/spectral/gebrd.h"
#include "algorithms/workspace.h"

static void deliver(struct graph *graph, const struct bidiagonal_q *q, struct view z,
                    struct view out)
{
    const struct scope scope = scope_open(graph);
    const struct view result = views_overlap(out, q->reflectors) ? workspace_like(graph, out) : out;
    complete_vectors(graph, q, z, result);
    put_back(graph, result, out);
    scope_close(graph, scope);
}

static void deliver_side(struct graph *graph, const struct spectrum *spectrum, bool left,
                         const struct bidiagonal_q *q, struct view out)
{
    const struct scope scope = scope_open(graph);
    if (out.storage)
        deliver(graph, q, vectors_of(graph, spectrum, left, span(0, spectrum->values.rows)), out);
    scope_close(graph, scope);
}

/* The sides share their Z, and the second merges wait behind a check of the first, which cannot
 * fail. */
static void deliver_in_turn(struct graph *graph, const struct spectrum *spectrum,
                            const struct bidiagonal_factors *f, struct view u, struct view v)
{
    const struct span all = span(0, spectrum->values.rows);
    const struct view room = room_for_vectors(graph, spectrum, all.end),
                      z = vectors_in(graph, spectrum, true, all, room);
    struct gate merged = gate_open(graph, FORGIVING);
    check_bound(graph,
                (struct entry_rule){ENTRY_FLAG_BEYOND, {.uplo = GENERAL}, .alpha.re = INFINITY},
                rows_at(z, span(0, 1)));
    gate_branch(graph, &merged, IF_PASSED);
    deliver(graph, &f->q, z, u);
    deliver(graph, &f->p, vectors_in(graph, spectrum, false, all, room), v);
    gate_close(graph, &merged);
}

static void solve_in_two_stages(struct graph *graph, struct scaled_square a, struct view factor,
                                const struct bidiagonal_factors *f, struct view s, struct view u,
                                struct view v)
{
    const enum precision precision = precision_of(a.view);
    const struct view b = gebrd_square(graph, a, f);
    const struct spectrum spectrum =
        bidiagonal_values(graph, precision, (struct sides){v.storage, u.storage}, AT_ROUNDING, b);
    const bool in_turn = u.storage && v.storage &&
                         blocking_for(graph->plan, precision, a.view.cols).sides_take_turns;
    /* Bisection takes long on a few threads of a GPU, so it runs beside U's products. V comes last,
     * as it may overwrite U's reflectors. */
    if (!in_turn)
        deliver_side(graph, &spectrum, true, &f->q, u);
    bisect_small_values(graph, b, &spectrum);
    lacpy(graph, GENERAL, unscaled_values(graph, precision_of(s), &spectrum, factor), s);
    if (in_turn)
        deliver_in_turn(graph, &spectrum, f, u, v);
    else
        deliver_side(graph, &spectrum, false, &f->p, v);
}

struct decomposition svd_in_one_stage(struct graph *graph, struct scaled_square a,
                                      bool with_vectors)
{
    const enum precision precision = precision_of(a.view);
    const int64_t n = a.view.cols, width = (with_vectors ? 3 : 1) * n;
    const struct view squares = workspace(graph, precision, n, width, n, width),
                      copy = cols_at(squares, span(0, n));
    const struct decomposition d = {workspace(graph, real_precision(precision), n, 1, n, 1),
                                    with_vectors ? cols_at(squares, span(n, 2 * n)) : NO_INPUT,
                                    with_vectors ? cols_at(squares, span(2 * n, 3 * n)) : NO_INPUT};
    lacpy(graph, a.uplo, a.view, copy);
    if (a.factor.storage)
        apply(graph, ENTRY_MULTIPLY, a.factor, copy);
    task_gesdd(graph, copy, d.values, d.u, d.vt);
    return d;
}

/* If LAPACK's iteration should not converge, two stages take over. */
static void try_one_stage(struct graph *graph, struct view a, struct view factor, struct view s,
                          struct view u, struct view v)
{
    struct bidiagonal_q q = {0};
    if (a.rows > a.cols)
        q = (struct bidiagonal_q){a, .qr = make_qr(graph, a, choose_tree(graph, a))};
    const struct scaled_square square = square_of_matrix(graph, a, factor, &q);
    struct gate attempt = gate_open(graph, FORGIVING);
    const struct decomposition d = svd_in_one_stage(graph, square, u.storage || v.storage);
    gate_branch(graph, &attempt, IF_PASSED);
    apply(graph, ENTRY_DIVIDE, factor, d.values);
    lacpy(graph, GENERAL, d.values, s);
    if (u.storage)
        deliver(graph, &q, d.u, u);
    if (v.storage)
        lacpy(graph, GENERAL, adjoint(d.vt), v);
    gate_branch(graph, &attempt, IF_FAILED);
    if (!is_skipping(graph)) {
        struct bidiagonal_factors f =
            make_bidiagonal_factors(graph, square.view, (struct sides){v.storage, u.storage});
        f.q.reflectors = q.reflectors, f.q.qr = q.qr;
        solve_in_two_stages(graph, square, factor, &f, s, u, v);
    }
    gate_close(graph, &attempt);
}

void gesvd(struct graph *graph, struct view a, struct view s, struct view u, struct view v)
{
    if (a.rows < a.cols) {
        gesvd(graph, adjoint(a), s, v, u);
        return;
    }
    if (a.cols == 0) {
        if (u.storage)
            laset(graph, GENERAL, 0, 1, u);
        return;
    }
    const bool in_one_stage = blocking_for(graph->plan, precision_of(a), a.cols).has_one_stage_svd;
    struct bidiagonal_factors f = {0};
    if (!in_one_stage) {
        f = make_bidiagonal_factors(graph, a, (struct sides){v.storage, u.storage});
        if (u.storage && !views_overlap(u, a))
            keep_panels_in(graph, &f.q.square, u);
        if (v.storage && !views_overlap(v, a))
            keep_panels_in(graph, &f.p.square, v);
    }
    const struct view factor = unit_factor_of(graph, whole_matrix(a));
    struct gate finite = if_regular(graph, NOT_FINITE, factor);
    if (in_one_stage)
        try_one_stage(graph, a, factor, s, u, v);
    else
        solve_in_two_stages(graph, square_of_matrix(graph, a, factor, &f.q), factor, &f, s, u, v);
    gate_close(graph, &finite);
}

/* Its tiles are tall, as the QR that comes first sees them, unless the rest is most of the work. */
static struct cost cost_of_svd(const struct request *r)
{
    const int64_t rows = max64(r->m, r->n), cols = min64(r->m, r->n);
    const double m = (double)rows, n = (double)cols, k = (double)r->k, qr = m > n ? 2 * m - n : 0;
    const bool is_tall = rows / 4 >= cols;
    return (struct cost){is_tall ? TALL_QR : SPECTRAL,
                         n * n * (qr + 8 * n / 3) + n * k * (2 * qr + 11 * n),
                         .steps = 80 * n,
                         .workspace = 4 * n * (is_tall ? n : m),
                         .results = 2 * m * n,
                         .lapack_passes = 64,
                         rows,
                         cols,
                         .needs_company = true};
}

const struct family svd_family = {"gesvd gesdd gelsd gebrd", cost_of_svd};
