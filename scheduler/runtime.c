#include "scheduler/runtime.h"

#include "scheduler/datum.h"
#include "scheduler/error.h"
#include "scheduler/host.h"
#include "scheduler/openblas.h"
#include "scheduler/policy.h"
#include "scheduler/settings.h"
#include "scheduler/submit.h"
#include "scheduler/trace/trace.h"
#include "scheduler/workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double EXIT_PATIENCE = 10; /* seconds */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t resting = PTHREAD_COND_INITIALIZER;
static struct hardware hardware;
static struct share share = WHOLE_NODE;
static void (*stop_dependent)(void);
static bool running;
static int users;
static atomic_bool forked, exiting;
static _Atomic(void (*)(void)) release_workers;
static _Thread_local int depth, callers_device;

static void wake(void)
{
    struct machine machine = hardware_model(&hardware);
    const int64_t cap = setting(SETTING_GPU_MEMORY);
    for (int g = 0; g < hardware.gpus; g++) {
        const struct gpu *gpu = &hardware.gpu[g];
        const int64_t fair =
            gpu->ranks > 1 ? (gpu->memory - gpu->memory / 10) / gpu->ranks : INT64_MAX;
        machine.device[1 + g].capacity =
            gpu_memory_budget(gpu->ordinal, cap == AUTOMATIC ? fair : min64(fair, cap * MEBIBYTE));
    }
    openblas_use_one_thread();
    policy_wake(&machine);
}

static void rest(void)
{
    policy_rest();
    openblas_restore_threads();
    for (int g = 0; g < hardware.gpus; g++)
        gpu_memory_trim(hardware.gpu[g].ordinal);
    pthread_cond_broadcast(&resting);
}

static int current_device(void)
{
    return hardware.gpus > 0 ? gpu_current() : -1;
}

static void restore_device(int ordinal)
{
    if (ordinal >= 0)
        gpu_select(ordinal);
}

static int stop(void)
{
    const int device = current_device();
    wake();
    datum_unregister_all(!exiting);
    if (stop_dependent)
        stop_dependent();
    stop_dependent = NULL;
    if (release_workers && !exiting) /* the libraries may be gone by then */
        release_workers();
    const int status = workers_stop();
    policy_rest();
    openblas_restore_threads();
    restore_device(device);
    running = false;
    return status;
}

/* Workers must be out of CUDA before its own exit handler runs. The application's arrays may be
 * gone by now, so nothing more is computed and nothing goes home. */
static void before_exit(void)
{
    if (!runtime_is_reachable())
        return;
    exiting = true;
    const struct timespec deadline = deadline_in(EXIT_PATIENCE);
    if (pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    while (users > 0 && pthread_cond_timedwait(&resting, &lock, &deadline) == 0)
        ;
    if (running && users == 0 && trace_is_on() && !stop_dependent)
        stop();
    pthread_mutex_unlock(&lock);
}

static void in_forked_child(void)
{
    forked = true;
}

static void install_hooks(void)
{
    pthread_atfork(NULL, NULL, in_forked_child);
    atexit(before_exit);
}

static int check_room(int threads)
{
    return host_can_map(threads * WORKER_ADDRESS_SPACE)
               ? 0
               : set_error(TEGULA_ERROR_MEMORY, "the limit on this process's memory (ulimit -v or "
                                                "-d) leaves no room for the runtime");
}

static int start(void)
{
    static pthread_once_t hooks = PTHREAD_ONCE_INIT;
    int status = settings_load();
    if (status)
        return status;
    hardware_probe(&hardware, share);
    if (hardware.cpus + hardware.gpus == 0)
        return set_error(TEGULA_ERROR_SETTING, "cpus (TEGULA_CPUS) is 0, and no GPU can be used");
    if ((status = check_room(2 + hardware.gpus)))
        return status;
    const int device = current_device();
    status = workers_start(&hardware);
    restore_device(device);
    pthread_once(&hooks, install_hooks);
    running = !status;
    settings_freeze(running);
    return status;
}

static int refuse_unreachable(void)
{
    return set_error(TEGULA_ERROR_STATE, "the runtime cannot be used %s",
                     forked    ? "in a forked child of the process that started it"
                     : exiting ? "while the process exits"
                               : "from a tile function");
}

int runtime_enter(void)
{
    if (depth > 0) {
        depth++;
        return 0;
    }
    if (!runtime_is_reachable())
        return refuse_unreachable();
    pthread_mutex_lock(&lock);
    const int status = running ? check_room(1) : start();
    if (!status) {
        depth = 1;
        callers_device = current_device();
        if (users++ == 0)
            wake();
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void runtime_leave(void)
{
    if (--depth > 0)
        return;
    restore_device(callers_device);
    runtime_let_go();
}

void runtime_hold(void)
{
    pthread_mutex_lock(&lock);
    users++;
    pthread_mutex_unlock(&lock);
}

void runtime_let_go(void)
{
    pthread_mutex_lock(&lock);
    if (--users == 0)
        rest();
    pthread_mutex_unlock(&lock);
}

static int finalize(bool with_dependent)
{
    if (!runtime_is_reachable())
        return forked || exiting ? 0 : refuse_unreachable();
    pthread_mutex_lock(&lock);
    int status = stop_dependent && !with_dependent
                     ? set_error(TEGULA_ERROR_STATE,
                                 "the ranks still work together: call tegula_mpi_finalize")
                     : 0;
    while (!status && users > 0)
        pthread_cond_wait(&resting, &lock);
    if (!status) {
        status = running ? stop() : 0;
        settings_freeze(false);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

int runtime_finalize(void)
{
    return finalize(false);
}

int runtime_release_dependent(void)
{
    return finalize(true);
}

void runtime_depend(void (*stop_first)(void))
{
    pthread_mutex_lock(&lock);
    stop_dependent = stop_first;
    pthread_mutex_unlock(&lock);
}

void runtime_set_share(struct share own)
{
    pthread_mutex_lock(&lock);
    share = own;
    pthread_mutex_unlock(&lock);
}

bool runtime_is_reachable(void)
{
    return !forked && !exiting && !is_inside_task();
}

const struct hardware *runtime_hardware(void)
{
    return &hardware;
}

void runtime_describe(struct hardware *description)
{
    if (!runtime_is_reachable()) {
        *description = hardware;
        return;
    }
    pthread_mutex_lock(&lock);
    if (running)
        *description = hardware;
    else
        hardware_probe(description, share);
    pthread_mutex_unlock(&lock);
}

void runtime_on_stop(void (*release)(void))
{
    release_workers = release;
}

bool runtime_is_exiting(void)
{
    return exiting;
}
