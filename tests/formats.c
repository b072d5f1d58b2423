/* The file readers and writers. */
#include "cli/numbers.h"
#include "tests/support/files.h"

#include <math.h>

#define BANNER "%%MatrixMarket matrix "

static const char *write_npy(int version, const char *header, const void *data, size_t bytes)
{
    const size_t prefix = version == 1 ? 10 : 12, length = strlen(header);
    char *file = test_memory(prefix + length + bytes + 1);
    snprintf(file, prefix, "%s%c", NPY_MAGIC, version);
    file[8] = (char)length;
    snprintf(file + prefix, length + 1, "%s", header);
    memcpy(file + prefix + length, data, bytes);
    return write_bytes("a.npy", file, prefix + length + bytes);
}

static const struct {
    const char *text;
    double complex entries[4];
} sound[] = {
    {BANNER "coordinate real general\n2 2 4\n1 2 1.5\n2 1 -2\n1 2 1\n2 2 1e1\n", {0, 2.5, -2, 10}},
    {BANNER "coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 4\n", {3, 4, 4, 0}},
    {BANNER "coordinate pattern symmetric\n2 2 1\n1 2\n", {0, 1, 1, 0}},
    {BANNER "coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 2 3\n",
     {1, 2 - 3 * I, 2 + 3 * I, 0}},
    {BANNER "coordinate complex symmetric\n2 2 1\n2 1 2 3\n", {0, 2 + 3 * I, 2 + 3 * I, 0}},
    {BANNER "coordinate complex skew-symmetric\n2 2 1\n2 1 2 3\n", {0, -2 - 3 * I, 2 + 3 * I, 0}},
    {BANNER "array real general\n2 2\n1\n2\n3\n4\n", {1, 3, 2, 4}},
    {BANNER "array real symmetric\n2 2\n1\n2\n3\n", {1, 2, 2, 3}},
    {BANNER "array integer skew-symmetric\n2 2\n5\n", {0, -5, 5, 0}},
    {BANNER "array complex hermitian\n2 2\n1 0\n2 1\n3 0\n", {1, 2 - I, 2 + I, 3}},
    /* Both triangles. */
    {BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", {0, 1, 1, 0}},
    {BANNER "coordinate pattern symmetric\n2 2 2\n1 2\n2 1\n", {0, 1, 1, 0}},
    {BANNER "coordinate real symmetric\n2 2 3\n2 1 1\n1 2 3\n2 1 2\n", {0, 3, 3, 0}},
    {BANNER "coordinate real skew-symmetric\n2 2 2\n2 1 1\n1 2 -1\n", {0, -1, 1, 0}},
    {BANNER "coordinate complex hermitian\n2 2 2\n1 2 2 -3\n2 1 2 3\n",
     {0, 2 - 3 * I, 2 + 3 * I, 0}},
    {BANNER "array real general\n2 2\n0.125-119\n0.5+101\n-.5D+101\n1.-001\n",
     {1.25e-120, -5e100, 5e100, 0.1}},
    /* As people save them. */
    {"\xEF\xBB\xBF" BANNER "array real general\r\n2 2\r\n1\r\n2\r\n3\r\n4", {1, 3, 2, 4}},
    {BANNER "array real general\r2 2\r1\r2\r3\r4\r", {1, 3, 2, 4}},
    {"\n% mine\n  %%MATRIXMARKET Matrix\tCoordinate REAL General \n%\n\n\t2\t2 2\n\n% next\n "
     "1\t1\t+1.5D+1 % so\n2 2 .25d-0\n\n",
     {15, 0, 0, 0.25}},
};

/* A file that stays sparse gives the same. */
static void assert_reads_sparse(const char *path, const double complex expected[4])
{
    struct matrix a = {.stays_sparse = always_sparse};
    struct problem problem;
    assert_true(read_any_matrix(path, &a, &problem) && a.sparse.starts && !a.dense.values);
    assert_true(write_any_matrix(scratch_path("again.mtx"), &a, &problem));
    assert_reads(scratch_path("again.mtx"), 2, 2, expected);
    assert_contains(read_bytes("again.mtx", NULL), "coordinate");
    matrix_free(&a);
}

static void matrix_market_kinds(void)
{
    for (int c = 0; c < COUNT_OF(sound); c++) {
        describe("case %d", c);
        assert_reads(write_text("a.mtx", sound[c].text), 2, 2, sound[c].entries);
        if (strstr(sound[c].text, "oordinate"))
            assert_reads_sparse(scratch_path("a.mtx"), sound[c].entries);
    }
    assert_exits(shell("gzip a.mtx && head -c 60 a.mtx.gz >cut.mtx.gz"), 0);
    assert_reads(scratch_path("a.mtx.gz"), 2, 2, sound[COUNT_OF(sound) - 1].entries);
    assert_rejects(scratch_path("cut.mtx.gz"), BAD_INPUT, "cut short");
    assert_reads(write_text("v.mtx", "%%MatrixMarket vector coordinate real general\n2 1\n2 7\n"),
                 2, 1, (double complex[]){0, 7});
    assert_reads(
        write_text("v.mtx", "%%MatrixMarket vector coordinate real general\n3\n1 4\n3 6\n2 5\n"), 3,
        1, (double complex[]){4, 5, 6});
}

/* Half of them lie as near to the middle between two doubles as their digits allow. */
static void numbers_are_rounded_as_by_strtod(void)
{
    static const char *const odd[] = {"",    "-",     ".",   "e5",    "1e",
                                      "1e+", "1.2.3", "--1", "1e5.0", "1 "};
    double value = 0;
    for (int k = 0; k < 300000; k++) {
        char word[64];
        const double x = random_uniform() * pow(10, (double)random_below(50) - 25);
        snprintf(word, sizeof word, k % 3 ? "%.*Le" : "%.*Lg", 13 + (int)random_below(7),
                 k % 2 ? x : ((long double)x + nextafter(x, 1e99)) / 2);
        assert_true(parse_real(word, &value) && value == strtod(word, NULL));
    }
    assert_true(parse_real("-0", &value) && signbit(value) &&
                parse_real("9007199254740993", &value) && value == 0x1p53);
    for (int k = 0; k < COUNT_OF(odd); k++)
        assert_false(parse_real(odd[k], &value));
}

static void matrix_market_mistakes(void)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"1 2 3\n", "line 1: no %%MatrixMarket banner"},
        {"\xFF\xFE%", "UTF-16"},
        {BANNER "array real\n", "line 1: the banner names no symmetry"},
        {BANNER "array quaternion general\n", "line 1: unknown field \"quaternion\""},
        {BANNER "array pattern general\n", "line 1: an array cannot"},
        {BANNER "array real general\n% only\n", "line 2: the file ends before"},
        {BANNER "array real general\n-1 2\n", "line 2: the number of rows -1 is negative"},
        {BANNER "array real general\n99999999999999999999 2\n",
         "line 2: the number of rows 99999999999999999999 is out"},
        {BANNER "array real symmetric\n3 2\n", "line 2: a matrix with a symmetry must be square"},
        {BANNER "array real general\n2 1\n1\n", "line 3: the file ends after 1 of its 2 entries"},
        {BANNER "array real general\n1 1\n1\n2\n", "line 4: more entries than the 1"},
        {BANNER "array real general\r\n1 1\r\n1,5\r\n",
         "line 3: the value \"1,5\" is not a number"},
        {BANNER "array real general\n1 1\n1 2\n", "line 3: unexpected \"2\""},
        {BANNER "array integer general\n1 1\n1.5\n", "line 3: the value \"1.5\" is not whole"},
        {BANNER "array complex general\n1 1\n1\n", "line 3: the imaginary part is missing"},
        {BANNER "coordinate real general\n2 2 1\n3 1 1\n",
         "line 3: the row index 3 is out of the range 1 to 2"},
        {BANNER "coordinate real general\n2 2 1\n1 0 1\n", "line 3: the column index 0 is out"},
        {BANNER "coordinate real general\n2 2 1\n1.5 1 1\n",
         "line 3: the row index \"1.5\" is not a whole number"},
        {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n",
         "line 3: a skew-symmetric matrix must have zeros"},
        {BANNER "coordinate complex hermitian\n2 2 1\n1 1 1 1\n",
         "line 3: a Hermitian matrix must have a real diagonal"},
        {BANNER "coordinate real symmetric\n2 2 3\n2 1 0\n1 2 1\n1 1 1\n",
         "line 4: entry (1, 2) does not mirror entry (2, 1)"},
        {BANNER "coordinate complex hermitian\n2 2 2\n1 2 2 3\n2 1 2 3\n",
         "line 4: entry (2, 1) does not mirror"},
        {BANNER "coordinate real general\n2 2\n1 1 1\n",
         "line 2: the number of entries is missing"},
        {BANNER "array real general\n1 1\n1.5-2\n", "is not a number"},
        {BANNER "array real general\n1 1\n1.5e1-200\n", "is not a number"},
    };
    for (int c = 0; c < COUNT_OF(cases); c++)
        assert_rejects(write_text("a.mtx", cases[c][0]), BAD_INPUT, cases[c][1]);
    assert_rejects(write_text("a.mtx", BANNER "coordinate real general\n3000000 3000000 0\n"),
                   NO_RESOURCES, "line 2: a dense 3000000 x 3000000 matrix needs");
    assert_rejects(write_bytes("a.mtx", "%\n1\0 2\n", 7), BAD_INPUT, "line 2: a zero byte");
    assert_rejects(scratch_path("none.mtx"), BAD_INPUT, "No such file");
    assert_rejects(scratch_path("."), BAD_INPUT, "directory");
}

