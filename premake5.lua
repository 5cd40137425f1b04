-- The build, for Premake 5 and for Premake 4.3, which is the one that Debian 12 packages.
local workspace = workspace or solution
local when = filter and function(name) filter("configurations:" .. name) end or configuration

---@param command string
---@return string
local function output_of(command)
    local pipe = assert(io.popen(command))
    local line = pipe:read("*l")
    pipe:close()
    return line or ""
end

-- For another kind of machine, dev names a folder, and sets CC and pkg-config's variables.
newoption { trigger = "out", value = "FOLDER", description = "Where everything goes; by default, build" }
local out = _OPTIONS.out or "build"
local compiler = os.getenv("CC") or "cc"
local machine = output_of(compiler .. " -dumpmachine")
local on_x86 = machine:match("^x86_64")
local on_windows = machine:match("mingw")
local other_system = on_windows and "posix" or "windows"

---@param file string
---@return string? path
local function find_library(file)
    return output_of(compiler .. " -print-file-name=" .. file):match("^/.*")
end

---@param packages string
---@return string
local function header_flags(packages)
    if on_windows then
        return "" -- all are in one folder
    end
    return (output_of("pkg-config --cflags " .. packages):gsub("%-I", "-isystem "))
end

local linked_packages = "lua5.4 jansson libpng libturbojpeg libdeflate libutf8proc zlib"
-- A library for each, because Premake 4 names an object after its source's base name.
local folders = {
    "platform", "base", "files", "image", "rays", "asset", "render", "light",
    "scene", "input", "physics", "audio", "formats", "script", "runtime",
}
-- base/elementary defines these, and the compiler must not put its own results in their place.
local own_maths = "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10 pow cbrt hypot"

-- The kernels are one source, compiled once for each instruction set.
local instruction_sets = { { name = "base", flags = "" } }
if on_x86 then
    table.insert(instruction_sets, { name = "avx2", flags = "-mavx2 -mbmi -mbmi2 -mpopcnt -mprfchw" })
    table.insert(instruction_sets, {
        name = "avx512",
        flags = "-mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt -mprfchw",
    })
end

local configuration_flags = {
    release = "-O2",
    asan = "-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
        .. " -fno-omit-frame-pointer",
    tsan = "-O1 -fsanitize=thread",
    fuzz = "-O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all", -- clang only
}

workspace "diorama"
configurations { "release", "asan", "tsan", "fuzz" }
location(out .. "/make")
language "C"
includedirs { "engine" }
defines { "_GNU_SOURCE", "CGLM_ALL_UNALIGNED" }
buildoptions {
    "-g1 -pthread -Wall -Wextra -Wshadow -Werror",
    "-Wno-unused-parameter",
    -- A fused multiply-add rounds differently, and would make the picture depend on the processor.
    "-ffp-contract=off -fno-math-errno",
    "-fsigned-char", -- on Arm too
    (own_maths:gsub("%S+", "-fno-builtin-%0 -fno-builtin-%0f")),
    header_flags(linked_packages .. " cglm sdl2 libarchive"),
}
linkoptions { "-pthread -Wl,--as-needed" }
if on_windows then
    -- One file holds everything: tools/windows/libraries.mk makes ../libraries.
    defines { "DIO_LINKED_LIBRARIES", "DIO_WITHOUT_ASSIMP", "_FILE_OFFSET_BITS=64", "_WIN32_WINNT=0x0a00" }
    defines { "LIBARCHIVE_STATIC", "UTF8PROC_STATIC", "SDL_MAIN_HANDLED", "DECLSPEC=" }
    buildoptions {
        "-isystem ../libraries/include",
        "-Wa,-muse-unaligned-vector-move", -- GCC takes the stack for aligned to 32 bytes, and it is not
    }
    linkoptions { "-static -L../libraries/lib -Wl,--stack,8388608" }
else
    buildoptions { "-fPIC -fvisibility=hidden" } -- the same objects go into libdiorama
end
if filter then
    symbols "On" -- or the programs are stripped
else
    flags { "Symbols" }
end
for name, options in pairs(configuration_flags) do
    when(name)
    buildoptions { options }
    linkoptions { options }
    targetdir(name == "release" and out or out .. "/" .. name)
    objdir(out .. "/objects/" .. name)
end

-- The libraries that are loaded only when needed are asked for by the names that this system gives them.
local sonames = {}
for name in ("SDL2 archive assimp meshoptimizer physfs sndfile soxr tinyexr webp"):gmatch("%S+") do
    local library = find_library("lib" .. name .. ".so")
    local soname = library and output_of("readelf -d '" .. library .. "' | grep SONAME"):match("%[(.+)%]")
    table.insert(sonames, "DIO_SONAME_" .. name .. "=" .. (soname or "lib" .. name .. ".so"))
