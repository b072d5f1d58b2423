#include "codelets/strips.h"

#include "blas/library.h"

#include <stdatomic.h>
#include <stdio.h>

struct progress {
    const struct device *dev;
    struct strips strips;
    _Atomic int64_t next;
    atomic_int status; /* the first failure, since each thread has messages of its own */
    char message[MESSAGE_SIZE];
};

static int cores_of(const struct device *dev)
{
    return dev->worker->threads > 1 && dev->worker->ordinal < 0 ? tegula_blas_allowed_threads() : 1;
}

int64_t even_strips(const struct device *dev, int64_t cols, int64_t narrowest, int64_t widest)
{
    enum { VECTOR = 8 };
    const int cores = cores_of(dev);
    if (cores == 1 || cols < cores * narrowest)
        return max64(1, cols);
    return round_up(divide_up(cols, round_up(divide_up(cols, widest), cores)), VECTOR);
}

static void take_free_strips(const struct device *dev, struct progress *p)
{
    const struct strips *s = &p->strips;
    for (int64_t start = 0; (start = atomic_fetch_add(&p->next, s->width)) < s->cols;)
        s->work(dev, s->args, s->operands, start, min64(start + s->width, s->cols));
}

static void take_on_own_core(void *progress)
{
    struct progress *p = progress;
    struct worker alone = *p->dev->worker;
    alone.threads = 1;
    take_free_strips(&(struct device){p->dev->adapter, &alone}, p);
    if (alone.status && atomic_compare_exchange_strong(&p->status, &(int){0}, alone.status))
        snprintf(p->message, sizeof p->message, "%s", last_error());
}

void take_strips(const struct device *dev, struct strips strips)
{
    struct progress p = {dev, .strips = strips};
    const int cores = (int)min64(cores_of(dev), divide_up(strips.cols, strips.width));
    if (cores < 2 || dev->worker->status)
        take_free_strips(dev, &p);
    else
        tegula_blas_share(cores, take_on_own_core, &p);
    if (p.status)
        dev->worker->status = set_error(p.status, "%s", p.message);
}
