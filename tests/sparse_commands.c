/* The commands on sparse matrices. */
#include "tests/support/processes.h"

#include <math.h>

/* On a grid, with `wind` added above the diagonal and taken away below. */
static void write_grid(int side, double diagonal, double wind)
{
    assert_exits(shell("awk -v s=%d -v d=%g -v w=%g 'BEGIN { print \"%%%%MatrixMarket matrix "
                       "coordinate real general\"; n = s * s; print n, n, 5 * n - 4 * s; "
                       "for (i = n; i > 0; i--) { print i, i, d; if (i %% s) { print i, i + 1, w - "
                       "1; print i + 1, i, -w - 1 } "
                       "if (i + s <= n) { print i, i + s, -1; print i + s, i, -1 } } }' >a.mtx",
                       side, diagonal, wind),
                 0);
}

#define ALL_ONES "awk 'NR > 2 && ($1 - 1) ^ 2 > 1e-10 { exit 1 }' x.mtx"

static void auto_keeps_a_large_matrix_sparse(void)
{
    write_grid(320, 4.1, 0);
    struct result r = shell("tegula solve a.mtx -o x.mtx --json && " ALL_ONES);
    assert_exits(r, 0);
    assert_contains(r.out, "\"factors\": \"cholesky\"");
    assert_below(json_number(r.out, "residual"), 1e-14);
    r = shell("tegula solve a.mtx --tolerance 1e-8 -o x.mtx --json && " ALL_ONES);
    assert_exits(r, 0);
    assert_contains(r.out, "\"method\": \"cg\"");
    assert_true(json_number(r.out, "iterations") > 20 &&
                json_number(r.out, "relative_residual") <= 1e-8 &&
                json_number(r.out, "entries") == 510720);
    assert_contains(shell("tegula convert a.mtx b.mtx.gz && zcat b.mtx.gz | head -3").out,
                    "coordinate real general\n102400 102400 510720\n1 1 4.0999999999999996\n");
    write_grid(20, 4, 0.5);
    assert_contains(shell("tegula solve a.mtx").out, "method     lu");
    assert_contains(shell("tegula solve a.mtx --tolerance 1e-6").out, "method     bicgstab");
}

static void sparse_factors(void)
{
    write_grid(70, 3.7, 0);
    assert_contains(shell("tegula solve a.mtx -o x.mtx && " ALL_ONES).out, "factors    ldl, with ");
    write_grid(12, 3.7, 0);
    assert_contains(shell("tegula solve a.mtx --method minres").out, "method     minres");
    write_grid(12, 4, 0.5);
    const struct result r = shell("tegula solve a.mtx --method direct --precision single --json");
    assert_contains(r.out, "\"factors\": \"lu\"");
    assert_below(json_number(r.out, "residual"), 1e-6);
    assert_fails(shell("tegula solve a.mtx --method direct --tolerance 1e-3"), 2,
                 "not for --method direct");
    write_text("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 1\n3 3 1\n");
    assert_fails(shell("tegula solve a.mtx --method direct"), 1, "structurally singular: row 2");
}

static void a_few_modes_of_a_sparse_pair(void)
{
    enum { SIDE = 50 };
    const double lowest = 4 - 4 * cos(acos(-1) / (SIDE + 1)),
                 second = lowest / 2 + 2 - 2 * cos(2 * acos(-1) / (SIDE + 1));
    write_grid(SIDE, 4, 0);
    struct result r = shell(
        "awk 'BEGIN { print \"%%%%MatrixMarket matrix coordinate real general\\n2500 2500 2500\"; "
        "for (i = 1; i <= 2500; i++) print i, i, 2 }' >m.mtx && "
        "tegula eig a.mtx m.mtx --range 2:3 --vectors v.mtx --json && sed -n 2p v.mtx");
    assert_contains(r.out, "\"lanczos\"");
    assert_contains(r.out, "}\n2500 2\n");
    assert_below(fabs(json_number(r.out, "smallest") - second / 2) +
                     fabs(json_number(r.out, "largest") - second / 2),
                 1e-14);
    assert_below(json_number(r.out, "residual") + json_number(r.out, "orthogonality"), 1e-13);
    r = shell("tegula eig a.mtx --range 2500:2500 --json");
    assert_below(fabs(json_number(r.out, "largest") - (8 - lowest)), 1e-13);
    write_grid(SIDE, 4, 0.5);
    assert_fails(shell("tegula eig a.mtx m.mtx --range 1:2"), 2, "A is not symmetric");
}

