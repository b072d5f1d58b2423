/* What the reports of the commands share */
#ifndef TEGULA_CLI_REPORT_H
#define TEGULA_CLI_REPORT_H

#include "cli/probes.h"

/* What a computation has cost. */
struct effort {
    int64_t tile, cpu_tasks, gpu_tasks;
    double seconds, flops;
};

/* These two bracket it, on all ranks. */
void effort_begin(struct effort *effort);
void effort_end(struct effort *effort);

/* On stderr, and in the JSON report. There may be one of each kind. */
void warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* After a read. Always true. */
bool tell_of_labels(struct problem *problem);
void judge_tile_size(const struct dense *a);

/* For the entry that dense_find_non_hermitian has found. */
int complain_of_asymmetry(const char *method, const char *name, int64_t i, int64_t j);

/* The first opens the object and the last closes it. */
void print_json_start(const char *method, bool single, const struct dense *a);
void print_json_number(const char *key, double value);
void print_json_end(const struct effort *effort);

void print_method(const char *method, bool single, const struct dense *a);
void print_time(const struct effort *effort);
void print_tasks(const struct effort *effort);

/* Refuses a result that has lost half its digits, unless a B's condition explains that. */
bool judge_errors(struct decomposition_errors e, bool single, bool has_b, struct problem *problem);

/* The whole report of eig or svd. */
struct decomposition_report {
    const char *method, *noun;
    bool single;
    const struct dense *a, *values;
    struct decomposition_errors errors;
    const struct effort *effort;
};

void report_decomposition(const struct decomposition_report *report, bool json);

#endif
