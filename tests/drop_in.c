/* What the LAPACK drop-in takes, what it leaves to the system, and how it fails. */
#include "tests/drop_in.h"
#include "compat/lapack/dispatch.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <sys/mman.h>

/* The larger call is taken with that workspace, and gets as far as the lack of memory. */
static int asks_for_workspace(void)
{
    enum { SMALL = 3000, LARGE = 33000 };
    static double w[LARGE];
    double size = 0, *a = mmap(NULL, sizeof *a * LARGE * LARGE, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int integers = 0;
    REQUIRE(a != MAP_FAILED);
    REQUIRE(LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'L', SMALL, a, SMALL, w, &size, -1,
                                &integers, -1) == 0);
    REQUIRE(size == 1 + 6 * SMALL + 2 * SMALL * SMALL && integers == 3 + 5 * SMALL);
    REQUIRE(LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'L', LARGE, a, LARGE, w, &size, -1,
                                &integers, -1) == 0);
    REQUIRE(size == 1 && integers == 1);
    REQUIRE(LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'L', LARGE, a, LARGE, w, &size, 1, &integers,
                                1) <= TEGULA_ERROR_MEMORY);
    return 0;
}

static void a_workspace_that_no_int_can_count(void)
{
    need_programs();
    const struct result r =
        shell("SLURM_MEM_PER_NODE=100 TEGULA_GPUS=0 " PRELOADED "scenario asks_for_workspace");
    assert_exits(r, 0);
    assert_contains(r.err, "dsyevd_ failed, and its output is lost: ");
}

/* Both need workspace of more than 32 MiB, which is when the limit is looked at. */
static int inverts_and_fits(void)
{
    enum { N = 2100 };
    static double a[N * N], b[N];
    static int ipiv[N];
    for (int k = 0; k < N; k++)
        a[(ptrdiff_t)k * (N + 1)] = 4, b[k] = 1, ipiv[k] = k + 1;
    REQUIRE(LAPACKE_dgetri(LAPACK_COL_MAJOR, N, a, N, ipiv) == 0 && a[N * N - 1] == 0.25);
    REQUIRE(LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', N, N, 1, a, N, b, N) == 0 && b[N - 1] == 4);
    return 0;
}

static void a_lack_of_workspace_goes_to_the_system(void)
{
    need_programs();
    const struct result r =
        shell("SLURM_MEM_PER_NODE=1 TEGULA_TILE=2100 TEGULA_VERBOSE=1 " PRELOADED
              "scenario inverts_and_fits");
    assert_exits(r, 0);
    assert_contains(r.err, "dgetri_ is left to the system");
    assert_contains(r.err, "dgels_ is left to the system");
}

static int lacks_room_for_eigenvectors(void)
{
    enum { N = 700 };
    static double a[N * N], z[N * N], w[N];
    int found = 0;
    for (int k = 0; k < N; k++)
        a[(ptrdiff_t)k * (N + 1)] = N - k;
    REQUIRE(LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'A', 'L', N, a, N, 0, 0, 0, 0, 0, &found, w, z, N,
                           (int[2 * N]){0}) == 0);
    REQUIRE(found == N && w[0] == 1 && fabs(z[N - 1]) == 1);
    return 0;
}

static int meets_nan(void)
{
    enum { N = 20 };
    double a[N * N] = {0}, b[2 * N] = {NAN, [N] = 3}, s[N], work[9000], rcond = 0;
    int rank = 0, integers[9000];
    for (int k = 0; k < N; k++)
        a[(ptrdiff_t)k * (N + 1)] = 2;
    double factor[N * N];
    memcpy(factor, a, sizeof a);
    factor[N + 1] = NAN;
    REQUIRE(LAPACKE_dgecon_work(LAPACK_COL_MAJOR, '1', N, factor, N, 2, &rcond, work, integers) ==
            1);
    REQUIRE(LAPACKE_dgelsd_work(LAPACK_COL_MAJOR, N, N, 2, a, N, b, N, s, -1, &rank, work,
                                COUNT_OF(work), integers) == 0);
    REQUIRE(isnan(b[0]) && b[N] == 1.5);
    return 0;
}

static void no_call_fails_that_lapack_answers(void)
{
    need_programs();
    assert_exits(shell("SLURM_MEM_PER_NODE=1 " EVERYTHING "scenario lacks_room_for_eigenvectors"),
                 0);
    assert_exits(shell(EVERYTHING "scenario meets_nan"), 0);
}

/* The product has as many flops, but only reads and writes. Its pages are never touched. */
static int fits_a_thin_matrix(void)
{
    enum { M = 30000, N = 250, WIDE = 100000 };
    static double a[M * N], b[M];
    double *c = mmap(NULL, sizeof *c * WIDE * WIDE, PROT_READ,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (int i = 0; i < M; i++)
        a[i + (ptrdiff_t)(i % N) * M] = 1, b[i] = i % N;
    REQUIRE(LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', M, N, 1, a, M, b, M) == 0 &&
            fabs(b[7] - 7) < 1e-10);
    REQUIRE(c != MAP_FAILED);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, WIDE, WIDE, 1, 0, a, WIDE, a, 1, 1, c,
                WIDE);
    return 0;
}

