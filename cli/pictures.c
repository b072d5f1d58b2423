#include "cli/pictures.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <tegula.h>

int write_picture(const char *name, int width, int height, void (*draw)(FILE *, const void *),
                  const void *what)
{
    char folder[PATH_MAX] = "", path[PATH_MAX + 32];
    if (!is_tracing() || tegula_get("trace_folder", folder, sizeof folder))
        return SUCCESS;
    snprintf(path, sizeof path, "%s/%s.svg", folder, name);
    FILE *file = fopen(path, "we");
    if (file) {
        fprintf(
            file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%%\" height=\"100%%\" "
            "fill=\"white\"/>\n",
            width, height);
        draw(file, what);
        fputs("</svg>\n", file);
    }
    return file && fclose(file) == 0
               ? SUCCESS
               : complain(NO_RESOURCES, "cannot write %s: %s", path, strerror(errno));
}

enum { MARGIN = 80, SIDE = 560 };

/* Long double keeps its length in range. */
struct interval {
    long double low, high;
};

static double part_of(const struct dense *values, int64_t k, int part)
{
    return part ? cimag(dense_get(values, k, 0)) : creal(dense_get(values, k, 0));
}

/* It includes 0, whose axis tells stable from unstable. */
static struct interval interval_of(const struct dense *values, int part)
{
    struct interval all = {0, 0};
    for (int64_t k = 0; k < values->rows; k++)
        all = (struct interval){fminl(all.low, part_of(values, k, part)),
                                fmaxl(all.high, part_of(values, k, part))};
    const long double margin = all.high > all.low ? (all.high - all.low) / 20 : 1;
    return (struct interval){all.low - margin, all.high + margin};
}

static double place_of(struct interval axis, int part, long double x)
{
    return MARGIN + SIDE * (double)((part ? axis.high - x : x - axis.low) / (axis.high - axis.low));
}

static void draw_grid(FILE *file, struct interval axis, int part)
{
    const long double length = axis.high - axis.low, power = powl(10, floorl(log10l(length))),
                      step = length < 2 * power   ? power / 5
                             : length < 5 * power ? power / 2
                                                  : power;
    for (int k = (int)ceill(axis.low / step); k * step <= axis.high; k++) {
        const double at = place_of(axis, part, k * step);
        fprintf(file,
                "<path d=\"M%.1f %.1f%c%d\" stroke=\"%s\"/><text x=\"%.1f\" y=\"%.1f\" "
                "text-anchor=\"%s\">%.3Lg</text>\n",
                part ? MARGIN : at, part ? at : MARGIN, part ? 'h' : 'v', SIDE, k ? "#ddd" : "#555",
                part ? MARGIN - 6 : at, part ? at + 4 : MARGIN + SIDE + 18, part ? "end" : "middle",
                k * step);
    }
}

static void draw_spectrum(FILE *file, const void *what)
{
    const struct dense *values = what;
    const struct interval axes[] = {interval_of(values, 0), interval_of(values, 1)};
    for (int part = 0; part < 2; part++)
        draw_grid(file, axes[part], part);
    fprintf(file,
            "<text x=\"%d\" y=\"%d\">eigenvalues: the real part across, and the imaginary part "
            "up</text>\n<g fill=\"#0072b2\">\n",
            MARGIN, MARGIN - 16);
    for (int64_t k = 0; k < values->rows; k++)
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"/>\n",
                place_of(axes[0], 0, part_of(values, k, 0)),
                place_of(axes[1], 1, part_of(values, k, 1)), values->rows > 2000 ? 1 : 2);
    fputs("</g>\n", file);
}

int plot_spectrum(const struct dense *values)
{
    return write_picture("spectrum", SIDE + 2 * MARGIN, SIDE + 2 * MARGIN, draw_spectrum, values);
}
