#include "scheduler/machine/hardware.h"

#include "blas/library.h"
#include "scheduler/base/address_space.h"
#include "scheduler/base/settings.h"
#include "scheduler/machine/host.h"
#include "scheduler/machine/thread_limit.h"

#include <math.h>
#include <starpu_config.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void report(struct hardware *h, const char *format,
                                                         ...)
{
    const size_t used = strlen(h->report);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(h->report + used, sizeof h->report - used, format, arguments);
    va_end(arguments);
}

static double gibibytes(int64_t bytes)
{
    return (double)bytes / (double)(1024 * MEBIBYTE);
}

static void probe_gpus(struct hardware *h, struct share share)
{
    const int64_t wanted = setting(SETTING_GPUS) == AUTOMATIC ? MAX_GPUS : setting(SETTING_GPUS);
    const char *why_none = "the gpus setting is 0";
    const int found = wanted > 0 ? gpu_count(&why_none) : 0,
              reachable = (int)min64(MAX_GPUS, STARPU_MAXCUDADEVS);
    if (found == 0)
        report(h, "GPU: none in use: %s\n", why_none ? why_none : "none is visible");
    for (int ordinal = 0; ordinal < found; ordinal++) {
        if (ordinal >= reachable) {
            report(h,
                   "GPU %d: not used: this build reaches the first %d (see CUDA_VISIBLE_DEVICES)\n",
                   ordinal, reachable);
            continue;
        }
        if (h->gpus >= wanted) {
            report(h, "GPU %d: not used: the limit is %d\n", ordinal, h->gpus);
            continue;
        }
        const int ranks = share_of_gpu(share, ordinal, (int)min64(found, reachable));
        if (ranks == 0) {
            report(h, "GPU %d: not used: it is left to another rank\n", ordinal);
            continue;
        }
        struct gpu *gpu = &h->gpu[h->gpus];
        const char *problem = gpu_probe(ordinal, gpu);
        report(h, "GPU %d: %s, %.1f GiB%s%s\n", ordinal, gpu->name, gibibytes(gpu->memory),
               problem ? ", not used: " : "", problem ? problem : "");
        gpu->ranks = ranks;
        h->gpus += !problem;
    }
    if (h->gpus > 0)
        gpu_describe_libraries(strchr(h->report, '\0'), sizeof h->report - strlen(h->report));
}

/* A GPU goes by its slowest link. */
static void probe_links(struct hardware *h)
{
    for (struct gpu *gpu = h->gpu; gpu < h->gpu + h->gpus && h->gpus > 1; gpu++) {
        gpu->model.peer_link = INFINITY;
        for (const struct gpu *peer = h->gpu; peer < h->gpu + h->gpus; peer++)
            if (peer != gpu)
                gpu->model.peer_link =
                    fmin(gpu->model.peer_link, gpu_peer_link(gpu, peer->ordinal));
    }
}

void hardware_probe(struct hardware *hardware, struct share share)
{
    *hardware = (struct hardware){0};
    host_share_cpus(share.cpus);
    probe_gpus(hardware, share);
    probe_links(hardware);
    const int available = host_cpus();
    /* The thread that drives a GPU keeps one core busy. */
    hardware->cpus = (int)(setting(SETTING_CPUS) == AUTOMATIC
                               ? max64(1, min64(within_variables(available) - hardware->gpus,
                                                tegula_blas_most_callers()))
                               : setting(SETTING_CPUS));
    while (hardware->cpus > 1 && !can_map((1 + hardware->cpus) * WORKER_ADDRESS_SPACE))
        hardware->cpus--;
    report(hardware, "CPU: %d cores available, %d workers, %.1f GiB\n", available, hardware->cpus,
           gibibytes(host_memory()));
    const int callers = tegula_blas_most_callers();
    report(hardware, "BLAS: %s", tegula_blas_description());
    if (callers < available)
        report(hardware, "; only %d of the %d cores can use it at once", callers, available);
    report(hardware, "\n");
}

struct machine hardware_model(const struct hardware *hardware)
{
    const double rate = host_core_rate();
    struct machine machine = {.devices = 1 + hardware->gpus,
                              .blas_threads = tegula_blas_most_threads()};
    machine.device[HOST] = (struct device_model){.workers = hardware->cpus,
                                                 .rate = {rate, 2 * rate},
                                                 .bandwidth = 5e9,
                                                 .link = 25e9,
                                                 .overhead = 2e-6};
    for (int g = 0; g < hardware->gpus; g++)
        machine.device[1 + g] = hardware->gpu[g].model;
    return machine;
}

int hardware_gpu_index(const struct hardware *hardware, int ordinal)
{
    for (int g = 0; g < hardware->gpus; g++)
        if (hardware->gpu[g].ordinal == ordinal)
            return g;
    return -1;
}
