#include "asset/font/builtin_font.h"

#include <string.h>
#include <utf8proc.h>

/* A glyph is a path on a grid. Each point is two characters: a digit for x, from 0 to 8, and a
 * letter for y. A space lifts the pen, and ~ before a point makes it the control of a quadratic curve.
 *
 *     a  top of an accent      h  top of the small letters      u  foot of a descender
 *     d  top of the capitals   q  baseline
 */
static const char *const ascii_glyphs[] = {
    ['!'] = "4d4l 4q4q",
    ['"'] = "2d2h 6d6h",
    ['#'] = "3e2q 6e5q 0i8i 0m8m",
    ['$'] = "7f~6e4e~0e0h~0j4k~8l8n~8p4p~2p0o 4c4s",
    ['%'] = "2d~0d0f~0h2h~4h4f~4d2d 6m~4m4o~4q6q~8q8o~8m6m 0m8h",
    ['&'] = "8q2i~1h1f~1d3d~6d6f~6h3j~0l0n~0q3q~7q8k",
    ['\''] = "4d4h",
    ['('] = "6c~2f2k~2p6s",
    [')'] = "2c~6f6k~6p2s",
    ['*'] = "4f4n 0h8l 8h0l",
    ['+'] = "4h4p 0l8l",
    [','] = "4p4q~4s2t",
    ['-'] = "1l7l",
    ['.'] = "4p4q",
    ['/'] = "7c1s",
    ['0'] = "4d~0d0i0l~0q4q~8q8l8i~8d4d 4j4k",
    ['1'] = "1g4d4q 1q8q",
    ['2'] = "0f~1d4d~8d8g~8i5l0q8q",
    ['3'] = "0e~2d4d~8d8g~8j3j~8j8n~8q4q~2q0p",
    ['4'] = "6q6d0m8m",
    ['5'] = "7d1d1j4j~8j8m~8q4q~2q0p",
    ['6'] = "7d5d~0d0j0m~0q4q~8q8m~8j4j~1j0l",
    ['7'] = "0d8d3q",
    ['8'] = "4j~0j0g~0d4d~8d8g~8j4j~0j0n~0q4q~8q8n~8j4j",
    ['9'] = "1q3q~8q8k8h~8d4d~0d0h~0k4k~7k8i",
    [':'] = "4i4j 4p4q",
    [';'] = "4i4j 4p4q~4s2t",
    ['<'] = "8h0l8p",
    ['='] = "0j8j 0n8n",
    ['>'] = "0h8l0p",
    ['?'] = "1e~2d4d~8d8g~8i6j~4k4m 4q4q",
    ['@'] = "8o6o~3o3l~3i6i8i 8o8h~8e4e~0e0j0n~0s5s7s",
    ['A'] = "0q4d8q 2m6m",
    ['B'] = "0j4j~8j8g~8d4d0d0q4q~8q8n~8j4j",
    ['C'] = "8e~7d5d~0d0i0l~0q5q~7q8p",
    ['D'] = "0d3d~8d8i8l~8q3q0q0d",
    ['E'] = "8d0d0q8q 0j7j",
    ['F'] = "8d0d0q 0j7j",
    ['G'] = "8e~7d5d~0d0i0l~0q5q~7q8p8k5k",
    ['H'] = "0d0q 8d8q 0j8j",
    ['I'] = "1d7d 4d4q 1q7q",
    ['J'] = "3d7d7m~7q3q~1q0p",
    ['K'] = "0d0q 8d0l 3i8q",
    ['L'] = "0d0q8q",
    ['M'] = "0q0d4l8d8q",
    ['N'] = "0q0d8q8d",
    ['O'] = "4d~0d0i0l~0q4q~8q8l8i~8d4d",
    ['P'] = "0q0d4d~8d8h~8k4k0k",
    ['Q'] = "4d~0d0i0l~0q4q~8q8l8i~8d4d 5q8t",
    ['R'] = "0q0d4d~8d8h~8k4k0k 4k8q",
    ['S'] = "7e~6d4d~0d0g~0i4j~8k8n~8q4q~2q0p",
    ['T'] = "0d8d 4d4q",
    ['U'] = "0d0m~0q4q~8q8m8d",
    ['V'] = "0d4q8d",
    ['W'] = "0d1q4i7q8d",
    ['X'] = "0d8q 8d0q",
    ['Y'] = "0d4k8d 4k4q",
    ['Z'] = "0d8d0q8q",
    ['['] = "6c2c2s6s",
    ['\\'] = "1c7s",
    [']'] = "2c6c6s2s",
    ['^'] = "0i4d8i",
    ['_'] = "0t8t",
    ['`'] = "3c5f",
    ['a'] = "1h4h~8h8k8q 8l4l~0l0o~0q3q~6q8o",
    ['b'] = "0d0q 0j~2h4h~8h8l8m~8q4q~2q0o",
    ['c'] = "8i~7h5h~0h0l0m~0q5q~7q8p",
    ['d'] = "8d8q 8j~6h4h~0h0l0m~0q4q~6q8o",
    ['e'] = "0l8l~8h4h~0h0l0m~0q5q7q",
    ['f'] = "8d6d~3d3g3q 0h8h",
    ['g'] = "8h8q~8u4u1u 8j~6h4h~0h0l0m~0q4q~6q8o",
    ['h'] = "0d0q 0k~2h5h~8h8k8q",
    ['i'] = "1h4h4q 0q8q 4d4d",
    ['j'] = "2h6h6r~6u3u1u 6d6d",
    ['k'] = "1d1q 7h1n 4l8q",
    ['l'] = "0d3d3n~3q6q8q",
    ['m'] = "0q0h 0i~1h2h~4h4j4q 4j~4h6h~8h8j8q",
    ['n'] = "0h0q 0k~2h5h~8h8k8q",
    ['o'] = "4h~0h0l0m~0q4q~8q8m8l~8h4h",
    ['p'] = "0h0u 0j~2h4h~8h8l8m~8q4q~2q0o",
    ['q'] = "8h8u 8j~6h4h~0h0l0m~0q4q~6q8o",
    ['r'] = "1h1q 1l~3h6h8h",
    ['s'] = "7h4h~0h0j~0l4l~8m8o~8q4q0q",
    ['t'] = "3e3n~3q6q8q 0h8h",
    ['u'] = "0h0n~0q3q~6q8n 8h8q",
    ['v'] = "0h4q8h",
    ['w'] = "0h2q4k6q8h",
    ['x'] = "0h8q 8h0q",
    ['y'] = "0h4q 8h4q~3u1u",
    ['z'] = "0h8h0q8q",
    ['{'] = "7c~4c4e4i~4k1k~4k4m4q~4s7s",
    ['|'] = "4c4t",
    ['}'] = "1c~4c4e4i~4k7k~4k4m4q~4s1s",
    ['~'] = "0m~2i4l~6o8k",
};

