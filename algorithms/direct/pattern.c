#include "algorithms/direct/pattern.h"

#include "algorithms/scalars.h"
#include "scheduler/graph/helpers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

int32_t *scope_list(struct graph *graph, int64_t count)
{
    return scope_memory(graph, count + 1, sizeof(int32_t));
}

void *lasting_memory(struct graph *graph, int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        graph_abandon(graph, set_error(TEGULA_ERROR_MEMORY, "there is no memory for the analysis"));
    return memory;
}

static void list_ghosts(const struct sparse *a, const struct sparse_block *block, int32_t ghosts[])
{
    for (int64_t l = block->incoming.start; l < block->incoming.end; l++) {
        const struct sparse_link *link = &a->links[l];
        const int32_t *wanted = column_data(link->wanted);
        for (int64_t k = 0; k < length_of(link->ghosts); k++)
            ghosts[link->ghosts.start + k] = (int32_t)a->blocks[link->from].cols.start + wanted[k];
    }
}

bool gather_rows(struct graph *graph, const struct sparse *a, struct whole_rows *rows)
{
    const size_t size = (size_t)entry_size(a->precision);
    const struct sparse_rows *only = a->blocks->csr;
    *rows = (struct whole_rows){
        (int32_t)a->rows,
        starts_of(only),
        columns_of(only),
        {value_at(only, 0), a->entries, 1, a->entries, .precision = a->precision}};
    if (a->block_count == 1)
        return true;
    int32_t *starts = scope_list(graph, a->rows), *cols = scope_list(graph, a->entries),
            *ghosts = scope_list(graph, a->cols);
    char *values = scope_memory(graph, a->entries, size);
    if (!starts || !cols || !ghosts || !values)
        return false;
    for (const struct sparse_block *b = a->blocks; b < a->blocks + a->block_count; b++) {
        const int32_t first = starts[b->rows.start], own = (int32_t)length_of(b->cols),
                      *local = columns_of(b->csr);
        list_ghosts(a, b, ghosts);
        for (int64_t i = 1; i <= length_of(b->rows); i++)
            starts[b->rows.start + i] = first + starts_of(b->csr)[i];
        for (int64_t k = 0; k < b->csr->shape.entries; k++)
            cols[first + k] =
                local[k] < own ? (int32_t)b->cols.start + local[k] : ghosts[local[k] - own];
        memcpy(values + (size_t)first * size, value_at(b->csr, 0),
               (size_t)b->csr->shape.entries * size);
    }
    rows->starts = starts, rows->cols = cols, rows->values.data = values;
    return true;
}

bool pattern_create(struct graph *graph, const struct whole_rows *a, struct pattern *p)
{
    const int32_t n = a->n, count = a->starts[n];
    *p = (struct pattern){
        n, lasting_memory(graph, n, sizeof(int32_t)), lasting_memory(graph, count, sizeof(int32_t)),
        lasting_memory(graph, count, sizeof(int32_t)), lasting_memory(graph, n, sizeof(int32_t))};
    int32_t *next = scope_list(graph, n); /* of each row's entries, to be asked for */
    if (!p->starts || !p->cols || !p->mirrors || !p->diagonals || !next)
        return false;
    memcpy(p->starts, a->starts, ((size_t)n + 1) * sizeof *next);
    memcpy(next, a->starts, (size_t)n * sizeof *next);
    memcpy(p->cols, a->cols, (size_t)count * sizeof *next);
    fill_list(p->diagonals, n, NO_ENTRY);
    for (int32_t i = 0; i < n; i++) {
        for (int32_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            const int32_t j = a->cols[k];
            while (next[j] < a->starts[j + 1] && a->cols[next[j]] < i)
                next[j]++;
            p->mirrors[k] =
                next[j] < a->starts[j + 1] && a->cols[next[j]] == i ? next[j] : NO_ENTRY;
            p->diagonals[i] = j == i ? k : p->diagonals[i];
        }
    }
    return true;
}

struct comparison {
    const struct whole_rows *a;
    const struct pattern *pattern;
    atomic_bool differs;
};

static void compare_rows(void *state, int part, int64_t start, int64_t end)
{
    (void)part;
    struct comparison *x = state;
    const struct pattern *p = x->pattern;
    const size_t rows = (size_t)(end - start),
                 entries = (size_t)(p->starts[end] - p->starts[start]);
    if (memcmp(x->a->starts + start, p->starts + start, (rows + 1) * sizeof(int32_t)) != 0 ||
        memcmp(x->a->cols + p->starts[start], p->cols + p->starts[start],
               entries * sizeof(int32_t)) != 0)
        x->differs = true;
}

bool has_pattern(int threads, const struct whole_rows *a, const struct pattern *p)
{
    struct comparison x = {a, p, a->n != p->n};
    if (!x.differs)
        share_rows(threads, p->n, compare_rows, &x);
    return !x.differs;
}

void pattern_destroy(struct pattern *p)
{
    free(p->starts);
    free(p->cols);
    free(p->mirrors);
    free(p->diagonals);
    *p = (struct pattern){0};
}

enum {
    NOT_FINITE_FLAW = 1,
    NOT_HERMITIAN_FLAW = 2,
    NOT_SYMMETRIC_FLAW = 4,
    NOT_POSITIVE_FLAW = 8,
    NOT_NEGATIVE_FLAW = 16
};

