/* Running single tasks, below the public API. */
#ifndef TEGULA_TESTS_SUPPORT_TASKS_H
#define TEGULA_TESTS_SUPPORT_TASKS_H

#include "api/call.h"
#include "tests/support/arrays.h"

/* Begins a sequence for tasks. finish_tasks waits for it, unwraps the arrays and returns its
 * status. */
tegula_sequence *begin_tasks(void);
int finish_tasks(void);

/* The array as a view of one tile, transposed as BLAS's letter says. */
struct view tile(char trans, struct array a);

/* Storage whose view through `trans` has a's entries. */
struct array stored_as(char trans, struct array a);

#endif
