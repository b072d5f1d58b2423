/* Launches each job at once, from the caller's thread, on one of a GPU's streams. Events order the
 * streams as the jobs' tiles demand, so the next panel overtakes the updates that it does not need.
 */
#include "scheduler/data/nodes.h"
#include "scheduler/runtime/executor.h"
#include "scheduler/runtime/runtime.h"
#include "scheduler/runtime/stopwatch.h"
#include "scheduler/runtime/streamed.h"

#include <stdlib.h>

/* Jobs on other streams should not wait for what follows one this long. */
static const double LONG_JOB = 1e9; /* flops */

/* What has been launched cannot be cancelled. So a call that may be is at most two such stretches
 * of work ahead of the GPU. */
static const double STRETCH = 0.1; /* seconds */

/* A job whose info has not been looked at yet. */
struct report {
    struct context context;
    const struct kernel_type *type;
    struct ticket final;
};

static struct streams {
    struct worker worker; /* first, so that it is its streams */
    struct streamed_tiles tiles;
    int device, report_count;
    double flops;               /* of the present stretch */
    struct ticket last_stretch; /* its end */
    struct report reports[INFO_SLOTS];
} all_streams[MAX_GPUS];

struct streams *streams_begin(int device)
{
    struct stream_set *set = stream_set_take(device);
    if (!set)
        return NULL;
    struct streams *streams = &all_streams[device - 1];
    streams->device = device;
    streams->flops = 0;
    streams->last_stretch = (struct ticket){0};
    streamed_begin(&streams->tiles, set, ordinal_of_device(device));
    return streams;
}

static void read_reports(struct streams *streams)
{
    struct stream_set *set = streams->tiles.set;
    streamed_help(&streams->tiles);
    for (int r = 0; r < streams->report_count; r++) {
        const struct report *report = &streams->reports[r];
        stream_set_wait(set, report->final);
        job_report(&report->context, report->type, stream_set_info(set)[r]);
        outcome_release(report->context.collector);
    }
    streams->report_count = 0;
}

static void on_final_info(struct worker *worker)
{
    struct streams *streams = (struct streams *)worker;
    streams->reports[streams->report_count - 1].final = stream_set_ticket(streams->tiles.set);
    stream_set_mark(streams->tiles.set);
    worker->on_final_info = NULL;
}

static void expect_report(const struct context *context, const struct kernel_type *type)
{
    struct streams *streams = context->streams;
    if (streams->report_count == INFO_SLOTS)
        read_reports(streams);
    streams->worker.info = &stream_set_info(streams->tiles.set)[streams->report_count];
    *streams->worker.info = 0;
    streams->worker.on_final_info = on_final_info;
    streams->reports[streams->report_count++] = (struct report){*context, type, {0}};
    outcome_retain(context->collector);
}

/* A stream runs in order, so the critical path has its own. A column of tall tiles keeps to one of
 * each urgency. */
static int stream_for(const struct job *job)
{
    if (job->type->class == PANEL) /* one after the other, so they can share a cuSOLVER handle */
        return KERNEL_STREAMS - 1;
    const struct task_position *p = &job->position;
    const int urgency = is_on_critical_path(p) ? URGENCIES - 1 : job->type->lane == URGENT;
    return urgency * STREAMS_PER_LANE +
           (int)((p->tile_row + p->column / max64(1, p->tile_cols)) % STREAMS_PER_LANE);
}

static void keep_pace(const struct context *context, const struct job *job)
{
    struct streams *streams = context->streams;
    struct stream_set *set = streams->tiles.set;
    streams->flops += job->flops;
    if (streams->flops < STRETCH * context->machine->device[streams->device].rate[job->single])
        return;
    const struct ticket earlier = streams->last_stretch;
    streams->flops = 0;
    streams->last_stretch = stream_set_ticket(set);
    stream_set_mark(set);
    stream_set_wait(set, earlier);
}

