#include "scheduler/model/blocking.h"

#include "scheduler/machine/cards.h"
#include "scheduler/model/plan.h"

enum { WHOLE = 1 << 30 };

/* The most columns of this order that a tile may have. */
static int64_t widest(const struct plan *plan, enum precision precision, int64_t order)
{
    const int64_t room = plan->executor == STARPU ? tile_room(&plan->machine) : INT64_MAX;
    return max64(BAND, min64(room / entry_size(precision) / max64(1, order), WHOLE) / BAND * BAND);
}

/* A product with k = BAND runs at a quarter of a GPU's rate, and one kernel chases many sweeps.
 * Ranks take smaller blocks of reflectors, since each waits for them to arrive. */
static struct blocking on_gpus(const struct plan *plan, enum precision precision, int64_t order)
{
    const struct fit *fit = fit_of(&plan->machine);
    const int64_t most = widest(plan, precision, order), share = order / max64(1, plan->ranks),
                  reflectors = min64(climb(&fit->reflectors, share), most);
    return (struct blocking){.column = min64(climb(&fit->column, order), most),
                             .deferred = climb(&fit->deferred, share),
                             .reflectors = reflectors,
                             .height = plan->ranks ? reflectors : 2 * reflectors,
                             .sweeps = reflectors,
                             .waves = WHOLE,
                             .band = WHOLE,
                             .leaf = climb(&fit->leaf, order),
                             .leaves = WHOLE / LARGEST_LEAF,
                             .roots = WHOLE};
}

/* A task of the chase spans BAND columns for each of its sweeps and waves, and tasks run side by
 * side only where those do not meet. */
static struct blocking on_cores(const struct plan *plan, int64_t order)
{
    const int64_t workers = plan->parallel_tasks, spacing = order / BAND / workers;
    const int64_t sweeps = spacing >= 16 || plan->ranks ? 8 : 4;
    return (struct blocking){.column = order >= 1024 * workers ? 256 : 128,
                             .deferred = BAND,
                             .reflectors = order >= 1024 ? 256 : 128,
                             .height = 256,
                             .sweeps = sweeps,
                             .waves = sweeps + 2,
                             .band = 256,
                             .leaf = LARGEST_LEAF / 4,
                             .leaves = 2,
                             .roots = max64(256, divide_up(order, 2 * workers))};
}

struct blocking blocking_for(const struct plan *plan, enum precision precision, int64_t order)
{
    const int64_t tile = plan->settings.tile, wide = round_up(min64(tile, WHOLE), BAND);
    struct blocking b = plan->on_gpus ? on_gpus(plan, precision, order) : on_cores(plan, order);
    if (tile != AUTOMATIC)
        b = (struct blocking){
            wide, wide, wide, wide, tile, tile, wide, min64(tile, LARGEST_LEAF), 2, .roots = wide};
    b.general_column = plan->executor == STARPU ? b.column : round_up(order, BAND);
    b.has_one_stage_svd = plan->executor == INLINE && order <= 4096;
    b.is_in_one_stage =
        b.has_one_stage_svd ||
        (plan->executor == STREAMS && order <= fit_of(&plan->machine)->one_stage[precision]);
    b.sides_take_turns = plan->executor == STARPU;
    b.results_lend_room[0] = !plan->on_gpus && !plan->ranks;
    b.results_lend_room[1] = plan->executor == STREAMS;
    return b;
}

int64_t vectors_in_tile(const struct plan *plan, enum precision precision, int64_t order,
                        int64_t of_all)
{
    const int64_t workers = plan->parallel_tasks;
    if (plan->settings.tile != AUTOMATIC)
        return plan->settings.tile;
    if (plan->executor != STARPU)
        return WHOLE;
    if (plan->on_gpus)
        return max64(1, min64(round_up(divide_up(of_all, workers), 512),
                              min64(4096, widest(plan, precision, order))));
    return max64(
        32, round_up(divide_up(of_all, workers * divide_up(max64(1, of_all), workers * 768)), 8));
}

/* A larger window deflates more for each sweep, but the host's work grows with its cube. */
struct schur_blocking schur_blocking_for(const struct plan *plan, enum precision precision,
                                         int64_t order)
{
    static const struct ladder on_cores = {{{0, 48}, {250, 80}, {700, 120}, {2000, 176}}};
    const struct fit *fit = fit_of(&plan->machine);
    const int64_t tile = plan->settings.tile;
    if (tile != AUTOMATIC && tile < 32) {
        const int64_t side = max64(6, tile);
        return (struct schur_blocking){tile,     tile,     side,     side + 2, side / 2,
                                       side / 2, side / 4, side + 4, side + 2, side,
                                       side / 2, side / 2, tile,     4 * side, fit->sweep_ahead};
    }
    const struct ladder *windows =
        plan->on_gpus ? &fit->deflation_window[is_complex(precision)] : &on_cores;
    const bool is_short = is_complex(precision) && plan->on_gpus;
    const int64_t window = climb(windows, order), per_chain = is_short                ? 8
                                                              : is_complex(precision) ? 13
                                                                                      : 16;
    return (struct schur_blocking){.panel = plan->on_gpus ? 64 : 32,
                                   .reflectors = plan->on_gpus ? 256
                                                 : order < 700 ? 32
                                                               : 64,
                                   .window = window,
                                   .whole_window = 96,
                                   .enough = window / 6,
                                   .bulges = min64(window / (plan->on_gpus ? 2 : 3), 4 * per_chain),
                                   .per_chain = per_chain,
                                   .chain_window = is_short                ? 64
                                                   : is_complex(precision) ? 80
                                                                           : 96,
                                   .reordering = 96,
                                   .vectors = plan->on_gpus ? 2048 : 256,
                                   .substitution = plan->on_gpus ? 64 : 24,
                                   .sylvester = plan->on_gpus ? 32 : 12,
                                   .system = plan->executor == INLINE ? WHOLE : 512,
                                   .long_block = plan->on_gpus ? fit->long_block : WHOLE,
                                   .sweep_ahead = fit->sweep_ahead};
}

/* Cores share the update, several strips each, but not the panel; so with many it is narrow. */
struct pivoting_blocking pivoting_blocking_for(const struct plan *plan, enum precision precision,
                                               int64_t order)
{
    const int64_t tile = plan->settings.tile;
    struct pivoting_blocking b = {
        plan->threads > 4 ? 32
        : order < 2000    ? 48
                          : 96,
        max64(32, min64(round_up(order / (3 * (int64_t)plan->threads), 8), 256)), 256, 0, 0};
    if (tile != AUTOMATIC && tile < 32)
        return (struct pivoting_blocking){tile, tile, tile, tile + 4,
                                          plan->on_gpus ? 3 * tile + 4 : 0};
    if (plan->on_gpus)
        b = (struct pivoting_blocking){climb(&fit_of(&plan->machine)->pivoted_panel, order) /
                                           (1 + is_complex(precision)),
                                       1024, 2048, 160, 1024};
    return b;
}
