/* Making distributed matrices, moving their entries, and what travels. */
#include "tests/mpi/ranks.h"
#include "tests/support/processes.h"

static int number_entries(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                          void *A)
{
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++)
            ((double *)a)[i + j * lda] = (double)(row + i + 100 * (col + j));
    return tegula_mpi_matrix_owner(A, row, col) != my_rank;
}

static void fill_scatter_and_gather(void)
{
    const int root = rank_count - 1;
    const struct array a = random_array('D', 37, 29), back = filled('D', 37, 29, NAN);
    tegula_matrix *A = distributed_like(a, 5, 8);
    assert_success(tegula_fill(NULL, A, number_entries, A));
    assert_true(get(collected(A), 36, 28) == 2836);
    assert_success(tegula_mpi_scatter(NULL, root, my_rank == root ? a.data : NULL,
                                      my_rank == root ? a.ld : 0, A));
    assert_success(tegula_mpi_gather(NULL, 0, A, back.data, back.ld));
    assert_untouched(back, my_rank == 0 ? a : filled('D', 37, 29, NAN), 0);
}

static void check_scalapacks_arrays(int64_t tile)
{
    enum { N = 45, NB = 4 };
    set_number("tile", tile);
    const int p = rank_count % 2 ? rank_count : 2, q = rank_count / p, first_row = p - 1;
    const struct array a = random_positive_definite('Z', N), local = filled('Z', N, N, NAN);
    const int descriptor[] = {1, 0, N, N, NB, NB, first_row, 0, (int)local.ld};
    int places[N][2];
    for (int k = 0; k < N; k++) {
        places[k][0] = (k / NB + first_row) % p == my_rank % p ? k / NB / p * NB + k % NB : -1;
        places[k][1] = k / NB % q == my_rank / p ? k / NB / q * NB + k % NB : -1;
    }
    for (int k = 0; k < N * N; k++)
        if (places[k % N][0] >= 0 && places[k / N][1] >= 0)
            set(local, places[k % N][0], places[k / N][1], get(a, k % N, k / N));
    tegula_matrix *A = NULL;
    assert_refused(tegula_mpi_matrix_wrap(&A, 'Z', 'C', p, q, local.data,
                                          (int[]){1, 0, N, N, NB, NB, 0, 0, NB - 1}),
                   -7, "leading dimension");
    assert_success(tegula_mpi_matrix_wrap(&A, 'Z', 'C', p, q, local.data, descriptor));
    assert_success(tegula_potrf(NULL, 'L', A));
    const struct array f = collected(A), l = triangle('L', 'N', f);
    tegula_matrix *B = NULL, *part = NULL;
    assert_success(tegula_matrix_create_like(&B, 'D', N + 3, 30, A));
    assert_success(tegula_matrix_view(&part, until_test_ends(B), 5, 6, 40, 20));
    assert_success(tegula_fill(NULL, until_test_ends(part), number_entries, part));
    assert_success(tegula_lascal(NULL, 'G', 2, B));
    const struct array numbered = collected(B);
    assert_true(get(numbered, 44, 25) == 2 * 1939 && get(numbered, 4, 6) == 0 &&
                get(numbered, 6, 6) == 2);
    assert_int_equal(tegula_matrix_tile_rows(B), NB);
    assert_int_equal(tegula_mpi_matrix_owner(B, 0, NB), first_row + 1 % q * p);
    assert_success(tegula_matrix_destroy(A));
    assert_close(a, product(l, op('C', l)), N);
    for (int k = 0; k < N * N; k++)
        if (places[k % N][0] >= 0 && places[k / N][1] >= 0)
            assert_true(get(local, places[k % N][0], places[k / N][1]) == get(f, k % N, k / N));
}

/* As tiles, and as parts of larger ones. */
static void scalapacks_arrays_in_place(void)
{
    check_scalapacks_arrays(8);
    check_scalapacks_arrays(10);
}

