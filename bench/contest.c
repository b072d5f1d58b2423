#include "bench/contest.h"

#include "bench/arrays.h"
#include "bench/gpu.h"
#include "cli/progress.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const double THRESHOLD = 30; /* LAPACK's */

struct arena {
    const struct contest *contest;
    struct problem problem;
    struct array x, expected, product;
    struct array values; /* all of them, from a call whose vectors have passed the check */
    bool is_partial, has_begun;
    contestant *contestants[2];
    int64_t memory_before;
};

static void generate(const struct arena *arena)
{
    array_generate(arena->problem.host, arena->contest->routine->traits);
}

int64_t peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss / 1024 : 0;
}

static int set_up(struct arena *arena)
{
    const struct contest *c = arena->contest;
    const int64_t order = c->routine->traits & RETURNS_R ? c->n : 1;
    struct problem *p = &arena->problem;
    *p = (struct problem){.memory = c->memory,
                          .host = {c->precision, c->m,
                                   c->routine->traits & PRODUCT   ? 3 * c->n
                                   : c->routine->traits & VECTORS ? c->n + 2
                                   : c->routine->traits & PENCIL  ? 2 * c->n
                                   : c->routine->traits & SINGULAR
                                       ? 2 * c->n + (c->n * c->n + c->m - 1) / c->m
                                       : c->n + c->lowest,
                                   NULL},
                          .r = {c->precision, order, order, NULL},

                          .n = c->n};
    arena->values = (struct array){real_precision(c->precision), c->m, 1, NULL};
    arena->x = arena->expected = arena->product = p->b = p->side =
        (struct array){c->precision, c->m, 1, NULL};
    struct array *arrays[] = {&p->host,         &p->b,           &p->side,      &p->r, &arena->x,
                              &arena->expected, &arena->product, &arena->values};
    for (size_t a = 0; a < sizeof arrays / sizeof(struct array *); a++)
        if (!array_allocate(arrays[a]))
            return NO_RESOURCES;
    LAPACKE_set_nancheck(0); /* which would be timed */
    generate(arena);
    array_generate(arena->x, 0);
    if (c->routine->expect)
        c->routine->expect(p, arena->x, arena->expected);
    else
        multiply('N', p->host, arena->x, arena->expected);
    arena->memory_before = peak_memory();
    arena->contestants[0] = c->routine->tegula;
    arena->contestants[1] = c->peer == OPENBLAS ? c->routine->openblas : NULL;
    const int status = gpu_place(p);
    return status || c->peer == NO_PEER || c->peer == OPENBLAS
               ? status
               : cusolver_open(c->peer_routine ? c->peer_routine : c->routine->name, p,
                               &arena->contestants[1]);
}

static void tear_down(struct arena *arena)
{
    cusolver_close();
    gpu_unplace(&arena->problem);
    free(arena->problem.host.values);
    free(arena->problem.b.values);
    free(arena->problem.side.values);
    free(arena->problem.r.values);
    free(arena->x.values);
    free(arena->expected.values);
    free(arena->product.values);
    free(arena->values.values);
}

int judge(const struct contest *c, int side, struct array result, struct array expected,
          struct score *score)
{
    const double epsilon = c->precision == S || c->precision == C ? FLT_EPSILON : DBL_EPSILON;
    const double error =
        array_distance(result, expected) / (array_norm(expected) * (double)c->n * epsilon);
    score->residual = fmax(score->residual, error);
    return error < THRESHOLD ? SUCCESS
                             : complain(NUMERICAL_FAILURE, "%s result is wrong: scaled residual %g",
                                        side ? "the peer's" : "our", error);
}

int complain_of_side(int side, int status)
{
    return side == 0 ? complain_of_library(status)
                     : complain(status > 0 ? NUMERICAL_FAILURE : NO_RESOURCES,
                                "the peer failed with status %d", status);
}

static struct array result_of(struct arena *arena)
{
    const struct routine *routine = arena->contest->routine;
    memcpy(arena->product.values, arena->x.values, array_bytes(arena->x));
    routine->check(&arena->problem, arena->product);
    if (!(routine->traits & SOLVES))
        return arena->product;
    generate(arena);
    multiply('N', arena->problem.host, arena->product, arena->problem.b);
    return arena->problem.b;
}

