/* Norms, and the position of the largest entry. */
#include "algorithms/norms.h"

#include "api/checks.h"

#include <stdlib.h>

static int run(struct call *call, enum norm which, struct structured a, int position, void *result)
{
    const struct view value = call_result(call, position, "result", result);
    if (call_start(call))
        norm(call->seq, which, a, value);
    return call_close(call);
}

static struct structured symmetric(bool hermitian, enum uplo uplo, struct view a)
{
    return (struct structured){a, region_of(uplo, hermitian ? REAL_DIAGONAL : WITH_DIAGONAL), true};
}

/* Two flags in a row. */
static struct region check_trapezoid(struct call *call, int position, tegula_uplo uplo,
                                     tegula_diag diag)
{
    const enum uplo part = check_uplo(call, position, uplo);
    return region_of(part,
                     check_diag(call, position + 1, diag) == UNIT ? UNIT_DIAGONAL : WITH_DIAGONAL);
}

int tegula_lange(tegula_sequence *seq, tegula_norm norm, tegula_matrix *A, double *result)
{
    struct call call;
    call_open(&call, seq, "lange");
    const enum norm which = check_norm(&call, 2, norm, false);
    return run(&call, which, whole_matrix(call_matrix(&call, 3, "A", A, READ)), 4, result);
}

static int tile_lansy(bool hermitian, tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo,
                      tegula_matrix *A, double *result)
{
    struct call call;
    call_open(&call, seq, hermitian ? "lanhe" : "lansy");
    const enum norm which = check_norm(&call, 2, norm, false);
    const enum uplo triangle = check_uplo(&call, 3, uplo);
    const struct view a = call_matrix(&call, 4, "A", A, READ);
    check_square(&call, 4, "A", a);
    return run(&call, which, symmetric(hermitian, triangle, a), 5, result);
}

int tegula_lantr(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_diag diag,
                 tegula_matrix *A, double *result)
{
    struct call call;
    call_open(&call, seq, "lantr");
    const enum norm which = check_norm(&call, 2, norm, false);
    const struct region region = check_trapezoid(&call, 3, uplo, diag);
    return run(&call, which,
               (struct structured){call_matrix(&call, 5, "A", A, READ), region, false}, 6, result);
}

static int array_lange(enum precision precision, tegula_norm norm, int64_t m, int64_t n,
                       const void *a, int64_t lda, void *result)
{
    struct call call;
    call_open_array(&call, precision, "lange");
    const enum norm which = check_norm(&call, 1, norm, false);
    check_sizes(&call, 2, m, n);
    return run(&call, which, whole_matrix(call_array(&call, 4, "a", a, m, n, lda, READ)), 6,
               result);
}

static int array_lansy(const char *name, bool hermitian, enum precision precision, tegula_norm norm,
                       tegula_uplo uplo, int64_t n, const void *a, int64_t lda, void *result)
{
    struct call call;
    call_open_array(&call, precision, name);
    const enum norm which = check_norm(&call, 1, norm, false);
    const enum uplo triangle = check_uplo(&call, 2, uplo);
    check_size(&call, 3, "n", n);
    return run(&call, which,
               symmetric(hermitian, triangle, call_array(&call, 4, "a", a, n, n, lda, READ)), 6,
               result);
}

static int array_lantr(enum precision precision, tegula_norm norm, tegula_uplo uplo,
                       tegula_diag diag, int64_t m, int64_t n, const void *a, int64_t lda,
                       void *result)
{
    struct call call;
    call_open_array(&call, precision, "lantr");
    const enum norm which = check_norm(&call, 1, norm, false);
    const struct region region = check_trapezoid(&call, 2, uplo, diag);
    check_sizes(&call, 4, m, n);
    return run(&call, which,
               (struct structured){call_array(&call, 6, "a", a, m, n, lda, READ), region, false}, 8,
               result);
}

/* Tasks leave an accumulator here, and the wait turns it into the caller's integers. */
struct position {
    struct keepsake keepsake;
    struct accumulator largest;
    int64_t *row, *col;
};

static void deliver(struct keepsake *keepsake)
{
    struct position *p = (struct position *)keepsake;
    *p->row = (int64_t)p->largest.word[1] - 1;
    *p->col = (int64_t)p->largest.word[2] - 1;
    free(p);
}

static int run_argmax(struct call *call, struct view a, int position, int64_t *row, int64_t *col)
{
    check_host_pointer(call, position, "row", row, 1);
    check_host_pointer(call, position + 1, "col", col, 1);
    struct position *p = call->status ? NULL : call_allocate(call, sizeof *p);
    if (!p)
        return call_close(call);
    *p = (struct position){.keepsake.release = deliver, .row = row, .col = col};
    sequence_keep(call->seq,
                  &p->keepsake); /* before the view of it, which is thus released first */
    const struct layout layout = {DOUBLE, ACCUMULATOR_WORDS, 1, {ACCUMULATOR_WORDS, 1, true}};
    const struct view total =
        call_wrap(call, position, layout, &p->largest, ACCUMULATOR_WORDS, READ_WRITE);
    if (call_start(call))
        reduce(call->seq, LARGEST, LARGEST, whole_matrix(a), total);
    return call_close(call);
}

