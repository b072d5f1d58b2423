/* Tables of text, as cli/table.c reads them back. */
#include "cli/formats.h"

/* Seventeen digits bring every double back exactly. A whole number in the corner gets a point
 * where it might be taken for a label. */
static bool write_table(gzFile file, const struct dense *a, char delimiter)
{
    const double first = a->rows * a->cols > 0 ? *a->values : 0;
    const bool may_be_label =
        a->cols > 1 && !a->is_complex && first == floor(first) && fabs(first) < 1e15 &&
        (a->rows != a->cols || first >= 1800 || (first == 0 && *dense_at(a, 0, 1) == 1));
    bool written = true;
    for (int64_t k = 0; k < a->rows * a->cols && written; k++) {
        const double *entry = dense_at(a, k / a->cols, k % a->cols);
        const int end = (k + 1) % a->cols ? delimiter : '\n';
        written = (a->is_complex ? gzprintf(file, "%.17g%+.17gj%c", entry[0], entry[1], end)
                                 : gzprintf(file, k == 0 && may_be_label ? "%.1f%c" : "%.17g%c",
                                            entry[0], end)) > 0;
    }
    return written;
}

bool table_write_commas(gzFile file, const struct dense *a)
{
    return write_table(file, a, ',');
}

bool table_write_tabs(gzFile file, const struct dense *a)
{
    return write_table(file, a, '\t');
}
