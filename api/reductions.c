/* The reductions to tridiagonal and to bidiagonal form, and their unitary factors. */
#include "algorithms/scaling.h"
#include "algorithms/spectral/gebrd.h"
#include "algorithms/spectral/hetrd.h"
#include "api/qr.h"

#include <stdlib.h>

/* hetrd's has only a Q. */
struct tegula_reduction {
    bool is_bidiagonal;
    struct bidiagonal_q q, p;
};

enum { PARTS = 5 };

/* Some have no storage. */
static struct view part_of(const struct bidiagonal_q *q, int index)
{
    return (struct view[PARTS]){q->square.panels, q->square.tau, q->square.sweeps, q->reflectors,
                                q->qr.t}[index];
}

static void for_each_part(const tegula_reduction *reduction, void (*act)(struct storage *))
{
    for (int k = 0; k < 2 * PARTS; k++) {
        struct storage *storage =
            part_of(k < PARTS ? &reduction->q : &reduction->p, k % PARTS).storage;
        if (storage)
            act(storage);
    }
}

int tegula_reduction_destroy(tegula_reduction *reduction)
{
    if (reduction)
        for_each_part(reduction, storage_release);
    free(reduction);
    return 0;
}

static tegula_reduction reduce_hermitian(struct graph *graph, struct view a, struct view d,
                                         struct view e, bool is_kept)
{
    const tegula_reduction made = {
        .q.square = make_two_stage_q(graph, precision_of(a), a.rows, BAND, is_kept)};
    hetrd(graph, a, d, e, &made.q.square);
    return made;
}

static tegula_reduction reduce_general(struct graph *graph, struct view a, struct view d,
                                       struct view e, bool is_kept)
{
    const bool is_wide = a.rows < a.cols;
    const struct bidiagonal_factors f = gebrd(graph, is_wide ? adjoint(a) : a, d, e, is_kept);
    return (tegula_reduction){true, is_wide ? f.p : f.q, is_wide ? f.q : f.p};
}

/* d is the argument at `position`. */
static int run_reduction(struct call *call, __typeof__(reduce_general) *algorithm, struct view a,
                         int position, double *d, double *e, tegula_reduction **reduction)
{
    const int64_t k = min64(a.rows, a.cols);
    const struct view diagonal = call_reals(call, position, "d", d, k, WRITE),
                      beside = call_reals(call, position + 1, "e", e, max64(0, k - 1), WRITE);
    tegula_reduction *kept = NULL;
    call_sign(call, &(bool){reduction}, sizeof(bool));
    if (call_start(call)) {
        const tegula_reduction made = algorithm(&call->graph, a, diagonal, beside, reduction);
        if (reduction && !is_abandoned(&call->graph) &&
            (kept = call_allocate(call, sizeof *kept))) {
            *kept = made;
            for_each_part(kept, storage_retain);
        }
    }
    const int status = call_close(call);
    if (status < 0)
        tegula_reduction_destroy(kept);
    if (reduction)
        *reduction = status < 0 ? NULL : kept;
    return status;
}

int tile_hetrd(struct call *call, tegula_uplo uplo, tegula_matrix *A, double *d, double *e,
               tegula_reduction **reduction)
{
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const struct view a = call_matrix(call, 3, "A", A, READ);
    check_square(call, 3, "A", a);
    return run_reduction(call, reduce_hermitian, as_lower(triangle, a), 4, d, e, reduction);
}

int tile_gebrd(struct call *call, tegula_matrix *A, double *d, double *e,
               tegula_reduction **reduction)
{
    return run_reduction(call, reduce_general, call_matrix(call, 2, "A", A, READ), 3, d, e,
                         reduction);
}

/* Below, a vect of 0 stands for hetrd's Q. */
static int check_vect(struct call *call, int position, tegula_vect vect)
{
    return check_flag(call, position, "vect", (int)vect, "QP");
}

/* Takes a reduction and the matrix after it, whose `side` must have the factor's order. NULL after
 * a failure. */
static const struct bidiagonal_q *call_reduction(struct call *call, int position,
                                                 const tegula_reduction *reduction, int vect,
                                                 enum side side, const char *name, tegula_matrix *C,
                                                 struct view *c)
{
    call_require(call, reduction, position, "reduction is NULL");
    *c = call_matrix(call, position + 1, name, C, READ_WRITE);
    if (!reduction || !call_require(call, reduction->is_bidiagonal == (vect != 0), position,
                                    "reduction is from %s", vect ? "hetrd" : "gebrd"))
        return NULL;
    const struct bidiagonal_q *q = vect == TEGULA_VECT_P ? &reduction->p : &reduction->q;
    call_require(call, precision_of(q->square.tau) == call->precision, position,
                 "reduction belongs to a matrix of another precision");
    check_shape(call, position + 1, name, *c, side == LEFT ? order_of_q(q) : c->rows,
                side == LEFT ? c->cols : order_of_q(q));
    for (int k = 0; k < PARTS; k++)
        if (part_of(q, k).storage)
            call_side_data(call, part_of(q, k));
    return q;
}

