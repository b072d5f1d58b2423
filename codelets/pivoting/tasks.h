/* The tasks of steps.h, whose blocks these views become. Each lies within one tile. */
#ifndef TEGULA_CODELETS_PIVOTING_TASKS_H
#define TEGULA_CODELETS_PIVOTING_TASKS_H

#include "codelets/tasks.h"

void task_pivoted_panel(struct graph *graph, struct pivoted_panel panel, struct view a,
                        struct view w, struct view pivots);

/* C -= L W on and below the diagonal, `strip` columns at a time. On a GPU it may change what lies
 * above. */
void task_gemmt(struct graph *graph, int64_t strip, struct view l, struct view w, struct view c);

void task_column_step(struct graph *graph, struct column_step step, struct view a,
                      struct view pivots, struct view of_each);

#endif
