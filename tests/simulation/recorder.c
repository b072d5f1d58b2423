#include "tests/simulation/recorder.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/model/order.h"
#include "tests/simulation/events.h"
#include "tests/support/wrappers.h"

#include <stdlib.h>
#include <string.h>

struct tally tally;
static struct simulated world;

/* A datum's handle is its history. */
struct history {
    event writer, *readers;
    size_t reader_count;
    int writers_device;
    event arrivals[MAX_DEVICES]; /* of its present entries, on each GPU of one process */
};

/* The messages from one rank to another, in order. */
static struct channel {
    struct message {
        event what;
        int64_t bytes;
    } * messages;
    size_t count, posted[2]; /* by the sender, and by the receiver */
} * channels;

static bool sizes_differ;

/* As in received.c, a step begins when the copies of the third before it have been dropped. */
enum { STEPS_APART = 3 };
static event steps[STEPS_APART + 1];

static struct history *history_of(struct datum *datum)
{
    if (!datum->handle)
        datum->handle = memset(grown(NULL, 0, sizeof(struct history)), 0, sizeof(struct history));
    return datum->handle;
}

static void follow(struct history *h, enum access access, event e)
{
    add_dependency(h->writer, e);
    if (!(access & WRITE)) {
        h->readers = grown(h->readers, h->reader_count, sizeof e);
        h->readers[h->reader_count++] = e;
        return;
    }
    while (h->reader_count > 0)
        add_dependency(h->readers[--h->reader_count], e);
    memset(h->arrivals, 0, sizeof h->arrivals);
    h->writer = e;
}

void recorder_clear(struct datum data[], int64_t count)
{
    for (struct datum *datum = data; datum < data + count; datum++) {
        struct history *h = datum->handle;
        if (h)
            free(h->readers);
        free(h);
        datum->handle = NULL;
    }
}

/* ---- The transport */

static struct transport transport;

static void post(struct datum *datum, int from, int to, bool receives)
{
    struct channel *c = &channels[(size_t)from * (size_t)world.ranks + (size_t)to];
    const int64_t bytes = buffer_bytes(&datum->home);
    if (c->posted[receives] == c->count) {
        c->messages = grown(c->messages, c->count, sizeof *c->messages);
        c->messages[c->count++] =
            (struct message){add_message(from, to, (double)bytes / world.link), bytes};
        tally.messages++;
        tally.bytes += bytes;
    }
    const struct message m = c->messages[c->posted[receives]++];
    sizes_differ = sizes_differ || m.bytes != bytes;
    add_dependency(steps[0], m.what);
    follow(history_of(datum), receives ? WRITE : READ, m.what);
}

static void send_tile(void *datum, int rank, int64_t tag, void *group)
{
    (void)tag;
    post(datum, transport.rank, rank, false);
    group_task_done(group);
}

static void receive_tile(void *datum, int rank, int64_t tag, void *group)
{
    (void)tag;
    post(datum, rank, transport.rank, true);
    group_task_done(group);
}

static void give_up(const char *why)
{
    (void)why;
    grown(NULL, (size_t)1 << 40, 1);
}

bool messages_match(void)
{
    for (size_t k = 0; k < (size_t)world.ranks * (size_t)world.ranks; k++)
        if (channels[k].posted[0] != channels[k].posted[1])
            return false;
    return !sizes_differ;
}

/* ---- The executor. Gates pass, and hold nothing up. */

static event bring_to(struct history *h, int device, int64_t bytes)
{
    if (h->writer && h->writers_device != device && !h->arrivals[device]) {
        h->arrivals[device] = add_message(h->writers_device, device,
                                          (double)bytes / world.machine->device[device].peer_link);
        add_dependency(h->writer, h->arrivals[device]);
        tally.messages++;
        tally.bytes += bytes;
    }
    return h->arrivals[device];
}

static bool record(const struct context *context, const struct job *job)
{
    const struct machine *m = world.machine;
    for (struct branch b = context->branch; b.outcome; b = b.outcome->within)
        if (b.if_failed)
            return true;
    const struct demand demand = {job->type->class, job->single, .flops = job->flops,
                                  .serial_steps = job->serial_steps, .touched = job->touched};
    const bool has_peers = m->devices > 2;
    const int device = has_peers ? owning_gpu(m, &job->position) : m->devices - 1;
    const event task = add_task(has_peers ? device : transport.rank, run_time(m, &demand, device),
                                order_of(m, &job->position).depth);
    add_dependency(steps[0], task);
    for (const struct use *use = job->uses; use < job->uses + job->use_count; use++) {
        struct history *h = history_of(use->datum);
        if (has_peers && use->access & READ)
            add_dependency(bring_to(h, device, buffer_bytes(&use->datum->home)), task);
        follow(h, use->access, task);
        h->writers_device = use->access & WRITE ? device : h->writers_device;
    }
    tally.tasks++;
    return true;
}

static void release(const struct context *context, struct release *release, struct datum data[],
                    int64_t count)
{
    (void)context;
    recorder_clear(data, count);
    release->done(release);
}

static const struct executor recorder = {"recorder", record, .release = release};

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
/* Only received copies come here. */
WRAPPER(void, release_after_tasks, struct release *release, struct datum data[], int64_t count)
{
    follow(history_of(data), WRITE, steps[STEPS_APART]);
    recorder_clear(data, count);
    release->done(release);
}

WRAPPER(void, received_end_step, void)
{
    add_dependency(steps[0], steps[1]);
    memmove(steps, steps + 1, STEPS_APART * sizeof *steps);
    steps[STEPS_APART] = add_mark();
}

WRAPPER(void *, datum_handle, struct datum *datum)
{
    return datum;
}

WRAPPER(const struct transport *, cluster, void)
{
    return &transport;
}

WRAPPER(unsigned, cluster_epoch, void)
{
    return 1;
}

WRAPPER(bool, cluster_is_neighbour, int rank)
{
    return rank == transport.rank;
}

WRAPPER(int, cluster_agree, int status, uint64_t signature)
{
    (void)signature;
    return status;
}

/* No entry is ever touched, so all tiles can have one address. */
static char nowhere;

WRAPPER(void *, host_allocate_zeros, size_t bytes)
{
    (void)bytes;
    return &nowhere;
}

WRAPPER(void *, host_allocate_message, size_t bytes)
{
    (void)bytes;
    return &nowhere;
}

WRAPPER(void, host_free_zeros, void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
}

WRAPPER(void, host_free_message, void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
}

WRAPPER(int64_t, host_memory, void)
{
    return (int64_t)1 << 50;
}

WRAPPER(int64_t, host_memory_left, void)
{
    return (int64_t)1 << 50;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void recorder_open(struct simulated cluster)
{
    const size_t bytes = (size_t)cluster.ranks * (size_t)cluster.ranks * sizeof *channels;
    world = cluster;
    transport = (struct transport){
        .size = cluster.ranks, .send = send_tile, .receive = receive_tile, .give_up = give_up};
    channels = memset(grown(NULL, 0, bytes), 0, bytes);
}

void record_rank(struct graph *graph, int rank)
{
    transport.rank = rank;
    graph->executor = &recorder;
    graph->distributed = world.ranks > 1;
    for (int s = 0; s <= STEPS_APART; s++)
        steps[s] = add_mark();
}
