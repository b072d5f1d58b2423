/* The runtime inside the caller's process. */

#include "tests/support/memories.h"
#include "tests/support/processes.h"

#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <starpu.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void on_signal(int number)
{
    (void)number;
}

static int leaves_no_trace(void)
{
    static const int signals[] = {SIGINT, SIGSEGV, SIGABRT, SIGTRAP};
    cpu_set_t before, after;
    for (int s = 0; s < COUNT_OF(signals); s++)
        signal(signals[s], on_signal);
    openblas_set_num_threads(3);
    REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0 && tegula_set("tile", "32") == 0);
    REQUIRE(solves_a_system(200));
    for (int s = 0; s < COUNT_OF(signals); s++)
        REQUIRE(signal(signals[s], SIG_DFL) == on_signal);
    REQUIRE(openblas_get_num_threads() == 3);
    REQUIRE(sched_getaffinity(0, sizeof after, &after) == 0 && CPU_EQUAL(&before, &after));
    REQUIRE(!getenv("STARPU_PERF_MODEL_DIR") && !getenv("STARPU_SILENT"));
    return 0;
}

static void the_process_and_its_files_are_left_as_they_were(void)
{
    const struct result r = shell(
        "mkdir home tmp && HOME=$PWD/home TMPDIR=$PWD/tmp STARPU_SCHED=dmda STARPU_BUS_CALIBRATE=1 "
        "scenario leaves_no_trace && find home tmp -mindepth 1 -not -path 'home/.nv*'");
    assert_exits(r, 0);
    assert_string_equal(r.out, "");
    assert_string_equal(r.err, "");
}

static atomic_bool watching;

static void *watch_environment(void *changes)
{
    char **const list = environ;
    while (watching)
        *(int *)changes += environ != list || getenv("STARPU_SILENT") || !getenv("STARPU_SCHED");
    return NULL;
}

/* A StarPU without our hook must be shown another list, for a moment. */
static int starts_beside_a_reader(void)
{
    pthread_t reader;
    int changes = 0;
    watching = true;
    REQUIRE(setenv("STARPU_SCHED", "dmda", 1) == 0 &&
            pthread_create(&reader, NULL, watch_environment, &changes) == 0);
    for (int round = 0; round < 5; round++)
        REQUIRE(solves_a_system(500) && tegula_finalize() == 0);
    watching = false;
    REQUIRE(pthread_join(reader, NULL) == 0 &&
            (changes == 0 || !dlsym(RTLD_DEFAULT, "starpu_getenv_hook")));
    REQUIRE(!getenv("STARPU_SILENT") && getenv("STARPU_SCHED"));
    return 0;
}

static void the_environment_is_never_written(void)
{
    assert_exits(shell("TEGULA_GPUS=0 scenario starts_beside_a_reader"), 0);
}

static void folders_that_cannot_be_written(void)
{
    assert_exits(shell("HOME=/proc/none XDG_CACHE_HOME=/proc/none TMPDIR=/proc/none TEGULA_TILE=32 "
                       "scenario solve"),
                 0);
}

static void first_starts_at_once_on_the_same_cores(void)
{
    assert_exits(shell("export TEGULA_TILE=16 TEGULA_CPUS=$((2 * $(nproc) + 1 < 256 ? 2 * $(nproc) "
                       "+ 1 : 256));"
                       "for k in 1 2 3; do scenario solve & p[k]=$!; done; for k in 1 2 3; do wait "
                       "${p[k]} || exit; done"),
                 0);
}

static int gpu_data_survives(void)
{
    const struct array a = random_positive_definite('D', 64), there = placed('G', a);
    REQUIRE(tegula_init() == 0 && solves_a_system(500) && tegula_finalize() == 0);
    REQUIRE(memcmp(fetched(there).data, a.data, bytes_of(a)) == 0);
    const int status = tegula_dpotrf(TEGULA_LOWER, 64, there.data, there.ld);
    REQUIRE(getenv("TEGULA_GPUS")
                ? status == TEGULA_ERROR_DEVICE && strstr(tegula_last_error(), "not in use")
                : status == 0);
    return 0;
}

static void gpu_data_survives_the_first_start_on_a_new_host(void)
{
    assert_exits(shell("HOME=$PWD STARPU_HOSTNAME=new scenario gpu_data_survives"), 0);
    assert_exits(shell("HOME=$PWD TEGULA_GPUS=0 scenario gpu_data_survives"), 0);
}

static double cpu_seconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static int rests(void)
{
    REQUIRE(tegula_set("tile", "32") == 0 && solves_a_system(200));
    usleep(300000); /* OpenBLAS's own threads spin for a while after they start */
    const double before = cpu_seconds();
    usleep(500000);
    REQUIRE(cpu_seconds() - before < 0.01);
    return 0;
}

static void idle_workers_sleep(void)
{
    assert_exits(shell("scenario rests"), 0);
}

