/* Whether products are faster on the tensor cores: pure functions of sizes and rates. Double
 * precision goes there as 8-bit integers, and single precision split into pieces. */
#ifndef TEGULA_SCHEDULER_MODEL_EMULATION_H
#define TEGULA_SCHEDULER_MODEL_EMULATION_H

#include "scheduler/base/settings.h"
#include "scheduler/machine/rates.h"

/* C has so many rows and columns, and `tile` entries in a task. The thread that launches the tasks
 * waits so many times between them, and so many bytes must reach the GPU before the first. */
struct product_shape {
    enum precision precision;
    bool is_guarded; /* as all are but those of Cholesky */
    int64_t rows, cols, terms, tile, waits, arriving;
};

/* On every GPU of the machine, with the conversion of both factors. */
bool emulation_pays(const struct machine *machine, struct product_shape shape);

/* The same, if it must be several times as fast, as it is where floating point is slow. */
bool emulation_pays_well(const struct machine *machine, struct product_shape shape);

/* For an algorithm that has C left to update, a panel at a time: the terms of its next step, or 0
 * if no number pays. */
int64_t paying_depth(const struct machine *machine, struct product_shape shape);

/* So many products side by side. */
struct split_shape {
    enum precision precision;
    bool is_triangle;
    int64_t count, rows, cols, terms;
};

bool splitting_pays(const struct device_model *gpu, struct split_shape shape);

/* Whether all of the machine's GPUs split large products of that precision. */
bool splits_products(const struct machine *machine, enum emulation emulation,
                     enum precision precision);

#endif
