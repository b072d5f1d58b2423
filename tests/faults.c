/* What only the stand-in for CUDA can show: any call of CUDA's failing, and arrays on several GPUs.
 */
#include "tests/stand_in/stand_in.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"
#include "tests/support/steering.h"

#include <math.h>

enum { N = 420 }; /* too large for one tile on the host, and for a copy without the movers */

/* The matrix is n I + ones, so the solution is ones. Returns the status, or 1 if that is 0 and the
 * solution is wrong. */
static int solve_in(char memory, char p)
{
    const struct array a = filled(p, N, N, 1);
    for (int k = 0; k < N; k++)
        set(a, k, k, N + 1);
    const struct array f = placed(memory, a), x = filled(p, N, 1, 2 * N);
    const char *at = getenv("FAIL_AT"), *after = getenv("FAIL_AFTER");
    if (at && after)
        stand_in_fail(at, (int)strtol(after, NULL, 10),
                      getenv("FAIL_FOR_GOOD") ? cudaErrorIllegalAddress
                                              : cudaErrorMemoryAllocation);
    const int status = TYPED(p, tegula_, posv, 'L', N, 1, f.data, f.ld, x.data, x.ld);
    for (int k = 0; k < N && !status; k++)
        if (!(cabs(get(x, k, 0) - 1) < 1e-10))
            return 1;
    return status;
}

/* A fault may be overcome or reported. Either way the library works again after tegula_finalize. */
static int meets_a_fault(void)
{
    steer(getenv("TEGULA_TILE") ? ON_GPU : UNPLACED);
    const int status = solve_in('H', 'Z');
    REQUIRE(status == 0 || status == TEGULA_ERROR_DEVICE || status == TEGULA_ERROR_MEMORY);
    REQUIRE(status == 0 || strstr(tegula_last_error(), "GPU"));
    REQUIRE(stand_in_fail(NULL, 0, cudaSuccess) ||
            strcmp(getenv("FAIL_AFTER"), "0") != 0); // NOLINT
    unsetenv("FAIL_AT");
    steer(UNPLACED);
    tegula_finalize();
    REQUIRE(solve_in('H', 'Z') == 0);
    return tegula_finalize();
}

static void sweep(const char *settings)
{
    static const char *const entry_points[] = {"cudaMalloc",
                                               "cudaMallocFromPoolAsync",
                                               "cudaHostAlloc",
                                               "cudaHostRegister",
                                               "cudaMemGetInfo",
                                               "cudaMemPoolCreate",
                                               "cudaMemcpy2DAsync",
                                               "cuStreamWaitValue32",
                                               "cuStreamWriteValue32",
                                               "cudaEventRecord",
                                               "cudaEventCreateWithFlags",
                                               "cudaStreamCreateWithFlags",
                                               "cudaStreamSynchronize",
                                               "stand_in_launch",
                                               "cublasCreate",
                                               "cublas",
                                               "cusolverDnCreate",
                                               "cusolver"};
    for (int k = 0; k < COUNT_OF(entry_points); k++)
        for (int after = 0; after < 8; after += 3 + after / 3)
            if (!strstr(settings, "TILE") || strcmp(entry_points[k], "cudaHostAlloc") != 0)
                assert_exits(shell("%s FAIL_AT=%s FAIL_AFTER=%d scenario meets_a_fault", settings,
                                   entry_points[k], after),
                             0);
}

static void faults_on_streams(void)
{
    sweep("");
    sweep("FAIL_FOR_GOOD=1");
}

static void faults_under_starpu(void)
{
    sweep("TEGULA_TILE=140");
    sweep("TEGULA_TILE=140 FAIL_FOR_GOOD=1");
}

static int solves_on_the_third_gpu(void)
{
    REQUIRE(cudaSetDevice(2) == cudaSuccess && solve_in('G', 'D') == 0);
    REQUIRE(tasks_so_far().gpu > 0);
    return tegula_finalize();
}

static void a_call_runs_where_its_data_are(void)
{
    for (int tiled = 0; tiled < 2; tiled++) {
        const struct result r =
            shell("%s STAND_IN_GPUS=4 TEGULA_VERBOSE=1 scenario solves_on_the_third_gpu",
                  tiled ? "TEGULA_TILE=100" : "");
        assert_exits(r, 0);
        assert_contains(r.err, tiled ? "executor=starpu gpus=2 " : "executor=streams gpus=2 ");
    }
}

static const struct test tests[] = {
    GPU_TEST(faults_on_streams),
    GPU_TEST(faults_under_starpu),
    GPU_TEST(a_call_runs_where_its_data_are),
    {0},
};
static const struct scenario scenarios[] = {
    {"meets_a_fault", meets_a_fault}, {"solves_on_the_third_gpu", solves_on_the_third_gpu}, {0}};

const struct suite faults_suite = {"faults", tests, scenarios};
