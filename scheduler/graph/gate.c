#include "scheduler/graph/gate.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/graph/vote.h"

/* Has the tasks that follow report to a new outcome. */
static struct outcome *collect(struct graph *graph, enum gate_kind kind)
{
    struct context *context = &graph->context;
    struct outcome *outcome = outcome_create(kind == FORGIVING, context->branch, context->collector,
                                             graph->distributed ? cluster()->size : 0);
    if (!outcome) {
        graph_out_of_memory(graph);
        return NULL;
    }
    if (graph->executor->open_outcome)
        graph->executor->open_outcome(context, outcome);
    return context->collector = outcome;
}

static void seal(struct graph *graph, struct outcome *outcome)
{
    if (graph->executor->seal_outcome)
        graph->executor->seal_outcome(&graph->context, outcome);
}

static void let_go(struct graph *graph, struct outcome *outcome)
{
    if (graph->executor->close_outcome)
        graph->executor->close_outcome(outcome);
    outcome_release(outcome);
}

struct gate gate_open(struct graph *graph, enum gate_kind kind)
{
    const struct context outside = graph->context;
    return (struct gate){collect(graph, kind), NULL, outside};
}

static struct outcome *agree(struct graph *graph, const struct gate *gate)
{
    const struct scope scope = scope_open(graph);
    graph->context.branch = (struct branch){gate->own, true};
    struct datum *flag = vote_raise(graph, gate->own->reporters);
    graph->context.branch = gate->outside.branch;
    struct outcome *agreed = collect(graph, FORGIVING);
    vote_report(graph, flag);
    seal(graph, agreed);
    scope_close(graph, scope);
    return agreed;
}

void gate_branch(struct graph *graph, struct gate *gate, enum gate_side side)
{
    if (!gate->own)
        return;
    if (!gate->agreed) {
        seal(graph, gate->own);
        gate->agreed = graph->distributed ? agree(graph, gate) : gate->own;
    }
    graph->context.collector = gate->outside.collector;
    graph->context.branch = (struct branch){gate->agreed, side == IF_FAILED};
}

void gate_close(struct graph *graph, struct gate *gate)
{
    if (!gate->own)
        return;
    if (!gate->agreed)
        seal(graph, gate->own);
    else if (gate->agreed != gate->own)
        let_go(graph, gate->agreed);
    let_go(graph, gate->own);
    graph->context = gate->outside;
}

bool is_skipping(const struct graph *graph)
{
    return graph->plan->executor != STARPU && !job_is_wanted(&graph->context);
}
