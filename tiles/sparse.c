/* Cuts a sparse matrix into blocks, and links them. All ranks know all blocks' and links' sizes. */
#include "tiles/sparse.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/data/nodes.h"
#include "scheduler/runtime/runtime.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What 32 bits can count, with room for a block's other integers. */
static const int64_t MOST_IN_BLOCK = 1 << 30;

/* What each rank tells the others of each of its blocks. */
struct extent {
    int64_t rows, entries;
};

struct builder {
    struct sparse *a;
    const struct csr *given;
    int per_rank, first; /* this rank's blocks */
    struct extent *extents;
    int64_t *counts;     /* of the entries that a block needs from another, by rows */
    struct view *wanted; /* their places, for this rank's blocks */
    struct column_set ghosts;
};

static int rank_count(const struct sparse *a)
{
    return a->epoch ? cluster()->size : 1;
}

/* This rank's part of `all` is set, and the others' become so. */
static void gather(const struct sparse *a, void *all, void *spare, size_t bytes)
{
    if (a->epoch)
        cluster()->gather(memcpy(spare, (char *)all + (size_t)cluster()->rank * bytes, bytes), all,
                          (int)bytes);
}

double sparse_largest_of_ranks(const struct sparse *a, double mine)
{
    const double *all = a->epoch ? cluster_gather_numbers(mine) : &mine;
    for (int rank = 0; rank < rank_count(a); rank++)
        mine = fmax(mine, all[rank]);
    return mine;
}

static int agree(const struct sparse *a, int status)
{
    return a->epoch ? cluster_agree(status, 0) : status;
}

int sparse_check_memory(const struct sparse *a, bool had_it, const char *what)
{
    return agree(a, had_it ? 0 : set_error(TEGULA_ERROR_MEMORY, "there is no memory for %s", what));
}

/* Equal shares of the rows and entries together. They end at multiples of ROWS_AT_ONCE, unless the
 * rows are too few or too long for that. */
static void cut_rows(struct builder *b)
{
    const struct indices starts = b->given->starts;
    const int64_t rows = b->given->rows, base = index_at(starts, 0),
                  share = divide_up(rows + index_at(starts, rows) - base, b->per_rank);
    for (int64_t k = 0, i = 0; k < b->per_rank; k++) {
        const int64_t first = i;
        while (i < rows && i + index_at(starts, i) - base < (k + 1) * share)
            i++;
        const int64_t aligned = min64(round_up(i, ROWS_AT_ONCE), rows);
        if (2 * rows >= (int64_t)ROWS_AT_ONCE * b->per_rank &&
            index_at(starts, aligned) - index_at(starts, i) <= max64(share / 16, 1 << 16))
            i = aligned;
        b->extents[b->first + k] =
            (struct extent){i - first, index_at(starts, i) - index_at(starts, first)};
    }
    gather(b->a, b->extents, b->extents + b->a->block_count,
           (size_t)b->per_rank * sizeof *b->extents);
}

static int create_blocks(struct builder *b)
{
    struct sparse *a = b->a;
    const int64_t width = divide_up(a->cols, a->block_count);
    bool made = true;
    for (int k = 0; k < a->block_count; k++) {
        a->rows += b->extents[k].rows;
        if (b->extents[k].entries > MOST_IN_BLOCK)
            return set_error(TEGULA_ERROR_STATE,
                             "a row is too long: with its neighbours it has over 2^30 entries");
    }
    for (int64_t k = 0, first = 0; k < a->block_count && made; first += b->extents[k++].rows) {
        struct sparse_block *block = &a->blocks[k];
        block->rows = span(first, first + b->extents[k].rows);
        block->cols = a->rows == a->cols
                          ? block->rows
                          : span(min64(k * width, a->cols), min64((k + 1) * width, a->cols));
        block->rank = a->epoch ? (int)k / b->per_rank : EVERY_RANK;
        block->outgoing = -1;

        made = rows_create(block->csr, a->precision,
                           sparse_shape(false, length_of(block->rows), length_of(block->cols),
                                        b->extents[k].entries),
                           block->rank);
    }
    return sparse_check_memory(a, made, "the sparse matrix");
}

static bool fill_block(struct builder *b, int k)
{
    struct sparse *a = b->a;
    struct sparse_block *block = &a->blocks[k];
    const double largest =
        block_fill(block, b->given, block->rows.start - a->blocks[b->first].rows.start, &b->ghosts);
    if (largest < 0)
        return false;
    a->largest = fmax(a->largest, largest);
    a->entries += block->csr->shape.entries;
    for (int from = 0; from < a->block_count; from++) {
        const struct span cols = a->blocks[from].cols;
        const int64_t count =
            count_before(&b->ghosts, cols.end) - count_before(&b->ghosts, cols.start);
        struct view *wanted = &b->wanted[(k - b->first) * a->block_count + from];
        b->counts[k * a->block_count + from] = count;
        if (count == 0)
            continue;
        *wanted = column_create(INTEGER, count, block->rank);
        if (!wanted->storage)
            return false;
        list_columns(&b->ghosts, cols, column_data(*wanted));
    }
    return true;
}

static bool add_link(struct builder *b, int from, int to, int64_t count)
{
    struct sparse_block *source = &b->a->blocks[from], *target = &b->a->blocks[to];
    struct sparse_link *link = &b->a->links[b->a->link_count];
    *link = (struct sparse_link){from, to, source->outgoing,
                                 .ghosts = span(target->ghosts, target->ghosts + count)};
    source->outgoing = b->a->link_count++;
    target->ghosts += count;
    link->wanted = to >= b->first && to < b->first + b->per_rank
                       ? b->wanted[(to - b->first) * b->a->block_count + from]
                       : column_create(INTEGER, count, target->rank);
    link->places =
        source->rank == target->rank ? link->wanted : column_create(INTEGER, count, source->rank);
    if (to >= b->first && to < b->first + b->per_rank)
        storage_retain(link->wanted.storage);
    if (source->rank == target->rank && link->places.storage)
        storage_retain(link->places.storage);
    return link->wanted.storage && link->places.storage;
}

