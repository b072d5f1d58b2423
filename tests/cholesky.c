/* potrf, potrs and posv. */
#include "tests/support/memories.h"

#include <lapacke.h>
#include <sys/mman.h>

static int64_t potrf_tasks(int64_t n, int64_t tile)
{
    const int64_t t = divide_up(n, tile);
    return t * (t + 1) * (t + 2) / 6;
}

static int64_t potrs_tasks(int64_t n, int64_t nrhs, int64_t tile)
{
    const int64_t t = divide_up(n, tile);
    return t * (t + 1) * divide_up(nrhs, tile);
}

static void assert_factors(char uplo, struct array factor, struct array a)
{
    const struct array l = op(uplo == 'L' ? 'N' : 'C', triangle(uplo, 'N', factor));
    assert_close(a, product(l, op('C', l)), a.rows);
}

static void check_posv(char p, char uplo, char memory, int64_t n, int64_t nrhs, int64_t tile)
{
    describe("%c %c in %c, n %d, nrhs %d, tile %d", p, uplo, memory, (int)n, (int)nrhs, (int)tile);
    const struct array a = random_positive_definite(p, n), b = random_array(p, n, nrhs),
                       given = copy_of(a);
    spoil_other_triangle(given, uplo);
    const struct array f = placed(memory, given), x = placed(memory, b);
    set_number("tile", tile);
    const struct tally before = tasks_so_far();
    assert_success(TYPED(p, tegula_, posv, uplo, n, nrhs, f.data, f.ld, x.data, x.ld));
    if (current_placement() == ON_STREAMS && memory == 'G') /* where tiles are joined */
        assert_ran_as_placed(before);
    else
        assert_tasks(before, potrf_tasks(n, tile) + potrs_tasks(n, nrhs, tile));
    assert_factors(uplo, fetched(f), a);
    assert_solves(a, fetched(x), b);
    assert_untouched(fetched(f), given, uplo);
    assert_untouched(fetched(x), b, 'G');
}

static void posv_over_shapes_and_tiles(void)
{
    static const int64_t cases[][3] = {{1, 1, 8},   {7, 2, 1},     {50, 3, 64},
                                       {64, 1, 16}, {101, 37, 24}, {301, 2, 150}};
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU")
            for (int c = 0; c < COUNT_OF(cases); c++)
                check_posv(p, uplo, 'H', cases[c][0], cases[c][1], cases[c][2]);
}

/* Such a column is factored and solved in one task, which has a kernel of its own on a GPU. */
static void tiles_that_are_whole_columns(void)
{
    enum { N = 1100 };
    FOR_LETTERS(p, "SD")
        FOR_LETTERS(uplo, "LU") {
            const int64_t width = p == 'S' ? 256 : 768, mb = uplo == 'L' ? N : width,
                          nb = uplo == 'L' ? width : N;
            const struct array g = random_dominant(p, N), a = converted(p, mirror('L', 'C', g)),
                               f = copy_of(a), x = random_array(p, N, 2);
            assert_success(tegula_potrf(NULL, uplo, wrap(f, mb, nb)));
            unwrap();
            const struct array l = op(uplo == 'L' ? 'N' : 'C', triangle(uplo, 'N', f));
            assert_close(converted(p, product(a, x)), product(l, product(op('C', l), x)), N);
            set(a, 199, 199, -1);
            assert_status(tegula_potrf(NULL, uplo, wrap(a, mb, nb)), 200);
        }
}

static void posv_in_every_memory(void)
{
    FOR_LETTERS(memory, memories())
        FOR_PRECISIONS(p)
            FOR_LETTERS(uplo, "LU")
                check_posv(p, uplo, memory, 75, 5, 20);
}

