#include "scheduler/machine/share.h"

#include "scheduler/base/settings.h"
#include "scheduler/machine/affinity.h"
#include "scheduler/machine/gpu.h"

#include <unistd.h>

struct rank_hardware own_rank_hardware(void)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    struct rank_hardware me = {.node = hashed(0, name, sizeof name),
                               .gpus = setting(SETTING_GPUS) == 0 ? 0 : gpu_fingerprint()};
    ranks_divide_cpus();
    me.cpus = job_cpus();
    return me;
}

struct share share_of(const struct rank_hardware ranks[], int count, int rank)
{
    const struct rank_hardware *me = &ranks[rank];
    struct share share = {.cpus = CPU_COUNT(&me->cpus) == 0};
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        int users = 0;
        for (int other = 0; other < count && CPU_ISSET(cpu, &me->cpus); other++)
            users += ranks[other].node == me->node && CPU_ISSET(cpu, &ranks[other].cpus);
        share.cpus += users ? 1.0 / users / CPU_COUNT(&me->cpus) : 0;
    }
    for (int other = 0; other < count; other++) {
        const bool same_gpus = ranks[other].node == me->node && ranks[other].gpus == me->gpus;
        share.gpu_ranks += same_gpus;
        share.gpu_turn += same_gpus && other < rank;
    }
    return share;
}

int share_of_gpu(struct share share, int ordinal, int count)
{
    if (count >= share.gpu_ranks)
        return ordinal % share.gpu_ranks == share.gpu_turn;
    return ordinal == share.gpu_turn % count ? (int)divide_up(share.gpu_ranks - ordinal, count) : 0;
}
