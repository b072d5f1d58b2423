#define REAL float
#define IS_COMPLEX 0
#define ENTRY_POINT work_on_front_s
#include "codelets/cpu/front.h"
