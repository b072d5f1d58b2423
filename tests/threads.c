/* Several threads on the same matrices, and on the same workers. */
#include "tests/support/memories.h"
#include "tests/support/processes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static tegula_matrix *view_of(tegula_matrix *parent, int64_t row, int64_t rows)
{
    tegula_matrix *view = NULL;
    assert_success(tegula_matrix_view(&view, parent, row, 0, rows, tegula_matrix_cols(parent)));
    return view;
}

static int finish_slowly(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                         void *finished)
{
    (void)row, (void)col, (void)m, (void)n, (void)a, (void)lda;
    usleep(100000);
    ++*(atomic_int *)finished;
    return 0;
}

struct acquirer {
    tegula_matrix *view;
    const atomic_int *finished;
    int status, seen;
};

static void *acquire(void *argument)
{
    struct acquirer *a = argument;
    a->status = tegula_matrix_acquire(a->view, TEGULA_READ_WRITE);
    a->seen = *a->finished;
    return NULL;
}

static void both_acquirers_of_a_tile_wait_for_its_tasks(void)
{
    atomic_int finished = 0;
    tegula_sequence *seq = NULL;
    tegula_matrix *whole = wrap(identity('D', 8), 8, 8);
    struct acquirer halves[] = {{view_of(whole, 0, 4), &finished, 0, 0},
                                {view_of(whole, 4, 4), &finished, 0, 0}};
    pthread_t threads[2];
    assert_success(tegula_sequence_create(&seq));
    assert_success(tegula_map(seq, 'G', TEGULA_READ_WRITE, whole, finish_slowly, NULL, &finished));
    for (int t = 0; t < 2; t++)
        assert_success(pthread_create(&threads[t], NULL, acquire, &halves[t]));
    for (int t = 0; t < 2; t++)
        assert_success(pthread_join(threads[t], NULL));
    assert_success(tegula_sequence_destroy(seq));
    for (int t = 0; t < 2; t++) {
        assert_success(tegula_matrix_destroy(halves[t].view));
        assert_success(halves[t].status);
        assert_int_equal(halves[t].seen, 1);
    }
}

static void destroying_waits_for_readers_while_a_view_lives(void)
{
    for (int c = 0; c < 4; c++) {
        const bool wrapped = c & 1, view_first = c & 2;
        const struct array a = identity('D', 8);
        atomic_int finished = 0;
        tegula_sequence *seq = NULL;
        tegula_matrix *whole = NULL;
        assert_success(wrapped ? tegula_matrix_wrap(&whole, 'D', 8, 8, 8, 8, a.data, a.ld)
                               : tegula_matrix_create(&whole, 'D', 8, 8, 8, 8));
        tegula_matrix *view = view_of(whole, 0, 4), *first = view_first ? view : whole;
        assert_success(tegula_sequence_create(&seq));
        assert_success(tegula_map(seq, 'G', TEGULA_READ, first, finish_slowly, NULL, &finished));
        assert_success(tegula_matrix_destroy(first));
        const int seen = finished;
        assert_success(tegula_sequence_destroy(seq));
        assert_success(tegula_matrix_destroy(view_first ? whole : view));
        assert_int_equal(seen, 1);
    }
}

/* The GPU's copy of the tile must not bring the old entries back. */
static void destroying_hands_the_memory_back(void)
{
    const struct array a = filled('D', 8, 8, 1);
    tegula_matrix *whole = wrap(a, 8, 8), *top = view_of(whole, 0, 4);
    assert_success(tegula_lascal(NULL, 'G', 2, whole));
    unwrap();
    set(a, 7, 7, 100);
    assert_success(tegula_lascal(NULL, 'G', 2, top));
    assert_success(tegula_matrix_destroy(top));
    assert_true(get(a, 0, 0) == 4 && get(a, 6, 7) == 2 && get(a, 7, 7) == 100);
}

struct doubler {
    tegula_matrix *view;
    int failures;
};

enum { DOUBLINGS = 40 };

static void *keep_doubling(void *argument)
{
    struct doubler *d = argument;
    for (int k = 0; k < DOUBLINGS; k++) {
        tegula_sequence *seq = NULL;
        d->failures += k > DOUBLINGS / 2 && k % 2 && tegula_sequence_create(&seq);
        d->failures += tegula_lascal(seq, 'G', 2, d->view) || tegula_sequence_destroy(seq);
    }
    return NULL;
}

/* The calls that block begin on another executor than those that do not. */
static void threads_write_their_own_parts_of_a_tile(void)
{
    enum { THREADS = 3 };
    const struct array a = filled('D', 30, 30, 1);
    tegula_matrix *whole = wrap(a, 0, 0);
    struct doubler doublers[THREADS];
    pthread_t threads[THREADS];
    for (int64_t t = 0; t < THREADS; t++) {
        doublers[t] = (struct doubler){view_of(whole, 10 * t, 10), 0};
        assert_success(pthread_create(&threads[t], NULL, keep_doubling, &doublers[t]));
    }
    for (int t = 0; t < THREADS; t++) {
        assert_success(pthread_join(threads[t], NULL));
        assert_success(tegula_matrix_destroy(doublers[t].view));
        assert_int_equal(doublers[t].failures, 0);
    }
    unwrap();
    assert_same(a, filled('D', 30, 30, ldexp(1, DOUBLINGS)));
}

static atomic_int long_tasks;
static atomic_bool hurry;

