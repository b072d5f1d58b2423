#include "scheduler/workers.h"

#include "scheduler/bus_files.h"
#include "scheduler/environment.h"
#include "scheduler/error.h"
#include "scheduler/policy.h"
#include "scheduler/settings.h"
#include "scheduler/trace/trace.h"

#include <starpu.h>
#include <stdio.h>
#include <string.h>

static const struct hardware *chosen;
static struct worker_role roles[STARPU_NMAXWORKERS];
static unsigned memory_nodes[MAX_DEVICES];
static int count;
static bool shared;

static void override_variables(struct environment *environment)
{
    static const char *const variables[][2] = {
        {"STARPU_SILENT", "1"},
        {"STARPU_HOSTNAME", BUS_HOST_NAME},
        {"STARPU_WORKERS_NOBIND", "1"},        /* or processes on one node pick the same cores */
        {"STARPU_MINIMUM_CLEAN_BUFFERS", "0"}, /* tiles go home when we say so */
        {"STARPU_TARGET_CLEAN_BUFFERS", "0"},
        {"HWLOC_COMPONENTS", "-gl,-opencl,-levelzero,-rsmi,-cuda,-nvml,-pci"}, /* slow and unused */
        {"HWLOC_HIDE_ERRORS", "2"},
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

static int start_own(const struct hardware *hardware)
{
    struct environment environment = {0};
    char folder[BUS_FOLDER_SIZE];
    override_variables(&environment);
    int status = trace_begin(&environment);
    if (!status)
        status = bus_files_write(folder);
    if (!status) {
        environment_override(&environment, "STARPU_PERF_MODEL_DIR", folder);
        status = initialize(hardware);
        bus_files_remove(folder);
    }
    environment_restore(&environment);
    if (status)
        trace_end(false);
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

static bool assign_roles(void)
{
    bool opened = true;
    int streams[MAX_DEVICES] = {0};
    memory_nodes[HOST] = STARPU_MAIN_RAM;
    count = (int)min64(starpu_worker_get_count(), MAX_WORKERS);
    for (int worker = 0; worker < count; worker++) {
        const enum starpu_worker_archtype type = starpu_worker_get_type(worker);
        const int ordinal = starpu_worker_get_devid(worker);
        struct worker_role role = {type == STARPU_CPU_WORKER ? HOST : -1, BULK};
        if (type == STARPU_CUDA_WORKER)
            role.device = device_of_ordinal(ordinal);
        if (role.device > HOST) {
            role.lane = !shared && streams[role.device]++ >= STREAMS_PER_LANE ? URGENT : BULK;
            memory_nodes[role.device] = starpu_worker_get_memory_node((unsigned)worker);
            opened = opened && gpu_worker_open(worker, ordinal, role.lane == URGENT);
        }
        roles[worker] = role;
    }
    return opened;
}

int workers_start(struct hardware *hardware)
{
    chosen = hardware;
    shared = starpu_is_initialized();
    if (shared && *settings_text("trace"))
        return set_error(TEGULA_ERROR_SETTING, "a trace was asked for, but the application has "
                                               "started StarPU itself: use STARPU_FXT_TRACE");
    const int status = shared ? starpu_init(NULL) : start_own(hardware);
    if (status)
        return status;
    keep_driven_gpus(hardware);
    bool opened = assign_roles();
    for (int g = 0; g < hardware->gpus; g++)
        opened = opened && gpu_memory_open(hardware->gpu[g].ordinal);
    if (opened)
        return 0;
    workers_stop();
    return set_error(TEGULA_ERROR_DEVICE, "a GPU's streams or memory pool could not be created");
}

int workers_stop(void)
{
    policy_rouse_all();
    starpu_shutdown();
    gpu_transfers_close();
    for (int worker = 0; worker < count; worker++)
        if (roles[worker].device > HOST)
            gpu_worker_close(worker);
    for (int g = 0; g < chosen->gpus; g++)
        gpu_memory_close(chosen->gpu[g].ordinal);
    return trace_end(true);
}

bool workers_are_shared(void)
{
    return shared;
}

int worker_count(void)
{
    return count;
}

struct worker_role worker_role(int worker)
{
    return worker < count ? roles[worker] : (struct worker_role){-1, BULK};
}

unsigned memory_node_of_device(int device)
{
    return memory_nodes[device];
}

int ordinal_of_device(int device)
{
    return chosen->gpu[device - 1].ordinal;
}

int device_of_ordinal(int ordinal)
{
    const int index = hardware_gpu_index(chosen, ordinal);
    return index < 0 ? -1 : 1 + index;
}
