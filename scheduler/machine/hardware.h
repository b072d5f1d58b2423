/* The workers that the settings choose from this machine. */
#ifndef TEGULA_SCHEDULER_MACHINE_HARDWARE_H
#define TEGULA_SCHEDULER_MACHINE_HARDWARE_H

#include "scheduler/machine/gpu.h"
#include "scheduler/machine/share.h"

/* A thread's stack and heap, and its OpenBLAS buffer. Short of memory, OpenBLAS hangs and StarPU
 * aborts. */
#define WORKER_ADDRESS_SPACE (256 * MEBIBYTE)

struct hardware {
    int cpus; /* CPU workers that may compute */
    int gpus;
    struct gpu gpu[MAX_GPUS];
    char report[4096]; /* for people: one line per device found */
};

/* The settings must be loaded. */
void hardware_probe(struct hardware *hardware, struct share share);

struct machine hardware_model(const struct hardware *hardware);

/* The index in `gpu` of a CUDA device, or -1 if it is not in use. */
int hardware_gpu_index(const struct hardware *hardware, int ordinal);

#endif
