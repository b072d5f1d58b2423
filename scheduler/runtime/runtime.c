#include "scheduler/runtime/runtime.h"

#include "scheduler/base/address_space.h"
#include "scheduler/base/error.h"
#include "scheduler/base/fault.h"
#include "scheduler/base/process.h"
#include "scheduler/base/settings.h"
#include "scheduler/data/handle.h"
#include "scheduler/data/movers.h"
#include "scheduler/machine/affinity.h"
#include "scheduler/machine/thread_limit.h"
#include "scheduler/runtime/policy.h"
#include "scheduler/runtime/roles.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double IDLE_SECONDS = 0.5;
static const int64_t IDLE_POOL = 128 * MEBIBYTE;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t resting = PTHREAD_COND_INITIALIZER;
static struct hardware hardware;
static struct machine machine; /* as the workers found it when they woke */
static struct share share = WHOLE_NODE;
static void (*stop_dependent)(void);
static atomic_bool running;
static bool awake, has_trimmer;
static int users;
static int64_t rests;
static struct timespec idle_from; /* unless another call comes */
static const struct tracer *tracer;
static _Atomic(void (*)(void)) release_workers;
static _Thread_local int depth;
static _Thread_local void *callers_context;

/* As the limits are now. */
static void limit(struct machine *m, const struct hardware *h)
{
    const int64_t cap = setting(SETTING_GPU_MEMORY);
    m->device[HOST].workers = within_thread_limits(m->device[HOST].workers);
    for (int d = 1; d < m->devices; d++) {
        const struct gpu *gpu = &h->gpu[d - 1];
        const int64_t fair =
            gpu->ranks > 1 ? (gpu->memory - gpu->memory / 10) / gpu->ranks : gpu->memory;
        m->device[d].limit = cap == AUTOMATIC ? fair : min64(fair, cap * MEBIBYTE);
        m->device[d].capacity = min64(m->device[d].capacity, m->device[d].limit);
    }
}

static void set_room(struct device_model *gpu, int64_t room)
{
    gpu->capacity = max64(0, room);
    gpu->workers = room >= 0;
    gpu->held = gpu_memory_held(gpu->ordinal);
}

static void wake(void)
{
    if (awake)
        return;
    machine = hardware_model(&hardware);
    limit(&machine, &hardware);
    for (struct device_model *gpu = machine.device + 1; gpu < machine.device + machine.devices;
         gpu++)
        set_room(gpu, gpu_memory_budget(gpu->ordinal, gpu->limit));
    policy_wake(&machine);
    awake = true;
}

static void put_to_sleep(void)
{
    if (!awake)
        return;
    policy_rest();
    awake = false;
}

static void *current_context(void)
{
    return hardware.gpus > 0 ? gpu_context() : NULL;
}

static void restore_context(void *context)
{
    if (hardware.gpus > 0)
        gpu_restore(context);
}

static void look_for_resets(void)
{
    for (int g = 0; g < hardware.gpus; g++)
        gpu_memory_check(hardware.gpu[g].ordinal);
}

/* Calls that follow each other find the pool full. After a pause its memory goes back. Nothing
 * wakes this thread, since that would cost each call some microseconds. */
