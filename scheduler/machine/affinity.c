#include "scheduler/machine/affinity.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cpu_set_t at_load;
static atomic_bool divided;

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

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static bool asks_for_binding(const char *word)
{
    static const char *const parts[] = {"bind",     "-map", "_map",    "cpu-",      "cpus-", "cpu_",
                                        "rankfile", "-rf",  "pernode", "persocket", "-app"};
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++)
        if (strstr(word, parts[p]))
            return true;
    return false;
}

/* Version 5 shows its options only on mpirun's command line. Under the daemon of another node, just
 * its default for two ranks is undone, which is a single core. */
static bool launcher_was_asked(void)
{
    char path[32], *word = NULL;
    size_t size = 0;
    snprintf(path, sizeof path, "/proc/%d/cmdline", (int)getppid());
    FILE *file = fopen(path, "re");
    bool asked = !file || getdelim(&word, &size, 0, file) < 0 ||
                 (strstr(word, "prted") && number_in("OMPI_COMM_WORLD_SIZE") > 2);
    while (!asked && getdelim(&word, &size, 0, file) > 0)
        asked = !strchr(word, '/') && asks_for_binding(word);
    free(word);
    if (file)
        fclose(file);
    return asked;
}

static bool open_mpi_binds_unasked(void)
{
    static const char *const requests[] = {
        "OMPI_MCA_hwloc_base_binding_policy",    "OMPI_MCA_rmaps_base_mapping_policy",
        "OMPI_MCA_hwloc_base_cpu_set",           "PRTE_MCA_hwloc_default_binding_policy",
        "PRTE_MCA_rmaps_default_mapping_policy", "PRTE_MCA_hwloc_default_cpu_list"};
    for (size_t r = 0; r < sizeof requests / sizeof *requests; r++)
        if (getenv(requests[r]))
            return false;
    return getenv("OMPI_MCA_orte_bound_at_launch") ||
           (getenv("PRTE_LAUNCHED") && !launcher_was_asked());
}

void ranks_divide_cpus(void)
{
    divided = true;
}

cpu_set_t job_cpus(void)
{
    cpu_set_t cpus = own_cpus();
    if (openmp_binds()) {
        CPU_OR(&cpus, &cpus, &at_load);
        add_gcc_places(&cpus);
    }
    cpu_set_t launchers;
    if ((divided || number_in("OMPI_COMM_WORLD_LOCAL_SIZE") == 1) && open_mpi_binds_unasked() &&
        sched_getaffinity(getppid(), sizeof launchers, &launchers) == 0)
        CPU_OR(&cpus, &cpus, &launchers);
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

void start_helpers(void (*start)(int count), int count)
{
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    const cpu_set_t callers_cpus = bind_to_job();
    start(count);
    bind_to(callers_cpus);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
}
