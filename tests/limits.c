/* Too little memory, too few cores, too slow a GPU and too many tasks. */
#include "blas/library.h"
#include "codelets/blas.h"
#include "codelets/strips.h"
#include "scheduler/graph/sequence.h"
#include "scheduler/machine/host.h"
#include "scheduler/runtime/group.h"
#include "scheduler/runtime/runtime.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"
#include "tests/support/steering.h"

#include <sys/resource.h>
#include <unistd.h>

static void a_small_gpu_memory_cap(void)
{
    place_by_policy();
    set_number("gpu_memory", 8);
    set_number("tile", 256); /* the triangle takes 18 MiB */
    struct tally before = tasks_so_far();
    assert_true(solves_a_system(2048));
    assert_true(tasks_so_far().gpu > before.gpu);
    set_number("tile", 1100); /* one tile is larger than the cap */
    before = tasks_so_far();
    assert_true(solves_a_system(1100));
    assert_int_equal(tasks_so_far().gpu, before.gpu);
}

static void a_full_gpu(void)
{
    place_by_policy();
    for (int restart = 0; restart < 2; restart++) {
        if (restart)
            assert_success(tegula_finalize());
        fill_gpu(restart ? 200 * MEBIBYTE : 300 * MEBIBYTE);
        assert_true(solves_a_system(1500));
    }
    assert_success(tegula_finalize());
}

static void solve_in_what_is_left(int64_t left, bool on_gpu)
{
    enum { N = 3000 };
    const struct array a = random_array('D', N, N), b = random_array('D', N, 1);
    const struct array f[] = {placed('G', a), placed('G', a)},
                       x[] = {placed('G', b), placed('G', b)};
    assert_success(tegula_finalize());
    fill_gpu(left);
    for (int k = 0; k < 2; k++) {
        const struct tally before = tasks_so_far();
        assert_success(tegula_set("tile", k ? "1000" : NULL));
        assert_success(tegula_dgesv(N, 1, f[k].data, f[k].ld, test_memory(N * sizeof(int)),
                                    x[k].data, x[k].ld));
        assert_solves(a, fetched(x[k]), b);
        assert_true(!on_gpu || tasks_so_far().cpu - before.cpu < tasks_so_far().gpu - before.gpu);
    }
    assert_success(tegula_finalize());
}

/* The matrix is larger than the room for tiles, and needs none. */
static void solve_in_little_room(void)
{
    solve_in_what_is_left(560 * MEBIBYTE, true);
}

static void solve_in_no_room(void)
{
    solve_in_what_is_left(200 * MEBIBYTE, false);
}

static void gpu_arrays_on_a_full_gpu(void)
{
    run_step(solve_in_little_room);
    run_step(solve_in_no_room);
}

static void limits_of_control_groups(void)
{
    assert_exits(
        shell(
            "mkdir -p job/step/task && echo max 100000 >job/step/task/cpu.max && echo 800000 "
            "100000 >job/step/cpu.max &&"
            "echo 250000 100000 >job/cpu.max && echo 4096 >memory.max && echo -1 >job/memory.max"),
        0);
    assert_true(control_group_limit(scratch_path(""), "/job/step/task", "cpu.max") == 2.5);
    assert_true(control_group_limit(scratch_path(""), "/job/step/task", "memory.max") == 4096);
    assert_true(isinf(control_group_limit(scratch_path(""), "/other", "cpu.max")));
    assert_contains(shell("taskset -c \"$(awk '/Cpus_allowed_list/ { print $2 + 0 }' "
                          "/proc/self/status)\" env TEGULA_GPUS=0 tegula info")
                        .out,
                    "1 cores available, 1 workers");
}

static void limits_of_a_slurm_job(void)
{
    const char *info = "TEGULA_GPUS=0 tegula info";
    assert_contains(shell("SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=512 %s", info).out,
                    "1 cores available, 1 workers, 0.5 GiB");
    assert_contains(shell("SLURM_CPUS_ON_NODE=1 SLURM_MEM_PER_CPU=1024 %s", info).out,
                    "1 cores available, 1 workers, 1.0 GiB");
}

