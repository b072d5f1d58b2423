/* gpu.h for a build without CUDA. No GPU is ever found, so nothing else here has work to do. */
#include "scheduler/gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static const char *const WHY = "this build has no CUDA support";

int gpu_count(const char **why_none)
{
    *why_none = WHY;
    return 0;
}

uint64_t gpu_fingerprint(void)
{
    return 0;
}

const char *gpu_probe(int ordinal, struct gpu *gpu)
{
    return WHY;
}
int gpu_current(void)
{
    return 0;
}
void gpu_select(int ordinal) {}
const char *gpu_synchronize(int ordinal)
{
    return WHY;
}
bool gpu_memory_open(int ordinal)
{
    return false;
}
void gpu_memory_close(int ordinal) {}
int64_t gpu_memory_budget(int ordinal, int64_t cap)
{
    return 0;
}
int64_t gpu_memory_capacity(int ordinal)
{
    return 0;
}

int64_t gpu_memory_held(int ordinal)
{
    return 0;
}

void *gpu_tile_allocate(int ordinal, int64_t bytes, enum memory_kind *kind)
{
    return NULL;
}
void gpu_tile_free(int ordinal, void *tile, int64_t bytes, enum memory_kind kind) {}
void *gpu_scratch_allocate(int ordinal, int64_t bytes, void *stream)
{
    return NULL;
}
void gpu_scratch_free(void *scratch, void *stream) {}
void gpu_memory_trim(int ordinal) {}
const char *gpu_transfer(const struct transfer *transfer, void *stream)
{
    return WHY;
}
void gpu_transfers_close(void) {}
bool gpu_worker_open(int worker, int ordinal, bool urgent)
{
    return false;
}
void gpu_worker_close(int worker) {}
void *gpu_task_begin(int worker, int64_t **info)
{
    return NULL;
}
void gpu_task_end(int worker) {}
// NOLINTEND(misc-unused-parameters)
