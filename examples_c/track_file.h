/* Reads a race track's centre line from a table of numbers, one point to a row.
 *
 * Commas, semicolons or tabs separate the columns. x and y are the first two, unless a heading
 * (which may start with #) names them, as in "x_m,y_m". The track is a loop. */
#ifndef ARCWAY_EXAMPLE_TRACK_FILE_H
#define ARCWAY_EXAMPLE_TRACK_FILE_H

#include "example.h"

#include <ctype.h>
#include <string.h>

enum { TRACK_LINE = 4096, TRACK_COLUMNS = 256, TRACK_POINTS = 1 << 22 };

/* Points in the XY plane. Free `points` when done. */
typedef struct Track {
    ArcwayVec3 *points;
    size_t count;
} Track;

typedef struct TrackReader {
    FILE *file;
    const char *name;
    size_t line;
    char text[TRACK_LINE];
} TrackReader;

static inline void track_require(const TrackReader *reader, int holds, const char *cause) {
    if (!holds) {
        fprintf(stderr, "%s:%zu: %s\n", reader->name, reader->line, cause);
        exit(EXIT_FAILURE);
    }
}

/* Reads a line with any ending, and drops a byte order mark. Returns 0 after the last. */
static inline int track_next_line(TrackReader *reader) {
    size_t length = 0;
    int c;
    reader->line++;
    while ((c = getc(reader->file)) != EOF && c != '\n' && c != '\r') {
        track_require(reader, c != 0, "this is not UTF-8 text; save it as CSV in UTF-8");
        track_require(reader, length + 1 < TRACK_LINE, "the line is too long");
        reader->text[length++] = (char)c;
        if (length == 3 && memcmp(reader->text, "\xEF\xBB\xBF", 3) == 0)
            length = 0;
    }
    if (c == '\r' && (c = getc(reader->file)) != '\n')
        ungetc(c, reader->file);
    track_require(reader, !ferror(reader->file), "the file cannot be read");
    reader->text[length] = 0;
    return c != EOF || length > 0;
}

/* Splits a line in place, without spaces or quotes. Empty fields at its end do not count. */
static inline int track_split(char *text, char *fields[TRACK_COLUMNS]) {
    const char *separator = strchr(text, ';') ? ";" : strchr(text, '\t') ? "\t" : ",";
    int filled = 0;
    for (int count = 0, more = 1; more && count < TRACK_COLUMNS;) {
        char *end = text + strcspn(text, separator), *next = end + 1;
        more = *end != 0;
        while (end > text && strchr(" \t\"", end[-1]))
            end--;
        *end = 0;
        fields[count++] = text + strspn(text, " \t\"");
        filled = *fields[count - 1] ? count : filled;
        text = next;
    }
    return filled;
}

static inline int track_number(const char *field, double *value) {
    char *end;
    *value = strtod(field, &end);
    return end != field && *end == 0 && isfinite(*value);
}

/* The first column named as `axis`, such as "x", "X (m)" or "# x_m"; or -1. */
static inline int track_column(char *const *fields, int count, char axis) {
    for (int i = 0; i < count; i++) {
        const unsigned char *name = (const unsigned char *)fields[i] + strspn(fields[i], "# ");
        if (tolower(name[0]) == axis && !isalpha(name[1]))
            return i;
    }
    return -1;
}

/* Stops with a message that names the line, if the file is not such a table. */
static inline Track track_read(const char *name) {
    TrackReader reader = {.file = fopen(name, "rb"), .name = name};
    if (!reader.file) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    Track track = {NULL, 0};
    int x = 0, y = 1, columns = 0, named = 0, titled = 0;
    while (track_next_line(&reader)) {
        char *fields[TRACK_COLUMNS];
        const int count = track_split(reader.text, fields);
        ArcwayVec3 point = {0, 0, 0};
        if (track.count == 0 && track_column(fields, count, 'x') >= 0 &&
            track_column(fields, count, 'y') >= 0) {
            x = track_column(fields, count, 'x'), y = track_column(fields, count, 'y');
            named = count;
            continue;
        }
        /* A spreadsheet's error, such as #N/A, is a bad row and not a comment. */
        if (count == 0 ||
            (fields[0][0] == '#' && !(count > 1 && isupper((unsigned char)fields[0][1]))))
            continue;
        if (track.count == 0 && !named && isalpha((unsigned char)fields[0][0])) {
            titled = 1;
            continue;
        }
        track_require(&reader, named || !titled, "no heading above names the columns x and y");
        track_require(&reader,
                      count > x && count > y && track_number(fields[x], &point.x) &&
                          track_number(fields[y], &point.y),
                      "x or y is missing, or is not a plain number such as -12.5");
        track_require(&reader, !named || count <= named, "there are more columns than headings");
        columns = columns ? columns : count;
        track_require(&reader, count == columns, "the rows above have another number of columns");
        track_require(&reader, track.count < TRACK_POINTS, "there are too many points");
        if ((track.count & (track.count - 1)) == 0)
            track.points = realloc(track.points, (2 * track.count + 1) * sizeof point);
        track_require(&reader, track.points != NULL, "out of memory");
        track.points[track.count++] = point;
    }
    track_require(&reader, track.count >= 3, "a track needs at least 3 rows of x,y");
    fclose(reader.file);
    return track;
}

/* The track in the file `name`, or with null a built-in one of about 3 km. */
static inline Track track_load(const char *name) {
    if (name)
        return track_read(name);
    const size_t count = 600;
    Track track = {malloc(count * sizeof(ArcwayVec3)), count};
    if (!track.points)
        abort();
    for (size_t i = 0; i < count; i++) {
        const double angle = 6.283185307179586 * (double)i / (double)count;
        const double radius = 320 + 90 * sin(3 * angle) + 45 * cos(5 * angle + 1);
        track.points[i] = (ArcwayVec3){1.4 * radius * cos(angle), radius * sin(angle), 0};
    }
    return track;
}

#endif
