#include "blas/library.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const char *openblas_get_config(void);
const char *openblas_get_corename(void);
int openblas_get_parallel(void);
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

static sem_t free_places;
static int most_callers;
static char description[128];

static void free_all_places(void)
{
    sem_init(&free_places, 0, (unsigned)most_callers);
}

/* It has a fixed number of buffers. A build without threads does not lock them. */
static void set_up(void)
{
    const char *config = openblas_get_config(), *field = strstr(config, "MAX_THREADS=");
    const int threads = field ? (int)strtol(strchr(field, '=') + 1, NULL, 10) : 0;
    most_callers = !openblas_get_parallel() ? 1 : threads > 25 ? 2 * threads : 50;
    const char *version = config + strlen("OpenBLAS ");
    snprintf(description, sizeof description, "OpenBLAS %.*s, with its kernels for %s",
             (int)strcspn(version, " "), version, openblas_get_corename());
    free_all_places();
    pthread_atfork(NULL, NULL, free_all_places);
}

static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
}

void tegula_blas_enter(void)
{
    prepare();
    while (sem_wait(&free_places) != 0)
        ;
}

void tegula_blas_leave(void)
{
    sem_post(&free_places);
}

int tegula_blas_most_callers(void)
{
    prepare();
    return most_callers;
}

const char *tegula_blas_description(void)
{
    prepare();
    return description;
}

/* A buffer that has been given back stays mapped. */
bool tegula_blas_has_buffer(void)
{
    enum { BUFFER = 130 << 20 };
    static atomic_bool has_one;
    if (has_one)
        return true;
    void *trial = mmap(NULL, BUFFER, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (trial == MAP_FAILED || munmap(trial, BUFFER) != 0)
        return false;
    BLAS_CALL(blas_memory_free(blas_memory_alloc(0)));
    has_one = true;
    return true;
}
