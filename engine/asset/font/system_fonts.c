#include "asset/font/system_fonts.h"

#include "base/array.h"
#include "base/budget.h"
#include "base/sort.h"
#include "files/path.h"
#include "platform/fonts.h"

#include <pthread.h>
#include <string.h>

static DIO_ARRAY(dio_installed_font) fonts;

/* Noto Sans is one design for nearly every script. The rest of the list comes with Windows. */
static size_t preference(const char *name) {
    static const char *const beginnings[] = {"NotoSans-", "NotoSansArabic-", "NotoSansHebrew-", "NotoSansCJK",
                                             "NotoSans",  "DejaVuSans.",     "segoeui.",        "msyh.",
                                             "YuGothR.",  "malgun.",         "Nirmala.",        "LeelawUI.",
                                             "seguisym."};
    size_t rank = 0;
    while (rank < DIO_COUNT(beginnings) && strncmp(name, beginnings[rank], strlen(beginnings[rank])) != 0)
        rank++;
    return rank;
}

int dio_font_order(const char *path, const char *other) {
    const char *name = dio_path_leaf(path), *other_name = dio_path_leaf(other);
    int order = (int)preference(name) - (int)preference(other_name);
    order = order ? order : strcmp(name, other_name);
    return order ? order : strcmp(path, other);
}

static int compare_fonts(const void *a, const void *b) {
    return dio_font_order(((const dio_installed_font *)a)->path, ((const dio_installed_font *)b)->path);
}

static void add_font(dio_installed_font font) {
    DIO_PUSH(fonts, font);
}

static void list_fonts(void) {
    dio_budget *callers_budget = dio_budget_use(NULL);
    dio_installed_fonts(add_font);
    dio_budget_use(callers_budget);
    if (fonts.count)
        dio_stable_sort(fonts.items, fonts.count, sizeof *fonts.items, compare_fonts);
}

size_t dio_system_font_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_fonts);
    return fonts.count;
}

const char *dio_system_font_path(size_t index) {
    return fonts.items[index].path;
}

bool dio_system_font_has(size_t index, uint32_t character) {
    return dio_installed_font_has(fonts.items[index], character);
}
