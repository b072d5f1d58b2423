/* Tiles that outlast the call that makes them: in one array on the GPU if that call runs on its
 * streams, and otherwise in host memory. */
#ifndef TEGULA_TILES_KEPT_H
#define TEGULA_TILES_KEPT_H

#include "tiles/sparse.h"

struct tile_size {
    enum precision precision;
    int64_t rows, cols;
};

/* For a run of entries, which may be longer than a kernel's column can be. */
static inline struct tile_size run_of(enum precision precision, int64_t length)
{
    enum { ROWS = 256 };
    return (struct tile_size){precision, min64(max64(1, length), ROWS),
                              divide_up(max64(1, length), ROWS)};
}

struct kept {
    int64_t count;
    struct view *tiles;
    enum executor_kind executor;
    int ordinal; /* or -1 */
    void *gpu_memory;
    uint64_t allocation;
};

/* Their entries are any. False, with the call abandoned, for want of memory. */
bool kept_create(struct graph *graph, struct kept *kept, const struct tile_size sizes[],
                 int64_t count);

/* Whether their GPU, if they have one, is still in use and has not lost them. The runtime must be
 * entered. */
bool kept_are_there(const struct kept *kept);

/* Whether the graph sees their last entries; and whether it may write them too. */
bool kept_are_readable(const struct graph *graph, const struct kept *kept);
bool kept_are_writable(const struct graph *graph, const struct kept *kept);

/* `graph` is the call that may have used them, or NULL. */
void kept_destroy(struct graph *graph, struct kept *kept);
void sparse_release_in(struct graph *graph, struct sparse *a);

/* In few blocks, with images where the graph uses the model's. NULL if the call has failed. */
struct sparse *sparse_create_like(struct graph *graph, const struct sparse *model,
                                  const struct csr *rows);

/* With its images if the graph runs where those are. */
struct sparse_operand sparse_operand_in(const struct graph *graph, const struct sparse *a);

/* Host memory as a tile of the scope, which tasks only read. The scope ends with them, and with any
 * transfer that was begun for them. It has no storage if the call has failed. */
struct view lent_tile(struct graph *graph, struct tile_size size, const void *entries);

/* The bytes that such tiles may have. */
double room_to_keep(const struct graph *graph);

#endif
