/* The bulge chase on a core. */
#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/cpu/operations.h"
#include "codelets/cpu/reflect.h"

#include <string.h>

/* Entries of the band's matrix from (row, col) on. */
static struct block band_part(const struct chase *chase, int64_t row, int64_t col, int64_t rows,
                              int64_t cols)
{
    struct block a = part(chase->band, chase->band.rows - BAND_ROWS + row - col,
                          col - chase->origin, rows, cols);
    a.ld--;
    return a;
}

static struct block stored_reflector(const struct chase *chase, struct block v, int64_t sweep,
                                     int64_t row)
{
    return part(v, row - chase->origin, sweep, min64(BAND, chase->order - row), 1);
}

/* Leaves a real number in the column's first entry and zeros below, and stores the reflector. */
static void clear_column(struct block column, struct block v)
{
    const size_t size = (size_t)row_stride(column), rest = size * (size_t)(column.rows - 1);
    tegula_blas[v.precision].larfg(INT(column.rows), column.data, column.data + size, INT(1),
                                   v.data);
    memcpy(v.data + size, column.data + size, rest);
    memset(column.data + size, 0, rest);
}

/* A reflector as LAPACK takes it. */
struct reflector {
    union scalar tau, conjugate_tau;
    double complex v[BAND], work[BAND];
};

static void load(struct reflector *h, struct block stored)
{
    const struct number tau = entry_get(&stored, 0, 0);
    h->tau = scalar(stored.precision, __builtin_complex(tau.re, tau.im));
    h->conjugate_tau = scalar(stored.precision, __builtin_complex(tau.re, -tau.im));
    memcpy(h->v, stored.data, (size_t)(stored.rows * row_stride(stored)));
    stored.data = (char *)h->v;
    entry_put(&stored, 0, 0, number(1, 0));
}

/* A = H^H A, A H, or both */
static void reflect(enum reflection how, struct reflector *h, struct block a)
{
    if (!is_complex(a.precision) && a.rows == BAND)
        reflect_real(how, h->v, &h->tau, a);
    else if (how == FROM_BOTH_SIDES)
        tegula_blas[a.precision].larfy("L", INT(a.rows), h->v, INT(1), &h->conjugate_tau, a.data,
                                       INT(a.ld), h->work, 1);
    else
        tegula_blas[a.precision].larf(how == FROM_LEFT ? "L" : "R", INT(a.rows), INT(a.cols), h->v,
                                      INT(1), how == FROM_LEFT ? &h->conjugate_tau : &h->tau,
                                      a.data, INT(a.ld), h->work, 1);
}

/* Clears a square's first row from the right, and leaves that reflector in h. */
static void clear_row(struct block square, struct block u, struct reflector *h)
{
    double complex entries[BAND];
    const struct block row = adjoined(row_part(square, 0, 1)),
                       copy = {(char *)entries, u.rows, 1, u.rows, .precision = u.precision};
    for (int64_t j = 0; j < u.rows; j++)
        entry_put(&copy, j, 0, entry_get(&row, j, 0));
    clear_column(copy, u);
    load(h, u);
    reflect(FROM_RIGHT, h, square);
    for (int64_t j = 0; j < u.rows; j++)
        entry_put(&row, j, 0, entry_get(&copy, j, 0));
}

static void hop(const struct chase *chase, int64_t sweep, int64_t row)
{
    const struct block v = stored_reflector(chase, chase->v, sweep, row),
                       diagonal = band_part(chase, row, row, v.rows, v.rows);
    struct reflector h;
    if (row == sweep + 1)
        clear_column(band_part(chase, row, sweep, v.rows, 1), v);
    load(&h, v);
    if (chase->u.data) {
        reflect(FROM_LEFT, &h, diagonal);
        clear_row(diagonal, stored_reflector(chase, chase->u, sweep, row), &h);
    } else {
        reflect(FROM_BOTH_SIDES, &h, diagonal);
    }
    if (row + BAND >= chase->order)
        return;
    const struct block next = stored_reflector(chase, chase->v, sweep, row + BAND),
                       bulge = band_part(chase, row + BAND, row, next.rows, BAND);
    reflect(FROM_RIGHT, &h, bulge);
    clear_column(col_part(bulge, 0, 1), next);
    load(&h, next);
    reflect(FROM_LEFT, &h, col_part(bulge, 1, BAND));
}

void cpu_chase(const struct device *dev, const struct chase *chase)
{
    (void)dev;
    tegula_blas_enter();
    for (int64_t s = 0; s < chase->v.cols; s++)
        for (int64_t h = max64(0, chase->first_wave - s);
             h < min64(chase->end_wave - s, count_hops(chase->order, s)); h++)
            hop(chase, s, row_of_hop(s, h));
    tegula_blas_leave();
}
