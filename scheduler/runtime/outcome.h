/* Whether any of some tasks has failed: what a gate is made of. It lives as long as a task refers
 * to it. */
#ifndef TEGULA_SCHEDULER_RUNTIME_OUTCOME_H
#define TEGULA_SCHEDULER_RUNTIME_OUTCOME_H

#include <stdatomic.h>
#include <stdbool.h>

/* The tasks that run only if an outcome is a failure, or only if it is not. */
struct branch {
    struct outcome *outcome; /* NULL for tasks that always run */
    bool if_failed;
};

struct outcome {
    atomic_int references;
    atomic_bool failed;
    bool forgiving;
    struct branch within;
    struct outcome *outer; /* which a failure that is not forgiven goes on to */

    /* The StarPU executor's: an empty task after all that report, and before all that branch. */
    void *barrier;
    bool passed;
    struct group *group;

    int ranks;
    bool reporters[]; /* in a distributed call, the ranks that have a task which reports here */
};

/* NULL if there is no memory. The other calls all take NULL. */
struct outcome *outcome_create(bool forgiving, struct branch within, struct outcome *outer,
                               int ranks);
struct outcome *outcome_retain(struct outcome *outcome);
void outcome_release(struct outcome *outcome);

void outcome_expect(struct outcome *outcome, int rank);

/* Notes a failure, and returns whether it is forgiven. */
bool outcome_report(struct outcome *outcome);

bool branch_is_taken(struct branch branch);

#endif
