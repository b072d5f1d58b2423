/* Where a square sparse matrix has entries, as the host sees it. Functions that return false or
 * NULL here and in the rest of this folder have failed the call. */
#ifndef TEGULA_ALGORITHMS_DIRECT_PATTERN_H
#define TEGULA_ALGORITHMS_DIRECT_PATTERN_H

#include "algorithms/algorithms.h"
#include "tiles/kept.h"

/* With sorted columns. */
struct whole_rows {
    int32_t n;
    const int32_t *starts, *cols;
    struct block values;
};

/* A's own arrays, or copies in the scope. */
bool gather_rows(struct graph *graph, const struct sparse *a, struct whole_rows *rows);

static inline double size_at(const struct whole_rows *a, int64_t k)
{
    return modulus(entry_get(&a->values, k, 0));
}

enum { NO_ENTRY = -1 };

struct pattern {
    int32_t n;
    int32_t *starts, *cols;
    int32_t *mirrors, *diagonals; /* of each entry, and of each row */
};

bool pattern_create(struct graph *graph, const struct whole_rows *a, struct pattern *pattern);
bool has_pattern(int threads, const struct whole_rows *a, const struct pattern *pattern);
void pattern_destroy(struct pattern *pattern);

/* What a pass over the values finds. The symmetries hold to rounding. */
struct traits {
    bool is_finite, is_hermitian, is_symmetric;
    int sign; /* of the whole diagonal, or 0 */
};

struct traits traits_of(int threads, const struct whole_rows *a, const struct pattern *pattern);

/* The graph of A + A^T, without loops. */
struct adjacency {
    int32_t n;
    int32_t *starts, *neighbours;
};

/* Vertex v is row v and column matched[v], or v if that list is NULL. */
bool adjacency_create(struct graph *graph, const struct pattern *pattern, const int32_t matched[],
                      struct adjacency *adjacency);
void adjacency_destroy(struct adjacency *g);

/* Zeros, of the scope or for the caller to free. */
int32_t *scope_list(struct graph *graph, int64_t count);
void *lasting_memory(struct graph *graph, int64_t count, size_t size);

static inline void fill_list(int32_t list[], int64_t count, int32_t value)
{
    for (int64_t k = 0; k < count; k++)
        list[k] = value;
}

/* Turns the counts in starts[1..count] into the starts of their runs, one place late: each then
 * becomes the next one's start as its run is filled. */
static inline void counts_to_starts(int32_t starts[], int64_t count)
{
    for (int32_t k = 1, sum = 0; k <= count; k++) {
        const int32_t own = starts[k];
        starts[k] = sum;
        sum += own;
    }
}

#endif
