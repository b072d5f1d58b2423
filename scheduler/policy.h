/* Our StarPU scheduling policy: a priority queue per device and lane, filled by the placement rule.
 * It also puts idle workers to sleep, which StarPU would leave spinning. */
#ifndef TEGULA_SCHEDULER_POLICY_H
#define TEGULA_SCHEDULER_POLICY_H

#include "scheduler/placement.h"

struct job;
struct use;
struct starpu_sched_policy *policy_for_starpu(void);

/* GPU workers poll only between these two. */
void policy_wake(const struct machine *model);
void policy_rest(void);

/* The model that tasks are being placed by. The runtime must be entered. */
const struct machine *policy_machine(void);

bool policy_cores_are_busy(void);

/* Ends the CPU workers' sleep, so that they notice a shutdown at once. */
void policy_rouse_all(void);

/* Chooses a device for a job that another policy will schedule. False if it has no worker. */
bool policy_place_alone(struct job *job);

/* Has the tiles of a job that is not ready yet sent ahead, if it is clear where it will run. */
void policy_anticipate(const struct job *job, const struct use *uses);

void policy_retire(struct job *job);

/* For tests: `adjust` edits the machine model at each wake, and `choose` overrules the placement
 * rule and stops all stealing. Either may be NULL. */
void policy_override(void (*adjust)(struct machine *), int (*choose)(int64_t serial));

#endif
