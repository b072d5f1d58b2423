/* Making, viewing, acquiring and destroying matrices. */
#include "api/matrix.h"

#include "api/qr.h"
#include "scheduler/base/fault.h"
#include "scheduler/base/settings.h"
#include "scheduler/cluster/cluster.h"
#include "tiles/blocks.h"
#include "tiles/home.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

struct layout open_making(struct call *call, const char *name, tegula_matrix **A,
                          tegula_precision precision, int64_t m, int64_t n)
{
    call_open(call, NULL, name);
    if (A)
        *A = NULL;
    call_require(call, A, 1, "A is NULL");
    call->precision = check_precision(call, 2, precision);
    check_sizes(call, 3, m, n);
    return (struct layout){.precision = call->precision, .rows = m, .cols = n};
}

void set_tiles(struct call *call, struct layout *layout, int64_t mb, int64_t nb, unsigned gpus)
{
    const int64_t purpose =
        nb == 0 && mb >= TEGULA_TILES_FOR_LQ && mb <= TEGULA_TILES_FOR_LU ? mb : 0;
    mb -= purpose;
    check_size(call, 5, "mb", mb);
    check_size(call, 6, "nb", nb);
    call->request.makes_matrix = true;
    call->request.family = !purpose                         ? &triangle_family
                           : purpose == TEGULA_TILES_FOR_LU ? &lu_family
                                                            : &qr_family;
    if (mb == 0 || nb == 0)
        call_qr_tiles(call, purpose == TEGULA_TILES_FOR_LQ ? LQ : QR, layout->rows, layout->cols, 0,
                      gpus);
    layout->tiling = (struct tiling){mb ? min64(mb, INT32_MAX) : call->tiling.mb,
                                     nb ? min64(nb, INT32_MAX) : call->tiling.nb,
                                     mb || nb ? STARPU : call->tiling.executor};
}

void check_tiles_given(struct call *call, int64_t mb, int64_t nb)
{
    call_require(call, mb > 0, 5, "mb is %" PRId64 ", but must be positive", mb);
    call_require(call, nb > 0, 6, "nb is %" PRId64 ", but must be positive", nb);
}

/* Takes over one reference to the view's storage. */
static void give_view(struct call *call, tegula_matrix **A, struct view view)
{
    *A = call_allocate(call, sizeof **A);
    if (*A)
        **A = (tegula_matrix){.view = view};
    else
        storage_release(view.storage);
}

int close_making(struct call *call, tegula_matrix **A, struct storage *storage, const int *status)
{
    call_adopt(call, *status);
    if (storage && storage->epoch)
        call_sign(call, &(uint64_t){describe_owners(storage)}, sizeof(uint64_t));
    if (storage)
        give_view(call, A, view_of(storage));
    if (!call_agree(call) && A && *A) {
        tegula_matrix_destroy(*A);
        *A = NULL;
    }
    return call_close(call);
}

int tegula_matrix_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                         int64_t mb, int64_t nb)
{
    struct call call;
    int status = 0;
    struct layout layout = open_making(&call, "matrix_create", A, precision, m, n);
    set_tiles(&call, &layout, mb, nb, 0);
    return close_making(&call, A, call.status ? NULL : storage_create(&layout, NULL, &status),
                        &status);
}

int tegula_matrix_create_like(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                              const tegula_matrix *model)
{
    struct call call;
    int status = 0;
    struct layout layout = open_making(&call, "matrix_create_like", A, precision, m, n);
    struct distribution like = {owner_as_in, model ? model->view.storage : NULL};
    call_require(&call, model, 5, "model is NULL");
    call.lacks_matrix = !model;
    if (model) {
        layout.tiling = model->view.storage->layout.tiling;
        if (are_long_vectors(model->view.storage->layout.rows, model->view.storage->layout.cols) &&
            !are_long_vectors(m, n) && !model->view.storage->epoch &&
            layout.tiling.mb % layout.tiling.nb == 0 && layout.tiling.nb >= 128)
            layout.tiling.mb = layout.tiling.nb;
        call_note(&call, model->view);
    }
    if (model && model->view.storage->blocks && !call.status) {
        struct block_cyclic arrays = *blocks_layout(model->view.storage);
        arrays.data = NULL;
        return close_making(&call, A, blocks_wrap(&layout, arrays, &status), &status);
    }
    return close_making(
        &call, A,
        call.status ? NULL : storage_create(&layout, call.collective ? &like : NULL, &status),
        &status);
}

int tegula_matrix_wrap(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                       int64_t mb, int64_t nb, void *a, int64_t lda)
{
    struct call call;
    int status = 0;
    struct layout layout = open_making(&call, "matrix_wrap", A, precision, m, n);
    set_tiles(&call, &layout, mb, nb, gpus_of(a));
    check_array(&call, 7, "a", call.precision, a, m, n, lda);
    return close_making(&call, A,
                        call.status ? NULL : storage_wrap_array(&layout, a, lda, 7, NULL, &status),
                        &status);
}

