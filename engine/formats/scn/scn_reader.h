/* scn_reader.h: the state shared by the files that read a .scn.
 *
 * Each file is gone through twice. A silent prescan takes in its declarations, so that a texture slot,
 * a model name or a material may be used above the line that gives it, and notes the scenes that it
 * pulls in, so that one which would multiply out of bounds is refused before anything is built. */
#pragma once
#include "base/arena.h"
#include "formats/common/surface_commands.h"
#include "formats/scn/scn.h"
#include "scene/repeat.h"
#include "scene/settings.h"

/* What a name given to `object` stands for: a model, a scene, or neither if that was an error. */
typedef struct dio_scn_resolved {
    dio_model *model;
    const dio_file *scene;
    bool is_shape; /* that may be described, in which case the model may be only a stand-in */
    dio_shape_kind shape_kind;
} dio_scn_resolved;

typedef struct dio_scn_alias {
    const char *name;
    const dio_file *user;
} dio_scn_alias;

/* Model names, texture slots and variables. The main scene shares its own with all that it includes. A placed
 * scene has its own, and others again for each set of `with` values. */
typedef struct dio_scn_declarations {
    const dio_file *placed;          /* NULL for the main one */
    const char *prefix;              /* of its materials' keys */
    dio_variables given;             /* by `with` or `--set` */
    dio_variables prescanned, built; /* its `let`s, as far as each kind of pass has come */
    DIO_ARRAY(dio_texture_slot) slots;
    bool slots_used;
    dio_place stray_texture; /* a `texture` line that stands where `image` would */
    dio_names *alias_names;
    DIO_ARRAY(dio_scn_alias) aliases;
    dio_names *source_names;
    DIO_ARRAY(struct dio_scn_source *) sources;
    unsigned alias_changes; /* counts changes to the aliases */
} dio_scn_declarations;

typedef struct dio_scn_size {
    double lines, nodes;
} dio_scn_size;

/* An `include` line, a `model` line, or all the `object` lines between those that give one name. */
typedef struct dio_scn_reference {
    struct dio_scn_source *included;
    char *alias, *name;
    const dio_variables *with;
    double placings, copies; /* the copies count those that `repeat` makes too */
} dio_scn_reference;

/* One scene file, as read under one set of declarations. */
typedef struct dio_scn_source {
    const dio_file *file;
    dio_scn_declarations *declarations;
    char *text;                  /* NULL until prescanned, or if unreadable */
    dio_scn_size own_size, size; /* alone; and with all that it pulls in */
    DIO_ARRAY(dio_scn_reference) references;
    bool prescanned, measured;
    dio_names *early_uses; /* the lines where the prescan met a material that used one not yet given */
    enum { DIO_SCN_UNREAD, DIO_SCN_GOOD, DIO_SCN_BAD } status;
    dio_names *resolved_names; /* as of that count of changes to the aliases */
    DIO_ARRAY(dio_scn_resolved) resolved;
    unsigned alias_changes;
} dio_scn_source;

/* A line that names another node, which may not have been read yet. */
typedef struct dio_scn_link {
    enum { DIO_SCN_PARENT, DIO_SCN_TARGET, DIO_SCN_FOCUS } kind;
    dio_node node;
    char *name, *bone;
    dio_place place;
} dio_scn_link;

typedef DIO_ARRAY(dio_scn_link) dio_scn_links;

/* Where the nodes of one reading go. */
typedef struct dio_scn_destination {
    dio_node group;  /* parent and scope, or DIO_NO_NODE */
    dio_arena arena; /* holds the links */
    dio_scn_links links;
    dio_file_list *scripts; /* NULL in a placed scene */
} dio_scn_destination;

typedef struct dio_scn_bevelled {
    dio_node node;
    dio_place place;
} dio_scn_bevelled;

typedef struct dio_scn_repeat {
    dio_node node, holder, scope;
    dio_repetition how;
    dio_place place;
    size_t order;
    int depth;
} dio_scn_repeat;

/* What waits until the outermost file has been read, and every node has its parent. */
typedef struct dio_scn_pending {
    dio_arena arena;
    DIO_ARRAY(dio_scn_bevelled) bevelled;
    DIO_ARRAY(dio_scn_repeat) repeats;
} dio_scn_pending;

struct dio_scn {
    dio_scene *scene;
    dio_files *files;
    dio_assets *assets;
    dio_soundtrack soundtrack;
    dio_arena arena;                     /* holds the declarations and the sources */
    DIO_ARRAY(dio_scn_source *) holding; /* sources whose resolved names may hold models */
    dio_scn_pending pending;
    dio_names *kit_materials; /* their names, for hints */
    dio_names *declaration_index;
    DIO_ARRAY(dio_scn_declarations *) declaration_sets; /* the main one comes first */
    const dio_file *open[DIO_MAX_SCENE_NESTING];
    int depth;
    dio_place stray_shadow; /* a `shadow 1` on a surface */
    bool light_says_shadow;
    bool has_bevels;
    bool lost_names;   /* of nodes that could not be made, so a link that finds nothing may be right */
    double lines_read; /* since the outermost file was opened */
};

