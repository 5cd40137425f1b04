#include "formats/quake3/bsp_scripts.h"

#include "base/sort.h"
#include "formats/common/cursor.h"
#include "formats/quake3/bsp_words.h"
#include "platform/libc.h"

#include <string.h>
#include <strings.h>

typedef struct parser {
    dio_bsp_words words;
    dio_bsp_images *images;
    dio_bsp_recipe *recipe;
    dio_bsp_stage stage;
    bool is_detail, alpha_given;
    const char *frame_names; /* where the stage's are written */
} parser;

typedef struct keyword {
    const char *word;
    int value;
} keyword;

/* The value of the word just read. The list ends with a NULL word, whose value is the default. */
static int meaning(const parser *p, const keyword *keywords) {
    while (keywords->word && !dio_bsp_word_is(&p->words, keywords->word))
        keywords++;
    return keywords->value;
}

static bool word_is(const parser *p, const char *word) {
    return dio_bsp_word_is(&p->words, word);
}

static bool next_argument(parser *p) {
    return dio_bsp_next_argument(&p->words);
}

static float next_number(parser *p) {
    return dio_bsp_next_number(&p->words);
}

static dio_wave read_wave_numbers(parser *p, dio_wave_shape shape) {
    dio_wave wave = {.shape = shape};
    wave.base = next_number(p);
    wave.amplitude = next_number(p);
    wave.phase = next_number(p);
    wave.frequency = next_number(p);
    return wave;
}

static dio_wave read_wave(parser *p) {
    static const keyword shapes[] = {
        {"triangle", DIO_WAVE_TRIANGLE}, {"square", DIO_WAVE_SQUARE},
        {"sawtooth", DIO_WAVE_SAWTOOTH}, {"inversesawtooth", DIO_WAVE_INVERSE_SAWTOOTH},
        {"noise", DIO_WAVE_NOISE},       {NULL, DIO_WAVE_SINE},
    };
    next_argument(p);
    return read_wave_numbers(p, meaning(p, shapes));
}

/* A stage's directives */

static void read_map(parser *p) {
    const char *name = p->words.at;
    next_argument(p);
    if (word_is(p, "$lightmap"))
        p->stage.layer.mapping = DIO_MAPPING_LIGHTMAP;
    p->frame_names = p->words.word[0] == '$' || word_is(p, "*white") ? NULL : name;
    p->stage.motion.frame_count = p->frame_names && p->words.word[0];
}

static void read_clamp_map(parser *p) {
    p->stage.layer.clamp = true;
    read_map(p);
}

static void read_anim_map(parser *p) {
    dio_layer_motion *motion = &p->stage.motion;
    motion->frames_per_second = next_number(p);
    p->frame_names = p->words.at;
    for (motion->frame_count = 0; motion->frame_count < DIO_MAX_LAYER_FRAMES && next_argument(p);)
        motion->frame_count++;
}

static void set_blend(dio_layer *layer, dio_factor source, dio_factor destination) {
    layer->source = source;
    layer->destination = destination;
}

