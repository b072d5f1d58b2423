/* A sequence: calls whose tasks are waited for together. */
#ifndef TEGULA_SCHEDULER_GRAPH_SEQUENCE_H
#define TEGULA_SCHEDULER_GRAPH_SEQUENCE_H

#include "scheduler/runtime/group.h"

struct tegula_sequence {
    struct group group;

    /* These belong to the one thread that uses the sequence. */
    int calls;      /* since the last wait */
    bool abandoned; /* something could not be submitted, so nothing more is */
    unsigned epoch; /* of the cluster, if there was a distributed call since the last wait */
    unsigned fault_mark;
    struct lent_array *arrays; /* that those calls have, and their count */
    int array_count;
};

void sequence_init(tegula_sequence *seq);
void sequence_clean(tegula_sequence *seq);

/* Returns the call's number. */
int sequence_begin_call(tegula_sequence *seq);

/* Arrays, unlike matrices, have no tiles in common that would order their calls. So before a call
 * takes one, this waits for the earlier calls if they have any of it, and either writes it. */
void sequence_lend(tegula_sequence *seq, struct bytes array, bool written);

int sequence_wait(tegula_sequence *seq);

#endif
