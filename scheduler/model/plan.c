#include "scheduler/model/plan.h"

#include "scheduler/machine/cards.h"
#include "scheduler/model/member_limits.h"
#include "scheduler/model/members.h"
#include "scheduler/model/refinement.h"

#include <math.h>
#include <string.h>

/* Streams keep no tile on the GPU between calls. A tile-level matrix up to this size is copied
 * again in about the time that StarPU would add. */
static const int64_t LARGEST_RECOPIED = 32 * MEBIBYTE;

/* What LAPACK reaches of the cores' rate. */
static const double LAPACK_SHARE = 0.9;

/* Seconds for an entry: in one of LAPACK's passes on one core, and in handing it to StarPU. */
static const double PASS = 1e-9, HANDOVER = 0.05e-9;

/* The one that the tiles were chosen for. Only StarPU can return before the work is done. A
 * confined call that cannot run inline goes there to be told why. */
static enum executor_kind wanted_executor(const struct request *r, struct tiling tiles)
{
    if (r->is_confined)
        return r->gpus || !r->blocks || r->is_lent ? STARPU : INLINE;
    if (!r->blocks || r->ranks || r->is_lent)
        return STARPU;
    return tiles.executor == INLINE && r->gpus ? STREAMS : tiles.executor;
}

bool needs_machine(struct settings settings, const struct request *request)
{
    if (request->tiles.nb)
        return wanted_executor(request, request->tiles) != INLINE;
    return settings.tile == AUTOMATIC && !request->is_confined &&
           (settings.spares_cores || !is_small(request));
}

/* HOST if no GPU's streams can take it. Workspace may be as large as the operands. */
static int gpu_for_streams(const struct plan *plan, const struct request *r)
{
    const int gpu = roomy_gpu(&plan->machine, 2 * (double)r->copied);
    const struct device_model *model = &plan->machine.device[gpu];
    const bool is_allowed = !plan->machine.is_shared && !r->needs_workers &&
                            plan->settings.tile == AUTOMATIC &&
                            r->largest_kept <= LARGEST_RECOPIED && __builtin_popcount(r->gpus) <= 1;
    return is_allowed && 2 * r->copied + model->held + r->resident <= model->limit ? gpu : HOST;
}

static void choose_executor(struct plan *plan, const struct request *r)
{
    plan->enqueues = r->enqueues;
    plan->executor = r->enqueues ? STREAMS : wanted_executor(r, plan->tiles);
    const int gpu = r->enqueues                 ? roomy_gpu(&plan->machine, -INFINITY)
                    : plan->executor == STREAMS ? gpu_for_streams(plan, r)
                                                : HOST;
    if (plan->executor == STREAMS && gpu == HOST && !r->enqueues)
        plan->executor = STARPU;
    FOR_GPUS(d, &plan->machine)
        plan->machine.device[d].workers = plan->executor == STARPU || d == gpu;
    plan->on_gpus = count_gpus(&plan->machine) > 0 && (gpu != HOST || gpus_lead(&plan->machine, r));
}

