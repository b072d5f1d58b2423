/* The planner as a table, on machines that we do not have; and tegula_estimate. */
#include "algorithms/families.h"
#include "scheduler/machine/cards.h"
#include "scheduler/model/fronts.h"
#include "scheduler/model/members.h"
#include "scheduler/model/plan.h"
#include "tests/support/processes.h"

#include <starpu.h>

enum { LAPTOP, CORES_128, CONSUMER, H100, EIGHT_H100, FULL_AND_FREE, MACHINES };

static struct machine machine_named(int name)
{
    static const int cores[MACHINES] = {2, 128, 8, 15, 56, 14}, gpus[MACHINES] = {0, 0, 1, 1, 8, 2};
    const struct data_sheet rtx_4090 = {89, 128, 2.52e9, 10.5e9, 384, 64, 24576 * MEBIBYTE},
                            h100 = {90, 132, 1.98e9, 2.619e9, 5120, 2, 81920 * MEBIBYTE};
    struct machine m = {.devices = 1 + gpus[name], .blas_threads = 64};
    m.device[HOST] = (struct device_model){
        .workers = cores[name], .rate = {4e10, 8e10}, .bandwidth = 5e9, .link = 25e9};
    for (int g = 0; g < gpus[name]; g++) {
        m.device[1 + g] = gpu_model(name == CONSUMER ? rtx_4090 : h100);
        m.device[1 + g].ordinal = g;
    }
    if (name == FULL_AND_FREE)
        m.device[1].capacity = 32 * MEBIBYTE;
    return m;
}

static const struct row {
    struct {
        int machine;
        const char *routine;
        enum precision precision;
        int64_t m, n, k;
        unsigned memory; /* a bit for each GPU that holds an operand */
    } given;
    struct {
        enum executor_kind executor;
        unsigned gpus;
        int64_t tile_cols;
        bool emulates;
    } planned;
} table[] = {
    {{LAPTOP, "gesv", DOUBLE, 10, 10, 1, 0}, {INLINE, 0, 10, false}},
    {{LAPTOP, "potrf", DOUBLE, 1000, 1000, 0, 0}, {INLINE, 0, 1000, false}},
    {{LAPTOP, "potrf", DOUBLE, 8000, 8000, 0, 0}, {STARPU, 0, 768, false}},
    {{LAPTOP, "lacpy", DOUBLE, 8000, 8000, 0, 0}, {INLINE, 0, 8000, false}},

    /* One call of OpenBLAS cannot use so many cores, and tiles shrink to keep them busy. */
    {{CORES_128, "potrf", DOUBLE, 1000, 1000, 0, 0}, {STARPU, 0, 128, false}},
    {{CORES_128, "potrf", DOUBLE, 8000, 8000, 0, 0}, {STARPU, 0, 192, false}},
    {{CORES_128, "getrf", DOUBLE, 40000, 40000, 0, 0}, {STARPU, 0, 320, false}},

    /* Its double precision is so slow that integers pay early. */
    {{CONSUMER, "gesv", DOUBLE, 300, 300, 1, 0}, {INLINE, 0, 300, false}},
    {{CONSUMER, "gemm", DOUBLE, 2048, 2048, 2048, 1}, {STREAMS, 1, 2048, true}},
    {{CONSUMER, "getrf", FLOAT, 8192, 8192, 0, 1}, {STREAMS, 1, 512, false}},
    {{CONSUMER, "getrf", DOUBLE, 16384, 16384, 0, 0}, {STARPU, 1, 1024, true}},
    {{CONSUMER, "syevd", DOUBLE, 60000, 60000, 60000, 0}, {STARPU, 1, 2048, false}},

    {{H100, "gesv", DOUBLE, 300, 300, 1, 1}, {STREAMS, 1, 300, false}},
    {{H100, "gemm", DOUBLE, 2048, 2048, 2048, 1}, {STREAMS, 1, 2048, false}},
    {{H100, "getrf", DOUBLE, 4096, 4096, 0, 0}, {STREAMS, 1, 512, false}},
    {{H100, "getrf", DOUBLE, 32768, 32768, 0, 0}, {STARPU, 1, 1024, true}},
    {{H100, "potrf", DOUBLE, 32768, 32768, 0, 1}, {STREAMS, 1, 2048, true}},
    {{H100, "potrf", FLOAT, 32768, 32768, 0, 1}, {STREAMS, 1, 2048, false}},
    {{H100, "syevd", DOUBLE, 16384, 16384, 16384, 0}, {STREAMS, 1, 2048, false}},

    /* A short call takes one GPU, a long one all, and any call those that hold its data. */
    {{EIGHT_H100, "getrf", DOUBLE, 2048, 2048, 0, 0}, {STREAMS, 1, 512, false}},
    {{EIGHT_H100, "getrf", FLOAT, 32768, 32768, 0, 0}, {STARPU, 255, 1024, false}},
    {{EIGHT_H100, "getrf", DOUBLE, 4096, 4096, 0, 32}, {STREAMS, 32, 512, false}},
    {{EIGHT_H100, "getrf", FLOAT, 32768, 32768, 0, 32}, {STREAMS, 32, 1024, false}},
    {{EIGHT_H100, "gemm", FLOAT, 1024, 1024, 1024, 6}, {STARPU, 6, 1024, false}},
    {{FULL_AND_FREE, "getrf", DOUBLE, 4096, 4096, 0, 0}, {STREAMS, 2, 512, false}},
    {{FULL_AND_FREE, "syevd", DOUBLE, 4096, 4096, 4096, 0}, {STREAMS, 2, 2048, false}},
};

