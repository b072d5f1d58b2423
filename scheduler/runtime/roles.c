#include "scheduler/runtime/roles.h"

#include "scheduler/data/nodes.h"

#include <starpu.h>
#include <stdatomic.h>

static struct worker_role roles[STARPU_NMAXWORKERS];
static atomic_int count; /* set last, because the workers are already looking for tasks */
static atomic_bool shared;

void roles_assign(const struct hardware *hardware, bool is_shared)
{
    int streams[MAX_DEVICES] = {0};
    shared = is_shared;
    nodes_set_hardware(hardware);
    nodes_set_memory_node(HOST, STARPU_MAIN_RAM);
    const int workers = (int)min64(starpu_worker_get_count(), MAX_WORKERS);
    for (int worker = 0; worker < workers; worker++) {
        const enum starpu_worker_archtype type = starpu_worker_get_type(worker);
        struct worker_role role = {type == STARPU_CPU_WORKER ? HOST : -1, BULK, worker};
        if (type == STARPU_CUDA_WORKER)
            role.device = device_of_ordinal(starpu_worker_get_devid(worker));
        if (role.device > HOST) {
            if (!shared && worker > 0 && roles[worker - 1].device == role.device)
                role.thread = roles[worker - 1].thread;
            role.lane = !shared && streams[role.device]++ >= STREAMS_PER_LANE ? URGENT : BULK;
            nodes_set_memory_node(role.device, starpu_worker_get_memory_node((unsigned)worker));
        }
        roles[worker] = role;
    }
    count = workers;
}

void roles_clear(void)
{
    count = 0;
}

bool workers_are_shared(void)
{
    return shared;
}

int worker_count(void)
{
    return count;
}

struct worker_role worker_role(int worker)
{
    return worker < count ? roles[worker] : (struct worker_role){-1, BULK, worker};
}
