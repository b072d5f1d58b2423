/* The CPUs that our threads run on. */
#ifndef TEGULA_SCHEDULER_MACHINE_AFFINITY_H
#define TEGULA_SCHEDULER_MACHINE_AFFINITY_H

#include <sched.h>

/* The calling thread's, and those that have been taken from it: by OpenMP, or unasked by Open MPI.
 * The last only for a rank that is alone on its node, or after the second function. */
cpu_set_t job_cpus(void);
void ranks_divide_cpus(void);

/* These bind the calling thread, to all of those or to its part of them as number `index` of
 * `count` threads. They return its mask so far. */
cpu_set_t bind_to_job(void);
cpu_set_t bind_to_part(int index, int count);
void bind_to(cpu_set_t cpus);

/* Runs a function that starts threads, so that those get the job's cores and none of its signals.
 */
void start_helpers(void (*start)(int count), int count);

#endif
