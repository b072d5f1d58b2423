#include "algorithms/spectral/gebrd.h"

#include "algorithms/norms.h"
#include "algorithms/scalars.h"
#include "algorithms/spectral/ge2gb.h"

struct bidiagonal_factors make_bidiagonal_factors(struct graph *graph, struct view a,
                                                  struct sides wanted)
{
    struct bidiagonal_factors f = {
        .q.square = make_two_stage_q(graph, precision_of(a), a.cols, 0, wanted.left),
        .p.square = make_two_stage_q(graph, precision_of(a), a.cols, BAND, wanted.right)};
    if (a.rows > a.cols) {
        f.q.reflectors = a;
        f.q.qr = make_qr(graph, a, choose_tree(graph, a));
    }
    return f;
}

/* The chase works on the adjoint, so its reflectors from the left are P's. */
struct view gebrd_square(struct graph *graph, struct scaled_square a,
                         const struct bidiagonal_factors *f)
{
    const int64_t n = a.view.cols;

    const struct view t = dealt(graph, workspace(graph, DOUBLE, n + 1, 2, n + 1, 2), 0, 0, 0);
    const struct scope scope = scope_open(graph);
    const struct view band = band_workspace(graph, precision_of(a.view), n, TWO_SIDED_ROWS);
    ge2gb(graph, a.uplo, a.view, a.factor, band, &f->q.square, &f->p.square);
    chase_band(graph, band, f->p.square.sweeps, f->q.square.sweeps, t);
    scope_close(graph, scope);
    return t;
}

struct scaled_square square_of_matrix(struct graph *graph, struct view a, struct view factor,
                                      const struct bidiagonal_q *q)
{
    if (a.rows == a.cols)
        return (struct scaled_square){GENERAL, a, factor};
    apply(graph, ENTRY_MULTIPLY, factor, a);
    geqrf_into(graph, a, &q->qr);
    return (struct scaled_square){UPPER, rows_at(a, span(0, a.cols)), constant(graph, DOUBLE, 1)};
}

struct bidiagonal_factors gebrd(struct graph *graph, struct view a, struct view d, struct view e,
                                bool keeps_factors)
{
    const struct view copy = a.rows > a.cols ? workspace_like(graph, a) : a;
    const struct bidiagonal_factors f =
        make_bidiagonal_factors(graph, copy, (struct sides){keeps_factors, keeps_factors});
    if (a.cols == 0)
        return f;
    const struct view factor = unit_factor_of(graph, whole_matrix(a));
    struct gate finite = if_regular(graph, NOT_FINITE, factor);
    put_back(graph, a, copy);

    deliver_diagonals(graph, gebrd_square(graph, square_of_matrix(graph, copy, factor, &f.q), &f),
                      factor, d, e);
    gate_close(graph, &finite);
    return f;
}

void unmbr(struct graph *graph, enum side side, bool adjoint_q, const struct bidiagonal_q *q,
           struct view c)
{
    c = side == LEFT ? c : adjoint(c);
    adjoint_q = adjoint_q == (side == LEFT);
    if (q->reflectors.storage && adjoint_q)
        unmqr(graph, LEFT, true, q->reflectors, &q->qr, c);
    multiply_by_q(graph, LEFT, adjoint_q, &q->square, rows_at(c, span(0, q->square.sweeps.rows)));
    if (q->reflectors.storage && !adjoint_q)
        unmqr(graph, LEFT, false, q->reflectors, &q->qr, c);
}

void complete_vectors(struct graph *graph, const struct bidiagonal_q *q, struct view z,
                      struct view c)
{
    const struct span top = span(0, z.rows), below = span(z.rows, c.rows), first = span(0, z.cols),
                      later = span(z.cols, c.cols);
    if (q->square.sweeps.storage)
        apply_two_stage_q(graph, false, &q->square, z);
    lacpy(graph, GENERAL, z, at(c, top, first));
    laset(graph, GENERAL, 0, 0, at(c, below, first));
    laset(graph, GENERAL, 0, 0, at(c, top, later));
    laset(graph, GENERAL, 0, 1, at(c, below, later));
    if (q->reflectors.storage)
        unmqr(graph, LEFT, false, q->reflectors, &q->qr, c);
}

void ungbr(struct graph *graph, const struct bidiagonal_q *q, struct view c)
{
    const int64_t n = q->square.sweeps.rows, count = min64(n, c.cols);
    const struct view z = vector_workspace(graph, precision_of(c), n, count, count, 0);
    laset(graph, GENERAL, 0, 1, z);
    complete_vectors(graph, q, z, c);
}
