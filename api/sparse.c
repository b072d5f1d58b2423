/* Making sparse matrices, and their product. */
#include "api/sparse.h"

#include "algorithms/spmv.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/data/transfer.h"
#include "scheduler/machine/gpu.h"
#include "scheduler/runtime/runtime.h"

#include <inttypes.h>
#include <stdlib.h>

/* Beyond any machine's memory, and far from overflow. */
static const int64_t MOST_ENTRIES = (int64_t)1 << 48;

struct making {
    struct call call;
    struct csr given;
    enum precision index;
    unsigned gpus; /* some of the caller's arrays lie there */
};

static void open_sparse(struct making *m, const char *name, tegula_sparse **A,
                        tegula_precision precision)
{
    *m = (struct making){0};
    call_open(&m->call, NULL, name);
    if (A)
        *A = NULL;
    call_require(&m->call, A, 1, "A is NULL");
    m->given.precision = m->call.precision = check_precision(&m->call, 2, precision);
}

static void set_sizes(struct making *m, int64_t rows, int64_t cols)
{
    check_within(&m->call, 3, "m", rows, MOST_ENTRIES);
    check_within(&m->call, 4, "n", cols, MOST_ENTRIES);
    m->given.rows = rows;
    m->given.cols = cols;
}

static void set_index(struct making *m, int position, tegula_index index)
{
    call_require(&m->call, index == TEGULA_INT32 || index == TEGULA_INT64, position,
                 "index is %d, but must be TEGULA_INT32 or TEGULA_INT64", (int)index);
    m->index = index == TEGULA_INT64 ? INTEGER64 : INTEGER;
}

static const void *download(struct call *call, const struct storage *array)
{
    struct buffer copy = array->tiles->home;
    if (!call->entered)
        call_adopt(call, runtime_enter());
    call->entered = call->entered || !call->status;
    if (!call->status)
        call_adopt(call, storage_check_gpus(array));
    if (call->status)
        return NULL;
    copy.memory.kind = PAGEABLE;
    copy.data = scope_memory(&call->graph, copy.rows, (size_t)copy.entry_size);
    gpu_select(array->tiles->home.memory.ordinal);
    const char *complaint = copy.data ? copy_buffer(&array->tiles->home, &copy, NULL) : NULL;
    if (!copy.data || complaint)
        call_adopt(call, complaint ? set_error(TEGULA_ERROR_DEVICE, "a GPU failed: %s", complaint)
                                   : set_error(TEGULA_ERROR_MEMORY,
                                               "there is no memory for a copy of its arrays"));
    return copy.data;
}

/* An array, or a copy if the host cannot read it. */
static const void *readable(struct making *m, int position, const char *name,
                            enum precision precision, const void *array, int64_t length)
{
    struct call *call = &m->call;
    int status = 0;
    check_array(call, position, name, precision, array, length, 1, max64(1, length));
    if (call->status || length == 0)
        return array;
    struct storage *storage =
        storage_wrap_array(&(struct layout){precision, length, 1, {length, 1, INLINE}},
                           (void *)array, length, position, &call->awaited_gpus, &status);
    call_adopt(call, status);
    if (!storage)
        return NULL;
    m->gpus |= storage->needs_its_gpu ? storage->gpus : 0;
    array = storage->needs_its_gpu ? download(call, storage) : array;
    storage_release(storage);
    return array;
}

static struct indices read_indices(struct making *m, int position, const char *name,
                                   const void *array, int64_t length, int64_t bound)
{
    const struct indices a = {readable(m, position, name, m->index, array, length),
                              m->index == INTEGER64};
    for (int64_t k = 0; k < length && a.data && !m->call.status; k++)
        if (index_at(a, k) < 0 || index_at(a, k) >= bound)
            call_require(&m->call, false, position,
                         "%s[%" PRId64 "] is %" PRId64 ", but must be from 0 to %" PRId64, name, k,
                         index_at(a, k), bound - 1);
    return a;
}

static void copy_places(struct graph *graph, const struct sparse *a)
{
    for (const struct sparse_link *link = a->links; link < a->links + a->link_count; link++)
        put_back(graph, link->wanted, link->places);
}

