/* trtri, lauum, potri and getri. */
#include "api/lu.h"
#include "scheduler/gate.h"

/* What to do to a lower triangle L: invert it, form L^H L, or both in turn. */
enum steps { INVERT = 1, SQUARE_UP = 2 };

/* LAPACK leaves a singular matrix as it is, which takes a look at the whole diagonal first. The
 * tile level does without, so that the inverse can begin while the factorization is still running.
 */
static struct gate *if_regular(const struct call *call, struct view a)
{
    if (!call->typed)
        return NULL;
    struct gate *gate = gate_open(call->seq, false);
    check_diagonal(call->seq, ZERO_DIAGONAL, a);
    gate_branch(call->seq, gate, false);
    return gate;
}

static int run(struct call *call, int steps, enum diag diag, struct view l)
{
    if (call_start(call)) {
        struct gate *regular = steps & INVERT && diag == NON_UNIT ? if_regular(call, l) : NULL;
        if (steps & INVERT)
            trtri(call->seq, diag, l);
        if (steps & SQUARE_UP)
            lauum(call->seq, l);
        gate_close(call->seq, regular);
    }
    return call_close(call);
}

/* Only trtri has the argument `diag`. */
static int tile_triangle(const char *name, int steps, tegula_sequence *seq, tegula_uplo uplo,
                         tegula_diag diag, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, name);
    const enum uplo triangle = check_uplo(&call, 2, uplo);
    const enum diag diagonal = check_diag(&call, 3, diag);
    const struct view a = call_matrix(&call, 3 + (steps == INVERT), "A", A, READ_WRITE);
    check_square(&call, 3 + (steps == INVERT), "A", a);
    return run(&call, steps, diagonal, as_lower(triangle, a));
}

static int array_triangle(const char *name, int steps, enum precision precision, tegula_uplo uplo,
                          tegula_diag diag, int64_t n, void *a, int64_t lda)
{
    struct call call;
    call_open_array(&call, precision, name);
    const enum uplo triangle = check_uplo(&call, 1, uplo);
    const enum diag diagonal = check_diag(&call, 2, diag);
    check_size(&call, 2 + (steps == INVERT), "n", n);
    return run(&call, steps, diagonal,
               as_lower(triangle,
                        call_array(&call, 3 + (steps == INVERT), "a", a, n, n, lda, READ_WRITE)));
}

static int run_getri(struct call *call, struct view a, const struct lu *lu)
{
    if (call_start(call)) {
        struct gate *regular = if_regular(call, a);
        getri(call->seq, a, lu);
        gate_close(call->seq, regular);
    }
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

static int array_getri(enum precision precision, int64_t n, void *a, int64_t lda, const int *ipiv)
{
    struct call call;
    call_open_array(&call, precision, "getri");
    check_size(&call, 1, "n", n);
    const struct view A = call_array(&call, 2, "a", a, n, n, lda, READ_WRITE);
    const struct lu lu = call_pivots(&call, 4, ipiv, n, READ);
    return run_getri(&call, A, &lu);
}

int tegula_trtri(tegula_sequence *seq, tegula_uplo uplo, tegula_diag diag, tegula_matrix *A)
{
    return tile_triangle("trtri", INVERT, seq, uplo, diag, A);
}

int tegula_strtri(tegula_uplo uplo, tegula_diag diag, int64_t n, float *a, int64_t lda)
{
    return array_triangle("trtri", INVERT, FLOAT, uplo, diag, n, a, lda);
}

int tegula_dtrtri(tegula_uplo uplo, tegula_diag diag, int64_t n, double *a, int64_t lda)
{
    return array_triangle("trtri", INVERT, DOUBLE, uplo, diag, n, a, lda);
}

int tegula_ctrtri(tegula_uplo uplo, tegula_diag diag, int64_t n, tegula_complex_float *a,
                  int64_t lda)
{
    return array_triangle("trtri", INVERT, COMPLEX_FLOAT, uplo, diag, n, a, lda);
}

int tegula_ztrtri(tegula_uplo uplo, tegula_diag diag, int64_t n, tegula_complex_double *a,
                  int64_t lda)
{
    return array_triangle("trtri", INVERT, COMPLEX_DOUBLE, uplo, diag, n, a, lda);
}

int tegula_lauum(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A)
{
    return tile_triangle("lauum", SQUARE_UP, seq, uplo, TEGULA_NON_UNIT, A);
}

int tegula_slauum(tegula_uplo uplo, int64_t n, float *a, int64_t lda)
{
    return array_triangle("lauum", SQUARE_UP, FLOAT, uplo, TEGULA_NON_UNIT, n, a, lda);
}

int tegula_dlauum(tegula_uplo uplo, int64_t n, double *a, int64_t lda)
{
    return array_triangle("lauum", SQUARE_UP, DOUBLE, uplo, TEGULA_NON_UNIT, n, a, lda);
}

int tegula_clauum(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda)
{
    return array_triangle("lauum", SQUARE_UP, COMPLEX_FLOAT, uplo, TEGULA_NON_UNIT, n, a, lda);
}

int tegula_zlauum(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda)
{
    return array_triangle("lauum", SQUARE_UP, COMPLEX_DOUBLE, uplo, TEGULA_NON_UNIT, n, a, lda);
}

int tegula_potri(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A)
{
    return tile_triangle("potri", INVERT | SQUARE_UP, seq, uplo, TEGULA_NON_UNIT, A);
}

int tegula_spotri(tegula_uplo uplo, int64_t n, float *a, int64_t lda)
{
    return array_triangle("potri", INVERT | SQUARE_UP, FLOAT, uplo, TEGULA_NON_UNIT, n, a, lda);
}

int tegula_dpotri(tegula_uplo uplo, int64_t n, double *a, int64_t lda)
{
    return array_triangle("potri", INVERT | SQUARE_UP, DOUBLE, uplo, TEGULA_NON_UNIT, n, a, lda);
}

int tegula_cpotri(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda)
{
    return array_triangle("potri", INVERT | SQUARE_UP, COMPLEX_FLOAT, uplo, TEGULA_NON_UNIT, n, a,
                          lda);
}

int tegula_zpotri(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda)
{
    return array_triangle("potri", INVERT | SQUARE_UP, COMPLEX_DOUBLE, uplo, TEGULA_NON_UNIT, n, a,
                          lda);
}

int tegula_sgetri(int64_t n, float *a, int64_t lda, const int *ipiv)
{
    return array_getri(FLOAT, n, a, lda, ipiv);
}

int tegula_dgetri(int64_t n, double *a, int64_t lda, const int *ipiv)
{
    return array_getri(DOUBLE, n, a, lda, ipiv);
}

int tegula_cgetri(int64_t n, tegula_complex_float *a, int64_t lda, const int *ipiv)
{
    return array_getri(COMPLEX_FLOAT, n, a, lda, ipiv);
}

int tegula_zgetri(int64_t n, tegula_complex_double *a, int64_t lda, const int *ipiv)
{
    return array_getri(COMPLEX_DOUBLE, n, a, lda, ipiv);
}
