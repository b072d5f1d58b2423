/* QR and LQ at the tile level. LQ is QR on the adjoint, with Q's adjoint in the place of Q. */
#include "api/qr.h"

#include "algorithms/scaling.h"

#include <inttypes.h>
#include <stdlib.h>

struct tegula_qr {
    struct qr qr;
    enum kind kind;
    int64_t rows, cols; /* of the view that was factored */
};

void check_domain(struct call *call, int position, int64_t rows, int64_t reflectors)
{
    call_require(call, rows <= HIGHEST_DOMAIN || reflectors <= 0, position,
                 "reflectors of %" PRId64 " entries are too long: the limit is %d", rows,
                 HIGHEST_DOMAIN);
}

int tegula_qr_destroy(tegula_qr *qr)
{
    if (qr)
        storage_release(qr->qr.t.storage);
    free(qr);
    return 0;
}

static const struct qr *call_qr(struct call *call, int position, enum kind kind,
                                const tegula_qr *object, struct view a)
{
    if (!call_require(call, object, position, "qr is NULL"))
        return NULL;
    call_require(call, object->kind == kind, position, "qr is from %s factorization",
                 kind == QR ? "an LQ" : "a QR");
    call_require(call,
                 object->rows == a.rows && object->cols >= a.cols &&
                     precision_of(object->qr.t) == call->precision,
                 position, "qr belongs to a matrix of another size or precision");
    call_side_data(call, object->qr.t);
    return &object->qr;
}

/* `tree` is NULL for our own choice. `qr` is the argument at `position`. */
static int factor(struct call *call, enum kind kind, struct view a,
                  const struct reduction_tree *tree, int position, tegula_qr **qr)
{
    if (qr)
        *qr = NULL;
    call_require(call, qr, position, "qr is NULL");
    if (call_start(call) && qr) {
        const struct qr factors =
            geqrf(&call->graph, a, tree ? *tree : choose_tree(&call->graph, a));
        if (!is_abandoned(&call->graph) && (*qr = call_allocate(call, sizeof **qr))) {
            **qr = (tegula_qr){factors, kind, a.rows, a.cols};
            storage_retain(factors.t.storage);
        }
    }
    const int status = call_close(call);
    if (status < 0 && qr) {
        tegula_qr_destroy(*qr);
        *qr = NULL;
    }
    return status;
}

int tile_geqrf(struct call *call, tegula_matrix *A, tegula_qr **qr)
{
    const enum kind kind = kind_of(call);
    return factor(call, kind, as_qr(kind, call_matrix(call, 2, "A", A, READ_WRITE)), NULL, 3, qr);
}
SAME_ENTRY(tile_gelqf, tile_geqrf)

int tile_geqrf_tree(struct call *call, tegula_tree tree, int64_t domain, tegula_matrix *A,
                    tegula_qr **qr)
{
    const enum kind kind = kind_of(call);
    const bool binary = check_flag(call, 2, "tree", (int)tree, "FB") == TEGULA_BINARY_TREE;
    check_size(call, 3, "domain", domain);
    const struct reduction_tree chosen =
        domain > 0 ? (struct reduction_tree){domain, binary, 0} : ONE_DOMAIN;
    const struct view a = as_qr(kind, call_matrix(call, 4, "A", A, READ_WRITE));
    if (!call->status)
        check_domain(call, 3,
                     min64(a.rows, min64(chosen.domain, INT32_MAX) * cols_of(a).grid[0].period),
                     a.cols);
    return factor(call, kind, a, &chosen, 5, qr);
}
SAME_ENTRY(tile_gelqf_tree, tile_geqrf_tree)

int tile_qr_copy_tau(struct call *call, const tegula_qr *qr, void *tau)
{
    call->lacks_matrix = !qr;
    if (!call_require(call, qr, 2, "qr is NULL") || !qr)
        return call_close(call);
    call_require(call, qr->kind == QR && qr->qr.height >= qr->rows, 2,
                 "qr is not from a QR factorization with one domain");
    call->precision = precision_of(qr->qr.t);
    call_side_data(call, qr->qr.t);
    call_tiles_alike(call, qr->qr.t.cols);
    const struct view to =
        call_host_vector(call, 3, "tau", call->precision, tau, qr->qr.t.cols, WRITE);
    return RUN(call, extract_tau, &qr->qr, to);
}

