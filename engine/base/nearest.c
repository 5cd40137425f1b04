#include "base/nearest.h"

#include "base/math.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours needed to turn a into b. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j) {
                best = DIO_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = DIO_MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = DIO_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void dio_nearest_offer(dio_nearest *nearest, const char *candidate) {
    int length = (int)strnlen(nearest->word, LONGEST_WORD + 1);
    int candidate_length = (int)strnlen(candidate, LONGEST_WORD + 1);
    int allowed = nearest->match ? nearest->distance - 1 : (length + 2) / 3;
    if (length > LONGEST_WORD || candidate_length > LONGEST_WORD || abs(length - candidate_length) > allowed)
        return;
    int distance = edit_distance(nearest->word, length, candidate, candidate_length);
    if (distance <= allowed) {
        nearest->match = candidate;
        nearest->distance = distance;
    }
}
