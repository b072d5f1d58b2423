/* Copies of tiles between memories. */
#ifndef TEGULA_SCHEDULER_DATA_TRANSFER_H
#define TEGULA_SCHEDULER_DATA_TRANSFER_H

#include "scheduler/data/datum.h"

/* Queues the copy on a stream of the current device, or makes it at once if the stream is NULL or
 * no GPU's memory takes part. Returns NULL or CUDA's complaint. */
const char *copy_buffer(const struct buffer *from, const struct buffer *to, void *stream);

#endif