/* In views whose diagonal misses the large tiles' corners. */
static void a_triangle_of_small_blocks(void)
{
    enum { N = 31, WHOLE = 45 };
    set_number("tile", 10);
    const struct array a = random_positive_definite('D', N), b = random_array('D', N, 2);
    FOR_LETTERS(uplo, "LU")
        for (int offset = 0; offset <= 2 * 9; offset += 3) {
            describe("%c %d", uplo, offset);
            const struct array local = filled('D', WHOLE, WHOLE, NAN), given = copy_of(a);
            tegula_matrix *whole = NULL, *A = NULL, *B = NULL;
            assert_success(
                tegula_mpi_matrix_wrap(&whole, 'D', 'R', 1, rank_count, local.data,
                                       (int[]){1, 0, WHOLE, WHOLE, 4, 4, 0, 0, (int)local.ld}));
            assert_success(tegula_matrix_view(&A, until_test_ends(whole), max64(0, 9 - offset),
                                              max64(0, offset - 9), N, N));
            assert_success(tegula_matrix_view(&B, whole, 0, WHOLE - 2, N, 2));
            spoil_other_triangle(given, uplo);
            assert_success(tegula_copy_from_array(NULL, given.data, given.ld, until_test_ends(A)));
            assert_success(tegula_copy_from_array(NULL, b.data, b.ld, until_test_ends(B)));
            assert_success(tegula_posv(NULL, uplo, A, B));
            assert_solves(a, collected(B), b);
            const struct array f = collected(A),
                               l = op(uplo == 'L' ? 'N' : 'T', triangle(uplo, 'N', f));
            assert_untouched(f, given, uplo);
            assert_close(a, product(l, op('T', l)), N);
        }
}

static int nobody(int64_t i, int64_t j, void *user)
{
    (void)user;
    return i + j < 2 ? 0 : rank_count;
}

static void bad_distributions(void)
{
    tegula_matrix *A = NULL;
    assert_refused(tegula_mpi_matrix_create(&A, 'D', 9, 9, 3, 3, 7, 1), -7, "grid of 7 x 1");
    assert_refused(tegula_mpi_matrix_create_custom(&A, 'D', 9, 9, 3, 3, nobody, NULL), -7,
                   "tile (2, 0)");
    assert_refused(tegula_mpi_init(MPI_COMM_WORLD), TEGULA_ERROR_STATE, "already");
    assert_refused(tegula_finalize(), TEGULA_ERROR_STATE, "tegula_mpi_finalize");
    assert_null(A);
}

static void local_calls_stay_local(void)
{
    const int64_t before = bytes_sent_by_all();
    set_number("tile", 16);
    assert_true(my_rank != 0 || solves_a_system(100));
    assert_int_equal(bytes_sent_by_all(), before);
}

/* On a p x q grid a tile of L goes to p + q - 2 other ranks. Each tile of LU's U and L visits p - 1
 * and comes back, where fetching whole columns would move a multiple of the matrix that grows with
 * its tiles. */
static void what_travels(void)
{
    enum { N = 128, TILE = 4 };
    const int p = rank_count % 2 ? rank_count : 2, q = rank_count / p;
    const double whole = sizeof(double) * N * N;
    tegula_matrix *A = NULL;
    tegula_lu *lu = NULL;
    assert_success(tegula_mpi_matrix_create(&A, 'D', N, N, TILE, TILE, p, q));
    assert_success(tegula_random_positive_definite(NULL, 1, until_test_ends(A)));
    const int64_t start = bytes_sent_by_all();
    assert_success(tegula_potrf(NULL, 'L', A));
    const int64_t middle = bytes_sent_by_all();
    assert_success(tegula_random(NULL, 1, A));
    assert_success(tegula_getrf(NULL, A, &lu));
    assert_success(tegula_lu_destroy(lu));
    assert_below((double)(middle - start), 1.1 * (p + q - 2) * whole / 2 + 1);
    assert_below((double)(bytes_sent_by_all() - middle),
                 (2 * (p - 1) + 1.2 * (p + q - 2)) * whole + 1);
}

static const struct test tests[] = {
    RANKS_TEST(fill_scatter_and_gather),
    RANKS_TEST(scalapacks_arrays_in_place),
    RANKS_TEST(a_triangle_of_small_blocks),
    RANKS_TEST(bad_distributions),
    RANKS_TEST(local_calls_stay_local),
    RANKS_TEST(what_travels),
    {0},
};

const struct suite mpi_matrices_suite = {"matrices on ranks", tests, NULL};
