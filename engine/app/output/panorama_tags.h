/* panorama_tags.h: the metadata by which viewers know an equirectangular panorama. */
#pragma once
#include "files/files.h"

/* Each adds Photo Sphere XMP to a file that we have just encoded. */
void dio_tag_panorama_png(dio_bytes *png, int width, int height);
void dio_tag_panorama_jpeg(dio_bytes *jpeg, int width, int height);
/* Adds Spherical Video XML to a file that has one track, and its index last. ffmpeg reads that, and writes
 * each container's own form of it when it copies the track. False if the file cannot be changed. */
bool dio_tag_panorama_mp4(const char *path);
