/* Draws the XY plane as SVG, with y upwards, in colours that suit light and dark pages. */
#ifndef ARCWAY_EXAMPLE_SVG_H
#define ARCWAY_EXAMPLE_SVG_H

#include "example.h"

#define SVG_GREY "#7d8590"
#define SVG_BLUE "#2f81f7"
#define SVG_ORANGE "#db6d28"

/* A point (x, y) is drawn at the pixel (left + scale x, base - scale y). Change the three at will.
 */
typedef struct Svg {
    FILE *file;
    double left, base, scale;
} Svg;

static inline Svg svg_open(const char *name, int width, int height) {
    FILE *file = fopen(name, "w");
    if (!file) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='15' text-anchor='middle'>\n",
            width, height, width, height);
    return (Svg){file, 0, height, 1};
}

static inline void svg_line(const Svg *svg, const ArcwayVec3 *points, size_t count,
                            const char *colour) {
    fprintf(svg->file, "<polyline fill='none' stroke='%s' stroke-width='1.2' points='", colour);
    for (size_t i = 0; i < count; i++)
        fprintf(svg->file, "%.1f,%.1f ", svg->left + svg->scale * points[i].x,
                svg->base - svg->scale * points[i].y);
    fputs("'/>\n", svg->file);
}

static inline void svg_dots(const Svg *svg, const ArcwayVec3 *points, size_t count,
                            const char *colour) {
    for (size_t i = 0; i < count; i++)
        fprintf(svg->file, "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>\n",
                svg->left + svg->scale * points[i].x, svg->base - svg->scale * points[i].y, colour);
}

/* Text centred on the point (x, y). */
static inline void svg_label(const Svg *svg, double x, double y, const char *text) {
    fprintf(svg->file, "<text x='%.1f' y='%.1f' fill='" SVG_GREY "'>", svg->left + svg->scale * x,
            svg->base - svg->scale * y);
    for (; *text; text++)
        fprintf(svg->file, *text == '<' || *text == '>' || *text == '&' ? "&#%d;" : "%c", *text);
    fputs("</text>\n", svg->file);
}

static inline void svg_close(Svg *svg) {
    fputs("</svg>\n", svg->file);
    if (ferror(svg->file) | fclose(svg->file)) {
        perror("writing the SVG");
        exit(EXIT_FAILURE);
    }
}

#endif