typedef struct glyph {
    uint32_t character;
    const char *path;
    char letter; /* that it is drawn over, if any */
    int lift;    /* rows by which the path is raised */
} glyph;

static const glyph other_glyphs[] = {
    {U'\u00a0', .path = ""},
    {U'¡', .path = "4h4h 4m4u"},
    {U'£', .path = "8e~7d5d~2d2h2q 0q8q 0k6k"},
    {U'«', .path = "4i0l4o 8i4l8o"},
    {U'°', .path = "4d~2d2f~2h4h~6h6f~6d4d"},
    {U'±', .path = "4f4n 0j8j 0q8q"},
    {U'²', .path = "2d~3c4c~6c6e~6f2j6j"},
    {U'³', .path = "2c6c4f~6f6h~6j4j2j"},
    {U'µ', .path = "0h0u 0n~0q3q~6q8n 8h8q"},
    {U'·', .path = "4k4l"},
    {U'»', .path = "0i4l0o 4i8l4o"},
    {U'¿', .path = "7t~6u4u~0u0r~0p2o~4n4l 4h4h"},
    {U'Æ', .path = "0q3d8d 5d5q8q 5j8j 1m5m"},
    {U'×', .path = "1i7o 7i1o"},
    {U'ß', .path = "0q0g~0d3d~7d7g~7i4j~8k8n~8q4q"},
    {U'æ', .path = "1h2h~4h4j4o~4q2q~0q0o~0l4l8l~8h6h~4h4j 4o~4q6q8q"},
    {U'÷', .path = "0l8l 4h4h 4p4p"},
    {U'Ø', .path = "8d0q", 'O'},
    {U'ø', .path = "8g0r", 'o'},
    {U'ď', .path = "0j~2h4h~6h6j6d6q6o~5q3q~0q0m0j 8d8f"},
    {U'Đ', .path = "1d3d~8d8i8l~8q3q1q1d 0j4j"},
    {U'đ', .path = "4f8f", 'd'},
    {U'ģ', .path = "5d4e", 'g'},
    {U'ı', .path = "1h4h4q 0q8q"},
    {U'Ľ', .path = "5d4g", 'L'},
    {U'ľ', .path = "7d6g", 'l'},
    {U'Ł', .path = "2d2q8q 0l5h"},
    {U'ł', .path = "0l6h", 'l'},
    {U'Œ', .path = "8d3d~0d0i0l~0q3q8q 4d4q 4j8j"},
    {U'œ', .path = "4j~4h2h~0h0j0o~0q2q~4q4o4j~4h6h~8h8l4l 4o~4q6q8q"},
    {U'ť', .path = "7c6e", 't'},
    {U'–', .path = "0l8l"},
    {U'—', .path = "0l8l"},
    {U'‘', .path = "5d~3e3h"},
    {U'’', .path = "5d~5g3h"},
    {U'“', .path = "3d~1e1h 7d~5e5h"},
    {U'”', .path = "3d~3g1h 7d~7g5h"},
    {U'•', .path = "4j~2j2l~2n4n~6n6l~6j4j 3k5k5m3m3k 4l4l"},
    {U'…', .path = "0q0q 4q4q 8q8q"},
    {U'€', .path = "8e~7d6d~2d2i2l~2q6q~7q8p 0i6i 0l5l"},
    {U'←', .path = "8l0l 3i0l3o"},
    {U'↑', .path = "4q4f 1i4f7i"},
    {U'→', .path = "0l8l 5i8l5o"},
    {U'↓', .path = "4f4q 1n4q7n"},
};

