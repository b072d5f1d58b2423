/* QR and LQ at the array level, in LAPACK's format. */
#include "algorithms/workspace.h"
#include "api/qr.h"

/* Tiles that are tall as the QR factorization sees them. */
static void call_qr_tiles(struct call *call, enum kind kind, int64_t m, int64_t n)
{
    call_tiles(call, TALL, kind == QR ? m : n, kind == QR ? n : m);
    if (call->tiling.small) /* one panel would waste a third of the work on its T */
        call->tiling.nb = min64(call->tiling.nb, 32);
    if (kind == LQ)
        call->tiling = (struct tiling){call->tiling.nb, call->tiling.mb, call->tiling.small};
}

static int array_factor(const char *name, enum kind kind, enum precision precision, int64_t m,
                        int64_t n, void *a, int64_t lda, void *tau)
{
    struct call call;
    call_open_array(&call, precision, name);
    check_sizes(&call, 1, m, n);
    call_qr_tiles(&call, kind, m, n);
    const struct view A = as_qr(kind, call_array(&call, 3, "a", a, m, n, lda, READ_WRITE));
    const struct view scalars =
        call_host_vector(&call, 5, "tau", precision, tau, min64(m, n), WRITE);
    if (call_start(&call)) {
        const struct qr qr = geqrf(call.seq, A, ONE_DOMAIN);
        extract_tau(call.seq, &qr, scalars);
    }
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
    check_within(&call, 5, "k", k, order);
    call_tiles(&call, SQUARE, order, max64(k, from == LEFT ? n : m));
    const struct view A = as_qr(kind, call_array(&call, 6, "a", a, kind == QR ? order : k,
                                                 kind == QR ? k : order, lda, READ));
    const struct view scalars = call_host_vector(&call, 8, "tau", precision, tau, k, READ);
    const struct view C = call_array(&call, 9, "c", c, m, n, ldc, READ_WRITE);
    if (call_start(&call) && m > 0 && n > 0) {
        const struct qr qr = qr_from_tau(call.seq, A, scalars);
        unmqr(call.seq, from, adjoint_q, A, &qr, C);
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
    check_within(&call, 3, "k", k, min64(m, n));
    call_qr_tiles(&call, kind, m, n);
    const struct view Q = as_qr(kind, call_array(&call, 4, "a", a, m, n, lda, READ_WRITE));
    const struct view scalars = call_host_vector(&call, 6, "tau", precision, tau, k, READ);
    if (call_start(&call)) {
        const struct view given = cols_at(Q, span(0, k)), v = workspace_like(call.seq, given);
        lacpy(call.seq, GENERAL, given, v);
        const struct qr qr = qr_from_tau(call.seq, v, scalars);
        ungqr(call.seq, v, &qr, Q);
    }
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
    check_size(&call, 4, "nrhs", nrhs);
    call_qr_tiles(&call, kind, m, n);
    const struct view A = as_qr(kind, call_array(&call, 5, "a", a, m, n, lda, READ_WRITE));
    call_tiles(&call, TALL, max64(m, n), max64(min64(m, n), nrhs));
    const struct view B = call_array(&call, 7, "b", b, max64(m, n), nrhs, ldb, READ_WRITE);
    if (call_start(&call))
        gels(call.seq, shortest, A, ONE_DOMAIN, B);
    return call_close(&call);
}

static int array_orthogonalize(enum precision precision, int64_t m, int64_t n, void *a, int64_t lda,
                               void *r, int64_t ldr)
{
    struct call call;
    call_open_array(&call, precision, "orthogonalize");
    check_size(&call, 1, "m", m);
    check_within(&call, 2, "n", n, m);
    call_tiles(&call, TALL, m, n);
    const struct view A = call_array(&call, 3, "a", a, m, n, lda, READ_WRITE),
                      R = call_array(&call, 5, "r", r, n, n, ldr, WRITE);
    if (call_start(&call))
        orthogonalize(call.seq, A, R);
    return call_close(&call);
}

int tegula_sgeqrf(int64_t m, int64_t n, float *a, int64_t lda, float *tau)
{
    return array_factor("geqrf", QR, FLOAT, m, n, a, lda, tau);
}

int tegula_dgeqrf(int64_t m, int64_t n, double *a, int64_t lda, double *tau)
{
    return array_factor("geqrf", QR, DOUBLE, m, n, a, lda, tau);
}

int tegula_cgeqrf(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *tau)
{
    return array_factor("geqrf", QR, COMPLEX_FLOAT, m, n, a, lda, tau);
}

int tegula_zgeqrf(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *tau)
{
    return array_factor("geqrf", QR, COMPLEX_DOUBLE, m, n, a, lda, tau);
}

int tegula_sgelqf(int64_t m, int64_t n, float *a, int64_t lda, float *tau)
{
    return array_factor("gelqf", LQ, FLOAT, m, n, a, lda, tau);
}

int tegula_dgelqf(int64_t m, int64_t n, double *a, int64_t lda, double *tau)
{
    return array_factor("gelqf", LQ, DOUBLE, m, n, a, lda, tau);
}

int tegula_cgelqf(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                  tegula_complex_float *tau)
{
    return array_factor("gelqf", LQ, COMPLEX_FLOAT, m, n, a, lda, tau);
}

int tegula_zgelqf(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                  tegula_complex_double *tau)
{
    return array_factor("gelqf", LQ, COMPLEX_DOUBLE, m, n, a, lda, tau);
}

int tegula_sormqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const float *a, int64_t lda, const float *tau, float *c, int64_t ldc)
{
    return array_apply("ormqr", QR, FLOAT, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_dormqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const double *a, int64_t lda, const double *tau, double *c, int64_t ldc)
{
    return array_apply("ormqr", QR, DOUBLE, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_cunmqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_float *a, int64_t lda, const tegula_complex_float *tau,
                  tegula_complex_float *c, int64_t ldc)
{
    return array_apply("unmqr", QR, COMPLEX_FLOAT, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_zunmqr(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_double *a, int64_t lda, const tegula_complex_double *tau,
                  tegula_complex_double *c, int64_t ldc)
{
    return array_apply("unmqr", QR, COMPLEX_DOUBLE, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_sormlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const float *a, int64_t lda, const float *tau, float *c, int64_t ldc)
{
    return array_apply("ormlq", LQ, FLOAT, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_dormlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const double *a, int64_t lda, const double *tau, double *c, int64_t ldc)
{
    return array_apply("ormlq", LQ, DOUBLE, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_cunmlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_float *a, int64_t lda, const tegula_complex_float *tau,
                  tegula_complex_float *c, int64_t ldc)
{
    return array_apply("unmlq", LQ, COMPLEX_FLOAT, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_zunmlq(tegula_side side, tegula_trans trans, int64_t m, int64_t n, int64_t k,
                  const tegula_complex_double *a, int64_t lda, const tegula_complex_double *tau,
                  tegula_complex_double *c, int64_t ldc)
{
    return array_apply("unmlq", LQ, COMPLEX_DOUBLE, side, trans, m, n, k, a, lda, tau, c, ldc);
}

int tegula_sorgqr(int64_t m, int64_t n, int64_t k, float *a, int64_t lda, const float *tau)
{
    return array_generate("orgqr", QR, FLOAT, m, n, k, a, lda, tau);
}

int tegula_dorgqr(int64_t m, int64_t n, int64_t k, double *a, int64_t lda, const double *tau)
{
    return array_generate("orgqr", QR, DOUBLE, m, n, k, a, lda, tau);
}

int tegula_cungqr(int64_t m, int64_t n, int64_t k, tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *tau)
{
    return array_generate("ungqr", QR, COMPLEX_FLOAT, m, n, k, a, lda, tau);
}

int tegula_zungqr(int64_t m, int64_t n, int64_t k, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *tau)
{
    return array_generate("ungqr", QR, COMPLEX_DOUBLE, m, n, k, a, lda, tau);
}

int tegula_sorglq(int64_t m, int64_t n, int64_t k, float *a, int64_t lda, const float *tau)
{
    return array_generate("orglq", LQ, FLOAT, m, n, k, a, lda, tau);
}

int tegula_dorglq(int64_t m, int64_t n, int64_t k, double *a, int64_t lda, const double *tau)
{
    return array_generate("orglq", LQ, DOUBLE, m, n, k, a, lda, tau);
}

int tegula_cunglq(int64_t m, int64_t n, int64_t k, tegula_complex_float *a, int64_t lda,
                  const tegula_complex_float *tau)
{
    return array_generate("unglq", LQ, COMPLEX_FLOAT, m, n, k, a, lda, tau);
}

int tegula_zunglq(int64_t m, int64_t n, int64_t k, tegula_complex_double *a, int64_t lda,
                  const tegula_complex_double *tau)
{
    return array_generate("unglq", LQ, COMPLEX_DOUBLE, m, n, k, a, lda, tau);
}

int tegula_sgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, float *a, int64_t lda,
                 float *b, int64_t ldb)
{
    return array_gels(FLOAT, trans, m, n, nrhs, a, lda, b, ldb);
}

int tegula_dgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, double *a, int64_t lda,
                 double *b, int64_t ldb)
{
    return array_gels(DOUBLE, trans, m, n, nrhs, a, lda, b, ldb);
}

int tegula_cgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, tegula_complex_float *a,
                 int64_t lda, tegula_complex_float *b, int64_t ldb)
{
    return array_gels(COMPLEX_FLOAT, trans, m, n, nrhs, a, lda, b, ldb);
}

int tegula_zgels(tegula_trans trans, int64_t m, int64_t n, int64_t nrhs, tegula_complex_double *a,
                 int64_t lda, tegula_complex_double *b, int64_t ldb)
{
    return array_gels(COMPLEX_DOUBLE, trans, m, n, nrhs, a, lda, b, ldb);
}

int tegula_sorthogonalize(int64_t m, int64_t n, float *a, int64_t lda, float *r, int64_t ldr)
{
    return array_orthogonalize(FLOAT, m, n, a, lda, r, ldr);
}

int tegula_dorthogonalize(int64_t m, int64_t n, double *a, int64_t lda, double *r, int64_t ldr)
{
    return array_orthogonalize(DOUBLE, m, n, a, lda, r, ldr);
}

int tegula_corthogonalize(int64_t m, int64_t n, tegula_complex_float *a, int64_t lda,
                          tegula_complex_float *r, int64_t ldr)
{
    return array_orthogonalize(COMPLEX_FLOAT, m, n, a, lda, r, ldr);
}

int tegula_zorthogonalize(int64_t m, int64_t n, tegula_complex_double *a, int64_t lda,
                          tegula_complex_double *r, int64_t ldr)
{
    return array_orthogonalize(COMPLEX_DOUBLE, m, n, a, lda, r, ldr);
}
