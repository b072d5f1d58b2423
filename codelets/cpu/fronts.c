/* codelets/fronts/steps.h on cores. A group's fronts are in postorder, so a run of them is mostly
 * whole subtrees. Threads take such runs by ticket. */
#include "codelets/cpu/one_front.h"

#include "blas/library.h"
#include "codelets/cpu/operations.h"
#include "scheduler/data/movers.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { RUNS_PER_THREAD = 16 };

struct walk {
    struct front_work work;
    const struct adapter *adapter;
    const struct front *fronts; /* the group's */
    int64_t count, run;         /* of items, and those that a ticket is for */
    void (*take)(struct walk *, const struct device *, int64_t start, int64_t end);
    atomic_int *marks; /* one for each front */
    void **updates;
    _Atomic int64_t tickets;
    atomic_bool is_stopped, lacks_memory;
};

static bool work_on(struct walk *walk, const struct device *dev, int64_t front, int64_t start,
                    int64_t end)
{
    static front_function *const typed[PRECISIONS] = {work_on_front_s, work_on_front_d,
                                                      work_on_front_c, work_on_front_z};
    const struct front_work *w = &walk->work;
    return typed[w->on[w->task.step == MEASURE ? OF_SIDES : OF_PANELS].precision % PRECISIONS](
        dev, w, walk->fronts ? &walk->fronts[front] : NULL, (int)start, (int)end);
}

static void take_tickets(void *argument, int thread, int threads)
{
    (void)threads;
    struct walk *walk = argument;
    struct worker worker = {.id = -1, .ordinal = -1, .threads = 1};
    const struct device dev = {walk->adapter, &worker};
    if (thread > 0 && !tegula_blas_has_buffer())
        return;
    for (int64_t start = 0; !worker.status && !walk->is_stopped &&
                            (start = walk->run * walk->tickets++) < walk->count;)
        walk->take(walk, &dev, start, min64(start + walk->run, walk->count));
    if (worker.status)
        walk->lacks_memory = walk->is_stopped = true;
}

static void share(struct walk *walk, int threads, int64_t count)
{
    walk->count = count;
    walk->run =
        max64(1, threads > 1 ? divide_up(count, (int64_t)threads * RUNS_PER_THREAD) : count);
    movers_share(threads, take_tickets, walk);
}

/* Its place in the group, or NO_FRONT if it is in another. */
static int64_t inner(const struct walk *walk, int32_t front)
{
    const struct front_group *group = &walk->work.task.group;
    return front >= group->start && front < group->end ? front - group->start : NO_FRONT;
}

static void eliminate(struct walk *walk, const struct device *dev, int64_t k)
{
    const struct front *f = &walk->fronts[k], *all = walk->fronts - walk->work.task.group.start;
    const int64_t bytes =
        (int64_t)f->rest * f->rest * entry_size(walk->work.on[OF_PANELS].precision);
    if (!f->is_outer && bytes > 0 && !(walk->updates[k] = malloc((size_t)bytes)))
        walk->lacks_memory = walk->is_stopped = true;
    else if (!work_on(walk, dev, k, 0, 0) || dev->worker->status)
        walk->is_stopped = true;
    for (int32_t c = f->child; c != NO_FRONT; c = all[c].sibling) {
        if (inner(walk, c) != NO_FRONT) {
            free(walk->updates[inner(walk, c)]);
            walk->updates[inner(walk, c)] = NULL;
        }
    }
}

/* Whoever finishes a front's last child goes on with it. */
static void climb(struct walk *walk, const struct device *dev, int64_t start, int64_t end)
{
    for (int64_t leaf = start; leaf < end; leaf++) {
        for (int64_t k = walk->fronts[leaf].inner_children ? NO_FRONT : leaf;
             k != NO_FRONT && !walk->is_stopped;) {
            if (walk->updates)
                eliminate(walk, dev, k);
            else
                work_on(walk, dev, k, 0, 0);
            k = inner(walk, walk->fronts[k].parent);
            k = k != NO_FRONT && ++walk->marks[k] == walk->fronts[k].inner_children ? k : NO_FRONT;
        }
    }
}

