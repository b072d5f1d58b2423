/* Starts the other suites of this folder, and the commands, under mpirun. */
#include "scheduler/machine/host.h"
#include "tests/mpi/ranks.h"
#include "tests/support/processes.h"

#include <sched.h>

#define MPIRUN                                                                                     \
    "timeout 200 mpirun --allow-run-as-root --oversubscribe --bind-to none --mca "                 \
    "oob_tcp_if_include lo --mca pml ob1 "
#define SHARED_MEMORY MPIRUN "--mca btl self,vader "
#define LOOPBACK MPIRUN "--mca btl self,tcp --mca btl_tcp_if_include lo "
#define SCENARIO(name) "\"$self\" --scenario " name

static void assert_suites_pass(const char *launch, int ranks, const char *distribution)
{
    assert_exits(
        shell("DISTRIBUTION=%s %s -n %d " SCENARIO("on_ranks"), distribution, launch, ranks), 0);
}

static void one_rank(void)
{
    assert_suites_pass(SHARED_MEMORY, 1, "1x1");
}

static void two_ranks(void)
{
    assert_suites_pass(SHARED_MEMORY, 2, "1x2");
    assert_suites_pass(LOOPBACK, 2, "2x1");
}

static void three_ranks(void)
{
    assert_suites_pass(SHARED_MEMORY, 3, "3x1");
    assert_suites_pass(SHARED_MEMORY, 3, "scrambled");
}

static void four_ranks(void)
{
    assert_suites_pass(SHARED_MEMORY, 4, "2x2");
    assert_suites_pass(LOOPBACK, 4, "weighted");
}

static void a_gpu_rank_beside_a_cpu_rank(void)
{
    assert_exits(shell("DISTRIBUTION=2x1 " SHARED_MEMORY "-n 1 " SCENARIO(
                     "on_ranks") " : -n 1 env TEGULA_GPUS=0 " SCENARIO("on_ranks")),
                 0);
    assert_exits(shell(SHARED_MEMORY "-n 1 env TEGULA_GPUS=0 " SCENARIO(
                     "favours_the_last") " : -n 1 " SCENARIO("favours_the_last")),
                 0);
}

static bool start_mpi(void)
{
    int level = 0;
    return !MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level) &&
           !MPI_Comm_rank(MPI_COMM_WORLD, &my_rank) && !MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
}

static int favours_the_last(void)
{
    tegula_matrix *A = NULL;
    int taken = 0;
    REQUIRE(start_mpi() && tegula_mpi_init(MPI_COMM_WORLD) == 0 &&
            tegula_mpi_matrix_create_weighted(&A, 'S', 1, 100, 1, 1) == 0);
    for (int j = 0; j < 100; j++)
        taken += tegula_mpi_matrix_owner(A, 0, j) == rank_count - 1;
    REQUIRE(taken > 75 && tegula_matrix_destroy(A) == 0);
    return MPI_Finalize();
}

static bool factors_on_all(tegula_matrix **A)
{
    double logdet = 0;
    return !tegula_mpi_matrix_create(A, 'D', 30, 30, 4, 4, 0, 0) &&
           !tegula_laset(NULL, 'G', 0, 4, *A) && !tegula_potrf(NULL, 'L', *A) &&
           !tegula_pologdet(NULL, *A, &logdet) && fabs(logdet - 30 * log(4)) < 1e-12;
}

static int comes_and_goes(void)
{
    tegula_matrix *A = NULL, *B = NULL;
    MPI_Comm some = MPI_COMM_NULL;
    REQUIRE(tegula_mpi_init(MPI_COMM_WORLD) == TEGULA_ERROR_STATE &&
            tegula_mpi_matrix_create(&A, 'D', 1, 1, 0, 0, 0, 0) == TEGULA_ERROR_STATE);
    REQUIRE(start_mpi() && solves_a_system(500) && tegula_mpi_init(MPI_COMM_NULL) == -1);
    MPI_Comm_split(MPI_COMM_WORLD, my_rank > 0 ? 0 : MPI_UNDEFINED, -my_rank, &some);
    if (my_rank > 0) {
        REQUIRE(tegula_mpi_init_fortran(MPI_Comm_c2f(some)) == 0 && factors_on_all(&A) &&
                tegula_mpi_finalize() == 0 && tegula_mpi_finalize() == 0);
        REQUIRE(tegula_potrf(NULL, 'L', A) == TEGULA_ERROR_STATE && tegula_matrix_destroy(A) == 0);
        REQUIRE(tegula_set("trace", "trace") == 0 &&
                tegula_mpi_init(some) == TEGULA_ERROR_SETTING && tegula_set("trace", NULL) == 0);
    }
    REQUIRE(solves_a_system(500) && tegula_mpi_init(MPI_COMM_WORLD) == 0 && factors_on_all(&B));
    return MPI_Finalize() || tegula_matrix_destroy(B) || !solves_a_system(500);
}

