#include "bench/contest.h"

#include "bench/arrays.h"
#include "bench/gpu.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double THRESHOLD = 30; /* LAPACK's */

struct arena {
    const struct contest *contest;
    struct problem problem;
    struct array x, expected, product;
    contestant *contestants[2];
};

static int set_up(struct arena *arena)
{
    const struct contest *c = arena->contest;
    struct problem *p = &arena->problem;
    *p = (struct problem){.memory = c->memory, .host = {c->precision, c->m, c->n, NULL}};
    arena->x = arena->expected = arena->product = (struct array){c->precision, c->m, 1, NULL};
    if (!array_allocate(&p->host) || !array_allocate(&arena->x) ||
        !array_allocate(&arena->expected) || !array_allocate(&arena->product))
        return NO_RESOURCES;
    array_generate(p->host, c->routine->positive_definite);
    array_generate(arena->x, false);
    memset(arena->expected.values, 0, array_bytes(arena->expected));
    multiply(p->host, arena->x, arena->expected);
    arena->contestants[0] = c->routine->tegula;
    arena->contestants[1] = c->peer == OPENBLAS ? c->routine->openblas : NULL;
    const int status = gpu_place(p);
    return status || c->peer != CUSOLVER ? status
                                         : cusolver_open(c->routine, p, &arena->contestants[1]);
}

static void tear_down(struct arena *arena)
{
    cusolver_close();
    gpu_unplace(&arena->problem);
    free(arena->problem.host.values);
    free(arena->x.values);
    free(arena->expected.values);
    free(arena->product.values);
}

static double residual(struct arena *arena)
{
    const struct contest *c = arena->contest;
    const double epsilon = c->precision == S || c->precision == C ? FLT_EPSILON : DBL_EPSILON;
    memcpy(arena->product.values, arena->x.values, array_bytes(arena->x));
    c->routine->multiply(&arena->problem, arena->product);
    return array_distance(arena->product, arena->expected) /
           (array_norm(arena->expected) * (double)c->n * epsilon);
}

/* OpenBLAS's threads spin for a tenth of a second after the check, on cores that the next call
 * needs. */
static void let_threads_settle(const struct problem *p)
{
    if (array_bytes(p->host) > 1 << 22)
        nanosleep(&(struct timespec){.tv_nsec = 120000000}, NULL);
}

static int run_once(struct arena *arena, int side, struct score *score, double *seconds)
{
    struct problem *p = &arena->problem;
    array_generate(p->host, arena->contest->routine->positive_definite);
    if (gpu_upload(p))
        return NO_RESOURCES;
    let_threads_settle(p);
    const int64_t cpu_tasks = statistic("cpu_tasks"), gpu_tasks = statistic("gpu_tasks");
    const double start = wall_seconds();
    const int status = arena->contestants[side](p);
    *seconds = wall_seconds() - start;
    if (status)
        return side == 0 ? complain_of_library(status)
                         : complain(status > 0 ? NUMERICAL_FAILURE : NO_RESOURCES,
                                    "the peer failed with status %d", status);
    score->cpu_tasks = statistic("cpu_tasks") - cpu_tasks;
    score->gpu_tasks = statistic("gpu_tasks") - gpu_tasks;
    if (gpu_download(p))
        return NO_RESOURCES;
    const double error = residual(arena);
    score->residual = fmax(score->residual, error);
    return error < THRESHOLD ? SUCCESS
                             : complain(NUMERICAL_FAILURE, "%s result is wrong: scaled residual %g",
                                        side ? "the peer's" : "our", error);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int hold_contest(const struct contest *contest, struct score scores[2])
{
    static double seconds[2][1 + MOST_RUNS];
    struct arena arena = {.contest = contest};
    const int sides = contest->peer == NO_PEER ? 1 : 2;
    int status = set_up(&arena);
    for (int64_t run = 0; run <= contest->runs; run++)
        for (int side = 0; side < sides && !status; side++)
            status = run_once(&arena, side, &scores[side], &seconds[side][run]);
    for (int side = 0; side < sides; side++) {
        double *timed = seconds[side] + 1;
        qsort(timed, (size_t)contest->runs, sizeof *timed, compare);
        scores[side].first = seconds[side][0];
        scores[side].median = (timed[(contest->runs - 1) / 2] + timed[contest->runs / 2]) / 2;
    }
    tear_down(&arena);
    return status;
}