static struct sparse_plan plan_blocks(struct making *m)
{
    struct call *call = &m->call;
    const struct csr *a = &m->given;
    const struct settings settings = current_settings();
    const struct request r = {NULL,
                              a->precision,
                              a->rows,
                              a->cols,
                              index_at(a->starts, a->rows) - index_at(a->starts, 0),
                              m->gpus,
                              call->collective ? cluster()->size : 0,
                              .is_confined = call->request.is_confined};
    if (settings.tile == AUTOMATIC && !r.is_confined && !is_small_sparse(settings, &r))
        call_enter(call);
    if (call->entered)
        runtime_survey(&call->machine, INT64_MAX);
    return call->status ? (struct sparse_plan){0} : sparse_plan_for(&call->machine, settings, &r);
}

static int close_sparse(struct making *m, tegula_sparse **A)
{
    struct call *call = &m->call;
    const struct sparse_plan plan = call->status ? (struct sparse_plan){0} : plan_blocks(m);
    struct sparse *a = NULL;
    tegula_sparse *made = call->status ? NULL : call_allocate(call, sizeof *made);
    call_sign(call, (int64_t[]){m->given.precision, m->given.cols}, 2 * sizeof(int64_t));
    if (call_agree(call))
        call_adopt(call, sparse_create(&a, &m->given, plan, call->collective));
    if (a && a->ordinal >= 0)
        sparse_make_images(a, false);
    if (a && call->collective && call_start(call))
        copy_places(&call->graph, a);
    const int status = call_close(call);
    if (status || !made) {
        sparse_release(a);
        free(made);
    } else {
        made->matrix = a;
        *A = made;
    }
    return status;
}

static int from_csr(bool distributed, tegula_sparse **A, tegula_precision precision, int64_t rows,
                    int64_t cols, tegula_index index, const void *starts, const void *columns,
                    const void *values)
{
    struct making m;
    open_sparse(&m, distributed ? "mpi_sparse_from_csr" : "sparse_from_csr", A, precision);
    if (distributed)
        call_make_collective(&m.call);
    set_sizes(&m, rows, cols);
    set_index(&m, 5, index);
    const struct indices s = m.given.starts =
        read_indices(&m, 6, "starts", starts, m.call.status ? 0 : rows + 1, MOST_ENTRIES);
    if (!m.call.status)
        call_require(&m.call, index_at(s, 0) == 0, 6, "starts[0] is %" PRId64 ", but must be 0",
                     index_at(s, 0));
    for (int64_t i = 0; i < rows && !m.call.status; i++)
        if (index_at(s, i + 1) < index_at(s, i))
            call_require(&m.call, false, 6,
                         "starts[%" PRId64 "] is %" PRId64 ", which is less than the one before it",
                         i + 1, index_at(s, i + 1));
    const int64_t count = m.call.status ? 0 : index_at(s, rows);
    m.given.columns = read_indices(&m, 7, "cols", columns, count, cols);
    m.given.values = readable(&m, 8, "values", m.given.precision, values, count);
    return close_sparse(&m, A);
}

int tegula_sparse_from_csr(tegula_sparse **A, tegula_precision precision, int64_t m, int64_t n,
                           tegula_index index, const void *starts, const void *cols,
                           const void *values)
{
    return from_csr(false, A, precision, m, n, index, starts, cols, values);
}

int distributed_sparse_from_csr(tegula_sparse **A, tegula_precision precision, int64_t rows,
                                int64_t n, tegula_index index, const void *starts, const void *cols,
                                const void *values)
{
    return from_csr(true, A, precision, rows, n, index, starts, cols, values);
}

/* For rows that the call has made itself, if it had the memory. */
static int close_own(struct making *m, tegula_sparse **A, bool made)
{
    if (!made && !m->call.status)
        call_adopt(&m->call,
                   set_error(TEGULA_ERROR_MEMORY, "there is no memory for the sparse matrix"));
    const int status = close_sparse(m, A);
    csr_free(&m->given);
    return status;
}

