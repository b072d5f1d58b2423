#include "scheduler/model/refinement.h"

#include "scheduler/machine/cards.h"
#include "scheduler/model/emulation.h"

#include <math.h>

/* Cores never refine: factors in single precision are often full of subnormal numbers, which can
 * take them a hundred times as long. */
double saved_by_refinement(const struct machine *machine, struct settings settings,
                           const struct request *r)
{
    const double STEPS = 7, LEAST_SHARE = 0.15;
    if (!r->may_refine || is_single(r->precision) || r->ranks || r->k >= MOST_REFINED_COLUMNS ||
        settings.emulation == EMULATE_NEVER)
        return 0;
    const struct fit *fit = fit_of(machine);
    const double n = (double)r->n, parts = is_complex(r->precision) ? 4 : 1,
                 bytes = n * n * (double)entry_size(r->precision), flops = parts * cost_of(r).flops,
                 gain = splits_products(machine, settings.emulation, FLOAT) ? fit->split.gain : 1,
                 in_double = flops / (rate_of_gpus(machine, false) * fit->emulation_gain),
                 in_single = flops / (rate_of_gpus(machine, true) * gain);
    double step = 0;
    FOR_GPUS(d, machine) {
        const struct device_model *gpu = &machine->device[d];
        step = fmax(step, 1.5 * bytes / gpu->bandwidth + n * fit->substitution_latency +
                              4 * parts * n * n * (double)r->k / gpu->rate[0]);
    }
    const double saved = in_double - in_single - STEPS * step;
    return step > 0 && saved > LEAST_SHARE * in_double &&
                   (r->gpus ? 0.6 : 1.7) * bytes < (double)least_capacity(machine)
               ? saved
               : 0;
}
