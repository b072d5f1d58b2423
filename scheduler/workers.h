/* StarPU's workers and memory nodes, in terms of our devices. */
#ifndef TEGULA_SCHEDULER_WORKERS_H
#define TEGULA_SCHEDULER_WORKERS_H

#include "scheduler/hardware.h"

/* Each GPU has workers, that is streams, of two kinds. Bulk ones keep it full of products; urgent
 * ones slip the chains of small kernels in between. */
enum lane { BULK, URGENT, LANES };
enum { STREAMS_PER_LANE = 3 };

struct worker_role {
    int device; /* -1 for a worker that we leave alone */
    enum lane lane;
};

/* Starts StarPU for this hardware, or joins the application's instance and strikes out the GPUs
 * that it does not drive. */
int workers_start(struct hardware *hardware);

/* Fails only if a trace cannot be written. What follows stays valid until the next start. */
int workers_stop(void);

/* True if the instance is the application's, and so is the scheduling policy. */
bool workers_are_shared(void);

int worker_count(void);
struct worker_role worker_role(int worker);
unsigned memory_node_of_device(int device);
int ordinal_of_device(int device);

/* -1 for a GPU that is not in use. */
int device_of_ordinal(int ordinal);

#endif
