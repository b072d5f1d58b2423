#include "scheduler/policy.h"

#include "scheduler/residency.h"
#include "scheduler/workers.h"

#include <pthread.h>
#include <starpu.h>
#include <starpu_scheduler.h>
#include <stdatomic.h>

/* A GPU looks this far down its queue for a task whose tiles have arrived, and fetches those of the
 * others, up to a part of its memory and a few tens of milliseconds of the link. */
enum { LOOK_AHEAD = 32, PREFETCH_PART = 8 };
/* This part of its memory is left for the tiles that stream past a band. */
enum { STREAMING_PART = 3 };
static const int64_t PREFETCH_BYTES = 512 * MEBIBYTE;

static const double SPIN_SECONDS = 200e-6, NAP_SECONDS = 0.2;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_for_cpu = PTHREAD_COND_INITIALIZER, woken = PTHREAD_COND_INITIALIZER;
static struct machine machine;
static struct ready_queue queues[MAX_DEVICES][LANES], running[MAX_DEVICES];
static double backlog[MAX_DEVICES];
static int64_t bytes_in_flight[MAX_DEVICES];
static struct {
    int jobs;
    double load, idle_since;
} workers[STARPU_NMAXWORKERS];
static _Atomic int64_t bytes_sent_ahead;
static atomic_int ready;
static atomic_bool awake, stopping;

/* Tasks of an application that joined our StarPU. We cannot tell when it is done with it. */
static struct starpu_task_list foreign;
static atomic_bool has_guest;

static void (*adjust_machine)(struct machine *);
static int (*choose_device)(int64_t);

static struct job *job_at(struct queue_node *node)
{
    return (struct job *)node;
}

static enum lane lane_for(const struct job *job)
{
    return job->demand.class == UPDATE ? BULK : URGENT;
}

static struct ready_queue *queue_of(const struct job *job)
{
    return &queues[job->device][job->device == HOST ? BULK : lane_for(job)];
}

static int64_t missing_bytes(struct starpu_task *task, int device)
{
    int64_t bytes = 0;
    for (int b = 0; b < task->nbuffers; b++) {
        starpu_data_handle_t handle = STARPU_TASK_GET_HANDLE(task, b);
        int valid = 0;
        starpu_data_query_status(handle, (int)memory_node_of_device(device), NULL, &valid, NULL);
        if (!valid && STARPU_TASK_GET_MODE(task, b) & STARPU_R)
            bytes += (int64_t)starpu_data_get_size(handle);
    }
    return bytes;
}

static void choose_queue(struct job *job)
{
    for (int d = 0; d < machine.devices && machine.devices > 1; d++)
        job->demand.missing[d] = missing_bytes(job->task, d);
    const bool chosen = choose_device && job->demand.class != HOST_ONLY;
    job->device = chosen ? choose_device(job->node.key.serial) : HOST;
    if (!chosen ||
        (job->device != HOST && job->demand.footprint > machine.device[job->device].capacity))
        job->device = place(&machine, &job->demand, backlog);
    job->run_time = run_time(&machine, &job->demand, job->device);
}

static bool may_steal(struct job *job, int thief)
{
    if (choose_device || job->prefetched || job->device == thief)
        return false;
    job->demand.missing[thief] = missing_bytes(job->task, thief);
    return should_steal(&machine, &job->demand, backlog, job->device, thief);
}

static int push(struct starpu_task *task)
{
    struct job *job = job_of(task);
    starpu_worker_relax_on();
    pthread_mutex_lock(&lock);
    if (job) {
        choose_queue(job);
        queue_insert(queue_of(job), &job->node);
        backlog[job->device] += job->run_time;
        if (job->device == HOST || may_steal(job, HOST))
            pthread_cond_signal(&work_for_cpu);
    } else {
        starpu_task_list_push_back(&foreign, task);
        has_guest = true;
        pthread_cond_broadcast(&work_for_cpu);
        pthread_cond_broadcast(&woken);
    }
    ready++;
    starpu_push_task_end(task);
    pthread_mutex_unlock(&lock);
    starpu_worker_relax_off();
    return 0;
}

static struct starpu_task *hand_out(struct job *job, int worker)
{
    queue_remove(queue_of(job), &job->node);
    const struct ready_queue *lanes = queues[job->device];
    backlog[job->device] =
        lanes[BULK].root || lanes[URGENT].root ? backlog[job->device] - job->run_time : 0;
    ready--;
    job->worker = worker;
    job->device = worker_role(worker).device;
    queue_insert(&running[job->device], &job->node);
    bytes_in_flight[job->device] += job->demand.footprint;
    workers[worker].jobs++;
    workers[worker].load += job->run_time;
    return job->task;
}

