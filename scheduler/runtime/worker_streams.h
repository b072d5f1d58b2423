/* The streams on which StarPU's GPU workers launch their tasks. */
#ifndef TEGULA_SCHEDULER_RUNTIME_WORKER_STREAMS_H
#define TEGULA_SCHEDULER_RUNTIME_WORKER_STREAMS_H

#include "scheduler/runtime/kernel.h"

bool worker_stream_open(int worker, int ordinal, enum lane lane);
void worker_stream_close(int worker);

/* Bracket a task's launches. The first returns the stream for them and a zeroed host word that a
 * kernel may write. The second makes StarPU wait for that stream, and returns NULL or CUDA's
 * complaint. */
void *worker_stream_begin(int worker, int64_t **info);
const char *worker_stream_end(int worker);

#endif
