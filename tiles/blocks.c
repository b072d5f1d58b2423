#include "tiles/blocks.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/data/handle.h"
#include "scheduler/machine/host.h"
#include "scheduler/runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

/* A rank knows its own fragment of every tile, and all the fragments of its own tiles. */
struct blocks {
    struct block_cyclic arrays;
    size_t own_bytes; /* of an array that is not the caller's */
    char *spare;      /* the place for garbage of the other ranks' fragments */
    size_t spare_bytes;
    struct datum *fragments;
    int64_t starts[]; /* of each tile's, and the end of the last */
};

/* How rows are dealt out, or columns. */
struct dealing {
    int64_t block;
    int processes, first;
};

static struct dealing dealing_of(const struct block_cyclic *b, bool of_columns)
{
    return of_columns ? (struct dealing){b->nb, b->grid.q, b->grid.first_col}
                      : (struct dealing){b->mb, b->grid.p, b->grid.first_row};
}

static int process_of(const struct grid *g, int rank, bool of_columns)
{
    if (g->column_major)
        return of_columns ? rank / g->p : rank % g->p;
    return of_columns ? rank % g->q : rank / g->q;
}

static int64_t held_before(struct dealing d, int process, int64_t end)
{
    const int64_t round = d.block * d.processes,
                  start = (process + d.processes - d.first) % d.processes * d.block;
    return end / round * d.block + min64(max64(0, end % round - start), d.block);
}

int64_t blocks_held(const struct block_cyclic *arrays, bool of_columns, int64_t end)
{
    return held_before(dealing_of(arrays, of_columns),
                       process_of(&arrays->grid, cluster()->rank, of_columns), end);
}

/* Where in a rank's array those of the matrix lie. */
static struct span held_of(const struct block_cyclic *b, int rank, bool of_columns, struct span s)
{
    const struct dealing d = dealing_of(b, of_columns);
    const int process = process_of(&b->grid, rank, of_columns);
    return span(held_before(d, process, s.start), held_before(d, process, s.end));
}

static struct span span_of(const struct storage *s, const struct datum *tile, bool of_columns)
{
    const int64_t start =
        of_columns ? tile->home.j * s->layout.tiling.nb : tile->home.i * s->layout.tiling.mb;
    return span(start, start + (of_columns ? tile->home.cols : tile->home.rows));
}

/* Those that are not empty, in the order of their ranks. With NULL it only counts them. */
static int64_t list_fragments(const struct storage *s, const struct datum *tile,
                              const struct blocks *b, struct datum *list)
{
    const int me = cluster()->rank;
    int64_t count = 0;
    for (int rank = tile->owner == me ? 0 : me;
         rank < (tile->owner == me ? cluster()->size : me + 1); rank++) {
        const struct span i = held_of(&b->arrays, rank, false, span_of(s, tile, false)),
                          j = held_of(&b->arrays, rank, true, span_of(s, tile, true));
        if (length_of(i) == 0 || length_of(j) == 0)
            continue;
        struct buffer home = tile->home;
        home.rows = length_of(i), home.cols = length_of(j);
        home.ld = rank == me ? b->arrays.ld : home.rows;
        home.data = rank == me ? b->arrays.data + (i.start + j.start * home.ld) * home.entry_size
                               : b->spare;
        if (list)
            list[count] = (struct datum){.home = home, .owner = rank};
        count++;
    }
    return count;
}

static int take_back(const struct storage *storage, bool bring_home)
{
    const struct blocks *b = storage->blocks;
    bool has_entered = false;
    for (int64_t k = 0; b && k < b->starts[storage->mt * storage->nt]; k++) {
        const int status = b->fragments[k].handle && !has_entered ? runtime_enter_awake() : 0;
        if (status)
            return status;
        has_entered = has_entered || b->fragments[k].handle;
        datum_unregister(&b->fragments[k], bring_home);
    }
    if (has_entered)
        runtime_leave();
    return 0;
}

int blocks_take_back(const struct storage *storage)
{
    return take_back(storage, true);
}

static void free_blocks(struct storage *storage)
{
    struct blocks *b = storage->blocks;
    if (b->fragments && take_back(storage, !b->own_bytes) != 0)
        return; /* StarPU is out of reach, and still points into them */
    host_free_zeros(b->own_bytes ? b->arrays.data : NULL, b->own_bytes);
    host_free_zeros(b->spare, b->spare_bytes);
    free(b->fragments);
    free(b);
}