struct inspection {
    const struct whole_rows *a;
    const struct pattern *pattern;
    unsigned flaws[MOST_PARTS];
};

static struct number entry_or_zero(const struct whole_rows *a, int32_t k)
{
    return k == NO_ENTRY ? number(0, 0) : entry_get(&a->values, k, 0);
}

/* An entry that was summed from several may be wrong by the rounding of its diagonal's. */
static unsigned flaws_of_entry(const struct whole_rows *a, const struct pattern *p, int32_t i,
                               int32_t k)
{
    const struct number z = entry_get(&a->values, k, 0), mirror = entry_or_zero(a, p->mirrors[k]);
    if (!isfinite(z.re) || !isfinite(z.im))
        return NOT_FINITE_FLAW;
    if (z.re == mirror.re && z.im == 0 && mirror.im == 0)
        return 0;
    const double beside = sqrt(modulus(entry_or_zero(a, p->diagonals[i]))) *
                          sqrt(modulus(entry_or_zero(a, p->diagonals[a->cols[k]]))),
                 slack = 4 * epsilon_of(a->values.precision) * fmax(modulus(z), beside),
                 of_reals = fabs(z.re - mirror.re);
    return (of_reals + fabs(z.im + mirror.im) > slack ? NOT_HERMITIAN_FLAW : 0) |
           (of_reals + fabs(z.im - mirror.im) > slack ? NOT_SYMMETRIC_FLAW : 0);
}

static void inspect_rows(void *state, int part, int64_t start, int64_t end)
{
    struct inspection *x = state;
    const struct whole_rows a = *x->a;
    unsigned flaws = 0;
    for (int32_t i = (int32_t)start; i < end; i++) {
        const double diagonal = entry_or_zero(&a, x->pattern->diagonals[i]).re;
        flaws |= (diagonal > 0 ? 0 : NOT_POSITIVE_FLAW) | (diagonal < 0 ? 0 : NOT_NEGATIVE_FLAW);
        for (int32_t k = a.starts[i]; k < a.starts[i + 1]; k++)
            flaws |= flaws_of_entry(&a, x->pattern, i, k);
    }
    x->flaws[part] = flaws;
}

struct traits traits_of(int threads, const struct whole_rows *a, const struct pattern *pattern)
{
    struct inspection x = {a, pattern, {0}};
    unsigned flaws = 0;
    share_rows(threads, a->n, inspect_rows, &x);
    for (int part = 0; part < MOST_PARTS; part++)
        flaws |= x.flaws[part];
    return (struct traits){!(flaws & NOT_FINITE_FLAW), !(flaws & NOT_HERMITIAN_FLAW),
                           !(flaws & NOT_SYMMETRIC_FLAW),
                           !(flaws & NOT_POSITIVE_FLAW) ? 1 : -!(flaws & NOT_NEGATIVE_FLAW)};
}

/* Counts the edges in starts[1..n], or with room for them lists them. Some may come twice. */
static void add_edges(const struct pattern *p, const int32_t vertices[], int32_t starts[],
                      int32_t neighbours[])
{
    for (int32_t i = 0; i < p->n; i++) {
        for (int32_t k = p->starts[i]; k < p->starts[i + 1]; k++) {
            const int32_t j = vertices ? vertices[p->cols[k]] : p->cols[k];
            const bool is_one_way = vertices || p->mirrors[k] == NO_ENTRY;
            if (j == i)
                continue;
            if (neighbours)
                neighbours[starts[i + 1]] = j;
            if (neighbours && is_one_way)
                neighbours[starts[j + 1]] = i;
            starts[i + 1]++;
            starts[j + 1] += is_one_way;
        }
    }
}

static void drop_repeats(struct adjacency *g, int32_t marks[])
{
    fill_list(marks, g->n, -1);
    for (int32_t v = 0, k = 0, count = 0; v < g->n; g->starts[++v] = count) {
        for (; k < g->starts[v + 1]; k++) {
            const int32_t u = g->neighbours[k];
            if (marks[u] != v)
                g->neighbours[count++] = u;
            marks[u] = v;
        }
    }
}

bool adjacency_create(struct graph *graph, const struct pattern *p, const int32_t matched[],
                      struct adjacency *g)
{
    int32_t *vertices = matched ? scope_list(graph, p->n) : NULL;
    *g = (struct adjacency){p->n, lasting_memory(graph, p->n, sizeof(int32_t)),
                            lasting_memory(graph, 2 * (int64_t)p->starts[p->n], sizeof(int32_t))};
    if (!g->starts || !g->neighbours || (matched && !vertices))
        return false;
    for (int32_t v = 0; v < p->n && matched; v++)
        vertices[matched[v]] = v;
    add_edges(p, vertices, g->starts, NULL);
    counts_to_starts(g->starts, p->n);
    add_edges(p, vertices, g->starts, g->neighbours);
    if (matched)
        drop_repeats(g, vertices);
    return true;
}

void adjacency_destroy(struct adjacency *g)
{
    free(g->starts);
    free(g->neighbours);
    *g = (struct adjacency){0};
}
