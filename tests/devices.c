/* CUDA's libraries, several GPUs, and GPUs that fail. */
#include "scheduler/machine/gpu.h"
#include "scheduler/runtime/runtime.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"
#include "tests/support/simulated_gpus.h"
#include "tests/support/steering.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

int launch_illegal_write(void);

/* Only the StarPU that we build loads CUDA late and survives its errors. */
static void need_our_starpu(void)
{
    if (!dlsym(RTLD_DEFAULT, "starpu_cuda_hook"))
        skip();
}

static void cuda_loads_only_for_a_gpu(void)
{
    need_real_cuda();
    need_our_starpu();
    const struct result r =
        shell("LD_DEBUG=files TEGULA_GPUS=0 TEGULA_TILE=32 scenario solve 2>log && grep -q "
              "libstarpu log && ! grep -E 'calling init: .*/libcu(da|blas|solver|sparse)' log");
    assert_string_equal(r.out, "");
    assert_exits(r, 0);
}

static int64_t gpu_tasks(void)
{
    return tasks_so_far().gpu;
}

static int uses_two_gpus(void)
{
    steer(ON_GPU);
    for (int tile = 63; tile <= 64; tile++) {
        set_number("tile", tile);
        REQUIRE(solves_a_system(400));
    }
    REQUIRE(runtime_hardware()->gpus == 2 && simulated_peer_copies() > 0);
    return tegula_finalize();
}

static void tiles_pass_between_gpus(void)
{
    need_our_starpu();
    assert_exits(shell("TEGULA_TEST_GPUS=2 scenario uses_two_gpus"), 0);
}

static bool all_gpus_have_worked(const int64_t before[])
{
    for (int g = 0; g < runtime_hardware()->gpus; g++)
        if (simulated_jobs_on(g) == before[g])
            return false;
    return true;
}

static void count_jobs(int64_t jobs[])
{
    for (int g = 0; g < MAX_GPUS; g++)
        jobs[g] = simulated_jobs_on(g);
}

/* By the product's own placement. */
static int divides_the_work(void)
{
    enum { N = 320 };
    const struct array a = random_positive_definite('D', N), b = random_array('D', N, 1);
    int64_t jobs[MAX_GPUS];
    REQUIRE(tegula_set("cpus", "0") == 0 && tegula_set("tile", "32") == 0);
    for (int emulates = 0; emulates < 2; emulates++) {
        const struct array x = copy_of(b), y = copy_of(b);
        count_jobs(jobs);
        REQUIRE(tegula_set("emulation", emulates ? "always" : "off") == 0);
        REQUIRE(tegula_dposv('L', N, 1, copy_of(a).data, a.ld, x.data, x.ld) == 0 &&
                tegula_dgesv(N, 1, copy_of(a).data, a.ld, (int[N]){0}, y.data, y.ld) == 0);
        REQUIRE(solve_residual(a, x, b) < THRESHOLD && solve_residual(a, y, b) < THRESHOLD);
        REQUIRE(all_gpus_have_worked(jobs) && simulated_peer_copies() > 0);
    }
    REQUIRE(runtime_hardware()->gpu->model.peer_link > runtime_hardware()->gpu->model.link);
    return tegula_finalize();
}

static void several_gpus_divide_the_work(void)
{
    need_our_starpu();
    for (int gpus = 2; gpus <= 8; gpus *= 2)
        assert_exits(shell("TEGULA_TEST_GPUS=%d scenario divides_the_work", gpus), 0);
}

static int is_the_second_rank(void)
{
    runtime_set_share((struct share){0.5, 1, 2});
    REQUIRE(tegula_set("cpus", "0") == 0 && solves_a_system(600));
    REQUIRE(tegula_set("tile", "100") == 0 && solves_a_system(600) && gpu_tasks() > 0);
    REQUIRE(tegula_finalize() == 0 && simulated_gpu_has_context(1) &&
            !simulated_gpu_has_context(0));
    return 0;
}

static void a_rank_leaves_the_first_gpu_alone(void)
{
    need_our_starpu();
    assert_exits(shell("TEGULA_TEST_GPUS=2 scenario is_the_second_rank"), 0);
}

static int keeps_the_device(void)
{
    int ordinal = 0;
    REQUIRE(solves_a_system(600) && !gpu_context());
    REQUIRE(cudaSetDevice(getenv("TEGULA_TEST_GPUS") != NULL) == cudaSuccess);
    void *context = gpu_context();
    REQUIRE(context && solves_a_system(600) && gpu_context() == context);
    REQUIRE(tegula_finalize() == 0 && gpu_context() == context &&
            cudaGetDevice(&ordinal) == cudaSuccess);
    return ordinal != (getenv("TEGULA_TEST_GPUS") != NULL);
}

