/* Letting go of tiles when their last task has ended, without waiting for it. */
#ifndef TEGULA_SCHEDULER_DATA_RELEASE_H
#define TEGULA_SCHEDULER_DATA_RELEASE_H

#include "scheduler/data/datum.h"

/* These two bracket the life of the thread that does it, within StarPU's. */
int release_thread_start(void);
void release_thread_stop(void);

struct release {
    bool bring_home;
    void (*done)(struct release *); /* may free the data, and itself */
    _Atomic int64_t left;
};

/* Unregisters the data in turn as they fall idle, and then calls `done`, on any thread. No later
 * task may use them. */
void release_after_tasks(struct release *release, struct datum data[], int64_t count);

#endif
