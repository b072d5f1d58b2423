#include "scheduler/sequence.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/fault.h"
#include "scheduler/runtime.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { REFILL = SUBMISSION_WINDOW - SUBMISSION_WINDOW / 10 };

void sequence_init(tegula_sequence *seq)
{
    *seq = (tegula_sequence){.lock = PTHREAD_MUTEX_INITIALIZER,
                             .progress = PTHREAD_COND_INITIALIZER,
                             .first_cancelled = INT_MAX};
}

void sequence_clean(tegula_sequence *seq)
{
    pthread_cond_destroy(&seq->progress);
    pthread_mutex_destroy(&seq->lock);
}

void sequence_begin_call(tegula_sequence *seq)
{
    if (seq->call++ == 0)
        seq->fault_mark = fault_mark();
}

int sequence_wait(tegula_sequence *seq)
{
    if (!runtime_is_reachable() && seq->pending > 0)
        return runtime_enter(); /* says why it cannot */
    pthread_mutex_lock(&seq->lock);
    while (seq->pending > 0)
        pthread_cond_wait(&seq->progress, &seq->lock);
    pthread_mutex_unlock(&seq->lock);
    while (seq->keepsakes) {
        struct keepsake *keepsake = seq->keepsakes;
        seq->keepsakes = keepsake->next;
        keepsake->release(keepsake);
    }
    if (seq->call > 0 && fault_check(seq->fault_mark))
        sequence_fail(seq, 0, TEGULA_ERROR_DEVICE, last_error(), 0);
    if (seq->epoch && seq->epoch == cluster_epoch() && runtime_is_reachable())
        cluster_settle(seq);
    seq->epoch = 0;
    seq->call = 0;
    if (!seq->status)
        return 0;
    seq->abandoned = true;
    seq->failed_call = -1; /* earlier than all calls to come */
    return set_error(seq->status, "%s", seq->message);
}

void sequence_keep(tegula_sequence *seq, struct keepsake *keepsake)
{
    keepsake->next = seq->keepsakes;
    seq->keepsakes = keepsake;
}

static void free_keepsake(struct keepsake *keepsake)
{
    free(keepsake);
}

void *sequence_allocate(tegula_sequence *seq, size_t bytes)
{
    struct keepsake *keepsake = malloc(sizeof *keepsake + bytes);
    if (!keepsake) {
        sequence_starve(seq);
        return NULL;
    }
    keepsake->release = free_keepsake;
    sequence_keep(seq, keepsake);
    return keepsake + 1;
}

void sequence_fail(tegula_sequence *seq, int call, int status, const char *message,
                   int first_cancelled)
{
    pthread_mutex_lock(&seq->lock);
    if (failure_outranks(call, status, seq->failed_call, seq->status)) {
        seq->status = status;
        seq->failed_call = call;
        snprintf(seq->message, sizeof seq->message, "%s", message);
    }
    if (first_cancelled < seq->first_cancelled)
        seq->first_cancelled = first_cancelled;
    pthread_mutex_unlock(&seq->lock);
}

int sequence_abandon(tegula_sequence *seq, int status)
{
    seq->abandoned = true;
    sequence_fail(seq, seq->call, status, last_error(), seq->call);
    return status;
}

void sequence_starve(tegula_sequence *seq)
{
    sequence_abandon(
        seq, set_error(TEGULA_ERROR_MEMORY, "there is no memory, or no worker, for a task"));
    if (seq->distributed)
        cluster()->give_up(last_error());
}

bool sequence_is_cancelled(const tegula_sequence *seq, int call)
{
    return call >= seq->first_cancelled;
}

void sequence_task_added(tegula_sequence *seq)
{
    pthread_mutex_lock(&seq->lock);
    if (seq->pending >= SUBMISSION_WINDOW)
        while (seq->pending > REFILL)
            pthread_cond_wait(&seq->progress, &seq->lock);
    if (seq->pending++ == 0)
        runtime_hold();
    pthread_mutex_unlock(&seq->lock);
}

void sequence_task_done(tegula_sequence *seq)
{
    pthread_mutex_lock(&seq->lock);
    if (--seq->pending == 0)
        runtime_let_go();
    if (seq->pending == 0 || seq->pending == REFILL)
        pthread_cond_signal(&seq->progress);
    pthread_mutex_unlock(&seq->lock);
}

void sequence_callback(void *seq)
{
    sequence_task_done(seq);
}
