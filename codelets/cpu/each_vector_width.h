/* Includes the file TEMPLATE for each real precision and each width of vectors up to WIDEST_VECTOR,
 * with KERNEL, REAL, TARGET and VECTOR_BYTES defined. FASTEST_KERNEL then picks among the functions
 * that it has made. */
#define UNROLLED _Pragma("GCC unroll 24")
#define PASTED(a, b) a##b
#define PART(name) JOINED(KERNEL, name)
#define JOINED(a, b) PASTED(a, b)

#define TARGET
#define VECTOR_BYTES 16
#define KERNEL single_anywhere
#define REAL float
#include TEMPLATE
#define KERNEL double_anywhere
#define REAL double
#include TEMPLATE

#ifdef __x86_64__
#undef TARGET
#undef VECTOR_BYTES
#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_BYTES 32
#define KERNEL single_avx2
#define REAL float
#include TEMPLATE
#define KERNEL double_avx2
#define REAL double
#include TEMPLATE

#define BELOW_AVX512(prefix)                                                                       \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? prefix##avx2                \
                                                                     : prefix##anywhere)
#else
#define BELOW_AVX512(prefix) prefix##anywhere
#endif

#if defined __x86_64__ && WIDEST_VECTOR >= 64
#undef TARGET
#undef VECTOR_BYTES
#define TARGET __attribute__((target("avx512f")))
#define VECTOR_BYTES 64
#define KERNEL single_avx512
#define REAL float
#include TEMPLATE
#define KERNEL double_avx512
#define REAL double
#include TEMPLATE

#define FASTEST_OF(prefix)                                                                         \
    (__builtin_cpu_supports("avx512f") ? prefix##avx512 : BELOW_AVX512(prefix))
#else
#define FASTEST_OF(prefix) BELOW_AVX512(prefix)
#endif

#define FASTEST_KERNEL(precision) (is_single(precision) ? FASTEST_OF(single_) : FASTEST_OF(double_))
