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
    const struct array f = memory == 'H' ? a : placed(memory, a), x = filled(p, N, 1, 2 * N);
    const int status = TYPED(p, tegula_, posv, 'L', N, 1, f.data, f.ld, x.data, x.ld);
    for (int k = 0; k < N && !status; k++)
        if (!(cabs(get(x, k, 0) - 1) < 1e-4))
            return 1;
    return status;
}

/* A fault may be overcome or reported. Either way the library works again after tegula_finalize. */
static int meets_faults(cudaError_t error)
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
    int met = 0;
    for (int k = 0; k < 3 * COUNT_OF(entry_points); k++) {
        const int after = k % 3 * (k % 3 + 1);
        fprintf(stderr, "\r%s after %d calls: ", entry_points[k / 3], after);
        steer(getenv("TEGULA_TILE") ? ON_GPU : UNPLACED);
        stand_in_fail(entry_points[k / 3], after, error);
        const int status = solve_in('H', 'Z');
        REQUIRE(status == 0 || status == TEGULA_ERROR_DEVICE || status == TEGULA_ERROR_MEMORY);
        REQUIRE(status == 0 || strstr(tegula_last_error(), "GPU"));
        met += stand_in_fail(NULL, 0, cudaSuccess);
        steer(UNPLACED);
        tegula_finalize();
        REQUIRE(solve_in('H', 'Z') == 0 && tegula_finalize() == 0 && cudaDeviceReset() == 0);
    }
    REQUIRE(met > COUNT_OF(entry_points)); /* some are not called so often */
    return 0;
}

static int meets_passing_faults(void)
{
    return meets_faults(cudaErrorMemoryAllocation);
}

static int meets_lasting_faults(void)
{
    return meets_faults(cudaErrorIllegalAddress);
}

static void faults_on_streams(void)
{
    assert_exits(shell("scenario meets_passing_faults"), 0);
    assert_exits(shell("scenario meets_lasting_faults"), 0);
}

static void faults_under_starpu(void)
{
    assert_exits(shell("TEGULA_TILE=140 scenario meets_passing_faults"), 0);
    assert_exits(shell("TEGULA_TILE=140 scenario meets_lasting_faults"), 0);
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
static const struct scenario scenarios[] = {{"meets_passing_faults", meets_passing_faults},
                                            {"meets_lasting_faults", meets_lasting_faults},
                                            {"solves_on_the_third_gpu", solves_on_the_third_gpu},
                                            {0}};

const struct suite faults_suite = {"faults", tests, scenarios};
