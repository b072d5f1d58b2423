/* Tables of text, the files of several arrays, and the standard streams. python/tests has those
 * that NumPy and SciPy write and read. */
#include "tests/support/files.h"

static const double complex CLEAN[] = {1.5, -2, 3, 4, 0.25, 6000};

static const char *const saved[] = {
    "1.5,-2,3\n4,0.25,6000\n",
    "1.5, -2, 3\r\n4,\t.25 ,6e3",
    "\357\273\2771,5;-2;3\r4;0,25;6000\r",
    "1,5;\u22122;3\n4;25E\u221202;6000\n",
    "sep=;\n1.5;-2;3;\n4;0.25;6000;\n",
    "1.5\t-2\t3\n4\t0.25\t6000\n",
    "1,5\t-2\t3\n4\t0,25\t6,0E+03\n",
    "   1.5000000e+00  -2.0D0 3\n  4   0.25  6000  \n",
    "\"1.5\",\"-2\",\"3\"\n\"4\",\"0.25\",\"6000\"\n",
    "\"1,5\",-2,3\n4,\"0,25\",6000\n",
    "a,\"b, \"\"in\"\"\nmetres\",3rd\n1.5,-2,3\n4,0.25,6000\n",
    "Stiffness; run 7, 2024,,\n,,\nx,y,z\n1.5,-2,3\n,,\n\n4,0.25,6000\n,,\n",
    "Run 7\n\n1.5 -2 3\n4 0.25 6000\n",
    "2D matrix of order 3\nx y z\n1.5 -2 3\n4 0.25 6000\n",
    "# made by savetxt\n% and by hand\n1.5 -2 3\n4 0.25 6000\n",
    "first,1.5,-2,3\nsecond,4,0.25,6000\n",
    "day;x;y;z\n31.12.2024;1,5;-2;3\n2025-01-01;4;0,25;6000\n",
    ",0,1,2\n0,1.5,-2,3\n1,4,0.25,6000\n",
    ",x,y,z\n7,1.5,-2,3\nb,4,0.25,6000\n",
    "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,0.25,6000\n",
    "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3\n\"2\" 4 0.25 6000\n",
    "ID,x,y,z\n17,1.5,-2,3\n18,4,0.25,6000\n",
    ";;;\n;Title;;\n;1,5;-2;3\n;4;0,25;6000\n",
    "\u03B20,\u03B21,\u03B22\n1.5,-2,3\n4,0.25,6000\n",
    "\u53D8\u91CF1,_c1,_c2\n1.5,-2,3\n4,0.25,6000\n",
    "1u,1.5,-2,3\n2020-01,4,0.25,6000\n",
    ",101,205,307\n101,1.5,-2,3\n205,4,0.25,6000\n",
    "index,0,1,2\n0,1.5,-2,3\n1,4,0.25,6000\n",
    ",name,a,b,c\n0,a,1.5,-2,3\n1,b,4,0.25,6000\n",
    "Messung \xE4\xF6\n\xE4,1.5,-2,3\n\xC3\xB6,4,0.25,6000\n",
};

static void need_libraries(void)
{
#if !defined HAVE_LIBCSV || !defined HAVE_LIBZIP
    skip();
#endif
}

static void tables_as_they_are_saved(void)
{
    need_libraries();
    for (int k = 0; k < COUNT_OF(saved); k++) {
        describe("table %d", k);
        assert_reads(write_text("a.csv", saved[k]), 2, 3, CLEAN);
    }
    assert_reads(write_text("b.txt", "b\n1.5\n-2\n3\n"), 3, 1, CLEAN);
    assert_reads(write_text("b", "1,5;\n-2;\n3;\n"), 3, 1, CLEAN);
    assert_reads(write_text("z.txt", "1 2\n (1e+0-2e-1j) 3i\n"), 2, 2,
                 (double complex[]){1, 2, 1 - 0.2 * I, 3 * I});
}