static void the_current_device_stays(void)
{
    assert_exits(shell("unset TEGULA_TEST_GPUS; scenario keeps_the_device"), 0);
    need_our_starpu();
    assert_exits(shell("TEGULA_TEST_GPUS=2 scenario keeps_the_device"), 0);
}

static int has_too_many_gpus(void)
{
    char text[4096];
    REQUIRE(tegula_get("hardware", text, sizeof text) == 0 &&
            strstr(text, "GPU 9: not used: this build reaches"));
    REQUIRE(tegula_set("tile", "64") == 0 && solves_a_system(400));
    return tegula_finalize();
}

static void more_gpus_than_starpu_takes(void)
{
    need_our_starpu();
    assert_exits(shell("TEGULA_TEST_GPUS=10 scenario has_too_many_gpus"), 0);
}

static bool is_refused_for(int status, const char *cause)
{
    return status == TEGULA_ERROR_DEVICE && strstr(tegula_last_error(), cause);
}

static int resets_the_device(void)
{
    const struct array a = identity('D', 600);
    tegula_matrix *kept = NULL;
    steer(ON_GPU);
    REQUIRE(cudaSetDevice(0) == cudaSuccess);
    REQUIRE(solves_a_system(600) &&
            tegula_matrix_wrap(&kept, 'D', 600, 600, 200, 200, a.data, a.ld) == 0);
    REQUIRE(tegula_set("tile", "200") == 0 && tegula_potrf(NULL, 'L', kept) == 0 &&
            cudaDeviceReset() == cudaSuccess);
    REQUIRE(is_refused_for(tegula_dpotrf('L', 600, identity('D', 600).data, a.ld), "reset"));
    for (int attempt = 0; attempt < 2; attempt++)
        REQUIRE(is_refused_for(tegula_matrix_acquire(kept, TEGULA_READ), "reset"));
    tegula_matrix_destroy(kept);
    REQUIRE(tegula_finalize() == 0 && cudaSetDevice(0) == cudaSuccess);
    const int64_t before = gpu_tasks();
    REQUIRE(solves_a_system(600) && gpu_tasks() > before);
    return cudaDeviceReset() != cudaSuccess || tegula_finalize();
}

static bool factors_on_the_gpu(int64_t n)
{
    const struct array a = placed('G', identity('D', n));
    return tegula_dgetrf(n, n, a.data, a.ld, test_memory((size_t)n * sizeof(int))) == 0 &&
           one_norm(fetched(a)) == 1;
}

static int factors_again_after_a_reset(void)
{
    REQUIRE(factors_on_the_gpu(3000) && cudaDeviceReset() == cudaSuccess);
    REQUIRE(tegula_finalize() == 0 && factors_on_the_gpu(3000));
    return tegula_finalize();
}

/* Other processes may use the card, so this asks what our pool holds. */
static int rests(void)
{
    const struct array a = identity('D', 12000), tau = filled('D', 12000, 1, 0);
    REQUIRE(tegula_dgeqrf(a.rows, a.cols, a.data, a.ld, tau.data) == 0);
    REQUIRE(gpu_memory_cached(0) > 512 * MEBIBYTE);
    sleep(1);
    REQUIRE(gpu_memory_cached(0) <= 512 * MEBIBYTE);
    return 0;
}

static void an_idle_library_gives_its_memory_back(void)
{
    need_real_cuda();
    assert_exits(shell("unset TEGULA_TEST_GPUS; scenario rests"), 0);
}

static void *fail_soon(void *unused)
{
    usleep(30000);
    launch_illegal_write();
    return unused;
}

static int meets_a_sticky_error(void)
{
    const struct array a = identity('D', 3000);
    pthread_t other;
    int status = 0;
    REQUIRE(tegula_dpotrf('L', a.rows, a.data, a.ld) == 0 && gpu_tasks() > 0);
    REQUIRE(pthread_create(&other, NULL, fail_soon, NULL) == 0);
    for (int call = 0; call < 10000 && !status; call++)
        status = tegula_dpotrf('L', a.rows, a.data, a.ld);
    REQUIRE(pthread_join(other, NULL) == 0 && status == TEGULA_ERROR_DEVICE);
    REQUIRE(is_refused_for(tegula_dpotrf('L', a.rows, a.data, a.ld), "illegal memory access"));
    REQUIRE(tegula_finalize() == 0 && solves_a_system(600));
    return tegula_finalize();
}

