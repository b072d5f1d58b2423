/* Sequences. PLASMA's callers touch their tiles whenever nothing is pending, so matrices are
 * wrapped until the wait. */
#include "compat/plasma/layer.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

/* One of these at a time. */
struct loan {
    struct whole whole;
    tegula_matrix *part;
    const int *ipiv; /* where the pivots of `lu` go */
    tegula_lu *lu;
    tegula_reduction *reduction;
    void *results; /* where `count` of `values` go */
    double *values;
    int64_t count;
    int *reported_count;
    int info;
    bool single;
    struct loan *next;
};

struct sequence {
    PLASMA_sequence visible;
    tegula_sequence *queue;
    struct loan *loans;
    const char *_Atomic borrower; /* this_thread of the last one, until the wait */
    LIST_ENTRY(sequence) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, sequence) all_sequences;
static _Thread_local char this_thread;

static struct sequence *own(PLASMA_sequence *s)
{
    return (struct sequence *)s;
}

tegula_sequence *queue_of(PLASMA_sequence *s)
{
    return own(s)->queue;
}

static bool has_borrowed(const struct sequence *s, const void *memory)
{
    const struct loan *loan = s->borrower == &this_thread ? s->loans : NULL;
    while (loan && memory && loan->whole.layout.mat != memory && loan->ipiv != memory)
        loan = loan->next;
    return loan;
}

void settle_others(const PLASMA_sequence *s, const void *memory)
{
    for (;;) {
        pthread_mutex_lock(&lock);
        struct sequence *other = LIST_FIRST(&all_sequences);
        while (other && (&other->visible == s || !has_borrowed(other, memory)))
            other = LIST_NEXT(other, link);
        pthread_mutex_unlock(&lock);
        if (!other)
            return;
        PLASMA_Sequence_Wait(&other->visible);
    }
}

static struct loan *borrow(PLASMA_sequence *s, struct loan loan)
{
    struct loan *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = loan;
        kept->next = own(s)->loans;
        own(s)->loans = kept;
        own(s)->borrower = &this_thread;
    }
    return kept;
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
    settle_others(s, A->mat);
    int64_t copies = 0;
    struct loan *loan = own(s)->loans;
    for (; loan && !(loan->whole.matrix && A->mat && loan->whole.layout.mat == A->mat);
         loan = loan->next)
        copies += copied_bytes(&loan->whole);
    if (loan && !has_layout(A, &loan->whole.layout))
        return NULL;
    if (!loan && (loan = borrow(s, (struct loan){0})))
        open_whole(&loan->whole, A, copies);
    return loan ? part_of(s, loan->whole.matrix, A->i, A->j, A->m, A->n) : NULL;
}

tegula_matrix *part_of(PLASMA_sequence *s, tegula_matrix *A, int64_t i, int64_t j, int64_t m,
                       int64_t n)
{
    struct loan *loan = borrow(s, (struct loan){0});
    return loan && tegula_matrix_view(&loan->part, A, i, j, m, n) == 0 ? loan->part : NULL;
}

tegula_matrix *temporary(PLASMA_sequence *s, const tegula_matrix *model, int64_t m, int64_t n,
                         int64_t tile)
{
    struct loan *loan = borrow(s, (struct loan){0});
    return loan && tegula_matrix_create(&loan->part, tegula_matrix_precision(model), m, n, tile,
                                        tile) == 0
               ? loan->part
               : NULL;
}

int *info_for(PLASMA_sequence *s)
{
    struct loan *loan = borrow(s, (struct loan){0});
    return loan ? &loan->info : NULL;
}

tegula_lu **lu_for(PLASMA_sequence *s, const int *ipiv)
{
    struct loan *loan = borrow(s, (struct loan){.ipiv = ipiv});
    return loan ? &loan->lu : NULL;
}

tegula_lu *pending_lu(PLASMA_sequence *s, const int *ipiv)
{
    const struct loan *loan = own(s)->loans;
    while (loan && !(loan->lu && ipiv && loan->ipiv == ipiv))
        loan = loan->next;
    return loan ? loan->lu : NULL;
}

double *results_for(PLASMA_sequence *s, void *results, PLASMA_enum type, int count, int64_t **found)
{
    struct loan *loan =
        borrow(s, (struct loan){.results = results,
                                .count = found ? 0 : count,
                                .single = type == PlasmaRealFloat || type == PlasmaComplexFloat});
    if (found)
        *found = loan ? &loan->count : NULL;
    return loan && results && count > 0 ? loan->values = calloc((size_t)count, sizeof(double))
                                        : NULL;
}

