/* How fast this process multiplies matrices. */
#ifndef TEGULA_API_SPEED_H
#define TEGULA_API_SPEED_H

#include "scheduler/base/common.h"

/* In products of entries per second, from some tens of milliseconds of gemm. The runtime must be
 * awake. */
int measure_speed(enum precision precision, double *speed);

#endif
