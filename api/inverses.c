/* trtri, lauum, potri and getri. */
#include "api/lu.h"

static enum if_singular if_singular(const struct call *call)
{
    return call->typed ? UNCHANGED : UNDEFINED;
}

static int run(struct call *call, enum diag diag, struct view l)
{
    return is_named(call, "trtri")   ? RUN(call, trtri, if_singular(call), diag, l)
           : is_named(call, "lauum") ? RUN(call, lauum, l)
                                     : RUN(call, potri, if_singular(call), l);
}

/* Only trtri has the argument `diag`. */
int tile_trtri(struct call *call, tegula_uplo uplo, tegula_diag diag, tegula_matrix *A)
{
    const bool has_diag = is_named(call, "trtri");
    const enum uplo triangle = check_uplo(call, 2, uplo);
    const enum diag diagonal = check_diag(call, 3, diag);
    const struct view a = call_matrix(call, 3 + has_diag, "A", A, READ_WRITE);
    check_square(call, 3 + has_diag, "A", a);
    return run(call, diagonal, as_lower(triangle, a));
}

int array_trtri(struct call *call, tegula_uplo uplo, tegula_diag diag, int64_t n, void *a,
                int64_t lda)
{
    const bool has_diag = is_named(call, "trtri");
    const enum uplo triangle = check_uplo(call, 1, uplo);
    const enum diag diagonal = check_diag(call, 2, diag);
    check_size(call, 2 + has_diag, "n", n);
    return run(call, diagonal,
               as_lower(triangle, call_array(call, 3 + has_diag, "a", a, n, n, lda, READ_WRITE)));
}

int tile_getri(struct call *call, tegula_matrix *A, const tegula_lu *lu)
{
    const struct view a = call_matrix(call, 2, "A", A, READ_WRITE);
    check_square(call, 2, "A", a);
    const struct lu *factors = call_lu(call, 3, lu, a);
    return RUN(call, getri, if_singular(call), a, factors);
}

int array_getri(struct call *call, int64_t n, void *a, int64_t lda, const int *ipiv)
{
    check_size(call, 1, "n", n);
    const struct view A = call_array(call, 2, "a", a, n, n, lda, READ_WRITE);
    const struct lu lu = call_pivots(call, 4, ipiv, n, READ);
    return RUN(call, getri, if_singular(call), A, &lu);
}

int tile_potri(struct call *call, tegula_uplo uplo, tegula_matrix *A)
{
    return tile_trtri(call, uplo, TEGULA_NON_UNIT, A);
}
SAME_ENTRY(tile_lauum, tile_potri)

int array_potri(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda)
{
    return array_trtri(call, uplo, TEGULA_NON_UNIT, n, a, lda);
}
SAME_ENTRY(array_lauum, array_potri)
