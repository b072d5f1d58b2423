/* Files in a scratch folder, and programs run there. */
#ifndef TEGULA_TESTS_SUPPORT_PROCESSES_H
#define TEGULA_TESTS_SUPPORT_PROCESSES_H

#include "tests/support/harness.h"

/* The path of a file in the test's own folder, which is removed when the test ends. */
const char *scratch_path(const char *name);

const char *write_bytes(const char *name, const void *bytes, size_t count);
const char *write_text(const char *name, const char *text);

/* NULL if there is no such file. The bytes are followed by a zero; `count` may be NULL. */
char *read_bytes(const char *name, size_t *count);

struct result {
    int status; /* 128 + N after signal N */
    const char *out, *err;
};

/* Runs a shell command in the scratch folder. `scenario NAME` there runs one of the scenarios. */
struct result shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define assert_exits(result, expected) check_exit(result, expected, __FILE__, __LINE__)
void check_exit(struct result result, int expected, const char *file, int line);

/* With that status and cause, and nothing on its standard output. */
void assert_fails(struct result r, int status, const char *cause);

/* The number after `"key": ` in JSON text. */
double json_number(const char *text, const char *key);

/* For scenarios, which cannot use cmocka's assertions. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not so: %s (%s)\n", __FILE__, __LINE__, #condition,            \
                    tegula_last_error());                                                          \
            return 1;                                                                              \
        }                                                                                          \
    } while (0)

/* Solves a small system on tiles, with the right answer or false. Any thread or process may call
 * it. */
bool solves_a_system(int64_t n);

/* Before a command whose tasks are counted, since the tests may run with emulation forced. */
#define NATIVE "TEGULA_EMULATION=off "

#endif