static void tables_that_are_wrong_or_ambiguous(void)
{
    need_libraries();
    static const char *const cases[][2] = {
        {"1,2,3\n4,,6\n", "line 2: column 2 is empty"},
        {"1,2,3\n4,5\n", "line 2: column 3 is empty"},
        {"1,2,3\n,5,6\n", "line 2: column 1 is empty"},
        {",7,3\n4,5,6\n", "line 2: \"4\" in column 1 stands under a word or an empty cell"},
        {"1,2,\n4,5,6\n", "line 2: it has 3 columns, but line 1 has 2"},
        {"1\t\t3\n4\t5\t6\n", "line 1: column 2 is empty"},
        {"1.0x,2\n3,4\n", "line 1: \"1.0x\" in column 1 is not a number"},
        {"one,2\n3,4\n", "line 2: \"3\" in column 1 stands under a word"},
        {"1,two\n3,4\n", "line 1: \"two\" in column 2"},
        {"NA\n1\n", "line 1: \"NA\""},
        {"#N/A,1\n1,2\n", "line 1: \"#N/A\""},
        {"5%,1\n6%,2\n", "line 1: \"5%\""},
        {"1,2\n3,4\nSource: us\n", "line 3: \"Source: us\""},
        {"1.234,5;1\n", "\"1.234,5\" in column 1"},
        {"1,5;2\n3;1.25\n", "line 2: \"1.25\" and line 1's \"1,5\" mix points and commas"},
        {"1;2\n\n1.234;5\n", "line 3: \"1.234\" may have decimals or thousands"},
        {"\"1,234\",5\n", "line 1: \"1,234\" may have"},
        {"1,5\n2,05\n", "line 2: \"05\" in column 2 may belong to the number before it"},
        {"1;2\n#N/D;4\n5;6\n", "line 2: \"#N/D\" in column 1"},
        {"1;2\n########;4\n5;6\n", "line 2: \"########\" in column 1"},
        {"5 kg,2\n6 kg,5\n", "line 1: \"5 kg\" in column 1"},
        {"1.5 kN\n2.5\n3\n", "line 1: \"kN\" in column 2"},
        {"   1.0e+03 *\n\n 1.5 2.5\n 3.5 4.5\n", "a common factor"},
        {"1 000\n2 500\n", "line 1: \"000\" in column 2"},
        {"1e400,1\n2,3\n", "too large for double precision"},
        {"1,2\n3,\u03B2\n", "\"\u03B2\" in column 2"},
        {"1\n2,5\n", "decimal commas need semicolons"},
        {"1,2\n\"3,4\n", "a quote is never closed"},
        {"x,y\n", "no row of numbers"},
        {"\n", "the file is empty"},
        {"\xFF\xFE"
         "1",
         "UTF-16"},
        {"# Created by Octave 7\n1 2\n", "-v7"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++)
        assert_rejects(write_text("a.csv", cases[k][0]), BAD_INPUT, cases[k][1]);
    assert_rejects(write_text("a.mtx", "2 2 1\n1 1 5\n"), BAD_INPUT, "banner");
}

static void an_option_settles_two_readings(void)
{
    need_libraries();
    static const char *const cases[][3] = {
        {"V1 V2\n1 4.5 1.5\n2 1.5 3.5\n", "--skip-columns 1", "4.5,1.5\n1.5,3.5\n"},
        {"name,2020,2021\na,1.5,2\n", "--skip-rows 1", "1.5,2\n"},
        {"0,1\n1.5,2.5\n0.5,3\n", "--skip-rows 1", "1.5,2.5\n0.5,3\n"},
        {"0,1\n2.5,3\n", "--skip-rows 0", "0.0,1\n2.5,3\n"},
        {"1,5\n2,5\n3,5\n", "--skip-columns 0", "1.0,5\n2,5\n3,5\n"}};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        assert_rejects(write_text("a.csv", cases[k][0]), BAD_INPUT, cases[k][1]);
        assert_string_equal(
            shell("tegula convert a.csv b.csv %s && tegula convert b.csv -:csv", cases[k][1]).out,
            cases[k][2]);
    }
}