/* By the last two digits of their combining characters, U+0300 on. */
static const char *const marks[] = {
    [0x00] = "3d5e",    [0x01] = "3e5d", [0x02] = "2e4d6e",    [0x03] = "1e~2c4e~6f7d", [0x04] = "2e6e",
    [0x06] = "2d~4g6d", [0x07] = "4e4e", [0x08] = "2e2e 6e6e", [0x0a] = "4d3e4f5e4d",   [0x0b] = "2e4d 5e7d",
    [0x0c] = "2d4e6d",  [0x26] = "4s3u", [0x27] = "4q5s3u",    [0x28] = "7q~4t6u8u",
};
enum { FIRST_MARK = 0x300, FIRST_MARK_BELOW = 0x326, END_OF_LATIN = 0x250, CAPITAL_LIFT = 3 };

static const char unknown_glyph[] = "0d8d8q0q0d";

enum { GRID_WIDTH = 8 };
enum { CAPITAL_ROW = 'd' - 'a', SMALL_ROW = 'h' - 'a', BASE_ROW = 'q' - 'a', FOOT_ROW = 'u' - 'a' };

typedef struct pen {
    dio_mask mask;
    dio_glyph_pose pose;
    float thickness;
    /* Where the stems and the main rows of the grid fall, chosen to give them sharp edges. */
    float left, right, capital, small, base, foot;
} pen;

int dio_builtin_font_advance(int size) {
    return (size + 1) / 2;
}

/* Moves a stroke so that its first edge lies between pixels. */
static float fit(const pen *p, float centre) {
    float half = roundf(p->thickness) / 2;
    return roundf(centre - half) + half;
}

static pen pen_for(dio_glyph_pose pose, dio_area clip) {
    float width = (float)dio_builtin_font_advance((int)pose.size), height = floorf(pose.size);
    vec2s low = pose.corner, high = low;
    for (int i = 1; i < 4; i++) {
        vec2s corner = dio_glyph_point(pose, dio_vec2(i & 1 ? width : 0, i & 2 ? height : 0));
        low = glms_vec2_minv(low, corner);
        high = glms_vec2_maxv(high, corner);
    }
    pen p = {dio_mask_create(low, high, clip), pose, .thickness = fmaxf(1.15f, height / 15)};
    p.left = fit(&p, width * 0.16f);
    p.right = fit(&p, p.left + width * 0.62f);
    p.base = fit(&p, height * 0.76f);
    p.capital = fit(&p, p.base - height * 0.58f);
    p.small = fit(&p, p.base - height * 0.40f);
    p.foot = fit(&p, fminf(p.base + height * 0.18f, height - 0.5f));
    return p;
}

static float between(float value, float from, float to, float new_from, float new_to) {
    return new_from + (value - from) / (to - from) * (new_to - new_from);
}

