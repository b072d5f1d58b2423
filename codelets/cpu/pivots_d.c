#define REAL double
#define IS_COMPLEX 0
#define ENTRY_POINT pivoted_panel_d
#include "codelets/cpu/pivots.h"
