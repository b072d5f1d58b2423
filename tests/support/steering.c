#include "tests/support/steering.h"

#include "scheduler/model/placement.h"
#include "scheduler/model/plan.h"
#include "tests/support/wrappers.h"

#include <stdatomic.h>

static _Atomic enum where executors, devices;
static atomic_bool gpus_are_slow;

void steer(enum where where)
{
    executors = devices = where == BY_POLICY ? UNPLACED : where;
    gpus_are_slow = false;
}

void place_by_policy(void)
{
    devices = UNPLACED;
}

void place_for_slow_gpus(void)
{
    devices = UNPLACED;
    gpus_are_slow = true;
}

/* Once a call's operands have their tiles, ON_STREAMS gives it to the streams whatever those are.
 * The other placements give StarPU all that the streams would get. */
static struct request steered(const struct request *given)
{
    struct request r = *given;
    if (r.tiles.nb && executors == ON_STREAMS)
        r.tiles.executor = STREAMS;
    r.needs_workers |= executors != ON_STREAMS && executors != UNPLACED;
    return r;
}

WRAPPER(bool, needs_machine, struct settings settings, const struct request *request)
{
    const struct request r = steered(request);
    return ORIGINAL(needs_machine)(settings, &r);
}

WRAPPER(struct plan, plan_for, const struct machine *machine, struct settings settings,
        const struct request *request)
{
    const struct request r = steered(request);
    struct settings untiled = settings;
    untiled.tile = r.tiles.nb && executors == ON_STREAMS ? AUTOMATIC : settings.tile;
    struct plan plan = ORIGINAL(plan_for)(machine, untiled, &r);
    plan.settings = settings;
    return plan;
}

static struct machine as_seen(const struct machine *machine)
{
    struct machine seen = *machine;
    FOR_GPUS(d, machine)
        for (int single = 0; single < 2 && gpus_are_slow; single++)
            seen.device[d].rate[single] = 3 * machine->device[HOST].rate[single];
    return seen;
}

/* In a MIXED test two of three tasks go to a GPU, so that every kernel meets both devices' output.
 */
WRAPPER(int, place, const struct machine *machine, const struct demand *demand,
        const double backlog[])
{
    static atomic_uint tasks;
    const unsigned turn = tasks++;
    if (devices == ON_CPU || (devices == MIXED && turn % 3 == 0) || machine->devices == 1)
        return HOST;
    const int gpu = 1 + (int)(turn / 2 % (unsigned)(machine->devices - 1));
    const struct machine seen = as_seen(machine);
    return devices != UNPLACED && can_run(machine, demand, gpu)
               ? gpu
               : ORIGINAL(place)(&seen, demand, backlog);
}

WRAPPER(bool, should_steal, const struct machine *machine, const struct demand *demand,
        const double backlog[], int owner, int thief)
{
    const struct machine seen = as_seen(machine);
    return devices == UNPLACED && ORIGINAL(should_steal)(&seen, demand, backlog, owner, thief);
}
