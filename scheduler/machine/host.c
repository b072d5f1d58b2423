#include "scheduler/machine/host.h"

#include "blas/library.h"
#include "blas/routines.h"
#include "scheduler/machine/affinity.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static double read_limit(const char *path)
{
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const bool read = fgets(line, sizeof line, file);
    fclose(file);
    char *rest = line;
    const double value = read ? strtod(line, &rest) : 0;
    if (value <= 0) /* "max" or -1 */
        return INFINITY;
    const double period = strtod(rest, NULL);
    return period > 0 ? value / period : value;
}

double control_group_limit(const char *root, const char *group, const char *file)
{
    double limit = INFINITY;
    for (int length = (int)strlen(group); length >= 0; length--) {
        if (group[length] != '/' && group[length] != '\0')
            continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%.*s/%s", root, length, group, file);
        limit = fmin(limit, read_limit(path));
    }
    return limit;
}

/* This process's limit under a version 1 controller, or under version 2 if that is "". */
static double own_limit(const char *controller, const char *file)
{
    double limit = INFINITY;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return limit;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        if (*controller ? !strstr(controllers, controller) : *controllers)
            continue;
        char root[64];
        snprintf(root, sizeof root, "/sys/fs/cgroup/%s", controller);
        limit = fmin(limit, control_group_limit(root, group, file));
    }
    fclose(groups);
    return limit;
}

/* Slurm says what a job was given, whether or not it enforces that. */
static double slurm_limit(const char *variable)
{
    const char *text = getenv(variable);
    const double value = text ? strtod(text, NULL) : 0;
    return value > 0 ? value : INFINITY;
}

static _Atomic double own_part = 1;

void host_share_cpus(double part)
{
    own_part = part;
}

static _Atomic int known_cpus;

int host_cpus(void)
{
    const cpu_set_t mask = job_cpus();
    double cpus = CPU_COUNT(&mask) > 0 ? CPU_COUNT(&mask) : (double)sysconf(_SC_NPROCESSORS_ONLN);
    cpus = fmin(cpus, own_limit("", "cpu.max"));
    cpus = fmin(cpus, slurm_limit("SLURM_CPUS_ON_NODE"));
    const double quota = own_limit("cpu", "cpu.cfs_quota_us");
    if (isfinite(quota))
        cpus = fmin(cpus, quota / own_limit("cpu", "cpu.cfs_period_us"));
    cpus = fmin(floor(ceil(cpus) * own_part + 1e-6), slurm_limit("SLURM_CPUS_PER_TASK"));
    const int count = (int)fmax(1, fmin(cpus, MAX_CPUS));
    known_cpus = count;
    return count;
}

int host_cpus_as_known(void)
{
    return known_cpus ? known_cpus : host_cpus();
}

int64_t host_memory(void)
{
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double group =
        fmin(own_limit("", "memory.max"), own_limit("memory", "memory.limit_in_bytes"));
    const double job = fmin(slurm_limit("SLURM_MEM_PER_NODE"),
                            slurm_limit("SLURM_MEM_PER_CPU") * slurm_limit("SLURM_CPUS_ON_NODE"));
    return (int64_t)fmin(installed, fmin(group, job * MEBIBYTE));
}

int64_t host_memory_left(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    char *field = line + strcspn(line, " ");
    const int64_t resident = strtoll(field, &field, 10), shared = strtoll(field, NULL, 10);
    return host_memory() - (resident - shared) * sysconf(_SC_PAGESIZE);
}

enum { MAPPED_BYTES = 1 << 20, HUGE_PAGE = 2 << 20 };

void *host_allocate_zeros(size_t bytes)
{
    if (bytes < MAPPED_BYTES)
        return calloc(bytes, 1);
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void host_free_zeros(void *memory, size_t bytes)
{
    if (bytes < MAPPED_BYTES)
        free(memory);
    else
        munmap(memory, bytes);
}

void host_prefer_huge_pages(void *zeros, size_t bytes)
{
    if (zeros && bytes >= HUGE_PAGE)
        madvise(zeros, bytes, MADV_HUGEPAGE);
}

/* 0 if too much of a huge page would be wasted. */
static size_t in_huge_pages(size_t bytes)
{
    enum { LEAST = HUGE_PAGE / 4 * 3 };
    return bytes < LEAST ? 0 : (size_t)round_up((int64_t)bytes, HUGE_PAGE);
}

void *host_allocate_message(size_t bytes)
{
    const size_t whole = in_huge_pages(bytes);
    void *memory = whole ? host_allocate_zeros(whole) : calloc(bytes, 1);
    host_prefer_huge_pages(memory, whole);
    return memory;
}

void host_free_message(void *memory, size_t bytes)
{
    if (memory && in_huge_pages(bytes))
        host_free_zeros(memory, in_huge_pages(bytes));
    else
        free(memory);
}

double host_core_rate(void)
{
    enum { ORDER = 128, TRIALS = 5 };
    static _Atomic double rate;
    if (rate > 0)
        return rate;
    double(*a)[ORDER * ORDER] = calloc(2, sizeof *a);
    double best = 1e9;
    const int n = ORDER;
    const double one = 1;
    for (int trial = 0; a && tegula_blas_has_buffer() && trial < TRIALS; trial++) {
        const double start = seconds_now();
        BLAS_CALL(tegula_blas[DOUBLE].gemm("N", "T", &n, &n, &n, &one, a[0], &n, a[0], &n, &one,
                                           a[1], &n, 1, 1));
        best = fmax(best, 2.0 * n * n * n / fmax(seconds_now() - start, 1e-6));
    }
    free(a);
    rate = best;
    return best;
}
