#ifndef __clang__
#pragma GCC optimize("fp-contract=fast")
#endif

#include "codelets/cpu/reflect.h"

#define INLINED static inline __attribute__((always_inline))

/* The band's columns are not aligned, so each wider vector would lie across two lines of the cache.
 */
#define WIDEST_VECTOR 32
#define TEMPLATE "codelets/cpu/reflect_kernel.h"
#include "codelets/cpu/each_vector_width.h"

void reflect_real(enum reflection how, const void *v, const void *tau, struct block a)
{
    FASTEST_KERNEL(a.precision)(how, v, tau, a);
}
