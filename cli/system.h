/* A linear system and its solution. */
#ifndef TEGULA_CLI_SYSTEM_H
#define TEGULA_CLI_SYSTEM_H

#include "cli/dense.h"

enum method { AUTO, CHOLESKY };
extern const char *const method_names[];

struct system {
    struct dense a, b, x; /* all real or all complex */
    bool single;          /* the precision to solve in */
};

struct outcome {
    enum method method;
    int64_t tile, cpu_tasks, gpu_tasks;
    double seconds, flops;
};

/* Sets x. A and B stay as they are. Returns an exit status, having said what went wrong. */
int solve_system(struct system *system, enum method method, struct outcome *outcome);

/* Sets b = A (1, ..., 1). */
bool make_right_hand_side(struct system *system, struct problem *problem);

struct accuracy {
    double backward_error; /* the largest |b - A x| / (|A| |x| + |b|) over the columns, in the
                              infinity norm */
};

bool measure_accuracy(const struct system *system, struct accuracy *accuracy,
                      struct problem *problem);

#endif
