#include "api/call.h"

#include "api/overlap.h"
#include "scheduler/base/fault.h"
#include "scheduler/base/settings.h"
#include "scheduler/base/statistics.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/runtime/runtime.h"
#include "tiles/blocks.h"
#include "tiles/home.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct family *family_or_entrywise(const char *name)
{
    const struct family *family = family_of(name);
    return family ? family : &entrywise_family;
}

void call_open(struct call *call, tegula_sequence *seq, const char *name)
{
    memset(call, 0, offsetof(struct call, own_sequence));
    call->name = name;
    call->request.is_confined = !runtime_is_reachable();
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

void call_open_routine(struct call *call, tegula_sequence *seq, struct routine *routine)
{
    call_open(call, seq, routine->name);
    if (!routine->family)
        routine->family = family_or_entrywise(routine->name);
    call->request.family = routine->family;
}

void call_open_array(struct call *call, enum precision precision, struct routine *routine)
{
    call_open_routine(call, NULL, routine);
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
    if (!call->typed) /* which is never collective */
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
    if ((call->status =
             cluster_agree(call->status, hashed(call->signature, call->name, strlen(call->name)))))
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

void call_enter(struct call *call)
{
    if (call->entered || call->status)
        return;
    call_adopt(call, runtime_enter());
    call->entered = !call->status;
    if (call->entered)
        call->mark = journal_begin(CALL_ENTRY, call->graph.context.call_serial, call->name, 0);
    call->graph.context.is_traced = call->mark;
}

/* Surveys as much of the machine as the request needs, and returns the one to plan for. */
static const struct machine *survey(struct call *call)
{
    struct request *r = &call->request;
    r->family = r->family ? r->family : family_or_entrywise(call->name);
    r->precision = call->precision;
    r->ranks = call->collective && !r->is_confined && cluster()->size > 1 ? cluster()->size : 0;
    const bool is_needed = needs_machine(current_settings(), r);
    if (is_needed || (setting(SETTING_TRACE) != AUTOMATIC && !r->is_confined))
        call_enter(call);
    if (is_needed && call->entered)
        survey_machine(&call->machine, r);
    else
        survey_cores(&call->machine, r);
    return r->ranks ? cluster_machine() : &call->machine;
}

void call_tiles(struct call *call, int64_t m, int64_t n, int64_t k, unsigned gpus)
{
    struct request *r = &call->request;
    call->tiled = true;
    r->m = m, r->n = n, r->k = k, r->gpus = gpus, r->blocks = true;
    if (!call->status)
        call->tiling = tiles_for(survey(call), current_settings(), r);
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

/* A call on matrices has not named its sizes. A confined one counts as blocking if it can run at
 * once. */
static void complete_request(struct call *call)
{
    struct request *r = &call->request;
    const struct sparse *sparse = call->sparse;
    if (r->m == 0 && r->n == 0 && call->count > 0) {
        r->m = call->operands->view.rows, r->n = call->operands->view.cols;
        r->k = call->count > 1 ? call->operands[call->count - 1].view.cols : 0;
    }
    r->gpus = call->kept_on;
    r->blocks =
        r->is_confined || call->iterates ? call->graph.seq->group.pending == 0 : is_blocking(call);
    r->tiles = (struct tiling){max64(1, call->tiling.mb), max64(1, call->tiling.nb),
                               sparse ? sparse->executor : r->tiles.executor};
    add_operands(r, call->operands, call->count, call->iterates);
    if (sparse && sparse->ordinal >= 0 && !r->is_confined && (call_enter(call), call->entered) &&
        sparse_is_on_gpu(sparse))
        r->gpus |= 1U << sparse->ordinal;
}

static enum executor_kind make_plan(struct call *call)
{
    call->plan = plan_for(survey(call), current_settings(), &call->request);
    if (call->plan.executor != INLINE && !call->status)
        call_adopt(call, fault_check_lasting());
    for (int k = 0; k < call->count && call->entered; k++)
        call_adopt(call, storage_check_gpus(call->operands[k].view.storage));
    return call->plan.executor;
}

static void start_executor(struct call *call)
{
    complete_request(call);
    enum executor_kind kind = make_plan(call);
    if (call->iterates && call->request.tiles.executor != STARPU)
        take_tiles_back(call);
    hold_matrices(call, kind);
    if (kind != STARPU && starpu_has_tiles(call->operands, call->count)) {
        call->request.is_lent = true;
        hold_matrices(call, kind = make_plan(call));
    }
    if (kind == STARPU && !call->status)
        runtime_wake();
    if (!call->status)
        call_adopt(call, graph_start(&call->graph, &call->plan, &call->machine));
    call->graph.context.stays_on_gpu = call->request.resident > 0;
}

void call_check_overlap(struct call *call)
{
    for (const struct call_operand *a = call->operands; a < call->operands + call->count; a++)
        for (const struct call_operand *b = call->operands; b < a; b++)
            if ((a->access | b->access) & WRITE && operands_overlap(a, b) &&
                !(call->works_in_place && is_same_array(a, b)))
                refuse_overlap(call, a, b);
}

static void move_blocks(struct call *call, enum access access,
                        void (*move)(struct graph *, enum uplo, struct view))
{
    for (const struct call_operand *a = call->operands; a < call->operands + call->count; a++)
        if (call->graph.plan && a->view.storage->blocks && a->access & access &&
            !call->works_on_blocks)
            move(&call->graph, a->part, a->view);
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
    if (call->request.ranks) /* the steps depend on it */
        call_sign(call, &call->plan.emulation, sizeof call->plan.emulation);
    call->graph.distributed = call_agree(call) && call->collective && cluster()->size > 1;
    move_blocks(call, READ_WRITE, blocks_to_tiles);
    return !is_abandoned(&call->graph);
}

static void report(const struct call *call)
{
    const struct view a = call->operands[0].view;
    const struct plan *plan = &call->plan;
    char rows[32] = "", gpus[64] = "", emulated[32] = " emulated=pending", refined[48] = "";
    const int64_t emulated_flops = statistic_now(EMULATED_FLOPS) - call->earlier_flops[1];
    if (call->refinements > 0)
        snprintf(refined, sizeof refined, " factors=single refinements=%d", call->refinements);
    if (is_blocking(call))
        snprintf(
            emulated, sizeof emulated, " emulated=%" PRId64 "%%",
            100 * emulated_flops /
                max64(max64(1, emulated_flops), statistic_now(FLOPS) - call->earlier_flops[0]));
    if (a.rows != a.cols)
        snprintf(rows, sizeof rows, " m=%" PRId64, a.rows);
    FOR_GPUS(d, &plan->machine)
        snprintf(strchr(gpus, '\0'), sizeof ",000", "%s%d", *gpus ? "," : "",
                 plan->machine.device[d].ordinal);
    fprintf(
        stderr,
        "tegula: %s%s%s n=%" PRId64 " tile=%" PRId64
        " seconds=%.6f%s executor=%s%s%s gpus=%s cores=%d planned=%.6f workspace=%" PRId64 "MiB\n",
        prefix(call), call->name, rows, a.cols, call->tiling.nb, seconds_now() - call->started,
        is_blocking(call) ? "" : " (submitted)", executor_of(plan->executor)->name,
        call->graph.bytes_of_planes || (emulated_flops > 0 && is_blocking(call)) ? emulated : "",
        refined, *gpus ? gpus : "none",
        plan->executor == STREAMS ? 0 : plan->machine.device[HOST].workers, plan->seconds,
        divide_up(plan->workspace, MEBIBYTE));
}

int call_close(struct call *call)
{
    if (!call->agreed)
        call_agree(call);
    move_blocks(call, WRITE, tiles_to_blocks);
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
    if (call->started > 0 && call->graph.plan && !call->status && call->count > 0)
        report(call);
    journal_end(call->mark);
    if (call->entered)
        runtime_leave();
    return status;
}
