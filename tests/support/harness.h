/* How tests are declared, and where their tasks run. */
#ifndef TEGULA_TESTS_SUPPORT_HARNESS_H
#define TEGULA_TESTS_SUPPORT_HARNESS_H

#include "scheduler/base/common.h"
#include "tegula.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum where {
    UNPLACED, /* by the policy that users get */
    ON_CPU,
    ON_GPU,
    MIXED,
    ON_STREAMS,     /* as ON_GPU, but every call that blocks takes the streams executor */
    BY_POLICY,      /* UNPLACED, on a machine with a GPU; without, that is ON_CPU over again */
    ON_THIS_THREAD, /* for the tasks of tasks.h */
    WHERE_POSSIBLE  /* MIXED with a GPU, or else ON_CPU */
};

/* A test's body takes no arguments; the harness places its tasks and cleans up after it. */
struct test {
    const char *name;
    void (*body)(void);
    enum where where;
};

// clang-format off
#define TEST(body) {#body, body, UNPLACED}
#define CPU_TEST(body) {#body, body, ON_CPU}
#define GPU_TEST(body) {#body, body, ON_GPU}
#define STREAMS_TEST(body) {#body " (streams)", body, ON_STREAMS}
#define INLINE_TEST(body) {#body " (inline)", body, ON_THIS_THREAD}
#define ON_EACH_DEVICE(body) {#body " (cpu)", body, ON_CPU}, {#body " (gpu)", body, ON_GPU}, STREAMS_TEST(body)
#define EVERYWHERE(body) ON_EACH_DEVICE(body), {#body " (mixed)", body, MIXED}, {#body " (policy)", body, BY_POLICY}
// clang-format on

/* A scenario needs a process of its own, and returns its exit status. */
struct scenario {
    const char *name;
    int (*body)(void);
};

/* Both lists end with an entry of zeros. */
struct suite {
    const char *name;
    const struct test *tests;
    const struct scenario *scenarios;
};

int run_suite(const struct suite *suite);

bool gpu_is_present(void);
/* Skips a test that is about the real CUDA, or too large for its stand-in. */
void need_real_cuda(void);
bool is_real_cuda(void);

enum where current_placement(void);
bool placement_has_gpu(void);

/* Memory that is freed when the test ends, and any other clean-up for then. */
void *test_memory(size_t bytes);
void on_test_end(void (*clean_up)(void *), void *argument);

/* Runs a step of a long test, and then the clean-ups that it asked for. */
void run_step(void (*step)(void));

/* Seeded anew for each test. */
uint64_t random_below(uint64_t bound);
double random_uniform(void);

void set_number(const char *key, int64_t value);

/* 0 leaves the tiles to the library. */
void use_tile(int64_t tile);

/* What the test is doing, for the message if it fails. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct tally {
    int64_t cpu, gpu;
};

struct tally tasks_so_far(void);

/* Since `before`, `count` tasks have run, on the devices that the test was placed on. */
void assert_tasks(struct tally before, int64_t count);

/* The same for any positive count. */
void assert_ran_as_placed(struct tally before);

#define assert_success(call) assert_status(call, 0)
#define assert_status(call, expected) check_status(call, expected, #call, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_below(value, bound) check_below(value, bound, #value, __FILE__, __LINE__)

#define assert_refused(call, status, cause)                                                        \
    (assert_status(call, status), assert_contains(tegula_last_error(), cause))

void check_status(int status, int expected, const char *call, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_below(double value, double bound, const char *what, const char *file, int line);

#define FOR_LETTERS(letter, letters)                                                               \
    for (const char *letter##_at = (letters), *letter##_go = ""; *letter##_at;                     \
         letter##_at++, letter##_go = "")                                                          \
        for (const char(letter) = *letter##_at; letter##_go; letter##_go = NULL)
#define FOR_PRECISIONS(p) FOR_LETTERS(p, precisions_to_test())

/* All four, unless TEGULA_TEST_PRECISIONS has fewer. */
const char *precisions_to_test(void);

#endif
