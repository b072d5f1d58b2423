#include "scheduler/cluster/outcome.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/runtime.h"

#include <stdlib.h>

struct flag {
    struct keepsake keepsake;
    struct datum datum;
    int32_t raised;
};

static void release(struct keepsake *keepsake)
{
    struct flag *flag = (struct flag *)keepsake;
    if (flag->datum.handle) {
        if (runtime_enter() != 0)
            return;
        datum_unregister(&flag->datum, false);
        runtime_leave();
    }
    free(flag);
}

static void raise_flag(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)worker, (void)payload;
    *(int32_t *)buffers[0]->data = 1;
}

static void read_flag(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    (void)payload;
    *worker->info = *(const int32_t *)buffers[0]->data;
}

static void submit_on(tegula_sequence *seq, int rank, const struct job_type *type, job_body *body,
                      struct use use)
{
    submit(seq, &(struct job_description){.type = type,
                                          .body = body,
                                          .payload = "",
                                          .uses = &use,
                                          .use_count = 1,
                                          .rank = &rank,
                                          .despite_failure = true});
}

struct datum *outcome_raise(tegula_sequence *seq, const bool ranks[])
{
    static const struct job_type type = {.name = "vote", .class = HOST_ONLY};
    struct flag *flag = malloc(sizeof *flag);
    if (!flag) {
        sequence_starve(seq);
        return NULL;
    }
    *flag = (struct flag){.keepsake.release = release,
                          .datum = {.home = {.data = (char *)&flag->raised,
                                             .rows = 1,
                                             .cols = 1,
                                             .ld = 1,
                                             .entry_size = sizeof flag->raised},
                                    .owner = UNCLAIMED}};
    sequence_keep(seq, &flag->keepsake);
    for (int rank = 0; rank < cluster()->size; rank++)
        if (ranks[rank])
            submit_on(seq, rank, &type, raise_flag, (struct use){&flag->datum, READ_WRITE});
    return &flag->datum;
}

void outcome_report(tegula_sequence *seq, struct datum *flag)
{
    static const struct job_type type = {.name = "vote", .class = HOST_ONLY, .failure = "%lld"};
    for (int rank = 0; rank < cluster()->size; rank++)
        submit_on(seq, rank, &type, read_flag, (struct use){flag, READ});
}
