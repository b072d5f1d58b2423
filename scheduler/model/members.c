#include "scheduler/model/members.h"

#include "scheduler/machine/cards.h"
#include "scheduler/model/member_limits.h"
#include "scheduler/model/tiles.h"

#include <math.h>

bool suits_blocks(const struct machine *machine, const struct request *r)
{
    const struct fit *fit = fit_of(machine);
    const struct cost cost = r->family->cost(r);
    const enum tile_shape shape = cost.tiles;
    if (cost.largest_member > 0)
        return false;
    if (shape == DEEP)
        return min64(r->m, r->k) >= fit->blocked_product;
    const int64_t least =
        shape == SPECTRAL ? fit->blocked_spectrum[r->precision != FLOAT] : fit->blocked_system;
    return min64(r->m, r->n) >= least && r->n + r->k <= BLOCKED_COLUMNS &&
           max64(r->m, cost.rows) <= BLOCKED_ROWS;
}

bool goes_alone(const struct machine *machine, const struct request *r)
{
    const struct fit *fit = fit_of(machine);
    return r->can_go_alone && r->gpus && min64(r->m, r->n) >= fit->blocked_system &&
           max64(max64(r->m, r->n), r->k) <= (r->family->cost(r).tiles == DEEP
                                                  ? fit->lone_product
                                                  : fit->lone_cholesky[r->precision]);
}

/* A call does the arithmetic sooner, but it does that for one member at a time, and waits for its
 * serial steps. */
static bool blocks_beat_calls(const struct machine *machine, const struct request *r)
{
    enum { LAUNCHES_OF_A_CALL = 10 };
    const struct fit *fit = fit_of(machine);
    const struct cost each = r->family->cost(r);
    const struct device_model *gpu = &machine->device[roomy_gpu(machine, -INFINITY)];
    const double work = each.flops * (is_complex(r->precision) ? 4 : 1) /
                        gpu->rate[is_single(r->precision)],
                 call = work + LAUNCHES_OF_A_CALL * gpu->overhead + each.steps * gpu->step_latency;
    if (r->count < 2 && r->m > ROWS_IN_REGISTERS(entry_size(r->precision)))
        return false;
    return work / fit->blocked_share <= call &&
           (!each.needs_company ||
            (double)min64(r->m, r->n) <= (double)fit->without_company * pow((double)r->count, 0.7));
}

bool suits_batch_kernels(const struct machine *machine, struct settings settings,
                         const struct request *r, struct tiling tiles)
{
    enum {
        ONE_ON_CORES = 24,
        MANY_ON_CORES = 96,
        MOST_ENTRIES = 1 << 19,
        ENTRIES_OF_A_CALL = 4096
    };
    const int64_t order = min64(r->m, r->n), longer = max64(max64(r->m, r->n), r->k);
    if (r->count < 2 && settings.tile != AUTOMATIC)
        return false;
    if (r->family->cost(r).largest_member > 0 && order > r->family->cost(r).largest_member)
        return false;
    if (tiles.executor == INLINE)
        return r->count < 2 ? longer <= ONE_ON_CORES
                            : order <= MANY_ON_CORES && order * longer <= MOST_ENTRIES / 4;
    if (goes_alone(machine, r))
        return true;
    if (suits_blocks(machine, r))
        return blocks_beat_calls(machine, r);
    return order * longer <= min64(MOST_ENTRIES, r->count * ENTRIES_OF_A_CALL);
}
