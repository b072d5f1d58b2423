#include "compat/scalapack/dispatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

/* The second kind, which only the PBLAS take, has a first block of its own size. */
struct descriptor {
    int context, rows, cols, first_rows, first_cols, block_rows, block_cols, source_row, source_col,
        ld;
};

static struct descriptor descriptor_of(const struct submatrix *a)
{
    const int *d = a->descriptor;
    if (d[0] == 2)
        return (struct descriptor){d[1], d[2], d[3], d[4], d[5], d[6], d[7], d[8], d[9], d[10]};
    return d[0] == 1
               ? (struct descriptor){d[1], d[2], d[3], d[4], d[5], d[4], d[5], d[6], d[7], d[8]}
               : (struct descriptor){.context = d[1]};
}

struct layout layout_of(const struct grid *grid, const struct submatrix *a)
{
    const struct descriptor d = descriptor_of(a);
    return (struct layout){a->data,
                           d.ld,
                           {*a->row - 1, d.first_rows, d.block_rows, d.source_row, grid->rows},
                           {*a->col - 1, d.first_cols, d.block_cols, d.source_col, grid->cols}};
}

static bool is_sound_dealing(struct dealing d, int64_t count, int64_t whole)
{
    return d.first_block > 0 && d.block > 0 && d.source >= 0 && d.source < d.processes &&
           d.offset >= 0 && count >= 0 && d.offset + count <= whole;
}

/* What is not is the system's to complain of, or to handle, as a matrix that all ranks hold. */
static bool is_sound(const struct call *call, const struct operand *o, const struct submatrix *a)
{
    if (!a)
        return true;
    const struct descriptor d = descriptor_of(a);
    const struct layout l = layout_of(&call->grid, a);
    return d.context == descriptor_of(&call->x->a).context &&
           is_sound_dealing(l.rows, o->rows, d.rows) && is_sound_dealing(l.cols, o->cols, d.cols) &&
           d.ld >= MAX(1, count_held(l.rows, call->grid.rank / call->grid.cols,
                                     d.rows - l.rows.offset));
}

/* Below this, or with a side under an eighth of it, the moves would cost more than Tegula gains. */
static double least_order(void)
{
    enum { USUAL_ORDER = 4096 };
    const char *text = getenv("TEGULA_SCALAPACK_MIN");
    char *end = NULL;
    const long value = text && *text ? strtol(text, &end, 10) : USUAL_ORDER;
    static bool has_complained;
    if (!end || (value >= 0 && !*end))
        return (double)value;
    if (!has_complained)
        fprintf(stderr,
                "tegula: TEGULA_SCALAPACK_MIN is \"%.64s\", but must be a whole number from 0; it "
                "is ignored\n",
                text);
    has_complained = true;
    return USUAL_ORDER;
}

static bool is_large(const struct operands *o)
{
    const double order = least_order(), m = (double)o->all->rows, n = (double)o->all->cols,
                 depth = (double)o->depth, least = MIN(MIN(m, n), depth);
    return least > 0 && 8 * least >= order && m * n * depth >= order * order * order;
}

static void say(const struct symbol *symbol, const struct grid *grid, const char *what,
                const char *why)
{
    const char *verbose = getenv("TEGULA_VERBOSE");
    if (grid->rank == 0 && verbose && strcmp(verbose, "1") == 0)
        fprintf(stderr, "tegula: %s is %s%s\n", symbol->name, what, why);
}

/* The factorizations are fastest on a grid that is wider than tall. One row of ranks needs enough
 * columns to keep them all busy. */
static struct grid grid_for_tiles(const struct routine *routine, const struct call *call,
                                  int64_t tile)
{
    struct grid grid = call->grid;
    const int ranks = grid.rows * grid.cols;
    const bool is_one_row = routine->takes_columns && call->operands.all->cols >= 2 * tile * ranks;
    grid.rows = 1;
    for (int rows = 2; 2 * rows * rows <= ranks && !is_one_row; rows++)
        if (ranks % rows == 0)
            grid.rows = rows;
    grid.cols = ranks / grid.rows;
    return grid;
}

static int64_t tile_for(const struct call *call)
{
    const struct operand *a = call->operands.all;
    tegula_matrix *trial = NULL;
    if (tegula_mpi_matrix_create(&trial, call->precision, a->rows, a->cols, 0, 0, 0, 0))
        return 0;
    const int64_t tile = tegula_matrix_tile_cols(trial);
    tegula_matrix_destroy(trial);
    return tile;
}

/* Faults in small pages would take as long as the move. */
static void *allocate_zeros(size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    char *memory = calloc(bytes, 1);
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && bytes > skipped)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

