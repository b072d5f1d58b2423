/* Random routines on random shapes, tiles, memories and threads, under tight caps on GPU memory.
 * TEGULA_STRESS_ROUNDS makes it longer. */
#include "scheduler/runtime/runtime.h"
#include "tests/support/memories.h"

#include <pthread.h>

enum routine { POSV, GESV, GESV_INCPIV, GELS, GEMM, TRSM, POTRI, ROUTINES };
enum { MOST_THREADS = 3 };

struct trial {
    enum routine routine;
    char uplo;
    struct array a, b;    /* as they were */
    struct array f, x, c; /* what the library gets */
    int *ipiv, status;
    char complaint[256];
};

static int call(const struct trial *e)
{
    const char p = e->a.precision;
    const struct array f = e->f, x = e->x;
    const int64_t n = f.cols;
    tegula_lu *lu = NULL;
    int status = 0;
    switch (e->routine) {
    case POSV:
        return TYPED(p, tegula_, posv, e->uplo, n, x.cols, f.data, f.ld, x.data, x.ld);
    case GESV:
        return TYPED(p, tegula_, gesv, n, x.cols, f.data, f.ld, e->ipiv, x.data, x.ld);
    case GESV_INCPIV:
        status = TYPED(p, tegula_, gesv_incpiv, n, x.cols, f.data, f.ld, &lu, x.data, x.ld);
        return tegula_lu_destroy(lu) || status;
    case GELS:
        return TYPED(p, tegula_, gels, 'N', f.rows, n, x.cols, f.data, f.ld, x.data, x.ld);
    case GEMM:
        return TYPED(p, tegula_, gemm, 'C', 'N', n, x.cols, f.rows, 1, f.data, f.ld, x.data, x.ld,
                     0, e->c.data, e->c.ld);
    case TRSM:
        return TYPED(p, tegula_, trsm, 'L', e->uplo, 'N', 'N', n, x.cols, 1, f.data, f.ld, x.data,
                     x.ld);
    default:
        status = TYPED(p, tegula_, potrf, e->uplo, n, f.data, f.ld);
        return status ? status : TYPED(p, tegula_, potri, e->uplo, n, f.data, f.ld);
    }
}

static void *run_trial(void *argument)
{
    struct trial *e = argument;
    e->status = call(e);
    snprintf(e->complaint, sizeof e->complaint, "%s", e->status ? tegula_last_error() : "");
    return NULL;
}

static char one_of(const char *letters)
{
    return letters[random_below(strlen(letters))];
}

static struct trial random_trial(int64_t largest)
{
    const char p = one_of("SDCZ");
    struct trial e = {.routine = random_below(ROUTINES), .uplo = one_of("LU")};
    const int64_t n = 1 + (int64_t)random_below(largest),
                  nrhs = 1 + (int64_t)random_below(random_below(2) ? 3 : largest / 2);
    const int64_t m =
        n + (e.routine == GELS || e.routine == GEMM ? (int64_t)random_below(largest) : 0);
    e.a = e.routine == POSV || e.routine == POTRI ? random_positive_definite(p, n)
          : e.routine == TRSM                     ? random_dominant(p, n)
                                                  : random_array(p, m, n);
    e.b = converted(p, product(e.a, random_array(p, n, nrhs)));
    e.f = placed(one_of(memories()), e.a);
    e.x = placed(one_of(memories()), e.b);
    e.c = filled(p, n, nrhs, NAN);
    e.ipiv = test_memory((size_t)n * sizeof(int));
    return e;
}

static void judge(const struct trial *e)
{
    const struct array a = e->a, x = fetched(e->x);
    assert_string_equal(e->complaint, "");
    assert_success(e->status);
    if (e->routine == GEMM)
        assert_close(e->c, product(op('C', a), e->b), a.rows);
    else if (e->routine == POTRI)
        assert_solves(a, converted(a.precision, mirror(e->uplo, 'C', fetched(e->f))),
                      identity(a.precision, a.rows));
    else
        assert_solves(e->routine == TRSM ? triangle(e->uplo, 'N', a) : a,
                      block_of(x, 0, 0, a.cols, x.cols), e->b);
}

static void one_round(void)
{
    static int round;
    const int64_t tile = 4 + (int64_t)random_below(random_below(2) ? 30 : 200),
                  largest = min64(14 * tile, 500);
    const int threads = 1 + (int)random_below(MOST_THREADS);
    struct trial trials[MOST_THREADS];
    pthread_t ids[MOST_THREADS];
    if (random_below(gpu_is_present() ? 50 : 10) == 0) {
        assert_success(tegula_finalize());
        set_number("cpus", (int64_t)random_below(6) + !gpu_is_present());
    }
    set_number("gpu_memory", 1 + (int64_t)random_below(4));
    set_number("tile", tile);
    if (random_below(8) == 0)
        assert_success(tegula_set("tile", NULL));
    for (int t = 0; t < threads; t++)
        trials[t] = random_trial(largest);
    for (int t = 0; t < threads; t++)
        assert_success(pthread_create(&ids[t], NULL, run_trial, &trials[t]));
    for (int t = 0; t < threads; t++)
        assert_success(pthread_join(ids[t], NULL));
    round++;
    for (int t = 0; t < threads; t++) {
        describe("round %d, routine %d, %c %d x %d, tile %d", round, trials[t].routine,
                 trials[t].a.precision, (int)trials[t].a.rows, (int)trials[t].a.cols, (int)tile);
        judge(&trials[t]);
    }
    for (int ordinal = 0; ordinal < MAX_GPUS; ordinal++)
        assert_int_equal(gpu_memory_held(ordinal), 0);
}

static void restore_workers(void *unused)
{
    (void)unused;
    tegula_finalize();
    tegula_set("cpus", NULL);
}

static void random_rounds(void)
{
    const char *wanted = getenv("TEGULA_STRESS_ROUNDS");
    on_test_end(restore_workers, NULL);
    for (long round = wanted ? strtol(wanted, NULL, 10) : 40; round > 0; round--)
        run_step(one_round);
}

static const struct test tests[] = {
    TEST(random_rounds), {"random_rounds (mixed)", random_rounds, MIXED}, {0}};

const struct suite stress_suite = {"stress", tests, NULL};
