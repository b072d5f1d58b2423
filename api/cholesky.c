/* potrf, potrs and posv. */
#include "api/operands.h"

typedef void solver(struct graph *graph, struct view a, struct view b);

int tegula_potrf(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "potrf");
    const enum uplo triangle = check_uplo(&call, 2, uplo);
    const struct view a = call_matrix(&call, 3, "A", A, READ_WRITE);
    check_square(&call, 3, "A", a);
    if (call_start(&call))
        potrf(&call.graph, as_lower(triangle, a));
    return call_close(&call);
}

static int tile_solve(const char *name, solver *solve, enum access access, tegula_sequence *seq,
                      tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B)
{
    struct call call;
    call_open(&call, seq, name);
    const enum uplo triangle = check_uplo(&call, 2, uplo);
    const struct view a = call_matrix(&call, 3, "A", A, access);
    check_square(&call, 3, "A", a);
    const struct view b = call_matrix(&call, 4, "B", B, READ_WRITE);
    check_shape(&call, 4, "B", b, a.rows, b.cols);
    if (call_start(&call))
        solve(&call.graph, as_lower(triangle, a), b);
    return call_close(&call);
}

int tegula_potrs(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B)
{
    return tile_solve("potrs", potrs, READ, seq, uplo, A, B);
}

int tegula_posv(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B)
{
    return tile_solve("posv", posv, READ_WRITE, seq, uplo, A, B);
}

int array_potrf(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    call_cholesky_tiles(call, triangle, n, 0, a);
    const struct view A = call_array(call, 3, "a", a, n, n, lda, READ_WRITE);
    if (call_start(call))
        potrf(&call->graph, as_lower(triangle, A));
    return call_close(call);
}

static int solve_arrays(struct call *call, solver *solve, tegula_uplo uplo, int64_t n, int64_t nrhs,
                        const void *a, int64_t lda, void *b, int64_t ldb)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    check_size(call, 3, "nrhs", nrhs);
    call_cholesky_tiles(call, triangle, n, nrhs, a);
    const struct view A =
        call_array(call, 4, "a", a, n, n, lda, solve == potrs ? READ : READ_WRITE);
    const struct view B = call_array(call, 6, "b", b, n, nrhs, ldb, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, A);
    if (call_start(call))
        solve(&call->graph, as_lower(triangle, A), B);
    return call_close(call);
}

int array_potrs(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, const void *a,
                int64_t lda, void *b, int64_t ldb)
{
    return solve_arrays(call, potrs, uplo, n, nrhs, a, lda, b, ldb);
}

int array_posv(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda,
               void *b, int64_t ldb)
{
    return solve_arrays(call, posv, uplo, n, nrhs, a, lda, b, ldb);
}