static void guide_algorithms(struct plan *plan, const struct request *r)
{
    enum { FEW_TILES = 32, NARROWEST_CHOLESKY_QR = 16, WIDE_PANEL = 1024, INLINE_PANEL = 32 };
    const int gpus = count_gpus(&plan->machine),
              cores = (int)max64(1, plan->machine.device[HOST].workers);
    plan->threads = plan->executor == INLINE && !r->is_confined ? cores : 1;
    plan->parallel_tasks =
        plan->executor == INLINE
            ? 1
            : (int)max64(1, r->ranks) * (gpus > 0 ? gpus * STREAMS_PER_LANE : cores);
    plan->may_block = r->blocks && !r->ranks;
    plan->fetch_is_free = plan->executor == INLINE;
    plan->keeps_inputs = plan->joins_views = plan->executor == STREAMS;
    plan->joined_tiles = r->ranks ? 0 : plan->on_gpus ? 1 : FEW_TILES;
    plan->cholesky_qr = plan->on_gpus ? NARROWEST_CHOLESKY_QR : INT64_MAX;
    plan->wide_panel = WIDE_PANEL;
    plan->widest_panel = plan->executor == INLINE
                             ? (min64(r->m, r->n) < 700 ? INLINE_PANEL : 2 * INLINE_PANEL)
                             : INT64_MAX;
    plan->in_blocks = r->count > 0 && suits_blocks(&plan->machine, r);
    plan->goes_alone = goes_alone(&plan->machine, r);
    const struct fit *fit = fit_of(&plan->machine);
    plan->lu_at_once = ROWS_IN_REGISTERS(entry_size(r->precision));
    plan->joined_update[0] = fit->joined_update;
    plan->joined_update[1] = splits_products(&plan->machine, plan->settings.emulation, FLOAT)
                                 ? INT64_MAX
                                 : fit->joined_update;
    if (r->gpus && plan->joins_views && plan->joined_update[is_single(r->precision)] == INT64_MAX)
        plan->wide_panel = INT64_MAX;
    plan->qr_at_once = fit->qr_at_once * plan->lu_at_once / BLOCKED_ROWS;
    plan->inverse_by_solving = plan->executor == STREAMS ? fit->inverse_by_solving : 0;
    plan->most_domains = plan->on_gpus ? 1 : plan->parallel_tasks;
}

/* One process leaves that to the order of its tasks, which are all submitted. Ranks cannot, since
 * they keep what they have received until its last task. */
static void choose_bands(struct plan *plan, const struct request *r, struct cost cost)
{
    const double FULL = 0.9, BAND = 0.6;
    const double room =
                     (double)least_capacity(&plan->machine) * count_gpus(&plan->machine) * r->ranks,
                 bytes = (double)r->copied / (cost.tiles == CHOLESKY ? 2 : 1);
    plan->band_bytes =
        r->ranks && plan->on_gpus && bytes > FULL * room ? (int64_t)(BAND * room) : INT64_MAX;
}

static void choose_emulation(struct plan *plan, const struct request *r, struct cost cost)
{
    plan->splitting = plan->settings.emulation;
    plan->emulation = is_single(r->precision) ? EMULATE_NEVER : plan->settings.emulation;
    if (plan->emulation != EMULATE_IF_FASTER || !plan->on_gpus || cost.tiles <= ONE_PASS ||
        cost.tiles == SPECTRAL || cost.tiles >= ITERATED)
        return;
    const struct product_shape first = {r->precision, cost.tiles != CHOLESKY, cost.rows, cost.cols,
                                        .tile = min64(cost.rows, plan->tiles.mb) *
                                                min64(cost.cols, plan->tiles.nb)};
    plan->emulation_depth =
        has_room_for_planes(plan, 0, min64(2 * r->copied, plan->band_bytes) / max64(1, r->ranks))
            ? paying_depth(&plan->machine, first)
            : 0;
}

/* Copies overlap the work, but for those before the first task and after the last. */
static void estimate_time(struct plan *plan, const struct request *r, struct cost cost)
{
    const struct machine *m = &plan->machine;
    const struct device_model *host = &m->device[HOST], *gpu = &m->device[gpu_of_plan(plan)];
    const bool single = is_single(r->precision);
    const double entries = (double)cost.rows * (double)cost.cols, ranks = fmax(1, r->ranks),
                 cores = fmax(1, host->workers), bytes = (double)(r->copied + r->resident) / ranks;
    plan->flops = cost.flops * (is_complex(r->precision) ? 4 : 1);
    const double arithmetic = plan->flops / (ranks * cores * host->rate[single]),
                 traffic = bytes / (cores * host->bandwidth),
                 passes = entries * cost.lapack_passes * PASS;
    plan->lapack_seconds = fmax(arithmetic / LAPACK_SHARE, traffic) + passes;
    if (plan->executor == INLINE)
        plan->seconds = cost.tiles == ENTRYWISE ? traffic : plan->lapack_seconds;
    else
        plan->seconds = fmax(arithmetic, traffic) + (entries * HANDOVER + passes / 2) / ranks;
    if (!plan->on_gpus)
        return;
    const double rate = ranks * rate_of_gpus(m, single) *
                        (plan->emulation_depth > 0 ? fit_of(m)->emulation_gain
                         : splits_products(m, plan->settings.emulation, r->precision)
                             ? fit_of(m)->split.gain
                             : 1),
                 work = fmax(plan->flops / rate, bytes / gpu->bandwidth) +
                        cost.steps * gpu->step_latency,
                 copies = 2 * (double)r->copied / ranks / gpu->link;
    plan->seconds = gpu->overhead + fmax(work, copies) + fmin(work, copies) / 4;
}