static vec2s place(const pen *p, const char *point, int lift) {
    float column = (float)(point[0] - '0'), row = (float)(point[1] - 'a' - lift);
    float x = between(column, 0, GRID_WIDTH, p->left, p->right);
    if (row < SMALL_ROW)
        return dio_vec2(x, between(row, CAPITAL_ROW, SMALL_ROW, p->capital, p->small));
    if (row < BASE_ROW)
        return dio_vec2(x, between(row, SMALL_ROW, BASE_ROW, p->small, p->base));
    return dio_vec2(x, between(row, BASE_ROW, FOOT_ROW, p->base, p->foot));
}

static void stroke(const pen *p, vec2s from, vec2s to) {
    /* A dot needs more ink than a line to look as heavy. */
    float radius = p->thickness * (glms_vec2_eqv(from, to) ? 0.7f : 0.5f);
    vec2s start = dio_glyph_point(p->pose, from);
    dio_stroke line = {start, glms_vec2_sub(dio_glyph_point(p->pose, to), start), radius + 0.5f};
    dio_area area = p->mask.area;
    dio_span rows = dio_stroke_rows(line, area);
    for (int y = rows.first; y < rows.end; y++) {
        dio_span columns = dio_stroke_columns(line, y, area);
        uint8_t *row = p->mask.coverage + (size_t)(y - area.y) * (size_t)area.width;
        for (int x = columns.first; x < columns.end; x++)
            if (row[x - area.x] < 255) {
                uint8_t ink = dio_stroke_coverage(line, x, y);
                row[x - area.x] = DIO_MAX(row[x - area.x], ink);
            }
    }
}

static void curve(const pen *p, vec2s from, vec2s control, vec2s to) {
    vec2s last = from;
    int steps = DIO_CLAMP((int)p->pose.size / 16, 8, 32);
    for (int step = 1; step <= steps; step++) {
        float t = (float)step / (float)steps;
        vec2s next = glms_vec2_lerp(glms_vec2_lerp(from, control, t), glms_vec2_lerp(control, to, t), t);
        stroke(p, last, next);
        last = next;
    }
}

static void trace(const pen *p, const char *path, int lift) {
    while (*path) {
        vec2s at = place(p, path, lift);
        for (path += 2; *path && *path != ' '; path += 2) {
            vec2s from = at;
            if (*path == '~') {
                at = place(p, path + 3, lift);
                curve(p, from, place(p, path + 1, lift), at);
                path += 3;
            } else {
                at = place(p, path, lift);
                stroke(p, from, at);
            }
        }
        path += *path == ' ';
    }
}

static glyph accented_glyph(uint32_t character) {
    utf8proc_int32_t parts[4];
    if (character >= END_OF_LATIN ||
        utf8proc_decompose_char((utf8proc_int32_t)character, parts, 4, UTF8PROC_DECOMPOSE, NULL) != 2 ||
        parts[0] > 'z' || (size_t)(parts[1] - FIRST_MARK) >= DIO_COUNT(marks))
        return (glyph){0};
    bool is_tall = parts[0] <= 'Z' || strchr("hkl", parts[0]);
    return (glyph){character, marks[parts[1] - FIRST_MARK], (char)parts[0],
                   is_tall && parts[1] < FIRST_MARK_BELOW ? CAPITAL_LIFT : 0};
}

/* Its path is NULL if the font lacks it. */
static glyph find_glyph(uint32_t character) {
    if (character < DIO_COUNT(ascii_glyphs))
        return (glyph){character, .path = ascii_glyphs[character] ? ascii_glyphs[character] : ""};
    for (size_t i = 0; i < DIO_COUNT(other_glyphs); i++)
        if (other_glyphs[i].character == character)
            return other_glyphs[i];
    return accented_glyph(character);
}

bool dio_builtin_font_has(uint32_t character) {
    return find_glyph(character).path != NULL;
}

dio_mask dio_builtin_font_draw(uint32_t character, dio_glyph_pose pose, dio_area clip) {
    pen p = pen_for(pose, clip);
    glyph found = find_glyph(character);
    trace(&p, found.path ? found.path : unknown_glyph, found.lift);
    if (found.path && found.letter) {
        bool loses_dot = found.letter == 'i' && character != U'į';
        trace(&p, find_glyph(loses_dot ? U'ı' : (uint32_t)found.letter).path, 0);
    }
    return p.mask;
}
