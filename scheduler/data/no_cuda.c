/* gpu_transfer.h for a build without CUDA, in which no GPU is ever used. */
#include "scheduler/data/gpu_transfer.h"

const char *gpu_transfer(const struct transfer *transfer, void *stream)
{
    (void)transfer, (void)stream;
    return "this build has no CUDA support";
}

void gpu_transfers_abandon(void) {}

void gpu_transfers_close(void) {}

void gpu_transfers_help(void) {}
