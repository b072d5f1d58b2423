/* Instructions that only sm_90a has: copies by the tensor memory accelerator, the barriers that
 * count their bytes, and a warp group's products. Its two kernels' blocks work in pairs. */
#ifndef TEGULA_CODELETS_CUDA_HOPPER_CUH
#define TEGULA_CODELETS_CUDA_HOPPER_CUH

#include <cstdint>
#include <cuda.h>
#include <cuda_runtime.h>

/* A cluster is two blocks, one above the other. Each fetches half of their columns for both, which
 * saves power, and so a stage is free only when both are done with it. */
constexpr int PAIR = 2, WARP_GROUP = 128, STAGE_ALIGNMENT = 1024;

template <int ROWS, int COLS> __host__ __device__ inline int2 grid_of_blocks(int rows, int cols)
{
    return {(rows + PAIR * ROWS - 1) / (PAIR * ROWS) * PAIR, (cols + COLS - 1) / COLS};
}

template <int ROWS, int COLS> unsigned count_blocks(int rows, int cols)
{
    const int2 grid = grid_of_blocks<ROWS, COLS>(rows, cols);
    return grid.x * grid.y;
}

/* The blocks that run together cover a rectangle, and so share their operands in the cache. */
template <int ROWS, int COLS> __device__ inline int2 corner_of_block(int rows, int cols)
{
    constexpr int HEIGHT = 16;
    const int2 grid = grid_of_blocks<ROWS, COLS>(rows, cols);
    const int top = blockIdx.x / (HEIGHT * grid.y) * HEIGHT, index = blockIdx.x % (HEIGHT * grid.y),
              height = min(HEIGHT, grid.x - top);
    return {(top + index % height) * ROWS, index / height * COLS};
}

/* For other GPUs such a kernel is empty, and so has hardly any registers. */
template <typename Kernel> bool is_for_hopper(Kernel *kernel)
{
    cudaFuncAttributes attributes = {};
    return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.numRegs >= 128;
}

template <typename... Parameters, typename... Arguments>
int launch_in_pairs(void (*kernel)(Parameters...), dim3 blocks, unsigned threads, int shared_bytes,
                    void *stream, const Arguments &...arguments)
{
    cudaLaunchAttribute pair = {};
    pair.id = cudaLaunchAttributeClusterDimension;
    pair.val.clusterDim = {PAIR, 1, 1};
    const cudaLaunchConfig_t config = {
        blocks, threads, static_cast<size_t>(shared_bytes), static_cast<cudaStream_t>(stream),
        &pair,  1};
    const cudaError_t error =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    return error ? error : cudaLaunchKernelEx(&config, kernel, arguments...);
}

/* A vector's bytes are one row of the map, and a box is 128 bytes of so many vectors. */
inline cudaError_t describe(CUtensorMap *map, void *data, cuuint64_t bytes, cuuint64_t stride,
                            cuuint64_t vectors, cuuint32_t in_box)
{
    void *encode = nullptr;
    const cudaError_t error = cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode,
                                                               12000, cudaEnableDefault, nullptr);
    const cuuint64_t sizes[] = {bytes, vectors};
    const cuuint32_t box[] = {128, in_box}, steps[] = {1, 1};
    if (error != cudaSuccess || !encode)
        return error != cudaSuccess ? error : cudaErrorNotSupported;
    return static_cast<cudaError_t>(reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
        map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, data, sizes, &stride, box, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
        CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
}

__device__ inline uint32_t shared_address(const void *pointer)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

__device__ inline uint32_t first_stage(const char *memory)
{
    return (shared_address(memory) + STAGE_ALIGNMENT - 1) / STAGE_ALIGNMENT * STAGE_ALIGNMENT;
}

/* A warp group gives up all its other registers, and others take them. */
template <int COUNT> __device__ inline void keep_registers()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}

template <int COUNT> __device__ inline void claim_registers()
{
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}

__device__ inline void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* They are numbered from 0, as a rule without gaps. */
__device__ inline uint32_t multiprocessor()
{
    uint32_t number = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
    return number;
}

/* So many threads of the block. */
template <int THREADS> __device__ inline void synchronize_first()
{
    asm volatile("bar.sync 1, %0;" ::"n"(THREADS) : "memory");
}

/* All threads of the cluster. */
__device__ inline void synchronize_cluster()
{
    asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

struct Barrier {
    uint64_t state;

    /* The cluster must synchronize before it is used. */
    __device__ void initialize(uint32_t arrivals)
    {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;\n"
                     "fence.mbarrier_init.release.cluster;\n"
                     "fence.proxy.async.shared::cta;" ::"r"(shared_address(this)),
                     "r"(arrivals)
                     : "memory");
    }

    /* At its counterpart in a block of the cluster. */
    __device__ void arrive_in(uint32_t block)
    {
        asm volatile(
            "{\n.reg .b32 there;\nmapa.shared::cluster.u32 there, %0, %1;\n"
            "mbarrier.arrive.shared::cluster.b64 _, [there];\n}" ::"r"(shared_address(this)),
            "r"(block)
            : "memory");
    }

    __device__ void arrive_and_expect(uint32_t bytes)
    {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }

    /* For the end of its phase number `phase`, the present one or the last. -1 has ended. */
    __device__ void wait(int phase)
    {
        for (uint32_t ended = 0; !ended;)
            asm volatile("{\n.reg .pred p;\n"
                         "mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, p;\n}"
                         : "=r"(ended)
                         : "r"(shared_address(this)), "r"(phase & 1)
                         : "memory");
    }
};

