/* mend_mtl.c: an OBJ's materials. assimp crashes on an image that comes before any material, and gives up
 * the whole model for a comment after a colour, so it is shown only what we use. */
#include "formats/obj/obj_lines.h"

#include <string.h>
#include <strings.h>

static int take_numbers(dio_obj_lines *lines, double *numbers, int most) {
    int count = 0;
    for (double number; count < most && dio_obj_take_number(lines, &number);)
        numbers[count++] = number;
    return count;
}

static void mend_numbers(dio_import *import, dio_obj_lines *lines, const char *keyword, FILE *out) {
    double n[3];
    int count = take_numbers(lines, n, 3);
    if (keyword[0] != 'K' && count)
        fprintf(out, "%s %.9g\n", keyword, n[0]);
    else if (count == 1 || count == 3)
        fprintf(out, "%s %.9g %.9g %.9g\n", keyword, n[0], n[count / 2], n[count - 1]);
    else
        dio_warning(import->load->report, lines->place, "this '%s' is ignored: expected %s", keyword,
                    keyword[0] == 'K' ? "r g b" : "a number");
}

/* Options come before the name, each with one word or up to three numbers. */
static void mend_image(dio_obj_lines *lines, const char *keyword, dio_image_placement *placement, FILE *out) {
    enum { LONGEST_NAME = 1000 }; /* assimp drops a longer one without a word */
    bool clamps = false;
    while (lines->at[strspn(lines->at, " \t")] == '-' && dio_obj_words_left(lines) > 1) {
        const char *option = dio_obj_next_word(lines);
        vec2s *kept = !strcmp(option, "-s")   ? &placement->scale
                      : !strcmp(option, "-o") ? &placement->offset
                                              : NULL;
        bool is_clamp = !strcmp(option, "-clamp");
        double n[3];
        int count = take_numbers(lines, n, 3);
        for (int i = 0; kept && i < DIO_MIN(count, 2); i++)
            kept->raw[i] = (float)n[i];
        const char *value = count ? NULL : dio_obj_next_word(lines);
        clamps |= is_clamp && value && !strcmp(value, "on");
    }
    const char *name = dio_obj_rest_of_line(lines);
    if (name) {
        name += strspn(name, "\"-");
        fprintf(out, "%s %s%.*s\n", keyword, clamps ? "-clamp on " : "",
                (int)DIO_MIN(strcspn(name, "\""), LONGEST_NAME), name);
    }
}

static void mend_property(dio_import *import, dio_obj_lines *lines, const char *word, FILE *out) {
    static const char *const keywords[] = {"Kd", "Ks", "Ke", "Ns", "d", "Tr", "map_Kd", "map_Ke", "map_d"};
    size_t i = 0;
    while (i < DIO_COUNT(keywords) && strcasecmp(word, keywords[i]) != 0)
        i++;
    if (i == DIO_COUNT(keywords))
        return;
    if (keywords[i][0] != 'm')
        mend_numbers(import, lines, keywords[i], out);
    else if (strcmp(keywords[i], "map_Kd") == 0)
        mend_image(lines, keywords[i], &DIO_LAST(import->image_placements), out);
    else
        mend_image(lines, keywords[i], &(dio_image_placement){0}, out);
}

void dio_mend_mtl(dio_import *import, dio_obj_lines *lines, dio_names *numbers, FILE *out) {
    bool in_material = false;
    while (dio_obj_next_line(lines)) {
        const char *word = dio_obj_next_word(lines);
        if (word && strcasecmp(word, "newmtl") == 0) {
            const char *name = dio_obj_rest_of_line(lines);
            dio_names_set(numbers, name ? name : "", (uint32_t)import->image_placements.count);
            fprintf(out, "newmtl %zu\n", import->image_placements.count);
            DIO_PUSH(import->image_placements, (dio_image_placement){.scale = {{1, 1}}});
            in_material = true;
        } else if (word && in_material) {
            mend_property(import, lines, word, out);
        }
    }
}
