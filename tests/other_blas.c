/* Our BLAS is our own, whatever other the process has. Debian keeps several builds of OpenBLAS. */
#include "blas/library.h"
#include "tests/support/processes.h"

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

static void need_preloading(void)
{
#ifdef __SANITIZE_ADDRESS__ /* whose runtime must come first */
    skip();
#endif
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

static void beside_other_builds(void)
{
    static const char *const builds[][2] = {
        {"openblas-serial", ""}, {"openblas-openmp", ""}, {"openblas64-pthread", "64"}};
    need_preloading();
    for (int k = 0; k < COUNT_OF(builds); k++)
        assert_exits(shell("export TEGULA_GPUS=0 TEGULA_CPUS=4; B=%s; "
                           "LD_PRELOAD=$B/libopenblas%s.so.0 solve && "
                           "LD_LIBRARY_PATH=$B:$LD_LIBRARY_PATH scenario solves_in_threads",
                           folder_of(builds[k][0]), builds[k][1]),
                     0);
}

/* LAPACK's complex reflectors divide by zladiv, which MKL returns in another way. */
static void no_routine_of_another_binds_into_ours(void)
{
    need_preloading();
    write_text("other.c", "#include <stdlib.h>\nvoid zladiv_(void) { abort(); }\n"
                          "void zgemm_(void) { abort(); }\nvoid lsame_(void) { abort(); }\n");
    write_text(
        "a.mtx",
        "%%MatrixMarket matrix array complex hermitian\n3 3\n2 0\n1 -1\n1 0\n3 0\n0 -1\n4 0\n");
    assert_exits(shell("cc -shared -fPIC other.c -o other.so && LD_PRELOAD=./other.so tegula eig "
                       "a.mtx --vectors v.npy"),
                 0);
}

static atomic_int inside, most_inside;

static void *enter_and_stay(void *unused)
{
    tegula_blas_enter();
    const int count = ++inside;
    for (int most = most_inside;
         count > most && !atomic_compare_exchange_weak(&most_inside, &most, count);)
        ;
    usleep(100000);
    inside--;
    tegula_blas_leave();
    return unused;
}

static void callers_are_limited(void)
{
    const int limit = tegula_blas_most_callers();
    pthread_t *threads = test_memory((size_t)(limit + 20) * sizeof *threads);
    for (int t = 0; t < limit + 20; t++)
        assert_success(pthread_create(&threads[t], NULL, enter_and_stay, NULL));
    for (int t = 0; t < limit + 20; t++)
        pthread_join(threads[t], NULL);
    assert_in_range(most_inside, 1, limit);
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
    char hardware[4096];
    REQUIRE(tegula_get("hardware", hardware, sizeof hardware) == 0);
    printf("\"caller\": %d, \"workers\": %d\n%s", count_cpus(), workers, hardware);
    return tegula_matrix_destroy(a);
}

static void openmp_binding_takes_no_cores(void)
{
    need_preloading();
    const struct result r =
        shell("export LD_PRELOAD=libgomp.so.1 OMP_PROC_BIND=true OMP_PLACES=threads "
              "TEGULA_TILE=8; scenario prints_cpus");
    assert_exits(r, 0);
    assert_true(json_number(r.out, "caller") == 1 && json_number(r.out, "workers") == count_cpus());
    assert_contains(r.out, shell("tegula info | grep -o 'CPU: .* workers' | tr -d '\\n'").out);
}

static const struct test tests[] = {
    TEST(beside_other_builds),
    TEST(no_routine_of_another_binds_into_ours),
    TEST(callers_are_limited),
    TEST(openmp_binding_takes_no_cores),
    {0},
};

static const struct scenario scenarios[] = {{"solves_in_threads", solves_in_threads},

                                            {"prints_cpus", prints_cpus},
                                            {0}};

const struct suite other_blas_suite = {"other_blas", tests, scenarios};
