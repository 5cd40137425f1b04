---@meta
-- The scene and its nodes.

---@alias Image Texture|string A `Texture`, or the name of a picture file.

---The global `scene`. Wherever a method takes `fields`, they are assigned to the new node.
---@class Scene
---@field camera Node The camera in use. Setting it is a cut.
---@field ambient vec3|Colour The light that reaches everything.
---@field render_distance number Nothing farther is drawn; 0 for no limit.
---@field fog Fog|table|false Assign a table of its fields, or `false` for no fog.
---@field background Background|table|Colour|Image Assign its fields, a colour, an image or `"environment"`.
---@field lighting "classic"|"physical" The fields below need `"physical"`.
---@field environment string? `"sky"`, `"studio"`, or a panorama's file: the scene's light and backdrop.
---@field environment_strength number Multiplies its light.
---@field environment_degrees number Turns it about +Y.
---@field exposure number|string In stops; or `"auto"`; or `"auto -1"`, a stop under the meter.
---@field tonemap "neutral"|"filmic"|"none" How light becomes a picture.
---@field bounce boolean Whether light goes on from the surfaces that it meets.
---@field bloom number How much bright things glow.
local Scene = {}

---@type Scene
scene = Scene

---The node with this name or path, such as `"chair3/seat"`. A miss is an error that offers the nearest.
---@param name string
---@return Node
function Scene:get(name) end

---The same, but a miss gives `nil`.
---@param name string
---@return Node?
function Scene:find(name) end

---The nodes that have no parent.
---@return Node[]
function Scene:children() end

---Every node, or every one of a kind, parents first.
---@param kind? "group"|"object"|"light"|"camera"
---@return Node[]
function Scene:nodes(kind) end

---Two corners of the box around everything visible, or nothing.
---@return vec3 min
---@return vec3 max
function Scene:bounds() end

