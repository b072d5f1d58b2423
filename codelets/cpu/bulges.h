/* codelets/schur/bulges.h for a core. Its includer defines what that needs of T, and ENTRY_POINT.
 */
#ifndef __clang__
#pragma GCC optimize("fp-contract=fast", "cx-limited-range", "no-math-errno")
#endif

#define GENERIC static inline
#define LANES 1
#define SYNCHRONIZE_LANES()
#include "codelets/schur/bulges.h"

#ifdef __x86_64__
__attribute__((flatten, target("avx2,fma"))) static void
chase_with_avx2(const struct bulges *bulges, int chain, struct block h, struct block u, T *room)
{
    chase_chain(bulges, chain, &h, &u, room, 0, 1);
}
#endif

void ENTRY_POINT(const struct bulges *bulges, int chain, struct block h, struct block u, void *room)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        chase_with_avx2(bulges, chain, h, u, room);
        return;
    }
#endif
    chase_chain(bulges, chain, &h, &u, room, 0, 1);
}
