/* QR and LQ at the array level, in LAPACK's format. */

#include "algorithms/scaling.h"
#include "api/qr.h"

void call_qr_tiles(struct call *call, enum kind kind, int64_t m, int64_t n, int64_t k,
                   unsigned gpus)
{
    call_tiles(call, kind == QR ? m : n, kind == QR ? n : m, k, gpus);
    if (kind == LQ)
        call->tiling = turned(call->tiling);
}

int array_geqrf(struct call *call, int64_t m, int64_t n, void *a, int64_t lda, void *tau)
{
    const enum kind kind = kind_of(call);
    check_sizes(call, 1, m, n);
    check_domain(call, kind == QR ? 1 : 2, kind == QR ? m : n, min64(m, n));
    call_qr_tiles(call, kind, m, n, 0, gpus_of(a));
    const struct view A = as_qr(kind, call_array(call, 3, "a", a, m, n, lda, READ_WRITE));
    const struct view scalars =
        call_host_vector(call, 5, "tau", call->precision, tau, min64(m, n), WRITE);
    return RUN(call, geqrf_with_tau, A, scalars);
}
SAME_ENTRY(array_gelqf, array_geqrf)

int array_unmqr(struct call *call, tegula_side side, tegula_trans trans, int64_t m, int64_t n,
                int64_t k, const void *a, int64_t lda, const void *tau, void *c, int64_t ldc)
{
    const enum kind kind = kind_of(call);
    const enum side from = check_side(call, 1, side);
    const bool adjoint_q = check_adjoint(call, 2, trans) == (kind == QR);
    const int64_t order = from == LEFT ? m : n;
    check_sizes(call, 3, m, n);
    check_domain(call, from == LEFT ? 3 : 4, order, min64(k, min64(m, n)));
    check_within(call, 5, "k", k, order);
    call_tiles(call, order, k, from == LEFT ? n : m, gpus_of(a));
    const struct view A = as_qr(kind, call_array(call, 6, "a", a, kind == QR ? order : k,
                                                 kind == QR ? k : order, lda, READ));
    const struct view scalars = call_host_vector(call, 8, "tau", call->precision, tau, k, READ);
    const struct view C = call_array(call, 9, "c", c, m, n, ldc, READ_WRITE);
    if (call_start(call) && m > 0 && n > 0) {
        const struct rescaled rescaled = rescale_extremes(&call->graph, from, C);
        unmqr_with_tau(&call->graph, from, adjoint_q, A, scalars, C);
        undo_rescaling(&call->graph, GENERAL, rescaled);
    }
    return call_close(call);
}
SAME_ENTRY(array_unmlq, array_unmqr)

int array_ungqr(struct call *call, int64_t m, int64_t n, int64_t k, void *a, int64_t lda,
                const void *tau)
{
    const enum kind kind = kind_of(call);
    check_size(call, 1, "m", m);
    call_require(call, kind == QR ? n >= 0 && n <= m : n >= m, 2, "n must be %s m",
                 kind == QR ? "from 0 to" : "at least");
    check_domain(call, kind == QR ? 1 : 2, kind == QR ? m : n, k);
    check_within(call, 3, "k", k, min64(m, n));
    call_qr_tiles(call, kind, m, n, 0, gpus_of(a));
    const struct view Q = as_qr(kind, call_array(call, 4, "a", a, m, n, lda, READ_WRITE));
    const struct view scalars = call_host_vector(call, 6, "tau", call->precision, tau, k, READ);
    return RUN(call, ungqr_with_tau, Q, scalars);
}
SAME_ENTRY(array_unglq, array_ungqr)

int array_gels(struct call *call, tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, void *a,
               int64_t lda, void *b, int64_t ldb)
{
    const enum kind kind = m >= n ? QR : LQ;
    const bool shortest = check_adjoint(call, 1, trans) == (kind == QR);
    check_sizes(call, 2, m, n);
    check_domain(call, kind == QR ? 2 : 3, max64(m, n), min64(nrhs, min64(m, n)));
    check_size(call, 4, "nrhs", nrhs);
    call_qr_tiles(call, kind, m, n, nrhs, gpus_of(a));
    const struct view A = as_qr(kind, call_array(call, 5, "a", a, m, n, lda, READ_WRITE));
    call->tiling = kind == QR ? call->tiling : turned(call->tiling);
    const struct view B = call_sides(call, 7, b, max64(m, n), nrhs, ldb);
    return RUN(call, gels, shortest, A, ONE_DOMAIN, B);
}

int array_orthogonalize(struct call *call, int64_t m, int64_t n, void *a, int64_t lda, void *r,
                        int64_t ldr)
{
    check_size(call, 1, "m", m);
    check_within(call, 2, "n", n, m);
    call_tiles(call, m, n, 0, gpus_of(a));
    const struct view A = call_array(call, 3, "a", a, m, n, lda, READ_WRITE),
                      R = call_array(call, 5, "r", r, n, n, ldr, WRITE);
    return RUN(call, orthogonalize, A, R);
}
