#include "algorithms/families.h"

#include <string.h>

#define ADDRESS(name) &name##_family,

const struct family *family_of(const char *routine)
{
    static const struct family *const families[] = {ALL_FAMILIES(ADDRESS)};
    const size_t length = strlen(routine);
    for (int f = 0; f < COUNT_OF(families) && length > 0; f++)
        for (const char *all = families[f]->routines, *at = all; (at = strstr(at, routine)); at++)
            if ((at == all || at[-1] == ' ') && (!at[length] || at[length] == ' '))
                return families[f];
    return NULL;
}
