/* What the scripting and loading benchmarks work on. Where the other side is the engine given an
 * easier job, that job is other.scn. */
#include "bench/generate.h"

#include <string.h>
#include <unistd.h>

/* Each scene has a script that starts with the shared text. */
static void write_scripts(const bench_job *job, const char *shared, const char *ours, const char *theirs) {
    const char *const names[] = {"main", "other"}, *const scripts[] = {ours, theirs};
    for (int i = 0; i < 2; i++) {
        const char *script = bench_text("%s.lua", names[i]);
        write_file(job, bench_text("%s.scn", names[i]),
                   "camera 0 60 90  0 -0.7 -1  0 1 0  60\nscript %s\nend\n", script);
        write_file(job, script, "local count = %d\n%s%s", job->settings.count, shared, scripts[i]);
    }
}

static const char *moving_script(const char *node, const char *store) {
    return bench_text("for i = 1, count do nodes[i] = %s end\n"
                      "function diorama.update(_, t)\n"
                      "    for i = 1, count do\n"
                      "        local node, x, y, z = nodes[i], i %% 100 - 50, sin(i + t), i // 100 - 50\n"
                      "        %s\n"
                      "    end\n"
                      "end\n",
                      node, store);
}

const char *make_moves(const bench_job *job) {
    write_scripts(job, "local nodes, sin = {}, math.sin\n",
                  moving_script("scene:add \"box\"", job->settings.line),
                  moving_script("{}", "node.x, node.y, node.z = x, y, z"));
    return NULL;
}

const char *make_waves(const bench_job *job) {
    write_scripts(job,
                  "local positions, quads, sin = {}, {}, math.sin\n"
                  "local function ripple(t)\n"
                  "    for i = 0, count * count - 1 do\n"
                  "        local x, z = i % count - count / 2, i // count - count / 2\n"
                  "        positions[3 * i + 1], positions[3 * i + 3] = x, z\n"
                  "        positions[3 * i + 2] = sin(x / 4 + 3 * t) + sin(z / 5 + 2 * t)\n"
                  "    end\n"
                  "end\n"
                  "for i = 1, count * (count - 1) do\n"
                  "    if i % count ~= 0 then\n"
                  "        table.move({ i, i + count, i + count + 1, i + 1 }, 1, 4, #quads + 1, quads)\n"
                  "    end\n"
                  "end\n"
                  "ripple(0)\n"
                  "local water = diorama.mesh { positions = positions, quads = quads }\n"
                  "scene:add(water).gouraud = true\n",
                  "function diorama.update(_, t)\n    ripple(t)\n    water:set_positions(positions)\nend\n",
                  "function diorama.update(_, t) ripple(t) end\n");
    return NULL;
}

/* The knot as the subject's format, and as OBJ for assimp. */
const char *make_formats(const bench_job *job) {
    write_tube(job, "knot.3do", knot_of(job, job->settings.count));
    write_tube(job, "knot.obj", knot_of(job, job->settings.count));
    const char *name = job->settings.subject;
    if (strcmp(name, "knot.ase") == 0)
        write_tube_as_ase(job, name, knot_of(job, job->settings.count));
    else if (strcmp(name, "knot.3do") != 0 && strcmp(name, "knot.obj") != 0)
        bench_command(job->folder,
                      (const char *[]){bench_program("diorama"), "convert", "knot.3do", name, NULL});
    return NULL;
}

const char *make_nothing(const bench_job *job) {
    return NULL;
}

const char *need_corpus(const bench_job *job) {
    return access(bench_subject_path(job), R_OK) ? "DIORAMA_CORPUS" : NULL;
}

/* Debian's Blender only recommends NumPy, but cannot import a glTF without it. */
const char *need_blender(const bench_job *job) {
    return access("/usr/bin/blender", X_OK) || access("/usr/lib/python3/dist-packages/numpy", R_OK)
               ? "blender and python3-numpy"
               : NULL;
}

const char *make_window(const bench_job *job) {
    return access("/usr/bin/Xvfb", X_OK) ? "Xvfb" : make_model(job);
}

/* A Quake PAK: a header, the files, and then their directory. */
static void write_pak(const bench_job *job, const char *const *names, size_t count) {
    struct entry {
        char name[56];
        int32_t offset, size;
    } *entries = DIO_NEW(struct entry, count);
    FILE *pak = open_file(job, job->settings.subject);
    fseek(pak, 12, SEEK_SET);
    for (size_t i = 0; i < count; i++) {
        snprintf(entries[i].name, sizeof entries[i].name, "%s", names[i]);
        entries[i].offset = (int32_t)ftell(pak);
        FILE *file = fopen(bench_path(job, names[i]), "rb");
        for (int byte; file && (byte = getc_unlocked(file)) != EOF; entries[i].size++)
            putc_unlocked(byte, pak);
        close_file(file);
    }
    const int32_t directory[] = {(int32_t)ftell(pak), (int32_t)(count * sizeof *entries)};
    fwrite(entries, sizeof *entries, count, pak);
    rewind(pak);
    fputs("PACK", pak);
    fwrite(directory, sizeof directory, 1, pak);
    close_file(pak);
    free(entries);
}

/* A project of many models and textures, loose and in the archive that the subject names. */
const char *make_archive(const bench_job *job) {
    dice random = dice_for(job);
    DIO_ARRAY(const char *) words = {0};
    const char *archive = job->settings.subject, *const command[] = {"7z", "a", archive, "main.scn"};
    for (size_t i = 0; i < DIO_COUNT(command); i++)
        DIO_PUSH(words, command[i]);
    FILE *scene = open_file(job, "main.scn");
    for (int i = 0; i < job->settings.count; i++) {
        const char *model = bench_text("knot%d.3do", i), *image = bench_text("bricks%d.png", i);
        write_tube(job, model, knot_of(job, 2000));
        write_bricks(job, image, 128, &random);
        fprintf(scene, "object %s %d %d 0\nimage %s\n", model, i % 10 * 8, i / 10 * 8, image);
        DIO_PUSH(words, model);
        DIO_PUSH(words, image);
    }
    fputs("end\n", scene);
    close_file(scene);

    unlink(bench_path(job, archive));
    DIO_PUSH(words, NULL);
    if (strstr(archive, ".pak"))
        write_pak(job, words.items + 3, words.count - 4);
    else
        bench_command(job->folder, words.items);

    DIO_FREE(words);
    return NULL;
}
