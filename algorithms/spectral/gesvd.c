/* A = Q B P^H and B = X S Y^T, so U = Q X and V = P Y. */
#include "algorithms/spectral/svd.h"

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

/* StarPU would make both sides at once, in twice the workspace. So they share their Z, and the
 * second merges wait behind a check of the first, which cannot fail. */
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
    const struct sides sides = {v.storage, u.storage};
    struct bidiagonal_factors f = make_bidiagonal_factors(graph, a, sides);
    if (u.storage && !views_overlap(u, a))
        keep_panels_in(graph, &f.q.square, u);
    if (v.storage && !views_overlap(v, a))
        keep_panels_in(graph, &f.p.square, v);
    const struct view factor = unit_factor_of(graph, whole_matrix(a));
    struct gate finite = if_regular(graph, NOT_FINITE, factor);

    const struct spectrum spectrum = bidiagonal_values(graph, precision_of(a), sides, AT_ROUNDING,
                                                       gebrd_scaled(graph, a, factor, &f));
    lacpy(graph, GENERAL, unscaled_values(graph, precision_of(s), &spectrum, factor), s);
    /* V comes last, as it may overwrite U's reflectors. */
    if (u.storage && v.storage && graph->kind == STARPU) {
        deliver_in_turn(graph, &spectrum, &f, u, v);
    } else {
        deliver_side(graph, &spectrum, true, &f.q, u);
        deliver_side(graph, &spectrum, false, &f.p, v);
    }
    gate_close(graph, &finite);
}
