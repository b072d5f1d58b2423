#include "api/call.h"

#include "api/checks.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/runtime.h"
#include "scheduler/settings.h"
#include "tiles/home.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void call_open(struct call *call, tegula_sequence *seq, const char *name)
{
    *call = (struct call){.name = name, .seq = seq, .signature = hashed(0, name, strlen(name))};
    if (!seq) {
        call->seq = &call->own_sequence;
        sequence_init(call->seq);
    }
    sequence_begin_call(call->seq);
    call_adopt(call, settings_load());
    if (setting(SETTING_VERBOSE) == 1)
        call->started = seconds_now();
}

void call_open_array(struct call *call, enum precision precision, const char *name)
{
    call_open(call, NULL, name);
    call->typed = true;
    call->precision = precision;
}

static const char *prefix(const struct call *call)
{
    static const char *const letters[PRECISIONS] = {"s", "d", "c", "z"};
    return letters[call->precision];
}

void call_adopt(struct call *call, int status)
{
    if (status && !call->status) {
        call->status = set_error(status, "tegula_%s%s: %s", call->typed ? prefix(call) : "",
                                 call->name, last_error());
        sequence_abandon(call->seq, status);
    }
}

bool call_require(struct call *call, bool holds, int position, const char *format, ...)
{
    if (!holds && !call->status) {
        char cause[MESSAGE_SIZE];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        call_adopt(call, set_error(-position, "argument %d: %s", position, cause));
    }
    return !call->status;
}

void call_sign(struct call *call, const void *value, size_t bytes)
{
    call->signature = hashed(call->signature, value, bytes);
}

void call_note(struct call *call, struct view a)
{
    const struct storage *s = a.storage;
    const int64_t facts[] = {a.row,
                             a.col,
                             a.rows,
                             a.cols,
                             s->layout.precision,
                             s->layout.tiling.mb,
                             s->layout.tiling.nb,
                             (int64_t)s->owners};
    call_sign(call, facts, sizeof facts);
    if (s->epoch && s->epoch != cluster_epoch())
        call_adopt(call, set_error(TEGULA_ERROR_STATE,
                                   "an argument was distributed before tegula_mpi_finalize"));
    else if (s->epoch)
        call->collective = true;
}

/* A NULL matrix may stand for a distributed one, unless the call has a local one. */
bool call_agree(struct call *call)
{
    tegula_sequence *seq = call->seq;
    call->collective =
        call->collective || (call->lacks_matrix && !call->has_local_matrix && cluster());
    if (!call->collective || !runtime_is_reachable())
        return !call->status;
    call_require(call, !call->local_only, call->local_only,
                 "a pivot points above its own row, which a distributed matrix cannot take");
    if (!call->status && seq->abandoned)
        call->status = set_error(seq->status, "%s", seq->message);
    if ((call->status = cluster_agree(call->status, call->signature)))
        sequence_abandon(seq, call->status);
    call->agreed = true;
    seq->epoch = cluster_epoch();
    return !call->status;
}

static struct view add_operand(struct call *call, struct call_operand operand)
{
    for (int k = 0; k < call->count; k++) {
        const struct call_operand *other = &call->operands[k];
        call_require(call,
                     !((operand.access | other->access) & WRITE) ||
                         !views_overlap(operand.view, other->view),
                     operand.position, "it overlaps argument %d, and one of them is written",
                     other->position);
    }
    call_note(call, operand.view);
    call->operands[call->count++] = operand;
    return operand.view;
}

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
        call->precision = precision_of(matrix->view);
        call->tiling = matrix->view.storage->layout.tiling;
        call->tiled = true;
    }
    call_require(call, precision_of(matrix->view) == call->precision, position,
                 "%s differs in precision from the first matrix", name);
    if (matrix->view.storage->acquisitions > 0)
        call_adopt(call, set_error(TEGULA_ERROR_STATE, "%s is acquired: release it first", name));
    return add_operand(call, (struct call_operand){matrix->view, access, position, false});
}

void call_tiles(struct call *call, enum tile_shape shape, int64_t rows, int64_t cols)
{
    call->tiled = true;
    if (!call->status)
        call_adopt(call, choose_tiling((struct problem){call->precision, rows, cols, shape},
                                       &call->tiling, &call->entered));
}

