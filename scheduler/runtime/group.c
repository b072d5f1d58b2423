#include "scheduler/runtime/group.h"

#include "scheduler/runtime/runtime.h"

#include <limits.h>
#include <stdio.h>

enum {
    TASK_REFILL = SUBMISSION_WINDOW - SUBMISSION_WINDOW / 10,
    RELEASE_REFILL = RELEASE_WINDOW - RELEASE_WINDOW / 10
};

void group_init(struct group *group)
{
    *group = (struct group){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .progress = PTHREAD_COND_INITIALIZER,
                            .first_cancelled = INT_MAX};
}

void group_clean(struct group *group)
{
    pthread_cond_destroy(&group->progress);
    pthread_mutex_destroy(&group->lock);
}

static void add(struct group *group, bool release)
{
    pthread_mutex_lock(&group->lock);
    if (group->pending >= SUBMISSION_WINDOW || group->releases >= RELEASE_WINDOW)
        while (group->pending > TASK_REFILL || group->releases > RELEASE_REFILL)
            pthread_cond_wait(&group->progress, &group->lock);
    group->releases += release;
    if (group->pending++ == 0)
        runtime_hold();
    pthread_mutex_unlock(&group->lock);
}

static void finish(struct group *group, bool release)
{
    pthread_mutex_lock(&group->lock);
    group->releases -= release;
    if (--group->pending == 0)
        runtime_let_go();
    if (group->pending == 0 || group->pending == TASK_REFILL ||
        (release && group->releases == RELEASE_REFILL))
        pthread_cond_signal(&group->progress);
    pthread_mutex_unlock(&group->lock);
}

void group_add_task(struct group *group)
{
    add(group, false);
}

void group_task_done(void *group)
{
    finish(group, false);
}

void group_add_release(struct group *group)
{
    add(group, true);
}

void group_release_done(struct group *group)
{
    finish(group, true);
}

void group_wait(struct group *group)
{
    pthread_mutex_lock(&group->lock);
    while (group->pending > 0)
        pthread_cond_wait(&group->progress, &group->lock);
    pthread_mutex_unlock(&group->lock);
}

void group_fail(struct group *group, int call, int status, const char *message, int first_cancelled)
{
    pthread_mutex_lock(&group->lock);
    if (failure_outranks(call, status, group->failed_call, group->status)) {
        group->status = status;
        group->failed_call = call;
        snprintf(group->message, sizeof group->message, "%s", message);
    }
    if (first_cancelled < group->first_cancelled)
        group->first_cancelled = first_cancelled;
    pthread_mutex_unlock(&group->lock);
}

int group_failure(struct group *group)
{
    pthread_mutex_lock(&group->lock);
    const int status = group->status ? set_error(group->status, "%s", group->message) : 0;
    pthread_mutex_unlock(&group->lock);
    return status;
}
