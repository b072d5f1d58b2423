/* The placement rule on modelled machines, and the queue that serves them. */
#include "scheduler/model/placement.h"
#include "scheduler/machine/share.h"
#include "scheduler/model/order.h"
#include "scheduler/runtime/fair_queue.h"
#include "tests/support/harness.h"
#include "tiles/distribution.h"

static const double IDLE[MAX_DEVICES];

static struct machine modelled(int cores, int gpus, double gpu_rate)
{
    struct machine m = {.devices = 1 + gpus};
    m.device[HOST] = (struct device_model){cores, {40e9, 80e9}, 5e9, 25e9, 2e-6, .capacity = 0};
    for (int g = 1; g <= gpus; g++)
        m.device[g] = (struct device_model){1,      {gpu_rate, 2 * gpu_rate},   1e12, 25e9, 15e-6,
                                            0.3e-6, .capacity = 8000 * MEBIBYTE};
    return m;
}

/* A product of three tiles that all lie on one device. */
static struct demand gemm_on(int device, int64_t tile)
{
    struct demand d = {.class = UPDATE,
                       .flops = 2 * (double)(tile * tile * tile),
                       .touched = 24 * tile * tile,
                       .footprint = 24 * tile * tile};
    for (int other = 0; other < MAX_DEVICES; other++)
        d.missing[other] = other == device ? 0 : d.footprint;
    return d;
}

static void equal_gpus_own_tiles_on_a_grid(void)
{
    struct machine m = modelled(16, 8, 50e12);
    struct task_position p = {
        .rows = 800, .cols = 800, .tile_cols = 10, .column = 50, .tile_row = 3};
    assert_int_equal(owning_gpu(&m, &p), 6);
    p.triangle = true;
    assert_int_equal(owning_gpu(&m, &p), 6); /* in the second of two rows */
    p.tile_row++;
    assert_int_equal(owning_gpu(&m, &p), 2);
    struct demand d = gemm_on(1, 2048);
    d.owner = 2;
    assert_int_equal(place(&m, &d, IDLE), 2);
    m.device[3].rate[0] /= 2;
    assert_int_equal(owning_gpu(&m, &p), HOST);
}

static void a_fast_link_lets_an_idle_gpu_take_a_task(void)
{
    struct machine m = modelled(16, 2, 50e12);
    struct demand d = gemm_on(1, 2048);
    const double backlog[MAX_DEVICES] = {0, 2e-3};
    d.nearby[2] = d.missing[2];
    assert_int_equal(place(&m, &d, backlog), 1);
    m.device[2].peer_link = 300e9;
    assert_int_equal(place(&m, &d, backlog), 2);
}

static void without_a_gpu(void)
{
    const struct machine m = modelled(16, 0, 0);
    const struct demand d = gemm_on(HOST, 2048);
    assert_int_equal(place(&m, &d, IDLE), HOST);
}

static void with_a_strong_gpu(void)
{
    const struct machine m = modelled(16, 1, 50e12);
    const double whole_factorization[] = {0, 0.25};
    struct demand d = gemm_on(HOST, 2048);
    assert_int_equal(place(&m, &d, whole_factorization), 1);
    assert_false(should_steal(&m, &d, whole_factorization, 1, HOST));
    d.class = HOST_ONLY;
    assert_int_equal(place(&m, &d, IDLE), HOST);
    d = gemm_on(HOST, 16);
    assert_int_equal(place(&m, &d, IDLE), HOST);
}

static void with_a_weak_gpu(void)
{
    const struct machine m = modelled(16, 1, 150e9);
    const struct demand d = gemm_on(HOST, 512);
    const double few[] = {0, 2 * run_time(&m, &d, 1)}, many[] = {0, 20 * run_time(&m, &d, 1)};
    assert_int_equal(place(&m, &d, IDLE), 1);
    assert_false(should_steal(&m, &d, few, 1, HOST));
    assert_true(should_steal(&m, &d, many, 1, HOST));
}

