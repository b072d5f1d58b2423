/* Which tiles stay on a GPU that cannot hold them all. Tasks are submitted far ahead, so each
 * tile's next use is known: those needed last are written home in the background, and then dropped.
 * StarPU's own eviction is only the last resort, because it stalls every stream for each copy. */
#ifndef TEGULA_SCHEDULER_DATA_RESIDENCY_H
#define TEGULA_SCHEDULER_DATA_RESIDENCY_H

#include "scheduler/data/datum.h"
#include "scheduler/model/order.h"

/* A job claims its tiles from its submission until its body has run. Its release also starts the
 * copies home that reviews have asked for. */
struct claim {
    const struct priority *priority; /* the job's */
    struct datum *datum;
    bool writes;
    TAILQ_ENTRY(claim) link;
};

void residency_claim(struct claim claims[], int count);
void residency_release(struct claim claims[], int count);

/* The tiles are on their way to this GPU. */
void residency_note(const struct claim claims[], int count, int device);
void residency_forget(struct datum *datum);

/* Makes room on the GPU if it is nearly full. Returns the bytes there that are spoken for: by the
 * band of `front`, the most urgent job, or for writing by the next. For the GPU's own thread. */
int64_t residency_review(int device, struct priority front);

#endif
