/* L D L^H, pivoted Cholesky and pivoted QR. */
#include "algorithms/pivoting/routines.h"
#include "algorithms/qr.h"
#include "api/arguments.h"

#include <inttypes.h>

static bool is_hermitian(const struct call *call)
{
    return call->name[0] == 'h' || !is_complex(call->precision);
}

/* n, perhaps a second size, and then A and its pivots. */
static struct stored_ldl take_triangle(struct arguments *x, enum uplo uplo, int64_t n,
                                       const char *second_name, int64_t second,
                                       struct matrix_argument a, const int *ipiv,
                                       enum access access)
{
    struct call *call = x->call;
    n = take_size(x, "n", n, a);
    check_within(call, x->next - call->typed, "n", n, INT32_MAX - 3);
    if (second_name)
        check_within(call, x->next++, second_name, second, *second_name == 'k' ? n : INT64_MAX);
    choose_tiles_for(x, a, n, n, second_name && *second_name != 'k' ? second : 0);
    const struct view A = take_matrix(x, "a", a, n, n, access);
    const struct stored_ldl s = {is_hermitian(call), uplo, A, (int *)ipiv};
    if (call->typed)
        call_triangle(call, uplo, NON_UNIT, A);
    take_pointer(x, "ipiv", ipiv, n);
    const int64_t bad =
        (access == READ || is_named(call, "syconv")) && !call->status ? first_bad_pivot(s) : -1;
    if (bad >= 0)
        call_require(call, false, x->next - 1,
                     "ipiv[%" PRId64 "] is %d, which sytrf cannot have put there", bad, ipiv[bad]);
    return s;
}

static enum uplo take_uplo(struct arguments *x, tegula_uplo uplo)
{
    return check_uplo(x->call, x->next++, uplo);
}

static int run_sytrf(struct call *call, tegula_uplo uplo, int64_t n, struct matrix_argument a,
                     int *ipiv)
{
    struct arguments x = first_argument(call);
    const enum uplo triangle = take_uplo(&x, uplo);
    const struct stored_ldl s = take_triangle(&x, triangle, n, NULL, 0, a, ipiv, READ_WRITE);
    return RUN(call, sytrf, strstr(call->name, "rook") ? ROOK : AS_SYTRF, s, s.a.rows,
               &(int64_t){0});
}

int tile_sytrf(struct call *call, tegula_uplo uplo, tegula_matrix *A, int *ipiv)
{
    return run_sytrf(call, uplo, 0, TILES(A), ipiv);
}

int array_sytrf(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda, int *ipiv)
{
    return run_sytrf(call, uplo, n, ARRAY(a), ipiv);
}

static int run_partial(struct call *call, int64_t n, int64_t k, struct matrix_argument a, int *ipiv,
                       int64_t *done)
{
    struct arguments x = first_argument(call);
    const struct stored_ldl s = take_triangle(&x, LOWER, n, "k", k, a, ipiv, READ_WRITE);
    take_pointer(&x, "done", done, 1);
    return RUN(call, sytrf, ROOK, s, k, done);
}

int tile_sytrf_partial(struct call *call, int64_t k, tegula_matrix *A, int *ipiv, int64_t *done)
{
    return run_partial(call, 0, k, TILES(A), ipiv, done);
}

int array_sytrf_partial(struct call *call, int64_t n, int64_t k, void *a, int64_t lda, int *ipiv,
                        int64_t *done)
{
    return run_partial(call, n, k, ARRAY(a), ipiv, done);
}

/* sytrs or sysv */
static int run_solve(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs,
                     struct matrix_argument a, const int *ipiv, struct matrix_argument b)
{
    struct arguments x = first_argument(call);
    const bool factors = strstr(call->name, "sv");
    const enum uplo triangle = take_uplo(&x, uplo);
    const struct stored_ldl s = take_triangle(&x, triangle, n, call->typed ? "nrhs" : NULL, nrhs, a,
                                              ipiv, factors ? READ_WRITE : READ);
    const struct view B =
        take_matrix(&x, "b", b, s.a.rows, call->typed ? nrhs : width_of(b), READ_WRITE);
    return RUN(call, factors ? sysv : sytrs, s, B);
}

int tile_sytrs(struct call *call, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
               tegula_matrix *B)
{
    return run_solve(call, uplo, 0, 0, TILES(A), ipiv, TILES(B));
}

int tile_sysv(struct call *call, tegula_uplo uplo, tegula_matrix *A, int *ipiv, tegula_matrix *B)
{
    return run_solve(call, uplo, 0, 0, TILES(A), ipiv, TILES(B));
}

