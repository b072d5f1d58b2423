/* codelets/pivoting/steps.h on a GPU. */
#include "codelets/cuda/pivoting_kernels.h"

#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/operations.h"

static void try_panel(const struct device *dev, const struct pivoted_panel *panel)
{
    const struct block memory = scratch(dev, panel->a.precision, round_up(panel->a.rows, 32),
                                        2 * (panel->width + 1) + panel->eligible),
                       lists = scratch(dev, INTEGER, 2 * panel->eligible + 2, 1);
    LAUNCH(dev, "a trial of pivots", trial_panel, panel, memory, (int *)lists.data,
           gpu_of(dev)->shared_bytes);
    scratch_free(dev, lists);
    scratch_free(dev, memory);
}

void cuda_pivoted_panel(const struct device *dev, const struct pivoted_panel *panel)
{
    if (panel->is_tentative) {
        try_panel(dev, panel);
        return;
    }
    const int blocks = gpu_of(dev)->multiprocessors;
    const struct block memory = scratch(dev, panel->a.precision, round_up(panel->a.rows, 32),
                                        columns_for_panel(panel)),
                       posts = scratch(
                           dev, DOUBLE,
                           (int64_t)(2 * sizeof(struct finding) / sizeof(double)) * blocks, 1);
    LAUNCH(dev, "a panel with symmetric pivoting", pivoted_panel, panel, blocks, memory,
           (struct finding *)posts.data);
    scratch_free(dev, posts);
    scratch_free(dev, memory);
}

void cuda_column_step(const struct device *dev, const struct column_step *step)
{
    LAUNCH(dev, "a pass down each column", column_step, step);
}
