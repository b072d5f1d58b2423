/* The CUDA adapter of a build without CUDA, which has no GPU worker to ask for it. */
#include "codelets/adapter.h"

const struct adapter *cuda_adapter(struct worker *worker)
{
    worker->status = set_error(TEGULA_ERROR_DEVICE, "this build has no CUDA support");
    return NULL;
}
