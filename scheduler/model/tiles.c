#include "scheduler/model/tiles.h"

#include "scheduler/machine/cards.h"
#include "scheduler/model/emulation.h"
#include "scheduler/model/refinement.h"

#include <math.h>

enum { SMALL_ORDER = 384, WHOLE = 1 << 30 };

struct machine machine_for(const struct machine *machine, const struct request *request)
{
    struct machine usable = *machine;
    FOR_GPUS(d, machine)
        if (request->gpus && !request->ranks && !(request->gpus >> machine->device[d].ordinal & 1))
            usable.device[d].workers = 0;
    return usable;
}

bool gpus_lead(const struct machine *machine, const struct request *request)
{
    const bool single = is_single(request->precision);
    return (request->gpus && !request->ranks) ||
           rate_of_gpus(machine, single) > rate_of_cores(machine, single);
}

int roomy_gpu(const struct machine *machine, double bytes)
{
    int best = HOST;
    FOR_GPUS(d, machine) {
        const struct device_model *gpu = &machine->device[d];
        if (bytes <= (double)(gpu->capacity - gpu->held) &&
            (best == HOST || gpu->rate[0] > machine->device[best].rate[0]))
            best = d;
    }
    return best;
}

int64_t tile_room(const struct machine *machine)
{
    enum { TILES_IN_FLIGHT = 24 };
    return least_capacity(machine) / TILES_IN_FLIGHT;
}

/* A request with its cost, on the devices that it can use. */
struct problem {
    const struct machine *machine;
    const struct request *request;
    struct settings settings;
    struct cost cost;
    int64_t longer, shorter;
    bool on_gpu, is_tall;
};

/* Large enough for gemm's full rate, small enough to keep every core busy. A panel runs on one core
 * while the others update, so it must be narrow. */
static struct tiling tiles_on_cores(const struct problem *p)
{
    const int64_t cores = max64(1, p->machine->device[HOST].workers);
    const double spread = sqrt((double)cores);
    if (!p->is_tall) {
        const int64_t side = round_up((int64_t)((double)p->longer / (4 * spread)), 64);
        return (struct tiling){max64(128, min64(side, 768)), max64(128, min64(side, 768)), STARPU};
    }
    const int64_t nb =
        max64(96, min64(round_up((int64_t)((double)p->shorter / (12 * spread)), 32), 512));
    return (struct tiling){nb * max64(4, p->cost.rows / (nb * 4 * cores)), nb, STARPU};
}

enum { FEW_CORES = 4 };

/* It has half of LU's flops, but searches for its pivots on one core. */
bool suits_ldl(const struct machine *machine, const struct request *request)
{
    enum { LEAST_ORDER = 1000 };
    return request->may_take_ldl && request->n >= LEAST_ORDER &&
           machine->device[HOST].workers <= FEW_CORES;
}

/* Up to some order, which depends on the number of cores, one tile on OpenBLAS's own threads is
 * quicker than a graph. Two stages pay sooner for a spectrum without vectors. */
static bool suits_one_tile(const struct problem *p)
{
    enum { WITHOUT_VECTORS = 1024 };
    static const int64_t orders[][2] = {
        [SQUARE] = {2048, 2048},  [CHOLESKY] = {1024, 1400}, [DEEP] = {4096, 4096},
        [SPECTRAL] = {4096, 768}, [TALL_LU] = {2560, 1400},  [TALL_QR] = {800, 1100}};
    const int cores = p->machine->device[HOST].workers;
    int64_t order = orders[p->cost.tiles][cores > FEW_CORES];
    if (p->cost.tiles == SPECTRAL && p->request->k == 0)
        order = min64(order, WITHOUT_VECTORS);
    return p->longer <= WHOLE && p->machine->blas_threads >= cores &&
           (suits_ldl(p->machine, p->request) ||
            ((double)p->longer * (double)p->shorter <= (double)(order * order) &&
             (p->cost.tiles == DEEP || p->longer <= 8 * order)));
}

static struct tiling one_tile(const struct problem *p, enum executor_kind executor)
{
    const int64_t side = min64(max64(1, p->longer), WHOLE);
    return (struct tiling){side, side, executor};
}

static int64_t side_on_gpus(const struct problem *p)
{
    const struct fit *fit = fit_of(p->machine);
    if (p->is_tall)
        return climb(p->cost.rows > 2 * p->cost.cols ? &fit->very_tall
                     : p->cost.tiles == TALL_QR      ? &fit->tall_qr
                                                     : &fit->tall_lu,
                     p->shorter);
    if (p->cost.tiles == ONE_PASS && p->on_gpu && p->longer < WHOLE)
        return p->longer;
    if (p->cost.tiles == LARGE || p->cost.tiles == ONE_PASS)
        return climb(&fit->large, p->longer);
    return climb(&fit->square, p->longer) *
           (p->cost.tiles == DEEP && p->shorter >= fit->deep_order ? 2 : 1);
}

