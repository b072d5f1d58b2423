#include "scheduler/machine/openblas.h"

#include "scheduler/base/address_space.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* As openblas_get_parallel has them. */
enum threading { NO_THREADS, PTHREADS, OPENMP };

static const int64_t OPENBLAS_BUFFER = 130 * MEBIBYTE;

/* Naming it makes the linker keep the library. */
int openblas_get_parallel(void);

static struct {
    void *handle;
    enum threading threading;
    int (*get_threads)(void); /* with OpenMP, the calling thread's */
    void (*set_threads)(int);
    int most_callers;
    char description[160];
} library;

static sem_t free_places;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int borrowers, application_threads;

/* A BLAS with 64-bit integers reads this length as negative, and one with 32 as 1. */
static bool has_wide_integers(void *handle)
{
    typedef int index_of_largest(const int *n, const double *x, const int *incx);
    index_of_largest *idamax = (index_of_largest *)dlsym(handle, "idamax_");
    _Alignas(8) const int n[] = {1, -1}, incx[] = {1, 0};
    return idamax && idamax(n, &(double){1}, incx) == 0;
}

/* The library that we were linked to, among our own dependencies. */
static const char *path_of_library(void)
{
    Dl_info us, found;
    void *own =
        dladdr((void *)path_of_library, &us) ? dlopen(us.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return dladdr(own ? dlsym(own, "openblas_get_parallel") : (void *)openblas_get_parallel, &found)
               ? found.dli_fname
               : NULL;
}

/* OpenBLAS calls its own routines by names that the loader has already bound to the program's BLAS.
 * Only a second copy can be bound anew. */
static void *load_private_copy(const char *path)
{
    const int from = open(path, O_RDONLY | O_CLOEXEC), to = memfd_create("openblas", MFD_CLOEXEC);
    ssize_t sent = 0;
    while ((sent = sendfile(to, from, NULL, INT32_MAX)) > 0)
        ;
    close(from);
    char name[32]; /* the loader knows it by this, so the descriptor stays taken */
    snprintf(name, sizeof name, "/proc/self/fd/%d", to);
    return sent == 0 ? dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND) : NULL;
}

static int ask(const char *symbol)
{
    return ((int (*)(void))dlsym(library.handle, symbol))();
}

/* It has a fixed number of buffers, and each thread of its own keeps one. A build without threads
 * does not lock them. */
static int count_callers(const char *config)
{
    const char *field = strstr(config, "MAX_THREADS=");
    if (library.threading == NO_THREADS || !field)
        return 1;
    const int64_t threads = strtol(field + strlen("MAX_THREADS="), NULL, 10);
    return (int)(max64(50, 2 * threads) - min64(threads, ask("openblas_get_num_procs")));
}

static void free_all_places(void)
{
    sem_init(&free_places, 0, (unsigned)library.most_callers);
}

static void find_library(void)
{
    static const char *const builds[] = {"built without threads", "with pthreads", "with OpenMP"};
    const char *path = path_of_library();
    const bool is_hidden = has_wide_integers(RTLD_DEFAULT);
    library.handle = !path       ? NULL
                     : is_hidden ? load_private_copy(path)
                                 : dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    library.most_callers = 1;
    snprintf(library.description, sizeof library.description, "OpenBLAS cannot be loaded");
    if (library.handle) {
        const char *config =
                       ((const char *(*)(void))dlsym(library.handle, "openblas_get_config"))(),
                   *version = config + strcspn(config, " ");
        library.threading = (enum threading)ask("openblas_get_parallel");
        const bool openmp = library.threading == OPENMP;
        library.get_threads = (int (*)(void))dlsym(
            library.handle, openmp ? "omp_get_max_threads" : "openblas_get_num_threads");
        library.set_threads = (void (*)(int))dlsym(
            library.handle, openmp ? "omp_set_num_threads" : "openblas_set_num_threads");
        library.most_callers = count_callers(config);
        version += *version == ' ';
        snprintf(library.description, sizeof library.description, "OpenBLAS %.*s, %s%s",
                 (int)strcspn(version, " "), version, builds[library.threading],
                 is_hidden ? ", a private copy beside the program's BLAS with 64-bit integers"
                           : "");
    }
    free_all_places();
    pthread_atfork(NULL, NULL, free_all_places);
}

static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_library);
}

any_function *openblas_routine(const char *symbol)
{
    prepare();
    return library.handle ? (any_function *)dlsym(library.handle, symbol) : NULL;
}

int openblas_enter(void)
{
    while (sem_wait(&free_places) != 0)
        ;
    const int threads = library.threading == OPENMP ? library.get_threads() : 1;
    if (threads != 1)
        library.set_threads(1);
    return threads;
}

void openblas_leave(int entered)
{
    if (entered != 1)
        library.set_threads(entered);
    sem_post(&free_places);
}

int openblas_most_callers(void)
{
    prepare();
    return library.most_callers;
}

const char *openblas_description(void)
{
    prepare();
    return library.description;
}

void openblas_use_one_thread(void)
{
    prepare();
    pthread_mutex_lock(&lock);
    if (borrowers++ == 0 && library.threading == PTHREADS) {
        application_threads = library.get_threads();
        library.set_threads(1);
    }
    pthread_mutex_unlock(&lock);
}

void openblas_restore_threads(void)
{
    pthread_mutex_lock(&lock);
    if (--borrowers == 0 && library.threading == PTHREADS)
        library.set_threads(application_threads);
    pthread_mutex_unlock(&lock);
}

int openblas_callers_count(int (*get_threads)(void))
{
    prepare();
    pthread_mutex_lock(&lock);
    const int count =
        borrowers > 0 && get_threads == library.get_threads ? application_threads : get_threads();
    pthread_mutex_unlock(&lock);
    return count;
}

/* A buffer that has been given back stays mapped. */
bool openblas_has_buffer(void)
{
    static atomic_bool has_one;
    if (has_one || !can_map(OPENBLAS_BUFFER))
        return has_one;
    void *(*take)(int) = (void *(*)(int))openblas_routine("blas_memory_alloc");
    void (*give_back)(void *) = (void (*)(void *))openblas_routine("blas_memory_free");
    if (take && give_back)
        OPENBLAS_CALL(give_back(take(0)));
    return has_one = true;
}
