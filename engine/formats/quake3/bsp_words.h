/* bsp_words.h: the words of Quake III's entity lists and shader scripts.
 *
 * White space parts words, quotes join them, and comments are C's. Braces stand alone. */
#pragma once
#include "base/math.h"

typedef struct dio_bsp_words {
    const char *at;
    char word[1024]; /* the last one read, cut to fit */
    bool quoted;
} dio_bsp_words;

/* Each is false, and leaves the word empty, if there is none. */
bool dio_bsp_next_word(dio_bsp_words *words);
/* Stops at the end of the line, and before a brace. */
bool dio_bsp_next_argument(dio_bsp_words *words);

/* Ignores case. */
bool dio_bsp_word_is(const dio_bsp_words *words, const char *word);
bool dio_bsp_word_is_brace(const dio_bsp_words *words, char brace);

/* The next argument, stepping over parentheses. As in the game, anything but a number is 0. */
float dio_bsp_next_number(dio_bsp_words *words);
vec3s dio_bsp_next_vector(dio_bsp_words *words);

void dio_bsp_lower_case(char *text);
