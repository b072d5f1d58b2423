#include "scheduler/submit.h"

#include "scheduler/cluster/route.h"
#include "scheduler/error.h"
#include "scheduler/job.h"
#include "scheduler/policy.h"
#include "scheduler/residency.h"
#include "scheduler/runtime.h"
#include "scheduler/statistics.h"
#include "scheduler/trace/trace.h"
#include "scheduler/workers.h"

#include <starpu.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static _Thread_local int task_depth;

bool is_inside_task(void)
{
    return task_depth > 0;
}

static void execute(struct job *job, struct worker *worker, struct buffer *const buffers[])
{
    job->info = worker->info;
    if ((job->call > 0 && sequence_is_cancelled(job->seq, job->call)) ||
        !branch_is_taken(job->branch) || (worker->id >= 0 && runtime_is_exiting()))
        return;
    statistic_add(worker->ordinal < 0 ? CPU_TASKS : GPU_TASKS, 1);
    task_depth++;
    job->body(worker, job->payload, buffers);
    task_depth--;
    if (worker->status)
        sequence_fail(job->seq, job->call, worker->status, last_error(), job->call);
}

/* Runs before the task's successors may start, so they see its failure. */
static void conclude(void *argument)
{
    struct job *job = argument;
    const int64_t info = *job->info;
    if (job->claim_count > 0)
        residency_release(job);
    if (info == 0 || !job->type->failure || gate_collect(job->collector))
        return;
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, job->type->failure, (long long)info);
    sequence_fail(job->seq, job->call, (int)min64(info, INT32_MAX), message,
                  job->call + job->type->finishes_anyway);
}

static void retire(void *argument)
{
    struct job *job = argument;
    tegula_sequence *seq = job->seq;
    policy_retire(job);
    free(job);
    sequence_task_done(seq);
}

static void run_on_cpu(void *buffers[], void *argument)
{
    struct job *job = argument;
    struct worker worker = {.id = starpu_worker_get_id(), .ordinal = -1, .info = &job->host_info};
    execute(job, &worker, (struct buffer **)buffers);
}

static void run_on_gpu(void *buffers[], void *argument)
{
    struct worker worker = {.id = starpu_worker_get_id()};
    worker.ordinal = starpu_worker_get_devid(worker.id);
    worker.stream = gpu_task_begin(worker.id, &worker.info);
    execute(argument, &worker, (struct buffer **)buffers);
    gpu_task_end(worker.id);
}

/* Under the application's policy, this is how a job gets the device that we chose. */
static int may_run_on(unsigned worker, struct starpu_task *task, unsigned implementation)
{
    (void)implementation;
    return !workers_are_shared() || worker_role((int)worker).device == job_of(task)->device;
}

static struct starpu_codelet codelet = {
    .cpu_funcs = {run_on_cpu},
    .cuda_funcs = {run_on_gpu},
    .cuda_flags = {STARPU_CUDA_ASYNC},
    .can_execute = may_run_on,
    .nbuffers = STARPU_VARIABLE_NBUFFERS,
};

struct job *job_of(const struct starpu_task *task)
{
    return task->cl == &codelet ? task->cl_arg : NULL;
}

static struct job describe(tegula_sequence *seq, const struct job_description *d)
{
    struct job job = {
        .type = d->type,
        .body = d->body,
        .seq = seq,
        .call = d->despite_failure ? 0 : seq->call,
        .branch = seq->branch,
        .collector = d->type->failure ? seq->collector : NULL,
        .demand = {.class = d->type->class,
                   .single = d->single,
                   .flops = d->flops,
                   .steps = d->steps,
                   .touched = d->touched},
        .worker = -1,
    };
    for (int u = 0; u < d->use_count; u++)
        job.demand.footprint += buffer_bytes(&d->uses[u].datum->home);
    return job;
}

static bool run_directly(tegula_sequence *seq, const struct job_description *d)
{
    struct buffer **buffers = malloc((size_t)d->use_count * sizeof(struct buffer *));
    if (!buffers)
        return false;
    for (int u = 0; u < d->use_count; u++)
        buffers[u] = &d->uses[u].datum->home;
    struct job job = describe(seq, d);
    struct worker worker = {.id = -1, .ordinal = -1, .info = &job.host_info};
    job.payload = (void *)d->payload;
    execute(&job, &worker, buffers);
    conclude(&job);
    free(buffers);
    return true;
}

static bool attach_data(struct starpu_task *task, const struct job_description *d)
{
    task->nbuffers = d->use_count;
    if (d->use_count > STARPU_NMAXBUFS) { /* StarPU frees these two */
        task->dyn_handles = malloc((size_t)d->use_count * sizeof(starpu_data_handle_t));
        task->dyn_modes = malloc((size_t)d->use_count * sizeof *task->dyn_modes);
        if (!task->dyn_handles || !task->dyn_modes)
            return false;
    }
    for (int u = 0; u < d->use_count; u++) {
        const struct use *use = &d->uses[u];
        const enum starpu_data_access_mode mode = use->access == READ    ? STARPU_R
                                                  : use->access == WRITE ? STARPU_W
                                                                         : STARPU_RW;
        STARPU_TASK_SET_HANDLE(task, datum_handle(use->datum), u);
        STARPU_TASK_SET_MODE(task, mode, u);
        if (use->access & WRITE)
            use->datum->written = true;
    }
    return true;
}

static void discard(struct starpu_task *task)
{
    task->destroy = 0;
    starpu_task_destroy(task);
}

static bool insert(tegula_sequence *seq, const struct job_description *d)
{
    static _Atomic int64_t serial;
    const int claims = policy_machine()->devices > 1 ? d->use_count : 0;
    struct job *job = malloc(sizeof *job + d->payload_size + (size_t)claims * sizeof(struct claim));
    if (!job)
        return false;
    *job = describe(seq, d);
    job->claims = (struct claim *)(job + 1);
    for (int u = 0; u < claims; u++)
        job->claims[job->claim_count++] = (struct claim){
            .job = job, .datum = d->uses[u].datum, .writes = d->uses[u].access & WRITE};
    job->payload = memcpy(job->claims + claims, d->payload, d->payload_size);
    job->node.key = order_of(policy_machine(), &d->position);
    job->node.key.call = seq->call;
    job->node.key.serial = serial++;

    policy_anticipate(job, d->uses);

    struct starpu_task *task = job->task = starpu_task_create();
    task->cl = &codelet;
    task->name = d->type->name;
    task->color = trace_is_on() ? kernel_color(task->name) : 0;
    task->flops = d->flops;
    task->cl_arg = task->epilogue_callback_arg = task->callback_arg = job;
    task->epilogue_callback_func = conclude;
    task->callback_func = retire;
    if (!attach_data(task, d) || (workers_are_shared() && !policy_place_alone(job))) {
        discard(task);
        free(job);
        return false;
    }
    gate_order(task, job->branch, job->collector);
    sequence_task_added(seq);
    if (claims > 0)
        residency_claim(job);
    const int refused = starpu_task_submit(task); /* only for want of a worker, ruled out above */
    return !refused;
}

static void submit_here(tegula_sequence *seq, const struct job_description *description)
{
    if (!(seq->direct ? run_directly : insert)(seq, description))
        sequence_starve(seq);
}

void submit(tegula_sequence *seq, const struct job_description *description)
{
    if (seq->abandoned)
        return;
    if (!seq->distributed) {
        submit_here(seq, description);
        return;
    }
    const int rank = route(seq, description, submit_here);
    if (description->type->failure)
        gate_expect(seq->collector, rank == EVERY_RANK ? 0 : rank);
}