template <int STAGES> struct Ring {
    Barrier filled[STAGES], emptied[STAGES];

    __device__ void initialize(int multipliers)
    {
        for (int s = 0; s < STAGES; s++) {
            filled[s].initialize(1);
            emptied[s].initialize(PAIR * multipliers / warpSize);
        }
    }

    /* By each warp that multiplies. */
    __device__ void give_back(int stage)
    {
        if (threadIdx.x % 32 < PAIR)
            emptied[stage].arrive_in(threadIdx.x % 32);
    }
};

/* The map's box from (x, y) on, with zeros where it reaches outside. */
__device__ inline void copy_box(uint32_t to, const CUtensorMap *map, int x, int y, Barrier *barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier))
                 : "memory");
}

/* The same to that place, and that barrier, in both blocks of a cluster. */
__device__ inline void copy_box_to_both(uint32_t to, const CUtensorMap *map, int x, int y,
                                        Barrier *barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier)), "h"(uint16_t{3})
                 : "memory");
}

/* Rows of 128 bytes with the swizzle of that width, in groups of 8 that are aligned to their size.
 */
__device__ inline uint64_t operand_at(uint32_t address)
{
    constexpr uint64_t SWIZZLE_128 = 1, GROUP_BYTES = 1024;
    return SWIZZLE_128 << 62 | GROUP_BYTES / 16 << 32 | 1 << 16 | address % (1 << 18) / 16;
}

constexpr int SUMS = 128, HALF_SUMS = 64; /* of a thread */

#define FOUR(c, d, k) c(d[k]), c(d[k + 1]), c(d[k + 2]), c(d[k + 3])
#define SIXTEEN(c, d, k) FOUR(c, d, k), FOUR(c, d, k + 4), FOUR(c, d, k + 8), FOUR(c, d, k + 12)
#define SIXTY_FOUR(c, d, k)                                                                        \
    SIXTEEN(c, d, k), SIXTEEN(c, d, k + 16), SIXTEEN(c, d, k + 32), SIXTEEN(c, d, k + 48)
#define ALL_SUMS(d) SIXTY_FOUR("+r", d, 0), SIXTY_FOUR("+r", d, 64)
#define FIRST_REGISTERS                                                                            \
    "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"                                       \
    "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"                             \
    "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"                             \
    "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"

__device__ inline void begin_products()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

/* Starts D = A B^T, or D += A B^T, for 64 rows of A, 256 of B and 32 terms. Sum k of a thread is in
 * row 16 warp + lane / 4 + 8 (k / 2 % 2) and column 8 (k / 4) + 2 (lane % 4) + k % 2. */
__device__ inline void multiply(int32_t (&d)[SUMS], uint32_t a, uint32_t b, bool adds)
{
    asm volatile(
        "{\n.reg .pred adds;\nsetp.ne.u32 adds, %130, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 {" FIRST_REGISTERS ","
        "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,"
        "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,"
        "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,"
        "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127}, "
        "%128, %129, adds;\n}"
        : ALL_SUMS(d)
        : "l"(operand_at(a)), "l"(operand_at(b)), "r"(static_cast<uint32_t>(adds)));
}

#define MULTIPLY_HALVES(type)                                                                      \
    asm volatile("{\n.reg .pred adds;\nsetp.ne.u32 adds, %66, 0;\n"                                \
                 "wgmma.mma_async.sync.aligned.m64n128k16.f32." type "." type " {" FIRST_REGISTERS \
                 "}, %64, %65, adds, 1, 1, 0, 0;\n}"                                               \
                 : SIXTY_FOUR("+f", d, 0)                                                          \
                 : "l"(operand_at(a)), "l"(operand_at(b)), "r"(static_cast<uint32_t>(adds)))

/* The same for 128 rows of B and 16 terms, in half precision or in bfloat16. */
template <bool IN_BFLOATS>
__device__ inline void multiply(float (&d)[HALF_SUMS], uint32_t a, uint32_t b, bool adds)
{
    if constexpr (IN_BFLOATS)
        MULTIPLY_HALVES("bf16");
    else
        MULTIPLY_HALVES("f16");
}

/* Ends a batch of products. */
__device__ inline void commit_products()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* The same, and waits for the batch before. */
__device__ inline void end_products()
{
    commit_products();
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

__device__ inline void wait_for_sums(int32_t (&d)[SUMS])
{
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_SUMS(d)::"memory");
}

/* So many later batches may go on. */
template <int LATER> __device__ inline void wait_for_sums(float (&d)[HALF_SUMS])
{
    asm volatile("wgmma.wait_group.sync.aligned %64;"
                 : SIXTY_FOUR("+f", d, 0)
                 : "n"(LATER)
                 : "memory");
}

#endif
