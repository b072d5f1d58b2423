/* Which rank runs a task, and the messages that this takes. A tile's owner always gets its latest
 * entries; other ranks keep what they have received until it is written or the algorithm's step
 * ends. */
#ifndef TEGULA_SCHEDULER_CLUSTER_ROUTE_H
#define TEGULA_SCHEDULER_CLUSTER_ROUTE_H

#include "scheduler/runtime/executor.h"

/* Hands the job to the executor if it is this rank's. Returns the rank that it falls to, or
 * EVERY_RANK. The other ranks would wait forever for one that lacks a few bytes here, so that ends
 * the MPI job.
 */
int route(const struct executor *executor, const struct context *context, const struct job *job);
void route_give_up(void);

/* A list of ranks, to which route_spread sends tiles along a tree. Those ranks and the owner must
 * make the same list. */
void route_address(int rank);
void route_spread(const struct context *context, struct datum *datum);
void route_clear_addresses(void);

/* The datum itself if it is this rank's, or else the copy that has been sent here. */
struct datum *route_copy_here(struct datum *datum);

/* Gives an unclaimed tile of workspace to a rank, where alone it gets memory. */
void route_claim(const struct context *context, struct datum *datum, int rank);

/* The tiles that have been sent so far are not needed again soon; or this one is, never. */
void route_end_step(const struct context *context);
void route_forget(const struct context *context, struct datum *datum);

/* The same for the rectangle between two of a matrix's tiles. */
void route_forget_between(const struct context *context, const struct datum tiles[], int64_t count,
                          const struct datum *first, const struct datum *last);

#endif