static bool launch(const struct context *context, const struct job *job, struct buffer *buffers[])
{
    struct streams *streams = context->streams;
    struct streamed_tiles *tiles = &streams->tiles;
    const int stream = stream_for(job), id = MAX_WORKERS + streams->device - 1;
    for (int u = 0; u < job->use_count; u++)
        if (!(buffers[u] = streamed_prepare(tiles, job->uses[u], stream)))
            return false;
    streams->worker = (struct worker){.id = id,
                                      .thread = id,
                                      .ordinal = tiles->ordinal,
                                      .stream = stream_set_use(tiles->set, stream)};
    for (int u = 0; u < job->use_count; u++)
        streamed_follow(tiles, job->uses[u]);
    if (!context_check_gpu(context, stream_set_check(tiles->set, NULL)))
        return true;
    if (job->type->failure)
        expect_report(context, job->type);
    struct journal_entry *entry = job_entry(context, job);
    job_run(context, job->type, job->body, &streams->worker, job->payload, buffers);
    stream_set_time(tiles->set, entry);
    if (streams->worker.on_final_info)
        streams->reports[streams->report_count - 1].final = stream_set_ticket(tiles->set);
    for (int u = 0; u < job->use_count; u++)
        streamed_note(tiles, job->uses[u]);
    if (job->flops > LONG_JOB || job->type->class == PANEL)
        stream_set_mark(tiles->set);
    if (context->cancel_flag)
        keep_pace(context, job);
    return true;
}

/* Such a job reads one tile, and is skipped if what it would read has come from a failure. */
static bool run_on_host(const struct context *context, const struct job *job)
{
    struct streams *streams = context->streams;
    if (job->use_count > 1 || job->uses->access != READ) {
        context_fail(context,
                     set_error(TEGULA_ERROR_STATE, "a %s task cannot run on a GPU's streams",
                               job->type->name));
        return true;
    }
    struct buffer copy = job->uses->datum->home;
    copy.ld = copy.rows;
    copy.memory.kind = PAGEABLE;
    if (!(copy.data = malloc((size_t)buffer_bytes(&copy))))
        return false;
    streamed_read(&streams->tiles, job->uses->datum, &copy);
    read_reports(streams);
    if (context_check_gpu(context, stream_set_check(streams->tiles.set, NULL)) &&
        job_is_wanted(context))
        job_run(context, job->type, job->body, &(struct worker){.id = -1, .ordinal = -1},
                job->payload, (struct buffer *[]){&copy});
    free(copy.data);
    return true;
}

static bool submit(const struct context *context, const struct job *job)
{
    if (!job_is_wanted(context))
        return true;
    if (!job->type->is_chained)
        stopwatch_end_chain(context->streams->device);
    if (job->type->class == HOST_ONLY)
        return run_on_host(context, job);
    struct buffer **buffers = malloc((size_t)job->use_count * sizeof(struct buffer *));
    const bool launched = buffers && launch(context, job, buffers);
    free(buffers);
    return launched;
}

/* The thread waits here, while the GPU goes on with what has been launched. */
static void seal_outcome(const struct context *context, struct outcome *outcome)
{
    (void)outcome;
    read_reports(context->streams);
}

static void release(const struct context *context, struct release *release, struct datum data[],
                    int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        streamed_discard(&context->streams->tiles, &data[k]);
    release->done(release);
}

static void await_releases(const struct context *context)
{
    streamed_help(&context->streams->tiles);
    stream_set_drain(context->streams->tiles.set);
}

static void finish(const struct context *context)
{
    struct streams *streams = context->streams;
    streamed_finish(&streams->tiles);
    for (int r = 0; r < streams->report_count; r++)
        streams->reports[r].final = (struct ticket){0}; /* all has ended */
    read_reports(streams);
    context_check_gpu(context, stream_set_check(streams->tiles.set, NULL));
    stream_set_give_back(streams->tiles.set);
}

const struct executor streams_executor = {.name = "streams",
                                          .submit = submit,
                                          .seal_outcome = seal_outcome,
                                          .release = release,
                                          .await_releases = await_releases,
                                          .finish = finish};
