/* Beside an algorithm: what its routines cost, for the planner. families.c lists them all. */
#ifndef TEGULA_ALGORITHMS_FAMILY_H
#define TEGULA_ALGORITHMS_FAMILY_H

#include "scheduler/model/request.h"

/* m, n and k are the request's sizes as doubles. */
#define FAMILY(name, routines, ...)                                                                \
    static struct cost name##_cost(const struct request *request)                                  \
    {                                                                                              \
        __attribute__((unused)) const double m = (double)request->m, n = (double)request->n,       \
                                             k = (double)request->k;                               \
        return (struct cost){__VA_ARGS__};                                                         \
    }                                                                                              \
    const struct family name##_family = {routines, name##_cost}

#endif
