#include "compat/lapack/dispatch.h"

#include "compat/lapack/cost.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_verbose(void)
{
    const char *text = getenv("TEGULA_VERBOSE");
    return text && strcmp(text, "1") == 0;
}

/* The pointers beyond the arguments stand for the letters' lengths, which are all 1. */
static void call_system(const struct symbol *symbol, void *const given[])
{
    typedef void *a;
    typedef void function(a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a,
                          a, a);
    void *x[1 + MOST_ARGUMENTS];
    int count = MOST_ARGUMENTS;
    while (!given[count])
        count--;
    for (int k = 1; k <= MOST_ARGUMENTS; k++)
        x[k] = k <= count ? given[k] : (void *)1; // NOLINT(performance-no-int-to-ptr)
    ((function *)symbol->system.function)(
        x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10], x[11], x[12], x[13], x[14],
        x[15], x[16], x[17], x[18], x[19], x[20], x[21], x[22], x[23], x[24], x[25], x[26], x[27]);
}

static int64_t writes_so_far(void)
{
    int64_t writes = 0;
    TEGULA(tegula_statistic)("thread_writes", &writes);
    return writes;
}

/* The caller may not look at info, and the BLAS has none, so it must not look like a result. */
static void report_loss(const struct symbol *symbol, void *const x[])
{
    const struct routine *r = symbol->routine;
    const size_t size = bytes_in_entry(symbol->precision);
    fprintf(stderr, "tegula: %s failed, and its output is lost: %s\n", symbol->name,
            TEGULA(tegula_last_error)());
    for (size_t j = 0; r->output && j < (size_t)INT(r->cols); j++) {
        const bool triangle = r->rows == r->cols, lower = LETTER(1) == 'L' || LETTER(1) == 'l';
        const size_t first = triangle && lower ? j : 0,
                     end = triangle && !lower ? j + 1 : (size_t)INT(r->rows);
        memset((char *)x[r->output] + (first + j * (size_t)INT(r->output + 1)) * size, 0xFF,
               (end - first) * size); /* NaN */
    }
}

/* Leaves the best size of the workspace in it, as LAPACK does. */
static void query_workspace(const struct symbol *symbol, void *x[])
{
    integer query = -1;
    x[symbol->routine->lwork] = &query;
    call_system(symbol, x);
}

/* For a size that single precision must hold too. */
static double rounded_up(int64_t size)
{
    const float nearest = (float)size;
    return (int64_t)nearest >= size ? nearest : nextafterf(nearest, INFINITY);
}

/* We use none of it. But where an int can count what LAPACK needs, we ask for that, so that the
 * system can still get the call. */
static bool system_can_work(const struct workspace *w)
{
    return sizeof(integer) > sizeof(int) ||
           (rounded_up(w->least[0]) <= INT_MAX && rounded_up(w->least[1]) <= INT_MAX);
}

static void report_sizes(enum prefix p, const struct workspace *w, void *const x[])
{
    for (int k = 0; k < 3; k++) {
        const int64_t size = system_can_work(w) ? w->least[k] : 1;
        void *first = w->position[k] ? x[w->position[k] - 1] : NULL;
        const size_t parts = k == 0 && has_two_parts(p) ? 2 : 1;
        if (first && k == 2)
            *(integer *)first = (integer)size;
        else if (first && (p == S || p == C))
            memcpy(first, (float[]){(float)rounded_up(size), 0}, parts * sizeof(float));
        else if (first)
            memcpy(first, (double[]){(double)size, 0}, parts * sizeof(double));
    }
}

enum offer { ENOUGH, TOO_LITTLE, QUERY };

static enum offer judge_offer(const struct workspace *w, void *const x[])
{
    enum offer offer = ENOUGH;
    for (int k = 0; k < 3; k++) {
        if (w->position[k] && INT(w->position[k]) == -1)
            return QUERY;
        if (w->position[k] && system_can_work(w) && INT(w->position[k]) < w->least[k])
            offer = TOO_LITTLE;
    }
    return offer;
}

static bool can_take(const struct symbol *symbol)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (symbol->system.has_wide_integers) {
        if (is_verbose() && !atomic_flag_test_and_set(&said))
            fputs("tegula: all is left to the system, whose BLAS has 64-bit integers\n", stderr);
        return false;
    }
    const char *failure = load_tegula();
    if (failure && !atomic_flag_test_and_set(&said))
        fprintf(stderr, "tegula: all is left to the system: %s\n", failure);
    return !failure && !TEGULA(tegula_in_task)();
}

static bool decline(const struct symbol *symbol, const char *reason)
{
    if (is_verbose())
        fprintf(stderr, "tegula: %s is left to the system: %s\n", symbol->name, reason);
    return false;
}

/* The spectral drivers take their workspace as they go, some of it after they have written. */
static bool lacks_room(const struct symbol *symbol, const struct work *work)
{
    enum { SQUARES = 5, OTHER_MIB = 256 };
    const double order = fmin(work->sizes[0], work->sizes[1]);
    char room[24];
    return symbol->routine->passes == SPECTRAL_PASSES &&
           TEGULA(tegula_get)("host_room", room, sizeof room) == 0 &&
           strtod(room, NULL) < OTHER_MIB + SQUARES * order * order *
                                                (double)bytes_in_entry(symbol->precision) * 0x1p-20;
}

/* The system's library answers most queries, and reports bad arguments through xerbla in its own
 * words. */
bool take(const struct symbol *symbol, void *x[1 + MOST_ARGUMENTS])
{
    const struct routine *r = symbol->routine;
    const struct work work = {{(double)INT(r->sizes[0]), (double)INT(r->sizes[1]),
                               r->sizes[2] ? (double)INT(r->sizes[2]) : 0},
                              !r->sizes[2],
                              r->passes};
    char reason[OBJECTION_SIZE];
    if (!is_large(&work) || !can_take(symbol) || (r->lwork && INT(r->lwork) < 1))
        return false;
    if (!is_worth_taking(&work, reason))
        return decline(symbol, reason);
    const struct workspace w =
        r->workspace ? r->workspace(symbol->precision, x) : (struct workspace){0};
    const enum offer offer = judge_offer(&w, x);
    if (offer == ENOUGH && system_can_work(&w) && lacks_room(symbol, &work))
        return decline(symbol, "there may be no memory for the workspace");
    const int64_t writes = writes_so_far();
    const int status = offer == ENOUGH  ? r->call(symbol->precision, x)
                       : offer == QUERY ? 0
                                        : REFUSED;
    const bool lacks_resources = status <= TEGULA_ERROR_MEMORY;
    if (status < 0 && (work.only_reads || writes_so_far() == writes) &&
        (!lacks_resources || system_can_work(&w)))
        return decline(symbol, status == REFUSED ? "it is a case that only the system handles"
                                                 : TEGULA(tegula_last_error)());
    if (status == 1 && r->passes == SPECTRAL_PASSES && system_can_work(&w))
        return decline(symbol, TEGULA(tegula_last_error)()); /* NaN, found before any writing */
    if (status < 0)
        report_loss(symbol, x);
    if (r->lwork)
        query_workspace(symbol, x);
    report_sizes(symbol->precision, &w, x);
    if (r->info)
        *(integer *)x[r->info] = status;
    return true;
}

void dispatch(const struct symbol *symbol, void *x[1 + MOST_ARGUMENTS])
{
    if (!take(symbol, x))
        call_system(symbol, x);
}
