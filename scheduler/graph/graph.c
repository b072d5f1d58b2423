#include "scheduler/graph/graph.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/route.h"

#include <stdlib.h>

static _Thread_local const volatile int *cancel_flag;

int check_cancel_flag(const struct context *call)
{
    return is_cancelled(call) ? cancellation() : 0;
}

void graph_set_cancel_flag(const volatile int *flag)
{
    cancel_flag = flag;
}

void graph_open(struct graph *graph, tegula_sequence *seq)
{
    static _Atomic int64_t calls;
    *graph = (struct graph){.seq = seq,
                            .context = {&seq->group, sequence_begin_call(seq),
                                        .call_serial = ++calls, .cancel_flag = cancel_flag},
                            .executor = &inline_executor};
}

int graph_start(struct graph *graph, const struct plan *plan, const struct machine *machine)
{
    struct context *context = &graph->context;
    if (plan->executor == STREAMS && !plan->enqueues &&
        !(context->streams = streams_begin(gpu_of_plan(plan))))
        return set_error(TEGULA_ERROR_DEVICE, "a GPU's streams could not be created");
    graph->plan = plan;
    graph->executor = plan->enqueues ? &enqueuing_executor : executor_of(plan->executor);
    context->machine = plan->ranks ? machine : &plan->machine;
    context->threads = plan->threads;
    context->splitting = plan->splitting;
    FOR_GPUS(d, machine)
        context->barred |= (unsigned)(context->machine->device[d].workers == 0) << d;
    return 0;
}

struct hinted hints_begin(struct graph *graph, struct hints hints)
{
    const struct hints before = graph->hints;
    graph->hints =
        (struct hints){before.on_triangle || hints.on_triangle,
                       before.stays_native || hints.stays_native,
                       before.at_output || hints.at_output,
                       before.stays_on_gpu || (hints.stays_on_gpu && graph->plan->on_gpus),
                       .is_local = before.is_local || hints.is_local,
                       .position = before.position ? before.position : hints.position,
                       .blame = before.blame.failure ? before.blame : hints.blame};
    const bool was_distributed = graph->distributed;
    graph->distributed = was_distributed && !hints.is_local;
    return (struct hinted){graph, before, was_distributed,
                           hints.are_awaited ? graph->bytes_of_planes : -1};
}

void hints_end(const struct hinted *hinted)
{
    hinted->graph->distributed = hinted->was_distributed;
    hinted->graph->hints = hinted->before;
    if (hinted->bytes_of_planes >= 0)
        hinted->graph->bytes_of_planes = hinted->bytes_of_planes;
}

void graph_close(struct graph *graph)
{
    end_step(graph);
    scope_close(graph, (struct scope){NULL});
    if (graph->executor->finish) {
        graph->executor->finish(&graph->context);
        graph->executor = &inline_executor; /* all is home */
    }
}

void submit(struct graph *graph, const struct job *job)
{
    if (graph->distributed || graph->hints.is_local)
        graph->context.cancel_flag = NULL;
    if (!is_abandoned(graph) && is_cancelled(&graph->context))
        graph_abandon(graph, cancellation());
    if (is_abandoned(graph))
        return;
    struct context context = graph->context;
    context.call = job->despite_failure ? 0 : context.call;
    context.collector = job->type->failure ? context.collector : NULL;
    context.stays_on_gpu |= graph->hints.stays_on_gpu;
    context.blame = graph->hints.blame;
    if (graph->distributed) {
        const int rank = route(graph->executor, &context, job);
        outcome_expect(context.collector, rank == EVERY_RANK ? 0 : rank);
    } else if (!graph->executor->submit(&context, job)) {
        graph_out_of_memory(graph);
    }
}

void end_step(struct graph *graph)
{
    if (graph->distributed)
        route_end_step(&graph->context);
}

bool is_resident(const struct graph *graph, const struct task_position *position)
{
    return !graph->distributed && (graph->plan->executor != STARPU || graph->hints.is_local ||
                                   stays_in_place(&graph->plan->machine, position));
}

void graph_deal(struct graph *graph, struct datum *datum, int64_t turn)
{
    if (graph->distributed && datum->owner == UNCLAIMED)
        route_claim(&graph->context, datum, (int)(turn % cluster()->size));
}

void graph_abandon(struct graph *graph, int status)
{
    if (graph->hints.is_local)
        graph->has_lost_local_tasks = true;
    else
        graph->seq->abandoned = true;
    context_fail(&graph->context, status);
}

void graph_agree(struct graph *graph, int status)
{
    if ((status = graph->distributed ? cluster_agree(status, 0) : status))
        graph_abandon(graph, status);
}

bool holds_on_all_ranks(const struct graph *graph, bool holds)
{
    return graph->distributed ? cluster_all(holds) : holds;
}

void graph_out_of_memory(struct graph *graph)
{
    if (graph->distributed)
        route_give_up();
    graph_abandon(graph,
                  set_error(TEGULA_ERROR_MEMORY, "there is no memory, or no worker, for a task"));
}

struct scope scope_open(const struct graph *graph)
{
    return (struct scope){graph->resources};
}

void scope_add(struct graph *graph, struct resource *resource)
{
    resource->next = graph->resources;
    graph->resources = resource;
}

void scope_close(struct graph *graph, struct scope scope)
{
    while (graph->resources != scope.earlier) {
        struct resource *resource = graph->resources;
        graph->resources = resource->next;
        resource->release(graph, resource);
    }
}

void await_workspace(struct graph *graph)
{
    if (graph->executor->await_releases)
        graph->executor->await_releases(&graph->context);
}

struct scoped_memory {
    struct resource resource;
    max_align_t bytes[];
};

static void free_memory(struct graph *graph, struct resource *resource)
{
    (void)graph;
    free(resource);
}

void *scope_memory(struct graph *graph, int64_t count, size_t size)
{
    struct scoped_memory *memory = calloc(1, sizeof *memory + (size_t)count * size);
    if (!memory) {
        graph_out_of_memory(graph);
        return NULL;
    }
    memory->resource.release = free_memory;
    scope_add(graph, &memory->resource);
    return memory->bytes;
}

void graph_release(struct graph *graph, struct release *release, struct datum data[], int64_t count)
{
    for (int64_t k = 0; k < count && graph->distributed; k++)
        route_forget(&graph->context, &data[k]);
    if (graph->executor->release)
        graph->executor->release(&graph->context, release, data, count);
    else
        release->done(release);
}
