/* halflife_motion.c: a studio model's bones, attachments and sequences. */
#include "formats/mdl/halflife.h"

#include "asset/animation/clip.h"

#include <string.h>

enum {
    BONES_AT = 140,
    SEQUENCES_AT = 164,
    GROUPS_AT = 172,
    ATTACHMENTS_AT = 212,
    BONE_BYTES = 112,
    SEQUENCE_BYTES = 176,
    GROUP_BYTES = 104,
    ATTACHMENT_BYTES = 88,
    NAME_BYTES = 32,
    CHANNELS = 6, /* x, y, z, then radians about x, y and z */
    STREAM_TABLE_BYTES = 2 * CHANNELS,
    MOST_GROUPS = 100,
    MOST_FRAMES = 65536,
};

typedef struct studio_bone {
    float base[CHANNELS], scale[CHANNELS];
} studio_bone;

typedef struct studio_sequence {
    int32_t frames, blends, motion_axes, motion_bone;
    dio_cursor streams; /* the file that holds them */
    int64_t offset;
} studio_sequence;

typedef struct motion_reader {
    dio_studio *studio;
    studio_bone bones[DIO_STUDIO_MOST_BONES];
    dio_bytes groups[MOST_GROUPS];
    size_t group_count;
    int64_t own_group_offset;
    size_t key_numbers;
    DIO_ARRAY(float) channels; /* of one bone, frame after frame */
    DIO_ARRAY(dio_joint_state) states;
} motion_reader;

/* The turn about x comes first, then y, then z. */
static dio_joint_state state_from(const float *channels) {
    float sx = sinf(channels[3] / 2), sy = sinf(channels[4] / 2), sz = sinf(channels[5] / 2);
    float cx = cosf(channels[3] / 2), cy = cosf(channels[4] / 2), cz = cosf(channels[5] / 2);
    versors rotation = {{sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz,
                         cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz}};
    return (dio_joint_state){dio_vec3(channels[0], channels[1], channels[2]), rotation, glms_vec3_one()};
}

static bool read_bones(motion_reader *r) {
    dio_studio *studio = r->studio;
    dio_cursor table = dio_studio_header_table(&studio->file, BONES_AT, BONE_BYTES);
    studio->bone_count = table.size / BONE_BYTES;
    if (studio->bone_count > DIO_STUDIO_MOST_BONES)
        return dio_refuse(studio->load, studio->source, "%zu bones: the limit is %d", studio->bone_count,
                          DIO_STUDIO_MOST_BONES);
    for (size_t i = 0; i < studio->bone_count; i++) {
        dio_joint joint = {.name = dio_cursor_name(&table, NAME_BYTES)};
        joint.parent = dio_cursor_i32(&table);
        dio_cursor_take(&table, 1 + CHANNELS,
                        sizeof(int32_t)); /* flags, and controllers, which stay neutral */
        bool sane = joint.parent >= DIO_NONE && joint.parent < (int)i;
        for (int k = 0; k < 2 * CHANNELS; k++) {
            float *number = k < CHANNELS ? &r->bones[i].base[k] : &r->bones[i].scale[k - CHANNELS];
            sane &= fabsf(*number = dio_cursor_f32(&table)) < 1e9f;
        }
        joint.rest = state_from(r->bones[i].base);
        DIO_PUSH(studio->model->joints, joint);
        if (!sane || table.not_finite)
            return dio_refuse(studio->load, studio->source, "bone %zu has an impossible parent or place", i);
    }
    return true;
}

static bool read_attachments(dio_studio *studio) {
    dio_cursor table = dio_studio_header_table(&studio->file, ATTACHMENTS_AT, ATTACHMENT_BYTES);
    for (size_t i = 0; table.at < table.size; i++) {
        dio_cursor record = dio_cursor_section(&table, 1, ATTACHMENT_BYTES);
        dio_cursor_seek(&record, 36);
        uint32_t bone = dio_cursor_u32(&record);
        if (bone >= studio->bone_count || i >= DIO_STUDIO_MOST_BONES)
            return dio_refuse(studio->load, studio->source, "attachment %zu is on a bone that does not exist",
                              i);
        dio_joint_state place = {dio_cursor_vec3(&record), glms_quat_identity(), glms_vec3_one()};
        dio_cursor_seek(&record, 0);
        char *name = record.data[0] ? dio_cursor_name(&record, NAME_BYTES) : dio_format("attachment%zu", i);
        DIO_PUSH(studio->model->joints, (dio_joint){name, (int)bone, place});
    }
    return true;
}

