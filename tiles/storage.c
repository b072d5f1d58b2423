#include "tiles/storage.h"

#include "scheduler/host.h"
#include "scheduler/runtime.h"
#include "tiles/home.h"

#include <inttypes.h>
#include <stdlib.h>

/* StarPU's bookkeeping for one tile, roughly. */
static const double BYTES_PER_HANDLE = 8192;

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
    free(storage->own_memory);
    free(storage->tiles);
    free(storage);
}

static void release_keepsake(struct keepsake *keepsake)
{
    storage_release((struct storage *)keepsake);
}

/* The tiles have their sizes but no address yet. */
static struct storage *make_grid(const struct layout *layout, int *status)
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
                                .references = 1};
    for (int64_t j = 0; j < nt; j++)
        for (int64_t i = 0; i < mt; i++)
            storage_tile(storage, i, j)->home =
                (struct buffer){.rows = min64(mb, layout->rows - i * mb),
                                .cols = min64(nb, layout->cols - j * nb),
                                .entry_size = entry_size(layout->precision),
                                .i = (int)i,
                                .j = (int)j};
    return storage;
}

struct storage *storage_create(const struct layout *layout, int *status)
{
    const int64_t size = entry_size(layout->precision);
    if (exceeds_host((double)layout->rows * (double)layout->cols * (double)size))
        return no_memory(layout, status);
    struct storage *storage = make_grid(layout, status);
    if (!storage)
        return NULL;
    /* Pages that are never touched cost nothing, so a matrix may live on the GPU alone. */
    char *next = storage->own_memory =
        calloc((size_t)max64(1, layout->rows * layout->cols), (size_t)size);
    if (!next) {
        free_storage(storage);
        return no_memory(layout, status);
    }
    for (int64_t t = 0; t < storage->mt * storage->nt; t++) {
        struct buffer *home = &storage->tiles[t].home;
        home->data = next;
        home->ld = home->rows;
        next += buffer_bytes(home);
    }
    return storage;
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
    struct storage *storage = make_grid(layout, status);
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

struct storage *storage_wrap_tiles(const struct layout *layout, tegula_address_function *address,
                                   void *user, int argument, int *status)
{
    struct storage *storage = make_grid(layout, status);
    if (!storage)
        return NULL;
    *status = 0;
    for (int64_t t = 0; t < storage->mt * storage->nt && !*status; t++) {
        const int64_t i = t % storage->mt, j = t / storage->mt;
        struct buffer *home = &storage->tiles[t].home;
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
        home_return(view_of(storage), storage->own_memory ? FORGET : TAKE_BACK) == 0)
        free_storage(storage);
}

void storage_give_to(tegula_sequence *seq, struct storage *storage)
{
    sequence_keep(seq, &storage->keepsake);
}
