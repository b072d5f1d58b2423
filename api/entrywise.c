/* Copies, constants, sums, random matrices and the caller's own functions. */
#include "api/operands.h"

#include <string.h>

/* LAPACK takes any other letter for the whole matrix, and so does the array level. */
static enum uplo part_of(tegula_uplo uplo)
{
    const int letter = (int)uplo | ('a' - 'A');
    return letter == 'l' ? LOWER : letter == 'u' ? UPPER : GENERAL;
}

int tile_lacpy(struct call *call, tegula_uplo uplo, tegula_matrix *A, tegula_matrix *B)
{
    const enum uplo part = check_flag(call, 2, "uplo", (int)uplo, "GLU");
    const struct view a = call_matrix(call, 3, "A", A, READ),
                      b = call_matrix(call, 4, "B", B, WRITE);
    check_shape(call, 4, "B", b, a.rows, a.cols);
    return RUN(call, entrywise, (struct entry_rule){ENTRY_COPY, .region.uplo = part}, a, b);
}

int array_lacpy(struct call *call, tegula_uplo uplo, int64_t m, int64_t n, const void *a,
                int64_t lda, void *b, int64_t ldb)
{
    check_sizes(call, 2, m, n);
    const struct view A = call_array(call, 4, "a", a, m, n, lda, READ),
                      B = call_array(call, 6, "b", b, m, n, ldb, WRITE);
    const enum uplo part = part_of(uplo);
    call_triangle(call, part, NON_UNIT, A);
    call_triangle(call, part, NON_UNIT, B);
    call->works_in_place = true;
    return RUN(call, entrywise, (struct entry_rule){ENTRY_COPY, .region.uplo = part}, A, B);
}

int tile_laset(struct call *call, tegula_uplo uplo, double complex alpha, double complex beta,
               tegula_matrix *A)
{
    const enum uplo part = check_flag(call, 2, "uplo", (int)uplo, "GLU");
    const struct view a = call_matrix(call, 5, "A", A, WRITE);
    check_scalar(call, 3, "alpha", alpha, false);
    check_scalar(call, 4, "beta", beta, false);
    return RUN(call, laset, part, alpha, beta, a);
}

int array_laset(struct call *call, tegula_uplo uplo, int64_t m, int64_t n, double complex alpha,
                double complex beta, void *a, int64_t lda)
{
    check_sizes(call, 2, m, n);
    const struct view A = call_array(call, 6, "a", a, m, n, lda, WRITE);
    return RUN(call, laset, part_of(uplo), alpha, beta, A);
}

int tile_lascal(struct call *call, tegula_uplo uplo, double complex alpha, tegula_matrix *A)
{
    const enum uplo part = check_flag(call, 2, "uplo", (int)uplo, "GLU");
    const struct view a = call_matrix(call, 4, "A", A, READ_WRITE);
    check_scalar(call, 3, "alpha", alpha, false);
    return RUN(call, scale, region_of(part, WITH_DIAGONAL), alpha, a);
}

int array_lascal(struct call *call, tegula_uplo uplo, int64_t m, int64_t n, double complex alpha,
                 void *a, int64_t lda)
{
    check_sizes(call, 2, m, n);
    const struct view A = call_array(call, 5, "a", a, m, n, lda, READ_WRITE);
    return RUN(call, scale, region_of(part_of(uplo), WITH_DIAGONAL), alpha, A);
}

int tile_geadd(struct call *call, tegula_trans trans, double complex alpha, tegula_matrix *A,
               double complex beta, tegula_matrix *B)
{
    const int op = check_trans(call, 2, trans);
    const struct view a = through(op, call_matrix(call, 4, "A", A, READ));
    check_scalar(call, 3, "alpha", alpha, false);
    check_scalar(call, 5, "beta", beta, false);
    const struct view b = call_matrix(call, 6, "B", B, READ_WRITE);
    check_shape(call, 6, "B", b, a.rows, a.cols);
    return RUN(call, geadd, region_of(GENERAL, WITH_DIAGONAL), alpha, a, beta, b);
}

