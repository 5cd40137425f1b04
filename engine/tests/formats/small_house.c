#include "tests/formats/small_house.h"

#include "tests/formats/model_checks.h"

#include <string.h>

static const char document[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1,3,4,5,6]}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':3.14159265}]},"
    "'KHR_materials_variants':{'variants':[{'name':'night'}]}},"
    "'nodes':[{'name':'Wall','mesh':0,'translation':[0,0,-1],'scale':[4,4,4]},"
    "{'name':'Door','mesh':1,'children':[2]},{'name':'Handle','mesh':2,'translation':[3,0,0]},"
    "{'name':'Eye','camera':0,'translation':[3,0,5]},"
    "{'name':'Bulb','translation':[0,0,1],'extensions':{'KHR_lights_punctual':{'light':0}}},"
    "{'name':'Pole','translation':[0,10,0]},{'name':'Flag','mesh':3,'skin':0}],"
    "'skins':[{'joints':[5]}],'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.1}}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':6,'material':0}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'mode':6,'material':1,"
    "'extensions':{'KHR_materials_variants':{'mappings':[{'material':3,'variants':[0]}]}}}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'mode':6,'material':2}]},"
    "{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5},'mode':6,'material':2}]}],"
    "'materials':[{'name':'plaster','pbrMetallicRoughness':{'metallicFactor':0},"
    "'extensions':{'KHR_materials_specular':{'specularFactor':0}}},"
    "{'name':'red','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]},'extensions':{'KHR_materials_unlit':{"
    "}}},"
    "{'pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]},'extensions':{'KHR_materials_unlit':{}}},"
    "{'pbrMetallicRoughness':{'baseColorFactor':[0,0,1,1]},'extensions':{'KHR_materials_unlit':{}}}],"
    "'animations':[{'name':'slide','samplers':[{'input':1,'output':2}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]},"
    "{'name':'rise','samplers':[{'input':1,'output':3}],"
    "'channels':[{'sampler':0,'target':{'node':5,'path':'translation'}}]}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':2,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':56,'componentType':5126,'count':2,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':80,'componentType':5126,'count':2,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':104,'componentType':5121,'count':4,'type':'VEC4'},"
    "{'bufferView':0,'byteOffset':120,'componentType':5126,'count':4,'type':'VEC4'}],"
    "'bufferViews':[{'buffer':0,'byteLength':184}],'buffers':[{'uri':'house.bin','byteLength':184}]}";

void write_small_house(void) {
    char *text = test_keep(dio_string_copy(document));
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    test_write("house.gltf", text);
    byte_builder bytes = {0};
    put(&bytes, "fff fff fff fff", -1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.);
    put(&bytes, "ff fff fff fff fff", 0., 2., 0., 0., 0., 4., 0., 0., 0., 10., 0., 0., 14., 0.);
    pad_to(&bytes, 120);
    for (int i = 0; i < 4; i++)
        put(&bytes, "ffff", 1., 0., 0., 0.);
    save_bytes("house.bin", &bytes);
}
