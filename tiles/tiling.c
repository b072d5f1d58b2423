#include "tiles/tiling.h"

#include "scheduler/policy.h"
#include "scheduler/runtime.h"
#include "scheduler/settings.h"

#include <math.h>

enum { SMALL_ORDER = 384, WHOLE = 1 << 30 };

/* Tiles that a GPU should have room for, to run several tasks and fetch for the next. */
enum { TILES_IN_FLIGHT = 24 };

/* Large enough for gemm's full rate, small enough to keep every core busy. */
static int64_t cpu_tile(int64_t order, int cores)
{
    const int64_t size = round_up((int64_t)((double)order / (6 * sqrt(cores))), 64);
    return max64(128, min64(size, 512));
}

static int64_t gpu_tile(int64_t order, int64_t entry, int64_t capacity)
{
    int64_t size = order >= 12288 ? 2048 : order >= 3072 ? 1024 : 512;
    while (size > 128 && TILES_IN_FLIGHT * size * size * entry > capacity)
        size /= 2;
    return size;
}

struct tiling tiling_for(const struct machine *machine, struct problem problem)
{
    const bool single = is_single(problem.precision);
    const struct device_model *host = &machine->device[HOST];
    const int64_t order = max64(problem.rows, problem.cols);
    double gpu_rate = 0;
    int64_t capacity = INT64_MAX;
    for (int d = 1; d < machine->devices; d++) {
        if (machine->device[d].capacity > 0) {
            gpu_rate += machine->device[d].rate[single];
            capacity = min64(capacity, machine->device[d].capacity);
        }
    }
    const int64_t size = gpu_rate > host->workers * host->rate[single]
                             ? gpu_tile(order, entry_size(problem.precision), capacity)
                             : cpu_tile(order, (int)max64(1, host->workers));
    return (struct tiling){size, size, false};
}

int choose_tiling(struct problem problem, struct tiling *tiling)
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
    } else if ((status = runtime_enter()) == 0) {
        const struct machine machine = policy_machine();
        *tiling = tiling_for(&machine, problem);
        runtime_leave();
    }
    return status;
}
