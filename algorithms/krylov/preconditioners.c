#include "algorithms/krylov/preconditioners.h"

#include "codelets/entry.h"

#include <stdlib.h>
#include <string.h>

enum { NO_ROW = -1, NO_MEMORY = -2, CANCELLED = -3 };

/* IC(0) doubles its shift from the first until it has its pivots. */
static const double FIRST_SHIFT = 0x1p-10, LAST_SHIFT = 0x1p30;

/* One block, and what is made of it. Functions on it return the row that they fail at, or one of
 * the three above. */
struct source {
    const struct sparse_block *block;
    const int32_t *starts, *cols;
    int32_t n;
    struct block values;
    double factor;
    struct preconditioner_block *out;
    const struct context *call;
};

static struct block block_over(struct view column)
{
    return (struct block){.data = column_data(column), .precision = precision_of(column)};
}

static struct number entry_at(const struct source *s, int64_t k)
{
    return real_times(s->factor, entry_get(&s->values, k, 0));
}

/* -1 if it is not stored. */
static int32_t diagonal_place(const struct source *s, int32_t i)
{
    for (int32_t k = s->starts[i]; k < s->starts[i + 1]; k++)
        if (s->cols[k] == i)
            return k;
    return -1;
}

static struct number diagonal_entry(const struct source *s, int32_t i)
{
    const int32_t k = diagonal_place(s, i);
    return k < 0 ? number(0, 0) : entry_at(s, k);
}

static bool is_pivot(const struct source *s, struct number z)
{
    return modulus(z) > 0 && !is_extreme(z, s->values.precision);
}

static struct number reciprocal_of(struct number z)
{
    return quotient(number(1, 0), z);
}

/* `range` takes in the diagonal's real parts, as minus the least and the largest; or all numbers,
 * if there is an imaginary part. */
static int64_t invert_diagonal(const struct source *s, double range[2])
{
    const struct block out = block_over(s->out->column);
    for (int32_t i = 0; i < s->n; i++) {
        const struct number d = diagonal_entry(s, i);
        if (!is_pivot(s, d))
            return i;
        entry_put(&out, i, 0, reciprocal_of(d));
        range[0] = d.im != 0 ? INFINITY : fmax(range[0], -d.re);
        range[1] = fmax(range[1], d.re);
    }
    return NO_ROW;
}

/* Gauss-Jordan with partial pivoting, on [A I]. */
static int64_t invert_small(const struct source *s, int n,
                            struct number a[][2 * LARGEST_JACOBI_BLOCK])
{
    for (int k = 0; k < n; k++) {
        int best = k;
        for (int i = k + 1; i < n; i++)
            best = modulus(a[i][k]) > modulus(a[best][k]) ? i : best;
        if (!is_pivot(s, a[best][k]))
            return k;
        const struct number inverse = reciprocal_of(a[best][k]);
        for (int j = k; j < 2 * n; j++) {
            const struct number z = product_of(inverse, a[best][j]);
            a[best][j] = a[k][j];
            a[k][j] = z;
        }
        for (int i = 0; i < n; i++)
            for (int j = 2 * n - 1; j >= k && i != k; j--)
                a[i][j] = less_product(a[i][j], a[i][k], a[k][j]);
    }
    return NO_ROW;
}

static int64_t invert_diagonal_block(const struct source *s, int32_t first, int n)
{
    struct number a[LARGEST_JACOBI_BLOCK][2 * LARGEST_JACOBI_BLOCK];
    for (int i = 0; i < n; i++) {
        memset(a[i], 0, 2 * (size_t)n * sizeof *a[i]);
        a[i][n + i] = number(1, 0);
        for (int32_t k = s->starts[first + i]; k < s->starts[first + i + 1]; k++)
            if (s->cols[k] >= first && s->cols[k] < first + n)
                a[i][s->cols[k] - first] = entry_at(s, k);
    }
    const int64_t bad = invert_small(s, n, a);
    const struct block out = block_over(s->out->rows.values);
    int32_t *starts = starts_of(&s->out->rows) + first;
    for (int i = 0; i < n; i++) {
        starts[i + 1] = starts[i] + n;
        for (int j = 0; j < n; j++) {
            columns_of(&s->out->rows)[starts[i] + j] = first + j;
            entry_put(&out, starts[i] + j, 0, a[i][n + j]);
        }
    }
    return bad == NO_ROW ? NO_ROW : first + bad;
}

/* They begin at multiples of their size in the whole matrix. */
static int64_t invert_diagonal_blocks(const struct source *s, int size)
{
    for (int32_t first = 0, n = 0; first < s->n; first += n) {
        n = (int32_t)min64(size - (s->block->rows.start + first) % size, s->n - first);
        const int64_t bad = invert_diagonal_block(s, first, n);
        if (bad != NO_ROW)
            return bad;
    }
    rows_seal(&s->out->rows);
    return NO_ROW;
}

