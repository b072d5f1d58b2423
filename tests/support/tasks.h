/* Running single tasks, below the public API. */
#ifndef TEGULA_TESTS_SUPPORT_TASKS_H
#define TEGULA_TESTS_SUPPORT_TASKS_H

#include "api/operands.h"
#include "tests/support/arrays.h"

/* Begins a call for tasks, on the executor of the test's placement. finish_tasks waits for it,
 * unwraps the arrays and returns its status. */
struct graph *begin_tasks(void);
int finish_tasks(void);

/* The array as a view of one tile, transposed as BLAS's letter says. */
struct view tile(char trans, struct array a);

/* Storage whose view through `trans` has a's entries. */
struct array stored_as(char trans, struct array a);

#endif
