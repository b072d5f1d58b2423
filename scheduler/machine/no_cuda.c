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

#define ANSWER(type, name, value, ...)                                                             \
    type name(__VA_ARGS__)                                                                         \
    {                                                                                              \
        return value;                                                                              \
    }

ANSWER(uint64_t, gpu_fingerprint, 0, void)
ANSWER(const char *, gpu_probe, WHY, int ordinal, struct gpu *gpu)
ANSWER(double, gpu_peer_link, 0, const struct gpu *gpu, int peer)
ANSWER(bool, gpu_shares_managed_memory, true, int ordinal)
ANSWER(void *, gpu_context, NULL, void)
void gpu_restore(void *context) {}
void gpu_select(int ordinal) {}
ANSWER(const char *, gpu_synchronize, WHY, void)
ANSWER(bool, gpu_stream_is_captured, false, void *stream)
ANSWER(bool, gpu_memory_open, false, int ordinal)
void gpu_memory_close(int ordinal) {}
void gpu_memory_open_to(int ordinal, int peer) {}
void gpu_memory_check(int ordinal) {}
ANSWER(int64_t, gpu_memory_budget, 0, int ordinal, int64_t cap)
ANSWER(int64_t, gpu_memory_capacity, 0, int ordinal)
ANSWER(int64_t, gpu_memory_held, 0, int ordinal)
ANSWER(void *, gpu_tile_allocate, NULL, int ordinal, int64_t bytes, enum memory_kind *kind)
void gpu_tile_free(int ordinal, void *tile, int64_t bytes, enum memory_kind kind) {}
ANSWER(void *, gpu_workspace_allocate, NULL, int ordinal, int64_t bytes)
ANSWER(void *, gpu_scratch_allocate, NULL, int ordinal, int64_t bytes, void *stream)
void gpu_scratch_free(void *scratch, void *stream) {}
ANSWER(int64_t, gpu_memory_room_for, -1, int ordinal, int64_t cap, int64_t needed)
ANSWER(int64_t, gpu_memory_cached, 0, int ordinal)
void gpu_memory_trim(int ordinal, int64_t kept) {}
ANSWER(int64_t, gpu_memory_rest, 0, int ordinal, int64_t cap)
ANSWER(int, gpu_ignore_captures, 0, void)
void gpu_heed_captures(int mode) {}
ANSWER(void *, gpu_array_allocate, NULL, int ordinal, int64_t bytes)
void gpu_array_free(void *array) {}
ANSWER(void *, gpu_pinned_allocate, NULL, int64_t bytes)
void gpu_pinned_free(void *memory) {}
ANSWER(void *, gpu_stream_create, NULL, int urgency)
void gpu_stream_destroy(void *stream) {}
ANSWER(const char *, gpu_stream_synchronize, WHY, void *stream)
ANSWER(void *, gpu_event_create, NULL, bool is_timed)
void gpu_event_destroy(void *event) {}
ANSWER(const char *, gpu_event_record, WHY, void *event, void *stream)
ANSWER(const char *, gpu_event_synchronize, WHY, void *event)
ANSWER(double, gpu_seconds_between, 0, void *first, void *second)
ANSWER(const char *, gpu_stream_wait_event, WHY, void *stream, void *event)
ANSWER(const char *, gpu_clear, WHY, void *memory, int64_t bytes, void *stream)
// NOLINTEND(misc-unused-parameters)