static int lacks_threads(void)
{
    REQUIRE(PMPI_Init(NULL, NULL) == 0 && tegula_mpi_init(MPI_COMM_WORLD) == TEGULA_ERROR_CLUSTER &&
            strstr(tegula_last_error(), "MPI_THREAD_MULTIPLE"));
    return MPI_Finalize();
}

static void starting_and_stopping(void)
{
    assert_exits(shell(SHARED_MEMORY "-n 3 " SCENARIO("comes_and_goes")), 0);
    assert_exits(shell(SHARED_MEMORY "-n 2 " SCENARIO("lacks_threads")), 0);
}

static int rank_of(int64_t i, int64_t j, void *rank)
{
    (void)i, (void)j;
    return *(int *)rank;
}

static int sends_huge_tiles(void)
{
    static const int64_t shapes[][2] = {{16385, 8193}, {134217730, 1}};
    REQUIRE(start_mpi() && tegula_mpi_init(MPI_COMM_WORLD) == 0);
    for (int s = 0; s < COUNT_OF(shapes); s++) {
        const int64_t m = shapes[s][0], n = shapes[s][1];
        tegula_matrix *A[2], *corner[2];
        double norm = 0;
        for (int rank = 0; rank < 2; rank++)
            REQUIRE(tegula_mpi_matrix_create_custom(&A[rank], 'Z', m, n, m, n, rank_of, &rank) ==
                        0 &&
                    tegula_matrix_view(&corner[rank], A[rank], m - 1, n - 1, 1, 1) == 0);
        REQUIRE(tegula_laset(NULL, 'G', 7, 7, corner[0]) == 0 &&
                tegula_lacpy(NULL, 'G', corner[0], corner[1]) == 0 &&
                tegula_lange(NULL, 'M', corner[1], &norm) == 0 && norm == 7);
        for (int rank = 0; rank < 2; rank++)
            REQUIRE(tegula_matrix_destroy(corner[rank]) == 0 &&
                    tegula_matrix_destroy(A[rank]) == 0);
    }
    return MPI_Finalize();
}

static void a_tile_of_over_two_gibibytes(void)
{
    if (host_memory_left() < 10240 * MEBIBYTE)
        skip();
    assert_exits(shell("TEGULA_GPUS=0 " SHARED_MEMORY "-n 2 " SCENARIO("sends_huge_tiles")), 0);
}

/* The last two lines stand in for version 5, whose rank learns nothing from its environment. */
static void only_a_binding_that_was_asked_for_is_kept(void)
{
    const char *all = shell("tegula info | grep -o 'CPU: .* available' | tr -d '\\n'").out;
    static const char *const launch = "timeout 200 mpirun --allow-run-as-root --mca "
                                      "oob_tcp_if_include lo -n 1 %s tegula info",
                             *const imitate = "PRTE_LAUNCHED=1 OMPI_COMM_WORLD_LOCAL_SIZE=1 bash "
                                              "-c 'taskset -c %d tegula info; :' %s";
    assert_contains(shell(launch, "").out, all);
    assert_contains(shell(launch, "--bind-to hwthread").out, "CPU: 1 cores");
    assert_contains(shell(imitate, sched_getcpu(), "-n 1").out, all);
    assert_contains(shell(imitate, sched_getcpu(), "--bind-to core").out, "CPU: 1 cores");
}

static void write_system(void)
{
    assert_exits(
        shell("awk 'BEGIN { print \"%%%%MatrixMarket matrix array real general\\n90 90\"; "
              "for (k = 0; k < 8100; k++) print k %% 91 ? (k * k %% 17) / 17 : 9 }' >a.mtx"),
        0);
}

