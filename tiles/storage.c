#include "tiles/storage.h"

#include "scheduler/base/settings.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/data/handle.h"
#include "scheduler/machine/host.h"
#include "scheduler/runtime/callers_stream.h"
#include "scheduler/runtime/runtime.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* StarPU's bookkeeping for one tile, roughly. */
static const double BYTES_PER_HANDLE = 8192;

/* That may take a sixteenth of the host's memory. Fewer tiles than these are not worth asking. */
enum { BOOKKEEPING_PART = 16, FEW_TILES = 4096 };

static struct storage *no_memory(const struct layout *layout, int *status)
{
    *status = set_error(TEGULA_ERROR_MEMORY,
                        "there is no memory for a %" PRId64 " x %" PRId64
                        " matrix in tiles of %" PRId64 " x %" PRId64,
                        layout->rows, layout->cols, layout->tiling.mb, layout->tiling.nb);
    return NULL;
}

/* The system would promise the memory, and kill the process when it is used. */
static bool exceeds_host(double bytes)
{
    return bytes > 32.0 * MEBIBYTE && bytes > (double)host_memory_left();
}

static int check_tile_count(const struct layout *layout, double count, double known)
{
    const double most =
        count > FEW_TILES
            ? floor((double)host_memory() / BOOKKEEPING_PART / BYTES_PER_HANDLE * (count / known))
            : FEW_TILES;
    return count <= most ? 0
                         : set_error(TEGULA_ERROR_MEMORY,
                                     "there is no memory for a %" PRId64 " x %" PRId64
                                     " matrix in tiles of %" PRId64 " x %" PRId64
                                     ": they would be %.0f, and the limit on this machine is %.0f",
                                     layout->rows, layout->cols, layout->tiling.mb,
                                     layout->tiling.nb, count, most);
}

static void free_storage(struct storage *storage)
{
    if (storage->blocks)
        storage->free_blocks(storage);
    for (const struct datum *tile = storage->tiles;
         tile < storage->tiles + storage->mt * storage->nt; tile++)
        if (tile->owns_home)
            host_free_message(tile->home.data, (size_t)buffer_bytes(&tile->home));
    host_free_zeros(storage->own_memory, storage->own_bytes);
    free(storage->tiles);
    free(storage);
}

/* The tiles have their sizes but no address yet. */
static struct storage *make_grid(const struct layout *layout,
                                 const struct distribution *distribution, int *status)
{
    const int64_t mb = layout->tiling.mb, nb = layout->tiling.nb;
    const int64_t mt = layout->cols ? divide_up(layout->rows, mb) : 0;
    const int64_t nt = layout->rows ? divide_up(layout->cols, nb) : 0;
    /* A rank has a datum for every tile, but StarPU hears only of its own. */
    const double count = (double)mt * (double)nt,
                 known = distribution
                             ? fmin(count, count * (1.0 / cluster()->size +
                                                    sizeof(struct datum) / BYTES_PER_HANDLE))
                             : count;
    if ((*status = check_tile_count(layout, count, known)))
        return NULL;
    if (exceeds_host(known * BYTES_PER_HANDLE))
        return no_memory(layout, status);
    struct storage *storage = malloc(sizeof *storage);
    struct datum *tiles = calloc((size_t)max64(1, mt * nt), sizeof *tiles);
    if (!storage || !tiles) {
        free(storage);
        free(tiles);
        return no_memory(layout, status);
    }
    *storage = (struct storage){
        .layout = *layout, .mt = mt, .nt = nt, .tiles = tiles, .references = 1, .period = {1, 1}};
    for (int64_t j = 0; j < nt; j++) {
        for (int64_t i = 0; i < mt; i++) {
            struct datum *tile = storage_tile(storage, i, j);
            tile->home = (struct buffer){.rows = min64(mb, layout->rows - i * mb),
                                         .cols = min64(nb, layout->cols - j * nb),
                                         .entry_size = entry_size(layout->precision),
                                         .i = (int)i,
                                         .j = (int)j};
            tile->home.ld = tile->home.rows;
            tile->owner =
                distribution ? distribution->owner(i, j, distribution->state) : EVERY_RANK;
        }
    }
    storage->epoch = distribution ? cluster_epoch() : 0;
    return storage;
}

static bool is_foreign(const struct datum *tile)
{
    return tile->owner != EVERY_RANK && tile->owner != cluster()->rank;
}

/* How much of a tile this node can expect to hold. */
static double part_on_node(const struct datum *tile)
{
    return tile->owner == UNCLAIMED
               ? 1.0 / cluster()->size
               : tile->owner == EVERY_RANK || cluster_is_neighbour(tile->owner);
}

/* Gives memory to the tiles that have no address. Other ranks' tiles, and unclaimed ones, all share
 * one place. Pages that are never touched cost nothing, so a matrix may live on the GPU alone. */
