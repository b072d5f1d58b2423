#include "scheduler/model/fronts.h"

#include <math.h>

/* Entries of the small fronts that one task takes: on cores, and on a GPU, whose scratch holds all
 * their updates. */
static const double HOST_BATCH = 0x1p30;

static double gpu_batch(const struct machine *machine, enum precision precision)
{
    enum { PART_OF_MEMORY = 8 };
    return fmin(HOST_BATCH,
                (double)least_capacity(machine) / PART_OF_MEMORY / (double)entry_size(precision));
}

int host_threads_in(const struct machine *machine)
{
    return (int)max64(1, machine->device[HOST].workers);
}

/* Memory stops following the cores at about so many. */
static double host_bandwidth(const struct machine *machine)
{
    return fmin(host_threads_in(machine), 12) * machine->device[HOST].bandwidth;
}

double bytes_of_factors(const struct tree_figures *tree)
{
    return (tree->panel_entries + 2 * tree->live_entries) * (double)entry_size(tree->precision);
}

struct front_plan front_plan_for(const struct machine *machine, struct settings settings,
                                 const struct tree_figures *tree, double host_room)
{
    /* Shares of gemm's rate; seconds for a front on a core, and for a level on a GPU. */
    const double HOST_SHARE = 0.6, GPU_SHARE = 0.3, FRONT = 2e-6, LEVEL = 2e-4, GPU_SET_UP = 2e-3;
    const double size = (double)entry_size(tree->precision), cores = host_threads_in(machine),
                 flops = tree->flops * (is_complex(tree->precision) ? 4 : 1),
                 factors = tree->panel_entries * size,
                 traffic = 3 * (factors + tree->update_entries * size);
    const bool single = is_single(tree->precision);
    struct front_plan plan = {
        settings.tile == AUTOMATIC ? INLINE : STARPU, -1,
        .seconds = flops / (HOST_SHARE * cores * machine->device[HOST].rate[single]) +
                   traffic / host_bandwidth(machine) + FRONT * tree->fronts / cores,
        .solve_seconds = 2 * factors / host_bandwidth(machine) + FRONT * tree->fronts / cores / 8,
        .bytes = bytes_of_factors(tree)};
    plan.fits = plan.bytes <= host_room;
    const int fastest = roomy_gpu(machine, -INFINITY);
    if (fastest == HOST)
        return plan;
    const int roomy =
        machine->is_shared || settings.tile != AUTOMATIC
            ? HOST
            : roomy_gpu(machine,
                        1.1 * plan.bytes +
                            fmin(tree->update_entries, gpu_batch(machine, tree->precision)) * size);
    const struct device_model *gpu = &machine->device[roomy == HOST ? fastest : roomy];
    const double seconds = GPU_SET_UP + flops / (GPU_SHARE * gpu->rate[single]) +
                           traffic / gpu->bandwidth + LEVEL * tree->depth +
                           (roomy == HOST ? traffic / gpu->link / 2 : 0);
    if (seconds > plan.seconds && !settings.spares_cores && (plan.fits || roomy == HOST))
        return plan;
    plan.seconds = seconds;
    plan.executor = roomy == HOST ? STARPU : STREAMS;
    plan.gpus = roomy == HOST ? count_gpus(machine) : 1;
    if (roomy != HOST) {
        plan.ordinal = gpu->ordinal;
        plan.solve_seconds = 4 * factors / gpu->bandwidth + LEVEL * tree->depth / 2;
        plan.fits = true;
    }
    return plan;
}

struct front_blocking front_blocking_for(const struct plan *plan, const struct tree_figures *tree)
{
    enum { WIDEST = 256 };
    const double WORTH_THREADS = 2e7;
    const int64_t tile = plan->settings.tile;
    const double room = plan->executor == STARPU ? (double)tile_room(&plan->machine) /
                                                       (double)entry_size(tree->precision)
                                                 : INFINITY;
    const bool uses_gpus = count_gpus(&plan->machine) > 0 && plan->executor != INLINE;
    const double batch = uses_gpus ? gpu_batch(&plan->machine, tree->precision) : HOST_BATCH;
    return (struct front_blocking){
        tile == AUTOMATIC ? WIDEST : min64(tile, WIDEST), WORTH_THREADS,
        plan->threads > 1 ? tree->flops / (2 * plan->threads) : INFINITY,
        fmin(tile == AUTOMATIC ? room : 64 * (double)tile * (double)tile, batch), room};
}

double ordering_seconds(const struct machine *machine, double entries, bool dissects)
{
    const double LEAST_FILL = 2.5e-7, DISSECTION = 1e-6;
    return entries *
           (dissects ? 1e-7 + DISSECTION / pow(host_threads_in(machine), 0.6) : LEAST_FILL);
}

double iteration_seconds(const struct machine *machine, enum precision precision, double rows,
                         double entries, double passes)
{
    const double size = (double)entry_size(precision),
                 bytes = entries * (size + 4) + rows * passes * size;
    const int gpu = roomy_gpu(machine, bytes);
    return gpu == HOST ? bytes / host_bandwidth(machine)
                       : 2e-5 + bytes / machine->device[gpu].bandwidth;
}
