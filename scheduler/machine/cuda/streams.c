#include "scheduler/machine/cuda/complaint.h"
#include "scheduler/machine/gpu.h"

void *gpu_stream_create(int urgency)
{
    cudaStream_t stream = NULL;
    int lowest = 0, highest = 0;
    const bool failed = COMPLAINT(cudaDeviceGetStreamPriorityRange(&lowest, &highest)) ||
                        COMPLAINT(cudaStreamCreateWithPriority(
                            &stream, cudaStreamNonBlocking,
                            lowest + (highest - lowest) * urgency / (URGENCIES - 1)));
    return failed ? NULL : stream;
}

void gpu_stream_destroy(void *stream)
{
    if (stream)
        COMPLAINT(cudaStreamDestroy(stream));
}

const char *gpu_stream_synchronize(void *stream)
{
    return COMPLAINT(cudaStreamSynchronize(stream));
}

bool gpu_stream_is_captured(void *stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return !COMPLAINT(cudaStreamIsCapturing(stream, &status)) &&
           status != cudaStreamCaptureStatusNone;
}

void *gpu_event_create(bool is_timed)
{
    cudaEvent_t event = NULL;
    const unsigned flags = is_timed ? cudaEventDefault : cudaEventDisableTiming;
    return COMPLAINT(cudaEventCreateWithFlags(&event, flags)) ? NULL : event;
}

void gpu_event_destroy(void *event)
{
    if (event)
        COMPLAINT(cudaEventDestroy(event));
}

const char *gpu_event_record(void *event, void *stream)
{
    return COMPLAINT(cudaEventRecord(event, stream));
}

const char *gpu_event_synchronize(void *event)
{
    return COMPLAINT(cudaEventSynchronize(event));
}

double gpu_seconds_between(void *first, void *second)
{
    float milliseconds = 0;
    const bool failed = gpu_event_synchronize(second) || gpu_event_synchronize(first) ||
                        COMPLAINT(cudaEventElapsedTime(&milliseconds, first, second));
    return failed ? 0 : 1e-3 * milliseconds;
}

const char *gpu_stream_wait_event(void *stream, void *event)
{
    return COMPLAINT(cudaStreamWaitEvent(stream, event, 0));
}

const char *gpu_clear(void *memory, int64_t bytes, void *stream)
{
    return COMPLAINT(cudaMemsetAsync(memory, 0, (size_t)bytes, stream));
}
