#include "cli/convergence.h"

#include "cli/pictures.h"

enum { LEFT = 70, TOP = 30, WIDTH = 700, HEIGHT = 360 };

void convergence_add(struct convergence *c, double residual)
{
    c->stride = c->stride ? c->stride : 1;
    if (c->iterations == MOST_POINTS * c->stride) {
        for (size_t k = 0; k < MOST_POINTS / 2; k++)
            c->points[k] = c->points[2 * k];
        c->stride *= 2;
    }
    if (c->iterations % c->stride == 0)
        c->points[c->iterations / c->stride] = residual;
    c->iterations++;
    c->last = residual;
}

/* Whole powers of ten. */
struct axis {
    double low, high;
};

static double height_of(struct axis y, double residual)
{
    const double exponent = residual > 0      ? fmin(fmax(log10(residual), y.low), y.high)
                            : isnan(residual) ? y.high
                                              : y.low;
    return TOP + HEIGHT * (y.high - exponent) / (y.high - y.low);
}

static struct axis axis_for(const struct convergence *c, int64_t count, double tolerance)
{
    double least = tolerance > 0 ? fmin(tolerance, 0.1) : 0.1, most = 1;
    for (int64_t k = 0; k <= count; k++) {
        const double residual = k < count ? c->points[k] : c->last;
        least = residual > 0 ? fmin(least, residual) : least;
        most = fmax(most, residual);
    }
    return (struct axis){floor(log10(fmax(least, 1e-30))), ceil(log10(fmin(most, 1e30)))};
}

static void print_axes(FILE *file, struct axis y, double iterations)
{
    const double power = pow(10, floor(log10(iterations))),
                 step = fmax(1, iterations < 2 * power   ? power / 5
                                : iterations < 5 * power ? power / 2
                                                         : power);
    for (int e = (int)y.high; e >= y.low; e -= (int)ceil((y.high - y.low) / 12))
        fprintf(file,
                "<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/><text x=\"%d\" y=\"%.1f\" "
                "text-anchor=\"end\">1e%d</text>\n",
                LEFT, height_of(y, pow(10, e)), WIDTH, LEFT - 6, height_of(y, pow(10, e)) + 4, e);
    for (int k = 0; k * step <= iterations; k++)
        fprintf(file, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%.0f</text>\n",
                LEFT + WIDTH * k * step / iterations, TOP + HEIGHT + 18, k * step);
    fprintf(
        file,
        "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">iterations</text>\n<text x=\"%d\" "
        "y=\"18\">|b - A x| / |b|, as the method estimates it; the tolerance is dashed</text>\n",
        LEFT + WIDTH / 2, TOP + HEIGHT + 38, LEFT);
}

struct plot {
    const struct convergence *c;
    double tolerance;
};

static void print_plot(FILE *file, const void *what)
{
    const struct convergence *c = ((const struct plot *)what)->c;
    const double tolerance = ((const struct plot *)what)->tolerance;
    const int64_t count = c->iterations ? (c->iterations - 1) / c->stride + 1 : 0;
    const struct axis y = axis_for(c, count, tolerance);
    const double iterations = fmax(1, (double)c->iterations);
    print_axes(file, y, iterations);
    fprintf(file,
            "<path d=\"M%d %.1fh%d\" stroke=\"#d55e00\" stroke-dasharray=\"6 4\"/>\n<polyline "
            "fill=\"none\" stroke=\"#0072b2\" stroke-width=\"1.5\" points=\"%d,%.1f",
            LEFT, height_of(y, tolerance), WIDTH, LEFT, height_of(y, 1));
    for (int64_t k = 0; k < count; k++)
        fprintf(file, " %.1f,%.1f", LEFT + WIDTH * (double)(k * c->stride + 1) / iterations,
                height_of(y, c->points[k]));
    fprintf(file, " %d,%.1f\"/>\n", LEFT + (count ? WIDTH : 0), height_of(y, count ? c->last : 1));
}

int convergence_plot(const struct convergence *c, double tolerance)
{
    return write_picture("convergence", LEFT + WIDTH + 30, TOP + HEIGHT + 50, print_plot,
                         &(struct plot){c, tolerance});
}
