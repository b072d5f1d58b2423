#include "scheduler/runtime/policy.h"

#include "scheduler/data/handle.h"
#include "scheduler/data/nodes.h"
#include "scheduler/runtime/roles.h"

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
static struct machine machine; /* whose capacities may shrink, under the lock */
static struct fair_queue queues[MAX_DEVICES][LANES];
static struct ready_queue running[MAX_DEVICES];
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
static atomic_bool has_foreign_tasks;

static struct queued_job *job_at(struct queue_node *node)
{
    return (struct queued_job *)node;
}

/* NULL for a task that the application submitted to StarPU itself. */
static struct queued_job *job_of(const struct starpu_task *task)
{
    return task->cl && task->cl->can_execute == policy_allows ? task->cl_arg : NULL;
}

int policy_allows(unsigned worker, struct starpu_task *task, unsigned implementation)
{
    (void)implementation;
    return !workers_are_shared() || worker_role((int)worker).device == job_of(task)->device;
}

static enum lane lane_of(const struct queued_job *job)
{
    return job->device == HOST ? BULK : job->type->lane;
}

static struct fair_queue *queue_of(const struct queued_job *job)
{
    return &queues[job->device][lane_of(job)];
}

static struct fair_member *member_of(const struct queued_job *job)
{
    return &job->ready[job->device][lane_of(job)];
}

