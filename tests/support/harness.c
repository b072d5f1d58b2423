#include "tests/support/harness.h"

#include "scheduler/base/settings.h"
#include "scheduler/runtime/runtime.h"
#include "tests/support/steering.h"

#include <unistd.h>

enum { MOST_TESTS = 256, SECONDS_PER_TEST = 600 };

static struct clean_up {
    void (*function)(void *);
    void *argument;
    struct clean_up *next;
} * clean_ups;
static enum where placement;
static uint64_t random_state;
static char doing[256];

bool gpu_is_present(void)
{
    static int present = -1;
    if (present < 0 && tegula_init() == 0 && runtime_enter() == 0) {
        present = runtime_hardware()->gpus > 0;
        runtime_leave();
    }
    return present > 0;
}

bool is_real_cuda(void)
{
#ifdef HAVE_CUDA_STAND_IN
    return false;
#else
    return true;
#endif
}

void need_real_cuda(void)
{
    if (!is_real_cuda())
        skip();
}

enum where current_placement(void)
{
    return placement;
}

static bool needs_gpu(enum where where)
{
    return where != UNPLACED && where != ON_CPU && where != ON_THIS_THREAD &&
           where != WHERE_POSSIBLE;
}

bool placement_has_gpu(void)
{
    return needs_gpu(placement);
}

void on_test_end(void (*clean_up)(void *), void *argument)
{
    struct clean_up *next = malloc(sizeof *next);
    if (!next)
        abort();
    *next = (struct clean_up){clean_up, argument, clean_ups};
    clean_ups = next;
}

void *test_memory(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        abort();
    on_test_end(free, memory);
    return memory;
}

static void run_placed(void **state)
{
    const struct test *test = *state;
    alarm(SECONDS_PER_TEST); /* a hang ends the run */
    random_state = 20260101;
    doing[0] = '\0';
    if (needs_gpu(test->where) && !gpu_is_present())
        skip();
    placement = test->where != WHERE_POSSIBLE ? test->where : gpu_is_present() ? MIXED : ON_CPU;
    steer(placement);
    test->body();
}

static void clean_up_to(const struct clean_up *kept)
{
    while (clean_ups != kept) {
        struct clean_up *done = clean_ups;
        clean_ups = done->next;
        done->function(done->argument);
        free(done);
    }
}

void run_step(void (*step)(void))
{
    const struct clean_up *earlier = clean_ups;
    alarm(SECONDS_PER_TEST);
    step();
    clean_up_to(earlier);
}

static int end_test(void **state)
{
    (void)state;
    clean_up_to(NULL);
    steer(UNPLACED);
    return tegula_set("tile", NULL) || tegula_set("gpu_memory", NULL) ||
           tegula_set("verbose", NULL) || tegula_set("emulation", NULL);
}

int run_suite(const struct suite *suite)
{
    struct CMUnitTest tests[MOST_TESTS];
    size_t count = 0;
    for (const struct test *t = suite->tests; t->name; t++)
        if (count == MOST_TESTS)
            abort();
        else
            tests[count++] = (struct CMUnitTest){t->name, run_placed, NULL, end_test, (void *)t};
    print_message("\n%s\n", suite->name);
    return _cmocka_run_group_tests(suite->name, tests, count, NULL, NULL);
}

const char *precisions_to_test(void)
{
    const char *letters = getenv("TEGULA_TEST_PRECISIONS");
    return letters && *letters ? letters : "SDCZ";
}

uint64_t random_below(uint64_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 11) % bound;
}

double random_uniform(void)
{
    return (double)random_below((uint64_t)1 << 53) * 0x1p-53 - 0.5;
}

void set_number(const char *key, int64_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)value);
    assert_success(tegula_set(key, text));
}

void use_tile(int64_t tile)
{
    if (tile)
        set_number("tile", tile);
    else
        assert_success(tegula_set("tile", NULL));
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(doing, sizeof doing, format, arguments);
    va_end(arguments);
}

struct tally tasks_so_far(void)
{
    struct tally tally = {0};
    tegula_statistic("cpu_tasks", &tally.cpu);
    tegula_statistic("gpu_tasks", &tally.gpu);
    return tally;
}

static void assert_devices(int64_t cpu, int64_t gpu)
{
    if (placement == MIXED && cpu + gpu >= 12)
        assert_true(cpu > 0 && gpu > 0);
    else if (placement == ON_CPU || placement == ON_GPU || placement == ON_STREAMS)
        assert_int_equal(placement == ON_CPU ? gpu : cpu, 0);
}

void assert_tasks(struct tally before, int64_t count)
{
    const struct tally now = tasks_so_far();
    if (setting(SETTING_EMULATION) < EMULATE_ALWAYS) /* which has other tasks */
        assert_int_equal(now.cpu - before.cpu + now.gpu - before.gpu, count);
    assert_devices(now.cpu - before.cpu, now.gpu - before.gpu);
}

void assert_ran_as_placed(struct tally before)
{
    const struct tally now = tasks_so_far();
    assert_true(now.cpu + now.gpu > before.cpu + before.gpu);
    assert_devices(now.cpu - before.cpu, now.gpu - before.gpu);
}

void check_status(int status, int expected, const char *call, const char *file, int line)
{
    if (status == expected)
        return;
    print_error("%.200s gave %d, not %d [%s] (last error: %s)\n", call, status, expected, doing,
                tegula_last_error());
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("no \"%s\" in \"%.700s\" [%s]\n", part, text, doing);
    _fail(file, line);
}

void check_below(double value, double bound, const char *what, const char *file, int line)
{
    if (value < bound)
        return;
    print_error("%s is %g, not below %g [%s]\n", what, value, bound, doing);
    _fail(file, line);
}
