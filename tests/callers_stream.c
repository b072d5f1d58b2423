/* Calls that follow the caller's stream, and batched ones that only launch on it. */
#include "config.h"

#include "tests/support/memories.h"

#ifdef HAVE_CUDA
#include <cuda_runtime_api.h>
#include <semaphore.h>
#include <time.h>

enum { COUNT = 3, SMALL = 5, LARGE = 70 };

/* It holds a stream up until it is opened. If a call waits for that stream, it gives up. */
static struct gate {
    cudaStream_t stream;
    sem_t opened;
    _Atomic bool has_given_up;
} gate;

static void wait_at_gate(void *unused)
{
    (void)unused;
    gate.has_given_up |= sem_timedwait(&gate.opened, &(struct timespec){time(NULL) + 20, 0}) != 0;
}

static void drop_stream(void *stream)
{
    tegula_set_stream(NULL);
    cudaStreamDestroy(stream);
}

static cudaStream_t new_stream(void)
{
    cudaStream_t stream = NULL;
    assert_int_equal(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    on_test_end(drop_stream, stream);
    return stream;
}

static void close_gate(cudaStream_t stream)
{
    gate.stream = stream;
    gate.has_given_up = false;
    sem_init(&gate.opened, 0, 0);
    assert_int_equal(cudaLaunchHostFunc(stream, wait_at_gate, NULL), cudaSuccess);
}

static void open_gate(void)
{
    sem_post(&gate.opened);
    assert_int_equal(cudaStreamSynchronize(gate.stream), cudaSuccess);
    assert_false(gate.has_given_up);
}

static void copy_on(cudaStream_t stream, struct array from, struct array to)
{
    assert_int_equal(cudaMemcpyAsync(to.data, from.data, bytes_of(from), cudaMemcpyDefault, stream),
                     cudaSuccess);
}

/* Systems side by side, of which the last is singular; and their places on the GPU. */
struct systems {
    struct array a, b, given_a, given_b, f, x, pivots, info;
};

static struct systems make_systems(int64_t n)
{
    struct systems s = {.a = random_array('D', n, n * COUNT), .b = random_array('D', n, COUNT)};
    for (int64_t i = 0; i < n; i++)
        set(s.a, i, n * (COUNT - 1), 0);
    s.given_a = placed('G', s.a), s.given_b = placed('G', s.b);
    s.f = placed('G', s.a), s.x = placed('G', s.b);
    s.pivots = placed('G', filled('S', n * COUNT, 1, 0)),
    s.info = placed('G', filled('S', COUNT, 1, 0));
    return s;
}

static int solve_on(cudaStream_t stream, const struct systems *s, int *info)
{
    const int64_t n = s->a.rows;
    copy_on(stream, s->given_a, s->f);
    copy_on(stream, s->given_b, s->x);
    return tegula_dgesv_batch(n, 1, s->f.data, s->f.ld, s->f.ld * n, s->pivots.data, n, s->x.data,
                              s->x.ld, s->x.ld, COUNT, info);
}

static void assert_solved(const struct systems *s)
{
    const int64_t n = s->a.rows;
    const struct array x = fetched(s->x);
    const int *info = fetched(s->info).data;
    for (int64_t k = 0; k < COUNT - 1; k++) {
        assert_int_equal(info[k], 0);
        assert_solves(block_of(s->a, 0, k * n, n, n), block_of(x, 0, k, n, 1),
                      block_of(s->b, 0, k, n, 1));
    }
    assert_int_equal(info[COUNT - 1], 1);
}

/* The first round loads the kernels, for which CUDA waits for all streams. */
static void a_call_follows_only_its_stream(void)
{
    const struct array a = random_positive_definite('D', LARGE), b = random_array('D', LARGE, 2),
                       given_a = placed('G', a), given_b = placed('G', b), f = placed('G', a),
                       x = placed('G', b);
    cudaStream_t own = new_stream(), other = new_stream();
    tegula_set_stream(own);
    for (int round = 0; round < 2; round++) {
        if (round > 0)
            close_gate(other);
        copy_on(own, given_a, f);
        copy_on(own, given_b, x);
        assert_success(tegula_dposv('L', LARGE, 2, f.data, f.ld, x.data, x.ld));
    }
    open_gate();
    assert_solves(a, fetched(x), b);
}

static void a_batch_with_its_statuses_on_the_gpu_returns_at_once(void)
{
    cudaStream_t stream = new_stream();
    tegula_set_stream(stream);
    for (int64_t n = SMALL; n <= LARGE; n += LARGE - SMALL) {
        const struct systems s = make_systems(n);
        int info[COUNT];
        assert_refused(solve_on(stream, &s, info), 1, "has failed");
        close_gate(stream);
        assert_success(solve_on(stream, &s, s.info.data));
        open_gate();
        assert_solved(&s);
    }
}

static void a_batch_can_be_captured(void)
{
    need_real_cuda();
#ifndef HAVE_CUDA_STAND_IN
    cudaStream_t stream = new_stream();
    tegula_set_stream(stream);
    assert_success(tegula_init());
    for (int64_t n = SMALL; n <= LARGE; n += LARGE - SMALL) {
        const struct systems s = make_systems(n);
        cudaGraph_t graph = NULL;
        cudaGraphExec_t ready = NULL;
        assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
        assert_success(solve_on(stream, &s, s.info.data));
        assert_refused(tegula_dpotrf('L', n, s.f.data, s.f.ld), TEGULA_ERROR_STATE, "captured");
        assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
        assert_same(fetched(s.x), s.b);
        assert_int_equal(cudaGraphInstantiate(&ready, graph, 0), cudaSuccess);
        for (int round = 0; round < 2; round++)
            assert_int_equal(cudaGraphLaunch(ready, stream), cudaSuccess);
        assert_int_equal(cudaStreamSynchronize(stream), cudaSuccess);
        assert_solved(&s);
        cudaGraphExecDestroy(ready);
        cudaGraphDestroy(graph);
    }
#endif
}

/* One member goes to cuSOLVER on another stream than a factorization's panels do. */
static void a_lone_member_leaves_no_stream_behind(void)
{
    enum { N = 700 };
    const struct array a = random_positive_definite('Z', N), b = random_array('Z', N, 1),
                       x = copy_of(b),
                       compact = {'Z', LARGE, LARGE, LARGE,
                                  test_memory(sizeof(double complex[LARGE][LARGE]))};
    for (int k = 0; k < LARGE * LARGE; k++)
        set(compact, k / LARGE, k % LARGE, k % (LARGE + 1) == 0);
    const struct array there = placed('P', a);
    const tegula_members operands[6] = {
        {placed('G', compact).data, LARGE, LARGE, 1, LARGE, 0, 0},
        [2] = {placed('G', compact).data, LARGE, LARGE, 1, LARGE, 0, 0}};
    assert_success(tegula_finalize());
    assert_success(tegula_batch("potrf", TEGULA_BATCH_CLEAR_REST, 'Z', 1, operands, NULL));
    assert_success(tegula_zposv('L', N, 1, there.data, there.ld, x.data, x.ld));
    assert_solves(a, x, b);
}

static const struct test tests[] = {
    {"a_lone_member_leaves_no_stream_behind", a_lone_member_leaves_no_stream_behind, BY_POLICY},
    STREAMS_TEST(a_call_follows_only_its_stream),
    STREAMS_TEST(a_batch_with_its_statuses_on_the_gpu_returns_at_once),
    STREAMS_TEST(a_batch_can_be_captured),
    {0},
};
#else
static void streams_need_cuda(void)
{
    skip();
}

static const struct test tests[] = {TEST(streams_need_cuda), {0}};
#endif

const struct suite callers_stream_suite = {"callers_stream", tests, NULL};
