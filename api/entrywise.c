/* Copies, constants, sums, random matrices and the caller's own functions. */
#include "api/operands.h"

#include <string.h>

/* LAPACK takes any other letter for the whole matrix. */
static enum uplo check_part(struct call *call, int position, tegula_uplo uplo)
{
    const int letter = (int)uplo | ('a' - 'A');
    if (!call->typed)
        return check_flag(call, position, "uplo", (int)uplo, "GLU");
    return letter == 'l' ? LOWER : letter == 'u' ? UPPER : GENERAL;
}

static int run(struct call *call, struct entry_rule rule, struct view a, struct view b)
{
    if (call_start(call))
        entrywise(&call->graph, rule, a, b);
    return call_close(call);
}

int tegula_lacpy(tegula_sequence *seq, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B)
{
    struct call call;
    call_open(&call, seq, "lacpy");
    const enum uplo part = check_part(&call, 2, uplo);
    const struct view a = call_matrix(&call, 3, "A", A, READ),
                      b = call_matrix(&call, 4, "B", B, WRITE);
    check_shape(&call, 4, "B", b, a.rows, a.cols);
    return run(&call, (struct entry_rule){ENTRY_COPY, .region.uplo = part}, a, b);
}

int array_lacpy(struct call *call, tegula_uplo uplo, int64_t m, int64_t n, const void *a,
                int64_t lda, void *b, int64_t ldb)
{
    check_sizes(call, 2, m, n);
    const struct view A = call_array(call, 4, "a", a, m, n, lda, READ),
                      B = call_array(call, 6, "b", b, m, n, ldb, WRITE);
    const enum uplo part = check_part(call, 1, uplo);
    call_triangle(call, part, NON_UNIT, A);
    call_triangle(call, part, NON_UNIT, B);
    call->works_in_place = true;
    return run(call, (struct entry_rule){ENTRY_COPY, .region.uplo = part}, A, B);
}

static int run_laset(struct call *call, enum uplo part, double complex alpha, double complex beta,
                     struct view a)
{
    if (call_start(call))
        laset(&call->graph, part, alpha, beta, a);
    return call_close(call);
}

int tegula_laset(tegula_sequence *seq, tegula_uplo uplo, tegula_complex_double alpha,
                 tegula_complex_double beta, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "laset");
    const enum uplo part = check_part(&call, 2, uplo);
    const struct view a = call_matrix(&call, 5, "A", A, WRITE);
    check_scalar(&call, 3, "alpha", alpha, false);
    check_scalar(&call, 4, "beta", beta, false);
    return run_laset(&call, part, alpha, beta, a);
}

int array_laset(struct call *call, tegula_uplo uplo, int64_t m, int64_t n, double complex alpha,
                double complex beta, void *a, int64_t lda)
{
    check_sizes(call, 2, m, n);
    return run_laset(call, check_part(call, 1, uplo), alpha, beta,
                     call_array(call, 6, "a", a, m, n, lda, WRITE));
}

static int run_lascal(struct call *call, enum uplo part, double complex alpha, struct view a)
{
    if (call_start(call))
        scale(&call->graph, region_of(part, WITH_DIAGONAL), alpha, a);
    return call_close(call);
}

int tegula_lascal(tegula_sequence *seq, tegula_uplo uplo, tegula_complex_double alpha,
                  tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "lascal");
    const enum uplo part = check_part(&call, 2, uplo);
    const struct view a = call_matrix(&call, 4, "A", A, READ_WRITE);
    check_scalar(&call, 3, "alpha", alpha, false);
    return run_lascal(&call, part, alpha, a);
}

int array_lascal(struct call *call, tegula_uplo uplo, int64_t m, int64_t n, double complex alpha,
                 void *a, int64_t lda)
{
    check_sizes(call, 2, m, n);
    return run_lascal(call, check_part(call, 1, uplo), alpha,
                      call_array(call, 5, "a", a, m, n, lda, READ_WRITE));
}

