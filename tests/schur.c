/* geev and gees, for one matrix and for batches. */
#include "tests/support/schur.h"

static char any_memory(void)
{
    return memories()[random_below(strlen(memories()))];
}

/* Returns the eigenvalues. */
static struct array check_geev(struct array a, char jobvl, char jobvr)
{
    const char p = a.precision, memory = any_memory();
    const int64_t n = a.rows;
    const struct array given = placed(memory, a), w = placed(memory, room_for_values(p, n)),
                       v[] = {placed(memory, filled(p, n, n, NAN)),
                              placed(memory, filled(p, n, n, NAN))};
    assert_success(WITH_VALUES(p, geev, (jobvl, jobvr, n, given.data, given.ld), w,
                               (v[0].data, v[0].ld, v[1].data, v[1].ld)));
    assert_untouched(fetched(given), a, 0);
    const struct array values = complex_values(w);
    for (int k = 0; k < 2; k++) {
        if ((k ? jobvr : jobvl) == 'N')
            continue;
        assert_eigenvectors("LR"[k], a, values, complex_vectors(values, v[k]));
        assert_normalized(p, complex_vectors(values, v[k]));
    }
    return values;
}

static int is_left_s(const float *wr, const float *wi)
{
    return *wr < 0 && *wi >= 0;
}

static int is_left_d(const double *wr, const double *wi)
{
    return *wr < 0 && *wi <= 0;
}

static int is_left_c(const float complex *w)
{
    return crealf(*w) < 0;
}

static int is_left_z(const double complex *w)
{
    return creal(*w) < 0;
}

static void check_gees(struct array a, char sort)
{
    const char p = a.precision, memory = any_memory();
    const int64_t n = a.rows;
    const struct array t = placed(memory, a), w = room_for_values(p, n),
                       z = placed(memory, filled(p, n, n, NAN));
    void *const functions[] = {is_left_s, is_left_d, is_left_c, is_left_z},
                *select = functions[strchr("SDCZ", p) - "SDCZ"];
    int64_t count = -1;
    assert_success(
        WITH_VALUES(p, gees, ('V', sort, select, n, t.data, t.ld, &count), w, (z.data, z.ld)));
    const struct array values = complex_values(w);
    assert_triangular(fetched(t), values);
    assert_similar(a, fetched(t), fetched(z));
    for (int64_t k = 0; k < n; k++)
        assert_int_equal(k < count, sort == 'S' && creal(get(values, k, 0)) < 0);
}

static void random_matrices_of_many_orders(void)
{
    static const int64_t orders[] = {0, 1, 2, 3, 9, 20, 45, 150},
                         tiles[] = {0, 0, 1, 2, 4, 6, 13, 0};
    FOR_PRECISIONS(p) {
        for (int k = 0; k < COUNT_OF(orders); k++) {
            const struct array a = random_array(p, orders[k], orders[k]);
            describe("%c, order %d", p, (int)a.rows);
            use_tile(tiles[k]);
            check_geev(a, 'V', 'V');
            if (a.rows > 0)
                assert_same_spectrum(check_geev(a, 'N', 'N'), reference_spectrum(a),
                                     3000 * epsilon(p));
            check_gees(a, "NS"[k % 2]);
        }
    }
}

static void hard_matrices_have_small_residuals(void)
{
    FOR_PRECISIONS(p) {
        for (int kind = 0; kind < HARD_KINDS; kind++) {
            const int64_t n = 18 + 2 * (int64_t)random_below(5);
            describe("%c, kind %d, order %d", p, kind, (int)n);
            use_tile(6 + (int64_t)random_below(6));
            check_geev(hard_matrix(p, kind, n), 'V', 'V');
            check_gees(hard_matrix(p, kind, n), kind == 0 || kind == 8 || kind == 13 ? 'S' : 'N');
        }
    }
}

static void check_hard_matrices_of_order(int64_t n)
{
    FOR_PRECISIONS(p) {
        for (int kind = 0; kind < HARD_KINDS; kind++) {
            describe("%c, kind %d, order %d", p, kind, (int)n);
            check_geev(hard_matrix(p, kind, n), "NV"[kind % 2], 'V');
        }
    }
}

/* The order is many windows, so that those deflate ahead of a sweep. */
static void hard_matrices_in_long_blocks(void)
{
    set_number("tile", 6 + (int64_t)random_below(4));
    check_hard_matrices_of_order(60 + 2 * (int64_t)random_below(5));
}

static void hard_matrices_in_the_planned_windows(void)
{
    check_hard_matrices_of_order(is_real_cuda() && placement_has_gpu() ? 420 : 112);
}

