/* `tegula` and `tegula-bench`, run as a user would. */
#include "tests/support/processes.h"

#include <math.h>

#define ARRAY "%%MatrixMarket matrix array "

static void write_laplacian(int order)
{
    assert_exits(
        shell("awk -v n=%d 'BEGIN { print \"%%%%MatrixMarket matrix coordinate real symmetric\"; "
              "print n, n, 2 * n - 1;"
              "for (i = 1; i <= n; i++) { print i, i, 4; if (i < n) print i + 1, i, -1 } }' >a.mtx",
              order),
        0);
}

static void help_version_and_info(void)
{
    assert_contains(shell("tegula --help").out, "Usage: tegula solve");
    assert_contains(shell("tegula solve --help").out, "--method");
    assert_contains(shell("tegula-bench --help").out, "potrf");
    assert_string_equal(shell("tegula --version").out, "tegula " PACKAGE_VERSION "\n");
    assert_string_equal(shell("tegula-bench --version").out, "tegula-bench " PACKAGE_VERSION "\n");
    const struct result r = shell("TEGULA_GPUS=0 TEGULA_CPUS=3 tegula info");
    assert_exits(r, 0);
    assert_contains(r.out, "StarPU 1.4");
    assert_contains(r.out, "the gpus setting is 0");
    assert_contains(r.out, "3 workers");
}

static void bad_usage(void)
{
    assert_fails(shell("tegula"), 2, "a command is needed");
    assert_fails(shell("tegula resolve"), 2, "no command \"resolve\"");
    assert_fails(shell("tegula solve"), 2, "one or two files");
    assert_fails(shell("tegula solve a --fast"), 2, "no option --fast");
    assert_fails(shell("tegula solve a --tile"), 2, "--tile needs a value");
    assert_fails(shell("tegula solve a --tile 0"), 2, "--tile is \"0\"");
    assert_fails(shell("tegula solve a --method guess"), 2, "must be one of: auto");
    assert_fails(shell("tegula solve a -o x.xls"), 2, "must end in .mtx");
    assert_fails(shell("tegula solve a -o none/x.mtx"), 2, "cannot write none/x.mtx");
    assert_fails(shell("tegula solve none.mtx"), 2, "none.mtx: No such file");
    assert_fails(shell("tegula convert a"), 2, "two files");
    assert_fails(shell("tegula-bench potrf"), 2, "-n is needed");
    assert_fails(shell("tegula-bench potrf -n 0"), 2, "whole number");
    assert_fails(shell("tegula-bench sort -n 5"), 2, "must be one of: potrf");
    assert_fails(shell("tegula-bench potrf -n 5000000"), 3, "no memory");
}

static void solve_reports_and_writes(void)
{
    write_laplacian(100);
    struct result r = shell(NATIVE "tegula solve a.mtx --tile 32 --gpus 0 --json -o x.mtx");
    assert_exits(r, 0);
    assert_contains(r.out, "\"method\": \"cholesky\"");
    assert_true(json_number(r.out, "rows") == 100 && json_number(r.out, "cols") == 100 &&
                json_number(r.out, "tile") == 32);
    assert_true(json_number(r.out, "cpu") > 20 + 20 && json_number(r.out, "gpu") == 0 &&
                json_number(r.out, "seconds") > 0);
    assert_below(json_number(r.out, "residual"), 1e-15);
    assert_string_equal(
        shell("awk 'NR > 2 && ($1 - 1)^2 < 1e-28 { n++ } END { print n }' x.mtx").out, "100\n");
    r = shell("tegula solve a.mtx --precision single");
    assert_exits(r, 0);
    assert_contains(r.out, "cholesky, single precision");
    assert_contains(r.out, "backward error");
}

static void solve_on_the_gpu(void)
{
    write_laplacian(500);
    const struct result r = shell("tegula solve a.mtx --tile 256 --json"),
                        alone = shell("tegula solve a.mtx --tile 128 --cpus 0 --json");
    assert_true(json_number(r.out, "gpu") > 0 && json_number(alone.out, "cpu") == 0);
    assert_below(json_number(r.out, "residual") + json_number(alone.out, "residual"), 1e-15);
}