static struct tiling tiles_on_gpus(const struct problem *p, int64_t tile_bytes)
{
    const int64_t room = tile_bytes / entry_size(p->request->precision), rows = p->cost.rows;
    int64_t nb = side_on_gpus(p);
    if (p->on_gpu && !p->is_tall) /* its tiles need no room, and their kernels little */
        return (struct tiling){nb, nb, STARPU};
    while (nb > 128 && nb * (p->is_tall ? max64(nb, rows / 4) : nb) > room)
        nb /= 2;
    const int64_t height = min64(rows, room / min64(nb, max64(1, p->cost.cols))) / 4;
    return (struct tiling){p->is_tall ? round_up(max64(nb, min64(height, WHOLE)), nb) : nb, nb,
                           STARPU};
}

/* In integers, Cholesky on a GPU's own memory is a few large tasks at any size. */
static bool is_emulated_cholesky(const struct problem *p)
{
    const int64_t n = p->cost.rows, width = fit_of(p->machine)->emulated_cholesky;
    const enum precision precision = p->request->precision;
    return p->cost.tiles == CHOLESKY && p->on_gpu && !is_single(precision) &&
           p->settings.emulation != EMULATE_NEVER &&
           paying_depth(p->machine,
                        (struct product_shape){precision, false, n, n, .tile = n * width}) > width;
}

/* Split products gain from their size, and only streams can join the tiles of an update. */
static bool has_split_updates(const struct problem *p)
{
    const enum tile_shape shape = p->cost.tiles;
    return p->on_gpu && (shape == CHOLESKY || shape == DEEP || p->is_tall) &&
           splits_products(p->machine, p->settings.emulation,
                           saved_by_refinement(p->machine, p->settings, p->request) > 0
                               ? FLOAT
                               : p->request->precision);
}

/* A launch costs little, so panels can be narrow; but nothing reorders the tasks, so they are few.
 * Only a matrix that must be copied gains from Cholesky in square tiles. A pass over GPU memory may
 * have another operand on the host, whose tiles need room. */
static struct tiling tiles_on_streams(const struct problem *p)
{
    const struct fit *fit = fit_of(p->machine);
    const enum tile_shape shape = p->cost.tiles;
    const int64_t longer = min64(p->longer, WHOLE);
    struct tiling t = tiles_on_gpus(p, INT64_MAX);
    if (p->on_gpu &&
        (shape == DEEP ||
         (shape == CHOLESKY && longer <= fit->cholesky_in_one_tile[p->request->precision]))) {
        t.mb = t.nb = longer;
    } else if (p->on_gpu && shape == ENTRYWISE && !p->request->makes_matrix) {
        const double room =
            (double)min64(tile_room(p->machine), WHOLE) / (double)entry_size(p->request->precision);
        t.mb = t.nb = max64(t.nb, (int64_t)fmax(room / (double)max64(1, p->shorter), sqrt(room)));
    } else if (shape == SPECTRAL) {
        const int64_t whole = fit->one_stage[p->request->precision];
        t.mb = t.nb = longer <= whole ? whole : fit->streamed_spectral;
    } else if (shape == CHOLESKY) {
        t.nb = is_emulated_cholesky(p) ? fit->emulated_cholesky
               : has_split_updates(p)  ? climb(&fit->split_cholesky, longer)
                                       : climb(&fit->streamed_cholesky, longer);
        t.mb = p->on_gpu ? round_up(longer, t.nb) : t.nb;
    } else if (p->is_tall && p->cost.rows <= 2 * p->cost.cols) {
        t.nb =
            climb(shape == TALL_QR && has_split_updates(p) ? &fit->split_qr : &fit->streamed_tall,
                  p->shorter);
        t.mb = round_up(min64(p->cost.rows, WHOLE), t.nb);
    }
    return (struct tiling){t.mb, t.nb, STREAMS};
}

/* Streams take what one GPU does so soon that a runtime could not pay for itself. A spectral
 * routine is a chain of short kernels at any size, so it takes them whenever it fits. */
static bool suits_streams(const struct problem *p)
{
    const struct machine *m = p->machine;
    const enum precision precision = p->request->precision;
    const double entries = (double)p->longer * (double)p->shorter,
                 size = (double)entry_size(precision), gpus = count_gpus(m);
    const double needed = p->cost.workspace + (p->on_gpu ? 0 : entries + p->cost.results);
    const int device = roomy_gpu(m, p->cost.tiles == SPECTRAL ? needed * size : -INFINITY);
    const struct device_model *gpu = &m->device[device];
    if (device == HOST || m->is_shared || p->cost.tiles == SPECTRAL)
        return device != HOST && !m->is_shared;
    const double work = entries * (p->cost.tiles <= ONE_PASS ? 2 : (double)p->shorter) *
                        (is_complex(precision) ? 4 : 1) / gpu->rate[is_single(precision)];
    const bool is_short = work * gpus * gpus <= fit_of(m)->longest_work &&
                          (p->on_gpu || entries * size / gpu->link <= fit_of(m)->longest_copy);
    return (is_short || is_emulated_cholesky(p) || has_split_updates(p)) &&
           2 * entries * size <= (double)gpu->limit;
}

