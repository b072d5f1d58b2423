/* The routines that geev and gees are made of, each by itself. */
#include "tests/support/schur.h"

struct form {
    struct array t, z, w;
};

static struct form schur_form_of(struct array a)
{
    const int64_t n = a.rows;
    const struct array t = copy_of(a), z = filled(a.precision, n, n, NAN),
                       w = room_for_values(a.precision, n);
    assert_success(WITH_VALUES(a.precision, gees, ('V', 'N', NULL, n, t.data, t.ld, &(int64_t){0}),
                               w, (z.data, z.ld)));
    return (struct form){t, z, complex_values(w)};
}

static struct array hessenberg_part(struct array a)
{
    const struct array h = copy_of(a);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j + 2; i < a.rows; i++)
            set(h, i, j, 0);
    return h;
}

static void the_steps_make_an_eigensolver(void)
{
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 3; k++) {
            const int64_t n = k ? 27 : 110;
            const struct array a = badly_scaled(hard_matrix(p, k == 1 ? 0 : 13, n), 64),
                               b = copy_of(a), scale = filled(real_letter(p), n, 1, NAN),
                               tau = filled(p, n - 1, 1, NAN), w = room_for_values(p, n);
            int64_t ilo = 0, ihi = 0, found = 0;
            describe("%c, case %d", p, k);
            use_tile(k ? 7 : 0);
            assert_success(TYPED(p, tegula_, gebal, 'B', n, b.data, b.ld, &ilo, &ihi, scale.data));
            assert_true(one_norm(b) < one_norm(a) && (k == 1) == (ilo == 1 && ihi == n));
            const struct array h = copy_of(b);
            assert_success(TYPED(p, tegula_, gehrd, n, ilo, ihi, h.data, h.ld, tau.data));
            const struct array z = copy_of(h);
            assert_success(
                TYPED_PAIR(p, tegula_, orghr, unghr, n, ilo, ihi, z.data, z.ld, tau.data));
            assert_similar(b, hessenberg_part(h), z);
            assert_success(
                WITH_VALUES(p, hseqr, ('S', 'V', n, ilo, ihi, h.data, h.ld), w, (z.data, z.ld)));
            const struct array values = complex_values(w), v[] = {copy_of(z), copy_of(z)};
            assert_triangular(h, values);
            assert_similar(b, h, z);
            assert_success(TYPED(p, tegula_, trevc, 'B', 'B', NULL, n, h.data, h.ld, v[0].data,
                                 v[0].ld, v[1].data, v[1].ld, n, &found));
            assert_int_equal(found, n);
            for (int side = 0; side < 2; side++) {
                assert_eigenvectors("LR"[side], b, values, complex_vectors(values, v[side]));
                assert_success(TYPED(p, tegula_, gebak, 'B', "LR"[side], n, ilo, ihi, scale.data, n,
                                     v[side].data, v[side].ld));
                const struct array vectors = complex_vectors(values, v[side]);
                for (int64_t j = 0; j < n; j++) {
                    const struct array column = block_of(vectors, 0, j, n, 1);
                    assert_eigenvectors("LR"[side], a, block_of(values, j, 0, 1, 1),
                                        combination(1 / one_norm(column), column, 0, column));
                }
            }
        }
    }
}

static void trevc_finds_the_selected_vectors(void)
{
    enum { N = 25 };
    FOR_PRECISIONS(p) {
        const struct form f = schur_form_of(random_array(p, N, N));
        const struct array v = filled(p, N, N, NAN), chosen = filled('Z', N, 1, 0);
        int select[N + 1] = {0};
        int64_t count = 0, found = 0;
        for (int k = 0; k < N; k++)
            select[k] = k % 5 == 1 || k == N - 1;
        for (int k = 0; k < N; k++) {
            const double side = complex_letter(p) ? 0 : cimag(get(f.w, k, 0));
            if (select[k] || (side != 0 && select[side > 0 ? k + 1 : k - 1]))
                set(chosen, count++, 0, get(f.w, k, 0));
        }
        use_tile(6);
        assert_refused(TYPED(p, tegula_, trevc, 'R', 'S', select, N, f.t.data, f.t.ld, NULL, 1,
                             v.data, v.ld, count - 1, &found),
                       -11, "are selected");
        assert_success(TYPED(p, tegula_, trevc, 'R', 'S', select, N, f.t.data, f.t.ld, NULL, 1,
                             v.data, v.ld, count, &found));
        assert_int_equal(found, count);
        assert_eigenvectors('R', f.t, chosen, complex_vectors(chosen, block_of(v, 0, 0, N, count)));
    }
}