static int take_a_while(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                        void *user)
{
    (void)row, (void)col, (void)m, (void)n, (void)a, (void)lda, (void)user;
    if (!hurry)
        usleep(1000);
    long_tasks++;
    return 0;
}

static int calls_beside_a_long_sequence(void)
{
    enum { TASKS = 10000 };
    tegula_sequence *seq = NULL;
    tegula_matrix *a = NULL;
    REQUIRE(tegula_set("cpus", "1") == 0 && tegula_set("gpus", "0") == 0 &&
            tegula_set("tile", "16") == 0);
    REQUIRE(tegula_sequence_create(&seq) == 0 &&
            tegula_matrix_create(&a, 'D', TASKS, 1, 1, 1) == 0);
    REQUIRE(tegula_fill(seq, a, take_a_while, NULL) == 0 && solves_a_system(64));
    const int before = long_tasks;
    hurry = true;
    REQUIRE(tegula_sequence_destroy(seq) == 0 && tegula_matrix_destroy(a) == 0);
    REQUIRE(before < TASKS / 2 && long_tasks == TASKS);
    return 0;
}

static void a_long_sequence_starves_no_other(void)
{
    assert_exits(shell("scenario calls_beside_a_long_sequence"), 0);
}

static tegula_sequence *unfinished;

/* It runs after the library's own exit handler. */
static void check_the_unfinished(void)
{
    _exit(!(tegula_sequence_wait(unfinished) == TEGULA_ERROR_STATE &&
            strstr(tegula_last_error(), "exiting")));
}

static int exits_before_its_tasks(void)
{
    tegula_matrix *a = NULL;
    REQUIRE(atexit(check_the_unfinished) == 0 && tegula_set("cpus", "1") == 0 &&
            tegula_set("gpus", "0") == 0);
    REQUIRE(tegula_sequence_create(&unfinished) == 0 &&
            tegula_matrix_create(&a, 'D', 2000, 1, 1, 1) == 0);
    REQUIRE(tegula_fill(unfinished, a, take_a_while, NULL) == 0);
    return 0;
}

static void tasks_skipped_at_exit_fail_their_call(void)
{
    assert_exits(shell("scenario exits_before_its_tasks"), 0);
}

static void *solve_many(void *failures)
{
    for (int64_t n = 390; n < 800; n += 100)
        *(int *)failures += !solves_a_system(n);
    return NULL;
}

static void threads_share_the_executors(void)
{
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    int failures[THREADS] = {0};
    for (int t = 0; t < THREADS; t++)
        assert_success(pthread_create(&threads[t], NULL, solve_many, &failures[t]));
    const int finalized = tegula_finalize();
    for (int t = 0; t < THREADS; t++) {
        assert_success(pthread_join(threads[t], NULL));
        assert_int_equal(failures[t], 0);
    }
    assert_success(finalized);
}

/* Large enough for OpenBLAS's threads and the movers, but not for a graph. */
static void *factor_and_copy(void *is_right)
{
    enum { N = 900 };
    double *a = calloc((size_t)2 * N * N, sizeof *a), *copy = a + (size_t)N * N;
    int pivots[N];
    *(bool *)is_right = a && tegula_dlaset('G', N, N, 1, N + 1, a, N) == 0 &&
                        tegula_dlacpy('G', N, N, a, N, copy, N) == 0 &&
                        tegula_dgetrf(N, N, copy, N, pivots) == 0 && copy[1] == 1.0 / (N + 1) &&
                        pivots[N - 1] == N && solves_a_system(N);
    free(a);
    return NULL;
}

static int shares_work_from_odd_places(void)
{
    bool right[4] = {false};
    pthread_attr_t shallow;
    pthread_t threads[2];
    int status = 1;
    factor_and_copy(&right[0]);
    REQUIRE(right[0] && pthread_attr_init(&shallow) == 0 &&
            pthread_attr_setstacksize(&shallow, MEBIBYTE) == 0);
    for (int k = 0; k < 2; k++)
        REQUIRE(pthread_create(&threads[k], k ? &shallow : NULL, factor_and_copy, &right[1 + k]) ==
                0);
    for (int k = 0; k < 2; k++)
        REQUIRE(pthread_join(threads[k], NULL) == 0 && right[1 + k]);
#ifdef __SANITIZE_THREAD__ /* which lets no child of several threads start more */
    return 0;
#endif
    const pid_t child = fork();
    if (child == 0) {
        factor_and_copy(&right[3]);
        _exit(!right[3]);
    }
    REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

static void helpers_serve_threads_shallow_stacks_and_children(void)
{
    assert_exits(shell("TEGULA_GPUS=0 scenario shares_work_from_odd_places"), 0);
}

static const struct test tests[] = {
    TEST(helpers_serve_threads_shallow_stacks_and_children),
    TEST(both_acquirers_of_a_tile_wait_for_its_tasks),
    TEST(destroying_waits_for_readers_while_a_view_lives),
    ON_EACH_DEVICE(destroying_hands_the_memory_back),
    EVERYWHERE(threads_write_their_own_parts_of_a_tile),
    TEST(a_long_sequence_starves_no_other),
    TEST(tasks_skipped_at_exit_fail_their_call),
    TEST(threads_share_the_executors),
    {0},
};

static const struct scenario scenarios[] = {
    {"shares_work_from_odd_places", shares_work_from_odd_places},
    {"calls_beside_a_long_sequence", calls_beside_a_long_sequence},
    {"exits_before_its_tasks", exits_before_its_tasks},
    {0}};

const struct suite threads_suite = {"threads", tests, scenarios};
