#define REAL float
#define IS_COMPLEX 0
#define ENTRY_POINT pivoted_panel_s
#include "codelets/cpu/pivots.h"
