/* Hands each job to StarPU, as a task of its kernel's own codelet. */
#include "scheduler/data/handle.h"
#include "scheduler/data/nodes.h"
#include "scheduler/runtime/executor.h"
#include "scheduler/runtime/policy.h"
#include "scheduler/runtime/roles.h"
#include "scheduler/runtime/runtime.h"
#include "scheduler/runtime/worker_streams.h"

#include <limits.h>
#include <string.h>

struct starpu_job {
    struct queued_job queued; /* first, so that the policy finds it */
    job_body *body;
    void *payload;
    struct context context;
    int64_t *info, host_info;
    uint64_t blank_uses; /* a bit for each tile that must first be cleared on a GPU */
};

static void execute(struct starpu_job *job, struct worker *worker, void *buffers[])
{
    job->info = worker->info;
    if (job_is_wanted(&job->context))
        job_run(&job->context, job->queued.type, job->body, worker, job->payload,
                (struct buffer **)buffers);
}

static void run_on_cpu(void *buffers[], void *argument)
{
    struct starpu_job *job = argument;
    execute(job,
            &(struct worker){.id = starpu_worker_get_id(), .ordinal = -1, .info = &job->host_info},
            buffers);
}

static void run_on_gpu(void *buffers[], void *argument)
{
    struct starpu_job *job = argument;
    struct worker worker = {.id = starpu_worker_get_id()};
    worker.thread = worker_role(worker.id).thread;
    worker.ordinal = starpu_worker_get_devid(worker.id);
    worker.stream = worker_stream_begin(worker.id, &worker.info);
    for (uint64_t left = job->blank_uses; left; left &= left - 1) {
        const struct buffer *b = buffers[__builtin_ctzll(left)];
        context_check_gpu(&job->context, gpu_clear(b->data, compact_bytes(b), worker.stream));
    }
    execute(job, &worker, buffers);
    context_check_gpu(&job->context, worker_stream_end(worker.id));
}

/* Runs before the task's successors may start, so they see its failure. */
static void conclude(void *argument)
{
    struct starpu_job *job = argument;
    if (job->queued.claim_count > 0)
        residency_release(job->queued.claims, job->queued.claim_count);
    job_report(&job->context, job->queued.type, *job->info);
}

static void free_job(struct starpu_job *job)
{
    outcome_release(job->context.branch.outcome);
    outcome_release(job->context.collector);
    free(job);
}

static void retire(void *argument)
{
    struct starpu_job *job = argument;
    struct group *group = job->context.group;
    policy_retire(&job->queued);
    free_job(job);
    group_task_done(group);
}

static struct starpu_codelet *codelet_of(struct kernel_type *type)
{
    struct starpu_codelet *codelet = type->codelet ? NULL : malloc(sizeof *codelet);
    if (codelet) {
        const bool cuda = type->class != HOST_ONLY;
        *codelet = (struct starpu_codelet){.name = type->name,
                                           .color = runtime_kernel_color(type->name),
                                           .cpu_funcs = {run_on_cpu},
                                           .cuda_funcs = {cuda ? run_on_gpu : NULL},
                                           .cuda_flags = {STARPU_CUDA_ASYNC},
                                           .can_execute = policy_allows,
                                           .nbuffers = STARPU_VARIABLE_NBUFFERS};
        if (!atomic_compare_exchange_strong(&type->codelet, &(void *){NULL}, codelet))
            free(codelet);
    }
    return type->codelet;
}

/* StarPU releases a task twice if it is made to follow one that is just finishing. So a barrier
 * says when it begins to finish, and gets no followers from then on. */
static pthread_mutex_t passing = PTHREAD_MUTEX_INITIALIZER;

static void mark_passed(void *outcome)
{
    pthread_mutex_lock(&passing);
    ((struct outcome *)outcome)->passed = true;
    pthread_mutex_unlock(&passing);
}

static void retire_barrier(void *outcome)
{
    struct group *group = ((struct outcome *)outcome)->group;
    outcome_release(outcome);
    group_task_done(group);
}

static void order_by_gates(struct starpu_task *task, struct branch branch,
                           struct outcome *collector)
{
    if (branch.outcome) {
        pthread_mutex_lock(&passing);
        if (!branch.outcome->passed)
            starpu_task_declare_deps(task, 1, branch.outcome->barrier);
        pthread_mutex_unlock(&passing);
    }
    if (collector)
        starpu_task_declare_deps(collector->barrier, 1, task);
}

static void open_outcome(const struct context *context, struct outcome *outcome)
{
    struct starpu_task *barrier = outcome->barrier = starpu_task_create();
    outcome->group = context->group;
    barrier->name = "gate";
    barrier->destroy = 0;
    barrier->epilogue_callback_func = mark_passed;
    barrier->callback_func = retire_barrier;
    barrier->epilogue_callback_arg = barrier->callback_arg = outcome_retain(outcome);
    order_by_gates(barrier, outcome->within, outcome->outer);
}

static void seal_outcome(const struct context *context, struct outcome *outcome)
{
    group_add_task(context->group);
    const int refused = starpu_task_submit(outcome->barrier); /* never: it needs no worker */
    (void)refused;
}

static void close_outcome(struct outcome *outcome)
{
    starpu_task_set_destroy(outcome->barrier);
}

