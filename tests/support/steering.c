#include "tests/support/steering.h"

#include "scheduler/machine/hardware.h"
#include "scheduler/model/placement.h"
#include "scheduler/model/plan.h"
#include "tests/support/wrappers.h"

#include <stdatomic.h>

static _Atomic enum where executors, devices;
static atomic_bool gpus_are_slow;
static _Atomic int64_t band_bytes;

void steer(enum where where)
{
    executors = devices = where == BY_POLICY ? UNPLACED : where;
    gpus_are_slow = false;
    band_bytes = 0;
}

void plan_bands_of(int64_t bytes)
{
    band_bytes = bytes;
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
    plan.band_bytes = band_bytes ? band_bytes : plan.band_bytes;
    return plan;
}

WRAPPER(struct machine, hardware_model, const struct hardware *hardware)
{
    struct machine machine = ORIGINAL(hardware_model)(hardware);
    for (int d = 1; d < machine.devices && gpus_are_slow; d++) {
        machine.device[d].rate[0] = machine.device[d].rate[1] = 3 * machine.device[HOST].rate[0];
        machine.device[d].integer_rate = 0;
    }
    return machine;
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
    return devices != UNPLACED && can_run(machine, demand, gpu)
               ? gpu
               : ORIGINAL(place)(machine, demand, backlog);
}

WRAPPER(bool, should_steal, const struct machine *machine, const struct demand *demand,
        const double backlog[], int owner, int thief)
{
    return devices == UNPLACED && ORIGINAL(should_steal)(machine, demand, backlog, owner, thief);
}
