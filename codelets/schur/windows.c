#include "codelets/schur/windows.h"

#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/blas.h"
#include "codelets/schur/triangles.h"

/* The diagonal block that ends before that row. */
static struct window block_before(struct block t, int end)
{
    return block_after(&t, UPPER, (int)t.rows - end);
}

/* Moves the block at one row up or down to another. False if a swap has been refused. */
static bool move_block(struct block t, struct block u, int from, int to)
{
    const struct routines *f = &tegula_blas[t.precision];
    double work[LARGEST_WINDOW];
    int info = 0;
    from++, to++;
    if (is_complex(t.precision))
        BLAS_CALL(f->complex_trexc("V", INT(t.rows), t.data, INT(t.ld), u.data, INT(u.ld), &from,
                                   &to, &info, 1));
    else
        BLAS_CALL(f->real_trexc("V", INT(t.rows), t.data, INT(t.ld), u.data, INT(u.ld), &from, &to,
                                work, &info, 1));
    return info == 0;
}

/* The spike is the entry before the window, times U's first row. */
static bool is_converged(struct block t, struct block u, double before, struct window w)
{
    const bool single = is_single(t.precision);
    const struct number value = eigenvalue_of(&t, w);
    const double eps = single ? FLT_EPSILON : DBL_EPSILON, size = fabs(value.re) + fabs(value.im),
                 spike = before * fmax(larger_part(entry_get(&u, 0, w.start)),
                                       larger_part(entry_get(&u, 0, w.end - 1)));
    return spike <= fmax((single ? FLT_MIN : DBL_MIN) / eps, eps * (size > 0 ? size : before));
}

/* Brings one block after another to the bottom, where its part of the spike may be negligible. The
 * iteration has left the likely ones there, so the search soon gives up. Returns the rows that
 * stay. */
static int undeflated_rows(struct block t, struct block u, double before)
{
    const int most_failures = 2 + (int)t.rows / 12;
    int end = (int)t.rows;
    for (int next = end, failures = 0; next > 0 && failures < most_failures;) {
        next = block_before(t, next).start;
        if (!move_block(t, u, next, end - 1))
            break;
        const struct window last = block_before(t, end);
        if (is_converged(t, u, before, last))
            end = last.start;
        else
            failures++;
    }
    return end;
}

/* H begins with the spike's column. Only its first `rows` are not triangular. */
static void restore_hessenberg(struct block h, struct block u, int rows)
{
    const struct routines *f = &tegula_blas[h.precision];
    double complex work[LARGEST_WINDOW], room = 0;
    const struct block tau = {(char *)&room, 1, 1, 1, .precision = h.precision};
    for (int k = 0; k < rows - 1; k++) {
        const int *length = INT(rows - k);
        const struct block v = part(h, k, k, *length, 1);
        BLAS_CALL(f->larfg(length, v.data, row_part(v, 1, *length).data, INT(1), &room));
        const struct number beta = entry_get(&v, 0, 0);
        entry_put(&v, 0, 0, number(1, 0));
        BLAS_CALL(f->larf("R", INT(rows), length, v.data, INT(1), &room,
                          col_part(h, k + 1, h.cols).data, INT(h.ld), work, 1));
        BLAS_CALL(f->larf("R", INT(u.rows), length, v.data, INT(1), &room,
                          col_part(u, k, u.cols).data, INT(u.ld), work, 1));
        entry_put(&tau, 0, 0, conjugate_of(entry_get(&tau, 0, 0)));
        BLAS_CALL(f->larf("L", length, INT(h.cols - k - 1), v.data, INT(1), &room,
                          part(h, k, k + 1, 1, 1).data, INT(h.ld), work, 1));
        for (int i = 0; i < *length; i++)
            entry_put(&v, i, 0, i == 0 ? beta : number(0, 0));
    }
}

static void list_shifts(struct block t, int end, struct deflation *result)
{
    while (end > 0) {
        const struct window w = block_before(t, end);
        const struct number z = eigenvalue_of(&t, w);
        for (; end > w.start; end--)
            result->shifts[result->shift_count++] = end == w.end ? z : conjugate_of(z);
    }
}

int deflate_window(struct block h, struct block u, struct deflation *result)
{
    int64_t has_failed = 0;
    struct worker worker = {.id = -1, .ordinal = -1, .info = &has_failed};
    const struct device dev = {cpu_adapter(&worker), &worker};
    const bool has_spike = h.cols > h.rows;
    const struct block t = col_part(h, has_spike, h.cols);
    const struct number before = has_spike ? entry_get(&h, 0, 0) : number(0, 0);
    result->deflated = result->shift_count = 0;
    if (dev.adapter)
        dev.adapter->batch(
            &dev, &(struct batch_run){SCHUR_FORMS, h.precision, .count = 1,
                                      .operand = {[GIVEN] = members_of(t),
                                                  [FACTORS] = members_of(t),
                                                  [ADJOINT_VECTORS] = members_of(adjoined(u))}});
    if (worker.status || has_failed)
        return worker.status;
    const int rows = has_spike ? undeflated_rows(t, u, larger_part(before)) : 0;
    result->deflated = (int)t.rows - rows;
    list_shifts(t, rows, result);
    if (!has_spike || rows == t.rows)
        return 0;
    for (int i = 0; i < t.rows; i++)
        entry_put(&h, i, 0,
                  i < rows ? product_of(before, conjugate_of(entry_get(&u, 0, i))) : number(0, 0));
    restore_hessenberg(h, u, rows);
    return 0;
}

int reorder_window(struct block t, const bool selected[], struct block u)
{
    int count = 0;
    for (int k = 0; k < t.rows; k++)
        entry_put(&u, k, k, number(1, 0));
    for (int k = 0, order = 0; k < t.rows; k += order) {
        order =
            k + 1 < t.rows && !is_complex(t.precision) && entry_get(&t, k + 1, k).re != 0 ? 2 : 1;
        if (selected[k] && !move_block(t, u, k, count))
            return -1;
        count += selected[k] ? order : 0;
    }
    return count;
}

struct window balance_matrix(char job, struct block a, struct block scale)
{
    struct window rest = {0, 0};
    BLAS_CALL(tegula_blas[a.precision].gebal(&job, INT(a.rows), a.data, INT(a.ld), &rest.start,
                                             &rest.end, scale.data, &(int){0}, 1));
    rest.start--;
    return rest;
}
