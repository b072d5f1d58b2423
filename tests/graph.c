/* What algorithms build on: scalars, fetch, gates, workspace and operands. */
#include "algorithms/norms.h"
#include "algorithms/scalars.h"
#include "codelets/codelet.h"
#include "scheduler/machine/host.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"
#include "tests/support/tasks.h"

#include <sys/resource.h>

static double complex fetched_value(struct graph *graph, struct view scalar)
{
    double complex value = NAN;
    return fetch(graph, scalar, &value) ? value : NAN;
}

static void fetch_reads_every_type(void)
{
    for (enum precision p = FLOAT; p <= INTEGER64; p++) {
        const double complex given = p == INTEGER64 ? 0x1p40 : is_complex(p) ? 3 - 2 * I : -7;
        struct graph *graph = begin_tasks();
        const struct view a = workspace(graph, p, 5, 4, 2, 3),
                          entry = at(a, span(3, 4), span(1, 2));
        const double complex blank = fetched_value(graph, entry);
        laset(graph, GENERAL, given, given, entry);
        const double complex value = fetched_value(graph, entry),
                             conjugate = fetched_value(graph, adjoint(entry)),
                             beside = fetched_value(graph, at(a, span(2, 3), span(1, 2)));
        assert_success(finish_tasks());
        assert_true(blank == 0 && value == given && conjugate == conj(given) && beside == 0);
    }
}

/* The power method: a thousand short kernels, whose scalars the host sees only now and then. */
static void scalars_steer_an_iteration(void)
{
    enum { N = 30 };
    const struct array a = filled('D', N, N, 1), x = identity('D', N);
    struct graph *graph = begin_tasks();
    const struct view A = tile('N', a), X = cols_at(tile('N', x), span(0, 1)),
                      Y = workspace_like(graph, X);
    int64_t downloads[2] = {0};
    double complex length = 0;
    assert_success(tegula_statistic("bytes_from_gpu", &downloads[0]));
    for (int round = 1; round <= 200; round++) {
        const struct scope scope = scope_open(graph);
        const struct view scalar = scalar_workspace(graph, DOUBLE);
        gemm(graph, 1, A, X, 0, Y);
        norm(graph, FROBENIUS_NORM, whole_matrix(Y), scalar);
        apply(graph, ENTRY_DIVIDE, scalar, Y);
        lacpy(graph, GENERAL, Y, X);
        length = round % 50 ? length : fetched_value(graph, scalar);
        scope_close(graph, scope);
    }
    assert_success(tegula_statistic("bytes_from_gpu", &downloads[1]));
    assert_success(finish_tasks());
    assert_below(cabs(length - N), 1e-12);
    assert_below(cabs(get(x, N - 1, 0) - 1 / sqrt(N)), 1e-14);
    if (current_placement() == ON_GPU || current_placement() == ON_STREAMS)
        assert_int_equal(downloads[1] - downloads[0], 4 * sizeof(double));
}

static void mark(struct graph *graph, struct view marks, int64_t index)
{
    laset(graph, GENERAL, 1, 1, rows_at(marks, span(index, index + 1)));
}

static void gates_nest_in_branches(void)
{
    for (int taken = 0; taken < 4; taken++) {
        const struct array marks = filled('D', 4, 1, 0);
        struct graph *graph = begin_tasks();
        const struct view m = tile('N', marks);
        struct gate outer = gate_on_zero(graph, constant(graph, DOUBLE, taken & 2));
        for (int high = 0; high <= 2; high += 2) {
            gate_branch(graph, &outer, high ? IF_PASSED : IF_FAILED);
            struct gate inner = gate_on_zero(graph, constant(graph, FLOAT, taken & 1));
            for (int low = 0; low < 2; low++) {
                gate_branch(graph, &inner, low ? IF_PASSED : IF_FAILED);
                mark(graph, m, high + low);
            }
            gate_close(graph, &inner);
        }
        gate_close(graph, &outer);
        assert_success(finish_tasks());
        for (int k = 0; k < 4; k++)
            assert_true(get(marks, k, 0) == (k == taken));
    }
}