static void descend(struct walk *walk, const struct device *dev, int64_t start, int64_t end)
{
    for (int64_t k = end - 1; k >= start; k--)
        if (!walk->marks[k])
            work_on(walk, dev, k, 0, 0);
}

/* The fronts whose subtrees reach into several runs come first, and are marked. */
static void descend_above_runs(struct walk *walk, const struct device *dev, int threads)
{
    const int64_t count = walk->count, run = divide_up(count, (int64_t)threads * RUNS_PER_THREAD);
    for (int64_t k = 0; k < count; k++) {
        const int64_t parent = inner(walk, walk->fronts[k].parent);
        if (parent != NO_FRONT && (walk->marks[k] || parent / run != k / run))
            walk->marks[parent] = 1;
    }
    for (int64_t k = count - 1; k >= 0; k--)
        if (walk->marks[k])
            work_on(walk, dev, k, 0, 0);
}

static void assemble_strips(struct walk *walk, const struct device *dev, int64_t start, int64_t end)
{
    const struct front_task *task = &walk->work.task;
    const int32_t *strips = (const int32_t *)walk->work.on[OF_INDEX].data + task->forest.strips;
    for (int64_t s = task->group.open.start + start; s < task->group.open.start + end; s++) {
        const int64_t k = inner(walk, strips[2 * s]),
                      first = (int64_t)strips[2 * s + 1] * FRONT_STRIP;
        work_on(walk, dev, k, first,
                min64(first + FRONT_STRIP, walk->fronts[k].pivots + walk->fronts[k].rest));
    }
}

static void take_rows(struct walk *walk, const struct device *dev, int64_t start, int64_t end)
{
    work_on(walk, dev, 0, start * FRONT_STRIP, min64(end * FRONT_STRIP, walk->fronts->rest));
}

static void walk_trees(struct walk *walk, const struct device *dev, int threads)
{
    const enum front_step step = walk->work.task.step;
    walk->marks = calloc((size_t)walk->count, sizeof *walk->marks);
    walk->updates = step == ELIMINATE ? calloc((size_t)walk->count, sizeof *walk->updates) : NULL;
    walk->work.on[OF_OTHERS].data = (char *)walk->updates;
    walk->take = step == BACKWARD ? descend : climb;
    walk->lacks_memory = !walk->marks || (step == ELIMINATE && !walk->updates);
    if (walk->marks && step == BACKWARD && threads > 1)
        descend_above_runs(walk, dev, threads);
    if (!walk->lacks_memory)
        share(walk, threads, walk->count);
    for (int64_t k = 0; k < walk->count && walk->updates; k++)
        free(walk->updates[k]);
    free(walk->updates);
    free(walk->marks);
}

void cpu_fronts(const struct device *dev, const struct front_work *work)
{
    enum { LEAST_ENTRIES = 1 << 15 };
    const struct front_group *group = &work->task.group;
    const enum front_step step = work->task.step;
    const int threads =
        (int)max64(1, min64(dev->worker->threads,
                            (group->panel_entries + group->outer_entries) / LEAST_ENTRIES));
    struct walk walk = {
        *work, dev->adapter,
        step == MEASURE ? NULL : (const struct front *)work->on[OF_INDEX].data + group->start,
        .count = group->end - group->start};
    if (step == MEASURE) {
        work_on(&walk, dev, 0, 0, work->task.forest.order);
    } else if (step == ASSEMBLE) {
        walk.take = assemble_strips;
        share(&walk, threads, group->open.strips);
    } else if (step == SETTLE || step == DIVIDE) {
        if (step == SETTLE)
            work_on(&walk, dev, 0, 0, 0);
        walk.take = take_rows;
        share(&walk, threads, divide_up(group->alone.rest, FRONT_STRIP));
    } else if (step == SURVEY || group->is_alone) {
        for (int64_t k = 0; k < walk.count; k++)
            work_on(&walk, dev, k, 0, 0);
    } else {
        walk_trees(&walk, dev, threads);
    }
    if (walk.lacks_memory)
        dev->worker->status = set_error(TEGULA_ERROR_MEMORY, "the host has no memory for a front");
}
