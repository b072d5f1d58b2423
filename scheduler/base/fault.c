#include "scheduler/base/fault.h"

#include "scheduler/base/error.h"

#include <stdatomic.h>

static atomic_uint faults;
static const char *_Atomic last_cause;

void fault_report(const char *cause)
{
    last_cause = cause;
    faults++;
}

unsigned fault_mark(void)
{
    return faults;
}

int fault_check(unsigned mark)
{
    return faults == mark
               ? 0
               : set_error(TEGULA_ERROR_DEVICE, "a copy to or from a GPU failed: %s", last_cause);
}
