/* Sounds, and the voices that play them. builtin/sounds.lua gives each voice a task. */
#include "audio/soundtrack.h"
#include "script/api/scene/nodes.h"
#include "script/host/limits.h"
#include "script/host/loading.h"

static const dio_lua_class sound_class, voice_class;

static dio_sound *check_sound(lua_State *L) {
    return *(dio_sound **)dio_lua_check(L, 1, &sound_class);
}

static dio_voice *check_voice(lua_State *L) {
    return *(dio_voice **)dio_lua_check(L, 1, &voice_class);
}

static int collect_sound(lua_State *L) {
    dio_sound_release(check_sound(L));
    return 0;
}

static int collect_voice(lua_State *L) {
    dio_voice_release(check_voice(L));
    return 0;
}

static const dio_lua_class sound_class = {.name = "Sound",
                                          .metamethods = (const luaL_Reg[]){{"__gc", collect_sound}, {0}},
                                          .advice = "; what sound:play() returns can be changed and stopped"},
                           voice_class = {.name = "Voice",
                                          .metamethods = (const luaL_Reg[]){{"__gc", collect_voice}, {0}}};

/* Sounds */

static int load_sound(lua_State *L) {
    lua_settop(L, 1);
    dio_sound **sound = dio_lua_new(L, &sound_class, sizeof(dio_sound *));
    const dio_script_loader *loader = &dio_lua_setup(L)->loader;
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, 1, &report);
    *sound = loader->sound(loader->context, &request);
    dio_lua_finish_request(L, &request, *sound);
    return 1;
}

static dio_pcm check_format(lua_State *L, int options) {
    dio_lua_check_options(L, options, (const char *const[]){"rate", "channels", NULL});
    dio_pcm pcm = {.channels = 1, .rate = DIO_SAMPLE_RATE};
    if (dio_lua_option(L, options, "rate"))
        pcm.rate = dio_lua_check_integer(L, -1, "the rate", DIO_MIN_SAMPLE_RATE, DIO_MAX_SAMPLE_RATE);
    if (dio_lua_option(L, options, "channels"))
        pcm.channels = dio_lua_check_integer(L, -1, "channels", 1, 2);
    return pcm;
}

static dio_pcm check_list(lua_State *L) {
    dio_pcm pcm = check_format(L, 2);
    pcm.count = lua_rawlen(L, 1) / (size_t)pcm.channels;
    if (lua_rawlen(L, 1) % (size_t)pcm.channels)
        dio_lua_error(L, "a stereo sound needs an even number of samples: left, right, left, right");
    float *values = lua_newuserdatauv(L, lua_rawlen(L, 1) * sizeof *values, 0);
    for (size_t i = 0; i < pcm.count * (size_t)pcm.channels; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        values[i] = (float)dio_lua_check_number(L, -1, "a sample");
        lua_pop(L, 1);
    }
    pcm.values = values;
    return pcm;
}

static dio_pcm sample_function(lua_State *L) {
    double seconds = dio_lua_check_range(L, 1, "the length in seconds", 0, DIO_MAX_SOUND_SECONDS);
    if (!lua_isfunction(L, 2))
        dio_lua_mismatch(L, 2, "what follows the length", "a function of the time");
    dio_pcm pcm = check_format(L, 3);
    pcm.count = (size_t)llround(seconds * pcm.rate);
    size_t bytes = pcm.count * (size_t)pcm.channels * sizeof(float);
    dio_lua_check_room(L, bytes);
    float *values = lua_newuserdatauv(L, bytes, 0);
    pcm.values = values;
    for (size_t i = 0; i < pcm.count; i++) {
        dio_lua_check_time(L);
        lua_pushvalue(L, 2);
        lua_pushnumber(L, (double)i / pcm.rate);
        lua_call(L, 1, 2);
        if (pcm.channels == 1 && !lua_isnil(L, -1))
            dio_lua_error(L, "the function returns two samples: add { channels = 2 } after it");
        for (int channel = 0; channel < pcm.channels; channel++)
            *values++ = (float)dio_lua_check_number(L, channel - 2, "the sample that the function returns");
        lua_pop(L, 2);
    }
    return pcm;
}

/* diorama.sound(name), diorama.sound(samples [, format]) or diorama.sound(seconds, function [, format]) */
static int create(lua_State *L) {
    if (lua_type(L, 1) != LUA_TNUMBER && !lua_istable(L, 1))
        return load_sound(L);
    lua_settop(L, 3);
    dio_pcm pcm = lua_istable(L, 1) ? check_list(L) : sample_function(L);
    dio_sound **sound = dio_lua_new(L, &sound_class, sizeof(dio_sound *));
    dio_report report = {0};
    *sound = dio_sound_create(pcm, (dio_place){0}, &report);
    if (*sound)
        return 1;
    char *message = dio_string_copy(report.diagnostics.items[0].message);
    dio_report_clear(&report);
    dio_lua_raise_owned(L, message);
}

