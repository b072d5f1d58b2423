/* The multifrontal method's tasks. */
#ifndef TEGULA_CODELETS_FRONTS_TASKS_H
#define TEGULA_CODELETS_FRONTS_TASKS_H

#include "codelets/fronts/steps.h"
#include "codelets/tasks.h"

struct swept_group {
    const struct front_group *fronts;
    struct view panels;
};

/* The views are whole tiles, but for the right-hand sides and their kin. Those that the step does
 * not use have no storage. FORWARD and BACKWARD go through the route's groups, and not the task's.
 */
void task_fronts(struct graph *graph, const struct front_task *task,
                 const struct view on[FRONT_OPERANDS], const struct front_route *route,
                 const struct swept_group groups[]);

#endif
