/* The solvers in mixed precision, at both levels. */
#include "algorithms/checked/mixed.h"
#include "api/lu.h"

static struct square_system any_system(void)
{
    return (struct square_system){TEGULA_ANY_MATRIX, .uplo = GENERAL};
}

static struct square_system definite_system(void)
{
    return (struct square_system){TEGULA_POSITIVE_DEFINITE, .uplo = LOWER};
}

static int run(struct call *call, const struct square_system *s, struct view pivots, struct view x,
               int position, int64_t *iter, tegula_lu **lu)
{
    check_host_pointer(call, position, "iter", iter, 1);
    if (call_start(call)) {
        const struct mixed_outcome o = solve_mixed(&call->graph, s, pivots, x);
        *iter = o.iter;
        call->refinements = o.iter > 0 ? (int)o.iter : 0;
        keep_lu(call, lu, o.lu, x.rows, x.rows);
    }
    return close_with_lu(call, lu);
}

/* A is the third argument of one routine, and the second of the other. */
static int run_on_tiles(struct call *call, struct square_system s, enum uplo triangle,
                        tegula_matrix *A, tegula_lu **lu, tegula_matrix *B, tegula_matrix *X,
                        int64_t *iter)
{
    const int position = takes_lu(&s) ? 2 : 3;
    s.a = as_lower(triangle, call_matrix(call, position, "A", A, READ_WRITE));
    check_square(call, position, "A", s.a);
    call_require(call, !is_single(call->precision), position, "A must be in double precision");
    s.b = call_matrix(call, 4, "B", B, READ);
    check_shape(call, 4, "B", s.b, s.a.rows, s.b.cols);
    const struct view x = call_matrix(call, 5, "X", X, READ_WRITE);
    check_shape(call, 5, "X", x, s.b.rows, s.b.cols);
    return run(call, &s, NO_INPUT, x, 6, iter, lu);
}

int tile_gesv_mixed(struct call *call, tegula_matrix *A, tegula_lu **lu, tegula_matrix *B,
                    tegula_matrix *X, int64_t *iter)
{
    clear_lu(lu);
    return run_on_tiles(call, any_system(), LOWER, A, lu, B, X, iter);
}

int tile_posv_mixed(struct call *call, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B,
                    tegula_matrix *X, int64_t *iter)
{
    return run_on_tiles(call, definite_system(), check_uplo(call, 2, uplo), A, NULL, B, X, iter);
}

static int run_on_arrays(struct call *call, struct square_system s, struct view pivots,
                         int64_t nrhs, const void *b, int64_t ldb, void *x, int64_t ldx,
                         int64_t *iter)
{
    s.b = call_array(call, 6, "b", b, s.a.rows, nrhs, ldb, READ);
    return run(call, &s, pivots, call_array(call, 8, "x", x, s.a.rows, nrhs, ldx, READ_WRITE), 10,
               iter, NULL);
}

int array_gesv_mixed(struct call *call, int64_t n, int64_t nrhs, void *a, int64_t lda, int *ipiv,
                     const void *b, int64_t ldb, void *x, int64_t ldx, int64_t *iter)
{
    struct square_system s = any_system();
    check_size(call, 1, "n", n);
    check_size(call, 2, "nrhs", nrhs);
    call->request.may_refine = true;
    call_tiles(call, n, n, nrhs, gpus_of(a));
    s.a = call_array(call, 3, "a", a, n, n, lda, READ_WRITE);
    return run_on_arrays(call, s, call_pivots(call, 5, ipiv, n, WRITE).pivots, nrhs, b, ldb, x, ldx,
                         iter);
}

int array_posv_mixed(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, void *a,
                     int64_t lda, const void *b, int64_t ldb, void *x, int64_t ldx, int64_t *iter)
{
    struct square_system s = definite_system();
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    check_size(call, 3, "nrhs", nrhs);
    call->request.may_refine = true;
    call_cholesky_tiles(call, triangle, n, nrhs, a);
    const struct view A = call_array(call, 4, "a", a, n, n, lda, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, A);
    s.a = as_lower(triangle, A);
    return run_on_arrays(call, s, NO_INPUT, nrhs, b, ldb, x, ldx, iter);
}