static struct queued_job *next_in(int device, enum lane lane)
{
    const struct ready_queue *queue = fair_next(&queues[device][lane]);
    return queue ? job_at(queue->first) : NULL;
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

/* Of the tiles that a task lacks there, those that another GPU has. */
static int64_t nearby_bytes(struct starpu_task *task, int device)
{
    int64_t bytes = 0;
    for (int b = 0; b < task->nbuffers && machine.device[device].peer_link > 0; b++) {
        starpu_data_handle_t handle = STARPU_TASK_GET_HANDLE(task, b);
        unsigned holders = 0;
        for (int d = 1, valid = 0; d < machine.devices; holders |= (unsigned)!!valid << d++)
            starpu_data_query_status(handle, (int)memory_node_of_device(d), NULL, &valid, NULL);
        if (holders && !(holders >> device & 1) && STARPU_TASK_GET_MODE(task, b) & STARPU_R)
            bytes += (int64_t)starpu_data_get_size(handle);
    }
    return bytes;
}

static void find_inputs(struct queued_job *job, int device)
{
    job->demand.missing[device] = missing_bytes(job->task, device);
    job->demand.nearby[device] = nearby_bytes(job->task, device);
}

static void choose_queue(struct queued_job *job)
{
    for (int d = 0; d < machine.devices && machine.devices > 1; d++)
        find_inputs(job, d);
    job->device = place(&machine, &job->demand, backlog);
    job->run_time = run_time(&machine, &job->demand, job->device);
}

static bool may_steal(struct queued_job *job, int thief)
{
    if (job->prefetched || job->device == thief)
        return false;
    find_inputs(job, thief);
    return should_steal(&machine, &job->demand, backlog, job->device, thief);
}

static int push(struct starpu_task *task)
{
    struct queued_job *job = job_of(task);
    starpu_worker_relax_on();
    pthread_mutex_lock(&lock);
    if (job) {
        choose_queue(job);
        fair_insert(queue_of(job), member_of(job), &job->node);
        backlog[job->device] += job->run_time;
        if (job->device == HOST || may_steal(job, HOST))
            pthread_cond_signal(&work_for_cpu);
    } else {
        starpu_task_list_push_back(&foreign, task);
        has_foreign_tasks = true;
        pthread_cond_broadcast(&work_for_cpu);
        pthread_cond_broadcast(&woken);
    }
    ready++;
    starpu_push_task_end(task);
    pthread_mutex_unlock(&lock);
    starpu_worker_relax_off();
    return 0;
}

static struct starpu_task *hand_out(struct queued_job *job, int worker)
{
    fair_remove(queue_of(job), member_of(job), &job->node, job->run_time);
    const struct fair_queue *lanes = queues[job->device];
    backlog[job->device] = fair_next(&lanes[BULK]) || fair_next(&lanes[URGENT])
                               ? backlog[job->device] - job->run_time
                               : 0;
    ready--;
    job->worker = worker;
    job->device = worker_role(worker).device;
    queue_insert(&running[job->device], &job->node);
    bytes_in_flight[job->device] += room_needed(&job->demand, job->device);
    workers[worker].jobs++;
    workers[worker].load += job->run_time;
    return job->task;
}

void policy_retire(struct queued_job *job)
{
    if (job->worker < 0)
        return;
    pthread_mutex_lock(&lock);
    queue_remove(&running[job->device], &job->node);
    bytes_in_flight[job->device] -= room_needed(&job->demand, job->device);
    workers[job->worker].load =
        --workers[job->worker].jobs ? workers[job->worker].load - job->run_time : 0;
    pthread_mutex_unlock(&lock);
}

static struct queued_job *steal(struct worker_role thief)
{
    for (int owner = 0; owner < machine.devices; owner++) {
        for (int lane = 0; lane < LANES; lane++) {
            const struct ready_queue *queue = fair_next(&queues[owner][lane]);
            struct queued_job *job = queue ? job_at(queue->last) : NULL;
            if (job && (thief.device == HOST || job->type->lane == thief.lane) &&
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
    struct queued_job *job = next_in(HOST, BULK);
    if (!job)
        job = steal(worker_role(worker));
    return job ? hand_out(job, worker) : take_foreign(worker);
}

/* Workers beyond a limit on threads are spare. */
static struct starpu_task *pop_for_cpu(int worker)
{
    const double now = seconds_now();
    if (workers[worker].idle_since == 0)
        workers[worker].idle_since = now;
    const bool sleepy = now - workers[worker].idle_since > SPIN_SECONDS;
    if (!sleepy && ready == 0)
        return NULL;
    pthread_mutex_lock(&lock);
    const bool is_spare = starpu_worker_get_devid(worker) >= max64(1, machine.device[HOST].workers);
    struct starpu_task *task = is_spare ? take_foreign(worker) : take_for_cpu(worker);
    if (!task && (sleepy || is_spare) && !stopping) {
        const struct timespec deadline = deadline_in(NAP_SECONDS);
        pthread_cond_timedwait(is_spare ? &woken : &work_for_cpu, &lock, &deadline);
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
    struct queued_job *jobs[LOOK_AHEAD];
};

static struct priority more_urgent(struct priority key, const struct ready_queue *queue)
{
    return queue->first && is_less_urgent(key, queue->first->key) ? queue->first->key : key;
}

static struct priority most_urgent(int device)
{
    struct priority key = more_urgent((struct priority){.call = INT64_MAX}, &running[device]);
    for (int lane = 0; lane < LANES; lane++)
        for (const struct fair_member *m = LIST_FIRST(&queues[device][lane].members); m;
             m = LIST_NEXT(m, link))
            key = more_urgent(key, &m->queue);
    return key;
}

/* Jobs of later bands may fetch tiles only into the memory that the current band leaves over. */
static struct queued_job *choose_for_gpu(struct worker_role role, struct priority front,
                                         int64_t committed, struct prefetches *prefetches)
{
    const int64_t capacity = machine.device[role.device].capacity;

    int64_t allowance = min64(PREFETCH_BYTES, capacity / PREFETCH_PART),
            spare = capacity - capacity / STREAMING_PART - committed;
    struct queued_job *job = next_in(role.device, role.lane), *first = NULL, *arrived = NULL;
    if (!job)
        return steal(role);
    if (LIST_NEXT(LIST_FIRST(&queues[role.device][role.lane].members), link))
        front = job->node.key; /* a sequence whose turn it is does not wait for another's band */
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
static bool fits_beside_others(const struct queued_job *job, int device)
{
    return bytes_in_flight[device] == 0 ||
           bytes_in_flight[device] + room_needed(&job->demand, device) <=
               machine.device[device].capacity;
}

static void nap_unless_needed(void)
{
    pthread_mutex_lock(&lock);
    if (!awake && !has_foreign_tasks) {
        const struct timespec deadline = deadline_in(NAP_SECONDS);
        pthread_cond_timedwait(&woken, &lock, &deadline);
    }
    pthread_mutex_unlock(&lock);
}

static struct starpu_task *pop_for_gpu(int worker)
{
    if (!awake && !has_foreign_tasks)
        nap_unless_needed();
    if (ready == 0) /* as before the roles are assigned */
        return NULL;
    const struct worker_role role = worker_role(worker);
    struct prefetches prefetches = {0};
    struct device_model *gpu = &machine.device[role.device];
    static _Thread_local struct priority front; /* as of the last look */
    const int64_t committed = residency_review(role.device, front);
    pthread_mutex_lock(&lock);
    gpu->capacity = min64(gpu->capacity, gpu_memory_capacity(ordinal_of_device(role.device)));
    front = most_urgent(role.device);
    struct queued_job *job =
        is_least_loaded(worker, role) ? choose_for_gpu(role, front, committed, &prefetches) : NULL;
    job = job && fits_beside_others(job, role.device) ? job : NULL;
    struct starpu_task *task = job ? hand_out(job, worker) : take_foreign(worker);
    pthread_mutex_unlock(&lock);

    if (job)
        residency_note(job->claims, job->claim_count, role.device);
    /* They are still there: only this thread can take a prefetched job. */
    for (int p = 0; p < prefetches.count; p++) {
        if (prefetches.jobs[p] != job) {
            residency_note(prefetches.jobs[p]->claims, prefetches.jobs[p]->claim_count,
                           role.device);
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
                                   : pop_for_gpu(worker);
    starpu_worker_relax_off();
    return task;
}

static void reset(unsigned context)
{
    (void)context;
    starpu_task_list_init(&foreign);
    has_foreign_tasks = stopping = false;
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
    if (model->device[HOST].workers < machine.device[HOST].workers)
        pthread_cond_broadcast(&work_for_cpu); /* or one that is now spare might take a signal */
    machine = *model;
    bytes_sent_ahead = 0;
    awake = true;
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&lock);
}

void policy_rest(void)
{
    awake = false;
}

int policy_idle_cores(void)
{
    pthread_mutex_lock(&lock);
    int idle = machine.device[HOST].workers;
    for (const struct queue_node *node = running[HOST].first; node && idle > 0; node = node->next)
        idle--;
    idle = next_in(HOST, BULK) ? -1 : idle;
    pthread_mutex_unlock(&lock);
    return idle;
}

void policy_rouse_all(void)
{
    pthread_mutex_lock(&lock);
    stopping = true;
    pthread_cond_broadcast(&work_for_cpu);
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&lock);
}

/* A small problem cannot hide the first fetch of each tile behind other work. */
void policy_anticipate(const struct machine *found, const struct queued_job *job,
                       const struct use *uses)
{
    if (found->devices != 2 || found->is_shared ||
        place(found, &job->demand, (double[2]){0}) == HOST)
        return;
    const int64_t most = min64(PREFETCH_BYTES, found->device[1].capacity / PREFETCH_PART);
    for (int u = 0; u < job->claim_count && bytes_sent_ahead < most; u++) {
        struct datum *datum = uses[u].datum;
        if (!datum->handle && !datum->blank && uses[u].access & READ &&
            datum->home.memory.kind != GPU_MEMORY) {
            bytes_sent_ahead += buffer_bytes(&datum->home);
            starpu_data_idle_prefetch_on_node(datum_handle(datum), memory_node_of_device(1), true);
        }
    }
}

bool policy_place_alone(struct queued_job *job)
{
    pthread_mutex_lock(&lock);
    choose_queue(job);
    pthread_mutex_unlock(&lock);
    return job->device != HOST || starpu_cpu_worker_get_count() > 0;
}
