/* The states of the process, and of the calling thread, in which tasks cannot be waited for. */
#ifndef TEGULA_SCHEDULER_BASE_PROCESS_H
#define TEGULA_SCHEDULER_BASE_PROCESS_H

#include <stdbool.h>

enum { EXIT_PATIENCE = 10 }; /* seconds that an exit waits for running tasks */

void process_mark_forked(void);
void process_mark_exiting(void);
bool process_is_forked(void);
bool process_is_exiting(void);

/* These bracket a task's body. They nest. One for a GPU waits while the process is about to exit.
 */
void task_body_begin(bool on_gpu);
void task_body_end(bool on_gpu);
bool is_inside_task(void);

#endif
