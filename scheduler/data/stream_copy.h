/* A copy that bypasses the cache. A core then never waits to own the lines that it writes, which
 * is what holds memcpy back on a server whose memory is far away. */
#ifndef TEGULA_SCHEDULER_DATA_STREAM_COPY_H
#define TEGULA_SCHEDULER_DATA_STREAM_COPY_H

#include <stddef.h>

/* As memcpy. Others may read `to` only after this thread's stream_fence. */
void stream_copy(char *to, const char *from, size_t bytes);
void stream_fence(void);

#endif
