/* How fast this process multiplies matrices. */
#ifndef TEGULA_ALGORITHMS_SPEED_H
#define TEGULA_ALGORITHMS_SPEED_H

#include "scheduler/common.h"

/* In products of entries per second, from some tens of milliseconds of gemm. The runtime must be
 * entered. */
int measure_speed(enum precision precision, double *speed);

#endif