/* `side` is the argument at `position`. */
static int multiply(struct call *call, int position, int vect, tegula_side side, tegula_trans trans,
                    const tegula_reduction *reduction, tegula_matrix *C)
{
    const enum side from = check_side(call, position, side);
    call->precision = reduction ? precision_of(reduction->q.square.tau) : DOUBLE;
    const bool adjoint_q = check_adjoint(call, position + 1, trans);
    struct view c;
    const struct bidiagonal_q *q =
        call_reduction(call, position + 2, reduction, vect, from, "C", C, &c);
    if (call_start(call) && q) {
        const struct rescaled rescaled = rescale_extremes(&call->graph, from, c);
        unmbr(&call->graph, from, adjoint_q, q, c);
        undo_rescaling(&call->graph, GENERAL, rescaled);
    }
    return call_close(call);
}

static int generate(struct call *call, int position, int vect, const tegula_reduction *reduction,
                    tegula_matrix *Q)
{
    const bool has_rows = vect == TEGULA_VECT_P;
    struct view c;
    const struct bidiagonal_q *q =
        call_reduction(call, position, reduction, vect, has_rows ? RIGHT : LEFT, "Q", Q, &c);
    c = has_rows ? adjoint(c) : c;
    call_require(call, c.cols <= c.rows, position + 1, "Q is too %s", has_rows ? "tall" : "wide");
    if (call_start(call) && q)
        ungbr(&call->graph, q, c);
    return call_close(call);
}

int tile_unmtr(struct call *call, tegula_side side, tegula_trans trans,
               const tegula_reduction *reduction, tegula_matrix *C)
{
    return multiply(call, 2, 0, side, trans, reduction, C);
}

int tile_unmbr(struct call *call, tegula_vect vect, tegula_side side, tegula_trans trans,
               const tegula_reduction *reduction, tegula_matrix *C)
{
    return multiply(call, 3, check_vect(call, 2, vect), side, trans, reduction, C);
}

int tile_ungtr(struct call *call, const tegula_reduction *reduction, tegula_matrix *Q)
{
    return generate(call, 2, 0, reduction, Q);
}

int tile_ungbr(struct call *call, tegula_vect vect, const tegula_reduction *reduction,
               tegula_matrix *Q)
{
    return generate(call, 3, check_vect(call, 2, vect), reduction, Q);
}

int array_unmtr(struct call *call, tegula_side side, tegula_uplo uplo, tegula_trans trans,
                int64_t m, int64_t n, const void *a, int64_t lda, const void *tau, void *c,
                int64_t ldc)
{
    const enum side from = check_side(call, 1, side);
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const bool adjoint_q = check_adjoint(call, 3, trans);
    const int64_t order = from == LEFT ? m : n;
    check_sizes(call, 4, m, n);
    call_tiles(call, order, order, from == LEFT ? n : m, gpus_of(a));
    const struct view A = call_array(call, 6, "a", a, order, order, lda, READ),
                      scalars = call_column(call, 8, "tau", call->precision, tau,
                                            max64(1, order) - 1, READ),
                      C = call_array(call, 9, "c", c, m, n, ldc, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, A);
    if (call_start(call) && m > 0 && n > 0) {
        const struct rescaled rescaled = rescale_extremes(&call->graph, from, C);
        unmtr_with_tau(&call->graph, from, triangle, adjoint_q, A, scalars, C);
        undo_rescaling(&call->graph, GENERAL, rescaled);
    }
    return call_close(call);
}

/* P's reflectors are the columns of the adjoint. If there would be too many, they begin a row down.
 */
int array_unmbr(struct call *call, tegula_vect vect, tegula_side side, tegula_trans trans,
                int64_t m, int64_t n, int64_t k, const void *a, int64_t lda, const void *tau,
                void *c, int64_t ldc)
{
    const enum kind kind = check_vect(call, 1, vect) == TEGULA_VECT_Q ? QR : LQ;
    const enum side from = check_side(call, 2, side);
    const bool adjoint_q = check_adjoint(call, 3, trans);
    check_sizes(call, 4, m, n);
    check_size(call, 6, "k", k);
    const int64_t order = from == LEFT ? m : n, stored = min64(order, k),
                  first = kind == QR ? order < k : order <= k,
                  count = call->status ? 0 : max64(0, min64(order - first, k));
    check_domain(call, from == LEFT ? 4 : 5, order, count);
    call_tiles(call, order, stored, from == LEFT ? n : m, gpus_of(a));
    const struct view A = as_qr(kind, call_array(call, 7, "a", a, kind == QR ? order : stored,
                                                 kind == QR ? stored : order, lda, READ)),
                      scalars = call_column(call, 9, "tau", call->precision, tau, count, READ),
                      C = call_array(call, 10, "c", c, m, n, ldc, READ_WRITE);
    const struct span rows = span(first, order);
    if (call_start(call) && m > 0 && n > 0) {
        const struct rescaled rescaled = rescale_extremes(&call->graph, from, C);
        unmqr_with_tau(&call->graph, from, adjoint_q, at(A, rows, span(0, count)), scalars,
                       from == LEFT ? rows_at(C, rows) : cols_at(C, rows));
        undo_rescaling(&call->graph, GENERAL, rescaled);
    }
    return call_close(call);
}
