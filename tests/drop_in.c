/* The LAPACK drop-in, judged by LAPACK's own test programs. TEGULA_DROP_IN names the library. */
#include "tests/support/processes.h"

#include <ctype.h>

#define PRELOADED "LD_PRELOAD=$TEGULA_DROP_IN "
#define EVERYTHING "TEGULA_LAPACK_MIN=0 TEGULA_TILE=8 TEGULA_VERBOSE=1 " PRELOADED

/* Sets $T to the folder with the test programs. */
#define IN_FOLDER(name) "T=$(echo /usr/lib/*/" name "); "

/* A sanitizer's runtime cannot be preloaded into those programs. */
static void need_programs(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    if (!getenv("TEGULA_DROP_IN") ||
        shell("ls /usr/lib/*/lapack/xlintstd /usr/lib/*/blas/xblat3d").status != 0)
        skip();
}

static void assert_took(const char *log, char p, const char *const names[])
{
    for (; *names; names++) {
        char line[32];
        snprintf(line, sizeof line, "tegula: %c%s ", p, *names);
        assert_contains(log, line);
    }
}

/* A few sizes, and the paths that call our routines. */
static void write_lapack_input(char p)
{
    char text[512];
    snprintf(text, sizeof text,
             "subset\n3\n0 3 19\n3\n0 3 19\n1\n2\n1\n3\n1\n1\n50\n30.0\nT\nT\nT\n"
             "%cGE 11\n%cPO 9\n%cTR 18\n%cQR 8\n%cLQ 8\n%cLS 6\n",
             p, p, p, p, p, p);
    write_text("in", text);
}

static void lapacks_tests_pass(void)
{
    need_programs();
    FOR_PRECISIONS(p) {
        const char letter = (char)tolower(p);
        const bool real = p == 'S' || p == 'D';
        write_lapack_input(p);
        const struct result r =
            shell(IN_FOLDER("lapack") "$T/xlintst%c <in >theirs && " EVERYTHING
                                      "$T/xlintst%c <in >ours && grep -q 'End of tests' ours && "
                                      "diff <(grep -i 'fail\\|passed' theirs) <(grep -i "
                                      "'fail\\|passed' ours) >&2",
                  letter, letter);
        assert_exits(r, 0);
        assert_took(r.err, letter,
                    (const char *[]){"getrf", "getrs", "gesv", "getri", "potrf", "potrs", "posv",
                                     "potri", "trtri", "geqrf", "gelqf", "gels",
                                     real ? "ormqr" : "unmqr", real ? "orglq" : "unglq", NULL});
    }
}

static void the_blass_tests_pass(void)
{
    need_programs();
    FOR_LETTERS(p, "sdcz") {
        const struct result r =
            shell(IN_FOLDER("blas") "sed '9s/^[0-9]*/2/; 10s/.*/0 9/' $T/%cblat3.in | " EVERYTHING
                                    "$T/xblat3%c && cat %cblat3.out",
                  p, p, p);
        assert_exits(r, 0);
        assert_contains(r.out, "END OF TESTS");
        assert_true(!strstr(r.out, "FAIL") && !strstr(r.out, "*****"));
        assert_took(r.err, p,
                    (const char *[]){"gemm", "symm", "syrk", "syr2k", "trmm", "trsm", NULL});
    }
}

static void what_is_left_to_the_system(void)
{
    static const char *const run = IN_FOLDER(
        "blas") "sed '9s/^[0-9]*/1/; 10s/.*/9/' $T/dblat3.in | TEGULA_VERBOSE=1 %s " PRELOADED
                "$T/xblat3d && ! grep FAIL dblat3.out";
    need_programs();
    const struct result small = shell(run, ""),
                        starved = shell(
                            run, "TEGULA_LAPACK_MIN=0 TEGULA_TILE=8 TEGULA_CPUS=0 TEGULA_GPUS=0"),
                        mistaken = shell(run, "TEGULA_LAPACK_MIN=big");
    assert_true(small.status == 0 && starved.status == 0 && mistaken.status == 0);
    assert_string_equal(small.err, "");
    assert_contains(starved.err, "dgemm_ is left to the system");
    assert_contains(mistaken.err, "TEGULA_LAPACK_MIN");
}

static const struct test tests[] = {
    TEST(lapacks_tests_pass), TEST(the_blass_tests_pass), TEST(what_is_left_to_the_system), {0}};

const struct suite drop_in_suite = {"drop_in", tests, NULL};
