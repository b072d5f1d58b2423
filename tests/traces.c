/* Execution traces. */
#include "scheduler/trace/record.h"
#include "tests/support/arrays.h"
#include "tests/support/processes.h"

#include <sys/wait.h>
#include <unistd.h>

static void need_fxt(void)
{
    if (!WITH_FXT)
        skip();
}

/* Never finalizes, and leaves the folder that it started in. */
static int factors_four_by_four(void)
{
    const struct array a = identity('D', 256);
    REQUIRE(tegula_set("tile", "64") == 0 && tegula_set("emulation", "off") == 0 &&
            tegula_dpotrf(TEGULA_LOWER, 256, a.data, a.ld) == 0 && chdir("/") == 0);
    return 0;
}

/* Prints each task, and each edge, with tasks named by their kernel and the tiles that they touch.
 */
#define LIST_GRAPH                                                                                 \
    "awk '/^Name:/ { name = $2 } /^JobId:/ { id = $2 } /^Parameters:/ { "                          \
    "gsub(/_64x64|tile_|Parameters:/, \"\"); task[id] = name $0;"                                  \
    "print task[id] } FILENAME ~ /dot/ && split($1, e, /\"|task_/) == 7 { print task[e[3]] \" > "  \
    "\" task[e[6]] }' t/tasks.rec t/dag.dot | sort -u"

static void expect(const char *graph, int *lines, const char *from, const char *to)
{
    char line[128];
    snprintf(line, sizeof line, "\n%s%s%s\n", from ? from : "", from ? " > " : "", to);
    assert_contains(graph, line);
    ++*lines;
}

/* The task of step k that writes tile (i, j). */
static const char *task(int i, int j, int k)
{
    char *name = test_memory(64);
    if (j == k)
        snprintf(name, 64, i == j ? "potrf %d_%d" : "trsm %d_%d %d_%d", k, k, i, k);
    else if (i == j)
        snprintf(name, 64, "syrk %d_%d %d_%d", j, k, j, j);
    else
        snprintf(name, 64, "gemm %d_%d %d_%d %d_%d", i, k, j, k, i, j);
    return name;
}

static void expect_task(const char *graph, int *lines, int i, int j, int k)
{
    expect(graph, lines, NULL, task(i, j, k));
    if (k > 0)
        expect(graph, lines, task(i, j, k - 1), task(i, j, k));
    if (i > k)
        expect(graph, lines, task(j, k, k), task(i, j, k));
    if (i > j && j > k)
        expect(graph, lines, task(i, k, k), task(i, j, k));
}

static void the_graph_of_a_cholesky(void)
{
    need_fxt();
    assert_exits(shell("TEGULA_TRACE=t scenario factors_four_by_four"), 0);
    assert_string_equal(shell("ls t").out,
                        "dag.dot\npaje.trace\nsummary.txt\ntasks.rec\ntimeline.svg\ntrace.fxt_0\n");
    const char *graph = shell("echo; " LIST_GRAPH).out;
    int expected = 0, found = 0;
    for (int k = 0; k < 4; k++)
        for (int j = k; j < 4; j++)
            for (int i = j; i < 4; i++)
                expect_task(graph, &expected, i, j, k);
    for (const char *c = graph + 1; *c; c++)
        found += *c == '\n';
    assert_int_equal(found, expected);
    assert_int_equal(expected, 20 + 30);
    assert_contains(read_bytes("t/tasks.rec", NULL), "GFlop: 0.000524");
    assert_contains(read_bytes("t/summary.txt", NULL), "20 tasks");
    assert_exits(shell("awk '/^elapsed/ { e = $2 } /^critical/ { c = $3 } END { exit !(c > 0 && c "
                       "<= e) }' t/summary.txt"),
                 0);
}

static void other_tools_accept_the_files(void)
{
    need_fxt();
    if (shell("command -v pj_dump && command -v dot && command -v xmllint").status != 0)
        skip();
    assert_exits(shell("TEGULA_TRACE=t scenario factors_four_by_four && dot -Tsvg t/dag.dot && "
                       "xmllint t/timeline.svg"),
                 0);
    const struct result r = shell("pj_dump t/paje.trace");
    assert_exits(r, 0);
    assert_contains(r.out, "potrf");
}

