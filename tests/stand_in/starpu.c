/* Shows ThreadSanitizer the order that StarPU keeps between a transfer and the task that needs it.
 */
#include "scheduler/runtime/job.h"
#include "scheduler/runtime/runtime.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/wrappers.h"

WRAPPER(void, job_run, const struct context *context, const struct kernel_type *type,
        job_body *body, struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    if (worker->id >= 0 && worker->id < MAX_WORKERS && runtime_hardware()->gpus > 0)
        stand_in_meet();
    ORIGINAL(job_run)(context, type, body, worker, payload, buffers);
}
