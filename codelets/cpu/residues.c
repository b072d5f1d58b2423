/* codelets/residues.h on a core. It is far slower than floating point, and runs only where the
 * tests ask for it or a GPU has dropped out. */
#include "codelets/cpu/operations.h"
#include "codelets/stack.h"

#include <string.h>

static void convert_vector(const struct basis *basis, struct block stack, int64_t j,
                           const struct planes *out)
{
    const int64_t terms = stack_rows(stack);
    struct lengths whole = {0}, clipped = {0};
    for (const struct block *x = &stack; x; x = x->below)
        for (int64_t i = 0; i < x->rows; i++)
            add_length(&whole, entry_get(x, i, j));
    const double most = root_mean_square(whole, terms);
    for (const struct block *x = &stack; x; x = x->below)
        for (int64_t i = 0; i < x->rows; i++)
            add_clipped_length(&clipped, entry_get(x, i, j), most, basis->is_complex);
    const double unit = out->units[j] = unit_for(basis, whole, clipped, terms);
    unsigned char *next = (unsigned char *)out->data + j * out->stride;
    memset(next, 0, (size_t)plane_start(out, basis->planes, terms));
    for (const struct block *x = &stack; x && unit > 0; x = x->below) {
        for (int64_t i = 0; i < x->rows; i++, next++) {
            const struct number z = entry_get(x, i, j);
            const uint64_t parts[] = {biased_integer(z.re, 1 / unit),
                                      biased_integer(z.im, 1 / unit)};
            for (int p = 0; p < basis->planes; p++)
                next[plane_start(out, p, terms)] =
                    (unsigned char)residue_of(&basis->plane[p], parts, basis->is_complex);
        }
    }
}

void cpu_residues(const struct device *dev, const struct basis *basis, struct block stack,
                  const struct planes *out)
{
    (void)dev;
    for (int64_t j = 0; j < stack.cols; j++)
        convert_vector(basis, stack, j, out);
}

static int32_t dot(const int8_t *a, const int8_t *b, int64_t terms)
{
    int32_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t k = 0; k < terms; k++)
        sum += a[k] * b[k];
    return sum;
}

static void multiply_vectors(const struct basis *basis, const struct residue_product *p, int64_t i,
                             int64_t j)
{
    const int8_t *a = (int8_t *)p->a.data + i * p->a.stride,
                 *b = (int8_t *)p->b.data + j * p->b.stride;
    struct wide_sum sums[2] = {0};
    for (int k = 0; k < basis->planes; k++) {
        const struct plane *plane = &basis->plane[k];
        const uint32_t residue =
            residue_of_sum(plane, dot(a + plane_start(&p->a, k, p->terms),
                                      b + plane_start(&p->b, k, p->terms), p->terms));
        for (int part = 0; part <= basis->is_complex; part++)
            add_residue(&sums[part], plane->weight[part], residue);
    }
    update_entry(p, i, j, number(integer_from(basis, sums[0]), integer_from(basis, sums[1])),
                 p->a.units[i] * p->b.units[j], old_entry(p, i, j, basis->is_complex),
                 basis->is_complex);
}

void cpu_residue_product(const struct device *dev, const struct basis *basis,
                         const struct residue_product *product)
{
    (void)dev;
    for (int64_t j = 0; j < product->c.cols; j++)
        for (int64_t i = 0; i < product->c.rows; i++)
            if (is_written(product, i, j))
                multiply_vectors(basis, product, i, j);
}
