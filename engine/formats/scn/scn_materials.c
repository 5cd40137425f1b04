/* What a material's name stands for: a placed scene's own, else the main scene's, else the kit's. */
#include "formats/kit/kit.h"
#include "formats/scn/scn_reader.h"

#include <string.h>

char *dio_scn_material_key(const dio_scn_declarations *declarations, const char *name) {
    return dio_format("%s%s", declarations->prefix, name);
}

static const dio_surface *declared(const dio_scn *scn, const dio_scn_declarations *declarations,
                                   const char *name) {
    char *key = dio_scn_material_key(declarations, name);
    const dio_surface *material = dio_scene_material(scn->scene, key);
    free(key);
    return material;
}

/* Only the lines of the one that is wanted are read, so that the maps of the rest cost nothing. */
static const dio_surface *from_kit(dio_scn *scn, dio_nearest *nearest) {
    dio_scn_source *source = dio_scn_placed_source(scn, dio_kit_find("materials.scn"), NULL);
    const char *name = nearest->word;
    const dio_surface *known = declared(scn, source->declarations, name);
    if (known)
        return known;
    dio_report discarded = {0};
    dio_scn_pass pass = dio_scn_begin_pass(scn, source, source->file->contents, NULL, &discarded);
    for (bool is_wanted = false; dio_next_command(&pass.tokens);) {
        if (dio_command_is(&pass.tokens, "material")) {
            is_wanted = strcmp(dio_peek_word(&pass.tokens), name) == 0;
            dio_nearest_offer(nearest, dio_names_set(scn->kit_materials, dio_peek_word(&pass.tokens), 0));
        }
        if (is_wanted)
            dio_scn_prescan_line(&pass);
    }
    dio_scn_end_subject(&pass);
    dio_tokenizer_close(&pass.tokens);
    dio_report_clear(&discarded);
    return declared(scn, source->declarations, name);
}

static void offer_declared(const dio_scn *scn, const dio_scn_declarations *declarations,
                           dio_nearest *nearest) {
    char *key = dio_scn_material_key(declarations, nearest->word);
    const char *match = dio_scene_nearest_material(scn->scene, key);
    size_t prefix = strlen(declarations->prefix);
    if (match && strncmp(match, key, prefix) == 0)
        dio_nearest_offer(nearest, match + prefix);
    free(key);
}

static const dio_surface *find(dio_scn *scn, const dio_scn_declarations *declarations, dio_nearest *nearest,
                               bool *is_kits) {
    const dio_scn_declarations *top = scn->declaration_sets.items[0];
    const dio_surface *material = declared(scn, declarations, nearest->word);
    if (!material)
        material = declared(scn, top, nearest->word);
    *is_kits = !material;
    if (!material)
        material = from_kit(scn, nearest);
    if (!material) {
        offer_declared(scn, declarations, nearest);
        offer_declared(scn, top, nearest);
    }
    return material;
}

const dio_surface *dio_scn_material(dio_scn *scn, dio_nearest *nearest) {
    bool is_kits;
    return find(scn, scn->declaration_sets.items[0], nearest, &is_kits);
}

static bool is_subjects_own(const dio_scn_pass *pass, const char *name) {
    const char *key = pass->subject.material;
    return key && strcmp(key + strlen(pass->source->declarations->prefix), name) == 0;
}

const dio_surface *dio_scn_take_material(dio_scn_pass *pass) {
    dio_nearest nearest = {.word = dio_take_word(&pass->tokens, "the name of a material")};
    if (!nearest.word)
        return NULL;
    /* `material brick` may start from the kit's. */
    bool is_kits = is_subjects_own(pass, nearest.word);
    const dio_surface *material = is_kits ? from_kit(pass->scn, &nearest) : NULL;
    if (!material)
        material = find(pass->scn, pass->source->declarations, &nearest, &is_kits);

    char line[16];
    snprintf(line, sizeof line, "%d", pass->tokens.place.line);
    if (!pass->destination && is_kits)
        dio_names_set(pass->source->early_uses, line, 0);
    if (!material)
        dio_unknown_word(&pass->tokens, "material", nearest);
    else if (!is_kits && dio_names_get(pass->source->early_uses, line) != DIO_NOT_FOUND)
        dio_field_error(&pass->tokens, "a material can only use one that is above it; move '%s' up",
                        nearest.word);
    else
        return material;
    return NULL;
}
