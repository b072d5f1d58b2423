#include "tiles/distribution.h"

#include "scheduler/cluster/cluster.h"
#include "scheduler/cluster/route.h"

#include <stdlib.h>

/* A squarer grid sends less, and may waste this much of the total speed for that. */
static const double TOLERATED_WASTE = 0.1;

struct grid squarest_grid(int ranks)
{
    int p = 1;
    for (int divisor = 2; divisor * divisor <= ranks; divisor++)
        p = ranks % divisor ? p : divisor;
    return (struct grid){.p = p, .q = ranks / p};
}

int owner_on_grid(int64_t i, int64_t j, void *grid)
{
    const struct grid *g = grid;
    const int row = (int)((i + g->first_row) % g->p), col = (int)((j + g->first_col) % g->q);
    return g->column_major ? row + col * g->p : row * g->q + col;
}

int owner_as_in(int64_t i, int64_t j, void *storage)
{
    const struct storage *model = storage;
    return model->mt == 0 ? 0
                          : storage_tile(model, i % model->period[0], j % model->period[1])->owner;
}

static int fastest_first(const void *a, const void *b, void *speeds)
{
    const int r = *(const int *)a, s = *(const int *)b;
    const double x = ((const double *)speeds)[r], y = ((const double *)speeds)[s];
    return x != y ? (x < y) - (x > y) : r - s;
}

/* A column of the grid goes at the pace of its slowest rank. */
static double total_speed(const double speeds[], const int order[], int ranks, int p)
{
    double total = 0;
    for (int last = p - 1; last < ranks; last += p)
        total += p * speeds[order[last]];
    return total;
}

/* It deals from the last column on, so that what is left of a factorization is always balanced. */
bool weigh(struct weighting *w, const double speeds[], int ranks, int64_t nt)
{
    *w = (struct weighting){1, calloc((size_t)ranks, sizeof(int)),
                            calloc((size_t)nt + 1, sizeof(int))};
    double *taken = calloc((size_t)ranks, sizeof *taken);
    if (!w->ranks || !w->columns || !taken) {
        free(taken);
        return false;
    }
    for (int rank = 0; rank < ranks; rank++)
        w->ranks[rank] = rank;
    qsort_r(w->ranks, (size_t)ranks, sizeof(int), fastest_first, (void *)speeds);
    for (int p = 2; p * p <= ranks; p++)
        if (ranks % p == 0 && total_speed(speeds, w->ranks, ranks, p) >=
                                  (1 - TOLERATED_WASTE) * total_speed(speeds, w->ranks, ranks, 1))
            w->p = p;
    for (int64_t j = nt - 1; j >= 0; j--) {
        double earliest = 0;
        for (int col = 0; col < ranks / w->p; col++) {
            const double finish = (taken[col] + 1) / speeds[w->ranks[(col + 1) * w->p - 1]];
            if (col == 0 || finish < earliest) {
                w->columns[j] = col;
                earliest = finish;
            }
        }
        taken[w->columns[j]]++;
    }
    free(taken);
    return true;
}

int owner_by_weight(int64_t i, int64_t j, void *weighting)
{
    const struct weighting *w = weighting;
    return w->ranks[(int64_t)w->columns[j] * w->p + i % w->p];
}

static bool repeats(const struct storage *s, int64_t down, int64_t across)
{
    for (int64_t j = across; j < s->nt; j++)
        for (int64_t i = down; i < s->mt; i++)
            if (storage_tile(s, i, j)->owner != storage_tile(s, i - down, j - across)->owner)
                return false;
    return true;
}

static bool is_grid(const struct storage *s, int ranks)
{
    struct crossing {
        int64_t i, j, rows, cols, tiles;
    } *all = calloc((size_t)ranks, sizeof *all);
    if (!all)
        route_give_up();
    bool holds = all && s->mt > 0;
    for (int64_t t = 0; holds && t < s->period[0] * s->period[1]; t++) {
        const int64_t i = t % s->period[0], j = t / s->period[0];
        const int rank = storage_tile(s, i, j)->owner;
        struct crossing *own = &all[rank];
        if (own->tiles++ == 0)
            own->i = i, own->j = j;
        own->rows += j == own->j;
        own->cols += i == own->i;
        holds =
            storage_tile(s, i, own->j)->owner == rank && storage_tile(s, own->i, j)->owner == rank;
    }
    for (int rank = 0; holds && rank < ranks; rank++)
        holds = all[rank].tiles == all[rank].rows * all[rank].cols;
    free(all);
    return holds;
}

uint64_t describe_owners(struct storage *s)
{
    while (!repeats(s, s->period[0], 0))
        s->period[0]++;
    while (!repeats(s, 0, s->period[1]))
        s->period[1]++;
    s->is_grid = is_grid(s, cluster()->size);
    const int64_t sizes[] = {s->layout.rows, s->layout.cols, s->layout.tiling.mb,
                             s->layout.tiling.nb};
    s->owners = hashed(0, sizes, sizeof sizes);
    for (int64_t t = 0; t < s->mt * s->nt; t++)
        s->owners = hashed(s->owners, &s->tiles[t].owner, sizeof(int));
    return s->owners;
}
