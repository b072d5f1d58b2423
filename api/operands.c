#include "api/operands.h"

struct view call_matrix(struct call *call, int position, const char *name,
                        const tegula_matrix *matrix, enum access access)
{
    call_require(call, matrix, position, "%s is NULL", name);
    if (!matrix) {
        call->lacks_matrix = true;
        return (struct view){0};
    }
    call->has_local_matrix = call->has_local_matrix || !matrix->view.storage->epoch;
    if (call->status) { /* the other ranks must still hear of it */
        call_note(call, matrix->view);
        return (struct view){0};
    }
    if (call->count == 0) {
        call->precision = call->has_precision ? call->precision : precision_of(matrix->view);
        call->tiling = matrix->view.storage->layout.tiling;
        call->tiled = true;
    }
    call_require(call, precision_of(matrix->view) == call->precision, position,
                 "%s differs in precision from the first matrix", name);
    if (matrix->view.storage->acquisitions > 0)
        call_adopt(call, set_error(TEGULA_ERROR_STATE, "%s is acquired: release it first", name));
    return call_add_operand(
        call, (struct call_operand){matrix->view, access, position, false, GENERAL, NON_UNIT});
}

/* Any tall tiles are tall as the lower triangle sees them. */
void call_cholesky_tiles(struct call *call, enum uplo triangle, int64_t n, int64_t nrhs,
                         const void *a)
{
    call_tiles(call, n, n, nrhs, gpus_of(a));
    if (triangle == UPPER)
        call->tiling = turned(call->tiling);
}

void call_tiles_alike(struct call *call, int64_t count)
{
    call_tiles(call, count, 1, 0, 0);
    call->tiling.mb = call->tiling.nb = max64(1, count);
}

struct view call_wrap(struct call *call, int position, struct layout layout, const void *array,
                      int64_t ld, enum access access)
{
    int status = 0;
    struct storage *storage = call->status
                                  ? NULL
                                  : storage_wrap_array(&layout, (void *)array, ld, position,
                                                       &call->awaited_gpus, &status);
    call_adopt(call, status);
    return call_borrow(call, position, storage, access);
}

struct view call_borrow(struct call *call, int position, struct storage *storage,
                        enum access access)
{
    if (!storage)
        return (struct view){0};
    return call_add_operand(
        call, (struct call_operand){view_of(storage), access, position, true, GENERAL, NON_UNIT});
}

struct view call_array(struct call *call, int position, const char *name, const void *array,
                       int64_t rows, int64_t cols, int64_t ld, enum access access)
{
    check_array(call, position, name, call->precision, array, rows, cols, ld);
    if (!call->tiled)
        call_tiles(call, rows, cols, 0, gpus_of(array));
    return call_wrap(call, position, (struct layout){call->precision, rows, cols, call->tiling},
                     array, ld, access);
}

struct view call_sides(struct call *call, int position, void *b, int64_t rows, int64_t cols,
                       int64_t ld)
{
    check_array(call, position, "b", call->precision, b, rows, cols, ld);
    struct layout layout = {call->precision, rows, cols, call->tiling};
    if (!call->status)
        layout.tiling = tiles_for_sides(current_settings(), call->tiling, rows);
    return call_wrap(call, position, layout, b, ld, READ_WRITE);
}

void call_triangle(struct call *call, enum uplo uplo, enum diag diag, struct view array)
{
    for (int k = 0; k < call->count; k++) {
        if (call->operands[k].view.storage == array.storage) {
            call->operands[k].part = uplo;
            call->operands[k].diag = diag;
        }
    }
}

struct view call_array_through(struct call *call, int position, const char *name, int trans,
                               const void *array, int64_t rows, int64_t cols, int64_t ld)
{
    return through(trans, call_array(call, position, name, array, trans == 'N' ? rows : cols,
                                     trans == 'N' ? cols : rows, ld, READ));
}

struct view call_column(struct call *call, int position, const char *name, enum precision precision,
                        const void *array, int64_t length, enum access access)
{
    const struct tiling tiling = {min64(call->tiling.mb, call->tiling.nb), 1,
                                  call->tiling.executor};
    check_array(call, position, name, precision, array, length, 1, max64(1, length));
    return call_wrap(call, position, (struct layout){precision, length, 1, tiling}, array,
                     max64(1, length), access);
}

struct view call_host_vector(struct call *call, int position, const char *name,
                             enum precision precision, const void *array, int64_t length,
                             enum access access)
{
    check_host_pointer(call, position, name, array, length);
    return call_column(call, position, name, precision, array, length, access);
}

static enum precision result_precision(const struct call *call)
{
    return call->typed ? real_precision(call->precision) : DOUBLE;
}

struct view call_reals(struct call *call, int position, const char *name, const void *array,
                       int64_t length, enum access access)
{
    return call_column(call, position, name, result_precision(call), array, length, access);
}

struct view call_result(struct call *call, int position, const char *name, void *result)
{
    return call_host_vector(call, position, name, result_precision(call), result, 1, WRITE);
}

void call_side_data(struct call *call, struct view data)
{
    call_add_operand(call, (struct call_operand){data, READ, 0, false, GENERAL, NON_UNIT});
}
