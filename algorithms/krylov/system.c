#include "algorithms/krylov/system.h"

#include "algorithms/vectors.h"

#include <stdlib.h>

double scale_for(enum precision precision, double norm)
{
    const double most = is_single(precision) ? 0x1p120 : 0x1p1000;
    return norm < INFINITY ? fmin(fmax(unit_factor(norm), 1 / most), most) : 1;
}

static void call_function(struct system *s, const char *role, struct operator_functions f,
                          double factor, int from, int to)
{
    struct passes *p = &s->passes;
    flush(p);
    if (p->part_count == 1) {
        task_apply(p->graph, role, f, column_of_part(p, 0, from), column_of_part(p, 0, to));
    } else {
        copy_out(p, from, s->whole[0]);
        task_apply(p->graph, role, f, s->whole[0], s->whole[1]);
        copy_in(p, s->whole[1], to);
    }
    select_column(p, to);
    if (factor != 1)
        ASSIGN(p, to, term(factor, to));
}

static int observe(int64_t n, const void *x, void *y, void *observer)
{
    const struct observer *o = observer;
    (void)y;
    return o->see(n, x, o->user);
}

void show(struct system *s, int column)
{
    call_function(s, "observer", (struct operator_functions){observe, NULL, (void *)s->observer}, 1,
                  column, Z);
}

static void invert_dense_diagonal(struct system *s)
{
    struct passes *p = &s->passes;
    const struct view out = column_of_part(p, 0, JACOBI_DIAGONAL);
    get_diagonal(p->graph, p->a->dense, out);
    scale(p->graph, region_of(GENERAL, WITH_DIAGONAL), p->a->factor, out);
    apply(p->graph, ENTRY_RECIPROCAL, NO_INPUT, out);
}

void system_prepare(struct system *s)
{
    struct passes *p = &s->passes;
    const struct linear_operator *a = p->a;
    for (int k = 0; k < 2; k++)
        if (a->dense.storage)
            s->whole[k] =
                workspace_along(p->graph, a->precision, k ? rows_of(a->dense) : cols_of(a->dense));
        else if ((s->kind == CALLBACK_PRECONDITIONER || s->observer) && p->part_count > 1)
            s->whole[k] = workspace_on_rank(p->graph, a->precision, a->order, 1, 0);
    if (s->kind == JACOBI && a->dense.storage)
        invert_dense_diagonal(s);
    else if (s->kind == JACOBI)
        for (int k = 0; k < p->part_count; k++)
            lacpy(p->graph, GENERAL,
                  rows_at(s->m->blocks[k].column, span(0, length_of(p->parts[k].rows))),
                  column_of_part(p, k, JACOBI_DIAGONAL));
    if (s->kind != CALLBACK_PRECONDITIONER)
        return;
    assign_random(p, R, 0);
    call_function(s, "preconditioner", s->solve, 1, R, Z);
    s->solve_factor = scale_for(a->precision, fetch_norm(p, Z) / sqrt((double)a->order));
}

static const struct sparse_rows *rows_of_matrix(const void *a, int block)
{
    return rows_to_multiply(*(const struct sparse_operand *)a, block, false);
}

static void multiply_at_once(struct system *s, double factor, int from, int to)
{
    struct passes *p = &s->passes;
    if (p->a->sparse.matrix) {
        assign_sparse_product(p, to, factor, rows_of_matrix, &p->a->sparse, true, from);
    } else if (p->a->dense.storage) {
        copy_out(p, from, s->whole[0]);
        gemm(p->graph, factor, p->a->dense, s->whole[0], 0, s->whole[1]);
        copy_in(p, s->whole[1], to);
    } else {
        call_function(s, "operator", p->a->functions, factor, from, to);
    }
}

/* The factor comes after the sums. So for an A near an end of the range, a part of it goes to the
 * vector meanwhile. */
void multiply(struct system *s, double factor, int from, int to)
{
    struct passes *p = &s->passes;
    const int room = is_single(p->a->precision) ? 32 : 128, exponent = ilogb(factor),
              extreme = ilogb(largest_number(p->a->precision)) - room;
    const double part = abs(exponent) > extreme ? ldexp(1, exponent > 0 ? room : -room) : 1;
    if (part != 1)
        ASSIGN(p, from, term(part, from));
    multiply_at_once(s, factor / part, from, to);
    if (part == 1)
        return;
    ASSIGN(p, from, term(1 / part, from));
    select_column(p, to);
}

static const struct sparse_rows *rows_of_inverses(const void *m, int block)
{
    return &((const struct preconditioner *)m)->blocks[block].rows;
}

int precondition(struct system *s, int from, int to)
{
    struct passes *p = &s->passes;
    if (s->kind == UNPRECONDITIONED)
        return from;
    if (s->kind == JACOBI) {
        assign_entrywise_product(p, to, from, JACOBI_DIAGONAL);
    } else if (s->kind == BLOCK_JACOBI) {
        assign_sparse_product(p, to, 1, rows_of_inverses, s->m, false, from);
    } else if (s->kind == CALLBACK_PRECONDITIONER) {
        call_function(s, "preconditioner", s->solve, s->solve_factor, from, to);
    } else {
        flush(p);
        for (int k = 0; k < p->part_count; k++)
            if (p->parts[k].vectors.rows > 0)
                task_sptrsv(p->graph, &s->m->blocks[k].rows, s->m->blocks[k].column,
                            p->step.iteration, p->state, from, to, p->parts[k].vectors);
        select_column(p, to);
    }
    return to;
}

void operate(struct system *s, int from, int to)
{
    const double factor = s->passes.a->factor;
    if (s->on_left && s->kind != UNPRECONDITIONED) {
        multiply(s, factor, from, Z);
        precondition(s, Z, to);
    } else {
        multiply(s, factor, precondition(s, from, Z), to);
    }
}