static void with_four_gpus(void)
{
    const struct machine m = modelled(64, 4, 50e12);
    double backlog[MAX_DEVICES] = {0};
    int counts[MAX_DEVICES] = {0};
    struct demand d = gemm_on(3, 2048);
    assert_int_equal(place(&m, &d, backlog), 3); /* near its data, */
    backlog[3] = 0.1;
    assert_int_not_equal(place(&m, &d, backlog), 3); /* unless that means a long wait */
    assert_true(should_steal(&m, &d, backlog, 3, 1));
    backlog[3] = 0;
    d = gemm_on(HOST, 2048);
    for (int task = 0; task < 400; task++) {
        const int device = place(&m, &d, backlog);
        backlog[device] += run_time(&m, &d, device);
        counts[device]++;
    }
    for (int g = 1; g <= 4; g++)
        assert_int_equal(counts[g], 100);
}

static void what_no_gpu_can_hold_goes_to_a_core(void)
{
    struct machine m = modelled(0, 1, 50e12);
    struct demand d = gemm_on(HOST, 4);
    assert_int_equal(place(&m, &d, IDLE), 1);
    assert_false(should_steal(&m, &d, (const double[]){0, 100}, 1, HOST));
    d = gemm_on(HOST, 30000);
    assert_int_equal(place(&m, &d, IDLE), HOST);
    assert_false(should_steal(&m, &d, (const double[]){1e9, 0}, HOST, 1));
}

static void bands_begin_where_the_gpu_is_full(void)
{
    const struct machine m = modelled(16, 1, 50e12);
    struct task_position p = {2048, 28672, 30000, 30000, 8, 2048, .triangle = false};
    assert_int_equal(order_of(&m, &p).band, 0);
    p.rows = p.cols = 65536;
    assert_int_equal(order_of(&m, &p).band, 2);
    p.column = 63488;
    const int64_t last = order_of(&m, &p).band;
    p.triangle = true;
    assert_in_range(order_of(&m, &p).band, 1, last / 2 + 1);
}

static void a_matrix_in_gpu_memory_needs_no_room_there(void)
{
    struct machine m = modelled(16, 1, 50e12);
    struct demand d = gemm_on(1, 2048);
    m.device[1].capacity = 0;
    d.at_home[1] = d.footprint;
    assert_int_equal(place(&m, &d, IDLE), 1);
    m.device[1].capacity = 30000 * MEBIBYTE;
    const struct task_position p = {2048, 73728, 75000, 75000, 8, 2048, .on_gpu = true};
    assert_int_equal(order_of(&m, &p).band, 0);
}

static void a_scalar_stays_on_its_device(void)
{
    const struct machine m = modelled(16, 1, 50e12);
    for (int device = HOST; device <= 1; device++) {
        const struct demand d = gemm_on(device, 1);
        assert_int_equal(place(&m, &d, IDLE), device);
    }
}

/* The second sequence comes late, and its tasks take three times as long. */
static void sequences_get_equal_time(void)
{
    enum { EACH = 100 };
    struct queue_node(*nodes)[EACH] = test_memory(2 * sizeof *nodes);
    struct fair_member members[2] = {0};
    struct fair_queue fair = {0};
    int taken[2] = {0};
    for (int64_t m = 0; m < 2; m++) {
        for (int k = 0; k < EACH; k++) {
            nodes[m][k].key = (struct priority){.call = m, .serial = m * EACH + k};
            fair_insert(&fair, &members[m], &nodes[m][k]);
        }
        for (int turn = 0; turn < 40; turn++) {
            struct queue_node *node = fair_next(&fair)->first;
            taken[node->key.call]++;
            fair_remove(&fair, &members[node->key.call], node, node->key.call ? 3 : 1);
        }
    }
    assert_in_range(taken[1], 9, 11);
}