static bool add_blocks(struct storage *s, struct block_cyclic arrays)
{
    const int64_t tiles = s->mt * s->nt, size = entry_size(s->layout.precision);
    struct blocks *b = s->blocks = calloc(1, sizeof *b + (size_t)(tiles + 1) * sizeof(int64_t));
    if (!b)
        return false;
    s->free_blocks = free_blocks;
    if (!arrays.data) {
        arrays.ld = max64(1, blocks_held(&arrays, false, s->layout.rows));
        b->own_bytes =
            (size_t)(arrays.ld * max64(1, blocks_held(&arrays, true, s->layout.cols)) * size);
        arrays.data = host_allocate_zeros(b->own_bytes);
    }
    b->arrays = arrays;
    b->spare =
        host_allocate_zeros(b->spare_bytes = (size_t)(tiles ? buffer_bytes(&s->tiles->home) : 1));
    if (!arrays.data || !b->spare)
        return false;
    for (int64_t t = 0; t < tiles; t++)
        b->starts[t + 1] = b->starts[t] + list_fragments(s, &s->tiles[t], b, NULL);
    b->fragments = calloc((size_t)b->starts[tiles] + 1, sizeof *b->fragments);
    for (int64_t t = 0; t < tiles && b->fragments; t++)
        list_fragments(s, &s->tiles[t], b, &b->fragments[b->starts[t]]);
    return b->fragments;
}

struct storage *blocks_wrap(const struct layout *layout, struct block_cyclic arrays, int *status)
{
    struct grid grid = squarest_grid(cluster()->size);
    struct storage *s =
        storage_create(layout, &(struct distribution){owner_on_grid, &grid}, status);
    if (!s || add_blocks(s, arrays))
        return s;
    storage_release(s);
    *status = set_error(TEGULA_ERROR_MEMORY, "there is no memory for the matrix's blocks");
    return NULL;
}

const struct block_cyclic *blocks_layout(const struct storage *storage)
{
    return storage->blocks ? &storage->blocks->arrays : NULL;
}

/* ---- The moves. A job has a tile, and then its fragments. */

struct move {
    struct block_cyclic arrays;
    struct span rows, cols;
    bool fills_tile;
};

static struct span block_from(struct dealing d, int64_t start, int64_t end)
{
    return span(start, min64(end, (start / d.block + 1) * d.block));
}

static bool is_dealt_to(struct dealing d, int process, int64_t index)
{
    return (index / d.block + d.first) % d.processes == process;
}

static void move_fragment(const struct move *m, int rank, const struct buffer *fragment,
                          const struct buffer *tile)
{
    const struct dealing down = dealing_of(&m->arrays, false),
                         across = dealing_of(&m->arrays, true);
    const int row = process_of(&m->arrays.grid, rank, false),
              col = process_of(&m->arrays.grid, rank, true);
    const int64_t size = tile->entry_size;
    for (int64_t j = m->cols.start, taken = 0; j < m->cols.end; j++) {
        if (!is_dealt_to(across, col, j))
            continue;
        char *packed = fragment->data + taken++ * fragment->ld * size;
        for (struct span i = block_from(down, m->rows.start, m->rows.end); length_of(i) > 0;
             i = block_from(down, i.end, m->rows.end)) {
            if (!is_dealt_to(down, row, i.start))
                continue;
            char *spread =
                tile->data + (i.start - m->rows.start + (j - m->cols.start) * tile->ld) * size;
            memcpy(m->fills_tile ? spread : packed, m->fills_tile ? packed : spread,
                   (size_t)(length_of(i) * size));
            packed += length_of(i) * size;
        }
    }
}

static bool has_fragment(const struct move *m, int rank)
{
    return length_of(held_of(&m->arrays, rank, false, m->rows)) > 0 &&
           length_of(held_of(&m->arrays, rank, true, m->cols)) > 0;
}

static void move_fragments(struct worker *worker, const void *payload,
                           struct buffer *const buffers[])
{
    (void)worker;
    const struct move *m = payload;
    struct buffer *const *fragment = buffers + 1;
    for (int rank = 0; rank < m->arrays.grid.p * m->arrays.grid.q; rank++)
        if (has_fragment(m, rank))
            move_fragment(m, rank, *fragment++, buffers[0]);
}