static int lacks_memory(void)
{
    tegula_matrix *a = NULL;
    REQUIRE(tegula_matrix_create(&a, 'D', 12000, 12000, 0, 0) == TEGULA_ERROR_MEMORY &&
            strstr(tegula_last_error(), "no memory"));
    REQUIRE(solves_a_system(500));
    return 0;
}

static bool leave_address_space(int64_t bytes)
{
    char line[64] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const bool read = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    const rlim_t limit = bytes < 0
                             ? RLIM_INFINITY
                             : (rlim_t)(strtoll(line, NULL, 10) * sysconf(_SC_PAGESIZE) + bytes);
    return read && setrlimit(RLIMIT_AS, &(struct rlimit){limit, RLIM_INFINITY}) == 0;
}

static int lacks_address_space(void)
{
    REQUIRE(solves_a_system(100));
    for (int started = 0; started < 2; started++) {
        REQUIRE(leave_address_space(100 * MEBIBYTE) && !solves_a_system(500) &&
                strstr(tegula_last_error(), "ulimit"));
        REQUIRE(leave_address_space(1000 * MEBIBYTE) && solves_a_system(500));
    }
    return !leave_address_space(-1);
}

/* A thread of the tests' own OpenBLAS could map its buffer just after the space was measured. */
static void too_little_host_memory(void)
{
    assert_exits(shell("SLURM_MEM_PER_NODE=1000 scenario lacks_memory"), 0);
    assert_exits(
        shell("OPENBLAS_NUM_THREADS=1 TEGULA_GPUS=0 TEGULA_CPUS=16 scenario lacks_address_space"),
        0);
}

static void *allocate_nothing(const struct device *dev, int64_t bytes)
{
    (void)dev, (void)bytes;
    return NULL;
}

/* It lingers, so that other threads come to take strips too. */
static void need_room_in_one_strip(const struct device *dev, const void *needy,
                                   const struct block operands[], int64_t start, int64_t end)
{
    (void)operands, (void)end;
    usleep(1000);
    if (start == *(const int64_t *)needy)
        scratch_free(dev, scratch(dev, DOUBLE, MEBIBYTE, start + 1));
}

static void any_strip_that_lacks_memory_fails_its_task(void)
{
    enum { THREADS = 2, STRIPS = 8 };
    const struct adapter full = {.allocate = allocate_nothing};
    tegula_blas_start_threads(THREADS);
    for (int64_t needy = 0; needy < STRIPS; needy++) {
        struct worker worker = {.id = -1, .ordinal = -1, .threads = THREADS};
        char size[32];
        snprintf(size, sizeof size, "workspace of %d MiB", 8 * (int)(needy + 1));
        tegula_blas_allow_threads(THREADS);
        take_strips(&(struct device){&full, &worker},
                    (struct strips){need_room_in_one_strip, &needy, NULL, STRIPS, 1});
        tegula_blas_allow_threads(1);
        assert_refused(worker.status, TEGULA_ERROR_MEMORY, size);
    }
}

static void solve_on_a_full_gpu(void)
{
    const struct array a = random_array('D', 1500, 1500), b = random_array('D', 1500, 1500),
                       c = filled('D', 1500, 1500, NAN);
    fill_gpu(0);
    const int status = tegula_dgeadd('N', 1500, 1500, 2, a.data, a.ld, 0, c.data, c.ld);
    if (status)
        assert_refused(status, TEGULA_ERROR_MEMORY, "memory");
    else
        assert_same(c, combination(2, a, 0, b));
    if (!solves_a_system(3000))
        assert_contains(tegula_last_error(), "memory");
}

static void a_gpu_that_fills_during_a_call(void)
{
    assert_success(tegula_finalize());
    assert_true(solves_a_system(500));
    assert_success(runtime_enter_awake()); /* which fixes what the runtime believes to be free */
    run_step(solve_on_a_full_gpu);
    runtime_leave();
    const struct tally before = tasks_so_far();
    assert_true(solves_a_system(3000));
    assert_ran_as_placed(before);
}

