#include "compat/scalapack/routines.h"

#include <complex.h>
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { A, B, C };

static int letter(const char *flag)
{
    return toupper((unsigned char)*flag);
}

static bool is_single(const struct call *call)
{
    return call->precision == 'S' || call->precision == 'C';
}

static double real_at(const struct call *call, const void *x)
{
    return is_single(call) ? *(const float *)x : *(const double *)x;
}

static void set_real(const struct call *call, void *array, int64_t k, double value)
{
    if (is_single(call))
        ((float *)array)[k] = (float)value;
    else
        ((double *)array)[k] = value;
}

static double complex scalar_at(const struct call *call, const void *x)
{
    return call->precision == 'C'   ? *(const float complex *)x
           : call->precision == 'Z' ? *(const double complex *)x
                                    : real_at(call, x);
}

/* For a routine whose numerical failures are the system's to describe. */
static int only_success(int status)
{
    return status > 0 ? -1 : status;
}

/* Its view through `trans` is rows x cols. */
static struct operand input(const struct submatrix *a, const char *trans, int rows, int cols)
{
    return letter(trans) == 'N' ? (struct operand){rows, cols, a, NULL}
                                : (struct operand){cols, rows, a, NULL};
}

/* Nothing, if the routine has no such argument. */
static struct operand overwritten(const struct submatrix *a, int rows, int cols)
{
    return a->descriptor ? (struct operand){rows, cols, a, a} : (struct operand){0};
}

static struct operand output(const struct submatrix *a, const char *job, int rows, int cols)
{
    return (struct operand){rows, cols, NULL, letter(job) == 'V' ? a : NULL};
}

/* ---- The PBLAS */

static struct operands product_operands(const struct arguments *x)
{
    return (struct operands){*x->n,
                             {input(&x->a, x->transa, *x->m, *x->k),
                              input(&x->b, x->transb, *x->k, *x->n),
                              overwritten(&x->c, *x->m, *x->n)}};
}

static int multiply(struct call *call)
{
    const struct arguments *x = call->x;
    return tegula_gemm(NULL, *x->transa, *x->transb, scalar_at(call, x->alpha), call->matrix[A],
                       call->matrix[B], scalar_at(call, x->beta), call->matrix[C]);
}

static struct operands update_operands(const struct arguments *x)
{
    return (struct operands){
        *x->n, {input(&x->a, x->trans, *x->n, *x->k), [C] = overwritten(&x->c, *x->n, *x->n)}};
}

static int update_symmetric(struct call *call)
{
    const struct arguments *x = call->x;
    return tegula_syrk(NULL, *x->uplo, *x->trans, scalar_at(call, x->alpha), call->matrix[A],
                       scalar_at(call, x->beta), call->matrix[C]);
}

static int update_hermitian(struct call *call)
{
    const struct arguments *x = call->x;
    return tegula_herk(NULL, *x->uplo, *x->trans, real_at(call, x->alpha), call->matrix[A],
                       real_at(call, x->beta), call->matrix[C]);
}

static struct operands substitution_operands(const struct arguments *x)
{
    const int order = letter(x->side) == 'L' ? *x->m : *x->n;
    return (struct operands){(int64_t)*x->m + *x->n - order,
                             {input(&x->a, "N", order, order), overwritten(&x->b, *x->m, *x->n)}};
}

static int substitute(struct call *call)
{
    const struct arguments *x = call->x;
    return tegula_trsm(NULL, *x->side, *x->uplo, *x->trans, *x->diag, scalar_at(call, x->alpha),
                       call->matrix[A], call->matrix[B]);
}

const struct routine product_routine = {product_operands, .run = multiply},
                     symmetric_update_routine = {update_operands, .run = update_symmetric},
                     hermitian_update_routine = {update_operands, .run = update_hermitian},
                     substitution_routine = {substitution_operands, .run = substitute};

/* ---- Factorizations and solves */