static void get_duration(lua_State *L, const dio_lua_field *field) {
    lua_pushnumber(L, check_sound(L)->seconds);
}

/* Voices */

static float check_volume(lua_State *L, int index) {
    return (float)dio_lua_check_range(L, index, "the volume", 0, DIO_MAX_VOLUME);
}

static float check_range(lua_State *L, int index) {
    return (float)dio_lua_check_positive(L, index, "the range");
}

static void note_level(lua_State *L, dio_voice *voice) {
    if (!dio_node_is_none(voice->node))
        dio_lua_pose_all(L);
    dio_voice_note_level(voice, dio_lua_scene(L), dio_lua_time(L));
}

/* core.start_voice(sound, options): the voice, whether it loops, and whether a video may end before it. */
static int start_voice(lua_State *L) {
    dio_sound *sound = check_sound(L);
    lua_settop(L, 2);
    dio_lua_check_options(L, 2, (const char *const[]){"volume", "loop", "node", "range", "background", NULL});
    float volume = dio_lua_option(L, 2, "volume") ? check_volume(L, -1) : 1;
    dio_node node = dio_lua_option(L, 2, "node") ? dio_lua_check_node(L, lua_gettop(L)) : DIO_NO_NODE;
    bool has_range = dio_lua_option(L, 2, "range");
    float range = has_range ? check_range(L, -1) : DIO_USUAL_SOUND_RANGE;
    if (has_range && dio_node_is_none(node))
        dio_lua_error(L, "a range needs a node for the sound to come from");
    bool loops = dio_lua_flag_option(L, 2, "loop", false);
    bool is_background = dio_lua_flag_option(L, 2, "background", loops);

    dio_voice **owner = dio_lua_new(L, &voice_class, sizeof(dio_voice *));
    dio_voice *voice = dio_soundtrack_play(dio_lua_setup(L)->soundtrack, sound, dio_lua_time(L), loops);
    if (!voice)
        dio_lua_error(L, "no more than %d sounds can play at once", DIO_MAX_VOICES);
    *owner = dio_voice_retain(voice);
    voice->volume = volume;
    voice->node = node;
    voice->range = range;
    note_level(L, voice);
    lua_pushboolean(L, loops);
    lua_pushboolean(L, is_background);
    return 3;
}

static int stop_voice(lua_State *L) {
    dio_voice_stop(check_voice(L), dio_lua_time(L));
    return 0;
}

enum { VOLUME, RANGE };

static void get_number(lua_State *L, const dio_lua_field *field) {
    const dio_voice *voice = check_voice(L);
    lua_pushnumber(L, field->which == VOLUME ? voice->volume : voice->range);
}

static void set_number(lua_State *L, const dio_lua_field *field) {
    dio_voice *voice = check_voice(L);
    if (field->which == VOLUME)
        voice->volume = check_volume(L, DIO_LUA_VALUE);
    else
        voice->range = check_range(L, DIO_LUA_VALUE);
    if (dio_sample_at(dio_lua_time(L)) == voice->start)
        note_level(L, voice);
}

static void get_done(lua_State *L, const dio_lua_field *field) {
    int64_t rounding = !check_voice(L)->was_stopped; /* its start and its length were rounded apart */
    lua_pushboolean(L, dio_sample_at(dio_lua_time(L)) + rounding >= check_voice(L)->end);
}

static int is_sounding(lua_State *L) {
    lua_pushboolean(L, dio_lua_setup(L)->soundtrack->playing.count > 0);
    return 1;
}

static int note_levels(lua_State *L) {
    dio_soundtrack *track = dio_lua_setup(L)->soundtrack;
    bool any_placed = false;
    DIO_EACH (voice, track->playing)
        any_placed |= !dio_node_is_none((*voice)->node);
    if (any_placed)
        dio_lua_pose_all(L);
    dio_soundtrack_note_levels(track, dio_lua_scene(L), dio_lua_time(L));
    return 0;
}

void dio_lua_open_sound(lua_State *L) {
    static const dio_lua_field sound_fields[] = {{"duration", get_duration, NULL, 0}, {0}};
    static const dio_lua_field voice_fields[] = {{"volume", get_number, set_number, VOLUME},
                                                 {"range", get_number, set_number, RANGE},
                                                 {"done", get_done, NULL, 0},
                                                 {0}};
    dio_lua_extend(L, &sound_class, NULL, sound_fields);
    dio_lua_extend(L, &voice_class, NULL, voice_fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"sound", create}, {0}});
    dio_lua_extend_core(L, (const luaL_Reg[]){{"start_voice", start_voice},
                                              {"stop_voice", stop_voice},
                                              {"is_sounding", is_sounding},
                                              {"note_levels", note_levels},
                                              {0}});
    lua_pushinteger(L, DIO_LEVELS_PER_SECOND);
    lua_setfield(L, DIO_LUA_CORE, "LEVELS_PER_SECOND");
}
