#include "render/canvas/font.h"

#include "base/memory.h"

#include <string.h>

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

static const struct {
    uint32_t character;
    const char *path;
} other_glyphs[] = {
    {U'\u00a0', ""},
    {U'¡', "4h4h 4m4u"},
    {U'£', "8e~7d5d~2d2h2q 0q8q 0k6k"},
    {U'«', "4i0l4o 8i4l8o"},
    {U'°', "4d~2d2f~2h4h~6h6f~6d4d"},
    {U'±', "4f4n 0j8j 0q8q"},
    {U'µ', "0h0u 0n~0q3q~6q8n 8h8q"},
    {U'·', "4k4l"},
    {U'»', "0i4l0o 4i8l4o"},
    {U'¿', "7t~6u4u~0u0r~0p2o~4n4l 4h4h"},
    {U'Æ', "0q3d8d 5d5q8q 5j8j 1m5m"},
    {U'×', "1i7o 7i1o"},
    {U'ß', "0q0g~0d3d~7d7g~7i4j~8k8n~8q4q"},
    {U'æ', "1h2h~4h4j4o~4q2q~0q0o~0l4l8l~8h6h~4h4j 4o~4q6q8q"},
    {U'÷', "0l8l 4h4h 4p4p"},
    {U'–', "0l8l"},
    {U'—', "0l8l"},
    {U'‘', "5d~3e3h"},
    {U'’', "5d~5g3h"},
    {U'“', "3d~1e1h 7d~5e5h"},
    {U'”', "3d~3g1h 7d~7g5h"},
    {U'•', "4j~2j2l~2n4n~6n6l~6j4j 3k5k5m3m3k 4l4l"},
    {U'…', "0q0q 4q4q 8q8q"},
    {U'€', "8e~7d6d~2d2i2l~2q6q~7q8p 0i6i 0l5l"},
    {U'←', "8l0l 3i0l3o"},
    {U'↑', "4q4f 1i4f7i"},
    {U'→', "0l8l 5i8l5o"},
    {U'↓', "4f4q 1n4q7n"},
};

/* The letters from U+00C0 on, each a plain one under a mark. A space is not such a letter. */
static const char accented_letters[] = "AAAAAA CEEEEIIII NOOOOO OUUUUY  aaaaaa ceeeeiiii nooooo ouuuuy y";
static const char accented_marks[] = "`'^~:o ,`'^:`'^: ~`'^~: /`'^:'  `'^~:o ,`'^:`'^: ~`'^~: /`'^:' :";
enum { FIRST_ACCENTED = 0xc0, CAPITAL_LIFT = 3 };

static const char *const marks[] = {
    ['`'] = "3d5e",      ['\''] = "3e5d",      ['^'] = "2e4d6e", ['~'] = "1e~2c4e~6f7d",
    [':'] = "2e2e 6e6e", ['o'] = "4d3e4f5e4d", [','] = "4q5s3u", ['/'] = "8g0r",
};

static const char unknown_glyph[] = "0d8d8q0q0d";
static const char dotless_i[] = "1h4h4q 0q8q";

enum { GRID_WIDTH = 8, CURVE_STEPS = 8 };
enum { CAPITAL_ROW = 'd' - 'a', SMALL_ROW = 'h' - 'a', BASE_ROW = 'q' - 'a', FOOT_ROW = 'u' - 'a' };

typedef struct pen {
    uint8_t *coverage;
    int width, height;
    float thickness;
    /* Where the stems and the main rows of the grid fall, chosen to give them sharp edges. */
    float left, right, capital, small, base, foot;
} pen;

int dio_font_advance(int size) {
    return (size + 1) / 2;
}

/* Moves a stroke so that its first edge lies between pixels. */
static float fit(const pen *p, float centre) {
    float half = roundf(p->thickness) / 2;
    return roundf(centre - half) + half;
}

static pen pen_for(int size, uint8_t *coverage) {
    pen p = {coverage, dio_font_advance(size), size, .thickness = fmaxf(1.15f, (float)size / 15)};
    float width = (float)p.width, height = (float)size;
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
    vec2s along = glms_vec2_sub(to, from);
    float length_squared = glms_vec2_norm2(along);
    /* A dot needs more ink than a line to look as heavy. */
    float reach = p->thickness * (length_squared > 0 ? 0.5f : 0.7f) + 0.5f;
    int left = DIO_MAX(0, (int)(fminf(from.x, to.x) - reach));
    int top = DIO_MAX(0, (int)(fminf(from.y, to.y) - reach));
    int right = DIO_MIN(p->width - 1, (int)(fmaxf(from.x, to.x) + reach));
    int bottom = DIO_MIN(p->height - 1, (int)(fmaxf(from.y, to.y) + reach));
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            vec2s offset = glms_vec2_sub(dio_vec2((float)x + 0.5f, (float)y + 0.5f), from);
            float t = length_squared > 0 ? glm_clamp_zo(glms_vec2_dot(offset, along) / length_squared) : 0;
            float distance = glms_vec2_distance(offset, glms_vec2_scale(along, t));
            uint8_t ink = (uint8_t)(glm_clamp_zo(reach - distance) * 255 + 0.5f);
            uint8_t *pixel = &p->coverage[y * p->width + x];
            *pixel = DIO_MAX(*pixel, ink);
        }
}

static void curve(const pen *p, vec2s from, vec2s control, vec2s to) {
    vec2s last = from;
    for (int step = 1; step <= CURVE_STEPS; step++) {
        float t = (float)step / CURVE_STEPS;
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

static const char *plain_glyph(uint32_t character) {
    if (character < DIO_COUNT(ascii_glyphs))
        return ascii_glyphs[character] ? ascii_glyphs[character] : "";
    for (size_t i = 0; i < DIO_COUNT(other_glyphs); i++)
        if (other_glyphs[i].character == character)
            return other_glyphs[i].path;
    return unknown_glyph;
}

void dio_font_draw(uint32_t character, int size, uint8_t *coverage) {
    pen p = pen_for(size, coverage);
    memset(coverage, 0, (size_t)p.width * (size_t)p.height);
    uint32_t accented = character - FIRST_ACCENTED;
    if (accented >= sizeof accented_letters - 1 || accented_letters[accented] == ' ') {
        trace(&p, plain_glyph(character), 0);
        return;
    }
    int letter = (unsigned char)accented_letters[accented], mark = (unsigned char)accented_marks[accented];
    trace(&p, letter == 'i' ? dotless_i : ascii_glyphs[letter], 0);
    trace(&p, marks[mark], letter <= 'Z' && mark != ',' && mark != '/' ? CAPITAL_LIFT : 0);
}
