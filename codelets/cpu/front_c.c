#define REAL float
#define IS_COMPLEX 1
#define ENTRY_POINT work_on_front_c
#include "codelets/cpu/front.h"