static bool give_memory(struct storage *storage, bool on_gpu_alone)
{
    double own = 0, spare = 1, on_node = 0;
    for (const struct datum *tile = storage->tiles;
         tile < storage->tiles + storage->mt * storage->nt; tile++) {
        const double bytes = tile->home.data ? 0
                                             : (double)tile->home.rows * (double)tile->home.cols *
                                                   (double)tile->home.entry_size;
        own += is_foreign(tile) ? 0 : bytes;
        spare = is_foreign(tile) ? fmax(spare, bytes) : spare;
        on_node += bytes * part_on_node(tile);
    }
    if (!on_gpu_alone && exceeds_host(storage->wraps ? spare : on_node))
        return false;
    const size_t bytes = (size_t)(own + spare);
    char *memory = host_allocate_zeros(bytes);
    if (!memory)
        return false;
    storage->own_memory = memory;
    storage->own_bytes = bytes;
    char *next = memory;
    for (struct datum *tile = storage->tiles; tile < storage->tiles + storage->mt * storage->nt;
         tile++) {
        if (!tile->home.data) {
            tile->home.data = is_foreign(tile) ? memory + (size_t)own : next;
            next += is_foreign(tile) ? 0 : buffer_bytes(&tile->home);
        }
    }
    return true;
}

static struct storage *create(const struct layout *layout, const struct distribution *distribution,
                              bool on_gpu_alone, int *status)
{
    struct storage *storage = make_grid(layout, distribution, status);
    if (!storage || give_memory(storage, on_gpu_alone))
        return storage;
    free_storage(storage);
    return no_memory(layout, status);
}

struct storage *storage_create(const struct layout *layout, const struct distribution *distribution,
                               int *status)
{
    return create(layout, distribution, false, status);
}

static int unclaimed(int64_t i, int64_t j, void *state)
{
    (void)i, (void)j, (void)state;
    return UNCLAIMED;
}

static void release_workspace(struct graph *graph, struct resource *resource)
{
    storage_release_after_tasks(graph, (struct storage *)resource);
}

struct storage *storage_create_workspace(struct graph *graph, const struct layout *layout,
                                         int *status)
{
    struct storage *storage =
        create(layout, graph->distributed ? &(struct distribution){unclaimed, NULL} : NULL,
               graph->plan->executor == STREAMS, status);
    if (!storage)
        return NULL;
    storage->layout.tiling.executor = graph->plan->executor; /* for later calls, if it is kept */
    for (int64_t t = 0; t < storage->mt * storage->nt; t++)
        storage->tiles[t].blank = true;
    if (graph->distributed) {
        storage->period[0] = max64(1, storage->mt);
        storage->period[1] = max64(1, storage->nt);
    }
    storage->resource.release = release_workspace;
    scope_add(graph, &storage->resource);
    return storage;
}

static void place_in_array(struct storage *storage, struct buffer whole)
{
    const struct tiling t = storage->layout.tiling;
    storage->is_one_array = true;
    for (int64_t j = 0; j < storage->nt; j++) {
        for (int64_t i = 0; i < storage->mt; i++) {
            struct buffer *home = &storage_tile(storage, i, j)->home;
            home->data = whole.data + (i * t.mb + j * t.nb * whole.ld) * whole.entry_size;
            home->ld = whole.ld;
            home->memory = whole.memory;
        }
    }
}

static void release_from_gpu(struct graph *graph, struct resource *resource)
{
    struct storage *storage = (struct storage *)resource;
    const struct buffer first = storage->tiles->home;
    const int64_t bytes = first.ld * storage->layout.cols * first.entry_size;
    await_workspace(graph);
    storage_release_after_tasks(graph, storage);
    gpu_tile_free(first.memory.ordinal, first.data, bytes, GPU_MEMORY);
}

struct storage *storage_create_on_gpu(struct graph *graph, const struct layout *layout)
{
    enum { LINE = 32 }; /* entries */
    struct buffer whole = {
        .ld = round_up(layout->rows, LINE),
        .entry_size = entry_size(layout->precision),
        .memory = {GPU_MEMORY, graph->plan->machine.device[gpu_of_plan(graph->plan)].ordinal}};
    const int64_t bytes = whole.ld * layout->cols * whole.entry_size;
    if (!(whole.data = gpu_workspace_allocate(whole.memory.ordinal, bytes)))
        return NULL;
    struct storage *storage = make_grid(layout, NULL, &(int){0});
    if (!storage) {
        gpu_tile_free(whole.memory.ordinal, whole.data, bytes, GPU_MEMORY);
        return NULL;
    }
    place_in_array(storage, whole);
    storage->gpus = 1U << whole.memory.ordinal;
    storage->needs_its_gpu = true;
    storage->resource.release = release_from_gpu;
    scope_add(graph, &storage->resource);
    return storage;
}