static const struct settings DEFAULTS = {AUTOMATIC, EMULATE_IF_FASTER, false};

static struct request request_of(const struct row *row)
{
    return (struct request){family_of(row->given.routine),
                            row->given.precision,
                            row->given.m,
                            row->given.n,
                            row->given.k,
                            row->given.memory,
                            .blocks = true};
}

static void plans_are_as_in_the_table(void)
{
    int wrong = 0;
    for (const struct row *row = table; row < table + COUNT_OF(table); row++) {
        const struct machine machine = machine_named(row->given.machine);
        const struct request request = request_of(row);
        const struct plan plan = plan_for(&machine, DEFAULTS, &request);
        unsigned gpus = 0;
        FOR_GPUS(d, &plan.machine)
            gpus |= 1U << plan.machine.device[d].ordinal;
        if (plan.executor == row->planned.executor && gpus == row->planned.gpus &&
            plan.tiles.nb == row->planned.tile_cols &&
            (plan.emulation_depth > 0) == row->planned.emulates && plan.seconds > 0)
            continue;
        wrong++;
        print_error("row %d has executor %d, GPUs %u, tiles of %d and integers from %d\n",
                    (int)(row - table), plan.executor, gpus, (int)plan.tiles.nb,
                    (int)plan.emulation_depth);
    }
    assert_int_equal(wrong, 0);
}

static void settings_and_callers_overrule_the_table(void)
{
    for (const struct row *row = table; row < table + COUNT_OF(table); row++) {
        const struct machine machine = machine_named(row->given.machine);
        struct request r = request_of(row);
        const struct plan forced =
            plan_for(&machine, (struct settings){100, EMULATE_NEVER, false}, &r);
        assert_true(forced.executor == STARPU && forced.tiles.nb == 100 && !forced.emulation_depth);
        r.blocks = false;
        assert_int_equal(plan_for(&machine, DEFAULTS, &r).executor, STARPU);
        r.blocks = r.is_confined = true;
        assert_int_equal(plan_for(&machine, DEFAULTS, &r).executor, r.gpus ? STARPU : INLINE);
    }
}

