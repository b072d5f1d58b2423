/* The multifrontal method's tasks. */
#ifndef TEGULA_CODELETS_FRONTS_TASKS_H
#define TEGULA_CODELETS_FRONTS_TASKS_H

#include "codelets/fronts/steps.h"
#include "codelets/tasks.h"

/* The views are whole tiles, but for the right-hand sides and their kin. Those that the step does
 * not use have no storage. */
void task_fronts(struct graph *graph, const struct front_task *task,
                 const struct view on[FRONT_OPERANDS]);

#endif
