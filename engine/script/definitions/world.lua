---@meta
-- Collisions, bodies, walking and maps.

---What a ray or a sweep ran into.
---@class Hit
---@field node Node The object.
---@field position vec3 Where the ray met it, or where the swept shape's centre stopped.
---@field normal vec3 Of length 1, away from the surface.
---@field distance number From the start to `position`.
---@field inside boolean It was touching from the start, so the distance is 0.
---@field polygon integer? The polygon's number in its mesh, from 1; `nil` for a map's brushes and patches.

---A sphere or a box, or with neither a point.
---@class ShapeOptions
---@field radius? number Of a sphere.
---@field size? Vector|number Of a box along the world's axes.
---@field ignore? Node Passed through, with all under it.

---A trigger's volume, in its node's space, and its callbacks. Each callback runs as a task, and may wait.
---@class TriggerOptions
---@field radius? number Of a sphere.
---@field size? Vector|number Of a box.
---@field on_enter? fun(body: Node) Called with the camera in use, or a ball's node, as it comes in.
---@field on_leave? fun(body: Node) Called as it goes out.

---@class Scene
---@field gravity vec3|Vector 9.81 units a second squared downward, or 800 in a scene with a map.
---@field walker Walker The body of the camera that walks.
---@field map Node? The first object that is a map.
local Scene = {}

---What is shown at a point of the picture, in pixels from its top left.
---@param x number
---@param y number
---@return Hit?
function Scene:pick(x, y) end

---The first solid thing along a ray. A ray that starts from a node passes through that node.
---@param from Point
---@param direction Vector
---@param range? number
---@param options? { ignore: Node }
---@return Hit?
function Scene:raycast(from, direction, range, options) end

---The first solid thing that a shape meets on its way.
---@param from Point
---@param to Point
---@param options? ShapeOptions
---@return Hit?
function Scene:sweep(from, to, options) end

---The solid objects that a shape touches.
---@param centre Point
---@param options ShapeOptions
---@return Node[]
function Scene:overlap(centre, options) end

---What a map is filled with at a point, or `nil` for air.
---@param point Point
---@return "solid"|"barrier"|"water"|"slime"|"lava"|nil
function Scene:contents(point) end

---Adds a group that is a trigger. Takes `TriggerOptions`, and fields for the node, such as `position`.
---@param fields table
---@return Node
function Scene:add_trigger(fields) end

---@class Node
---@field ball Ball? Its body, if `add_ball` gave it one.
local Node = {}

---Makes the node fall, bounce and roll as a sphere about its position. `fields` are assigned to the ball.
---@param fields? table
---@return Ball
function Node:add_ball(fields) end

---Makes the node a trigger. With no radius or size, the volume is its model's box and it stops being solid.
---@param options TriggerOptions
function Node:add_trigger(options) end

---Ends the node's trigger.
function Node:remove_trigger() end

---A map's entities, or those of one class, in the file's order.
---@param classname? string
---@return Entity[]
function Node:entities(classname) end

---A map's spawn points, of either class, in the file's order.
---@return Entity[]
function Node:spawn_points() end

---Sets a map's jump pads, teleporters, pits, doors and lifts going. Walking does this by itself.
function Node:play_map() end

---The body of a node that falls, bounces and rolls. To place it, move the node.
---@class Ball
---@field node Node What it moves.
---@field radius number In the world. It starts as half the longest side of the node's model.
---@field mass number 1 at first.
---@field bounce number The share of its speed that it keeps in a hit, from 0 to 1; 0.5 at first.
---@field friction number 0 slides for ever; 0.5 at first.
---@field velocity vec3|Vector Units a second.
---@field spin vec3|Vector Degrees a second, about its own direction.
---@field on_hit? fun(other: Node, speed: number, normal: vec3) Runs as a task at each bounce.
local Ball = {}

---Adds `momentum / mass` to the velocity.
---@param momentum Vector
function Ball:impulse(momentum) end

---Ends the ball, and leaves its node where it is.
function Ball:remove() end

---`scene.walker`: an upright box. `camera:control("walk", fields)` assigns the fields to it.
---@class Walker
---@field height number 1.8, or 56 in a map. Setting it scales the radius, eye height and step height too.
---@field radius number Half its width: 0.25, or 15 in a map.
---@field eye_height number 1.7, or 50 in a map.
---@field step_height number The highest step that it walks up: 0.35, or 18 in a map.
---@field slope number The steepest ground that it stands on: 45.57 degrees.
---@field speed number 3, or 320 in a map.
---@field jump_speed number 3.5, or 270 in a map.
---@field velocity vec3|Vector Units a second.
---@field feet vec3 The middle of the box's bottom. To place it, move the camera.
---@field ground Node? What it stands on.
---@field swimming boolean Its middle is in one of a map's liquids.
---@field active boolean The camera in use is walking.
local Walker = {}

---Keeps walking this way in the world, at full speed for a length of 1 or more. With nothing, it stops.
---@param direction? Vector
function Walker:go(direction) end

---Jumps, if it is on the ground.
function Walker:jump() end

---One of a map's entities: its keys, in lower case, with their text as written, and these in the map's space.
---@class Entity
---@field classname string Such as `"func_door"`.
---@field position vec3 Its `origin`, with Y up.
---@field direction vec3 From its `angle` or `angles`.
---@field eye vec3 Where the eye of someone who arrives there is.
---@field node Node? The object that shows it, for a door or a lift.
---@field min vec3? A corner of its box, if it has a shape.
---@field max vec3? The opposite corner.
---@field [string] string Any other key.