/* For a Hermitian matrix ILU(0) is IC(0), as L (D L^H). Its pivots must then have the diagonal's
 * sign, and an entry counts only if neither it nor its mirror image is missing or zero. */
struct elimination {
    const struct source *s;
    struct block lu;
    bool definite;
    double shift;
    int32_t *diagonals,
        *places; /* of each row's; of the present row's entry in each column, or 0 */
};

/* The place of entry (i, j), off the diagonal; or -1. Away from the diagonal the columns come in
 * order, and then the ghosts. */
static int32_t place_of(const struct elimination *e, int32_t i, int32_t j)
{
    const struct source *s = e->s;
    const bool upper = j > i;
    int32_t low = upper ? e->diagonals[i] + 1 : s->starts[i],
            high = upper ? s->starts[i + 1] : e->diagonals[i];
    while (low < high) {
        const int32_t middle = low + (high - low) / 2, col = s->cols[middle];
        if (col == j)
            return middle;
        if (col < j || (col >= s->n && !upper))
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

static bool counts(const struct elimination *e, int32_t i, int32_t k)
{
    const struct source *s = e->s;
    const int32_t j = s->cols[k];
    if (j >= s->n || j == i || !e->definite)
        return j < s->n;
    const int32_t mirror = place_of(e, j, i);
    return mirror >= 0 && modulus(entry_at(s, k)) > 0 && modulus(entry_at(s, mirror)) > 0;
}

static void subtract(const struct elimination *e, int32_t place, struct number l, int32_t u)
{
    if (place >= 0 && u >= 0)
        entry_put(&e->lu, place, 0,
                  less_product(entry_get(&e->lu, place, 0), l, entry_get(&e->lu, u, 0)));
}

/* Goes through the shorter of the two rows, or else one full row would make the work quadratic. */
static void eliminate_entry(const struct elimination *e, int32_t i, int32_t k)
{
    enum { COST_OF_SEARCH = 8 };
    const struct source *s = e->s;
    const int32_t j = s->cols[k], *ends = s->starts + 1;
    const struct number l =
        product_of(entry_get(&e->lu, k, 0), entry_get(&e->lu, e->diagonals[j], 0));
    entry_put(&e->lu, k, 0, l);
    if ((ends[j] - e->diagonals[j]) / COST_OF_SEARCH > ends[i] - k) {
        for (int32_t own = k + 1; own < ends[i] && s->cols[own] < s->n; own++)
            subtract(e, e->places[s->cols[own]] - 1, l, place_of(e, j, s->cols[own]));
    } else {
        for (int32_t u = e->diagonals[j] + 1; u < ends[j] && s->cols[u] < s->n; u++)
            subtract(e, e->places[s->cols[u]] - 1, l, u);
    }
}

static bool eliminate_row(const struct elimination *e, int32_t i)
{
    const struct source *s = e->s;
    for (int32_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
        const bool is_kept = counts(e, i, k);
        const double factor = k == e->diagonals[i] ? 1 + e->shift : is_kept;
        entry_put(&e->lu, k, 0, real_times(factor, entry_at(s, k)));
        if (is_kept)
            e->places[s->cols[k]] = k + 1;
    }
    for (int32_t k = s->starts[i]; k < e->diagonals[i]; k++)
        if (s->cols[k] < s->n)
            eliminate_entry(e, i, k);
    for (int32_t k = s->starts[i]; k < s->starts[i + 1]; k++)
        if (s->cols[k] < s->n)
            e->places[s->cols[k]] = 0;
    struct number pivot = entry_get(&e->lu, e->diagonals[i], 0);
    pivot.im = e->definite ? 0 : pivot.im;
    entry_put(&e->lu, e->diagonals[i], 0, reciprocal_of(pivot));
    return is_pivot(s, pivot) && (!e->definite || pivot.re / entry_at(s, e->diagonals[i]).re >
                                                      FIRST_SHIFT * FIRST_SHIFT * FIRST_SHIFT);
}

static int64_t eliminate(struct elimination *e)
{
    const struct source *s = e->s;
    for (int32_t i = 0; i < s->n; i++)
        if ((e->diagonals[i] = diagonal_place(s, i)) < 0 ||
            (e->definite &&
             !(entry_at(s, e->diagonals[i]).re / entry_at(s, e->diagonals[0]).re > 0)))
            return i;
    for (int32_t i = 0; i < s->n; i++) {
        if (check_cancel_flag(s->call))
            return CANCELLED;
        if (eliminate_row(e, i))
            continue;
        if (!e->definite || e->shift >= LAST_SHIFT)
            return i;
        e->shift = fmax(FIRST_SHIFT, 2 * e->shift);
        i = -1;
    }
    return NO_ROW;
}

/* A row's level is one above the highest of those that it needs. The rows are listed by level. */
static void order_rows(const struct source *s, bool upper, int32_t levels[], int32_t counts[],
                       int32_t order[])
{
    for (int32_t i = 0; i <= s->n; i++)
        counts[i] = 0;
    for (int32_t done = 0; done < s->n; done++) {
        const int32_t i = upper ? s->n - 1 - done : done;
        levels[i] = 0;
        for (int32_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            if (upper ? s->cols[k] > i && s->cols[k] < s->n : s->cols[k] < i)
                levels[i] = (int32_t)max64(levels[i], levels[s->cols[k]] + 1);
        counts[levels[i] + 1]++;
    }
    for (int32_t level = 0; level < s->n; level++)
        counts[level + 1] += counts[level];
    for (int32_t i = 0; i < s->n; i++)
        order[counts[levels[i]]++] = i;
}

static int64_t factor_incompletely(const struct source *s, bool definite, double *shift)
{
    int32_t *work = calloc(2 * (size_t)s->n + 1, sizeof *work),
            *order = column_data(s->out->column);
    if (!work)
        return NO_MEMORY;
    struct elimination e = {s, block_over(s->out->rows.values), definite, 0, work, work + s->n};
    const int64_t bad = eliminate(&e);
    order_rows(s, false, work, work + s->n, order);
    order_rows(s, true, work, work + s->n, order + s->n);
    free(work);
    *shift = fmax(*shift, e.shift);
    return bad;
}

static bool allocate(enum preconditioner_kind kind, const struct sparse_block *block,
                     int jacobi_block, struct preconditioner_block *out)
{
    const struct sparse_rows *a = block->csr;
    const enum precision precision = precision_of(a->values);
    const int64_t n = a->shape.rows;
    if (kind == BLOCK_JACOBI)
        return n * jacobi_block < INT32_MAX / 2 &&
               rows_create(&out->rows, precision, sparse_shape(false, n, n, n * jacobi_block),
                           block->rank);
    out->column = kind == JACOBI ? column_create(precision, n, block->rank)
                                 : column_create(INTEGER, 2 * n, block->rank);
    if (kind == JACOBI || !out->column.storage)
        return out->column.storage;
    storage_retain(a->index.storage);
    out->rows = (struct sparse_rows){
        a->shape, a->index, .values = column_create(precision, a->values.rows, block->rank)};
    return rows_exist(&out->rows);
}

int preconditioner_create(struct preconditioner *m, enum preconditioner_kind kind,
                          const struct sparse *a, double factor, int jacobi_block,
                          const struct context *call)
{
    *m = (struct preconditioner){kind, .blocks = calloc((size_t)a->block_count, sizeof *m->blocks)};
    double range[2] = {-INFINITY, -INFINITY}, first_bad = INFINITY;
    bool made = m->blocks;
    for (int k = 0; k < a->block_count && made; k++) {
        const struct sparse_block *block = &a->blocks[k];
        m->block_count++;
        made = allocate(kind, block, jacobi_block, &m->blocks[k]);
        if (!made || !rows_are_here(block->csr) || first_bad < INFINITY)
            continue;
        const struct source s = {block,
                                 starts_of(block->csr),
                                 columns_of(block->csr),
                                 (int32_t)length_of(block->rows),
                                 block_over(block->csr->values),
                                 factor,
                                 &m->blocks[k],
                                 call};
        const int64_t bad = kind == JACOBI ? invert_diagonal(&s, range)
                            : kind == BLOCK_JACOBI
                                ? invert_diagonal_blocks(&s, jacobi_block)
                                : factor_incompletely(&s, kind == IC0, &m->shift);
        made = bad >= NO_ROW;
        first_bad = bad >= 0 ? (double)(block->rows.start + bad + 1) : first_bad;
    }
    int status = check_cancel_flag(call);
    if (!status)
        status = sparse_check_memory(a, made, "the preconditioner");
    if (status) {
        preconditioner_destroy(m);
        return status;
    }
    first_bad = -sparse_largest_of_ranks(a, -first_bad);
    m->bad_row = first_bad < INFINITY ? (int64_t)first_bad : 0;
    m->shift = sparse_largest_of_ranks(a, m->shift);
    range[0] = sparse_largest_of_ranks(a, range[0]);
    m->is_scalar = sparse_largest_of_ranks(a, range[1]) == -range[0] && !m->bad_row;
    return 0;
}

void preconditioner_destroy(struct preconditioner *m)
{
    for (int k = 0; k < m->block_count; k++) {
        rows_destroy(&m->blocks[k].rows);
        column_destroy(&m->blocks[k].column);
    }
    free(m->blocks);
    *m = (struct preconditioner){0};
}