static bool read_groups(motion_reader *r) {
    dio_studio *studio = r->studio;
    dio_cursor table = dio_studio_header_table(&studio->file, GROUPS_AT, GROUP_BYTES);
    r->group_count = DIO_CLAMP(table.size / GROUP_BYTES, 1, MOST_GROUPS);
    dio_cursor_seek(&table, 100);
    r->own_group_offset = dio_cursor_i32(&table);
    bool ok = true;
    for (size_t i = 1; ok && i < r->group_count; i++) {
        char *suffix = dio_arena_format(studio->load->arena, "%02zu", i);
        ok = dio_studio_companion(studio, suffix, "the sequences in it are left out", &r->groups[i]);
    }
    return ok;
}

/* A stream is runs of: how many values are stored, how many frames they cover, and the values.
 * The last value stored in a run holds for its remaining frames. */
static bool add_stream(dio_cursor stream, float scale, float *channel, int32_t frames) {
    for (int32_t frame = 0; frame < frames;) {
        int stored = dio_cursor_u8(&stream), span = dio_cursor_u8(&stream);
        dio_cursor values = dio_cursor_section(&stream, stored, sizeof(int16_t));
        if (!stored || !span || stream.overrun)
            return false;
        float value = 0;
        for (int k = 0; k < span && frame < frames; k++, frame++) {
            if (k < stored)
                value = (float)dio_cursor_i16(&values) * scale;
            channel[(size_t)frame * CHANNELS] += value;
        }
    }
    return true;
}

/* Fills `channels` for one bone in one blend. Returns how many frames that takes, or 0 if it is damaged. */
static int32_t decode_bone(motion_reader *r, studio_sequence *sequence, int32_t blend, size_t bone) {
    int64_t at = sequence->offset +
                 ((int64_t)blend * (int64_t)r->studio->bone_count + (int64_t)bone) * STREAM_TABLE_BYTES;
    dio_cursor table = dio_cursor_slice(&sequence->streams, at, 1, STREAM_TABLE_BYTES);
    unsigned offsets[CHANNELS], any = 0;
    for (int k = 0; k < CHANNELS; k++)
        any |= offsets[k] = dio_cursor_u16(&table);
    int32_t frames = any ? sequence->frames : 1;
    DIO_ARENA_RESIZE(r->studio->load->arena, r->channels, (size_t)frames * CHANNELS);
    for (int k = 0; k < CHANNELS; k++) {
        /* The game moves the whole body along these axes, so the bone must not. */
        bool pinned = k < 3 && (int)bone == sequence->motion_bone && sequence->motion_axes >> k & 1;
        for (size_t i = k; i < r->channels.count; i += CHANNELS)
            r->channels.items[i] = pinned ? 0 : r->bones[bone].base[k];
        dio_cursor stream = sequence->streams;
        dio_cursor_seek(&stream, at + offsets[k]);
        if (offsets[k] && !pinned &&
            !add_stream(stream, r->bones[bone].scale[k], r->channels.items + k, frames))
            return 0;
    }
    return table.overrun ? 0 : frames;
}

/* Blends are extremes, such as aiming up and down. Fills `states` with the middle of them. */
static bool mix_blends(motion_reader *r, studio_sequence *sequence, size_t bone) {
    int32_t count = sequence->blends == 4 ? 4 : 2 - sequence->blends % 2,
            first = (sequence->blends - count) / 2;
    r->states.count = 0;
    for (int32_t blend = 0; blend < count; blend++) {
        size_t frames = (size_t)decode_bone(r, sequence, first + blend, bone);
        if (!frames)
            return false;
        while (r->states.count < frames) {
            dio_joint_state held = r->states.count ? r->states.items[0] : (dio_joint_state){0};
            DIO_ARENA_PUSH(r->studio->load->arena, r->states, held);
        }
        for (size_t i = 0; i < r->states.count; i++) {
            dio_joint_state state = state_from(r->channels.items + (frames > 1 ? i * CHANNELS : 0));
            dio_joint_state *mean = &r->states.items[i];
            float share = 1 / (float)(blend + 1);
            mean->position = blend ? glms_vec3_lerp(mean->position, state.position, share) : state.position;
            mean->rotation =
                blend ? dio_rotation_between(mean->rotation, state.rotation, share) : state.rotation;
        }
    }
    return true;
}

