#ifndef __clang__
#pragma GCC optimize("fp-contract=fast", "no-math-errno")
#endif

#include "codelets/cpu/lanes.h"

enum { LARGEST_ORDER = 64, ALIGNMENT = 64 };

#define WIDEST_VECTOR 64
#define TEMPLATE "codelets/cpu/lanes_kernel.h"
#include "codelets/cpu/each_vector_width.h"

int64_t workspace_for_lanes(const struct batch_run *run)
{
    const struct members x = run->operand[RESULT];
    const int64_t n = run->operand[GIVEN].rows;
    const bool is_served = run->method == BY_CHOLESKY
                               ? !x.data && !(run->options & (IS_FACTORED | ONLY_COPIES))
                               : run->options & IS_CHECKED && x.cols <= LARGEST_ORDER;
    return is_served && !is_complex(run->precision) && n <= LARGEST_ORDER
               ? (n * (n + x.cols + 2) + 1) * ALIGNMENT
               : 0;
}

unsigned work_in_lanes(const struct batch_run *run, int64_t first, int count, void *workspace)
{
    const struct batch_run some = part_of_run(run, first, count);
    return FASTEST_KERNEL(run->precision)(&some,
                                          (char *)workspace + -(uintptr_t)workspace % ALIGNMENT);
}
