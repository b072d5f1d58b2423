#include "bench/nvidia.h"

#include "cli/command.h"

#include <cusolverDn.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula.h>

/* Tegula's own search has loaded them, wherever they lie. */
void *nvidia_function(const char *name)
{
    const bool is_blas = strncmp(name, "cublas", 6) == 0,
               is_solver = strncmp(name, "cusolver", 8) == 0;
    char file[32];
    snprintf(file, sizeof file, "libcu%s.so.%d",
             is_blas     ? "blas"
             : is_solver ? "solver"
                         : "sparse",
             is_blas     ? CUBLAS_VER_MAJOR
             : is_solver ? CUSOLVER_VER_MAJOR
                         : CUSPARSE_VER_MAJOR);
    tegula_init();
    void *library = dlopen(file, RTLD_LAZY), *function = library ? dlsym(library, name) : NULL;
    if (!function)
        exit(complain(NO_RESOURCES, "the peer cannot be loaded: %s", dlerror()));
    return function;
}
