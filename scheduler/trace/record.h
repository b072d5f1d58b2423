/* A converted trace in memory, and the two things that we print from it. Times are seconds from the
 * first activity, with long pauses left out. */
#ifndef TEGULA_SCHEDULER_TRACE_RECORD_H
#define TEGULA_SCHEDULER_TRACE_RECORD_H

#include "scheduler/model/placement.h"

#include <stdio.h>

enum { MAX_NAMES = 128, MAX_LANES = MAX_WORKERS + 32 * MAX_GPUS };

/* The last is "other", for all that find no room. */
struct names {
    char texts[MAX_NAMES][32];
    int count;
};

/* Adds it if it is new. */
int index_of_name(struct names *names, const char *name);

/* As 0xRRGGBB. Names take the colours in the order in which they first come. */
unsigned kernel_color(const char *name);

enum { GREY = 0x6C757D }; /* of transfers and calls */

/* In the place of a kernel. */
enum { TRANSFER = -1, PUBLIC_CALL = -2 };

struct activity {
    double start, end;
    double amount; /* flops or bytes */
    int lane, kernel;
    int routine, call;  /* the call's name and its number */
    int row, rows, col; /* the tiles that it writes last, if `rows` is not 0 */
};

struct trace_lane {
    char name[40];
    int device;
    enum lane_kind { CALLS, TASKS, LINK } kind;
    int order; /* among those of its kind and device */
};

struct record {
    struct activity *activities; /* by their start */
    int64_t count;
    struct trace_lane lanes[MAX_LANES];
    int lane_count;
    int ranks; /* if there are several, each counts as one worker, and its messages as a link */
    struct names kernels, routines;
    double elapsed, critical_path;
    int pauses;
    double paused;

    /* While it is read. */
    double *first_submissions; /* of each rank to StarPU; 0 if there is none */
    struct node *nodes;
    int64_t *edges;
    int64_t node_count, edge_count;
    bool failed;
};

/* These read on in the converter's tasks.rec, and take the transfers from its paje.trace. */
void record_read_tasks(struct record *record, FILE *file);
void record_read_transfers(struct record *record, FILE *file);

/* The index of the lane with this name, which is added if it is new. */
int record_lane(struct record *record, struct trace_lane lane);
struct trace_lane link_lane(int device, bool is_download);
struct trace_lane rank_lane(int rank, enum lane_kind kind);
void record_add(struct record *record, struct activity activity);

/* Orders lanes and activities. False if memory has run out at any step. */
bool record_finish(struct record *record);
void record_free(struct record *record);

/* The share of the elapsed time in which a lane is busy; with lane -1, any worker of the device. */
double busy_share(const struct record *record, int device, int lane);

static inline bool has_links(const struct record *record)
{
    return record->lane_count > 0 && record->lanes[record->lane_count - 1].kind == LINK;
}

void print_summary(FILE *file, const struct record *record);
void print_timeline(FILE *file, const struct record *record);

#endif
