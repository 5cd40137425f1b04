std = "lua54"
max_line_length = 110
exclude_files = { "build" }

-- What the engine gives to a script.
globals = { "diorama", "scene" }
read_globals = { "vec3", "wait", "wait_until", "spawn", "tween", "fade_in", "fade_out", "caption",
    "title", "label", "cross_fade" }

-- These declare the globals, and their functions have no bodies.
files["engine/script/definitions"] = { global = false, unused = false }

files["premake5.lua"] = {
    read_globals = {
        "workspace", "solution", "project", "filter", "configuration", "configurations", "location",
        "language", "kind", "files", "includedirs", "defines", "flags", "buildoptions", "linkoptions",
        "links", "targetdir", "targetname", "objdir", "symbols", "linkgroups", "excludes", "newoption",
        "_OPTIONS", "targetextension",
    },
}
