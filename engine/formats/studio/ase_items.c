#include "formats/studio/ase_items.h"

#include "formats/common/words.h"

#include <string.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

static bool ends_keyword(char c) {
    static const bool ends[256] = {[0] = true,   ['*'] = true, ['{'] = true,  ['}'] = true,
                                   ['"'] = true, [' '] = true, ['\t'] = true, ['\n'] = true};
    return ends[(uint8_t)c];
}

/* Stops at the next keyword or brace, or at a quote that is not closed on its line. */
static const char *skip_arguments(const char *at) {
    for (at += strcspn(at, "*{}\""); *at == '"'; at += strcspn(at, "*{}\"")) {
        const char *close = at + 1 + strcspn(at + 1, "\"\n");
        if (*close != '"')
            break;
        at = close + 1;
    }
    return at;
}

static bool is_mesh_list(const dio_ase_item *item) {
    static const char *const lists[] = {"MESH_VERTEX_LIST", "MESH_FACE_LIST", "MESH_TVERTLIST",
                                        "MESH_TFACELIST",   "MESH_CVERTLIST", "MESH_CFACELIST",
                                        "MESH_NORMALS"};
    for (size_t i = 0; item->has_block && i < DIO_COUNT(lists); i++)
        if (dio_ase_is(item, lists[i]))
            return true;
    return false;
}

/* Reads an item, but not its block. Returns where it ends. */
static const char *read_item(const char *star, dio_ase_item *item) {
    const char *arguments = star + 1;
    while (!ends_keyword(*arguments))
        arguments++;
    *item = (dio_ase_item){star + 1, arguments, (uint32_t)(arguments - star - 1), .span = 1};
    const char *next = skip_arguments(item->arguments), *end = next;
    while (end > item->arguments && is_blank(end[-1]))
        end--;
    item->arguments_length = (uint32_t)(end - item->arguments);
    item->has_block = *next == '{';
    return next + item->has_block;
}

dio_ase_item *dio_ase_parse(dio_load *load, const dio_source *source) {
    enum { DEEPEST = 64 };
    DIO_ARRAY(dio_ase_item) items = {0};
    DIO_ARENA_PUSH(load->arena, items, (dio_ase_item){.keyword = source->data});
    size_t open[DEEPEST] = {0}, depth = 0;
    const char *at = source->data, *fault = NULL;
    while (!fault && (*at == '*' || *(at = skip_arguments(at)))) {
        if (*at == '*') {
            dio_ase_item item;
            at = read_item(at, &item);
            const char *close = is_mesh_list(&item) ? strchr(at, '}') : NULL;
            if (close && !memchr(at, '{', (size_t)(close - at))) {
                item.arguments_length = (uint32_t)(close - item.arguments);
                item.has_block = false;
                at = close + 1;
            }
            DIO_ARENA_PUSH(load->arena, items, item);
            if (item.has_block && (close || depth + 1 == DEEPEST))
                fault = close ? "this list is not closed" : "blocks are nested more than 64 deep";
            else if (item.has_block)
                open[++depth] = items.count - 1;
        } else if (*at == '}' && depth) {
            items.items[open[depth]].span = (uint32_t)(items.count - open[depth]);
            depth--;
            at++;
        } else {
            fault = *at == '"' ? "this quote is not closed" : "this brace belongs to no keyword";
        }
    }
    if (!fault && (depth || (items.count > 1 && at[-1] != '\n' && at[-1] != '}' &&
                             !DIO_LAST(items).arguments_length))) {
        fault = "cut short: the file ends inside this item";
        at = (depth ? items.items[open[depth]] : DIO_LAST(items)).keyword - 1;
    }
    items.items[0].span = (uint32_t)items.count;
    if (fault)
        dio_error(load->report, dio_place_in(source, at), "%s", fault);
    return fault ? NULL : items.items;
}

const dio_ase_item *dio_ase_find(const dio_ase_item *parent, const char *keyword) {
    if (parent)
        DIO_ASE_EACH (child, parent)
            if (dio_ase_is(child, keyword))
                return child;
    return NULL;
}

/* Most of a mesh's numbers are whole, and quick to read. The rest have a comma in some locales. */
static const char *scan_number(const char *start, double *number) {
    const char *at = start;
    uint32_t whole = 0;
    for (; dio_is_digit(*at); at++)
        whole = 10 * whole + (uint32_t)(*at - '0');
    *number = whole;
    return at > start && at - start < 10 && (is_blank(*at) || *at == ':')
               ? at
               : dio_scan_number(start, true, number);
}

int dio_ase_numbers(const dio_ase_item *item, double *numbers, int most) {
    int count = 0;
    if (!item)
        return 0;
    const char *end = item->arguments + item->arguments_length;
    for (const char *at = item->arguments; count < most && at < end; at++) {
        while (is_blank(*at))
            at++;
        if (at >= end)
            break;
        double number;
        const char *after = *at < 'A' ? scan_number(at, &number) : NULL;
        if (after && (after >= end || is_blank(*after) || *after == ':'))
            numbers[count++] = number;
        for (at = after ? after : at; at < end && !is_blank(*at) && *at != ':';)
            at++;
    }
    return count;
}

double dio_ase_number(const dio_ase_item *item, double absent) {
    dio_ase_numbers(item, &absent, 1);
    return absent;
}

char *dio_ase_string(dio_arena *arena, const dio_ase_item *item) {
    const char *quote = item ? memchr(item->arguments, '"', item->arguments_length) : NULL;
    return quote ? dio_arena_format(arena, "%.*s", (int)strcspn(quote + 1, "\""), quote + 1)
                 : dio_arena_string(arena, "");
}
