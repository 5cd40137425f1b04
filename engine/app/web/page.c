#include "app/web/page.h"

#include "base/embed.h"
#include "files/output.h"

#include <string.h>

DIO_EMBED(viewer_markup, "app/web/viewer.html");
DIO_EMBED(viewer_style, "app/web/viewer.css");
DIO_EMBED(viewer_script, "app/web/viewer.js");

static void write_text(FILE *stream, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
}

static void write_source(FILE *stream, const char *type, dio_bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fprintf(stream, " src=\"data:%s;base64,", type);
    for (size_t at = 0; at < bytes.size; at += 3) {
        size_t count = DIO_MIN(bytes.size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes.data[at + i] << (16 - 8 * i);
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        fwrite(group, sizeof group, 1, stream);
    }
    fputc('"', stream);
}

static void write_stop(FILE *stream, const dio_page_stop *stop) {
    fprintf(stream,
            "<figure class=\"stop\" "
            "data-stop='{\"heading\":%.4f,\"pitch\":%.4f,\"plan\":%zu,\"x\":%.4f,\"y\":%.4f,"
            "\"markers\":[",
            stop->heading, stop->pitch, stop->plan, stop->on_plan.x, stop->on_plan.y);
    DIO_EACH (marker, stop->markers)
        fprintf(stream, "%s{\"stop\":%zu,\"yaw\":%.4f,\"pitch\":%.4f,\"hidden\":%s}",
                marker == stop->markers.items ? "" : ",", marker->stop, marker->bearing.yaw,
                marker->bearing.pitch, marker->is_hidden ? "true" : "false");
    fputs("]}'><figcaption>", stream);
    write_text(stream, stop->name);
    fputs("</figcaption><img alt=\"\"", stream);
    write_source(stream, "image/jpeg", stop->panorama);
    fputs("></figure>\n", stream);
}

static void write_page(FILE *stream, const dio_page *page) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1, viewport-fit=cover\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
          "media-src data: blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n<title>",
          stream);
    write_text(stream, page->title);
    fprintf(stream, "</title>\n<style>\n%s</style>\n%s<main>\n", viewer_style, viewer_markup);
    DIO_EACH (stop, page->stops)
        write_stop(stream, stop);
    DIO_EACH (plan, page->plans) {
        fputs("<img class=\"plan\" alt=\"Floor plan\"", stream);
        write_source(stream, "image/jpeg", *plan);
        fputs(">\n", stream);
    }
    if (page->film.size) {
        fputs("<video controls playsinline preload=\"none\"", stream);
        write_source(stream, "video/mp4", page->film);
        fputs("></video>\n", stream);
    }
    fprintf(stream, "</main>\n<script>\n%s</script>\n</html>\n", viewer_script);
}

bool dio_page_save(const dio_page *page, const char *path, dio_report *report) {
    dio_output *output = dio_output_open(path, report);
    if (output)
        write_page(dio_output_stream(output), page);
    return output && dio_output_commit(output, report);
}

void dio_page_free(dio_page *page) {
    DIO_EACH (stop, page->stops) {
        free(stop->name);
        free(stop->panorama.data);
        DIO_FREE(stop->markers);
    }
    DIO_EACH (plan, page->plans)
        free(plan->data);
    DIO_FREE(page->stops);
    DIO_FREE(page->plans);
    free(page->film.data);
    free(page->title);
}