static struct operands factorization_operands(const struct arguments *x)
{
    const int m = x->m ? *x->m : *x->n;
    return (struct operands){
        MIN(m, *x->n),
        {overwritten(&x->a, m, *x->n), overwritten(&x->b, MAX(m, *x->n), x->nrhs ? *x->nrhs : 0)}};
}

static struct operands solve_operands(const struct arguments *x)
{
    return (struct operands){
        *x->nrhs, {input(&x->a, "N", *x->n, *x->n), overwritten(&x->b, *x->n, *x->nrhs)}};
}

static int factor_by_cholesky(struct call *call)
{
    return call->matrix[B] ? tegula_posv(NULL, *call->x->uplo, call->matrix[A], call->matrix[B])
                           : tegula_potrf(NULL, *call->x->uplo, call->matrix[A]);
}

static int solve_by_cholesky(struct call *call)
{
    return tegula_potrs(NULL, *call->x->uplo, call->matrix[A], call->matrix[B]);
}

static int factor_by_lu(struct call *call)
{
    tegula_lu *lu = NULL;
    const int info = call->matrix[B] ? tegula_gesv(NULL, call->matrix[A], &lu, call->matrix[B])
                                     : tegula_getrf(NULL, call->matrix[A], &lu),
              status = info < 0 ? info : tegula_lu_copy_pivots(NULL, lu, call->list);
    tegula_lu_destroy(lu);
    return status ? status : info;
}

/* A pivot lies with its row, on every column of the grid, and counts the rows of the whole matrix.
 */
static void deliver_pivots(const struct call *call)
{
    const struct dealing rows = layout_of(&call->grid, &call->x->a).rows;
    for (int64_t k = 0; k < call->operands.depth; k++)
        if (place_of(rows, k).process == call->grid.rank / call->grid.cols)
            call->x->ipiv[place_of(rows, k).local] = ((int *)call->list)[k] + (int)rows.offset;
}

static int solve_by_lu(struct call *call)
{
    const struct arguments *x = call->x;
    const struct dealing rows = layout_of(&call->grid, &x->a).rows;
    int *pivots = call->list;
    tegula_lu *lu = NULL;
    for (int64_t k = 0; k < *x->n; k++)
        if (place_of(rows, k).process == call->grid.rank / call->grid.cols)
            pivots[k] = x->ipiv[place_of(rows, k).local] - (int)rows.offset;
    MPI_Allreduce(MPI_IN_PLACE, pivots, *x->n, MPI_INT, MPI_MAX, call->grid.comm);
    int status = tegula_lu_create_from_pivots(&lu, *x->n, *x->n, pivots);
    status = holds_everywhere(&call->grid, status == 0)
                 ? tegula_getrs(NULL, *x->trans, call->matrix[A], lu, call->matrix[B])
                 : -1;
    tegula_lu_destroy(lu);
    return status;
}

static int factor_by_qr(struct call *call)
{
    tegula_qr *qr = NULL;
    int status = tegula_geqrf_tree(NULL, TEGULA_FLAT_TREE, 0, call->matrix[A], &qr);
    status = status ? status : tegula_qr_copy_tau(NULL, qr, call->list);
    tegula_qr_destroy(qr);
    return status;
}

/* A reflector's scalar lies with its column, on every row of the grid. */
static void deliver_tau(const struct call *call)
{
    const struct dealing cols = layout_of(&call->grid, &call->x->a).cols;
    const int size = bytes_in_entry(call->precision);
    for (int64_t k = 0; k < call->operands.depth; k++)
        if (place_of(cols, k).process == call->grid.rank % call->grid.cols)
            memcpy((char *)call->x->tau + place_of(cols, k).local * size,
                   (char *)call->list + k * size, (size_t)size);
}

static int fit(struct call *call)
{
    return only_success(tegula_gels(NULL, *call->x->trans, call->matrix[A], call->matrix[B]));
}

