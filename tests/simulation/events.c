#include "tests/simulation/events.h"

#include <stdio.h>
#include <stdlib.h>

enum { MARK = -1 };

static struct node {
    float seconds;
    uint32_t depth : 28, legs : 4, waiting, first_edge;
    int16_t device, receiver; /* the second is MARK for a task */
} * nodes;

static struct edge {
    event after;
    uint32_t next;
} * edges;

static size_t node_count, edge_count;

void *grown(void *array, size_t count, size_t size)
{
    if (count & (count - 1))
        return array;
    void *larger = count < UINT32_MAX / 2 ? realloc(array, (count ? 2 * count : 1) * size) : NULL;
    if (!larger) {
        fputs("the graph is too large for this machine's memory\n", stderr);
        exit(3);
    }
    return larger;
}

static event add_node(struct node node)
{
    do {
        nodes = grown(nodes, node_count, sizeof *nodes);
        nodes[node_count++] = node;
    } while (node_count < 2);
    return (event)node_count - 1;
}

event add_task(int device, double seconds, int64_t depth)
{
    return add_node((struct node){(float)seconds, (uint32_t)depth, 0, 0, 0, (int16_t)device, MARK});
}

event add_message(int from, int to, double seconds)
{
    return add_node((struct node){(float)seconds, 0, 0, 0, 0, (int16_t)from, (int16_t)to});
}

event add_mark(void)
{
    return add_task(MARK, 0, 0);
}

void add_dependency(event before, event after)
{
    if (!before || before == after ||
        (nodes[before].first_edge && edges[nodes[before].first_edge].after == after))
        return;
    do {
        edges = grown(edges, edge_count, sizeof *edges);
        edges[edge_count++] = (struct edge){after, nodes[before].first_edge};
    } while (edge_count < 2);
    nodes[before].first_edge = (uint32_t)edge_count - 1;
    nodes[after].waiting++;
}

/* The least key comes first, and among equals the earliest event. */
struct heap {
    struct entry {
        double key;
        event what;
    } * entries;
    size_t count, most;
};

static bool precedes(struct entry a, struct entry b)
{
    /* The analyzer forgets what realloc keeps. */
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
    return a.key != b.key ? a.key < b.key : a.what < b.what;
}

static void push(struct heap *h, double key, event what)
{
    const struct entry entry = {key, what};
    if (h->count == h->most)
        h->entries = grown(h->entries, h->most++, sizeof entry);
    size_t k = h->count++;
    for (; k > 0 && precedes(entry, h->entries[(k - 1) / 2]); k = (k - 1) / 2)
        h->entries[k] = h->entries[(k - 1) / 2];
    h->entries[k] = entry;
}

static struct entry pop(struct heap *h)
{
    const struct entry first = h->entries[0], last = h->entries[--h->count];
    size_t k = 0;
    for (size_t child = 1; child < h->count; k = child, child = 2 * k + 1) {
        child += child + 1 < h->count && precedes(h->entries[child + 1], h->entries[child]);
        if (!precedes(h->entries[child], last))
            break;
        h->entries[k] = h->entries[child];
    }
    h->entries[k] = last;
    return first;
}

struct device {
    struct heap ready;
    bool is_busy;
    double sending, receiving; /* until when */
};

struct connection {
    struct heap waiting;
    double sending; /* until when, at the least */
    bool is_busy;
};

struct world {
    struct device *devices;
    struct heap ends;
    double now, latency;
    int count;
    struct connection *connections; /* over TCP, from each rank to each other */
};

static void take_next(struct world *w, struct device *d)
{
    if (d->is_busy || d->ready.count == 0)
        return;
    const event task = pop(&d->ready).what;
    d->is_busy = true;
    push(&w->ends, w->now + nodes[task].seconds, task);
}

static double later(double a, double b)
{
    return a > b ? a : b;
}

/* Each link serves in the order in which it is asked. Returns when the last byte has left. */
static double transmit(struct world *w, const struct node *n, double seconds)
{
    double *sent = &w->devices[n->device].sending, *got = &w->devices[n->receiver].receiving;
    *sent = later(*sent, w->now) + seconds;
    *got = later(*got, w->now) + seconds;
    return later(*sent, *got);
}

/* A message's legs over TCP are three greetings, and then its pieces. Each greeting queues behind
 * the tiles that go its way: StarPU's receiver is ready, MPI's sender asks, and its receiver
 * agrees. A connection carries one message at a time, and takes turns at the link with the others.
 */
static void take_leg(struct world *w, event e)
{
    enum { GREETINGS = 3, PIECES = 8, LEGS = GREETINGS + PIECES };
    struct node *n = &nodes[e];
    struct connection *c = &w->connections[n->device * w->count + n->receiver],
                      *back = &w->connections[n->receiver * w->count + n->device];
    if (n->legs < GREETINGS) {
        push(&w->ends, later(w->now, (n->legs++ % 2 ? c : back)->sending) + w->latency, e);
        return;
    }
    if (n->legs == GREETINGS && c->is_busy) {
        push(&c->waiting, w->now, e);
        return;
    }
    if (n->legs == LEGS) {
        n->legs = 0;
        push(&w->ends, w->now + w->latency, e);
        if (!(c->is_busy = c->waiting.count > 0))
            return;
        n = &nodes[e = pop(&c->waiting).what];
    }
    const double piece = n->seconds / (double)PIECES, end = transmit(w, n, piece);
    c->is_busy = true;
    c->sending = end + piece * (double)(c->waiting.count * PIECES + LEGS - ++n->legs);
    push(&w->ends, end, e);
}

static void begin(struct world *w, event e)
{
    struct node *n = &nodes[e];
    if (n->device == MARK) {
        push(&w->ends, w->now, e);
    } else if (n->receiver == MARK) {
        push(&w->devices[n->device].ready, n->depth, e);
        take_next(w, &w->devices[n->device]);
    } else if (w->connections) {
        take_leg(w, e);
    } else {
        push(&w->ends, transmit(w, n, n->seconds) + w->latency, e);
    }
}

double replay(int devices, double latency, bool is_tcp)
{
    struct world w = {
        calloc((size_t)devices, sizeof *w.devices), .latency = latency, .count = devices,
        .connections =
            is_tcp ? calloc((size_t)devices * (size_t)devices, sizeof *w.connections) : NULL};
    size_t ended = 1;
    for (event e = 1; e < node_count && w.devices; e++)
        if (nodes[e].waiting == 0)
            begin(&w, e);
    while (w.ends.count > 0) {
        const struct entry end = pop(&w.ends);
        const struct node *n = &nodes[end.what];
        w.now = end.key;
        if (n->legs) {
            begin(&w, end.what);
            continue;
        }
        ended++;
        for (uint32_t k = n->first_edge; k; k = edges[k].next)
            if (--nodes[edges[k].after].waiting == 0)
                begin(&w, edges[k].after);
        if (n->device != MARK && n->receiver == MARK) {
            w.devices[n->device].is_busy = false;
            take_next(&w, &w.devices[n->device]);
        }
    }
    for (int d = 0; d < devices && w.devices; d++)
        free(w.devices[d].ready.entries);
    for (int k = 0; k < devices * devices && w.connections; k++)
        free(w.connections[k].waiting.entries);
    free(w.connections);
    free(w.devices);
    free(w.ends.entries);
    return ended == node_count ? w.now : -1;
}
