#include "scheduler/runtime/stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than CUDA queues, so waiting for the oldest lap does not hold the caller up. */
enum { LAPS = 4096, RUNS = 256 };

static struct stopwatch {
    void *origin;
    double started;
    int64_t taken, read;
    struct lap {
        void *event;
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
    const struct lap *lap = &w->laps[w->read++ % LAPS];
    struct journal_entry *e = lap->entry;
    e->start = fmax(e->start, w->last_end[e->lane]);
    for (int s = 0; s < STREAMS_IN_SET; s++)
        if (w->ends[s][lap->runs[s] % RUNS].run == lap->runs[s])
            e->start = fmax(e->start, w->ends[s][lap->runs[s] % RUNS].end);
    e->end = fmax(e->start, w->started + gpu_seconds_between(w->origin, lap->event));
    const uint32_t run = lap->runs[e->lane];
    w->ends[e->lane][run % RUNS] = (struct run_end){run, w->last_end[e->lane] = e->end};
    journal_end(e);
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
    record(&lap->event, stream);
    lap->entry = entry;
    memcpy(lap->runs, followed, sizeof lap->runs);
    lap->runs[ticket.stream] = ticket.run;
}

void stopwatch_read(int device)
{
    struct stopwatch *w = watches[device];
    while (w && w->read < w->taken)
        read_oldest(w);
    if (w) /* so that the next call uses the same events */
        w->taken = w->read = 0;
}

void stopwatch_close(int device)
{
    struct stopwatch *w = watches[device];
    for (int k = 0; w && k <= LAPS; k++)
        gpu_event_destroy(k < LAPS ? w->laps[k].event : w->origin);
    free(w);
    watches[device] = NULL;
}
