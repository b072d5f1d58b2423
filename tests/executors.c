/* Which executor takes a call, and what only the streams executor and StarPU's codelets can get
 * wrong. */
#include "scheduler/machine/gpu.h"
#include "tests/support/memories.h"
#include "tests/support/processes.h"
#include "tests/support/wrappers.h"

#include <starpu.h>

static void assert_executor(const char *settings, int n, const char *executor)
{
    const struct result r =
        shell("%s TEGULA_VERBOSE=1 tegula-bench getrf -n %d --runs 1", settings, n);
    assert_exits(r, 0);
    assert_contains(r.err, executor);
}

static void the_choice_on_cores(void)
{
    assert_executor("TEGULA_GPUS=0", 100, "executor=inline");
    assert_executor("TEGULA_GPUS=0", 2600, "executor=starpu");
    assert_executor("TEGULA_GPUS=0 TEGULA_TILE=100", 100, "executor=starpu");
}

static void the_choice_with_a_gpu(void)
{
    assert_executor("", 100, "executor=inline");
    assert_executor("TEGULA_CPUS=0", 100, "executor=streams");
    assert_executor("TEGULA_CPUS=1", 1000, "executor=streams");
    assert_executor("TEGULA_TILE=500", 1000, "executor=starpu");
    assert_executor("TEGULA_GPU_MEMORY=8", 1000, "executor=starpu");
}

static void check_automatic(char p, char memory, int64_t m, int64_t n)
{
    describe("%c in %c, %d x %d", p, memory, (int)m, (int)n);
    const struct array a = m == n ? random_positive_definite(p, n) : random_array(p, m, n),
                       b = converted(p, product(a, random_array(p, n, 2)));
    FOR_LETTERS(method, m == n ? "LUGQ" : "Q") {
        const struct array f = placed(memory, a), x = placed(memory, b);
        assert_success(
            method == 'Q'   ? TYPED(p, tegula_, gels, 'N', m, n, 2, f.data, f.ld, x.data, x.ld)
            : method == 'G' ? TYPED(p, tegula_, gesv, n, 2, f.data, f.ld,
                                    test_memory((size_t)n * sizeof(int)), x.data, x.ld)
                            : TYPED(p, tegula_, posv, method, n, 2, f.data, f.ld, x.data, x.ld));
        assert_solves(a, block_of(fetched(x), 0, 0, n, 2), b);
    }
}

static void automatic_tiles_in_every_memory(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(memory, memories()) {
            check_automatic(p, memory, 70, 70);
            check_automatic(p, memory, 801, 801);
            check_automatic(p, memory, 1500, 530);
        }
}

/* Q and R are judged by what they do to a few vectors. */
static void check_orthogonal_factors(struct array a, bool is_lq)
{
    const char p = a.precision;
    const int64_t n = a.rows;
    const struct array f = placed('G', a), tau = filled(p, n, 1, 0), x = random_array(p, n, 2);
    assert_success(is_lq ? TYPED(p, tegula_, gelqf, n, n, f.data, f.ld, tau.data)
                         : TYPED(p, tegula_, geqrf, n, n, f.data, f.ld, tau.data));
    const struct array r = triangle(is_lq ? 'L' : 'U', 'N', fetched(f));
    assert_success(is_lq ? TYPED_PAIR(p, tegula_, orglq, unglq, n, n, n, f.data, f.ld, tau.data)
                         : TYPED_PAIR(p, tegula_, orgqr, ungqr, n, n, n, f.data, f.ld, tau.data));
    const struct array q = fetched(f);
    assert_solves(a, x, product(is_lq ? r : q, product(is_lq ? q : r, x)));
    assert_close(x, product(op('C', q), product(q, x)), n);
}

/* One task takes a small matrix in GPU memory, or the end of a larger one, and one takes most of an
 * update. */
static void joined_tiles_in_gpu_memory(void)
{
    FOR_PRECISIONS(p)
        for (int64_t n = 300; n < (p == 'D' ? 3000 : 1000); n += 2000) {
            describe("%c of order %d", p, (int)n);
            const struct array a = random_array(p, n, n), b = random_array(p, n, 1),
                               given = placed('G', a), f = placed('G', a), x = placed('G', b);
            assert_success(TYPED(p, tegula_, solve, 'G', 'L', 'N', TEGULA_ESTIMATE_RCOND, n, 1,
                                 given.data, given.ld, f.data, f.ld, x.data, x.ld, NULL));
            assert_solves(a, fetched(x), b);
            assert_success(TYPED(p, tegula_, invert, 'G', 'L', 0, n, given.data, given.ld, f.data,
                                 f.ld, NULL));
            assert_solves(a, block_of(fetched(f), 0, 0, n, 2),
                          block_of(identity(p, n), 0, 0, n, 2));
            check_orthogonal_factors(a, false);
            check_orthogonal_factors(a, true);
        }
}

