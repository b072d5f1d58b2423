/* Overrules the planner and the placement rule, so that small tests reach every executor and
 * device. */
#ifndef TEGULA_TESTS_SUPPORT_STEERING_H
#define TEGULA_TESTS_SUPPORT_STEERING_H

#include "tests/support/harness.h"

/* For the calls from now on. It ends what those below have begun. */
void steer(enum where where);

/* Leaves the tasks' devices to the product's own rule, but not the executor. */
void place_by_policy(void);

/* The same, for GPUs that are only three times as fast as a core. */
void place_for_slow_gpus(void);

/* Has ranks factor so many bytes of columns at a time. */
void plan_bands_of(int64_t bytes);

#endif
