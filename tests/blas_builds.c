/* Other builds of OpenBLAS than ours, where Debian keeps them. */
#include "scheduler/machine/openblas.h"
#include "tests/support/processes.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static const char *folder_of(const char *build)
{
    char *path = test_memory(256);
    glob_t found;
    snprintf(path, 256, "/usr/lib/*/%s", build);
    if (glob(path, 0, NULL, &found) != 0)
        skip();
    snprintf(path, 256, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void *solve_often(void *failures)
{
    for (int round = 0; round < 10; round++)
        *(atomic_int *)failures += !solves_a_system(round % 2 ? 150 : 500);
    return NULL;
}

static int solves_in_threads(void)
{
    pthread_t threads[4];
    atomic_int failures = 0;
    for (int t = 0; t < COUNT_OF(threads); t++)
        REQUIRE(pthread_create(&threads[t], NULL, solve_often, &failures) == 0);
    for (int t = 0; t < COUNT_OF(threads); t++)
        pthread_join(threads[t], NULL);
    REQUIRE(failures == 0);
    return 0;
}

static void one_without_threads(void)
{
    const struct result r = shell("export LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH TEGULA_GPUS=0; "
                                  "tegula info && TEGULA_CPUS=4 scenario solves_in_threads && "
                                  "tegula-bench getrf -n 1500 --tile 64 --cpus 4 --runs 3",
                                  folder_of("openblas-serial"));
    assert_exits(r, 0);
    assert_contains(r.out, ", 1 workers");
    assert_contains(r.out, "built without threads");
}

static atomic_int inside, most_inside;

static void *enter_and_stay(void *unused)
{
    const int entered = openblas_enter(), count = ++inside;
    for (int most = most_inside;
         count > most && !atomic_compare_exchange_weak(&most_inside, &most, count);)
        ;
    usleep(100000);
    inside--;
    openblas_leave(entered);
    return unused;
}

static void callers_are_limited(void)
{
    const int limit = openblas_most_callers();
    pthread_t *threads = test_memory((size_t)(limit + 20) * sizeof *threads);
    for (int t = 0; t < limit + 20; t++)
        assert_success(pthread_create(&threads[t], NULL, enter_and_stay, NULL));
    for (int t = 0; t < limit + 20; t++)
        pthread_join(threads[t], NULL);
    assert_in_range(most_inside, 1, limit);
}

static int keeps_openmp_threads(void)
{
    int (*get)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "omp_get_max_threads");
    void (*set)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    REQUIRE(get && set);
    set(5);
    REQUIRE(solves_a_system(100) && solves_a_system(600) && get() == 5);
    const int entered = openblas_enter(), meanwhile = get();
    openblas_leave(entered);
    REQUIRE(meanwhile == 1 && get() == 5);
    return 0;
}

static void one_with_openmp(void)
{
    const struct result r = shell("export LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH TEGULA_GPUS=0; "
                                  "tegula info && OMP_NUM_THREADS=3 scenario keeps_openmp_threads",
                                  folder_of("openblas-openmp"));
    assert_exits(r, 0);
    assert_contains(r.out, "with OpenMP");
}

static int count_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 0;
}

static int note_cpus(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                     void *count)
{
    (void)row, (void)col, (void)m, (void)n, (void)a, (void)lda;
    *(int *)count = count_cpus();
    return 0;
}

static int prints_cpus(void)
{
    tegula_matrix *a = NULL;
    int workers = 0;
    REQUIRE(tegula_matrix_create(&a, 'D', 8, 8, 8, 8) == 0 &&
            tegula_fill(NULL, a, note_cpus, &workers) == 0);
    printf("\"caller\": %d, \"workers\": %d\n", count_cpus(), workers);
    return tegula_matrix_destroy(a);
}

static void openmp_binding_takes_no_cores(void)
{
    const struct result r =
        shell("export LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH OMP_PROC_BIND=true OMP_PLACES=threads "
              "TEGULA_TILE=8; scenario prints_cpus && tegula info",
              folder_of("openblas-openmp"));
    assert_exits(r, 0);
    assert_true(json_number(r.out, "caller") == 1 && json_number(r.out, "workers") == count_cpus());
    assert_contains(r.out, shell("tegula info | grep -o 'CPU: .* workers' | tr -d '\\n'").out);
}

static void beside_one_with_64_bit_integers(void)
{
#ifdef __SANITIZE_ADDRESS__ /* which refuses RTLD_DEEPBIND */
    skip();
#endif
    const struct result r = shell("export LD_PRELOAD=%s/libopenblas64.so.0 TEGULA_GPUS=0; tegula "
                                  "info && solve && TEGULA_TILE=64 solve && pipeline",
                                  folder_of("openblas64-pthread"));
    assert_exits(r, 0);
    assert_contains(r.out, "a private copy");
}

static const struct test tests[] = {
    TEST(one_without_threads),
    TEST(callers_are_limited),
    TEST(one_with_openmp),
    TEST(openmp_binding_takes_no_cores),
    TEST(beside_one_with_64_bit_integers),
    {0},
};

static const struct scenario scenarios[] = {{"solves_in_threads", solves_in_threads},
                                            {"keeps_openmp_threads", keeps_openmp_threads},
                                            {"prints_cpus", prints_cpus},
                                            {0}};

const struct suite blas_builds_suite = {"blas_builds", tests, scenarios};