/* In GPU memory, from this order on, a tile is a whole column of the triangle. */
static void cholesky_in_whole_columns(void)
{
    need_real_cuda();
    const int64_t n = 8300;
    const struct array a = filled('S', n, n, 1), b = random_array('S', n, 2);
    for (int64_t k = 0; k < n; k++)
        set(a, k, k, (double)(n + k));
    FOR_LETTERS(uplo, "LU") {
        const struct array f = placed('G', a), x = placed('G', b);
        assert_success(tegula_sposv(uplo, n, 2, f.data, f.ld, x.data, x.ld));
        assert_solves(a, fetched(x), b);
    }
}

/* One record or wait fails after so many have not, unless that is negative. */
static _Atomic int sound_event_calls = -1;

static bool is_to_fail(void)
{
    return sound_event_calls >= 0 && sound_event_calls-- == 0;
}

WRAPPER(const char *, gpu_event_record, void *event, void *stream)
{
    return is_to_fail() ? "it was asked to" : ORIGINAL(gpu_event_record)(event, stream);
}

WRAPPER(const char *, gpu_stream_wait_event, void *stream, void *event)
{
    return is_to_fail() ? "it was asked to" : ORIGINAL(gpu_stream_wait_event)(stream, event);
}

static void a_failed_event_is_an_error(void)
{
    const struct array a = random_positive_definite('D', 64);
    set_number("tile", 16);
    for (int after = 0; after < 12; after++) {
        const struct array f = copy_of(a);
        sound_event_calls = after;
        const int status = tegula_dpotrf('L', a.rows, f.data, f.ld);
        sound_event_calls = -1;
        assert_refused(status, TEGULA_ERROR_DEVICE, "a GPU failed");
    }
    assert_true(solves_a_system(64));
}

static struct starpu_task_list queue;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void empty_queue(unsigned context)
{
    (void)context;
    starpu_task_list_init(&queue);
}

static int print_and_push(struct starpu_task *task)
{
    pthread_mutex_lock(&lock);
    printf("%s %p %d\n", task->cl->name, (void *)task->cl,
           task->cl->cpu_funcs[0] && task->cl->cuda_funcs[0]);
    starpu_task_list_push_back(&queue, task);
    starpu_push_task_end(task);
    pthread_mutex_unlock(&lock);
    return 0;
}

static struct starpu_task *pop(unsigned context)
{
    (void)context;
    starpu_worker_relax_on();
    pthread_mutex_lock(&lock);
    starpu_worker_relax_off();
    struct starpu_task *task =
        starpu_task_list_empty(&queue) ? NULL : starpu_task_list_pop_front(&queue);
    pthread_mutex_unlock(&lock);
    return task;
}

static int has_its_own_policy(void)
{
    static struct starpu_sched_policy policy = {.init_sched = empty_queue,
                                                .push_task = print_and_push,
                                                .pop_task = pop,
                                                .policy_name = "application",
                                                .policy_description = "one queue",
                                                .worker_type = STARPU_WORKER_LIST};
    const struct array a = random_array('D', 24, 24);
    tegula_lu *lu = NULL;
    struct starpu_conf conf;
    REQUIRE(starpu_conf_init(&conf) == 0 && tegula_set("tile", "8") == 0);
    conf.sched_policy = &policy;
    REQUIRE(starpu_init(&conf) == 0 && solves_a_system(24) &&
            tegula_dgetrf_incpiv(24, 24, a.data, a.ld, &lu) == 0);
    REQUIRE(tegula_lu_destroy(lu) == 0 && tegula_finalize() == 0);
    starpu_shutdown();
    return 0;
}

static void an_applications_policy_sees_each_kernels_codelet(void)
{
    const struct result r = shell(NATIVE "HOME=$PWD XDG_CACHE_HOME=$PWD CUDA_VISIBLE_DEVICES= "
                                         "HWLOC_PLUGINS_PATH= scenario has_its_own_policy >seen && "
                                         "sort -u seen | awk '{ print $1, $3, ++uses[$2] }'");
    assert_exits(r, 0);
    assert_string_equal(r.out, "check 1 1\ngemm 1 1\ngessm 1 1\ngetrf 1 1\nlacpy 1 1\npotrf 1 "
                               "1\nssssm 1 1\nsyrk 1 1\ntrsm 1 1\ntstrf 1 1\n");
}

static const struct test tests[] = {
    TEST(the_choice_on_cores),
    GPU_TEST(the_choice_with_a_gpu),
    {"automatic_tiles_in_every_memory", automatic_tiles_in_every_memory, BY_POLICY},
    {"joined_tiles_in_gpu_memory", joined_tiles_in_gpu_memory, BY_POLICY},
    {"cholesky_in_whole_columns", cholesky_in_whole_columns, BY_POLICY},
    GPU_TEST(a_failed_event_is_an_error),
    STREAMS_TEST(a_failed_event_is_an_error),
    TEST(an_applications_policy_sees_each_kernels_codelet),
    {0},
};

static const struct scenario scenarios[] = {{"has_its_own_policy", has_its_own_policy}, {0}};

const struct suite executors_suite = {"executors", tests, scenarios};
