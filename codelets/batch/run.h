/* A run of a batch's members, as its kernels get it. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_BATCH_RUN_H
#define TEGULA_CODELETS_BATCH_RUN_H

#include "codelets/entry.h"

/* include/tegula_batch.h says what each does with its operands. */
enum batch_method {
    BY_CHOLESKY,
    BY_LU,
    BY_SUBSTITUTION,
    BY_QR,
    EIGENPAIRS,
    SINGULAR_TRIPLETS,
    SCHUR_FORMS,
    EXPONENTIALS,
    PRODUCTS
};
enum role { GIVEN, SIDES, FACTORS, RESULT, ADJOINT_VECTORS, LIST, STATUSES, ROLES };

/* With the values of the header's. */
enum batch_option {
    IS_FACTORED = 1,  /* A and the list are a factorization's results */
    OF_TRANSPOSE = 2, /* the system is that of A^T; for QR it is that of A^H */
    HAS_UNIT_DIAGONAL = 4,
    IS_UPPER = 8, /* the triangle to substitute with */
    IS_CHECKED = 16,
    LOOKS_AT_ALL = 32, /* NaN in the triangle that is not used counts too */
    CLEARS_REST = 64,  /* the factor's other triangle is set to zero; for QR, it is R alone */
    COPIES_REST = 128, /* or to that of A */

    /* These are the library's own. */
    IN_BLOCKS = 1 << 10,   /* on a GPU */
    TAKES_ANY = 1 << 11,   /* NaN and Inf are factored too */
    ALONE = 1 << 12,       /* it is one Cholesky factor or product, for the kernels of one matrix */
    ONLY_COPIES = 1 << 13, /* from A to that factor's place */
};

/* Beyond the order. */
enum { NOT_FINITE_MEMBER = 1, IN_DOUBT = 3, ILL_CONDITIONED = 4 };

/* The checked solve also solves for a probe, whose entries are as if drawn from (-1, 1). A matrix
 * is far from singular if that solution is so many times too short to show otherwise. In a small
 * one the pivots may grow by so much, and by its order. */
enum { PROBE_MARGIN = 10000, ALLOWED_GROWTH = 24 };

ANYWHERE float probe_entry(int i)
{
    const unsigned bits = (unsigned)(i + 1) * (unsigned)(i + 7) * 2654435761U;
    return (float)((bits ^ bits >> 15) * 2246822519U) * 0x1p-31F - 1;
}

/* Steps are in entries. An operand that is not there has no data. */
struct members {
    char *data;
    int64_t down, across, next;
    int rows, cols;
    bool conjugated;
};

struct batch_run {
    enum batch_method method;
    enum precision precision;
    int options;
    int64_t count;
    struct number alpha, beta;
    struct members operand[ROLES];
};

static inline struct members members_of(struct block a)
{
    const struct members one = {
        a.data,      a.transposed ? a.ld : 1, a.transposed ? 1 : a.ld, 0, (int)a.rows, (int)a.cols,
        a.conjugated};
    return one;
}

/* Of the first member, which has a step of 1. */
static inline struct block as_block(struct members a, enum precision precision)
{
    const bool turns = a.down != 1;
    const struct block first = {a.data,
                                a.rows,
                                a.cols,
                                turns ? a.down : a.across,
                                precision,
                                turns,
                                a.conjugated && is_complex(precision),
                                NULL};
    return first;
}

static inline enum precision precision_in(enum batch_method method, enum precision precision,
                                          enum role role)
{
    if (role == STATUSES || (role == LIST && method == BY_LU))
        return INTEGER;
    if (method == SCHUR_FORMS && (role == LIST || role == RESULT))
        return complex_precision(precision);
    return role == LIST && method > BY_QR ? real_precision(precision) : precision;
}

static inline struct batch_run part_of_run(const struct batch_run *run, int64_t first,
                                           int64_t count)
{
    struct batch_run part = *run;
    part.count = count;
    for (int role = 0; role < ROLES; role++)
        if (part.operand[role].data)
            part.operand[role].data +=
                first * part.operand[role].next *
                entry_size(precision_in(run->method, run->precision, (enum role)role));
    return part;
}

/* A member's workspace, in entries from its start. The matrices' rows have an odd length, so that
 * threads find a column in different banks of shared memory. */
struct floor_plan {
    int rows, cols, ld; /* of the main matrix */
    int other_ld;       /* of the right-hand sides, which lie transposed, or of the right vectors */
    int length;         /* of each vector */
    int64_t other, vectors, partial_sums, entries;
};

enum { VECTORS_IN_WORKSPACE = 7, TEAM_WORDS = 2 * 32 + 2 };

/* `depth` is that of the team. */
ANYWHERE struct floor_plan floor_plan_of(const struct batch_run *r, int depth)
{
    const struct members a = r->operand[GIVEN], x = r->operand[RESULT];
    const bool turns = r->method == SINGULAR_TRIPLETS && a.rows < a.cols;
    const bool solves = x.data && (r->method < BY_QR || r->operand[SIDES].data);
    const int rows = turns ? a.cols : a.rows, own = turns ? a.rows : a.cols,
              vectors = turns    ? r->operand[ADJOINT_VECTORS].rows
                        : solves ? 0
                                 : x.cols,
              cols = own > vectors ? own : vectors;
    const bool has_right = r->method == SINGULAR_TRIPLETS && x.data;
    const int others = has_right ? own
                       : solves  ? x.cols + 1
                                 : 0,
              longest = rows > cols ? rows : cols,
              squares = r->method == EXPONENTIALS  ? 4
                        : r->method == SCHUR_FORMS ? 2
                                                   : 0;
    struct floor_plan f = {
        rows, cols, cols | 1, (has_right ? own : rows) | 1, longest > others ? longest : others, 0,
        0,    0,    0};
    f.other = (int64_t)rows * f.ld;
    f.vectors = f.other + ((int64_t)others + (int64_t)squares * rows) * f.other_ld;
    f.partial_sums = f.vectors + (int64_t)VECTORS_IN_WORKSPACE * f.length + 2;
    f.entries =
        r->method == PRODUCTS
            ? 1
            : (f.partial_sums + (depth > 1 ? TEAM_WORDS + (int64_t)depth * f.length : 0)) | 1;
    return f;
}

#endif
