/* Where a task should run: a pure function of rates, queues and where the data lies. */
#ifndef TEGULA_SCHEDULER_MODEL_PLACEMENT_H
#define TEGULA_SCHEDULER_MODEL_PLACEMENT_H

#include "scheduler/machine/rates.h"

/* How a kernel uses a device. */
enum kernel_class {
    UPDATE,    /* runs at the gemm rate */
    SOLVE,     /* a triangular solve: a short serial chain between products */
    PANEL,     /* a factorization: one serial step per column */
    STREAM,    /* runs at memory speed */
    BATCHED,   /* many small problems, far below the gemm rate */
    EMULATED,  /* in 8-bit integers, and so it stays on the GPU */
    HOST_ONLY, /* the caller's CPU code */
};

/* What a task asks of a device. */
struct demand {
    enum kernel_class class;
    bool single;
    bool stays_on_gpu; /* a core takes it only if no GPU can */
    unsigned barred;   /* a bit for each device that its plan leaves out */
    double flops, serial_steps;
    int64_t touched;              /* bytes that the kernel reads or writes */
    int64_t footprint;            /* bytes of its tiles */
    int64_t at_home[MAX_DEVICES]; /* of those, what lies in each GPU's memory for good */
    int64_t missing[MAX_DEVICES]; /* and what must first be sent to each device */
    int64_t nearby[MAX_DEVICES];  /* of that, what another GPU has */
    int owner;                    /* the GPU that its output belongs to, or HOST for none */
};

static inline int64_t room_needed(const struct demand *demand, int device)
{
    return demand->footprint - demand->at_home[device];
}

bool can_run(const struct machine *machine, const struct demand *demand, int device);

/* Seconds that the kernel takes on one worker, with its data in place. */
double run_time(const struct machine *machine, const struct demand *demand, int device);

/* The device whose queue a ready task joins. backlog[d] is the run time queued for device d. */
int place(const struct machine *machine, const struct demand *demand, const double backlog[]);

/* Whether an idle worker of `thief` should take the last task in the queue of `owner`. */
bool should_steal(const struct machine *machine, const struct demand *demand,
                  const double backlog[], int owner, int thief);

#endif
