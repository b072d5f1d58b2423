#include "scheduler/data/nodes.h"

static const struct hardware *chosen;
static unsigned memory_nodes[MAX_DEVICES];

void nodes_set_hardware(const struct hardware *hardware)
{
    chosen = hardware;
}

void nodes_set_memory_node(int device, unsigned node)
{
    memory_nodes[device] = node;
}

unsigned memory_node_of_device(int device)
{
    return memory_nodes[device];
}

int ordinal_of_device(int device)
{
    return chosen->gpu[device - 1].ordinal;
}

int device_of_ordinal(int ordinal)
{
    const int index = hardware_gpu_index(chosen, ordinal);
    return index < 0 ? -1 : 1 + index;
}