/* Returns NULL, or on all ranks what went wrong. */
static const char *copy_in(struct call *call, int k, struct grid g, int64_t tile,
                           struct layout *copy)
{
    const struct operand *o = &call->operands.all[k];
    const int size = bytes_in_entry(call->precision);
    *copy = (struct layout){.rows = {0, tile, tile, 0, g.rows}, .cols = {0, tile, tile, 0, g.cols}};
    copy->ld = MAX(1, count_held(copy->rows, g.rank / g.cols, o->rows));
    copy->data = allocate_zeros(
        (size_t)(copy->ld * MAX(1, count_held(copy->cols, g.rank % g.cols, o->cols)) * size));
    if (!holds_everywhere(&g, copy->data) ||
        (o->from &&
         !redistribute(&g, o->rows, o->cols, size, layout_of(&call->grid, o->from), *copy)))
        return "there is no memory for its copies";
    const int descriptor[] = {1, 0, (int)o->rows, (int)o->cols, (int)tile, (int)tile,
                              0, 0, (int)copy->ld};
    return tegula_mpi_matrix_wrap(&call->matrix[k], call->precision, TEGULA_MPI_ROW_MAJOR, g.rows,
                                  g.cols, copy->data, descriptor)
               ? tegula_last_error()
               : NULL;
}

static void copy_out(const struct call *call, const struct layout copies[])
{
    for (int k = 0; k < MOST_OPERANDS; k++) {
        const struct operand *o = &call->operands.all[k];
        if (o->to && !redistribute(&call->grid, o->rows, o->cols, bytes_in_entry(call->precision),
                                   copies[k], layout_of(&call->grid, o->to))) {
            fputs("tegula: a result of ScaLAPACK's cannot be moved into place, so the job ends\n",
                  stderr);
            MPI_Abort(call->grid.comm, 3);
        }
    }
}

/* Returns NULL, or on all ranks why nothing has been done. */
static const char *work_on_copies(const struct routine *routine, struct call *call)
{
    const struct operand *a = call->operands.all;
    const int64_t tile = tile_for(call);
    const struct grid grid = grid_for_tiles(routine, call, tile);
    struct layout copies[MOST_OPERANDS] = {0};
    const char *failure = tile ? NULL : tegula_last_error();
    call->list = calloc((size_t)MAX(a->rows, a->cols), sizeof(tegula_complex_double));
    if (!holds_everywhere(&call->grid, call->list))
        failure = "there is no memory for its results";
    for (int k = 0; k < MOST_OPERANDS && !failure; k++)
        if (a[k].from || a[k].to)
            failure = copy_in(call, k, grid, tile, &copies[k]);
    const int info = failure ? 0 : routine->run(call);
    bool are_home = true;
    for (int k = 0; k < MOST_OPERANDS; k++)
        are_home = tegula_matrix_destroy(call->matrix[k]) == 0 && are_home;
    if (!holds_everywhere(&call->grid, are_home) || info < 0)
        failure = tegula_last_error();
    if (!failure) {
        copy_out(call, copies);
        if (routine->deliver)
            routine->deliver(call);
        if (call->x->info)
            *call->x->info = info;
    }
    for (int k = 0; k < MOST_OPERANDS; k++)
        free(copies[k].data);
    free(call->list);
    return failure;
}

/* The system checks the arguments, and leaves the best sizes in the workspace, as after a call.
 * False if it has reported a bad one. */
static bool ask_for_workspace(const struct symbol *symbol, struct arguments x)
{
    int query = -1;
    x.lwork = x.lrwork = x.liwork = &query;
    symbol->pass(symbol->system.function, &x);
    return *x.info == 0;
}

static bool is_query(const struct arguments *x)
{
    return (x->lwork && *x->lwork < 1) || (x->lrwork && *x->lrwork < 1) ||
           (x->liwork && *x->liwork < 1);
}

/* Whether a call is large is the same on all its ranks, so a small one costs no message. */
static bool take(const struct symbol *symbol, const struct arguments *x)
{
    struct call call = {x, symbol->precision, .operands = symbol->routine->operands(x)};
    if (symbol->system.has_wide_integers || !is_large(&call.operands) ||
        !grid_of(descriptor_of(&x->a).context, symbol->caller, &call.grid))
        return false;
    bool are_sound = !is_query(x);
    for (const struct operand *o = call.operands.all; o < call.operands.all + MOST_OPERANDS; o++)
        are_sound = are_sound && is_sound(&call, o, o->from) && is_sound(&call, o, o->to);
    const char *failure = holds_everywhere(&call.grid, are_sound)
                              ? join(&call.grid)
                              : "it is a query, or a case that only the system handles";
    if (!failure && x->lwork && !ask_for_workspace(symbol, *x))
        return true;
    if (!failure)
        failure = work_on_copies(symbol->routine, &call);
    say(symbol, &call.grid, failure ? "left to the system: " : "taken", failure ? failure : "");
    return !failure;
}

void dispatch(const struct symbol *symbol, const struct arguments *x)
{
    if (!take(symbol, x))
        symbol->pass(symbol->system.function, x);
}
