#include "scheduler/base/environment.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static void assign(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

struct saved_variable {
    struct saved_variable *next;
    const char *name;
    bool was_set;
    char value[];
};

void environment_override(struct environment *environment, const char *name, const char *value)
{
    const char *current = getenv(name);
    const size_t size = current ? strlen(current) + 1 : 0;
    struct saved_variable *saved = malloc(sizeof *saved + size);
    if (!saved)
        return;
    *saved = (struct saved_variable){environment->saved, name, current};
    memcpy(saved->value, current ? current : "", size);
    environment->saved = saved;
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
    while (environment->saved) {
        struct saved_variable *saved = environment->saved;
        environment->saved = saved->next;
        assign(saved->name, saved->was_set ? saved->value : NULL);
        free(saved);
    }
}
