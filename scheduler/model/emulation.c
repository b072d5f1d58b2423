#include "scheduler/model/emulation.h"

#include <math.h>

/* Seconds by which a guard holds up the launches of the next column. */
static const double WAIT = 1.5e-3;

/* Fitted on an H100. Guarded products serve longer chains of kernels. */
static const struct overheads {
    double margin;      /* of the time in floating point, which the estimate must stay below */
    double set_up;      /* seconds of a product */
    double delay;       /* seconds that a deep step keeps the updates waiting, for each term */
    double within_step; /* how much slower than an update the work there is */
} overheads[] = {{0.95, 1.5e-4, 1.4e-6, 0.05}, {0.77, 3e-4, 1.3e-6, 0.16}};

/* A block of threads computes so much of C, and the tasks of three streams must fill the GPU. */
enum { BLOCK_ROWS = 128, BLOCK_COLS = 256, FILLING_TILE = 1400000 };

enum { SHALLOWEST = 256, DEEPEST = 8192 };

static double native_time(const struct device_model *gpu, struct product_shape s)
{
    return (is_complex(s.precision) ? 8 : 2) * (double)s.rows * (double)s.cols * (double)s.terms /
           gpu->rate[0];
}

/* As a share of that. The conversion reads each entry twice, and once more for a guard. */
static double emulated_time(const struct device_model *gpu, struct product_shape s)
{
    const int planes = is_complex(s.precision) ? 30 + 2 * s.is_guarded : 14 + s.is_guarded;
    const double entries =
                     (double)round_up(s.rows, BLOCK_ROWS) * (double)round_up(s.cols, BLOCK_COLS),
                 filled = fmin(1, (double)s.tile / FILLING_TILE),
                 product = entries * planes *
                           (2 * (double)s.terms / gpu->integer_rate + gpu->residue_time),
                 conversion = (double)(s.rows + s.cols) * (double)s.terms *
                              (double)((2 + s.is_guarded) * entry_size(s.precision) + planes) /
                              gpu->bandwidth;
    return (overheads[s.is_guarded].set_up + WAIT * (double)s.waits +
            (double)s.arriving / gpu->link + conversion + product / filled) /
           native_time(gpu, s);
}

static double worst_time(const struct machine *machine, struct product_shape s)
{
    double worst = machine->devices > 1 ? 0 : INFINITY;
    for (int d = 1; d < machine->devices; d++)
        worst =
            fmax(worst, machine->device[d].integer_rate > 0 ? emulated_time(&machine->device[d], s)
                                                            : INFINITY);
    return worst;
}

bool emulation_pays(const struct machine *machine, struct product_shape shape)
{
    return worst_time(machine, shape) < overheads[shape.is_guarded].margin;
}

bool emulation_pays_well(const struct machine *machine, struct product_shape shape)
{
    return worst_time(machine, shape) < 0.25;
}

/* Doubling a step speeds up the updates beyond it, and leaves those within it as they were. The
 * longer side of C adds as much to the work within as it does to the gain. */
int64_t paying_depth(const struct machine *machine, struct product_shape shape)
{
    const struct overheads *o = &overheads[shape.is_guarded];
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
            (gain - o->within_step * within) * native_time(&machine->device[1], shape) / depth;
        if (saved > most) {
            best = shape.terms;
            most = saved;
        }
    }
    return best;
}
