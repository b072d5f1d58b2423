#include "scheduler/base/address_space.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>

bool can_map(int64_t bytes)
{
    struct rlimit space, data;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur == RLIM_INFINITY &&
        getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY)
        return true;
    const int earlier = errno;
    void *trial = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = earlier;
    return trial != MAP_FAILED && munmap(trial, (size_t)bytes) == 0;
}

int64_t mappable_bytes(int64_t most)
{
    int64_t least = can_map(most) ? most : 0;
    while (most - least > MEBIBYTE) {
        const int64_t middle = least + (most - least) / 2;
        *(can_map(middle) ? &least : &most) = middle;
    }
    return least;
}
