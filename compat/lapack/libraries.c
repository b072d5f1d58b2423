#include "compat/lapack/libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *tegula;
static char failure[512];

static Dl_info object_at(const void *address)
{
    Dl_info object = {.dli_fname = ""};
    dladdr(address, &object);
    return object;
}

/* Our run path has our own folder, and the one that we were installed in. */
static void open_tegula(void)
{
    if (!(tegula = dlopen("libtegula.so.0", RTLD_LAZY | RTLD_LOCAL)))
        snprintf(failure, sizeof failure, "%s", dlerror());
}

const char *load_tegula(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_tegula);
    return tegula ? NULL : failure;
}

void *function_of_tegula(const char *name)
{
    return dlsym(tegula, name);
}

/* A BLAS with 64-bit integers reads this length as negative, and one with 32 as 1. */
static struct target find_in(void *handle, const char *name)
{
    typedef int index_of_largest(const int *n, const double *x, const int *incx);
    _Alignas(8) const int n[] = {1, -1}, incx[] = {1, 0};
    void *function = handle ? dlsym(handle, name) : NULL;
    if (!function || object_at(function).dli_fbase == object_at((void *)find_in).dli_fbase)
        return (struct target){0};
    index_of_largest *idamax = (index_of_largest *)dlsym(handle, "idamax_");
    return (struct target){function, idamax && idamax(n, &(double){1}, incx) == 0};
}

static struct target find_through(const char *file, const char *name)
{
    return find_in(dlopen(file, RTLD_LAZY | RTLD_NOLOAD), name);
}

static struct target find_anywhere(const char *name)
{
    struct link_map *object = NULL;
    struct target target = {0};
    dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &object);
    for (; object && !target.function; object = object->l_next)
        target = find_through(object->l_name, name);
    return target;
}

/* In the loader's order: the program's libraries, and then the caller's own. After a tail call,
 * which hides the caller, any other will do. A linker may have dropped the system's library, since
 * we have all the names that the program uses; so the last are loaded here. */
static struct target find(const char *name, const void *caller)
{
    static const char *const usual[] = {"libopenblas.so.0", "liblapack.so.3", "libblas.so.3"};
    struct target target = find_in(RTLD_NEXT, name);
    if (!target.function)
        target = find_through(object_at(caller).dli_fname, name);
    if (!target.function)
        target = find_anywhere(name);
    for (size_t k = 0; k < sizeof usual / sizeof *usual && !target.function; k++)
        target = find_in(dlopen(usual[k], RTLD_LAZY | RTLD_LOCAL), name);
    if (!target.function) { /* as the loader would */
        fprintf(stderr,
                "tegula: no library has %s: the drop-in needs a BLAS and LAPACK behind it\n", name);
        _Exit(127);
    }
    return target;
}

static pthread_key_t cache_key;

static void make_cache_key(void)
{
    pthread_key_create(&cache_key, free);
}

/* A search takes far longer than a small call. The cache is on the heap, since a preloaded
 * library's thread-local storage comes out of every thread's stack. */
struct target target_of(const char *name, const void *caller)
{
    enum { SETS = 64, WAYS = 8 };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct known {
        const char *name;
        const void *caller;
        struct target target;
    } *cache = NULL;
    pthread_once(&once, make_cache_key);
    if (!(cache = pthread_getspecific(cache_key)) &&
        (cache = calloc((size_t)SETS * WAYS, sizeof *cache)))
        pthread_setspecific(cache_key, cache);
    if (!cache)
        return find(name, caller);
    struct known *set = cache + ((uintptr_t)caller * 0x9E3779B97F4A7C15U >> 32) % SETS * WAYS;
    for (int k = 0; k < WAYS; k++)
        if (set[k].caller == caller && set[k].name == name)
            return set[k].target;
    const struct known found = {name, caller, find(name, caller)};
    memmove(set + 1, set, (WAYS - 1) * sizeof *set);
    return (*set = found).target;
}