static void choose_factors(struct plan *plan, const struct request *r)
{
    const double saved = plan->on_gpus ? saved_by_refinement(&plan->machine, plan->settings, r) : 0;
    plan->refines = saved > 0 || (r->may_refine && !is_single(r->precision) &&
                                  plan->settings.emulation >= EMULATE_ALWAYS);
    plan->seconds -= saved;
    plan->prefers_ldl = plan->executor == INLINE && suits_ldl(&plan->machine, r);
}

struct plan plan_for(const struct machine *machine, struct settings settings,
                     const struct request *request)
{
    const struct cost cost = cost_of(request);
    const double size = (double)entry_size(request->precision), most = 0x1p60;
    struct request r = *request;
    if (!r.tiles.nb) {
        r.tiles = tiles_for(machine, settings, request);
        *(r.gpus ? &r.resident : &r.copied) =
            (int64_t)fmin(most, ((double)cost.rows * (double)cost.cols + cost.results) * size);
    }
    struct plan plan = {.machine = machine_for(machine, &r),
                        .tiles = r.tiles,
                        .settings = settings,
                        .ranks = r.ranks,
                        .workspace = (int64_t)fmin(most, cost.workspace * size)};
    plan.gpu_bytes = plan.workspace + r.copied;
    choose_executor(&plan, &r);
    guide_algorithms(&plan, &r);
    choose_bands(&plan, &r, cost);
    choose_emulation(&plan, &r, cost);
    estimate_time(&plan, &r, cost);
    choose_factors(&plan, &r);
    return plan;
}

static struct product_shape as_run(const struct plan *plan, struct product_shape shape)
{
    shape.waits = plan->executor == STREAMS && shape.is_guarded ? shape.waits : 0;
    return shape;
}

bool gains_by_emulation(const struct plan *plan, struct product_shape shape)
{
    return plan->on_gpus && emulation_pays(&plan->machine, as_run(plan, shape));
}

bool gains_much_by_emulation(const struct plan *plan, struct product_shape shape)
{
    return plan->on_gpus && emulation_pays_well(&plan->machine, as_run(plan, shape));
}

int64_t depth_for_emulation(const struct plan *plan, struct product_shape shape)
{
    return plan->on_gpus ? paying_depth(&plan->machine, as_run(plan, shape)) : 0;
}

bool has_room_for_planes(const struct plan *plan, int64_t planes, int64_t tiles)
{
    return planes + tiles / max64(1, count_gpus(&plan->machine)) <=
           least_capacity(&plan->machine) / 10 * 9;
}

bool leads_cusolver(const struct plan *plan, const char *routine, const struct request *r,
                    bool in_stack)
{
    const struct lead *lead = fit_of(&plan->machine)->leads;
    while (lead->routine && strcmp(lead->routine, routine) != 0)
        lead++;
    if (!lead->routine || !plan->on_gpus)
        return false;
    const double order = (double)min64(r->m, r->n), longer = (double)max64(r->m, r->n),
                 least = (double)lead->order[r->precision];
    const int64_t in_teams = r->family->cost(r).largest_member;
    return (in_stack && lead->member > 0 && order >= (double)lead->member &&
            longer <= (double)(in_teams ? in_teams : BLOCKED_ROWS)) ||
           (4 * order >= least && longer * order * order >= least * least * least);
}