void policy_retire(struct job *job)
{
    if (job->worker < 0)
        return;
    pthread_mutex_lock(&lock);
    queue_remove(&running[job->device], &job->node);
    bytes_in_flight[job->device] -= job->demand.footprint;
    workers[job->worker].load =
        --workers[job->worker].jobs ? workers[job->worker].load - job->run_time : 0;
    pthread_mutex_unlock(&lock);
}

static struct job *steal(struct worker_role thief)
{
    for (int owner = 0; owner < machine.devices; owner++) {
        for (int lane = 0; lane < LANES; lane++) {
            struct job *job = job_at(queues[owner][lane].last);
            if (job && (thief.device == HOST || lane_for(job) == thief.lane) &&
                may_steal(job, thief.device))
                return job;
        }
    }
    return NULL;
}

static struct starpu_task *take_foreign(int worker)
{
    for (struct starpu_task *task = starpu_task_list_begin(&foreign); task;
         task = starpu_task_list_next(task)) {
        if (starpu_worker_can_execute_task((unsigned)worker, task, 0)) {
            starpu_task_list_erase(&foreign, task);
            ready--;
            return task;
        }
    }
    return NULL;
}

static struct starpu_task *take_for_cpu(int worker)
{
    struct job *job = job_at(queues[HOST][BULK].first);
    if (!job)
        job = steal(worker_role(worker));
    return job ? hand_out(job, worker) : take_foreign(worker);
}

static struct starpu_task *pop_for_cpu(int worker)
{
    const double now = seconds_now();
    if (workers[worker].idle_since == 0)
        workers[worker].idle_since = now;
    const bool sleepy = now - workers[worker].idle_since > SPIN_SECONDS;
    if (!sleepy && ready == 0)
        return NULL;
    pthread_mutex_lock(&lock);
    struct starpu_task *task = take_for_cpu(worker);
    if (!task && sleepy && !stopping) {
        const struct timespec deadline = deadline_in(NAP_SECONDS);
        pthread_cond_timedwait(&work_for_cpu, &lock, &deadline);
    }
    if (task && ready > 0)
        pthread_cond_signal(&work_for_cpu);
    pthread_mutex_unlock(&lock);
    if (task)
        workers[worker].idle_since = 0;
    return task;
}

/* A stream runs its tasks in order, so a second task goes to the one that will be free first. */
static bool is_least_loaded(int worker, struct worker_role role)
{
    for (int other = 0; other < worker_count(); other++) {
        const struct worker_role peer = worker_role(other);
        if (peer.device == role.device && peer.lane == role.lane &&
            workers[other].load < workers[worker].load)
            return false;
    }
    return true;
}

struct prefetches {
    int count;
    struct job *jobs[LOOK_AHEAD];
};

static struct queue_key most_urgent(int device)
{
    const struct queue_node *firsts[] = {queues[device][BULK].first, queues[device][URGENT].first,
                                         running[device].first};
    struct queue_key key = {.call = INT64_MAX};
    for (int q = 0; q < COUNT_OF(firsts); q++)
        key = firsts[q] && key_follows(key, firsts[q]->key) ? firsts[q]->key : key;
    return key;
}

/* Jobs of later bands may fetch tiles only into the memory that the current band leaves over. */
static struct job *choose_for_gpu(struct worker_role role, struct queue_key front,
                                  int64_t committed, struct prefetches *prefetches)
{
    const int64_t capacity = machine.device[role.device].capacity;

    int64_t allowance = min64(PREFETCH_BYTES, capacity / PREFETCH_PART),
            spare = capacity - capacity / STREAMING_PART - committed;
    struct job *job = job_at(queues[role.device][role.lane].first), *first = NULL, *arrived = NULL;
    if (!job)
        return steal(role);
    for (int seen = 0; job && seen < LOOK_AHEAD; seen++, job = job_at(job->node.next)) {
        const int64_t missing = missing_bytes(job->task, role.device);
        spare -= missing;
        if (missing > 0 && spare < 0 && is_in_later_band(job->node.key, front))
            continue;
        first = first ? first : job;
        if (missing == 0 && !arrived) {
            arrived = job;
        } else if (missing > 0 && allowance > 0 && !job->prefetched) {
            job->prefetched = true;
            prefetches->jobs[prefetches->count++] = job;
        }
        allowance -= missing;
    }
    return arrived ? arrived : first;
}

/* Streams that each hold part of their tiles and wait for room for the rest would wait forever. */
static bool fits_beside_others(const struct job *job, int device)
{
    return bytes_in_flight[device] == 0 ||
           bytes_in_flight[device] + job->demand.footprint <= machine.device[device].capacity;
}

