#include "scheduler/base/environment.h"

#include "scheduler/base/error.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* build-aux/starpu/getenv-hook.patch adds it. */
extern char *(*volatile starpu_getenv_hook)(const char *)__attribute__((weak));

struct variable {
    struct variable *next;
    size_t name_length;
    bool is_set;
    char text[]; /* NAME=VALUE */
};

static struct variable *_Atomic applied;

/* Whoever has read a variable may still point to it, so none is ever freed. */
static void *allocate_for_good(size_t bytes)
{
    static void *_Atomic latest;
    void **memory = calloc(1, sizeof(void *) + bytes);
    if (memory)
        *memory = atomic_exchange(&latest, memory);
    return memory ? memory + 1 : NULL;
}

void environment_override(struct environment *environment, const char *name, const char *value)
{
    const size_t size = strlen(name) + (value ? strlen(value) : 0) + 2;
    struct variable *variable = allocate_for_good(sizeof *variable + size);
    environment->lacks_memory |= !variable;
    if (!variable)
        return;
    *variable = (struct variable){environment->variables, strlen(name), value};
    snprintf(variable->text, size, "%s=%s", name, value ? value : "");
    environment->variables = variable;
}

void environment_override_all(struct environment *environment, const char *const pairs[][2],
                              int count)
{
    for (int k = 0; k < count; k++)
        environment_override(environment, pairs[k][0], pairs[k][1]);
}

/* The name may be followed by a value. */
static struct variable *find(struct variable *list, const char *name)
{
    const size_t length = strcspn(name, "=");
    while (list && (list->name_length != length || strncmp(list->text, name, length) != 0))
        list = list->next;
    return list;
}

static char *look_up(const char *name)
{
    struct variable *found = find(applied, name);
    return !found ? getenv(name) : found->is_set ? found->text + found->name_length + 1 : NULL;
}

/* For a StarPU without the hook. Readers on other threads find either list whole. */
static bool substitute_list(struct environment *e)
{
    size_t count = 1;
    for (char **entry = environ; entry && *entry; entry++)
        count++;
    for (const struct variable *v = e->variables; v; v = v->next)
        count++;
    char **next = e->substitute = allocate_for_good(count * sizeof(char *));
    if (!next)
        return false;
    for (char **entry = e->original = environ; entry && *entry; entry++)
        if (!find(e->variables, *entry))
            *next++ = *entry;
    for (struct variable *v = e->variables; v; v = v->next)
        if (v->is_set)
            *next++ = v->text;
    __atomic_store_n(&environ, e->substitute, __ATOMIC_RELEASE);
    return true;
}

int environment_apply(struct environment *environment)
{
    if (environment->lacks_memory || (!&starpu_getenv_hook && !substitute_list(environment)))
        return set_error(TEGULA_ERROR_MEMORY, "there is no memory to start StarPU");
    applied = environment->variables;
    if (&starpu_getenv_hook)
        starpu_getenv_hook = look_up;
    return 0;
}

/* After a setenv meanwhile, the original list may be gone. */
void environment_restore(struct environment *environment)
{
    applied = NULL;
    if (environment->substitute && environ == environment->substitute)
        __atomic_store_n(&environ, environment->original, __ATOMIC_RELEASE);
}
