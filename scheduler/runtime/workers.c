#include "scheduler/runtime/workers.h"

#include "scheduler/base/error.h"
#include "scheduler/base/settings.h"
#include "scheduler/data/gpu_transfer.h"
#include "scheduler/data/nodes.h"
#include "scheduler/data/release.h"
#include "scheduler/runtime/bus_files.h"
#include "scheduler/runtime/cuda_guard.h"
#include "scheduler/runtime/policy.h"
#include "scheduler/runtime/roles.h"
#include "scheduler/runtime/stream_set.h"
#include "scheduler/runtime/worker_streams.h"

#include <starpu.h>
#include <stdio.h>
#include <string.h>

static void override_variables(struct environment *environment)
{
    static const char *const variables[][2] = {
        {"STARPU_SILENT", "1"},
        {"STARPU_HOSTNAME", BUS_HOST_NAME},
        {"STARPU_WORKERS_NOBIND", "1"},        /* or processes on one node pick the same cores */
        {"STARPU_MINIMUM_CLEAN_BUFFERS", "0"}, /* tiles go home when we say so */
        {"STARPU_TARGET_CLEAN_BUFFERS", "0"},
        /* hwloc's search for devices is slow and unused. Our StarPU takes the first, and others the
           second. */
        {"STARPU_HWLOC_NO_IO", "1"},
        {"HWLOC_COMPONENTS", "-gl,-opencl,-levelzero,-rsmi,-cuda,-nvml,-pci"},
        /* Meant for other programs, these would undo our guards. */
        {"STARPU_SCHED", NULL},
        {"STARPU_MPI_HOSTNAMES", NULL},
        {"STARPU_HWLOC_INPUT", NULL},
        {"STARPU_USE_NUMA", NULL},
        {"STARPU_WORKERS_CUDAID", NULL},
        {"STARPU_CUDA_THREAD_PER_WORKER", NULL},
        {"STARPU_CUDA_THREAD_PER_DEV", NULL},
        {"STARPU_MAIN_THREAD_BIND", NULL},
    };
    environment_override_all(environment, variables, COUNT_OF(variables));
    char streams[16];
    snprintf(streams, sizeof streams, "%d", LANES * STREAMS_PER_LANE);
    environment_override(environment, "STARPU_NWORKER_PER_CUDA", streams);
}

static int initialize(const struct hardware *hardware)
{
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    starpu_conf_noworker(&conf);
    conf.precedence_over_environment_variables = 1;
    conf.catch_signals = conf.bus_calibrate = conf.calibrate = conf.enable_map = 0;
    conf.reserve_ncpus = 0;
    conf.sched_policy = policy_for_starpu();
    /* One CPU worker always exists, for the tasks that no GPU can take. */
    const int room = STARPU_NMAXWORKERS - hardware->gpus * LANES * STREAMS_PER_LANE;
    conf.ncpus = (int)max64(1, min64(hardware->cpus, min64(room, STARPU_MAXCPUS)));
    conf.ncuda = hardware->gpus;
    conf.use_explicit_workers_cuda_gpuid = 1;
    for (int g = 0; g < STARPU_NMAXWORKERS && hardware->gpus > 0; g++)
        conf.workers_cuda_gpuid[g] = (unsigned)hardware->gpu[g % hardware->gpus].ordinal;
    const int error = starpu_init(&conf);
    return error ? set_error(TEGULA_ERROR_SYSTEM, "StarPU did not start: %s", strerror(-error)) : 0;
}

static int start_own(const struct hardware *hardware, const struct tracer *tracer)
{
    struct environment environment = {0};
    char folder[BUS_FOLDER_SIZE];
    override_variables(&environment);
    int status = tracer->begin(&environment);
    if (!status)
        status = bus_files_write(folder, cuda_guard_begin(hardware->gpus > 0));
    if (!status) {
        environment_override(&environment, "STARPU_PERF_MODEL_DIR", folder);
        if (!(status = environment_apply(&environment)))
            status = initialize(hardware);
        bus_files_remove(folder);
    }
    environment_restore(&environment);
    if (status) {
        cuda_guard_end();
        tracer->end(false);
    }
    return status;
}

static void keep_driven_gpus(struct hardware *hardware)
{
    int kept = 0;
    for (int g = 0; g < hardware->gpus; g++)
        if (starpu_worker_get_by_devid(STARPU_CUDA_WORKER, hardware->gpu[g].ordinal) >= 0)
            hardware->gpu[kept++] = hardware->gpu[g];
    hardware->gpus = kept;
}

static bool open_gpus(const struct hardware *hardware)
{
    bool opened = true;
    for (int worker = 0; worker < worker_count(); worker++) {
        const struct worker_role role = worker_role(worker);
        if (role.device > HOST)
            opened =
                opened && worker_stream_open(worker, ordinal_of_device(role.device), role.lane);
    }
    for (int g = 0; g < hardware->gpus; g++)
        opened = opened && gpu_memory_open(hardware->gpu[g].ordinal);
    for (int g = 0; g < hardware->gpus && opened; g++)
        for (int peer = 0; peer < hardware->gpus && hardware->gpu[g].model.peer_link > 0; peer++)
            if (peer != g)
                gpu_memory_open_to(hardware->gpu[g].ordinal, hardware->gpu[peer].ordinal);
    return opened;
}

int workers_start(struct hardware *hardware, const struct tracer *tracer)
{
    const bool shared = starpu_is_initialized();
    if (shared && *settings_text("trace"))
        return set_error(TEGULA_ERROR_SETTING, "a trace was asked for, but the application has "
                                               "started StarPU itself: use STARPU_FXT_TRACE");
    roles_clear();
    if (!shared)
        hardware->gpus =
            (int)min64(hardware->gpus, (STARPU_NMAXWORKERS - 1) / (LANES * STREAMS_PER_LANE));
    int status = shared ? starpu_init(NULL) : start_own(hardware, tracer);
    if (status)
        return status;
    keep_driven_gpus(hardware);
    roles_assign(hardware, shared);
    status = open_gpus(hardware) ? release_thread_start()
                                 : set_error(TEGULA_ERROR_DEVICE,
                                             "a GPU's streams or memory pool could not be created");
    if (status)
        workers_stop(hardware, tracer);
    return status;
}

int workers_stop(const struct hardware *hardware, const struct tracer *tracer)
{
    release_thread_stop();
    policy_rouse_all();
    if (hardware->gpus > 0) /* or CUDA would give this thread a context on its first device */
        gpu_select(hardware->gpu[0].ordinal);
    starpu_shutdown();
    if (!starpu_is_initialized())
        cuda_guard_end();
    gpu_transfers_close();
    stream_sets_close();
    for (int worker = 0; worker < worker_count(); worker++)
        if (worker_role(worker).device > HOST)
            worker_stream_close(worker);
    for (int g = 0; g < hardware->gpus; g++)
        gpu_memory_close(hardware->gpu[g].ordinal);
    return tracer->end(true);
}
