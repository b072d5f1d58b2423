#include "api/overlap.h"

struct bytes {
    uintptr_t start, end;
};

static struct bytes column_of(const struct call_operand *operand, bool whole, int64_t j)
{
    const struct storage *s = operand->view.storage;
    const struct buffer *home = &s->tiles[0].home;
    const int64_t rows = s->layout.rows, unit = operand->diag == UNIT;
    const int64_t first = !whole && operand->part == LOWER ? min64(j + unit, rows) : 0,
                  end = !whole && operand->part == UPPER ? min64(j + 1 - unit, rows) : rows;
    const uintptr_t top = (uintptr_t)home->data + (uintptr_t)(j * home->ld * home->entry_size);
    return (struct bytes){top + (uintptr_t)(first * home->entry_size),
                          top + (uintptr_t)(end * home->entry_size)};
}

static bool is_array(const struct call_operand *operand)
{
    return operand->borrowed && operand->view.storage->wraps && operand->view.storage->mt > 0;
}

bool arrays_overlap(const struct call_operand *a, const struct call_operand *b)
{
    if (!is_array(a) || !is_array(b))
        return false;
    const bool whole = a->access & b->access & WRITE;
    const int64_t a_cols = a->view.storage->layout.cols, b_cols = b->view.storage->layout.cols;
    if (column_of(a, true, a_cols - 1).end <= column_of(b, true, 0).start ||
        column_of(b, true, b_cols - 1).end <= column_of(a, true, 0).start)
        return false;
    for (int64_t i = 0, j = 0; i < a_cols && j < b_cols;) {
        const struct bytes x = column_of(a, whole, i), y = column_of(b, whole, j);
        if (x.start < x.end && y.start < y.end && x.start < y.end && y.start < x.end)
            return true;
        ++*(x.end <= y.end ? &i : &j);
    }
    return false;
}

bool is_same_array(const struct call_operand *a, const struct call_operand *b)
{
    const struct buffer *x = &a->view.storage->tiles[0].home, *y = &b->view.storage->tiles[0].home;
    return x->data == y->data && (x->ld == y->ld || a->view.cols == 1);
}
