/* The multifrontal method's tasks, and the products on a front that cores share with them. */
#ifndef TEGULA_CODELETS_FRONTS_TASKS_H
#define TEGULA_CODELETS_FRONTS_TASKS_H

#include "codelets/fronts/steps.h"
#include "codelets/tasks.h"

/* The views are whole tiles, but for the right-hand sides and their kin. Those that the step does
 * not use have no storage. */
void task_fronts(struct graph *graph, const struct front_task *task,
                 const struct view on[FRONT_OPERANDS]);

/* A factor's triangle, and the rest below it. */
struct block triangle_in(struct block panel, struct front_factor factor);
struct block rest_in(struct block panel, int64_t rest, struct front_factor factor);

/* The products of FORWARD or BACKWARD. */
void substitute_in_front(const struct device *dev, const struct front_work *work,
                         const struct front *front);

#endif
