/* The _batch forms. Every member is judged, in batches that mix the hard inputs. */
#include "tests/support/memories.h"
#include "tests/support/spectra.h"

/* Members side by side, with a column of NaN between them. */
struct batch {
    struct array all;
    int64_t rows, cols, count;
};

#define AS_ARGUMENTS(b) (b).all.data, (b).all.ld, (b).all.ld *((b).cols + 1)
#define AS_LISTS(b) (b).all.data, (b).all.ld *((b).cols + 1)
#define FOR_MEMBERS(k, b) for (int64_t k = 0; k < (b).count; k++) // NOLINT

static struct array member(struct batch b, int64_t k)
{
    return (struct array){b.all.precision, b.rows, b.cols, b.all.ld,
                          (char *)b.all.data + (size_t)(k * (b.cols + 1) * b.all.ld) *
                                                   size_of_entry(b.all.precision)};
}

static struct batch blank(char p, int64_t rows, int64_t cols, int64_t count)
{
    return (struct batch){filled(p, rows, (cols + 1) * count, NAN), rows, cols, count};
}

static void set_member(struct batch b, int64_t k, struct array a)
{
    for (int64_t j = 0; j < b.cols; j++)
        for (int64_t i = 0; i < b.rows; i++)
            set(member(b, k), i, j, get(a, i, j));
}

/* The memory of the case at hand. */
static char memory;

static struct batch there(struct batch b)
{
    b.all = placed(memory, b.all);
    return b;
}

static struct batch here(struct batch b)
{
    b.all = fetched(b.all);
    return b;
}

enum kind {
    RANDOM,
    TINY,
    VAST,
    GRADED_COLUMNS,
    ZERO,
    IDENTITY,
    ONES,
    RANK_ONE,
    GRADED,
    UPSIDE_DOWN,
    CLUSTERED,
    WILKINSON,
    AWKWARD,
    KINDS
};
enum { REGULAR_KINDS = GRADED_COLUMNS };

static double scale_of(char p, int64_t k)
{
    const double largest = single_letter(p) ? 0x1p110 : 0x1p1000;
    return k == TINY ? 1 / largest : k == VAST ? largest : 1;
}

static double complex entry_of(char p, enum kind kind, struct array r, int64_t i, int64_t j)
{
    const double steepness = (single_letter(p) ? 30 : 200) / (double)(r.rows + r.cols),
                 near = fabs((double)(i - j));
    switch (kind) {
    case ZERO:
    case ONES:
        return kind == ONES;
    case IDENTITY:
        return i == j;
    case RANK_ONE:
        return get(r, i, 0) * conj(get(r, j % r.rows, 0));
    case GRADED_COLUMNS:
        return get(r, i, j) * pow(10, -steepness * (double)j);
    case GRADED:
        return get(r, i, j) * pow(10, -steepness * (double)(i + j));
    case UPSIDE_DOWN:
        return get(r, i, j) * pow(10, -steepness * (double)(r.rows + r.cols - i - j));
    case CLUSTERED:
        return (i == j) + 4 * epsilon(p) * get(r, i, j);
    case WILKINSON:
        return i == j ? fabs((double)i - (double)(r.rows - 1) / 2) : near == 1;
    case AWKWARD:
        return near <= 1 ? awkward_entry((int)(r.rows % AWKWARD_STYLES)) : 0;
    default:
        return get(r, i, j) * scale_of(p, kind);
    }
}

static struct batch hard_members(char p, int64_t m, int64_t n, int kinds)
{
    const struct batch b = blank(p, m, n, kinds);
    FOR_MEMBERS(k, b) {
        const struct array r = random_array(p, m, n);
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < m; i++)
                set(member(b, k), i, j, entry_of(p, (enum kind)k, r, i, j));
    }
    return b;
}

/* The references' own arithmetic has no more range than ours. */
static struct array unscaled(struct batch b, int64_t k)
{
    const struct array a = member(b, k);
    return converted(a.precision, combination(1 / scale_of(a.precision, k), a, 0,
                                              filled('Z', a.rows, a.cols, 0)));
}

static void assert_near(struct array a, struct array b, char p)
{
    assert_true(one_norm(combination(1, a, -1, b)) <=
                THRESHOLD * (double)max64(a.rows, a.cols) * epsilon(p) * one_norm(b));
}

