/* trtri, lauum, potri and getri. */
#include "api/lu.h"

enum inversion { TRTRI, LAUUM, POTRI };

static enum if_singular if_singular(const struct call *call)
{
    return call->typed ? UNCHANGED : UNDEFINED;
}

static int run(struct call *call, enum inversion routine, enum diag diag, struct view l)
{
    const bool started = call_start(call);
    if (started && routine == TRTRI)
        trtri(&call->graph, if_singular(call), diag, l);
    else if (started && routine == LAUUM)
        lauum(&call->graph, l);
    else if (started)
        potri(&call->graph, if_singular(call), l);
    return call_close(call);
}

/* Only trtri has the argument `diag`. */
static int tile_triangle(const char *name, enum inversion routine, tegula_sequence *seq,
                         tegula_uplo uplo, tegula_diag diag, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, name);
    const enum uplo triangle = check_uplo(&call, 2, uplo);
    const enum diag diagonal = check_diag(&call, 3, diag);
    const struct view a = call_matrix(&call, 3 + (routine == TRTRI), "A", A, READ_WRITE);
    check_square(&call, 3 + (routine == TRTRI), "A", a);
    return run(&call, routine, diagonal, as_lower(triangle, a));
}

static int invert_array(struct call *call, enum inversion routine, tegula_uplo uplo,
                        tegula_diag diag, int64_t n, void *a, int64_t lda)
{
    const enum uplo triangle = check_uplo(call, 1, uplo);
    const enum diag diagonal = check_diag(call, 2, diag);
    check_size(call, 2 + (routine == TRTRI), "n", n);
    return run(call, routine, diagonal,
               as_lower(triangle,
                        call_array(call, 3 + (routine == TRTRI), "a", a, n, n, lda, READ_WRITE)));
}

static int run_getri(struct call *call, struct view a, const struct lu *lu)
{
    if (call_start(call))
        getri(&call->graph, if_singular(call), a, lu);
    return call_close(call);
}

int tegula_getri(tegula_sequence *seq, tegula_matrix *A, const tegula_lu *lu)
{
    struct call call;
    call_open(&call, seq, "getri");
    const struct view a = call_matrix(&call, 2, "A", A, READ_WRITE);
    check_square(&call, 2, "A", a);
    return run_getri(&call, a, call_lu(&call, 3, lu, a));
}

int array_getri(struct call *call, int64_t n, void *a, int64_t lda, const int *ipiv)
{
    check_size(call, 1, "n", n);
    const struct view A = call_array(call, 2, "a", a, n, n, lda, READ_WRITE);
    const struct lu lu = call_pivots(call, 4, ipiv, n, READ);
    return run_getri(call, A, &lu);
}

int tegula_trtri(tegula_sequence *seq, tegula_uplo uplo, tegula_diag diag, tegula_matrix *A)
{
    return tile_triangle("trtri", TRTRI, seq, uplo, diag, A);
}

int tegula_lauum(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A)
{
    return tile_triangle("lauum", LAUUM, seq, uplo, TEGULA_NON_UNIT, A);
}

int tegula_potri(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A)
{
    return tile_triangle("potri", POTRI, seq, uplo, TEGULA_NON_UNIT, A);
}

int array_trtri(struct call *call, tegula_uplo uplo, tegula_diag diag, int64_t n, void *a,
                int64_t lda)
{
    return invert_array(call, TRTRI, uplo, diag, n, a, lda);
}

int array_potri(struct call *call, tegula_uplo uplo, int64_t n, void *a, int64_t lda)
{
    return invert_array(call, is_named(call, "lauum") ? LAUUM : POTRI, uplo, TEGULA_NON_UNIT, n, a,
                        lda);
}
SAME_ENTRY(lauum, potri)