static void solve_under_mpirun(void)
{
    write_system();
    const struct result r = shell(
        SHARED_MEMORY "-n 4 tegula solve a.mtx --tile 16 --json -o x.mtx && " SHARED_MEMORY
                      "-n 2 tegula solve a.mtx --grid 2x1 --method qr --tile 16 && "
                      "awk 'NR > 2 && ($1 - 1) ^ 2 < 1e-20 { n++ } END { exit n != 90 }' x.mtx");
    assert_exits(r, 0);
    assert_true(json_number(r.out, "ranks") == 4 && json_number(r.out, "residual") < 1e-14 &&
                !strstr(r.out + 1, "{\"method"));
    assert_contains(r.out, "ranks      2");
    const struct result singular =
        shell("printf '%%%%%%%%MatrixMarket matrix array real general\\n2 2\\n1\\n1\\n1\\n1\\n' "
              ">s.mtx; " SHARED_MEMORY "-n 2 tegula solve s.mtx --tile 1 -o y.mtx");
    assert_exits(singular, 1);
    assert_contains(singular.err, "pivot 2");
    assert_null(read_bytes("y.mtx", NULL));
    assert_exits(shell(SHARED_MEMORY "-n 2 tegula solve missing.mtx"), 2);
    assert_exits(shell(SHARED_MEMORY "-n 2 tegula solve a.mtx --grid 2x2"), 2);
}

/* By rows, as NumPy saves it. */
static void write_npy(const char *name, struct array a)
{
    const bool is_complex = complex_letter(a.precision);
    FILE *file = fopen(scratch_path(name), "w");
    fprintf(file,
            "\x93NUMPY\1%c%c%c{'descr': '<%-3s, 'fortran_order': False, 'shape': (%4d, %4d)}\n", 0,
            65, 0, is_complex ? "c16'" : "f8' ", (int)a.rows, (int)a.cols);
    for (int64_t k = 0; k < a.rows * a.cols; k++)
        fwrite(&(double complex){get(a, k / a.cols, k % a.cols)}, sizeof(double), 1 + is_complex,
               file);
    assert_success(fclose(file));
}

/* Each command judges its own answer against the file. */
static void each_rank_reads_and_writes_its_part(void)
{
    const struct array h = random_positive_definite('Z', 70), g = random_array('D', 70, 31);
    for (int i = 0; i < 70; i++)
        set(g, i, 20, 0x1p40 * get(g, i, 20));
    write_npy("h.npy", h);
    write_npy("g.npy", g);
    set(h, 3, 60, 7);
    write_npy("a.npy", h);
    set(h, 5, 50, INFINITY);
    write_npy("inf.npy", h);
    const struct result r = shell(
        "run() { " SHARED_MEMORY
        "-n 3 tegula \"$@\" --tile 16; }; run solve h.npy && run solve g.npy --precision single && "
        "run eig h.npy --interval 0:70.5 --vectors z.npy && run svd g.npy --left u.npy --right "
        "v.csv && "
        "tegula svd z.npy && tegula svd u.npy && tegula svd v.csv && ! run eig a.npy && ! run "
        "solve inf.npy");
    assert_exits(r, 0);
    assert_contains(r.out, "cholesky");
    assert_contains(r.err, "(61, 4)");
    assert_contains(r.err, "entry (6, 51) is Inf");
    assert_below(fabs(json_number(shell("tegula svd u.npy --json").out, "smallest") - 1), 1e-13);
}

static void iterations_under_mpirun(void)
{
    write_system();
    assert_exits(shell(SHARED_MEMORY "-n 4 tegula solve a.mtx --method gmres"), 0);
    assert_exits(
        shell(SHARED_MEMORY
              "-n 2 tegula solve a.mtx --method cg --precision single --max-iterations 20"),
        1);
}

/* IDR magnifies any difference in rounding. */
static void ranks_take_the_iterations_of_one(void)
{
    assert_exits(shell("awk 'BEGIN { print \"%%%%MatrixMarket matrix coordinate real "
                       "general\\n1600 1600 7918\"; "
                       "for (i = 1; i <= 1600; i++) { print i, i, 4; if (i > 1) print i, i - 1, "
                       "-1.2 \"\\n\" i - 1, i, -0.8; "
                       "if (i > 40) print i, i - 40, -1 \"\\n\" i - 40, i, -1 } }' >a.mtx"),
                 0);
    const struct result one = shell("tegula solve a.mtx --method idr --gpus 0 --json -o one.npy"),
                        four = shell(
                            SHARED_MEMORY
                            "-n 4 tegula solve a.mtx --method idr --gpus 0 --json -o four.npy");
    assert_exits(four, 0);
    assert_true(json_number(four.out, "iterations") == json_number(one.out, "iterations") &&
                json_number(four.out, "relative_residual") < 1e-8);
    assert_exits(shell("cmp one.npy four.npy >&2"), 0);
}