static void real_and_complex_mix(void)
{
    write_text("a.mtx", ARRAY "real symmetric\n2 2\n4\n0\n16\n");
    write_text("b.mtx", ARRAY "complex general\n2 1\n4 8\n0 -16\n");
    assert_exits(shell("tegula convert b.mtx b.npy && tegula solve a.mtx b.npy -o x.npy && tegula "
                       "convert x.npy x.mtx"),
                 0);
    assert_string_equal(read_bytes("x.mtx", NULL), ARRAY "complex general\n2 1\n1 2\n0 -1\n");
}

static void failures_write_nothing(void)
{
    write_text("x.mtx", "precious");
    write_text("a.mtx", ARRAY "real symmetric\n2 2\n1\n1\n1\n");
    assert_fails(shell("tegula solve a.mtx --method cholesky -o x.mtx"), 1, "minor of order 2");
    write_text("b.mtx", ARRAY "real general\n1 1\n1\n");
    assert_fails(shell("tegula solve a.mtx b.mtx -o x.mtx"), 2,
                 "b.mtx has 1 rows, but a.mtx has 2");
    write_text("a.mtx", ARRAY "real general\n2 2\n1\n0\n2\n1\n");
    assert_fails(shell("tegula solve a.mtx --method cholesky -o x.mtx"), 2,
                 "entry (2, 1) of A does not mirror");
    write_text("a.mtx", ARRAY "real general\n2 2\n1\n0\nNaN\n1\n");
    assert_fails(shell("tegula solve a.mtx -o x.mtx"), 2,
                 "a.mtx: entry (1, 2) is NaN (the file's first NaN or Inf is on line 5)");
    write_text("a.mtx", ARRAY "real general\n1 1\n1e300\n");
    assert_fails(shell("tegula solve a.mtx --precision single -o x.mtx"), 2,
                 "too large for single precision");
    write_text("b.mtx", ARRAY "real general\n1 1\n1e-300\n");
    assert_fails(shell("tegula solve b.mtx a.mtx -o x.mtx"), 1, "solution overflows");
    write_text("a.mtx", ARRAY "real general\n9000000 9000000\n");
    assert_fails(shell("tegula solve a.mtx -o x.mtx"), 3, "a.mtx: line 2");
    write_laplacian(300);
    assert_fails(shell("tegula convert a.mtx a.npy; ulimit -f 64; tegula convert a.npy x.mtx"), 3,
                 "cannot write x.mtx");
    assert_string_equal(shell("cat x.mtx; ls").out, "preciousa.mtx\na.npy\nb.mtx\nx.mtx\n");
}

static void methods_and_fallbacks(void)
{
    write_text("indefinite.mtx", ARRAY "real symmetric\n2 2\n1\n2\n1\n");
    write_text("general.mtx", ARRAY "complex general\n2 2\n0 0\n1 1\n2 0\n3 0\n");
    write_text("singular.mtx", ARRAY "real general\n2 2\n1\n2\n0\n0\n");
    struct result r = shell("tegula solve indefinite.mtx --json");
    assert_contains(r.out, "\"method\": \"lu\"");
    assert_string_equal(r.err, "");
    assert_below(fabs(json_number(r.out, "condition") - 3), 1e-12);
    r = shell("for m in lu lu-incpiv qr; do tegula solve general.mtx --method $m --json --tile 1 "
              "--gpus 0 | grep -c \"\\\"$m\\\"\"; done");
    assert_string_equal(r.out, "1\n1\n1\n");
    assert_fails(shell("tegula solve singular.mtx -o x.mtx"), 1, "pivot 2 is exactly zero");
    assert_fails(shell("tegula solve singular.mtx --method lu-incpiv -o x.mtx"), 1, "pivot 2");
    assert_null(read_bytes("x.mtx", NULL));
    write_text("a.mtx", ARRAY "real general\n2 2\n1\n1\n1\n1.0000000000000002\n");
    r = shell("tegula solve a.mtx");
    assert_exits(r, 0);
    assert_contains(r.err, "warning: A is singular to working precision");
    r = shell("tegula solve a.mtx --json");
    assert_exits(r, 0);
    assert_contains(r.out, "\"warnings\": [\"A is singular to working precision");
}

static void an_interrupt_leaves_no_file(void)
{
    write_text("a.mtx", "%%MatrixMarket vector coordinate real general\n36000000 0\n");
    write_text("x.mtx", "precious");
    const struct result r =
        shell("for s in INT TERM; do env --default-signal tegula convert a.mtx x.mtx & "
              "until [ -s x.mtx.?????? ] || ! kill -0 $!; do sleep 0.01; done; kill -$s $!; wait "
              "$!; echo $?; done; head -c 9 x.mtx; ls");
    assert_string_equal(r.out, "130\n143\npreciousa.mtx\nx.mtx\n");
}

