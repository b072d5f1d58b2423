/* The checked solve and inverse, at both levels. */
#include "algorithms/checked/driver.h"
#include "api/operands.h"

static const int ALL_OPTIONS =
    TEGULA_EQUILIBRATE | TEGULA_ESTIMATE_RCOND | TEGULA_INCREMENTAL_PIVOTING;

/* The structure, and after it the triangle. */
static struct square_system check_structure(struct call *call, int position,
                                            tegula_structure structure, tegula_uplo uplo)
{
    struct square_system s = {.structure = (tegula_structure)check_flag(call, position, "structure",
                                                                        (int)structure, "GPHST")};
    s.uplo = s.structure == TEGULA_ANY_MATRIX ? GENERAL : check_uplo(call, position + 1, uplo);
    return s;
}

/* For a system whose options are known. Only an original that is kept can be refined against. */
static void describe_request(struct call *call, const struct square_system *s, bool has_sides,
                             bool keeps_original)
{
    const bool is_incremental = takes_lu(s) && s->options & TEGULA_INCREMENTAL_PIVOTING;
    if (is_incremental || !takes_lu(s))
        call->request.family = is_incremental                             ? &incremental_lu_family
                               : s->structure == TEGULA_POSITIVE_DEFINITE ? &cholesky_family
                                                                          : &triangle_family;
    call->request.may_refine =
        has_sides && keeps_original && !is_incremental && s->structure != TEGULA_TRIANGULAR;
    call->request.may_take_ldl =
        call->request.may_refine && takes_lu(s) && s->uplo != GENERAL && !s->options;
}

static void check_options(struct call *call, int position, int options, struct square_system *s)
{
    call_require(call, !(options & ~ALL_OPTIONS), position, "options has a bit that means nothing");
    call_sign(call, &options, sizeof options);
    s->options = options;
}

/* The driver has A^H but not A^T, and a mirrored A by its lower triangle. The other cases are those
 * with X and B conjugated. */
static void to_drivers_cases(struct square_system *s, int trans)
{
    const bool is_mirrored = s->uplo != GENERAL && s->structure != TEGULA_TRIANGULAR,
               is_symmetric = s->structure == TEGULA_SYMMETRIC;
    s->adjoined = trans != 'N' && !is_mirrored;
    s->b.conjugated = trans == (is_symmetric ? 'C' : 'T');
    if (s->structure == TEGULA_POSITIVE_DEFINITE) {
        s->a = as_lower(s->uplo, s->a);
        s->f = as_lower(s->uplo, s->f);
        s->uplo = LOWER;
    }
}

static int run(struct call *call, struct square_system *s, int trans, int position,
               tegula_solve_report *report)
{
    tegula_solve_report found = {0};
    check_host_pointer(call, position, "report", report, report != NULL);
    to_drivers_cases(s, trans);
    if (call_start(call))
        found = solve_checked(&call->graph, s);
    if (found.method == TEGULA_BY_SINGLE_LU || found.method == TEGULA_BY_SINGLE_CHOLESKY)
        call->refinements = found.refinements;
    const int status = call_close(call);
    if (report && !status)
        *report = found;
    return status;
}

/* A, and after it the matrix that is written, which may be A. */
static void call_matrices(struct call *call, int position, tegula_matrix *A, const char *name,
                          tegula_matrix *F, struct square_system *s)
{
    s->a = call_matrix(call, position, "A", A, F == A ? READ_WRITE : READ);
    check_square(call, position, "A", s->a);
    call_require(call, s->a.rows <= INT32_MAX - 3, position,
                 "A has more rows than a status can count");
    s->f = F == A ? s->a : F ? call_matrix(call, position + 1, name, F, READ_WRITE) : NO_INPUT;
    if (F)
        check_shape(call, position + 1, name, s->f, s->a.rows, s->a.cols);
}

int tile_solve(struct call *call, tegula_structure structure, tegula_uplo uplo, tegula_trans trans,
               int options, tegula_matrix *A, tegula_matrix *F, tegula_matrix *B,
               tegula_solve_report *report)
{
    struct square_system s = check_structure(call, 2, structure, uplo);
    const int op = check_trans(call, 4, trans);
    check_options(call, 5, options, &s);
    describe_request(call, &s, true, F != A);
    call_matrices(call, 6, A, "F", F, &s);
    s.b = call_matrix(call, 8, "B", B, READ_WRITE);
    check_shape(call, 8, "B", s.b, s.a.rows, s.b.cols);
    return run(call, &s, op, 9, report);
}

int tile_invert(struct call *call, tegula_structure structure, tegula_uplo uplo, int options,
                tegula_matrix *A, tegula_matrix *X, tegula_solve_report *report)
{
    struct square_system s = check_structure(call, 2, structure, uplo);
    check_options(call, 4, options, &s);
    call_matrices(call, 5, A, "X", X, &s);
    call_require(call, X, 6, "X is NULL");
    return run(call, &s, 'N', 7, report);
}

/* The same for arrays. */
static void call_arrays(struct call *call, int position, int64_t n, int64_t nrhs, const void *a,
                        int64_t lda, const char *name, void *f, int64_t ldf,
                        struct square_system *s)
{
    const bool is_definite = s->structure == TEGULA_POSITIVE_DEFINITE;
    const bool in_place = f == a && ldf == lda;
    describe_request(call, s, is_named(call, "solve"), !in_place);
    call_cholesky_tiles(call, is_definite ? s->uplo : LOWER, n, nrhs, a);
    s->a = call_array(call, position, "a", a, n, n, lda, in_place ? READ_WRITE : READ);
    s->f = in_place ? s->a
           : f      ? call_array(call, position + 2, name, f, n, n, ldf, READ_WRITE)
                    : NO_INPUT;
}

int array_solve(struct call *call, tegula_structure structure, tegula_uplo uplo, tegula_trans trans,
                int options, int64_t n, int64_t nrhs, const void *a, int64_t lda, void *f,
                int64_t ldf, void *b, int64_t ldb, tegula_solve_report *report)
{
    struct square_system s = check_structure(call, 1, structure, uplo);
    const int op = check_trans(call, 3, trans);
    check_options(call, 4, options, &s);
    check_within(call, 5, "n", n, INT32_MAX - 3);
    check_size(call, 6, "nrhs", nrhs);
    call_arrays(call, 7, n, nrhs, a, lda, "f", f, ldf, &s);
    s.b = call_sides(call, 11, b, n, nrhs, ldb);
    return run(call, &s, op, 13, report);
}

int array_invert(struct call *call, tegula_structure structure, tegula_uplo uplo, int options,
                 int64_t n, const void *a, int64_t lda, void *x, int64_t ldx,
                 tegula_solve_report *report)
{
    struct square_system s = check_structure(call, 1, structure, uplo);
    check_options(call, 3, options, &s);
    check_within(call, 4, "n", n, INT32_MAX - 3);
    call_arrays(call, 5, n, 0, a, lda, "x", x, ldx, &s);
    call_require(call, x || n == 0, 7, "x is NULL");
    return run(call, &s, 'N', 9, report);
}
