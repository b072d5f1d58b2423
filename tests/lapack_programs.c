/* The drop-in, judged by the test programs of LAPACK and the BLAS. */
#include "tests/drop_in.h"

#include <ctype.h>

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
             "%cGE 11\n%cPO 9\n%cTR 18\n%cQR 8\n%cLQ 8\n%cLS 6\n%cPS 9\n%cQP 6\n%cSY %d\n%s",
             p, p, p, p, p, p, p, p, p, 10 + (p == 'C' || p == 'Z'),
             p == 'C'   ? "CHE 10\n"
             : p == 'Z' ? "ZHE 10\n"
                        : "");
    write_text("in", text);
}

/* LAPACK's programs are slow, so they take two unless others are asked for. */
static const char *lapacks_precisions(void)
{
    return getenv("TEGULA_TEST_PRECISIONS") ? precisions_to_test() : "DC";
}

static void lapacks_tests_pass(void)
{
    need_programs();
    FOR_LETTERS(p, lapacks_precisions()) {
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
                    (const char *[]){"getrf",
                                     "getrs",
                                     "gesv",
                                     "getri",
                                     "potrf",
                                     "potrs",
                                     "posv",
                                     "potri",
                                     "trtri",
                                     "gecon",
                                     "pocon",
                                     "trcon",
                                     "lange",
                                     "lantr",
                                     "geqrf",
                                     "gelqf",
                                     "gels",
                                     "gelsd",
                                     "gelsy",
                                     "geqp3",
                                     "pstrf",
                                     "sytrf",
                                     real ? "sytrs" : "hetrs",
                                     real ? "sysv" : "hesv",
                                     real ? "ormqr" : "unmqr",
                                     real ? "orglq" : "unglq",
                                     NULL});
    }
}

/* With LAPACK's own inputs. Only its calls with bad arguments are left to the system. */
static void lapacks_mixed_precision_tests_pass(void)
{
    need_programs();
    FOR_LETTERS(p, "dz") {
        const char low = p == 'd' ? 's' : 'c';
        const struct result r =
            shell(IN_FOLDER("lapack") "sed '/error exits/s/^T/F/' $T/%c%ctest.in | "
                                      "TEGULA_LAPACK_MIN=0 TEGULA_VERBOSE=1 " PRELOADED
                                      "$T/xlintst%c%c 2>err >out; grep -q 'End of tests' out && ! "
                                      "grep -i fail out >&2 && "
                                      "! grep 'sv_ is left' err >&2 && grep -o '^.*sv "
                                      "n=\\|factors=single' err | sort -u >&2",
                  p, low, p, low);
        assert_exits(r, 0);
        assert_took(
            r.err, p,
            (const char *[]){p == 'd' ? "sgesv" : "cgesv", p == 'd' ? "sposv" : "cposv", NULL});
        assert_contains(r.err, "factors=single");
    }
}

/* With LAPACK's own inputs, less the tests of the routines that we leave to the system. */
static void check_eigenproblems(const char *precisions, const char *settings)
{
    need_programs();
    FOR_LETTERS(precision, precisions) {
        const char p = (char)tolower(precision);
        const bool real = p == 's' || p == 'd';
        const struct result r = shell(
            IN_FOLDER(
                "lapack") "sed '/test the LAPACK routines/s/^T/F/' $T/sep.in >sep; cp $T/%csg.in "
                          "sg; "
                          "for i in sep sg; do OPENBLAS_NUM_THREADS=1 TEGULA_LAPACK_MIN=0 "
                          "TEGULA_VERBOSE=1 %s " PRELOADED
                          "$T/xeigtst%c <$i 2>&1 >$i.out | sed -n 's/\\([eg]v.\\) "
                          "n=.*executor=\\([a-z]*\\).*/\\1 \\2/p' | "
                          "sort -u >&2; "
                          "grep -q 'End of tests' $i.out || exit; done; ! grep -i fail *.out >&2",
            p, settings, p);
        assert_exits(r, 0);
        assert_took(r.err, p,
                    (const char *[]){real ? "syevd" : "heevd", real ? "syevx" : "heevx",
                                     real ? "sygvd" : "hegvd", real ? "sygvx" : "hegvx", NULL});
        assert_true(!*settings || (strstr(r.err, "evd streams") && !strstr(r.err, "inline")));
    }
}

static void lapacks_eigenproblems_pass(void)
{
    check_eigenproblems(lapacks_precisions(), "");
}

static void lapacks_eigenproblems_pass_on_the_gpu(void)
{
    check_eigenproblems("D", "TEGULA_CPUS=0");
}

