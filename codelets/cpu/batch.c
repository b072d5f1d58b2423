/* A run of a batch on cores. The threads take stretches of members in turn. */
#include "codelets/blas.h"
#include "codelets/cpu/lanes.h"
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
    bool has_lanes;
    _Atomic int64_t next;
    atomic_bool has_failed;
};

static bool take_stretch(const struct shared_run *s, int64_t first, int64_t end, void *workspace)
{
    static member_loop *const loops[PRECISIONS] = {work_on_members_s, work_on_members_d,
                                                   work_on_members_c, work_on_members_z};
    member_loop *const loop = loops[s->run->precision];
    bool has_failed = !s->has_lanes && loop(s->run, first, end, workspace);
    for (; first < end && s->has_lanes; first += MOST_LANES)
        for (unsigned left =
                 work_in_lanes(s->run, first, (int)min64(MOST_LANES, end - first), workspace);
             left; left &= left - 1)
            has_failed |= loop(s->run, first + __builtin_ctz(left), first + __builtin_ctz(left) + 1,
                               workspace);
    return has_failed;
}

static void take_stretches(void *argument, int thread, int threads)
{
    struct shared_run *s = argument;
    (void)threads;
    for (int64_t first = 0; (first = atomic_fetch_add(&s->next, s->stretch)) < s->run->count;)
        if (take_stretch(s, first, min64(first + s->stretch, s->run->count),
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
    const int64_t for_lanes = workspace_for_lanes(run),
                  room =
                      max64(floor_plan_of(run, 1).entries, for_lanes / entry_size(run->precision)),
                  stretch = divide_up(run->count, threads * STRETCHES_FOR_A_THREAD);
    struct shared_run s = {run, scratch(dev, run->precision, room + APART, threads),
                           round_up(stretch, for_lanes ? MOST_LANES : 1),
                           .has_lanes = for_lanes > 0};
    if (s.workspace.data)
        movers_share((int)threads, take_stretches, &s);
    if (s.has_failed && dev->worker->info)
        *dev->worker->info = 1;
    scratch_free(dev, s.workspace);
}