static void read_blend(parser *p) {
    static const keyword factors[] = {
        {"GL_ZERO", DIO_FACTOR_ZERO},
        {"GL_ONE_MINUS_DST_ALPHA", DIO_FACTOR_ZERO},
        {"GL_SRC_COLOR", DIO_FACTOR_SOURCE},
        {"GL_ONE_MINUS_SRC_COLOR", DIO_FACTOR_ONE_MINUS_SOURCE},
        {"GL_SRC_ALPHA", DIO_FACTOR_SOURCE_ALPHA},
        {"GL_ONE_MINUS_SRC_ALPHA", DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA},
        {"GL_DST_COLOR", DIO_FACTOR_DESTINATION},
        {"GL_ONE_MINUS_DST_COLOR", DIO_FACTOR_ONE_MINUS_DESTINATION},
        {NULL, DIO_FACTOR_ONE},
    };
    dio_layer *layer = &p->stage.layer;
    next_argument(p);
    if (word_is(p, "add")) {
        set_blend(layer, DIO_FACTOR_ONE, DIO_FACTOR_ONE);
    } else if (word_is(p, "filter")) {
        set_blend(layer, DIO_FACTOR_DESTINATION, DIO_FACTOR_ZERO);
    } else if (word_is(p, "blend")) {
        set_blend(layer, DIO_FACTOR_SOURCE_ALPHA, DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    } else {
        dio_factor source = meaning(p, factors);
        if (next_argument(p))
            set_blend(layer, source, meaning(p, factors));
    }
}

static dio_corner_use corner_use(const parser *p) {
    static const keyword uses[] = {
        {"vertex", DIO_CORNERS_MULTIPLY},
        {"exactVertex", DIO_CORNERS_MULTIPLY},
        {"lightingDiffuse", DIO_CORNERS_MULTIPLY},
        {"oneMinusVertex", DIO_CORNERS_INVERSE},
        {NULL, DIO_CORNERS_UNUSED},
    };
    return meaning(p, uses);
}

static void read_colour(parser *p) {
    dio_layer *layer = &p->stage.layer;
    next_argument(p);
    layer->corner_colour = corner_use(p);
    if (word_is(p, "vertex") && !p->alpha_given)
        layer->corner_alpha = DIO_CORNERS_MULTIPLY;
    else if (word_is(p, "wave"))
        p->stage.motion.brightness = read_wave(p);
    else if (word_is(p, "const"))
        layer->colour = (layer->colour & DIO_BLACK) | dio_pixel_from(dio_bsp_next_vector(&p->words), 0);
}

static void read_alpha(parser *p) {
    dio_layer *layer = &p->stage.layer;
    next_argument(p);
    p->alpha_given = true;
    layer->corner_alpha = corner_use(p);
    if (word_is(p, "wave"))
        p->stage.motion.alpha = read_wave(p);
    else if (word_is(p, "const"))
        layer->colour = dio_pixel_from(dio_pixel_colour(layer->colour), next_number(p));
    else if (word_is(p, "lightingSpecular"))
        layer->corner_alpha = DIO_CORNERS_HIGHLIGHT;
    else if (word_is(p, "portal")) {
        float range = next_number(p);
        layer->corner_alpha = DIO_CORNERS_DISTANCE;
        p->recipe->portal_range = range > 0 ? range : 256;
    }
}

static void read_alpha_test(parser *p) {
    static const keyword least[] = {{"GT0", 1}, {"GE128", 128}, {NULL, 0}};
    next_argument(p);
    p->stage.layer.least_alpha = (uint8_t)meaning(p, least);
    p->stage.layer.greatest_alpha = word_is(p, "LT128") ? 127 : 255;
}

static void read_mapping(parser *p) {
    next_argument(p);
    if (word_is(p, "environment") && p->stage.layer.mapping != DIO_MAPPING_LIGHTMAP)
        p->stage.layer.mapping = DIO_MAPPING_ENVIRONMENT;
}

static dio_uv_step read_step_numbers(parser *p, dio_uv_step_kind kind, const int *places, int count) {
    dio_uv_step step = {.kind = kind};
    for (int i = 0; i < count; i++)
        step.numbers[places[i]] = next_number(p);
    return step;
}

static void read_uv_step(parser *p) {
    dio_uv_step step;
    next_argument(p);
    if (word_is(p, "scale"))
        step = read_step_numbers(p, DIO_UV_MATRIX, (int[]){0, 4}, 2);
    else if (word_is(p, "transform"))
        step = read_step_numbers(p, DIO_UV_MATRIX, (int[]){0, 3, 1, 4, 2, 5}, 6);
    else if (word_is(p, "scroll"))
        step = read_step_numbers(p, DIO_UV_SCROLL, (int[]){0, 1}, 2);
    else if (word_is(p, "rotate"))
        step = read_step_numbers(p, DIO_UV_ROTATE, (int[]){0}, 1);
    else if (word_is(p, "stretch"))
        step = (dio_uv_step){.kind = DIO_UV_STRETCH, .wave = read_wave(p)};
    else if (word_is(p, "turb"))
        step = (dio_uv_step){.kind = DIO_UV_RIPPLE, .wave = read_wave_numbers(p, DIO_WAVE_SINE)};
    else
        return;
    dio_layer_motion *motion = &p->stage.motion;
    if (motion->step_count < DIO_MAX_LAYER_STEPS)
        motion->steps[motion->step_count++] = step;
}

static void read_depth_test(parser *p) {
    next_argument(p);
    p->stage.layer.only_where_kept = word_is(p, "equal");
}

static void read_depth_write(parser *p) {
    p->recipe->writes_depth |= p->recipe->stage_count == 0;
}

static void read_detail(parser *p) {
    p->is_detail = true;
}

/* A shader's directives */

static void read_cull(parser *p) {
    static const keyword sides[] = {
        {"none", DIO_WINDING_AUTO}, {"disable", DIO_WINDING_AUTO}, {"twosided", DIO_WINDING_AUTO},
        {"back", DIO_WINDING_CW},   {"backside", DIO_WINDING_CW},  {"backsided", DIO_WINDING_CW},
        {NULL, DIO_WINDING_CCW},
    };
    next_argument(p);
    p->recipe->winding = meaning(p, sides);
}

static void read_decal(parser *p) {
    p->recipe->is_decal = true;
}

static void read_sky(parser *p) {
    static const struct {
        const char *suffix;
        dio_bsp_turn turn;
    } faces[6] = {{"rt", DIO_BSP_UPRIGHT},      {"lf", DIO_BSP_UPRIGHT}, {"up", DIO_BSP_TURNED_LEFT},
                  {"dn", DIO_BSP_TURNED_RIGHT}, {"ft", DIO_BSP_UPRIGHT}, {"bk", DIO_BSP_UPRIGHT}};
    dio_bsp_recipe *recipe = p->recipe;
    recipe->is_sky = true;
    /* "full" and "half" are an older way of saying that there is no box. */
    recipe->has_sky_box = next_argument(p) && !word_is(p, "-") && !word_is(p, "full") && !word_is(p, "half");
    for (int i = 0; recipe->has_sky_box && i < 6; i++) {
        char *name = dio_format("%s_%s", p->words.word, faces[i].suffix);
        recipe->sky_box[i] = dio_bsp_want_image(p->images, name, faces[i].turn);
        free(name);
    }
    float height = next_number(p);
    recipe->cloud_height = height > 0 ? height : 512;
}

static void read_deform(parser *p) {
    dio_deform deform = {0};
    next_argument(p);
    if (word_is(p, "wave")) {
        float length = next_number(p);
        deform.vector = glms_vec3_scale(dio_vec3(1, 1, -1), fabsf(length) > 1e-6f ? 1 / length : 100);
        deform.wave = read_wave(p);
    } else if (word_is(p, "move")) {
        deform = (dio_deform){DIO_DEFORM_MOVE, .vector = dio_from_z_up(dio_bsp_next_vector(&p->words))};
        deform.wave = read_wave(p);
    } else if (word_is(p, "bulge")) {
        vec3s numbers = dio_bsp_next_vector(&p->words); /* radians to a u, height, and radians a second */
        deform =
            (dio_deform){DIO_DEFORM_BULGE,
                         dio_vec3(numbers.x / (2 * GLM_PIf), 0, 0),
                         {DIO_WAVE_SINE, .amplitude = numbers.y, .frequency = numbers.z / (2 * GLM_PIf)}};
    } else if (word_is(p, "autosprite") || word_is(p, "autosprite2")) {
        deform.kind = word_is(p, "autosprite") ? DIO_DEFORM_SPRITE : DIO_DEFORM_AXIAL_SPRITE;
    } else {
        return;
    }
    dio_deforms *deforms = &p->recipe->deforms;
    if (deforms->count < DIO_MAX_DEFORMS)
        deforms->items[deforms->count++] = deform;
}

static void read_fog(parser *p) {
    p->recipe->fog.colour = glms_vec3_clamp(dio_bsp_next_vector(&p->words), 0, 1);
    p->recipe->fog.distance = fmaxf(next_number(p), 1);
}

static void read_portal(parser *p) {
    p->recipe->is_portal = true;
}

static void read_sort(parser *p) {
    p->recipe->is_portal |= next_argument(p) && (word_is(p, "portal") || word_is(p, "1"));
}

static void skip_argument(parser *p) {
    next_argument(p);
}

/* Blocks */

typedef struct directive {
    const char *word;
    void (*read)(parser *p);
} directive;

static const directive stage_directives[] = {
    {"map", read_map},
    {"clampMap", read_clamp_map},
    {"animMap", read_anim_map},
    {"blendFunc", read_blend},
    {"rgbGen", read_colour},
    {"alphaGen", read_alpha},
    {"alphaFunc", read_alpha_test},
    {"tcGen", read_mapping},
    {"texGen", read_mapping},
    {"tcMod", read_uv_step},
    {"depthFunc", read_depth_test},
    {"depthWrite", read_depth_write},
    {"detail", read_detail},
    {NULL, NULL},
};

static void read_block(parser *p, const directive *directives) {
    while (dio_bsp_next_word(&p->words) && !dio_bsp_word_is_brace(&p->words, '}')) {
        const directive *known = directives;
        while (known->word && !word_is(p, known->word))
            known++;
        if (known->read)
            known->read(p);
        /* Directives may share a line, but the end of an unknown one cannot be told. */
        for (bool is_unknown = !known->read && !word_is(p, ")"); is_unknown && next_argument(p);) {
        }
    }
}

static dio_bsp_stage plain_stage(void) {
    return (dio_bsp_stage){.layer = {.colour = DIO_WHITE, .greatest_alpha = 255, .source = DIO_FACTOR_ONE}};
}

static dio_factor without_alpha(dio_factor factor) {
    if (factor == DIO_FACTOR_SOURCE_ALPHA)
        return DIO_FACTOR_ZERO;
    return factor == DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA ? DIO_FACTOR_ONE : factor;
}

/* Gives blends that mean the same one spelling, which lets more surfaces be seen to be plain. */
static void simplify_blend(dio_bsp_stage *stage) {
    dio_layer *layer = &stage->layer;
    if (layer->colour >> 24 == 0 && !stage->motion.alpha.shape)
        set_blend(layer, without_alpha(layer->source), without_alpha(layer->destination));
    if (layer->source == DIO_FACTOR_ZERO && layer->destination == DIO_FACTOR_SOURCE)
        set_blend(layer, DIO_FACTOR_DESTINATION, DIO_FACTOR_ZERO);
}

static void read_stage(parser *p) {
    dio_bsp_stage *stage = &p->stage;
    *stage = plain_stage();
    p->is_detail = p->alpha_given = false;
    read_block(p, stage_directives);
    simplify_blend(stage);

    dio_bsp_recipe *recipe = p->recipe;
    bool paints = stage->layer.source != DIO_FACTOR_ZERO || stage->layer.destination != DIO_FACTOR_ONE;
    if (p->is_detail || !paints || recipe->stage_count == DIO_MAX_LAYERS)
        return;
    /* Only now is it known that the images are needed. */
    dio_bsp_words names = {.at = p->frame_names};
    for (int i = 0; i < stage->motion.frame_count; i++) {
        dio_bsp_next_argument(&names);
        stage->frames[i] = dio_bsp_want_image(p->images, names.word, DIO_BSP_UPRIGHT);
    }
    recipe->stages[recipe->stage_count++] = *stage;
}

static const directive shader_directives[] = {
    {"{", read_stage},
    {"cull", read_cull},
    {"polygonOffset", read_decal},
    {"skyParms", read_sky},
    {"deformVertexes", read_deform},
    {"fogParms", read_fog},
    {"portal", read_portal},
    {"sort", read_sort},
    {"surfaceparm", skip_argument},
    {NULL, NULL},
};

static void light_an_image(dio_bsp_recipe *recipe, uint32_t image, bool has_lightmap) {
    dio_bsp_stage *picture = &recipe->stages[0], *light = &recipe->stages[1];
    *picture = *light = plain_stage();
    picture->frames[picture->motion.frame_count++] = image;
    picture->layer.corner_colour = has_lightmap ? DIO_CORNERS_UNUSED : DIO_CORNERS_MULTIPLY;
    light->layer.mapping = DIO_MAPPING_LIGHTMAP;
    set_blend(&light->layer, DIO_FACTOR_DESTINATION, DIO_FACTOR_ZERO);
    recipe->stage_count = has_lightmap ? 2 : 1;
}

/* Names are compared without their case or an extension. */
static char *key_for(const char *name) {
    char *key = dio_string_copy(name), *dot = strrchr(key, '.');
    if (dot && !strchr(dot, '/'))
        *dot = 0;
    dio_bsp_lower_case(key);
    return key;
}

dio_bsp_recipe dio_bsp_recipe_for(const dio_bsp_scripts *scripts, const char *name, bool has_lightmap,
                                  dio_bsp_images *images) {
    dio_bsp_recipe recipe = {.winding = DIO_WINDING_CCW};
    char *key = key_for(name);
    uint32_t number = dio_names_get(&scripts->numbers, key);
    free(key);
    if (number == DIO_NOT_FOUND) {
        light_an_image(&recipe, dio_bsp_want_image(images, name, DIO_BSP_UPRIGHT), has_lightmap);
    } else {
        parser p = {.words.at = scripts->bodies.items[number], .images = images, .recipe = &recipe};
        read_block(&p, shader_directives);
    }
    return recipe;
}

dio_fog_volume dio_bsp_fog_for(const dio_bsp_scripts *scripts, const char *name) {
    dio_bsp_images unused = {0};
    dio_fog_volume fog = dio_bsp_recipe_for(scripts, name, false, &unused).fog;
    dio_bsp_images_free(&unused);
    return fog;
}

static int compare_precedence(const void *left, const void *right, void *files) {
    const dio_file *a = *(const dio_file *const *)left, *b = *(const dio_file *const *)right;
    size_t depth_a = dio_files_depth(files, a), depth_b = dio_files_depth(files, b);
    return depth_a != depth_b ? (depth_a > depth_b ? -1 : 1) : strcasecmp(b->path, a->path);
}

static void index_text(dio_bsp_scripts *scripts, const char *text) {
    dio_bsp_words words = {.at = text};
    char *key = NULL;
    for (int depth = 0; dio_bsp_next_word(&words);) {
        if (dio_bsp_word_is_brace(&words, '{')) {
            if (depth++ == 0 && key && dio_names_get(&scripts->numbers, key) == DIO_NOT_FOUND) {
                dio_names_set(&scripts->numbers, key, (uint32_t)scripts->bodies.count);
                DIO_PUSH(scripts->bodies, words.at);
            }
        } else if (dio_bsp_word_is_brace(&words, '}')) {
            depth -= depth > 0;
        } else if (depth == 0) {
            free(key);
            key = key_for(words.word);
        }
    }
    free(key);
}

dio_bsp_scripts dio_bsp_scripts_read(dio_files *files, dio_report *report) {
    dio_bsp_scripts scripts = {0};
    dio_file_list list = dio_files_list(files, "scripts", "shader");
    if (list.count)
        dio_stable_sort_with((void *)list.items, list.count, sizeof(const dio_file *), compare_precedence,
                             files);
    DIO_EACH (file, list) {
        /* Most scripts are no business of this map's, so a bad one must not stop it. */
        dio_report faults = {0};
        /* Asking by name is what tells a cache that the map depends on it. */
        char *text = dio_files_read_text(files, dio_files_find(files, NULL, (*file)->path), NULL, &faults);
        if (text) {
            DIO_PUSH(scripts.texts, text);
            index_text(&scripts, text);
        }
        DIO_EACH (fault, faults.diagnostics)
            dio_warning(report, DIO_IN_FILE((*file)->name), "%s", fault->message);
        dio_report_clear(&faults);
    }
    DIO_FREE(list);
    return scripts;
}

void dio_bsp_scripts_free(dio_bsp_scripts *scripts) {
    DIO_EACH (text, scripts->texts)
        free(*text);
    DIO_FREE(scripts->texts);
    DIO_FREE(scripts->bodies);
    dio_names_free(&scripts->numbers);
}
