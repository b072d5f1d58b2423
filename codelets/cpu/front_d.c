#define REAL double
#define IS_COMPLEX 0
#define ENTRY_POINT work_on_front_d
#include "codelets/cpu/front.h"
