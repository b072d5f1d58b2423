/* A body's work on strips of columns that do not depend on each other. Where a task has several
 * cores, each takes whole strips. That is quicker than to share every product, whose threads would
 * meet again and again. */
#ifndef TEGULA_CODELETS_STRIPS_H
#define TEGULA_CODELETS_STRIPS_H

#include "codelets/adapter.h"

struct strips {
    void (*work)(const struct device *dev, const void *args, const struct block operands[],
                 int64_t start, int64_t end);
    const void *args;
    const struct block *operands;
    int64_t cols, width;
};

/* The width that gives each of the task's cores as many strips, of at most about `widest`. With one
 * core or a GPU, or if it would be under `narrowest`, all columns. */
int64_t even_strips(const struct device *dev, int64_t cols, int64_t narrowest, int64_t widest);

/* From the first strip to the last. */
void take_strips(const struct device *dev, struct strips strips);

#endif
