/* Which rank runs a task, and the messages that this takes. A tile's owner always gets its latest
 * entries; other ranks keep what they have received until it is written or the algorithm's step
 * ends. */
#ifndef TEGULA_SCHEDULER_CLUSTER_ROUTE_H
#define TEGULA_SCHEDULER_CLUSTER_ROUTE_H

#include "scheduler/submit.h"

/* Calls `insert` if the task is this rank's. Returns the rank that it falls to, or EVERY_RANK. */
int route(tegula_sequence *seq, const struct job_description *d,
          void (*insert)(tegula_sequence *, const struct job_description *));

/* The tiles that have been sent so far are not needed again soon. Does nothing unless the call is
 * distributed. */
void end_step(tegula_sequence *seq);

#endif
