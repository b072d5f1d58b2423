#include "scheduler/machine/cuda/libraries.h"

#include "scheduler/base/settings.h"

#include <cusolverDn.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *libraries[2];
static char problem[512];

static void *open_in(const char *folder, size_t length, const char *rest, const char *file)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s/%s", (int)length, folder, rest, file);
    return length > 0 ? dlopen(path, RTLD_LAZY) : NULL;
}

/* A process can have only one library of a name, so one that is loaded comes first. The user's own
 * path for the loader comes before ours. */
static void *open_library(const char *file)
{
    static const char *const places[][2] = {
        {"CUDA_HOME", "/lib64"}, {"CUDA_PATH", "/lib64"}, {"CONDA_PREFIX", "/lib"}};
    static const char *const toolkits[] = {"/usr/local/cuda/lib64", "/opt/cuda/lib64"};
    const char *const lists[] = {getenv("LD_LIBRARY_PATH"), settings_text("cuda_path")};
    void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    for (int k = 0; k < COUNT_OF(lists); k++)
        for (const char *at = lists[k]; !library && at && *(at += strspn(at, ":"));
             at += strcspn(at, ":"))
            library = open_in(at, strcspn(at, ":"), "", file);
    for (int k = 0; k < COUNT_OF(places) && !library; k++) {
        const char *folder = getenv(places[k][0]);
        library = folder ? open_in(folder, strlen(folder), places[k][1], file) : NULL;
    }
    for (int k = 0; k < COUNT_OF(toolkits) && !library; k++)
        library = open_in(toolkits[k], strlen(toolkits[k]), "", file);
    return library ? library : dlopen(file, RTLD_LAZY);
}

/* cuSOLVER needs cuSPARSE, whose name is the same in CUDA 12 and 13. By choosing it ourselves we
 * leave the process with the one that its other libraries were installed with. */
static void load(void)
{
    if (!(libraries[CUBLAS] = open_library("libcublas.so." TEXT_OF(CUBLAS_VER_MAJOR)))) {
        snprintf(problem, sizeof problem,
                 "cuBLAS of CUDA %d cannot be loaded (%s): pip install 'tegula[cuda]', or set "
                 "TEGULA_CUDA_PATH to its folder",
                 CUBLAS_VER_MAJOR, dlerror());
        return;
    }
    open_library("libcusparse.so." TEXT_OF(CUSPARSE_VER_MAJOR));
    libraries[CUSOLVER] = open_library("libcusolver.so." TEXT_OF(CUSOLVER_VER_MAJOR));
}

const char *cuda_libraries_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return libraries[CUBLAS] ? NULL : problem;
}

const char *cuda_library_path(enum cuda_library library)
{
    struct link_map *map = NULL;
    return libraries[library] && dlinfo(libraries[library], RTLD_DI_LINKMAP, &map) == 0
               ? map->l_name
               : NULL;
}

void *cuda_library_function(enum cuda_library library, const char *name)
{
    return libraries[library] ? dlsym(libraries[library], name) : NULL;
}
