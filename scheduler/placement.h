/* Where a task should run: a pure function of rates, queues and where the data lies. */
#ifndef TEGULA_SCHEDULER_PLACEMENT_H
#define TEGULA_SCHEDULER_PLACEMENT_H

#include "scheduler/common.h"

/* Device 0 is the pool of CPU workers and device 1 + g is GPU g. */
enum { HOST = 0, MAX_DEVICES = 1 + MAX_GPUS };

/* How a kernel uses a device. */
enum kernel_class {
    UPDATE,    /* runs at the gemm rate */
    SOLVE,     /* a triangular solve: a short serial chain between products */
    PANEL,     /* a factorization: one serial step per column */
    STREAM,    /* runs at memory speed */
    HOST_ONLY, /* the caller's CPU code */
};

struct device_model {
    int workers;         /* 0 for a host that takes only what no GPU can */
    double rate[2];      /* flop/s of gemm in double and single precision, per CPU worker or GPU */
    double bandwidth;    /* bytes/s to its own memory */
    double link;         /* bytes/s to and from the host */
    double overhead;     /* seconds per task */
    double step_latency; /* seconds per serial step */
    int64_t capacity;    /* bytes of tiles that it can hold */
};

struct machine {
    int devices;
    struct device_model device[MAX_DEVICES];
};

/* What a task asks of a device. */
struct demand {
    enum kernel_class class;
    bool single;
    double flops, steps;
    int64_t touched;              /* bytes that the kernel reads or writes */
    int64_t footprint;            /* bytes of its tiles */
    int64_t missing[MAX_DEVICES]; /* of those, what must first be sent to each device */
};

/* Seconds that the kernel takes on one worker, with its data in place. */
double run_time(const struct machine *machine, const struct demand *demand, int device);

/* The device whose queue a ready task joins. backlog[d] is the run time queued for device d. */
int place(const struct machine *machine, const struct demand *demand, const double backlog[]);

/* Whether an idle worker of `thief` should take the last task in the queue of `owner`. */
bool should_steal(const struct machine *machine, const struct demand *demand,
                  const double backlog[], int owner, int thief);

#endif