static void assert_gaps_kept(struct batch b)
{
    FOR_MEMBERS(k, b)
        assert_true(b.rows == 0 || isnan(creal(get(member(b, k), 0, b.cols))));
}

typedef void shape_check(char p, int64_t m, int64_t n);

static struct {
    shape_check *check;
    char p;
    int64_t m, n;
} step;

static void take_step(void)
{
    step.check(step.p, step.m, step.n);
}

/* Orders on both sides of a warp and of a panel, and some that need several warps for that. */
static void over_shapes(bool squares, shape_check *check)
{
    static const int64_t shapes[][2] = {{1, 1},   {2, 2},   {3, 3},     {4, 4},   {5, 5},
                                        {9, 9},   {16, 16}, {17, 13},   {31, 31}, {33, 33},
                                        {66, 66}, {7, 1},   {1, 6},     {11, 4},  {4, 11},
                                        {300, 5}, {34, 70}, {245, 245}, {600, 40}};
    FOR_PRECISIONS(p)
        for (int s = 0; s < COUNT_OF(shapes); s++) {
            const bool is_large = shapes[s][0] * shapes[s][1] > 20000;
            if ((squares && shapes[s][0] != shapes[s][1]) ||
                (is_large && (current_placement() != ON_STREAMS || !is_real_cuda())))
                continue;
            memory = memories()[random_below(strlen(memories()))];
            use_tile(current_placement() == ON_STREAMS || s % 2 ? 0 : 2);
            describe("%c %d x %d in %c", p, (int)shapes[s][0], (int)shapes[s][1], memory);
            step.check = check, step.p = p, step.m = shapes[s][0], step.n = shapes[s][1];
            run_step(take_step);
        }
}

static void check_eigenpairs(char p, int64_t n, int64_t unused)
{
    const char uplo = "LU"[(n + unused / 3) % 2];
    const struct batch a = hard_members(p, n, n, KINDS);
    FOR_MEMBERS(k, a)
        spoil_other_triangle(member(a, k), uplo);
    struct batch z = there(a), w = there(blank(real_letter(p), n, 1, KINDS)), alone = there(w);
    assert_success(TYPED_PAIR(p, tegula_, syevd_batch, heevd_batch, 'N', uplo, n, AS_ARGUMENTS(z),
                              AS_LISTS(alone), KINDS, NULL));
    assert_success(TYPED_PAIR(p, tegula_, syevd_batch, heevd_batch, 'V', uplo, n, AS_ARGUMENTS(z),
                              AS_LISTS(w), KINDS, NULL));
    z = here(z), w = here(w), alone = here(alone);
    FOR_MEMBERS(k, a) {
        assert_eigenpairs(converted(p, mirror(uplo, 'C', unscaled(a, k))), unscaled(w, k),
                          member(z, k));
        assert_near(unscaled(alone, k), unscaled(w, k), p);
        for (int64_t i = 1; i < n; i++)
            assert_true(creal(get(member(w, k), i - 1, 0)) <= creal(get(member(w, k), i, 0)));
    }
    assert_gaps_kept(z);
    assert_gaps_kept(w);
}

static void check_svd(char p, int64_t m, int64_t n)
{
    const int64_t least = min64(m, n);
    const struct batch a = hard_members(p, m, n, KINDS), given = there(a);
    FOR_LETTERS(job, m == n ? "NS" : "NSA") {
        struct batch s = there(blank(real_letter(p), least, 1, KINDS)),
                     u = there(blank(p, m, job == 'A' ? m : least, KINDS)),
                     vt = there(blank(p, job == 'A' ? n : least, n, KINDS));
        assert_success(TYPED(p, tegula_, gesdd_batch, job, m, n, AS_ARGUMENTS(given), AS_LISTS(s),
                             AS_ARGUMENTS(u), AS_ARGUMENTS(vt), KINDS, NULL));
        s = here(s), u = here(u), vt = here(vt);
        FOR_MEMBERS(k, a)
            if (job == 'N')
                assert_singular_values(unscaled(s, k), unscaled(a, k));
            else
                assert_svd(unscaled(a, k), unscaled(s, k), member(u, k), member(vt, k));
    }
}

