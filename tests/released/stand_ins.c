/* What a release's tests take from inside the library, where .ci/released cannot give it them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Every name that is not below becomes this. */
void skip_test(void)
{
    skip();
}

int runtime_enter(void)
{
    return 0;
}

void runtime_leave(void) {}

/* It has no GPU. */
const void *runtime_hardware(void)
{
    static const int cpus_and_gpus[2] = {1, 0};
    return cpus_and_gpus;
}

void policy_override(const void *machine, int (*device)(int64_t))
{
    (void)machine, (void)device;
}

int64_t gpu_memory_held(int ordinal)
{
    (void)ordinal;
    return 0;
}