static void a_batchs_members_get_their_kernels(void)
{
    enum { TEAMS, BLOCKS, ALONE, CALLS };
    static const struct {
        const char *routine;
        enum precision precision;
        int count, m, n, k, kernels;
    } batches[] = {{"geqrf", DOUBLE, 10000, 32, 32, 32, TEAMS},
                   {"geqrf", DOUBLE, 10000, 33, 33, 33, BLOCKS},
                   {"heevd", FLOAT, 4096, 64, 64, 64, TEAMS},
                   {"heevd", DOUBLE, 4096, 64, 64, 64, BLOCKS},
                   {"getrf", DOUBLE, 1, 2048, 2048, 1, BLOCKS},
                   {"getrf", COMPLEX_DOUBLE, 1, 2000, 2000, 1, CALLS},
                   {"getrf", DOUBLE, 32, 2049, 2049, 1, CALLS},
                   {"getrf", DOUBLE, 1, 2048, 2048, 99999, CALLS},
                   {"gesdd", DOUBLE, 1, 1024, 1024, 1024, CALLS},
                   {"gesdd", DOUBLE, 32, 1024, 1024, 1024, BLOCKS},
                   {"gesdd", DOUBLE, 1000, 40, 3000, 40, TEAMS},
                   {"potrf", DOUBLE, 1, 3000, 3000, 0, ALONE},
                   {"potrf", DOUBLE, 1, 30000, 30000, 0, CALLS},
                   {"gemm", FLOAT, 100, 128, 128, 128, BLOCKS},
                   {"gemm", FLOAT, 100, 2048, 2048, 2048, CALLS}};
    const struct machine machine = machine_named(H100);
    for (int b = 0; b < COUNT_OF(batches); b++) {
        const struct request r = {family_of(batches[b].routine),
                                  batches[b].precision,
                                  batches[b].m,
                                  batches[b].n,
                                  batches[b].k,
                                  1,
                                  .blocks = true,
                                  .can_go_alone = batches[b].k == 0,
                                  .count = batches[b].count};
        const struct plan plan = plan_for(&machine, DEFAULTS, &r);
        describe("batch %d", b);
        assert_int_equal(!suits_batch_kernels(&machine, DEFAULTS, &r, plan.tiles) ? CALLS
                         : plan.goes_alone                                        ? ALONE
                         : plan.in_blocks                                         ? BLOCKS
                                                                                  : TEAMS,
                         batches[b].kernels);
    }
}

static void only_large_solves_on_gpus_refine(void)
{
    static const struct {
        int machine, n, k;
        enum precision precision;
        bool refines;
    } solves[] = {{H100, 32768, 1, DOUBLE, true},      {H100, 8192, 1, DOUBLE, false},
                  {H100, 32768, 100, DOUBLE, false},   {H100, 32768, 1, FLOAT, false},
                  {H100, 90000, 1, DOUBLE, false},     {CONSUMER, 4096, 1, DOUBLE, true},
                  {CORES_128, 32768, 1, DOUBLE, false}};
    for (int s = 0; s < COUNT_OF(solves); s++) {
        const struct machine machine = machine_named(solves[s].machine);
        struct request r = {family_of("solve"), solves[s].precision, solves[s].n,       solves[s].n,
                            solves[s].k,        .blocks = true,      .may_refine = true};
        describe("solve %d", s);
        assert_int_equal(plan_for(&machine, DEFAULTS, &r).refines, solves[s].refines);
        assert_false(
            plan_for(&machine, (struct settings){AUTOMATIC, EMULATE_NEVER, false}, &r).refines);
        r.may_refine = false;
        assert_false(plan_for(&machine, DEFAULTS, &r).refines);
    }
}

