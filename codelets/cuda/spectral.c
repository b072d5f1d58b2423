/* The eigensolver's operations on a GPU. */
#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/kernels.h"
#include "codelets/cuda/operations.h"
#include "codelets/stack.h"

static struct block zero_counters(const struct device *dev, int64_t count)
{
    const struct block counters = scratch(dev, INTEGER, count, 1);
    blas_set(dev, GENERAL, 0, 0, counters);
    return counters;
}

void cuda_chase(const struct device *dev, const struct chase *chase)
{
    const struct block counters = zero_counters(dev, chase->v.cols + 1);
    LAUNCH(dev, "hb2st", chase, gpu_of(dev)->multiprocessors, chase, counters.data);
    scratch_free(dev, counters);
}

void cuda_apply_sweeps(const struct device *dev, bool adjoint, struct block v, struct block c)
{
    const struct block stack = v;
    v = stack_open(dev, stack);
    const bool widens = gpu_of(dev)->model.sweeps_in_double;
    const struct block blocks = scratch(dev, widens ? double_precision(v.precision) : v.precision,
                                        sweep_block_entries(v), 1),
                       counters = zero_counters(dev, sweep_counters(v, c));
    LAUNCH(dev, "unmhb", apply_sweeps, adjoint, v, c, blocks, counters.data);
    scratch_free(dev, counters);
    scratch_free(dev, blocks);
    stack_drop(dev, v, stack);
}

void cuda_solve_leaves(const struct device *dev, const struct leaves *leaves)
{
    const struct block work = scratch(dev, DOUBLE, leaf_work(leaves->order),
                                      divide_up(leaves->spectrum.rows, leaves->order));
    LAUNCH(dev, "stedc", solve_leaves, leaves, work.data);
    scratch_free(dev, work);
}

void cuda_merge_rows(const struct device *dev, const struct merge *merge, enum merge_phase phase,
                     int64_t first, int64_t count)
{
    LAUNCH(dev, "laed", merge_rows, merge, phase, first, count);
}

void cuda_merge_matrix(const struct device *dev, const struct merge *merge, int64_t row,
                       int64_t col, struct block part)
{
    LAUNCH(dev, "laed", merge_matrix, merge, row, col, part);
}

void cuda_bisect(const struct device *dev, const struct bisection *b)
{
    LAUNCH(dev, "bisect", bisect, b);
}
