#include "scheduler/graph/vote.h"

#include "scheduler/cluster/cluster.h"

#include <stdlib.h>

struct flag {
    struct resource resource; /* first */
    struct release release;
    struct datum datum;
    int32_t raised;
};

static void free_flag(struct release *release)
{
    free(CONTAINER_OF(release, struct flag, release));
}

static void release_flag(struct graph *graph, struct resource *resource)
{
    struct flag *flag = (struct flag *)resource;
    graph_release(graph, &flag->release, &flag->datum, 1);
}

static void raise_flag(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)worker, (void)payload;
    *(int32_t *)buffers[0]->data = 1;
}

static void read_flag(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)payload;
    *worker->info = *(const int32_t *)buffers[0]->data;
}

static void submit_on(struct graph *graph, int rank, struct kernel_type *type, job_body *body,
                      struct use use)
{
    submit(graph, &(struct job){.type = type,
                                .body = body,
                                .payload = "",
                                .uses = &use,
                                .use_count = 1,
                                .rank = &rank,
                                .despite_failure = true});
}

struct datum *vote_raise(struct graph *graph, const bool ranks[])
{
    static struct kernel_type type = {.name = "vote", .class = HOST_ONLY};
    int first = 0; /* the flag begins where it is first needed */
    while (first < cluster()->size - 1 && !ranks[first])
        first++;
    struct flag *flag = malloc(sizeof *flag);
    if (!flag) {
        graph_out_of_memory(graph);
        return NULL;
    }
    *flag = (struct flag){.resource.release = release_flag,
                          .release.done = free_flag,
                          .datum = {.home = {.data = (char *)&flag->raised,
                                             .rows = 1,
                                             .cols = 1,
                                             .ld = 1,
                                             .entry_size = sizeof flag->raised},
                                    .owner = first}};
    scope_add(graph, &flag->resource);
    for (int rank = 0; rank < cluster()->size; rank++)
        if (ranks[rank])
            submit_on(graph, rank, &type, raise_flag, (struct use){&flag->datum, READ_WRITE});
    return &flag->datum;
}

void vote_report(struct graph *graph, struct datum *flag)
{
    static struct kernel_type type = {.name = "vote", .class = HOST_ONLY, .failure = "%lld"};
    for (int rank = 0; rank < cluster()->size; rank++)
        submit_on(graph, rank, &type, read_flag, (struct use){flag, READ});
}