static void units_do_not_matter(void)
{
    static const char *const cases[][3] = {
        {"2 2\n2e30\n1\n1e30\n3\n", "2 1\n4e30\n7\n", "auto lu-incpiv qr"},
        {"2 2\n2\n1\n1e-30\n3e-30\n", "2 1\n2\n1\n", "lu qr"},
        {"2 2\n2e30\n1e15\n1e15\n3\n", "2 1\n2e30\n1e15\n", "cholesky"},
        {"3 2\n1\n1\n0\n0\n1e-30\n1e-30\n", "3 1\n2\n0\n1\n", "auto"},
        {"2 3\n1e30\n0\n0\n1\n0\n1\n", "2 1\n1e30\n2\n", "auto"}};
    for (int c = 0; c < COUNT_OF(cases); c++) {
        write_text("a", cases[c][0]);
        write_text("b", cases[c][1]);
        const struct result r =
            shell("for f in a b; do echo '%s' | cat - $f >$f.mtx; done; for p in single double; do "
                  "for m in %s; do "
                  "tegula solve a.mtx b.mtx --method $m --precision $p --json -o x.mtx && "
                  "awk 'NR == 3 { exit ($1 - 1) ^ 2 > 1e-10 }' x.mtx || exit; done; done",
                  ARRAY "real general", cases[c][2]);
        assert_exits(r, 0);
        assert_string_equal(r.err, "");
        assert_contains(r.out, "\"warnings\": []");
        assert_below(json_number(r.out, "condition"), 10);
    }
}

static void symmetric_to_rounding(void)
{
    write_text("a.mtx", ARRAY "real general\n2 2\n4\n1e-15\n-2e-15\n9\n");
    struct result r = shell("tegula solve a.mtx --json");
    assert_contains(r.out, "\"method\": \"cholesky\"");
    assert_true(json_number(r.out, "residual") > 1e-16); /* so it is of the matrix as given */
    write_text("a.mtx", ARRAY "real general\n2 2\n4\n1e-7\n0\n9\n");
    assert_contains(shell("tegula solve a.mtx --json").out, "\"method\": \"lu\"");
    r = shell("tegula solve a.mtx --json --precision single");
    assert_contains(r.out, "\"method\": \"cholesky\"");
}

static void tiles_that_are_too_small(void)
{
    write_laplacian(700);
    const struct result r = shell("SLURM_MEM_PER_NODE=8192 tegula solve a.mtx --tile 1");
    assert_fails(r, 3, "they would be 490000, and the limit on this machine is");
    assert_contains(r.err, "warning: tiles of 1 make");
    assert_string_equal(shell("tegula solve a.mtx --tile 32").err, "");
}

static void least_squares(void)
{
    write_text("tall.mtx", ARRAY "real general\n2 1\n1\n1\n");
    write_text("wide.mtx", ARRAY "real general\n1 2\n1\n1\n");
    write_text("b.mtx", ARRAY "real general\n2 1\n1\n3\n");
    write_text("two.mtx", ARRAY "real general\n1 1\n2\n");
    struct result r = shell("tegula solve tall.mtx b.mtx --json");
    assert_below(fabs(json_number(r.out, "residual_norm") - sqrt(2)) +
                     json_number(r.out, "residual"),
                 1e-14);
    assert_string_equal(shell("tegula solve wide.mtx two.mtx -o x.mtx >/dev/null; awk 'NR > 2 { "
                              "printf \"%%.12f \", $1 }' x.mtx")
                            .out,
                        "1.000000000000 1.000000000000 ");
    assert_fails(shell("tegula solve tall.mtx --method lu"), 2, "needs a square matrix");
    write_text("a.mtx", ARRAY "real general\n3 2\n1\n2\n3\n0\n0\n0\n");
    assert_fails(shell("tegula solve a.mtx --method qr"), 1,
                 "does not have full rank: diagonal entry 2");
    write_text("a.mtx", ARRAY "real general\n2 1\n0\n0\n");
    assert_fails(shell("tegula solve a.mtx --method qr"), 1, "all zeros");
    assert_contains(shell("tegula solve a.mtx").out, "rank       0\n");
    write_text("a.mtx", ARRAY "real general\n3 2\n1\n0\n0\n1\n1e-17\n0\n");
    r = shell("tegula solve a.mtx");
    assert_exits(r, 0);
    assert_contains(r.err, "warning: A is rank-deficient");
}

