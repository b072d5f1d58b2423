/* The ranks that work together. Each runs the same algorithm text and submits the same tasks; they
 * agree on anything else, such as a failure, before it can lead them apart. */
#ifndef TEGULA_SCHEDULER_CLUSTER_CLUSTER_H
#define TEGULA_SCHEDULER_CLUSTER_CLUSTER_H

#include "scheduler/cluster/transport.h"
#include "scheduler/model/placement.h"
#include "scheduler/runtime/group.h"

/* Both are collective, and restart the runtime. */
int cluster_join(const struct transport *given);
int cluster_leave(void);

/* NULL outside a cluster. */
const struct transport *cluster(void);

/* Differs from one cluster to the next, and is 0 outside one. */
unsigned cluster_epoch(void);

bool cluster_is_neighbour(int rank); /* on this node */

/* That of the fastest rank, for choices that all must make alike. */
const struct machine *cluster_machine(void);

/* Collective. Returns the status of the first rank that brings a failure, with its last error; or
 * else an error if the signatures differ. */
int cluster_agree(int status, uint64_t signature);

/* Collective. Whether it holds on all ranks. */
bool cluster_all(bool holds);

/* Collective. Each rank's number, valid until the next collective call. */
const double *cluster_gather_numbers(double mine);

/* Collective. Gives the group the earliest failure of any rank. */
void cluster_settle(struct group *group);

#endif
