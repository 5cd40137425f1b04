#include "app/output/panorama_tags.h"

#include "platform/libc.h"

#include <libdeflate.h>
#include <string.h>

#define RDF "xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\""

static void put_big_endian(uint8_t *to, size_t value, int bytes) {
    for (int i = 0; i < bytes; i++)
        to[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
}

static uint64_t big_endian(const uint8_t *from, int bytes) {
    uint64_t value = 0;
    for (int i = 0; i < bytes; i++)
        value = value << 8 | from[i];
    return value;
}

/* Returns the gap. */
static uint8_t *open_gap(dio_bytes *bytes, size_t at, size_t size) {
    bytes->data = dio_reallocate(bytes->data, bytes->size + size, 1);
    memmove(bytes->data + at + size, bytes->data + at, bytes->size - at);
    bytes->size += size;
    return bytes->data + at;
}

/* Pictures */

static char *photo_sphere_xmp(int width, int height) {
    return dio_format(
        "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>"
        "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF " RDF ">"
        "<rdf:Description rdf:about=\"\" xmlns:GPano=\"http://ns.google.com/photos/1.0/panorama/\""
        " GPano:ProjectionType=\"equirectangular\" GPano:UsePanoramaViewer=\"True\""
        " GPano:FullPanoWidthPixels=\"%d\" GPano:FullPanoHeightPixels=\"%d\""
        " GPano:CroppedAreaImageWidthPixels=\"%d\" GPano:CroppedAreaImageHeightPixels=\"%d\""
        " GPano:CroppedAreaLeftPixels=\"0\" GPano:CroppedAreaTopPixels=\"0\"/>"
        "</rdf:RDF></x:xmpmeta><?xpacket end=\"r\"?>",
        width, height, width, height);
}

void dio_tag_panorama_png(dio_bytes *png, int width, int height) {
    enum { AFTER_HEADER = 33 };
    static const char start[] = "iTXtXML:com.adobe.xmp\0\0\0\0"; /* not compressed, and in no language */
    char *xmp = photo_sphere_xmp(width, height);
    size_t size = sizeof start + strlen(xmp);
    uint8_t *chunk = open_gap(png, AFTER_HEADER, 4 + size + 4);
    put_big_endian(chunk, size - 4, 4);
    dio_mempcpy(dio_mempcpy(chunk + 4, start, sizeof start), xmp, strlen(xmp));
    put_big_endian(chunk + 4 + size, libdeflate_crc32(0, chunk + 4, size), 4);
    free(xmp);
}

void dio_tag_panorama_jpeg(dio_bytes *jpeg, int width, int height) {
    enum { APP1 = 0xffe1 };
    static const char start[] = "http://ns.adobe.com/xap/1.0/";
    char *xmp = photo_sphere_xmp(width, height);
    size_t after_jfif = 4 + big_endian(jpeg->data + 4, 2), size = 2 + sizeof start + strlen(xmp);
    uint8_t *segment = open_gap(jpeg, after_jfif, 2 + size);
    put_big_endian(segment, APP1, 2);
    put_big_endian(segment + 2, size, 2);
    dio_mempcpy(dio_mempcpy(segment + 4, start, sizeof start), xmp, strlen(xmp));
    free(xmp);
}

/* Video */

static const char spherical_box[] =
    "uuid\xff\xcc\x82\x63\xf8\x55\x4a\x93\x88\x14\x58\x7a\x02\x52\x1f\xdd"
    "<?xml version=\"1.0\"?><rdf:SphericalVideo " RDF
    " xmlns:GSpherical=\"http://ns.google.com/videos/1.0/spherical/\">"
    "<GSpherical:Spherical>true</GSpherical:Spherical><GSpherical:Stitched>true</GSpherical:Stitched>"
    "<GSpherical:StitchingSoftware>Diorama</GSpherical:StitchingSoftware>"
    "<GSpherical:ProjectionType>equirectangular</GSpherical:ProjectionType></rdf:SphericalVideo>";

enum { BOX_HEADER = 8 };

/* Leaves the file at the start of the next box of this type, and returns its size; or 0. */
static size_t find_box(FILE *file, const char *type) {
    for (uint8_t header[2 * BOX_HEADER]; fread(header, sizeof header, 1, file);) {
        uint64_t size =
            big_endian(header, 4) == 1 ? big_endian(header + BOX_HEADER, 8) : big_endian(header, 4);
        bool is_found = memcmp(header + 4, type, 4) == 0;
        if (size < BOX_HEADER || fseeko(file, (off_t)(is_found ? 0 : size) - (off_t)sizeof header, SEEK_CUR))
            break;
        if (is_found)
            return size;
    }
    return 0;
}

/* The index is last, so it can grow without moving any frame. */
static bool add_to_track(FILE *file) {
    dio_bytes index = {.size = find_box(file, "moov")};
    off_t index_at = ftello(file);
    size_t track_size = index.size && !fseeko(file, BOX_HEADER, SEEK_CUR) ? find_box(file, "trak") : 0;
    size_t track_at = (size_t)(ftello(file) - index_at), added = 4 + sizeof spherical_box - 1;
    index.data = DIO_NEW(uint8_t, index.size);
    bool is_good = track_size && track_at + track_size <= index.size && !fseeko(file, index_at, SEEK_SET) &&
                   fread(index.data, index.size, 1, file);
    if (is_good) {
        uint8_t *box = open_gap(&index, track_at + track_size, added);
        put_big_endian(box, added, 4);
        memcpy(box + 4, spherical_box, added - 4);
        put_big_endian(index.data, index.size, 4);
        put_big_endian(index.data + track_at, track_size + added, 4);
        is_good = !fseeko(file, index_at, SEEK_SET) && fwrite(index.data, index.size, 1, file);
    }
    free(index.data);
    return is_good;
}

bool dio_tag_panorama_mp4(const char *path) {
    FILE *file = fopen(path, "r+b");
    if (!file)
        return false;
    bool is_good = add_to_track(file);
    return fclose(file) == 0 && is_good;
}