static struct demand demand_of(const struct context *context, const struct job *job)
{
    struct demand demand = {
        .class = job->type->class,
        .single = job->single,
        .stays_on_gpu = context->stays_on_gpu,
        .barred = context->barred,
        .flops = job->flops,
        .serial_steps = job->serial_steps,
        .touched = job->touched,
        .owner = job->position.distributed ? HOST : owning_gpu(context->machine, &job->position)};
    for (int u = 0; u < job->use_count; u++) {
        const struct buffer *home = &job->uses[u].datum->home;
        demand.footprint += compact_bytes(home);
        demand.at_home[device_of_memory(home->memory)] += compact_bytes(home);
    }
    return demand;
}

static struct starpu_job *starpu_job_of(const struct context *context, const struct job *job)
{
    static _Atomic int64_t serial;
    const int claims = context->machine->devices > 1 ? job->use_count : 0;
    struct starpu_job *q =
        malloc(sizeof *q + job->payload_size + (size_t)claims * sizeof(struct claim));
    if (!q)
        return NULL;
    *q = (struct starpu_job){.body = job->body, .context = *context};
    q->queued = (struct queued_job){.node.key = order_of(context->machine, &job->position),
                                    .type = job->type,
                                    .ready = context->group->ready,
                                    .demand = demand_of(context, job),
                                    .worker = -1,
                                    .claim_count = claims,
                                    .claims = (struct claim *)(q + 1)};
    q->queued.node.key.call = context->call_serial;
    q->queued.node.key.serial = serial++;
    outcome_retain(context->branch.outcome);
    outcome_retain(context->collector);
    for (int u = 0; u < claims; u++)
        q->queued.claims[u] = (struct claim){.priority = &q->queued.node.key,
                                             .datum = job->uses[u].datum,
                                             .writes = job->uses[u].access & WRITE};
    q->payload = memcpy(q->queued.claims + claims, job->payload, job->payload_size);
    return q;
}

static bool attach_data(struct starpu_job *q, const struct job *job)
{
    struct starpu_task *task = q->queued.task;
    task->nbuffers = job->use_count;
    if (job->use_count > STARPU_NMAXBUFS) { /* StarPU frees these two */
        task->dyn_handles = malloc((size_t)job->use_count * sizeof(starpu_data_handle_t));
        task->dyn_modes = malloc((size_t)job->use_count * sizeof *task->dyn_modes);
        if (!task->dyn_handles || !task->dyn_modes)
            return false;
    }
    for (int u = 0; u < job->use_count; u++) {
        struct datum *datum = job->uses[u].datum;
        enum access access = job->uses[u].access;
        if (atomic_exchange(&datum->blank, false) && access & READ &&
            u < CHAR_BIT * (int)sizeof q->blank_uses) {
            q->blank_uses |= (uint64_t)1 << u;
            access = WRITE;
        }

        STARPU_TASK_SET_HANDLE(task, datum_handle(datum), u);
        STARPU_TASK_SET_MODE(task,
                             access == READ    ? STARPU_R
                             : access == WRITE ? STARPU_W
                                               : STARPU_RW,
                             u);
        if (access & WRITE)
            datum->written = true;
    }
    return true;
}

static bool submit(const struct context *context, const struct job *job)
{
    struct starpu_codelet *codelet = codelet_of(job->type);
    struct starpu_job *q = codelet ? starpu_job_of(context, job) : NULL;
    if (!q)
        return false;
    policy_anticipate(context->machine, &q->queued, job->uses);

    struct starpu_task *task = q->queued.task = starpu_task_create();
    task->cl = codelet;
    task->name = job->type->name;
    task->color = codelet->color;
    task->file = context->routine; /* a trace has no other place for the call */
    task->line = (int)context->call_serial;
    task->priority = job->type->lane == URGENT ? STARPU_MAX_PRIO : STARPU_DEFAULT_PRIO;
    task->flops = job->flops;
    task->synchronous = job->blocks;
    task->cl_arg = task->epilogue_callback_arg = task->callback_arg = q;
    task->epilogue_callback_func = conclude;
    task->callback_func = retire;
    if (!attach_data(q, job) || (workers_are_shared() && !policy_place_alone(&q->queued))) {
        task->destroy = 0;
        starpu_task_destroy(task);
        free_job(q);
        return false;
    }
    order_by_gates(task, context->branch, context->collector);
    group_add_task(context->group);
    if (q->queued.claim_count > 0)
        residency_claim(q->queued.claims, q->queued.claim_count);
    journal_note_submission();
    /* It refuses only for want of a worker, ruled out above. Its macro would set the file. */
    return (starpu_task_submit)(task) == 0;
}

/* A release that its sequence waits for. */
struct counted_release {
    struct release release, *original;
    struct group *group;
};

static void on_released(struct release *release)
{
    struct counted_release *counted = (struct counted_release *)release;
    counted->original->done(counted->original);
    group_release_done(counted->group);
    free(counted);
}

static void release(const struct context *context, struct release *original, struct datum data[],
                    int64_t count)
{
    struct counted_release *counted = malloc(sizeof *counted);
    if (!counted) {
        for (int64_t k = 0; k < count; k++)
            datum_unregister(&data[k], original->bring_home);
        original->done(original);
        return;
    }
    *counted =
        (struct counted_release){{original->bring_home, on_released, 0}, original, context->group};
    group_add_release(context->group);
    release_after_tasks(&counted->release, data, count);
}

const struct executor starpu_executor = {"starpu",      submit,  open_outcome, seal_outcome,
                                         close_outcome, release, NULL,         NULL};