int tegula_argmax(tegula_sequence *seq, tegula_matrix *A, int64_t *row, int64_t *col)
{
    struct call call;
    call_open(&call, seq, "argmax");
    return run_argmax(&call, call_matrix(&call, 2, "A", A, READ), 3, row, col);
}

static int array_argmax(enum precision precision, int64_t m, int64_t n, const void *a, int64_t lda,
                        int64_t *row, int64_t *col)
{
    struct call call;
    call_open_array(&call, precision, "argmax");
    check_sizes(&call, 1, m, n);
    return run_argmax(&call, call_array(&call, 3, "a", a, m, n, lda, READ), 5, row, col);
}

int tegula_slange(tegula_norm norm, int64_t m, int64_t n, const float *a, int64_t lda,
                  float *result)
{
    return array_lange(FLOAT, norm, m, n, a, lda, result);
}

int tegula_dlange(tegula_norm norm, int64_t m, int64_t n, const double *a, int64_t lda,
                  double *result)
{
    return array_lange(DOUBLE, norm, m, n, a, lda, result);
}

int tegula_clange(tegula_norm norm, int64_t m, int64_t n, const tegula_complex_float *a,
                  int64_t lda, float *result)
{
    return array_lange(COMPLEX_FLOAT, norm, m, n, a, lda, result);
}

int tegula_zlange(tegula_norm norm, int64_t m, int64_t n, const tegula_complex_double *a,
                  int64_t lda, double *result)
{
    return array_lange(COMPLEX_DOUBLE, norm, m, n, a, lda, result);
}

int tegula_lansy(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_matrix *A,
                 double *result)
{
    return tile_lansy(false, seq, norm, uplo, A, result);
}

int tegula_slansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const float *a, int64_t lda,
                  float *result)
{
    return array_lansy("lansy", false, FLOAT, norm, uplo, n, a, lda, result);
}

int tegula_dlansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const double *a, int64_t lda,
                  double *result)
{
    return array_lansy("lansy", false, DOUBLE, norm, uplo, n, a, lda, result);
}

int tegula_clansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_float *a,
                  int64_t lda, float *result)
{
    return array_lansy("lansy", false, COMPLEX_FLOAT, norm, uplo, n, a, lda, result);
}

int tegula_zlansy(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_double *a,
                  int64_t lda, double *result)
{
    return array_lansy("lansy", false, COMPLEX_DOUBLE, norm, uplo, n, a, lda, result);
}

int tegula_lanhe(tegula_sequence *seq, tegula_norm norm, tegula_uplo uplo, tegula_matrix *A,
                 double *result)
{
    return tile_lansy(true, seq, norm, uplo, A, result);
}

int tegula_clanhe(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_float *a,
                  int64_t lda, float *result)
{
    return array_lansy("lanhe", true, COMPLEX_FLOAT, norm, uplo, n, a, lda, result);
}

int tegula_zlanhe(tegula_norm norm, tegula_uplo uplo, int64_t n, const tegula_complex_double *a,
                  int64_t lda, double *result)
{
    return array_lansy("lanhe", true, COMPLEX_DOUBLE, norm, uplo, n, a, lda, result);
}

int tegula_slantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const float *a, int64_t lda, float *result)
{
    return array_lantr(FLOAT, norm, uplo, diag, m, n, a, lda, result);
}

int tegula_dlantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const double *a, int64_t lda, double *result)
{
    return array_lantr(DOUBLE, norm, uplo, diag, m, n, a, lda, result);
}

int tegula_clantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const tegula_complex_float *a, int64_t lda, float *result)
{
    return array_lantr(COMPLEX_FLOAT, norm, uplo, diag, m, n, a, lda, result);
}

int tegula_zlantr(tegula_norm norm, tegula_uplo uplo, tegula_diag diag, int64_t m, int64_t n,
                  const tegula_complex_double *a, int64_t lda, double *result)
{
    return array_lantr(COMPLEX_DOUBLE, norm, uplo, diag, m, n, a, lda, result);
}

int tegula_sargmax(int64_t m, int64_t n, const float *a, int64_t lda, int64_t *row, int64_t *col)
{
    return array_argmax(FLOAT, m, n, a, lda, row, col);
}

int tegula_dargmax(int64_t m, int64_t n, const double *a, int64_t lda, int64_t *row, int64_t *col)
{
    return array_argmax(DOUBLE, m, n, a, lda, row, col);
}

int tegula_cargmax(int64_t m, int64_t n, const tegula_complex_float *a, int64_t lda, int64_t *row,
                   int64_t *col)
{
    return array_argmax(COMPLEX_FLOAT, m, n, a, lda, row, col);
}

int tegula_zargmax(int64_t m, int64_t n, const tegula_complex_double *a, int64_t lda, int64_t *row,
                   int64_t *col)
{
    return array_argmax(COMPLEX_DOUBLE, m, n, a, lda, row, col);
}
