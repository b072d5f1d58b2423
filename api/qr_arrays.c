/* QR and LQ at the array level, in LAPACK's format. */

#include "algorithms/scaling.h"
#include "api/qr.h"

void call_qr_tiles(struct call *call, enum kind kind, int64_t m, int64_t n, bool on_gpu)
{
    call_tiles(call, TALL_QR, kind == QR ? m : n, kind == QR ? n : m, on_gpu);
    if (call->tiling.executor == INLINE) /* one panel would waste a third of the work on its T */
        call->tiling.nb = min64(call->tiling.nb, 32);
    if (kind == LQ)
        call->tiling = (struct tiling){call->tiling.nb, call->tiling.mb, call->tiling.executor};
}

static int array_factor(const char *name, enum kind kind, enum precision precision, int64_t m,
                        int64_t n, void *a, int64_t lda, void *tau)
{
    struct call call;
    call_open_array(&call, precision, name);
    check_sizes(&call, 1, m, n);
    check_domain(&call, kind == QR ? 1 : 2, kind == QR ? m : n, min64(m, n));
    call_qr_tiles(&call, kind, m, n, lies_on_gpu(a));
    const struct view A = as_qr(kind, call_array(&call, 3, "a", a, m, n, lda, READ_WRITE));
    const struct view scalars =
        call_host_vector(&call, 5, "tau", precision, tau, min64(m, n), WRITE);
    if (call_start(&call))
        geqrf_with_tau(&call.graph, A, scalars);
    return call_close(&call);
}

static int array_apply(const char *name, enum kind kind, enum precision precision, tegula_side side,
                       tegula_trans trans, int64_t m, int64_t n, int64_t k, const void *a,
                       int64_t lda, const void *tau, void *c, int64_t ldc)
{
    struct call call;
    call_open_array(&call, precision, name);
    const enum side from = check_side(&call, 1, side);
    const bool adjoint_q = check_adjoint(&call, 2, trans) == (kind == QR);
    const int64_t order = from == LEFT ? m : n;
    check_sizes(&call, 3, m, n);
    check_domain(&call, from == LEFT ? 3 : 4, order, min64(k, min64(m, n)));
    check_within(&call, 5, "k", k, order);
    call_tiles(&call, SQUARE, order, max64(k, from == LEFT ? n : m), lies_on_gpu(a));
    const struct view A = as_qr(kind, call_array(&call, 6, "a", a, kind == QR ? order : k,
                                                 kind == QR ? k : order, lda, READ));
    const struct view scalars = call_host_vector(&call, 8, "tau", precision, tau, k, READ);
    const struct view C = call_array(&call, 9, "c", c, m, n, ldc, READ_WRITE);
    if (call_start(&call) && m > 0 && n > 0) {
        const struct rescaled rescaled = rescale_extremes(&call.graph, from, C);
        unmqr_with_tau(&call.graph, from, adjoint_q, A, scalars, C);
        undo_rescaling(&call.graph, GENERAL, rescaled);
    }
    return call_close(&call);
}

static int array_generate(const char *name, enum kind kind, enum precision precision, int64_t m,
                          int64_t n, int64_t k, void *a, int64_t lda, const void *tau)
{
    struct call call;
    call_open_array(&call, precision, name);
    check_size(&call, 1, "m", m);
    call_require(&call, kind == QR ? n >= 0 && n <= m : n >= m, 2, "n must be %s m",
                 kind == QR ? "from 0 to" : "at least");
    check_domain(&call, kind == QR ? 1 : 2, kind == QR ? m : n, k);
    check_within(&call, 3, "k", k, min64(m, n));
    call_qr_tiles(&call, kind, m, n, lies_on_gpu(a));
    const struct view Q = as_qr(kind, call_array(&call, 4, "a", a, m, n, lda, READ_WRITE));
    const struct view scalars = call_host_vector(&call, 6, "tau", precision, tau, k, READ);
    if (call_start(&call))
        ungqr_with_tau(&call.graph, Q, scalars);
    return call_close(&call);
}

