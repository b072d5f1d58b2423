#include "cli/working_copy.h"

#include "cli/parts.h"
#include "cli/ranks.h"

static size_t entry_size(const struct working_copy *c)
{
    return (c->is_complex ? 2 : 1) * (c->single ? sizeof(float) : sizeof(double));
}

static int exponent_at(const int exponents[], int64_t index)
{
    return exponents ? exponents[index] : 0;
}

bool copy_in(struct working_copy *to, const struct dense *from, const int row_exponents[],
             const int col_exponents[], struct problem *problem)
{
    const int parts = to->is_complex ? 2 : 1;
    to->exponents[0] = row_exponents, to->exponents[1] = col_exponents;
    if (to->source.divided || to->stays_divided)
        return true;
    to->values = reserve(to->rows, to->cols, entry_size(to), problem);
    for (int64_t j = 0; to->values && from && j < from->cols; j++) {
        for (int64_t k = 0; k < from->rows * parts; k++) {
            const double x =
                times_power(dense_at(from, 0, j)[k],
                            exponent_at(row_exponents, k / parts) + exponent_at(col_exponents, j));
            if (to->single)
                ((float *)to->values)[j * to->rows * parts + k] = (float)x;
            else
                ((double *)to->values)[j * to->rows * parts + k] = x;
        }
    }
    return to->values;
}

bool copy_or_borrow(struct working_copy *to, const struct dense *from, struct problem *problem)
{
    to->borrows = !to->single && !from->divided;
    to->values = from->values;
    return to->borrows || copy_in(to, from, NULL, NULL, problem);
}

void copy_out(const struct working_copy *from, const int row_exponents[], struct dense *to)
{
    const int parts = dense_parts(to);
    for (int64_t j = 0; j < to->cols; j++)
        for (int64_t k = 0, first = j * from->rows * parts; k < to->rows * parts; k++)
            dense_at(to, 0, j)[k] = times_power(from->single ? ((float *)from->values)[first + k]
                                                             : ((double *)from->values)[first + k],
                                                exponent_at(row_exponents, k / parts));
}

static tegula_precision precision_of(const struct working_copy *c)
{
    return (tegula_precision)(c->is_complex ? "ZC" : "DS")[c->single];
}

/* Between each rank's columns and those of a distributed matrix. */
static int move_parts(struct working_copy *own, bool scatters, tegula_matrix *A)
{
    const int64_t cols = tegula_matrix_cols(A), ld = own->rows > 0 ? own->rows : 1;
    int status = 0;
    for (int rank = 0; rank < ranks_count() && !status; rank++) {
        const int64_t first = first_column(cols, rank);
        tegula_matrix *part = NULL;
        tegula_matrix_view(&part, A, 0, first, own->rows, first_column(cols, rank + 1) - first);
        status = scatters ? ranks_scatter(rank, own->values, ld, part)
                          : ranks_gather(rank, part, own->values, ld);
        tegula_matrix_destroy(part);
    }
    return status;
}

static int scatter_parts(const struct working_copy *c)
{
    const struct dense from = own_part(&c->source);
    const int64_t count = c->rows + c->cols;
    struct problem problem = {0};
    struct working_copy own = {from.rows, from.cols, c->single, .is_complex = c->is_complex};
    int *exponents = reserve(count, 1, sizeof(int), &problem);
    bool has_room = !ranks_largest(!exponents), scales = false;
    if (has_room && exponents) {
        for (int64_t k = 0; k < count; k++)
            exponents[k] = exponent_at(c->exponents[k >= c->rows], k < c->rows ? k : k - c->rows);
        ranks_broadcast(exponents, (size_t)count * sizeof(int));
        for (int64_t k = 0; k < count; k++)
            scales = scales || exponents[k];
        has_room = !ranks_largest(
            !(scales ? copy_in(&own, &from, exponents,
                               exponents + c->rows + first_column(c->cols, ranks_mine()), &problem)
                     : copy_or_borrow(&own, &from, &problem)));
    }
    const int status = has_room ? move_parts(&own, true, c->matrix) : TEGULA_ERROR_MEMORY;
    unreserve(exponents, count, 1, sizeof(int));
    copy_discard(&own);
    return status;
}

int copy_to_parts(const struct working_copy *c, bool adjoint, struct dense *to)
{
    *to = (struct dense){adjoint ? c->cols : c->rows, adjoint ? c->rows : c->cols, c->is_complex,
                         .values = NULL};
    if (!parts_allocate(to))
        return TEGULA_ERROR_MEMORY;
    struct dense columns = own_part(to);
    struct working_copy own = {columns.rows, columns.cols, c->single, .is_complex = c->is_complex};
    int status = ranks_largest(!copy_or_borrow(&own, &columns, &(struct problem){0}))
                     ? TEGULA_ERROR_MEMORY
                     : 0;
    if (!status && adjoint &&
        !(status = tegula_matrix_create_like(&own.matrix, precision_of(c), to->rows, to->cols,
                                             c->matrix)))
        status = tegula_geadd(NULL, TEGULA_CONJ_TRANS, 1, c->matrix, 0, own.matrix);
    if (!status && !(status = move_parts(&own, false, adjoint ? own.matrix : c->matrix)) &&
        !own.borrows)
        copy_out(&own, NULL, &columns);
    copy_discard(&own);
    return status;
}

int copy_wrap(struct working_copy *c, struct grid grid, const tegula_matrix *model)
{
    const tegula_precision precision = precision_of(c);
    const int64_t ld = c->rows > 0 ? c->rows : 1;
    if (ranks_count() == 1)
        return tegula_matrix_wrap(&c->matrix, precision, c->rows, c->cols, c->tiles, 0, c->values,
                                  ld);
    const int status =
        model ? tegula_matrix_create_like(&c->matrix, precision, c->rows, c->cols, model)
              : ranks_create(&c->matrix, precision, c->rows, c->cols, grid);
    if (status || c->stays_divided)
        return status;
    return c->source.divided ? scatter_parts(c) : ranks_scatter(0, c->values, ld, c->matrix);
}

int copy_bring_back(struct working_copy *c)
{
    if (c->stays_divided)
        return 0;
    return ranks_count() == 1 ? tegula_matrix_acquire(c->matrix, TEGULA_READ)
                              : ranks_gather(0, c->matrix, c->values, c->rows > 0 ? c->rows : 1);
}

void copy_discard(struct working_copy *c)
{
    tegula_matrix_destroy(c->matrix);
    unreserve(c->borrows ? NULL : c->values, c->rows, c->cols, entry_size(c));
    c->matrix = NULL;
    c->values = NULL;
}
