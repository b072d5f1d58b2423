/* Appended to a file of the StarPU that we build, with a STUB for each CUDA function that it calls.
   StarPU then links none of CUDA's libraries, and loads one when it first calls it. Whoever starts
   StarPU may set starpu_cuda_hook to answer for a function, or to return NULL and leave it alone.
 */
#include <dlfcn.h>
#include <stdint.h>

__attribute__((weak, visibility("default"))) void *(*volatile starpu_cuda_hook)(const char *name);

/* These functions take integers and pointers, and no more than twelve. */
#define STUB_WORDS(type)                                                                           \
    type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l
typedef intptr_t stub_function(STUB_WORDS(intptr_t));

static stub_function *find_stubbed(const char *library, const char *name, void **found)
{
    void *(*hook)(const char *) = starpu_cuda_hook;
    void *function = hook ? hook(name) : NULL;
    if (!function)
        function = __atomic_load_n(found, __ATOMIC_ACQUIRE);
    if (!function) {
        void *handle = dlopen(library, RTLD_LAZY);
        function = handle ? dlsym(handle, name) : NULL;
        __atomic_store_n(found, function, __ATOMIC_RELEASE);
    }
    return (stub_function *)function;
}

enum { STUB_NOT_LOADED = 35 /* cudaErrorInsufficientDriver */ };

#define STUB(library, name)                                                                        \
    __attribute__((visibility("hidden"))) stub_function stub_##name __asm__(#name);                \
    intptr_t stub_##name(STUB_WORDS(intptr_t))                                                     \
    {                                                                                              \
        static void *found;                                                                        \
        stub_function *function = find_stubbed(library, #name, &found);                            \
        return function ? function(a, b, c, d, e, f, g, h, i, j, k, l) : STUB_NOT_LOADED;          \
    }
