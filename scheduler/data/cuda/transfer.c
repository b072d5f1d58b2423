#include "scheduler/data/cuda/copy_runs.h"
#include "scheduler/data/cuda/staging.h"
#include "scheduler/machine/cuda/complaint.h"

const char *gpu_transfer(const struct transfer *transfer, void *stream)
{
    cudaError_t error = cudaSuccess;
    if (!stream || !staging_transfer(transfer, stream, &error))
        error = copy_runs(transfer, stream ? stream : cudaStreamPerThread);
    if (error == cudaSuccess && !stream)
        error = cudaStreamSynchronize(cudaStreamPerThread);
    return complaint(error);
}

void gpu_transfers_close(void)
{
    staging_close();
}

void gpu_transfers_help(void)
{
    staging_help();
}

void gpu_transfers_hurry(bool hurry)
{
    staging_hurry(hurry);
}
