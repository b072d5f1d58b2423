/* The routines that can be measured: how each is called, and how its result is checked. */
#include "bench/arrays.h"

#include <lapacke.h>
#include <tegula.h>

static double potrf_flops(double m, double n)
{
    return m * n * n / 3;
}

static int potrf_tegula(struct problem *p)
{
    return BY_PRECISION(p->host.precision, tegula_, potrf, TEGULA_LOWER, p->host.rows, p->a,
                        p->host.rows);
}

static int potrf_openblas(struct problem *p)
{
    const int n = (int)p->host.rows;
    return BY_PRECISION(p->host.precision, LAPACKE_, potrf_work, LAPACK_COL_MAJOR, 'L', n, p->a, n);
}

static void potrf_multiply(const struct problem *p, struct array x)
{
    multiply_triangle('L', 'C', 'N', p->host, x);
    multiply_triangle('L', 'N', 'N', p->host, x);
}

const struct routine routines[] = {
    {"potrf", true, true, potrf_flops, potrf_tegula, potrf_openblas, potrf_multiply},
};

const int routine_count = sizeof routines / sizeof *routines;
