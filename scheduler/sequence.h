/* A sequence counts its pending tasks and remembers its earliest failure. */
#ifndef TEGULA_SCHEDULER_SEQUENCE_H
#define TEGULA_SCHEDULER_SEQUENCE_H

#include "scheduler/common.h"
#include "scheduler/error.h"

#include <pthread.h>

/* The tasks that run only if a gate has failed, or only if it has not. */
struct branch {
    struct gate *gate;
    bool failed;
};

/* Something that must live until the sequence's tasks are done. */
struct keepsake {
    void (*release)(struct keepsake *);
    struct keepsake *next;
};

struct tegula_sequence {
    /* The submitting thread's own. */
    int call;         /* the number of the call being submitted, from 1 after each wait */
    bool direct;      /* its tasks run at once on this thread, not through the runtime */
    bool distributed; /* all ranks are submitting it */
    unsigned epoch;   /* of the cluster, if there was such a call since the last wait */
    bool abandoned;   /* something could not be submitted, so nothing more is */
    bool on_triangle; /* its tasks write only a lower triangle */
    struct branch branch;
    struct gate *collector;
    struct keepsake *keepsakes;
    unsigned fault_mark;

    pthread_mutex_t lock;
    pthread_cond_t progress;
    int64_t pending;
    _Atomic int first_cancelled;
    int status, failed_call;
    char message[MESSAGE_SIZE];
};

void sequence_init(tegula_sequence *seq);
void sequence_clean(tegula_sequence *seq);
void sequence_begin_call(tegula_sequence *seq);
int sequence_wait(tegula_sequence *seq);

void sequence_keep(tegula_sequence *seq, struct keepsake *keepsake);

/* Memory that the next wait frees. NULL after abandoning the sequence. */
void *sequence_allocate(tegula_sequence *seq, size_t bytes);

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
void sequence_fail(tegula_sequence *seq, int call, int status, const char *message,
                   int first_cancelled);

/* Fails the call being submitted with this thread's last error. Returns `status`. */
int sequence_abandon(tegula_sequence *seq, int status);

/* The same for want of a few bytes. The other ranks would wait forever, so in a distributed call it
 * ends the job. */
void sequence_starve(tegula_sequence *seq);

bool sequence_is_cancelled(const tegula_sequence *seq, int call);

/* The first pauses while the window is full of pending tasks, which bounds their memory. */
enum { SUBMISSION_WINDOW = 40000 };
void sequence_task_added(tegula_sequence *seq);
void sequence_task_done(tegula_sequence *seq);
void sequence_callback(void *seq); /* the same, for StarPU to call */

#endif