static void *trim_when_idle(void *unused)
{
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    gpu_ignore_captures();
    pthread_mutex_lock(&lock);
    for (int64_t seen = -1; seen != rests && users == 0;) {
        const struct timespec deadline = idle_from;
        for (seen = rests; pthread_cond_timedwait(&never, &lock, &deadline) == 0;)
            ;
    }
    if (running && users == 0 && !process_is_exiting()) {
        look_for_resets();
        for (int g = 0; g < hardware.gpus && !fault_lasting(); g++)
            gpu_memory_trim(hardware.gpu[g].ordinal, IDLE_POOL);
    }
    has_trimmer = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

static void rest(void)
{
    bool holds_much = false;
    put_to_sleep();
    const int64_t cap = setting(SETTING_GPU_MEMORY);
    for (int g = 0; g < hardware.gpus; g++)
        holds_much |= gpu_memory_rest(hardware.gpu[g].ordinal,
                                      cap == AUTOMATIC ? INT64_MAX : cap * MEBIBYTE) > IDLE_POOL;
    rests++;
    idle_from = deadline_in(IDLE_SECONDS);
    pthread_t trimmer = 0;
    if (holds_much && !has_trimmer && pthread_create(&trimmer, NULL, trim_when_idle, NULL) == 0)
        has_trimmer = pthread_detach(trimmer) == 0;
    pthread_cond_broadcast(&resting);
}

static int stop(void)
{
    void *context = current_context();
    look_for_resets();
    wake();
    const unsigned mark = fault_mark();
    datum_unregister_all(!process_is_exiting());
    const int lost = fault_check(mark);
    if (fault_lasting()) /* for the sequences that are waited for later */
        fault_report(fault_lasting());
    if (stop_dependent)
        stop_dependent();
    stop_dependent = NULL;
    if (release_workers && !process_is_exiting()) /* the libraries may be gone by then */
        release_workers();
    const int status = workers_stop(&hardware, tracer);
    put_to_sleep();
    restore_context(context);
    running = false;
    return status ? status : lost;
}

/* Workers must be out of CUDA before its own exit handler runs. The application's arrays may be
 * gone by now, so nothing more is computed and nothing goes home. */
static void before_exit(void)
{
    if (!runtime_is_reachable())
        return;
    process_mark_exiting();
    const struct timespec deadline = deadline_in(EXIT_PATIENCE);
    if (pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    while (users > 0 && pthread_cond_timedwait(&resting, &lock, &deadline) == 0)
        ;
    if (running && users == 0 && tracer->is_on() && !stop_dependent)
        stop();
    pthread_mutex_unlock(&lock);
}

static void install_hooks(void)
{
    pthread_atfork(NULL, NULL, process_mark_forked);
    atexit(before_exit);
}

static int check_room(int threads)
{
    return can_map(threads * WORKER_ADDRESS_SPACE)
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
    fault_forget(); /* a GPU that has failed is not among these */
    if (hardware.cpus + hardware.gpus == 0)
        return set_error(TEGULA_ERROR_SETTING, "cpus (TEGULA_CPUS) is 0, and no GPU can be used");
    if ((status = check_room(2 + hardware.gpus)))
        return status;
    void *context = current_context();
    const cpu_set_t callers_cpus = bind_to_job(); /* which new threads inherit */
    status = workers_start(&hardware, tracer);
    bind_to(callers_cpus);
    restore_context(context);
    pthread_once(&hooks, install_hooks);
    running = !status;
    settings_freeze(running);
    return status;
}

static int refuse_unreachable(void)
{
    return set_error(TEGULA_ERROR_STATE, "the runtime cannot be used %s",
                     process_is_forked()    ? "in a forked child of the process that started it"
                     : process_is_exiting() ? "while the process exits"
                                            : "from a tile function");
}

int runtime_enter(void)
{
    if (!runtime_is_reachable())
        return refuse_unreachable();
    if (depth > 0) {
        depth++;
        return 0;
    }
    pthread_mutex_lock(&lock);
    const int status = running ? check_room(1) : start();
    if (!status) {
        depth = 1;
        callers_context = current_context();
        look_for_resets();
        users++;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void runtime_wake(void)
{
    pthread_mutex_lock(&lock);
    wake();
    pthread_mutex_unlock(&lock);
}

int runtime_enter_awake(void)
{
    const int status = runtime_enter();
    if (!status)
        runtime_wake();
    return status;
}

void runtime_leave(void)
{
    if (--depth > 0)
        return;
    restore_context(callers_context);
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
        return process_is_forked() || process_is_exiting() ? 0 : refuse_unreachable();
    pthread_mutex_lock(&lock);
    int status = stop_dependent && !with_dependent
                     ? set_error(TEGULA_ERROR_STATE,
                                 "the ranks still work together: call tegula_mpi_finalize")
                     : 0;
    while (!status && users > 0)
        pthread_cond_wait(&resting, &lock);
    if (!status) {
        status = running ? stop() : 0;
        movers_stop();
        settings_freeze(false);
        fault_forget();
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

bool runtime_is_running(void)
{
    return running;
}

bool runtime_is_reachable(void)
{
    return !process_is_forked() && !process_is_exiting() && !is_inside_task();
}

const struct hardware *runtime_hardware(void)
{
    return &hardware;
}

void runtime_survey(struct machine *found, int64_t needed)
{
    pthread_mutex_lock(&lock);
    const bool is_budgeted = awake;
    *found = is_budgeted ? machine : hardware_model(&hardware);
    pthread_mutex_unlock(&lock);
    found->is_shared = workers_are_shared();
    limit(found, &hardware);
    FOR_GPUS(d, found) {
        struct device_model *gpu = &found->device[d];
        set_room(gpu, is_budgeted ? min64(gpu->capacity, gpu_memory_capacity(gpu->ordinal))
                                  : gpu_memory_room_for(gpu->ordinal, gpu->limit, needed));
    }
}

void runtime_foresee(struct machine *found)
{
    struct hardware probed;
    if (running && runtime_enter() == 0) {
        runtime_survey(found, INT64_MAX);
        runtime_leave();
    } else {
        runtime_describe(&probed);
        *found = hardware_model(&probed);
        limit(found, &probed);
    }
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

void runtime_set_tracer(const struct tracer *given)
{
    tracer = given;
}

unsigned runtime_kernel_color(const char *name)
{
    return tracer->color(name);
}
