#include "image/image.h"

#include <SDL_image.h>
#include <ctype.h>
#include <png.h>
#include <string.h>
#include <turbojpeg.h>

/* No picture format packs more pixels than this into a byte. */
enum { DENSEST_PACKING = 16384 };

typedef struct decoder {
    const uint8_t *data;
    size_t size;
    const char *format;
    dio_image *image;
    dio_place place;
    dio_report *report;
} decoder;

static bool fail(const decoder *in, const char *cause) {
    return dio_error(in->report, in->place, "cannot read this %s picture: %s", in->format, cause);
}

static bool allocate(const decoder *in, int64_t width, int64_t height) {
    if (width > DIO_MAX_IMAGE_SIDE || height > DIO_MAX_IMAGE_SIDE)
        return dio_error(in->report, in->place, "the picture is %jdx%jd, over the limit of %d a side",
                         (intmax_t)width, (intmax_t)height, DIO_MAX_IMAGE_SIDE);
    if (width < 1 || height < 1)
        return fail(in, "it has no pixels");
    if ((size_t)(width * height) / DENSEST_PACKING > in->size)
        return fail(in, "it is cut short");
    *in->image = (dio_image){DIO_NEW(dio_pixel, width * height), (int)width, (int)height, (int)width};
    return true;
}

/* PNG and JPEG go straight to their libraries: by way of SDL2_image, the one prints its warnings
 * on stderr and the other passes off half a picture as whole. */
static bool decode_png(const decoder *in) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, in->data, in->size))
        return fail(in, png.message);
    png.format = PNG_FORMAT_BGRA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    bool ok = allocate(in, png.width, png.height) &&
              (png_image_finish_read(&png, NULL, in->image->pixels, 0, NULL) ||
               fail(in, strstr(png.message, "beyond end") ? "it is cut short" : png.message));
    png_image_free(&png);
    return ok;
}

static bool decode_jpeg(const decoder *in) {
    tjhandle jpeg = tjInitDecompress();
    int width = 0, height = 0, subsampling, colours;
    /* Fails for unusual subsampling too, which decodes well enough: the size is what matters. */
    tjDecompressHeader3(jpeg, in->data, in->size, &width, &height, &subsampling, &colours);
    bool ok = (width > 0 || fail(in, "it is damaged or cut short")) && allocate(in, width, height);
    if (ok && tjDecompress2(jpeg, in->data, in->size, (uint8_t *)in->image->pixels, width, 0, height,
                            TJPF_BGRA, TJFLAG_LIMITSCANS) != 0) {
        const char *cause = tjGetErrorStr2(jpeg);
        bool has_ending = memcmp(in->data + in->size - 2, "\xff\xd9", 2) == 0;
        if (strcasestr(cause, "premature end") || (!has_ending && tjGetErrorCode(jpeg) == TJERR_WARNING))
            ok = fail(in, "it is cut short");
        else if (tjGetErrorCode(jpeg) == TJERR_FATAL || strstr(cause, "data: bad"))
            ok = fail(in, cause);
    }
    tjDestroy(jpeg);
    return ok;
}

/* Some of SDL2_image's loaders carry on past the end of a file, so the stream notes when they do. */
typedef struct watched_stream {
    SDL_RWops stream;
    size_t (*read)(SDL_RWops *, void *, size_t, size_t);
    bool ran_out;
} watched_stream;

static size_t read_watched(SDL_RWops *stream, void *to, size_t size, size_t count) {
    watched_stream *watched = (watched_stream *)stream;
    size_t got = watched->read(stream, to, size, count);
    watched->ran_out |= got == 0 && size && count;
    return got;
}

static bool decode_with_sdl(const decoder *in, SDL_Surface *(*load)(SDL_RWops *), int64_t width,
                            int64_t height) {
    if (!allocate(in, width, height))
        return false;
    SDL_RWops *memory = SDL_RWFromConstMem(in->data, (int)in->size);
    watched_stream watched = {*memory, memory->read, false};
    watched.stream.read = read_watched;
    SDL_RWclose(memory);
    SDL_Surface *loaded = load(&watched.stream);
    SDL_Surface *surface = loaded ? SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    bool ok = watched.ran_out ? fail(in, "it is cut short") : surface || fail(in, SDL_GetError());
    if (ok && surface && (surface->w != width || surface->h != height))
        ok = fail(in, "its size is not what its header says");
    for (int y = 0; ok && surface && y < height; y++)
        memcpy(in->image->pixels + y * width, (const char *)surface->pixels + (size_t)y * surface->pitch,
               width * sizeof(dio_pixel));
    SDL_FreeSurface(surface);
    SDL_FreeSurface(loaded);
    return ok;
}

/* Past the end of the file there are zeros. */
static uint8_t byte_at(const decoder *in, size_t at) {
    return at < in->size ? in->data[at] : 0;
}

