#include "scheduler/environment.h"

#include <stdlib.h>
#include <string.h>

static void assign(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void environment_override(struct environment *environment, const char *name, const char *value)
{
    const char *current = getenv(name);
    if (environment->count < MAX_OVERRIDES) {
        environment->saved[environment->count].name = name;
        environment->saved[environment->count++].value = current ? strdup(current) : NULL;
    }
    assign(name, value);
}

void environment_override_all(struct environment *environment, const char *const pairs[][2],
                              int count)
{
    for (int k = 0; k < count; k++)
        environment_override(environment, pairs[k][0], pairs[k][1]);
}

void environment_restore(struct environment *environment)
{
    while (environment->count > 0) {
        const int last = --environment->count;
        assign(environment->saved[last].name, environment->saved[last].value);
        free(environment->saved[last].value);
    }
}