static void a_reset_is_an_error_until_finalize(void)
{
    need_our_starpu();
    assert_exits(shell("unset TEGULA_TEST_GPUS; scenario resets_the_device"), 0);
    assert_exits(shell("unset TEGULA_TEST_GPUS; scenario factors_again_after_a_reset"), 0);
}

static void a_sticky_error_leaves_the_cores(void)
{
    need_our_starpu();
    assert_exits(shell("scenario meets_a_sticky_error"), 0);
    assert_exits(shell("TEGULA_TILE=500 scenario meets_a_sticky_error"), 0);
    assert_exits(shell("TEGULA_TILE=500 TEGULA_GPU_MEMORY=40 scenario meets_a_sticky_error"), 0);
}

static void a_complex_array_aligned_like_a_real_one(void)
{
    FOR_LETTERS(p, "CZ") {
        const struct array a = random_positive_definite(p, 150), b = random_array(p, 150, 2);
        struct array there = placed('G', filled(p, 150, 151, 0));
        const struct array x = copy_of(b);
        there.data = (char *)there.data + size_of_entry(p) / 2;
        assert_success(cudaMemcpy(there.data, a.data, bytes_of(a), cudaMemcpyDefault));
        set_number("tile", 64);
        assert_success(
            TYPED(p, tegula_, gesv, 150, 2, there.data, a.ld, (int[150]){0}, x.data, x.ld));
        assert_solves(a, x, b);
    }
}

/* A factor of 1 + 2^-20, or 1 + 2^-45, which the lower formats round away. */
static int keeps_its_digits(void)
{
    enum { N = 2304 };
    FOR_PRECISIONS(p) {
        const double fine = 1 + (single_letter(p) ? 0x1p-20 : 0x1p-45);
        const struct array a = filled(p, N, N, fine), c = filled(p, N, N, 0), one = identity(p, N);
        REQUIRE(TYPED(p, tegula_, gemm, 'N', 'N', N, N, N, 1, a.data, a.ld, one.data, one.ld, 0,
                      c.data, c.ld) == 0);
        REQUIRE(get(c, N - 1, 7) == fine);
        for (int j = 0; j < N; j++) /* L is the identity with such a first column */
            for (int i = j; i < N; i++)
                set(c, i, j, (i ? fine : 1) * (j ? fine : 1) + (i == j && j > 0));
        const struct array there = placed('G', c);
        REQUIRE(TYPED(p, tegula_, potrf, 'L', N, there.data, there.ld) == 0);
        const struct array l = fetched(there);
        REQUIRE(cabs(get(l, N - 1, N - 1) - 1) + cabs(get(l, N - 1, N - 2)) < 4 * epsilon(p));
    }
    return 0;
}

static void the_environment_cannot_lower_the_precision(void)
{
    need_real_cuda();
    assert_exits(
        shell("TEGULA_CPUS=0 NVIDIA_TF32_OVERRIDE=1 CUBLAS_EMULATE_DOUBLE_PRECISION=1 "
              "CUBLAS_EMULATION_STRATEGY=eager CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=23 "
              "scenario keeps_its_digits"),
        0);
}

static const struct test tests[] = {
    TEST(cuda_loads_only_for_a_gpu),
    GPU_TEST(tiles_pass_between_gpus),
    GPU_TEST(several_gpus_divide_the_work),
    GPU_TEST(a_rank_leaves_the_first_gpu_alone),
    GPU_TEST(the_current_device_stays),
    GPU_TEST(more_gpus_than_starpu_takes),
    GPU_TEST(a_reset_is_an_error_until_finalize),
    GPU_TEST(an_idle_library_gives_its_memory_back),
    GPU_TEST(a_sticky_error_leaves_the_cores),
    GPU_TEST(a_complex_array_aligned_like_a_real_one),
    STREAMS_TEST(a_complex_array_aligned_like_a_real_one),
    GPU_TEST(the_environment_cannot_lower_the_precision),
    {0},
};
static const struct scenario scenarios[] = {
    {"uses_two_gpus", uses_two_gpus},
    {"divides_the_work", divides_the_work},
    {"is_the_second_rank", is_the_second_rank},
    {"keeps_the_device", keeps_the_device},
    {"has_too_many_gpus", has_too_many_gpus},
    {"resets_the_device", resets_the_device},
    {"meets_a_sticky_error", meets_a_sticky_error},
    {"keeps_its_digits", keeps_its_digits},
    {"rests", rests},
    {"factors_again_after_a_reset", factors_again_after_a_reset},
    {0},
};

const struct suite devices_suite = {"devices", tests, scenarios};