struct view call_wrap(struct call *call, int position, struct layout layout, const void *array,
                      int64_t ld, enum access access)
{
    int status = 0;
    struct storage *storage =
        call->status ? NULL : storage_wrap_array(&layout, (void *)array, ld, position, &status);
    call_adopt(call, status);
    return call_borrow(call, position, storage, access);
}

struct view call_borrow(struct call *call, int position, struct storage *storage,
                        enum access access)
{
    if (!storage)
        return (struct view){0};
    storage_give_to(call->seq, storage);
    return add_operand(call, (struct call_operand){view_of(storage), access, position, true});
}

struct view call_array(struct call *call, int position, const char *name, const void *array,
                       int64_t rows, int64_t cols, int64_t ld, enum access access)
{
    check_array(call, position, name, call->precision, array, rows, cols, ld);
    if (!call->tiled)
        call_tiles(call, SQUARE, rows, cols);
    return call_wrap(call, position, (struct layout){call->precision, rows, cols, call->tiling},
                     array, ld, access);
}

struct view call_array_through(struct call *call, int position, const char *name, int trans,
                               const void *array, int64_t rows, int64_t cols, int64_t ld)
{
    return through(trans, call_array(call, position, name, array, trans == 'N' ? rows : cols,
                                     trans == 'N' ? cols : rows, ld, READ));
}

struct view call_host_vector(struct call *call, int position, const char *name,
                             enum precision precision, const void *array, int64_t length,
                             enum access access)
{
    check_host_pointer(call, position, name, array, length);
    const struct tiling tiling = {min64(call->tiling.mb, call->tiling.nb), 1, call->tiling.small};
    return call_wrap(call, position, (struct layout){precision, length, 1, tiling}, array,
                     max64(1, length), access);
}

struct view call_result(struct call *call, int position, const char *name, void *result)
{
    return call_host_vector(call, position, name,
                            call->typed && is_single(call->precision) ? FLOAT : DOUBLE, result, 1,
                            WRITE);
}

void call_side_data(struct call *call, struct view data)
{
    call_note(call, data);
    call->operands[call->count++] = (struct call_operand){data, READ, 0, false};
}

void *call_allocate(struct call *call, size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        call_adopt(call, set_error(TEGULA_ERROR_MEMORY, "no memory for its result"));
    return memory;
}

static bool is_blocking(const struct call *call)
{
    return call->seq == &call->own_sequence;
}

/* Small problems skip the runtime, and so does all work where it is out of reach. */
static bool can_run_directly(const struct call *call)
{
    const bool reachable = runtime_is_reachable();
    if (reachable ? !is_blocking(call) : call->seq->pending > 0)
        return false;
    for (int k = 0; k < call->count; k++) {
        const struct view a = call->operands[k].view;
        if ((reachable && !a.storage->layout.tiling.small) || a.storage->needs_its_gpu ||
            home_is_lent(a))
            return false;
    }
    return true;
}

bool call_start(struct call *call)
{
    tegula_sequence *seq = call->seq;
    seq->direct = !seq->abandoned && !call->collective && can_run_directly(call);
    if (!seq->abandoned && !seq->direct) {
        if (!call->entered)
            call_adopt(call, runtime_enter());
        call->entered = !call->status;
        for (int k = 0; k < call->count && call->entered; k++)
            call_adopt(call, home_check_gpus(call->operands[k].view.storage));
    }
    seq->distributed = call_agree(call) && call->collective;
    return !seq->abandoned;
}

static void report(const struct call *call)
{
    const struct view a = call->operands[0].view;
    char rows[32] = "";
    if (a.rows != a.cols)
        snprintf(rows, sizeof rows, " m=%" PRId64, a.rows);
    fprintf(stderr, "tegula: %s%s%s n=%" PRId64 " tile=%" PRId64 " seconds=%.6f%s\n", prefix(call),
            call->name, rows, a.cols, call->tiling.nb, seconds_now() - call->started,
            is_blocking(call) ? "" : " (submitted)");
}

int call_close(struct call *call)
{
    if (!call->agreed)
        call_agree(call);
    end_step(call->seq);
    call->seq->distributed = false;
    for (int k = 0; k < call->count && call->entered; k++)
        if (call->operands[k].borrowed)
            home_send(call->operands[k].view);
    int status = call->status;
    if (is_blocking(call)) {
        status = sequence_wait(call->seq);
        sequence_clean(call->seq);
    }
    if (call->started > 0 && !call->status && call->count > 0)
        report(call);
    if (call->entered)
        runtime_leave();
    return status;
}
