#define REAL float
#define IS_COMPLEX 0
#define LIMIT(name) FLT_##name
#define ENTRY_POINT work_on_members_s
#include "codelets/cpu/members.h"