static struct starpu_task *pop_for_gpu(int worker, struct worker_role role)
{
    if (ready == 0 && (awake || has_guest))
        return NULL;
    struct prefetches prefetches = {0};
    struct device_model *gpu = &machine.device[role.device];
    static _Thread_local struct queue_key front; /* as of the last look */
    const int64_t committed = ready > 0 ? residency_review(role.device, front) : 0;
    pthread_mutex_lock(&lock);
    gpu->capacity = min64(gpu->capacity, gpu_memory_capacity(ordinal_of_device(role.device)));
    front = most_urgent(role.device);
    struct job *job = ready > 0 && is_least_loaded(worker, role)
                          ? choose_for_gpu(role, front, committed, &prefetches)
                          : NULL;
    job = job && fits_beside_others(job, role.device) ? job : NULL;
    struct starpu_task *task = job ? hand_out(job, worker) : take_foreign(worker);
    if (!awake && !has_guest) {
        const struct timespec deadline = deadline_in(NAP_SECONDS);
        pthread_cond_timedwait(&woken, &lock, &deadline);
    }
    pthread_mutex_unlock(&lock);

    if (job)
        residency_note(job, role.device);
    /* They are still there: only this thread can take a prefetched job. */
    for (int p = 0; p < prefetches.count; p++) {
        if (prefetches.jobs[p] != job) {
            residency_note(prefetches.jobs[p], role.device);
            starpu_prefetch_task_input_on_node(prefetches.jobs[p]->task,
                                               memory_node_of_device(role.device));
        }
    }
    return task;
}

static struct starpu_task *pop(unsigned context)
{
    (void)context;
    const int worker = starpu_worker_get_id();
    starpu_worker_relax_on();
    struct starpu_task *task = starpu_worker_get_type(worker) == STARPU_CPU_WORKER
                                   ? pop_for_cpu(worker)
                                   : pop_for_gpu(worker, worker_role(worker));
    starpu_worker_relax_off();
    return task;
}

static void reset(unsigned context)
{
    (void)context;
    starpu_task_list_init(&foreign);
    has_guest = stopping = false;
}

struct starpu_sched_policy *policy_for_starpu(void)
{
    static struct starpu_sched_policy policy = {
        .init_sched = reset,
        .deinit_sched = reset,
        .push_task = push,
        .pop_task = pop,
        .prefetches = 1,
        .policy_name = "tegula",
        .policy_description = "priority queues filled by an analytic cost model",
        .worker_type = STARPU_WORKER_LIST,
    };
    return &policy;
}

void policy_wake(const struct machine *model)
{
    pthread_mutex_lock(&lock);
    machine = *model;
    if (adjust_machine)
        adjust_machine(&machine);
    bytes_sent_ahead = 0;
    awake = true;
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&lock);
}

void policy_rest(void)
{
    awake = false;
}

const struct machine *policy_machine(void)
{
    return &machine;
}

bool policy_cores_are_busy(void)
{
    pthread_mutex_lock(&lock);
    const bool busy = queues[HOST][BULK].first;
    pthread_mutex_unlock(&lock);
    return busy;
}

void policy_rouse_all(void)
{
    pthread_mutex_lock(&lock);
    stopping = true;
    pthread_cond_broadcast(&work_for_cpu);
    pthread_mutex_unlock(&lock);
}

/* A small problem cannot hide the first fetch of each tile behind other work. */
void policy_anticipate(const struct job *job, const struct use *uses)
{
    if (machine.devices != 2 || choose_device || workers_are_shared() ||
        place(&machine, &job->demand, (double[2]){0}) == HOST)
        return;
    for (int u = 0;
         u < job->claim_count &&
         bytes_sent_ahead < min64(PREFETCH_BYTES, machine.device[1].capacity / PREFETCH_PART);
         u++) {
        struct datum *datum = uses[u].datum;
        if (!datum->handle && uses[u].access & READ && datum->home.memory.kind != GPU_MEMORY) {
            bytes_sent_ahead += buffer_bytes(&datum->home);
            starpu_data_idle_prefetch_on_node(datum_handle(datum), memory_node_of_device(1), true);
        }
    }
}

bool policy_place_alone(struct job *job)
{
    pthread_mutex_lock(&lock);
    choose_queue(job);
    pthread_mutex_unlock(&lock);
    return job->device != HOST || starpu_cpu_worker_get_count() > 0;
}

void policy_override(void (*adjust)(struct machine *), int (*choose)(int64_t serial))
{
    pthread_mutex_lock(&lock);
    adjust_machine = adjust;
    choose_device = choose;
    pthread_mutex_unlock(&lock);
}
