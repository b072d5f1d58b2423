#include <complex.h>

typedef double complex T;
#define NARROWED(z) __builtin_complex((z).re, (z).im)
#define WIDENED(x) number(creal(x), cimag(x))
#define conjugate conj
#define ENTRY_POINT chase_complex_chain
#include "codelets/cpu/bulges.h"
