/* The plan of a call that is not made. */
#include "api/checks.h"
#include "scheduler/machine/thread_limit.h"
#include "scheduler/runtime/runtime.h"

int tegula_estimate(const char *routine, tegula_precision precision, int64_t m, int64_t n,
                    int64_t k, const void *a, tegula_plan *plan)
{
    struct call call;
    call_open(&call, NULL, "estimate");
    const struct family *family = routine ? family_of(routine) : NULL;
    call_require(&call, family, 1, "there is no estimate for \"%.64s\"", routine ? routine : "");
    const struct request request = {
        family,         check_precision(&call, 2, precision),  m, n, k, gpus_of(a),
        .blocks = true, .is_confined = !runtime_is_reachable()};
    check_sizes(&call, 3, m, n);
    check_size(&call, 5, "k", k);
    if (call_require(&call, plan, 7, "plan is NULL") && plan) {
        if (request.gpus || needs_machine(current_settings(), &request))
            runtime_foresee(&call.machine);
        else
            call.machine = hardware_model(&(struct hardware){.cpus = host_threads()});
        const struct plan p = plan_for(&call.machine, current_settings(), &request);
        const int gpus = p.on_gpus ? count_gpus(&p.machine) : 0;
        *plan = (tegula_plan){p.seconds,
                              p.lapack_seconds,
                              p.flops,
                              p.workspace,
                              p.tiles.mb,
                              p.tiles.nb,
                              gpus,
                              gpus > 0 && roomy_gpu(&p.machine, (double)p.gpu_bytes / gpus) != HOST,
                              leads_cusolver(&p, routine, &request, false),
                              leads_cusolver(&p, routine, &request, true)};
    }
    return call_close(&call);
}