/* Bits, so that a command can list those that it suits. */
typedef enum {
    DIO_SCN_NOTHING = 0,
    DIO_SCN_GROUP = 1,
    DIO_SCN_OBJECT = 2,
    DIO_SCN_LIGHT = 4,
    DIO_SCN_CAMERA = 8,
    DIO_SCN_MATERIAL = 16,
    DIO_SCN_AMBIENT = 32,
    DIO_SCN_SOUND = 64,
    DIO_SCN_NODES = DIO_SCN_GROUP | DIO_SCN_OBJECT | DIO_SCN_LIGHT | DIO_SCN_CAMERA,
    DIO_SCN_BROKEN = 128, /* its own line was an error, so those under it are passed over */
} dio_scn_kind;

/* The node or material that the lines now being read belong to. */
typedef struct dio_scn_subject {
    dio_scn_kind kind;
    dio_node node;
    dio_place named;       /* where an `object` line says what it places */
    const char *placing;   /* in a prescan, that name */
    const dio_file *scene; /* to fill the group with, once its `with` lines have been read */
    dio_variables with;
    bool has_shape;
    dio_shape_kind shape_kind;
    struct dio_scn_shape *shape; /* NULL until a line describes it */
    dio_node holder;             /* of its copies, if it is repeated */
    double more_copies;
    size_t first_link;
    char *material;
    dio_voice *voice;
    dio_surface used, own; /* from `use` lines, and from surface commands; both retained */
    dio_adjustment adjustment;
    vec3s up;
    dio_place unaimed;  /* the line of a camera or a spot that has been given no direction yet */
    dio_place like_use; /* the line of a material that stands where `use` would */
    dio_place colour;   /* its `colour` line */
    uint64_t said;      /* a bit for each command of its own that it has had */
} dio_scn_subject;

/* One pass over one source. */
typedef struct dio_scn_pass {
    dio_scn *scn;
    dio_scn_source *source;
    dio_scn_destination *destination; /* NULL in a prescan */
    dio_tokenizer tokens;
    dio_scn_subject subject;
    bool follows_shape; /* the subject before this one was an object or a group */
    bool radians;
    bool has_failed;        /* some subject could not be made */
    bool knows_angles;      /* it has named their unit, or has one too large for radians */
    dio_place like_radians; /* the first angle that is a multiple of pi / 4 */
    dio_names placed_names; /* in a prescan: holds the names given to `object` */
    dio_names placings;     /* in a prescan: the reference of each name given to `object` */
} dio_scn_pass;

typedef struct dio_scn_command {
    const char *keyword, *usage;
    /* Takes the fields that it knows, and leaves the caller to find any that are over. */
    bool (*read)(dio_scn_pass *pass);
    dio_setting setting; /* the line's one value, if `read` is NULL */
    unsigned suits;      /* for a line that belongs to the subject: the kinds that it can */
    bool is_subject, makes_node;
    bool declares;    /* read in the prescan too */
    bool surrounding; /* concerns the whole scene, so does nothing in a placed one */
    bool repeats;     /* one subject may have several */
} dio_scn_command;

/* Each ends with an entry whose keyword is NULL. */
extern const dio_scn_command dio_scn_node_commands[], dio_scn_detail_commands[], dio_scn_setting_commands[];

static inline dio_variables *dio_scn_variables_of(const dio_scn_pass *pass) {
    return pass->destination ? &pass->source->declarations->built : &pass->source->declarations->prescanned;
}

/* The name last taken. */
static inline dio_scn_name dio_scn_taken(const dio_scn_pass *pass) {
    size_t field = pass->tokens.taken - 1;
    return (dio_scn_name){pass->tokens.fields.items[field].text, pass->source->file,
                          dio_field_place(&pass->tokens, field)};
}

/* scn_sources.c */
dio_scn_source *dio_scn_source_of(dio_scn *scn, dio_scn_declarations *declarations, const dio_file *file);
/* The source that a scene is read from when it is placed. `with` may be NULL. */
dio_scn_source *dio_scn_placed_source(dio_scn *scn, const dio_file *file, const dio_variables *with);
void dio_scn_forget_resolved(dio_scn_source *source);
void dio_scn_set_alias(dio_scn *scn, dio_scn_declarations *declarations, const char *alias,
                       dio_scn_name name);
/* Borrowed. In a prescan, `report` is NULL, and only scenes are looked for. */
dio_scn_resolved dio_scn_resolve(dio_scn *scn, dio_scn_source *source, dio_scn_name name, dio_report *report);

/* scn_passes.c */
/* False if it is being read already, or would be nested too deep. */
bool dio_scn_can_open(const dio_scn *scn, const dio_scn_source *source);
bool dio_scn_is_open(const dio_scn *scn, const dio_file *file);
/* With no destination, it is a prescan. */
dio_scn_pass dio_scn_begin_pass(dio_scn *scn, dio_scn_source *source, const char *text,
                                dio_scn_destination *destination, dio_report *report);