static int32_t word_at(const decoder *in, size_t at) {
    return byte_at(in, at) | byte_at(in, at + 1) << 8;
}

static int64_t long_at(const decoder *in, size_t at) {
    return (int32_t)((uint32_t)word_at(in, at) | (uint32_t)word_at(in, at + 2) << 16);
}

static bool decode_bmp(const decoder *in) {
    enum { OS2_HEADER_BYTES = 12 };
    if (long_at(in, 14) == OS2_HEADER_BYTES)
        return decode_with_sdl(in, IMG_LoadBMP_RW, word_at(in, 18), word_at(in, 20));
    return decode_with_sdl(in, IMG_LoadBMP_RW, long_at(in, 18), llabs(long_at(in, 22)));
}

static bool decode_pcx(const decoder *in) {
    int16_t row_bytes = (int16_t)word_at(in, 66);
    if (row_bytes < 1)
        return fail(in, "it is damaged or cut short");
    return decode_with_sdl(in, IMG_LoadPCX_RW, (int16_t)word_at(in, 8) - (int16_t)word_at(in, 4) + 1,
                           (int16_t)word_at(in, 10) - (int16_t)word_at(in, 6) + 1);
}

static int64_t next_ppm_number(const decoder *in, size_t *at) {
    for (bool in_comment = false; *at < in->size && (in_comment || !isdigit(in->data[*at])); ++*at)
        in_comment = in->data[*at] == '#' || (in_comment && in->data[*at] != '\n');
    int64_t number = 0;
    for (; isdigit(byte_at(in, *at)) && number < INT32_MAX; ++*at)
        number = 10 * number + in->data[*at] - '0';
    return number;
}

static bool decode_ppm(const decoder *in) {
    size_t at = 2;
    int64_t width = next_ppm_number(in, &at);
    return decode_with_sdl(in, IMG_LoadPNM_RW, width, next_ppm_number(in, &at));
}

/* TGA has no signature, but its header has few legal values. */
static bool is_tga(const decoder *in) {
    int type = byte_at(in, 2) & ~8, depth = byte_at(in, 16);
    return byte_at(in, 1) <= 1 && type >= 1 && type <= 3 && depth && depth <= 32 &&
           (depth % 8 == 0 || depth == 15);
}

static bool decode_tga(const decoder *in) {
    if (!decode_with_sdl(in, IMG_LoadTGA_RW, word_at(in, 12), word_at(in, 14)))
        return false;
    /* Old paint programs write a fourth byte of zero, and declare that it is not alpha. */
    size_t count = (size_t)in->image->width * in->image->height;
    dio_pixel any = 0;
    bool declares_alpha = byte_at(in, 17) & 15;
    for (size_t i = 0; i < count && !declares_alpha; i++)
        any |= in->image->pixels[i];
    for (size_t i = 0; i < count && !declares_alpha && !(any & DIO_BLACK); i++)
        in->image->pixels[i] |= DIO_BLACK;
    return true;
}

static const struct {
    const char *name, *signature;
    bool (*decode)(const decoder *);
} formats[] = {
    {"PNG", "\x89PNG", decode_png}, {"JPEG", "\xff\xd8", decode_jpeg}, {"BMP", "BM", decode_bmp},
    {"PPM", "P6", decode_ppm},      {"PCX", "\x0a", decode_pcx},
};

static bool decode(decoder *in) {
    /* A TGA may begin with PCX's one byte of signature; a PCX's third byte is 1, as few TGAs' is. */
    bool is_pcx = byte_at(in, 0) == 0x0a && byte_at(in, 1) != 1 && byte_at(in, 2) == 1;
    if (is_tga(in) && !is_pcx) {
        in->format = "TGA";
        return decode_tga(in);
    }
    for (size_t i = 0; i < DIO_COUNT(formats); i++) {
        size_t length = strlen(formats[i].signature);
        if (in->size >= length && memcmp(in->data, formats[i].signature, length) == 0) {
            in->format = formats[i].name;
            return formats[i].decode(in);
        }
    }
    return dio_error(in->report, in->place, "this is not a TGA, PCX, BMP, PNG, JPEG or PPM picture");
}

bool dio_image_decode(const void *data, size_t size, const char *name, dio_image *image, dio_report *report) {
    *image = (dio_image){0};
    if (decode(&(decoder){data, size, .image = image, .place = DIO_IN_FILE(name), .report = report}))
        return true;
    free(image->pixels);
    *image = (dio_image){0};
    return false;
}

bool dio_image_read(dio_files *files, const dio_file *file, dio_image *image, dio_report *report) {
    dio_bytes bytes;
    bool ok = dio_files_read(files, file, &bytes, report) &&
              dio_image_decode(bytes.data, bytes.size, file->name, image, report);
    free(bytes.data);
    return ok;
}
