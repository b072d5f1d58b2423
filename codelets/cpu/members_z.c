#define REAL double
#define IS_COMPLEX 1
#define LIMIT(name) DBL_##name
#define ENTRY_POINT work_on_members_z
#include "codelets/cpu/members.h"
