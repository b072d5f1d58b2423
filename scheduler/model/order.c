#include "scheduler/model/order.h"

/* A band's share of the GPUs' memory. The rest holds what streams past it. */
static const double BAND_SHARE = 0.7;

bool is_less_urgent(struct priority a, struct priority b)
{
    if (a.call != b.call || a.band != b.band)
        return is_in_later_band(a, b);
    return a.step != b.step     ? a.step > b.step
           : a.depth != b.depth ? a.depth > b.depth
                                : a.serial > b.serial;
}

static double bytes_before(const struct task_position *p, int64_t column)
{
    const double c = (double)min64(column, p->cols);
    return c * (double)p->entry_size *
           ((double)p->rows - (p->triangle ? (c - (double)p->tile_cols) / 2 : 0));
}

static double capacity_of(const struct machine *machine)
{
    double capacity = 0;
    FOR_GPUS(d, machine)
        capacity += (double)machine->device[d].capacity;
    return capacity;
}

bool stays_in_place(const struct machine *machine, const struct task_position *p)
{
    const double capacity = capacity_of(machine);
    return capacity == 0 || p->on_gpu || bytes_before(p, p->cols) <= 0.9 * capacity;
}

/* Many cores need the longest remaining path first, which the sum of the indices approximates.
 *
 * A GPU is filled by a few tasks, so it goes column by column: updates of later columns wait, to
 * fill the gaps beside the panels, and tiles are needed no sooner than the link delivers them.
 *
 * A matrix that the GPUs cannot hold is cut into bands of columns. Each band stays while all steps
 * pass over it, so a tile that is fetched serves a band's width of updates.
 *
 * Ranks go step by step, but for the next panels, so that what they receive can soon be dropped. */
struct priority order_of(const struct machine *machine, const struct task_position *p)
{
    if (p->distributed)
        return (struct priority){.depth = min64(p->column, p->step + 2 * p->tile_cols)};
    const double capacity = capacity_of(machine);
    if (capacity == 0)
        return (struct priority){.depth = p->column + p->step};
    if (stays_in_place(machine, p))
        return (struct priority){.depth = p->column};
    const int64_t band =
        (int64_t)(bytes_before(p, p->column + p->tile_cols / 2) / (BAND_SHARE * capacity));
    return (struct priority){
        .band = band, .step = band == 0 && p->step <= p->column ? 0 : p->step, .depth = p->column};
}

/* Equal GPUs form a grid. It is one row unless the tiles are a triangle's, because pivoting and
 * reflectors take whole columns. A single column is divided by its rows. */
int owning_gpu(const struct machine *machine, const struct task_position *p)
{
    const double ALIKE = 1.2;
    int gpus[MAX_GPUS], count = 0, rows = 1;
    FOR_GPUS(d, machine)
        gpus[count++] = d;
    for (int g = 1; g < count; g++) {
        const double ratio = machine->device[gpus[g]].rate[0] / machine->device[gpus[0]].rate[0];
        if (ratio > ALIKE || ratio < 1 / ALIKE)
            return HOST;
        rows = p->triangle && count % g == 0 && g * g <= count ? g : rows;
    }
    if (count < 2 || p->on_gpu)
        return HOST;
    if (p->cols <= p->tile_cols)
        return gpus[p->tile_row % count];
    const int cols = count / rows;
    return gpus[p->tile_row % rows * cols + p->column / max64(1, p->tile_cols) % cols];
}
