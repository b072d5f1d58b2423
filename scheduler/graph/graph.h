/* The task graph of one call, while it is being submitted. It is all that algorithms see of the
 * scheduler. */
#ifndef TEGULA_SCHEDULER_GRAPH_GRAPH_H
#define TEGULA_SCHEDULER_GRAPH_GRAPH_H

#include "scheduler/graph/sequence.h"
#include "scheduler/model/plan.h"
#include "scheduler/runtime/executor.h"

/* What an algorithm may say of the tasks that it is about to submit. */
struct hints {
    bool on_triangle;  /* they write only a lower triangle */
    bool stays_native; /* their products are not to be emulated */
    bool at_output; /* they run on their output's rank, since each rank gets their inputs anyway */
    bool stays_on_gpu; /* if the plan works there, however light they are */
    bool are_awaited;  /* by all that follows, which can so have the room of their planes */
    bool is_local;     /* only this rank submits them, on tiles that it has; see tiles/share.h */
    const struct task_position *position; /* of a larger task that they are parts of */
    struct blame blame;
};

struct graph {
    tegula_sequence *seq;
    struct context context;
    const struct plan *plan;
    const struct executor *executor;
    bool distributed;          /* all ranks are submitting it */
    bool has_lost_local_tasks; /* for want of memory, which the others hear of at the end */
    struct hints hints;
    struct resource *resources; /* those of the open scopes, the latest first */
    int64_t bytes_of_planes;    /* that its emulated products may hold at once */
};

/* Adds hints until the end of the enclosing block. Those that are in force stay so, and so
 * algorithms nest. */
#define HINT(graph, ...)                                                                           \
    const struct hinted hinted_ __attribute__((cleanup(hints_end), unused)) =                      \
        hints_begin(graph, (struct hints){__VA_ARGS__})

struct hinted {
    struct graph *graph;
    struct hints before;
    bool was_distributed;
    int64_t bytes_of_planes; /* or -1 if they are not given back */
};

struct hinted hints_begin(struct graph *graph, struct hints hints);
void hints_end(const struct hinted *hinted);

/* Begins a call of the sequence. */
void graph_open(struct graph *graph, tegula_sequence *seq);

/* For the graphs that this thread opens from now on. */
void graph_set_cancel_flag(const volatile int *flag);

/* For long work outside tasks: 0, or the error of a call whose flag has been set. */
int check_cancel_flag(const struct context *call);

/* Before the first task. The tiles and the runtime must be as runtime/executor.h says. `machine` is
 * this rank's. It and the plan must last as long as the graph. */
int graph_start(struct graph *graph, const struct plan *plan, const struct machine *machine);

/* Closes the scopes. After it, only graph_release may be called. */
void graph_close(struct graph *graph);

/* The one way to run a task. Failures go to the sequence. */
void submit(struct graph *graph, const struct job *job);

/* The tiles that other ranks have sent so far are not needed again soon. */
void end_step(struct graph *graph);

/* Whether the matrix that a task writes stays where it is computed on, for the whole call. */
bool is_resident(const struct graph *graph, const struct task_position *position);

/* Gives an unclaimed tile of workspace to the rank whose turn it is, if the graph is distributed.
 */
void graph_deal(struct graph *graph, struct datum *datum, int64_t turn);

/* Fails the call with this thread's last error. Nothing more is submitted to the sequence. */
void graph_abandon(struct graph *graph, int status);

/* The same unless `status` is 0, on all ranks if on any. */
void graph_agree(struct graph *graph, int status);

/* Collective in a distributed graph. */
bool holds_on_all_ranks(const struct graph *graph, bool holds);

/* Abandons it for want of a few bytes. In a distributed call that ends the MPI job. */
void graph_out_of_memory(struct graph *graph);

static inline bool is_abandoned(const struct graph *graph)
{
    return graph->seq->abandoned || (graph->hints.is_local && graph->has_lost_local_tasks);
}

/* ---- Scopes. The whole call is one, and they nest. */

/* Something that tasks use. Its `release` is called when no more such tasks will be submitted. */
struct resource {
    void (*release)(struct graph *, struct resource *);
    struct resource *next;
};

struct scope {
    struct resource *earlier;
};

struct scope scope_open(const struct graph *graph);
void scope_add(struct graph *graph, struct resource *resource);
void scope_close(struct graph *graph, struct scope scope);

/* On streams a task gets its memory when it is submitted, perhaps long before earlier ones give
 * theirs back. After this, the next workspace can have that of the closed scopes. */
void await_workspace(struct graph *graph);

/* An algorithm's own bookkeeping, zero at first. NULL, with the call abandoned, if there is no
 * room. */
void *scope_memory(struct graph *graph, int64_t count, size_t size);

/* Calls the release's `done` once the data's last task has ended, perhaps later and on another
 * thread. Data that are to be brought home are released after graph_close. */
void graph_release(struct graph *graph, struct release *release, struct datum data[],
                   int64_t count);

#endif
