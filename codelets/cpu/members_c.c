#define REAL float
#define IS_COMPLEX 1
#define LIMIT(name) FLT_##name
#define ENTRY_POINT work_on_members_c
#include "codelets/cpu/members.h"
