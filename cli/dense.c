#include "cli/dense.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static double room = -1;

bool refuse(struct problem *problem, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    problem->status = status;
    return false;
}

void reserve_at_most(double bytes)
{
    room = bytes;
}

void *reserve(int64_t rows, int64_t cols, size_t entry_size, struct problem *problem)
{
    const double bytes = (double)rows * (double)cols * (double)entry_size;
    if (room < 0)
        room = available_memory();
    void *memory = bytes <= room ? calloc((size_t)(rows * cols) + 1, entry_size) : NULL;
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
