#include "tiles/tiling.h"

#include "scheduler/policy.h"
#include "scheduler/runtime.h"
#include "scheduler/settings.h"

#include <math.h>

enum { SMALL_ORDER = 384, WHOLE = 1 << 30 };

/* Tiles that a GPU should have room for, to run several tasks and fetch for the next. */
enum { TILES_IN_FLIGHT = 24 };

bool gpus_lead(const struct machine *machine, enum precision precision)
{
    const bool single = is_single(precision);
    double lead = -machine->device[HOST].workers * machine->device[HOST].rate[single];
    for (int d = 1; d < machine->devices; d++)
        lead += machine->device[d].capacity > 0 ? machine->device[d].rate[single] : 0;
    return lead > 0;
}

/* Large enough for gemm's full rate, small enough to keep every core busy. A panel runs on one core
 * while the others update, so it must be narrow. */
static struct tiling cpu_tiling(struct problem p, int cores)
{
    const int64_t order = p.shape == TALL ? min64(p.rows, p.cols) : max64(p.rows, p.cols);
    const double per_side = (p.shape == TALL ? 12 : 4) * sqrt(cores);
    const int64_t nb =
        max64(p.shape == TALL ? 96 : 128,
              min64(round_up((int64_t)((double)order / per_side), p.shape == TALL ? 32 : 64),
                    p.shape == TALL ? 512 : 768));
    return (struct tiling){p.shape == TALL ? nb * max64(4, p.rows / (nb * 4 * cores)) : nb, nb,
                           false};
}

static struct tiling gpu_tiling(struct problem p, int64_t capacity)
{
    const int64_t order = p.shape == TALL ? min64(p.rows, p.cols) : max64(p.rows, p.cols);
    int64_t nb = order >= 12288 ? 2048 : order >= 3072 ? 1024 : 512;
    if (p.shape == DEEP && min64(p.rows, p.cols) >= 24576)
        nb *= 2;
    if (p.shape == UNCUT &&
        (double)p.rows * (double)p.cols * (double)entry_size(p.precision) < (double)capacity / 2 &&
        order < WHOLE)
        return (struct tiling){order, order, false};
    if (p.shape == LARGE || p.shape == UNCUT)
        nb *= order >= 24576 ? 4 : 2;
    if (p.shape == TALL && (order >= 12288 || (order >= 3072 && p.rows > 2 * p.cols)))
        nb /= 2;
    const int64_t room =
        capacity / TILES_IN_FLIGHT / entry_size(p.precision); /* entries per tile */
    while (nb > 128 && nb * (p.shape == TALL ? max64(nb, p.rows / 4) : nb) > room)
        nb /= 2;
    const int64_t height = min64(p.rows, room / min64(nb, max64(1, p.cols))) / 4;
    return (struct tiling){p.shape == TALL ? round_up(max64(nb, min64(height, WHOLE)), nb) : nb, nb,
                           false};
}

struct tiling tiling_for(const struct machine *machine, struct problem problem)
{
    if (!gpus_lead(machine, problem.precision))
        return cpu_tiling(problem, (int)max64(1, machine->device[HOST].workers));
    int64_t capacity = INT64_MAX;
    for (int d = 1; d < machine->devices; d++)
        capacity = machine->device[d].capacity > 0 ? min64(capacity, machine->device[d].capacity)
                                                   : capacity;
    return gpu_tiling(problem, capacity);
}

/* Tiles are dealt out beforehand, so it takes more of them to balance the load. */
int64_t cluster_tile_for(const struct machine *machine, int ranks, struct problem p)
{
    const int64_t order = max64(p.rows, p.cols), each = (int64_t)((double)order / sqrt(ranks));
    if (gpus_lead(machine, p.precision))
        return tiling_for(machine, (struct problem){p.precision, each, each, SQUARE}).nb;
    const double per_side = 16 * sqrt(fmax(1, machine->device[HOST].workers));
    return max64(order < 3072 ? 96 : 192,
                 min64(round_up((int64_t)((double)each / per_side), 32), 512));
}

int choose_tiling(struct problem problem, struct tiling *tiling, bool *entered)
{
    int status = settings_load();
    if (status)
        return status;
    const int64_t forced = setting(SETTING_TILE);
    const bool small = (double)problem.rows * (double)problem.cols <= SMALL_ORDER * SMALL_ORDER;
    if (forced != AUTOMATIC) {
        *tiling = (struct tiling){forced, forced, false};
    } else if (!runtime_is_reachable()) {
        *tiling = (struct tiling){WHOLE, WHOLE, true};
    } else if (small) {
        const int64_t size = max64(1, max64(problem.rows, problem.cols));
        *tiling =
            (struct tiling){min64(size, WHOLE), min64(size, WHOLE),
                            setting(SETTING_CPUS) != 0 && setting(SETTING_TRACE) == AUTOMATIC};
    } else if (*entered || (status = runtime_enter()) == 0) {
        *entered = true;
        *tiling = tiling_for(policy_machine(), problem);
    }
    return status;
}
