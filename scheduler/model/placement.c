#include "scheduler/model/placement.h"

#include <math.h>

static const double share_of_gemm_rate[] = {
    [UPDATE] = 1,     [SOLVE] = 0.6,    [PANEL] = 0.4,  [STREAM] = 1,
    [BATCHED] = 0.05, [EMULATED] = 1.6, [HOST_ONLY] = 1};

/* A tile that has been moved usually serves several more tasks where it is. */
static const double USES_PER_TRANSFER = 4;

/* A stolen task may turn out to be urgent, so the thief must be well ahead of the owner. */
static const double STEALING_MARGIN = 2;

/* Each copy to or from a GPU costs its thread as much as starting a task. */
static const double COPIES_PER_THEFT = 4;

double run_time(const struct machine *machine, const struct demand *demand, int device)
{
    const struct device_model *d = &machine->device[device];
    const double computing =
        demand->flops / (d->rate[demand->single] * share_of_gemm_rate[demand->class]);
    const double streaming = (double)demand->touched / d->bandwidth;
    return d->overhead + demand->serial_steps * d->step_latency + fmax(computing, streaming);
}

static double transfer_time(const struct machine *machine, const struct demand *demand, int device)
{
    const struct device_model *d = &machine->device[device];
    const double nearby = d->peer_link > 0 ? (double)demand->nearby[device] : 0;
    return ((double)demand->missing[device] - nearby) / d->link +
           (nearby > 0 ? nearby / d->peer_link : 0);
}

bool can_run(const struct machine *machine, const struct demand *demand, int device)
{
    const struct device_model *d = &machine->device[device];
    return d->workers > 0 && !(demand->barred >> device & 1) &&
           (device == HOST ||
            (demand->class != HOST_ONLY && room_needed(demand, device) <= d->capacity));
}

static bool avoids_cores(const struct demand *demand)
{
    return demand->stays_on_gpu || demand->class == EMULATED;
}

/* Even one number takes as long to leave a GPU as a task takes to start there, so it stays. */
static double time_there(const struct machine *machine, const struct demand *demand, int device)
{
    const double latency =
        device == HOST && demand->missing[HOST] > 0 ? machine->device[1].overhead : 0;
    return run_time(machine, demand, device) + latency +
           transfer_time(machine, demand, device) / USES_PER_TRANSFER;
}

/* Without an owner, GPUs compete by finishing time. The best of them meets a core on speed alone: a
 * backlog is no reason to hand a slow worker a task that may be urgent, and idle cores steal what
 * is not. */
int place(const struct machine *machine, const struct demand *demand, const double backlog[])
{
    int best = HOST;
    double earliest = INFINITY;
    for (int d = 1; d < machine->devices; d++) {
        const double finish =
            backlog[d] + run_time(machine, demand, d) + transfer_time(machine, demand, d);
        if (can_run(machine, demand, d) && finish < earliest) {
            best = d;
            earliest = finish;
        }
    }
    if (demand->owner != HOST && can_run(machine, demand, demand->owner))
        best = demand->owner;
    const bool core_is_faster =
        !avoids_cores(demand) && can_run(machine, demand, HOST) &&
        time_there(machine, demand, HOST) < time_there(machine, demand, best);
    return core_is_faster ? HOST : best;
}

bool should_steal(const struct machine *machine, const struct demand *demand,
                  const double backlog[], int owner, int thief)
{
    if (owner == thief || !can_run(machine, demand, thief) ||
        (thief == HOST && avoids_cores(demand)))
        return false;
    if (owner != HOST &&
        run_time(machine, demand, owner) < COPIES_PER_THEFT * machine->device[owner].overhead)
        return false;
    const double sharers = owner == HOST ? fmax(1, machine->device[HOST].workers) : 1;
    const double round_trip = 2 * transfer_time(machine, demand, thief);
    return STEALING_MARGIN * (run_time(machine, demand, thief) + round_trip) <
           backlog[owner] / sharers;
}