void dio_scn_prescan_line(dio_scn_pass *pass);
void dio_scn_prescan(dio_scn *scn, dio_scn_source *source);
/* `from` is the line that pulls the source in. */
bool dio_scn_build(dio_scn *scn, dio_scn_source *source, dio_scn_destination *destination, bool radians,
                   dio_place from, dio_report *report);
/* Whether the subject is of one of these kinds. If not, the line has been dealt with. */
bool dio_scn_suits(dio_scn_pass *pass, unsigned kinds);
void dio_scn_warn_of_repeat(dio_scn_pass *pass);
/* Adds the model that a name stands for, or a group for its scene. DIO_NO_NODE on failure. */
dio_node dio_scn_add(dio_scn *scn, dio_scn_resolved resolved, dio_place from, dio_report *report);
/* Reads a scene into that group, which is removed if this fails. */
bool dio_scn_fill(dio_scn *scn, dio_node group, const dio_file *scene, const dio_variables *with,
                  dio_place from, dio_report *report);

/* scn_size.c */
/* Of the subject, as it ends. */
void dio_scn_note_placing(dio_scn_pass *pass);
/* The reference's strings must be in the reader's arena. */
void dio_scn_note(dio_scn_pass *pass, dio_scn_reference reference);
dio_scn_size dio_scn_measure(dio_scn *scn, dio_scn_source *source);
bool dio_scn_check_size(dio_scn_size size, dio_place place, dio_report *report);
bool dio_scn_check_variety(const dio_scn *scn, dio_place place, dio_report *report);
/* Says that the scene has no room for another. Returns false. */
bool dio_scn_refuse_node(dio_place place, dio_report *report);

/* scn_hints.c */
/* Reports an unknown command, if it is one that people are known to guess. */
bool dio_scn_hint_at_command(dio_tokenizer *tokens);
/* Reports a `size` line that is meant as an object's. */
bool dio_scn_hint_at_size(dio_scn_pass *pass);
void dio_scn_watch_angles(dio_scn_pass *pass, vec3s angles, dio_place place);
/* Warnings for the end of a source, of a subject, and of a whole reading. */
void dio_scn_warn_about_angles(const dio_scn_pass *pass);
void dio_scn_warn_about_subject(const dio_scn_pass *pass);
void dio_scn_warn_about_scene(dio_scn *scn, bool has_scripts, dio_report *report);

/* scn_nodes.c */
bool dio_scn_take_positive(dio_tokenizer *tokens, const char *what, float *number);
/* With a warning if it seems to be out of 255. */
bool dio_scn_take_light_colour(dio_scn_pass *pass, vec3s *colour);

/* scn_settings.c */
#define DIO_SCN_ADD_PHYSICAL "add 'lighting physical' to the main scene"
/* Whether the scene's lighting allows this value of the line's field. If not, that has been reported. */
bool dio_scn_check_lighting(dio_scn_pass *pass, const dio_field_spec *spec, dio_field_value value);
/* Takes a value, and gives it to the subject or the scene. */
bool dio_scn_take_setting(dio_scn_pass *pass, dio_setting setting);

/* scn_details.c */
/* Reads a surface command, unless the line is none. */
bool dio_scn_read_surface(dio_scn_pass *pass);

/* scn_variables.c */
bool dio_scn_read_let(dio_scn_pass *pass);
bool dio_scn_read_with(dio_scn_pass *pass);
/* Whether a prescanned source has a `let` of the right kind for each. */
bool dio_scn_check_with(const dio_scn_source *source, const dio_variables *with, dio_report *report);

/* scn_shapes.c */
/* Reads a line that describes a shape, unless the line is none. */
bool dio_scn_read_shape_line(dio_scn_pass *pass);
void dio_scn_end_shape(dio_scn_pass *pass);
void dio_scn_refit_bevels(dio_scn *scn, dio_report *report);

/* scn_repeat.c */
bool dio_scn_read_repeat(dio_scn_pass *pass);
void dio_scn_make_copies(dio_scn *scn, dio_report *report);

/* scn_materials.c */
/* Borrowed until another material is set. NULL with an error. */
const dio_surface *dio_scn_take_material(dio_scn_pass *pass);
/* The name under which the scene keeps a material declared here. The caller frees it. */
char *dio_scn_material_key(const dio_scn_declarations *declarations, const char *name);

/* scn_sounds.c */
/* Reads the fields of a `sound` line, and starts it. NULL after an error. */
dio_voice *dio_scn_take_voice(dio_scn_pass *pass);
bool dio_scn_read_volume(dio_scn_pass *pass);

/* scn_finish.c */
/* Completes the subject, and leaves none. */
void dio_scn_end_subject(dio_scn_pass *pass);
/* Makes the destination's links, and frees them. */
void dio_scn_join(dio_scn *scn, dio_scn_destination *destination, dio_report *report);
/* Does what is pending, unless the reading failed, and forgets it. */
void dio_scn_settle(dio_scn *scn, bool succeeded, dio_report *report);
