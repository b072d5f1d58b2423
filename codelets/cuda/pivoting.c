/* codelets/pivoting/steps.h on a GPU. */
#include "codelets/cuda/pivoting_kernels.h"

#include "codelets/blas.h"
#include "codelets/cuda/handles.h"
#include "codelets/cuda/operations.h"

void cuda_pivoted_panel(const struct device *dev, const struct pivoted_panel *panel)
{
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