/* posv has a strict gate of its own. */
static void a_failure_reaches_the_gates_around_it(void)
{
    for (enum gate_kind kind = STRICT; kind <= FORGIVING; kind++) {
        const struct array marks = filled('D', 3, 1, 0), b = filled('D', 2, 1, 5);
        struct graph *graph = begin_tasks();
        const struct view m = tile('N', marks), one = constant(graph, DOUBLE, 1);
        struct gate never_branched = gate_open(graph, FORGIVING);
        gate_close(graph, &never_branched);
        struct gate outer = gate_open(graph, kind);
        posv(graph, tile('N', filled('D', 2, 2, 1)), tile('N', b));
        gate_branch(graph, &outer, IF_PASSED);
        mark(graph, m, 0);
        const double complex in_untaken_branch = fetched_value(graph, one);
        gate_branch(graph, &outer, IF_FAILED);
        mark(graph, m, 1);
        gate_close(graph, &outer);
        const double complex afterwards = fetched_value(graph, word_of(m, 1));
        assert_status(finish_tasks(), kind == STRICT ? 2 : 0);
        assert_true(isnan(creal(in_untaken_branch)) && get(marks, 0, 0) == 0 && get(b, 1, 0) == 5);
        assert_true(kind == STRICT ? isnan(creal(afterwards)) : afterwards == 1);
    }
}

static void add_all(const struct device *dev, const void *count, const struct block b[])
{
    const int last = *(const int *)count - 1;
    for (int k = 0; k < last; k++)
        blas_entrywise(
            dev, (struct entrywise){{ENTRY_ADD, {.uplo = GENERAL}, number(1, 0), number(1, 0), 0},
                                    b[k],
                                    b[last],
                                    NULL});
}

/* Every other operand is workspace that nothing has written. */
static void a_kernel_takes_any_number_of_operands(void)
{
    enum { COUNT = 150 };
    static struct kernel sum = {{.name = "sum", .class = STREAM}, .run = add_all};
    const struct array total = filled('C', 1, 1, 0);
    struct operand operands[COUNT];
    struct graph *graph = begin_tasks();
    for (int k = 0; k < COUNT - 1; k++)
        operands[k] = (struct operand){k % 2 ? constant(graph, COMPLEX_FLOAT, I)
                                             : scalar_workspace(graph, COMPLEX_FLOAT),
                                       READ};
    operands[COUNT - 1] = (struct operand){tile('N', total), READ_WRITE};
    submit_task(graph, &(struct task){.kernel = &sum,
                                      .args = &(int){COUNT},
                                      .args_size = sizeof(int),
                                      .operands = operands,
                                      .operand_count = COUNT});
    assert_success(finish_tasks());
    assert_true(get(total, 0, 0) == 74 * I);
}

static void operands_of_unlike_precisions_are_refused(void)
{
    const struct array c = filled('D', 4, 4, 1);
    task_gemm(begin_tasks(), 1, tile('N', identity('S', 4)), tile('N', identity('D', 4)), 0,
              tile('N', c));
    assert_refused(finish_tasks(), TEGULA_ERROR_STATE, "gemm task differ in precision");
    assert_same(c, filled('D', 4, 4, 1));
}

static void a_call_with_too_many_operands_is_refused(void)
{
    const struct array a = identity('D', 2);
    struct call call;
    call_open_array(&call, DOUBLE, &(struct routine){.name = "test"});
    for (int k = 0; k <= MAX_CALL_OPERANDS; k++)
        call_array(&call, 1, "a", a.data, 2, 2, a.ld, READ);
    assert_false(call_start(&call));
    assert_refused(call_close(&call), TEGULA_ERROR_STATE, "operands");
}

static void an_axis_takes_any_number_of_grids(void)
{
    enum { GRIDS = MAX_GRIDS + 4, LENGTH = 500 };
    struct axis axis = regular(LENGTH, 40);
    for (int64_t g = 1; g < GRIDS; g++)
        axis = merge(axis, (struct axis){LENGTH, 1, {{40 + 4 * g, 2 * g}}});
    FOR_SPANS(s, axis)
        for (int64_t g = 0; g < GRIDS; g++)
            assert_int_equal((s.start + 2 * g) / (40 + 4 * g), (s.end - 1 + 2 * g) / (40 + 4 * g));
}

static int64_t peak_mebibytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss / 1024 : 0;
}

/* After each batch a write waits for the readers, so that pending tasks do not count. Nor does the
 * first batch, which loads the kernels. */
