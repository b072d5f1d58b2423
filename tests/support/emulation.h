/* Forcing products onto the tensor cores, and seeing that they went there. */
#ifndef TEGULA_TESTS_SUPPORT_EMULATION_H
#define TEGULA_TESTS_SUPPORT_EMULATION_H

#include "tests/support/arrays.h"

static inline double complex complex_of(double re, double im)
{
    return __builtin_complex(re, im);
}

/* A GPU has two bodies, and a core one. */
static inline bool force_body(int body)
{
    if (body > placement_has_gpu())
        return false;
    assert_success(tegula_set("emulation", body ? "always-cublas" : "always"));
    return true;
}

#define FOR_EACH_BODY() for (int body = 0; force_body(body); body++)

/* Whether the test's tasks run on a GPU that splits products in single precision. */
static inline bool gpu_splits(void)
{
    const struct array a = filled('S', 2, 2, 1), c = copy_of(a);
    int64_t before = 0, after = 0;
    assert_success(tegula_set("emulation", "always"));
    assert_success(tegula_statistic("emulated_tasks", &before));
    assert_success(tegula_gemm(NULL, 'N', 'N', 1, wrap(a, 2, 2), wrap(a, 2, 2), 0, wrap(c, 2, 2)));
    unwrap();
    assert_success(tegula_statistic("emulated_tasks", &after));
    return after > before;
}

struct share {
    int64_t all, emulated; /* flops */
    int64_t emulated_tasks;
};

static inline struct share share_so_far(void)
{
    struct share s = {0};
    assert_success(tegula_statistic("flops", &s.all));
    assert_success(tegula_statistic("emulated_flops", &s.emulated));
    assert_success(tegula_statistic("emulated_tasks", &s.emulated_tasks));
    return s;
}

static inline double emulated_since(struct share before)
{
    const struct share now = share_so_far();
    return (double)(now.emulated - before.emulated) / (double)(now.all - before.all);
}

/* Random, with magnitudes so alike that the guard passes any part of it. */
static inline struct array flat_array(char precision, int64_t rows, int64_t cols)
{
    const struct array a = random_array(precision, rows, cols);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++)
            set(a, i, j, get(a, i, j) * (1 + 0.5 / cabs(get(a, i, j))));
    return a;
}

#endif
