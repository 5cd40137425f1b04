/* halflife.h: Half-Life's studio models. Shared by read_halflife.c, for meshes, and halflife_motion.c. */
#pragma once
#include "formats/common/cursor.h"
#include "formats/common/reading.h"

enum { DIO_STUDIO_MOST_BONES = 256 }; /* a vertex names its bone in a byte */

typedef struct dio_studio {
    dio_load *load;
    const dio_source *source;
    dio_cursor file;
    dio_model *model; /* its first joints are the bones */
    size_t bone_count;
} dio_studio;

bool dio_studio_check_header(dio_load *load, const dio_file *file, dio_cursor header);
/* The records that a count and an offset describe: those at the cursor, which moves on, or in the header. */
dio_cursor dio_studio_table(dio_cursor *file, dio_cursor *at, size_t record_size);
dio_cursor dio_studio_header_table(dio_cursor *file, int64_t header_offset, size_t record_size);

/* Reads the file that is named like the model with `suffix` added. A missing one is a warning that ends
 * with `outcome`, and leaves `bytes` empty. */
bool dio_studio_companion(dio_studio *studio, const char *suffix, const char *outcome, dio_bytes *bytes);

/* Adds the joints and clips. At rest, the joints are as the first sequence starts. */
bool dio_studio_read_motion(dio_studio *studio);