static void check_qr(char p, int64_t m, int64_t n)
{
    const int64_t least = min64(m, n);
    const struct batch a = hard_members(p, m, n, KINDS), f = there(a),
                       tau = there(blank(p, least, 1, KINDS));
    assert_success(
        TYPED(p, tegula_, geqrf_batch, m, n, AS_ARGUMENTS(f), AS_LISTS(tau), KINDS, NULL));
    const struct batch r = here(f);
    assert_success(TYPED_PAIR(p, tegula_, orgqr_batch, ungqr_batch, m, least, least,
                              AS_ARGUMENTS(f), AS_LISTS(tau), KINDS, NULL));
    const struct batch q = here(f);
    FOR_MEMBERS(k, a) {
        const struct array columns = block_of(member(q, k), 0, 0, m, least), given = unscaled(a, k),
                           back =
                               product(columns, triangle('U', 'N',
                                                         block_of(unscaled(r, k), 0, 0, least, n)));
        assert_orthonormal(p, columns);
        assert_near(back, given, p);
        if (k == GRADED_COLUMNS)
            assert_near(block_of(back, 0, n - 1, m, 1), block_of(given, 0, n - 1, m, 1), p);
    }
}

static void check_least_squares(char p, int64_t m, int64_t n)
{
    const struct batch a = hard_members(p, m, n, REGULAR_KINDS), given = there(a);
    FOR_LETTERS(trans, "NC") {
        struct batch x = blank(p, max64(m, n), 2, a.count);
        struct array sides[REGULAR_KINDS];
        FOR_MEMBERS(k, a) {
            const struct array whole = op(trans, unscaled(a, k));
            sides[k] = converted(p, product(whole, random_array(p, whole.cols, 2)));
            x.rows = whole.rows;
            set_member(x, k, combination(scale_of(p, k), sides[k], 0, sides[k]));
        }
        x = there(x);
        assert_success(TYPED(p, tegula_, gels_batch, trans, m, n, 2, AS_ARGUMENTS(given),
                             AS_ARGUMENTS(x), a.count, NULL));
        x = here(x);
        x.rows = trans == 'N' ? n : m;
        FOR_MEMBERS(k, a)
            assert_solves(op(trans, unscaled(a, k)), member(x, k), sides[k]);
    }
}

static struct batch sides_for(struct batch a)
{
    const struct batch b = blank(a.all.precision, a.rows, 3, a.count);
    FOR_MEMBERS(k, b) {
        const struct array r = random_array(b.all.precision, b.rows, b.cols);
        set_member(b, k, combination(scale_of(r.precision, k), r, 0, r));
    }
    return b;
}

static void assert_all_solve(char trans, struct batch a, struct batch x, struct batch b)
{
    x = here(x);
    FOR_MEMBERS(k, a)
        assert_solves(op(trans, unscaled(a, k)), member(x, k), unscaled(b, k));
    assert_gaps_kept(x);
}

static void check_lu(char p, int64_t n, int64_t unused)
{
    const struct batch a = hard_members(p, n, unused, REGULAR_KINDS), b = sides_for(a);
    const struct batch f = there(a), x = there(b);
    int *pivots = placed(memory, filled('S', n + 1, a.count, 0)).data;
    assert_success(TYPED(p, tegula_, gesv_batch, n, 3, AS_ARGUMENTS(f), pivots, n + 1,
                         AS_ARGUMENTS(x), a.count, NULL));
    assert_all_solve('N', a, x, b);
    FOR_LETTERS(trans, "NTC") {
        const struct batch y = there(b);
        assert_success(TYPED(p, tegula_, getrs_batch, trans, n, 3, AS_ARGUMENTS(f), pivots, n + 1,
                             AS_ARGUMENTS(y), a.count, NULL));
        assert_all_solve(trans, a, y, b);
    }
    assert_success(TYPED(p, tegula_, getri_batch, n, AS_ARGUMENTS(f), pivots, n + 1, 1, NULL));
    assert_solves(member(a, 0), member(here(f), 0), identity(p, n));
}

