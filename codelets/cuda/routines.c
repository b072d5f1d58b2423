#include "codelets/cuda/routines.h"

#include "codelets/adapter.h"
#include "scheduler/machine/cuda/libraries.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct cublas cublas;
struct cusolver cusolver;
static const char *missing[2];
static bool single_is_lowered, double_is_lowered;

static void *find(enum cuda_library library, const char *name)
{
    void *function = cuda_library_function(library, name);
    missing[library] = function ? missing[library] : name;
    return function;
}

#define BLAS(function) find(CUBLAS, TEXT_OF(function))
#define SOLVER(function) find(CUSOLVER, TEXT_OF(function))
// clang-format off
#define EACH_PRECISION(name) {BLAS(cublasS##name), BLAS(cublasD##name), BLAS(cublasC##name), BLAS(cublasZ##name)}
// clang-format on

static bool is_on(const char *variable)
{
    const char *value = getenv(variable);
    return value && strcmp(value, "0") != 0;
}

static void resolve(void)
{
    cublas = (struct cublas){.create = BLAS(cublasCreate),
                             .destroy = BLAS(cublasDestroy),
                             .set_stream = BLAS(cublasSetStream),
                             .set_workspace = BLAS(cublasSetWorkspace),
                             .set_math_mode = BLAS(cublasSetMathMode),
                             .status_string = BLAS(cublasGetStatusString),
                             .batched_gemm = BLAS(cublasGemmStridedBatchedEx),
                             .gemm = EACH_PRECISION(gemm),
                             .gemv = EACH_PRECISION(gemv),
                             .syrk = EACH_PRECISION(syrk),
                             .herk = {NULL, NULL, BLAS(cublasCherk), BLAS(cublasZherk)},
                             .trmm = EACH_PRECISION(trmm)};
    cusolver = (struct cusolver){.create = SOLVER(cusolverDnCreate),
                                 .destroy = SOLVER(cusolverDnDestroy),
                                 .set_stream = SOLVER(cusolverDnSetStream),
                                 .create_params = SOLVER(cusolverDnCreateParams),
                                 .destroy_params = SOLVER(cusolverDnDestroyParams),
                                 .potrf_size = SOLVER(cusolverDnXpotrf_bufferSize),
                                 .potrf = SOLVER(cusolverDnXpotrf)};
    cusolver.loaded = !missing[CUSOLVER];
    single_is_lowered = is_on("NVIDIA_TF32_OVERRIDE") || is_on("CUBLAS_EMULATE_SINGLE_PRECISION");
    double_is_lowered = is_on("CUBLAS_EMULATE_DOUBLE_PRECISION");
}

const char *cuda_routines_resolve(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, resolve);
    return missing[CUBLAS];
}

bool is_lowered_by_environment(enum precision precision)
{
    return is_single(precision) ? single_is_lowered : double_is_lowered;
}

bool can_use_cusolver(void)
{
    return !cuda_routines_resolve() && cusolver.loaded && !double_is_lowered;
}
