#include "api/planning.h"

#include "scheduler/machine/thread_limit.h"
#include "scheduler/runtime/runtime.h"
#include "tiles/home.h"

struct settings current_settings(void)
{
    const int64_t emulation = setting(SETTING_EMULATION);
    return (struct settings){setting(SETTING_TILE),
                             emulation == AUTOMATIC ? EMULATE_IF_FASTER : emulation,
                             setting(SETTING_CPUS) == 0};
}

void add_operands(struct request *request, const struct call_operand operands[], int count,
                  bool iterates)
{
    for (int k = 0; k < count; k++) {
        const struct storage *s = operands[k].view.storage;
        const int64_t bytes = s->layout.rows * s->layout.cols * entry_size(s->layout.precision);
        *(s->needs_its_gpu ? &request->resident : &request->copied) += bytes;
        request->gpus |= s->needs_its_gpu ? s->gpus : 0;
        request->needs_workers |= s->blocks != NULL;
        if (iterates)
            continue;
        request->tiles.executor = max64(request->tiles.executor, s->layout.tiling.executor);
        if (!s->needs_its_gpu && !operands[k].borrowed)
            request->largest_kept = max64(request->largest_kept, bytes);
    }
}

/* Threads are not even counted for a call that is over before they could wake. */
void survey_cores(struct machine *machine, const struct request *request)
{
    enum { FEW_ENTRIES = 2000 };
    const double entries = (double)max64(request->m, request->k) *
                           (double)max64(request->n, request->k) * (double)max64(1, request->count);
    machine->devices = 1;
    machine->device[HOST] = (struct device_model){
        .workers = entries < FEW_ENTRIES || request->is_confined ? 1 : host_threads(),
        .rate = {1e10, 2e10},
        .bandwidth = 5e9};
}

/* Only a long call can afford a new look at the GPUs' memory in any case. */
void survey_machine(struct machine *machine, const struct request *request)
{
    const double LONG = 4e-3; /* seconds */
    runtime_survey(machine, 0);
    const struct plan guess = plan_for(machine, current_settings(), request);
    if (machine->devices > 1 &&
        (guess.seconds > LONG || guess.executor == STARPU || guess.gpu_bytes > MEBIBYTE))
        runtime_survey(machine, guess.seconds > LONG || guess.executor == STARPU ? INT64_MAX
                                                                                 : guess.gpu_bytes);
}

bool starpu_has_tiles(const struct call_operand operands[], int count)
{
    for (int k = 0; k < count; k++)
        if (!operands[k].borrowed && home_is_lent(operands[k].view))
            return true;
    return false;
}
