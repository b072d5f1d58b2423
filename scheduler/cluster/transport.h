/* All that the library asks of MPI. libtegula_mpi supplies it, so that libtegula need not link MPI.
 */
#ifndef TEGULA_SCHEDULER_CLUSTER_TRANSPORT_H
#define TEGULA_SCHEDULER_CLUSTER_TRANSPORT_H

#include "scheduler/base/common.h"

/* Queues a tile's journey to or from `rank`, in order with the tasks on its StarPU handle. */
typedef void transport_message(void *handle, int rank, int64_t tag, void *argument);

struct transport_hooks {
    int interface_id; /* StarPU's, of our tiles */
    bool tracing;
    void (*done)(void *argument); /* for each message that has ended */
    int (*idle_cores)(void);      /* -1 if tasks wait for one */
};

struct transport {
    int rank, size;
    bool is_world;

    /* Collective. `all` gets each rank's bytes in turn. */
    void (*gather)(const void *mine, void *all, int bytes);

    /* These two bracket StarPU-MPI's life, within StarPU's. */
    bool (*start)(struct transport_hooks);
    void (*stop)(void);

    transport_message *send, *receive;

    /* Ends the job. */
    void (*give_up)(const char *why);
};

#endif