static int waits(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda, void *user)
{
    (void)row, (void)col, (void)m, (void)n, (void)a, (void)lda, (void)user;
    return usleep(20000);
}

static int maps_under_a_name(void)
{
    tegula_matrix *A = NULL;
    REQUIRE(tegula_matrix_create(&A, 'D', 30, 20, 10, 10) == 0 &&
            tegula_fill(NULL, A, waits, NULL) == 0);
    REQUIRE(tegula_map_named(NULL, 'G', 'B', A, waits, NULL, NULL, "<b> & 100%s") == 0);
    REQUIRE(tegula_map_named(NULL, 'G', 'B', A, waits, NULL, NULL, "\"\n") == -8);
    return tegula_matrix_destroy(A);
}

static void a_task_tells_its_name_call_and_tile(void)
{
    need_fxt();
    assert_exits(shell("TEGULA_TRACE=t scenario maps_under_a_name"), 0);
    const char *picture = read_bytes("t/timeline.svg", NULL);
    assert_contains(picture, "<title>&#60;b&#62; &#38; 100%s of call ");
    assert_contains(picture, ", map_named\ntile (2, 1)\n");
    assert_contains(picture, ", fill\ntile (1, 0)\n");
    assert_string_equal(shell("grep -v '>transfer<' t/timeline.svg | grep -o 'height=\"12\" "
                              "fill=\"[^\"]*' | sort -u | wc -l")
                            .out,
                        "2\n");
    if (shell("command -v pj_dump && command -v dot && command -v xmllint").status == 0)
        assert_contains(
            shell("dot -Tsvg t/dag.dot | xmllint --noout - t/timeline.svg && pj_dump t/paje.trace")
                .out,
            "<b> & 100%s");
}

static void the_commands_print_the_summary(void)
{
    need_fxt();
    write_text("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n4\n");
    struct result r = shell("tegula solve a.mtx --gpus 0 --trace 'a b/$(touch x);<&>' && ls a\\ "
                            "b/*/timeline.svg && ! ls x");
    assert_exits(r, 0);
    assert_contains(r.out, "critical path");
    r = shell(NATIVE "tegula-bench potrf -n 400 --tile 100 --runs 1 --gpus 0 --json --trace t");
    assert_contains(r.err, "40 tasks");
    assert_null(strstr(r.out, "critical path"));
}

static void transfers_are_shown(void)
{
    need_fxt();
    const struct result r =
        shell(NATIVE "tegula-bench potrf -n 1024 --tile 512 --runs 1 --cpus 0 --trace "
                     "t | awk '/^(to|from) GPU/ { print $1, $4, $6 }'");
    assert_string_equal(r.out, "to 6 12582912\nfrom 6 12582912\n");
    assert_contains(read_bytes("t/timeline.svg", NULL), "stroke=\"#6c757d\"");
}

static void processes_do_not_clobber_each_other(void)
{
    need_fxt();
    const struct result r = shell("export TEGULA_TRACE=t TEGULA_GPUS=0; mkdir t; exec 8<t; flock 8;"
                                  "scenario factors_four_by_four & scenario factors_four_by_four; "
                                  "wait; head -qc 8 t/*/summary.txt");
    assert_string_equal(r.out, "20 tasks20 tasks");
    assert_string_equal(shell("export TEGULA_TRACE=u TEGULA_GPUS=0; scenario factors_four_by_four; "
                              "sleep 0.1; scenario factors_four_by_four; ls u | wc -l")
                            .out,
                        "6\n");
}

static void a_trace_that_cannot_be_made_stops_the_work(void)
{
    write_text("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n4\n");
    const struct result r = shell("tegula solve a.mtx --gpus 0 --trace a.mtx/t -o x.mtx");
    assert_exits(r, 2);
    assert_contains(r.err, WITH_FXT ? "trace folder a.mtx/t cannot be written" : "has no FxT");
    assert_null(read_bytes("x.mtx", NULL));
}

