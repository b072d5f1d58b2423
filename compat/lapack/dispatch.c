#include "compat/lapack/dispatch.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long least_order = 2048;
static bool takes_none;

/* A product is not worth its copies if one side is this many times below the least order. */
enum { THINNEST_PART = 8 };

/* A BLAS with 64-bit integers reads this length as negative, and one with 32 as 1. */
static bool system_has_wide_integers(void)
{
    typedef int index_of_largest(const int *n, const double *x, const int *incx);
    index_of_largest *idamax = (index_of_largest *)dlsym(RTLD_NEXT, "idamax_");
    _Alignas(8) const int n[] = {1, -1}, incx[] = {1, 0};
    return idamax && idamax(n, &(double){1}, incx) == 0;
}

static void read_least_order(void)
{
    const char *text = getenv("TEGULA_LAPACK_MIN");
    char *end = NULL;
    const long value = text && *text ? strtol(text, &end, 10) : least_order;
    if (value < 0 || (end && *end))
        fprintf(stderr,
                "tegula: TEGULA_LAPACK_MIN is \"%.64s\", but must be a whole number from 0; using "
                "%ld\n",
                text, least_order);
    else
        least_order = value;
}

static bool is_verbose(void)
{
    const char *text = getenv("TEGULA_VERBOSE");
    return text && strcmp(text, "1") == 0;
}

static void set_up(void)
{
    read_least_order();
    takes_none = system_has_wide_integers();
    if (takes_none && is_verbose())
        fputs("tegula: all is left to the system, whose BLAS has 64-bit integers\n", stderr);
}

static bool is_worth_taking(const struct routine *r, void *const x[])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    const double a = INT(r->sizes[0]), b = INT(r->sizes[1]), c = INT(r->sizes[2]),
                 least = (double)least_order;
    return !takes_none && a * b * c >= least * least * least &&
           THINNEST_PART * fmin(a, fmin(b, c)) >= least;
}

void *system_function(struct symbol *symbol)
{
    if (!symbol->system) /* it is OpenBLAS's at the latest, which libtegula needs */
        symbol->system = dlsym(RTLD_NEXT, symbol->name);
    return symbol->system;
}

/* The pointers beyond the arguments stand for the letters' lengths, which are all 1. */
static void call_system(struct symbol *symbol, void *const given[])
{
    typedef void *a;
    typedef void function(a, a, a, a, a, a, a, a, a, a, a, a, a, a, a);
    void *x[1 + MOST_ARGUMENTS];
    int count = MOST_ARGUMENTS;
    while (!given[count])
        count--;
    for (int k = 1; k <= MOST_ARGUMENTS; k++)
        x[k] = k <= count ? given[k] : (void *)1; // NOLINT(performance-no-int-to-ptr)
    ((function *)system_function(symbol))(x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9],
                                          x[10], x[11], x[12], x[13], x[14], x[15]);
}

static int64_t writes_so_far(void)
{
    int64_t writes = 0;
    tegula_statistic("thread_writes", &writes);
    return writes;
}

/* The caller may not look at info, and the BLAS has none, so it must not look like a result. */
static void report_loss(const struct symbol *symbol, void *const x[])
{
    const struct routine *r = symbol->routine;
    const size_t size = (symbol->precision == S ? 4 : symbol->precision == Z ? 16 : 8);
    fprintf(stderr, "tegula: %s failed, and its output is lost: %s\n", symbol->name,
            tegula_last_error());
    for (size_t j = 0; r->output && j < (size_t)INT(r->cols); j++) {
        const bool triangle = r->rows == r->cols, lower = LETTER(1) == 'L' || LETTER(1) == 'l';
        const size_t first = triangle && lower ? j : 0,
                     end = triangle && !lower ? j + 1 : (size_t)INT(r->rows);
        memset((char *)x[r->output] + (first + j * (size_t)INT(r->output + 1)) * size, 0xFF,
               (end - first) * size); /* NaN */
    }
}

/* Leaves the best size of the workspace in it, as LAPACK does. */
static void query_workspace(struct symbol *symbol, void *x[])
{
    int query = -1;
    x[symbol->routine->lwork] = &query;
    call_system(symbol, x);
}

/* The system's library answers queries, and reports bad arguments through xerbla in its own words.
 */
bool take(struct symbol *symbol, void *x[1 + MOST_ARGUMENTS])
{
    const struct routine *r = symbol->routine;
    if (!is_worth_taking(r, x) || tegula_in_task() || (r->lwork && INT(r->lwork) < 1))
        return false;
    const int64_t writes = writes_so_far();
    const int status = r->call(symbol->precision, x);
    const bool lacks_resources = status <= TEGULA_ERROR_MEMORY;
    if (status < 0 && writes_so_far() == writes) {
        if (lacks_resources && is_verbose())
            fprintf(stderr, "tegula: %s is left to the system: %s\n", symbol->name,
                    tegula_last_error());
        return false;
    }
    if (status < 0)
        report_loss(symbol, x);
    if (r->lwork)
        query_workspace(symbol, x);
    if (r->info)
        *(int *)x[r->info] = status;
    return true;
}

void dispatch(struct symbol *symbol, void *x[1 + MOST_ARGUMENTS])
{
    if (!take(symbol, x))
        call_system(symbol, x);
}
