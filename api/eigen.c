/* heevd and heevx, their generalized forms, and hegst. The four drivers are one, at both levels:
 * their arguments come in the same order, and each leaves some out. */
#include "algorithms/spectral/eigen.h"
#include "api/operands.h"

#include <inttypes.h>

/* A tile-level matrix, or an array. */
struct matrix_argument {
    const void *entries;
    int64_t ld;
};

struct eigenproblem {
    bool is_generalized, selects;
    int64_t itype;
    tegula_job job;
    tegula_range range;
    tegula_uplo uplo;
    int64_t n;
    struct matrix_argument a, b, z;
    double vl, vu;
    int64_t il, iu, *found;
    void *w;
};

struct driver {
    struct eigenpairs pairs; /* first, so that it is its driver */
    struct call *call;
    const struct eigenproblem *problem;
    int next, w_position; /* of the arguments */
    int64_t n;
    struct view z; /* at the tile level */
};

static enum pencil check_type(struct call *call, int position, int64_t itype)
{
    call_sign(call, &itype, sizeof itype);
    call_require(call, itype >= A_X_IS_W_B_X && itype <= B_A_X_IS_W_X, position,
                 "itype is %" PRId64 ", but must be 1, 2 or 3", itype);
    return (enum pencil)itype;
}

/* A, which at the array level comes after its order, or B. */
static struct view take_square(struct driver *d, bool is_first, enum uplo used, enum access access)
{
    struct call *call = d->call;
    const struct matrix_argument given = is_first ? d->problem->a : d->problem->b;
    if (!call->typed) {
        const char *name = is_first ? "A" : "B";
        const struct view a = call_matrix(call, d->next, name, given.entries, access);
        d->n = is_first ? a.rows : d->n;
        check_square(call, d->next, name, a);
        check_shape(call, d->next++, name, a, d->n, d->n);
        return a;
    }
    if (is_first) {
        check_size(call, d->next++, "n", d->n = d->problem->n);
        call_tiles(call, d->n, d->n, d->pairs.with_vectors ? d->n : 0, gpus_of(given.entries));
    }
    const struct view a = call_array(call, d->next, is_first ? "a" : "b", given.entries, d->n, d->n,
                                     given.ld, access);
    call_triangle(call, used, NON_UNIT, a);
    d->next += 2;
    return a;
}

/* vl, vu, il and iu. An empty matrix has LAPACK's range from 1 to 0. */
static struct selection take_selection(struct driver *d, int range)
{
    const struct eigenproblem *p = d->problem;
    struct call *call = d->call;
    const int first = d->next;
    d->next += 4;
    if (range == TEGULA_VALUE_RANGE) {
        call_sign(call, (const double[]){p->vl, p->vu}, 2 * sizeof(double));
        call_require(call, p->vl == p->vl, first, "vl is NaN");
        call_require(call, p->vl < p->vu || d->n == 0, first + 1,
                     "vu is %g, but must be above vl, %g", p->vu, p->vl);
        return (struct selection){.by_value = true, .low = p->vl, .high = p->vu};
    }
    if (range == TEGULA_ALL_VALUES)
        return (struct selection){.indices = span(0, d->n)};
    call_sign(call, (const int64_t[]){p->il, p->iu}, 2 * sizeof(int64_t));
    call_require(call, p->il >= 1 && p->il <= max64(1, d->n), first + 2,
                 "il is %" PRId64 ", but must be from 1 to %" PRId64, p->il, max64(1, d->n));
    call_require(call, p->iu >= min64(d->n, p->il) && p->iu <= d->n, first + 3,
                 "iu is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, p->iu,
                 min64(d->n, p->il), d->n);
    return (struct selection){.indices = call->status ? span(0, 0) : span(p->il - 1, p->iu)};
}

/* Takes that many entries of w and columns of Z. */
static void take_results(struct driver *d, int64_t count)
{
    struct call *call = d->call;
    const struct eigenproblem *p = d->problem;
    const int position = d->w_position + 1;
    d->pairs.values = call_reals(call, d->w_position, "w", p->w, count, WRITE);
    if (!p->selects || !d->pairs.with_vectors)
        return;
    if (call->typed) {
        d->pairs.vectors =
            call_array(call, position, "z", p->z.entries, d->n, count, p->z.ld, WRITE);
        return;
    }
    d->z = d->z.storage ? d->z : call_matrix(call, position, "Z", p->z.entries, WRITE);
    if (call_require(call, d->z.rows == d->n && d->z.cols >= count, position,
                     "Z is %" PRId64 " x %" PRId64 ", but must have %" PRId64
                     " rows and at least %" PRId64 " columns",
                     d->z.rows, d->z.cols, d->n, count))
        d->pairs.vectors = cols_at(d->z, span(0, count));
}

/* Until then, the arrays stand for their first entries. No task has used those. */
static void make_room(struct eigenpairs *pairs, int64_t count)
{
    struct driver *d = (struct driver *)pairs;
    call_forget_array(d->call, pairs->values);
    if (d->call->typed)
        call_forget_array(d->call, pairs->vectors);
    take_results(d, count);
    call_check_overlap(d->call);
}

