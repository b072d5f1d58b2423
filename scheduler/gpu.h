/* All that the scheduler asks of CUDA. cuda/ implements it, or no_cuda.c in a build without. */
#ifndef TEGULA_SCHEDULER_GPU_H
#define TEGULA_SCHEDULER_GPU_H

#include "scheduler/memory_kind.h"
#include "scheduler/placement.h"

/* ---- Devices, by CUDA's ordinals */

struct gpu {
    int ordinal;
    char name[256];
    int64_t memory; /* of which this rank may use an equal share */
    int ranks;
    struct device_model model;
};

/* The number of visible GPUs. If there is none, *why_none says why. */
int gpu_count(const char **why_none);

/* A hash of which GPUs are visible; 0 if there is none. */
uint64_t gpu_fingerprint(void);

/* Describes a GPU and makes sure that it works. Returns NULL, or why it cannot be used. */
const char *gpu_probe(int ordinal, struct gpu *gpu);

/* The calling thread's current device. */
int gpu_current(void);
void gpu_select(int ordinal);

/* Waits for all work pending on the device. Returns NULL or CUDA's complaint. */
const char *gpu_synchronize(int ordinal);

/* ---- Memory, from a pool per GPU that never makes the caller wait for running kernels */

bool gpu_memory_open(int ordinal);
void gpu_memory_close(int ordinal);

/* Looks at what is free now and returns how many bytes of tiles the GPU may hold, within `cap`.
 * Returns 0 for a GPU that has stopped working. */
int64_t gpu_memory_budget(int ordinal, int64_t cap);

/* The budget, or less once something else has taken the memory; and the bytes of tiles held. */
int64_t gpu_memory_capacity(int ordinal);
int64_t gpu_memory_held(int ordinal);

/* NULL when the budget is spent: StarPU then evicts tiles and asks again. It would ask forever if
 * the GPU had been filled meanwhile, so such a tile gets pinned host memory, which kernels can
 * reach too. */
void *gpu_tile_allocate(int ordinal, int64_t bytes, enum memory_kind *kind);
void gpu_tile_free(int ordinal, void *tile, int64_t bytes, enum memory_kind kind);

/* Workspace that lives between two points of a stream. NULL if there is no room. */
void *gpu_scratch_allocate(int ordinal, int64_t bytes, void *stream);
void gpu_scratch_free(void *scratch, void *stream);

/* Gives cached memory back to other processes. */
void gpu_memory_trim(int ordinal);

/* ---- Transfers */

/* `count` runs of `width` bytes, a pitch apart. */
struct transfer {
    char *to;
    const char *from;
    int64_t to_pitch, from_pitch, width, count;
    enum memory_kind to_kind, from_kind;
};

/* Queues the copy on a stream of the current device, or makes it at once if the stream is NULL.
 * Returns NULL or CUDA's complaint. */
const char *gpu_transfer(const struct transfer *transfer, void *stream);

/* Frees what transfers have set up. None may be under way. */
void gpu_transfers_close(void);

/* ---- Streams, one per StarPU worker */

/* Makes what the worker's tasks need. An urgent worker's kernels overtake the others'. */
bool gpu_worker_open(int worker, int ordinal, bool urgent);
void gpu_worker_close(int worker);

/* Bracket a task's launches. The first returns the stream for them and a zeroed host word that a
 * kernel may write; the second makes StarPU wait for that stream. */
void *gpu_task_begin(int worker, int64_t **info);
void gpu_task_end(int worker);

#endif