static void bench_checks_every_routine(void)
{
    assert_exits(shell("for r in getrf getrf_incpiv gemm gemv symv trsv 'getrf -m 700' 'geqrf -m "
                       "700' 'gels -m "
                       "700' 'orthogonalize -m 700'; do for p in s z; do "
                       "tegula-bench $r -n 150 --precision $p --tile 64 --gpus 0 --vs openblas "
                       "--runs 1 || exit; done; done"),
                 0);
}

static void bench_checks_both_sides(void)
{
    FOR_PRECISIONS(p) {
        const struct result r =
            shell(NATIVE "tegula-bench potrf -n 600 --precision %c --tile 200 --gpus "
                         "0 --vs openblas --runs 1 --json",
                  p - 'A' + 'a');
        assert_exits(r, 0);
        assert_true(json_number(r.out, "cpu") == 10 && json_number(r.out, "speedup") > 0);
        assert_below(json_number(r.out, "scaled_residual"), 30);
    }
}

/* The Laplacian's eigenvalue number k. */
static double laplacian_value(int order, int k)
{
    return 4 - 2 * cos(k * acos(-1) / (order + 1));
}

static void eig_reports_and_writes(void)
{
    write_laplacian(100);
    struct result r = shell("tegula eig a.mtx --json --values w.mtx && sed -n 2p w.mtx");
    assert_exits(r, 0);
    assert_contains(r.out, "}\n100 1\n");
    assert_below(fabs(json_number(r.out, "smallest") - laplacian_value(100, 1)), 1e-13);
    assert_below(fabs(json_number(r.out, "largest") - laplacian_value(100, 100)), 1e-13);
    assert_below(json_number(r.out, "residual"), 1e-14);
    r = shell("tegula eig a.mtx --range 3:7 --precision single --tile 40 --vectors v.mtx --json && "
              "sed -n 2p v.mtx");
    assert_contains(r.out, "}\n100 5\n");
    assert_below(fabs(json_number(r.out, "smallest") - laplacian_value(100, 3)), 1e-5);
    assert_true(json_number(r.out, "residual") > 1e-12 &&
                json_number(r.out, "orthogonality") < 1e-5);
    assert_contains(shell("tegula eig a.mtx --interval -inf:4").out, "50 eigenvalues");
    assert_contains(
        shell("tegula eig a.mtx --interval 7:8 --values w.npy --vectors v.npy --json").out,
        "\"count\": 0, \"smallest\": null");
    write_text("a.mtx", ARRAY "complex hermitian\n2 2\n2 0\n0 1\n2 0\n");
    write_text("b.mtx", ARRAY "real symmetric\n2 2\n4\n0\n4\n");
    r = shell("tegula eig a.mtx b.mtx");
    assert_contains(r.out, "values     0.25\n           0.75\n");
    assert_string_equal(r.err, "");
}

static void eig_of_an_unsymmetric_matrix(void)
{
    write_text("a.mtx", ARRAY "real general\n3 3\n1\n2\n0\n-2\n1\n0\n5\n7\n-3\n");
    struct result r =
        shell("tegula eig a.mtx --json --values w.mtx --vectors v.mtx && awk 'FNR > 2 && "
              "FILENAME ~ /w/ { printf \"%%.9f %%.9f,\", $1, $2 }' w.mtx && head -n 2 v.mtx");
    assert_exits(r, 0);
    assert_contains(r.out,
                    "-3.000000000 0.000000000,1.000000000 -2.000000000,1.000000000 2.000000000,");
    assert_contains(r.out, "complex general\n3 3\n");
    assert_contains(r.out, "\"complex\": false");
    assert_below(json_number(r.out, "residual"), 1e-15);
    assert_contains(shell("tegula eig a.mtx --interval 0:5 --precision single").out,
                    "2 eigenvalues");
    if (WITH_FXT)
        assert_string_equal(
            shell("tegula eig a.mtx --trace t >&2 && grep -c '<circle' t/spectrum.svg").out, "3\n");
}

