/* codelets/batch/ for a core. Its includer defines REAL, IS_COMPLEX, LIMIT and ENTRY_POINT. */
#ifndef __clang__
#pragma GCC optimize("fp-contract=fast", "cx-limited-range", "no-math-errno")
#endif

#include "codelets/batch/run.h"
#include "codelets/schur/taylor.h"
#include "codelets/schur/triangles.h"

#include <complex.h>
#include <float.h>
#include <string.h>

#define STEP static inline
#define OFFSET int64_t
#define EPSILON (LIMIT(EPSILON) / 2)
#define LEAST_REAL LIMIT(MIN)
#define MOST_REAL LIMIT(MAX)
#define ABS(x) _Generic((x), float : fabsf, double : fabs)(x)
#define SQRT(x) _Generic((x), float : sqrtf, double : sqrt)(x)
#define INVERSE_ROOT(x) (1 / SQRT(x))

#if IS_COMPLEX
#define T REAL _Complex
#define complex_of(re, im) __builtin_complex((REAL)(re), (REAL)(im))
#else
#define T REAL
#define complex_of(re, im) ((void)(im), (REAL)(re))
#endif
#define real_of(z) (__real__(z))
#define imaginary_of(z) (IS_COMPLEX ? __imag__(z) : 0)
#define times(factor, z) ((factor) * (z))

STEP T conjugate(T z)
{
    return complex_of(real_of(z), -imaginary_of(z));
}

/* The largest that is no more than a normal number, and 0 for a subnormal one. */
STEP REAL power_of_two_in(REAL x)
{
    const REAL mask = INFINITY;
    uint64_t bits[2] = {0, 0};
    memcpy(&bits[0], &x, sizeof x);
    memcpy(&bits[1], &mask, sizeof mask);
    bits[0] &= bits[1];
    memcpy(&x, bits, sizeof x);
    return x;
}

struct team {
    int lane, lanes, layer, depth;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the indices are being declared
#define FOR_TEAM(t, i, first, end)                                                                 \
    for (int i = ((void)(t), first), i##_end = (end); i < i##_end; i++)
#define FOR_BLOCK(t, i, rows, j, cols)                                                             \
    FOR_TEAM(t, i, 0, rows)                                                                        \
        FOR_TEAM(t, j, 0, cols)
// NOLINTEND(bugprone-macro-parentheses)
#define barrier(t) ((void)(t))
#define is_leader(t) true
#define IN_REGISTERS(statement)
#define largest_in_team(t, x, place) (x)
#define sum_in_team(t, x) (x)

#include "codelets/batch/methods.h"

STEP bool work_on_members(const struct batch_run *run, int64_t first, int64_t end, void *workspace)
{
    struct member m = member_in(workspace, floor_plan_of(run, 1), (struct team){0, 1, 0, 1}, run);
    bool has_failed = false;
    for (m.index = first; m.index < end; m.index++)
        has_failed |= work_on(&m, run->method) != 0;
    return has_failed;
}

#ifdef __x86_64__
__attribute__((flatten, target("avx2,fma"))) static bool
work_with_avx2(const struct batch_run *run, int64_t first, int64_t end, void *workspace)
{
    return work_on_members(run, first, end, workspace);
}
#endif

bool ENTRY_POINT(const struct batch_run *run, int64_t first, int64_t end, void *workspace)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return work_with_avx2(run, first, end, workspace);
#endif
    return work_on_members(run, first, end, workspace);
}
