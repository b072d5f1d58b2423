/* The tasks of the Schur form. Each operand lies within one tile. */
#ifndef TEGULA_CODELETS_SCHUR_TASKS_H
#define TEGULA_CODELETS_SCHUR_TASKS_H

#include "codelets/tasks.h"

/* steps.h says what they do. */
void task_lahr2(struct graph *graph, struct view a, struct view v, struct view t, struct view y);
void task_bulges(struct graph *graph, const struct bulges *bulges, struct view h, struct view u);
void task_schur_step(struct graph *graph, struct schur_step step, struct view a, struct view b,
                     struct view x);

/* `is_awaited` if the next round needs it. */
void task_transform(struct graph *graph, bool is_awaited, const struct transformation *all,
                    struct view u, struct view c);

/* As taylor.h says, for the powers of A before it was halved so often. */
void task_taylor_sums(struct graph *graph, int halvings, const struct view blocks[]);

#endif