---Adds a model file, a scene file as one group, a built-in shape such as `"box"`, a `Model` or a `Mesh`.
---The fields may also [describe a shape](building.md#in-lua), or give a scene its values in `with`.
---@param what string|Model
---@param fields? table
---@return Node
function Scene:add(what, fields) end

---Adds an empty node to hang others from.
---@param fields? table
---@return Node
function Scene:add_group(fields) end

---Adds a white light. A distant or spot light shines along its `forward`.
---@param kind "distant"|"omni"|"spot"|"diffuse"
---@param fields? table
---@return Node
function Scene:add_light(kind, fields) end

---Adds a camera that sees 60 degrees.
---@param fields? table
---@return Node
function Scene:add_camera(fields) end

---Reads a scene file into this scene, as `include` does, and starts its scripts.
---@param name string
function Scene:load(name) end

---Removes every node.
function Scene:clear() end

---`scene.fog`. Setting its colour or distance turns it on.
---@class Fog
---@field colour? vec3|Colour What distant things fade to.
---@field distance? number Where the fog is complete.
---@field mode? "none"|"linear"|"squared" How it thickens with distance.

---`scene.background`. Whichever of a colour, a gradient, an image or a sky was given last is shown.
---@class Background
---@field colour? vec3|Colour One colour all over.
---@field top? vec3|Colour The top of a gradient.
---@field bottom? vec3|Colour The foot of a gradient.
---@field image Image? Scaled to cover the picture.
---@field stars? integer How many stars lie over it.
---@field seed? integer Which stars.
local Background = {}

---Shows a sky box of six images, toward +X, -X, +Y, -Y, +Z and -Z.
---@param images Image[]
function Background:set_sky(images) end

---The surface commands of scene files. They override the model's own, and `nil` takes one back.
---@class Surface
---@field tint vec3|Colour Multiplies any filling.
---@field emissive vec3|Colour Added after lighting.
---@field glow Image? Multiplies the emissive colour, and lies as the texture does.
---@field specular vec3|Colour The colour of highlights.
---@field shininess number Their power: higher is tighter.
---@field filling "solid"|"corners"|"texture" Where the colour comes from.
---@field shade boolean Whether it is lit.
---@field gouraud boolean Light it with vertex normals.
---@field phong boolean Light every pixel.
---@field crease number Calculated normals are not smoothed across an edge sharper than this, in degrees.
---@field winding "auto"|"ccw"|"cw" Either of the last two makes it one-sided.
---@field image Image|false|nil The texture; `false` for none.
---@field lightmap Image? A second texture that multiplies the first.
---@field envmap Image? A sphere map to reflect; `"chrome"` is built in.
---@field envmap_share number How much of the colour is reflection.
---@field tile number World units to one repeat of the image.
---@field tile_space "object"|"world" With `"world"`, `tile` lays the image by position in the world.
---@field scroll vec3|number[] `{u, v}`, added to the texture coordinates.
---@field filter "nearest"|"bilinear"|"trilinear"|"anisotropic" How the texture is sampled.
---@field wrap "repeat"|"clamp"|"mirror" What lies past its edges.
---@field perspective "always"|"auto"|"never" Texture correction.
---@field distortion number Pixels by which `"auto"` may misplace a texel.
---@field blend "opaque"|"cutout"|"key"|"alpha"|"mixed"|"add"|"glenz" How it mixes with what is behind.
---@field opacity number From 0 to 1.
---@field cutoff number Under `"cutout"`, the alpha below which there is a hole.
---@field wireframe boolean|"over"|"hidden" Edges only, edges over the solid, or with hidden lines removed.
---@field wirecolour vec3|Colour The edges' colour over the solid.
---@field shadow boolean Whether a surface casts and receives shadows, or a light makes them.
---@field cast boolean Whether it casts shadows.
---@field receive boolean Whether shadows fall on it.
---@field mirror number The share of the scene that a flat surface mirrors, face on.
---@field metal number From 0 to 1. This and the fields below need physical lighting.
---@field metalmap Image? Its blue multiplies `metal`.
---@field rough number From 0, polished, to 1, matte.
---@field roughmap Image? Its green multiplies `rough`.
---@field normalmap Image? Tilts the normals. Green is up.
---@field normalmap_strength number Scales the tilt.
---@field bump Image? Relief: white is high.
---@field bump_height number World units from black to white.
---@field occlusionmap Image? Its red dims the light of the surroundings.
---@field occlusionmap_strength number From 0 to 1.
---@field specularmap Image? Its green multiplies `specular`.
---@field speculartint vec3|Colour Multiplies what a non-metal reflects face on.
---@field speculartintmap Image? Multiplies `speculartint`.
---@field glass number The share of light that passes through.
---@field ior number The index of refraction.
---@field glassmap Image? Its red multiplies `glass`.
---@field thickness number Of solid glass; 0 for a thin sheet.
---@field thicknessmap Image? Its green multiplies `thickness`.
---@field attenuation vec3|Colour What white light becomes inside solid glass.
---@field attenuation_distance number After this distance.
---@field coat number Varnish, from 0 to 1.
---@field coat_rough number The varnish's roughness.
---@field coatmap Image? Its red multiplies `coat`.
---@field coatroughmap Image? Its green multiplies `coat_rough`.
---@field coatnormalmap Image? Tilts the varnish's normals.
---@field coatnormalmap_strength number Scales that tilt.
---@field sheen vec3|Colour The glow of cloth at its edges.
---@field sheen_rough number The sheen's roughness.
---@field sheenmap Image? Multiplies `sheen`.
---@field sheenroughmap Image? Its green multiplies `sheen_rough`.
---@field iridescence number The colours of a thin film, from 0 to 1.
---@field iridescence_ior number The film's index of refraction.
---@field iridescencemap Image? Its red multiplies `iridescence`.
---@field film vec3|number[] The film's least and greatest thickness, in nanometres.
---@field filmmap Image? Its green goes from one to the other.
---@field anisotropy number Stretches highlights, as on brushed metal, from 0 to 1.
---@field anisotropy_angle number Their direction, in degrees from the image's u axis.
---@field anisotropymap Image? Red and green turn the direction, and blue multiplies `anisotropy`.

---A group, object, light or camera. Its numbers are relative to its parent unless they say otherwise.
---@class Node: Surface
---@field name string? Unique in its scene.
---@field kind "group"|"object"|"light"|"camera" Read-only.
---@field exists boolean False once it is removed. Read-only.
---@field parent Node? It keeps its numbers when this changes.
---@field visible boolean Hides all under it too. A hidden light gives no light.
---@field solid boolean Whether things collide with it.
---@field data any An empty table for values of your own.
---@field position vec3|Vector Where it is.
---@field x number One part of `position`.
---@field y number One part of `position`.
---@field z number One part of `position`.
---@field rotation vec3|Vector Degrees about X, then Z, then Y.
---@field scale vec3|Vector|number One number scales evenly.
---@field pivot vec3|Vector The point of the model that is placed and turned about.
---@field world_position vec3|Point Where it is in the world.
---@field world_rotation vec3|Vector Its rotation in the world.
---@field forward vec3|Vector Its -Z, in the world.
---@field right vec3 Its +X, in the world. Read-only.
---@field up vec3 Its +Y, in the world. Read-only.
---@field target Point? A node that it keeps facing until its rotation is set, or a point to face once.
---@field colour vec3|Colour Of its surface, or of a light, which may exceed 1.
---@field model Model|string An object's model.
---@field animation string? What an object is playing. Setting another name loops that one.
---@field animation_speed number 1 as authored, 0 paused, and below 0 backward.
---@field animation_loop boolean Whether it starts again at the end.
---@field skin integer|string Which of a model's sets of materials is shown, from 0. It may be set by name.
---@field light "distant"|"omni"|"spot"|"diffuse" A light's kind.
---@field range number How far a light reaches; 0 for no fall-off.
---@field fixed boolean Whether a light is baked into still objects.
---@field size number Softens a physical light's shadows: a radius, or degrees for a distant light.
---@field inner_angle number Degrees from a spot's axis within which it is full.
---@field outer_angle number Degrees from a spot's axis at which it ends.
---@field fov number A camera's vertical view angle.
---@field ortho number Above 0, a camera shows a parallel view this many units tall.
---@field far number A camera draws nothing farther; 0 leaves it to the scene.
---@field section table|nil `{nx, ny, nz, d, colour = c}`: a camera hides n . p > d, and fills cut faces.
---@field focus number|Node|nil The distance or node kept sharp, in physical lighting; 0 for all.
---@field blur number How far the distance is then spread, in hundredths of the picture's height.
local Node = {}

---Assigns several fields, and returns the node.
---@param fields table
---@return Node
function Node:set(fields) end

---Sets `position` without making a vector, which is the fastest way.
---@param x number
---@param y number
---@param z number
function Node:set_position(x, y, z) end

---Sets `rotation` without making a vector.
---@param x number
---@param y number
---@param z number
function Node:set_rotation(x, y, z) end

---Faces a node, or a point in the world: at once, perhaps with an up direction, or, given a time, as a move.
---@param target Point
---@param ... Vector|Timing
function Node:look_at(target, ...) end

---Turns at once to face a direction in the world.
---@param direction Vector
---@param up? Vector
function Node:look_along(direction, up) end

---Where a point of the node's own space is in the world.
---@param point Vector
---@return vec3
function Node:to_world(point) end

---Where a point of the world is in the node's own space.
---@param point Point
---@return vec3
function Node:to_local(point) end

---Two corners of the box, in the world, around what is visible at and under the node, or nothing.
---@return vec3 min
---@return vec3 max
function Node:bounds() end

---Whether any of its bounds may be in the picture, even if behind something.
---@return boolean
function Node:in_view() end

---The node of this name under it. A miss is an error.
---@param name string
---@return Node
function Node:get(name) end

---The same, but a miss gives `nil`.
---@param name string
---@return Node?
function Node:find(name) end

---The nodes that hang from it.
---@return Node[]
function Node:children() end

---Copies it and all under it. The copy has no name and no `data`.
---@param fields? table
---@return Node
function Node:clone(fields) end

---As `repeat` in a scene: copy i, from 0, is turned by i × `turn` about the parent's origin, then moved by
---i × `step`.
---@param count integer
---@param step vec3|number[]
---@param turn? vec3|number[]
---@return Node group It holds the node and its copies.
function Node:replicate(count, step, turn) end

---Removes it and all under it. A move that it is making goes on to its end with no effect.
function Node:remove() end

---Applies a `material` of the scene file.
---@param material string
function Node:use(material) end

---Gives an object a copy of its model with the mesh tools applied.
---@param tools MeshTools
function Node:adjust(tools) end

---Plays one of the model's animations, by name or by number from 1. `nil` is the rest pose, and "all" plays
---them all.
---@param animation string|integer|nil
---@param options? PlayOptions
function Node:play(animation, options) end

---Waits until the animation ends, or, if it loops, until this pass does.
function Node:wait_animation() end

---The names of the model's animations.
---@return string[]
function Node:animations() end

---An animation's length in seconds, at speed 1.
---@param animation string|integer
---@return number
function Node:animation_length(animation) end

---The names of the model's bones.
---@return string[]
function Node:bones() end

---The named parts of the model, parents first.
---@return Node[]
function Node:parts() end

---The names of the model's skins, such as glTF's material variants.
---@return string[]
function Node:skins() end

---Hangs the node from a bone of an object, with its numbers relative to that bone.
---@param object Node
---@param bone string
function Node:attach(object, bone) end

---Shows one choice, from 0, of a body group of the model.
---@param group string
---@param choice integer
function Node:set_body(group, choice) end

---Cuts to a camera and lets the user steer it. Settings: `speed`, `distance`, `turn_step`, `zoom_step`;
---or, to walk, any fields of the `Walker`.
---@param mode "none"|"orbit"|"fly"|"six"|"walk"
---@param settings? table
function Node:control(mode, settings) end

---Moves a camera, without turning it, until a node or the whole scene fills the view.
---@param node? Node
function Node:frame(node) end

---The pixel at which a camera sees a point of the world, or nothing if that is behind it.
---@param point Point
---@return number? x
---@return number? y
function Node:project(point) end

---The line from a camera through a pixel.
---@param x number
---@param y number
---@return vec3 origin
---@return vec3 direction
function Node:ray(x, y) end

---The options of `Node:play`.
---@class PlayOptions
---@field loop? boolean True by default.
---@field speed? number 1 by default.
---@field fade? number Seconds over which it takes over from what was playing.
---@field from? number Plays only from this time of the animation.
---@field to? number Plays only up to this time.
---@field join? boolean Leaves what is playing to play on, wherever this animation moves nothing.

---The mesh tools, applied in this order.
---@class MeshTools
---@field reverse? boolean Runs each polygon's corners the other way.
---@field normals? boolean Calculates normals afresh.
---@field crease? number The same, smoothing up to this many degrees in place of 90.
---@field flip? boolean Negates the normals.
---@field centre? boolean Moves the middle of the bounds to the origin.
---@field fit? number Centres, and scales until the longest side is this long.
---@field scale? number Scales evenly.
---@field stand? boolean Moves the middle of the underside to the origin.
