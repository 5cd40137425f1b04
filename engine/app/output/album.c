#include "app/output/album.h"

#include "app/output/recipe.h"
#include "app/output/stills.h"
#include "base/clock.h"
#include "render/canvas/canvas.h"

enum { MOST_PIXELS_WAITING = 1 << 26 };
static const double longest_wait = 1; /* so that Ctrl-C loses little, however slow the frames are */

typedef struct page {
    dio_image picture;
    char *name;
    uint64_t recipe;
    dio_report report;
} page;

struct dio_album {
    int width, height;
    bool has_alpha;
    dio_pool *pool;
    page *pages;
    int page_count, waiting;
    double last_written;
};

dio_album *dio_album_create(int width, int height, int count, bool has_alpha, dio_pool *pool) {
    int page_count =
        DIO_CLAMP(MOST_PIXELS_WAITING / width / height, 1, DIO_MIN(count, dio_pool_workers(pool)));
    dio_album album = {width,
                       height,
                       has_alpha,
                       pool,
                       DIO_NEW(page, (size_t)page_count),
                       page_count,
                       .last_written = dio_clock_seconds()};
    return dio_duplicate(&album, sizeof album);
}

dio_image dio_album_page(dio_album *album) {
    dio_image *picture = &album->pages[album->waiting].picture;
    if (!picture->pixels)
        *picture = dio_canvas_create(album->width, album->height);
    return *picture;
}

/* A page by itself has the pool's help with the little that can be shared. */
static void write_page(void *context, size_t index, int worker) {
    const dio_album *album = context;
    page *one = &album->pages[index];
    if (dio_still_save(one->name, one->picture, album->has_alpha, album->waiting == 1 ? album->pool : NULL,
                       &one->report))
        dio_recipe_mark(one->name, one->recipe);
}

/* Only the first failure is reported: the rest have the same cause. */
static bool write_pages(dio_album *album, dio_report *report) {
    dio_pool_run(album->waiting > 1 ? album->pool : NULL, (size_t)album->waiting, write_page, album);
    bool is_good = true;
    for (page *one = album->pages; one < album->pages + album->waiting; one++) {
        if (is_good && one->report.errors)
            is_good =
                dio_error(report, DIO_IN_FILE(one->name), "%s", one->report.diagnostics.items[0].message);
        dio_report_clear(&one->report);
        free(one->name);
    }
    album->waiting = 0;
    album->last_written = dio_clock_seconds();
    return is_good;
}

bool dio_album_keep(dio_album *album, char *name, uint64_t recipe, dio_report *report) {
    page *one = &album->pages[album->waiting++];
    one->name = name;
    one->recipe = recipe;
    bool can_wait =
        album->waiting < album->page_count && dio_clock_seconds() - album->last_written < longest_wait;
    return can_wait || write_pages(album, report);
}

void dio_album_close(dio_album *album, dio_report *report) {
    write_pages(album, report);
    for (int i = 0; i < album->page_count; i++)
        free(album->pages[i].picture.pixels);
    free(album->pages);
    free(album);
}
