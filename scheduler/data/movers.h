/* The one pool of threads for work that is bound by the host's memory: copies for a GPU, and passes
 * over a caller's arrays. */
#ifndef TEGULA_SCHEDULER_DATA_MOVERS_H
#define TEGULA_SCHEDULER_DATA_MOVERS_H

#include <stdbool.h>

/* Calls `work` for each part of at most so many, and returns when all are done. The caller takes
 * those that no mover has begun, so it needs none of them. A mover keeps to its part from call to
 * call. */
void movers_share(int most_parts, void (*work)(void *argument, int part, int parts),
                  void *argument);

/* Gives the movers an errand, which they repeat until it finds nothing to do. If it then says that
 * it is waiting, they soon try again; otherwise only when they are woken. False if there are none.
 */
bool movers_employ(bool (*errand)(bool *is_waiting));
void movers_wake(bool all);

/* A short call cannot wait for them to wake, so in a hurry they poll, for some milliseconds. */
void movers_hurry(bool hurry);
bool movers_are_hurried(void);

/* Ends them and their errand. They start again when they are needed. */
void movers_stop(void);

#endif
