/* A sparse matrix is blocks of rows. Each also has a span of the columns, the same if the matrix is
 * square, and so of the entries of an x that it multiplies. Other entries of x that it needs are
 * its ghosts, and only those travel. */
#ifndef TEGULA_TILES_SPARSE_H
#define TEGULA_TILES_SPARSE_H

#include "tiles/sparse_block.h"

#include <pthread.h>

/* Which of one block's entries are some of another's ghosts. */
struct sparse_link {
    int from, to;
    int next;           /* the next one from the same block, or -1 */
    struct span ghosts; /* of `to`'s */
    struct view wanted; /* their places in `from`, as `to`'s rank has found them */
    struct view places; /* the same, on `from`'s rank */
};

struct sparse {
    _Atomic int references;
    enum precision precision;
    int64_t rows, cols, entries;
    double largest; /* of the entries' parts */
    unsigned epoch; /* of its cluster, or 0 */
    enum executor_kind executor;
    int ordinal; /* of the GPU that has its images, or -1 */
    int block_count, link_count;
    struct sparse_block *blocks;
    struct sparse_link *links;
    pthread_mutex_t lock; /* for making the transposes */
};

/* A distributed matrix has each rank's rows in turn, and the call is collective; its links' places
 * are still to be copied from `wanted`. Returns a status. */
int sparse_create(struct sparse **made, const struct csr *given, struct sparse_plan plan,
                  bool distributed);

/* Makes the transposed blocks if there are none yet. Collective too. */
int sparse_transpose(struct sparse *a);

/* A block goes without an image that there is no room for. The runtime must be entered. */
void sparse_make_images(struct sparse *a, bool transposed);

/* Whether the GPU that has the images is still in use, and has not lost them. */
bool sparse_is_on_gpu(const struct sparse *a);

void sparse_release(struct sparse *a);

/* The largest of all ranks' numbers. Collective if the matrix is distributed. */
double sparse_largest_of_ranks(const struct sparse *a, double mine);

/* Fails, on all ranks, unless all had the memory for `what`. */
int sparse_check_memory(const struct sparse *a, bool had_it, const char *what);

/* A matrix as one call multiplies it. */
struct sparse_operand {
    const struct sparse *matrix;
    bool uses_images;
};

static inline const struct sparse_rows *rows_to_multiply(struct sparse_operand a, int block,
                                                         bool transposed)
{
    const struct sparse_block *b = &a.matrix->blocks[block];
    return a.uses_images && rows_exist(&b->image[transposed]) ? &b->image[transposed]
                                                              : &b->csr[transposed];
}

#endif