/* Two chains and more, several panels of Q, and a sweep that is longer than its rounds in flight.
 */
static void large_matrices_on_a_gpu(void)
{
    need_real_cuda();
    FOR_PRECISIONS(p) {
        const int64_t n = 2300;
        const struct array a = random_array(p, n, n), given = placed('G', a),
                           w = room_for_values(p, n), v = placed('G', filled(p, n, n, NAN));
        assert_success(
            WITH_VALUES(p, geev, ('N', 'V', n, given.data, given.ld), w, (NULL, 1, v.data, v.ld)));
        const struct array values = complex_values(w), vectors = complex_vectors(values, v);
        for (int64_t first = 0; first < n; first += 570)
            assert_eigenvectors('R', a, block_of(values, first, 0, 20, 1),
                                block_of(vectors, 0, first, n, 20));
    }
}

static void scaling_does_not_move_the_eigenvalues(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, 30, 30), expected = reference_spectrum(a);
        const double huge = single_letter(p) ? 0x1p120 : 0x1p1000,
                     tiny = single_letter(p) ? 0x1p-100 : 0x1p-990;
        use_tile(8);
        assert_same_spectrum(check_geev(badly_scaled(a, single_letter(p) ? 1e9 : 1e100), 'N', 'N'),
                             expected, 1000 * epsilon(p));
        for (int k = 0; k < 2; k++) {
            const struct array w =
                check_geev(converted(p, combination(k ? huge : tiny, a, 0, a)), 'N', 'V');
            assert_same_spectrum(combination(1 / (k ? huge : tiny), w, 0, w), expected,
                                 1000 * epsilon(p));
        }
    }
}

static void balancing_does_not_spoil_franks_matrix(void)
{
    check_geev(franks_matrix('D', 400), 'V', 'V');
}

static void isolated_eigenvalues_are_exact(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = converted(p, op('T', hard_matrix(p, 2, 12)));
        assert_same(check_geev(a, 'N', 'V'), filled('Z', 12, 1, 2));
    }
}

static void nan_and_inf_are_found_before_any_writing(void)
{
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 2; k++) {
            const struct array a = random_array(p, 20, 20), w = room_for_values(p, 20),
                               v = filled(p, 20, 20, 7);
            int64_t count = 0;
            set(a, 3 + 10 * k, 8, k ? INFINITY : NAN);
            const struct array before = copy_of(a);
            assert_refused(
                WITH_VALUES(p, geev, ('N', 'V', 20, a.data, a.ld), w, (NULL, 1, v.data, v.ld)), 1,
                "NaN or Inf");
            assert_refused(
                WITH_VALUES(p, gees, ('V', 'N', NULL, 20, a.data, a.ld, &count), w, (v.data, v.ld)),
                1, "NaN or Inf");
            assert_untouched(a, before, 0);
            assert_same(v, filled(p, 20, 20, 7));
        }
    }
}

static void matrices_follow_the_earlier_calls_of_their_sequence(void)
{
    const struct array b = random_array('D', 40, 40), a = filled('D', 40, 40, 0),
                       v = filled('D', 40, 40, NAN), z = copy_of(v), w = filled('Z', 40, 1, NAN),
                       sorted = copy_of(w), square = converted('D', product(b, b));
    tegula_matrix *A = wrap(a, 16, 12), *B = wrap(b, 9, 9);
    tegula_sequence *seq = NULL;
    int64_t count = 0;
    assert_success(tegula_sequence_create(&seq));
    assert_success(tegula_gemm(seq, 'N', 'N', 1, B, B, 0, A));
    assert_success(tegula_geev(seq, 'N', 'V', A, w.data, NULL, wrap(v, 7, 11)));
    assert_success(tegula_gees(seq, 'V', 'S', is_left_z, A, &count, sorted.data, wrap(z, 40, 5)));
    assert_success(tegula_sequence_destroy(seq));
    unwrap();
    assert_eigenvectors('R', square, w, complex_vectors(w, v));
    assert_similar(square, a, z);
    assert_true(count > 0 && creal(get(sorted, count - 1, 0)) < 0 &&
                creal(get(sorted, count, 0)) >= 0);
}

