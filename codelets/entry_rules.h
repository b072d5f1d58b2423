/* Operations that compute each entry of a block by itself. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_ENTRY_RULES_H
#define TEGULA_CODELETS_ENTRY_RULES_H

#include "codelets/reduction.h"

enum entry_operation {
    /* These read `in`, a block like `out`. */
    ENTRY_COPY,     /* in, in out's precision */
    ENTRY_REVERSE,  /* in, upside down */
    ENTRY_EXCHANGE, /* in, with each pair of runs of `seed` rows exchanged; a power of two */
    ENTRY_ADD,      /* alpha in + beta out */

    /* These have no input. */
    ENTRY_SET,    /* alpha off the diagonal and beta on it */
    ENTRY_RANDOM, /* from (-0.5, 0.5), by the seed and the position; Hermitian if beta is not 0,
                     with beta added to the diagonal */
    ENTRY_ALTERNATING,  /* (-1)^i (alpha + i beta) */
    ENTRY_AFFINE,       /* alpha out + beta */
    ENTRY_SIGN,         /* out / |out|, or 1 */
    ENTRY_RECIPROCAL,   /* 1 / out */
    ENTRY_SAFE_FACTOR,  /* what scales the norm `out` into the range from alpha to 1 / alpha */
    ENTRY_UNIT_FACTOR,  /* a power of two that scales the norm `out` to about 1; 0 unless that is
                           finite */
    ENTRY_RANGE_FACTOR, /* 1, or a power of two that scales the norm `out` to at most alpha and,
                           unless it is 0, at least beta */
    ENTRY_BALANCING_FACTOR, /* a power of two from 1 / alpha to alpha that is near the norm `out` to
                               the power -1 / seed; 1 if that is 0 or not finite */
    ENTRY_AT_MOST,          /* 1 if out <= alpha, or else 0 */
    ENTRY_FLAG_BEYOND, /* changes nothing, but sets the flag if a part of `out` exceeds alpha; or,
                          if beta is 1, unless it is within alpha of the identity */
    ENTRY_FLAG_ZERO,   /* the same if `out` is zero */

    /* For these `in` is a parameter: a scalar, a row or a column to repeat, or an accumulator. */
    ENTRY_MULTIPLY,        /* out in */
    ENTRY_DIVIDE,          /* out / in, for a real `in` */
    ENTRY_FIT_TO_NORM,     /* out fitting_size(in, alpha) */
    ENTRY_RCOND,           /* 1 / (out in), for an `out` that was so fitted; or 0 */
    ENTRY_UNIT_VECTOR,     /* 1 in the row of the LARGEST entry */
    ENTRY_ROOT_OF_SQUARES, /* of SQUARES */
    ENTRY_PHASE,           /* of a DETERMINANT */
};

struct entry_rule {
    enum entry_operation operation;
    struct region region;
    struct number alpha, beta;
    uint64_t seed;
};

struct entrywise {
    struct entry_rule rule;
    struct block in, out;
    int *flag; /* NULL, or on the same device. While it is set, nothing is written */
};