static void the_picture_stays_small_and_names_stay_text(void)
{
    enum { TASKS = 400000, LANES = 256 };
    struct record *record = test_memory(sizeof *record);
    *record = (struct record){
        .count = TASKS, .lane_count = LANES, .kernels = {{"gemm", "<script>&"}, 2}, .elapsed = 1};
    record->activities = test_memory(TASKS * sizeof *record->activities);
    for (int k = 0; k < TASKS; k++)
        record->activities[k] = (struct activity){(double)k / TASKS, (double)(k + LANES) / TASKS, 1,
                                                  k % LANES, .kernel = (int)random_below(2)};
    FILE *file = fopen(scratch_path("t.svg"), "w");
    assert_non_null(file);
    print_timeline(file, record);
    assert_success(fclose(file));
    size_t size = 0;
    const char *svg = read_bytes("t.svg", &size);
    assert_below((double)size, 5e6);
    assert_contains(svg, "&#60;script&#62;&#38;");
}

/* A small call runs inline, and the tiled one under StarPU. */
static int mixes_executors(void)
{
    REQUIRE(solves_a_system(50) && solves_a_system(900));
    const pid_t child = fork();
    if (child == 0)
        exit(0);
    REQUIRE(waitpid(child, NULL, 0) == child);
    REQUIRE(tegula_set("tile", "64") == 0 && solves_a_system(128));
    return 0;
}

/* Each task lies within its call, to 50 microseconds. */
#define CHECK_NESTING                                                                              \
    "pj_dump t/paje.trace | awk -F', ' '$1 != \"State\" { next } $2 ~ /^calls/ { s[++n] = $4; "    \
    "e[n] = $5 } $8 == \"potrf\" { a[++m] = $4; b[m] = $5 } END { for (i in a) { in_call = 0; "    \
    "for (k in s) in_call += a[i] > s[k] - 0.05 && b[i] < e[k] + 0.05; if (!in_call) exit 1 } "    \
    "print n, (m >= 4) }'"

static void a_trace_shows_the_run_as_it_was(void)
{
    need_fxt();
    const struct result r = shell("TEGULA_VERBOSE=1 TEGULA_TRACE=t scenario mixes_executors");
    assert_exits(r, 0);
    assert_contains(r.err, "executor=inline");
    const char *picture = read_bytes("t/timeline.svg", NULL);
    assert_contains(picture, ">calls of 0<");
    assert_contains(picture, ">thread 0<");
    assert_contains(picture, "<title>call 2, posv");
    if (gpu_is_present()) {
        assert_contains(r.err, "executor=streams");
        assert_contains(picture, ">GPU 0 critical 2<");
        assert_contains(picture, ">to GPU 0<");
    }
    assert_exits(shell("grep -c '^Line: 1$' t/tasks.rec | grep -x 3"), 0);
    if (shell("command -v pj_dump && command -v dot && command -v xmllint").status != 0)
        return;
    assert_exits(shell("dot -Tsvg t/dag.dot | xmllint --noout - t/timeline.svg"), 0);
    assert_string_equal(shell(CHECK_NESTING).out, "3 1\n");
}

static const struct test tests[] = {
    TEST(a_trace_shows_the_run_as_it_was),
    TEST(the_graph_of_a_cholesky),
    TEST(other_tools_accept_the_files),
    TEST(a_task_tells_its_name_call_and_tile),
    TEST(the_commands_print_the_summary),
    GPU_TEST(transfers_are_shown),
    TEST(processes_do_not_clobber_each_other),
    TEST(a_trace_that_cannot_be_made_stops_the_work),
    TEST(the_picture_stays_small_and_names_stay_text),
    {0},
};
static const struct scenario scenarios[] = {{"mixes_executors", mixes_executors},
                                            {"maps_under_a_name", maps_under_a_name},
                                            {"factors_four_by_four", factors_four_by_four},
                                            {0}};

const struct suite traces_suite = {"traces", tests, scenarios};
