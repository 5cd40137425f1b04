/* The `sound` line, and those under it. A sound has a group, which is what `parent` moves. */
#include "formats/scn/scn_reader.h"

dio_sound *dio_scn_sound(dio_scn *scn, dio_scn_name name, dio_report *report) {
    const dio_file *file = dio_files_require(scn->files, name.user, name.text, name.place, report);
    return file ? dio_assets_sound(scn->assets, file, report) : NULL;
}

dio_soundtrack *dio_scn_soundtrack(dio_scn *scn) {
    return &scn->soundtrack;
}

dio_voice *dio_scn_take_voice(dio_scn_pass *pass) {
    static const char *const modes[] = {"once", "loop", NULL};
    dio_tokenizer *tokens = &pass->tokens;
    if (!dio_take_word(tokens, "a sound file"))
        return NULL;
    dio_scn_name name = dio_scn_taken(pass);
    int loops = 0;
    if (dio_fields_left(tokens) && !dio_take_choice(tokens, modes, &loops))
        return NULL;
    dio_sound *sound = dio_scn_sound(pass->scn, name, tokens->report);
    dio_voice *voice = sound ? dio_soundtrack_play(&pass->scn->soundtrack, sound, 0, loops) : NULL;
    if (sound && !voice)
        dio_error(tokens->report, name.place, "no more than %d sounds can play at once", DIO_MAX_VOICES);
    dio_sound_release(sound);
    return voice;
}

bool dio_scn_read_volume(dio_scn_pass *pass) {
    float *volume = &pass->subject.voice->volume;
    return dio_expect_no_decimal_comma(&pass->tokens) && dio_take_number(&pass->tokens, volume) &&
           ((*volume >= 0 && *volume <= DIO_MAX_VOLUME) ||
            dio_field_error(&pass->tokens, "the volume must be from 0 to %d, where 1 is as recorded",
                            DIO_MAX_VOLUME));
}
