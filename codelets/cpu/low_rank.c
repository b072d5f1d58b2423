#ifndef __clang__
#pragma GCC optimize("fp-contract=fast")
#endif

#include "codelets/cpu/low_rank.h"

#include <string.h>

enum { VECTORS = 3 };

#define DEPTH (VECTOR_BYTES == 64 ? 8 : 4)
#define WIDEST_VECTOR 64
#define TEMPLATE "codelets/cpu/low_rank_kernel.h"
#include "codelets/cpu/each_vector_width.h"

void apply_low_rank_updates(const struct low_rank_updates *updates)
{
    FASTEST_KERNEL(updates->c.precision)(updates);
}
