#include "scheduler/data/cuda/staging.h"

#include "scheduler/data/cuda/copy_runs.h"
#include "scheduler/data/movers.h"
#include "scheduler/data/stream_copy.h"
#include "scheduler/machine/cuda/complaint.h"

#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A copy goes chunk by chunk, and the movers share each chunk in parts. A longer ring is slower. */
enum {
    SLOTS = 8,
    CHUNK = 4 << 20,
    PARTS = 16, /* of a chunk, unless they would be smaller than */
    LEAST_PART = 64 << 10,
    BACKLOG = 1024,
    HUGE_PAGE = 2 << 20
};

struct chunk {
    char *host;
    int64_t pitch, width, bytes;
    int64_t claimed, moved; /* bytes */
};

/* Chunks are numbered as they are queued. Each side counts the chunks that it has finished, in
 * pinned memory, and waits for the other's count: the GPU in its stream, the movers by polling. */
struct counts {
    _Alignas(64) _Atomic uint32_t host;
    _Alignas(64) _Atomic uint32_t gpu;
};

struct ring {
    char *slots;
    struct counts *counts;
    CUdeviceptr counts_on_gpu;
    cudaStream_t stream; /* the counts rise in its order */
    bool upload;
    atomic_bool broken;
    _Atomic uint32_t queued, claimed;
    struct chunk chunks[BACKLOG];
};

typedef CUresult stream_operation(CUstream, CUdeviceptr, cuuint32_t, unsigned);

/* The movers never call CUDA and never take `queueing`, so nothing that waits for a stream stops
 * them. */
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                       queueing = PTHREAD_MUTEX_INITIALIZER;
static struct ring *_Atomic rings[4 * MAX_GPUS]; /* two executors, two directions */
static bool unavailable;
static stream_operation *wait_value, *write_value;

static char *slot_of(const struct ring *ring, uint32_t number)
{
    return ring->slots + (size_t)(number % SLOTS) * CHUNK;
}

static bool is_broken(const struct ring *ring)
{
    return ring->broken || fault_lasting();
}

/* An upload needs its slot emptied by the GPU, and a download needs it filled. */
static bool may_move(const struct ring *ring)
{
    const uint32_t needed = ring->claimed + 1 - (ring->upload ? SLOTS : 0);
    return is_broken(ring) || (int32_t)(ring->counts->gpu - needed) >= 0;
}

static void copy_part(const struct ring *ring, char *slot, const struct chunk *chunk, int64_t start,
                      int64_t end)
{
    while (start < end && !is_broken(ring)) {
        const int64_t within = start % chunk->width,
                      bytes = min64(chunk->width - within, end - start);
        char *host = chunk->host + start / chunk->width * chunk->pitch + within;
        stream_copy(ring->upload ? slot + start : host, ring->upload ? host : slot + start,
                    (size_t)bytes);
        start += bytes;
    }
    stream_fence();
}

static void move_part(struct ring *ring)
{
    struct chunk *chunk = &ring->chunks[ring->claimed % BACKLOG];
    char *slot = slot_of(ring, ring->claimed);
    const int64_t start = chunk->claimed,
                  end = min64(start + max64(LEAST_PART, round_up(chunk->bytes / PARTS, 4096)),
                              chunk->bytes);
    chunk->claimed = end;
    ring->claimed += end == chunk->bytes;
    pthread_mutex_unlock(&lock);
    copy_part(ring, slot, chunk, start, end);
    pthread_mutex_lock(&lock);
    chunk->moved += end - start;
    uint32_t done = ring->counts->host;
    while (done != ring->claimed &&
           ring->chunks[done % BACKLOG].moved == ring->chunks[done % BACKLOG].bytes)
        done++;
    ring->counts->host = done;
}

/* Uploads go first. Needs no lock, unless the ring is then moved. */
static struct ring *ready_ring(bool *waiting)
{
    struct ring *ready = NULL;
    for (int r = 0; r < COUNT_OF(rings) && rings[r] && !(ready && ready->upload); r++) {
        if (rings[r]->claimed != rings[r]->queued) {
            *waiting = true;
            ready = may_move(rings[r]) ? rings[r] : ready;
        }
    }
    return ready;
}

/* The movers' errand. */
static bool move_any_part(bool *waiting)
{
    if (!ready_ring(waiting))
        return false;
    pthread_mutex_lock(&lock);
    struct ring *ready = ready_ring(waiting);
    if (ready)
        move_part(ready);
    pthread_mutex_unlock(&lock);
    return true;
}

static bool has_unmoved_chunks(void)
{
    for (int r = 0; r < COUNT_OF(rings) && rings[r]; r++)
        if (rings[r]->counts->host != rings[r]->queued)
            return true;
    return false;
}

/* A mover may have been woken on this thread's core, which a wait in CUDA would not give up. */
void gpu_transfers_help(void)
{
    bool waiting = false;
    while (movers_are_hurried() && has_unmoved_chunks())
        if (!move_any_part(&waiting))
            sched_yield();
}

void gpu_transfers_abandon(void)
{
    while (has_unmoved_chunks())
        sched_yield();
}

