/* Takes the place of StarPU and of MPI. The library's own algorithms and routing run for one rank
 * after another, and their tasks and messages become events. */
#ifndef TEGULA_TESTS_SIMULATION_RECORDER_H
#define TEGULA_TESTS_SIMULATION_RECORDER_H

#include "scheduler/graph/graph.h"

/* Each rank is one device of the machine, or a single rank has all its GPUs. */
struct simulated {
    int ranks;
    const struct machine *machine;
    double link; /* bytes/s between ranks */
};

void recorder_open(struct simulated cluster);

/* Makes this process that rank, and gives the graph the recorder for its executor. */
void record_rank(struct graph *graph, int rank);

/* Forgets what the last rank did with these. */
void recorder_clear(struct datum data[], int64_t count);

/* False if a message lacks its sender or its receiver, or they differ in its size. */
bool messages_match(void);

extern struct tally {
    int64_t tasks, messages, bytes;
} tally;

#endif