static void ldl_reports_the_inertia(void)
{
    write_text("kkt.mtx", ARRAY "real symmetric\n3 3\n2\n0\n1\n3\n1\n0\n");
    write_text("singular.mtx", ARRAY "real symmetric\n2 2\n1\n1\n1\n");
    const struct result r = shell("tegula solve kkt.mtx --method ldl --json");
    assert_contains(r.out, "\"method\": \"ldl\"");
    assert_contains(r.out, "\"inertia\": [2, 1, 0]");
    assert_below(json_number(r.out, "residual"), 1e-15);
    assert_contains(shell("tegula solve kkt.mtx --method ldl").out, "2 positive, 1 negative");
    assert_fails(shell("tegula solve singular.mtx --method ldl"), 1, "singular");
}

static void eig_refuses_and_writes_nothing(void)
{
    write_laplacian(3);
    write_text("skew.mtx", ARRAY "real general\n2 2\n1\n2\n3\n4\n");
    write_text("tall.mtx", ARRAY "real general\n2 1\n1\n2\n");
    write_text("b.mtx", ARRAY "real symmetric\n3 3\n1\n2\n0\n1\n0\n1\n");
    write_text("huge.mtx", ARRAY "real symmetric\n2 2\n1e308\n1e308\n1e308\n");
    assert_fails(shell("tegula eig"), 2, "one or two files");
    assert_fails(shell("tegula eig skew.mtx skew.mtx"), 2, "no QZ method");
    assert_fails(shell("tegula solve skew.mtx --method ldl"), 2, "entry (2, 1) of");
    assert_fails(shell("tegula eig tall.mtx"), 2, "2 x 1, but eig needs a square matrix");
    assert_fails(shell("tegula eig a.mtx huge.mtx"), 2, "huge.mtx has 2 rows");
    assert_fails(shell("tegula eig a.mtx --range 0:2"), 2, "1 <= IL <= IU");
    assert_fails(shell("tegula eig a.mtx --range 2:4"), 2, "only 3 eigenvalues");
    assert_fails(shell("tegula eig a.mtx --interval 2:1"), 2, "LOW below HIGH");
    assert_fails(shell("tegula eig a.mtx --interval 1:2 --range 1:2"), 2, "exclude each other");
    assert_fails(shell("tegula eig a.mtx --values w.npy --vectors w.npy"), 2, "the same file");
    assert_fails(shell("tegula eig a.mtx b.mtx --values w.npy"), 1, "minor of order 2");
    assert_fails(shell("tegula eig huge.mtx --values w.npy"), 1, "eigenvalue 2 overflows");
    assert_null(read_bytes("w.npy", NULL));
}

static void svd_reports_and_writes(void)
{
    write_text("a.mtx", ARRAY "complex general\n2 3\n0 3\n0 0\n0 0\n0 0\n0 0\n4 0\n");
    struct result r = shell("tegula svd a.mtx --values s.mtx --left u.mtx --right v.mtx --json && "
                            "sed -sn 2p s.mtx u.mtx v.mtx");
    assert_exits(r, 0);
    assert_contains(r.out, "}\n2 1\n2 2\n3 2\n");
    assert_true(json_number(r.out, "largest") == 4 && json_number(r.out, "smallest") == 3);
    assert_below(json_number(r.out, "residual") + json_number(r.out, "orthogonality"), 1e-15);
    write_laplacian(100);
    r = shell("tegula svd a.mtx --precision single --tile 30 --json");
    assert_below(fabs(json_number(r.out, "smallest") - laplacian_value(100, 1)), 1e-5);
    assert_contains(r.out, "\"orthogonality\": null");
    write_text("huge.mtx", ARRAY "real general\n2 1\n1.5e308\n1.5e308\n");
    assert_fails(shell("tegula svd huge.mtx"), 1, "overflows");
    assert_fails(shell("tegula svd a.mtx a.mtx"), 2, "one file");
}

/* Checks x.mtx against a column of numbers. */
#define SOLUTION_IS(numbers)                                                                       \
    " -o x.mtx && tail -n +3 x.mtx | paste - <(printf '%%s\\n' " numbers                           \
    ") | awk '($1 - $2) ^ 2 > 1e-24 { exit 1 }'"

