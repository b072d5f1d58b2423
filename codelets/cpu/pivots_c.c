#define REAL float
#define IS_COMPLEX 1
#define ENTRY_POINT pivoted_panel_c
#include "codelets/cpu/pivots.h"
