/* Starting and stopping StarPU, and all that lives beside its workers. */
#ifndef TEGULA_SCHEDULER_RUNTIME_WORKERS_H
#define TEGULA_SCHEDULER_RUNTIME_WORKERS_H

#include "scheduler/base/environment.h"
#include "scheduler/machine/hardware.h"

/* How a trace takes part in that. */
struct tracer {
    /* Before StarPU starts: sets the variables that make it record, if a trace is wanted. */
    int (*begin)(struct environment *);
    /* After it has stopped, or failed to start. */
    int (*end)(bool ran);
    bool (*is_on)(void);
    unsigned (*color)(const char *kernel); /* as 0xRRGGBB */
};

/* Starts StarPU for this hardware, or joins the application's instance and strikes out the GPUs
 * that it does not drive. */
int workers_start(struct hardware *hardware, const struct tracer *tracer);

/* Fails only if a trace cannot be written. */
int workers_stop(const struct hardware *hardware, const struct tracer *tracer);

#endif