const struct routine cholesky_routine = {factorization_operands, .run = factor_by_cholesky},
                     cholesky_solve_routine = {solve_operands, .run = solve_by_cholesky},
                     lu_routine = {factorization_operands, factor_by_lu, .deliver = deliver_pivots},
                     lu_solve_routine = {solve_operands, .run = solve_by_lu},
                     qr_routine = {factorization_operands, factor_by_qr, deliver_tau, true},
                     least_squares_routine = {factorization_operands, .run = fit};

/* ---- Eigenproblems and the SVD. A counts as destroyed, so it does not go back. */

static struct operands operands_of_all_eigenpairs(const struct arguments *x)
{
    struct operand a = output(&x->z, x->job, *x->n, *x->n);
    a.from = &x->a;
    return (struct operands){*x->n, {a}};
}

static int find_all_eigenpairs(struct call *call)
{
    call->found = *call->x->n;
    return only_success(
        tegula_heevd(NULL, *call->x->job, *call->x->uplo, call->matrix[A], call->list));
}

static struct operands operands_of_some_eigenpairs(const struct arguments *x)
{
    const int n = *x->n, most = letter(x->range) == 'I' ? *x->iu - *x->il + 1 : n;
    return (struct operands){
        n, {input(&x->a, "N", n, n), overwritten(&x->b, n, n), output(&x->z, x->job, n, most)}};
}

static int find_some_eigenpairs(struct call *call)
{
    const struct arguments *x = call->x;
    const bool by_value = letter(x->range) == 'V', by_index = letter(x->range) == 'I';
    const double low = by_value ? real_at(call, x->vl) : 0,
                 high = by_value ? real_at(call, x->vu) : 0;
    const int first = by_index ? *x->il : 0, last = by_index ? *x->iu : 0;
    const int status =
        x->itype ? tegula_hegvx(NULL, *x->itype, *x->job, *x->range, *x->uplo, call->matrix[A],
                                call->matrix[B], low, high, first, last, &call->found, call->list,
                                call->matrix[C])
                 : tegula_heevx(NULL, *x->job, *x->range, *x->uplo, call->matrix[A], low, high,
                                first, last, &call->found, call->list, call->matrix[C]);
    call->operands.all[C].cols = call->found;
    return only_success(status);
}

static void deliver_values(const struct call *call)
{
    for (int64_t k = 0; k < call->found; k++)
        set_real(call, call->x->w, k, ((double *)call->list)[k]);
}

/* As for vectors that have all converged, and are orthogonal. */
static void deliver_some_values(const struct call *call)
{
    const struct arguments *x = call->x;
    const int64_t ranks = (int64_t)call->grid.rows * call->grid.cols;
    deliver_values(call);
    *x->found = (int)call->found;
    if (letter(x->job) != 'V')
        return;
    *x->nz = *x->found;
    memset(x->ifail, 0, (size_t)*x->n * sizeof *x->ifail);
    memset(x->iclustr, 0, 2 * (size_t)ranks * sizeof *x->iclustr);
    for (int64_t k = 0; k < ranks; k++)
        set_real(call, x->gap, k, -1);
}

static struct operands svd_operands(const struct arguments *x)
{
    const int m = *x->m, n = *x->n, k = MIN(m, n);
    return (struct operands){
        k, {input(&x->a, "N", m, n), output(&x->u, x->jobu, m, k), output(&x->v, x->jobvt, k, n)}};
}

static int decompose(struct call *call)
{
    call->found = call->operands.depth;
    return only_success(
        tegula_gesvd(NULL, call->matrix[B] ? TEGULA_ECONOMY_VECTORS : TEGULA_NO_VECTORS,
                     call->matrix[C] ? TEGULA_ECONOMY_VECTORS : TEGULA_NO_VECTORS, call->matrix[A],
                     call->list, call->matrix[B], call->matrix[C]));
}

const struct routine all_eigenpairs_routine = {operands_of_all_eigenpairs, find_all_eigenpairs,
                                               .deliver = deliver_values},
                     some_eigenpairs_routine = {operands_of_some_eigenpairs, find_some_eigenpairs,
                                                .deliver = deliver_some_values},
                     svd_routine = {svd_operands, decompose, .deliver = deliver_values};