/* The other ranks see the job without the fragments that do not concern them. A failed call's
 * results go back too. */
static void move_tile(struct graph *graph, const struct storage *s, int64_t i, int64_t j,
                      bool fills_tile, struct use uses[])
{
    static struct kernel_type types[] = {{.name = "to-blocks", .class = HOST_ONLY},
                                         {.name = "from-blocks", .class = HOST_ONLY}};
    const struct blocks *b = s->blocks;
    struct datum *tile = storage_tile(s, i, j);
    const struct move m = {b->arrays, span_of(s, tile, false), span_of(s, tile, true), fills_tile};
    int count = 0;
    uses[count++] = (struct use){tile, fills_tile ? WRITE : READ};
    for (int64_t k = b->starts[tile - s->tiles]; k < b->starts[tile - s->tiles + 1]; k++)
        uses[count++] = (struct use){&b->fragments[k], fills_tile ? READ : WRITE};
    submit(graph, &(struct job){.type = &types[fills_tile],
                                .body = move_fragments,
                                .payload = &m,
                                .payload_size = sizeof m,
                                .uses = uses,
                                .use_count = count,
                                .rank = &tile->owner,
                                .despite_failure = true,
                                .touched = 2 * buffer_bytes(&tile->home),
                                .position = {.distributed = true}});
}

static bool meets_part(enum uplo part, struct view a, int64_t i, int64_t j)
{
    const struct tiling t = a.storage->layout.tiling;
    const int64_t below = (i * t.mb - a.row) - (j * t.nb - a.col); /* of the tile's first entry */
    return part == GENERAL || (part == LOWER ? below + t.mb > 0 : below < t.nb);
}

static void move_tiles(struct graph *graph, enum uplo part, struct view a, bool fills_tiles)
{
    const struct scope scope = scope_open(graph);
    const struct tiling t = a.storage->layout.tiling;
    struct use *uses = scope_memory(graph, 1 + cluster()->size, sizeof *uses);
    for (int64_t j = a.col / t.nb; uses && a.rows > 0 && a.cols > 0 && j * t.nb < a.col + a.cols;
         j++) {
        for (int64_t i = a.row / t.mb; i * t.mb < a.row + a.rows; i++)
            if (meets_part(part, a, i, j))
                move_tile(graph, a.storage, i, j, fills_tiles, uses);
        end_step(graph);
    }
    scope_close(graph, scope);
}

void blocks_to_tiles(struct graph *graph, enum uplo part, struct view a)
{
    move_tiles(graph, part, a, true);
}

void tiles_to_blocks(struct graph *graph, enum uplo part, struct view a)
{
    move_tiles(graph, part, a, false);
}

struct view block_in_place(struct graph *graph, const struct storage *storage, struct span i,
                           struct span j)
{
    const struct blocks *b = storage->blocks;
    const int me = cluster()->rank;
    const struct datum *tile = storage_tile(storage, i.start / storage->layout.tiling.mb,
                                            j.start / storage->layout.tiling.nb);
    const struct span rows = held_of(&b->arrays, me, false, i),
                      cols = held_of(&b->arrays, me, true, j);
    struct part {
        struct storage storage;
        struct datum *fragment;
    } *part =
        length_of(rows) > 0 && length_of(cols) > 0 ? scope_memory(graph, 1, sizeof *part) : NULL;
    if (!part)
        return (struct view){0};
    for (part->fragment = &b->fragments[b->starts[tile - storage->tiles]];
         part->fragment->owner != me;)
        part->fragment++;
    const struct buffer *home = &part->fragment->home;
    part->storage = (struct storage){.layout = {storage->layout.precision,
                                                home->rows,
                                                home->cols,
                                                {home->rows, home->cols, STARPU}},
                                     .mt = 1,
                                     .nt = 1,
                                     .borrowed = &part->fragment,
                                     .period = {1, 1}};
    const int64_t row = rows.start -
                        blocks_held(&b->arrays, false, span_of(storage, tile, false).start),
                  col = cols.start -
                        blocks_held(&b->arrays, true, span_of(storage, tile, true).start);
    return at(view_of(&part->storage), span(row, row + length_of(i)),
              span(col, col + length_of(j)));
}