static void the_command_says_what_it_took_for_labels(void)
{
    need_libraries();
    write_text("a.csv", ",age,% urban\nage,1,0.5\n% urban,0.5,1\n");
    const struct result r = shell("tegula convert a.csv -:csv");
    assert_string_equal(r.out, "1,0.5\n0.5,1\n");
    assert_string_equal(r.err, "tegula: a.csv: took line 1 and column 1 for labels\n");
    assert_reads(write_text("b.csv", ",y\n4,1.5\n7,-2\n"), 2, 1, CLEAN);
}

static const char *const archives[] = {"npz",
#ifdef HAVE_MATIO
                                       "mat"
#endif
};

static void an_array_joins_the_others(void)
{
    need_libraries();
    write_text("a.csv", "1.5,-2,3\n4,0.25,6000\n");
    write_text("b.csv", "1+2j\n");
    for (int k = 0; k < COUNT_OF(archives); k++) {
        const char *e = archives[k];
        assert_exits(shell("tegula convert b.csv f.%s:A && tegula convert f.%s f.%s:b && tegula "
                           "convert a.csv f.%s:A",
                           e, e, e, e),
                     0);
        assert_string_equal(
            shell("tegula convert f.%s:A -:csv && gzip <f.%s | tegula convert -:b -:csv", e, e).out,
            "1.5,-2,3\n4,0.25,6000\n1+2j\n");
        assert_fails(shell("tegula solve f.%s", e), BAD_INPUT, "pick one with FILE:NAME");
        assert_fails(shell("tegula solve f.%s:c", e), BAD_INPUT, "no array \"c\", only: ");
        assert_fails(shell("cp a.csv g.%s && tegula convert b.csv g.%s:b", e, e), BAD_INPUT,
                     "should join");
        assert_fails(shell("tegula svd a.csv --left f.%s --right f.%s:V", e, e), BAD_INPUT,
                     "same file");
        assert_fails(
            shell("seq 9000 >long.txt && ulimit -f 8 && tegula convert long.txt f.%s:c", e),
            NO_RESOURCES, "too large");
        assert_fails(
            shell("tegula convert long.txt c.%s && head -c 9000 c.%s | tegula convert - -", e, e),
            BAD_INPUT, "cut short");
        assert_string_equal(
            shell("cmp a.csv g.%s && tegula convert f.%s:b -:txt && ls f.%s?*", e, e, e).out,
            "1+2j\n");
    }
    assert_fails(shell("tegula solve a.csv:A"), BAD_INPUT, "only .npz and .mat");
    assert_fails(shell("tegula convert a.csv x.csv:A"), BAD_INPUT, "a colon");
    assert_exits(shell("cp a.csv 12:30.csv && tegula convert 12:30.csv 12:31.csv"), 0);
}

static void a_pipe_and_a_row(void)
{
    need_libraries();
    write_text("a.csv", "2,0\n0,4\n");
    const struct result r = shell("echo 1 2 | tegula solve a.csv - -o - --precision s");
    assert_string_equal(r.out, "%%MatrixMarket matrix array real general\n2 1\n0.5\n0.5\n");
    assert_contains(r.err, "single precision");
    assert_fails(shell("tegula solve - - <a.csv"), BAD_INPUT, "only one");
    assert_fails(shell("tegula convert a.csv - >/dev/full"), NO_RESOURCES, "standard output");
}

static void fuzzed_tables_and_archives(void)
{
    need_libraries();
    size_t size = 0;
    write_text("s.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n3 3 1\n");
    assert_exits(shell("tegula convert s.mtx s.npz"), 0);
    const char *sparse = read_bytes("s.npz", &size);
    fuzz("a.npz", sparse, size, 1000);
    for (int k = 0; k < COUNT_OF(saved); k++)
        fuzz("a.csv", saved[k], strlen(saved[k]), 300);
}

static const struct test tests[] = {
    TEST(tables_as_they_are_saved),       TEST(tables_that_are_wrong_or_ambiguous),
    TEST(an_option_settles_two_readings), TEST(the_command_says_what_it_took_for_labels),
    TEST(an_array_joins_the_others),      TEST(a_pipe_and_a_row),
    TEST(fuzzed_tables_and_archives),     {0}};

const struct suite data_files_suite = {"data_files", tests, NULL};