static int run_geadd(struct call *call, double complex alpha, struct view a, double complex beta,
                     struct view b)
{
    if (call_start(call))
        geadd(&call->graph, region_of(GENERAL, WITH_DIAGONAL), alpha, a, beta, b);
    return call_close(call);
}

int tegula_geadd(tegula_sequence *seq, tegula_trans trans, tegula_complex_double alpha,
                 tegula_matrix *A, tegula_complex_double beta, tegula_matrix *B)
{
    struct call call;
    call_open(&call, seq, "geadd");
    const int op = check_trans(&call, 2, trans);
    const struct view a = through(op, call_matrix(&call, 4, "A", A, READ));
    check_scalar(&call, 3, "alpha", alpha, false);
    check_scalar(&call, 5, "beta", beta, false);
    const struct view b = call_matrix(&call, 6, "B", B, READ_WRITE);
    check_shape(&call, 6, "B", b, a.rows, a.cols);
    return run_geadd(&call, alpha, a, beta, b);
}

int array_geadd(struct call *call, tegula_trans trans, int64_t m, int64_t n, double complex alpha,
                const void *a, int64_t lda, double complex beta, void *b, int64_t ldb)
{
    const int op = check_trans(call, 1, trans);
    check_sizes(call, 2, m, n);
    const struct view A = call_array_through(call, 5, "a", op, a, m, n, lda);
    call->works_in_place = op == 'N';
    call->ignores_inputs = alpha == 0;
    return run_geadd(call, alpha, A, beta, call_array(call, 8, "b", b, m, n, ldb, READ_WRITE));
}

static int run_symmetrize(struct call *call, enum uplo given, int op, struct view a)
{
    if (call_start(call))
        symmetrize(&call->graph, op == 'C', given, a);
    return call_close(call);
}

int tegula_symmetrize(tegula_sequence *seq, tegula_uplo uplo, tegula_trans trans, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "symmetrize");
    const enum uplo given = check_uplo(&call, 2, uplo);
    const int op = check_flag(&call, 3, "trans", (int)trans, "TC");
    const struct view a = call_matrix(&call, 4, "A", A, READ_WRITE);
    check_square(&call, 4, "A", a);
    return run_symmetrize(&call, given, op, a);
}

int array_symmetrize(struct call *call, tegula_uplo uplo, tegula_trans trans, int64_t n, void *a,
                     int64_t lda)
{
    const enum uplo given = check_uplo(call, 1, uplo);
    const int op = check_flag(call, 2, "trans", (int)trans, "TC");
    check_size(call, 3, "n", n);
    return run_symmetrize(call, given, op, call_array(call, 4, "a", a, n, n, lda, READ_WRITE));
}

static int run_convert(struct call *call, struct view a, struct view b)
{
    if (call_start(call))
        convert(&call->graph, a, b);
    return call_close(call);
}

int tegula_convert(tegula_sequence *seq, tegula_matrix *A, tegula_matrix *B)
{
    struct call call;
    call_open(&call, seq, "convert");
    const struct view a = call_matrix(&call, 2, "A", A, READ);
    const bool from_complex = is_complex(call.precision);
    call.precision = B ? precision_of(B->view) : call.precision;
    const struct view b = call_matrix(&call, 3, "B", B, WRITE);
    call_require(&call, is_complex(call.precision) || !from_complex, 3,
                 "B is real, and would lose A's imaginary parts");
    check_shape(&call, 3, "B", b, a.rows, a.cols);
    return run_convert(&call, a, b);
}

/* To the other precision of the same field. */
int array_lag2d(struct call *call, int64_t m, int64_t n, const void *a, int64_t lda, void *b,
                int64_t ldb)
{
    static const enum precision others[] = {DOUBLE, FLOAT, COMPLEX_DOUBLE, COMPLEX_FLOAT};
    const enum precision to = others[call->precision];
    check_sizes(call, 1, m, n);
    const struct view A = call_array(call, 3, "a", a, m, n, lda, READ);
    check_array(call, 5, "b", to, b, m, n, ldb);
    return run_convert(call, A,
                       call_wrap(call, 5, (struct layout){to, m, n, call->tiling}, b, ldb, WRITE));
}
SAME_ENTRY(lag2s, lag2d)
SAME_ENTRY(lag2z, lag2d)
SAME_ENTRY(lag2c, lag2d)