static void factors_are_interchangeable_with_lapacks(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU") {
            const struct array a = random_positive_definite(p, 53), b = random_array(p, 53, 4);
            const struct array ours = copy_of(a), theirs = copy_of(a), x = copy_of(b),
                               y = copy_of(b);
            const struct tally before = tasks_so_far();
            assert_success(TYPED(p, tegula_, potrf, uplo, 53, ours.data, ours.ld));
            assert_success(TYPED(p, LAPACKE_, potrs_work, LAPACK_COL_MAJOR, uplo, 53, 4, ours.data,
                                 (int)ours.ld, x.data, (int)x.ld));
            assert_success(TYPED(p, LAPACKE_, potrf_work, LAPACK_COL_MAJOR, uplo, 53, theirs.data,
                                 (int)theirs.ld));
            assert_success(
                TYPED(p, tegula_, potrs, uplo, 53, 4, theirs.data, theirs.ld, y.data, y.ld));
            assert_tasks(before, potrf_tasks(53, 16) + potrs_tasks(53, 4, 16));
            assert_solves(a, x, b);
            assert_solves(a, y, b);
        }
}

static void tile_level_with_unequal_tilings(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU") {
            const struct array a = random_positive_definite(p, 60), b = random_array(p, 60, 9);
            const struct array f = copy_of(a), g = copy_of(a), x = copy_of(b), y = copy_of(b);
            tegula_matrix *factor = wrap(f, 25, 14);
            tegula_sequence *seq = NULL;
            const struct tally before = tasks_so_far();
            assert_success(tegula_sequence_create(&seq));
            assert_success(tegula_potrf(seq, uplo, factor));
            assert_success(tegula_potrs(seq, uplo, factor, wrap(x, 11, 4)));
            assert_success(tegula_posv(seq, uplo, wrap(g, 16, 16), wrap(y, 60, 1)));
            assert_success(tegula_sequence_destroy(seq));
            unwrap();
            assert_ran_as_placed(before);
            assert_factors(uplo, f, a);
            assert_solves(a, x, b);
            assert_solves(a, y, b);
        }
}

static void assert_info(struct array a, int64_t tile, int info)
{
    set_number("tile", tile);
    FOR_LETTERS(uplo, "LU") {
        describe("%c %c tile %d", a.precision, uplo, (int)tile);
        const struct array f = copy_of(a), g = copy_of(a), b = random_array(a.precision, a.rows, 2),
                           x = copy_of(b);
        assert_status(TYPED(a.precision, tegula_, potrf, uplo, a.rows, f.data, f.ld), info);
        assert_status(
            TYPED(a.precision, tegula_, posv, uplo, a.rows, 2, g.data, g.ld, x.data, x.ld), info);
        assert_untouched(x, b, 0);
    }
}

static void failures_give_lapacks_info(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = identity(p, 100);
        set(a, 69, 69, -1);
        set(a, 98, 98, -1);
        assert_info(a, 32, 70);
        assert_contains(tegula_last_error(), "minor of order 70");
        assert_info(a, 128, 70);
        set(a, 40, 3, NAN);
        set(a, 3, 40, NAN);
        assert_info(a, 32, 41);
        assert_info(a, 128, 41);
        for (int64_t tile = 1; tile <= 2; tile++) {
            assert_info(filled(p, 2, 2, 1), tile, 2);
            assert_info(filled(p, 2, 2, NAN), tile, 1);
            assert_info(filled(p, 2, 2, 0), tile, 1);
        }
    }
}

/* The GPU takes such a tile in several panels, and the last has a ragged edge. */
static void one_large_tile(void)
{
    enum { N = 4203 };
    set_number("tile", N);
    FOR_LETTERS(p, "SD") {
        const struct array a = converted(p, mirror('L', 'C', random_dominant(p, N))),
                           b = random_array(p, N, 2);
        FOR_LETTERS(uplo, "LU") {
            const struct array given = copy_of(a), x = copy_of(b);
            spoil_other_triangle(given, uplo);
            const struct array f = copy_of(given);
            assert_success(TYPED(p, tegula_, posv, uplo, N, 2, f.data, f.ld, x.data, x.ld));
            assert_solves(a, x, b);
            assert_untouched(f, given, uplo);
        }
    }
}

