#include "scheduler/machine/openblas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

int openblas_get_num_threads(void);
void openblas_set_num_threads(int count);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int borrowers, application_threads;

any_function *openblas_routine(const char *symbol)
{
    static void *_Atomic handle;
    Dl_info library;
    if (!handle && dladdr((void *)openblas_get_num_threads, &library))
        handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return (any_function *)dlsym(handle ? handle : RTLD_DEFAULT, symbol);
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
