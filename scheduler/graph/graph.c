#include "scheduler/graph/graph.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/route.h"
#include "scheduler/data/nodes.h"
#include "scheduler/runtime/policy.h"
#include "scheduler/runtime/runtime.h"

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
                            .kind = INLINE,
                            .executor = &inline_executor};
}

int graph_start(struct graph *graph, enum executor_kind kind, int device)
{
    if (kind == STREAMS && !(graph->context.streams = streams_begin(device)))
        return set_error(TEGULA_ERROR_DEVICE, "a GPU's streams could not be created");
    graph->kind = kind;
    graph->device = device;
    graph->executor = executor_of(kind);
    return 0;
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
    if (graph->distributed)
        graph->context.cancel_flag = NULL;
    if (!is_abandoned(graph) && is_cancelled(&graph->context))
        graph_abandon(graph, cancellation());
    if (is_abandoned(graph))
        return;
    struct context context = graph->context;
    context.call = job->despite_failure ? 0 : context.call;
    context.collector = job->type->failure ? context.collector : NULL;
    if (graph->distributed) {
        const int rank = route(&context, job);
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

/* The machine that the graph runs on, as all ranks agree to see it. NULL if it runs inline. */
static const struct machine *graph_machine(const struct graph *graph)
{
    return graph->distributed       ? cluster_machine()
           : graph->kind == STARPU  ? policy_machine()
           : graph->kind == STREAMS ? runtime_machine()
                                    : NULL;
}

bool gains_by_emulation(const struct graph *graph, struct product_shape shape)
{
    return prefers_gpus(graph, shape.precision) && emulation_pays(graph_machine(graph), shape);
}

bool gains_much_by_emulation(const struct graph *graph, struct product_shape shape)
{
    return prefers_gpus(graph, shape.precision) && emulation_pays_well(graph_machine(graph), shape);
}

int64_t depth_for_emulation(const struct graph *graph, struct product_shape shape)
{
    return prefers_gpus(graph, shape.precision) ? paying_depth(graph_machine(graph), shape) : 0;
}

int64_t room_on_gpu(struct graph *graph)
{
    if (graph->room == 0)
        graph->room = graph->kind == STREAMS ? gpu_memory_room(ordinal_of_device(graph->device),
                                                               runtime_gpu_cap(graph->device))
                                             : least_capacity(graph_machine(graph));
    return graph->room;
}

bool prefers_gpus(const struct graph *graph, enum precision precision)
{
    return graph->kind == STREAMS ||
           (graph->kind == STARPU && gpus_lead(graph_machine(graph), precision));
}

bool is_resident(const struct graph *graph, const struct task_position *position)
{
    return !graph->distributed &&
           (graph->kind != STARPU || stays_in_place(policy_machine(), position));
}

int parallel_tasks(const struct graph *graph)
{
    const struct machine *machine = graph_machine(graph);
    if (graph->kind != STARPU)
        return graph->kind == STREAMS ? STREAMS_PER_LANE : 1;
    return (graph->distributed ? cluster()->size : 1) *
           (machine->devices > 1 ? (machine->devices - 1) * STREAMS_PER_LANE
                                 : machine->device[HOST].workers);
}

int64_t largest_tile(const struct graph *graph)
{
    return graph->kind == STARPU ? tile_room(graph_machine(graph)) : INT64_MAX;
}

void graph_deal(struct graph *graph, struct datum *datum, int64_t turn)
{
    if (graph->distributed)
        route_claim(&graph->context, datum, (int)(turn % cluster()->size));
}

void graph_abandon(struct graph *graph, int status)
{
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