static bool start_movers(void)
{
    wait_value = (stream_operation *)driver_function("cuStreamWaitValue32");
    write_value = (stream_operation *)driver_function("cuStreamWriteValue32");
    return wait_value && write_value && movers_employ(move_any_part);
}

/* Pinning huge pages of our own is many times faster than cudaHostAlloc. */
static struct ring *make_ring(bool upload, cudaStream_t stream)
{
    const size_t bytes = (size_t)SLOTS * CHUNK + HUGE_PAGE;
    struct ring *ring = calloc(1, sizeof *ring);
    char *memory = aligned_alloc(HUGE_PAGE, bytes);
    void *on_gpu = NULL;
    if (ring && memory) {
        madvise(memory, bytes, MADV_HUGEPAGE);
        struct counts *counts = memset(memory + (size_t)SLOTS * CHUNK, 0, sizeof *counts);
        const bool pinned =
            cudaHostRegister(memory, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped) ==
            cudaSuccess;
        if (pinned && cudaHostGetDevicePointer(&on_gpu, counts, 0) == cudaSuccess &&
            wait_value(stream, (CUdeviceptr)on_gpu, 0, CU_STREAM_WAIT_VALUE_GEQ) == CUDA_SUCCESS) {
            ring->slots = memory;
            ring->counts = counts;
            ring->counts_on_gpu = (CUdeviceptr)on_gpu;
            ring->stream = stream;
            ring->upload = upload;
            return ring;
        }
        if (pinned)
            cudaHostUnregister(memory);
    }
    free(memory);
    free(ring);
    return NULL;
}

static struct ring *ring_for(bool upload, cudaStream_t stream)
{
    int index = 0;
    while (index < COUNT_OF(rings) && rings[index] &&
           (rings[index]->stream != stream || rings[index]->upload != upload))
        index++;
    if (index == COUNT_OF(rings))
        return NULL;
    if (!rings[index] && !unavailable) {
        struct ring *ring = start_movers() ? make_ring(upload, stream) : NULL;
        unavailable = !ring;
        cudaGetLastError();
        pthread_mutex_lock(&lock);
        rings[index] = ring;
        pthread_mutex_unlock(&lock);
    }
    return rings[index];
}

static bool wait_for_movers(const struct ring *ring, uint32_t count, cudaStream_t stream)
{
    return wait_value(stream, ring->counts_on_gpu + offsetof(struct counts, host), count,
                      CU_STREAM_WAIT_VALUE_GEQ) == CUDA_SUCCESS;
}

static bool queue_chunk(struct ring *ring, struct transfer t, cudaStream_t stream)
{
    const uint32_t number = ring->queued;
    while (number - ring->counts->host >= BACKLOG) {
        const cudaError_t state =
            cudaStreamQuery(stream); /* a GPU that has failed never catches up */
        if (state != cudaErrorNotReady && complaint_about(state))
            return false;
        sched_yield();
    }
    pthread_mutex_lock(&lock);
    ring->chunks[number % BACKLOG] =
        (struct chunk){.host = ring->upload ? (char *)t.from : t.to,
                       .pitch = ring->upload ? t.from_pitch : t.to_pitch,
                       .width = t.width,
                       .bytes = t.width * t.count};
    ring->queued++;
    pthread_mutex_unlock(&lock);
    movers_wake(t.width * t.count > LEAST_PART);
    if (ring->upload)
        t.from = slot_of(ring, number);
    else
        t.to = slot_of(ring, number);
    *(ring->upload ? &t.from_pitch : &t.to_pitch) = t.width;
    return wait_for_movers(ring, number + 1 - (ring->upload ? 0 : SLOTS), stream) &&
           copy_runs(&t, stream) == cudaSuccess &&
           write_value(stream, ring->counts_on_gpu + offsetof(struct counts, gpu), number + 1, 0) ==
               CUDA_SUCCESS;
}

bool staging_transfer(const struct transfer *t, cudaStream_t stream, cudaError_t *error)
{
    if ((t->from_memory.kind != PAGEABLE && t->to_memory.kind != PAGEABLE) || t->width > CHUNK)
        return false;
    pthread_mutex_lock(&queueing);
    struct ring *ring = ring_for(t->from_memory.kind == PAGEABLE, stream);
    const bool staged = ring && !ring->broken;
    if (staged) {
        bool sound = true;
        for (int64_t run = 0; run < t->count && sound; run += CHUNK / t->width) {
            struct transfer part = *t;
            part.to += run * t->to_pitch;
            part.from += run * t->from_pitch;
            part.count = min64(CHUNK / t->width, t->count - run);
            sound = queue_chunk(ring, part, stream);
        }
        ring->broken = !sound || (!ring->upload && !wait_for_movers(ring, ring->queued, stream));
        *error = ring->broken ? cudaErrorUnknown : cudaSuccess;
    }
    pthread_mutex_unlock(&queueing);
    return staged;
}

void gpu_transfers_close(void)
{
    movers_stop();
    for (int r = 0; r < COUNT_OF(rings); r++) {
        if (rings[r]) {
            COMPLAINT(cudaHostUnregister(rings[r]->slots));
            free(rings[r]->slots);
        }
        free(rings[r]);
        rings[r] = NULL;
    }
    unavailable = false;
}