static void bad_arguments_are_named(void)
{
    double a[4] = {1, 2, 3, 4}, w[4], v[4];
    int64_t count = 0;
    assert_refused(tegula_dgeev('X', 'N', 2, a, 2, w, w + 2, NULL, 1, NULL, 1), -1, "jobvl");
    assert_refused(tegula_dgeev('N', 'N', -2, a, 2, w, w + 2, NULL, 1, NULL, 1), -3, "n is");
    assert_refused(tegula_dgeev('N', 'N', 2, a, 2, w, NULL, NULL, 1, NULL, 1), -7, "wi");
    assert_refused(tegula_dgeev('N', 'V', 2, a, 2, w, w + 2, NULL, 1, v, 1), -11, "ldvr");
    assert_refused(tegula_dgeev('N', 'V', 2, a, 2, w, w + 2, NULL, 1, a, 2), -10, "overlaps");
    assert_refused(tegula_dgees('N', 'S', NULL, 2, a, 2, &count, w, w + 2, NULL, 1), -3, "select");
    assert_refused(tegula_dgees('N', 'N', NULL, 2, a, 2, NULL, w, w + 2, NULL, 1), -7, "sdim");
    assert_refused(
        tegula_geev(NULL, 'N', 'N', wrap(random_array('D', 3, 2), 2, 2), (void *)w, NULL, NULL), -4,
        "3 x 2");
    assert_refused(tegula_dgeev_batch('N', 65, a, 65, 0, (void *)w, 65, NULL, 1, 0, 0, NULL), -3,
                   "up to 64");
}

/* The members lie side by side. The last holds NaN. */
static void check_batch(char p, int64_t n)
{
    enum { COUNT = HARD_KINDS + 1 };
    const char complex_p = single_letter(p) ? 'C' : 'Z', memory = any_memory();
    const struct array a = filled(p, n, COUNT * n, NAN);
    int info[COUNT];
    for (int64_t k = 0; k < HARD_KINDS; k++) {
        const struct array member = hard_matrix(p, (int)k, n);
        for (int64_t e = 0; e < n * n; e++)
            set(a, e % n, k * n + e / n, get(member, e % n, e / n));
    }
    const struct array given = placed(memory, a),
                       w = placed(memory, filled(complex_p, n, COUNT, NAN)),
                       v = placed(memory, filled(complex_p, n, COUNT * n, NAN));
    assert_status(TYPED(p, tegula_, geev_batch, 'V', n, given.data, given.ld, n * given.ld, w.data,
                        w.ld, v.data, v.ld, n * v.ld, COUNT, info),
                  1);
    assert_int_equal(info[HARD_KINDS], n + 1);
    const struct array values = fetched(w), vectors = fetched(v);
    for (int64_t k = 0; k < HARD_KINDS; k++) {
        describe("%c, kind %d, order %d", p, (int)k, (int)n);
        assert_int_equal(info[k], 0);
        assert_eigenvectors('R', block_of(a, 0, k * n, n, n), block_of(values, 0, k, n, 1),
                            block_of(vectors, 0, k * n, n, n));
        assert_normalized(p, block_of(vectors, 0, k * n, n, n));
    }
}

static void every_member_of_a_batch_is_right(void)
{
    static const int64_t orders[] = {1, 2, 3, 4, 7, 16, 32, 41};
    FOR_PRECISIONS(p)
        for (int k = 0; k < COUNT_OF(orders); k++)
            check_batch(p, orders[k]);
}

static void a_batch_balances_its_members(void)
{
    const struct array a = random_array('D', 12, 12), scaled = badly_scaled(a, 1e100),
                       w = filled('Z', 12, 1, NAN);
    assert_success(
        tegula_dgeev_batch('N', 12, scaled.data, scaled.ld, 0, w.data, 12, NULL, 1, 0, 1, NULL));
    assert_same_spectrum(w, reference_spectrum(a), 1e-13);
}

const struct suite schur_suite = {
    "schur",
    (const struct test[]){EVERYWHERE(random_matrices_of_many_orders),
                          ON_EACH_DEVICE(hard_matrices_have_small_residuals),
                          CPU_TEST(hard_matrices_in_long_blocks),
                          STREAMS_TEST(hard_matrices_in_long_blocks),
                          TEST(hard_matrices_in_the_planned_windows),
                          STREAMS_TEST(hard_matrices_in_the_planned_windows),
                          STREAMS_TEST(large_matrices_on_a_gpu),
                          ON_EACH_DEVICE(scaling_does_not_move_the_eigenvalues),
                          TEST(balancing_does_not_spoil_franks_matrix),
                          ON_EACH_DEVICE(isolated_eigenvalues_are_exact),
                          ON_EACH_DEVICE(nan_and_inf_are_found_before_any_writing),
                          EVERYWHERE(matrices_follow_the_earlier_calls_of_their_sequence),
                          TEST(bad_arguments_are_named),
                          ON_EACH_DEVICE(every_member_of_a_batch_is_right),
                          ON_EACH_DEVICE(a_batch_balances_its_members),
                          {0}},
    NULL};
