#include "scheduler/machine/thread_limit.h"

#include "scheduler/base/process.h"
#include "scheduler/base/settings.h"
#include "scheduler/machine/host.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LIBRARIES = 8, LONGEST_PATH = 1024 };

/* NumPy's and SciPy's wheels have their own copies, under other names. */
static struct libraries {
    unsigned long long loaded; /* the loader's count when they were listed */
    int count;
    struct library {
        char path[LONGEST_PATH];
        int (*threads)(void);
        int most; /* what it takes when nobody limits it */
    } list[MOST_LIBRARIES];
} known;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int within_variables(int threads)
{
    static const char *const names[] = {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"};
    for (int k = 0; k < COUNT_OF(names) && setting(SETTING_CPUS) == AUTOMATIC; k++) {
        const char *text = getenv(names[k]);
        if (text && strtol(text, NULL, 10) > 0)
            return (int)min64(threads, strtol(text, NULL, 10));
    }
    return threads;
}

static void *function_of(void *handle, const char *name)
{
    void *function = NULL;
    for (int k = 0; k < 4 && handle && !function; k++) {
        char symbol[64];
        snprintf(symbol, sizeof symbol, "%sopenblas_%s%s", k / 2 ? "scipy_" : "", name,
                 k % 2 ? "64_" : "");
        function = dlsym(handle, symbol);
    }
    return function;
}

static void open_openblas(struct library *l, void *handle)
{
    int (*cores)(void) = (int (*)(void))function_of(handle, "get_num_procs");
    const char *(*config)(void) = (const char *(*)(void))function_of(handle, "get_config");
    const char *field = config ? strstr(config(), "MAX_THREADS=") : NULL;
    l->threads = cores && field ? (int (*)(void))function_of(handle, "get_num_threads") : NULL;
    l->most = l->threads ? (int)min64(cores(), strtol(strchr(field, '=') + 1, NULL, 10)) : 0;
}

/* What MKL takes when it is left alone depends on the kinds of cores, so we go by the most that it
 * has been seen to take. Two processors may be one core. */
static void open_mkl(struct library *l, void *handle)
{
    l->threads = handle ? (int (*)(void))dlsym(handle, "MKL_Get_Max_Threads") : NULL;
    l->most = host_cpus() > 2 ? 2 : 1;
}

/* It stays open, so that its function stays too. */
static void open_library(struct library *l)
{
    void *handle = dlopen(l->path, RTLD_LAZY | RTLD_NOLOAD);
    const struct library before = *l;
    open_openblas(l, handle);
    if (!l->threads)
        open_mkl(l, handle);
    if (l->threads == before.threads)
        l->most = before.most;
}

/* conda's are loaded through links with the standard names. */
static bool may_be_blas(const char *file)
{
    return strstr(file, "openblas") || strstr(file, "/libblas.") || strstr(file, "/libcblas.") ||
           strstr(file, "/liblapack.") || strstr(file, "/libmkl_rt.");
}

static int list_library(struct dl_phdr_info *object, size_t size, void *loaded)
{
    (void)size;
    const char *name = strrchr(object->dlpi_name, '/');
    *(unsigned long long *)loaded = object->dlpi_adds;
    if (object->dlpi_adds != known.loaded && name && may_be_blas(name) &&
        known.count < MOST_LIBRARIES)
        snprintf(known.list[known.count++].path, LONGEST_PATH, "%s", object->dlpi_name);
    return object->dlpi_adds == known.loaded;
}

static void update_list(void)
{
    const int count = known.count;
    unsigned long long loaded = 0;
    known.count = 0;
    dl_iterate_phdr(list_library, &loaded);
    if (loaded == known.loaded)
        known.count = count;
    for (int k = 0; k < known.count && loaded != known.loaded; k++)
        open_library(&known.list[k]);
    known.loaded = loaded;
}

int within_thread_limits(int threads)
{
    if (setting(SETTING_CPUS) != AUTOMATIC || process_is_forked())
        return within_variables(threads);
    pthread_mutex_lock(&lock);
    update_list();
    for (struct library *l = known.list; l < known.list + known.count; l++) {
        const int count = l->threads ? l->threads() : 0;
        if (count > 0 && count < l->most)
            threads = (int)min64(threads, count);
        l->most = (int)max64(l->most, count);
    }
    pthread_mutex_unlock(&lock);
    return within_variables(threads);
}

int host_threads(void)
{
    return setting(SETTING_CPUS) > 0 ? (int)setting(SETTING_CPUS)
                                     : within_thread_limits(host_cpus_as_known());
}
