/* What cores do to one front, in each precision. fronts.c goes through the trees. */
#ifndef TEGULA_CODELETS_CPU_ONE_FRONT_H
#define TEGULA_CODELETS_CPU_ONE_FRONT_H

#include "codelets/fronts/products.h"

/* Some columns of the front for ASSEMBLE, some of its other rows for SETTLE and DIVIDE, and some
 * rows of A for MEASURE; otherwise all of it. ELIMINATE finds a pointer to each inner update among
 * the others, and returns false if Cholesky has failed. SETTLE without rows takes the exchanges. */
typedef bool front_function(const struct device *dev, const struct front_work *work,
                            const struct front *front, int start, int end);
front_function work_on_front_s, work_on_front_d, work_on_front_c, work_on_front_z;

#endif