static int takes_many_norms(void)
{
    enum { BATCH = 500, CALLS = 10000 + BATCH };
    static double results[CALLS];
    tegula_sequence *seq = NULL;
    tegula_matrix *a = NULL;
    int64_t before = 0;
    REQUIRE(tegula_matrix_create(&a, 'D', 8, 8, 8, 8) == 0 && tegula_sequence_create(&seq) == 0);
    for (int k = 0; k < CALLS; k++) {
        REQUIRE(k % BATCH || tegula_laset(NULL, 'G', 1, 1, a) == 0);
        before = k == BATCH ? peak_mebibytes() : before;
        REQUIRE(tegula_lange(seq, 'F', a, &results[k]) == 0);
    }
    REQUIRE(tegula_sequence_destroy(seq) == 0 && tegula_matrix_destroy(a) == 0);
    for (int k = 0; k < CALLS; k++)
        REQUIRE(results[k] == 8);
    printf("\"grown\": %d\n", (int)(peak_mebibytes() - before));
    return 0;
}

/* On one kind of device at a time, since a GPU's first task pins the buffers for its copies. */
static void workspace_goes_back_before_the_wait(void)
{
    const struct result r =
        shell("ASAN_OPTIONS=quarantine_size_mb=0 TEGULA_%s=0 scenario takes_many_norms",
              placement_has_gpu() ? "CPUS" : "GPUS");
    assert_exits(r, 0);
#ifndef __SANITIZE_THREAD__ /* whose own records take more */
    assert_below(json_number(r.out, "grown"), 40);
#endif
}

static void workspace_on_a_gpu_takes_no_host_memory(void)
{
    need_real_cuda();
    enum { N = 8192 };
    double complex value = 0;
    for (int64_t n = 64; n <= N; n *= N / 64) { /* the first round loads the kernels */
        const int64_t before = host_memory_left();
        struct graph *graph = begin_tasks();
        const struct view a = workspace(graph, DOUBLE, n, n, n / 4, n / 4),
                          largest = scalar_workspace(graph, DOUBLE);
        laset(graph, LOWER, 2, 3, a);
        norm(graph, MAX_NORM, whole_matrix(a), largest);
        value = fetched_value(graph, largest);
        const int64_t taken = before - host_memory_left();
        assert_success(finish_tasks());
        assert_true(value == 3 && (n < N || taken < 64 * MEBIBYTE));
    }
}

static void hints_nest_and_end_with_their_scope(void)
{
    struct graph *graph = begin_tasks();
    {
        HINT(graph, .stays_native = true, .blame = {"outer %lld", 10});
        {
            HINT(graph, .on_triangle = true);
            assert_true(graph->hints.stays_native && graph->hints.on_triangle);
            assert_int_equal(graph->hints.blame.offset, 10);
        }
        assert_true(graph->hints.stays_native && !graph->hints.on_triangle);
    }
    assert_true(!graph->hints.stays_native && !graph->hints.blame.failure);
    assert_success(finish_tasks());
}

static const struct test tests[] = {
    INLINE_TEST(hints_nest_and_end_with_their_scope),
    EVERYWHERE(fetch_reads_every_type),
    EVERYWHERE(scalars_steer_an_iteration),
    EVERYWHERE(gates_nest_in_branches),
    EVERYWHERE(a_failure_reaches_the_gates_around_it),
    ON_EACH_DEVICE(a_kernel_takes_any_number_of_operands),
    TEST(operands_of_unlike_precisions_are_refused),
    TEST(a_call_with_too_many_operands_is_refused),
    TEST(an_axis_takes_any_number_of_grids),
    CPU_TEST(workspace_goes_back_before_the_wait),
    {"workspace_goes_back_before_the_wait (gpu)", workspace_goes_back_before_the_wait, ON_GPU},
    GPU_TEST(workspace_on_a_gpu_takes_no_host_memory),
    STREAMS_TEST(workspace_on_a_gpu_takes_no_host_memory),
    INLINE_TEST(fetch_reads_every_type),
    INLINE_TEST(scalars_steer_an_iteration),
    INLINE_TEST(gates_nest_in_branches),
    INLINE_TEST(a_failure_reaches_the_gates_around_it),
    {0},
};

static const struct scenario scenarios[] = {{"takes_many_norms", takes_many_norms}, {0}};

const struct suite graph_suite = {"graph", tests, scenarios};