static void check_lu_factors(char p, int64_t m, int64_t n)
{
    const int64_t least = min64(m, n);
    const struct batch a = hard_members(p, m, n, KINDS);
    struct batch f = there(a);
    int *pivots = test_memory((size_t)(least * KINDS) * sizeof(int)), info[KINDS];
    assert_status(TYPED(p, tegula_, getrf_batch, m, n, AS_ARGUMENTS(f), pivots, least, KINDS, info),
                  1);
    assert_true(info[RANDOM] == 0 && info[ZERO] == 1 && info[ONES] == (least > 1 ? 2 : 0));
    f = here(f);
    FOR_MEMBERS(k, a) {
        const struct array swapped = unscaled(a, k);
        for (int64_t i = 0; i < least; i++)
            for (int64_t j = 0, other = pivots[k * least + i] - 1; j < n; j++) {
                const double complex z = get(swapped, i, j);
                set(swapped, i, j, get(swapped, other, j));
                set(swapped, other, j, z);
            }
        assert_near(product(triangle('L', 'U', block_of(member(f, k), 0, 0, m, least)),
                            triangle('U', 'N', block_of(unscaled(f, k), 0, 0, least, n))),
                    swapped, p);
    }
}

static void check_cholesky(char p, int64_t n, int64_t unused)
{
    const struct batch a = blank(p, n, unused, REGULAR_KINDS), b = sides_for(a);
    FOR_MEMBERS(k, a) {
        const struct array r = random_positive_definite(p, n);
        set_member(a, k, combination(scale_of(p, k), r, 0, r));
    }
    FOR_LETTERS(uplo, "LU") {
        const struct batch given = {copy_of(a.all), n, n, a.count};
        FOR_MEMBERS(k, a)
            spoil_other_triangle(member(given, k), uplo);
        const struct batch f = there(given), g = there(given), x = there(b), y = there(b);
        assert_success(TYPED(p, tegula_, posv_batch, uplo, n, 3, AS_ARGUMENTS(f), AS_ARGUMENTS(x),
                             a.count, NULL));
        assert_success(TYPED(p, tegula_, potrf_batch, uplo, n, AS_ARGUMENTS(g), a.count, NULL));
        assert_success(TYPED(p, tegula_, potrs_batch, uplo, n, 3, AS_ARGUMENTS(g), AS_ARGUMENTS(y),
                             a.count, NULL));
        assert_all_solve('N', a, x, b);
        assert_all_solve('N', a, y, b);
        const struct array factor = member(here(f), 0),
                           l = op(uplo == 'L' ? 'N' : 'C', triangle(uplo, 'N', factor));
        assert_close(member(a, 0), product(l, op('C', l)), n);
        assert_untouched(factor, member(given, 0), uplo);
    }
}

/* The first factor is the same for all members. */
static void check_blas(char p, int64_t m, int64_t n)
{
    const char side = "LR"[random_below(2)], uplo = "LU"[random_below(2)],
               diag = "NU"[random_below(2)], trans = "NTC"[random_below(3)];
    const double complex alpha = random_scalar(p), beta = random_scalar(p);
    const struct array t = random_dominant(p, side == 'L' ? m : n), shared = placed(memory, t),
                       whole = op(trans, triangle(uplo, diag, t));
    const struct batch b = blank(p, m, n, 5);
    FOR_MEMBERS(k, b)
        set_member(b, k, random_array(p, m, n));
    struct batch x = there(b), c = there(b);
    const struct array left = random_array(p, m, m), factor = placed(memory, left);
    assert_success(TYPED(p, tegula_, gemm_batch, trans, 'N', m, n, m, alpha, factor.data, factor.ld,
                         0, AS_ARGUMENTS(x), beta, AS_ARGUMENTS(c), b.count));
    assert_success(TYPED(p, tegula_, trsm_batch, side, uplo, trans, diag, m, n, alpha, shared.data,
                         shared.ld, 0, AS_ARGUMENTS(x), b.count, NULL));
    x = here(x), c = here(c);
    FOR_MEMBERS(k, b) {
        assert_near(side == 'L' ? product(whole, member(x, k)) : product(member(x, k), whole),
                    combination(alpha, member(b, k), 0, member(b, k)), p);
        assert_near(member(c, k),
                    combination(alpha, product(op(trans, left), member(b, k)), beta, member(b, k)),
                    p);
    }
}

static void eigenpairs(void)
{
    over_shapes(true, check_eigenpairs);
}

