/* All that the scheduler asks of CUDA. cuda/ implements it, or no_cuda.c in a build without. */
#ifndef TEGULA_SCHEDULER_MACHINE_GPU_H
#define TEGULA_SCHEDULER_MACHINE_GPU_H

#include "scheduler/machine/memory_kind.h"
#include "scheduler/machine/rates.h"

/* ---- Devices, by CUDA's ordinals */

struct gpu {
    int ordinal, multiprocessors;
    int shared_bytes; /* the most that a block of threads may have */
    char name[256];
    int64_t memory; /* of which this rank may use an equal share */
    int ranks;
    struct device_model model;
};

/* The number of visible GPUs. If there is none, *why_none says why. */
int gpu_count(const char **why_none);

/* For people: a line for each of NVIDIA's libraries, once a GPU has been probed. */
void gpu_describe_libraries(char *text, size_t size);

/* A hash of which GPUs are visible; 0 if there is none. */
uint64_t gpu_fingerprint(void);

/* Describes a GPU and makes sure that it works. Returns NULL, or why it cannot be used. */
const char *gpu_probe(int ordinal, struct gpu *gpu);

/* Bytes/s between two GPUs, or 0 if neither can reach the other's memory. */
double gpu_peer_link(const struct gpu *gpu, int peer);

/* Whether cores may touch managed memory while kernels run. */
bool gpu_shares_managed_memory(int ordinal);

/* Makes a device the calling thread's, and so gives it a context. A thread of the caller's gets
 * back the context that it had, which may be none. */
void gpu_select(int ordinal);
void *gpu_context(void);
void gpu_restore(void *context);

/* Waits for all work pending on the current device. Returns NULL or CUDA's complaint. */
const char *gpu_synchronize(void);

/* ---- Memory, from a pool per GPU that never makes the caller wait for running kernels */

bool gpu_memory_open(int ordinal);
void gpu_memory_close(int ordinal);

/* Lets copies between the pool and a peer bypass the host. */
void gpu_memory_open_to(int ordinal, int peer);

/* Reports a lasting fault if the device has been reset since the pool was opened. */
void gpu_memory_check(int ordinal);

/* How many bytes of tiles the GPU may hold, within `cap`; or -1 if it has stopped working, or has
 * no room for the libraries' own needs. Looking at what is free costs too much for a short call, so
 * the last answer stands if the pool already has the bytes that are `needed`. Should that be out of
 * date, tiles overflow into pinned memory. */
int64_t gpu_memory_room_for(int ordinal, int64_t cap, int64_t needed);

/* Always looks, and makes the answer the limit of gpu_tile_allocate. */
int64_t gpu_memory_budget(int ordinal, int64_t cap);

/* The budget, or less once something else has taken the memory; and the bytes of tiles held. */
int64_t gpu_memory_capacity(int ordinal);
int64_t gpu_memory_held(int ordinal);

/* NULL when the budget is spent: StarPU then evicts tiles and asks again. It would ask forever if
 * the GPU had been filled meanwhile, so such a tile gets pinned host memory, which kernels can
 * reach too. */
void *gpu_tile_allocate(int ordinal, int64_t bytes, enum memory_kind *kind);
void gpu_tile_free(int ordinal, void *tile, int64_t bytes, enum memory_kind kind);

/* Workspace for all streams, which counts as held. It is freed as a tile is. NULL if there is no
 * room. */
void *gpu_workspace_allocate(int ordinal, int64_t bytes);

/* Workspace that lives between two points of a stream. NULL if there is no room. */
void *gpu_scratch_allocate(int ordinal, int64_t bytes, void *stream);
void gpu_scratch_free(void *scratch, void *stream);

/* The bytes that the pool has taken from the GPU, in use or not. */
int64_t gpu_memory_cached(int ordinal);

/* Gives back to the application and to other processes all cached memory but `kept`. */
void gpu_memory_trim(int ordinal, int64_t kept);

/* The same after a call, when a next one may follow, within `cap`. Returns what is left. */
int64_t gpu_memory_rest(int ordinal, int64_t cap);

/* Lets this thread make any call while the application captures a graph. Returns its earlier mode.
 */
int gpu_ignore_captures(void);
void gpu_heed_captures(int mode);

/* Memory outside the pool, which outlasts the runtime. NULL if there is no room. */
void *gpu_array_allocate(int ordinal, int64_t bytes);
void gpu_array_free(void *array);

/* Host memory that kernels can reach. NULL if there is none. */
void *gpu_pinned_allocate(int64_t bytes);
void gpu_pinned_free(void *memory);

/* ---- Streams and events of the current device. Creating gives NULL on failure, and the rest give
 * NULL or CUDA's complaint. */

/* A stream's kernels overtake those of lower urgencies. */
enum { URGENCIES = 3 };
void *gpu_stream_create(int urgency);
void gpu_stream_destroy(void *stream);
const char *gpu_stream_synchronize(void *stream);
bool gpu_stream_is_captured(void *stream);

void *gpu_event_create(bool is_timed);
void gpu_event_destroy(void *event);
const char *gpu_event_record(void *event, void *stream);
const char *gpu_event_synchronize(void *event);

/* Waits for two timed events. 0 if the GPU has failed. */
double gpu_seconds_between(void *first, void *second);

/* What is queued on the stream from now on runs after the event's last record. */
const char *gpu_stream_wait_event(void *stream, void *event);

const char *gpu_clear(void *memory, int64_t bytes, void *stream);

#endif
