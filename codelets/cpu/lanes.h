/* Small real members side by side, one in each lane of the core's vectors. That serves the two
 * commonest jobs, Cholesky's factor and the checked solve, and only members with nothing to report.
 */
#ifndef TEGULA_CODELETS_CPU_LANES_H
#define TEGULA_CODELETS_CPU_LANES_H

#include "codelets/batch/run.h"

enum { MOST_LANES = 16 };

/* The bytes of workspace that the run needs; 0 if it is not one for the lanes. */
int64_t workspace_for_lanes(const struct batch_run *run);

/* Takes at most MOST_LANES members. Returns a bit for each that it has left as it was. */
unsigned work_in_lanes(const struct batch_run *run, int64_t first, int count, void *workspace);

#endif
