/* The tasks of one sequence: how many are pending, and their earliest failure. */
#ifndef TEGULA_SCHEDULER_RUNTIME_GROUP_H
#define TEGULA_SCHEDULER_RUNTIME_GROUP_H

#include "scheduler/base/error.h"
#include "scheduler/runtime/fair_queue.h"
#include "scheduler/runtime/kernel.h"

#include <pthread.h>

struct group {
    pthread_mutex_t lock;
    pthread_cond_t progress;
    _Atomic int64_t pending; /* tasks, messages and releases */
    int64_t releases;
    _Atomic int first_cancelled; /* calls count from 1 after each wait */
    int status, failed_call;
    char message[MESSAGE_SIZE];
    struct fair_member ready[MAX_DEVICES][LANES]; /* the policy's */
};

void group_init(struct group *group);
void group_clean(struct group *group);

/* Submission pauses while this many tasks are pending, or this many matrices wait for theirs to be
 * released. That bounds the memory of both. */
enum { SUBMISSION_WINDOW = 40000, RELEASE_WINDOW = 1024 };

/* The runtime must be entered to add, and stays awake until all is done. */
void group_add_task(struct group *group);
void group_task_done(void *group);
void group_add_release(struct group *group);
void group_release_done(struct group *group);

void group_wait(struct group *group);

/* The earliest call wins. Within it an error outranks an info, which it may have caused, and then
 * the lowest info wins. */
static inline bool failure_outranks(int call, int status, int other_call, int other_status)
{
    if (!status || !other_status)
        return status;
    return call != other_call ? call < other_call : other_status > 0 && status < other_status;
}

/* Records a failure of call number `call`, if it outranks the last, and skips the task bodies of
 * the calls from `first_cancelled` on. */
void group_fail(struct group *group, int call, int status, const char *message,
                int first_cancelled);

/* Makes the failure so far the thread's last error, and returns its status. */
int group_failure(struct group *group);

#endif
