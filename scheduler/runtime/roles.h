/* What each of StarPU's workers is to us. It stays valid from one start to the next. */
#ifndef TEGULA_SCHEDULER_RUNTIME_ROLES_H
#define TEGULA_SCHEDULER_RUNTIME_ROLES_H

#include "scheduler/machine/hardware.h"
#include "scheduler/runtime/kernel.h"

struct worker_role {
    int device; /* -1 for a worker that we leave alone */
    enum lane lane;
    int thread; /* the first of the workers that its thread drives */
};

/* Once StarPU runs. `is_shared` says that the instance is the application's, and so is the policy.
 */
void roles_assign(const struct hardware *hardware, bool is_shared);
/* Before StarPU starts. The roles outlast its stop, for the trace. */
void roles_clear(void);

bool workers_are_shared(void);
int worker_count(void);
struct worker_role worker_role(int worker);

#endif
