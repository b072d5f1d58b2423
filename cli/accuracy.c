/* Judges a solution against the original system, without the library. */
#include "cli/system.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* Y += alpha A X */
static void add_product(double alpha, const struct dense *a, const struct dense *x, struct dense *y)
{
    const int m = (int)y->rows, n = (int)y->cols, k = (int)a->cols;
    const double complex factor = alpha, one = 1;
    if (m == 0 || n == 0 || k == 0)
        return;
    if (a->is_complex)
        cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, &factor, a->values, m,
                    x->values, k, &one, y->values, m);
    else
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, alpha, a->values, m,
                    x->values, k, 1, y->values, m);
}

bool make_right_hand_side(struct system *s, struct problem *problem)
{
    struct dense ones = {.rows = s->a.cols, .cols = 1, .is_complex = s->a.is_complex};
    s->b = (struct dense){.rows = s->a.rows, .cols = 1, .is_complex = s->a.is_complex};
    const bool made = dense_allocate(&ones, problem) && dense_allocate(&s->b, problem);
    for (int64_t i = 0; i < ones.rows && made; i++)
        *dense_at(&ones, i, 0) = 1;
    if (made)
        add_product(1, &s->a, &ones, &s->b);
    dense_free(&ones);
    return made;
}

static double modulus(const struct dense *a, int64_t i, int64_t j)
{
    return a->is_complex ? cabs(dense_get(a, i, j)) : fabs(*dense_at(a, i, j));
}

/* Unlike fmax, this keeps a NaN. */
static double larger(double a, double b)
{
    return b > a || isnan(b) ? b : a;
}

static double largest_in_column(const struct dense *a, int64_t j)
{
    double largest = 0;
    for (int64_t i = 0; i < a->rows; i++)
        largest = larger(largest, modulus(a, i, j));
    return largest;
}

bool measure_accuracy(const struct system *s, struct accuracy *accuracy, struct problem *problem)
{
    struct dense r = {.rows = s->b.rows, .cols = s->b.cols, .is_complex = s->b.is_complex};
    struct dense row_sums = {.rows = s->a.rows, .cols = 1};
    *accuracy = (struct accuracy){0};
    const bool room = dense_allocate(&r, problem) && dense_allocate(&row_sums, problem);
    if (room) {
        memcpy(r.values, s->b.values, (size_t)(r.rows * r.cols * dense_parts(&r)) * sizeof(double));
        add_product(-1, &s->a, &s->x, &r);
        for (int64_t j = 0; j < s->a.cols; j++)
            for (int64_t i = 0; i < s->a.rows; i++)
                row_sums.values[i] += modulus(&s->a, i, j);
        const long double norm =
            largest_in_column(&row_sums, 0); /* so that the products stay in range */
        for (int64_t j = 0; j < r.cols; j++) {
            const double residual = largest_in_column(&r, j);
            const long double scale =
                norm * largest_in_column(&s->x, j) + largest_in_column(&s->b, j);
            accuracy->backward_error =
                larger(accuracy->backward_error, residual == 0 ? 0 : (double)(residual / scale));
        }
    }
    dense_free(&r);
    dense_free(&row_sums);
    return room;
}
