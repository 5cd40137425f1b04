#include "formats/kit/kit.h"

#include "base/embed.h"

#include <strings.h>

#define KIT_FILE(stem, ending) DIO_EMBED(kit_##stem##_##ending, "formats/kit/" #stem "." #ending);
#include "formats/kit/files.def"
#undef KIT_FILE

const dio_file dio_kit_files[] = {
#define KIT_FILE(stem, ending)                                                      \
    {#stem "." #ending, "(kit)/" #stem "." #ending, #ending, kit_##stem##_##ending, \
     kit_##stem##_##ending##_end},
#include "formats/kit/files.def"
#undef KIT_FILE
    {0},
};

const dio_file *dio_kit_find(const char *name) {
    for (const dio_file *file = dio_kit_files; file->path; file++)
        if (strcasecmp(file->path, name) == 0)
            return file;
    return NULL;
}