/* Takes in a caller's buffer, and sets its kind of memory. False if it is partly GPU memory. */
static bool classify(struct storage *storage, struct buffer *b)
{
    const struct bytes own = bytes_spanned(b), all = storage->wrapped.end ? storage->wrapped : own;
    storage->wrapped = (struct bytes){own.start < all.start ? own.start : all.start,
                                      own.end > all.end ? own.end : all.end};
    const struct memory first = memory_of(b->data);
    const struct memory last =
        memory_of(b->data + ((b->cols - 1) * b->ld + b->rows) * b->entry_size - 1);
    b->memory = first.kind == last.kind ? first : (struct memory){PAGEABLE, 0};
    if (b->memory.kind == MANAGED && setting(SETTING_GPUS) != 0 &&
        !gpu_shares_managed_memory(b->memory.ordinal))
        b->memory.kind = GPU_MEMORY;
    if (b->memory.kind == GPU_MEMORY || b->memory.kind == MANAGED)
        storage->gpus |= 1U << min64(b->memory.ordinal, MAX_GPUS);
    storage->needs_its_gpu |= b->memory.kind == GPU_MEMORY;
    return (first.kind == GPU_MEMORY) == (last.kind == GPU_MEMORY);
}

static struct storage *finish_wrapping(struct storage *storage, unsigned *awaited, int *status)
{
    storage->wraps = true;
    if (!*status && storage->epoch && !give_memory(storage, false))
        no_memory(&storage->layout, status);
    if (!*status)
        *status = storage_synchronize(storage, awaited ? *awaited : 0);
    if (awaited)
        *awaited |= storage->gpus;
    if (!*status)
        return storage;
    free_storage(storage);
    return NULL;
}

struct storage *storage_wrap_array(const struct layout *layout, void *array, int64_t ld,
                                   int argument, unsigned *awaited, int *status)
{
    struct storage *storage = make_grid(layout, NULL, status);
    if (!storage)
        return NULL;
    struct buffer whole = {.data = array,
                           .rows = layout->rows,
                           .cols = layout->cols,
                           .ld = ld,
                           .entry_size = entry_size(layout->precision)};
    *status = 0;
    if (storage->mt > 0 && !classify(storage, &whole))
        *status = set_error(-argument, "argument %d: the array runs past the end of its GPU memory",
                            argument);
    place_in_array(storage, whole);
    return finish_wrapping(storage, awaited, status);
}

struct storage *storage_wrap_tiles(const struct layout *layout,
                                   const struct distribution *distribution,
                                   tegula_address_function *address, void *user, int argument,
                                   int *status)
{
    struct storage *storage = make_grid(layout, distribution, status);
    if (!storage)
        return NULL;
    *status = 0;
    for (int64_t t = 0; t < storage->mt * storage->nt && !*status; t++) {
        const int64_t i = t % storage->mt, j = t / storage->mt;
        struct buffer *home = &storage->tiles[t].home;
        if (is_foreign(&storage->tiles[t]))
            continue;
        home->ld = 0;
        home->data = address(i, j, &home->ld, user);
        const char *problem = !home->data             ? "has no address"
                              : home->ld < home->rows ? "has a leading dimension below its height"
                              : !classify(storage, home) ? "runs past the end of its GPU memory"
                                                         : NULL;
        if (problem)
            *status = set_error(-argument, "argument %d: tile (%" PRId64 ", %" PRId64 ") %s",
                                argument, i, j, problem);
    }
    return finish_wrapping(storage, NULL, status);
}

void storage_retain(struct storage *storage)
{
    storage->references++;
}

void storage_release(struct storage *storage)
{
    if (--storage->references > 0)
        return;
    for (int64_t t = 0; t < storage->mt * storage->nt; t++) {
        if (!storage->tiles[t].handle)
            continue;
        if (runtime_enter_awake() != 0)
            return; /* StarPU is out of reach, and still points into the storage */
        for (; t < storage->mt * storage->nt; t++)
            datum_unregister(&storage->tiles[t], storage->wraps);
        runtime_leave();
    }
    free_storage(storage);
}

static void on_released(struct release *release)
{
    free_storage(CONTAINER_OF(release, struct storage, release));
}

void storage_release_after_tasks(struct graph *graph, struct storage *storage)
{
    if (--storage->references > 0)
        return;
    storage->release = (struct release){.bring_home = storage->wraps, .done = on_released};
    graph_release(graph, &storage->release, storage->tiles, storage->mt * storage->nt);
}

static int refuse_unused_gpu(int ordinal)
{
    return set_error(
        TEGULA_ERROR_DEVICE,
        "a matrix lies in the memory of GPU %d, which is not in use (see `tegula info`)", ordinal);
}

int storage_synchronize(const struct storage *storage, unsigned awaited)
{
    int status = storage->gpus >> MAX_GPUS ? refuse_unused_gpu(MAX_GPUS) : 0;
    for (int ordinal = 0; ordinal < MAX_GPUS && !status; ordinal++)
        if ((storage->gpus & ~awaited) >> ordinal & 1)
            status = await_callers_work(ordinal);
    return status;
}

int storage_check_gpus(const struct storage *storage)
{
    for (int ordinal = 0; ordinal < MAX_GPUS && storage->needs_its_gpu; ordinal++)
        if (storage->gpus >> ordinal & 1 && hardware_gpu_index(runtime_hardware(), ordinal) < 0)
            return refuse_unused_gpu(ordinal);
    return 0;
}