static void trsen_moves_any_selection_to_the_top(void)
{
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 4; k++) {
            const int64_t n = k ? 31 : 130;
            const struct array a = random_array(p, n, n), w = room_for_values(p, n),
                               chosen = filled('Z', n, 1, 0),
                               conditions = filled(real_letter(p), 1, 2, NAN);
            use_tile(k ? 3 * k + 3 : 0);
            const struct form f = schur_form_of(a);
            int select[130];
            int64_t count = 0, found = -1;
            for (int64_t i = 0; i < n; i++) {
                select[i] = i > 0 && !complex_letter(p) && cimag(get(f.w, i, 0)) < 0 ? select[i - 1]
                            : k == 3                                                 ? i > n / 2
                                     : random_below(2) > 0;
                if (select[i])
                    set(chosen, count++, 0, get(f.w, i, 0));
            }
            assert_success(
                WITH_VALUES(p, trsen, ('B', 'V', select, n, f.t.data, f.t.ld, f.z.data, f.z.ld), w,
                            (&found, conditions.data, block_of(conditions, 0, 1, 1, 1).data)));
            assert_int_equal(found, count);
            assert_triangular(f.t, complex_values(w));
            assert_similar(a, f.t, f.z);
            assert_close(converted(single_letter(p) ? 'C' : 'Z',
                                   block_of(complex_values(w), 0, 0, count, 1)),
                         block_of(chosen, 0, 0, count, 1), n);
            assert_true(creal(get(conditions, 0, 0)) > 0 && creal(get(conditions, 0, 0)) < 1 &&
                        creal(get(conditions, 0, 1)) > 0);
        }
    }
}

static void trsen_gives_the_conditions_of_a_known_case(void)
{
    double t[] = {1, 0, 4, 4}, w[4], s = 0, sep = 0;
    int64_t count = 0;
    assert_success(
        tegula_dtrsen('B', 'N', (const int[]){0, 1}, 2, t, 2, NULL, 1, w, w + 2, &count, &s, &sep));
    assert_below(fabs(w[0] - 4) + fabs(s - 0.6) + fabs(sep - 3), 1e-14);
}

/* LAPACK refuses this swap too. */
static void a_swap_that_would_lose_accuracy_is_refused(void)
{
    const struct array a = from_rows('D', 4, 4,
                                     (const double[]){1, 1e5, 10, -1e4, -1e-6, 1, 1, 1, 0, 0,
                                                      1.0001, 10, 0, 0, -0.01, 1.0001}),
                       t = copy_of(a), q = identity('D', 4), w = room_for_values('D', 4);
    double s = 1;
    assert_refused(WITH_VALUES('D', trsen,
                               ('E', 'V', (const int[]){0, 0, 1, 0}, 4, t.data, t.ld, q.data, q.ld),
                               w, (&(int64_t){0}, (void *)&s, NULL)),
                   1, "too close");
    assert_triangular(t, complex_values(w));
    assert_similar(a, t, q);
    assert_true(s == 0);
}

