/* NumPy transposes a matrix for LAPACK by a call of ?copy for each column, which on one core takes
 * longer than our factorization. So while such calls follow each other, Tegula's movers share each.
 */
#include "compat/lapack/dispatch.h"

enum { SHORTEST = 2048, LEAST_STRIDE = 4096 /* bytes */ };

typedef void copy_function(const integer *n, const void *x, const integer *incx, void *y,
                           const integer *incy);

static bool is_shared(enum prefix p, int64_t n, const void *x, int64_t incx, void *y, int64_t incy)
{
    static _Thread_local uintptr_t last_x, last_y;
    const size_t size = bytes_in_entry(p);
    if (n < SHORTEST || incx < 1 || incy < 1 || (size_t)MAX(incx, incy) * size < LEAST_STRIDE)
        return false;
    const bool is_next_column = (uintptr_t)x - last_x == size || (uintptr_t)y - last_y == size;
    last_x = (uintptr_t)x, last_y = (uintptr_t)y;
    return is_next_column && !load_tegula() &&
           TYPED(lacpy, lacpy, TEGULA_GENERAL, 1, n, x, incx, y, incy) == 0;
}

#define EXPORT_COPY(name, precision)                                                               \
    EXPORT void EXPORTED(name)(const integer *n, const void *x, const integer *incx, void *y,      \
                               const integer *incy)                                                \
    {                                                                                              \
        const struct target system =                                                               \
            target_of(TEXT_OF_NAME(EXPORTED(name)), __builtin_return_address(0));                  \
        if (!is_shared(precision, *n, x, *incx, y, *incy))                                         \
            ((copy_function *)system.function)(n, x, incx, y, incy);                               \
    }
EXPORT_COPY(scopy_, S)
EXPORT_COPY(dcopy_, D)
EXPORT_COPY(ccopy_, C)
EXPORT_COPY(zcopy_, Z)
