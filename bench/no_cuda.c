/* gpu.h for a build without CUDA. */
#include "bench/gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

int gpu_place(struct problem *problem)
{
    problem->a = problem->host.values;
    return problem->memory == PAGEABLE
               ? SUCCESS
               : complain(NO_RESOURCES,
                          "this build has no CUDA support, so --memory must be pageable");
}

void gpu_unplace(struct problem *problem) {}
int gpu_upload(const struct problem *problem)
{
    return SUCCESS;
}
int gpu_download(const struct problem *problem)
{
    return SUCCESS;
}
int gpu_watch(contestant *call, struct problem *problem, int64_t *taken)
{
    return call(problem);
}
const char *gpu_name(void)
{
    return "none";
}

int cusolver_open(const char *routine, const struct problem *problem, contestant **call)
{
    return complain(NO_RESOURCES, "this build has no CUDA support, and so no cuSOLVER");
}

int cublas_move(const struct problem *problem, bool before)
{
    return SUCCESS;
}
void cusolver_close(void) {}
// NOLINTEND(misc-unused-parameters)
