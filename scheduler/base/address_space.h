/* The limits of `ulimit -v` and `ulimit -d`. */
#ifndef TEGULA_SCHEDULER_BASE_ADDRESS_SPACE_H
#define TEGULA_SCHEDULER_BASE_ADDRESS_SPACE_H

#include "scheduler/base/common.h"

/* Whether they leave this much. */
bool can_map(int64_t bytes);

/* How much they leave, to a MiB, and at most `most`. */
int64_t mappable_bytes(int64_t most);

#endif