static void the_model_decides_unless_an_order_is_set(void)
{
    need_programs();
    const struct result model = shell("TEGULA_VERBOSE=1 " PRELOADED "scenario fits_a_thin_matrix"),
                        order = shell("TEGULA_LAPACK_MIN=2048 TEGULA_VERBOSE=1 " PRELOADED
                                      "scenario fits_a_thin_matrix");
    assert_true(model.status == 0 && order.status == 0);
    assert_contains(model.err, "tegula: dgels m=30000");
    assert_contains(model.err, "dgemm is left to the system: it is too thin");
    assert_null(strstr(order.err, "tegula: dgels m="));
    assert_contains(order.err, "dgemm is left to the system: one of its sizes is under an eighth");
}

/* For dispatch.c as it is linked into this program. */
const char *load_tegula(void)
{
    return NULL;
}

void *function_of_tegula(const char *name)
{
    return strcmp(name, "tegula_statistic") == 0 ? (void *)tegula_statistic
           : strcmp(name, "tegula_in_task") == 0 ? (void *)tegula_in_task
                                                 : (void *)tegula_last_error;
}

static int write_and_fail(enum prefix p, struct arguments *x)
{
    (void)p;
    return tegula_dlaset('G', 1, 1, 0, 0, x->c, 1) ? 0 : TEGULA_ERROR_DEVICE;
}

static struct sizes order_two(const struct arguments *x)
{
    return (struct sizes){*x->n, *x->n, 0};
}

/* A routine of the BLAS, with a triangle for its output; and then the same with an info. */
static int loses_its_output(void)
{
    static const struct routine routine = {"syrk", PRODUCT, order_two, .call = write_and_fail};
    const struct symbol symbol = {"dsyrk_", D, .routine = &routine};
    double c[] = {4, 0, 7, 4};
    int n = 2, info = 0;
    dispatch(&symbol, &(struct arguments){.uplo = "L", .n = &n, .c = c, .ldc = &n});
    dispatch(&symbol, &(struct arguments){.n = &n, .c = &(double){1}, .info = &info});
    REQUIRE(info == TEGULA_ERROR_DEVICE && isnan(c[0]) && isnan(c[1]) && c[2] == 7 && isnan(c[3]));
    return 0;
}

static void a_failure_after_writing_is_loud(void)
{
    const struct result r = shell("TEGULA_LAPACK_MIN=0 scenario loses_its_output");
    assert_exits(r, 0);
    assert_contains(r.err, "dsyrk_ failed, and its output is lost");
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

/* The module's own BLAS gives itself away by a product of 42 and a dot product of 43. */
static void a_blas_that_is_loaded_later(void)
{
    need_programs();
    write_text("blas.c", "void dgemm_(char *s, char *t, int *m, int *n, int *k, double *alpha, "
                         "double *a, int *lda,\n"
                         "    double *b, int *ldb, double *beta, double *c) { *c = 42; }\n"
                         "double ddot_(void) { return 43; }\n"
                         "long idamax_(INT *n) { return *n > 0; }\n");
    write_text("module.c",
               "#include <stdio.h>\nvoid dgemm_();\ndouble ddot_();\n"
               "void run(void) { long one = 1; double x = 2, c = 0;\n"
               "    dgemm_(\"N\", \"N\", &one, &one, &one, &x, &x, &one, &x, &one, &x, &c, &one);\n"
               "    printf(\"%g %g, \", c, ddot_(&one, &x, &one, &x, &one)); }\n");
    write_text("main.c", "#include <dlfcn.h>\nint main(int argc, char **argv) { while (*++argv)\n"
                         "    ((void (*)(void))dlsym(dlopen(*argv, RTLD_NOW), \"run\"))(); }\n");
    const struct result r = shell(
        "for i in int long; do cc -shared -fPIC -DINT=$i blas.c -o lib$i.so && cc -std=c11 -shared "
        "-fPIC module.c $PWD/lib$i.so -o $i.so || exit; done; cc main.c -o main -ldl && " PRELOADED
        "./main ./int.so ./long.so && TEGULA_LAPACK_MIN=0 " PRELOADED
        "./main ./int.so ./long.so ./int.so");
    assert_exits(r, 0);
    assert_string_equal(r.out, "42 43, 42 43, 8 43, 42 43, 8 43, ");
}

static void it_brings_no_library_along(void)
{
    need_programs();
    assert_string_equal(shell(PRELOADED "cat /proc/self/maps | grep -c 'blas\\|cuda\\|starpu'").out,
                        "0\n");
}

static const struct test tests[] = {
    TEST(a_blas_that_is_loaded_later),
    TEST(it_brings_no_library_along),
    TEST(a_workspace_that_no_int_can_count),
    TEST(a_lack_of_workspace_goes_to_the_system),
    TEST(no_call_fails_that_lapack_answers),
    TEST(a_failure_after_writing_is_loud),
    TEST(what_is_left_to_the_system),
    TEST(the_model_decides_unless_an_order_is_set),
    {0},
};

static const struct scenario scenarios[] = {
    {"inverts_and_fits", inverts_and_fits},
    {"loses_its_output", loses_its_output},
    {"lacks_room_for_eigenvectors", lacks_room_for_eigenvectors},
    {"meets_nan", meets_nan},
    {"fits_a_thin_matrix", fits_a_thin_matrix},
    {"asks_for_workspace", asks_for_workspace},
    {0}};

const struct suite drop_in_suite = {"drop_in", tests, scenarios};
