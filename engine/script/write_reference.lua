-- Prints docs/lua-reference.md from the definitions, having checked that they match the bindings:
--
--     diorama check --run engine/script/write_reference.lua | sed '$d' > docs/lua-reference.md
local FILES = { "tours", "scene", "drawing", "world" }

-- The order of the page. Any other class follows, by name.
local FIRST = { "Globals", "diorama", "MoveOptions", "Task", "Scene", "Node", "Surface", "Fog", "Background" }

---@class (private) Entry
---@field name string
---@field signature string
---@field type string
---@field text string

---@class (private) Section
---@field parent string?
---@field text string?
---@field fields Entry[]
---@field functions Entry[]

local sections, aliases = {}, {} ---@type table<string, Section>, Entry[]

---@param name string
---@return Section
local function section(name)
    sections[name] = sections[name] or { fields = {}, functions = {} }
    return sections[name]
end

---Parts an annotation's type, which has spaces only in brackets or after a colon, from its description.
---@param rest string
---@return string type
---@return string text
local function split_type(rest)
    local masked = rest:gsub("%b()", function(group)
        return ("_"):rep(#group)
    end):gsub("[:,] ", "__")
    local length = #masked:match("%S+")
    return rest:sub(1, length), rest:sub(length + 2)
end

---@class (private) Notes what the comment lines above a declaration have said
---@field text string[]
---@field optional table<string, boolean>
---@field returns string[]

---@param line string
---@param notes Notes
local function add_function(line, notes)
    local owner, mark, name, parameters = line:match("^function (%w*)([.:])([%w_]+)%((.*)%)")
    if not owner then
        owner, mark, name, parameters = "", "", line:match("^function ([%w_]+)%((.*)%)")
    end
    parameters = parameters:gsub("[%w_]+", function(parameter)
        return notes.optional[parameter] and parameter .. "?"
    end)
    table.insert(section(owner == "" and "Globals" or owner).functions, {
        name = name,
        signature = ("%s%s%s(%s)"):format(owner:lower(), mark, name, parameters),
        type = table.concat(notes.returns, ", "),
        text = table.concat(notes.text, " "),
    })
end

---@param source string
local function read_definitions(source)
    local notes, class = { text = {}, optional = {}, returns = {} }, nil
    for line in source:gmatch("([^\n]*)\n") do
        local tag, rest = line:match("^%-%-%-@(%a+) (.*)")
        local name, optional, after_name = (rest or ""):match("^([%w_]+)(%??) (.*)")
        if tag == "class" then
            class = section(rest:match("[%w_]+"))
            class.parent = class.parent or rest:match(": (%w+)")
            class.text = class.text or notes.text[1] and table.concat(notes.text, " ")
        elseif name and (tag == "field" or tag == "alias") then
            local kind, text = split_type(after_name)
            local list = tag == "field" and class and class.fields or aliases
            list[#list + 1] = { name = name, signature = name, type = kind, text = text }
        elseif name and tag == "param" then
            notes.optional[name] = optional == "?"
        elseif tag == "return" then
            local kind, text = split_type(rest)
            table.insert(notes.returns, text:match("^[%w_]+") or kind)
        elseif line:find("^%-%-%-[^@]") then
            table.insert(notes.text, line:sub(4))
        elseif line:find("^function") then
            add_function(line, notes)
        elseif line == "" then
            notes = { text = {}, optional = {}, returns = {} }
        end
    end
end

---@param class string?
---@param each fun(entry: Entry)
local function for_members(class, each)
    while class and sections[class] do
        for _, list in ipairs { sections[class].fields, sections[class].functions } do
            for _, entry in ipairs(list) do
                each(entry)
            end
        end
        class = sections[class].parent
    end
end

local function compare_with_bindings()
    local bound, classes, defined, problems = {}, {}, {}, {}
    for _, name in ipairs(diorama.api()) do
        bound[name], classes[name:match("^[^.]+")] = true, true
    end
    for class, members in pairs(sections) do
        if classes[class] then
            for_members(class, function(entry)
                defined[class .. "." .. entry.name] = true
            end)
        elseif members.functions[1] and class ~= "Canvas" then
            problems[#problems + 1] = class .. " is defined but not bound"
        end
    end
    for name in pairs(bound) do
        problems[#problems + 1] = not defined[name] and name .. " is bound but not defined" or nil
    end
    for name in pairs(defined) do
        problems[#problems + 1] = not bound[name] and name .. " is defined but not bound" or nil
    end
    assert(not problems[1], table.concat(problems, "; "))
end

---@param heading string
---@param entries Entry[]
local function print_table(heading, entries)
    if entries[1] then
        print(("\n| %s | |\n|---|---|---|"):format(heading))
    end
    for _, entry in ipairs(entries) do
        local kind = entry.type == "" and "" or "`" .. entry.type:gsub("|", "\\|") .. "`"
        print(("| `%s` | %s | %s |"):format(entry.signature, kind, entry.text))
    end
end

---@param name string
local function print_section(name)
    local members = sections[name]
    print("\n## " .. name)
    if members.text then
        print("\n" .. members.text)
    end
    if members.parent then
        print(("\nIt also has the members of [%s](#%s)."):format(members.parent, members.parent:lower()))
    end
    print_table("Field | Type", members.fields)
    print_table("Call | Returns", members.functions)
    sections[name] = nil
end

for _, name in ipairs(FILES) do
    read_definitions(diorama.read("definitions/" .. name .. ".lua"))
end
compare_with_bindings()

print [[
# Lua reference

Everything that a script can use beyond standard Lua. [Scripting](lua.md) is the guide. Times are in
seconds and angles in degrees; `?` marks what may be left out. `engine/script/write_reference.lua` writes this
page from the definitions in `engine/script/definitions`.]]
print_table("Type | Is", aliases)
for _, name in ipairs(FIRST) do
    print_section(name)
end
for name in pairs(sections) do
    print_section(name)
end
