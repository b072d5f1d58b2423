/* Our devices, CUDA's ordinals and StarPU's memory nodes, in terms of each other. */
#ifndef TEGULA_SCHEDULER_DATA_NODES_H
#define TEGULA_SCHEDULER_DATA_NODES_H

#include "scheduler/data/datum.h"
#include "scheduler/machine/hardware.h"

/* At start-up. The hardware must outlive its use. */
void nodes_set_hardware(const struct hardware *hardware);
void nodes_set_memory_node(int device, unsigned node);

unsigned memory_node_of_device(int device);
int ordinal_of_device(int device);

/* -1 for a GPU that is not in use. */
int device_of_ordinal(int ordinal);

/* Managed memory counts as the host's. */
static inline int device_of_memory(struct memory memory)
{
    return memory.kind == GPU_MEMORY ? device_of_ordinal(memory.ordinal) : HOST;
}

static inline int home_node(const struct datum *datum)
{
    return (int)memory_node_of_device(device_of_memory(datum->home.memory));
}

#endif
