#include "codelets/fronts/products.h"

struct block triangle_in(struct block panel, struct front_factor factor)
{
    const struct block top = row_part(panel, 0, panel.cols);
    return factor.is_transposed ? transposed(top) : top;
}

struct block rest_in(struct block panel, int64_t rest, struct front_factor factor)
{
    return part(panel, panel.cols + (factor.is_transposed ? rest : 0), 0, rest, panel.cols);
}

void substitute_in_front(const struct device *dev, const struct front_work *w,
                         const struct front *f)
{
    const struct front_factor factor = factor_to_solve(&w->task);
    const enum diag diag = factor.is_unit ? UNIT : NON_UNIT;
    const int64_t height = panel_height(w->task.forest.kind, f), start = f->first + f->places;
    struct block panel = part(w->on[OF_PANELS], f->panel, 0, height, f->pivots),
                 vectors = w->on[OF_VECTORS];
    panel.ld = w->task.group.is_alone ? panel.ld : height;
    vectors.ld = w->task.forest.vector_length;
    const struct block t = triangle_in(panel, factor), rest = rest_in(panel, f->rest, factor),
                       own = part(vectors, start, 0, f->pivots, w->task.columns),
                       others = part(vectors, start + f->pivots, 0, f->rest, w->task.columns);
    if (w->task.step == FORWARD) {
        blas_trsm(dev, LEFT, LOWER, diag, 1, t, own);
        blas_gemm(dev, -1, rest, own, 1, others);
        return;
    }
    blas_gemm(dev, -1, factor.is_conjugated ? adjoined(rest) : transposed(rest), others, 1, own);
    blas_trsm(dev, LEFT, UPPER, diag, 1, factor.is_conjugated ? adjoined(t) : transposed(t), own);
}

void sweep_group_by_group(const struct device *dev, const struct front_sweep *sweep)
{
    const bool is_forward = sweep->work.task.step == FORWARD;
    for (int k = 0; k < sweep->route.groups && !dev->worker->status; k++) {
        struct front_work work = work_on_group(sweep, is_forward ? k : sweep->route.groups - 1 - k);
        dev->adapter->fronts(dev, &work);
        if (!work.task.group.is_alone)
            continue;
        substitute_in_front(dev, &work, &work.task.group.alone);
        work.task.step = DELIVER;
        if (!is_forward && !dev->worker->status)
            dev->adapter->fronts(dev, &work);
    }
}
