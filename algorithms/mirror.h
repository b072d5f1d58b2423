/* Small matrices that an algorithm's own thread reads or writes, where the next tasks depend on
 * their entries. Not for a distributed call. */
#ifndef TEGULA_ALGORITHMS_MIRROR_H
#define TEGULA_ALGORITHMS_MIRROR_H

#include "algorithms/norms.h"
#include "algorithms/scalars.h"

/* One tile of workspace. The host may use the block until it gives the view to a task, which only
 * reads it. The block has no data if the call has failed. */
struct mirror {
    struct view view;
    struct block block;
};

struct mirror mirror_of_zeros(struct graph *graph, enum precision precision, int64_t rows,
                              int64_t cols);

/* These wait for the tasks that write A. The second is a column. */
struct mirror mirror_of(struct graph *graph, struct view a);
struct mirror mirror_of_diagonal(struct graph *graph, struct view a);

/* Copies a plain square A's diagonal to the column D, or with `sets` from it. */
void copy_diagonal(struct graph *graph, bool sets, struct view a, struct view d);

/* The same wait, for a norm. NaN if the call has failed. */
double norm_now(struct graph *graph, enum norm which, struct structured a);

/* Has a task fail with that info, which lets the call finish if the meaning does. */
void fail_with(struct graph *graph, enum singularity meaning, int64_t info);

/* Fails the call with that info if A holds NaN or Inf. */
bool fetch_largest(struct graph *graph, struct view a, int64_t info, double *largest);

/* Multiplies A by a power of two, which it returns, if its largest entry is so far from 1 that
 * products might leave the range. It returns 0 where fetch_largest returns false. */
double scale_into_range(struct graph *graph, struct view a, int64_t info);
void unscale(struct graph *graph, double factor, struct view a);

/* Reports that info if a result holds NaN or Inf. */
void check_range(struct graph *graph, struct view a, int64_t info);

#endif
