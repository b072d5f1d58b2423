/* Sequences. PLASMA's callers touch their tiles whenever nothing is pending, so matrices are
 * wrapped until the wait. */
#include "compat/plasma/layer.h"

#include <stdlib.h>

/* One of these at a time. */
struct plasma_loan {
    tegula_matrix *matrix;
    PLASMA_desc layout; /* of a whole matrix */
    const void *key;    /* the memory of a whole matrix, or of pivots */
    tegula_lu *lu;
    void *result;
    bool single;
    double numbers[4];
    struct plasma_loan *next;
};

static struct plasma_loan *borrow(PLASMA_sequence *s, struct plasma_loan loan)
{
    struct plasma_loan *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = loan;
        kept->next = s->loans;
        s->loans = kept;
    }
    return kept;
}

/* The full tiles come first, then the last row of tiles, the last column, and the corner. */
static void *tile_address(int64_t i, int64_t j, int64_t *ld, void *desc)
{
    const PLASMA_desc *A = desc;
    const int64_t mt = A->lm / A->mb, nt = A->ln / A->nb, low = A->lm % A->mb,
                  narrow = A->ln % A->nb;
    const int64_t last_row = mt * A->mb * nt * A->nb, last_column = last_row + low * nt * A->nb;
    const int64_t offset = j < nt ? (i < mt ? (i + j * mt) * A->bsiz : last_row + j * low * A->nb)
                                  : last_column + i * A->mb * narrow;
    *ld = i < mt ? A->mb : low;
    return A->mat ? (char *)A->mat + offset * (A->dtyp == PlasmaRealFloat       ? 4
                                               : A->dtyp == PlasmaComplexDouble ? 16
                                                                                : 8)
                  : NULL;
}

static bool has_layout(const PLASMA_desc *A, const PLASMA_desc *layout)
{
    return A->dtyp == layout->dtyp && A->ld == layout->ld &&
           (A->ld || (A->mb == layout->mb && A->nb == layout->nb && A->bsiz == layout->bsiz &&
                      A->lm == layout->lm && A->ln == layout->ln));
}

/* Descriptors of the same memory share one matrix, so that the calls on them are ordered. */
tegula_matrix *matrix_of(PLASMA_sequence *s, const PLASMA_desc *A)
{
    if (!A || A->dtyp < PlasmaRealFloat || A->dtyp > PlasmaComplexDouble)
        return NULL;
    const tegula_precision precision = (tegula_precision) "SDCZ"[A->dtyp - PlasmaRealFloat];
    struct plasma_loan *whole = s->loans;
    while (whole && !(whole->matrix && A->mat && whole->key == A->mat))
        whole = whole->next;
    if (whole && !has_layout(A, &whole->layout))
        return NULL;
    if (!whole && (whole = borrow(s, (struct plasma_loan){.layout = *A, .key = A->mat}))) {
        if (A->ld)
            tegula_matrix_wrap(&whole->matrix, precision, A->lm, A->ln, A->mb, A->nb, A->mat,
                               A->ld);
        else
            tegula_matrix_wrap_tiles(&whole->matrix, precision, A->lm, A->ln, A->mb, A->nb,
                                     tile_address, (void *)A);
    }
    struct plasma_loan *part = whole ? borrow(s, (struct plasma_loan){0}) : NULL;
    return part && tegula_matrix_view(&part->matrix, whole->matrix, A->i, A->j, A->m, A->n) == 0
               ? part->matrix
               : NULL;
}

tegula_matrix *array_like(PLASMA_sequence *s, const PLASMA_desc *A, void *a, int lda)
{
    if (!A || lda < 1)
        return NULL;
    PLASMA_desc array = *A;
    array.mat = a, array.ld = lda, array.i = array.j = 0, array.lm = A->m, array.ln = A->n;
    return matrix_of(s, &array);
}

tegula_lu **lu_for(PLASMA_sequence *s, const int *ipiv)
{
    struct plasma_loan *loan = borrow(s, (struct plasma_loan){.key = ipiv});
    return loan ? &loan->lu : NULL;
}