static int array_gels(enum precision precision, tegula_trans trans, int64_t m, int64_t n,
                      int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb)
{
    struct call call;
    call_open_array(&call, precision, "gels");
    const enum kind kind = m >= n ? QR : LQ;
    const bool shortest = check_adjoint(&call, 1, trans) == (kind == QR);
    check_sizes(&call, 2, m, n);
    check_domain(&call, kind == QR ? 2 : 3, max64(m, n), min64(nrhs, min64(m, n)));
    check_size(&call, 4, "nrhs", nrhs);
    call_qr_tiles(&call, kind, m, n, lies_on_gpu(a));
    const struct view A = as_qr(kind, call_array(&call, 5, "a", a, m, n, lda, READ_WRITE));
    call_tiles(&call, TALL_QR, max64(m, n), max64(min64(m, n), nrhs), lies_on_gpu(a));
    const struct view B = call_sides(&call, 7, b, max64(m, n), nrhs, ldb);
    if (call_start(&call))
        gels(&call.graph, shortest, A, ONE_DOMAIN, B);
    return call_close(&call);
}

static int array_orthogonalize(enum precision precision, int64_t m, int64_t n, void *a, int64_t lda,
                               void *r, int64_t ldr)
{
    struct call call;
    call_open_array(&call, precision, "orthogonalize");
    check_size(&call, 1, "m", m);
    check_within(&call, 2, "n", n, m);
    call_tiles(&call, TALL_QR, m, n, lies_on_gpu(a));
    const struct view A = call_array(&call, 3, "a", a, m, n, lda, READ_WRITE),
                      R = call_array(&call, 5, "r", r, n, n, ldr, WRITE);
    if (call_start(&call))
        orthogonalize(&call.graph, A, R);
    return call_close(&call);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T and R are types
#define DEFINE_GEQRF(function, name, P, T, R, kind)                                                \
    int function(int64_t m, int64_t n, T *a, int64_t lda, T *tau)                                  \
    {                                                                                              \
        return array_factor(name, kind, P, m, n, a, lda, tau);                                     \
    }
IN_ALL_PRECISIONS(DEFINE_GEQRF, geqrf, QR)
IN_ALL_PRECISIONS(DEFINE_GEQRF, gelqf, LQ)

#define DEFINE_UNMQR(function, name, P, T, R, kind)                                                \
    int function(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,            \
                 const T *a, int64_t lda, const T *tau, T *c, int64_t ldc)                         \
    {                                                                                              \
        return array_apply(name, kind, P, side, trans, m, n, k, a, lda, tau, c, ldc);              \
    }
IN_REAL_PRECISIONS(DEFINE_UNMQR, ormqr, QR)
IN_COMPLEX_PRECISIONS(DEFINE_UNMQR, unmqr, QR)
IN_REAL_PRECISIONS(DEFINE_UNMQR, ormlq, LQ)
IN_COMPLEX_PRECISIONS(DEFINE_UNMQR, unmlq, LQ)

#define DEFINE_UNGQR(function, name, P, T, R, kind)                                                \
    int function(int64_t m, int64_t n, int64_t k, T *a, int64_t lda, const T *tau)                 \
    {                                                                                              \
        return array_generate(name, kind, P, m, n, k, a, lda, tau);                                \
    }
IN_REAL_PRECISIONS(DEFINE_UNGQR, orgqr, QR)
IN_COMPLEX_PRECISIONS(DEFINE_UNGQR, ungqr, QR)
IN_REAL_PRECISIONS(DEFINE_UNGQR, orglq, LQ)
IN_COMPLEX_PRECISIONS(DEFINE_UNGQR, unglq, LQ)

#define DEFINE_GELS(function, name, P, T, R)                                                       \
    int function(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, T *a, int64_t lda, T *b,  \
                 int64_t ldb)                                                                      \
    {                                                                                              \
        return array_gels(P, trans, m, n, nrhs, a, lda, b, ldb);                                   \
    }
IN_ALL_PRECISIONS(DEFINE_GELS, gels)

#define DEFINE_ORTHOGONALIZE(function, name, P, T, R)                                              \
    int function(int64_t m, int64_t n, T *a, int64_t lda, T *r, int64_t ldr)                       \
    {                                                                                              \
        return array_orthogonalize(P, m, n, a, lda, r, ldr);                                       \
    }
IN_ALL_PRECISIONS(DEFINE_ORTHOGONALIZE, orthogonalize)
// NOLINTEND(bugprone-macro-parentheses)