end
local loads_libraries = { files = true, image = true, audio = true, formats = true }

---@param name string
local function c_project(name)
    project(name)
    buildoptions { "-std=c11 -Wstrict-prototypes -Wmissing-prototypes" }
end

-- Loaded only for a model that needs it, from beside the program or from lib/diorama.
project "diorama-draco"
kind(on_windows and "StaticLib" or "SharedLib")
language "C++"
files { "engine/formats/gltf/draco_shim.cpp" }
buildoptions { "-std=c++17 -fno-sanitize=all" }
links { "draco" }

---@param target_kind string?
local function link_for_posix(target_kind)
    links { "diorama-draco" } -- only to have it built: nothing refers to it
    linkoptions { "-Wl,--disable-new-dtags,-rpath,'$$ORIGIN:$$ORIGIN/../lib/diorama'" }
    -- A program holds these libraries, so that a packed copy starts anywhere and Lua calls our maths.
    -- Debian's static libraries cannot go into a shared one.
    for library in output_of("pkg-config --libs-only-l " .. linked_packages):gmatch("%-l(%S+)") do
        local archive = "lib" .. library .. ".a"
        local holds = target_kind ~= "SharedLib" and library ~= "m" and find_library(archive)
        links { holds and ":" .. archive or library }
    end
    links { "m" }
end

local function link_for_windows()
    targetextension ".exe"
    linkoptions { "../manifest.o" }
    links { "diorama-draco", "libraries", "z", "stdc++" }
    links { "gdi32", "imm32", "ole32", "oleaut32", "setupapi", "shlwapi", "uuid", "version", "winmm" }
end

---@param name string
---@param sources string[]
---@param target_kind string?
local function program(name, sources, target_kind)
    c_project(name)
    kind(target_kind or "ConsoleApp")
    files(sources)
    excludes { "engine/**/" .. other_system .. "/*.c" }
    defines(sonames)
    -- The renderer and the kernels call each other, so the libraries are linked as a group.
    local group = {}
    for _, folder in ipairs(folders) do
        table.insert(group, "engine-" .. folder)
    end
    for _, set in ipairs(instruction_sets) do
        table.insert(group, "kernels-" .. set.name)
    end
    links(group)
    if filter then
        linkgroups "On"
    else
        linkoptions { "-Wl,--start-group -l" .. table.concat(group, " -l") .. " -Wl,--end-group" }
    end
    if on_windows then
        link_for_windows()
    else
        link_for_posix(target_kind)
    end
end

for _, set in ipairs(instruction_sets) do
    c_project("kernels-" .. set.name)
    kind "StaticLib"
    files { "engine/rays/kernels/*.c", "engine/render/kernels/**.c", "engine/light/kernels/*.c" }
    defines { "DIO_KERNEL_SET=" .. set.name }
    buildoptions { set.flags, "-fwrapv" } -- unused lanes may overflow
end

for _, folder in ipairs(folders) do
    c_project("engine-" .. folder)
    kind "StaticLib"
    files { "engine/" .. folder .. "/**.c" }
    excludes { "engine/" .. folder .. "/kernels/**.c", "engine/platform/" .. other_system .. "/**.c" }
    defines(loads_libraries[folder] and sonames or {})
end

-- These libraries are loaded only for text that needs them, so none is linked.
project "engine-asset"
buildoptions { header_flags("freetype2 harfbuzz fribidi") }

program("diorama", { "engine/app/**.c" })

program("diorama-tests", { "engine/tests/**.c" })
if on_windows then
    -- These need assimp, libdiorama, glob or fork, or are built by themselves.
    local left_out = "assimp_test oracle_test library_test manual_test output_test hands ffmpeg_relay"
    for name in left_out:gmatch("%S+") do
        excludes { "engine/tests/**/" .. name .. ".c" }
    end
    project "engine-formats"
    excludes { "engine/formats/assimp/*.c" }
    return
end
links { "cmocka", "assimp", "SDL2" }

program("diorama-bench", { "engine/bench/**.c" })
links { "EGL", "OpenGL", "stb", "assimp", "meshoptimizer", "embree3" }

program("diorama-fuzz", { "engine/fuzz/*.c" })
linkoptions { "-fsanitize=fuzzer" }

program("libdiorama", { "engine/runtime/diorama.c" }, "SharedLib")
targetname "diorama"
linkoptions { "-Wl,-soname,libdiorama.so.0 -Wl,--no-undefined" }
