#include "tests/support/files.h"

#include "tests/support/wrappers.h"

void assert_reads(const char *path, int64_t rows, int64_t cols, const double complex expected[])
{
    struct dense a;
    struct problem problem;
    if (!read_matrix(path, (struct table_options){0}, &a, &problem))
        fail_msg("%s", problem.text);
    assert_true(a.rows == rows && a.cols == cols);
    for (int64_t k = 0; k < rows * cols; k++)
        assert_below(cabs(dense_get(&a, k / cols, k % cols) - expected[k]), 1e-300);
    dense_free(&a);
}

void assert_rejects(const char *path, int status, const char *cause)
{
    struct dense a;
    struct problem problem;
    if (read_matrix(path, (struct table_options){0}, &a, &problem))
        fail_msg("it is read, and not refused with: %s", cause);
    assert_contains(problem.text, path);
    assert_contains(problem.text, cause);
    assert_int_equal(problem.status, status);
}

static size_t mutate(char *bytes, size_t count, size_t capacity)
{
    static const char *const words[] = {"-1",         "0",     "9223372036854775807",
                                        "4294967296", "1e999", "nan",
                                        "\r",         "\n",    " ",
                                        "%",          "(",     ")",
                                        ",",          "'",     "D",
                                        "c16",        ";",     "\"",
                                        "\t",         "j",     "#",
                                        "hermitian"};
    const size_t at = random_below(count + 1);
    const char *word = words[random_below(COUNT_OF(words))];
    const size_t change = random_below(8), length = change < 3 ? strlen(word) : 0;
    const size_t removed = change == 7   ? count - at
                           : change == 0 ? 0
                                         : random_below(1 + (count - at < 3 ? count - at : 3));
    if (change == 3 || change == 4 || count + length > capacity) {
        bytes[at % capacity] = (char)random_below(256);
        return count;
    }
    memmove(bytes + at + length, bytes + at + removed, count - at - removed);
    for (size_t k = 0; k < length; k++)
        bytes[at + k] = word[k];
    return count + length - removed;
}

/* With so little, a size that has mutated costs no time. */
static bool is_fuzzing;
WRAPPER(double, available_memory, void)
{
    return is_fuzzing ? 1e6 : ORIGINAL(available_memory)();
}

void fuzz(const char *name, const char *seed, size_t size, long rounds)
{
    const char *wanted = getenv("TEGULA_FUZZ_ROUNDS"), *path = scratch_path(name);
    char *bytes = test_memory(size + 128);
    long refused = 0;
    rounds = wanted ? strtol(wanted, NULL, 10) : rounds;
    is_fuzzing = true;
    for (long round = 0; round < rounds; round++) {
        size_t count = size;
        memcpy(bytes, seed, size);
        for (uint64_t changes = 1 + random_below(3); changes > 0; changes--)
            count = mutate(bytes, count, size + 128);
        remove(path); /* some file systems flush a file that is truncated */
        FILE *file = fopen(path, "we");
        assert_true(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
        struct matrix a = {.stays_sparse = round % 2 ? always_sparse : NULL};
        struct problem problem;
        const bool read = read_any_matrix(path, &a, &problem);
        assert_true(read ? (a.dense.values || a.sparse.starts) && a.dense.rows >= 0 &&
                               a.dense.cols >= 0
                         : problem.status >= BAD_INPUT && strstr(problem.text, path));
        refused += !read;
        matrix_free(&a);
    }
    is_fuzzing = false;
    assert_in_range(refused, rounds / 100, rounds);
}