/* The values must be those of the whole problem, and any vectors orthonormal with A Z x = Z W x. */
static int judge_part(struct arena *arena, int side, struct score *score)
{
    const struct contest *c = arena->contest;
    struct problem *p = &arena->problem;
    struct array reference = arena->values, x = arena->x, y = arena->product;
    reference.rows = x.rows = y.rows = c->lowest ? c->lowest : c->n;
    int status =
        judge(c, side, (struct array){reference.precision, reference.rows, 1, p->side.values},
              reference, score);
    if (status || c->values_only)
        return status;
    const struct array a = {c->precision, c->n, c->n, p->host.values},
                       z = {c->precision, c->n, c->lowest, square_at(a, a.values, 1)};
    array_generate(a, c->routine->traits);
    multiply('N', z, x, p->b);
    multiply('N', a, p->b, arena->expected);
    multiply('C', z, p->b, y);
    scale_rows(p->side.values, y);
    multiply('N', z, y, p->b);
    return judge(c, side, p->b, arena->expected, score);
}

static bool is_worth_a_pause(const struct arena *arena)
{
    return array_bytes(arena->problem.host) > 1 << 22;
}

/* Without a pause, the threads of a check would still spin during the next call. */
static int check_result(struct arena *arena, int side, struct score *score)
{
    const int threads = openblas_get_num_threads();
    openblas_set_num_threads(is_worth_a_pause(arena) ? threads : 1);
    const int status = arena->is_partial
                           ? judge_part(arena, side, score)
                           : judge(arena->contest, side, result_of(arena), arena->expected, score);
    openblas_set_num_threads(threads);
    return status;
}

static int run_once(void *state, int side, struct score *score, double *seconds)
{
    struct arena *arena = state;
    struct problem *p = &arena->problem;
    const bool resident = side == 1 && arena->contest->peer == CUBLAS;
    generate(arena);
    memcpy(p->b.values, arena->expected.values, array_bytes(p->b));
    if (gpu_upload(p) || (resident && cublas_move(p, true)))
        return NO_RESOURCES;
    if (is_worth_a_pause(arena))
        let_threads_rest();
    const int64_t cpu_tasks = statistic("cpu_tasks"), gpu_tasks = statistic("gpu_tasks"),
                  flops = statistic("flops"), emulated = statistic("emulated_flops");
    const double start = wall_seconds();
    const int status = p->memory == DEVICE && !arena->has_begun
                           ? gpu_watch(arena->contestants[side], p, &score->extra_gpu_memory)
                           : arena->contestants[side](p);
    *seconds = wall_seconds() - start;
    arena->has_begun = true;
    if (status)
        return complain_of_side(side, status);
    score->cpu_tasks = statistic("cpu_tasks") - cpu_tasks;
    score->gpu_tasks = statistic("gpu_tasks") - gpu_tasks;
    score->emulated = (double)(statistic("emulated_flops") - emulated) /
                      fmax(1, (double)(statistic("flops") - flops));
    if ((resident && cublas_move(p, false)) || gpu_download(p))
        return NO_RESOURCES;
    return check_result(arena, side, score);
}

/* A part of a decomposition is judged by the whole, which is computed first and not timed. */
static int prepare_part(struct arena *arena)
{
    const int status = run_once(arena, 0, &(struct score){0}, &(double){0});
    memcpy(arena->values.values, arena->problem.side.values, array_bytes(arena->values));
    arena->is_partial = true;
    arena->problem.values_only = arena->contest->values_only;
    arena->problem.lowest = arena->contest->lowest;
    return status;
}

int play_rounds(const struct contest *contest, round_function *round, void *arena,
                struct score scores[2])
{
    static double seconds[2][1 + MOST_RUNS];

    const int sides = contest->peer == NO_PEER ? 1 : 2;
    int status = SUCCESS;
    /* Two pools of threads that took turns would each work while the other one spins. */
    const bool takes_turns = contest->peer != OPENBLAS;
    const int64_t calls = contest->runs + 1;
    for (int64_t k = 0; k < sides * calls && !status; k++) {
        const int side = (int)(takes_turns ? k % sides : k / calls);
        const int64_t run = takes_turns ? k / sides : k % calls;
        char activity[64];
        snprintf(activity, sizeof activity, "%s call %d of %d", side ? "the peer's" : "our",
                 (int)run + 1, (int)calls);
        show_activity(activity);
        if (run == 0 && !takes_turns)
            let_threads_rest();
        status = round(arena, side, &scores[side], &seconds[side][run]);
        hide_progress();
    }
    for (int side = 0; side < sides; side++) {
        scores[side].first = seconds[side][0];
        scores[side].median =
            contest->runs ? median_of(seconds[side] + 1, contest->runs) : seconds[side][0];
    }
    return status;
}

int hold_contest(const struct contest *contest, struct score scores[2])
{
    struct arena arena = {.contest = contest};
    int status = set_up(&arena);
    if (!status && (contest->values_only || contest->lowest))
        status = prepare_part(&arena);
    if (!status)
        status = play_rounds(contest, run_once, &arena, scores);
    scores[0].extra_memory = peak_memory() - arena.memory_before;
    tear_down(&arena);
    return status;
}
