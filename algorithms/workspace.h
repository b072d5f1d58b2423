/* Matrices that algorithms make for themselves. They are zero at first and last until the
 * sequence's wait. If there is no memory the sequence is abandoned, and the view serves only to be
 * ignored. */
#ifndef TEGULA_ALGORITHMS_WORKSPACE_H
#define TEGULA_ALGORITHMS_WORKSPACE_H

#include "algorithms/algorithms.h"

struct view workspace(tegula_sequence *seq, enum precision precision, int64_t rows, int64_t cols,
                      int64_t mb, int64_t nb);

/* Of A's precision and size, with tiles that end where A's do. */
struct view workspace_like(tegula_sequence *seq, struct view a);

/* A column whose tiles end where the axis's first grid does. */
struct view workspace_along(tegula_sequence *seq, enum precision precision, struct axis axis);

/* One real number in double precision. */
struct view scalar_workspace(tegula_sequence *seq);

/* Cuts at every multiple of `period`. */
struct axis regular(int64_t length, int64_t period);

/* A itself if its tiles end only at multiples of mb rows and nb columns, and otherwise a copy whose
 * tiles do; 0 allows any. put_back undoes that for a view that was written. */
struct view aligned(tegula_sequence *seq, struct view a, int64_t mb, int64_t nb);
void put_back(tegula_sequence *seq, struct view copy, struct view a);

/* How many tasks the machine can run at once, and whether it leaves most of them to GPUs. */
int parallel_tasks(const tegula_sequence *seq);
bool prefers_gpus(const tegula_sequence *seq, struct view a);

#endif
