/* What the files of the stand-in's runtime share. */
#ifndef TEGULA_TESTS_STAND_IN_INSIDE_H
#define TEGULA_TESTS_STAND_IN_INSIDE_H

#include "tests/stand_in/stand_in.h"

#include <cuda.h>

enum { MOST_DEVICES = 16 };
static const size_t DEVICE_BYTES = (size_t)4 << 30;

/* Makes it the thread's last error. */
cudaError_t failure(cudaError_t error);

/* By a lasting error. Its streams then run no more kernels and copies. */
bool is_halted(void);

int current_device(void);

/* For what would corrupt memory or crash under CUDA. */
_Noreturn void misuse(const char *what);

/* Queues work on a stream of any device. A default stream runs it at once. */
void enqueue(cudaStream_t stream, stream_work *work, const void *arguments, size_t bytes);
void await_stream(cudaStream_t stream);

/* With -1, those of all devices. */
void await_streams(int device);

void reset_streams(int device);
void reset_memory(int device);

CUresult wait_for_value(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags);
CUresult write_value(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags);

#endif
