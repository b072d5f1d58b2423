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
    if (!dense_allocate(&wide, problem))
        return false;
    for (int64_t k = 0; k < a->rows * a->cols; k++)
        wide.values[2 * k] = a->values[k];
    dense_free(a);
    *a = wide;
    return true;
}

bool dense_find_beyond(const struct dense *a, double largest, int64_t *i, int64_t *j)
{
    for (int64_t k = 0; k < a->rows * a->cols * dense_parts(a); k++) {
        if (!(fabs(a->values[k]) <= largest)) {
            *i = k / dense_parts(a) % a->rows;
            *j = k / dense_parts(a) / a->rows;
            return true;
        }
    }
    return false;
}

/* Mirror entries may differ by rounding. In a computed A^H A that is relative to the diagonal,
 * since an entry may be what is left of far larger terms. */
bool dense_find_non_hermitian(const struct dense *a, double epsilon, int64_t *i, int64_t *j)
{
    enum { ROUNDINGS = 16 };
    for (*j = 0; *j < a->cols; ++*j) {
        for (*i = *j; *i < a->rows; ++*i) {
            const double complex below = dense_get(a, *i, *j), above = conj(dense_get(a, *j, *i));
            if (below != above &&
                cabs(below - above) > ROUNDINGS * epsilon *
                                          fmax(cabs(below), sqrt(fabs(*dense_at(a, *i, *i))) *
                                                                sqrt(fabs(*dense_at(a, *j, *j)))))
                return true;
        }
    }
    return false;
}

bool dense_check_entries(const char *name, const struct dense *a, bool single,
                         struct problem *problem)
{
    int64_t i = 0, j = 0;
    if (a->rows > INT32_MAX || a->cols > INT32_MAX)
        return refuse(problem, BAD_INPUT, "%s: more than %d rows or columns", name, INT32_MAX);
    return !dense_find_beyond(a, single ? FLT_MAX : DBL_MAX, &i, &j) ||
           refuse_entry(name, i, j, dense_get(a, i, j), a->non_finite_line, problem);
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
    if (m > 0 && n > 0 && k > 0)
        BLAS_CALL(tegula_blas[a->is_complex ? 3 : 1].gemm(adjoint ? "C" : "N", "N", &m, &n, &k,
                                                          factor, a->values, &lda, x->values, &k,
                                                          one, y->values, &m, 1, 1));
}

long double dense_norm(const struct dense *a)
{
    long double sum = 0;
    for (int64_t k = 0; k < a->rows * a->cols * dense_parts(a); k++)
        sum += (long double)a->values[k] * a->values[k];
    return sqrtl(sum);
}
