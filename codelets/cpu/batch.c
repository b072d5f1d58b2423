/* A run of a batch on cores. The threads take stretches of members in turn. */
#include "codelets/blas.h"
#include "codelets/cpu/operations.h"
#include "scheduler/data/movers.h"

#include <stdatomic.h>

/* Each returns whether any member has failed. */
typedef bool member_loop(const struct batch_run *run, int64_t first, int64_t end, void *workspace);
member_loop work_on_members_s, work_on_members_d, work_on_members_c, work_on_members_z;

struct shared_run {
    const struct batch_run *run;
    struct block workspace; /* a column for each thread */
    int64_t stretch;
    _Atomic int64_t next;
    atomic_bool has_failed;
};

static void take_stretches(void *argument, int thread, int threads)
{
    static member_loop *const loops[PRECISIONS] = {work_on_members_s, work_on_members_d,
                                                   work_on_members_c, work_on_members_z};
    struct shared_run *s = argument;
    (void)threads;
    for (int64_t first = 0; (first = atomic_fetch_add(&s->next, s->stretch)) < s->run->count;)
        if (loops[s->run->precision](s->run, first, min64(first + s->stretch, s->run->count),
                                     col_part(s->workspace, thread, thread + 1).data))
            s->has_failed = true;
}

void cpu_batch(const struct device *dev, const struct batch_run *run)
{
    enum { STRETCHES_FOR_A_THREAD = 16, APART = 32, LEAST_ENTRIES = 4096 };
    const struct members a = run->operand[GIVEN];
    const int64_t entries = run->count * a.rows * a.cols,
                  threads = max64(
                      1, min64(min64(dev->worker->threads, run->count), entries / LEAST_ENTRIES));
    struct shared_run s = {
        run, scratch(dev, run->precision, floor_plan_of(run, 1).entries + APART, threads),
        .stretch = divide_up(run->count, threads * STRETCHES_FOR_A_THREAD)};
    if (s.workspace.data)
        movers_share((int)threads, take_stretches, &s);
    if (s.has_failed && dev->worker->info)
        *dev->worker->info = 1;
    scratch_free(dev, s.workspace);
}
