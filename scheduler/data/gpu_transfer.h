/* The copies that need CUDA. cuda/ implements them, or no_cuda.c in a build without. */
#ifndef TEGULA_SCHEDULER_DATA_GPU_TRANSFER_H
#define TEGULA_SCHEDULER_DATA_GPU_TRANSFER_H

#include "scheduler/machine/memory_kind.h"

/* `count` runs of `width` bytes, a pitch apart. */
struct transfer {
    char *to;
    const char *from;
    int64_t to_pitch, from_pitch, width, count;
    struct memory to_memory, from_memory;
};

/* As copy_buffer. */
const char *gpu_transfer(const struct transfer *transfer, void *stream);

/* Takes part in the copies of pageable memory, for as long as the movers are in a hurry. */
void gpu_transfers_help(void);

/* After a lasting fault, waits until no thread touches the arrays of the copies that it has ended.
 */
void gpu_transfers_abandon(void);

/* Frees what transfers have set up. None may be under way. */
void gpu_transfers_close(void);

#endif
