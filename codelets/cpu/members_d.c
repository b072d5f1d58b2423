#define REAL double
#define IS_COMPLEX 0
#define LIMIT(name) DBL_##name
#define ENTRY_POINT work_on_members_d
#include "codelets/cpu/members.h"
