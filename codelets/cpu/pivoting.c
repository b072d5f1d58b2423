/* codelets/pivoting/steps.h on a core. */
#include "codelets/blas.h"
#include "codelets/cpu/operations.h"
#include "scheduler/data/movers.h"

typedef void typed_panel(const struct device *, const struct pivoted_panel *, struct block memory);
typed_panel pivoted_panel_s, pivoted_panel_d, pivoted_panel_c, pivoted_panel_z;

void cpu_pivoted_panel(const struct device *dev, const struct pivoted_panel *panel)
{
    static typed_panel *const typed[PRECISIONS] = {pivoted_panel_s, pivoted_panel_d,
                                                   pivoted_panel_c, pivoted_panel_z};
    const struct block memory =
        scratch(dev, panel->a.precision, round_up(panel->a.rows, 2), columns_for_panel(panel));
    if (memory.data)
        typed[panel->a.precision](dev, panel, memory);
    scratch_free(dev, memory);
}

__attribute__((flatten)) static void take_columns(void *argument, int thread, int threads)
{
    const struct column_step step = *(const struct column_step *)argument;
    for (int64_t j = thread; j < step.a.cols; j += threads)
        take_column_step(&step, j);
}

void cpu_column_step(const struct device *dev, const struct column_step *step)
{
    enum { LEAST_ENTRIES = 1 << 16 };
    struct column_step shared = *step;
    movers_share(
        (int)max64(1, min64(dev->worker->threads, step->a.rows * step->a.cols / LEAST_ENTRIES)),
        take_columns, &shared);
}
