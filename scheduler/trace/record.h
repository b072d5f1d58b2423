/* A converted trace in memory, and the two things that we print from it. Times are seconds from the
 * first activity, with long pauses left out. */
#ifndef TEGULA_SCHEDULER_TRACE_RECORD_H
#define TEGULA_SCHEDULER_TRACE_RECORD_H

#include "scheduler/model/placement.h"

#include <stdio.h>

enum { MAX_KERNELS = 64, MAX_LANES = MAX_WORKERS + 2 * MAX_GPUS };

/* A task or a transfer. */
struct activity {
    double start, end;
    double amount;    /* flops or bytes */
    int lane, kernel; /* kernel is -1 for a transfer */
};

struct trace_lane {
    char name[40];
    int device;
    bool is_link;
};

struct record {
    struct activity *activities; /* by their start */
    int64_t count;
    struct trace_lane lanes[MAX_LANES];
    int lane_count, workers; /* the links' lanes follow the workers' */
    int ranks; /* if there are several, each counts as one worker, and its messages as a link */
    char kernels[MAX_KERNELS][32];
    int kernel_count;
    double elapsed, critical_path;
    int pauses;
    double paused;
};

/* Reads the converter's tasks.rec, and the transfers from its paje.trace. */
bool record_read(struct record *record, FILE *tasks, FILE *paje);
void record_free(struct record *record);

/* The share of the elapsed time in which a lane is busy; with lane -1, any worker of the device. */
double busy_share(const struct record *record, int device, int lane);

/* As 0xRRGGBB. */
unsigned kernel_color(const char *name);

void print_summary(FILE *file, const struct record *record);
void print_timeline(FILE *file, const struct record *record);

#endif