static bool link_blocks(struct builder *b)
{
    struct sparse *a = b->a;
    const size_t pairs = (size_t)a->block_count * (size_t)a->block_count;
    size_t links = 1;
    gather(a, b->counts, b->counts + pairs, pairs / (size_t)rank_count(a) * sizeof *b->counts);
    for (size_t pair = 0; pair < pairs; pair++)
        links += b->counts[pair] > 0;
    bool made = (a->links = calloc(links, sizeof *a->links));
    for (int to = 0; to < a->block_count && made; to++) {
        const int first = a->link_count;
        for (int from = 0; from < a->block_count && made; from++)
            if (b->counts[to * a->block_count + from] > 0)
                made = add_link(b, from, to, b->counts[to * a->block_count + from]);
        a->blocks[to].incoming = span(first, a->link_count);
    }
    return made;
}

static int build(struct builder *b)
{
    struct sparse *a = b->a;
    bool filled = true;
    cut_rows(b);
    int status = create_blocks(b);
    for (int k = b->first; k < b->first + b->per_rank && filled && !status; k++)
        filled = fill_block(b, k);
    if (status || (status = sparse_check_memory(a, filled, "the sparse matrix")))
        return status;
    a->largest = sparse_largest_of_ranks(a, a->largest);
    const double *entries = a->epoch ? cluster_gather_numbers((double)a->entries) : NULL;
    for (int rank = 0; entries && rank < cluster()->size; rank++)
        a->entries += rank == cluster()->rank ? 0 : (int64_t)entries[rank];
    return sparse_check_memory(a, link_blocks(b), "the sparse matrix");
}

int sparse_create(struct sparse **made, const struct csr *given, struct sparse_plan plan,
                  bool distributed)
{
    struct sparse model = {.references = 1,
                           .precision = given->precision,
                           .cols = given->cols,
                           .epoch = distributed ? cluster_epoch() : 0,
                           .executor = plan.executor,
                           .ordinal = plan.ordinal,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    const size_t per_rank = (size_t)sparse_largest_of_ranks(&model, plan.blocks),
                 count = per_rank * (size_t)rank_count(&model),
                 words = (size_t)given->cols / 64 + 1;
    struct builder b = {
        malloc(sizeof model),
        given,
        (int)per_rank,
        distributed ? cluster()->rank * (int)per_rank : 0,
        calloc(count + per_rank, sizeof *b.extents),
        calloc((count + per_rank) * count, sizeof *b.counts),
        calloc(per_rank * count, sizeof *b.wanted),
        {(int64_t)words, calloc(words, sizeof(uint64_t)), calloc(words, sizeof(int64_t))}};
    if (b.a) {
        *b.a = model;
        b.a->blocks = calloc(count, sizeof *b.a->blocks);
        b.a->block_count = b.a->blocks ? (int)count : 0;
    }
    const bool has_room =
        b.a && b.a->blocks && b.extents && b.counts && b.wanted && b.ghosts.bits && b.ghosts.before;
    int status = sparse_check_memory(&model, has_room, "the sparse matrix");
    if (has_room && !status)
        status = build(&b);
    for (size_t k = 0; b.wanted && k < per_rank * count; k++)
        column_destroy(&b.wanted[k]);
    free(b.extents);
    free(b.counts);
    free(b.wanted);
    free(b.ghosts.bits);
    free(b.ghosts.before);
    if (status)
        sparse_release(b.a);
    *made = status ? NULL : b.a; // NOLINT(clang-analyzer-unix.Malloc): it had one reference
    return status;
}

void sparse_make_images(struct sparse *a, bool transposed)
{
    for (struct sparse_block *b = a->blocks; b < a->blocks + a->block_count; b++)
        if (!rows_make_image(&b->csr[transposed], a->ordinal, &b->image[transposed]))
            rows_destroy(&b->image[transposed]);
}

bool sparse_is_on_gpu(const struct sparse *a)
{
    const struct sparse_rows *image = a->blocks->image;
    return image->gpu_memory && device_of_ordinal(a->ordinal) > 0 &&
           allocation_id(image->gpu_memory) == image->allocation;
}

int sparse_transpose(struct sparse *a)
{
    int status = 0;
    pthread_mutex_lock(&a->lock);
    if (!rows_exist(&a->blocks->csr[1])) {
        bool made = true;
        for (struct sparse_block *b = a->blocks; b < a->blocks + a->block_count && made; b++)
            made = rows_transpose(&b->csr[0], b->ghosts, &b->csr[1]);
        status = sparse_check_memory(a, made, "the transpose of the sparse matrix");
        for (int k = 0; k < a->block_count && status; k++)
            rows_destroy(&a->blocks[k].csr[1]);
        if (!status && runtime_is_reachable() && sparse_is_on_gpu(a))
            sparse_make_images(a, true);
    }
    pthread_mutex_unlock(&a->lock);
    return status;
}

void sparse_release(struct sparse *a)
{
    if (!a || --a->references > 0)
        return;
    for (int k = 0; k < a->link_count; k++) {
        column_destroy(&a->links[k].wanted);
        column_destroy(&a->links[k].places);
    }
    for (int k = 0; k < 2 * a->block_count; k++) {
        rows_destroy(&a->blocks[k / 2].csr[k % 2]);
        rows_destroy(&a->blocks[k / 2].image[k % 2]);
    }
    free(a->links);
    free(a->blocks);
    free(a);
}
