/* Adds a journal to what StarPU's converter has written. */
#ifndef TEGULA_SCHEDULER_TRACE_REPLAY_H
#define TEGULA_SCHEDULER_TRACE_REPLAY_H

#include "scheduler/trace/record.h"

/* Each at the point where it is to go on. */
struct trace_files {
    FILE *tasks, *paje, *graph;
};

/* The ranks come in order, once the record has the converter's tasks. It gets the calls and the
 * transfers here, and can then read the new tasks from their file. */
void replay_journal(struct record *record, FILE *journal, int rank, struct trace_files files);

#endif
