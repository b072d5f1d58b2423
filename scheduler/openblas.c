#include "scheduler/openblas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

int openblas_get_num_threads(void);
void openblas_set_num_threads(int count);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int borrowers, application_threads;

any_function *openblas_routine(const char *symbol)
{
    Dl_info library;
    if (!dladdr((void *)openblas_get_num_threads, &library))
        return NULL;
    void *handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void *routine = dlsym(handle ? handle : RTLD_DEFAULT, symbol);
    if (handle)
        dlclose(handle);
    return (any_function *)routine;
}

void openblas_use_one_thread(void)
{
    pthread_mutex_lock(&lock);
    if (borrowers++ == 0) {
        application_threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&lock);
}

void openblas_restore_threads(void)
{
    pthread_mutex_lock(&lock);
    if (--borrowers == 0)
        openblas_set_num_threads(application_threads);
    pthread_mutex_unlock(&lock);
}