/* A value that never changes takes one key, or none if it is the one at rest. */
static void add_track(motion_reader *r, dio_clip *clip, size_t bone, dio_track_kind kind, size_t member) {
    size_t size = dio_track_width(kind) * sizeof(float), count = 1;
    const char *first = (const char *)r->states.items + member;
    for (size_t i = 1; i < r->states.count; i++)
        if (memcmp(first, first + i * sizeof(dio_joint_state), size) != 0)
            count = r->states.count;
    char *rest = (char *)&r->studio->model->joints.items[bone].rest + member;
    if (clip == r->studio->model->clips.items)
        memcpy(rest, first, size);
    if (count == 1 && memcmp(rest, first, size) == 0)
        return;
    dio_track *track = dio_clip_add_track(clip, kind, (uint32_t)bone, (uint32_t)count, DIO_KEYS_EVEN);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)track->values + i * size, first + i * sizeof(dio_joint_state), size);
}

static bool add_tracks(motion_reader *r, studio_sequence *sequence, dio_clip *clip) {
    dio_studio *studio = r->studio;
    for (size_t bone = 0; bone < studio->bone_count; bone++) {
        if (!mix_blends(r, sequence, bone))
            return dio_refuse(studio->load, studio->source, "sequence '%s' is damaged or cut short",
                              clip->name);
        if ((r->key_numbers += r->states.count * 7) > DIO_MAX_KEY_NUMBERS)
            return dio_refuse(studio->load, studio->source,
                              "its sequences hold more than the limit of %d numbers", DIO_MAX_KEY_NUMBERS);
        add_track(r, clip, bone, DIO_TRACK_POSITION, offsetof(dio_joint_state, position));
        add_track(r, clip, bone, DIO_TRACK_ROTATION, offsetof(dio_joint_state, rotation));
    }
    return true;
}

static int32_t integer_at(dio_cursor record, int64_t offset) {
    dio_cursor_seek(&record, offset);
    return dio_cursor_i32(&record);
}

static bool read_sequence(motion_reader *r, dio_cursor record, size_t number) {
    dio_studio *studio = r->studio;
    studio_sequence sequence = {
        .frames = integer_at(record, 56),
        .motion_axes = integer_at(record, 68),
        .motion_bone = integer_at(record, 72),
        .blends = integer_at(record, 120),
        .offset = integer_at(record, 124),
    };
    size_t group = (size_t)integer_at(record, 156);
    if (group >= r->group_count || sequence.frames < 1 || sequence.frames > MOST_FRAMES ||
        sequence.blends < 1)
        return dio_refuse(studio->load, studio->source, "sequence %zu has an impossible group or count",
                          number);
    if (group && !r->groups[group].data)
        return true;
    sequence.streams = group ? dio_cursor_over(r->groups[group].data, r->groups[group].size) : studio->file;
    sequence.offset += group ? 0 : r->own_group_offset;

    char *name = record.data[0] ? dio_cursor_name(&record, NAME_BYTES) : dio_format("sequence%zu", number);
    dio_cursor_seek(&record, NAME_BYTES);
    float rate = dio_cursor_f32(&record);
    /* A loop's last frame repeats its first. */
    DIO_PUSH(studio->model->clips,
             (dio_clip){.name = name, .duration = (float)(sequence.frames - 1) / (rate > 1e-3f ? rate : 30)});
    return add_tracks(r, &sequence, &DIO_LAST(studio->model->clips));
}

bool dio_studio_read_motion(dio_studio *studio) {
    motion_reader r = {.studio = studio};
    dio_cursor table = dio_studio_header_table(&studio->file, SEQUENCES_AT, SEQUENCE_BYTES);
    bool ok = read_bones(&r) && read_attachments(studio) && read_groups(&r);
    for (size_t i = 0; ok && table.at < table.size; i++)
        ok = read_sequence(&r, dio_cursor_section(&table, 1, SEQUENCE_BYTES), i);
    return ok;
}
