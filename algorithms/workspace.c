#include "algorithms/workspace.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/policy.h"
#include "scheduler/workers.h"

static int unclaimed(int64_t i, int64_t j, void *state)
{
    (void)i, (void)j, (void)state;
    return UNCLAIMED;
}

struct view workspace(tegula_sequence *seq, enum precision precision, int64_t rows, int64_t cols,
                      int64_t mb, int64_t nb)
{
    static struct storage nothing = {
        .layout = {.precision = DOUBLE, .tiling = {INT32_MAX, INT32_MAX, false}}, .period = {1, 1}};
    const struct layout layout = {precision, rows, cols, {max64(1, mb), max64(1, nb), seq->direct}};
    int status = 0;
    struct storage *storage =
        seq->abandoned
            ? NULL
            : storage_create(&layout,
                             seq->distributed ? &(struct distribution){unclaimed, NULL} : NULL,
                             &status);
    if (storage)
        storage_give_to(seq, storage);
    if (storage && seq->distributed) {
        storage->period[0] = max64(1, storage->mt);
        storage->period[1] = max64(1, storage->nt);
    }
    if (seq->distributed && !seq->abandoned)
        status = cluster_agree(status, 0);
    if (status)
        sequence_abandon(seq, status);
    return (struct view){.storage = storage ? storage : &nothing, .rows = rows, .cols = cols};
}

/* Where an axis begins within its first tile, unless it ends there too. */
static int64_t phase_of(struct axis axis)
{
    return axis.grid[0].phase + axis.length > axis.grid[0].period ? axis.grid[0].phase : 0;
}

static struct view workspace_on(tegula_sequence *seq, enum precision precision, struct axis rows,
                                struct axis cols)
{
    const struct span i = span(phase_of(rows), phase_of(rows) + rows.length),
                      j = span(phase_of(cols), phase_of(cols) + cols.length);
    return at(workspace(seq, precision, i.end, j.end, rows.grid[0].period, cols.grid[0].period), i,
              j);
}

struct view workspace_like(tegula_sequence *seq, struct view a)
{
    const struct view like = workspace_on(seq, precision_of(a), rows_of(a), cols_of(a));
    if (a.storage->epoch && !seq->abandoned) { /* its tiles will be claimed beside A's */
        like.storage->period[0] = row_period(a);
        like.storage->period[1] = row_period(transpose(a));
    }
    return like;
}

struct view workspace_along(tegula_sequence *seq, enum precision precision, struct axis axis)
{
    return workspace_on(seq, precision, axis, regular(1, 1));
}

struct view scalar_workspace(tegula_sequence *seq)
{
    return workspace(seq, DOUBLE, 1, 1, 1, 1);
}

struct axis regular(int64_t length, int64_t period)
{
    return (struct axis){.length = length, .grids = 1, .grid = {{period, 0}}};
}

static bool cuts_only_at(struct axis axis, int64_t multiple)
{
    const int64_t period = axis.grid[0].period, phase = axis.grid[0].phase;
    return multiple == 0 || phase + axis.length <= period ||
           (period % multiple == 0 && phase % multiple == 0);
}

struct view aligned(tegula_sequence *seq, struct view a, int64_t mb, int64_t nb)
{
    if (cuts_only_at(rows_of(a), mb) && cuts_only_at(cols_of(a), nb))
        return a;
    const struct view copy =
        workspace(seq, precision_of(a), a.rows, a.cols, mb ? mb : rows_of(a).grid[0].period,
                  nb ? nb : cols_of(a).grid[0].period);
    lacpy(seq, GENERAL, a, copy);
    return copy;
}

void put_back(tegula_sequence *seq, struct view copy, struct view a)
{
    if (copy.storage != a.storage)
        lacpy(seq, GENERAL, copy, a);
}

static const struct machine *machine_for(const tegula_sequence *seq)
{
    return seq->distributed ? cluster_machine() : policy_machine();
}

int parallel_tasks(const tegula_sequence *seq)
{
    if (seq->direct)
        return 1;
    const struct machine *machine = machine_for(seq);
    return (seq->distributed ? cluster()->size : 1) *
           (machine->devices > 1 ? (machine->devices - 1) * STREAMS_PER_LANE
                                 : machine->device[HOST].workers);
}

bool prefers_gpus(const tegula_sequence *seq, struct view a)
{
    return !seq->direct && gpus_lead(machine_for(seq), precision_of(a));
}
