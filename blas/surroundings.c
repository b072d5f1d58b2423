/* What our OpenBLAS sees of the process. These names are hidden, so they bind only there. */
#include <stddef.h>
#include <string.h>

char *secure_getenv(const char *name);

static char *kernels;

/* It would otherwise start a thread for each core when it is loaded. */
char *getenv(const char *name)
{
    static char one[] = "1";
    if (kernels && strcmp(name, "OPENBLAS_CORETYPE") == 0)
        return kernels;
    return strcmp(name, "OPENBLAS_NUM_THREADS") == 0 ? one : secure_getenv(name);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
/* Only a build with kernels for several processors has these. */
__attribute__((weak)) void __real_gotoblas_dynamic_init(void), gotoblas_dynamic_quit(void);
const char *openblas_get_corename(void);

/* On a processor that is newer than itself it takes Prescott's kernels, at a quarter of the speed.
 */
void __wrap_gotoblas_dynamic_init(void)
{
    __real_gotoblas_dynamic_init();
#ifdef __x86_64__
    static char skylake[] = "SkylakeX", haswell[] = "Haswell";
    __builtin_cpu_init();
    if (strcmp(openblas_get_corename(), "Prescott") != 0 || secure_getenv("OPENBLAS_CORETYPE") ||
        !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return;
    kernels = __builtin_cpu_supports("avx512vl") ? skylake : haswell;
    gotoblas_dynamic_quit();
    __real_gotoblas_dynamic_init();
#endif
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Newer ones take a buffer here even for one thread, and end the process if there is no room. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __wrap_blas_thread_init(void)
{
    return 0;
}

/* It would join its threads at every fork, and hang if another thread were using them. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __wrap_blas_thread_shutdown_(void)
{
    return 0;
}

int omp_in_parallel(void)
{
    return 0;
}

/* All that its LAPACK needs of Fortran's runtime: two strings joined, and padded with blanks. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void _gfortran_concat_string(size_t size, char *joined, size_t first_size, const char *first,
                             size_t second_size, const char *second)
{
    for (size_t k = 0; k < size; k++)
        joined[k] = (char)(k < first_size                 ? first[k]
                           : k < first_size + second_size ? second[k - first_size]
                                                          : ' ');
}
