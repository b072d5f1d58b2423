#include "scheduler/order.h"

/* A band's share of the GPUs' memory. The rest holds what streams past it. */
static const double BAND_SHARE = 0.7;

static double bytes_before(const struct task_position *p, int64_t column)
{
    const double c = (double)min64(column, p->cols);
    return c * (double)p->entry_size *
           ((double)p->rows - (p->triangle ? (c - (double)p->tile_cols) / 2 : 0));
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
struct queue_key order_of(const struct machine *machine, const struct task_position *p)
{
    if (p->distributed)
        return (struct queue_key){.rank = min64(p->column, p->step + 2 * p->tile_cols)};
    double capacity = 0;
    for (int d = 1; d < machine->devices; d++)
        capacity += (double)machine->device[d].capacity;
    if (capacity == 0)
        return (struct queue_key){.rank = p->column + p->step};
    if (bytes_before(p, p->cols) <= 0.9 * capacity)
        return (struct queue_key){.rank = p->column};
    const int64_t band =
        (int64_t)(bytes_before(p, p->column + p->tile_cols / 2) / (BAND_SHARE * capacity));
    return (struct queue_key){
        .band = band, .step = band == 0 && p->step <= p->column ? 0 : p->step, .rank = p->column};
}