static void npy_kinds(void)
{
    static const struct {
        const char *type, *bytes;
        size_t count;
        double complex entries[2];
    } cases[] = {
        {"<f8", "\0\0\0\0\0\0\xF8\x3F\0\0\0\0\0\0\0\xC0", 16, {1.5, -2}},
        {">f4", "\x3F\xC0\0\0\xC0\0\0\0", 8, {1.5, -2}},
        {"<f2", "\0\x3E\x01\x80", 4, {1.5, -0x1p-24}},
        {">c8", "\x3F\xC0\0\0\xC0\0\0\0\0\0\0\0\x3F\x80\0\0", 16, {1.5 - 2 * I, I}},
        {"<i8", "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\1\0\0\0", 16, {-2, 0x1p32}},
        {">i2", "\xFF\xFE\1\0", 4, {-2, 256}},
        {"<u4", "\xFF\xFF\xFF\xFF\1\0\0\0", 8, {4294967295.0, 1}},
        {"|i1", "\x80\x7F", 2, {-128, 127}},
        {"|b1", "\1\0", 2, {1, 0}},
    };
    char header[128];
    for (int c = 0; c < COUNT_OF(cases); c++) {
        snprintf(header, sizeof header,
                 "{'descr': '%s', 'fortran_order': False, 'shape': (2,), }\n", cases[c].type);
        assert_reads(write_npy(1 + c % 3, header, cases[c].bytes, cases[c].count), 2, 1,
                     cases[c].entries);
    }
    assert_reads(write_npy(1, "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3)}",
                           "\1\2\3\4\5\6", 6),
                 2, 3, (double complex[]){1, 2, 3, 4, 5, 6});
    assert_reads(write_npy(1, "{\"shape\":(2L,3L),\"fortran_order\":True,\"descr\":\"u1\"}",
                           "\1\2\3\4\5\6", 6),
                 2, 3, (double complex[]){1, 3, 5, 2, 4, 6});
}

