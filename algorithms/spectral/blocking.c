#include "algorithms/spectral/blocking.h"

#include "algorithms/workspace.h"
#include "scheduler/base/settings.h"

enum { WHOLE = 1 << 30 };

/* The most columns of this order that a tile may have. */
static int64_t widest(const struct graph *graph, enum precision precision, int64_t order)
{
    const int64_t fitting = largest_tile(graph) / entry_size(precision) / max64(1, order);
    return max64(BAND, min64(fitting, WHOLE) / BAND * BAND);
}

/* A product with k = BAND runs at a quarter of a GPU's rate, and one kernel chases many sweeps. */
static struct blocking gpu_blocking(const struct graph *graph, enum precision precision,
                                    int64_t order)
{
    const int64_t most = widest(graph, precision, order),
                  reflectors = min64(order > 6144 ? 1024 : 512, most);
    return (struct blocking){.column = min64(order > 6144 ? 2048 : 4096, most),
                             .deferred = order > 6144 ? 512 : 256,
                             .accumulators = parallel_tasks(graph),
                             .reflectors = reflectors,
                             .height = 2 * reflectors,
                             .sweeps = reflectors,
                             .waves = WHOLE,
                             .band = WHOLE,
                             .leaf = order > 6144 ? LARGEST_LEAF : LARGEST_LEAF / 2,
                             .leaves = WHOLE / LARGEST_LEAF,
                             .roots = WHOLE};
}

/* A task of the chase spans BAND columns for each of its sweeps and waves, and tasks run side by
 * side only where those do not meet. */
static struct blocking cpu_blocking(const struct graph *graph, int64_t order)
{
    const int64_t workers = parallel_tasks(graph), spacing = order / BAND / workers;
    const int64_t sweeps = spacing >= 16 || graph->distributed ? 8 : 4;
    return (struct blocking){.column = order >= 1024 * workers ? 256 : 128,
                             .deferred = BAND,
                             .accumulators = workers,
                             .reflectors = order >= 1024 ? 256 : 128,
                             .height = 256,
                             .sweeps = sweeps,
                             .waves = sweeps + 2,
                             .band = 256,
                             .leaf = LARGEST_LEAF / 4,
                             .leaves = 2,
                             .roots = max64(256, divide_up(order, 2 * workers))};
}

struct blocking blocking_for(const struct graph *graph, enum precision precision, int64_t order)
{
    const int64_t tile = setting(SETTING_TILE), wide = round_up(min64(tile, WHOLE), BAND);
    if (tile != AUTOMATIC)
        return (struct blocking){wide, wide, parallel_tasks(graph),     wide, wide, tile,
                                 tile, wide, min64(tile, LARGEST_LEAF), 2,    wide};
    return prefers_gpus(graph, precision) ? gpu_blocking(graph, precision, order)
                                          : cpu_blocking(graph, order);
}

static int64_t vectors_in_tile(const struct graph *graph, enum precision precision, int64_t order,
                               int64_t of_all)
{
    const int64_t workers = parallel_tasks(graph);
    if (setting(SETTING_TILE) != AUTOMATIC)
        return setting(SETTING_TILE);
    if (graph->kind != STARPU)
        return WHOLE;
    if (prefers_gpus(graph, precision))
        return min64(round_up(divide_up(of_all, workers), 512),
                     min64(4096, widest(graph, precision, order)));
    return max64(
        32, round_up(divide_up(of_all, workers * divide_up(max64(1, of_all), workers * 768)), 8));
}

struct view vector_workspace(struct graph *graph, enum precision precision, int64_t order,
                             int64_t count, int64_t of_all, int64_t first)
{
    const int64_t width = max64(1, vectors_in_tile(graph, precision, order, of_all));
    return dealt(graph, workspace(graph, precision, order, count, order, width), first / width, 0,
                 1);
}
