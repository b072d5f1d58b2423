/* potrf, potrs and posv. */
#include "api/checks.h"

typedef void solver(tegula_sequence *seq, struct view a, struct view b);

int tegula_potrf(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "potrf");
    const enum uplo triangle = check_uplo(&call, 2, uplo);
    const struct view a = call_matrix(&call, 3, "A", A, READ_WRITE);
    check_square(&call, 3, "A", a);
    if (call_start(&call))
        potrf(call.seq, as_lower(triangle, a));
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
        solve(call.seq, as_lower(triangle, a), b);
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

static int array_potrf(enum precision precision, tegula_uplo uplo, int64_t n, void *a, int64_t lda)
{
    struct call call;
    call_open_array(&call, precision, "potrf");
    const enum uplo triangle = check_uplo(&call, 1, uplo);
    check_size(&call, 2, "n", n);
    const struct view A = call_array(&call, 3, "a", a, n, n, lda, READ_WRITE);
    if (call_start(&call))
        potrf(call.seq, as_lower(triangle, A));
    return call_close(&call);
}

static int array_solve(const char *name, solver *solve, enum precision precision, tegula_uplo uplo,
                       int64_t n, int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb)
{
    struct call call;
    call_open_array(&call, precision, name);
    const enum uplo triangle = check_uplo(&call, 1, uplo);
    check_size(&call, 2, "n", n);
    check_size(&call, 3, "nrhs", nrhs);
    call_tiles(&call, SQUARE, n, max64(n, nrhs));
    const struct view A = call_array(&call, 4, "a", a, n, n, lda, READ_WRITE);
    const struct view B = call_array(&call, 6, "b", b, n, nrhs, ldb, READ_WRITE);
    if (call_start(&call))
        solve(call.seq, as_lower(triangle, A), B);
    return call_close(&call);
}

int tegula_spotrf(tegula_uplo uplo, int64_t n, float *a, int64_t lda)
{
    return array_potrf(FLOAT, uplo, n, a, lda);
}

int tegula_dpotrf(tegula_uplo uplo, int64_t n, double *a, int64_t lda)
{
    return array_potrf(DOUBLE, uplo, n, a, lda);
}

int tegula_cpotrf(tegula_uplo uplo, int64_t n, tegula_complex_float *a, int64_t lda)
{
    return array_potrf(COMPLEX_FLOAT, uplo, n, a, lda);
}

int tegula_zpotrf(tegula_uplo uplo, int64_t n, tegula_complex_double *a, int64_t lda)
{
    return array_potrf(COMPLEX_DOUBLE, uplo, n, a, lda);
}

int tegula_spotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda, float *b,
                  int64_t ldb)
{
    return array_solve("potrs", potrs, FLOAT, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_dpotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                  double *b, int64_t ldb)
{
    return array_solve("potrs", potrs, DOUBLE, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_cpotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_float *a,
                  int64_t lda, tegula_complex_float *b, int64_t ldb)
{
    return array_solve("potrs", potrs, COMPLEX_FLOAT, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_zpotrs(tegula_uplo uplo, int64_t n, int64_t nrhs, const tegula_complex_double *a,
                  int64_t lda, tegula_complex_double *b, int64_t ldb)
{
    return array_solve("potrs", potrs, COMPLEX_DOUBLE, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_sposv(tegula_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b,
                 int64_t ldb)
{
    return array_solve("posv", posv, FLOAT, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_dposv(tegula_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda, double *b,
                 int64_t ldb)
{
    return array_solve("posv", posv, DOUBLE, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_cposv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_float *a, int64_t lda,
                 tegula_complex_float *b, int64_t ldb)
{
    return array_solve("posv", posv, COMPLEX_FLOAT, uplo, n, nrhs, a, lda, b, ldb);
}

int tegula_zposv(tegula_uplo uplo, int64_t n, int64_t nrhs, tegula_complex_double *a, int64_t lda,
                 tegula_complex_double *b, int64_t ldb)
{
    return array_solve("posv", posv, COMPLEX_DOUBLE, uplo, n, nrhs, a, lda, b, ldb);
}