static void systems_of_any_rank(void)
{
    write_text("a.mtx", ARRAY "real general\n3 2\n1\n2\n2\n32\n64\n64\n");
    write_text("b.mtx", ARRAY "real general\n3 1\n1025\n2051\n2049\n");
    struct result r = shell("tegula solve a.mtx b.mtx --json" SOLUTION_IS("1 32"));
    assert_exits(r, 0);
    assert_contains(r.out, "\"method\": \"svd\"");
    assert_true(json_number(r.out, "rank") == 1 && json_number(r.out, "residual") < 1e-14);
    assert_contains(r.err, "with rank 1, so X is the shortest of many solutions\n");
    write_text("units.mtx",
               ARRAY "real general\n4 3\n1\n1\n0\n0\n1\n1\n0\n0\n0\n1e-20\n1e-20\n0\n");
    r = shell("tegula solve units.mtx");
    assert_contains(r.out, "rank       2\n");
    assert_contains(r.err, "as it was equilibrated");
    write_text("square.mtx", ARRAY "real general\n2 2\n1\n1\n1\n1\n");
    write_text("b.mtx", ARRAY "real general\n2 1\n1\n3\n");
    assert_fails(shell("tegula solve square.mtx b.mtx"), 1, "--method svd");
    assert_exits(shell("tegula solve square.mtx b.mtx --method svd" SOLUTION_IS("1 1")), 0);
}

/* The input takes its time to arrive. */
static void a_terminal_shows_progress(void)
{
    static const char *const slowly = "(sleep 2.5; cat a.mtx) | tegula eig /dev/stdin";
    write_laplacian(3);
    assert_contains(shell("script -qec '%s' /dev/null", slowly).out,
                    " s: reading\033[K\r\033[Kmethod");
    assert_string_equal(shell("%s", slowly).err, "");
}

static void bench_of_spectra(void)
{
    assert_exits(shell("for r in 'heevd --vs openblas' 'hegvd --vs openblas --precision c' 'hegvd "
                       "--values-only' "
                       "'heevd --lowest 9 --precision z' 'gesdd -m 99 --precision c --vs openblas' "
                       "'gesdd --values-only'; do tegula-bench $r -n 90 --runs 1 || exit; done"),
                 0);
    assert_fails(shell("tegula-bench potrf -n 9 --values-only"), 2, "for eigenproblems");
    assert_fails(shell("tegula-bench heevd -n 9 --lowest 10"), 2, "-n at most");
}

static void bench_against_cusolver(void)
{
    const struct result r = shell("for r in 'potrf --memory device' 'potrf --precision z' 'getrf "
                                  "--memory pinned' 'gels -m 900 --precision c'; do "
                                  "tegula-bench $r -n 700 --vs cusolver --runs 1 & p+=($!); done; "
                                  "for k in ${p[@]}; do wait $k || exit; done");
    assert_exits(r, 0);
    assert_contains(r.out, "speed-up");
}

/* At this order the vectors' arrays hold the panels, and their workspace waits for the reduction's.
 */
static void spectra_in_gpu_memory(void)
{
    static const char *const routines[] = {"heevd", "hegvd", "gesdd", "gesdd -m 3100"};
    for (int r = 0; r < COUNT_OF(routines); r++)
        FOR_LETTERS(p, "dc")
            assert_exits(shell("tegula-bench %s -n 3000 --precision %c --memory device --runs 0",
                               routines[r], p),
                         0);
}

static const struct test tests[] = {
    TEST(help_version_and_info),
    TEST(bad_usage),
    TEST(solve_reports_and_writes),
    GPU_TEST(solve_on_the_gpu),
    TEST(real_and_complex_mix),
    TEST(failures_write_nothing),
    TEST(methods_and_fallbacks),
    TEST(least_squares),
    TEST(units_do_not_matter),
    TEST(symmetric_to_rounding),
    TEST(tiles_that_are_too_small),
    TEST(an_interrupt_leaves_no_file),
    TEST(bench_checks_every_routine),
    TEST(bench_checks_both_sides),
    GPU_TEST(bench_against_cusolver),
    TEST(eig_reports_and_writes),
    TEST(eig_of_an_unsymmetric_matrix),
    TEST(ldl_reports_the_inertia),
    TEST(eig_refuses_and_writes_nothing),
    TEST(svd_reports_and_writes),
    TEST(systems_of_any_rank),
    TEST(a_terminal_shows_progress),
    TEST(bench_of_spectra),
    GPU_TEST(spectra_in_gpu_memory),
    {0},
};

const struct suite commands_suite = {"commands", tests, NULL};
