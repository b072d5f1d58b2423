/* How StarPU allocates and copies tiles. Its own matrix interface has 32-bit sizes and aborts when
 * an allocation or a copy fails; this one is a struct buffer on every memory node. */
#ifndef TEGULA_SCHEDULER_DATA_REPLICA_H
#define TEGULA_SCHEDULER_DATA_REPLICA_H

#include <starpu.h>

struct starpu_data_interface_ops *replica_operations(void);
int replica_interface_id(void);

#endif
