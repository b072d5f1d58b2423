#include "compat/lapack/dispatch.h"

#include "compat/lapack/cases.h"
#include "compat/lapack/workspace.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Tegula is loaded for the work of this order, or for so many entries in LAPACK's slow passes. */
static const double USUAL_ORDER = 2048, MANY_ENTRIES = 1e8;

/* TEGULA_LAPACK_MIN takes the place of those and of the estimate. A call is then too thin if one of
 * its sizes is this many times below it. */
enum { THINNEST_PART = 8, UNSET = -1 };
static long least_order = UNSET;

static void read_least_order(void)
{
    const char *text = getenv("TEGULA_LAPACK_MIN");
    char *end = NULL;
    const long value = text && *text ? strtol(text, &end, 10) : UNSET;
    if (end && (value < 0 || *end))
        fprintf(stderr,
                "tegula: TEGULA_LAPACK_MIN is \"%.64s\", but must be a whole number from 0; it is "
                "ignored\n",
                text);
    else
        least_order = value;
}

static bool is_verbose(void)
{
    const char *text = getenv("TEGULA_VERBOSE");
    return text && strcmp(text, "1") == 0;
}

static bool only_reads(enum kind kind)
{
    return kind == NORM || kind == ESTIMATE;
}

/* Its work is m n times this. */
static int64_t depth_of(const struct routine *r, const struct arguments *x, struct sizes s)
{
    return r->kind != PRODUCT ? MIN(s.m, s.n) : x->k && !x->m ? s.m : s.k;
}

static bool is_large(const struct routine *r, const struct arguments *x, struct sizes s)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_least_order);
    const double order = least_order == UNSET ? USUAL_ORDER : (double)least_order,
                 entries = (double)s.m * (double)s.n;
    if (s.m < 0 || s.n < 0 || s.k < 0)
        return false;
    if (least_order == UNSET && r->kind * entries >= MANY_ENTRIES)
        return true;
    if (only_reads(r->kind))
        return least_order != UNSET && entries >= order * order;
    return entries * (double)depth_of(r, x, s) >= order * order * order;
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
static bool lacks_room(const tegula_plan *plan)
{
    enum { OTHER_MIB = 256 };
    char room[24];
    return TEGULA(tegula_get)("host_room", room, sizeof room) == 0 &&
           strtod(room, NULL) < OTHER_MIB + 1.5 * (double)plan->workspace * 0x1p-20;
}

/* `can_decline` is false if the system has no room to work, or need only answer a query. */
static bool is_worth_taking(const struct symbol *symbol, const struct arguments *x, struct sizes s,
                            bool can_decline)
{
    const struct routine *r = symbol->routine;
    char reason[128];
    tegula_plan plan = {0};
    if ((least_order == UNSET || r->kind == SPECTRUM) &&
        TEGULA(tegula_estimate)(r->name, "SDCZ"[symbol->precision], s.m, s.n, s.k, NULL, &plan))
        return decline(symbol, TEGULA(tegula_last_error)());
    if (least_order != UNSET && THINNEST_PART * MIN(MIN(s.m, s.n), depth_of(r, x, s)) < least_order)
        return decline(symbol, "one of its sizes is under an eighth of TEGULA_LAPACK_MIN");
    if (least_order == UNSET && plan.seconds > plan.lapack_seconds) {
        snprintf(reason, sizeof reason,
                 "it is too thin to pay for moving its data (about %.2g s, against %.2g s)",
                 plan.seconds, plan.lapack_seconds);
        return decline(symbol, reason);
    }
    return r->kind != SPECTRUM || !can_decline || !lacks_room(&plan) ||
           decline(symbol, "there may be no memory for the workspace");
}

static int64_t writes_so_far(void)
{
    int64_t writes = 0;
    TEGULA(tegula_statistic)("thread_writes", &writes);
    return writes;
}

/* The BLAS has no info, so its output must not look like a result. */
static void report_loss(const struct symbol *symbol, const struct arguments *x)
{
    const size_t size = bytes_in_entry(symbol->precision);
    fprintf(stderr, "tegula: %s failed, and its output is lost: %s\n", symbol->name,
            TEGULA(tegula_last_error)());
    for (size_t j = 0; !x->info && j < (size_t)*x->n; j++) {
        const bool is_lower = !x->m && is_letter(x->uplo, 'L');
        const size_t first = is_lower ? j : 0,
                     end = x->m       ? (size_t)*x->m
                           : is_lower ? (size_t)*x->n
                                      : j + 1,
                     ld = (size_t)(x->ldc ? *x->ldc : *x->ldb);
        memset((char *)(x->ldc ? x->c : x->b) + (first + j * ld) * size, 0xFF,
               (end - first) * size); /* NaN */
    }
}

/* Leaves the best size of the workspace in it, as LAPACK does. */
static void conclude(const struct symbol *symbol, struct arguments x, const struct workspace *w,
                     int status)
{
    integer query = -1;
    if (status < 0)
        report_loss(symbol, &x);
    if (symbol->routine->workspace) {
        report_sizes(symbol->precision, w, &x);
    } else if (x.lwork) {
        x.lwork = &query;
        symbol->pass(symbol->system.function, &x);
    }
    if (x.info)
        *x.info = status;
}

/* These find it before they write, and LAPACK has its own ways with it. */
static bool has_met_nan(const struct routine *r, const struct arguments *x, int status)
{
    return r->kind == SPECTRUM ? status == 1
                               : r->kind == PIVOTING && status == (x->piv ? 2 : *x->n + 1);
}

/* The system's library answers most queries, and reports bad arguments through xerbla in its own
 * words. */
bool take(const struct symbol *symbol, struct arguments *x)
{
    const struct routine *r = symbol->routine;
    const struct sizes sizes = r->sizes(x);
    if (!is_large(r, x, sizes) || !can_take(symbol) || (x->lwork && !r->workspace && *x->lwork < 1))
        return false;
    const struct workspace w =
        r->workspace ? r->workspace(symbol->precision, x) : (struct workspace){0};
    const enum offer offer = judge_offer(&w, x);
    if (!is_worth_taking(symbol, x, sizes, offer == ENOUGH && system_can_work(&w)))
        return false;
    const int64_t writes = writes_so_far();
    const int status = offer == ENOUGH ? call_translated(symbol, *x) : offer == QUERY ? 0 : REFUSED;
    const bool lacks_resources = status <= TEGULA_ERROR_MEMORY;
    if (status < 0 && (only_reads(r->kind) || writes_so_far() == writes) &&
        (!lacks_resources || system_can_work(&w)))
        return decline(symbol, status == REFUSED ? "it is a case that only the system handles"
                                                 : TEGULA(tegula_last_error)());
    if (has_met_nan(r, x, status) && system_can_work(&w))
        return decline(symbol, TEGULA(tegula_last_error)());
    conclude(symbol, *x, &w, status);
    return true;
}

void dispatch(const struct symbol *symbol, struct arguments *x)
{
    if (!take(symbol, x))
        symbol->pass(symbol->system.function, x);
}
