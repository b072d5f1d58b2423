/* timeline.svg. Lanes are drawn pixel by pixel, so its size does not grow with the number of tasks.
 */
#include "scheduler/trace/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEFT = 120,
    PIXELS = 1100,
    RIGHT = 56,
    TOP = 16,
    PITCH = 18,
    BAR = 14,
    LEGEND_COLUMN = 110,
    LETTER = 7 /* pixels */
};

/* An activity at least this wide gets a gap at its end, to be told from the next. */
static const double DISTINCT_PIXELS = 4;

struct pixel {
    double busy, longest; /* shares of the pixel */
    int paint;            /* the kernel of the activity that covers most of it */
    const struct activity *activity;
};

static unsigned color_of(const struct record *record, int paint)
{
    return paint < 0 ? GREY : kernel_color(record->kernels.texts[paint]);
}

static void print_escaped(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text >= ' ' && *text <= '~' ? *text : '?', file);
    }
}

static void rasterize(const struct record *record, int lane, struct pixel pixels[PIXELS])
{
    for (int64_t k = 0; k < record->count; k++) {
        const struct activity *a = &record->activities[k];
        if (a->lane != lane)
            continue;
        const double start = a->start / record->elapsed * PIXELS;
        double end = a->end / record->elapsed * PIXELS;
        end = end - start >= DISTINCT_PIXELS ? floor(end) - 1 : end;
        for (int x = (int)start; x < end && x < PIXELS; x++) {
            const double share = fmin(end, x + 1) - fmax(start, x);
            pixels[x].busy += share;
            if (share > pixels[x].longest)
                pixels[x] = (struct pixel){pixels[x].busy, share, a->kernel, a};
        }
    }
}

/* A pixel that is busy less than half of its time is drawn thin. */
static bool is_drawn(struct pixel p, int paint, bool thin)
{
    return p.busy > 0 && p.paint == paint && (p.busy < 0.5) == thin;
}

static void print_runs(FILE *file, const struct pixel pixels[PIXELS], int y, int paint,
                       unsigned color, bool thin)
{
    int pen = -1;
    for (int x = 0; x < PIXELS; x++) {
        const int start = x;
        while (x < PIXELS && is_drawn(pixels[x], paint, thin))
            x++;
        if (x == start)
            continue;
        if (pen < 0)
            fprintf(file, "<path stroke=\"#%06x\" stroke-width=\"%d\" d=\"M%d %dh%d", color,
                    thin ? BAR / 3 : BAR, LEFT + start, y, x - start);
        else
            fprintf(file, "m%d 0h%d", start - pen, x - start);
        pen = x;
    }
    if (pen >= 0)
        fputs("\"/>\n", file);
}

static void describe(FILE *file, const struct record *record, const struct activity *a)
{
    if (a->kernel == TRANSFER) {
        fprintf(file, "transfer of %.3g MB", 1e-6 * a->amount);
    } else {
        print_escaped(file, a->kernel < 0 ? "" : record->kernels.texts[a->kernel]);
        fprintf(file, "%scall %d, ", a->kernel < 0 ? "" : " of ", a->call);
        print_escaped(file, record->routines.texts[a->routine]);
    }
    if (a->rows == 1)
        fprintf(file, "\ntile (%d, %d)", a->row, a->col);
    else if (a->rows > 1)
        fprintf(file, "\ntiles (%d to %d, %d)", a->row, a->row + a->rows - 1, a->col);
    fprintf(file, "\n%.4g ms, from %.3f ms", 1e3 * (a->end - a->start), 1e3 * a->start);
}

/* What a browser shows under the pointer. Of tasks too narrow to point at, one speaks for several.
 */