int array_sytrs(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, const void *a,
                int64_t lda, const int *ipiv, void *b, int64_t ldb)
{
    return run_solve(call, uplo, n, nrhs, ARRAY(a), ipiv, ARRAY(b));
}

int array_sysv(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda,
               int *ipiv, void *b, int64_t ldb)
{
    return run_solve(call, uplo, n, nrhs, ARRAY(a), ipiv, ARRAY(b));
}

static int run_sycon(struct call *call, tegula_uplo uplo, int64_t n, struct matrix_argument a,
                     const int *ipiv, double anorm, void *rcond)
{
    struct arguments x = first_argument(call);
    const enum uplo triangle = take_uplo(&x, uplo);
    const struct stored_ldl s = take_triangle(&x, triangle, n, NULL, 0, a, ipiv, READ);
    call_require(call, !(anorm < 0), x.next++, "anorm is negative");
    const struct view result = call_result(call, x.next, "rcond", rcond);
    return RUN(call, sycon, s, anorm, result);
}

int tile_sycon(struct call *call, tegula_uplo uplo, tegula_matrix *A, const int *ipiv, double anorm,
               double *rcond)
{
    return run_sycon(call, uplo, 0, TILES(A), ipiv, anorm, rcond);
}

int array_sycon(struct call *call, tegula_uplo uplo, int64_t n, const void *a, int64_t lda,
                const int *ipiv, double anorm, void *rcond)
{
    return run_sycon(call, uplo, n, ARRAY(a), ipiv, anorm, rcond);
}

SAME_ENTRY(tile_hetrf, tile_sytrf)
SAME_ENTRY(tile_sytrf_rook, tile_sytrf)
SAME_ENTRY(tile_hetrf_rook, tile_sytrf)
SAME_ENTRY(tile_hetrf_partial, tile_sytrf_partial)
SAME_ENTRY(tile_hetrs, tile_sytrs)
SAME_ENTRY(tile_hesv, tile_sysv)
SAME_ENTRY(tile_hecon, tile_sycon)
SAME_ENTRY(array_hetrf, array_sytrf)
SAME_ENTRY(array_sytrf_rook, array_sytrf)
SAME_ENTRY(array_hetrf_rook, array_sytrf)
SAME_ENTRY(array_hetrf_partial, array_sytrf_partial)
SAME_ENTRY(array_hetrs, array_sytrs)
SAME_ENTRY(array_hesv, array_sysv)
SAME_ENTRY(array_hecon, array_sycon)

static int run_syconv(struct call *call, tegula_uplo uplo, tegula_way way, int64_t n,
                      struct matrix_argument a, const int *ipiv, void *e)
{
    struct arguments x = first_argument(call);
    const enum uplo triangle = take_uplo(&x, uplo);
    const bool reverts = take_flag(&x, "way", (int)way, "CR") == 'R';
    const struct stored_ldl s = take_triangle(&x, triangle, n, NULL, 0, a, ipiv, READ_WRITE);
    const struct view E =
        call_column(call, x.next, "e", call->precision, e, s.a.rows, reverts ? READ : WRITE);
    return RUN(call, syconv, reverts, s, E);
}

int tile_syconv(struct call *call, tegula_uplo uplo, tegula_way way, tegula_matrix *A,
                const int *ipiv, void *e)
{
    return run_syconv(call, uplo, way, 0, TILES(A), ipiv, e);
}

int array_syconv(struct call *call, tegula_uplo uplo, tegula_way way, int64_t n, void *a,
                 int64_t lda, const int *ipiv, void *e)
{
    return run_syconv(call, uplo, way, n, ARRAY(a), ipiv, e);
}

static int run_inertia(struct call *call, tegula_uplo uplo, int64_t n, struct matrix_argument a,
                       const int *ipiv, int64_t *const counts[3])
{
    static const char *const names[] = {"positive", "negative", "zero"};
    struct arguments x = first_argument(call);
    const enum uplo triangle = take_uplo(&x, uplo);
    const struct stored_ldl s = take_triangle(&x, triangle, n, NULL, 0, a, ipiv, READ);
    for (int k = 0; k < 3; k++)
        take_pointer(&x, names[k], counts[k], 1);
    return RUN(call, inertia, s, counts);
}

int tile_heinertia(struct call *call, tegula_uplo uplo, tegula_matrix *A, const int *ipiv,
                   int64_t *positive, int64_t *negative, int64_t *zero)
{
    return run_inertia(call, uplo, 0, TILES(A), ipiv, (int64_t *const[]){positive, negative, zero});
}

