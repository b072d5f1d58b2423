#define REAL double
#define IS_COMPLEX 1
#define ENTRY_POINT work_on_front_z
#include "codelets/cpu/front.h"
