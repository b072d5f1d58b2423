#include "scheduler/cluster/route.h"

#include "scheduler/base/statistics.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/received.h"
#include "scheduler/data/handle.h"
#include "scheduler/machine/host.h"
#include "scheduler/runtime/executor.h"

#include <stdlib.h>
#include <string.h>

/* A tile that is written elsewhere travels twice, and holds up its next task. */
enum { WEIGHT_OF_WRITING = 3 };

/* What this rank knows of a tile's copies: as its owner, who has one; otherwise, its own. */
struct copies {
    struct datum *original, *received;
    LIST_ENTRY(copies) link;
    bool held_by[];
};

/* One thread at a time submits distributed calls. */
static LIST_HEAD(, copies) copied;
static struct peer {
    int64_t sent, received; /* counts of messages */
    int64_t bytes;          /* in the task at hand */
} * peers;
static unsigned peers_epoch;

/* StarPU-MPI mistakes a synchronous send for one in the other direction that has the same tag. */
static int64_t tag_of(int64_t count, int from, int to)
{
    return 2 * count + (from < to);
}

static void send(const struct context *context, struct datum *datum, int rank)
{
    group_add_task(context->group);
    statistic_add(BYTES_SENT, buffer_bytes(&datum->home));
    cluster()->send(datum_handle(datum), rank, tag_of(++peers[rank].sent, cluster()->rank, rank),
                    context->group);
}

static void receive(const struct context *context, struct datum *datum, int rank)
{
    group_add_task(context->group);
    datum->written = true;
    datum->blank = false;
    cluster()->receive(datum_handle(datum), rank,
                       tag_of(++peers[rank].received, rank, cluster()->rank), context->group);
}

void route_give_up(void)
{
    cluster()->give_up("there is no memory, or no worker, for a task");
}

static void *needed(void *memory)
{
    if (!memory)
        route_give_up();
    return memory;
}

static void insert(const struct context *context, const struct job *job)
{
    if (!starpu_executor.submit(context, job))
        route_give_up();
}

static struct copies *copies_of(struct datum *datum)
{
    if (!datum->copies) {
        const size_t ranks = datum->owner == cluster()->rank ? (size_t)cluster()->size : 0;
        datum->copies = needed(calloc(1, sizeof(struct copies) + ranks));
        datum->copies->original = datum;
        LIST_INSERT_HEAD(&copied, datum->copies, link);
    }
    return datum->copies;
}

/* Without memory, it keeps its place for garbage. */
void route_claim(const struct context *context, struct datum *datum, int rank)
{
    datum->owner = rank;
    if (rank != cluster()->rank)
        return;
    char *memory = host_allocate_message((size_t)buffer_bytes(&datum->home));
    if ((datum->owns_home = memory))
        datum->home.data = memory;
    else
        context_fail(context,
                     set_error(TEGULA_ERROR_MEMORY, "there is no memory for a tile of workspace"));
}

/* The rank that holds most of the task's data; among equals, that of the main output. */
static int elect(const struct job *job)
{
    const struct datum *main_output = job->uses[job->main_use].datum;
    int best = main_output->owner;
    bool has_unclaimed = false;
    for (int u = 0; u < job->use_count; u++)
        if (job->uses[u].datum->owner >= 0)
            peers[job->uses[u].datum->owner].bytes +=
                buffer_bytes(&job->uses[u].datum->home) *
                (job->uses[u].access & WRITE ? WEIGHT_OF_WRITING : 1);
    for (int u = 0; u < job->use_count; u++) {
        const int owner = job->uses[u].datum->owner;
        best = owner >= 0 && (best < 0 || peers[owner].bytes > peers[best].bytes) ? owner : best;
        has_unclaimed = has_unclaimed || owner == UNCLAIMED;
    }
    for (int u = 0; u < job->use_count; u++)
        if (job->uses[u].datum->owner >= 0)
            peers[job->uses[u].datum->owner].bytes = 0;
    return best < 0 && has_unclaimed ? (main_output->home.i + main_output->home.j) % cluster()->size
                                     : best;
}

/* Returns the datum that the task uses on its rank. */
static struct datum *bring(const struct context *context, struct use use, int runner)
{
    struct datum *datum = use.datum;
    const int me = cluster()->rank;
    if (datum->owner == UNCLAIMED)
        route_claim(context, datum, runner);
    if (datum->owner == EVERY_RANK || datum->owner == runner ||
        (me != runner && me != datum->owner))
        return datum;
    struct copies *copies = copies_of(datum);
    if (me == datum->owner) {
        if (use.access & READ && !copies->held_by[runner])
            send(context, datum, runner);
        copies->held_by[runner] = true;
    } else if (!copies->received) {
        copies->received = needed(received_create(context, datum));
        if (use.access & READ)
            receive(context, copies->received, datum->owner);
    }
    return copies->received;
}

/* After a write the owner gets the new entries, and only the runner's copy stays valid. */
static void publish(const struct context *context, struct datum *datum, int runner)
{
    const int me = cluster()->rank;
    struct copies *copies = datum->copies;
    if (me == runner && datum->owner == EVERY_RANK) {
        for (int rank = 0; rank < cluster()->size; rank++)
            if (rank != me)
                send(context, datum, rank);
    } else if (me == runner && datum->owner != me) {
        send(context, copies->received, datum->owner);
    } else if (me != runner && (datum->owner == me || datum->owner == EVERY_RANK)) {
        receive(context, datum, runner);
    }
    if (copies && datum->owner == me) {
        memset(copies->held_by, 0, (size_t)cluster()->size);
        copies->held_by[runner] = true;
    } else if (copies && copies->received && me != runner) {
        received_drop(context, copies->received);
        copies->received = NULL;
    }
}

int route(const struct context *context, const struct job *job)
{
    if (peers_epoch != cluster_epoch()) {
        free(peers);
        peers = needed(calloc((size_t)cluster()->size, sizeof *peers));
        peers_epoch = cluster_epoch();
    }
    const int runner = job->rank ? *job->rank : elect(job);
    if (runner == EVERY_RANK) {
        insert(context, job);
        return runner;
    }
    struct job here = *job;
    struct use *uses =
        runner == cluster()->rank ? needed(calloc((size_t)job->use_count, sizeof *uses)) : NULL;
    for (int u = 0; u < job->use_count; u++) {
        struct datum *datum = bring(context, job->uses[u], runner);
        if (uses)
            uses[u] = (struct use){datum, job->uses[u].access};
    }
    here.uses = uses;
    if (uses)
        insert(context, &here);
    free(uses);
    for (int u = 0; u < job->use_count; u++)
        if (job->uses[u].access & WRITE)
            publish(context, job->uses[u].datum, runner);
    return runner;
}

void route_forget(const struct context *context, struct datum *datum)
{
    struct copies *copies = datum->copies;
    if (!copies)
        return;
    LIST_REMOVE(copies, link);
    datum->copies = NULL;
    if (copies->received)
        received_drop(context, copies->received);
    free(copies);
}

void route_end_step(const struct context *context)
{
    for (struct copies *copies = LIST_FIRST(&copied), *next = NULL; copies; copies = next) {
        next = LIST_NEXT(copies, link);
        route_forget(context, copies->original);
    }
    received_end_step();
}
