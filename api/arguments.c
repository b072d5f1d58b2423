#include "api/arguments.h"

#include <inttypes.h>

struct arguments first_argument(struct call *call)
{
    if (!call->request.is_confined)
        group_wait(&call->graph.seq->group);
    return (struct arguments){call, call->typed ? 1 : 2};
}

int take_flag(struct arguments *x, const char *name, int flag, const char *letters)
{
    return check_flag(x->call, x->next++, name, flag, letters);
}

int64_t take_size(struct arguments *x, const char *name, int64_t size, struct matrix_argument a)
{
    if (!x->call->typed)
        return a.entries ? ((const tegula_matrix *)a.entries)->view.rows : 0;
    check_size(x->call, x->next++, name, size);
    return max64(0, size);
}

int64_t width_of(struct matrix_argument a)
{
    return a.entries ? ((const tegula_matrix *)a.entries)->view.cols : 0;
}

/* The executor that a tile-level matrix's tiles were chosen for does not count. */
void choose_tiles_for(struct arguments *x, struct matrix_argument a, int64_t m, int64_t n,
                      int64_t k)
{
    struct call *call = x->call;
    const struct storage *tiles =
        call->typed || !a.entries ? NULL : ((const tegula_matrix *)a.entries)->view.storage;
    call->precision = tiles ? tiles->layout.precision : call->precision;
    call_tiles(call, m, n, k,
               call->typed                     ? gpus_of(a.entries)
               : tiles && tiles->needs_its_gpu ? tiles->gpus
                                               : 0);
    call->iterates = !call->typed && cost_of(&call->request).tiles == ITERATED;
    call->request.tiles.executor = call->iterates ? call->tiling.executor : INLINE;
}

struct span take_range(struct arguments *x, int64_t n, int64_t ilo, int64_t ihi)
{
    call_require(x->call, ilo >= 1 && ilo <= max64(1, n), x->next++,
                 "ilo is %" PRId64 ", but must be from 1 to %" PRId64, ilo, max64(1, n));
    call_require(x->call, ihi >= min64(ilo, n) && ihi <= n, x->next++,
                 "ihi is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, ihi, min64(ilo, n),
                 n);
    return x->call->status ? span(0, 0) : span(ilo - 1, ihi);
}

struct view take_matrix(struct arguments *x, const char *name, struct matrix_argument a,
                        int64_t rows, int64_t cols, enum access access)
{
    const int position = x->next;
    x->next += 1 + x->call->typed;
    if (!access)
        return NO_INPUT;
    if (x->call->typed)
        return call_array(x->call, position, name, a.entries, rows, cols, a.ld, access);
    const struct view view = call_matrix(x->call, position, name, a.entries, access);
    check_shape(x->call, position, name, view, rows, cols);
    call_require(x->call, !view.storage || !view.storage->epoch, position,
                 "%s is distributed, but this routine runs in one process: gather it first", name);
    return view;
}

struct eigenvalues take_values(struct arguments *x, struct value_arrays values, int64_t n)
{
    struct call *call = x->call;
    const enum precision precision = call->typed ? call->precision : COMPLEX_DOUBLE;
    const struct view w = call_column(call, x->next++, is_complex(precision) ? "w" : "wr",
                                      precision, values.w, n, WRITE);
    return (struct eigenvalues){
        w, is_complex(precision)
               ? NO_INPUT
               : call_column(call, x->next++, "wi", precision, values.wi, n, WRITE)};
}

void take_pointer(struct arguments *x, const char *name, const void *pointer, int64_t length)
{
    call_require(x->call, pointer || length == 0, x->next, "%s is NULL", name);
    check_host_pointer(x->call, x->next++, name, pointer, length);
}

void put_real(const struct call *call, void *result, double value)
{
    if (call->typed && is_single(call->precision))
        *(float *)result = (float)value;
    else
        *(double *)result = value;
}
