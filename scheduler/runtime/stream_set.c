#include "scheduler/runtime/stream_set.h"

#include "scheduler/data/nodes.h"
#include "scheduler/runtime/stopwatch.h"

#include <pthread.h>
#include <string.h>

/* An event that has been recorded anew stands for a later point, which is safe to wait for. */
enum { EVENTS = 256 };

static struct stream_set {
    void *streams[STREAMS_IN_SET], *events[STREAMS_IN_SET][EVENTS];
    char *pinned;

    /* Since it was taken. */
    int current;
    bool run_is_open, used[STREAMS_IN_SET];
    uint32_t closed[STREAMS_IN_SET];                   /* runs */
    uint32_t followed[STREAMS_IN_SET][STREAMS_IN_SET]; /* the last that each has waited for */
    const char *complaint;
} sets[MAX_GPUS];

static pthread_mutex_t locks[MAX_GPUS] = {[0 ... MAX_GPUS - 1] = PTHREAD_MUTEX_INITIALIZER};

static bool open_set(struct stream_set *set)
{
    for (int s = 0; s < STREAMS_IN_SET; s++)
        if (!set->streams[s] &&
            !(set->streams[s] = gpu_stream_create(s < UPLOADS ? s / STREAMS_PER_LANE : 0)))
            return false;
    return (set->pinned = gpu_pinned_allocate(BOUNCE_BYTES + INFO_SLOTS * sizeof(int64_t)));
}

struct stream_set *stream_set_take(int device)
{
    struct stream_set *set = &sets[device - 1];
    pthread_mutex_lock(&locks[device - 1]);
    gpu_select(ordinal_of_device(device));
    if (!set->pinned && !open_set(set)) {
        pthread_mutex_unlock(&locks[device - 1]);
        return NULL;
    }
    if (journal_is_open())
        stopwatch_start(device, set->streams[DOWNLOADS]);
    return set;
}

static int device_of(const struct stream_set *set)
{
    return 1 + (int)(set - sets);
}

void stream_set_give_back(struct stream_set *set)
{
    memset(&set->current, 0, sizeof *set - offsetof(struct stream_set, current));
    pthread_mutex_unlock(&locks[set - sets]);
}

void stream_sets_close(void)
{
    for (struct stream_set *set = sets; set < sets + MAX_GPUS; set++) {
        if (!set->streams[0])
            continue;
        for (int s = 0; s < STREAMS_IN_SET; s++) {
            for (int e = 0; e < EVENTS; e++)
                gpu_event_destroy(set->events[s][e]);
            gpu_stream_destroy(set->streams[s]);
        }
        gpu_pinned_free(set->pinned);
        stopwatch_close(device_of(set));
        memset(set, 0, sizeof *set);
    }
}

int64_t *stream_set_info(struct stream_set *set)
{
    return (int64_t *)(set->pinned + BOUNCE_BYTES);
}

char *stream_set_bounce(struct stream_set *set)
{
    return set->pinned;
}

const char *stream_set_check(struct stream_set *set, const char *complaint)
{
    return set->complaint = set->complaint ? set->complaint : complaint;
}

void stream_set_mark(struct stream_set *set)
{
    if (!set->run_is_open)
        return;
    stopwatch_end_chain(device_of(set));
    void **event = &set->events[set->current][++set->closed[set->current] % EVENTS];
    *event = *event ? *event : gpu_event_create(false);
    if (stream_set_check(set, gpu_event_record(*event, set->streams[set->current])))
        stream_set_drain(set); /* so that nothing is freed while it is in use */
    set->run_is_open = false;
}

void *stream_set_use(struct stream_set *set, int stream)
{
    if (stream != set->current)
        stream_set_mark(set);
    set->current = stream;
    set->used[stream] = true;
    return set->streams[stream];
}

struct ticket stream_set_ticket(struct stream_set *set)
{
    set->run_is_open = true;
    return (struct ticket){set->current, set->closed[set->current] + 1};
}

void stream_set_time(struct stream_set *set, struct journal_entry *entry)
{
    if (entry)
        stopwatch_lap(device_of(set), entry, set->streams[set->current], stream_set_ticket(set),
                      set->followed[set->current]);
}

static void *event_of(const struct stream_set *set, struct ticket ticket)
{
    return set->events[ticket.stream][ticket.run % EVENTS];
}

void stream_set_follow(struct stream_set *set, struct ticket ticket)
{
    uint32_t *followed = &set->followed[set->current][ticket.stream];
    if (ticket.stream == set->current || ticket.run <= *followed)
        return;
    if (stream_set_check(set,
                         gpu_stream_wait_event(set->streams[set->current], event_of(set, ticket))))
        stream_set_drain(set);
    *followed = ticket.run;
}

void stream_set_wait(struct stream_set *set, struct ticket ticket)
{
    if (ticket.run > set->closed[ticket.stream])
        stream_set_check(set, gpu_stream_synchronize(set->streams[ticket.stream]));
    else if (ticket.run > 0)
        stream_set_check(set, gpu_event_synchronize(event_of(set, ticket)));
}

/* The current one is likely to end last. */
void stream_set_drain(struct stream_set *set)
{
    stopwatch_read(device_of(set));
    for (int k = 1; k <= STREAMS_IN_SET; k++) {
        const int s = (set->current + k) % STREAMS_IN_SET;
        if (set->used[s])
            stream_set_check(set, gpu_stream_synchronize(set->streams[s]));
    }
}