static void print_titles(FILE *file, const struct record *record, const struct pixel pixels[PIXELS],
                         int y)
{
    enum { MOST_TITLES = 16000 };
    const int narrowest = (int)max64(3, record->lane_count * PIXELS / MOST_TITLES);
    for (int x = 0, end = 0; x < PIXELS; x = end) {
        const struct activity *a = pixels[x].activity;
        for (end = x + 1; a && end < PIXELS && (pixels[end].activity == a || end - x < narrowest);)
            end++;
        if (!a)
            continue;
        const char *routine = record->routines.texts[a->routine];
        if (a->kernel == PUBLIC_CALL && end - x > 6 + LETTER * (int)strlen(routine))
            fprintf(file, "<text x=\"%d\" y=\"%d\" fill=\"white\">%s</text>\n", LEFT + x + 3, y + 4,
                    routine);
        fprintf(file, "<path d=\"M%d %dh%d\"><title>", LEFT + x, y, end - x);
        describe(file, record, a);
        fputs("</title></path>\n", file);
    }
}

static void print_lane(FILE *file, const struct record *record, int lane)
{
    struct pixel pixels[PIXELS] = {{0}};
    const int y = TOP + lane * PITCH + PITCH / 2;
    rasterize(record, lane, pixels);
    fprintf(file, "<path stroke=\"#f1f3f5\" stroke-width=\"%d\" d=\"M%d %dh%d\"/>\n", BAR, LEFT, y,
            PIXELS);
    fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", LEFT - 6, y + 4,
            record->lanes[lane].name);
    fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%.0f%%</text>\n",
            LEFT + PIXELS + RIGHT - 12, y + 4, 100 * busy_share(record, HOST, lane));
    for (int paint = PUBLIC_CALL; paint < record->kernels.count; paint++)
        for (int thin = 0; thin < 2; thin++)
            print_runs(file, pixels, y, paint, color_of(record, paint), thin);
    fprintf(file, "<g stroke=\"#000\" stroke-opacity=\"0\" stroke-width=\"%d\">\n", BAR);
    print_titles(file, record, pixels, y);
    fputs("</g>\n", file);
}

static void print_axis(FILE *file, double elapsed, int y)
{
    fprintf(file, "<path stroke=\"#333\" d=\"M%d %dh%d\"/>\n", LEFT, y, PIXELS);
    if (elapsed <= 0)
        return;
    const double power = pow(10, floor(log10(elapsed / 4))), ticks = elapsed / power;
    const double step = power * (ticks > 25   ? 5
                                 : ticks > 10 ? 2
                                              : 1),
                 unit = elapsed < 2 ? 1e-3 : 1;
    for (int tick = 0; tick * step <= elapsed; tick++) {
        const double x = LEFT + tick * step / elapsed * PIXELS;
        fprintf(file,
                "<path stroke=\"#333\" d=\"M%.0f %dv5\"/><text x=\"%.0f\" y=\"%d\" "
                "text-anchor=\"middle\">%g %s</text>\n",
                x, y, x, y + 18, tick * step / unit, unit < 1 ? "ms" : "s");
    }
}

void print_timeline(FILE *file, const struct record *record)
{
    enum { WIDTH = LEFT + PIXELS + RIGHT };
    int column = LEGEND_COLUMN;
    for (int k = 0; k < record->kernels.count; k++)
        column = (int)max64(column, 26 + LETTER * (int64_t)strlen(record->kernels.texts[k]));
    const int per_row = PIXELS / column;
    const int axis = TOP + record->lane_count * PITCH + 4, legend = axis + 40;
    const int keys = record->kernels.count + has_links(record);
    const int height = legend + (int)divide_up(keys, per_row) * PITCH;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" font-family=\"sans-serif\" font-size=\"12\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n<text x=\"%d\" y=\"12\" "
            "text-anchor=\"end\">busy</text>\n",
            WIDTH, height, WIDTH, height, WIDTH - 12);
    for (int lane = 0; lane < record->lane_count; lane++)
        print_lane(file, record, lane);
    print_axis(file, record->elapsed, axis);
    for (int key = 0; key < keys; key++) {
        const int x = LEFT + key % per_row * column, y = legend + key / per_row * PITCH;
        const int paint = key < record->kernels.count ? key : TRANSFER;
        fprintf(file,
                "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"#%06x\"/><text x=\"%d\" "
                "y=\"%d\">",
                x, y - 10, color_of(record, paint), x + 17, y);
        print_escaped(file, paint == TRANSFER ? "transfer" : record->kernels.texts[paint]);
        fputs("</text>\n", file);
    }
    fputs("</svg>\n", file);
}