static void only_large_products_are_split(void)
{
    const struct machine h100 = machine_named(H100), consumer = machine_named(CONSUMER);
    const struct split_shape cube = {FLOAT, false, 1, 2048, 2048, 2048};
    assert_true(splitting_pays(&h100.device[1], cube));
    assert_false(splitting_pays(&consumer.device[1], cube));
    assert_true(
        splitting_pays(&h100.device[1], (struct split_shape){FLOAT, true, 1, 8192, 8192, 256}));
    assert_true(
        splitting_pays(&h100.device[1], (struct split_shape){FLOAT, false, 99, 512, 512, 512}));
    assert_false(
        splitting_pays(&h100.device[1], (struct split_shape){FLOAT, false, 1, 512, 512, 512}));
    assert_false(
        splitting_pays(&h100.device[1], (struct split_shape){FLOAT, false, 1, 65536, 64, 8192}));
    assert_false(
        splitting_pays(&h100.device[1], (struct split_shape){FLOAT, false, 1, 8192, 8192, 32}));
}

static void long_stacks_and_large_sparse_matrices_divide_among_gpus(void)
{
    const struct machine one = machine_named(H100), eight = machine_named(EIGHT_H100);
    struct request stack = {family_of("gesdd"), DOUBLE,         64, 64, 64,
                            .blocks = true,     .count = 100000};
    struct request sparse = {NULL, DOUBLE, 100000000, 100000000, 700000000, .blocks = true};
    assert_int_equal(plan_for(&one, DEFAULTS, &stack).executor, STREAMS);
    assert_int_equal(plan_for(&eight, DEFAULTS, &stack).executor, STARPU);
    stack.count = 400;
    assert_int_equal(plan_for(&eight, DEFAULTS, &stack).executor, STREAMS);
    assert_int_equal(sparse_plan_for(&one, DEFAULTS, &sparse).executor, STREAMS);
    assert_int_equal(sparse_plan_for(&eight, DEFAULTS, &sparse).executor, STARPU);
    sparse.m = sparse.n = sparse.k = 1000000;
    assert_int_equal(sparse_plan_for(&eight, DEFAULTS, &sparse).executor, STREAMS);
}

static void ranks_go_in_bands_only_beyond_their_gpus(void)
{
    const struct machine h100 = machine_named(H100);
    struct request r = {family_of("getrf"), DOUBLE, 131072, 131072, .ranks = 4};
    const struct plan fitting = plan_for(&h100, DEFAULTS, &r);
    assert_true(fitting.band_bytes == INT64_MAX && fitting.emulation == EMULATE_IF_FASTER);
    r.m = r.n = 262144;
    assert_in_range(plan_for(&h100, DEFAULTS, &r).band_bytes, 2 * h100.device[1].capacity,
                    3 * h100.device[1].capacity);
}

static void the_lead_over_cusolver_is_the_cards(void)
{
    static const struct {
        int64_t machine;
        const char *routine;
        int64_t m, n;
        bool alone, in_stack;
    } calls[] = {
        {H100, "getrf", 4000, 4000, true, true},    {H100, "getrf", 300, 300, false, true},
        {H100, "getrf", 30, 30, false, false},      {H100, "gels", 100000, 300, true, true},
        {H100, "gels", 300, 300, false, false},     {H100, "trsm", 4000, 4000, false, false},
        {LAPTOP, "getrf", 4000, 4000, false, false}};
    for (int c = 0; c < COUNT_OF(calls); c++) {
        const struct machine machine = machine_named((int)calls[c].machine);
        const struct request r = {
            family_of(calls[c].routine),      DOUBLE,        calls[c].m, calls[c].n,
            .gpus = calls[c].machine == H100, .blocks = true};
        const struct plan plan = plan_for(&machine, DEFAULTS, &r);
        describe("call %d", c);
        assert_int_equal(leads_cusolver(&plan, calls[c].routine, &r, false), calls[c].alone);
        assert_int_equal(leads_cusolver(&plan, calls[c].routine, &r, true), calls[c].in_stack);
    }
}