static int forks(void)
{
    tegula_matrix *a = NULL;
    int status = 0;
    REQUIRE(tegula_set("tile", "32") == 0 && tegula_matrix_create(&a, 'D', 64, 64, 0, 0) == 0 &&
            tegula_potrf(NULL, 'L', a) == 1);
    const pid_t child = fork();
    if (child == 0)
        _exit(!(solves_a_system(100) && tegula_set("tile", NULL) == 0 && solves_a_system(500) &&
                tegula_potrf(NULL, 'L', a) == TEGULA_ERROR_STATE &&
                strstr(tegula_last_error(), "forked") && tegula_finalize() == 0));
    REQUIRE(solves_a_system(100));
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    REQUIRE(tegula_matrix_destroy(a) == 0);
    return 0;
}

static void both_sides_of_a_fork_complete(void)
{
    assert_exits(shell("scenario forks"), 0);
}

static int exits_with_tasks_pending(void)
{
    static tegula_sequence *seq;
    static tegula_matrix *a;
    const struct array spd = identity('D', 1200);
    REQUIRE(tegula_sequence_create(&seq) == 0 &&
            tegula_matrix_wrap(&a, 'D', 1200, 1200, 100, 100, spd.data, spd.ld) == 0);
    for (int call = 0; call < 10; call++)
        REQUIRE(tegula_potrf(seq, 'L', a) == 0);
    return 0;
}

static void exit_without_finalize(void)
{
    for (int round = 0; round < (gpu_is_present() ? 8 : 1);
         round++) /* it races with cuBLAS's start */
        assert_exits(shell("scenario exits_with_tasks_pending"), 0);
}

static void count_up(void *buffers[], void *count)
{
    (void)buffers;
    ++*(int *)count;
}

static bool runs_own_starpu_task(void)
{
    static struct starpu_codelet codelet = {.cpu_funcs = {count_up}};
    int count = 0;
    struct starpu_task *task = starpu_task_create();
    task->cl = &codelet;
    task->cl_arg = &count;
    return starpu_task_submit(task) == 0 && starpu_task_wait_for_all() == 0 && count == 1;
}

static int shares_starpu(void)
{
    REQUIRE(tegula_set("tile", "32") == 0 && starpu_init(NULL) == 0);
    REQUIRE(solves_a_system(200) && runs_own_starpu_task() && tegula_finalize() == 0 &&
            runs_own_starpu_task());
    starpu_shutdown();
    REQUIRE(solves_a_system(200) && starpu_init(NULL) == 0 && runs_own_starpu_task() &&
            solves_a_system(200));
    starpu_shutdown();
    REQUIRE(solves_a_system(200) && tegula_finalize() == 0);
    return 0;
}

static void an_application_that_uses_starpu_itself(void)
{
    /* Hiding the GPUs spares the application's own start its calibration. hwloc's plugins leak. */
    assert_exits(shell("HOME=$PWD XDG_CACHE_HOME=$PWD CUDA_VISIBLE_DEVICES= HWLOC_PLUGINS_PATH= "
                       "scenario shares_starpu"),
                 0);
}

static void *solve_some(void *failures)
{
    for (int64_t n = 60; n < 200; n += 20)
        *(int *)failures += !solves_a_system(n) + (tegula_dpotrf('L', -n, NULL, 1) != -2);
    return NULL;
}

static void calls_from_several_threads(void)
{
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    int failures[THREADS] = {0};
    set_number("tile", 24);
    for (int t = 0; t < THREADS; t++)
        assert_success(pthread_create(&threads[t], NULL, solve_some, &failures[t]));
    const int finalized = tegula_finalize();
    for (int t = 0; t < THREADS; t++) {
        assert_success(pthread_join(threads[t], NULL));
        assert_success(failures[t]);
        assert_success(finalized);
    }
}

static int threads_now(void)
{
    struct stat folder;
    return stat("/proc/self/task", &folder) == 0 ? (int)folder.st_nlink : -1;
}

static int stays_small(void)
{
    const int threads = threads_now();
    REQUIRE(solves_a_system(40) && threads_now() == threads);
    REQUIRE(solves_a_system(300) && !starpu_is_initialized());
    return 0;
}

static void a_small_problem_starts_nothing(void)
{
    assert_exits(shell("scenario stays_small"), 0);
}

static const struct test tests[] = {
    TEST(the_process_and_its_files_are_left_as_they_were),
    TEST(the_environment_is_never_written),
    TEST(folders_that_cannot_be_written),
    TEST(first_starts_at_once_on_the_same_cores),
    GPU_TEST(gpu_data_survives_the_first_start_on_a_new_host),
    TEST(idle_workers_sleep),
    TEST(both_sides_of_a_fork_complete),
    TEST(exit_without_finalize),
    TEST(an_application_that_uses_starpu_itself),
    EVERYWHERE(calls_from_several_threads),
    TEST(a_small_problem_starts_nothing),

    {0},
};
static const struct scenario scenarios[] = {
    {"leaves_no_trace", leaves_no_trace},
    {"gpu_data_survives", gpu_data_survives},
    {"rests", rests},
    {"stays_small", stays_small},
    {"forks", forks},
    {"exits_with_tasks_pending", exits_with_tasks_pending},
    {"shares_starpu", shares_starpu},
    {"starts_beside_a_reader", starts_beside_a_reader},
    {0},
};

const struct suite runtime_suite = {"runtime", tests, scenarios};
