/* Threads for an algorithm's own work on the host, outside its tasks. */
#ifndef TEGULA_SCHEDULER_GRAPH_HELPERS_H
#define TEGULA_SCHEDULER_GRAPH_HELPERS_H

#include "scheduler/base/common.h"

/* Calls `work` for the parts of a pass over so many rows, each with a number below MOST_PARTS. */
enum { MOST_PARTS = 16 };
typedef void work_on_rows(void *state, int part, int64_t start, int64_t end);
void share_rows(int threads, int64_t rows, work_on_rows *work, void *state);

/* For threads that wait for each other. It starts as many as it can, with stacks of that size,
 * tells `prepare` their count, and has each do the work. If it can start none, nothing is done. */
void run_together(int threads, size_t stack, void (*prepare)(void *state, int count),
                  void (*work)(void *state, int thread), void *state);

#endif