static void npy_mistakes(void)
{
    static const char *const cases[][2] = {
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (5,)}",
         "ends after 4 of its 5 entries"},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (3,)}", "more data than the 3 entries"},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2, 2)}", "3 dimensions"},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': ()}", "0 dimensions"},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (-4,)}", "not a list of sizes"},
        {"{'descr': '|u1', 'fortran_order': 2, 'shape': (4,)}", "neither True nor False"},
        {"{'descr': '|O', 'fortran_order': False, 'shape': (4,)}", "type 'O' is not supported"},
        {"{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,)}", "structured"},
        {"{'descr': '|u1', 'shape': (4,)}", "no 'fortran_order'"},
    };
    for (int c = 0; c < COUNT_OF(cases); c++)
        assert_rejects(write_npy(1, cases[c][0], "1234", 4), BAD_INPUT, cases[c][1]);
    assert_rejects(write_npy(9, "", "", 0), BAD_INPUT, "version 9");
    assert_rejects(write_text("a.npy", NPY_MAGIC "\1"), BAD_INPUT, "ends inside");
    assert_rejects(
        write_npy(1, "{'descr': '<f8', 'fortran_order': True, 'shape': (4000000, 4000000)}", "", 0),
        NO_RESOURCES, "needs");
}

static void files_keep_every_bit(void)
{
    static const char *const names[] = {"a.mtx", "a.mtx.gz", "a.NPY"};
    struct problem problem;
    for (int k = 0; k < 2 * COUNT_OF(names); k++) {
        struct dense a = {.rows = 300, .cols = 70, .is_complex = k % 2},
                     b; /* longer than the reader's buffer */
        assert_true(dense_allocate(&a, &problem));
        const int64_t count = a.rows * a.cols * dense_parts(&a);
        for (int64_t e = 0; e < count; e++)
            a.values[e] = ldexp(random_uniform(), (int)random_below(2120) - 1100);
        assert_true(write_matrix(scratch_path(names[k / 2]), &a, &problem));
        assert_true(
            read_matrix(scratch_path(names[k / 2]), (struct table_options){0}, &b, &problem));
        assert_true(b.rows == a.rows && b.cols == a.cols && b.is_complex == a.is_complex);
        assert_memory_equal(a.values, b.values, (size_t)count * sizeof(double));
        dense_free(&a);
        dense_free(&b);
    }
}

static void fuzzed_files(void)
{
    size_t size = 0;
    write_npy(1, "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }", "0123456789abcdef",
              16);
    const char *npy = read_bytes("a.npy", &size);
    fuzz("a.npy", npy, size, 2000);
    for (int k = 0; k < COUNT_OF(sound); k++)
        fuzz("a.mtx", sound[k].text, strlen(sound[k].text), 300);
}

static const struct test tests[] = {
    TEST(matrix_market_kinds),
    TEST(matrix_market_mistakes),
    TEST(numbers_are_rounded_as_by_strtod),
    TEST(npy_kinds),
    TEST(npy_mistakes),
    TEST(files_keep_every_bit),
    TEST(fuzzed_files),
    {0},
};

const struct suite formats_suite = {"formats", tests, NULL};
