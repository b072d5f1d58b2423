/* All that the library asks of MPI. libtegula_mpi supplies it, so that libtegula need not link MPI.
 */
#ifndef TEGULA_SCHEDULER_CLUSTER_TRANSPORT_H
#define TEGULA_SCHEDULER_CLUSTER_TRANSPORT_H

#include "scheduler/common.h"

/* Queues a tile's journey to or from `rank`, in order with the tasks on its StarPU handle. */
typedef void transport_message(void *handle, int rank, int64_t tag, void *argument);

struct transport {
    int rank, size;
    bool is_world;

    /* Collective. `all` gets each rank's bytes in turn. */
    void (*gather)(const void *mine, void *all, int bytes);

    /* These two bracket StarPU-MPI's life, within StarPU's. `done` gets the argument of each
     * message that has ended. */
    bool (*start)(int interface_id, bool tracing, void (*done)(void *));
    void (*stop)(void);

    transport_message *send, *receive;

    /* Ends the job. */
    void (*give_up)(const char *why);
};

#endif
