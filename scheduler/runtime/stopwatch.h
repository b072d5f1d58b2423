/* Times the work on a GPU's streams for the journal. Events slow a chain of short kernels, so each
 * piece of work gets just one, at its end. It began when it had been launched and all that it waits
 * for had ended. Chained kernels share an event, and the time until it by their flops. */
#ifndef TEGULA_SCHEDULER_RUNTIME_STOPWATCH_H
#define TEGULA_SCHEDULER_RUNTIME_STOPWATCH_H

#include "scheduler/runtime/journal.h"
#include "scheduler/runtime/ticket.h"

/* At the start of a call, on an idle stream. */
void stopwatch_start(int device, void *stream);

/* Takes over the entry of the work that has just been queued. The work ends at `ticket`, and comes
 * after the `followed` runs of the streams. */
void stopwatch_lap(int device, struct journal_entry *entry, void *stream, struct ticket ticket,
                   const uint32_t followed[STREAMS_IN_SET]);

/* Records the event of the last laps, which wait for one if they are chained. */
void stopwatch_end_chain(int device);

/* Waits for all laps, and writes their entries. */
void stopwatch_read(int device);

void stopwatch_close(int device);

#endif
