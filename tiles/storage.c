#include "tiles/storage.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/host.h"
#include "scheduler/runtime.h"
#include "tiles/home.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

/* StarPU's bookkeeping for one tile, roughly. */
static const double BYTES_PER_HANDLE = 8192;

enum { MAPPED_BYTES = 1 << 20 };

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

static void free_storage(struct storage *storage)
{
    if (storage->own_bytes >= MAPPED_BYTES)
        munmap(storage->own_memory, storage->own_bytes);
    else
        free(storage->own_memory);
    free(storage->tiles);
    free(storage);
}

static void release_keepsake(struct keepsake *keepsake)
{
    storage_release((struct storage *)keepsake);
}

/* The tiles have their sizes but no address yet. */
static struct storage *make_grid(const struct layout *layout,
                                 const struct distribution *distribution, int *status)
{
    const int64_t mb = layout->tiling.mb, nb = layout->tiling.nb;
    const int64_t mt = layout->cols ? divide_up(layout->rows, mb) : 0;
    const int64_t nt = layout->rows ? divide_up(layout->cols, nb) : 0;
    if (exceeds_host((double)mt * (double)nt * BYTES_PER_HANDLE))
        return no_memory(layout, status);
    struct storage *storage = malloc(sizeof *storage);
    struct datum *tiles = calloc((size_t)max64(1, mt * nt), sizeof *tiles);
    if (!storage || !tiles) {
        free(storage);
        free(tiles);
        return no_memory(layout, status);
    }
    *storage = (struct storage){.keepsake.release = release_keepsake,
                                .layout = *layout,
                                .mt = mt,
                                .nt = nt,
                                .tiles = tiles,
                                .references = 1,
                                .period = {1, 1}};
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
    return tile->owner >= 0 && tile->owner != cluster()->rank;
}

static char *zeroed_memory(size_t bytes)
{
    if (bytes < MAPPED_BYTES)
        return calloc(bytes, 1);
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* How much of a tile this node can expect to hold. */
static double part_on_node(const struct datum *tile)
{
    return tile->owner == UNCLAIMED
               ? 1.0 / cluster()->size
               : tile->owner == EVERY_RANK || cluster_is_neighbour(tile->owner);
}

/* Gives memory to the tiles that have no address. Other ranks' tiles all share one place. Pages
 * that are never touched cost nothing, so a matrix may live on the GPU alone, and workspace on the
 * ranks that claim it. */
static bool give_memory(struct storage *storage)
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
    if (exceeds_host(storage->wraps ? spare : on_node))
        return false;
    const size_t bytes = (size_t)(own + spare);
    char *memory = zeroed_memory(bytes);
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

struct storage *storage_create(const struct layout *layout, const struct distribution *distribution,
                               int *status)
{
    struct storage *storage = make_grid(layout, distribution, status);
    if (!storage || give_memory(storage))
        return storage;
    free_storage(storage);
    return no_memory(layout, status);
}

/* Sets the kind of memory of a caller's buffer. False if it is partly GPU memory. */
static bool classify(struct storage *storage, struct buffer *b)
{
    const struct memory first = memory_of(b->data);
    const struct memory last =
        memory_of(b->data + ((b->cols - 1) * b->ld + b->rows) * b->entry_size - 1);
    b->memory = first.kind == last.kind ? first : (struct memory){PAGEABLE, 0};
    if (b->memory.kind == GPU_MEMORY || b->memory.kind == MANAGED)
        storage->gpus |= 1U << min64(b->memory.ordinal, MAX_GPUS);
    storage->needs_its_gpu |= b->memory.kind == GPU_MEMORY;
    return (first.kind == GPU_MEMORY) == (last.kind == GPU_MEMORY);
}

static struct storage *finish_wrapping(struct storage *storage, int *status)
{
    storage->wraps = true;
    if (!*status && storage->epoch && !give_memory(storage))
        no_memory(&storage->layout, status);
    if (!*status)
        *status = home_synchronize(storage);
    if (!*status)
        return storage;
    free_storage(storage);
    return NULL;
}

struct storage *storage_wrap_array(const struct layout *layout, void *array, int64_t ld,
                                   int argument, int *status)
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
    for (int64_t j = 0; j < storage->nt; j++) {
        for (int64_t i = 0; i < storage->mt; i++) {
            struct buffer *home = &storage_tile(storage, i, j)->home;
            home->data = whole.data +
                         (i * layout->tiling.mb + j * layout->tiling.nb * ld) * whole.entry_size;
            home->ld = ld;
            home->memory = whole.memory;
        }
    }
    return finish_wrapping(storage, status);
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
    return finish_wrapping(storage, status);
}

void storage_retain(struct storage *storage)
{
    storage->references++;
}

void storage_release(struct storage *storage)
{
    /* Where the runtime is out of reach it still points into the storage, which therefore stays. */
    if (--storage->references == 0 &&
        home_return(view_of(storage), storage->wraps ? TAKE_BACK : FORGET) == 0)
        free_storage(storage);
}

void storage_give_to(tegula_sequence *seq, struct storage *storage)
{
    sequence_keep(seq, &storage->keepsake);
}