/* It cannot go in bands, so what does not fit stays on the cores. */
static bool is_iterated_on_gpu(const struct problem *p)
{
    const double entries = (double)p->longer * (double)p->shorter;
    return p->on_gpu || p->settings.spares_cores ||
           (gpus_lead(p->machine, p->request) &&
            roomy_gpu(p->machine,
                      fmax(2 * entries, entries + p->cost.results + 1.25 * p->cost.workspace) *
                          (double)entry_size(p->request->precision)) != HOST);
}

/* Tiles are dealt out beforehand, so it takes more of them to balance the load. */
static struct tiling tiles_on_ranks(struct problem p)
{
    const int64_t order = p.longer;
    p.longer = p.shorter = (int64_t)((double)order / sqrt(p.request->ranks));
    p.on_gpu = p.is_tall = false;
    p.cost.tiles = SQUARE;
    if (gpus_lead(p.machine, p.request))
        return tiles_on_gpus(&p, tile_room(p.machine));
    const double per_side = 16 * sqrt(fmax(1, p.machine->device[HOST].workers));
    const int64_t side = max64(order < 3072 ? 96 : 192,
                               min64(round_up((int64_t)((double)p.longer / per_side), 32), 512));
    return (struct tiling){side, side, STARPU};
}

static double seconds_on_one_core(const struct request *r, struct cost cost)
{
    const double PER_ENTRY = 3e-9, RATE = 5e9;
    return (double)cost.rows * (double)cost.cols * PER_ENTRY +
           cost.flops * (is_complex(r->precision) ? 4 : 1) / RATE;
}

/* Runs on a GPU are long enough to fill it, and short enough for their copies to overlap. On cores
 * they are short enough to be cancelled. */
static struct tiling runs_of_batch(const struct problem *p)
{
    const double RUN_BYTES = 8 << 20, FILLING_MEMBERS = 512, LONGEST_RUN = 0.1, SHARE_OF_GPU = 0.05;
    const struct machine *m = p->machine;
    const double count = (double)p->cost.cols, cores = fmax(1, m->device[HOST].workers),
                 bytes = (double)(p->cost.rows * entry_size(p->request->precision)) + 1,
                 on_cores = seconds_on_one_core(p->request, p->cost) / cores;
    const int device = roomy_gpu(m, -INFINITY);
    const struct device_model *gpu = &m->device[device];
    const bool takes_gpu =
        device != HOST &&
        (p->settings.spares_cores ||
         20 * gpu->overhead + 3 * bytes * count / gpu->link +
                 p->cost.flops / (SHARE_OF_GPU * gpu->rate[is_single(p->request->precision)]) <
             on_cores);
    const bool divides = takes_gpu && !p->on_gpu && count_gpus(m) > 1 && count > FILLING_MEMBERS &&
                         bytes * count / gpu->link > fit_of(m)->longest_copy;
    const double run =
        p->on_gpu   ? count
        : takes_gpu ? fmin(fmax(RUN_BYTES / bytes, FILLING_MEMBERS), (double)tile_room(m) / bytes)
                    : fmax(cores, count * LONGEST_RUN / on_cores);
    return (struct tiling){1, (int64_t)fmax(1, fmin(fmin(run, count), WHOLE)),
                           divides                  ? STARPU
                           : p->on_gpu || takes_gpu ? STREAMS
                                                    : INLINE};
}

/* Work on host memory that is bound by its speed is not worth a copy to a GPU. */
static bool is_small_problem(const struct request *r, struct cost cost)
{
    const double SHORT = 2e-3; /* seconds */
    if (cost.tiles == RUNS)
        return !r->gpus &&
               (seconds_on_one_core(r, cost) < SHORT || r->family->cost(r).tiles == ENTRYWISE);
    return (double)cost.rows * (double)cost.cols <= SMALL_ORDER * SMALL_ORDER ||
           (cost.tiles <= ONE_PASS && !r->gpus && !r->makes_matrix);
}

bool is_small(const struct request *request)
{
    return is_small_problem(request, cost_of(request));
}

