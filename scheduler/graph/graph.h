/* The task graph of one call, while it is being submitted. It is all that algorithms see of the
 * scheduler. */
#ifndef TEGULA_SCHEDULER_GRAPH_GRAPH_H
#define TEGULA_SCHEDULER_GRAPH_GRAPH_H

#include "scheduler/graph/sequence.h"
#include "scheduler/model/emulation.h"
#include "scheduler/model/executor.h"
#include "scheduler/runtime/executor.h"

struct graph {
    tegula_sequence *seq;
    struct context context;
    enum executor_kind kind;
    const struct executor *executor;
    bool distributed;  /* all ranks are submitting it */
    bool may_block;    /* the caller waits for it anyway, so a fetch holds nothing up */
    bool on_triangle;  /* its tasks write only a lower triangle */
    bool stays_native; /* its products are not emulated */
    bool at_output;    /* all tasks run on their output's rank, since each rank gets their inputs
                          anyway */

    const struct task_position
        *position;              /* NULL, or that of a larger task that the next ones are parts of */
    struct resource *resources; /* those of the open scopes, the latest first */

    int device;              /* of the streams */
    int64_t room;            /* what room_on_gpu has said, or 0 */
    int64_t bytes_of_planes; /* that its emulated products have taken of that */
};

/* Begins a call of the sequence. Its tasks run inline unless graph_start says otherwise. */
void graph_open(struct graph *graph, tegula_sequence *seq);

/* For the graphs that this thread opens from now on. */
void graph_set_cancel_flag(const volatile int *flag);

/* For long work outside tasks: 0, or the error of a call whose flag has been set. */
int check_cancel_flag(const struct context *call);

/* The tiles and the runtime must be as runtime/executor.h says. `device` is the GPU for STREAMS. */
int graph_start(struct graph *graph, enum executor_kind kind, int device);

/* Closes the scopes. After it, only graph_release may be called. */
void graph_close(struct graph *graph);

/* The one way to run a task. Failures go to the sequence. */
void submit(struct graph *graph, const struct job *job);

/* The tiles that other ranks have sent so far are not needed again soon. */
void end_step(struct graph *graph);

/* model/emulation.h, for the GPUs that it runs on. */
bool gains_by_emulation(const struct graph *graph, struct product_shape shape);
bool gains_much_by_emulation(const struct graph *graph, struct product_shape shape);
int64_t depth_for_emulation(const struct graph *graph, struct product_shape shape);

/* The bytes of tiles that each of its GPUs can hold. */
int64_t room_on_gpu(struct graph *graph);

/* Whether most tasks in this precision will run on GPUs. */
bool prefers_gpus(const struct graph *graph, enum precision precision);

/* Whether the matrix that a task writes stays where it is computed on, for the whole call. */
bool is_resident(const struct graph *graph, const struct task_position *position);

/* How many tasks can run at once. */
int parallel_tasks(const struct graph *graph);

/* The bytes that a tile may have, if a GPU is to hold enough of them. */
int64_t largest_tile(const struct graph *graph);

/* Gives a new tile of workspace to the rank whose turn it is, if the graph is distributed. */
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
    return graph->seq->abandoned;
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
