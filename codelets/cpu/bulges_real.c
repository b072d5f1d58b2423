typedef double T;
#define NARROWED(z) (z).re
#define WIDENED(x) number(x, 0)
#define conjugate(x) (x)
#define ENTRY_POINT chase_real_chain
#include "codelets/cpu/bulges.h"