static void failures_within_a_large_tile(void)
{
    const struct array a = identity('D', 3100);
    set(a, 3099, 3, NAN);
    set(a, 3, 3099, NAN);
    assert_info(a, 3100, 3100);
    set(a, 1500, 1500, -1);
    assert_info(a, 3100, 1501);
}

static void imaginary_diagonal_is_ignored(void)
{
    set_number("tile", 16);
    FOR_LETTERS(p, "CZ")
        FOR_LETTERS(uplo, "LU") {
            const struct array a = random_positive_definite(p, 40), f = copy_of(a);
            for (int64_t k = 0; k < 40; k++)
                set(f, k, k, get(a, k, k) + 3 * I);
            assert_success(TYPED(p, tegula_, potrf, uplo, 40, f.data, f.ld));
            assert_factors(uplo, f, a);
        }
}

static void unmap_array(void *array)
{
    munmap(((struct array *)array)->data, bytes_of(*(struct array *)array));
}

/* Only the pages that hold entries are ever touched. */
static void huge_leading_dimensions(void)
{
    static const int64_t lds[] = {(1LL << 27) - 1, (1LL << 31) + 5, (1LL << 32) + 1};
    for (int k = 0; k < COUNT_OF(lds); k++) {
        const int64_t n = k == 0 ? 40 : 6;
        const struct array a = random_positive_definite('S', n), b = random_array('S', n, 1);
        struct array *f = test_memory(sizeof *f);
        *f = (struct array){'S', n, n, lds[k], NULL};
        f->data = mmap(NULL, bytes_of(*f), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (f->data == MAP_FAILED)
            skip();
        on_test_end(unmap_array, f);
        for (int64_t tile = 4; tile <= 64; tile *= 16) {
            const struct array x = copy_of(b);
            for (int64_t e = 0; e < n * n; e++)
                set(*f, e % n, e / n, get(a, e % n, e / n));
            set_number("tile", tile);
            assert_success(tegula_sposv(TEGULA_UPPER, n, 1, f->data, f->ld, x.data, x.ld));
            assert_factors('U', *f, a);
            assert_solves(a, x, b);
        }
    }
}

static void automatic_tiles(void)
{
    static const int64_t orders[] = {100, 700};
    for (int k = 0; k < COUNT_OF(orders); k++) {
        const struct array a = random_positive_definite('D', orders[k]),
                           b = random_array('D', orders[k], 3);
        const struct array f = copy_of(a), x = copy_of(b);
        assert_success(tegula_dposv(TEGULA_LOWER, a.rows, 3, f.data, f.ld, x.data, x.ld));
        assert_solves(a, x, b);
    }
}

static void waits_for_the_callers_kernel(void)
{
    const struct array a = random_positive_definite('D', 90);
    set_number("tile", 32);
    FOR_LETTERS(memory, "GM") {
        const struct array source = placed('G', a), f = placed(memory, filled('D', 90, 90, NAN));
        copy_slowly(source, f);
        assert_success(tegula_dpotrf(TEGULA_LOWER, 90, f.data, f.ld));
        assert_factors('L', fetched(f), a);
    }
}

static const struct test tests[] = {
    EVERYWHERE(posv_over_shapes_and_tiles),
    ON_EACH_DEVICE(tiles_that_are_whole_columns),
    EVERYWHERE(posv_in_every_memory),
    EVERYWHERE(factors_are_interchangeable_with_lapacks),
    EVERYWHERE(tile_level_with_unequal_tilings),
    EVERYWHERE(failures_give_lapacks_info),
    ON_EACH_DEVICE(imaginary_diagonal_is_ignored),
    ON_EACH_DEVICE(huge_leading_dimensions),
    GPU_TEST(one_large_tile),
    GPU_TEST(failures_within_a_large_tile),
    TEST(automatic_tiles),
    GPU_TEST(waits_for_the_callers_kernel),
    {0},
};

const struct suite cholesky_suite = {"cholesky", tests, NULL};
