#include "scheduler/runtime/stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than CUDA queues, so waiting for the oldest lap does not hold the caller up. */
enum { LAPS = 4096, RUNS = 256, LONGEST_CHAIN = 32 };

static struct stopwatch {
    void *origin, *stream;      /* that of the last lap */
    double started, end, flops; /* the last two of what is left of the chain that is being read */
    int64_t taken, recorded, read, timed;
    struct lap {
        void *event;
        bool is_recorded;
        struct journal_entry *entry;
        uint32_t runs[STREAMS_IN_SET]; /* its own, and those that it follows */
    } laps[LAPS];
    double last_end[STREAMS_IN_SET];
    struct run_end {
        uint32_t run;
        double end;
    } ends[STREAMS_IN_SET][RUNS];
} * watches[MAX_DEVICES];

static void record(void **event, void *stream)
{
    *event = *event ? *event : gpu_event_create(true);
    gpu_event_record(*event, stream);
}

void stopwatch_start(int device, void *stream)
{
    struct stopwatch *w = watches[device] =
        watches[device] ? watches[device] : calloc(1, sizeof *w);
    if (w) {
        record(&w->origin, stream);
        w->started = journal_now();
    }
}

static void read_oldest(struct stopwatch *w)
{
    const struct lap *lap = &w->laps[w->read % LAPS];
    struct journal_entry *e = lap->entry;
    if (w->read++ == w->timed) {
        const struct lap *last = NULL;
        for (w->flops = 0; !last || !last->is_recorded; w->flops += 1 + last->entry->amount)
            last = &w->laps[w->timed++ % LAPS];
        w->end = w->started + gpu_seconds_between(w->origin, last->event);
    }
    e->start = fmax(e->start, w->last_end[e->lane]);
    for (int s = 0; s < STREAMS_IN_SET; s++)
        if (w->ends[s][lap->runs[s] % RUNS].run == lap->runs[s])
            e->start = fmax(e->start, w->ends[s][lap->runs[s] % RUNS].end);
    e->end = e->start + fmax(0, w->end - e->start) * (1 + e->amount) / w->flops;
    w->flops -= 1 + e->amount;
    const uint32_t run = lap->runs[e->lane];
    w->ends[e->lane][run % RUNS] = (struct run_end){run, w->last_end[e->lane] = e->end};
    journal_end(e);
}

void stopwatch_end_chain(int device)
{
    struct stopwatch *w = watches[device];
    if (!w || w->recorded == w->taken)
        return;
    struct lap *last = &w->laps[((w->recorded = w->taken) - 1) % LAPS];
    record(&last->event, w->stream);
    last->is_recorded = true;
}

void stopwatch_lap(int device, struct journal_entry *entry, void *stream, struct ticket ticket,
                   const uint32_t followed[STREAMS_IN_SET])
{
    struct stopwatch *w = watches[device];
    entry->device = device;
    entry->lane = ticket.stream;
    if (!w) {
        journal_end(entry);
        return;
    }
    if (w->taken - w->read == LAPS)
        read_oldest(w);
    struct lap *lap = &w->laps[w->taken++ % LAPS];
    *lap = (struct lap){lap->event, false, .entry = entry};
    memcpy(lap->runs, followed, sizeof lap->runs);
    lap->runs[ticket.stream] = ticket.run;
    w->stream = stream;
    if (!entry->is_chained || w->taken - w->recorded == LONGEST_CHAIN)
        stopwatch_end_chain(device);
}

void stopwatch_read(int device)
{
    struct stopwatch *w = watches[device];
    stopwatch_end_chain(device);
    while (w && w->read < w->taken)
        read_oldest(w);
    if (w) /* so that the next call uses the same events */
        w->taken = w->recorded = w->read = w->timed = 0;
}

void stopwatch_close(int device)
{
    struct stopwatch *w = watches[device];
    for (int k = 0; w && k <= LAPS; k++)
        gpu_event_destroy(k < LAPS ? w->laps[k].event : w->origin);
    free(w);
    watches[device] = NULL;
}
