#include "scheduler/cluster/guests.h"

#include <stdlib.h>

/* Submission runs this many steps ahead, or more while their guests are this small. */
enum { STEPS_AHEAD = 2 };
static const int64_t NEGLIGIBLE_BYTES = 32 * MEBIBYTE;

struct guest {
    struct datum datum;
    void *memory;
    tegula_sequence *seq;
    int64_t step;
    STAILQ_ENTRY(guest) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t dismissed = PTHREAD_COND_INITIALIZER, departed = PTHREAD_COND_INITIALIZER;
static STAILQ_HEAD(, guest) leaving = STAILQ_HEAD_INITIALIZER(leaving);
static int64_t leaving_bytes, step;
static pthread_t porter;
static bool is_open;

/* A thread of its own, because unregistering waits for the datum's tasks. */
static void *see_off(void *unused)
{
    pthread_mutex_lock(&lock);
    while (is_open) {
        struct guest *guest = STAILQ_FIRST(&leaving);
        if (!guest) {
            pthread_cond_wait(&dismissed, &lock);
            continue;
        }
        pthread_mutex_unlock(&lock);
        datum_unregister(&guest->datum, false);
        free(guest->memory);
        sequence_task_done(guest->seq);
        pthread_mutex_lock(&lock);
        STAILQ_REMOVE_HEAD(&leaving, link);
        leaving_bytes -= buffer_bytes(&guest->datum.home);
        free(guest);
        pthread_cond_signal(&departed);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

int guests_open(void)
{
    pthread_mutex_lock(&lock);
    is_open = pthread_create(&porter, NULL, see_off, NULL) == 0;
    pthread_mutex_unlock(&lock);
    return is_open ? 0 : set_error(TEGULA_ERROR_SYSTEM, "no thread can be started");
}

void guests_close(void)
{
    pthread_mutex_lock(&lock);
    const bool was_open = is_open;
    is_open = false;
    pthread_cond_signal(&dismissed);
    pthread_mutex_unlock(&lock);
    if (was_open)
        pthread_join(porter, NULL);
}

struct datum *guest_admit(tegula_sequence *seq, const struct datum *original)
{
    struct guest *guest = calloc(1, sizeof *guest);
    if (!guest) {
        sequence_starve(seq);
        return NULL;
    }
    struct buffer *home = &guest->datum.home;
    *home = original->home;
    guest->memory = malloc((size_t)buffer_bytes(home));
    if (guest->memory)
        home->data = guest->memory;
    else
        sequence_fail(seq, seq->call, TEGULA_ERROR_MEMORY,
                      "there is no memory for another rank's tile", seq->call);
    return &guest->datum;
}

void guest_dismiss(tegula_sequence *seq, struct datum *datum)
{
    struct guest *guest = (struct guest *)datum;
    guest->seq = seq;
    sequence_task_added(seq);
    pthread_mutex_lock(&lock);
    guest->step = step;
    STAILQ_INSERT_TAIL(&leaving, guest, link);
    leaving_bytes += buffer_bytes(&datum->home);
    pthread_cond_signal(&dismissed);
    pthread_mutex_unlock(&lock);
}

void guests_end_step(void)
{
    pthread_mutex_lock(&lock);
    step++;
    while (leaving_bytes > NEGLIGIBLE_BYTES && STAILQ_FIRST(&leaving)->step < step - STEPS_AHEAD)
        pthread_cond_wait(&departed, &lock);
    pthread_mutex_unlock(&lock);
}