static int estimates_without_starting(void)
{
    tegula_plan small, large, complex_plan, spectrum;
    REQUIRE(tegula_estimate("potrf", 'D', 3000, 3000, 0, NULL, &small) == 0 &&
            tegula_estimate("potrf", 'D', 30000, 30000, 0, NULL, &large) == 0 &&
            tegula_estimate("potrf", 'Z', 3000, 3000, 0, NULL, &complex_plan) == 0 &&
            tegula_estimate("syevd", 'D', 3000, 3000, 3000, NULL, &spectrum) == 0);
    REQUIRE(small.flops == 9e9 && complex_plan.flops == 4 * small.flops);
    REQUIRE(small.seconds > 0 && large.seconds > 10 * small.seconds);
    REQUIRE(small.workspace == 0 && spectrum.workspace >= 8L * 3000 * 3000);
    REQUIRE(!starpu_is_initialized());
    return 0;
}

static void an_estimate_is_the_plan(void)
{
    tegula_plan plan;
    assert_exits(shell("scenario estimates_without_starting"), 0);
    assert_refused(tegula_estimate("potr", 'D', 1, 1, 0, NULL, &plan), -1, "no estimate for");
    assert_refused(tegula_estimate("potrf", 'D', 1, -1, 0, NULL, &plan), -4, "n is -1");
    assert_refused(tegula_estimate("potrf", 'D', 1, 1, 0, NULL, NULL), -7, "plan is NULL");
    assert_success(tegula_estimate("gesdd", 'Z', INT64_MAX, INT64_MAX, INT64_MAX, NULL, &plan));
    assert_true(plan.workspace > 0 && plan.seconds > 1e9);
}

/* The trees are those of Laplacians. */
static void sparse_factors_stay_where_they_fit(void)
{
    static const struct tree_figures small = {DOUBLE, 600, 2e6, 4e4, 5e4, 1e5, 1e4, 20},
                                     solid = {DOUBLE, 4e5, 3e12, 6e8, 7e8, 4e9, 2e8, 200},
                                     huge = {DOUBLE, 4e6, 3e14, 1.4e10, 1.6e10, 9e10, 4e9, 600};
    static const struct {
        const struct tree_figures *tree;
        int machine;
        enum executor_kind executor;
        int ordinal;
        bool fits;
    } cases[] = {{&small, H100, INLINE, -1, true}, {&solid, LAPTOP, INLINE, -1, true},
                 {&solid, H100, STREAMS, 0, true}, {&solid, FULL_AND_FREE, STREAMS, 1, true},
                 {&huge, H100, STARPU, -1, true},  {&huge, LAPTOP, INLINE, -1, false}};
    for (int c = 0; c < COUNT_OF(cases); c++) {
        const struct machine machine = machine_named(cases[c].machine);
        const struct front_plan plan =
            front_plan_for(&machine, (struct settings){.tile = AUTOMATIC}, cases[c].tree,
                           cases[c].machine == LAPTOP ? 16e9 : 512e9);
        describe("case %d", c);
        assert_int_equal(plan.executor, cases[c].executor);
        assert_int_equal(plan.ordinal, cases[c].ordinal);
        assert_int_equal(plan.fits, cases[c].fits);
    }
}

static const struct test tests[] = {
    TEST(plans_are_as_in_the_table),
    TEST(settings_and_callers_overrule_the_table),
    TEST(a_batchs_members_get_their_kernels),
    TEST(only_large_solves_on_gpus_refine),
    TEST(only_large_products_are_split),
    TEST(long_stacks_and_large_sparse_matrices_divide_among_gpus),
    TEST(ranks_go_in_bands_only_beyond_their_gpus),
    TEST(the_lead_over_cusolver_is_the_cards),
    TEST(sparse_factors_stay_where_they_fit),
    TEST(an_estimate_is_the_plan),
    {0},
};
static const struct scenario scenarios[] = {
    {"estimates_without_starting", estimates_without_starting}, {0}};

const struct suite planner_suite = {"planner", tests, scenarios};
