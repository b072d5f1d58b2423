/* Our StarPU scheduling policy: a priority queue per device and lane, filled by the placement rule.
 * It also puts idle workers to sleep, which StarPU would leave spinning. */
#ifndef TEGULA_SCHEDULER_RUNTIME_POLICY_H
#define TEGULA_SCHEDULER_RUNTIME_POLICY_H

#include "scheduler/runtime/queued_job.h"

struct starpu_sched_policy *policy_for_starpu(void);

/* GPU workers poll only between these two. */
void policy_wake(const struct machine *model);
void policy_rest(void);

/* -1 if tasks wait for a core. */
int policy_idle_cores(void);

/* Ends the CPU workers' sleep, so that they notice a shutdown at once. */
void policy_rouse_all(void);

/* Chooses a device for a job that another policy will schedule. False if it has no worker. */
bool policy_place_alone(struct queued_job *job);

/* The `can_execute` of all our codelets, and of no other. Under another policy it is how a job gets
 * the device that we chose. */
int policy_allows(unsigned worker, struct starpu_task *task, unsigned implementation);

/* Has the tiles of a job that is not ready yet sent ahead, if it is clear where it will run. */
void policy_anticipate(const struct machine *found, const struct queued_job *job,
                       const struct use *uses);

void policy_retire(struct queued_job *job);

#endif
