/* gpu.h for a build without CUDA. No GPU is ever found, so nothing else here has work to do. */
#include "scheduler/machine/gpu.h"

#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static const char *const WHY = "this build has no CUDA support";

int gpu_count(const char **why_none)
{
    *why_none = WHY;
    return 0;
}

void gpu_describe_libraries(char *text, size_t size)
{
    snprintf(text, size, "%s\n", WHY);
}

uint64_t gpu_fingerprint(void)
{
    return 0;
}

const char *gpu_probe(int ordinal, struct gpu *gpu)
{
    return WHY;
}
bool gpu_shares_managed_memory(int ordinal)
{
    return true;
}
void *gpu_context(void)
{
    return NULL;
}
void gpu_restore(void *context) {}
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
void gpu_memory_check(int ordinal) {}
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
int64_t gpu_memory_room_for(int ordinal, int64_t cap, int64_t needed)
{
    return -1;
}
int64_t gpu_memory_last_room(int ordinal)
{
    return 0;
}
int64_t gpu_memory_cached(int ordinal)
{
    return 0;
}
void gpu_memory_trim(int ordinal, int64_t kept) {}
int64_t gpu_memory_rest(int ordinal, int64_t cap)
{
    return 0;
}
void gpu_ignore_captures(void) {}
void *gpu_array_allocate(int ordinal, int64_t bytes)
{
    return NULL;
}
void gpu_array_free(void *array) {}
void *gpu_pinned_allocate(int64_t bytes)
{
    return NULL;
}
void gpu_pinned_free(void *memory) {}
void *gpu_stream_create(int urgency)
{
    return NULL;
}
void gpu_stream_destroy(void *stream) {}
const char *gpu_stream_synchronize(void *stream)
{
    return WHY;
}
void *gpu_event_create(bool is_timed)
{
    return NULL;
}
void gpu_event_destroy(void *event) {}
const char *gpu_event_record(void *event, void *stream)
{
    return WHY;
}
const char *gpu_event_synchronize(void *event)
{
    return WHY;
}
double gpu_seconds_between(void *first, void *second)
{
    return 0;
}
const char *gpu_stream_wait_event(void *stream, void *event)
{
    return WHY;
}
const char *gpu_clear(void *memory, int64_t bytes, void *stream)
{
    return WHY;
}
// NOLINTEND(misc-unused-parameters)
