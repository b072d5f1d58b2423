/* What the sparse kernels get. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_SPARSE_H
#define TEGULA_CODELETS_SPARSE_H

#include "codelets/krylov_steps.h"
#include "tiles/sparse_shape.h"

/* Makes a kernel do nothing once its iteration is no longer wanted. */
struct guard {
    const struct krylov_state *state; /* or NULL */
    int64_t iteration;
};

ANYWHERE bool is_stopped(struct guard guard)
{
    return guard.state && guard.iteration >= guard.state->limit;
}

struct sparse_matrix {
    struct sparse_shape shape;
    const int32_t *index;
    const void *values;
    bool conjugated;
};

/* All blocks here are plain. */

/* Y = alpha A [X; ghosts] + beta Y, where Y may have only some of the rows, from `first` on. */
struct sparse_product {
    struct sparse_matrix a;
    struct block x, ghosts, y;
    struct number alpha, beta;
    struct guard guard;
    int64_t first;
};

/* x = U^-1 L^-1 b, for CSR that holds L below its diagonal, U above, and there the reciprocals of
 * U's. Ghosts are left out. `order` lists the rows so that each follows those that it needs: for L,
 * and then for U. */
struct sparse_solve {
    struct sparse_matrix factors;
    const int32_t *order;
    struct block b, x;
    struct guard guard;
};

/* packed = whole(places, :), or if it `adds`, whole(places, :) += packed. No place repeats. */
struct indexed_copy {
    bool adds;
    const int32_t *places;
    struct block whole, packed;
};

/* A pass runs a short program for each row of some vectors, so that one read of them serves all of
 * it. The program has one value, and gives sums over the rows. */
enum opcode {
    LOAD,        /* value = factor times a combination of `count` columns */
    ADD,         /* value += the same */
    MULTIPLY,    /* value *= a column */
    RANDOMIZE,   /* value = a number that the row and the seed `count` fix */
    STORE,       /* a column = value */
    DOT,         /* a sum for each of `count` columns: its conjugate times the value */
    SQUARE_NORM, /* the sum of |value|^2 */
    SAFE_NORM,   /* the same as three sums, like the accumulator SQUARES */
};

enum { NO_COEFFICIENT = -1, MOST_INSTRUCTIONS = 24, MOST_SUMS = 32 };

struct instruction {
    enum opcode opcode;
    int column, count;
    int coefficient; /* the first column's, among the state's */
    double factor;
};

ANYWHERE int sums_of(const struct instruction *x)
{
    return x->opcode == DOT         ? x->count
           : x->opcode == SAFE_NORM ? (int)ACCUMULATOR_WORDS
                                    : x->opcode == SQUARE_NORM;
}

struct program {
    int length, first_sum, sum_count;
    struct instruction code[MOST_INSTRUCTIONS];
};

/* Where a GPU's blocks of threads leave their sums. It is zero at first. */
enum { TALLY_BLOCKS = 1024, TALLY_DOUBLES = 2 * (TALLY_BLOCKS * MOST_SUMS + 1) };

struct vector_pass {
    /* If it has a matrix, the value begins as this product, with beta = 0, and the first
     * instruction stores that in Y. */
    struct sparse_product product;
    struct program program;
    struct block vectors;
    int64_t first_row; /* among those of all blocks */
    struct number *sums;
    struct number *remainders; /* what the sums lack; NULL where there is only one block */
    double *tally;
    struct krylov_step step; /* which follows at once, where there is only one block */
    struct krylov_state *state;
    struct number *table;
};

ANYWHERE struct number random_value(int64_t row, int seed)
{
    const uint64_t bits = scrambled(scrambled((uint64_t)seed) ^ (uint64_t)row);
    return number(uniform_from(bits), uniform_from(scrambled(bits)));
}

ANYWHERE struct number coefficient_of(const struct vector_pass *pass, const struct instruction *x,
                                      int k)
{
    if (x->coefficient == NO_COEFFICIENT)
        return number(x->factor, 0);
    const struct number c = coefficients_in(pass->state)[x->coefficient + k];
    return number(x->factor * c.re, x->factor * c.im);
}

ANYWHERE void copy_indexed(const struct indexed_copy *c, int64_t k, int64_t j)
{
    const struct number x = entry_get(&c->whole, c->places[k], j);
    if (c->adds)
        entry_put(&c->whole, c->places[k], j, plus(x, entry_get(&c->packed, k, j)));
    else
        entry_put(&c->packed, k, j, x);
}

/* In twice the precision, so that the order of its terms does not show once it is rounded. */
struct compensated_sum {
    struct number sum, remainder;
};

/* What rounding takes from a + b, by Knuth's method. */
ANYWHERE double error_of_sum(double a, double b)
{
    const double sum = a + b, taken = sum - a;
    return (a - (sum - taken)) + (b - taken);
}

ANYWHERE void add_compensated(struct compensated_sum *to, struct number x)
{
    to->remainder =
        plus(to->remainder, number(error_of_sum(to->sum.re, x.re), error_of_sum(to->sum.im, x.im)));
    to->sum = plus(to->sum, x);
}

/* The remainder of an infinite sum is NaN. */
ANYWHERE struct number rounded_sum(struct compensated_sum x)
{
    return isfinite(x.remainder.re + x.remainder.im) ? plus(x.sum, x.remainder) : x.sum;
}

/* A step of its own first adds up what the blocks have left in `parts`: each has `capacity` sums,
 * and then as many remainders. */
struct scalar_work {
    struct krylov_step step;
    struct krylov_state *state;
    struct number *table;
    const struct number *parts;
    int blocks, sum_count;
};

ANYWHERE void do_scalar_work(const struct scalar_work *w)
{
    if (w->step.iteration >= w->state->limit)
        return;
    for (int k = 0; k < w->sum_count; k++) {
        const int capacity = w->step.capacity;
        struct compensated_sum all = {{0, 0}, {0, 0}};
        for (int64_t b = 0; b < w->blocks; b++) {
            const struct number *sums = w->parts + 2 * b * capacity;
            add_compensated(&all, sums[k]);
            all.remainder = plus(all.remainder, sums[capacity + k]);
        }
        sums_in(w->state, capacity)[k] = rounded_sum(all);
    }
    take_step(&w->step, w->state, w->table);
}

#endif