/* Off the diagonal a row's moduli add up to less than n / sqrt(2), so n on it dominates them. */
static int run_random(struct call *call, bool positive_definite, uint64_t seed, struct view a)
{
    call_sign(call, &seed, sizeof seed);
    return run(call,
               (struct entry_rule){ENTRY_RANDOM,
                                   {.uplo = GENERAL},
                                   .beta.re = positive_definite ? (double)a.rows : 0,
                                   .seed = seed},
               NO_INPUT, a);
}

static int tile_random(const char *name, bool positive_definite, tegula_sequence *seq,
                       uint64_t seed, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, name);
    const struct view a = call_matrix(&call, 3, "A", A, WRITE);
    if (positive_definite)
        check_square(&call, 3, "A", a);
    return run_random(&call, positive_definite, seed, a);
}

int array_random(struct call *call, uint64_t seed, int64_t m, int64_t n, void *a, int64_t lda)
{
    check_sizes(call, 2, m, n);
    return run_random(call, false, seed, call_array(call, 4, "a", a, m, n, lda, WRITE));
}

int array_random_positive_definite(struct call *call, uint64_t seed, int64_t n, void *a,
                                   int64_t lda)
{
    check_size(call, 2, "n", n);
    return run_random(call, true, seed, call_array(call, 3, "a", a, n, n, lda, WRITE));
}

/* Paje's and Graphviz's files have it between quotes, as it is. */
static bool is_task_name(const char *name)
{
    size_t length = 0;
    while (name && name[length] >= ' ' && name[length] <= '~' && !strchr("\"\\", name[length]))
        length++;
    return length > 0 && length <= LONGEST_TASK_NAME && !name[length] && *name != ' ';
}

static int run_map(const char *routine, tegula_sequence *seq, tegula_uplo uplo,
                   tegula_access access, tegula_matrix *A, struct tile_functions functions)
{
    struct call call;
    call_open(&call, seq, routine);
    const enum uplo part = check_part(&call, 2, uplo);
    const enum access use = check_access(&call, 3, access);
    const struct view a = call_matrix(&call, 4, "A", A, use);
    call_require(&call, functions.cpu, 5, "cpu is NULL");
    call_require(&call, is_task_name(functions.name), 8,
                 "name must be 1 to %d printable ASCII characters, with no quote, backslash or "
                 "leading blank",
                 LONGEST_TASK_NAME);
    call.request.needs_workers = true;
    if (call_start(&call))
        map(&call.graph, part, use, a, functions);
    return call_close(&call);
}

int tegula_map(tegula_sequence *seq, tegula_uplo uplo, tegula_access access, tegula_matrix *A,
               tegula_tile_function *cpu, tegula_cuda_tile_function *cuda, void *user)
{
    return run_map("map", seq, uplo, access, A, (struct tile_functions){cpu, cuda, user, "map"});
}

int tegula_map_named(tegula_sequence *seq, tegula_uplo uplo, tegula_access access, tegula_matrix *A,
                     tegula_tile_function *cpu, tegula_cuda_tile_function *cuda, void *user,
                     const char *name)
{
    return run_map("map_named", seq, uplo, access, A,
                   (struct tile_functions){cpu, cuda, user, name});
}

int tegula_random(tegula_sequence *seq, uint64_t seed, tegula_matrix *A)
{
    return tile_random("random", false, seq, seed, A);
}

int tegula_random_positive_definite(tegula_sequence *seq, uint64_t seed, tegula_matrix *A)
{
    return tile_random("random_positive_definite", true, seq, seed, A);
}
