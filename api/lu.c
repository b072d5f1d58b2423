/* LU at the tile level, with partial and with incremental pivoting. */
#include "api/lu.h"

#include "algorithms/workspace.h"

#include <inttypes.h>
#include <stdlib.h>

void check_pivot_range(struct call *call, int position, int64_t rows)
{
    call_require(call, rows <= INT32_MAX, position,
                 "%" PRId64 " rows are more than a pivot of type int can count", rows);
}

void check_pivots(struct call *call, int position, const int *ipiv, int64_t count, int64_t step,
                  int64_t rows)
{
    for (int64_t k = 0; k < count && !call->status; k++)
        call_require(call, ipiv[k * step] >= 1 && ipiv[k * step] <= rows, position,
                     "pivot %" PRId64 " is %d, but must be from 1 to %" PRId64, k + 1,
                     ipiv[k * step], rows);
}

struct lu call_pivots(struct call *call, int position, const int *ipiv, int64_t n,
                      enum access access)
{
    const struct view pivots = call_host_vector(call, position, "ipiv", INTEGER, ipiv, n, access);
    if (access == READ)
        check_pivots(call, position, ipiv, n, 1, n);
    return (struct lu){.pivots = pivots};
}

static void call_own_pivots(struct call *call, int position, const tegula_lu *object)
{
    call->local_only = object->points_up ? position : 0;
    call_side_data(call, object->lu.pivots);
}

const struct lu *call_lu(struct call *call, int position, const tegula_lu *object, struct view a)
{
    if (!call_require(call, object, position, "lu is NULL"))
        return NULL;
    call_require(call,
                 object->rows == a.rows && (object->cols == a.cols || !object->lu.nb) &&
                     object->lu.pivots.rows >= a.rows,
                 position, "lu belongs to a matrix of another size");
    call_require(call, !object->lu.nb || object->precision == call->precision, position,
                 "lu belongs to a matrix of another precision");
    call_own_pivots(call, position, object);
    if (object->lu.nb)
        call_side_data(call, object->lu.side);
    return &object->lu;
}

void keep_lu(struct call *call, tegula_lu **object, struct lu lu, int64_t rows, int64_t cols)
{
    if (!object || is_abandoned(&call->graph) || !(*object = call_allocate(call, sizeof **object)))
        return;
    **object = (tegula_lu){lu, rows, cols, false, call->precision};
    storage_retain(lu.pivots.storage);
    if (lu.nb)
        storage_retain(lu.side.storage);
}

int tegula_lu_destroy(tegula_lu *lu)
{
    if (lu)
        storage_release(lu->lu.pivots.storage);
    if (lu && lu->lu.nb)
        storage_release(lu->lu.side.storage);
    free(lu);
    return 0;
}

void clear_lu(tegula_lu **object)
{
    if (object)
        *object = NULL;
}

int close_with_lu(struct call *call, tegula_lu **object)
{
    const int status = call_close(call);
    if (status < 0 && object) {
        tegula_lu_destroy(*object);
        *object = NULL;
    }
    return status;
}

void run_getrf(struct call *call, enum pivoting pivoting, struct view a, struct view pivots,
               const struct view *b, tegula_lu **object)
{
    if (!call_start(call))
        return;
    const struct lu lu =
        b ? gesv(&call->graph, pivoting, a, pivots, *b) : getrf(&call->graph, pivoting, a, pivots);
    keep_lu(call, object, lu, a.rows, a.cols);
}

static enum pivoting pivoting_of(const struct call *call)
{
    return strstr(call->name, "incpiv") ? INCREMENTAL : PARTIAL;
}

int tile_getrf(struct call *call, tegula_matrix *A, tegula_lu **lu)
{
    clear_lu(lu);
    const struct view a = call_matrix(call, 2, "A", A, READ_WRITE);
    check_pivot_range(call, 2, a.rows);
    call_require(call, lu, 3, "lu is NULL");
    run_getrf(call, pivoting_of(call), a, NO_INPUT, NULL, lu);
    return close_with_lu(call, lu);
}
SAME_ENTRY(tile_getrf_incpiv, tile_getrf)