int tegula_matrix_wrap_tiles(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                             int64_t mb, int64_t nb, tegula_address_function *address, void *user)
{
    struct call call;
    int status = 0;
    struct layout layout = open_making(&call, "matrix_wrap_tiles", A, precision, m, n);
    check_tiles_given(&call, mb, nb);
    call_require(&call, address, 7, "address is NULL");
    set_tiles(&call, &layout, mb, nb, 0);
    return close_making(
        &call, A, call.status ? NULL : storage_wrap_tiles(&layout, NULL, address, user, 7, &status),
        &status);
}

int tegula_matrix_view(tegula_matrix **A, tegula_matrix *parent, int64_t row, int64_t col,
                       int64_t m, int64_t n)
{
    struct call call;
    call_open(&call, NULL, "matrix_view");
    if (A)
        *A = NULL;
    call_require(&call, A, 1, "A is NULL");
    call_require(&call, parent, 2, "parent is NULL");
    check_within(&call, 3, "row", row, tegula_matrix_rows(parent));
    check_within(&call, 4, "col", col, tegula_matrix_cols(parent));
    check_within(&call, 5, "m", m, tegula_matrix_rows(parent) - max64(0, row));
    check_within(&call, 6, "n", n, tegula_matrix_cols(parent) - max64(0, col));
    if (A && parent && !call.status) {
        storage_retain(parent->view.storage);
        give_view(&call, A, at(parent->view, span(row, row + m), span(col, col + n)));
        if (*A)
            (*A)->is_view = true;
    }
    return call_close(&call);
}

static int hand_back(tegula_matrix *A, enum handover how, bool acquires)
{
    const unsigned mark = fault_mark();
    const bool has_blocks = A->view.storage->blocks;
    struct hold hold =
        hold_for(how == TAKE_BACK || has_blocks ? HANDOVER : STARPU, &A->view.storage, 1);
    int status = has_blocks ? blocks_take_back(A->view.storage) : home_return(A->view, how);
    status = status ? status : fault_check(mark);
    if (!status && acquires) /* an earlier attempt may have left StarPU to think them home */
        status = fault_check_lasting();
    if (acquires && !status) {
        A->acquired = true;
        A->view.storage->acquisitions++;
    }
    hold_end(&hold);
    return status;
}

int tegula_matrix_destroy(tegula_matrix *A)
{
    if (!A)
        return 0;
    struct storage *storage = A->view.storage;
    const bool wraps = storage->wraps || storage->blocks;
    /* While the memory is another matrix's too, a view leaves its tiles on the GPU. */
    const int status = hand_back(A,
                                 !wraps                                  ? TASKS_DONE
                                 : A->is_view && storage->references > 1 ? ENTRIES_HOME | TASKS_DONE
                                                                         : TAKE_BACK,
                                 false);
    if (A->acquired)
        storage->acquisitions--;
    storage_release(storage);
    free(A);
    return wraps ? status : 0; /* or else no entries were to come home */
}

tegula_precision tegula_matrix_precision(const tegula_matrix *A)
{
    return A ? (tegula_precision) "SDCZ"[precision_of(A->view)] : 0;
}

int64_t tegula_matrix_rows(const tegula_matrix *A)
{
    return A ? A->view.rows : 0;
}

int64_t tegula_matrix_cols(const tegula_matrix *A)
{
    return A ? A->view.cols : 0;
}

int64_t tegula_matrix_tile_rows(const tegula_matrix *A)
{
    const struct block_cyclic *blocks = A ? blocks_layout(A->view.storage) : NULL;
    return blocks ? blocks->mb : A ? A->view.storage->layout.tiling.mb : 0;
}

int64_t tegula_matrix_tile_cols(const tegula_matrix *A)
{
    const struct block_cyclic *blocks = A ? blocks_layout(A->view.storage) : NULL;
    return blocks ? blocks->nb : A ? A->view.storage->layout.tiling.nb : 0;
}

int tegula_matrix_acquire(tegula_matrix *A, tegula_access access)
{
    struct call call;
    call_open(&call, NULL, "matrix_acquire");
    call_require(&call, A, 1, "A is NULL");
    const enum access wanted = check_access(&call, 2, access);
    if (!call.status && A->acquired)
        call_adopt(&call, set_error(TEGULA_ERROR_STATE, "A is already acquired"));
    if (!call.status)
        call_adopt(&call, hand_back(A, wanted == READ ? ENTRIES_HOME : TAKE_BACK, true));
    return call_close(&call);
}

int tegula_matrix_release(tegula_matrix *A)
{
    struct call call;
    call_open(&call, NULL, "matrix_release");
    if (call_require(&call, A, 1, "A is NULL") && !atomic_exchange(&A->acquired, false))
        call_adopt(&call, set_error(TEGULA_ERROR_STATE, "A is not acquired"));
    if (!call.status) {
        A->view.storage->acquisitions--;
        call_adopt(&call, storage_synchronize(A->view.storage, 0));
    }
    return call_close(&call);
}
