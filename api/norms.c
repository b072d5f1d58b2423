/* Norms, and the position of the largest entry. */
#include "algorithms/norms.h"

#include "api/operands.h"

static int run(struct call *call, enum norm which, struct structured a, int position, void *result)
{
    const struct view value = call_result(call, position, "result", result);
    return RUN(call, norm, which, a, value);
}

static struct structured symmetric(const struct call *call, enum uplo uplo, struct view a)
{
    return (struct structured){
        a, region_of(uplo, is_named(call, "lanhe") ? REAL_DIAGONAL : WITH_DIAGONAL), true};
}

/* Two flags in a row. */
static struct region check_trapezoid(struct call *call, int position, tegula_uplo uplo,
                                     tegula_diag diag)
{
    const enum uplo part = check_uplo(call, position, uplo);
    return region_of(part,
                     check_diag(call, position + 1, diag) == UNIT ? UNIT_DIAGONAL : WITH_DIAGONAL);
}

int tile_lange(struct call *call, tegula_norm norm, tegula_matrix *A, double *result)
{
    const enum norm which = check_norm(call, 2, norm, false);
    return run(call, which, whole_matrix(call_matrix(call, 3, "A", A, READ)), 4, result);
}

int tile_lansy(struct call *call, tegula_norm norm, tegula_uplo uplo, tegula_matrix *A,
               double *result)
{
    const enum norm which = check_norm(call, 2, norm, false);
    const enum uplo triangle = check_uplo(call, 3, uplo);
    const struct view a = call_matrix(call, 4, "A", A, READ);
    check_square(call, 4, "A", a);
    return run(call, which, symmetric(call, triangle, a), 5, result);
}
SAME_ENTRY(tile_lanhe, tile_lansy)

int tile_lantr(struct call *call, tegula_norm norm, tegula_uplo uplo, tegula_diag diag,
               tegula_matrix *A, double *result)
{
    const enum norm which = check_norm(call, 2, norm, false);
    const struct region region = check_trapezoid(call, 3, uplo, diag);
    return run(call, which, (struct structured){call_matrix(call, 5, "A", A, READ), region, false},
               6, result);
}

int array_lange(struct call *call, tegula_norm norm, int64_t m, int64_t n, const void *a,
                int64_t lda, void *result)
{
    const enum norm which = check_norm(call, 1, norm, false);
    check_sizes(call, 2, m, n);
    return run(call, which, whole_matrix(call_array(call, 4, "a", a, m, n, lda, READ)), 6, result);
}

int array_lansy(struct call *call, tegula_norm norm, tegula_uplo uplo, int64_t n, const void *a,
                int64_t lda, void *result)
{
    const enum norm which = check_norm(call, 1, norm, false);
    const enum uplo triangle = check_uplo(call, 2, uplo);
    check_size(call, 3, "n", n);
    return run(call, which, symmetric(call, triangle, call_array(call, 4, "a", a, n, n, lda, READ)),
               6, result);
}
SAME_ENTRY(array_lanhe, array_lansy)

int array_lantr(struct call *call, tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m,
                int64_t n, const void *a, int64_t lda, void *result)
{
    const enum norm which = check_norm(call, 1, norm, false);
    const struct region region = check_trapezoid(call, 2, uplo, diag);
    check_sizes(call, 4, m, n);
    return run(call, which,
               (struct structured){call_array(call, 6, "a", a, m, n, lda, READ), region, false}, 8,
               result);
}

static int run_argmax(struct call *call, struct view a, int position, int64_t *row, int64_t *col)
{
    const struct view i = call_host_vector(call, position, "row", INTEGER64, row, 1, WRITE),
                      j = call_host_vector(call, position + 1, "col", INTEGER64, col, 1, WRITE);
    return RUN(call, argmax, a, i, j);
}

int tile_argmax(struct call *call, tegula_matrix *A, int64_t *row, int64_t *col)
{
    return run_argmax(call, call_matrix(call, 2, "A", A, READ), 3, row, col);
}

int array_argmax(struct call *call, int64_t m, int64_t n, const void *a, int64_t lda, int64_t *row,
                 int64_t *col)
{
    check_sizes(call, 1, m, n);
    return run_argmax(call, call_array(call, 3, "a", a, m, n, lda, READ), 5, row, col);
}