static void trsyl_solves_with_either_adjoint(void)
{
    FOR_PRECISIONS(p) {
        for (int k = 0; k < 8; k++) {
            const int64_t m = k == 7 ? 70 : 17, n = k == 7 ? 45 : 3 + 3 * k, sign = k & 4 ? -1 : 1;
            const char trana = "NC"[k & 1], tranb = "NC"[k >> 1 & 1];
            const struct array a = schur_form_of(random_array(p, m, m)).t,
                               b = schur_form_of(random_array(p, n, n)).t,
                               c = random_array(p, m, n), x = copy_of(c),
                               scale = filled(real_letter(p), 1, 1, NAN);
            use_tile(k == 7 ? 0 : 8);
            assert_success(TYPED(p, tegula_, trsyl, trana, tranb, sign, m, n, a.data, a.ld, b.data,
                                 b.ld, x.data, x.ld, scale.data));
            use_tile(0);
            const struct array left =
                combination(1, product(op(trana, a), x), (double)sign, product(x, op(tranb, b)));
            assert_true(get(scale, 0, 0) == 1);
            assert_below(one_norm(combination(1, left, -1, c)) /
                             ((one_norm(a) + one_norm(b)) * one_norm(x) * epsilon(p)),
                         THRESHOLD);
        }
    }
}

static void trsyl_reports_singularity_and_avoids_overflow(void)
{
    double x = 1, scale = 0;
    assert_refused(
        tegula_dtrsyl('N', 'N', -1, 1, 1, &(double){2}, 1, &(double){2}, 1, &x, 1, &scale), 1,
        "singular");
    assert_true(isfinite(x) && x > 1e14 && scale == 1);
    x = 1e300;
    assert_success(
        tegula_dtrsyl('N', 'N', 1, 1, 1, &(double){1e-20}, 1, &(double){1e-20}, 1, &x, 1, &scale));
    assert_below(fabs(2e-20 * x / (scale * 1e300) - 1), 1e-15);
}

static void the_steps_take_matrices(void)
{
    enum { N = 23 };
    const struct array a = badly_scaled(random_array('Z', N, N), 8), h = copy_of(a), z = copy_of(a),
                       tau = filled('Z', N - 1, 1, NAN), w = filled('Z', N, 1, NAN),
                       x = random_array('Z', N, N);
    tegula_matrix *H = wrap(h, 8, 8), *Z = wrap(z, 5, 9), *Tau = wrap(tau, 4, 1);
    double scale[N], factor = 0;
    int64_t ilo = 0, ihi = 0, count = 0;
    assert_success(tegula_gebal(NULL, 'B', H, &ilo, &ihi, scale));
    assert_success(tegula_gehrd(NULL, ilo, ihi, H, Tau));
    assert_success(tegula_lacpy(NULL, 'G', H, Z));
    assert_success(tegula_unghr(NULL, ilo, ihi, Z, Tau));
    assert_success(tegula_hseqr(NULL, 'S', 'V', ilo, ihi, H, w.data, Z));
    assert_success(tegula_trsen(NULL, 'N', 'V', (const int[N]){[N - 1] = 1}, H, Z, w.data, &count,
                                NULL, NULL));
    assert_success(tegula_trsyl(NULL, 'N', 'C', 1, H, H, wrap(x, 6, 6), &factor));
    assert_success(tegula_trevc(NULL, 'R', 'B', NULL, H, NULL, Z, &count));
    assert_success(tegula_gebak(NULL, 'B', 'R', ilo, ihi, scale, Z));
    unwrap();
    assert_true(count == N && factor == 1);
    assert_eigenvectors('R', a, w, combination(8, z, 0, z));
}

const struct suite schur_steps_suite = {
    "schur_steps",
    (const struct test[]){EVERYWHERE(the_steps_make_an_eigensolver),
                          ON_EACH_DEVICE(trevc_finds_the_selected_vectors),
                          ON_EACH_DEVICE(trsen_moves_any_selection_to_the_top),
                          ON_EACH_DEVICE(trsen_gives_the_conditions_of_a_known_case),
                          ON_EACH_DEVICE(a_swap_that_would_lose_accuracy_is_refused),
                          ON_EACH_DEVICE(trsyl_solves_with_either_adjoint),
                          ON_EACH_DEVICE(trsyl_reports_singularity_and_avoids_overflow),
                          ON_EACH_DEVICE(the_steps_take_matrices),
                          {0}},
    NULL};
