#include "scheduler/runtime/job.h"

#include "scheduler/base/fault.h"
#include "scheduler/base/process.h"
#include "scheduler/base/statistics.h"

#include <string.h>

bool job_is_wanted(const struct context *context)
{
    return (context->call == 0 || context->call < context->group->first_cancelled) &&
           branch_is_taken(context->branch);
}

int cancellation(void)
{
    return set_error(TEGULA_ERROR_CANCELLED, "the call was cancelled");
}

void context_fail(const struct context *context, int status)
{
    group_fail(context->group, context->call, status, last_error(), context->call);
}

bool context_check_gpu(const struct context *context, const char *complaint)
{
    if (complaint)
        context_fail(context, set_error(TEGULA_ERROR_DEVICE, "a GPU failed: %s", complaint));
    return !complaint;
}

void job_run(const struct context *context, const struct kernel_type *type, job_body *body,
             struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    const bool on_gpu = worker->ordinal >= 0;
    worker->splitting = context->splitting;
    task_body_begin(on_gpu);
    if (worker->id >= 0 && process_is_exiting()) { /* the caller's arrays may be gone */
        worker->status =
            set_error(TEGULA_ERROR_STATE, "tasks were skipped, because the process is exiting");
    } else if (worker->id >= 0 && fault_lasting()) { /* its tiles may not have arrived */
        worker->status = fault_check_lasting();
    } else if (worker->id >= 0 && is_cancelled(context)) {
        worker->status = cancellation();
    } else {
        statistic_add(on_gpu ? GPU_TASKS : CPU_TASKS, !type->only_reports);
        body(worker, payload, buffers);
    }
    task_body_end(on_gpu);
    if (worker->status)
        context_fail(context, worker->status);
}

void job_report(const struct context *context, const struct kernel_type *type, int64_t info)
{
    if (info == 0 || !type->failure || outcome_report(context->collector))
        return;
    char message[MESSAGE_SIZE];
    info += context->blame.offset;
    snprintf(message, sizeof message,
             context->blame.failure ? context->blame.failure : type->failure, (long long)info);
    group_fail(context->group, context->call, (int)min64(info, INT32_MAX), message,
               context->call + type->finishes_anyway);
}

struct journal_entry *job_entry(const struct context *context, const struct job *job)
{
    static _Atomic int64_t tasks;
    struct journal_entry *entry =
        context->is_traced
            ? journal_begin(TASK_ENTRY, context->call_serial, context->routine, job->use_count)
            : NULL;
    if (!entry)
        return NULL;
    entry->id = ++tasks;
    entry->amount = job->flops;
    entry->is_chained = job->type->is_chained;
    strncpy(entry->name, job->type->name, sizeof entry->name - 1);
    for (int u = 0; u < job->use_count; u++) {
        struct datum *datum = job->uses[u].datum;
        const struct buffer *b = &datum->home;
        entry->tiles[u] = (struct journal_tile){
            b->i, b->j, b->rows, b->cols, job->uses[u].access, datum->last_writer};
        if (job->uses[u].access & WRITE)
            datum->last_writer = entry->id;
    }
    return entry;
}