/* With LAPACK's own inputs, less those of the expert drivers. */
static void check_schur_forms(const char *precisions, const char *settings)
{
    need_programs();
    FOR_LETTERS(p, precisions) {
        const struct result r = shell(
            IN_FOLDER(
                "lapack") "cp $T/nep.in nep; sed '/^.VX/,$d' $T/%ced.in >ed; for i in nep ed; do "
                          "OPENBLAS_NUM_THREADS=1 "
                          "TEGULA_LAPACK_MIN=0 TEGULA_VERBOSE=1 %s " PRELOADED
                          "$T/xeigtst%c <$i 2>&1 >$i.out | "
                          "sed -n 's/ n=.*executor=\\([a-z]*\\).*/ \\1/p' | sort -u >&2; "
                          "grep -q 'End of tests' $i.out || exit; done; ! grep -i fail *.out >&2",
            p, settings, p);
        assert_exits(r, 0);
        assert_took(r.err, p, (const char *[]){"geev", "gees", "gehrd", "hseqr", "trsen", NULL});
        assert_true(!*settings || strstr(r.err, "geev streams"));
    }
}

static void lapacks_schur_forms_pass(void)
{
    check_schur_forms("sdcz", "");
}

static void lapacks_schur_forms_pass_on_the_gpu(void)
{
    check_schur_forms("d", "TEGULA_CPUS=0");
}

/* LAPACK's own input, less its largest sizes and the routines that we leave to the system. */
static void check_svd(const char *precisions, const char *settings)
{
    need_programs();
    FOR_LETTERS(p, precisions) {
        const struct result r = shell(
            IN_FOLDER("lapack") "sed '/test the LAPACK routines/s/^T/F/; 2s/^[0-9]*/12/; "
                                "5s/^[0-9]*/1/' $T/svd.in | OPENBLAS_NUM_THREADS=1 "
                                "TEGULA_LAPACK_MIN=0 TEGULA_VERBOSE=1 %s " PRELOADED
                                "$T/xeigtst%c 2>&1 >out | sed -n 's/\\(ges.d\\) "
                                ".*executor=\\([a-z]*\\).*/\\1 \\2/p' | sort "
                                "-u >&2; grep -q 'End of tests' out && ! grep -i fail out >&2",
            settings, p);
        assert_exits(r, 0);
        assert_took(r.err, p, (const char *[]){"gesvd", "gesdd", NULL});
        assert_true(!*settings || (strstr(r.err, "gesdd streams") && !strstr(r.err, "inline")));
    }
}

static void lapacks_svds_pass(void)
{
    check_svd("sdcz", "");
}

static void lapacks_svds_pass_on_the_gpu(void)
{
    check_svd("d", "TEGULA_CPUS=0");
}

static const char *const level_3[] = {"gemm", "symm", "syrk", "syr2k", "trmm", "trsm", NULL};

static void assert_blas_passed(struct result r)
{
    assert_exits(r, 0);
    assert_contains(r.out, "END OF TESTS");
    assert_true(!strstr(r.out, "FAIL") && !strstr(r.out, "*****"));
}

static void the_blass_tests_pass(void)
{
    need_programs();
    FOR_LETTERS(p, "sdcz") {
        const struct result r =
            shell(IN_FOLDER("blas") "sed '9s/^[0-9]*/2/; 10s/.*/0 9/' $T/%cblat3.in | " EVERYTHING
                                    "$T/xblat3%c && cat %cblat3.out",
                  p, p, p);
        assert_blas_passed(r);
        assert_took(r.err, p, level_3);
    }
}

/* In both orders. These programs need the reference BLAS beside them. */
static void the_c_blass_tests_pass(void)
{
    need_programs();
    FOR_LETTERS(p, "sdcz") {
        const struct result r =
            shell(IN_FOLDER("blas") "sed '8s/^[0-9]*/2/; 9s/.*/2 9/' $T/%cin3 | " EVERYTHING
                                    "LD_LIBRARY_PATH=$T:$LD_LIBRARY_PATH $T/x%ccblat3",
                  p, p);
        assert_blas_passed(r);
        assert_contains(r.out, "ROW-MAJOR    COMPUTATIONAL TESTS");
        assert_took(r.err, p, level_3);
    }
}

static void wide_integers_are_left_to_the_system(void)
{
    need_programs();
    const struct result r = shell(IN_FOLDER(
        "blas64") "export LD_LIBRARY_PATH=$T:$LD_LIBRARY_PATH; " EVERYTHING "$T/xdcblat3 <$T/din3");
    assert_blas_passed(r);
    assert_string_equal(r.err,
                        "tegula: all is left to the system, whose BLAS has 64-bit integers\n");
}

static const struct test tests[] = {
    TEST(lapacks_tests_pass),
    TEST(lapacks_eigenproblems_pass),
    GPU_TEST(lapacks_eigenproblems_pass_on_the_gpu),
    TEST(lapacks_schur_forms_pass),
    GPU_TEST(lapacks_schur_forms_pass_on_the_gpu),
    TEST(lapacks_svds_pass),
    GPU_TEST(lapacks_svds_pass_on_the_gpu),
    TEST(lapacks_mixed_precision_tests_pass),
    TEST(the_blass_tests_pass),
    TEST(the_c_blass_tests_pass),
    TEST(wide_integers_are_left_to_the_system),
    {0},
};

const struct suite lapack_programs_suite = {"lapack_programs", tests, NULL};
