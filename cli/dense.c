#include "cli/dense.h"

#include "blas/library.h"
#include "blas/routines.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Memory that is not touched yet still counts as available, so we keep count of it ourselves. */
static double room;
static int64_t reservations;

bool refuse(struct problem *problem, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    problem->status = status;
    return false;
}

void ask_for_huge_pages(void *memory, size_t bytes)
{
    const size_t skipped = (uintptr_t)memory % (size_t)getpagesize();
    if (memory && bytes >= 1 << 26) /* so large that it has a mapping of its own */
        madvise((char *)memory - skipped, bytes + skipped, MADV_HUGEPAGE);
}

void *reserve(int64_t rows, int64_t cols, size_t entry_size, struct problem *problem)
{
    const double bytes = (double)rows * (double)cols * (double)entry_size;
    if (reservations == 0)
        room = available_memory();
    void *memory = bytes <= room ? calloc((size_t)(rows * cols) + 1, entry_size) : NULL;
    reservations += memory != NULL;
    if (memory)
        room -= bytes;
    else
        refuse(problem, NO_RESOURCES,
               "a dense %" PRId64 " x %" PRId64
               " matrix needs %.3g GB of memory, and %s%.3g GB are available",
               rows, cols, bytes * 1e-9, bytes <= room ? "the system refused it though " : "only ",
               room * 1e-9);
    return memory;
}

void unreserve(void *memory, int64_t rows, int64_t cols, size_t entry_size)
{
    reservations -= memory != NULL;
    if (memory)
        room += (double)rows * (double)cols * (double)entry_size;
    free(memory);
}

bool dense_allocate(struct dense *a, struct problem *problem)
{
    a->values = reserve(a->rows, a->cols, dense_parts(a) * sizeof(double), problem);
    return a->values;
}

void dense_free(struct dense *a)
{
    unreserve(a->values, a->rows, a->cols, dense_parts(a) * sizeof(double));
    a->values = NULL;
}

bool dense_make_complex(struct dense *a, struct problem *problem)
{
    struct dense wide = *a;
    wide.is_complex = true;
    if (a->is_complex)
        return true;
    if (a->divided)
        return (a->is_complex = a->divided->make_complex(a)) ||
               refuse(problem, NO_RESOURCES,
                      "a rank has no memory for its part of a complex matrix");
    if (!dense_allocate(&wide, problem))
        return false;
    for (int64_t k = 0; k < a->rows * a->cols; k++)
        wide.values[2 * k] = a->values[k];
    dense_free(a);
    *a = wide;
    return true;
}

static bool locate(const struct dense *a, int64_t index, int64_t *i, int64_t *j)
{
    if (index >= 0)
        *i = index % a->rows, *j = index / a->rows;
    return index >= 0;
}

bool dense_find_beyond(const struct dense *a, double largest, int64_t *i, int64_t *j,
                       double complex *entry)
{
    if (a->divided)
        return locate(a, a->divided->first_beyond(a, largest, entry), i, j);
    for (int64_t k = 0; k < a->rows * a->cols * dense_parts(a); k++) {
        if (!(fabs(a->values[k]) <= largest)) {
            locate(a, k / dense_parts(a), i, j);
            *entry = dense_get(a, *i, *j);
            return true;
        }
    }
    return false;
}

/* Mirror entries may differ by rounding. In a computed A^H A that is relative to the diagonal,
 * since an entry may be what is left of far larger terms. */
bool differs_from_mirror(double complex below, double complex above, double on_diagonal,
                         double on_other, double epsilon)
{
    enum { ROUNDINGS = 16 };
    return below != conj(above) &&
           cabs(below - conj(above)) >
               ROUNDINGS * epsilon *
                   fmax(cabs(below), sqrt(fabs(on_diagonal)) * sqrt(fabs(on_other)));
}

bool dense_find_non_hermitian(const struct dense *a, double epsilon, int64_t *i, int64_t *j)
{
    if (a->divided)
        return locate(a, a->divided->first_non_hermitian(a, epsilon), i, j);
    for (*j = 0; *j < a->cols; ++*j)
        for (*i = *j; *i < a->rows; ++*i)
            if (differs_from_mirror(dense_get(a, *i, *j), dense_get(a, *j, *i),
                                    *dense_at(a, *i, *i), *dense_at(a, *j, *j), epsilon))
                return true;
    return false;
}

void dense_measure_part(const struct dense *a, int64_t first, enum measure what,
                        const int exponents[], double result[])
{
    for (int64_t j = 0; j < a->cols; j++) {
        if (what == DIAGONAL && first + j < a->rows)
            result[first + j] = *dense_at(a, first + j, j);
        for (int64_t i = 0; i < a->rows && what != DIAGONAL; i++) {
            const double complex z = dense_get(a, i, j);
            double *size = &result[what == COLUMN_SIZES ? first + j : i];
            if (what == ROW_SUMS)
                *size += a->is_complex ? cabs(z) : fabs(creal(z));
            else
                *size = fmax(*size, times_power(fmax(fabs(creal(z)), fabs(cimag(z))),
                                                exponents ? exponents[i] : 0));
        }
    }
}

void dense_measure(const struct dense *a, enum measure what, const int exponents[], double result[])
{
    if (a->divided)
        a->divided->measure(a, what, exponents, result);
    else
        dense_measure_part(a, 0, what, exponents, result);
}

bool dense_check_entries(const char *name, const struct dense *a, bool single,
                         struct problem *problem)
{
    int64_t i = 0, j = 0;
    double complex entry = 0;
    if (a->rows > INT32_MAX || a->cols > INT32_MAX)
        return refuse(problem, BAD_INPUT, "%s: more than %d rows or columns", name, INT32_MAX);
    return !dense_find_beyond(a, single ? FLT_MAX : DBL_MAX, &i, &j, &entry) ||
           refuse_entry(name, i, j, entry, a->non_finite_line, problem);
}

bool refuse_entry(const char *name, int64_t i, int64_t j, double complex entry,
                  int64_t non_finite_line, struct problem *problem)
{
    const double re = creal(entry), im = cimag(entry);
    char where[64] = "";
    if (non_finite_line)
        snprintf(where, sizeof where, " (the file's first NaN or Inf is on line %" PRId64 ")",
                 non_finite_line);
    return refuse(problem, BAD_INPUT, "%s: entry (%" PRId64 ", %" PRId64 ") is %s%s", name, i + 1,
                  j + 1,
                  isnan(re) || isnan(im)   ? "NaN"
                  : isinf(re) || isinf(im) ? "Inf"
                                           : "too large for single precision",
                  where);
}

void dense_add_product(double alpha, bool adjoint, const struct dense *a, const struct dense *x,
                       struct dense *y)
{
    const int m = (int)y->rows, n = (int)y->cols, k = (int)x->rows, lda = (int)a->rows;
    const double factor[] = {alpha, 0}, one[] = {1, 0};
    if (a->divided)
        a->divided->add_product(alpha, adjoint, a, x, y);
    else if (m > 0 && n > 0 && k > 0)
        BLAS_CALL(tegula_blas[a->is_complex ? 3 : 1].gemm(adjoint ? "C" : "N", "N", &m, &n, &k,
                                                          factor, a->values, &lda, x->values, &k,
                                                          one, y->values, &m, 1, 1));
}

long double dense_norm(const struct dense *a)
{
    if (a->divided)
        return a->divided->norm(a);
    long double sum = 0;
    for (int64_t k = 0; k < a->rows * a->cols * dense_parts(a); k++)
        sum += (long double)a->values[k] * a->values[k];
    return sqrtl(sum);
}
