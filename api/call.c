#include "api/call.h"

#include "api/overlap.h"
#include "scheduler/base/fault.h"
#include "scheduler/base/settings.h"
#include "scheduler/base/statistics.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/runtime/runtime.h"
#include "tiles/home.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void call_open(struct call *call, tegula_sequence *seq, const char *name)
{
    *call = (struct call){.name = name, .signature = hashed(0, name, strlen(name))};
    if (!seq)
        sequence_init(seq = &call->own_sequence);
    graph_open(&call->graph, seq);
    call->graph.context.routine = name;
    call_adopt(call, settings_load());
    if (setting(SETTING_VERBOSE) != 1)
        return;
    call->started = seconds_now();
    for (int k = 0; k < 2; k++)
        call->earlier_flops[k] = statistic_now(k ? EMULATED_FLOPS : FLOPS);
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
        graph_abandon(&call->graph, status);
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
    call_note_epoch(call, s->epoch);
}

void call_note_epoch(struct call *call, unsigned epoch)
{
    if (epoch && epoch != cluster_epoch())
        call_adopt(call, set_error(TEGULA_ERROR_STATE,
                                   "an argument was distributed before tegula_mpi_finalize"));
    else if (epoch)
        call->collective = true;
}

void call_make_collective(struct call *call)
{
    call->collective = cluster() && runtime_is_reachable();
    if (!call->collective)
        call_adopt(call, set_error(TEGULA_ERROR_STATE,
                                   cluster() ? "the other ranks cannot be reached from here"
                                             : "tegula_mpi_init has not been called"));
}

/* A NULL matrix may stand for a distributed one, unless the call has a local one. */
bool call_agree(struct call *call)
{
    tegula_sequence *seq = call->graph.seq;
    call->collective =
        call->collective || (call->lacks_matrix && !call->has_local_matrix && cluster());
    if (!call->collective || !runtime_is_reachable())
        return !call->status;
    call_require(call, !call->local_only, call->local_only,
                 "a pivot points above its own row, which a distributed matrix cannot take");
    if (!call->status && seq->abandoned)
        call->status = group_failure(&seq->group);
    if ((call->status = cluster_agree(call->status, call->signature)))
        graph_abandon(&call->graph, call->status);
    call->agreed = true;
    seq->epoch = cluster_epoch();
    return !call->status;
}

static void refuse_overlap(struct call *call, const struct call_operand *a,
                           const struct call_operand *b)
{
    call_require(call, false, a->position, "it overlaps argument %d, and one of them is written",
                 b->position);
}

struct view call_add_operand(struct call *call, struct call_operand operand)
{
    if (call->count == MAX_CALL_OPERANDS) {
        call_adopt(
            call, set_error(TEGULA_ERROR_STATE, "it has more than %d operands", MAX_CALL_OPERANDS));
        if (operand.borrowed)
            storage_release(operand.view.storage);
        return NO_INPUT;
    }
    for (int k = 0; k < call->count; k++) {
        const struct call_operand *other = &call->operands[k];
        if ((operand.access | other->access) & WRITE && views_overlap(operand.view, other->view))
            refuse_overlap(call, &operand, other);
    }
    call_note(call, operand.view);
    call->operands[call->count++] = operand;
    return operand.view;
}

void call_forget_array(struct call *call, struct view array)
{
    for (int k = 0; k < call->count; k++) {
        if (call->operands[k].view.storage == array.storage) {
            storage_release(array.storage);
            call->operands[k] = call->operands[--call->count];
            return;
        }
    }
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
    return call->graph.seq == &call->own_sequence;
}

static void enter_runtime(struct call *call)
{
    if (!call->entered)
        call_adopt(call, runtime_enter());
    call->entered = call->entered || !call->status;
    if (!call->status)
        call_adopt(call, fault_check_lasting());
    for (int k = 0; k < call->count && call->entered; k++)
        call_adopt(call, storage_check_gpus(call->operands[k].view.storage));
}

