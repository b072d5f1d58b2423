/* PLASMA's typed routines. */
#include "compat/plasma/layer.h"

#define TEGULA(name) PLASMA_JOIN(tegula_, name)
#define TEGULA_HE(name) PLASMA_HERMITIAN(tegula_, name)
#define RESULT(result) results_for(s, result, PLASMA_TYPE, 1, NULL)

/* A column-major array as a descriptor. */
#define ARRAY(a, rows, cols, lda) TILED_ARRAY(0, a, rows, cols, lda)
#define TILED_ARRAY(tiles, a, rows, cols, lda)                                                     \
    (&(PLASMA_desc){.mat = (a),                                                                    \
                    .dtyp = PLASMA_TYPE,                                                           \
                    .mb = (tiles),                                                                 \
                    .lm = (rows),                                                                  \
                    .ln = (cols),                                                                  \
                    .m = (rows),                                                                   \
                    .n = (cols),                                                                   \
                    .ld = (lda) > 0 ? (lda) : -1})

#define ON_ARRAYS(call) (settle_others(NULL, NULL), status_of(call))
#define SUBMIT(call) (!s ? PLASMA_ERR_UNALLOCATED : submitted(s, request, s->status ? 0 : (call)))
#define BLOCK(call) close_sequence(s, s ? submitted(s, NULL, call) : 0)

/* PLASMA's geqp3 has no fixed columns, and does not read its jpvt. */
static int *all_free(int *jpvt, int n)
{
    for (int k = 0; k < n && jpvt; k++)
        jpvt[k] = 0;
    return jpvt;
}

/* Defines the blocking and the asynchronous form of `call`, which is on the sequence `s`. */
#define TILE_FORMS(blocking, asynchronous, call, ...)                                              \
    int asynchronous(__VA_ARGS__, PLASMA_sequence *s, PLASMA_request *request)                     \
    {                                                                                              \
        return SUBMIT(call);                                                                       \
    }                                                                                              \
    int blocking(__VA_ARGS__)                                                                      \
    {                                                                                              \
        PLASMA_sequence *s = open_sequence();                                                      \
        return BLOCK(call);                                                                        \
    }

/* The same for a `call` that leaves a norm in `value`. The blocking form returns that, or its
 * status. */
#define NORM_FORMS(blocking, asynchronous, call, ...)                                              \
    int asynchronous(__VA_ARGS__, PLASMA_R *value, PLASMA_sequence *s, PLASMA_request *request)    \
    {                                                                                              \
        return SUBMIT(call);                                                                       \
    }                                                                                              \
    PLASMA_R blocking(__VA_ARGS__)                                                                 \
    {                                                                                              \
        PLASMA_R result = 0, *value = &result;                                                     \
        PLASMA_sequence *s = open_sequence();                                                      \
        const int status = BLOCK(call);                                                            \
        return status ? (PLASMA_R)status : result;                                                 \
    }

#define PLASMA_EACH "compat/plasma/mixed.h"
#include <plasma/plasma_precisions.h>
#define PLASMA_EACH "compat/plasma/routines.h"
#include <plasma/plasma_precisions.h>
#define PLASMA_EACH "compat/plasma/spectral.h"
#include <plasma/plasma_precisions.h>
#define PLASMA_EACH "compat/plasma/auxiliary.h"
#include <plasma/plasma_precisions.h>

int PLASMA_Lapack_to_Tile(void *a, int LDA, PLASMA_desc *A)
{
    return PLASMA_dLapack_to_Tile(a, LDA, A); /* which takes the precision from A */
}

int PLASMA_Tile_to_Lapack(PLASMA_desc *A, void *a, int LDA)
{
    return PLASMA_dTile_to_Lapack(A, a, LDA);
}
