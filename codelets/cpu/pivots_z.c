#define REAL double
#define IS_COMPLEX 1
#define ENTRY_POINT pivoted_panel_z
#include "codelets/cpu/pivots.h"
