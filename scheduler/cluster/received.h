/* This rank's copies of other ranks' tiles. Each is dropped after its last use. */
#ifndef TEGULA_SCHEDULER_CLUSTER_RECEIVED_H
#define TEGULA_SCHEDULER_CLUSTER_RECEIVED_H

#include "scheduler/runtime/job.h"

/* A datum like `original`; NULL if there is no memory even for that. Without memory for its
 * entries, the call fails and it gets the original's address. */
struct datum *received_create(const struct context *context, const struct datum *original);

/* No later task will use it. */
void received_drop(const struct context *context, struct datum *datum);

/* Waits while the copies of too many earlier steps are still in use, which bounds their memory. */
void received_end_step(void);

#endif