int array_geadd(struct call *call, tegula_trans trans, int64_t m, int64_t n, double complex alpha,
                const void *a, int64_t lda, double complex beta, void *b, int64_t ldb)
{
    const int op = check_trans(call, 1, trans);
    check_sizes(call, 2, m, n);
    const struct view A = call_array_through(call, 5, "a", op, a, m, n, lda);
    call->works_in_place = op == 'N';
    call->ignores_inputs = alpha == 0;
    const struct view B = call_array(call, 8, "b", b, m, n, ldb, READ_WRITE);
    return RUN(call, geadd, region_of(GENERAL, WITH_DIAGONAL), alpha, A, beta, B);
}

int tile_symmetrize(struct call *call, tegula_uplo uplo, tegula_trans trans, tegula_matrix *A)
{
    const enum uplo given = check_uplo(call, 2, uplo);
    const int op = check_flag(call, 3, "trans", (int)trans, "TC");
    const struct view a = call_matrix(call, 4, "A", A, READ_WRITE);
    check_square(call, 4, "A", a);
    return RUN(call, symmetrize, op == 'C', given, a);
}

int array_symmetrize(struct call *call, tegula_uplo uplo, tegula_trans trans, int64_t n, void *a,
                     int64_t lda)
{
    const enum uplo given = check_uplo(call, 1, uplo);
    const int op = check_flag(call, 2, "trans", (int)trans, "TC");
    check_size(call, 3, "n", n);
    const struct view A = call_array(call, 4, "a", a, n, n, lda, READ_WRITE);
    return RUN(call, symmetrize, op == 'C', given, A);
}

int tile_convert(struct call *call, tegula_matrix *A, tegula_matrix *B)
{
    const struct view a = call_matrix(call, 2, "A", A, READ);
    const bool from_complex = is_complex(call->precision);
    call->precision = B ? precision_of(B->view) : call->precision;
    const struct view b = call_matrix(call, 3, "B", B, WRITE);
    call_require(call, is_complex(call->precision) || !from_complex, 3,
                 "B is real, and would lose A's imaginary parts");
    check_shape(call, 3, "B", b, a.rows, a.cols);
    return RUN(call, convert, a, b);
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
    const struct view B =
        call_wrap(call, 5, (struct layout){to, m, n, call->tiling}, b, ldb, WRITE);
    return RUN(call, convert, A, B);
}
SAME_ENTRY(array_lag2s, array_lag2d)
SAME_ENTRY(array_lag2z, array_lag2d)
SAME_ENTRY(array_lag2c, array_lag2d)

/* Off the diagonal a row's moduli add up to less than n / sqrt(2), so n on it dominates them. */
static int run_random(struct call *call, bool positive_definite, uint64_t seed, struct view a)
{
    call_sign(call, &seed, sizeof seed);
    return RUN(call, entrywise,
               (struct entry_rule){ENTRY_RANDOM,
                                   {.uplo = GENERAL},
                                   .beta.re = positive_definite ? (double)a.rows : 0,
                                   .seed = seed},
               NO_INPUT, a);
}

int tile_random(struct call *call, uint64_t seed, tegula_matrix *A)
{
    const bool positive_definite = !is_named(call, "random");
    const struct view a = call_matrix(call, 3, "A", A, WRITE);
    if (positive_definite)
        check_square(call, 3, "A", a);
    return run_random(call, positive_definite, seed, a);
}
SAME_ENTRY(tile_random_positive_definite, tile_random)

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

int tile_map_named(struct call *call, tegula_uplo uplo, tegula_access access, tegula_matrix *A,
                   tegula_tile_function *cpu, tegula_cuda_tile_function *cuda, void *user,
                   const char *name)
{
    const enum uplo part = check_flag(call, 2, "uplo", (int)uplo, "GLU");
    const enum access use = check_access(call, 3, access);
    const struct view a = call_matrix(call, 4, "A", A, use);
    call_require(call, cpu, 5, "cpu is NULL");
    call_require(call, is_task_name(name), 8,
                 "name must be 1 to %d printable ASCII characters, with no quote, backslash or "
                 "leading blank",
                 LONGEST_TASK_NAME);
    call->request.needs_workers = call->works_on_blocks = true;
    return RUN(call, map, part, use, a, (struct tile_functions){cpu, cuda, user, name});
}

int tile_map(struct call *call, tegula_uplo uplo, tegula_access access, tegula_matrix *A,
             tegula_tile_function *cpu, tegula_cuda_tile_function *cuda, void *user)
{
    return tile_map_named(call, uplo, access, A, cpu, cuda, user, "map");
}
