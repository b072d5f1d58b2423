#include "scheduler/model/emulation.h"

#include "scheduler/machine/cards.h"

#include <math.h>

/* A block of threads computes so much of C. */
enum { BLOCK_ROWS = 128, BLOCK_COLS = 256 };

enum { SHALLOWEST = 256, DEEPEST = 8192 };

static double native_time(double rate, struct product_shape s)
{
    return (is_complex(s.precision) ? 8 : 2) * (double)s.rows * (double)s.cols * (double)s.terms /
           rate;
}

/* As a share of that. The conversion reads each entry twice, and once more for a guard. */
static double emulated_time(const struct fit *fit, const struct device_model *gpu,
                            struct product_shape s)
{
    const int planes = is_complex(s.precision) ? 30 + 2 * s.is_guarded : 14 + s.is_guarded;
    const double entries =
                     (double)round_up(s.rows, BLOCK_ROWS) * (double)round_up(s.cols, BLOCK_COLS),
                 filled = fmin(1, (double)s.tile / (double)fit->filling_tile),
                 product = entries * planes *
                           (2 * (double)s.terms / gpu->integer_rate + gpu->residue_time),
                 conversion = (double)(s.rows + s.cols) * (double)s.terms *
                              (double)((2 + s.is_guarded) * entry_size(s.precision) + planes) /
                              gpu->bandwidth;
    return (fit->emulation[s.is_guarded].set_up + fit->guard_wait * (double)s.waits +
            (double)s.arriving / gpu->link + conversion + product / filled) /
           native_time(gpu->rate[0], s);
}

static double worst_time(const struct machine *machine, struct product_shape s)
{
    double worst = count_gpus(machine) > 0 ? 0 : INFINITY;
    FOR_GPUS(d, machine)
        worst = fmax(worst, machine->device[d].integer_rate > 0
                                ? emulated_time(fit_of(machine), &machine->device[d], s)
                                : INFINITY);
    return worst;
}

bool emulation_pays(const struct machine *machine, struct product_shape shape)
{
    return worst_time(machine, shape) < fit_of(machine)->emulation[shape.is_guarded].margin;
}

bool emulation_pays_well(const struct machine *machine, struct product_shape shape)
{
    return worst_time(machine, shape) < 0.25;
}

/* Doubling a step speeds up the updates beyond it, and leaves those within it as they were. The
 * longer side of C adds as much to the work within as it does to the gain. */
int64_t paying_depth(const struct machine *machine, struct product_shape shape)
{
    const struct overheads *o = &fit_of(machine)->emulation[shape.is_guarded];
    int64_t best = 0;
    shape.rows = shape.cols = min64(shape.rows, shape.cols);
    double most = o->delay, gain = 0, before = 1;
    for (shape.terms = SHALLOWEST; shape.terms <= DEEPEST; shape.terms *= 2) {
        const double depth = (double)shape.terms, time = worst_time(machine, shape),
                     within = 2 * depth / (double)shape.rows;
        if (within >= 1 || time >= o->margin)
            continue;
        gain += (1 - within) * (before - time);
        before = time;
        const double saved =
            (gain - o->within_step * within) *
            native_time(rate_of_gpus(machine, false) / count_gpus(machine), shape) / depth;
        if (saved > most) {
            best = shape.terms;
            most = saved;
        }
    }
    return best;
}

/* Splitting reads an entry twice and writes it once. A C that does not fill the GPU takes as long
 * as one that does, and so does a small triangle in cuBLAS. */
bool splitting_pays(const struct device_model *gpu, struct split_shape s)
{
    const struct split_fit *fit = &fit_for(gpu)->split;
    const int64_t parts = is_complex(s.precision) ? 2 : 1;
    const double count = (double)s.count, terms = (double)(parts * s.terms),
                 share = s.is_triangle ? 0.5 : 1,
                 used = count * share * (double)(s.rows * parts * s.cols),
                 blocks = count * share *
                          (double)(round_up(s.rows, 256) * round_up(parts * s.cols, 128)),
                 vectors = count *
                           (double)(s.is_triangle && parts == 1 ? s.rows : s.rows + parts * s.cols),
                 native = 2 * fmax(used, s.is_triangle ? fit->wave / 2 : 0) * terms / gpu->rate[1];
    return gpu->split_rate > 0 &&
           fit->set_up + 2 * fmax(blocks, fit->wave) * (terms + fit->idle_terms) / gpu->split_rate +
                   vectors * terms * 3 * sizeof(float) / gpu->bandwidth <
               native;
}

bool splits_products(const struct machine *machine, enum emulation emulation,
                     enum precision precision)
{
    bool all = count_gpus(machine) > 0 && is_single(precision) && emulation != EMULATE_NEVER;
    FOR_GPUS(d, machine)
        all = all && machine->device[d].split_rate > 0;
    return all;
}