/* SplitMix64's output function. */
ANYWHERE uint64_t scrambled(uint64_t x)
{
    x += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

/* Rounding to single precision cannot reach 0.5 either. */
ANYWHERE double uniform_from(uint64_t bits)
{
    return ((double)(int64_t)(bits >> 11) * 0x1p-53 - 0.5) * (1 - 0x1p-23);
}

ANYWHERE struct number random_entry(const struct entry_rule *rule, int64_t i, int64_t j)
{
    const bool hermitian = rule->beta.re != 0, mirrored = hermitian && i < j;
    const uint64_t bits =
        scrambled(scrambled(scrambled(rule->seed) ^ (uint64_t)(mirrored ? i : j)) ^
                  (uint64_t)(mirrored ? j : i));
    const double re = uniform_from(bits), im = uniform_from(scrambled(bits));
    return hermitian && i == j ? number(re + rule->beta.re, 0) : number(re, mirrored ? -im : im);
}

ANYWHERE double unit_factor(double norm)
{
    if (!(norm > 0 && norm < INFINITY))
        return norm == 0;
    return fmin(ldexp(1.0, -ilogb(norm)), 0x1p1000);
}

ANYWHERE struct number value_without_input(const struct entrywise *e, int64_t i, int64_t j)
{
    const struct entry_rule *rule = &e->rule;
    const int64_t row = rule->region.row + i;
    if (rule->operation == ENTRY_SET)
        return is_on_diagonal(&rule->region, i, j) ? rule->beta : rule->alpha;
    if (rule->operation == ENTRY_RANDOM)
        return random_entry(rule, row, rule->region.col + j);
    if (rule->operation == ENTRY_ALTERNATING)
        return number((row % 2 ? -1 : 1) * (rule->alpha.re + (double)row * rule->beta.re), 0);
    const struct number z = entry_get(&e->out, i, j), product = scaled(rule->alpha, z);
    if (rule->operation == ENTRY_AFFINE)
        return number(product.re + rule->beta.re, product.im + rule->beta.im);
    if (rule->operation == ENTRY_RECIPROCAL)
        return quotient(number(1, 0), z);
    if (rule->operation == ENTRY_AT_MOST)
        return number(z.re <= rule->alpha.re, 0);
    const double size = modulus(z);
    if (rule->operation == ENTRY_UNIT_FACTOR)
        return number(unit_factor(size), 0);
    if (rule->operation == ENTRY_RANGE_FACTOR && size > rule->alpha.re)
        return number(ldexp(0.25, ilogb(rule->alpha.re) - ilogb(fmin(size, DBL_MAX))), 0);
    if (!(size > 0 && size < INFINITY))
        return number(1, 0);
    if (rule->operation == ENTRY_RANGE_FACTOR)
        return number(size < rule->beta.re ? ldexp(2.0, ilogb(rule->beta.re) - ilogb(size)) : 1, 0);
    if (rule->operation == ENTRY_BALANCING_FACTOR) {
        const double factor = ldexp(1.0, -ilogb(size) / (int)rule->seed);
        return number(fmin(fmax(factor, 1 / rule->alpha.re), rule->alpha.re), 0);
    }
    if (rule->operation == ENTRY_SIGN)
        return number(z.re / size, z.im / size);
    return number(fmin(fmax(size, rule->alpha.re), 1 / rule->alpha.re) / size, 0);
}

ANYWHERE struct number value_from_accumulator(const struct entrywise *e, int64_t i, int64_t j)
{
    const struct accumulator a = accumulator_in(&e->in, e->in.cols > 1 ? j : 0);
    if (e->rule.operation == ENTRY_UNIT_VECTOR)
        return number((double)(e->rule.region.row + i + 1) == a.word[1], 0);
    if (e->rule.operation == ENTRY_ROOT_OF_SQUARES)
        return number(root_of_squares(a), 0);
    const double sign = a.word[0] == -INFINITY ? 0 : (int64_t)a.word[2] % 2 ? -1 : 1;
    return number(sign * cos(a.word[1]), sign * sin(a.word[1]) + 0.0);
}

/* The size of a right-hand side that keeps it, and the solution, above `least` for a matrix of this
 * norm, and leaves the solution the most room to grow. */
ANYWHERE double fitting_size(double norm, double least)
{
    return norm < 1 ? fmax(norm, least) : fmax(1.0, norm * least);
}

ANYWHERE struct number parameter_at(const struct entrywise *e, int64_t i, int64_t j)
{
    return entry_get(&e->in, e->in.rows > 1 ? i : 0, e->in.cols > 1 ? j : 0);
}

ANYWHERE bool is_scaling(enum entry_operation operation)
{
    return operation == ENTRY_MULTIPLY || operation == ENTRY_DIVIDE;
}

/* Most scaling only guards the ends of the range, and so need not touch the entry. */
ANYWHERE bool scales_by_one(const struct entrywise *e, int64_t i, int64_t j)
{
    if (!is_scaling(e->rule.operation) || e->rule.region.diagonal >= REAL_DIAGONAL)
        return false;
    const struct number x = parameter_at(e, i, j);
    return x.re == 1 && x.im == 0;
}

ANYWHERE struct number value_with_parameter(const struct entrywise *e, int64_t i, int64_t j)
{
    const struct number x = parameter_at(e, i, j), z = entry_get(&e->out, i, j);
    switch (e->rule.operation) {
    case ENTRY_MULTIPLY:
        return scaled(x, z);
    case ENTRY_DIVIDE:
        return number(z.re / x.re, z.im / x.re);
    case ENTRY_FIT_TO_NORM:
        return scaled(number(fitting_size(x.re, e->rule.alpha.re), 0), z);
    default:
        return number(x.re != x.re ? x.re
                      : z.re > 0 && x.re > 0 && x.re < INFINITY
                          ? fitting_size(x.re, e->rule.alpha.re) / x.re / z.re
                          : 0,
                      0);
    }
}

ANYWHERE struct number entry_value(const struct entrywise *e, int64_t i, int64_t j)
{
    const struct entry_rule *rule = &e->rule;
    if (rule->operation >= ENTRY_UNIT_VECTOR)
        return value_from_accumulator(e, i, j);
    if (rule->operation >= ENTRY_MULTIPLY)
        return value_with_parameter(e, i, j);
    if (rule->operation >= ENTRY_SET)
        return value_without_input(e, i, j);
    if (rule->operation == ENTRY_EXCHANGE)
        return entry_get(&e->in, i ^ (int64_t)rule->seed, j);
    if (rule->operation != ENTRY_ADD)
        return entry_get(&e->in, rule->operation == ENTRY_COPY ? i : e->in.rows - 1 - i, j);
    const struct number x = scaled(rule->alpha, entry_get(&e->in, i, j));
    if (rule->beta.re == 0 && rule->beta.im == 0)
        return x;
    const struct number y = scaled(rule->beta, entry_get(&e->out, i, j));
    return number(x.re + y.re, x.im + y.im);
}

/* `count` operations, on blocks that follow each other at these distances in bytes. */
struct batch {
    int64_t count, in_step, out_step;
};

ANYWHERE struct entrywise member_of_batch(struct entrywise e, const struct batch *batch, int64_t k)
{
    e.in.data += k * batch->in_step;
    e.out.data += k * batch->out_step;
    return e;
}

ANYWHERE bool is_flagged(const struct entrywise *e, int64_t i, int64_t j)
{
    const struct number z = entry_get(&e->out, i, j);
    const double bound = e->rule.alpha.re;
    if (e->rule.operation == ENTRY_FLAG_ZERO)
        return z.re == 0 && z.im == 0;
    if (e->rule.beta.re == 0)
        return fabs(z.re) > bound || fabs(z.im) > bound;
    return !(fabs(z.re - is_on_diagonal(&e->rule.region, i, j)) + fabs(z.im) <= bound);
}

ANYWHERE bool is_plain_copy(const struct entrywise *e)
{
    return e->rule.operation == ENTRY_COPY && e->rule.region.diagonal < REAL_DIAGONAL &&
           e->in.precision == e->out.precision && e->in.conjugated == e->out.conjugated;
}

ANYWHERE void copy_bits(const struct entrywise *e, int64_t i, int64_t j)
{
    const int64_t from = entry_index(&e->in, i, j), to = entry_index(&e->out, i, j);
    const int words = e->in.precision == COMPLEX_FLOAT || e->in.precision == COMPLEX_DOUBLE ? 2 : 1;
    for (int w = 0; w < words; w++) {
        if (e->in.precision == DOUBLE || e->in.precision == COMPLEX_DOUBLE)
            ((double *)e->out.data)[to * words + w] =
                ((const double *)e->in.data)[from * words + w];
        else if (e->in.precision == INTEGER64)
            ((int64_t *)e->out.data)[to] = ((const int64_t *)e->in.data)[from];
        else if (e->in.precision == INTEGER)
            ((int32_t *)e->out.data)[to] = ((const int32_t *)e->in.data)[from];
        else
            ((float *)e->out.data)[to * words + w] = ((const float *)e->in.data)[from * words + w];
    }
}

ANYWHERE void entrywise_apply(const struct entrywise *e, int64_t i, int64_t j)
{
    if (!is_in_region(&e->rule.region, i, j) || (e->flag && *e->flag) || scales_by_one(e, i, j))
        return;
    if (is_plain_copy(e))
        copy_bits(e, i, j);
    else if (e->rule.operation != ENTRY_FLAG_BEYOND && e->rule.operation != ENTRY_FLAG_ZERO)
        entry_put(&e->out, i, j, as_region_says(&e->rule.region, i, j, entry_value(e, i, j)));
    else if (e->flag && is_flagged(e, i, j))
        *e->flag = 1;
}

#endif