int tile_gesv(struct call *call, tegula_matrix *A, tegula_lu **lu, tegula_matrix *B)
{
    clear_lu(lu);
    const struct view a = call_matrix(call, 2, "A", A, READ_WRITE);
    check_square(call, 2, "A", a);
    const struct view b = call_matrix(call, 4, "B", B, READ_WRITE);
    check_shape(call, 4, "B", b, a.rows, b.cols);
    run_getrf(call, pivoting_of(call), a, NO_INPUT, &b, lu);
    return close_with_lu(call, lu);
}
SAME_ENTRY(tile_gesv_incpiv, tile_gesv)

int tile_getrs(struct call *call, tegula_trans trans, tegula_matrix *A, const tegula_lu *lu,
               tegula_matrix *B)
{
    const int op = check_trans(call, 2, trans);
    const struct view a = call_matrix(call, 3, "A", A, READ);
    check_square(call, 3, "A", a);
    const struct lu *factors = call_lu(call, 4, lu, a);
    const struct view b = call_matrix(call, 5, "B", B, READ_WRITE);
    check_shape(call, 5, "B", b, a.rows, b.cols);
    return RUN(call, (is_named(call, "trsmpl") ? eliminate_by_lu : getrs), op, a, factors, b);
}
SAME_ENTRY(tile_getrs_incpiv, tile_getrs)
SAME_ENTRY(tile_trsmpl, tile_getrs)

static struct view call_partial_pivots(struct call *call, int position, const tegula_lu *lu)
{
    if (!call_require(call, lu, position, "lu is NULL") ||
        !call_require(call, !lu->lu.nb, position,
                      "lu is from incremental pivoting, which has no single permutation"))
        return NO_INPUT;
    call_own_pivots(call, position, lu);
    return lu->lu.pivots;
}

int tile_laswp(struct call *call, tegula_trans trans, const tegula_lu *lu, tegula_matrix *A)
{
    const bool backward = check_trans(call, 2, trans) != 'N';
    const struct view a = call_matrix(call, 4, "A", A, READ_WRITE),
                      pivots = call_partial_pivots(call, 3, lu);
    check_shape(call, 4, "A", a, lu ? lu->rows : 0, a.cols);
    return RUN(call, laswp, backward, pivots, 0, a);
}

int tile_lu_copy_pivots(struct call *call, const tegula_lu *lu, int *ipiv)
{
    const struct view from = call_partial_pivots(call, 2, lu);
    call->lacks_matrix = !lu;
    call_tiles_alike(call, from.rows);
    const struct view to = call_host_vector(call, 3, "ipiv", INTEGER, ipiv, from.rows, WRITE);
    return RUN(call, lacpy, GENERAL, from, to);
}

int tegula_lu_create_from_pivots(tegula_lu **lu, int64_t m, int64_t count, const int *ipiv)
{
    struct call call;
    clear_lu(lu);
    call_open(&call, NULL, "lu_create_from_pivots");
    call_require(&call, lu, 1, "lu is NULL");
    check_size(&call, 2, "m", m);
    check_within(&call, 3, "count", count, m);
    call_tiles_alike(&call, count);
    const struct view from = call_host_vector(&call, 4, "ipiv", INTEGER, ipiv, count, READ);
    check_pivots(&call, 4, ipiv, count, 1, m);
    if (call_start(&call)) {
        const struct lu copy = {.pivots = workspace_like(&call.graph, from)};
        lacpy(&call.graph, GENERAL, from, copy.pivots);
        keep_lu(&call, lu, copy, m, count);
        for (int64_t k = 0; lu && *lu && k < count; k++)
            (*lu)->points_up |= ipiv[k] <= k;
    }
    return close_with_lu(&call, lu);
}
