/* Small things that every layer uses. */
#ifndef TEGULA_SCHEDULER_BASE_COMMON_H
#define TEGULA_SCHEDULER_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MEBIBYTE ((int64_t)1 << 20)

/* What a macro expands to, as a string. */
#define TEXT_OF(macro) AS_TEXT(macro)
#define AS_TEXT(tokens) #tokens

/* The struct that `pointer` is a member of. */
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

enum { MAX_GPUS = 8, MAX_CPUS = 256, MAX_WORKERS = 512 };

enum access { READ = 1, WRITE = 2, READ_WRITE = READ | WRITE };
enum uplo { LOWER = 'L', UPPER = 'U', GENERAL = 'G' };

/* The first four index the adapters' tables. INTEGER has 32 bits, as pivots do. */
enum precision { FLOAT, DOUBLE, COMPLEX_FLOAT, COMPLEX_DOUBLE, INTEGER, INTEGER64 };
enum { PRECISIONS = 4 };

static inline bool is_complex(enum precision p)
{
    return p == COMPLEX_FLOAT || p == COMPLEX_DOUBLE;
}

static inline bool is_integer(enum precision p)
{
    return p >= INTEGER;
}

static inline bool is_single(enum precision p)
{
    return p == FLOAT || p == COMPLEX_FLOAT;
}

/* Of the parts of an entry. */
static inline enum precision complex_precision(enum precision p)
{
    return is_single(p) ? COMPLEX_FLOAT : COMPLEX_DOUBLE;
}

static inline enum precision real_precision(enum precision p)
{
    return is_single(p) ? FLOAT : DOUBLE;
}

static inline enum precision double_precision(enum precision p)
{
    return is_complex(p) ? COMPLEX_DOUBLE : DOUBLE;
}

static inline int64_t entry_size(enum precision p)
{
    return p == COMPLEX_DOUBLE ? 16 : p == FLOAT || p == INTEGER ? 4 : 8;
}

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

static inline int64_t round_up(int64_t a, int64_t b)
{
    return divide_up(a, b) * b;
}

/* One rank's rows of a block-cyclic column: every stride-th run, beginning `phase` rows into the
 * first. A stride below 2 takes all. */
struct cyclic_rows {
    int64_t run, phase, stride;
};

/* FNV-1a, continued from `hash`. The analyzer cannot see wider types as bytes. */
static inline uint64_t hashed(uint64_t hash, const void *bytes, size_t count)
{
    hash ^= 0xCBF29CE484222325U;
    for (size_t k = 0; k < count; k++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
        hash = (hash ^ ((const unsigned char *)bytes)[k]) * 0x100000001B3U;
    return hash;
}

static inline double seconds_now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* A deadline for pthread_cond_timedwait. */
static inline struct timespec deadline_in(double seconds)
{
    struct timespec t;
    clock_gettime(CLOCK_REALTIME, &t);
    const int64_t nanoseconds = t.tv_nsec + (int64_t)(seconds * 1e9);
    t.tv_sec += nanoseconds / 1000000000;
    t.tv_nsec = nanoseconds % 1000000000;
    return t;
}

/* A range of addresses. */
struct bytes {
    uintptr_t start, end;
};

static inline bool bytes_meet(struct bytes a, struct bytes b)
{
    return a.start < a.end && b.start < b.end && a.start < b.end && b.start < a.end;
}

#endif
