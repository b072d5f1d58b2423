#include "api/overlap.h"

#include <stdlib.h>

/* Some of the caller's entries, column by column. */
struct patch {
    struct buffer entries;
    enum uplo part;
    bool unit;
};

static struct bytes column_of(const struct patch *p, int64_t j)
{
    const struct buffer *b = &p->entries;
    const int64_t first = p->part == LOWER ? min64(j + p->unit, b->rows) : 0,
                  end = p->part == UPPER ? min64(j + 1 - p->unit, b->rows) : b->rows;
    const uintptr_t top = (uintptr_t)b->data + (uintptr_t)(j * b->ld * b->entry_size);
    return (struct bytes){top + (uintptr_t)(first * b->entry_size),
                          top + (uintptr_t)(end * b->entry_size)};
}

static bool patches_overlap(const struct patch *a, const struct patch *b)
{
    if (!bytes_meet(bytes_spanned(&a->entries), bytes_spanned(&b->entries)))
        return false;
    for (int64_t i = 0, j = 0; i < a->entries.cols && j < b->entries.cols;) {
        const struct bytes x = column_of(a, i), y = column_of(b, j);
        if (bytes_meet(x, y))
            return true;
        ++*(x.end <= y.end ? &i : &j);
    }
    return false;
}

/* Of a view that lies in one array, or within one tile. */
static struct patch patch_of(struct view a)
{
    int64_t row = 0, col = 0;
    struct buffer b = first_tile(a, &row, &col)->home;
    b.data = b.data ? b.data + (row + col * b.ld) * b.entry_size : NULL;
    b.rows = b.data ? a.rows : 0;
    b.cols = b.data ? a.cols : 0;
    return (struct patch){b, GENERAL, false};
}

static struct span whole_tiles(int64_t start, int64_t length, int64_t tile, int64_t most)
{
    return span(start / tile * tile, min64(most, divide_up(start + length, tile) * tile));
}

static struct view used_part(const struct call_operand *operand, bool whole)
{
    const struct view a = operand->view;
    const struct layout *l = &a.storage->layout;
    return whole ? at(view_of(a.storage), whole_tiles(a.row, a.rows, l->tiling.mb, l->rows),
                      whole_tiles(a.col, a.cols, l->tiling.nb, l->cols))
                 : a;
}

static int by_address(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)((const struct patch *)a)->entries.data,
                    y = (uintptr_t)((const struct patch *)b)->entries.data;
    return (x > y) - (x < y);
}

/* Sets them in the order of their addresses, and returns their count. */
static int64_t list_patches(const struct call_operand *operand, bool whole, struct patch patches[])
{
    const struct view a = used_part(operand, whole);
    if (a.storage->is_one_array) {
        *patches = patch_of(a);
        patches->part = whole ? GENERAL : operand->part;
        patches->unit = operand->diag == UNIT;
        return 1;
    }
    const struct axis rows = rows_of(a), cols = cols_of(a);
    int64_t count = 0;
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            patches[count++] = patch_of(at(a, i, j));
    qsort(patches, (size_t)count, sizeof *patches, by_address);
    return count;
}

static int64_t most_patches(const struct storage *s)
{
    return s->is_one_array ? 1 : s->mt * s->nt;
}

static bool lists_overlap(const struct patch a[], int64_t a_count, const struct patch b[],
                          int64_t b_count)
{
    for (int64_t i = 0, first = 0; i < a_count; i++) {
        const struct bytes x = bytes_spanned(&a[i].entries);
        while (first < b_count && bytes_spanned(&b[first].entries).end <= x.start)
            first++;
        for (int64_t j = first; j < b_count && (uintptr_t)b[j].entries.data < x.end; j++)
            if (patches_overlap(&a[i], &b[j]))
                return true;
    }
    return false;
}

bool operands_overlap(const struct call_operand *a, const struct call_operand *b)
{
    const struct storage *s = a->view.storage, *t = b->view.storage;
    if (s == t || !bytes_meet(s->wrapped, t->wrapped) || min64(a->view.rows, a->view.cols) == 0 ||
        min64(b->view.rows, b->view.cols) == 0)
        return false;
    const bool whole = a->access & b->access & WRITE;
    struct patch *x = calloc((size_t)(most_patches(s) + most_patches(t)), sizeof *x),
                 *y = x ? x + most_patches(s) : NULL;
    const bool overlap =
        !x || lists_overlap(x, list_patches(a, whole, x), y, list_patches(b, whole, y));
    free(x);
    return overlap;
}

bool is_same_array(const struct call_operand *a, const struct call_operand *b)
{
    const struct buffer *x = &a->view.storage->tiles[0].home, *y = &b->view.storage->tiles[0].home;
    return a->borrowed && b->borrowed && x->data == y->data &&
           (x->ld == y->ld || a->view.cols == 1);
}