static struct tiling choose_tiles(struct problem p)
{
    const struct request *r = p.request;
    if (r->ranks)
        return tiles_on_ranks(p);
    if (p.cost.tiles == RUNS) {
        const struct machine usable = machine_for(p.machine, r);
        p.machine = &usable;
        return runs_of_batch(&p);
    }
    if (r->is_confined)
        return one_tile(&p, INLINE);
    const bool is_tiny = (double)p.longer * (double)p.shorter <= SMALL_ORDER * SMALL_ORDER;
    if (is_small_problem(r, p.cost) && (is_tiny || !p.settings.spares_cores))
        return one_tile(&p, p.on_gpu || p.settings.spares_cores ? STREAMS : INLINE);
    const struct machine usable = machine_for(p.machine, r);
    p.machine = &usable;
    if (p.cost.tiles == ITERATED && p.cost.has_panels && is_iterated_on_gpu(&p)) {
        p.cost.tiles = TALL_QR, p.is_tall = true;
        return tiles_on_streams(&p);
    }
    if (p.cost.tiles == ITERATED)
        return one_tile(&p, is_iterated_on_gpu(&p) ? STREAMS : INLINE);
    if (!gpus_lead(&usable, r))
        return !r->makes_matrix && suits_one_tile(&p) ? one_tile(&p, INLINE) : tiles_on_cores(&p);
    return suits_streams(&p) ? tiles_on_streams(&p) : tiles_on_gpus(&p, tile_room(&usable));
}

struct tiling tiles_for(const struct machine *machine, struct settings settings,
                        const struct request *request)
{
    enum { SHORTEST_TILE = 1 << 15, TILES_ON_HOST = 32, LONGEST_TILE = 1 << 26 };
    if (settings.tile != AUTOMATIC)
        return (struct tiling){settings.tile, settings.tile, STARPU};
    const struct cost cost = cost_of(request);
    const bool is_tall = cost.tiles == TALL_LU || cost.tiles == TALL_QR;
    struct tiling t =
        choose_tiles((struct problem){machine, request, settings, cost, max64(cost.rows, cost.cols),
                                      min64(cost.rows, cost.cols), request->gpus, is_tall});
    if (request->makes_matrix && (!is_tall || request->ranks) &&
        are_long_vectors(cost.rows, cost.cols)) {
        const int64_t height =
            request->gpus ? cost.rows : max64(SHORTEST_TILE, divide_up(cost.rows, TILES_ON_HOST));
        t.mb = round_up(min64(height, LONGEST_TILE), t.mb);
    }
    return t;
}

struct tiling tiles_for_sides(struct settings settings, struct tiling of_matrix, int64_t rows)
{
    enum { LEAST_ENTRIES = 1 << 16 };
    struct tiling t = of_matrix;
    if ((rows <= SMALL_ORDER || t.executor == INLINE) && settings.tile == AUTOMATIC)
        t.nb = max64(t.nb, LEAST_ENTRIES / max64(1, rows));
    return t;
}

/* In rows and entries together. Less than the first is not worth a task. The second keeps each of a
 * block's tiles within the length that kernels take in place. */
enum { LEAST_WORK = 1 << 16, MOST_WORK = 3 << 25 };

bool is_small_sparse(struct settings settings, const struct request *r)
{
    return (r->m + r->k) / 2 < LEAST_WORK && !r->gpus && !r->ranks && !settings.spares_cores;
}

struct sparse_plan sparse_plan_for(const struct machine *machine, struct settings settings,
                                   const struct request *r)
{
    enum { MOST_FORCED_BLOCKS = 64 }; /* links grow with the square of their number */
    enum { USUAL_VECTORS = 12 };      /* that the solvers need beside the matrix */
    const double LONG_PRODUCT = 2e-3; /* seconds, beside which StarPU's tasks cost little */
    const int64_t work = r->m + r->k, size = entry_size(r->precision);
    const int fewest = (int)divide_up(max64(1, max64(work, r->n / max64(1, r->ranks))), MOST_WORK);
    if (settings.tile != AUTOMATIC)
        return (struct sparse_plan){
            (int)max64(fewest, min64(divide_up(r->m, settings.tile), MOST_FORCED_BLOCKS)), STARPU,
            -1};
    if (r->is_confined || is_small_sparse(settings, r))
        return (struct sparse_plan){fewest, INLINE, -1};
    const struct machine usable = machine_for(machine, r);
    const int gpu = roomy_gpu(&usable, 1.25 * (double)(work * (size + 4)) +
                                           USUAL_VECTORS * (double)(max64(r->m, r->n) * size));
    const bool divides = count_gpus(&usable) > 1 && gpu != HOST &&
                         (double)(work * (size + 4)) / usable.device[gpu].bandwidth > LONG_PRODUCT;
    if (gpu != HOST && !r->ranks && !divides)
        return (struct sparse_plan){fewest, STREAMS, usable.device[gpu].ordinal};
    const int workers = count_gpus(&usable) + (gpu == HOST ? usable.device[HOST].workers : 0);
    return (struct sparse_plan){(int)max64(fewest, min64(work / LEAST_WORK, workers)), STARPU, -1};
}
