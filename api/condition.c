/* What factors tell about their matrix: its condition number and its determinant. */
#include "algorithms/norms.h"
#include "api/lu.h"

/* The norm, then the result. */
static struct view call_rcond(struct call *call, int position, double anorm, void *rcond)
{
    call_require(call, anorm >= 0, position, "anorm is %g, but must be a norm", anorm);
    call_sign(call, &anorm, sizeof anorm);
    return call_result(call, position + 1, "rcond", rcond);
}

static struct view call_square(struct call *call, int position, tegula_matrix *A)
{
    const struct view a = call_matrix(call, position, "A", A, READ);
    check_square(call, position, "A", a);
    return a;
}

/* The order, then the array. */
static struct view call_square_array(struct call *call, int position, int64_t n, const void *a,
                                     int64_t lda)
{
    check_size(call, position, "n", n);
    return call_array(call, position + 1, "a", a, n, n, lda, READ);
}

static int run_pocon(struct call *call, struct view l, int position, double anorm, void *rcond)
{
    const struct view result = call_rcond(call, position, anorm, rcond);
    return RUN(call, pocon, l, anorm, result);
}

int tile_pocon(struct call *call, tegula_uplo uplo, tegula_matrix *A, double anorm, double *rcond)
{
    const enum uplo triangle = check_uplo(call, 2, uplo);
    return run_pocon(call, as_lower(triangle, call_square(call, 3, A)), 4, anorm, rcond);
}

int array_pocon(struct call *call, tegula_uplo uplo, int64_t n, const void *a, int64_t lda,
                double anorm, void *rcond)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    return run_pocon(call, as_lower(triangle, call_square_array(call, 2, n, a, lda)), 5, anorm,
                     rcond);
}

/* At both levels anorm is the fifth argument. */
static int run_gecon(struct call *call, enum norm which, struct view a, const struct lu *lu,
                     double anorm, void *rcond)
{
    const struct view result = call_rcond(call, 5, anorm, rcond);
    return RUN(call, gecon, which, a, lu, anorm, result);
}

int tile_gecon(struct call *call, tegula_norm norm, tegula_matrix *A, const tegula_lu *lu,
               double anorm, double *rcond)
{
    const enum norm which = check_norm(call, 2, norm, true);
    const struct view a = call_square(call, 3, A);
    return run_gecon(call, which, a, lu ? call_lu(call, 4, lu, a) : NULL, anorm, rcond);
}

int array_gecon(struct call *call, tegula_norm norm, int64_t n, const void *a, int64_t lda,
                double anorm, void *rcond)
{
    const enum norm which = check_norm(call, 1, norm, true);
    return run_gecon(call, which, call_square_array(call, 2, n, a, lda), NULL, anorm, rcond);
}

/* The array level has no sequence, and n, a and lda in the place of A. */
static int run_trcon(struct call *call, tegula_norm norm, tegula_uplo uplo, tegula_diag diag,
                     tegula_matrix *A, int64_t n, const void *a, int64_t lda, void *rcond)
{
    const int first = call->typed ? 1 : 2;
    const enum norm which = check_norm(call, first, norm, true);
    const enum uplo triangle = check_uplo(call, first + 1, uplo);
    const enum diag diagonal = check_diag(call, first + 2, diag);
    const struct view t =
        call->typed ? call_square_array(call, 4, n, a, lda) : call_square(call, 5, A);
    const struct view result = call_result(call, call->typed ? 7 : 6, "rcond", rcond);
    return RUN(call, trcon, which, triangle, diagonal, t, result);
}

int tile_trcon(struct call *call, tegula_norm norm, tegula_uplo uplo, tegula_diag diag,
               tegula_matrix *A, double *rcond)
{
    return run_trcon(call, norm, uplo, diag, A, 0, NULL, 0, rcond);
}

int array_trcon(struct call *call, tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t n,
                const void *a, int64_t lda, void *rcond)
{
    return run_trcon(call, norm, uplo, diag, NULL, n, a, lda, rcond);
}

static int run_pologdet(struct call *call, struct view l, int position, void *logdet)
{
    const struct view result = call_result(call, position, "logdet", logdet);
    return RUN(call, cholesky_log_determinant, l, result);
}

int tile_pologdet(struct call *call, tegula_matrix *A, double *logdet)
{
    return run_pologdet(call, call_square(call, 2, A), 3, logdet);
}

int array_pologdet(struct call *call, int64_t n, const void *a, int64_t lda, void *logdet)
{
    return run_pologdet(call, call_square_array(call, 1, n, a, lda), 4, logdet);
}

static int run_gelogdet(struct call *call, struct view a, const struct lu *lu, int position,
                        void *logdet, void *sign)
{
    const struct view result = call_result(call, position, "logdet", logdet);
    const struct view phase = call_host_vector(
        call, position + 1, "sign", call->typed ? call->precision : COMPLEX_DOUBLE, sign, 1, WRITE);
    return RUN(call, lu_log_determinant, a, lu, result, phase);
}

int tile_gelogdet(struct call *call, tegula_matrix *A, const tegula_lu *lu, double *logdet,
                  tegula_complex_double *sign)
{
    const struct view a = call_square(call, 2, A);
    return run_gelogdet(call, a, call_lu(call, 3, lu, a), 4, logdet, sign);
}

int array_gelogdet(struct call *call, int64_t n, const void *a, int64_t lda, const int *ipiv,
                   void *logdet, void *sign)
{
    const struct view A = call_square_array(call, 1, n, a, lda);
    const struct lu lu = call_pivots(call, 4, ipiv, n, READ);
    return run_gelogdet(call, A, &lu, 5, logdet, sign);
}