int tegula_sparse_from_coo(tegula_sparse **A, tegula_precision precision, int64_t m, int64_t n,
                           int64_t count, tegula_index index, const void *rows, const void *cols,
                           const void *values)
{
    struct making making;
    open_sparse(&making, "sparse_from_coo", A, precision);
    set_sizes(&making, m, n);
    check_within(&making.call, 5, "count", count, MOST_ENTRIES);
    set_index(&making, 6, index);
    count = making.call.status ? 0 : count;
    const struct indices i = read_indices(&making, 7, "rows", rows, count, m),
                         j = read_indices(&making, 8, "cols", cols, count, n);
    values = readable(&making, 9, "values", making.given.precision, values, count);
    return close_own(&making, A,
                     !making.call.status &&
                         csr_from_coordinates(&making.given, count, i, j, values));
}

static int laplacian(const char *name, tegula_sparse **A, tegula_precision precision,
                     int directions, const int64_t points[])
{
    struct making m;
    open_sparse(&m, name, A, precision);
    int64_t most = MOST_ENTRIES;
    for (int d = 0; d < directions && !m.call.status; most /= max64(1, points[d++]))
        check_within(&m.call, 3 + d, (const char *[]){"nx", "ny", "nz"}[d], points[d], most);
    return close_own(
        &m, A, !m.call.status && csr_laplacian(&m.given, m.call.precision, directions, points));
}

int tegula_sparse_laplacian_2d(tegula_sparse **A, tegula_precision precision, int64_t nx,
                               int64_t ny)
{
    return laplacian("sparse_laplacian_2d", A, precision, 2, (int64_t[]){nx, ny});
}

int tegula_sparse_laplacian_3d(tegula_sparse **A, tegula_precision precision, int64_t nx,
                               int64_t ny, int64_t nz)
{
    return laplacian("sparse_laplacian_3d", A, precision, 3, (int64_t[]){nx, ny, nz});
}

int tegula_sparse_destroy(tegula_sparse *A)
{
    if (A)
        sparse_release(A->matrix);
    free(A);
    return 0;
}

tegula_precision tegula_sparse_precision(const tegula_sparse *A)
{
    return A ? (tegula_precision) "SDCZ"[A->matrix->precision] : 0;
}

int64_t tegula_sparse_rows(const tegula_sparse *A)
{
    return A ? A->matrix->rows : 0;
}

int64_t tegula_sparse_cols(const tegula_sparse *A)
{
    return A ? A->matrix->cols : 0;
}

int64_t tegula_sparse_entries(const tegula_sparse *A)
{
    return A ? A->matrix->entries : 0;
}

void call_sparse(struct call *call, const struct sparse *a)
{
    call->precision = a->precision;
    call->has_precision = true;
    call->sparse = a;
    for (const struct sparse_block *b = a->blocks; b < a->blocks + a->block_count; b++)
        call_sign(call, (int64_t[]){b->rows.end, b->ghosts}, 2 * sizeof(int64_t));
    call_note_epoch(call, a->epoch);
}

struct sparse_operand sparse_operand_for(const struct call *call, const struct sparse *a)
{
    return (struct sparse_operand){a, !a->blocks->image->gpu_memory ||
                                          (call->entered && sparse_is_on_gpu(a))};
}

int tile_spmv(struct call *call, tegula_trans trans, double complex alpha, tegula_sparse *A,
              tegula_matrix *X, double complex beta, tegula_matrix *Y)
{
    const int op = check_trans(call, 2, trans);
    call_require(call, A, 4, "A is NULL");
    if (A)
        call_sparse(call, A->matrix);
    check_scalar(call, 3, "alpha", alpha, false);
    const struct view x = call_matrix(call, 5, "X", X, READ);
    check_shape(call, 5, "X", x, op == 'N' ? tegula_sparse_cols(A) : tegula_sparse_rows(A), x.cols);
    check_scalar(call, 6, "beta", beta, false);
    const struct view y = call_matrix(call, 7, "Y", Y, READ_WRITE);
    check_shape(call, 7, "Y", y, op == 'N' ? tegula_sparse_rows(A) : tegula_sparse_cols(A), x.cols);
    if (call_start(call) && op != 'N' && A)
        graph_agree(&call->graph, sparse_transpose(A->matrix));
    if (!is_abandoned(&call->graph) && A)
        spmv(&call->graph, op, alpha, sparse_operand_for(call, A->matrix), x, beta, y);
    return call_close(call);
}
