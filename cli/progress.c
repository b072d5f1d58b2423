#include "cli/progress.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <tegula.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stage current[MOST_STAGES];
static int64_t flops_before;

/* Of the sparse factorizations: all flops so far, those of the latest, and what was done before it.
 */
static struct {
    int64_t all, latest, before;
} sparse;
static int64_t flops_at_last_tick;

static bool is_shown;
static struct {
    int64_t iteration;
    double residual;
} last;

static int64_t flops_so_far(void)
{
    int64_t flops = 0;
    tegula_statistic("flops", &flops);
    return flops;
}

/* They are announced as each begins. */
static void follow_sparse_factors(void)
{
    int64_t all = 0;
    tegula_statistic("sparse_flops", &all);
    if (all > sparse.all) {
        sparse.latest = all - sparse.all;
        sparse.before = flops_at_last_tick;
        last.iteration = 0;
    }
    sparse.all = all;
    flops_at_last_tick = flops_so_far();
    if (flops_at_last_tick - sparse.before >= sparse.latest)
        sparse.latest = 0;
}

static void draw(int seconds)
{
    const double done = (double)(flops_so_far() - flops_before);
    const char *name = NULL;
    double total = 0;
    for (int s = 0; s < MOST_STAGES; s++) {
        name = s == 0 || (current[s].flops > 0 && done >= total) ? current[s].name : name;
        total += current[s].flops;
    }
    if (last.iteration > 0)
        fprintf(stderr, "\r%d s: iteration %lld, residual %.1e\033[K", seconds,
                (long long)last.iteration, last.residual);
    else if (sparse.latest > 0)
        fprintf(stderr, "\r%d s: factoring, %.0f%%\033[K", seconds,
                floor(100 * (double)(flops_at_last_tick - sparse.before) / (double)sparse.latest));
    else if (total > 0)
        fprintf(stderr, "\r%d s: %s, %.0f%%\033[K", seconds, name, fmin(99, 100 * done / total));
    else
        fprintf(stderr, "\r%d s: %s\033[K", seconds, name);
    is_shown = true;
}

static bool is_in_foreground(void)
{
    const pid_t group = tcgetpgrp(STDERR_FILENO);
    return group < 0 || group == getpgrp();
}

/* A command that ends within a second shows nothing. */
static void *tick(void *unused)
{
    for (int ticks = 1;; ticks++) {
        usleep(1000000 / TICKS_PER_SECOND);
        pthread_mutex_lock(&lock);
        follow_sparse_factors();
        if (current[0].name && ticks >= TICKS_PER_SECOND && is_in_foreground())
            draw(ticks / TICKS_PER_SECOND);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void start_ticking(void)
{
    pthread_t thread;
    if (isatty(STDERR_FILENO) && pthread_create(&thread, NULL, tick, NULL) == 0)
        pthread_detach(thread);
}

double show_stages(const struct stage stages[MOST_STAGES])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_ticking);
    pthread_mutex_lock(&lock);
    memcpy(current, stages, sizeof current);
    flops_before = flops_so_far();
    last.iteration = sparse.latest = 0;
    pthread_mutex_unlock(&lock);
    double flops = 0;
    for (int s = 0; s < MOST_STAGES; s++)
        flops += stages[s].flops;
    return flops;
}

void show_activity(const char *name)
{
    show_stages((struct stage[MOST_STAGES]){{name, 0}});
}

void show_iteration(int64_t iteration, double residual)
{
    pthread_mutex_lock(&lock);
    last.iteration = iteration;
    last.residual = residual;
    pthread_mutex_unlock(&lock);
}

void hide_progress(void)
{
    pthread_mutex_lock(&lock);
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
    current[0].name = NULL;
    pthread_mutex_unlock(&lock);
}
