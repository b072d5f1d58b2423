/* What the parts of tegula-bench share. */
#ifndef TEGULA_BENCH_BENCH_H
#define TEGULA_BENCH_BENCH_H

#include "cli/command.h"

#include <complex.h>
#include <stddef.h>

enum precision { S, D, C, Z };
enum memory { PAGEABLE, PINNED, DEVICE };
enum peer { NO_PEER = -1, CUSOLVER, OPENBLAS };

/* A column-major array whose leading dimension is its height. */
struct array {
    enum precision precision;
    int64_t rows, cols;
    void *values;
};

struct problem {
    enum memory memory;
    struct array host; /* the matrix on the host, where it is generated and checked */
    void *a;           /* the matrix where the contestants get it */
};

/* Returns LAPACK's info or the library's status. */
typedef int contestant(struct problem *problem);

struct routine {
    const char *name;
    bool square, positive_definite;
    double (*flops)(double m, double n); /* for real entries */
    contestant *tegula, *openblas;
    /* Replaces x by the product of the computed factors and x, which should be A x. */
    void (*multiply)(const struct problem *problem, struct array x);
};

extern const struct routine routines[];
extern const int routine_count;

static inline size_t entry_size(enum precision precision)
{
    return precision == S ? 4 : precision == Z ? 16 : 8;
}

static inline size_t array_bytes(struct array a)
{
    return (size_t)a.rows * (size_t)a.cols * entry_size(a.precision);
}

/* Calls PREFIX{s,d,c,z}NAME as the precision says. */
#define BY_PRECISION(precision, prefix, name, ...)                                                 \
    ((precision) == S   ? prefix##s##name(__VA_ARGS__)                                             \
     : (precision) == D ? prefix##d##name(__VA_ARGS__)                                             \
     : (precision) == C ? prefix##c##name(__VA_ARGS__)                                             \
                        : prefix##z##name(__VA_ARGS__))

#endif