static void hold_matrices(struct call *call, int purpose)
{
    int count = 0;
    hold_end(&call->hold);
    for (int k = 0; k < call->count; k++)
        if (!call->operands[k].borrowed)
            call->held[count++] = call->operands[k].view.storage;
    call->hold = hold_for(purpose, call->held, count);
    for (int k = 0; k < count; k++)
        if (call->held[k]->acquisitions > 0)
            call_adopt(call,
                       set_error(TEGULA_ERROR_STATE, "a matrix is acquired: release it first"));
}

static void take_tiles_back(struct call *call)
{
    hold_matrices(call, HANDOVER);
    for (int k = 0; k < call->count && !call->status; k++)
        call_adopt(call, home_return(call->operands[k].view, TAKE_BACK));
    hold_end(&call->hold);
}

static void start_executor(struct call *call)
{
    const bool blocks = is_blocking(call) && !call->collective;
    enum executor_kind kind =
        wanted_executor(call->operands, call->count, call->wish, call->graph.seq, blocks);
    int device = HOST;
    if (call->wish.iterates && kind != STARPU)
        take_tiles_back(call);
    if (kind != INLINE)
        enter_runtime(call);
    if (kind == STREAMS && !call->status &&
        (call->calls_back || !(device = gpu_for_streams(call->operands, call->count, call->wish))))
        kind = STARPU;
    hold_matrices(call, kind);
    if (kind != STARPU && starpu_has_tiles(call->operands, call->count)) {
        hold_matrices(call, kind = STARPU);
        enter_runtime(call);
    }
    if (kind == STARPU && !call->status)
        runtime_wake();
    if (!call->status)
        call_adopt(call, graph_start(&call->graph, kind, device));
    call->graph.may_block = blocks;
    for (int k = 0; k < call->count; k++)
        call->graph.context.stays_on_gpu |= call->operands[k].view.storage->needs_its_gpu;
}

void call_check_overlap(struct call *call)
{
    for (const struct call_operand *a = call->operands; a < call->operands + call->count; a++)
        for (const struct call_operand *b = call->operands; b < a; b++)
            if ((a->access | b->access) & WRITE && operands_overlap(a, b) &&
                !(call->works_in_place && is_same_array(a, b)))
                refuse_overlap(call, a, b);
}

bool call_start(struct call *call)
{
    if (!call->ignores_inputs)
        call_check_overlap(call);
    for (const struct call_operand *a = call->operands; a < call->operands + call->count; a++)
        if (a->borrowed && !is_blocking(call))
            sequence_lend(call->graph.seq, a->view.storage->wrapped, a->access & WRITE);
    if (!is_abandoned(&call->graph))
        start_executor(call);
    call->graph.distributed = call_agree(call) && call->collective;
    return !is_abandoned(&call->graph);
}

static void report(const struct call *call)
{
    const struct view a = call->operands[0].view;
    char rows[32] = "", emulated[32] = " emulated=pending";
    if (is_blocking(call))
        snprintf(emulated, sizeof emulated, " emulated=%" PRId64 "%%",
                 100 * (statistic_now(EMULATED_FLOPS) - call->earlier_flops[1]) /
                     max64(1, statistic_now(FLOPS) - call->earlier_flops[0]));
    if (a.rows != a.cols)
        snprintf(rows, sizeof rows, " m=%" PRId64, a.rows);
    fprintf(stderr, "tegula: %s%s%s n=%" PRId64 " tile=%" PRId64 " seconds=%.6f%s executor=%s%s\n",
            prefix(call), call->name, rows, a.cols, call->tiling.nb, seconds_now() - call->started,
            is_blocking(call) ? "" : " (submitted)", executor_of(call->graph.kind)->name,
            call->graph.bytes_of_planes ? emulated : "");
}

int call_close(struct call *call)
{
    if (!call->agreed)
        call_agree(call);
    graph_close(&call->graph);
    hold_end(&call->hold);
    for (int k = 0; k < call->count; k++)
        if (call->operands[k].borrowed)
            storage_release_after_tasks(&call->graph, call->operands[k].view.storage);
    int status = call->status;
    if (is_blocking(call)) {
        status = sequence_wait(&call->own_sequence);
        sequence_clean(&call->own_sequence);
    }
    if (call->started > 0 && !call->status && call->count > 0)
        report(call);
    if (call->entered)
        runtime_leave();
    return status;
}
