/* Scales rows and columns by powers of two, so that the units they are given in do not matter. */
#include "cli/system.h"

#include <math.h>
#include <string.h>

/* Sizes that span no more than so many binary orders are left alone. */
enum { HARMLESS_SPREAD = 3 };

/* Sets the exponents that bring each size, to the power 1 / root, near 1. Zeros have none. */
static void balance(const struct dense *sizes, int root, int exponents[])
{
    double least = INFINITY, most = 0;
    for (int64_t k = 0; k < sizes->rows; k++) {
        least = sizes->values[k] > 0 ? fmin(least, sizes->values[k]) : least;
        most = fmax(most, sizes->values[k]);
    }
    const bool needed = most > ldexp(least, HARMLESS_SPREAD * root);
    for (int64_t k = 0; k < sizes->rows && needed; k++)
        exponents[k] = sizes->values[k] > 0 ? -ilogb(sizes->values[k]) / root : 0;
}

static void measure(const struct dense *a, enum measure what, const int rows[], struct dense *sizes)
{
    sizes->rows = what == COLUMN_SIZES ? a->cols : a->rows;
    memset(sizes->values, 0, (size_t)sizes->rows * sizeof(double));
    dense_measure(a, what, rows, sizes->values);
    for (int64_t k = 0; k < sizes->rows; k++)
        sizes->values[k] = fabs(sizes->values[k]);
}

/* Other weights for the rows of a tall A, or the columns of a wide one, would change the answer. */
bool equilibrate(const struct dense *a, enum method method, struct scaling *scaling,
                 struct problem *problem)
{
    struct dense room = {.rows = a->rows > a->cols ? a->rows : a->cols, .cols = 1};
    *scaling = (struct scaling){.length = room.rows};
    if (!(scaling->rows = reserve(scaling->length, 2, sizeof(int), problem)) ||
        !dense_allocate(&room, problem))
        return false;
    scaling->cols = scaling->rows + scaling->length;
    struct dense sizes = room;
    const bool is_symmetric = method == CHOLESKY || method == LDL;
    if (is_symmetric) {
        measure(a, method == LDL ? ROW_SIZES : DIAGONAL, NULL, &sizes);
        balance(&sizes, 2, scaling->rows);
        balance(&sizes, 2, scaling->cols);
    }
    const bool is_general = !is_symmetric && method != AUTO;
    if (is_general && a->rows <= a->cols - (method == SVD)) {
        measure(a, ROW_SIZES, NULL, &sizes);
        balance(&sizes, 1, scaling->rows);
    }
    if (is_general && a->rows >= a->cols) {
        measure(a, COLUMN_SIZES, scaling->rows, &sizes);
        balance(&sizes, 1, scaling->cols);
    }
    dense_free(&room);
    return true;
}

bool scales_anything(const struct scaling *scaling)
{
    for (int64_t k = 0; k < scaling->length; k++)
        if (scaling->rows[k] || scaling->cols[k])
            return true;
    return false;
}

void scaling_free(struct scaling *scaling)
{
    unreserve(scaling->rows, scaling->length, 2, sizeof(int));
}