static int solve(struct driver *d)
{
    const struct eigenproblem *p = d->problem;
    struct call *call = d->call;
    d->next = call->typed ? 1 : 2;
    const enum pencil type =
        p->is_generalized ? check_type(call, d->next++, p->itype) : A_X_IS_W_B_X;
    d->pairs.with_vectors = check_flag(call, d->next++, "job", (int)p->job, "NV") == TEGULA_VECTORS;
    const int range = p->selects ? check_flag(call, d->next++, "range", (int)p->range, "AVI") : 0;
    const enum uplo uplo = check_uplo(call, d->next++, p->uplo);
    const bool overwrites = d->pairs.with_vectors && !p->selects;
    const struct view a = take_square(d, true, overwrites ? GENERAL : uplo,
                                      overwrites || p->is_generalized ? READ_WRITE : READ),
                      b = p->is_generalized ? take_square(d, false, uplo, READ_WRITE) : NO_INPUT;
    const struct selection selection =
        p->selects ? take_selection(d, range) : (struct selection){.indices = span(0, d->n)};
    if (p->selects)
        d->pairs.found = call_column(call, d->next++, "found", INTEGER64, p->found, 1, WRITE);
    d->w_position = d->next;
    d->pairs.vectors = overwrites ? a : NO_INPUT;
    d->pairs.make_room = selection.by_value ? make_room : NULL;
    take_results(d, selection.by_value ? min64(1, d->n) : length_of(selection.indices));
    if (!call_start(call))
        return call_close(call);
    if (p->is_generalized)
        hegvx(&call->graph, type, as_lower(uplo, a), as_lower(uplo, b), selection, &d->pairs);
    else
        heevx(&call->graph, as_lower(uplo, a), selection, &d->pairs);
    return call_close(call);
}

static int solve_problem(struct call *call, struct eigenproblem problem)
{
    return solve(&(struct driver){.call = call, .problem = &problem});
}

/* The members of an eigenproblem that have its arguments' names. */
#define STANDARD .job = job, .uplo = uplo, .w = w
#define GENERALIZED .is_generalized = true, .itype = itype
#define SELECTED                                                                                   \
    .selects = true, .range = range, .vl = vl, .vu = vu, .il = il, .iu = iu, .found = found

int tile_heevd(struct call *call, tegula_job job, tegula_uplo uplo, tegula_matrix *A, double *w)
{
    return solve_problem(call, (struct eigenproblem){STANDARD, .a.entries = A});
}

int tile_heevx(struct call *call, tegula_job job, tegula_range range, tegula_uplo uplo,
               tegula_matrix *A, double vl, double vu, int64_t il, int64_t iu, int64_t *found,
               double *w, tegula_matrix *Z)
{
    return solve_problem(call,
                         (struct eigenproblem){STANDARD, SELECTED, .a.entries = A, .z.entries = Z});
}

int tile_hegvd(struct call *call, int64_t itype, tegula_job job, tegula_uplo uplo, tegula_matrix *A,
               tegula_matrix *B, double *w)
{
    return solve_problem(
        call, (struct eigenproblem){STANDARD, GENERALIZED, .a.entries = A, .b.entries = B});
}

int tile_hegvx(struct call *call, int64_t itype, tegula_job job, tegula_range range,
               tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B, double vl, double vu,
               int64_t il, int64_t iu, int64_t *found, double *w, tegula_matrix *Z)
{
    return solve_problem(call,
                         (struct eigenproblem){STANDARD, GENERALIZED, SELECTED, .a.entries = A,
                                               .b.entries = B, .z.entries = Z});
}

static int run_hegst(struct call *call, struct eigenproblem p)
{
    struct driver d = {.call = call, .problem = &p, .next = call->typed ? 1 : 2};
    const enum pencil type = check_type(call, d.next++, p.itype);
    const enum uplo uplo = check_uplo(call, d.next++, p.uplo);
    const struct view a = take_square(&d, true, uplo, READ_WRITE),
                      b = take_square(&d, false, uplo, READ);
    return RUN(call, hegst, type, as_lower(uplo, a), as_lower(uplo, b));
}

int tile_hegst(struct call *call, int64_t itype, tegula_uplo uplo, tegula_matrix *A,
               tegula_matrix *B)
{
    return run_hegst(
        call, (struct eigenproblem){GENERALIZED, .uplo = uplo, .a.entries = A, .b.entries = B});
}

int array_hegst(struct call *call, int64_t itype, tegula_uplo uplo, int64_t n, void *a, int64_t lda,
                const void *b, int64_t ldb)
{
    return run_hegst(call, (struct eigenproblem){GENERALIZED, .uplo = uplo, .n = n, .a = {a, lda},
                                                 .b = {b, ldb}});
}

int array_heevd(struct call *call, tegula_job job, tegula_uplo uplo, int64_t n, void *a,
                int64_t lda, void *w)
{
    return solve_problem(call, (struct eigenproblem){STANDARD, .n = n, .a = {a, lda}});
}

int array_heevx(struct call *call, tegula_job job, tegula_range range, tegula_uplo uplo, int64_t n,
                void *a, int64_t lda, double vl, double vu, int64_t il, int64_t iu, int64_t *found,
                void *w, void *z, int64_t ldz)
{
    return solve_problem(
        call, (struct eigenproblem){STANDARD, SELECTED, .n = n, .a = {a, lda}, .z = {z, ldz}});
}

int array_hegvd(struct call *call, int64_t itype, tegula_job job, tegula_uplo uplo, int64_t n,
                void *a, int64_t lda, void *b, int64_t ldb, void *w)
{
    return solve_problem(
        call, (struct eigenproblem){STANDARD, GENERALIZED, .n = n, .a = {a, lda}, .b = {b, ldb}});
}

int array_hegvx(struct call *call, int64_t itype, tegula_job job, tegula_range range,
                tegula_uplo uplo, int64_t n, void *a, int64_t lda, void *b, int64_t ldb, double vl,
                double vu, int64_t il, int64_t iu, int64_t *found, void *w, void *z, int64_t ldz)
{
    return solve_problem(call, (struct eigenproblem){STANDARD, GENERALIZED, SELECTED, .n = n,
                                                     .a = {a, lda}, .b = {b, ldb}, .z = {z, ldz}});
}
