/* The transport of scheduler/cluster/, on StarPU-MPI. */
#ifndef TEGULA_MPI_TRANSPORT_H
#define TEGULA_MPI_TRANSPORT_H

#include "scheduler/cluster/transport.h"

#include <mpi.h>

/* Both are collective. The first gives NULL if the communicator cannot be duplicated. */
const struct transport *transport_open(MPI_Comm comm);
void transport_close(void);

#endif
