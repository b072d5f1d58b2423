#include "tiles/tiling.h"

#include "scheduler/base/settings.h"
#include "scheduler/data/nodes.h"
#include "scheduler/model/emulation.h"
#include "scheduler/runtime/policy.h"
#include "scheduler/runtime/roles.h"
#include "scheduler/runtime/runtime.h"

#include <math.h>

enum { SMALL_ORDER = 384, WHOLE = 1 << 30 };

static bool is_tall(struct problem p)
{
    return p.shape == TALL_LU || p.shape == TALL_QR;
}

static bool is_spectral(struct problem p)
{
    return p.shape == SPECTRAL || p.shape == SPECTRAL_PAIR;
}

/* Large enough for gemm's full rate, small enough to keep every core busy. A panel runs on one core
 * while the others update, so it must be narrow. */
static struct tiling cpu_tiling(struct problem p, int cores)
{
    const int64_t order = is_tall(p) ? min64(p.rows, p.cols) : max64(p.rows, p.cols);
    const double per_side = (is_tall(p) ? 12 : 4) * sqrt(cores);
    const int64_t nb =
        max64(is_tall(p) ? 96 : 128,
              min64(round_up((int64_t)((double)order / per_side), is_tall(p) ? 32 : 64),
                    is_tall(p) ? 512 : 768));
    return (struct tiling){is_tall(p) ? nb * max64(4, p.rows / (nb * 4 * cores)) : nb, nb, STARPU};
}

static struct tiling gpu_tiling(struct problem p, int64_t tile_bytes)
{
    const int64_t order = is_tall(p) ? min64(p.rows, p.cols) : max64(p.rows, p.cols);
    int64_t nb = order >= 12288 ? 2048 : order >= 3072 ? 1024 : 512;
    if (p.shape == DEEP && min64(p.rows, p.cols) >= 24576)
        nb *= 2;
    if (p.shape == ONE_PASS && p.on_gpu && order < WHOLE)
        return (struct tiling){order, order, STARPU};
    if (p.shape == LARGE || p.shape == ONE_PASS)
        nb *= order >= 24576 ? 4 : 2;
    if (is_tall(p) && (order >= 12288 || (order >= 3072 && p.rows > 2 * p.cols)))
        nb /= 2;
    if (p.on_gpu && !is_tall(p)) /* its tiles need no room, and their kernels little */
        return (struct tiling){nb, nb, STARPU};
    const int64_t room = tile_bytes / entry_size(p.precision); /* entries per tile */
    while (nb > 128 && nb * (is_tall(p) ? max64(nb, p.rows / 4) : nb) > room)
        nb /= 2;
    const int64_t height = min64(p.rows, room / min64(nb, max64(1, p.cols))) / 4;
    return (struct tiling){is_tall(p) ? round_up(max64(nb, min64(height, WHOLE)), nb) : nb, nb,
                           STARPU};
}

struct tiling tiling_for(const struct machine *machine, struct problem problem)
{
    if (!problem.on_gpu && !gpus_lead(machine, problem.precision))
        return cpu_tiling(problem, (int)max64(1, machine->device[HOST].workers));
    return gpu_tiling(problem, tile_room(machine));
}

struct tiling tiling_for_vectors(struct tiling square, struct problem p)
{
    enum { SHORTEST_TILE = 1 << 15, TILES_ON_HOST = 32, LONGEST_TILE = 1 << 26 };
    if (!are_long_vectors(p.rows, p.cols) || setting(SETTING_TILE) != AUTOMATIC)
        return square;
    const int64_t height =
        p.on_gpu ? p.rows : max64(SHORTEST_TILE, divide_up(p.rows, TILES_ON_HOST));
    return (struct tiling){round_up(min64(height, LONGEST_TILE), square.mb), square.nb,
                           square.executor};
}

struct tiling tiling_for_sides(struct tiling of_matrix, int64_t rows)
{
    enum { LEAST_ENTRIES = 1 << 16 };
    struct tiling t = of_matrix;
    if (rows <= SMALL_ORDER && setting(SETTING_TILE) == AUTOMATIC)
        t.nb = max64(t.nb, LEAST_ENTRIES / max64(1, rows));
    return t;
}

/* Tiles are dealt out beforehand, so it takes more of them to balance the load. */
int64_t cluster_tile_for(const struct machine *machine, int ranks, struct problem p)
{
    const int64_t order = max64(p.rows, p.cols), each = (int64_t)((double)order / sqrt(ranks));
    if (gpus_lead(machine, p.precision))
        return tiling_for(machine, (struct problem){p.precision, each, each, SQUARE, false}).nb;
    const double per_side = 16 * sqrt(fmax(1, machine->device[HOST].workers));
    return max64(order < 3072 ? 96 : 192,
                 min64(round_up((int64_t)((double)each / per_side), 32), 512));
}