void report_count(PLASMA_sequence *s, int *count)
{
    if (own(s)->loans)
        own(s)->loans->reported_count = count;
}

tegula_reduction **reduction_for(PLASMA_sequence *s)
{
    struct loan *loan = borrow(s, (struct loan){0});
    return loan ? &loan->reduction : NULL;
}

void *memory_for(PLASMA_sequence *s, size_t bytes)
{
    struct loan *loan = borrow(s, (struct loan){0});
    return loan ? loan->values = malloc(bytes) : NULL;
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

static PLASMA_sequence *make_sequence(void)
{
    struct sequence *s = calloc(1, sizeof *s);
    if (!s || tegula_sequence_create(&s->queue)) {
        free(s);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&all_sequences, s, link);
    pthread_mutex_unlock(&lock);
    return &s->visible;
}

int PLASMA_Sequence_Create(PLASMA_sequence **sequence)
{
    return !sequence                       ? PLASMA_ERR_UNALLOCATED
           : (*sequence = make_sequence()) ? PLASMA_SUCCESS
                                           : PLASMA_ERR_OUT_OF_RESOURCES;
}

/* In calls of their own, since the pivots of a singular matrix count too. */
static void copy_pivots(PLASMA_sequence *s, int *status)
{
    for (const struct loan *loan = own(s)->loans; loan && *status >= 0; loan = loan->next) {
        const bool latest = loan->lu && pending_lu(s, loan->ipiv) == loan->lu;
        const int copying = latest ? tegula_lu_copy_pivots(NULL, loan->lu, (int *)loan->ipiv) : 0;
        *status = copying ? copying : *status;
    }
}

static void hand_on_results(const struct loan *loan)
{
    for (int64_t k = 0; k < loan->count && loan->values; k++) {
        if (loan->single)
            ((float *)loan->results)[k] = (float)loan->values[k];
        else
            ((double *)loan->results)[k] = loan->values[k];
    }
    if (loan->reported_count)
        *loan->reported_count = (int)loan->count;
}

static struct loan *reversed(struct loan *loans)
{
    struct loan *done = NULL;
    for (struct loan *next = NULL; loans; done = loans, loans = next) {
        next = loans->next;
        loans->next = done;
    }
    return done;
}

/* Of two calls with one output, the later has the last word. */
static void hand_on_in_order(PLASMA_sequence *s)
{
    struct loan *oldest = reversed(own(s)->loans);
    for (const struct loan *loan = oldest; loan; loan = loan->next)
        hand_on_results(loan);
    reversed(oldest);
}

/* Its tiles travel while the last tasks run. A failure comes again when it is closed. */
static void bring_largest_home(PLASMA_sequence *s)
{
    tegula_matrix *largest = NULL;
    for (const struct loan *loan = own(s)->loans; loan; loan = loan->next) {
        tegula_matrix *A = loan->whole.matrix;
        if (tegula_matrix_rows(A) * tegula_matrix_cols(A) >
            tegula_matrix_rows(largest) * tegula_matrix_cols(largest))
            largest = A;
    }
    if (largest && tegula_matrix_acquire(largest, TEGULA_READ) == 0)
        tegula_matrix_release(largest);
}

int PLASMA_Sequence_Wait(PLASMA_sequence *s)
{
    if (!s)
        return PLASMA_ERR_UNALLOCATED;
    own(s)->borrower = NULL;
    bring_largest_home(s);
    int status = tegula_sequence_wait(own(s)->queue);
    copy_pivots(s, &status);
    hand_on_in_order(s);
    while (own(s)->loans) {
        struct loan *loan = own(s)->loans;
        const int homecoming =
            loan->part ? tegula_matrix_destroy(loan->part) : close_whole(&loan->whole);
        status = status ? status : homecoming ? homecoming : loan->info;
        tegula_lu_destroy(loan->lu);
        tegula_reduction_destroy(loan->reduction);
        free(loan->values);
        own(s)->loans = loan->next;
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
    settle_others(NULL, NULL);
    return make_sequence();
}

int close_sequence(PLASMA_sequence *s, int status)
{
    if (!s)
        return PLASMA_ERR_OUT_OF_RESOURCES;
    PLASMA_Sequence_Wait(s);
    status = status ? status : s->status;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(own(s), link);
    pthread_mutex_unlock(&lock);
    tegula_sequence_destroy(own(s)->queue);
    free(s);
    return status;
}