static int64_t uploads(void)
{
    int64_t bytes = 0;
    assert_success(tegula_statistic("bytes_to_gpu", &bytes));
    return bytes;
}

/* Step by step, each of the 24 would fetch what is left: eight times the matrix in all. On several
 * GPUs the harness deals the tasks out in turn, so tiles cannot stay. Nor can they beside planes
 * that are forced on a GPU with no room for them. */
static void a_matrix_beyond_the_cap_goes_band_by_band(void)
{
    enum { N = 3072 };
    const struct array a = random_array('D', N, N), f = copy_of(a), b = random_array('D', N, 1),
                       x = copy_of(b);
    const int64_t before = uploads();
    assert_success(tegula_set("emulation", "auto"));
    set_number("gpu_memory", 32);
    set_number("tile", 128);
    assert_success(tegula_dgesv(N, 1, f.data, f.ld, test_memory(N * sizeof(int)), x.data, x.ld));
    assert_solves(a, x, b);
    if (runtime_hardware()->gpus == 1)
        assert_below((double)(uploads() - before) / (double)bytes_of(a), 5);
}

static void a_slow_gpu_shares_the_updates_with_the_cores(void)
{
    const struct array a = random_array('D', 2048, 1024), c = filled('D', 2048, 2048, NAN);
    assert_success(tegula_set("emulation", "auto")); /* cores are far slower in integers */
    place_for_slow_gpus();
    set_number("tile", 256);
    const struct tally before = tasks_so_far();
    assert_success(tegula_dgemm('N', 'T', c.rows, c.cols, a.cols, 1, a.data, a.ld, a.data, a.ld, 0,
                                c.data, c.ld));
    assert_true(tasks_so_far().cpu > before.cpu && tasks_so_far().gpu > before.gpu);
    assert_close(c, product(a, op('T', a)), a.cols);
}

static void pending_tasks_stay_within_a_window(void)
{
    const struct array a = random_positive_definite('D', 90), f = copy_of(a);
    const struct tally before = tasks_so_far();
    tegula_sequence *seq = NULL;
    assert_success(tegula_sequence_create(&seq));
    assert_success(tegula_potrf(seq, 'L', wrap(f, 1, 1)));
    const struct tally submitted = tasks_so_far();
    assert_success(tegula_sequence_destroy(seq));
    assert_tasks(before, 90 * 91 * 92 / 6);
    assert_below((double)(tasks_so_far().cpu - submitted.cpu), SUBMISSION_WINDOW + 1);
    unwrap();
    assert_close(a, product(triangle('L', 'N', f), op('T', triangle('L', 'N', f))), a.rows);
}

static const struct test tests[] = {
    GPU_TEST(a_small_gpu_memory_cap),
    GPU_TEST(a_matrix_beyond_the_cap_goes_band_by_band),
    GPU_TEST(a_full_gpu),
    {"a_full_gpu (policy)", a_full_gpu, BY_POLICY},
    {"gpu_arrays_on_a_full_gpu", gpu_arrays_on_a_full_gpu, BY_POLICY},
    STREAMS_TEST(a_gpu_that_fills_during_a_call),
    GPU_TEST(a_gpu_that_fills_during_a_call),
    GPU_TEST(a_slow_gpu_shares_the_updates_with_the_cores),
    TEST(limits_of_control_groups),
    TEST(limits_of_a_slurm_job),
    TEST(too_little_host_memory),
    TEST(any_strip_that_lacks_memory_fails_its_task),
    {"pending_tasks_stay_within_a_window", pending_tasks_stay_within_a_window, ON_CPU},
    {0},
};

static const struct scenario scenarios[] = {
    {"lacks_memory", lacks_memory}, {"lacks_address_space", lacks_address_space}, {0}};

const struct suite limits_suite = {"limits", tests, scenarios};