static void singular_triplets(void)
{
    over_shapes(false, check_svd);
}

static void qr_and_least_squares(void)
{
    over_shapes(false, check_qr);
    over_shapes(false, check_least_squares);
}

static void lu_and_cholesky(void)
{
    over_shapes(true, check_lu);
    over_shapes(false, check_lu_factors);
    over_shapes(true, check_cholesky);
}

static void products_and_triangles(void)
{
    over_shapes(false, check_blas);
}

/* All sound members are alike. */
static void check_failures(int64_t n, int64_t count)
{
    const int64_t indefinite = 5, not_finite = count - 2;
    const struct batch a = blank('D', n, n, count);
    const struct array sound = random_positive_definite('D', n);
    int *info = test_memory((size_t)count * sizeof *info);
    FOR_MEMBERS(k, a)
        set_member(a, k, sound);
    set(member(a, indefinite), 1, 1, -1);
    set(member(a, not_finite), 2, 0, NAN);
    FOR_LETTERS(kind, memories()) {
        memory = kind;
        struct batch f = there(a);
        assert_refused(tegula_dpotrf_batch('L', n, AS_ARGUMENTS(f), count, info), 1, "has failed");
        f = here(f);
        FOR_MEMBERS(k, a) {
            assert_int_equal(info[k], k == indefinite ? 2 : k == not_finite ? n + 1 : 0);
            assert_memory_equal(member(f, k).data, member(info[k] ? a : f, info[k] ? k : 0).data,
                                (size_t)(a.all.ld * n) * sizeof(double));
        }
    }
}

/* With more members than a grid's second dimension has blocks; and in blocks of columns. */
static void a_failure_stays_with_its_member(void)
{
    check_failures(3, 70000);
    check_failures(40, 21);
}

static void empty_batches_and_bad_arguments(void)
{
    double a[8] = {4, 0, 0, 4, 4, 0, 0, 4}, b[4] = {0};
    int info[2] = {7, 7}, pivots[4] = {1, 2, 1, 3};
    assert_success(tegula_dpotrf_batch('L', 2, NULL, 2, 4, 0, NULL));
    assert_success(tegula_dpotrf_batch('L', 0, NULL, 1, 0, 2, info));
    assert_true(info[0] == 0 && info[1] == 0);
    assert_success(
        tegula_dgemm_batch('N', 'N', 2, 2, 0, 1, NULL, 2, 0, NULL, 1, 0, 0.5, a, 2, 4, 2));
    assert_true(a[7] == 2);
    assert_refused(tegula_dpotrf_batch('L', 2, a, 2, 3, 2, info), -5, "stride_a is 3");
    assert_refused(tegula_dpotrf_batch('L', 2, a, 2, 0, 2, info), -5, "stride_a is 0");
    assert_refused(tegula_dpotrf_batch('L', 2, a, 1, 4, 2, info), -4, "lda is 1");
    assert_refused(tegula_dpotrf_batch('L', 2, a, 2, 4, -1, info), -6, "count is -1");
    assert_contains(
        (tegula_dposv_batch('L', 2, 1, a, 2, 4, a + 1, 2, 4, 2, info), tegula_last_error()),
        "overlaps");
    assert_status(tegula_dgetrs_batch('N', 2, 1, a, 2, 4, pivots, 2, b, 2, 2, 2, info), 1);
    assert_true(info[0] == 0 && info[1] == 2);
    const tegula_members operands[6] = {{a, 2, 2, 1, 2, 4, 0}, [3] = {b, 1, 2, 1, 1, 2, 0}};
    assert_refused(tegula_batch("getrf", 0, 'D', 2, operands, info), -5, "shapes do not agree");
    assert_refused(tegula_batch("gees", 0, 'D', 2, operands, info), -1, "no batched");
}

static const struct test tests[] = {
    ON_EACH_DEVICE(eigenpairs),
    ON_EACH_DEVICE(singular_triplets),
    ON_EACH_DEVICE(qr_and_least_squares),
    EVERYWHERE(lu_and_cholesky),
    ON_EACH_DEVICE(products_and_triangles),
    ON_EACH_DEVICE(a_failure_stays_with_its_member),
    TEST(empty_batches_and_bad_arguments),
    {0},
};

const struct suite batch_suite = {"batch", tests, NULL};
