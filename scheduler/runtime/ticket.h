/* The streams of the streams executor, and points in them. */
#ifndef TEGULA_SCHEDULER_RUNTIME_TICKET_H
#define TEGULA_SCHEDULER_RUNTIME_TICKET_H

#include "scheduler/machine/gpu.h"

/* Those for kernels come first, the least urgent lowest. */
enum {
    KERNEL_STREAMS = URGENCIES * STREAMS_PER_LANE,
    UPLOADS = KERNEL_STREAMS,
    DOWNLOADS,
    STREAMS_IN_SET
};

/* A point in a stream: the end of its work between two events. Run 0 is before all work. */
struct ticket {
    int stream;
    uint32_t run;
};

#endif
