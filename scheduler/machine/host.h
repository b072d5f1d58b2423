/* What the host lets this process use. */
#ifndef TEGULA_SCHEDULER_MACHINE_HOST_H
#define TEGULA_SCHEDULER_MACHINE_HOST_H

#include "scheduler/base/common.h"

/* The number of job_cpus, within the control group's quota and the Slurm
 * job's. */
int host_cpus(void);

/* Its last answer, since it reads files. */
int host_cpus_as_known(void);

/* Makes that only a part of them, the rest being other ranks'. */
void host_share_cpus(double part);

/* The bytes of memory that the machine has, within the control group's limit and the Slurm job's;
 * and that less what this process uses. */
int64_t host_memory(void);
int64_t host_memory_left(void);

/* Zeros, whose pages cost nothing until they are touched. NULL if there is no memory. */
void *host_allocate_zeros(size_t bytes);
void host_free_zeros(void *memory, size_t bytes);

/* For such zeros, or NULL, if all of them are going to be touched. */
void host_prefer_huge_pages(void *zeros, size_t bytes);

/* Zeros for a tile that travels between ranks. A large one gets huge pages, since faulting and
 * pinning small ones costs several times the copy. */
void *host_allocate_message(size_t bytes);
void host_free_message(void *memory, size_t bytes);

/* The tightest value of a limit from the control group `group` up to `root`, where each level's
 * file holds "VALUE" or "VALUE PERIOD". INFINITY if there is none. */
double control_group_limit(const char *root, const char *group, const char *file);

/* One core's double-precision gemm rate in flop/s, measured once, in about a millisecond. */
double host_core_rate(void);

#endif
