#include "cli/sparse_copy.h"

#include "cli/ranks.h"

#include <stdlib.h>

/* Some rows in the types that the library takes. An array that is not A's own is freed with them.
 */
struct share {
    int64_t rows, count;
    void *arrays[3];
};

enum { STARTS, COLUMNS, VALUES, ARRAYS };

struct dealer {
    const struct sparse *a;
    bool single, wide;
};

static size_t bytes_of(const struct dealer *d, const struct share *s, int array)
{
    const size_t index = d->wide ? 8 : 4,
                 entry = sparse_parts(d->a) * (d->single ? sizeof(float) : sizeof(double));
    return array == STARTS ? (size_t)(s->rows + 1) * index
                           : (size_t)s->count * (array == COLUMNS ? index : entry);
}

static bool needs_copy(const struct dealer *d, int array)
{
    return ranks_mine() > 0 || array == STARTS || (array == COLUMNS ? d->wide : d->single);
}

static bool allocate(const struct dealer *d, struct share *s)
{
    bool made = true;
    for (int array = 0; array < ARRAYS; array++)
        if (needs_copy(d, array) && !(s->arrays[array] = malloc(bytes_of(d, s, array) + 1)))
            made = false;
    return made;
}

static void put_index(const struct dealer *d, void *array, int64_t k, int64_t index)
{
    if (d->wide)
        ((int64_t *)array)[k] = index;
    else
        ((int32_t *)array)[k] = (int32_t)index;
}

/* Equal shares of the rows and entries together. They begin at multiples of 128 if there are enough
 * rows, so that the library's sums do not depend on the number of ranks. */
static int64_t first_row(const struct sparse *a, int rank)
{
    const int64_t step = a->rows >= (int64_t)64 * ranks_count() ? 128 : 1;
    int64_t i = 0;
    while (i < a->rows &&
           (double)(i + a->starts[i]) < (double)(a->rows + a->count) * rank / ranks_count())
        i += step;
    return i < a->rows ? i : a->rows;
}

static struct share share_of(const struct sparse *a, int rank)
{
    const int64_t first = first_row(a, rank), end = first_row(a, rank + 1);
    return (struct share){end - first, a->starts[end] - a->starts[first], {0}};
}

static void fill(const struct dealer *d, int rank, struct share *s)
{
    const int64_t *starts = d->a->starts + first_row(d->a, rank);
    int32_t *columns = d->a->columns + *starts;
    double *values = d->a->values + *starts * sparse_parts(d->a);
    for (int64_t i = 0; i <= s->rows; i++)
        put_index(d, s->arrays[STARTS], i, starts[i] - *starts);
    for (int64_t k = 0; k < s->count && d->wide; k++)
        put_index(d, s->arrays[COLUMNS], k, columns[k]);
    for (int64_t k = 0; k < s->count * sparse_parts(d->a) && d->single; k++)
        ((float *)s->arrays[VALUES])[k] = (float)values[k];
    s->arrays[COLUMNS] = d->wide ? s->arrays[COLUMNS] : columns;
    s->arrays[VALUES] = d->single ? s->arrays[VALUES] : values;
}

static void discard(const struct dealer *d, struct share *s)
{
    for (int array = 0; array < ARRAYS; array++)
        if (needs_copy(d, array))
            free(s->arrays[array]);
    *s = (struct share){0};
} // NOLINT(clang-analyzer-unix.Malloc): needs_copy does not change its mind

/* Rank 0 makes a rank's share, and that rank gets it. False on all ranks for want of memory. */
static bool deal(const struct dealer *d, int rank, struct share *mine)
{
    const bool makes = ranks_mine() == 0, gets = ranks_mine() == rank;
    struct share s = makes ? share_of(d->a, rank) : (struct share){0};
    ranks_share(&s, sizeof s);
    const bool made = (makes || gets) && allocate(d, &s),
               failed = ranks_largest((makes || gets) && !made);
    if (makes && made)
        fill(d, rank, &s);
    for (int array = 0; array < ARRAYS && makes != gets && !failed; array++)
        ranks_hand_over(0, rank, s.arrays[array], bytes_of(d, &s, array));
    if (gets)
        *mine = s;
    else
        discard(d, &s);
    return !failed;
}

int copy_sparse(const struct sparse *a, bool single, tegula_sparse **copy)
{
    const struct dealer d = {a, single, a->count > INT32_MAX};
    const tegula_precision precision = (tegula_precision)(a->is_complex ? "ZC" : "DS")[single];
    struct share s = {0};
    bool dealt = true;
    for (int rank = ranks_count() - 1; rank >= 0 && dealt; rank--)
        dealt = deal(&d, rank, &s);
    const int status =
        !dealt ? complain(NO_RESOURCES, "there is no memory for a copy of the sparse matrix")
               : complain_of_library(ranks_create_sparse(
                     copy, precision, s.rows, a->cols, d.wide ? TEGULA_INT64 : TEGULA_INT32,
                     s.arrays[STARTS], s.arrays[COLUMNS], s.arrays[VALUES]));
    discard(&d, &s);
    return status;
}