static void spectra_under_mpirun(void)
{
    write_text("a.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n2\n1\n2\n");
    const struct result r =
        shell(SHARED_MEMORY
              "-n 3 tegula eig a.mtx --interval 2:4 --vectors v.mtx --json && sed -n 2p v.mtx");
    assert_exits(r, 0);
    assert_contains(r.out, "}\n2 1\n");
    assert_true(json_number(r.out, "ranks") == 3 && json_number(r.out, "residual") < 1e-15);
    assert_below(fabs(json_number(r.out, "largest") - 3), 1e-14);
    assert_exits(shell(SHARED_MEMORY "-n 2 tegula eig a.mtx missing.mtx"), 2);
    assert_contains(shell(SHARED_MEMORY "-n 2 tegula svd a.mtx --left u.npy").out,
                    "values     3\n           1\n");
    assert_contains(shell(SHARED_MEMORY "-n 2 tegula solve a.mtx --method svd").out,
                    "rank       2\n");
    assert_exits(shell(SHARED_MEMORY "-n 2 tegula-bench heevd -n 200 --runs 1"), 0);
}

static void a_killed_rank_ends_the_job(void)
{
    assert_exits(shell("printf '%%%%%%%%MatrixMarket matrix coordinate real general\\n3000 3000 "
                       "1\\n1 1 1\\n' >a.mtx; "
                       "set -- tegula solve a.mtx --method qr --tile 8 -o x.mtx; " SHARED_MEMORY
                       "-n 1 \"$@\" : -n 1 timeout -s KILL 3 \"$@\""),
                 128 + 9);
    assert_string_equal(shell("ls -A | grep x.mtx").out, "");
}

static void bench_under_mpirun(void)
{
    assert_exits(shell(SHARED_MEMORY "-n 2 tegula-bench getrf_incpiv -n 200 --tile 32 --grid "
                                     "weighted --runs 1 && " SHARED_MEMORY "-n 3 distributed 400"),
                 0);
    const struct result r =
        shell("for r in potrf getrf 'geqrf -m 250 --precision c'; do " SHARED_MEMORY
              "-n 4 tegula-bench $r -n 200 --tile 32 --vs scalapack --peer-tile 24 --runs 1 --json "
              "|| exit; done");
    if (strstr(r.err, "not installed"))
        skip();
    assert_exits(r, 0);
    assert_true(json_number(r.out, "bytes_sent") > 0);
}

static void one_trace_of_all_ranks(void)
{
    if (!WITH_FXT)
        skip();
    write_system();
    const struct result r = shell(SHARED_MEMORY "-n 2 tegula solve a.mtx --tile 30 --trace t");
    assert_exits(r, 0);
    assert_contains(r.out, "from rank 1");
    assert_contains(read_bytes("t/timeline.svg", NULL), ">rank 1<");
    assert_contains(read_bytes("t/paje.trace", NULL), "mpicom_");
}

static const struct test tests[] = {
    TEST(one_rank),
    TEST(two_ranks),
    TEST(three_ranks),
    TEST(four_ranks),
    GPU_TEST(a_gpu_rank_beside_a_cpu_rank),
    TEST(starting_and_stopping),
    TEST(a_tile_of_over_two_gibibytes),
    TEST(only_a_binding_that_was_asked_for_is_kept),
    TEST(solve_under_mpirun),
    TEST(each_rank_reads_and_writes_its_part),
    TEST(spectra_under_mpirun),
    TEST(iterations_under_mpirun),
    TEST(ranks_take_the_iterations_of_one),
    TEST(a_killed_rank_ends_the_job),
    TEST(bench_under_mpirun),
    TEST(one_trace_of_all_ranks),
    {0},
};

static const struct scenario scenarios[] = {
    {"on_ranks", run_on_ranks},
    {"favours_the_last", favours_the_last},
    {"comes_and_goes", comes_and_goes},
    {"lacks_threads", lacks_threads},
    {"sends_huge_tiles", sends_huge_tiles},
    {0},
};

const struct suite cluster_suite = {"cluster", tests, scenarios};
