/* How large a scene would be with all that it includes and places written out, found without building it.
 *
 * The survey notes the lines that matter to this. They are followed only once it is over, and in order,
 * since a `model` line in any file of the realm can change what a name given to `object` means. */
#include "formats/scn/scn_reader.h"

void dio_scn_note_placing(dio_scn_pass *pass, const char *name) {
    dio_scn_sheet *sheet = pass->sheet;
    uint32_t index = dio_names_get(&pass->placings, name);
    if (index == DIO_NOT_FOUND) {
        index = (uint32_t)sheet->mentions.count;
        dio_names_set(&pass->placings, name, index);
        DIO_PUSH(sheet->mentions, (dio_scn_mention){.name = dio_string_copy(name)});
    }
    sheet->mentions.items[index].placings++;
}

void dio_scn_note(dio_scn_pass *pass, dio_scn_mention mention) {
    DIO_PUSH(pass->sheet->mentions, mention);
    dio_names_free(&pass->placings); /* the same names may mean something else from here on */
}

static void add(dio_scn_weight *sum, dio_scn_weight part, double times) {
    sum->lines += part.lines * times;
    sum->nodes += part.nodes * times;
}

static void follow(dio_scn *scn, dio_scn_sheet *sheet, const dio_scn_mention *mention) {
    dio_scn_name name = {.text = mention->name, .user = sheet->file};
    if (mention->included) {
        add(&sheet->weight, dio_scn_weigh(scn, mention->included), 1);
    } else if (mention->alias) {
        dio_scn_set_alias(sheet->realm, mention->alias, name);
    } else {
        const dio_file *scene = dio_scn_choose(scn, sheet, name, NULL).scene;
        if (scene)
            add(&sheet->weight, dio_scn_weigh(scn, dio_scn_placed_sheet(scn, scene)), mention->placings);
    }
}

dio_scn_weight dio_scn_weigh(dio_scn *scn, dio_scn_sheet *sheet) {
    if (!dio_scn_can_open(scn, sheet))
        return (dio_scn_weight){0}; /* building it will say what is wrong */
    if (sheet->weighed)
        return sheet->weight;
    sheet->weighed = true;
    dio_scn_survey(scn, sheet);
    sheet->weight = sheet->own_weight;
    scn->open[scn->depth++] = sheet->file;
    DIO_EACH (mention, sheet->mentions)
        follow(scn, sheet, mention);
    scn->depth--;
    dio_scn_forget_choices(sheet);
    return sheet->weight;
}

bool dio_scn_check_weight(dio_scn_weight weight, dio_place place, dio_report *report) {
    bool too_many_nodes = weight.nodes > DIO_MAX_NODES;
    if (!too_many_nodes && weight.lines <= DIO_MAX_SCENE_LINES)
        return true;
    return dio_error(
        report, place, "the scene is too large: with all that it includes and places, it has more than %d %s",
        too_many_nodes ? DIO_MAX_NODES : DIO_MAX_SCENE_LINES, too_many_nodes ? "nodes" : "lines");
}

bool dio_scn_refuse_node(dio_place place, dio_report *report) {
    return dio_scn_check_weight((dio_scn_weight){.nodes = DIO_MAX_NODES + 1}, place, report);
}