int array_heinertia(struct call *call, tegula_uplo uplo, int64_t n, const void *a, int64_t lda,
                    const int *ipiv, int64_t *positive, int64_t *negative, int64_t *zero)
{
    return run_inertia(call, uplo, n, ARRAY(a), ipiv, (int64_t *const[]){positive, negative, zero});
}

static int run_pstrf(struct call *call, tegula_uplo uplo, int64_t n, struct matrix_argument a,
                     int *piv, int64_t *rank, double tol)
{
    struct arguments x = first_argument(call);
    const enum uplo triangle = take_uplo(&x, uplo);
    const struct view A = take_triangle(&x, triangle, n, NULL, 0, a, piv, READ_WRITE).a;
    take_pointer(&x, "rank", rank, 1);
    call_require(call, tol == tol, x.next, "tol is NaN");
    return RUN(call, pstrf, as_lower(triangle, A), tol, piv, rank);
}

int tile_pstrf(struct call *call, tegula_uplo uplo, tegula_matrix *A, int *piv, int64_t *rank,
               double tol)
{
    return run_pstrf(call, uplo, 0, TILES(A), piv, rank, tol);
}

int array_pstrf(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda, int *piv,
                int64_t *rank, double tol)
{
    return run_pstrf(call, uplo, n, ARRAY(a), piv, rank, tol);
}

/* m, n, perhaps nrhs, and A. */
static struct view take_rectangle(struct arguments *x, int64_t m, int64_t n, const int64_t *nrhs,
                                  struct matrix_argument a)
{
    struct call *call = x->call;
    const int first = x->next;
    m = take_size(x, "m", m, a);
    n = call->typed ? take_size(x, "n", n, a) : width_of(a);
    check_within(call, first, "m", m, HIGHEST_DOMAIN);
    check_within(call, first + call->typed, "n", n, HIGHEST_DOMAIN);
    choose_tiles_for(x, a, m, n, nrhs && call->typed ? take_size(x, "nrhs", *nrhs, a) : 0);
    return take_matrix(x, "a", a, m, n, READ_WRITE);
}

static int run_geqp3(struct call *call, int64_t m, int64_t n, struct matrix_argument a, int *jpvt,
                     void *tau)
{
    struct arguments x = first_argument(call);
    const struct view A = take_rectangle(&x, m, n, NULL, a);
    take_pointer(&x, "jpvt", jpvt, A.cols);
    const struct view scalars =
        call_column(call, x.next, "tau", call->precision, tau, min64(A.rows, A.cols), WRITE);
    return RUN(call, geqp3, A, jpvt, scalars);
}

int tile_geqp3(struct call *call, tegula_matrix *A, int *jpvt, void *tau)
{
    return run_geqp3(call, 0, 0, TILES(A), jpvt, tau);
}

int array_geqp3(struct call *call, int64_t m, int64_t n, void *a, int64_t lda, int *jpvt, void *tau)
{
    return run_geqp3(call, m, n, ARRAY(a), jpvt, tau);
}

static int run_gelsy(struct call *call, int64_t m, int64_t n, int64_t nrhs,
                     struct matrix_argument a, struct matrix_argument b, int *jpvt, double rcond,
                     int64_t *rank)
{
    struct arguments x = first_argument(call);
    const struct view A = take_rectangle(&x, m, n, &nrhs, a),
                      B = take_matrix(&x, "b", b, max64(A.rows, A.cols),
                                      call->typed ? nrhs : width_of(b), READ_WRITE);
    take_pointer(&x, "jpvt", jpvt, A.cols);
    call_require(call, rcond == rcond, x.next++, "rcond is NaN");
    take_pointer(&x, "rank", rank, 1);
    return RUN(call, gelsy, A, B, jpvt, rcond, rank);
}

int tile_gelsy(struct call *call, tegula_matrix *A, tegula_matrix *B, int *jpvt, double rcond,
               int64_t *rank)
{
    return run_gelsy(call, 0, 0, 0, TILES(A), TILES(B), jpvt, rcond, rank);
}

int array_gelsy(struct call *call, int64_t m, int64_t n, int64_t nrhs, void *a, int64_t lda,
                void *b, int64_t ldb, int *jpvt, double rcond, int64_t *rank)
{
    return run_gelsy(call, m, n, nrhs, ARRAY(a), ARRAY(b), jpvt, rcond, rank);
}
