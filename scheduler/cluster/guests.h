/* Guests are this rank's copies of other ranks' tiles. Each is dropped after its last use. */
#ifndef TEGULA_SCHEDULER_CLUSTER_GUESTS_H
#define TEGULA_SCHEDULER_CLUSTER_GUESTS_H

#include "scheduler/datum.h"
#include "scheduler/sequence.h"

int guests_open(void);
void guests_close(void);

/* A datum like `original`. Without memory for it, the sequence fails and it gets the original's
 * address. */
struct datum *guest_admit(tegula_sequence *seq, const struct datum *original);

/* No later task will use it. */
void guest_dismiss(tegula_sequence *seq, struct datum *datum);

/* Waits while the guests of too many earlier steps are still in use, which bounds their memory. */
void guests_end_step(void);

#endif
