#include "scheduler/machine/affinity.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <strings.h>

static cpu_set_t at_load;

static cpu_set_t own_cpus(void)
{
    cpu_set_t cpus = {0};
    sched_getaffinity(0, sizeof cpus, &cpus);
    return cpus;
}

/* Most OpenMP libraries bind a thread at its first parallel region, which is later than this. */
__attribute__((constructor)) static void note_first_mask(void)
{
    at_load = own_cpus();
}

/* GCC's binds when it is loaded, but knows what there was. */
static void add_gcc_places(cpu_set_t *cpus)
{
    void *gomp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!gomp)
        return;
    int (*places)(void) = (int (*)(void))dlsym(gomp, "omp_get_num_places");
    int (*size)(int) = (int (*)(int))dlsym(gomp, "omp_get_place_num_procs");
    void (*list)(int, int *) = (void (*)(int, int *))dlsym(gomp, "omp_get_place_proc_ids");
    for (int place = 0; place < places() && size(place) <= CPU_SETSIZE; place++) {
        int ids[CPU_SETSIZE];
        list(place, ids);
        for (int k = 0; k < size(place); k++)
            CPU_SET(ids[k], cpus);
    }
    dlclose(gomp);
}

static bool openmp_binds(void)
{
    const char *policy = getenv("OMP_PROC_BIND");
    return policy ? strcasecmp(policy, "false") != 0
                  : getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") || getenv("KMP_AFFINITY");
}

cpu_set_t job_cpus(void)
{
    cpu_set_t cpus = own_cpus();
    if (openmp_binds()) {
        CPU_OR(&cpus, &cpus, &at_load);
        add_gcc_places(&cpus);
    }
    return cpus;
}

void bind_to(cpu_set_t cpus)
{
    const cpu_set_t now = own_cpus();
    if (!CPU_EQUAL(&cpus, &now))
        sched_setaffinity(0, sizeof cpus, &cpus); /* an empty set changes nothing */
}

cpu_set_t bind_to_job(void)
{
    const cpu_set_t before = own_cpus();
    bind_to(job_cpus());
    return before;
}

cpu_set_t bind_to_part(int index, int count)
{
    const cpu_set_t before = own_cpus();
    cpu_set_t part = {0};
    for (int cpu = 0, k = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &before) && k++ % count == index)
            CPU_SET(cpu, &part);
    bind_to(part);
    return before;
}
