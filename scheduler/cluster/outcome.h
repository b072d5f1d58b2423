/* Tells all ranks whether any has failed, by tasks on a tile of one flag. */
#ifndef TEGULA_SCHEDULER_CLUSTER_OUTCOME_H
#define TEGULA_SCHEDULER_CLUSTER_OUTCOME_H

#include "scheduler/submit.h"

/* Each of the marked ranks raises the flag, if it takes the current branch. */
struct datum *outcome_raise(tegula_sequence *seq, const bool ranks[]);

/* Each rank reports a failure to the current gate if the flag is up. */
void outcome_report(tegula_sequence *seq, struct datum *flag);

#endif
