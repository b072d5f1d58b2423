/* Instructions that only sm_90a has: copies by the tensor memory accelerator, the barriers that
 * count their bytes, and a warp group's product of 8-bit integers. */
#ifndef TEGULA_CODELETS_CUDA_HOPPER_CUH
#define TEGULA_CODELETS_CUDA_HOPPER_CUH

#include <cstdint>
#include <cuda.h>

__device__ inline uint32_t shared_address(const void *pointer)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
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

constexpr int SUMS = 128; /* of a thread */

#define FOUR(d, k) "+r"(d[k]), "+r"(d[k + 1]), "+r"(d[k + 2]), "+r"(d[k + 3])
#define SIXTEEN(d, k) FOUR(d, k), FOUR(d, k + 4), FOUR(d, k + 8), FOUR(d, k + 12)
#define ALL_SUMS(d)                                                                                \
    SIXTEEN(d, 0), SIXTEEN(d, 16), SIXTEEN(d, 32), SIXTEEN(d, 48), SIXTEEN(d, 64), SIXTEEN(d, 80), \
        SIXTEEN(d, 96), SIXTEEN(d, 112)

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
        "wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 {"
        "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
        "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
        "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
        "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,"
        "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,"
        "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,"
        "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,"
        "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127}, "
        "%128, %129, adds;\n}"
        : ALL_SUMS(d)
        : "l"(operand_at(a)), "l"(operand_at(b)), "r"(static_cast<uint32_t>(adds)));
}

/* Ends a batch of products, and waits for the batch before. */
__device__ inline void end_products()
{
    asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 1;" ::: "memory");
}

__device__ inline void wait_for_sums(int32_t (&d)[SUMS])
{
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_SUMS(d)::"memory");
}

#endif
