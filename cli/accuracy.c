/* Judges a solution against the original system, without the library. */
#include "cli/system.h"

#include <math.h>
#include <string.h>

bool make_right_hand_side(struct system *s, struct problem *problem)
{
    struct dense ones = {.rows = s->a.cols, .cols = 1, .is_complex = s->a.is_complex};
    s->b = (struct dense){.rows = s->a.rows, .cols = 1, .is_complex = s->a.is_complex};
    const bool made = dense_allocate(&ones, problem) && dense_allocate(&s->b, problem);
    for (int64_t i = 0; i < ones.rows && made; i++)
        *dense_at(&ones, i, 0) = 1;
    for (int64_t i = 0; i < s->b.rows && made && s->sparse.starts; i++)
        memcpy(dense_at(&s->b, i, 0),
               &(double complex){(double complex)sparse_row_product(&s->sparse, i, &ones, 0)},
               dense_parts(&s->b) * sizeof(double));
    if (made && !s->sparse.starts)
        dense_add_product(1, false, &s->a, &ones, &s->b);
    dense_free(&ones);
    return made;
}

static double modulus(const struct dense *a, int64_t i, int64_t j)
{
    return a->is_complex ? cabs(dense_get(a, i, j)) : fabs(*dense_at(a, i, j));
}

static double largest_in_column(const struct dense *a, int64_t j)
{
    double largest = 0;
    for (int64_t i = 0; i < a->rows; i++)
        largest = larger_or_nan(largest, modulus(a, i, j));
    return largest;
}

struct workspace {
    struct dense r, projection, row_sums; /* the second is A^H r / |r| */
};

static void judge(const struct system *s, bool is_least_squares, struct workspace *w,
                  struct accuracy *accuracy)
{
    const long double frobenius = dense_norm(&s->a);
    dense_measure(&s->a, ROW_SUMS, NULL, w->row_sums.values);
    memcpy(w->r.values, s->b.values,
           (size_t)(w->r.rows * w->r.cols * dense_parts(&w->r)) * sizeof(double));
    dense_add_product(-1, false, &s->a, &s->x, &w->r);
    const long double norm = largest_in_column(&w->row_sums, 0);
    for (int64_t j = 0; j < w->r.cols; j++) {
        struct dense r = dense_column(&w->r, j);
        const double length = (double)dense_norm(&r);
        if (length == 0)
            continue;
        double error = (double)(largest_in_column(&r, 0) /
                                (norm * largest_in_column(&s->x, j) + largest_in_column(&s->b, j)));
        if (is_least_squares) {
            for (int64_t k = 0; k < r.rows * dense_parts(&r); k++)
                r.values[k] /= length;
            memset(w->projection.values, 0, (size_t)(s->a.cols * dense_parts(&r)) * sizeof(double));
            dense_add_product(1, true, &s->a, &r, &w->projection);
            error =
                fmin(error, frobenius > 0 ? (double)(dense_norm(&w->projection) / frobenius) : 0);
        }
        accuracy->backward_error = larger_or_nan(accuracy->backward_error, error);
        accuracy->residual_norm = larger_or_nan(accuracy->residual_norm, length);
    }
}

bool measure_accuracy(const struct system *s, bool is_least_squares, struct accuracy *accuracy,
                      struct problem *problem)
{
    struct workspace w = {{.rows = s->b.rows, .cols = s->b.cols, .is_complex = s->b.is_complex},
                          {.rows = s->a.cols, .cols = 1, .is_complex = s->b.is_complex},
                          {.rows = s->a.rows, .cols = 1}};
    *accuracy = (struct accuracy){0};
    const bool room = dense_allocate(&w.r, problem) && dense_allocate(&w.projection, problem) &&
                      dense_allocate(&w.row_sums, problem);
    if (room)
        judge(s, is_least_squares, &w, accuracy);
    dense_free(&w.r);
    dense_free(&w.projection);
    dense_free(&w.row_sums);
    return room;
}
