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
    static const struct {
        const char *name;
        int version;
    } libraries[] = {{"cublas", CUBLAS_VER_MAJOR},
                     {"cusolver", CUSOLVER_VER_MAJOR},
                     {"cusparse", CUSPARSE_VER_MAJOR}};
    char file[32] = "";
    for (size_t k = 0; k < sizeof libraries / sizeof *libraries; k++)
        if (strncmp(name, libraries[k].name, strlen(libraries[k].name)) == 0)
            snprintf(file, sizeof file, "lib%s.so.%d", libraries[k].name, libraries[k].version);
    tegula_init();
    void *library = dlopen(file, RTLD_LAZY), *function = library ? dlsym(library, name) : NULL;
    if (!function)
        exit(complain(NO_RESOURCES, "the peer cannot be loaded: %s", dlerror()));
    return function;
}
