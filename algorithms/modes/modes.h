/* A few eigenpairs of a sparse Hermitian matrix or pencil, and a few singular triplets. They return
 * a status as shifts.h does, and write their results only after a success. */
#ifndef TEGULA_ALGORITHMS_MODES_MODES_H
#define TEGULA_ALGORITHMS_MODES_MODES_H

#include "algorithms/modes/shifts.h"

/* `wanted` has the members of a Lanczos process before its block, and its target is in A's own
 * units. Without factors it takes at most about so many steps. */
int find_modes(struct lanczos wanted, int64_t most_steps, double w[], struct view v);
int find_triplets(struct lanczos wanted, int64_t most_steps, double s[], struct view u,
                  struct view v);

#endif