static void ranks_share_a_node(void)
{
    struct rank_hardware ranks[4] = {{.node = 1, .gpus = 7},
                                     {.node = 1, .gpus = 7},
                                     {.node = 1, .gpus = 7},
                                     {.node = 2, .gpus = 7}};
    for (int cpu = 0; cpu < 8; cpu++)
        for (int rank = 0; rank < 4; rank++)
            CPU_SET(cpu + (rank == 2 ? 8 : 0), &ranks[rank].cpus);
    const struct share second = share_of(ranks, 4, 1), third = share_of(ranks, 4, 2),
                       alone = share_of(ranks, 4, 3);
    assert_true(second.cpus == 0.5 && third.cpus == 1 && alone.cpus == 1);
    assert_true(share_of_gpu(alone, 0, 2) == 1 && share_of_gpu(alone, 1, 2) == 1);
    assert_true(share_of_gpu(second, 0, 2) == 0 && share_of_gpu(second, 1, 2) == 1 &&
                share_of_gpu(third, 0, 2) == 2);
    assert_true(share_of_gpu(second, 1, 6) == 1 && share_of_gpu(second, 4, 6) == 1 &&
                share_of_gpu(second, 2, 6) == 0);
}

static void tiles_are_dealt_by_speed(void)
{
    static const double speeds[][4] = {{1, 4, 1, 4}, {1, 1, 7, 1}};
    static const int expected[][4] = {{10, 40, 10, 40}, {10, 10, 70, 10}};
    for (int c = 0; c < 2; c++) {
        struct weighting w;
        int tiles[4] = {0};
        assert_true(weigh(&w, speeds[c], 4, 10));
        assert_int_equal(w.p, 2 - c);
        for (int t = 0; t < 100; t++)
            tiles[owner_by_weight(t % 10, t / 10, &w)]++;
        assert_memory_equal(tiles, expected[c], sizeof tiles);
        free(w.ranks);
        free(w.columns);
    }
}

static void the_queue_stays_sorted(void)
{
    enum { NODES = 300 };
    struct queue_node *nodes = test_memory(NODES * sizeof *nodes);
    struct ready_queue queue = {0};
    bool queued[NODES] = {false};
    int count = 0;
    for (int64_t step = 0; step < 20000; step++) {
        const uint64_t k = random_below(NODES);
        if (!queued[k])
            nodes[k].key =
                (struct priority){(int64_t)random_below(2), (int64_t)random_below(2),
                                  (int64_t)random_below(2), (int64_t)random_below(9), step};
        (queued[k] ? queue_remove : queue_insert)(&queue, &nodes[k]);
        count += (queued[k] = !queued[k]) ? 1 : -1;
        int64_t previous = -1, seen = 0;
        for (const struct queue_node *n = queue.first; n; n = n->next, seen++) {
            const int64_t key =
                (((n->key.call * 2 + n->key.band) * 2 + n->key.step) * 10 + n->key.depth) * 100000 +
                n->key.serial;
            assert_true(key > previous && (n->next ? n->next->previous : queue.last) == n);
            previous = key;
        }
        assert_int_equal(seen, count);
    }
}

static const struct test tests[] = {
    TEST(without_a_gpu),
    TEST(equal_gpus_own_tiles_on_a_grid),
    TEST(a_fast_link_lets_an_idle_gpu_take_a_task),
    TEST(with_a_strong_gpu),
    TEST(with_a_weak_gpu),
    TEST(with_four_gpus),
    TEST(what_no_gpu_can_hold_goes_to_a_core),
    TEST(bands_begin_where_the_gpu_is_full),
    TEST(a_matrix_in_gpu_memory_needs_no_room_there),
    TEST(a_scalar_stays_on_its_device),
    TEST(sequences_get_equal_time),
    TEST(ranks_share_a_node),
    TEST(tiles_are_dealt_by_speed),
    TEST(the_queue_stays_sorted),
    {0},
};

const struct suite placement_suite = {"placement", tests, NULL};