/* In integers, Cholesky on one GPU's own memory is a few large tasks at any size. */
static bool is_emulated_cholesky(struct problem p)
{
    enum { WIDTH = 2048 };
    return p.shape == CHOLESKY && p.on_gpu && runtime_machine()->devices == 2 &&
           !is_single(p.precision) && setting(SETTING_EMULATION) != EMULATE_NEVER &&
           paying_depth(runtime_machine(), (struct product_shape){p.precision, false, p.rows,
                                                                  p.rows, .tile = p.rows * WIDTH}) >
               WIDTH;
}

/* A launch costs little, so panels can be narrow; but nothing reorders the tasks, so they are few.
 * Only a matrix that must be copied gains from Cholesky in square tiles. */
static struct tiling stream_tiling(struct problem p)
{
    const int64_t longer = min64(max64(p.rows, p.cols), WHOLE), shorter = min64(p.rows, p.cols);
    struct tiling tiling = gpu_tiling(p, INT64_MAX);
    if (p.on_gpu && (p.shape == DEEP || (p.shape == CHOLESKY && longer <= 8192))) {
        tiling.mb = tiling.nb = longer;
    } else if (is_spectral(p)) {
        tiling.mb = tiling.nb = 2048;
    } else if (p.shape == CHOLESKY) {
        tiling.nb = longer <= 1536 ? 512 : is_emulated_cholesky(p) ? 2048 : 1024;
        tiling.mb = p.on_gpu ? round_up(longer, tiling.nb) : tiling.nb;
    } else if (is_tall(p) && p.rows <= 2 * p.cols) {
        tiling.nb = shorter <= 1024 ? 256 : shorter <= 12288 ? 512 : 1024;
        tiling.mb = round_up(min64(p.rows, WHOLE), tiling.nb);
    }
    tiling.executor = STREAMS;
    return tiling;
}

/* A spectral routine is a chain of short kernels at any size, so it takes the streams whenever the
 * arrays and its workspace fit. */
static bool spectrum_fits_streams(struct problem p, double bytes)
{
    const int ordinal = ordinal_of_device(1);
    const double workspace = p.shape == SPECTRAL ? 3 : 4, arrays = p.shape == SPECTRAL ? 1 : 3;
    const double needed =
        (workspace + (p.on_gpu ? 0 : arrays)) * bytes + (double)gpu_memory_held(ordinal);
    if (!p.on_gpu && !gpus_lead(runtime_machine(), p.precision))
        return false;
    return needed <= (double)min64(gpu_memory_cached(ordinal), runtime_gpu_cap(1)) ||
           needed <= (double)gpu_memory_room(ordinal, runtime_gpu_cap(1));
}

static bool is_for_streams(struct problem p)
{
    const double entries = (double)p.rows * (double)p.cols,
                 bytes = entries * (double)entry_size(p.precision);
    if (is_spectral(p))
        return streams_are_allowed() && spectrum_fits_streams(p, bytes);
    const double flops = entries * (p.shape == ONE_PASS ? 2 : (double)min64(p.rows, p.cols));
    return streams_are_allowed() &&
           (suits_streams(runtime_machine(), p.precision, flops, p.on_gpu ? 0 : bytes) ||
            is_emulated_cholesky(p)) &&
           2 * bytes <= (double)runtime_gpu_cap(1);
}

bool streams_are_allowed(void)
{
    return runtime_machine()->devices > 1 && !workers_are_shared() &&
           setting(SETTING_TILE) == AUTOMATIC && setting(SETTING_TRACE) == AUTOMATIC;
}

static int enter_and_choose(struct problem problem, struct tiling *tiling, bool *entered)
{
    const int status = *entered ? 0 : runtime_enter();
    if (status)
        return status;
    *entered = true;
    if (is_for_streams(problem)) {
        *tiling = stream_tiling(problem);
    } else {
        runtime_wake();
        *tiling = tiling_for(policy_machine(), problem);
    }
    return status;
}

int choose_tiling(struct problem problem, struct tiling *tiling, bool *entered)
{
    const int status = settings_load();
    if (status)
        return status;
    const int64_t forced = setting(SETTING_TILE),
                  side = min64(max64(1, max64(problem.rows, problem.cols)), WHOLE);
    if (forced != AUTOMATIC)
        *tiling = (struct tiling){forced, forced, STARPU};
    else if (!runtime_is_reachable())
        *tiling = (struct tiling){WHOLE, WHOLE, INLINE};
    else if ((double)problem.rows * (double)problem.cols > SMALL_ORDER * SMALL_ORDER)
        return enter_and_choose(problem, tiling, entered);
    else
        *tiling = (struct tiling){side, side,
                                  setting(SETTING_TRACE) != AUTOMATIC            ? STARPU
                                  : problem.on_gpu || setting(SETTING_CPUS) == 0 ? STREAMS
                                                                                 : INLINE};
    return 0;
}
