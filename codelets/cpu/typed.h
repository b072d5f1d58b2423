/* What a kernel that is written for the type T needs on a core. Its includer defines REAL and
 * IS_COMPLEX, and includes this before anything else. */
#ifndef __clang__
#pragma GCC optimize("O3", "no-trapping-math", "fp-contract=fast", "cx-limited-range",             \
                     "no-math-errno")
#endif

#include "codelets/blas.h"

#if IS_COMPLEX
#define T REAL _Complex
#define NARROWED(z) __builtin_complex((REAL)(z).re, (REAL)(z).im)
#define WIDENED(x) number(__real__(x), __imag__(x))
#define conjugate(x) __builtin_complex(__real__(x), -__imag__(x))
#else
#define T REAL
#define NARROWED(z) ((REAL)(z).re)
#define WIDENED(x) number(x, 0)
#define conjugate(x) (x)
#endif
#define GENERIC static inline
