/* Work on single entries, in double complex arithmetic whatever the precision. Such work is bound
 * by memory, so one definition serves all precisions and, being C and CUDA C++, both devices. */
#ifndef TEGULA_CODELETS_ENTRY_H
#define TEGULA_CODELETS_ENTRY_H

#include "codelets/block.h"

#include <math.h>

struct number {
    double re, im;
};

ANYWHERE struct number number(double re, double im)
{
    const struct number z = {re, im};
    return z;
}

ANYWHERE int64_t entry_index(const struct block *a, int64_t i, int64_t j)
{
    return a->transposed ? j + i * a->ld : i + j * a->ld;
}

ANYWHERE struct number entry_get(const struct block *a, int64_t i, int64_t j)
{
    const int64_t k = entry_index(a, i, j);
    const float *s = (const float *)a->data;
    const double *d = (const double *)a->data;
    switch (a->precision) {
    case FLOAT:
        return number(s[k], 0);
    case COMPLEX_FLOAT:
        return number(s[2 * k], a->conjugated ? -s[2 * k + 1] : s[2 * k + 1]);
    case COMPLEX_DOUBLE:
        return number(d[2 * k], a->conjugated ? -d[2 * k + 1] : d[2 * k + 1]);
    case INTEGER:
        return number(((const int32_t *)a->data)[k], 0);
    default:
        return number(d[k], 0);
    }
}

ANYWHERE void entry_put(const struct block *a, int64_t i, int64_t j, struct number z)
{
    const int64_t k = entry_index(a, i, j);
    const double im = a->conjugated ? -z.im : z.im;
    float *s = (float *)a->data;
    double *d = (double *)a->data;
    switch (a->precision) {
    case FLOAT:
        s[k] = (float)z.re;
        break;
    case COMPLEX_FLOAT:
        s[2 * k] = (float)z.re;
        s[2 * k + 1] = (float)im;
        break;
    case COMPLEX_DOUBLE:
        d[2 * k] = z.re;
        d[2 * k + 1] = im;
        break;
    case INTEGER:
        ((int32_t *)a->data)[k] = (int32_t)z.re;
        break;
    default:
        d[k] = z.re;
    }
}

/* alpha x + beta y. A real factor scales each part alone, so that Inf makes no NaN, and a factor of
 * zero ignores its operand. */
ANYWHERE struct number scaled(struct number alpha, struct number x)
{
    if (alpha.im == 0)
        return alpha.re == 0 ? number(0, 0) : number(alpha.re * x.re, alpha.re * x.im);
    return number(alpha.re * x.re - alpha.im * x.im, alpha.re * x.im + alpha.im * x.re);
}

enum entry_operation {
    ENTRY_COPY, /* out = in, in out's precision */
    ENTRY_ADD,  /* out = alpha in + beta out */
    ENTRY_SET,  /* out = alpha off the diagonal and beta on it */
};

/* An operation on the entries of `out` that lie in `uplo`, diagonal included. */
struct entrywise {
    enum entry_operation operation;
    enum uplo uplo;
    struct number alpha, beta;
    struct block in, out;
    int64_t row, col; /* of out's first entry, counted from a point on the diagonal */
};

ANYWHERE bool is_plain_copy(const struct entrywise *e)
{
    return e->operation == ENTRY_COPY && e->in.precision == e->out.precision &&
           e->in.conjugated == e->out.conjugated;
}

ANYWHERE void copy_bits(const struct entrywise *e, int64_t i, int64_t j)
{
    const int64_t from = entry_index(&e->in, i, j), to = entry_index(&e->out, i, j);
    const int words = e->in.precision == COMPLEX_FLOAT || e->in.precision == COMPLEX_DOUBLE ? 2 : 1;
    for (int w = 0; w < words; w++) {
        if (e->in.precision == DOUBLE || e->in.precision == COMPLEX_DOUBLE)
            ((double *)e->out.data)[to * words + w] =
                ((const double *)e->in.data)[from * words + w];
        else
            ((float *)e->out.data)[to * words + w] = ((const float *)e->in.data)[from * words + w];
    }
}

ANYWHERE struct number entry_value(const struct entrywise *e, int64_t i, int64_t j)
{
    switch (e->operation) {
    case ENTRY_COPY:
        return entry_get(&e->in, i, j);
    case ENTRY_ADD: {
        const struct number x = scaled(e->alpha, entry_get(&e->in, i, j));
        if (e->beta.re == 0 && e->beta.im == 0)
            return x;
        const struct number y = scaled(e->beta, entry_get(&e->out, i, j));
        return number(x.re + y.re, x.im + y.im);
    }
    default:
        return e->row + i == e->col + j ? e->beta : e->alpha;
    }
}

ANYWHERE void entrywise_apply(const struct entrywise *e, int64_t i, int64_t j)
{
    const int64_t below = e->row + i - (e->col + j);
    if (e->uplo == LOWER ? below < 0 : e->uplo == UPPER && below > 0)
        return;
    if (is_plain_copy(e))
        copy_bits(e, i, j);
    else
        entry_put(&e->out, i, j, entry_value(e, i, j));
}

enum defect { NOT_POSITIVE, ZERO };

/* Finds the first diagonal entry of `a` with the defect, and reports it as LAPACK's info. */
struct diagonal_check {
    enum defect defect;
    struct block a;
    int64_t offset;  /* of `a` along the diagonal of the whole matrix */
    const int *hint; /* NULL, or the info that a library gave for `a`, on the same device */
};

ANYWHERE bool is_defective(const struct diagonal_check *check, int64_t k)
{
    const struct number z = entry_get(&check->a, k, k);
    if (check->hint && *check->hint == k + 1)
        return true;
    return check->defect == NOT_POSITIVE ? !(z.re > 0) : z.re == 0 && z.im == 0;
}

#endif
