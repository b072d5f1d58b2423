#include "scheduler/cluster/route.h"

#include "scheduler/base/statistics.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/received.h"
#include "scheduler/data/handle.h"
#include "scheduler/machine/host.h"

#include <stdlib.h>
#include <string.h>

/* A tile that is written elsewhere travels twice, and holds up its next task. */
enum { WEIGHT_OF_WRITING = 3 };

/* A rank that has a tile passes it on to so many others. */
enum { BRANCHES = 3 };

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
    bool is_addressed;
} * peers;
static int *addressed, addressed_count;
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

static void meet_peers(void)
{
    if (peers_epoch == cluster_epoch())
        return;
    free(peers);
    free(addressed);
    peers = needed(calloc((size_t)cluster()->size, sizeof *peers));
    addressed = needed(calloc((size_t)cluster()->size, sizeof *addressed));
    peers_epoch = cluster_epoch();
}

void route_address(int rank)
{
    meet_peers();
    if (!peers[rank].is_addressed)
        addressed[addressed_count++] = rank;
    peers[rank].is_addressed = true;
}

void route_clear_addresses(void)
{
    while (addressed_count > 0)
        peers[addressed[--addressed_count]].is_addressed = false;
}

/* Of the addressed ranks, below a root that is not counted among them. Each tile turns their order,
 * so that all take part in passing tiles on. */
struct tree {
    int root, left_out, size, turn;
};

static struct tree tree_for(const struct datum *datum, int root)
{
    struct tree t = {root, 0, addressed_count - peers[root].is_addressed, 0};
    while (t.left_out < addressed_count && addressed[t.left_out] != root)
        t.left_out++;
    t.turn = t.size > 0
                 ? (int)(hashed(0, (int[]){datum->home.i, datum->home.j}, 2 * sizeof(int)) >> 32 &
                         INT32_MAX) %
                       t.size
                 : 0;
    return t;
}

/* The root has place 0. */
static int rank_in(struct tree t, int place)
{
    const int index = place > 0 ? (place - 1 + t.turn) % t.size : 0;
    return place > 0 ? addressed[index + (index >= t.left_out)] : t.root;
}

/* On a rank of the tree, which has `here` for the tile. */
static void pass_down(const struct context *context, struct tree t, struct datum *here)
{
    int place = 0;
    while (rank_in(t, place) != cluster()->rank)
        place++;
    if (place > 0)
        receive(context, here, rank_in(t, (place - 1) / BRANCHES));
    for (int next = BRANCHES * place + 1; next <= BRANCHES * (place + 1) && next <= t.size; next++)
        send(context, here, rank_in(t, next));
}

static void insert(const struct executor *executor, const struct context *context,
                   const struct job *job)
{
    if (!executor->submit(context, job))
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
    if (datum->owner == EVERY_RANK) {
        for (int rank = 0; rank < cluster()->size; rank++)
            route_address(rank);
        pass_down(context, tree_for(datum, runner), datum);
        route_clear_addresses();
    } else if (me == runner && datum->owner != me) {
        send(context, copies->received, datum->owner);
    } else if (me != runner && datum->owner == me) {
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

int route(const struct executor *executor, const struct context *context, const struct job *job)
{
    meet_peers();
    const int runner = job->rank ? *job->rank : elect(job);
    if (runner == EVERY_RANK) {
        insert(executor, context, job);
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
        insert(executor, context, &here);
    free(uses);
    for (int u = 0; u < job->use_count; u++)
        if (job->uses[u].access & WRITE)
            publish(context, job->uses[u].datum, runner);
    return runner;
}

/* Those on the way cannot know who has a copy already, so all get a new one. */
void route_spread(const struct context *context, struct datum *datum)
{
    const int me = cluster()->rank;
    if (datum->owner == UNCLAIMED && addressed_count > 0)
        route_claim(context, datum, addressed[0]);
    if (datum->owner < 0 || (me != datum->owner && !peers[me].is_addressed))
        return;
    if (me != datum->owner)
        route_forget(context, datum);
    struct copies *copies = copies_of(datum);
    for (int k = 0; k < addressed_count && me == datum->owner; k++)
        copies->held_by[addressed[k]] = true;
    if (me != datum->owner)
        copies->received = needed(received_create(context, datum));
    pass_down(context, tree_for(datum, datum->owner), route_copy_here(datum));
}

struct datum *route_copy_here(struct datum *datum)
{
    return datum->owner == cluster()->rank || datum->owner == EVERY_RANK ? datum
                                                                         : datum->copies->received;
}

void route_forget_between(const struct context *context, const struct datum tiles[], int64_t count,
                          const struct datum *first, const struct datum *last)
{
    for (struct copies *copies = LIST_FIRST(&copied), *next = NULL; copies; copies = next) {
        const struct buffer *tile = &copies->original->home;
        next = LIST_NEXT(copies, link);
        if ((uintptr_t)copies->original - (uintptr_t)tiles < (size_t)count * sizeof *tiles &&
            tile->i >= first->home.i && tile->i <= last->home.i && tile->j >= first->home.j &&
            tile->j <= last->home.j)
            route_forget(context, copies->original);
    }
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