tegula_lu *pending_lu(const PLASMA_sequence *s, const int *ipiv)
{
    const struct plasma_loan *loan = s->loans;
    while (loan && !(loan->lu && ipiv && loan->key == ipiv))
        loan = loan->next;
    return loan ? loan->lu : NULL;
}

double *result_for(PLASMA_sequence *s, void *result, bool single)
{
    struct plasma_loan *loan =
        result ? borrow(s, (struct plasma_loan){.result = result, .single = single}) : NULL;
    return loan ? loan->numbers : NULL;
}

double *numbers_for(PLASMA_sequence *s)
{
    struct plasma_loan *loan = borrow(s, (struct plasma_loan){0});
    return loan ? loan->numbers : NULL;
}

static int tile_status(int status)
{
    status = status_of(status);
    return status < 0 && status > TEGULA_ERROR_MEMORY ? PLASMA_ERR_ILLEGAL_VALUE : status;
}

int submitted(PLASMA_sequence *s, PLASMA_request *request, int status)
{
    status = s->status ? PLASMA_ERR_SEQUENCE_FLUSHED : tile_status(status);
    s->status = s->status ? s->status : status;
    if (request)
        request->status = status;
    return status;
}

int PLASMA_Sequence_Create(PLASMA_sequence **sequence)
{
    return !sequence                       ? PLASMA_ERR_UNALLOCATED
           : (*sequence = open_sequence()) ? PLASMA_SUCCESS
                                           : PLASMA_ERR_OUT_OF_RESOURCES;
}

/* In calls of their own, since the pivots of a singular matrix count too. */
static void copy_pivots(const PLASMA_sequence *s, int *status)
{
    for (const struct plasma_loan *loan = s->loans; loan && *status >= 0; loan = loan->next) {
        const bool latest = loan->lu && pending_lu(s, loan->key) == loan->lu;
        const int copying = latest ? tegula_lu_copy_pivots(NULL, loan->lu, (int *)loan->key) : 0;
        *status = copying ? copying : *status;
    }
}

int PLASMA_Sequence_Wait(PLASMA_sequence *s)
{
    if (!s)
        return PLASMA_ERR_UNALLOCATED;
    int status = tegula_sequence_wait(s->queue);
    copy_pivots(s, &status);
    while (s->loans) {
        struct plasma_loan *loan = s->loans;
        const int homecoming = tegula_matrix_destroy(loan->matrix);
        status = status ? status : homecoming;
        tegula_lu_destroy(loan->lu);
        if (loan->result && loan->single)
            *(float *)loan->result = (float)loan->numbers[0];
        else if (loan->result)
            *(double *)loan->result = loan->numbers[0];
        s->loans = loan->next;
        free(loan);
    }
    s->status = s->status ? s->status : tile_status(status);
    return PLASMA_SUCCESS;
}

/* What has been submitted still runs, but nothing more is. */
int PLASMA_Sequence_Flush(PLASMA_sequence *s, PLASMA_request *request)
{
    if (!s)
        return PLASMA_ERR_UNALLOCATED;
    s->status = s->status ? s->status : PLASMA_ERR_SEQUENCE_FLUSHED;
    submitted(s, request, 0);
    return PLASMA_SUCCESS;
}

int PLASMA_Sequence_Destroy(PLASMA_sequence *s)
{
    if (!s)
        return PLASMA_ERR_UNALLOCATED;
    close_sequence(s, 0);
    return PLASMA_SUCCESS;
}

PLASMA_sequence *open_sequence(void)
{
    PLASMA_sequence *s = calloc(1, sizeof *s);
    if (s && tegula_sequence_create(&s->queue) == 0)
        return s;
    free(s);
    return NULL;
}

int close_sequence(PLASMA_sequence *s, int status)
{
    if (!s)
        return PLASMA_ERR_OUT_OF_RESOURCES;
    PLASMA_Sequence_Wait(s);
    status = status ? status : s->status;
    tegula_sequence_destroy(s->queue);
    free(s);
    return status;
}
