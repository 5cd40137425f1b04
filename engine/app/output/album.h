/* album.h: pictures waiting to be written, until there is one for each worker.
 *
 * Compressing a PNG takes longer than drawing it, and one picture cannot be shared out. */
#pragma once
#include "base/colour.h"
#include "base/pool.h"
#include "base/report.h"

typedef struct dio_album dio_album;

/* For `count` pictures of this size, at most. The rest is as for dio_still_save. */
dio_album *dio_album_create(int width, int height, int count, bool has_alpha, dio_pool *pool);
/* The pixels in which to draw the next picture. They are left alone until this is called again. */
dio_image dio_album_page(dio_album *album);
/* Has that picture written, now or soon, and marked with its recipe's sum. Takes over the name.
 * Returns false after reporting that it, or an earlier one, could not be. */
bool dio_album_keep(dio_album *album, char *name, uint64_t recipe, dio_report *report);
/* Writes what is waiting, and frees the album. */
void dio_album_close(dio_album *album, dio_report *report);