static void each_method_and_option(void)
{
    write_grid(12, 4, 0.5);
    const struct result r =
        shell("tegula convert a.mtx a.npy && tegula solve a.npy --method idr --preconditioner ilu0 "
              "-o x.mtx && " ALL_ONES
              " && tegula solve a.mtx --method gmres --precision single --tile 50 --json");
    assert_exits(r, 0);
    assert_contains(r.out, ", preconditioner ilu0\n");
    assert_true(json_number(r.out, "relative_residual") < 2e-5 &&
                json_number(r.out, "relative_residual") > 1e-8);
    write_text("b.mtx", "%%MatrixMarket matrix coordinate complex general\n144 2 1\n7 2 0 1\n");
    assert_contains(shell("tegula solve a.mtx b.mtx --method bicgstab --json").out,
                    "\"complex\": true");
    assert_fails(shell("tegula solve a.mtx --method cg -o y.mtx"), 1, "unsymmetric matrix");
    assert_fails(shell("tegula solve a.mtx --method gmres --max-iterations 3 -o y.mtx"), 1,
                 "after 3 iterations: iteration limit");
    assert_null(read_bytes("y.mtx", NULL));
    assert_fails(shell("tegula solve none --tolerance tight"), 2, "--tolerance is \"tight\"");
    assert_fails(shell("tegula solve none --max-iterations -1"), 2, "--max-iterations is \"-1\"");
    assert_fails(shell("tegula solve none --preconditioner amg"), 2, "must be one of: auto");
    assert_fails(shell("tegula solve none --method lu --tolerance 1e-3"), 2, "not for --method lu");
    assert_fails(shell("tegula solve b.mtx --method cg"), 2, "needs a square matrix");
}

static void faults_in_a_sparse_file(void)
{
    write_text("a.mtx",
               "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n2 1 1\n3 3 1\n1 2 2\n");
    assert_fails(shell("tegula solve a.mtx --method cg"), 2,
                 "entry (1, 2) does not mirror entry (2, 1)");
    write_text("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 1\n3 2 nan\n");
    assert_fails(shell("tegula solve a.mtx --method cg"), 2,
                 "entry (3, 2) is NaN (the file's first NaN or Inf is on line 4)");
    write_text("a.mtx",
               "%%MatrixMarket matrix coordinate real general\n9 9 1000000000000\n1 1 1\n");
    assert_fails(shell("tegula solve a.mtx --method cg"), 2, "ends after 1 of its");
    write_text("a.mtx", "%%MatrixMarket matrix coordinate real general\n3000000000 3000000000 0\n");
    assert_fails(shell("tegula solve a.mtx"), 2, "line 2: more than 2147483647 rows");
}

static void a_trace_has_the_convergence(void)
{
    if (!strstr(shell("tegula info").out, "FxT yes"))
        skip();
    write_grid(12, 4, 0);
    assert_exits(
        shell("tegula solve a.mtx --method cg --trace t && grep -q spmv_dot t/timeline.svg"), 0);
    assert_contains(read_bytes("t/convergence.svg", NULL), ">1e-8</text>");
}

static void check_benchmarks(const char *options)
{
    static const char *const cases[] = {"spmv -n 3000 --matrix power-law",
                                        "cg -n 8 --matrix 7-point", "bicgstab --matrix a.mtx",
                                        "idr -n 20 --precision z"};
    write_grid(12, 4, 0.5);
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const struct result r = shell("tegula-bench %s --runs 1 --json %s", cases[k], options);
        assert_exits(r, 0);
        const double ratio =
            json_number(r.out, "iterations") / json_number(strstr(r.out, "\"peer\""), "iterations");
        assert_true(json_number(r.out, "residual") < 1e-8 && ratio > 0.8 && ratio < 1.25);
    }
}

static void the_benchmark_on_cores(void)
{
    check_benchmarks("--vs openblas");
    assert_fails(shell("tegula-bench cg"), 2, "-n is needed");
    assert_fails(shell("tegula-bench cg -n 9 --vs cusolver"), 2, "--vs cusparse");
    assert_fails(shell("tegula-bench potrf -n 9 --matrix 5-point"), 2, "for the sparse routines");
}

static void the_benchmark_on_the_gpu(void)
{
    check_benchmarks("--memory device --vs cusparse");
}

const struct suite sparse_commands_suite = {
    "sparse_commands",
    (const struct test[]){TEST(auto_keeps_a_large_matrix_sparse),
                          TEST(sparse_factors),
                          TEST(a_few_modes_of_a_sparse_pair),
                          TEST(each_method_and_option),
                          TEST(faults_in_a_sparse_file),
                          TEST(a_trace_has_the_convergence),
                          TEST(the_benchmark_on_cores),
                          GPU_TEST(the_benchmark_on_the_gpu),
                          {0}},
    NULL};
