#include "tiles/sparse_rows.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/data/transfer.h"
#include "scheduler/machine/gpu.h"

#include <string.h>

/* Slices are the faster unless padding adds more than this part, or one keeps its warp too long. */
enum { PADDING_PART = 4, WIDEST_SLICE = 128 };

static int given_rank(int64_t i, int64_t j, void *rank)
{
    (void)i, (void)j;
    return *(const int *)rank;
}

/* It asks for no executor. */
static struct layout column_layout(enum precision precision, int64_t length)
{
    return (struct layout){precision, max64(1, length), 1, {max64(1, length), 1, INLINE}};
}

static struct view view_if_any(struct storage *storage)
{
    return storage ? view_of(storage) : (struct view){0};
}

struct view column_create(enum precision precision, int64_t length, int rank)
{
    const struct layout layout = column_layout(precision, length);
    return view_if_any(storage_create(
        &layout, rank == EVERY_RANK ? NULL : &(struct distribution){given_rank, &rank}, &(int){0}));
}

void column_destroy(struct view *column)
{
    if (column->storage)
        storage_release(column->storage);
    column->storage = NULL;
}

bool rows_create(struct sparse_rows *a, enum precision precision, struct sparse_shape shape,
                 int rank)
{
    *a =
        (struct sparse_rows){.shape = shape, .index = column_create(INTEGER, shape.integers, rank)};
    if (a->index.storage)
        a->values = column_create(precision, shape.entries, rank);
    if (!rows_exist(a))
        return false;
    prefer_huge_pages(a->index);
    prefer_huge_pages(a->values);
    return true;
}

static int owner_of(const struct sparse_rows *a)
{
    return a->values.storage->tiles->owner;
}

bool rows_are_here(const struct sparse_rows *a)
{
    return owner_of(a) == EVERY_RANK || owner_of(a) == cluster()->rank;
}

void rows_seal(struct sparse_rows *a)
{
    int32_t *starts = starts_of(a);
    const int64_t rows = a->shape.rows;
    a->shape = sparse_shape(false, rows, a->shape.own, starts[rows]);
    for (int64_t chunk = 0, i = 0; chunk <= count_chunks(rows, a->shape.entries); chunk++) {
        while (i < rows && i + starts[i + 1] < chunk * CHUNK_STEPS)
            i++;
        starts[a->shape.chunks_at + chunk] = (int32_t)i;
    }
}

static void put(struct sparse_rows *to, int64_t place, int32_t col, const struct sparse_rows *from,
                int64_t k)
{
    columns_of(to)[place] = col;
    memcpy(value_at(to, place), value_at(from, k), (size_t)entry_size(precision_of(from->values)));
}

bool rows_transpose(const struct sparse_rows *a, int64_t ghosts, struct sparse_rows *t)
{
    const int64_t rows = a->shape.own + ghosts;
    if (!rows_create(t, precision_of(a->values),
                     sparse_shape(false, rows, a->shape.rows, a->values.rows), owner_of(a)))
        return false;
    if (!rows_are_here(a))
        return true;
    const int32_t *from = starts_of(a), *cols = columns_of(a);
    int32_t *starts = starts_of(t);
    for (int64_t k = 0; k < a->shape.entries; k++)
        starts[cols[k]]++;
    for (int64_t j = 0; j < rows; j++)
        starts[j + 1] += starts[j];
    for (int64_t i = a->shape.rows - 1; i >= 0; i--) /* each row fills from its end */
        for (int32_t k = from[i + 1] - 1; k >= from[i]; k--)
            put(t, --starts[cols[k]], (int32_t)i, a, k);
    rows_seal(t);
    return true;
}

static int32_t slice_width(const struct sparse_rows *a, int64_t first)
{
    const int32_t *starts = starts_of(a);
    int64_t width = 0;
    for (int64_t i = first; i < min64(first + SLICE, a->shape.rows); i++)
        width = max64(width, starts[i + 1] - starts[i]);
    return (int32_t)width;
}

/* -1 if CSR is the faster. */
static int64_t entries_in_slices(const struct sparse_rows *a)
{
    int64_t entries = 0;
    for (int64_t first = 0; first < a->shape.rows; first += SLICE) {
        const int64_t width = slice_width(a, first);
        if (width > WIDEST_SLICE)
            return -1;
        entries += width * SLICE;
    }
    return entries - a->shape.entries <= a->shape.entries / PADDING_PART + CHUNK_STEPS ? entries
                                                                                       : -1;
}

static bool slice(const struct sparse_rows *a, int64_t entries, struct sparse_rows *s)
{
    if (!rows_create(s, precision_of(a->values),
                     sparse_shape(true, a->shape.rows, a->shape.own, entries), EVERY_RANK))
        return false;
    const int32_t *from = starts_of(a), *cols = columns_of(a);
    int32_t *starts = starts_of(s);
    memset(columns_of(s), -1, (size_t)entries * sizeof(int32_t));
    for (int64_t i = 0; i < a->shape.rows; i++) {
        if (i % SLICE == 0)
            starts[i / SLICE + 1] = starts[i / SLICE] + slice_width(a, i) * SLICE;
        for (int64_t k = from[i]; k < from[i + 1]; k++)
            put(s, starts[i / SLICE] + (k - from[i]) * SLICE + i % SLICE, cols[k], a, k);
    }
    return true;
}

static struct view uploaded(struct view column, int64_t length, char *memory)
{
    const struct layout layout = column_layout(precision_of(column), length);
    struct view copy =
        view_if_any(storage_wrap_array(&layout, memory, layout.rows, 0, NULL, &(int){0}));
    struct buffer from = column.storage->tiles->home;
    from.rows = layout.rows;
    if (copy.storage && copy_buffer(&from, &copy.storage->tiles->home, NULL))
        column_destroy(&copy);
    return copy;
}

static bool upload(const struct sparse_rows *a, int ordinal, struct sparse_rows *image)
{
    const int64_t index_bytes = round_up(a->shape.integers * entry_size(INTEGER), 256);
    char *memory = gpu_array_allocate(
        ordinal, index_bytes + (a->shape.entries + 1) * entry_size(precision_of(a->values)));
    *image =
        (struct sparse_rows){a->shape, .gpu_memory = memory, .allocation = allocation_id(memory)};
    if (memory)
        image->index = uploaded(a->index, a->shape.integers, memory);
    if (image->index.storage)
        image->values = uploaded(a->values, a->shape.entries, memory + index_bytes);
    return rows_exist(image);
}

bool rows_make_image(const struct sparse_rows *a, int ordinal, struct sparse_rows *image)
{
    const int64_t entries = entries_in_slices(a);
    if (ordinal < 0)
        return entries >= 0 && slice(a, entries, image);
    struct sparse_rows sliced = {0};
    const bool made =
        upload(entries >= 0 && slice(a, entries, &sliced) ? &sliced : a, ordinal, image);
    rows_destroy(&sliced);
    return made;
}

void rows_destroy(struct sparse_rows *a)
{
    column_destroy(&a->index);
    column_destroy(&a->values);
    if (a->gpu_memory &&
        allocation_id(a->gpu_memory) == a->allocation) /* or a reset has freed it */
        gpu_array_free(a->gpu_memory);
    *a = (struct sparse_rows){0};
}
