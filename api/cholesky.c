/* potrf, potrs and posv. */
#include "api/operands.h"

/* The first operand. If it lies in small blocks, the other triangle need not move. */
static struct view call_definite(struct call *call, enum uplo triangle, const tegula_matrix *A,
                                 enum access access)
{
    const struct view a = call_matrix(call, 3, "A", A, access);
    check_square(call, 3, "A", a);
    if (a.storage && a.storage->blocks)
        call_triangle(call, triangle, NON_UNIT, a);
    return a;
}

int tile_potrf(struct call *call, tegula_uplo uplo, tegula_matrix *A)
{
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const struct view a = call_definite(call, triangle, A, READ_WRITE);
    return RUN(call, potrf, as_lower(triangle, a));
}

int tile_posv(struct call *call, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B)
{
    const bool factors = is_named(call, "posv");
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const struct view a = call_definite(call, triangle, A, factors ? READ_WRITE : READ);
    const struct view b = call_matrix(call, 4, "B", B, READ_WRITE);
    check_shape(call, 4, "B", b, a.rows, b.cols);
    return RUN(call, (factors ? posv : potrs), as_lower(triangle, a), b);
}
SAME_ENTRY(tile_potrs, tile_posv)

int array_potrf(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    call_cholesky_tiles(call, triangle, n, 0, a);
    const struct view A = call_array(call, 3, "a", a, n, n, lda, READ_WRITE);
    return RUN(call, potrf, as_lower(triangle, A));
}

int array_potrs(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, const void *a,
                int64_t lda, void *b, int64_t ldb)
{
    const bool factors = is_named(call, "posv");
    const enum uplo triangle = check_uplo(call, 1, uplo);
    check_size(call, 2, "n", n);
    check_size(call, 3, "nrhs", nrhs);
    call_cholesky_tiles(call, triangle, n, nrhs, a);
    const struct view A = call_array(call, 4, "a", a, n, n, lda, factors ? READ_WRITE : READ);
    const struct view B = call_array(call, 6, "b", b, n, nrhs, ldb, READ_WRITE);
    call_triangle(call, triangle, NON_UNIT, A);
    return RUN(call, (factors ? posv : potrs), as_lower(triangle, A), B);
}

int array_posv(struct call *call, tegula_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda,
               void *b, int64_t ldb)
{
    return array_potrs(call, uplo, n, nrhs, a, lda, b, ldb);
}
