#include "tiles/kept.h"

#include "scheduler/base/error.h"
#include "scheduler/data/nodes.h"
#include "scheduler/machine/gpu.h"
#include "scheduler/machine/host.h"
#include "tiles/home.h"

#include <stdlib.h>

static struct layout layout_of(struct tile_size size)
{
    return (struct layout){size.precision, size.rows, size.cols, {size.rows, size.cols, INLINE}};
}

static int64_t ld_on_gpu(struct tile_size size)
{
    return round_up(size.rows, 4);
}

static int64_t bytes_on_gpu(struct tile_size size)
{
    return round_up(ld_on_gpu(size) * size.cols * entry_size(size.precision), 256);
}

static void allocate_on_gpu(struct kept *kept, int ordinal, const struct tile_size sizes[],
                            int64_t count)
{
    int64_t bytes = 0;
    for (int64_t k = 0; k < count; k++)
        bytes += bytes_on_gpu(sizes[k]);
    if (!(kept->gpu_memory = gpu_array_allocate(ordinal, bytes))) {
        gpu_memory_trim(ordinal, 0);
        kept->gpu_memory = gpu_array_allocate(ordinal, bytes);
    }
    kept->ordinal = kept->gpu_memory ? ordinal : -1;
    kept->allocation = kept->gpu_memory ? allocation_id(kept->gpu_memory) : 0;
}

bool kept_create(struct graph *graph, struct kept *kept, const struct tile_size sizes[],
                 int64_t count)
{
    const struct plan *plan = graph->plan;
    *kept =
        (struct kept){0, calloc((size_t)count, sizeof *kept->tiles), plan->executor, .ordinal = -1};
    if (plan->executor == STREAMS)
        allocate_on_gpu(kept, plan->machine.device[gpu_of_plan(plan)].ordinal, sizes, count);
    int status =
        kept->tiles ? 0 : set_error(TEGULA_ERROR_MEMORY, "there is no memory for the factors");
    for (int64_t offset = 0; kept->tiles && kept->count < count && !status;) {
        const struct tile_size size = sizes[kept->count];
        const struct layout layout = layout_of(size);
        struct storage *storage =
            kept->gpu_memory ? storage_wrap_array(&layout, (char *)kept->gpu_memory + offset,
                                                  ld_on_gpu(size), 0, &(unsigned){~0U}, &status)
                             : storage_create(&layout, NULL, &status);
        offset += bytes_on_gpu(size);
        if (storage)
            prefer_huge_pages(kept->tiles[kept->count++] = view_of(storage));
    }
    graph_agree(graph, status);
    if (status)
        kept_destroy(graph, kept);
    return !status;
}

bool kept_are_there(const struct kept *kept)
{
    return kept->tiles &&
           (!kept->gpu_memory || (device_of_ordinal(kept->ordinal) > 0 &&
                                  allocation_id(kept->gpu_memory) == kept->allocation));
}

static bool works_on_gpu(const struct graph *graph, int ordinal)
{
    FOR_GPUS(d, &graph->plan->machine)
        if (graph->plan->machine.device[d].ordinal == ordinal)
            return graph->plan->executor != INLINE;
    return false;
}

bool kept_are_readable(const struct graph *graph, const struct kept *kept)
{
    return (!kept->gpu_memory || works_on_gpu(graph, kept->ordinal)) && kept_are_there(kept) &&
           (kept->executor != STARPU || graph->plan->executor == STARPU);
}

bool kept_are_writable(const struct graph *graph, const struct kept *kept)
{
    for (int64_t k = 0; k < kept->count && kept->executor != STARPU; k++)
        if (home_is_lent(kept->tiles[k]))
            return false;
    return kept->executor == graph->plan->executor && kept_are_readable(graph, kept);
}

static void do_nothing(struct release *release)
{
    (void)release;
}

/* The streams remember a tile until their call ends. StarPU's tasks are waited for as it is freed.
 */
static void take_from_streams(struct graph *graph, struct view tile)
{
    if (graph && graph->plan && graph->plan->executor == STREAMS && tile.storage)
        graph_release(graph, &(struct release){.done = do_nothing}, tile.storage->tiles, 1);
}

void kept_destroy(struct graph *graph, struct kept *kept)
{
    if (graph && kept->count > 0)
        await_workspace(graph);
    for (int64_t k = 0; k < kept->count && kept->tiles; k++) {
        take_from_streams(graph, kept->tiles[k]);
        column_destroy(&kept->tiles[k]);
    }
    if (kept->gpu_memory && allocation_id(kept->gpu_memory) == kept->allocation)
        gpu_array_free(kept->gpu_memory);
    free(kept->tiles);
    *kept = (struct kept){.ordinal = -1};
}

void sparse_release_in(struct graph *graph, struct sparse *a)
{
    if (a && graph) {
        await_workspace(graph);
        for (int k = 0; k < a->link_count; k++)
            take_from_streams(graph, a->links[k].places);
        for (int k = 0; k < 4 * a->block_count; k++) {
            const struct sparse_block *block = &a->blocks[k / 4];
            const struct sparse_rows *rows = &(k & 2 ? block->image : block->csr)[k & 1];
            take_from_streams(graph, rows->index);
            take_from_streams(graph, rows->values);
        }
    }
    sparse_release(a);
}

struct sparse_operand sparse_operand_in(const struct graph *graph, const struct sparse *a)
{
    return (struct sparse_operand){a, works_on_gpu(graph, a->ordinal) && sparse_is_on_gpu(a)};
}

struct sparse *sparse_create_like(struct graph *graph, const struct sparse *model,
                                  const struct csr *rows)
{
    enum { MOST_IN_BLOCK = 1 << 26 };
    const bool has_images = sparse_operand_in(graph, model).uses_images;
    const struct sparse_plan plan = {
        (int)divide_up(rows->rows + index_at(rows->starts, rows->rows), MOST_IN_BLOCK),
        model->executor, has_images ? model->ordinal : -1};
    struct sparse *made = NULL;
    graph_agree(graph, sparse_create(&made, rows, plan, false));
    if (made && has_images)
        sparse_make_images(made, false);
    return made;
}

static void release_lent(struct graph *graph, struct resource *resource)
{
    await_workspace(graph);
    take_from_streams(graph, view_of((struct storage *)resource));
    storage_release((struct storage *)resource);
}

struct view lent_tile(struct graph *graph, struct tile_size size, const void *entries)
{
    const struct layout layout = layout_of(size);
    int status = 0;
    struct storage *storage =
        storage_wrap_array(&layout, (void *)entries, size.rows, 0, NULL, &status);
    graph_agree(graph, status);
    if (!storage)
        return (struct view){0};
    storage->resource.release = release_lent;
    scope_add(graph, &storage->resource);
    return view_of(storage);
}

double room_to_keep(const struct graph *graph)
{
    const struct plan *plan = graph->plan;
    return (double)host_memory_left() +
           (plan->executor == STREAMS ? (double)least_capacity(&plan->machine) : 0);
}
