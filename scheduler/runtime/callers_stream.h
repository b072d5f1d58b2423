/* The CUDA stream on which a thread of the caller's has the work that our calls must follow. */
#ifndef TEGULA_SCHEDULER_RUNTIME_CALLERS_STREAM_H
#define TEGULA_SCHEDULER_RUNTIME_CALLERS_STREAM_H

#include <stdbool.h>

/* NULL until the thread names one. */
void *callers_stream(void);
void callers_stream_set(void *stream);

bool callers_stream_is_captured(int ordinal);

/* Waits for it, or without one for the whole GPU. */
int await_callers_work(int ordinal);

#endif
