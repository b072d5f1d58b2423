/* The stand-in's streams and events. A lock that both a stream's thread and its users took would
 * tell ThreadSanitizer of an order that CUDA does not keep, so there is none. */
#include "tests/stand_in/inside.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/syscall.h>
#include <unistd.h>

struct item {
    struct item *next;
    stream_work *work; /* NULL ends the thread */
    bool is_kernel;
    _Alignas(16) char arguments[];
};

struct CUstream_st {
    int device;
    bool was_reset;
    pthread_t thread;
    pthread_mutex_t queueing;
    sem_t queued;
    struct item *head, *tail; /* the head has run */
    atomic_int pending;
    LIST_ENTRY(CUstream_st) link;
};

/* A place in a stream. */
struct point {
    atomic_int is_reached, users;
    double time;
};

struct CUevent_st {
    int device;
    bool is_timed;
    pthread_mutex_t lock;
    struct point *point; /* of the last record */
    LIST_ENTRY(CUevent_st) link;
};

static pthread_mutex_t lists = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, CUstream_st) streams;
static LIST_HEAD(, CUevent_st) events; /* which Tegula abandons after a lasting fault */

static void *allocated(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static bool is_default(cudaStream_t stream)
{
    return !stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

static void *run_stream(void *given)
{
    cudaStream_t stream = given;
    for (unsigned seed = (unsigned)gettid();;) {
        while (sem_wait(&stream->queued) != 0)
            ;
        struct item *done = stream->head, *item = stream->head = done->next;
        free(done);
        if (!item->work)
            return NULL;
        if (rand_r(&seed) % 32 == 0)
            usleep((useconds_t)rand_r(&seed) % 400);
        if (!item->is_kernel || !is_halted())
            item->work(item->arguments);
        atomic_fetch_sub_explicit(&stream->pending, 1, memory_order_release);
    }
}

static void add_item(cudaStream_t stream, bool is_kernel, stream_work *work, const void *arguments,
                     size_t bytes)
{
    struct item *item = allocated(sizeof *item + bytes);
    item->work = work;
    item->is_kernel = is_kernel;
    memcpy(item->arguments, arguments, bytes);
    if (work && is_default(stream)) {
        work(item->arguments);
        free(item);
        return;
    }
    if (stream->was_reset)
        misuse("a stream from before a reset");
    pthread_mutex_lock(&stream->queueing);
    atomic_fetch_add_explicit(&stream->pending, 1, memory_order_relaxed);
    stream->tail->next = item;
    stream->tail = item;
    sem_post(&stream->queued);
    pthread_mutex_unlock(&stream->queueing);
}

void enqueue(cudaStream_t stream, stream_work *work, const void *arguments, size_t bytes)
{
    add_item(stream, false, work, arguments, bytes);
}

cudaError_t stand_in_launch(cudaStream_t stream, stream_work *work, const void *arguments,
                            size_t bytes)
{
    ENTER();
    if (!is_default(stream) && stream->device != current_device())
        return failure(cudaErrorInvalidResourceHandle);
    add_item(stream, true, work, arguments, bytes);
    return cudaSuccess;
}

static struct point *held(struct point *point)
{
    if (point)
        atomic_fetch_add_explicit(&point->users, 1, memory_order_relaxed);
    return point;
}

static void let_go(struct point *point)
{
    if (point && --point->users == 0)
        free(point);
}

static void reach(void *arguments)
{
    struct point *point = *(struct point **)arguments;
    point->time = seconds_now();
    point->is_reached = true;
    syscall(SYS_futex, &point->is_reached, FUTEX_WAKE_PRIVATE, INT_MAX);
    let_go(point);
}

/* It lets go of the point, which may be NULL. */
static void await(void *arguments)
{
    struct point *point = *(struct point **)arguments;
    while (point && !point->is_reached)
        syscall(SYS_futex, &point->is_reached, FUTEX_WAIT_PRIVATE, false, NULL);
    let_go(point);
}

static struct point *end_of(cudaStream_t stream)
{
    struct point *point = allocated(sizeof *point);
    point->users = 2;
    enqueue(stream, reach, &point, sizeof(struct point *));
    return point;
}

void await_stream(cudaStream_t stream)
{
    await(&(struct point *){end_of(stream)});
}

void await_streams(int device)
{
    int count = 0;
    struct point *ends[1024];
    cudaStream_t stream = NULL;
    pthread_mutex_lock(&lists);
    LIST_FOREACH(stream, &streams, link)
    if ((device < 0 || stream->device == device) && !stream->was_reset && stream->pending > 0 &&
        count < COUNT_OF(ends))
        ends[count++] = end_of(stream);
    pthread_mutex_unlock(&lists);
    while (count > 0)
        await(&ends[--count]);
}

static void end_thread(cudaStream_t stream)
{
    enqueue(stream, NULL, "", 0);
    pthread_join(stream->thread, NULL);
}

void reset_streams(int device)
{
    cudaStream_t stream = NULL;
    pthread_mutex_lock(&lists);
    LIST_FOREACH(stream, &streams, link)
    {
        if (stream->device == device && !stream->was_reset) {
            end_thread(stream);
            stream->was_reset = true;
        }
    }
    pthread_mutex_unlock(&lists);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    *leastPriority = 0;
    *greatestPriority = -5;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    ENTER();
    if (flags != cudaStreamNonBlocking)
        misuse("a stream that waits for the default one, which it cannot imitate");
    cudaStream_t stream = *pStream = allocated(sizeof *stream);
    stream->device = current_device();
    stream->head = stream->tail = allocated(sizeof *stream->head);
    if (pthread_mutex_init(&stream->queueing, NULL) || sem_init(&stream->queued, 0, 0) ||
        pthread_create(&stream->thread, NULL, run_stream, stream))
        abort();
    pthread_mutex_lock(&lists);
    LIST_INSERT_HEAD(&streams, stream, link);
    pthread_mutex_unlock(&lists);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(pStream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    pthread_mutex_lock(&lists);
    LIST_REMOVE(stream, link);
    pthread_mutex_unlock(&lists);
    end_thread(stream);
    free(stream->head);
    free(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    await_stream(stream);
    return stand_in_enter(__func__);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    (void)stream;
    *pCaptureStatus = cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

struct host_call {
    cudaHostFn_t function;
    void *argument;
};

static void call_host(void *arguments)
{
    const struct host_call *call = arguments;
    call->function(call->argument);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
    return stand_in_launch(stream, call_host, &(struct host_call){fn, userData},
                           sizeof(struct host_call));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    ENTER();
    return !is_default(stream) &&
                   (atomic_load_explicit(&stream->pending, memory_order_relaxed) || stream->pending)
               ? cudaErrorNotReady
               : cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    ENTER();
    *event = allocated(sizeof **event);
    **event = (struct CUevent_st){current_device(), !(flags & cudaEventDisableTiming),
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&lists);
    LIST_INSERT_HEAD(&events, *event, link);
    pthread_mutex_unlock(&lists);
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    pthread_mutex_lock(&lists);
    LIST_REMOVE(event, link);
    pthread_mutex_unlock(&lists);
    let_go(event->point);
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    ENTER();
    if (!event || (!is_default(stream) && stream->device != event->device))
        return failure(cudaErrorInvalidResourceHandle);
    pthread_mutex_lock(&event->lock);
    let_go(event->point);
    event->point = end_of(stream);
    pthread_mutex_unlock(&event->lock);
    return cudaSuccess;
}

static struct point *point_of(cudaEvent_t event)
{
    pthread_mutex_lock(&event->lock);
    struct point *point = held(event->point);
    pthread_mutex_unlock(&event->lock);
    return point;
}

void stand_in_meet(void)
{
    static atomic_uint meetings;
    meetings++;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    ENTER();
    struct point *point = point_of(event);
    const bool is_reached = !point || point->is_reached;
    let_go(point);
    if (is_reached)
        stand_in_meet();
    return is_reached ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    if (!event)
        return failure(cudaErrorInvalidResourceHandle);
    await(&(struct point *){point_of(event)});
    return stand_in_enter(__func__);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    if (!start->is_timed || !end->is_timed || !start->point || !end->point)
        return failure(cudaErrorInvalidResourceHandle);
    if (!start->point->is_reached || !end->point->is_reached)
        return cudaErrorNotReady;
    *ms = (float)(1e3 * (end->point->time - start->point->time));
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    ENTER();
    if (!event || flags)
        return failure(cudaErrorInvalidResourceHandle);
    enqueue(stream, await, &(struct point *){point_of(event)}, sizeof(struct point *));
    return cudaSuccess;
}

struct value {
    _Atomic uint32_t *address;
    uint32_t value;
};

static void poll_value(void *arguments)
{
    const struct value *v = arguments;
    while ((int32_t)(*v->address - v->value) < 0 && !is_halted())
        usleep(20);
}

static void store_value(void *arguments)
{
    const struct value *v = arguments;
    *v->address = v->value;
}

static CUresult queue_value(CUstream stream, stream_work *work, CUdeviceptr address, uint32_t value)
{
    if (stand_in_enter(work == poll_value ? "cuStreamWaitValue32" : "cuStreamWriteValue32"))
        return CUDA_ERROR_UNKNOWN;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    enqueue(stream, work, &(struct value){(void *)address, value}, sizeof(struct value));
    return CUDA_SUCCESS;
}

CUresult wait_for_value(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags)
{
    return flags ? CUDA_ERROR_NOT_SUPPORTED : queue_value(stream, poll_value, address, value);
}

CUresult write_value(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags)
{
    return flags ? CUDA_ERROR_NOT_SUPPORTED : queue_value(stream, store_value, address, value);
}