int tile_unmqr(struct call *call, tegula_side side, tegula_trans trans, tegula_matrix *A,
               const tegula_qr *qr, tegula_matrix *C)
{
    const enum kind kind = kind_of(call);
    const enum side from = check_side(call, 2, side);
    const struct view a = as_qr(kind, call_matrix(call, 4, "A", A, READ));
    const bool adjoint_q = check_adjoint(call, 3, trans) == (kind == QR);
    const struct qr *factors = call_qr(call, 5, kind, qr, a);
    const struct view c = call_matrix(call, 6, "C", C, READ_WRITE);
    check_shape(call, 6, "C", c, from == LEFT ? a.rows : c.rows, from == LEFT ? c.cols : a.rows);
    if (call_start(call)) {
        const struct rescaled rescaled = rescale_extremes(&call->graph, from, c);
        unmqr(&call->graph, from, adjoint_q, a, factors, c);
        undo_rescaling(&call->graph, GENERAL, rescaled);
    }
    return call_close(call);
}
SAME_ENTRY(tile_unmlq, tile_unmqr)

int tile_ungqr(struct call *call, tegula_matrix *A, const tegula_qr *qr, tegula_matrix *Q)
{
    const enum kind kind = kind_of(call);
    const struct view a = as_qr(kind, call_matrix(call, 2, "A", A, READ));
    const struct qr *factors = call_qr(call, 3, kind, qr, a);
    const struct view q = as_qr(kind, call_matrix(call, 4, "Q", Q, WRITE));
    call_require(call, q.rows == a.rows && q.cols <= q.rows, 4,
                 "Q must have %" PRId64 " %s and at most as many %s", a.rows,
                 kind == QR ? "rows" : "columns", kind == QR ? "columns" : "rows");
    return RUN(call, ungqr, a, factors, q);
}
SAME_ENTRY(tile_unglq, tile_ungqr)

int tile_geqrs(struct call *call, tegula_trans trans, tegula_matrix *A, const tegula_qr *qr,
               tegula_matrix *B)
{
    const enum kind kind = kind_of(call);
    const struct view a = as_qr(kind, call_matrix(call, 3, "A", A, READ));
    const bool shortest = check_adjoint(call, 2, trans) == (kind == QR);
    call_require(call, a.rows >= a.cols, 3, "A is %s",
                 kind == QR ? "wide: use gelqf and gelqs" : "tall: use geqrf and geqrs");
    const struct qr *factors = call_qr(call, 4, kind, qr, a);
    const struct view b = call_matrix(call, 5, "B", B, READ_WRITE);
    check_shape(call, 5, "B", b, a.rows, b.cols);
    if (call_start(call)) {
        const struct rescaled rescaled = rescale_extremes(&call->graph, LEFT, b);
        geqrs(&call->graph, shortest, a, factors, b);
        undo_rescaling(&call->graph, GENERAL, rescaled);
    }
    return call_close(call);
}
SAME_ENTRY(tile_gelqs, tile_geqrs)

int tile_gels(struct call *call, tegula_trans trans, tegula_matrix *A, tegula_matrix *B)
{
    const struct view given = call_matrix(call, 3, "A", A, READ_WRITE);
    const enum kind kind = given.rows >= given.cols ? QR : LQ;
    const bool shortest = check_adjoint(call, 2, trans) == (kind == QR);
    const struct view a = as_qr(kind, given), b = call_matrix(call, 4, "B", B, READ_WRITE);
    check_shape(call, 4, "B", b, a.rows, b.cols);
    return RUN(call, gels, shortest, a, choose_tree(&call->graph, a), b);
}

int tile_orthogonalize(struct call *call, tegula_matrix *A, tegula_matrix *R)
{
    const struct view a = call_matrix(call, 2, "A", A, READ_WRITE);
    call_require(call, a.rows >= a.cols, 2, "A has more columns than rows");
    const struct view r = call_matrix(call, 3, "R", R, WRITE);
    check_shape(call, 3, "R", r, a.cols, a.cols);
    return RUN(call, orthogonalize, a, r);
}
