/* The _batch forms of LAPACK's and the BLAS's routines, as calls on members in any layout. */
#include "api/batch.h"

#include "algorithms/workspace.h"

/* An array at `position`, with its leading dimension and its stride at the next two. */
static struct batch_operand matrices(struct call *call, int position, const char *name,
                                     const void *a, int64_t rows, int64_t cols, int64_t ld,
                                     int64_t stride, int64_t count)
{
    check_array(call, position, name, call->precision, a, rows, count ? cols : 0, ld);
    return (struct batch_operand){
        {(void *)a, rows, cols, 1, ld, stride, 0}, name, position, position + 2};
}

#define MATRICES(position, a, rows, cols)                                                          \
    matrices(call, position, #a, a, rows, cols, ld##a, stride_##a, count)
#define LISTS(position, a, length)                                                                 \
    ((struct batch_operand){                                                                       \
        {(void *)(a), length, 1, 1, 1, stride_##a, 0}, #a, position, (position) + 1})

static const struct batch_operand ABSENT;

static struct batch_operand op(int trans, struct batch_operand a)
{
    const tegula_members m = a.members;
    if (trans != 'N')
        a.members = (tegula_members){
            m.data, m.cols, m.rows, m.across, m.down, m.next, m.conjugated != (trans == 'C')};
    return a;
}

/* With its triangle as the lower one. */
static struct batch_operand hermitian(enum uplo uplo, struct batch_operand a)
{
    return op(uplo == UPPER ? 'C' : 'N', a);
}

/* The count is at `position`, and info at the next. */
static int run(struct call *call, int position, int64_t count, int *info, struct batch_call b)
{
    check_size(call, position, "count", count);
    b.count = count;
    b.operand[STATUSES] = (struct batch_operand){
        {info, info != NULL, 1, 1, 1, 1, 0}, "info", position + 1, position + 1};
    return run_batch(call, &b);
}

int array_potrf_batch(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda,
                      int64_t stride_a, int64_t count, int *info)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    const struct batch_operand A = hermitian(triangle, MATRICES(3, a, n, n));
    return run(call, 6, count, info,
               (struct batch_call){BY_CHOLESKY, .operand = {A, [FACTORS] = A}});
}

int array_potrs_batch(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, const void *a,
                      int64_t lda, int64_t stride_a, void *b, int64_t ldb, int64_t stride_b,
                      int64_t count, int *info)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    const bool factors = is_named(call, "posv_batch");
    check_size(call, 2, "n", n);
    check_size(call, 3, "nrhs", nrhs);
    const struct batch_operand A = hermitian(triangle, MATRICES(4, a, n, n)),
                               B = MATRICES(7, b, n, nrhs);
    return run(call, 10, count, info,
               (struct batch_call){BY_CHOLESKY, factors ? 0 : IS_FACTORED,
                                   .operand = {A, B, factors ? A : ABSENT, B}});
}

int array_posv_batch(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, void *a,
                     int64_t lda, int64_t stride_a, void *b, int64_t ldb, int64_t stride_b,
                     int64_t count, int *info)
{
    return array_potrs_batch(call, uplo, n, nrhs, a, lda, stride_a, b, ldb, stride_b, count, info);
}

int array_getrf_batch(struct call *call, int64_t m, int64_t n, void *a, int64_t lda,
                      int64_t stride_a, int *ipiv, int64_t stride_ipiv, int64_t count, int *info)
{
    check_sizes(call, 1, m, n);
    const struct batch_operand A = MATRICES(3, a, m, n);
    return run(call, 8, count, info,
               (struct batch_call){
                   BY_LU, .operand = {A, [FACTORS] = A, [LIST] = LISTS(6, ipiv, min64(m, n))}});
}

int array_getrs_batch(struct call *call, tegula_trans trans, int64_t n, int64_t nrhs, const void *a,
                      int64_t lda, int64_t stride_a, const int *ipiv, int64_t stride_ipiv, void *b,
                      int64_t ldb, int64_t stride_b, int64_t count, int *info)
{
    const int how = check_trans(call, 1, trans);
    check_size(call, 2, "n", n);
    check_size(call, 3, "nrhs", nrhs);
    struct batch_operand A = MATRICES(4, a, n, n), B = MATRICES(9, b, n, nrhs);
    A.members.conjugated = how == 'C';
    return run(call, 12, count, info,
               (struct batch_call){BY_LU, IS_FACTORED | (how == 'N' ? 0 : OF_TRANSPOSE),
                                   .operand = {A, B, [RESULT] = B, [LIST] = LISTS(7, ipiv, n)}});
}

int array_getri_batch(struct call *call, int64_t n, void *a, int64_t lda, int64_t stride_a,
                      const int *ipiv, int64_t stride_ipiv, int64_t count, int *info)
{
    check_size(call, 1, "n", n);
    const struct batch_operand A = MATRICES(2, a, n, n);
    return run(call, 7, count, info,
               (struct batch_call){BY_LU, IS_FACTORED,
                                   .operand = {A, [RESULT] = A, [LIST] = LISTS(5, ipiv, n)}});
}

int array_gesv_batch(struct call *call, int64_t n, int64_t nrhs, void *a, int64_t lda,
                     int64_t stride_a, int *ipiv, int64_t stride_ipiv, void *b, int64_t ldb,
                     int64_t stride_b, int64_t count, int *info)
{
    check_size(call, 1, "n", n);
    check_size(call, 2, "nrhs", nrhs);
    const struct batch_operand A = MATRICES(3, a, n, n), B = MATRICES(8, b, n, nrhs);
    return run(call, 11, count, info,
               (struct batch_call){BY_LU, .operand = {A, B, A, B, [LIST] = LISTS(6, ipiv, n)}});
}

int array_geqrf_batch(struct call *call, int64_t m, int64_t n, void *a, int64_t lda,
                      int64_t stride_a, void *tau, int64_t stride_tau, int64_t count, int *info)
{
    check_sizes(call, 1, m, n);
    const struct batch_operand A = MATRICES(3, a, m, n);
    return run(call, 8, count, info,
               (struct batch_call){
                   BY_QR, .operand = {A, [FACTORS] = A, [LIST] = LISTS(6, tau, min64(m, n))}});
}

int array_ungqr_batch(struct call *call, int64_t m, int64_t n, int64_t k, void *a, int64_t lda,
                      int64_t stride_a, const void *tau, int64_t stride_tau, int64_t count,
                      int *info)
{
    check_size(call, 1, "m", m);
    check_within(call, 2, "n", n, m);
    check_within(call, 3, "k", k, n);
    return run(
        call, 9, count, info,
        (struct batch_call){
            BY_QR, IS_FACTORED,
            .operand = {
                MATRICES(4, a, m, k), [RESULT] = MATRICES(4, a, m, n), [LIST] = LISTS(7, tau, k)}});
}

int array_gels_batch(struct call *call, tegula_trans trans, int64_t m, int64_t n, int64_t nrhs,
                     const void *a, int64_t lda, int64_t stride_a, void *b, int64_t ldb,
                     int64_t stride_b, int64_t count, int *info)
{
    const bool is_shortest = check_adjoint(call, 1, trans) == (m >= n);
    check_sizes(call, 2, m, n);
    check_size(call, 4, "nrhs", nrhs);
    const struct batch_operand A = op(m >= n ? 'N' : 'C', MATRICES(5, a, m, n)),
                               B = MATRICES(8, b, max64(m, n), nrhs);
    return run(call, 11, count, info,
               (struct batch_call){BY_QR, is_shortest ? OF_TRANSPOSE : 0,
                                   .operand = {A, B, [RESULT] = B}});
}

int array_heevd_batch(struct call *call, tegula_job job, tegula_uplo uplo, int64_t n, void *a,
                      int64_t lda, int64_t stride_a, void *w, int64_t stride_w, int64_t count,
                      int *info)
{
    const bool has_vectors = check_flag(call, 1, "job", (int)job, "NV") == 'V';
    const enum uplo triangle = check_uplo(call, 2, uplo);
    check_size(call, 3, "n", n);
    const struct batch_operand A = MATRICES(4, a, n, n);
    return run(
        call, 9, count, info,
        (struct batch_call){EIGENPAIRS,
                            .operand = {hermitian(triangle, A), [RESULT] = has_vectors ? A : ABSENT,
                                        [LIST] = LISTS(7, w, n)}});
}

int array_gesdd_batch(struct call *call, tegula_job job, int64_t m, int64_t n, const void *a,
                      int64_t lda, int64_t stride_a, void *s, int64_t stride_s, void *u,
                      int64_t ldu, int64_t stride_u, void *vt, int64_t ldvt, int64_t stride_vt,
                      int64_t count, int *info)
{
    const int wanted = check_flag(call, 1, "job", (int)job, "NSA");
    const int64_t k = min64(m, n);
    check_sizes(call, 2, m, n);
    struct batch_call b = {SINGULAR_TRIPLETS,
                           .operand = {MATRICES(4, a, m, n), [LIST] = LISTS(7, s, k)}};
    if (wanted != 'N') {
        b.operand[RESULT] = MATRICES(9, u, m, wanted == 'A' ? m : k);
        b.operand[ADJOINT_VECTORS] = MATRICES(12, vt, wanted == 'A' ? n : k, n);
    }
    return run(call, 15, count, info, b);
}

/* On the right it is the transposed system. */
int array_trsm_batch(struct call *call, tegula_side side, tegula_uplo uplo, tegula_trans trans,
                     tegula_diag diag, int64_t m, int64_t n, double complex alpha, const void *a,
                     int64_t lda, int64_t stride_a, void *b, int64_t ldb, int64_t stride_b,
                     int64_t count, int *info)
{
    const bool is_left = check_side(call, 1, side) == LEFT,
               is_upper = check_uplo(call, 2, uplo) == UPPER;
    const int how = check_trans(call, 3, trans), turn = is_left ? 'N' : 'T',
              options = (check_diag(call, 4, diag) == UNIT ? HAS_UNIT_DIAGONAL : 0) |
                        (is_upper == ((how == 'N') == is_left) ? IS_UPPER : 0);
    const int64_t order = is_left ? m : n;
    check_sizes(call, 5, m, n);
    const struct batch_operand A = op(turn, op(how, MATRICES(8, a, order, order))),
                               B = op(turn, MATRICES(11, b, m, n));
    return run(call, 14, count, info,
               (struct batch_call){BY_SUBSTITUTION, options, .alpha = alpha,
                                   .operand = {A, B, [RESULT] = B}});
}

int array_gemm_batch(struct call *call, tegula_trans transa, tegula_trans transb, int64_t m,
                     int64_t n, int64_t k, double complex alpha, const void *a, int64_t lda,
                     int64_t stride_a, const void *b, int64_t ldb, int64_t stride_b,
                     double complex beta, void *c, int64_t ldc, int64_t stride_c, int64_t count)
{
    const int op_a = check_trans(call, 1, transa), op_b = check_trans(call, 2, transb);
    check_sizes(call, 3, m, n);
    check_size(call, 5, "k", k);
    const struct batch_operand A = op(op_a,
                                      MATRICES(7, a, op_a == 'N' ? m : k, op_a == 'N' ? k : m)),
                               B = op(op_b,
                                      MATRICES(10, b, op_b == 'N' ? k : n, op_b == 'N' ? n : k)),
                               C = MATRICES(14, c, m, n);
    return run(call, 17, count, NULL,
               (struct batch_call){PRODUCTS, .alpha = alpha, beta, {A, B, [RESULT] = C}});
}

int array_geadd_batch(struct call *call, tegula_trans trans, int64_t m, int64_t n,
                      double complex alpha, const void *a, int64_t lda, int64_t stride_a,
                      double complex beta, void *b, int64_t ldb, int64_t stride_b, int64_t count)
{
    const int how = check_trans(call, 1, trans);
    check_sizes(call, 2, m, n);
    check_size(call, 12, "count", count);
    const struct batch_operand A = MATRICES(5, a, how == 'N' ? m : n, how == 'N' ? n : m),
                               B = MATRICES(9, b, m, n);
    call_require(call, count < 2 || stride_a != 0 || m == 0 || n == 0, 7,
                 "stride_a is 0, but each member has its own entries");
    if (call->status)
        return call_close(call);
    call_batch_tiles(call, "geadd", B.members, 0, count);
    const struct view from =
                          call_members(call, A, call->precision, extent_of(A.members), count, READ),
                      to = call_members(call, B, call->precision, extent_of(B.members), count,
                                        READ_WRITE);
    if (call_start(call) && to.rows > 0) {
        const struct axis members = cols_of(to);
        FOR_SPANS(k, members)
            task_geadd_batch(
                &call->graph,
                (struct batched_sum){how, m, n, lda, ldb, number_of(alpha), number_of(beta)},
                cols_at(from, k), cols_at(to, k));
    }
    return call_close(call);
}

int array_geev_batch(struct call *call, tegula_job jobvr, int64_t n, const void *a, int64_t lda,
                     int64_t stride_a, void *w, int64_t stride_w, void *vr, int64_t ldvr,
                     int64_t stride_vr, int64_t count, int *info)
{
    const bool has_vectors = check_flag(call, 1, "jobvr", (int)jobvr, "NV") == 'V';
    check_size(call, 2, "n", n);
    const struct batch_operand A = MATRICES(3, a, n, n),
                               V = has_vectors ? MATRICES(8, vr, n, n) : ABSENT;
    return run(
        call, 11, count, info,
        (struct batch_call){SCHUR_FORMS, .operand = {A, [RESULT] = V, [LIST] = LISTS(6, w, n)}});
}

int array_expm_batch(struct call *call, int64_t n, void *a, int64_t lda, int64_t stride_a,
                     int64_t count, int *info)
{
    check_size(call, 1, "n", n);
    const struct batch_operand A = MATRICES(2, a, n, n);
    return run(call, 5, count, info,
               (struct batch_call){EXPONENTIALS, .operand = {A, [RESULT] = A}});
}
